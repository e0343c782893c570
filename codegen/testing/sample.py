"""Small calls that an operator accepts, found by trying likely shapes and values."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from opsmith.codegen.target import Parameter, Target
from opsmith.registry.common.errors import Error
from opsmith.registry.compute import specialise
from opsmith.registry.datatypes.formats import UNBLOCKED
from opsmith.registry.model.definition import Attr, AttrValue, ChipConfig, Port, Signature

Dims: TypeAlias = tuple[int, ...]

_MOST_TRIES = 400  # for each shape of the first input
_SHAPES = ((33, 130), (64, 64), (2, 16, 16, 16), (8,) * 5, (1,))  # the first is aligned to nothing
_LIST_LENGTH = 2
_ATTRIBUTES: dict[str, tuple[AttrValue, ...]] = {
    "bool": (False,),
    "int": (1, 0, 2),
    "float": (0.5,),
    "str": ("",),
    "list_bool": ((False,),),
    "list_int": ((1,), (1, 0), (1, 1), (1,) * 4, (0,) * 4, (1,) * 5, (0,) * 6),
    "list_float": ((0.5,),),
    "list_list_int": (((1, 1), (1, 1)),),
}


class Sample(NamedTuple):
    chip: ChipConfig
    signature: Signature
    attrs: Mapping[str, AttrValue]
    values: Mapping[str, Dims]  # of the inputs that the host reads
    shapes: tuple[Any, ...]  # for each port: Dims, a list of them, or None if it is absent
    is_checked: bool = True  # if not, nothing says what the operator accepts, so this is a guess


def samples(target: Target, values_read: Sequence[Parameter]) -> list[Sample]:
    """One call for each distinct row that has a meaning and no blocked format."""
    op = target.op
    signatures = {signature: chip for chip in op.chips for signature in chip.signatures}
    plain = [
        (chip, r) for r, chip in signatures.items() if all(slot.format in UNBLOCKED for slot in r)
    ]
    read = {port.name for chip in op.chips for port in chip.inputs if port.value_depend}
    read |= {parameter.port.name for parameter in values_read}
    found: list[Sample] = []
    for chip, signature in plain if op.compute else ():
        if found and found[-1].chip.inputs == chip.inputs:
            sample = _like(target, found[-1], chip, signature)
        else:
            tried = (_completed(target, it) for it in _guesses(target, chip, signature, read))
            sample = next(filter(None, tried), None)
            if sample is None and plain.index((chip, signature)) >= 2:
                break  # three rows have refused every guess
        found += [sample] if sample else []
    return found or [_unchecked(next(_guesses(target, *it, read))) for it in plain]


def _like(target: Target, other: Sample, chip: ChipConfig, signature: Signature) -> Sample | None:
    selecting = {
        a.name: _choices(a, chip, signature)[0] for a in target.op.attrs if a.of or a.format_of
    }
    sample = other._replace(chip=chip, signature=signature, attrs={**other.attrs, **selecting})
    may_refuse = target.op.require or (
        target.op.compute and "unsupported" in target.op.compute.text
    )
    return _completed(target, sample) if may_refuse else sample


def _unchecked(guess: Sample) -> Sample:
    outputs = (_for_port(port, _SHAPES[0]) for port in guess.chip.outputs)
    return guess._replace(shapes=(*guess.shapes, *outputs), is_checked=False)


def _completed(target: Target, sample: Sample) -> Sample | None:
    """The sample with its outputs' shapes, if the operator accepts it and gives something."""
    chip = sample.chip
    shapes = sample.shapes[: len(chip.inputs)]
    present = [shape is not None for shape in shapes]
    call = (sample.signature, present, sample.attrs, shapes, sample.values)
    with suppress(Error):
        program = specialise(target.op, chip.inputs, chip.outputs, *call)
        outputs = [
            [member.shape for member in it] if isinstance(it, tuple) else it and it.shape
            for it in program.outputs
        ]
        tensors = [shape for it in outputs for shape in (it if isinstance(it, list) else [it])]
        given = [shape for shape in tensors if shape is not None]
        if given and all(size > 0 for shape in given for size in shape):
            return sample._replace(shapes=(*shapes, *outputs))
    return None


def _guesses(
    target: Target, chip: ChipConfig, signature: Signature, read: set[str]
) -> Iterator[Sample]:
    attrs = target.op.attrs
    first = next((port for port in chip.inputs if port.name not in read), None)
    for shape in _SHAPES:
        options: list[Sequence[Any]] = []
        for port in chip.inputs:
            if port.name in read:
                rank = len(shape)
                options.append([(1,), (0,) * rank, shape, (1,) * rank, (1, 0), (1, -1)])
            else:
                others = [shape[-1:], (1,), shape[1:2]] + [None] * (port.kind == "optional")
                options.append([shape] if port is first else [shape, *dict.fromkeys(others)])
        options += [_choices(attr, chip, signature) for attr in attrs]
        for picked in itertools.islice(itertools.product(*options), _MOST_TRIES):
            pairs = list(zip(chip.inputs, picked, strict=False))
            yield Sample(
                chip,
                signature,
                dict(zip((attr.name for attr in attrs), picked[len(pairs) :], strict=True)),
                {port.name: it for port, it in pairs if port.name in read},
                tuple(
                    _for_port(port, (len(it),) if port.name in read else it) for port, it in pairs
                ),
            )


def _for_port(port: Port, shape: Dims | None) -> Any:
    if port.scalar and shape is not None:
        return ()
    return [shape] * _LIST_LENGTH if port.kind == "dynamic" else shape


def _choices(attr: Attr, chip: ChipConfig, signature: Signature) -> Sequence[AttrValue]:
    """The values to try for an attribute. One that selects a dtype or format must fit the row."""
    slots = {
        port.name: slot for port, slot in zip(chip.inputs + chip.outputs, signature, strict=True)
    }
    if attr.format_of and attr.format_of[0] in slots:
        return [slots[attr.format_of[0]].format]
    if attr.of and attr.of[0] in slots:
        dtype = slots[attr.of[0]].dtype
        if attr.type == "dtype":
            return [dtype]
        if selecting := [value for value, selected in attr.selects if selected is dtype]:
            return selecting[:1]
    if attr.default is not None:
        return [attr.default]
    return (
        attr.choices[:1] or _ATTRIBUTES.get(attr.type) or [signature[0].dtype if signature else 0]
    )
