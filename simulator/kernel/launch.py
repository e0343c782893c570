"""Running a project's own tiling function and kernel on a simulated chip."""

import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from opsmith.registry.catalog.registry import Registry
from opsmith.registry.chips.model import Chip
from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError, KernelError
from opsmith.registry.common.text import StrPath
from opsmith.registry.dispatch.resolve import Call, resolve
from opsmith.registry.operator import Operator
from opsmith.simulator.evaluate.inputs import Input, members, read_inputs, slots_of
from opsmith.simulator.kernel.build.build import Build
from opsmith.simulator.kernel.build.project import (
    Project,
    exec_hint,
    project_operators,
    read_project,
)
from opsmith.simulator.kernel.options import KernelOptions
from opsmith.simulator.kernel.report.report import LaunchReport, make_report
from opsmith.simulator.kernel.report.sources import Sources
from opsmith.simulator.kernel.run import calls
from opsmith.simulator.kernel.run.computed_shapes import written_specs
from opsmith.simulator.kernel.run.findings import Cause, Finding
from opsmith.simulator.kernel.run.host import Host, Ports
from opsmith.simulator.kernel.run.kernel import KernelRun, run_kernel
from opsmith.simulator.kernel.run.memory import MemoryLayout
from opsmith.simulator.kernel.run.setup import require_cores
from opsmith.simulator.kernel.run.unset import Unset, with_unset_reads
from opsmith.simulator.kernel.run.unused_outputs import unasked_outputs
from opsmith.simulator.numerics import storage_dtype
from opsmith.simulator.tensors.tensor import Tensor

__all__ = ["check_call", "exec_hint", "launch", "launch_with_keywords", "project_operators"]

_KEYWORDS = ("op", "out_dtypes", "out_shapes", "timeout")


def launch_with_keywords(
    chip: Chip,
    ops: Registry,
    project: StrPath,
    inputs: Sequence[Any],
    keywords: Mapping[str, Any],
    options: KernelOptions,
) -> LaunchReport:
    """`Device.launch` takes attributes and its own options alike. An attribute hides an option."""
    names = {name for name in _KEYWORDS if name in keywords}
    if names:
        files, op = read_project(project, options), keywords.get("op")
        defined = calls.defined_operators(ops, files)
        chosen = (
            op if isinstance(op, Operator) else defined.get(op) if isinstance(op, str) else None
        )
        names -= {
            attr.name for it in ([chosen] if chosen else defined.values()) for attr in it.attrs
        }
    attrs = {name: value for name, value in keywords.items() if name not in names}
    own = {name: keywords[name] for name in names}
    return launch(chip, ops, project, inputs, attrs, options=options, **own)


def launch(
    chip: Chip,
    ops: Registry,
    project: StrPath,
    inputs: Sequence[Any],
    attrs: Mapping[str, Any],
    *,
    op: Operator | str | None = None,
    out_dtypes: Sequence[Any] | None = None,
    out_shapes: Sequence[Any] | None = None,
    timeout: float | None = None,
    options: KernelOptions = KernelOptions(),  # noqa: B008
) -> LaunchReport:
    """Builds and runs a project. It raises only if no kernel could be started.

    `out_shapes` takes the place of InferShape, as a caller of aclnn does by making the outputs.
    """
    require_cores(chip)
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError(f"timeout is a positive number of seconds, not {timeout!r}")
    files = read_project(project, options)
    op = calls.choose_operator(chip, ops, files, op, inputs, attrs)
    given = read_inputs(op, chip, inputs)
    with Build(files) as build:
        host = _host(build, files, op, chip, given, attrs, out_dtypes, timeout)
        call = host.call
        specs = calls.output_specs(ops, host, given, out_shapes)
        sizes = [math.prod(it.shape) for port in specs for it in port]
        if sizes and not any(sizes) and not op.launch_with_empty_outputs:
            return _without_launch(host.call, specs)
        tiling = host.tile(specs)
        if not 0 < tiling.block_dim <= limits.BLOCK_DIM:
            raise KernelError(
                f"{files.root}: the tiling function of {op.name} set a block dim of "
                f"{tiling.block_dim:,}; call SetBlockDim with 1 to {limits.BLOCK_DIM:,}"
            )
        auto_sync = files.auto_sync(op, chip) if options.auto_sync is None else options.auto_sync
        settled = replace(options, auto_sync=auto_sync)

        def attempt(unset: Unset, written: Ports = ()) -> KernelRun:
            is_marked = unset in (Unset.PATTERN, Unset.ONES)
            given = host.with_unset_marked(tiling, specs) if is_marked else tiling
            layout = MemoryLayout(host.call, host.inputs, specs, given, written)
            if options.time_only:
                layout.drop_results()
            program = build.kernel(host.call, tiling, unset is Unset.ZEROS)
            is_one = unset in (Unset.ONES, Unset.ONES_BUT_IN_TILING)
            return run_kernel(program, chip, layout, tiling.block_dim, settled, timeout, is_one)

        written = specs
        misfits: list[Finding] = []
        if options.time_only:
            run = attempt(Unset.ZEROS)
        else:
            if any(port.output_shape_depend_on_compute for port in call.outputs):
                written, misfits = written_specs(call, specs, attempt(Unset.PATTERN))
            run = with_unset_reads(lambda unset: attempt(unset, written))
    lines = Sources(run.program, run.outcome, _entry_line(files, host.call), tiling.key)
    skipped = _skipped_outputs(call, run.findings)
    findings = [_for_call(it, call, skipped) for it in run.findings + misfits]
    if out_shapes is None and any(map(_may_be_a_wrong_shape, findings)):
        copied = calls.copied_shapes(ops, host, given, specs)
        findings = [_with_shape_hint(it, copied) for it in findings]
    return replace(
        make_report(run.outcome, findings, lines, chip, options),
        op=op.name,
        chip=chip.soc,
        ub_size=chip.ub_size,
        outputs=() if options.time_only else _by_port(host.call, written, run.outputs),
        skipped_outputs=tuple(skipped),
        block_dim=tiling.block_dim,
        tiling_key=tiling.key,
        workspace=tiling.workspace,
    )


