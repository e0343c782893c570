"""Running a project's own tiling function and kernel on a simulated chip."""

import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from opsmith.registry.catalog.registry import Registry
from opsmith.registry.chips.model import Chip
from opsmith.registry.common import limits
from opsmith.registry.common.errors import Fault, InputError, KernelError, UnsupportedError
from opsmith.registry.common.text import StrPath
from opsmith.registry.dispatch.resolve import Call, resolve
from opsmith.registry.operator import Operator
from opsmith.simulator.evaluate.inputs import members, read_inputs, slots_of
from opsmith.simulator.kernel.build.build import Build
from opsmith.simulator.kernel.build.project import Project, project_operators, read_project
from opsmith.simulator.kernel.build.tiling import Tiling
from opsmith.simulator.kernel.options import KernelOptions
from opsmith.simulator.kernel.report.outputs import Output, junk_findings, scalar_junk_reads
from opsmith.simulator.kernel.report.report import LaunchReport, Sources, make_report
from opsmith.simulator.kernel.run import calls
from opsmith.simulator.kernel.run.child import Outcome
from opsmith.simulator.kernel.run.host import Host, Ports
from opsmith.simulator.kernel.run.machine import run_kernel
from opsmith.simulator.kernel.run.memory import Layout, Memory
from opsmith.simulator.kernel.run.state import RawFault, State
from opsmith.simulator.numerics import storage_dtype
from opsmith.simulator.tensors.tensor import Tensor

__all__ = ["KernelRun", "launch", "project_operators"]

# Fresh memory reads as NaN in every float type, and as -1. A second run has small positive numbers.
_POISON, _OTHER_POISON = 0xFF, 0x3C
_SECONDS_PER_MIB = 2  # of tensors, on top of the default time limit


@dataclass(frozen=True)
class KernelRun:
    outputs: list[Any]  # for each port a Tensor, or a tuple of them if it is dynamic
    faults: list[Fault]
    report: LaunchReport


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
) -> KernelRun:
    """Builds and runs a project. It raises only if no kernel could be started.

    `out_shapes` takes the place of InferShape, as a caller of aclnn does by making the outputs.
    """
    if chip.is_reference or not chip.ub_size:
        raise UnsupportedError(f"{chip.family} has no cores to run a kernel; choose a chip")
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError(f"timeout is a positive number of seconds, not {timeout!r}")
    files = read_project(project, options)
    op = calls.choose_operator(chip, ops, files, op, inputs, attrs)
    given = read_inputs(op, chip, inputs)
    call = resolve(op, chip, slots_of(given), calls.dtype_codes(op, attrs), out_dtypes)
    tensors = [members(it) for it in given] + [()] * (len(call.inputs) - len(given))
    if not all(isinstance(it, Tensor) for port in tensors for it in port):
        raise InputError(f"{op.name} needs data to run; for shapes alone, use Device.infer")

    with Build(files) as build:
        sources = files.host_sources(op, chip)
        chooses_dtypes = out_dtypes is None and calls.has_open_dtypes(call)
        if chooses_dtypes:
            sources += files.graph_sources(chip)
        host = Host(
            build.host(sources), files.root, call, tensors, timeout or limits.KERNEL_SECONDS
        )
        if chooses_dtypes:
            host = replace(host, call=calls.with_inferred_dtypes(host, given))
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
        program = build.kernel(host.call, tiling)
    return _run(program, files, host, specs, tiling, timeout)


def _without_launch(call: Call, specs: Ports) -> KernelRun:
    """CANN starts no kernel for a call whose outputs are all empty."""
    empty = [
        Tensor(np.empty(it.shape, storage_dtype(it.dtype)), it.dtype, it.format)
        for port in specs
        for it in port
    ]
    report = LaunchReport(call.op.name, call.chip.soc, call.chip.ub_size)
    return KernelRun(_by_port(call, specs, empty), [], report)


def _run(
    program: Path, project: Project, host: Host, specs: Ports, tiling: Tiling, timeout: float | None
) -> KernelRun:
    call = host.call
    layout = Layout(call, host.inputs, specs, tiling)

    tensor_bytes = sum(it.size for it in layout.regions if it is not layout.system)
    seconds = timeout or limits.KERNEL_SECONDS + _SECONDS_PER_MIB * (tensor_bytes // limits.MIB)

    def attempt(poison: int) -> tuple[State, Outcome, list[Output]]:
        with Memory(layout, poison) as memory:
            state = State(call.chip, memory)
            outcome = run_kernel(program, project.root, state, seconds)
        if outcome.fault and outcome.fault.kind == "crash" and layout.share_everything():
            return attempt(poison)
        outputs = [
            Output(region, memory.tensor(region, spec))
            for regions, port in zip(layout.outputs, specs, strict=True)
            for region, spec in zip(regions, port, strict=True)
        ]
        return state, outcome, outputs

    state, outcome, outputs = attempt(_POISON)
    findings = [
        RawFault(kind, int(site), int(core), message)
        for kind, site, core, message in outcome.events["fault"]
    ] + state.findings
    # What a core that was stopped has left unwritten is no news.
    if outcome.fault is None and all(work[1] == "1" for work in outcome.events["work"]):
        findings += junk_findings(state, outcome, outputs, lambda: attempt(_OTHER_POISON)[2])
    elif outcome.fault:
        findings += scalar_junk_reads(outcome, "")
    sources = Sources(project.root, outcome, layout.regions, _entry_line(project, call), tiling.key)
    faults = sources.faults(findings)
    if fault := outcome.fault:
        file, line = (fault.file, fault.line) if fault.file else sources.place(0)
        faults.append(replace(fault, file=file, line=line))
    tensors = [it.tensor for it in outputs]
    report = make_report(call, tiling, outcome, sources)
    return KernelRun(_by_port(call, specs, tensors), faults, report)


def _entry_line(project: Project, call: Call) -> tuple[str, int]:
    name, _ = project.kernel_file(call.op, call.chip)
    before = re.split(r"\b__global__\b", project.texts[name], maxsplit=1)[0]
    return os.path.normpath(project.root / name), before.count("\n") + 1


def _by_port(call: Call, specs: Ports, tensors: Sequence[Tensor]) -> list[Any]:
    remaining = iter(tensors)
    ports = [tuple(next(remaining) for _ in port) for port in specs]
    return [
        it if port.kind == "dynamic" else it[0]
        for port, it in zip(call.outputs, ports, strict=True)
    ]
