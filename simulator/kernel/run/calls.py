"""Settling a call to a project: which operator, which row, and the outputs' shapes."""

import math
import operator
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from opsmith.registry.catalog.registry import Registry
from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import (
    Error,
    InputError,
    KernelError,
    UnsupportedError,
    suggestion,
)
from opsmith.registry.datatypes.dtypes import DType, parse_dtype
from opsmith.registry.datatypes.formats import ND, UNBLOCKED
from opsmith.registry.datatypes.layout_shapes import blocked_shape, default_c0
from opsmith.registry.dispatch.resolve import Call, chip_config, resolve
from opsmith.registry.model.definition import Port, Signature, Slot
from opsmith.registry.operator import Operator
from opsmith.simulator.evaluate.call import prepare
from opsmith.simulator.evaluate.inputs import Input, TensorSpec, members, read_inputs, slots_of
from opsmith.simulator.kernel.build.project import Project, exec_hint
from opsmith.simulator.kernel.run.host import Host, Ports

Shapes = list[list[tuple[int, ...]]]  # for each output port

# CANN's definitions do not say how many tensors a dynamic output has. These attributes do.
_COUNT_ATTRS = ("num_split", "num", "N", "size_splits")
_UNLIKELY_SHAPE = (3, 1, 5, 7, 2)


def defined_operators(ops: Registry, project: Project) -> dict[str, Operator]:
    """The user's YAML for each of the project's operators if there is one, or else its OpDef."""
    declared = {it.name: it for it in ops.user_definitions()}
    return {it.name: declared.get(it.name, it) for it in project.operators()} or declared


def choose_operator(
    chip: Chip,
    ops: Registry,
    project: Project,
    op: Operator | str | None,
    inputs: Sequence[Any],
    attrs: Mapping[str, Any],
) -> Operator:
    if isinstance(op, Operator):
        return op
    defined = defined_operators(ops, project)
    if op is not None:
        if op not in defined:
            raise UnsupportedError(
                f"{project.root} has no operator '{op}'{suggestion(op, defined)}"
            )
        return defined[op]
    if not defined:
        raise InputError(
            f"{project.root / 'op_host'} defines no operator with OP_ADD; "
            f"add its OpDef, or load a YAML definition; {exec_hint(project.root)}"
        )
    fitting = [
        it for it in defined.values() if len(defined) == 1 or _takes(chip, it, inputs, attrs)
    ]
    if len(fitting) != 1:
        raise InputError(f"{project.root} holds {', '.join(defined)}; choose one with op=")
    return fitting[0]


def _takes(chip: Chip, op: Operator, inputs: Sequence[Any], attrs: Mapping[str, Any]) -> bool:
    with suppress(Error):
        resolve(op, chip, slots_of(read_inputs(op, chip, inputs)), dtype_codes(op, attrs))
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


def with_inferred_dtypes(host: Host, inputs: Sequence[Input]) -> Call:
    """The row that the project's InferDataType chooses, or an attribute such as dst_type."""
    call = host.call
    slots = call.signature[len(call.inputs) :]
    dtypes = host.infer_dtypes([[TensorSpec(slot.dtype, (), slot.format)] for slot in slots])
    if dtypes is not None:
        _require_row(host, dtypes)
    if not _has_open_dtypes(call):
        return call
    with suppress(UnsupportedError, InputError):
        if dtypes is None:
            code = next((it for name, it in call.attrs.items() if name.endswith("type")), None)
            dtypes = [parse_dtype(code) if isinstance(code, int) else None] * len(call.outputs)
        return resolve(call.op, call.chip, slots_of(inputs), call.attrs, dtypes)
    return call


def _require_row(host: Host, dtypes: Sequence[DType | None]) -> None:
    call, rows = host.call, _rows_for_inputs(host.call)
    for place, (port, dtype) in enumerate(zip(call.outputs, dtypes, strict=True), len(call.inputs)):
        listed = dict.fromkeys(signature[place].dtype for signature in rows)
        if dtype and dtype.name != "undefined" and dtype not in listed and port.kind != "optional":
            raise KernelError(
                f"{host.root}: InferDataType gives {dtype} for '{port.name}', which no row of "
                f"{call.op.name} has for these inputs; make it give "
                f"{' or '.join(map(str, listed))}. Only a graph calls it: to run as aclnn does, "
                "give out_dtypes (--out-dtypes)"
            )


def _has_open_dtypes(call: Call) -> bool:
    """Whether rows that take these inputs differ in outputs that no attribute selects."""
    selected = {name for attr in call.op.attrs for name in attr.of}
    return any(
        signature[place].dtype is not call.signature[place].dtype
        for signature in _rows_for_inputs(call)
        for place, port in enumerate(call.outputs, len(call.inputs))
        if port.name not in selected
    )


def _rows_for_inputs(call: Call) -> list[Signature]:
    given = [place for place, present in enumerate(call.present) if present]
    return [
        signature
        for signature in chip_config(call.op, call.chip).signatures
        if all(signature[place] == call.signature[place] for place in given)
    ]


