"""Inputs for a convolution, whose shapes, layouts and attributes must all agree at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from opsmith.registry.datatypes.layout_shapes import BLOCKINGS
from opsmith.registry.dispatch.samples import (
    CaseSearch,
    Dims,
    InputGuess,
    Recipe,
    Relation,
    recipes,
)
from opsmith.registry.model.definition import Attr, AttrValue, ChipConfig, Port, Signature, Slot
from opsmith.registry.operator import Operator
from opsmith.simulator.testing.operands import first_input, nodes_of

_KERNEL = 3
_CHANNELS_FIRST = {3: "NCW", 4: "NCHW", 5: "NCDHW"}
_PROBES = {3: (2, 4, 8), 4: (2, 4, 6, 8), 5: (2, 4, 3, 6, 8)}


def conv_recipes(
    op: Operator, config: ChipConfig, signature: Signature, *, optionals: bool
) -> Iterator[Recipe]:
    """None, unless `compute:` convolves. Their shapes are batch, channels, then spatial axes."""
    if op.compute is None or "conv" not in op.compute.text:  # spares most rows a specialisation
        return
    found = nodes_of(op, config, signature, ("conv", "conv_transpose"), optionals=optionals)
    if not found:
        return
    conv = found[0]
    image, filter = map(first_input, conv.args[:2])
    slots = dict(zip((port.name for port in config.inputs), signature, strict=False))
    for rank in _PROBES if image and filter else ():
        if layout := _layout(slots[image], rank):
            search = _ConvSearch(optionals, image, filter, layout, conv.op == "conv_transpose")
            yield from recipes(op, config, signature, search)


def _layout(slot: Slot, rank: int) -> str:
    """The letters of a tensor's axes, or "" if its format has another rank."""
    plain = BLOCKINGS[slot.format].plain if slot.format in BLOCKINGS else slot.format
    usual = _CHANNELS_FIRST[rank]
    return usual if plain == "ND" else plain if sorted(plain) == sorted(usual) else ""


def _arranged(shape: Dims, layout: str) -> Dims:
    if len(shape) != len(layout):
        return shape
    return tuple(shape[_CHANNELS_FIRST[len(shape)].index(axis)] for axis in layout)


def _filter_shape(shape: Dims) -> Dims:
    return *shape[1:2], *shape[1:2], *(min(size, _KERNEL) for size in shape[2:])


def _spread_shape(shape: Dims) -> Dims:
    """The result of a transposed convolution with no padding."""
    return *shape[:2], *(size + min(size, _KERNEL) - 1 for size in shape[2:])


@dataclass(frozen=True)
class _ConvSearch(CaseSearch):
    image: str
    filter: str
    layout: str  # of the image
    is_transposed: bool

    tries = 100

    @property
    def probes(self) -> tuple[Dims, ...]:  # type: ignore[override]
        return (_PROBES[len(self.layout)],)

    def relations(
        self, port: Port, slot: Slot, probe: Dims, *, is_lead: bool
    ) -> Sequence[Relation | None]:
        if port.name == self.image:
            return (lambda s: InputGuess(_arranged(s, self.layout)),)
        if port.name == self.filter:
            return (lambda s: InputGuess(_arranged(_filter_shape(s), _layout(slot, len(probe)))),)
        if port.kind == "optional" and not self.optionals:
            return (None,)
        if self.is_transposed and port.kind == "required" and slot.dtype.is_integer:
            return (lambda s: InputGuess((len(s),), _arranged(_spread_shape(s), self.layout)),)
        per_channel: list[Relation | None] = [lambda s: InputGuess(s[1:2])]
        return [*per_channel, None] if port.kind == "optional" else per_channel

    def attr_values(self, attr: Attr, signature: Signature) -> Sequence[AttrValue]:
        rank = len(self.layout)
        if self.layout in attr.choices:
            return (self.layout,)
        if attr.required and attr.type == "list_int":
            if "pad" in attr.name.lower():
                return [(0,) * count for count in (2 * (rank - 2), rank - 2, 2 * rank)]
            return [(1,) * count for count in (rank, rank - 2)]
        return super().attr_values(attr, signature)
