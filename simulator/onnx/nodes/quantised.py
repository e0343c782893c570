"""Matrix products and convolutions of 8-bit integers, which are exact on every chip."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from opsmith.registry.common import limits
from opsmith.simulator.onnx.abstract_value import lacks_data, needs_data
from opsmith.simulator.onnx.context import (
    FLOAT32,
    FLOAT64,
    INT32,
    NodeContext,
    Value,
    along,
    numbers,
    reshape,
)
from opsmith.simulator.onnx.nodes.casts import quantize_linear
from opsmith.simulator.onnx.nodes.matrix import matmul
from opsmith.simulator.onnx.nodes.table import composition, unimplemented
from opsmith.simulator.onnx.nodes.windows import conv

_LARGEST_OPERAND = 255  # once its zero point is taken off
_LARGEST_EXACT = 2**24  # float32 holds every integer up to this


@composition("MatMulInteger")
def matmul_integer(
    context: NodeContext, a: Value, b: Value, a_zero_point: Value = None, b_zero_point: Value = None
) -> Value:
    left = _centred(context, a, _for_rows(a_zero_point))
    right = _centred(context, b, b_zero_point)
    return _exact_sums(context, partial(matmul, context, left), right, a.shape[-1])


@composition("ConvInteger", attributes_of=conv)
def conv_integer(
    context: NodeContext,
    x: Value,
    weight: Value,
    x_zero_point: Value = None,
    weight_zero_point: Value = None,
    **window: Any,
) -> Value:
    if weight_zero_point is not None:
        weight_zero_point = reshape(weight_zero_point, along(0, weight.ndim))
    convolve = partial(conv, context, _centred(context, x, x_zero_point), **window)
    terms = needs_data(math.prod)(weight.shape[1:])
    return _exact_sums(context, convolve, _centred(context, weight, weight_zero_point), terms)


@composition("QLinearMatMul", narrows=0)
def qlinear_matmul(
    context: NodeContext,
    a: Value,
    a_scale: Value,
    a_zero_point: Value,
    b: Value,
    b_scale: Value,
    b_zero_point: Value,
    y_scale: Value,
    y_zero_point: Value,
) -> Value:
    if a.dtype.is_float or b.dtype.is_float:
        raise unimplemented(f"a product of {a.dtype} and {b.dtype}")
    sums = matmul_integer(context, a, b, a_zero_point, b_zero_point)
    return _requantised(context, sums, _for_rows(a_scale), b_scale, y_scale, y_zero_point)


@composition("QLinearConv", narrows=0, attributes_of=conv)
def qlinear_conv(
    context: NodeContext,
    x: Value,
    x_scale: Value,
    x_zero_point: Value,
    weight: Value,
    weight_scale: Value,
    weight_zero_point: Value,
    y_scale: Value,
    y_zero_point: Value,
    bias: Value = None,
    **window: Any,
) -> Value:
    sums = conv_integer(context, x, weight, x_zero_point, weight_zero_point, **window)
    channels = along(1, x.ndim)
    if bias is not None:
        sums = context.run("Add", sums, reshape(bias, channels))
    weight_scale = reshape(weight_scale, channels)
    return _requantised(context, sums, x_scale, weight_scale, y_scale, y_zero_point)


def _for_rows(parameter: Value) -> Value:
    is_vector = parameter is not None and parameter.ndim == 1 and parameter.size > 1
    return reshape(parameter, [-1, 1]) if is_vector else parameter


def _centred(context: NodeContext, x: Value, zero_point: Value) -> Value:
    """The integers as floats, since the library's products have no integer rows."""
    dtype = FLOAT64 if context.on_reference else FLOAT32
    x = context.cast(x, dtype)
    return x if zero_point is None else context.run("Sub", x, context.cast(zero_point, dtype))


def _exact_sums(
    context: NodeContext, multiply: Callable[[Value], Value], weight: Value, terms: int
) -> Value:
    """`multiply(weight)` in int32, where each result is a sum of `terms` products.

    Where float32 could round such a sum, the weight is multiplied a few bits at a time.
    """
    if weight.dtype is FLOAT64:
        return context.cast(multiply(weight), INT32)
    if terms > limits.ONNX_INTEGER_TERMS:
        raise unimplemented(f"on a chip, a sum of over {limits.ONNX_INTEGER_TERMS:,} integers")
    # `check` has no shapes, and follows the longer way.
    room = 16 if lacks_data(terms) else _LARGEST_EXACT // (_LARGEST_OPERAND * max(terms, 1))
    base = 1 << room.bit_length() - 1

    def sums(rest: Value, largest: int) -> Value:
        if largest <= base:
            return context.cast(multiply(rest), INT32)
        high = context.run("Floor", context.run("Mul", rest, numbers(1 / base, FLOAT32)))
        low = context.run("Sub", rest, context.run("Mul", high, numbers(base, FLOAT32)))
        shifted = context.run("Mul", sums(high, math.ceil(largest / base)), numbers(base, INT32))
        return context.run("Add", shifted, sums(low, base))

    return sums(weight, _LARGEST_OPERAND)


def _requantised(
    context: NodeContext,
    sums: Value,
    left_scale: Value,
    right_scale: Value,
    scale: Value,
    zero_point: Value,
) -> Value:
    factor = context.run("Mul", context.widen(left_scale), context.widen(right_scale))
    factor = context.run("RealDiv", factor, context.widen(_for_rows(scale)))
    y = context.run("Mul", context.widen(sums), factor)
    return quantize_linear(context, y, numbers(1, FLOAT32), zero_point, axis=-2)
