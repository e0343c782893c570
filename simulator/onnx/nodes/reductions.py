"""Reductions, running sums and rankings."""

from typing import Any

from opsmith.simulator.onnx.nodes.table import composition
from opsmith.simulator.onnx.sketch import needs_data
from opsmith.simulator.onnx.step import (
    BOOL,
    FLOAT64,
    INT64,
    Step,
    Value,
    from_front,
    listed,
    numbers,
    reshape,
    scalar,
)

_OF_TRUTH_VALUES = {"ReduceMax": "ReduceAny", "ReduceMin": "ReduceAll"}
# The operators before and after a ReduceSum.
_AROUND_SUM = {
    "ReduceL1": ("Abs", None),
    "ReduceL2": ("Square", "Sqrt"),
    "ReduceLogSum": (None, "Log"),
    "ReduceSumSquare": ("Square", None),
}


def _reduce(step: Step, name: str, x: Value, axes: Value, keepdims: int, noop: int) -> Value:
    axes = [] if axes is None else listed(axes)
    return step.run(name, x, axes, keep_dims=bool(keepdims), noop_with_empty_axes=bool(noop))


def _as_float(step: Step, x: Value) -> Value:
    return step.cast(x, FLOAT64) if x.dtype.is_integer and step.on_reference else step.widen(x)


@composition("ReduceSum", "ReduceMean", "ReduceProd", "ReduceMax", "ReduceMin")
def reduction(
    step: Step, x: Value, axes: Value = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Value:
    name = step.node.op_type
    if x.dtype is not BOOL:
        return _reduce(step, name, x, axes, keepdims, noop_with_empty_axes)
    axes = listed(axes) or ([] if noop_with_empty_axes else needs_data(range)(x.ndim))
    return step.run(_OF_TRUTH_VALUES[name], x, axes, keep_dims=bool(keepdims))


@composition(*_AROUND_SUM)
def around_sum(
    step: Step, x: Value, axes: Value = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Value:
    before, after = _AROUND_SUM[step.node.op_type]
    y = _as_float(step, x) if after else x
    y = step.run(before, y) if before else y
    y = _reduce(step, "ReduceSum", y, axes, keepdims, noop_with_empty_axes)
    return step.cast(step.run(after, y), x.dtype) if after else y


@composition("ReduceLogSumExp")
def log_sum_exp(
    step: Step, x: Value, axes: Value = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Value:
    wide = _as_float(step, x)
    peak = _reduce(step, "ReduceMax", wide, axes, 1, noop_with_empty_axes)
    peak = step.run("SelectV2", step.run("IsFinite", peak), peak, numbers(0, wide.dtype))
    powers = step.run("Exp", step.run("Sub", wide, peak))
    total = _reduce(step, "ReduceSum", powers, axes, keepdims, noop_with_empty_axes)
    return step.cast(step.run("Add", step.run("Log", total), reshape(peak, total.shape)), x.dtype)


@composition("ArgMax", "ArgMin")
def arg_extreme(
    step: Step, x: Value, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0
) -> Value:
    name = "ArgMaxV2" if step.node.op_type == "ArgMax" else "ArgMin"
    if select_last_index:
        x = step.run("GatherV2", x, _backwards(x.shape[axis]), axis)
    found = step.run(name, x, axis, dtype=INT64, out_dtypes=[INT64])
    if select_last_index:
        found = step.run("Sub", numbers(x.shape[axis] - 1, INT64), found)
    return reshape(found, _with_one(x.shape, axis)) if keepdims else found


@needs_data
def _backwards(length: int) -> Value:
    return numbers(range(length)[::-1], INT64)


@needs_data
def _with_one(shape: Any, axis: int) -> list[int]:
    return [1 if at == from_front(axis, len(shape)) else n for at, n in enumerate(shape)]


@composition("CumSum")
def cumsum(step: Step, x: Value, axis: Value, *, exclusive: int = 0, reverse: int = 0) -> Value:
    return step.run("Cumsum", x, scalar(axis), exclusive=bool(exclusive), reverse=bool(reverse))


@composition("TopK")
def top_k(
    step: Step, x: Value, k: Value, *, axis: int = -1, largest: int = 1, sorted: int = 1
) -> Value:
    options = {"dim": axis, "largest": bool(largest), "indices_dtype": INT64}
    return step.run("TopKV2", x, scalar(k), out_dtypes=[None, INT64], **options)
