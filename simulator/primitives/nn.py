"""Convolution, pooling and scattering."""

import math
from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from opsmith.registry.common.errors import InputError
from opsmith.registry.compute import nn
from opsmith.registry.compute.shapes import Dims
from opsmith.simulator.numerics import Array, check_size
from opsmith.simulator.primitives.reductions import accumulator, matmul

_COLUMN_BYTES = 64 << 20  # of the windows that a convolution copies out at a time
_FEW_TAPS = 256  # the most that are added one after another in the tensor's own dtype
_UFUNCS = {"add": np.add, "mul": np.multiply, "max": np.maximum, "min": np.minimum}


def _last(*indices: int | slice) -> Any:
    """An index into the last axes."""
    return ..., *indices


def _windows(
    x: Array, kernel: Dims, strides: Dims, pads: Dims, dilations: Dims, counts: Dims, fill: Any
) -> Array:
    """A view with x's leading axes, then one for each window's place, then the window's own."""
    extents = tuple(map(nn.extent, kernel, dilations))
    spatial = range(x.ndim - len(kernel), x.ndim)
    widths = [
        (before, max((count - 1) * stride + extent - before - x.shape[axis], 0))
        for axis, before, count, stride, extent in zip(
            spatial, pads[::2], counts, strides, extents, strict=True
        )
    ]
    if any(map(any, widths)):
        widths = [(0, 0)] * spatial.start + widths
        check_size(tuple(n + sum(it) for n, it in zip(x.shape, widths, strict=True)), x.itemsize)
        x = np.pad(x, widths, constant_values=fill)
    places = [slice(0, n * stride, stride) for n, stride in zip(counts, strides, strict=True)]
    taps = [slice(None, None, dilation) for dilation in dilations]
    return np.asarray(sliding_window_view(x, extents, tuple(spatial))[_last(*places, *taps)])


def _taps(windows: Array, kernel: Dims) -> Iterator[Array]:
    """Each element of the window, for all windows at once: far quicker than a strided reduction."""
    return (windows[_last(*tap)] for tap in np.ndindex(*kernel))


def conv(x: Array, filter: Array, strides: Dims, pads: Dims, dilations: Dims, groups: int) -> Array:
    shape = nn.conv(x.shape, filter.shape, strides, pads, dilations, groups)
    rank, depth = x.ndim - 2, math.prod(filter.shape[1:])
    windows = _windows(x, filter.shape[2:], strides, pads, dilations, shape[2:], 0)
    columns = np.moveaxis(windows, range(-rank, 0), range(2, 2 + rank))
    weights = filter.reshape(groups, len(filter) // groups, depth)
    y = np.empty(shape, x.dtype)
    # Along the longest spatial axis, in pieces.
    axis = int(np.argmax(shape[2:])) - rank
    line = groups * depth * math.prod(shape[2:]) // shape[axis] * x.itemsize
    length = max(_COLUMN_BYTES // max(line, 1), 1)
    for image in range(len(x)):
        for start in range(0, shape[axis], length):
            piece = image, *_last(slice(start, start + length), *[slice(None)] * (-1 - axis))
            places = math.prod(y[piece].shape[1:])
            product = matmul(weights, columns[piece].reshape(groups, depth, places))
            y[piece] = product.reshape(y[piece].shape)
    return y


def conv_transpose(
    x: Array, filter: Array, sizes: Dims, strides: Dims, pads: Dims, dilations: Dims, groups: int
) -> Array:
    shape = nn.conv_transpose(x.shape, filter.shape, sizes, strides, pads, dilations, groups)
    padded = [sum(each) for each in zip(pads[::2], sizes, pads[1::2], strict=True)]
    is_long = math.prod(filter.shape[2:]) > _FEW_TAPS
    y = np.zeros((*shape[:2], *padded), accumulator(x) if is_long else x.dtype)
    columns = x.reshape(len(x), groups, x.shape[1] // groups, math.prod(x.shape[2:]))
    weights = filter.reshape(groups, len(filter) // groups, *filter.shape[1:])
    for tap in np.ndindex(*filter.shape[2:]):
        reached = [
            slice(at * dilation, at * dilation + (n - 1) * stride + 1, stride)
            for at, dilation, n, stride in zip(tap, dilations, x.shape[2:], strides, strict=True)
        ]
        product = matmul(np.ascontiguousarray(weights[_last(*tap)].mT), columns)
        y[_last(*reached)] += product.reshape(*shape[:2], *x.shape[2:])
    kept = (slice(start, start + n) for start, n in zip(pads[::2], sizes, strict=True))
    return np.ascontiguousarray(y[_last(*kept)], x.dtype)


def max_pool(
    x: Array, kernel: Dims, strides: Dims, pads: Dims, dilations: Dims, ceil_mode: bool
) -> Array:
    counts = nn.window_counts(x.shape[2:], kernel, strides, pads, dilations, ceil_mode)
    lowest = -np.inf if x.dtype.kind == "f" else np.iinfo(x.dtype).min
    windows = _windows(x, kernel, strides, pads, dilations, counts, lowest)
    return np.array(reduce(np.maximum, _taps(windows, kernel)))


def avg_pool(
    x: Array,
    kernel: Dims,
    strides: Dims,
    pads: Dims,
    ceil_mode: bool,
    count_pads: bool,
    divisor: int,
) -> Array:
    ones = (1,) * len(kernel)
    counts = nn.window_counts(x.shape[2:], kernel, strides, pads, ones, ceil_mode)

    def sums(values: Array, pads: Dims) -> Array:
        windows = _windows(values, kernel, strides, pads, ones, counts, 0)
        if math.prod(kernel) <= _FEW_TAPS:
            return reduce(np.add, _taps(windows, kernel))
        return np.asarray(windows.sum(tuple(range(-len(kernel), 0)), accumulator(x)))

    # What ceil_mode adds beyond the pads is never counted.
    widths = list(zip(pads[::2], pads[1::2], strict=True))
    counted = np.pad(np.ones(x.shape[2:], x.dtype), widths, constant_values=count_pads)
    return np.asarray(sums(x, pads) / (divisor or sums(counted, (0,) * len(pads))), x.dtype)


def _from_front(indices: Array, sizes: Any) -> Array:
    wide = indices.astype(np.int64)
    if (outside := (wide < -sizes) | (wide >= sizes)).any():
        raise InputError(f"index {indices[outside][0]} is out of range for the size {sizes}")
    return np.where(wide < 0, wide + sizes, wide)


def ravel_index(indices: Array, shape: Dims) -> Array:
    strides = np.array([math.prod(shape[axis + 1 :]) for axis in range(len(shape))], np.int64)
    return np.asarray(_from_front(indices, np.array(shape, np.int64)) @ strides)


def put_along_axis(x: Array, indices: Array, values: Array, axis: int, reduction: str) -> Array:
    places: list[Array] = list(np.indices(indices.shape, sparse=True))
    places[axis] = _from_front(indices, x.shape[axis])
    y = x.astype(accumulator(x) if reduction == "add" else x.dtype)
    if reduction == "none":
        y[*places] = values
    else:
        _UFUNCS[reduction].at(y, tuple(places), values.astype(y.dtype, copy=False))
    return y.astype(x.dtype, copy=False)
