"""Softmax and the normalisations."""

import math
from collections.abc import Callable
from typing import Any

from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.simulator.onnx.abstract_value import needs_data
from opsmith.simulator.onnx.context import (
    NodeContext,
    Value,
    along,
    from_front,
    labelled,
    numbers,
    reshape,
)
from opsmith.simulator.onnx.model_file import onnx_dtype
from opsmith.simulator.onnx.nodes.table import composition, unimplemented


@composition("Softmax", "LogSoftmax")
def softmax(context: NodeContext, x: Value, *, axis: int | None = None) -> Value:
    function = _softmax if context.node.op_type == "Softmax" else _log_softmax
    return over_axis(context, function, x, axis)


def over_axis(
    context: NodeContext,
    function: Callable[[NodeContext, Value, int], Value],
    x: Value,
    axis: int | None,
) -> Value:
    if context.node.opset >= 13:
        return function(context, x, -1 if axis is None else axis)
    # Before opset 13, it is over every axis from `axis` on.
    rows = reshape(x, _flat_from(x.shape, from_front(1 if axis is None else axis, x.ndim)))
    return reshape(function(context, rows, -1), x.shape)


def _softmax(context: NodeContext, x: Value, axis: int) -> Value:
    if not (context.on_reference and x.dtype is DTYPES["float16"]):
        return context.run("SoftmaxV2", x, axes=[axis])
    # ONNX rounds to float16 after each step, and its tests tell that from rounding once.
    powers = context.run("Exp", _below_peak(context, x, axis))
    return context.run("RealDiv", powers, context.run("ReduceSum", powers, [axis], keep_dims=True))


def _log_softmax(context: NodeContext, x: Value, axis: int) -> Value:
    if not context.on_reference:
        return context.run("LogSoftmaxV2", x, axes=[axis])
    # ONNX's result is accurate for a probability close to 1, so the largest element's exp(0) = 1 is
    # left out of the sum.
    shifted = _below_peak(context, context.widen(x), axis)
    peaks = context.cast(context.run("Equal", shifted, numbers(0, shifted.dtype)), shifted.dtype)
    others = context.run("Sub", context.run("Exp", shifted), peaks)
    rest, ties = (context.run("ReduceSum", it, [axis], keep_dims=True) for it in (others, peaks))
    rest = context.run("Add", rest, context.run("Sub", ties, numbers(1, ties.dtype)))
    return context.cast(context.run("Sub", shifted, context.run("Log1p", rest)), x.dtype)


def _below_peak(context: NodeContext, x: Value, axis: int) -> Value:
    return context.run("Sub", x, context.run("ReduceMax", x, [axis], keep_dims=True))


@needs_data
def _flat_from(shape: Any, axis: int) -> list[int]:
    return [*shape[:axis], math.prod(shape[axis:])]


@composition("LayerNormalization", narrows=1)
def layer_norm(
    context: NodeContext,
    x: Value,
    scale: Value,
    bias: Value = None,
    *,
    axis: int = -1,
    epsilon: float = 1e-5,
    stash_type: int = 1,
) -> Value:
    parameters = [
        context.parameter(parameter, "LayerNormV3", "gamma", x=x, wide=True)
        for parameter in (scale, numbers(0, x.dtype) if bias is None else bias)
    ]
    first = x.ndim - max(x.ndim - from_front(axis, x.ndim), *(it.ndim for it in parameters))
    shape = x.shape[first:]
    gamma, beta = (
        context.run("BroadcastTo", parameter, shape) if parameter.shape != shape else parameter
        for parameter in parameters
    )
    y, *statistics = context.run(
        "LayerNormV3",
        x,
        gamma,
        beta,
        begin_norm_axis=axis,
        begin_params_axis=first,
        epsilon=epsilon,
    )
    stashed = onnx_dtype(stash_type)
    return y, *(
        context.cast(statistic, stashed) if context.wants(n) else None
        for n, statistic in enumerate(statistics, 1)
    )


@composition("BatchNormalization", narrows=1)
def batch_norm(
    context: NodeContext,
    x: Value,
    scale: Value,
    bias: Value,
    mean: Value,
    variance: Value,
    *,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    is_test: int = 1,
) -> Value:
    if context.wants(1) or context.wants(2) or not is_test:
        raise unimplemented("training mode")
    planes = reshape(x, _as_planes(x.shape))
    y, *_ = context.run(
        "BatchNorm",
        labelled(planes, "NCHW"),
        *(
            context.parameter(it, "BatchNorm", "scale", x=x, wide=True)
            for it in (scale, bias, mean, variance)
        ),
        epsilon=epsilon,
        data_format="NCHW",
        is_training=False,
    )
    return reshape(y, x.shape)


@needs_data
def _as_planes(shape: Any) -> list[int]:
    return [shape[0], math.prod(shape[1:2]), math.prod(shape[2:]), 1]


@composition("InstanceNormalization")
def instance_norm(
    context: NodeContext, x: Value, scale: Value, bias: Value, *, epsilon: float = 1e-5
) -> Value:
    y, *_ = layer_norm(context, x, numbers(1, x.dtype), axis=2, epsilon=epsilon)
    y = context.run("Mul", y, reshape(scale, along(1, x.ndim)))
    return context.run("Add", y, reshape(bias, along(1, x.ndim)))


@composition("LpNormalization")
def lp_norm(context: NodeContext, x: Value, *, axis: int = -1, p: int = 2) -> Value:
    norm = context.run(
        "ReduceSum", context.run({1: "Abs", 2: "Square"}[p], x), [axis], keep_dims=True
    )
    norm = context.run("Sqrt", norm) if p == 2 else norm
    zero = numbers(0, x.dtype)
    return context.run(
        "SelectV2", context.run("Equal", norm, zero), zero, context.run("RealDiv", x, norm)
    )


@composition("LRN")
def local_response_norm(
    context: NodeContext,
    x: Value,
    *,
    size: int,
    alpha: float = 1e-4,
    beta: float = 0.75,
    bias: float = 1,
) -> Value:
    wide = context.widen(x)
    squares = reshape(context.run("Square", wide), [x.shape[0], 1, x.shape[1], -1])
    window = {"ksize": [1, 1, size, 1], "pads": [(size - 1) // 2, size // 2, 0, 0]}
    means = context.run("AvgPoolV2", squares, strides=[1] * 4, exclusive=False, **window)
    base = context.run(
        "Adds", context.run("Muls", reshape(means, x.shape), value=alpha), value=bias
    )
    divisor = context.run("Pow", base, numbers(beta, wide.dtype))
    return context.cast(context.run("RealDiv", wide, divisor), x.dtype)
