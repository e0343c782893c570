"""Cutting a failing case's inputs down while it still fails."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from opsmith.registry.datatypes.formats import UNBLOCKED
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.testing.case import each_tensor, map_tensors

_TRIES = 200


def shrink(
    inputs: Sequence[Any], frozen: Sequence[bool], fails: Callable[[Sequence[Any]], bool]
) -> Sequence[Any]:
    """The smallest inputs found. Frozen ports, which hold axes or shapes, are left whole."""
    tries = 0
    while True:
        for smaller in _smaller(inputs, frozen):
            if (tries := tries + 1) > _TRIES:
                return inputs
            if fails(smaller):
                inputs = smaller
                break
        else:
            return inputs


def _smaller(inputs: Sequence[Any], frozen: Sequence[bool]) -> Iterator[list[Any]]:
    free = [value for value, is_frozen in zip(inputs, frozen, strict=True) if not is_frozen]
    shapes = [it.shape for it in each_tensor(free) if it.format in UNBLOCKED]
    axes = {(size, axis) for it in shapes for axis, size in enumerate(it, -len(it)) if size > 1}
    # Axes of one size are first cut together, which keeps products valid, then one by one.
    together = [(size, None) for size in sorted({size for size, _ in axes}, reverse=True)]
    for size, axis in [*together, *sorted(axes, reverse=True)]:
        half = size // 2
        for part in dict.fromkeys([(0, 1), (0, half), (half, size), (0, size - 1)]):
            cut = map_tensors(partial(_cut, size=size, axis=axis, part=slice(*part)), inputs)
            yield [old if keep else new for old, new, keep in zip(inputs, cut, frozen, strict=True)]


def _cut(tensor: Tensor, size: int, axis: int | None, part: slice) -> Tensor:
    if tensor.format not in UNBLOCKED or size not in tensor.shape:
        return tensor
    index = tuple(
        part if each == size and axis in (None, place) else slice(None)
        for place, each in enumerate(tensor.shape, -tensor.ndim)
    )
    return Tensor(tensor.storage[index], tensor.dtype, tensor.format)
