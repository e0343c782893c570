"""Resolving a call to one signature of one chip."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import InputError, UnsupportedError, suggestion
from opsmith.registry.datatypes.dtypes import DType, parse_dtype
from opsmith.registry.datatypes.formats import ND, UNBLOCKED, parse_format
from opsmith.registry.dispatch.output_rules import all_signatures, likeliest_dtype, selected_dtype
from opsmith.registry.dispatch.refusals import Wanted, no_signature, undeclared_chip
from opsmith.registry.model.attr_values import attr_value
from opsmith.registry.model.definition import AttrValue, ChipConfig, Port, Signature, Slot
from opsmith.registry.operator import Operator

Given = Slot | tuple[Slot, ...] | None  # a tensor, a dynamic port's tensors, or nothing


@dataclass(frozen=True, eq=False)
class Call:
    """A call that a chip accepts."""

    op: Operator
    chip: Chip
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    signature: Signature
    present: tuple[bool, ...]  # for each input
    attrs: Mapping[str, AttrValue]  # all of them, checked, with defaults filled in


def resolve(
    op: Operator,
    chip: Chip,
    inputs: Sequence[Given],
    attrs: Mapping[str, Any],
    out_dtypes: Sequence[Any] | None = None,
) -> Call:
    """The first signature that matches the inputs and the attributes that select outputs."""
    config = chip_config(op, chip)
    _refuse_named_inputs(op, config.inputs, attrs)
    slots = _input_slots(op, config.inputs, inputs)
    asked = _asked_dtypes(op, config.outputs, out_dtypes)
    values = _attr_values(op, attrs, asked)
    wanted = _wanted(op, config, slots, values, asked)
    signature = next(
        (
            signature
            for signature in config.signatures
            if all(map(Wanted.accepts, wanted, signature))
        ),
        None,
    )
    if signature is None:
        if not chip.is_reference:
            raise no_signature(op, chip, config, wanted)
        signature = _reference_signature(op, config, wanted)
    present = tuple(slot is not None for slot in slots)
    return Call(
        op, chip, config.inputs, config.outputs, signature, present, MappingProxyType(values)
    )


def chip_config(op: Operator, chip: Chip) -> ChipConfig:
    """The operator on a chip. On `reference` it has the signatures of all chips."""
    if chip.is_reference:
        if op.chips and not (op.inputs or op.outputs):
            return op.chips[-1]
        return ChipConfig(chip.family, op.inputs, op.outputs, tuple(all_signatures(op)))
    config = op.chip(chip.family)
    if config is None:
        raise undeclared_chip(op, chip.family)
    return config


def _refuse_named_inputs(op: Operator, ports: Sequence[Port], attrs: Mapping[str, Any]) -> None:
    names = [port.name for port in ports]
    for name in names:
        if name in attrs and all(attr.name != name for attr in op.attrs):
            raise InputError(
                f"'{name}' is an input of {op.name}, and inputs go by position "
                f"({', '.join(names)}); give it by position, with None for one that is absent"
            )


def _input_slots(op: Operator, ports: Sequence[Port], inputs: Sequence[Given]) -> list[Slot | None]:
    names = ", ".join(port.name for port in ports)
    if len(inputs) > len(ports):
        raise InputError(
            f"{op.name} takes {len(ports)} input(s) ({names}) but got {len(inputs)}; "
            "give attributes by name, and a dynamic input as one list"
        )
    slots: list[Slot | None] = []
    for port, given in zip(ports, [*inputs, *[None] * len(ports)], strict=False):
        if given is None and port.kind == "required":
            raise InputError(f"{op.name} needs the input '{port.name}'; its inputs are {names}")
        if given is None or isinstance(given, Slot):
            slots.append(given)
        elif port.kind != "dynamic":
            raise InputError(f"the input '{port.name}' of {op.name} is one tensor, not a list")
        elif len({slot.dtype for slot in given}) > 1:
            raise UnsupportedError(
                f"the tensors of '{port.name}' are {', '.join(map(str, dict.fromkeys(given)))}, "
                f"but a row of {op.name} gives them one dtype; convert them first"
            )
        else:
            slots.append(given[0] if given else None)
    return slots


def _asked_dtypes(
    op: Operator, ports: Sequence[Port], out_dtypes: Sequence[Any] | None
) -> dict[str, DType]:
    if out_dtypes is None:
        return {}
    listed = out_dtypes if isinstance(out_dtypes, list | tuple) else [out_dtypes]
    if len(listed) != len(ports):
        raise InputError(
            f"out_dtypes has {len(listed)} entries but {op.name} has {len(ports)} output(s); "
            "give one for each, None to leave it open"
        )
    pairs = zip(ports, listed, strict=True)
    return {port.name: parse_dtype(it) for port, it in pairs if it is not None}


def _attr_values(
    op: Operator, given: Mapping[str, Any], asked: Mapping[str, DType]
) -> dict[str, AttrValue]:
    names = [attr.name for attr in op.attrs]
    for name in given:
        if name not in names:
            raise InputError(f"{op.name} has no attribute '{name}'{suggestion(name, names)}")
    values: dict[str, AttrValue] = {}
    for attr in op.attrs:
        implied = [asked[port] for port in attr.of if port in asked and attr.type == "dtype"]
        if given.get(attr.name) is not None:
            values[attr.name] = attr_value(attr, given[attr.name])
        elif implied:
            values[attr.name] = attr_value(attr, implied[0])
        elif attr.default is not None:
            values[attr.name] = attr.default
        else:
            raise InputError(f"{op.name} needs the attribute '{attr.name}' ({attr.type}); give it")
    return values


def _wanted(
    op: Operator,
    config: ChipConfig,
    slots: Sequence[Slot | None],
    values: Mapping[str, AttrValue],
    asked: Mapping[str, DType],
) -> list[Wanted]:
    dtypes = dict(asked)
    formats: dict[str, str] = {}
    for attr in op.attrs:
        formats |= {port: parse_format(str(values[attr.name])) for port in attr.format_of}
        for name in attr.of:
            dtype = selected_dtype(attr, values[attr.name])
            if dtype and dtypes.setdefault(name, dtype) is not dtype:
                raise InputError(
                    f"'{attr.name}' makes '{name}' {dtype} but out_dtypes asks for {dtypes[name]}; "
                    "give only one of them"
                )
    wanted = []
    for port, slot in zip(config.inputs, slots, strict=True):
        if slot is None:
            wanted.append(Wanted(port.name))
            continue
        named = formats.get(port.name, slot.format)
        if slot.format not in (ND, named) and not {slot.format, named} <= {ND, *UNBLOCKED}:
            raise InputError(f"'{port.name}' is {slot.format} but the attributes say {named}")
        # A plain array has no format of its own, so an attribute may name it.
        wanted.append(Wanted(port.name, slot.dtype, named if slot.format == ND else slot.format))
    outputs = (port.name for port in config.outputs)
    return wanted + [Wanted(it, dtypes.get(it), formats.get(it), is_output=True) for it in outputs]


def _reference_signature(op: Operator, config: ChipConfig, wanted: Sequence[Wanted]) -> Signature:
    """A signature for a call on `reference` that no chip lists."""
    given = [each.dtype for each in wanted[: len(config.inputs)]]
    # If some signatures take these inputs, guess from them alone. For example, if the caller sets
    # one output to an unlisted dtype, the other outputs keep their listed dtypes.
    same_inputs = [
        signature
        for signature in config.signatures
        if all(dtype in (None, slot.dtype) for dtype, slot in zip(given, signature, strict=False))
    ]
    signature = []
    for place, each in enumerate(wanted):
        dtype = each.dtype or likeliest_dtype(same_inputs or config.signatures, given, place)
        if dtype is None:
            raise InputError(f"the dtype of '{each.port}' of {op.name} is open; give out_dtypes")
        signature.append(Slot(dtype, each.format or ND))
    return tuple(signature)