def check_call(
    chip: Chip,
    ops: Registry,
    files: Project,
    op: Operator,
    inputs: Sequence[Any],
    attrs: Mapping[str, Any],
    out_dtypes: Sequence[Any] | None,
    timeout: float | None,
) -> None:
    """Runs only the host functions, and raises as `launch` would."""
    require_cores(chip)
    given = read_inputs(op, chip, inputs)
    with Build(files) as build:
        host = _host(build, files, op, chip, given, attrs, out_dtypes, timeout)
    host.tile(calls.output_specs(ops, host, given, None))


def _host(
    build: Build,
    files: Project,
    op: Operator,
    chip: Chip,
    given: Sequence[Input],
    attrs: Mapping[str, Any],
    out_dtypes: Sequence[Any] | None,
    timeout: float | None,
) -> Host:
    """The project's host program, with the row that the call takes."""
    call = resolve(op, chip, slots_of(given), calls.dtype_codes(op, attrs), out_dtypes)
    tensors = [members(it) for it in given] + [()] * (len(call.inputs) - len(given))
    if not all(isinstance(it, Tensor) for port in tensors for it in port):
        raise InputError(f"{op.name} needs data to run; for shapes alone, use Device.infer")
    functions = build.host(call, with_graph=out_dtypes is None)
    host = Host(functions, files.root, call, tensors, timeout or limits.KERNEL_SECONDS)
    if out_dtypes is None:
        host = replace(host, call=calls.with_inferred_dtypes(host, given))
    return host


def _skipped_outputs(call: Call, findings: Sequence[Finding]) -> dict[str, str]:
    """The outputs that were not asked for and got no store, unless no output got one."""
    untouched = {it.port for it in findings if it.cause is Cause.NO_STORE}
    if not untouched or all(port.name in untouched for port in call.outputs):
        return {}
    return {name: reason for name, reason in unasked_outputs(call).items() if name in untouched}


def _for_call(finding: Finding, call: Call, skipped: Mapping[str, str]) -> Finding:
    """A milder rule, where the operator's ports show that CANN's own kernels may do the same."""
    if finding.rule == "store_to_input":
        # Optimisers list only their variable as in-place, and update its moments too.
        # In-place foreach operators list no output at all.
        outputs = {port.name for port in call.outputs}
        # Operators for inference list a cache or a recurrent state only as an input.
        is_state = re.search("cache|state", finding.port or "", re.IGNORECASE)
        if is_state or not outputs or any(port.name in outputs for port in call.inputs):
            return finding._replace(rule="store_to_state")
    optional = [port.name for port in call.outputs if port.kind == "optional"]
    if finding.cause is Cause.NO_STORE and (reason := skipped.get(finding.port or "")):
        return finding._replace(rule="unused_output", message=f"{finding.message}, as {reason}")
    if finding.cause is Cause.NO_STORE and finding.port in optional:
        return finding._replace(rule="unused_output")
    return finding


def _may_be_a_wrong_shape(finding: Finding) -> bool:
    is_about_size = finding.rule in ("outside_tensor", "unwritten_output")
    return is_about_size and finding.cause in (Cause.UNKNOWN, Cause.NO_STORE)


def _with_shape_hint(finding: Finding, copied: Sequence[str]) -> Finding:
    if not (_may_be_a_wrong_shape(finding) and finding.port in copied):
        return finding
    hint = (
        f"the shape of '{finding.port}' came from an InferShape that only copies input 0: "
        "if that is a stub, give the true shape with out_shapes (--out-shapes)"
    )
    return finding._replace(message=f"{finding.message}; {hint}")


def _without_launch(call: Call, specs: Ports) -> LaunchReport:
    """CANN starts no kernel for a call whose outputs are all empty."""
    empty = [
        Tensor(np.empty(spec.shape, storage_dtype(spec.dtype)), spec.dtype, spec.format)
        for port in specs
        for spec in port
    ]
    return LaunchReport(
        call.op.name, call.chip.soc, call.chip.ub_size, _by_port(call, specs, empty)
    )


def _entry_line(project: Project, call: Call) -> tuple[str, int]:
    name, _ = project.kernel_file(call.op, call.chip)
    before = re.split(r"\b__global__\b", project.texts[name], maxsplit=1)[0]
    return os.path.normpath(project.root / name), before.count("\n") + 1


def _by_port(call: Call, specs: Ports, tensors: Sequence[Tensor]) -> tuple[Any, ...]:
    remaining = iter(tensors)
    ports = [tuple(next(remaining) for _ in port) for port in specs]
    return tuple(
        members if port.kind == "dynamic" else members[0]
        for port, members in zip(call.outputs, ports, strict=True)
    )
