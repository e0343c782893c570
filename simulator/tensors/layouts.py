"""Moves elements between plain and blocked layouts. Padding is zero bits."""

import numpy as np

from opsmith.registry.datatypes.layout_shapes import (
    Shape,
    block_order,
    blocked_shape,
    blocking,
    part_sizes,
)
from opsmith.simulator.numerics import Array, check_size


def block(plain: Array, origin_format: str, format: str, c0: int) -> Array:
    """A new array in a blocked format."""
    shape = blocked_shape(plain.shape, origin_format, format, c0)
    check_size(shape, plain.itemsize)
    ordered = plain.transpose(block_order(origin_format, format, plain.ndim))
    padded_shape, cut_shape, order = _cuts(ordered.shape, format, c0)
    if padded_shape != ordered.shape:
        padded = np.zeros(padded_shape, plain.dtype)
        padded[tuple(map(slice, ordered.shape))] = ordered
        ordered = padded
    return ordered.reshape(cut_shape).transpose(order).copy().reshape(shape)


def unblock(blocked: Array, format: str, origin_shape: Shape, origin_format: str) -> Array:
    """The original elements, without padding. It may be a view."""
    to_block_order = block_order(origin_format, format, len(origin_shape))
    shape = tuple(origin_shape[axis] for axis in to_block_order)
    padded_shape, cut_shape, order = _cuts(shape, format, c0=blocked.shape[-1])
    parts = blocked.reshape([cut_shape[axis] for axis in order])
    padded = parts.transpose(np.argsort(order)).reshape(padded_shape)
    return padded[tuple(map(slice, shape))].transpose(np.argsort(to_block_order))


def _cuts(shape: Shape, format: str, c0: int) -> tuple[Shape, Shape, Shape]:
    """The shape once padded, the shape once cut, and the transposition of the cut axes."""
    plain, split, axes, _ = blocking(format)
    sizes = part_sizes(shape, format, c0)
    batch = shape[: -len(plain)]
    padded = (sizes[axis] * (sizes[split[axis]] if axis in split else 1) for axis in plain)
    order = (len(batch) + list(sizes).index(part) for parts in axes for part in parts)
    return (*batch, *padded), (*batch, *sizes.values()), (*range(len(batch)), *order)
