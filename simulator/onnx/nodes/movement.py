"""Nodes that rearrange or pick elements."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.simulator.onnx.abstract_value import needs_data
from opsmith.simulator.onnx.context import (
    INT64,
    NodeContext,
    Value,
    along,
    from_front,
    listed,
    numbers,
    reshape,
    scalar,
)
from opsmith.simulator.onnx.nodes.host import counting
from opsmith.simulator.onnx.nodes.table import composition, unimplemented

Dims = Sequence[int]


@composition("Transpose")
def transpose(context: NodeContext, x: Value, *, perm: Dims | None = None) -> Value:
    return context.run("Transpose", x, _reversed_axes(x.ndim) if perm is None else perm)


@needs_data
def _reversed_axes(rank: int) -> Dims:
    return list(range(rank))[::-1]


@composition("Concat")
def concat(context: NodeContext, *inputs: Value, axis: int = 1) -> Value:
    return context.run("ConcatD", list(inputs), concat_dim=axis, N=len(inputs))


@composition("Split")
def split_(
    context: NodeContext, x: Value, split: Value = None, *, axis: int = 0, num_outputs: int = 0
) -> Value:
    count = num_outputs or len(context.node.proto.output)
    sizes = _equal_parts(x.shape[axis], count) if split is None else listed(split)
    return context.run("SplitV", x, sizes, axis, num_split=count)


@needs_data
def _equal_parts(length: int, count: int) -> Dims:
    each = -(-length // count)
    return [max(0, min(each, length - part * each)) for part in range(count)]


@composition("Expand")
def expand(context: NodeContext, x: Value, shape: Value) -> Value:
    return context.run("BroadcastTo", x, needs_data(np.broadcast_shapes)(x.shape, listed(shape)))


@composition("Tile")
def tile(context: NodeContext, x: Value, repeats: Value) -> Value:
    return context.run("Tile", x, listed(repeats))


class _Bounds(NamedTuple):
    begin: Dims
    end: Dims
    strides: Dims


@composition("Slice")
def slice_(
    context: NodeContext,
    x: Value,
    starts: Value,
    ends: Value,
    axes: Value = None,
    steps: Value = None,
) -> Value:
    bounds = _bounds(x.shape, *map(listed, (starts, ends, axes, steps)))
    return context.run("StridedSlice", x, bounds.begin, bounds.end, bounds.strides)


@needs_data
def _bounds(shape: Dims, starts: Dims, ends: Dims, axes: Any, steps: Any) -> _Bounds:
    begin, end, strides = [0] * len(shape), list(shape), [1] * len(shape)
    axes, steps = axes or range(len(starts)), steps or [1] * len(starts)
    for start, stop, axis, stride in zip(starts, ends, axes, steps, strict=True):
        length = shape[axis]
        # Unlike Python, ONNX starts a backward slice at the first element at the earliest.
        begin[axis] = min(max(start, -length), length)
        end[axis] = min(max(stop, -length - 1), length)
        strides[axis] = min(max(stride, -length - 1), length + 1)
    return _Bounds(begin, end, strides)


@composition("Pad")
def pad(
    context: NodeContext,
    x: Value,
    pads: Value,
    value: Value = None,
    axes: Value = None,
    *,
    mode: str = "constant",
) -> Value:
    padding = _padding(x.shape, listed(pads), listed(axes))
    if padding.crops:
        x = context.run("StridedSlice", x, padding.begin, padding.end, [1] * x.ndim)
    if value is None or isinstance(value, float) or value.size == 0:
        value = numbers(value if isinstance(value, float) else 0, x.dtype)
    mode = {"wrap": "circular"}.get(mode, mode)
    return context.run("PadV3", x, padding.added, reshape(value, []), mode=mode)


class _Padding(NamedTuple):
    crops: bool
    begin: list[int]
    end: list[int]
    added: list[int]


@needs_data
def _padding(shape: Dims, pads: Dims, axes: Dims | None) -> _Padding:
    """Splits ONNX's pads into a slice, for the negative ones, and the padding to add.

    A crop longer than the axis also removes padding: pads (-5, 4) on 3 elements leave 2.
    """
    padding = _Padding(min(pads, default=0) < 0, [0] * len(shape), [*shape], [0, 0] * len(shape))
    places = range(len(shape)) if axes is None else [from_front(it, len(shape)) for it in axes]
    for axis, *widths in zip(places, pads[: len(places)], pads[len(places) :], strict=True):
        padding.begin[axis] = max(-widths[0], 0)
        padding.end[axis] = max(shape[axis] + min(widths[1], 0), 0)
        total = shape[axis] + sum(widths)
        padding.added[2 * axis : 2 * axis + 2] = (min(max(it, 0), total) for it in widths)
    return padding


@composition("Trilu")
def trilu(context: NodeContext, x: Value, k: Value = None, *, upper: int = 1) -> Value:
    return context.run("Triu" if upper else "Tril", x, diagonal=0 if k is None else scalar(k))


@composition("DepthToSpace")
def depth_to_space(context: NodeContext, x: Value, *, blocksize: int, mode: str = "DCR") -> Value:
    n, c, h, w = (x.shape[axis] for axis in range(4))
    shape, order = {
        "DCR": ([n, blocksize, blocksize, -1, h, w], [0, 3, 4, 1, 5, 2]),
        "CRD": ([n, -1, blocksize, blocksize, h, w], [0, 1, 4, 2, 5, 3]),
    }[mode]
    y = context.run("Transpose", reshape(x, shape), order)
    return reshape(y, [n, c // blocksize**2, h * blocksize, w * blocksize])


@composition("SpaceToDepth")
def space_to_depth(context: NodeContext, x: Value, *, blocksize: int, mode: str = "DCR") -> Value:
    n, c, h, w = x.shape[0], x.shape[1], x.shape[2] // blocksize, x.shape[3] // blocksize
    order = {"DCR": [0, 3, 5, 1, 2, 4], "CRD": [0, 1, 3, 5, 2, 4]}[mode]
    y = context.run("Transpose", reshape(x, [n, c, h, blocksize, w, blocksize]), order)
    return reshape(y, [n, c * blocksize**2, h, w])


@composition("Gather")
def gather(context: NodeContext, x: Value, indices: Value, *, axis: int = 0) -> Value:
    _check_range(indices, x.shape[from_front(axis, x.ndim)])
    return context.run("GatherV2", x, indices, axis, negative_index_support=True)


@needs_data
def _check_range(indices: Value, length: int) -> None:
    """Refuses an index out of range. That is an error in ONNX, but GatherV2 would give zeros."""
    for index in (indices.storage.min(), indices.storage.max()) if indices.size else ():
        if not -length <= index < length:
            raise InputError(f"index {index} is out of range for an axis of size {length}")


@composition("GatherElements")
def gather_elements(context: NodeContext, x: Value, indices: Value, *, axis: int = 0) -> Value:
    return context.run("GatherElements", x, indices, dim=axis)


@composition("ReverseSequence")
def reverse_sequence(
    context: NodeContext, x: Value, lengths: Value, *, batch_axis: int = 1, time_axis: int = 0
) -> Value:
    if {batch_axis, time_axis} != {0, 1}:
        raise InputError("of batch_axis and time_axis, one is 0 and the other 1")
    sources = numbers(_reversed_times(x.shape, listed(lengths), time_axis), INT64)
    return gather_elements(context, x, sources, axis=time_axis)


@needs_data
def _reversed_times(shape: Dims, lengths: Dims, time_axis: int) -> Any:
    check_lengths(lengths, shape[time_axis], shape[1 - time_axis])
    times = np.arange(shape[time_axis]).reshape(along(time_axis, len(shape)))
    ends = np.reshape(lengths, along(1 - time_axis, len(shape)))
    return np.broadcast_to(np.where(times < ends, ends - 1 - times, times), shape)


def check_lengths(lengths: Dims, steps: int, batch: int) -> None:
    if len(lengths) != batch or not all(0 <= it <= steps for it in lengths):
        raise InputError(f"sequence_lens needs {batch} lengths from 0 to {steps}")


@composition("GatherND")
def gather_nd(context: NodeContext, x: Value, indices: Value, *, batch_dims: int = 0) -> Value:
    if batch_dims:
        batches = numbers(_batch_coordinates(indices.shape, batch_dims), indices.dtype)
        indices = concat(context, batches, indices, axis=-1)
    return context.run("GatherNd", x, indices, negative_index_support=True)


@needs_data
def _batch_coordinates(shape: Dims, batch_dims: int) -> Any:
    return np.moveaxis(np.indices(shape[:-1])[:batch_dims], 0, -1)


@composition("ScatterElements", "Scatter")
def scatter_elements(
    context: NodeContext,
    x: Value,
    indices: Value,
    updates: Value,
    *,
    axis: int = 0,
    reduction: str = "none",
) -> Value:
    if reduction not in ("none", "add", "mul", "max", "min"):
        raise unimplemented(f"reduction='{reduction}'")
    return context.run("ScatterElementsV2", x, indices, updates, axis=axis, reduction=reduction)


@composition("ScatterND")
def scatter_nd(context: NodeContext, x: Value, indices: Value, updates: Value) -> Value:
    return context.run("ScatterNdUpdate", x, indices, updates)


@composition("OneHot", narrows=0)
def one_hot(
    context: NodeContext, indices: Value, depth: Value, values: Value, *, axis: int = -1
) -> Value:
    count, place = needs_data(int)(scalar(depth)), from_front(axis, indices.ndim + 1)
    indices = reshape(context.cast(indices, INT64), _with_new_axis(indices.shape, place))
    classes = reshape(counting(0, count, 1, INT64), along(place, indices.ndim))
    from_end = context.run("Sub", classes, numbers(count, INT64))
    is_hot = context.run(
        "LogicalOr", *(context.run("Equal", indices, it) for it in (classes, from_end))
    )
    off, on = (context.run("GatherV2", values, numbers(it, INT64), 0) for it in (0, 1))
    return context.run("SelectV2", is_hot, on, off)


@needs_data
def _with_new_axis(shape: Dims, axis: int) -> Dims:
    return [*shape[:axis], 1, *shape[axis:]]
