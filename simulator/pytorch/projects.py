"""What PyTorch needs to know of a project, short of launching it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from opsmith.registry.common import limits
from opsmith.registry.common.errors import UnsupportedError
from opsmith.registry.common.text import StrPath
from opsmith.registry.dispatch.resolve import resolve
from opsmith.registry.operator import Operator
from opsmith.simulator.device import Device
from opsmith.simulator.evaluate.inputs import Input, members, slots_of
from opsmith.simulator.kernel.build.build import Build
from opsmith.simulator.kernel.build.project import read_project
from opsmith.simulator.kernel.run import calls
from opsmith.simulator.kernel.run.host import Host


def project_operator(device: Device, project: StrPath, op: str | Operator) -> Operator:
    """The definition that `Device.launch` would choose, or a built-in that says the same and more.

    An OpDef has no `compute:`, and its dtype attributes are plain integers.
    """
    files = read_project(project, device.kernel_options)
    chosen = calls.choose_operator(device.chip, device.ops, files, op, (), {})
    built_in = None if isinstance(op, Operator) or chosen.compute else device.ops.get(op)
    if built_in and _interface(built_in, device) == _interface(chosen, device):
        chosen = built_in
    files.kernel_file(chosen, device.chip)  # refuses a project that has none
    return chosen


def _interface(op: Operator, device: Device) -> object:
    config = op.chip(device.chip.family)
    ports = config and [(it.name, it.kind) for it in (*config.inputs, *config.outputs)]
    return ports, config and set(config.signatures), [it.name for it in op.attrs]


def inferred_outputs(
    device: Device,
    project: StrPath,
    op: Operator,
    inputs: Sequence[Input],
    attrs: Mapping[str, Any],
) -> dict[str, Any]:
    """Each output's TensorSpec, or a tuple of them, by the project's own inference functions."""
    call = resolve(op, device.chip, slots_of(inputs), attrs)
    if any(it.output_shape_depend_on_compute for it in call.outputs) or any(
        it.value_depend and it.depend_scope == "all" for it in call.inputs
    ):
        raise UnsupportedError(
            f"{op.name} cannot be traced, since its shapes depend on values; give it compute:"
        )
    files = read_project(project, device.kernel_options)
    with Build(files) as build:
        functions = build.host(call, with_graph=True)
    host = Host(functions, files.root, call, list(map(members, inputs)), limits.KERNEL_SECONDS)
    host = replace(host, call=calls.with_inferred_dtypes(host, inputs))
    ports = zip(call.outputs, calls.output_specs(device.ops, host, inputs, None), strict=True)
    return {it.name: tuple(specs) if it.kind == "dynamic" else specs[0] for it, specs in ports}
