"""Reductions, running sums and rankings."""

from typing import Any

from opsmith.simulator.onnx.abstract_value import needs_data
from opsmith.simulator.onnx.context import (
    BOOL,
    FLOAT64,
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
from opsmith.simulator.onnx.nodes.norms import over_axis
from opsmith.simulator.onnx.nodes.table import composition

_OF_TRUTH_VALUES = {"ReduceMax": "ReduceAny", "ReduceMin": "ReduceAll"}
# The operators before and after a ReduceSum.
_AROUND_SUM = {
    "ReduceL1": ("Abs", None),
    "ReduceL2": ("Square", "Sqrt"),
    "ReduceLogSum": (None, "Log"),
    "ReduceSumSquare": ("Square", None),
}


def _reduce(
    context: NodeContext, name: str, x: Value, axes: Value, keepdims: int, noop: int
) -> Value:
    axes = [] if axes is None else listed(axes)
    return context.run(name, x, axes, keep_dims=bool(keepdims), noop_with_empty_axes=bool(noop))


def _as_float(context: NodeContext, x: Value) -> Value:
    return (
        context.cast(x, FLOAT64)
        if x.dtype.is_integer and context.on_reference
        else context.widen(x)
    )


@composition("ReduceSum", "ReduceMean", "ReduceProd", "ReduceMax", "ReduceMin")
def reduction(
    context: NodeContext,
    x: Value,
    axes: Value = None,
    *,
    keepdims: int = 1,
    noop_with_empty_axes: int = 0,
) -> Value:
    name = context.node.op_type
    if x.dtype is not BOOL:
        return _reduce(context, name, x, axes, keepdims, noop_with_empty_axes)
    axes = listed(axes) or ([] if noop_with_empty_axes else needs_data(range)(x.ndim))
    return context.run(_OF_TRUTH_VALUES[name], x, axes, keep_dims=bool(keepdims))


@composition(*_AROUND_SUM)
def around_sum(
    context: NodeContext,
    x: Value,
    axes: Value = None,
    *,
    keepdims: int = 1,
    noop_with_empty_axes: int = 0,
) -> Value:
    before, after = _AROUND_SUM[context.node.op_type]
    y = _as_float(context, x) if after else x
    y = context.run(before, y) if before else y
    y = _reduce(context, "ReduceSum", y, axes, keepdims, noop_with_empty_axes)
    return context.cast(context.run(after, y), x.dtype) if after else y


@composition("ReduceLogSumExp")
def log_sum_exp(
    context: NodeContext,
    x: Value,
    axes: Value = None,
    *,
    keepdims: int = 1,
    noop_with_empty_axes: int = 0,
) -> Value:
    wide = _as_float(context, x)
    peak = _reduce(context, "ReduceMax", wide, axes, 1, noop_with_empty_axes)
    peak = context.run("SelectV2", context.run("IsFinite", peak), peak, numbers(0, wide.dtype))
    powers = context.run("Exp", context.run("Sub", wide, peak))
    total = _reduce(context, "ReduceSum", powers, axes, keepdims, noop_with_empty_axes)
    return context.cast(
        context.run("Add", context.run("Log", total), reshape(peak, total.shape)), x.dtype
    )


@composition("ArgMax", "ArgMin")
def arg_extreme(
    context: NodeContext, x: Value, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0
) -> Value:
    name = "ArgMin" if context.node.op_type == "ArgMin" else "ArgMaxV2"
    if select_last_index:
        x = context.run("GatherV2", x, _backwards(x.shape[axis]), axis)
    found = context.run(name, x, axis, dtype=INT64, out_dtypes=[INT64])
    if select_last_index:
        found = context.run("Sub", numbers(x.shape[axis] - 1, INT64), found)
    return reshape(found, _with_one(x.shape, axis)) if keepdims else found


@composition("Hardmax")
def hardmax(context: NodeContext, x: Value, *, axis: int | None = None) -> Value:
    return over_axis(context, _first_peaks, x, axis)


def _first_peaks(context: NodeContext, x: Value, axis: int) -> Value:
    places = reshape(counting(0, x.shape[axis], 1, INT64), along(axis, x.ndim))
    return context.cast(context.run("Equal", arg_extreme(context, x, axis=axis), places), x.dtype)


@needs_data
def _backwards(length: int) -> Value:
    return numbers(range(length)[::-1], INT64)


@needs_data
def _with_one(shape: Any, axis: int) -> list[int]:
    return [1 if at == from_front(axis, len(shape)) else n for at, n in enumerate(shape)]


@composition("CumSum")
def cumsum(
    context: NodeContext, x: Value, axis: Value, *, exclusive: int = 0, reverse: int = 0
) -> Value:
    return context.run("Cumsum", x, scalar(axis), exclusive=bool(exclusive), reverse=bool(reverse))


@composition("TopK")
def top_k(
    context: NodeContext, x: Value, k: Value, *, axis: int = -1, largest: int = 1, sorted: int = 1
) -> Value:
    options = {"dim": axis, "largest": bool(largest), "indices_dtype": INT64}
    return context.run("TopKV2", x, scalar(k), out_dtypes=[None, INT64], **options)