def copied_shapes(ops: Registry, host: Host, inputs: Sequence[Input], outputs: Ports) -> list[str]:
    """The outputs to which InferShape gives the first input's shape, whatever that is.

    The vendor's generator writes such a stub, and projects that are called through aclnn keep it.
    """
    if not (host.inputs and host.inputs[0]) or _known_shapes(ops, host.call, inputs):
        return []
    first, *rest = host.inputs[0]
    other = TensorSpec(first.dtype, _UNLIKELY_SHAPE, first.format)
    with suppress(KernelError):
        shapes = replace(host, inputs=[[other, *rest], *host.inputs[1:]]).infer_shapes(outputs)
        owners = [
            port.name for port, specs in zip(host.call.outputs, outputs, strict=True) for _ in specs
        ]
        return [
            name for name, shape in zip(owners, shapes or (), strict=False) if shape == other.shape
        ]
    return []


def output_specs(
    ops: Registry, host: Host, inputs: Sequence[Input], shapes: Sequence[Any] | None
) -> Ports:
    """By the caller's shapes, or else by the project's InferShape, or else by `compute:`."""
    call = host.call
    slots = call.signature[len(call.inputs) :]
    if not slots:
        return []
    if shapes is not None:
        given = _given_shapes(call, shapes)
    else:
        has_list = any(it.kind == "dynamic" for it in call.outputs)
        known = _known_shapes(ops, call, inputs) if has_list else None
        counts = [len(it) for it in known] if known else [_count(host, it) for it in call.outputs]
        given = _inferred_shapes(host, slots, counts) or _fallback_shapes(ops, host, inputs)
    return [
        [_spec(host, port, slot, shape) for shape in listed]
        for port, slot, listed in zip(call.outputs, slots, given, strict=True)
    ]


def _given_shapes(call: Call, shapes: Sequence[Any]) -> Shapes:
    with suppress(TypeError, ValueError):
        ports = zip(call.outputs, shapes, strict=True)
        lists = [it if port.kind == "dynamic" else [it] for port, it in ports]
        given = [[tuple(map(operator.index, shape)) for shape in it] for it in lists]
        if _are_settled(given):
            return given
    names = ", ".join(port.name for port in call.outputs)
    raise InputError(f"out_shapes is a list with one shape for each output: {names}")


def _are_settled(shapes: Shapes) -> bool:
    return all(size >= 0 for port in shapes for shape in port for size in shape)


def _inferred_shapes(host: Host, slots: Sequence[Slot], counts: Sequence[int]) -> Shapes | None:
    pairs = zip(slots, counts, strict=True)
    unknown = [[TensorSpec(it.dtype, (), it.format)] * count for it, count in pairs]
    flat = host.infer_shapes(unknown)
    if flat is None:
        return None
    if any(port.output_shape_depend_on_compute for port in host.call.outputs):
        largest = host.infer_shapes(unknown, "InferShapeRange") or flat
        flat = [a if _are_settled([[a]]) else b for a, b in zip(flat, largest, strict=True)]
    remaining = iter(flat)
    shapes = [list(islice(remaining, count)) for count in counts]
    return shapes if _are_settled(shapes) else None


def _fallback_shapes(ops: Registry, host: Host, inputs: Sequence[Input]) -> Shapes:
    call = host.call
    if known := _known_shapes(ops, call, inputs):
        return known
    by_name = dict(zip((port.name for port in call.inputs), host.inputs, strict=True))
    if all(port.name in by_name for port in call.outputs):  # in place
        return [[it.shape for it in by_name[port.name]] for port in call.outputs]
    shapes = {it.shape for port in host.inputs for it in port}
    if len(shapes) == 1 and len(call.inputs) > 1 and not call.op.attrs:  # taken as elementwise
        return [list(shapes)] * len(call.outputs)
    raise KernelError(
        f"{host.root / 'op_host'}: no InferShape function settles the output shapes of "
        f"{call.op.name}; register one, load a YAML definition with compute:, or give out_shapes"
    )


def _known_shapes(ops: Registry, call: Call, inputs: Sequence[Input]) -> Shapes | None:
    op = call.op if call.op.compute else ops.counterpart(call.op)
    if op is None or op.compute is None or len(op.outputs) != len(call.outputs):
        return None
    with suppress(Error):
        reference = ops.chip("reference")
        described = read_inputs(op, reference, inputs)
        specs = prepare(op, reference, described, call.attrs).specs(described)
        ports = specs if len(call.outputs) > 1 else [specs]
        shapes = [[it.origin_shape or it.shape for it in members(port)] for port in ports]
        return shapes if _are_settled(shapes) else None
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
    if own := tensors.get(port.name):  # in place
        is_reshaped = shape and math.prod(shape) == math.prod(own[0].shape)
        if is_reshaped and port.kind != "dynamic" and own[0].format == ND:
            return TensorSpec(slot.dtype, shape)
        return TensorSpec(
            slot.dtype, own[0].shape, own[0].format, own[0].origin_shape, own[0].origin_format
        )
    origins = (it.origin_format for members in host.inputs for it in members)
    plain = next((it for it in origins if it != ND and len(it) == len(shape)), ND)
    if slot.format in UNBLOCKED:
        return TensorSpec(slot.dtype, shape, slot.format)
    c0 = default_c0(slot.dtype, slot.format)
    if slot.format.startswith("FRACTAL_Z"):  # a filter's gradient has the blocks of its input
        maps = (it for members in host.inputs for it in members if it.format.endswith("C0"))
        c0 = next((it.shape[-1] for it in maps), c0)
    stored = blocked_shape(shape, plain, slot.format, c0)
    return TensorSpec(slot.dtype, stored, slot.format, shape, plain)
