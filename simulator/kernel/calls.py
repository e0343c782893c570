"""Settling a call to a project: which operator, which row, and the outputs' shapes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from opsmith.registry.dispatch import Call, chip_config, resolve
from opsmith.registry.dtypes import DType, parse_dtype
from opsmith.registry.errors import Error, InputError, KernelError, UnsupportedError, suggestion
from opsmith.registry.formats import ND, UNBLOCKED
from opsmith.registry.layout_shapes import blocked_shape, default_c0
from opsmith.registry.model import Operator, Port, Slot
from opsmith.simulator.device import Device
from opsmith.simulator.evaluate.inputs import Input, TensorSpec, members, read_inputs, slots_of
from opsmith.simulator.kernel.host import Host, Ports
from opsmith.simulator.kernel.project import Project

# CANN's definitions do not say how many tensors a dynamic output has. These attributes do.
_COUNT_ATTRS = ("num_split", "num", "N", "size_splits")


def choose_operator(
    device: Device,
    project: Project,
    op: Operator | str | None,
    inputs: Sequence[Any],
    attrs: Mapping[str, Any],
) -> Operator:
    """The user's YAML for the project's operator if the device has it, or else its OpDef."""
    if isinstance(op, Operator):
        return op
    declared = {it.name: it for it in device.ops.user_definitions()}
    defined = {it.name: declared.get(it.name, it) for it in project.operators()} or declared
    if op is not None:
        if op not in defined:
            raise UnsupportedError(
                f"{project.root} has no operator '{op}'{suggestion(op, defined)}"
            )
        return defined[op]
    if not defined:
        raise InputError(
            f"{project.root / 'op_host'} defines no operator with OP_ADD; "
            "add its OpDef, or load a YAML definition"
        )
    fitting = [
        it for it in defined.values() if len(defined) == 1 or _takes(device, it, inputs, attrs)
    ]
    if len(fitting) != 1:
        raise InputError(f"{project.root} holds {', '.join(defined)}; choose one with op=")
    return fitting[0]


def _takes(device: Device, op: Operator, inputs: Sequence[Any], attrs: Mapping[str, Any]) -> bool:
    with suppress(Error):
        resolve(
            op, device.chip, slots_of(read_inputs(op, device.chip, inputs)), dtype_codes(op, attrs)
        )
        return True
    return False


def dtype_codes(op: Operator, attrs: Mapping[str, Any]) -> dict[str, Any]:
    """To CANN a dtype attribute is a plain integer, so one that was imported takes names too."""
    integers = {attr.name for attr in op.attrs if attr.type == "int"}
    coded = dict(attrs)
    for name, value in attrs.items():
        if (name in integers and not hasattr(value, "__int__")) or isinstance(value, type):
            with suppress(InputError):
                coded[name] = parse_dtype(value).code if name in integers else value
    return coded


def has_open_dtypes(call: Call) -> bool:
    """Whether rows that take these inputs differ in outputs that no attribute selects."""
    selected = {name for attr in call.op.attrs for name in attr.of}
    open_places = [
        at for at, it in enumerate(call.outputs, len(call.inputs)) if it.name not in selected
    ]
    given = [at for at, present in enumerate(call.present) if present]
    return any(
        all(row[at] == call.row[at] for at in given)
        and any(row[at].dtype is not call.row[at].dtype for at in open_places)
        for row in chip_config(call.op, call.chip).rows
    )


def with_inferred_dtypes(host: Host, inputs: Sequence[Input]) -> Call:
    """The row that the project's InferDataType chooses, or an attribute such as dst_type."""
    call = host.call
    blanks = [[TensorSpec(slot.dtype, (), slot.format)] for slot in call.row[len(call.inputs) :]]
    dtypes: Sequence[DType | None] | None = host.infer_dtypes(blanks)
    with suppress(UnsupportedError, InputError):
        if dtypes is None:
            code = next((it for name, it in call.attrs.items() if name.endswith("type")), None)
            dtypes = [parse_dtype(code) if isinstance(code, int) else None] * len(call.outputs)
        return resolve(call.op, call.chip, slots_of(inputs), call.attrs, dtypes)
    return call


def output_specs(device: Device, host: Host, inputs: Sequence[Input]) -> Ports:
    """By the project's InferShape. Only where it has none does the operator's `compute:` say."""
    call = host.call
    slots = call.row[len(call.inputs) :]
    known = (
        _known_outputs(device, call, inputs)
        if any(it.kind == "dynamic" for it in call.outputs)
        else None
    )
    counts = [len(it) for it in known] if known else [_count(host, port) for port in call.outputs]
    blanks = [
        [TensorSpec(it.dtype, (), it.format)] * count
        for it, count in zip(slots, counts, strict=True)
    ]
    shapes = host.infer_shapes(blanks)
    if shapes is None:
        known = known or _known_outputs(device, call, inputs)
        if known is None:
            raise KernelError(
                f"{host.root / 'op_host'}: {call.op.name} has no InferShape function; "
                "register one, or load a YAML definition with compute:"
            )
        shapes = [it.origin_shape or it.shape for port in known for it in port]
    remaining = iter(shapes)
    return [
        [_spec(host, port, slot, next(remaining)) for _ in range(count)]
        for port, slot, count in zip(call.outputs, slots, counts, strict=True)
    ]


def _known_outputs(device: Device, call: Call, inputs: Sequence[Input]) -> Ports | None:
    op = call.op if call.op.compute else device.ops.get(call.op.name)
    if op is None or op.compute is None or len(op.outputs) != len(call.outputs):
        return None
    with suppress(Error):
        specs = Device("reference", device.ops).infer(op, *inputs, **call.attrs)
        return [members(it) for it in (specs if len(call.outputs) > 1 else [specs])]
    return None


def _count(host: Host, port: Port) -> int:
    if port.kind != "dynamic":
        return 1
    for value in (host.call.attrs.get(name) for name in _COUNT_ATTRS):
        if isinstance(value, int | tuple):
            return len(value) if isinstance(value, tuple) else max(0, min(value, 4096))
    lists = zip(host.call.inputs, host.inputs, strict=True)
    return next((len(tensors) for it, tensors in lists if it.kind == "dynamic"), 1)


def _spec(host: Host, port: Port, slot: Slot, shape: tuple[int, ...]) -> TensorSpec:
    tensors = dict(zip((it.name for it in host.call.inputs), host.inputs, strict=True))
    if min(shape, default=0) < 0:
        raise KernelError(
            f"{host.root}: InferShape gives '{port.name}' the shape {list(shape)}; "
            "a launch needs every size, so give it the largest that the kernel may write"
        )
    if own := tensors.get(port.name):  # in place
        return TensorSpec(
            slot.dtype, own[0].shape, own[0].format, own[0].origin_shape, own[0].origin_format
        )
    first = next((it for members in host.inputs for it in members), None)
    plain = first.origin_format if first and len(first.origin_format) == len(shape) else ND
    if slot.format in UNBLOCKED:
        return TensorSpec(slot.dtype, shape, slot.format)
    stored = blocked_shape(shape, plain, slot.format, default_c0(slot.dtype, slot.format))
    return TensorSpec(slot.dtype, stored, slot.format, shape, plain)
