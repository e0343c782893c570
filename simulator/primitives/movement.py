"""Data movement on stored codes, where numpy's function of the same name is not quite it."""

import builtins
import math
from itertools import accumulate
from typing import Any

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.registry.compute import Span, indexing, shapes
from opsmith.registry.compute.shapes import Dims
from opsmith.simulator.numerics import Array


def full_like(x: Array, value: Array) -> Array:
    return np.full(np.broadcast_shapes(x.shape, value.shape), value)


def broadcast_to(x: Array, shape: Dims) -> Array:
    return np.broadcast_to(x, shapes.broadcast_to(x.shape, shape))


def split(x: Array, sections: int | Dims | None, axis: int, sizes: Dims | None) -> list[Array]:
    if sizes is not None:
        parts = shapes.split(x.shape, None, axis, sizes)
        sections = tuple(accumulate(part[axis] for part in parts[:-1]))
    assert sections is not None
    return np.split(x, sections, axis)


def subscript(x: Array, key: indexing.Key) -> Array:
    return np.asarray(x[tuple(builtins.slice(*it) if isinstance(it, Span) else it for it in key)])


def slice(x: Array, *bounds: Any) -> Array:
    return subscript(x, indexing.slice_key(x.shape, *bounds))


def strided_slice(x: Array, *encoding: Any) -> Array:
    return subscript(x, indexing.strided_key(*encoding))


def _positions(indices: Array, size: int, mode: str = "raise") -> Array:
    """Indices as numpy takes them, each from -size to size - 1."""
    if indices.dtype == np.uint64:
        indices = np.minimum(indices, 2**63 - 1)
    indices = np.asarray(indices, np.intp)
    if mode != "raise" and size:
        return np.clip(indices, 0, size - 1) if mode == "clip" else indices % size
    for index in (indices.min(), indices.max()) if indices.size else ():
        if not -size <= index < size:
            raise InputError(f"index {index} is out of range for an axis of size {size}")
    return indices


def take(x: Array, indices: Array, axis: int | None, batch_dims: int, mode: str) -> Array:
    if axis is None:
        x, axis, batch_dims = x.ravel(), 0, 0
    axis, size = axis % x.ndim, x.shape[axis]
    shape = shapes.take(x.shape, indices.shape, axis, batch_dims, mode)
    if mode == "zero" and not size:
        return np.zeros(shape, x.dtype)
    batch = batch_dims + indices.ndim if batch_dims < 0 else batch_dims
    batches, outer = math.prod(x.shape[:batch]), math.prod(x.shape[batch:axis])
    x = x.reshape(batches, outer, size, math.prod(x.shape[axis + 1 :]))
    indices = indices.reshape(batches, math.prod(indices.shape[batch:]))
    positions = _positions(indices, size, mode)
    if batches == 1:
        taken = x.take(positions[0], axis=2)
    else:
        taken = np.take_along_axis(x, positions[:, None, :, None], axis=2)
    if mode == "zero":
        taken.swapaxes(1, 2)[(indices < -size) | (indices >= size)] = 0
    return np.reshape(taken, shape)


def take_along_axis(x: Array, indices: Array, axis: int) -> Array:
    return np.take_along_axis(x, _positions(indices, x.shape[axis]), axis)


def pad(x: Array, pad_width: Any, mode: Any, value: Array, axis: Dims | None) -> Array:
    widths = shapes.pad_widths(x.ndim, pad_width, axis)
    options: dict[str, Any] = {"constant_values": value.reshape(())} if mode == "constant" else {}
    return np.pad(x, widths, mode, **options) if widths else x
