"""The primitives of convolutional networks and of scattering, with their shape rules.

Tensors are batch, channels, then any number of spatial axes. `pads` has a (before, after) pair for
each spatial axis, as one flat list.
"""

import operator
from collections.abc import Sequence

from opsmith.registry.common.errors import InputError
from opsmith.registry.compute import shapes
from opsmith.registry.compute.primitive import (
    FLOATS,
    INTEGERS,
    REALS,
    Param,
    Primitive,
    table,
    to_index,
)
from opsmith.registry.compute.shapes import Dims, differ, show

_Ints = Sequence[int]

REDUCTIONS = ("none", "add", "mul", "max", "min")


def extent(kernel: int, dilation: int) -> int:
    return (kernel - 1) * dilation + 1


def same_pads(
    sizes: _Ints, kernel: _Ints, strides: _Ints, dilations: _Ints, lower: bool = False
) -> Dims:
    """SAME padding, which gives ceil(size / stride) windows on each axis.

    An odd total puts the extra element at the end, or at the start with `lower`.
    """
    pads: list[int] = []
    for size, k, stride, dilation in zip(sizes, kernel, strides, dilations, strict=False):
        total = max(extent(k, dilation) - 1 - (size - 1) % (stride or 1), 0)
        before = (total + 1 if lower else total) // 2
        pads += before, total - before
    return tuple(pads)


def _check_window(rank: int, kernel: Dims, strides: Dims, pads: Dims, dilations: Dims) -> None:
    if rank < 1 or {len(kernel), len(strides), len(dilations), len(pads) / 2} != {rank}:
        raise InputError(
            f"{max(rank, 0)} spatial axes need that many sizes, strides and dilations, "
            "and twice as many pads"
        )
    if any(n < 1 for n in (*kernel, *strides, *dilations)) or any(n < 0 for n in pads):
        raise InputError(
            "a window's sizes, strides and dilations are positive, and pads are not negative"
        )


def window_counts(
    sizes: Dims, kernel: Dims, strides: Dims, pads: Dims, dilations: Dims, ceil_mode: bool = False
) -> Dims:
    _check_window(len(sizes), kernel, strides, pads, dilations)
    counts = []
    for axis, (size, stride) in enumerate(zip(sizes, strides, strict=True)):
        before, after = pads[2 * axis : 2 * axis + 2]
        room = before + size + after - extent(kernel[axis], dilations[axis])
        count = (room + stride - 1 if ceil_mode else room) // stride + 1
        # Drop a last window that would hold only padding.
        if ceil_mode and (count - 1) * stride >= before + size:
            count -= 1
        if count < 1:
            raise InputError(f"a window of {show(kernel)} does not fit in {show(sizes)}")
        counts.append(count)
    return tuple(counts)


def _check_groups(x: Dims, filter: Dims, channels: int, groups: int) -> None:
    if groups < 1 or differ(x[1], channels) or filter[0] % groups > 0:
        raise InputError(f"the filter {show(filter)} does not suit {show(x)} in {groups} group(s)")


def conv(x: Dims, filter: Dims, strides: Dims, pads: Dims, dilations: Dims, groups: int) -> Dims:
    counts = window_counts(x[2:], filter[2:], strides, pads, dilations)
    _check_groups(x, filter, filter[1] * groups, groups)
    return x[0], filter[0], *counts


def conv_transpose(
    x: Dims, filter: Dims, sizes: Dims, strides: Dims, pads: Dims, dilations: Dims, groups: int
) -> Dims:
    counts = window_counts(sizes, filter[2:], strides, pads, dilations)
    if len(counts) != len(x) - 2 or any(map(operator.lt, counts, x[2:])):
        raise InputError(f"{show(x)} is not what a convolution makes of {show(sizes)}")
    _check_groups(x, filter, filter[0], groups)
    return x[0], filter[1] * groups, *sizes


def max_pool(
    x: Dims, kernel: Dims, strides: Dims, pads: Dims, dilations: Dims, ceil_mode: bool
) -> Dims:
    return *x[:2], *window_counts(x[2:], kernel, strides, pads, dilations, ceil_mode)


def avg_pool(x: Dims, kernel: Dims, strides: Dims, pads: Dims, ceil_mode: bool, *_: int) -> Dims:
    return max_pool(x, kernel, strides, pads, (1,) * len(kernel), ceil_mode)


def ravel_index(indices: Dims, shape: Dims) -> Dims:
    if not indices or differ(indices[-1], len(shape)):
        raise InputError(
            f"the last axis of {show(indices)} is not one index for each of {show(shape)}"
        )
    return indices[:-1]


def put_along_axis(x: Dims, indices: Dims, values: Dims, axis: int, reduction: str) -> Dims:
    shapes.one_of(reduction, REDUCTIONS)
    along = shapes.one_axis(axis, len(x))
    shapes.agree(indices, values, f"indices {show(indices)} and values {show(values)} differ")
    if len(x) != len(indices) or any(indices[at] > n for at, n in enumerate(x) if at != along):
        raise InputError(f"the indices {show(indices)} do not fit in {show(x)}")
    return x


_X, _FILTER, _INDICES = Param("x"), Param("filter"), Param("indices", "indices")
_KERNEL, _STRIDES, _PADS, _DILATIONS, _SIZES = (
    Param(name, "ints") for name in ("kernel", "strides", "pads", "dilations", "sizes")
)
_FILTERING = _STRIDES, _PADS, _DILATIONS, Param("groups", "int", 1)
_POOLING = _X, _KERNEL, _STRIDES, _PADS
_CEIL = Param("ceil_mode", "bool", False)
_COUNTING = Param("count_pads", "bool", False), Param("divisor", "int", 0)
_PUTTING = Param("values"), Param("axis", "int"), Param("reduction", "str", "none")

PRIMITIVES = table(
    Primitive("conv", (_X, _FILTER, *_FILTERING), "nn.conv", conv, REALS),
    Primitive(
        "conv_transpose",
        (_X, _FILTER, _SIZES, *_FILTERING),
        "nn.conv_transpose",
        conv_transpose,
        REALS,
    ),
    Primitive("max_pool", (*_POOLING, _DILATIONS, _CEIL), "nn.max_pool", max_pool, REALS),
    Primitive("avg_pool", (*_POOLING, _CEIL, *_COUNTING), "nn.avg_pool", avg_pool, FLOATS),
    Primitive(
        "same_pads",
        (_SIZES, _KERNEL, _STRIDES, _DILATIONS, Param("lower", "bool", False)),
        host=same_pads,
    ),
    Primitive(
        "ravel_index",
        (Param("indices"), Param("shape", "ints")),
        "nn.ravel_index",
        ravel_index,
        INTEGERS,
        to_index,
    ),
    Primitive("put_along_axis", (_X, _INDICES, *_PUTTING), "nn.put_along_axis", put_along_axis),
)
