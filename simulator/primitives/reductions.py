"""Reductions, scans and matrix products, which keep their operand's dtype."""

import math
from typing import Any

import numpy as np

from opsmith.registry.compute.shapes import Dims, reduced_axes
from opsmith.simulator.numerics import Array

_RUN = 256  # the most rows that are added one after another
_DEPTH = 8192  # the most products that BLAS adds, since some of its loops do so one after another


def _reduce(ufunc: np.ufunc, x: Array, axis: Dims | None, keepdims: bool, **more: Any) -> Array:
    return np.asarray(ufunc.reduce(x, reduced_axes(axis, x.ndim), keepdims=keepdims, **more))


def reduce_sum(x: Array, axis: Dims | None, keepdims: bool) -> Array:
    axes = reduced_axes(axis, x.ndim)
    # numpy adds pairwise only over adjacent elements. Elsewhere its error grows with the count.
    is_pairwise = x.flags.c_contiguous and min(axes, default=0) == x.ndim - len(axes)
    if x.dtype.kind in "fc" and not is_pairwise and math.prod(x.shape[at] for at in axes) > _RUN:
        for at in axes:
            while x.shape[at] > _RUN:
                x = _sum_runs(x, at)
            x = x.sum(at, keepdims=True)
    return _reduce(np.add, x, axis, keepdims, dtype=x.dtype)


def accumulator(x: Array) -> np.dtype[Any]:
    """A dtype in which to add x's elements one after another, without drift."""
    return np.promote_types(x.dtype, np.float64) if x.dtype.kind in "fc" else x.dtype


def _sum_runs(x: Array, axis: int) -> Array:
    """Shortens an axis by summing each run of its rows."""
    runs, rest = np.split(x, [x.shape[axis] // _RUN * _RUN], axis)
    shape = (*x.shape[:axis], x.shape[axis] // _RUN, _RUN, *x.shape[axis + 1 :])
    parts = [runs.reshape(shape).sum(axis + 1), rest.sum(axis, keepdims=True)]
    return np.concatenate(parts, axis)


def reduce_mean(x: Array, axis: Dims | None, keepdims: bool) -> Array:
    count = math.prod(x.shape[at] for at in reduced_axes(axis, x.ndim))
    return reduce_sum(x, axis, keepdims) / count


def reduce_prod(x: Array, axis: Dims | None, keepdims: bool) -> Array:
    return _reduce(np.multiply, x, axis, keepdims, dtype=x.dtype)


def _limits(x: Array) -> tuple[Any, Any]:
    if x.dtype.kind in "iu":
        return np.iinfo(x.dtype).min, np.iinfo(x.dtype).max
    return (False, True) if x.dtype.kind == "b" else (-np.inf, np.inf)


def reduce_max(x: Array, axis: Dims | None, keepdims: bool) -> Array:
    return _reduce(np.maximum, x, axis, keepdims, initial=_limits(x)[0])


def reduce_min(x: Array, axis: Dims | None, keepdims: bool) -> Array:
    return _reduce(np.minimum, x, axis, keepdims, initial=_limits(x)[1])


def reduce_all(x: Array, axis: Dims | None, keepdims: bool) -> Array:
    return _reduce(np.logical_and, x, axis, keepdims, dtype=bool)


def reduce_any(x: Array, axis: Dims | None, keepdims: bool) -> Array:
    return _reduce(np.logical_or, x, axis, keepdims, dtype=bool)


def argmax(x: Array, axis: int | None, keepdims: bool) -> Array:
    return np.asarray(np.argmax(x, axis, keepdims=bool(keepdims)), np.int64)


def argmin(x: Array, axis: int | None, keepdims: bool) -> Array:
    return np.asarray(np.argmin(x, axis, keepdims=bool(keepdims)), np.int64)


def argsort(x: Array, axis: int, descending: bool) -> Array:
    if descending:  # turned twice, so that the first of equals stays first
        from_end = np.flip(argsort(np.flip(x, axis), axis, False), axis)
        return np.asarray(x.shape[axis] - 1 - from_end)
    return np.asarray(x.argsort(axis, kind="stable"), np.int64)


def cumsum(x: Array, axis: int) -> Array:
    return x.cumsum(axis, accumulator(x)).astype(x.dtype, copy=False)


def cumprod(x: Array, axis: int) -> Array:
    return x.cumprod(axis, x.dtype)


def cummax(x: Array, axis: int) -> Array:
    return np.maximum.accumulate(x, axis)


def cummin(x: Array, axis: int) -> Array:
    return np.minimum.accumulate(x, axis)


def matmul(a: Array, b: Array) -> Array:
    if a.dtype.kind in "iu" and _magnitude(a) * _magnitude(b) * a.shape[-1] < 2**53:
        # numpy has no BLAS for integers, and float64 holds these sums exactly.
        return matmul(a.astype(np.float64), b.astype(np.float64)).astype(np.int64).astype(a.dtype)
    if a.dtype.kind in "fc" and a.shape[-1] > _DEPTH:
        half = a.shape[-1] // 2
        left, right = np.split(a, [half], -1), np.split(b, [half], max(b.ndim - 2, 0))
        return np.asarray(matmul(left[0], right[0]) + matmul(left[1], right[1]))
    if a.ndim > 2 and b.ndim == 2:  # one large product is quicker than a stack of small ones
        rows = a.reshape(math.prod(a.shape[:-1]), a.shape[-1])
        return np.asarray(rows @ b).reshape(*a.shape[:-1], b.shape[-1])
    return np.asarray(_for_blas(a) @ _for_blas(b))


def _magnitude(x: Array) -> int:
    return max(int(x.max(initial=0)), -int(x.min(initial=0)))


def _for_blas(x: Array) -> Array:
    """Older numpy leaves BLAS unless one of a matrix's axes is contiguous."""
    return x if x.itemsize in x.strides[-2:] and min(x.strides) >= 0 else np.ascontiguousarray(x)
