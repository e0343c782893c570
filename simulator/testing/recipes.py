"""Finding inputs that an operator accepts, knowing only its declaration.

A recipe says how each input follows from the first one's shape, and gives the attributes. Likely
recipes are tried on a small shape until the operator runs.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.formats import ND, UNBLOCKED
from opsmith.registry.datatypes.layout_shapes import BLOCKINGS, blocked_shape, default_c0
from opsmith.registry.dispatch.output_rules import selected_dtype
from opsmith.registry.model.definition import ChipConfig, Port, Signature, Slot
from opsmith.registry.operator import Operator
from opsmith.simulator.testing.case import CaseTensor, InputSpec, Shape

_TRIES_FOR_EACH_PROBE = 900
_PROBES: tuple[Shape, ...] = ((4, 64), (2, 4, 6, 8), (64,), (2, 4, 64), (2, 4, 2, 6, 8))

# From the first input's shape: another's shape, and its fields of CaseTensor.
Relation = Callable[[Shape], tuple[Shape, dict[str, Any]]]


def _shaped(shape_of: Callable[[Shape], Shape], **fields: Any) -> Relation:
    return lambda shape: (shape_of(shape), fields)


def _holding(values_of: Callable[[Shape], Sequence[int]]) -> Relation:
    return lambda shape: ((len(values_of(shape)),), {"values": tuple(values_of(shape))})


SAME = _shaped(lambda s: s)
_SHAPES = (
    SAME,
    _shaped(lambda s: s[-1:]),
    _shaped(lambda s: (1,)),
    _shaped(lambda s: (*s[:-2], *s[-1:], 5)),  # the right side of a matrix product
    _shaped(lambda s: (5,)),
    _shaped(lambda s: s[1:2], low=0.5),  # one for each channel
    _shaped(lambda s: s[:1]),
    _shaped(lambda s: (*s[:-1], 1)),
    _shaped(lambda s: (5, *s[1:2], *(1 for _ in s[2:]))),  # a convolution's filter
    _shaped(lambda s: s[:-1]),
    _shaped(lambda s: ()),
)
_INDICES = (_shaped(lambda s: (3,), low=0, high=0), _shaped(lambda s: s, low=0, high=0))
_VALUES = (
    _holding(lambda s: [-1]),
    _holding(lambda s: [0] * len(s)),
    _holding(lambda s: s),
    _holding(lambda s: [1] * len(s)),
    _holding(lambda s: range(len(s))[::-1]),
    _holding(lambda s: [0]),
    _holding(lambda s: s[-1:]),
    _holding(lambda s: [1] * 2 * len(s)),
)
_ATTR_VALUES: dict[str, tuple[Any, ...]] = {
    "bool": (False, True),
    "int": (1, 0, -1, 2),
    "float": (1.5, 1.0, 0.5, 0.0),
    "str": ("",),
    "dtype": ("float32",),
    "list_bool": ((False,),),
    "list_int": ((-1,), (0,), (1,) * 4, (0,) * 4, (1,) * 5, (0,) * 6, (1, 1), (1, 0), ()),
    "list_float": ((1.5,), ()),
    "list_list_int": (((1, 1), (1, 1)), ()),
}


@dataclass(frozen=True)
class Recipe:
    probe: Shape  # a shape on which it worked
    relations: tuple[Relation | None, ...]  # None leaves an input out
    attrs: Mapping[str, Any]

    def inputs(
        self, ports: Sequence[Port], signature: Signature, shape: Shape
    ) -> tuple[InputSpec, ...]:
        specs: list[InputSpec] = []
        for port, slot, relation in zip(ports, signature, self.relations, strict=False):
            spec = relation and _spec(slot, *relation(shape))
            specs.append((spec, spec) if spec and port.kind == "dynamic" else spec)
        return tuple(specs)


def _spec(slot: Slot, shape: Shape, fields: Mapping[str, Any]) -> CaseTensor:
    if slot.dtype.is_integer:
        fields = {"low": -100, "high": 100, **fields}
    if slot.format in UNBLOCKED or slot.format not in BLOCKINGS:
        return CaseTensor(slot.dtype, shape, slot.format, **fields)
    plain = BLOCKINGS[slot.format].plain
    plain = plain if plain in UNBLOCKED else ND
    try:
        blocked = blocked_shape(shape, plain, slot.format, default_c0(slot.dtype, slot.format))
    except InputError:  # a wrong rank, which is refused again when the tensor is made
        blocked = ()
    return CaseTensor(slot.dtype, blocked, slot.format, shape, plain, **fields)


def signature_attrs(op: Operator, config: ChipConfig, signature: Signature) -> dict[str, Any]:
    """The attributes that make a call choose this row."""
    slots = {
        port.name: slot
        for port, slot in zip(config.inputs + config.outputs, signature, strict=True)
    }
    attrs: dict[str, Any] = {}
    for attr in op.attrs:
        if attr.format_of and attr.format_of[0] in slots:
            attrs[attr.name] = slots[attr.format_of[0]].format
        elif attr.of and attr.of[0] in slots:
            dtype = slots[attr.of[0]].dtype
            values = [dtype] if attr.type == "dtype" else [value for value, _ in attr.selects]
            if fitting := [it for it in values if selected_dtype(attr, it) is dtype]:
                attrs[attr.name] = fitting[0]
    return attrs


def candidates(
    op: Operator, config: ChipConfig, signature: Signature, *, optionals: bool
) -> Iterator[Recipe]:
    """Recipes for a row, the likeliest first."""
    fixed = signature_attrs(op, config, signature)
    free = [attr for attr in op.attrs if attr.name not in fixed and attr.required]
    lead = next((i for i, port in enumerate(config.inputs) if not port.value_depend), None)
    options: list[Sequence[Any]] = [
        _relations(port, slot, is_lead=index == lead, optionals=optionals)
        for index, (port, slot) in enumerate(zip(config.inputs, signature, strict=False))
    ]
    options += [attr.choices or _ATTR_VALUES[attr.type] for attr in free]
    count = len(config.inputs)
    for probe in _PROBES:
        for chosen in itertools.islice(_likeliest_first(options), _TRIES_FOR_EACH_PROBE):
            attrs = {attr.name: value for attr, value in zip(free, chosen[count:], strict=True)}
            yield Recipe(probe, chosen[:count], attrs)


def _relations(
    port: Port, slot: Slot, *, is_lead: bool, optionals: bool
) -> Sequence[Relation | None]:
    if port.kind == "virtual" or (port.kind == "optional" and not optionals):
        return (None,)
    if is_lead:
        return (SAME, _SHAPES[2])
    if port.scalar:
        return (_SHAPES[2],)
    relations: Sequence[Relation | None] = _SHAPES
    if slot.dtype.is_integer and slot.dtype.bits >= 32:
        relations = (
            (*_VALUES, *_SHAPES) if port.value_depend else (SAME, *_INDICES, *_SHAPES[1:], *_VALUES)
        )
    return (*relations[:6], None, *relations[6:]) if port.kind == "optional" else relations


def _likeliest_first(options: Sequence[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    """The cross product, in order of how far down their lists the choices are in total."""

    def with_total(start: int, total: int) -> Iterator[tuple[Any, ...]]:
        if start == len(options):
            yield ()
            return
        room = sum(len(choices) - 1 for choices in options[start + 1 :])
        for index in range(max(0, total - room), min(total + 1, len(options[start]))):
            for rest in with_total(start + 1, total - index):
                yield options[start][index], *rest

    for total in range(sum(len(choices) - 1 for choices in options) + 1):
        yield from with_total(0, total)
