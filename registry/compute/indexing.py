"""The three ways to slice a tensor, each reduced to numpy's basic indexing."""

from typing import Any, TypeAlias

from opsmith.registry.common.errors import InputError
from opsmith.registry.compute.ir import Span
from opsmith.registry.compute.shapes import UNKNOWN, Dims, distinct_axes, show, span_length

Key: TypeAlias = tuple[Any, ...]  # of int, Span, None and Ellipsis


def slice_key(
    x: Dims, start: Dims, stop: Dims | None, step: Dims | None, axis: Dims | None, size: Dims | None
) -> Key:
    count = len(start)
    if any(given is not None and len(given) != count for given in (stop, step, axis, size)):
        raise InputError("the lists that describe a slice differ in length")
    key = [Span()] * len(x)
    for at, dim in enumerate(distinct_axes(range(count) if axis is None else axis, len(x))):
        end = None if stop is None else stop[at]
        if size is not None:
            end = x[dim] if size[at] == -1 else start[at] + size[at]
            if start[at] < 0 or end < start[at] or end > x[dim]:
                raise InputError(f"size {show(size)} at {show(start)} does not fit in {show(x)}")
        key[dim] = Span(start[at], end, None if step is None else step[at])
    return tuple(key)


def strided_key(begin: Dims, end: Dims, strides: Dims, *masks: int) -> Key:
    if not len(begin) == len(end) == len(strides):
        raise InputError("begin, end and strides differ in length")
    key: list[Any] = []
    for at, (start, stop, step) in enumerate(zip(begin, end, strides, strict=True)):
        no_start, no_stop, ellipsis, new_axis, shrink = (mask // 2**at % 2 for mask in masks)
        if ellipsis or new_axis:
            key.append(... if ellipsis else None)
        elif shrink:
            key.append(start)
        else:
            key.append(Span(None if no_start else start, None if no_stop else stop, step))
    return tuple(key)


def subscript(x: Dims, key: Key) -> Dims:
    spare = len(x) - sum(1 for item in key if item is not None and item is not ...)
    if spare < 0 or key.count(...) > 1:
        raise InputError(f"too many indices for {show(x)}")
    cut = key.index(...) if ... in key else len(key)
    dims, sizes = [], iter(x)
    for item in (*key[:cut], *[Span()] * spare, *key[cut + 1 :]):
        size = 1 if item is None else next(sizes)
        if item is None or isinstance(item, Span):
            dims.append(span_length(size, *(item or Span())))
        elif item is not UNKNOWN and (item >= size or item < -size):
            raise InputError(f"index {item} is out of range for {show(x)}")
    return tuple(dims)


def slice(x: Dims, *bounds: Any) -> Dims:
    if UNKNOWN in bounds:
        return (UNKNOWN,) * len(x)
    return subscript(x, slice_key(x, *bounds))


def strided_slice(x: Dims, *encoding: Any) -> Dims:
    return subscript(x, strided_key(*encoding))
