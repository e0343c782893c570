"""Casts and linear quantisation."""

import ml_dtypes
import numpy as np

from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import integer_range, largest_finite
from opsmith.simulator.onnx.abstract_value import needs_data
from opsmith.simulator.onnx.context import (
    FLOAT32,
    NodeContext,
    Value,
    along,
    numbers,
    reshape,
)
from opsmith.simulator.onnx.model_file import onnx_dtype
from opsmith.simulator.onnx.nodes.table import composition, unimplemented
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor

_E8M0 = DTYPES["float8_e8m0"]
_E8M0_ROUNDINGS = {"up": "ceil", "down": "floor", "nearest": "round"}


@composition("Cast")
def cast(
    context: NodeContext, x: Value, *, to: int, saturate: int = 1, round_mode: str = "up"
) -> Value:
    return _cast(context, x, context.narrowed(onnx_dtype(to)), saturate, round_mode)


@composition("CastLike")
def cast_like(
    context: NodeContext, x: Value, like: Value, *, saturate: int = 1, round_mode: str = "up"
) -> Value:
    return _cast(context, x, like.dtype, saturate, round_mode)


def _cast(
    context: NodeContext, x: Value, dtype: DType, saturate: int, round_mode: str = "up"
) -> Value:
    if "opaque" in (x.dtype.kind, dtype.kind):
        raise unimplemented(f"a cast from {x.dtype} to {dtype}")
    if x.dtype is dtype:
        return x
    if x.dtype.is_float and dtype.is_integer and dtype.bits < 8 and context.on_reference:
        return _as_onnx_does(x, dtype)
    if dtype is _E8M0:
        if context.on_reference:  # no operator has ONNX's three roundings
            return _to_e8m0(x, round_mode, saturate)
        if round_mode != "down":
            raise unimplemented(f"round_mode='{round_mode}' on a chip, whose Cast truncates,")
    elif saturate and dtype.is_float and dtype.bits == 8:
        context.differs(
            f"ONNX saturates to {dtype} by default, but the chip's Cast overflows to NaN or "
            "infinity; `run` clamps first, which CANN's plugin does not",
            f"put a Clip to ±{largest_finite(dtype):g} before the node, and set saturate=0",
        )
        x = _clip(context, context.widen(x), -largest_finite(dtype), largest_finite(dtype))
    return context.cast(x, dtype)


@needs_data
def _as_onnx_does(x: Tensor, dtype: DType) -> Tensor:
    """Out of range is undefined, yet ONNX's tests expect whatever the installed ml_dtypes gives."""
    with np.errstate(all="ignore"):
        return Tensor(np.asarray(x).astype(getattr(ml_dtypes, dtype.name)))


@needs_data
def _to_e8m0(x: Tensor, round_mode: str, saturate: int) -> Tensor:
    return convert(x, _E8M0, _E8M0_ROUNDINGS[round_mode], bool(saturate))


def _clip(context: NodeContext, x: Value, low: float, high: float) -> Value:
    return context.run("ClipByValue", x, numbers(low, x.dtype), numbers(high, x.dtype))


@composition("QuantizeLinear", narrows=1)
def quantize_linear(
    context: NodeContext,
    x: Value,
    scale: Value,
    zero_point: Value = None,
    *,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: int = 0,
    precision: int = 0,
    saturate: int = 1,
) -> Value:
    dtype = DTYPES["uint8"] if zero_point is None else zero_point.dtype
    dtype = onnx_dtype(output_dtype) if output_dtype else dtype
    divides_in = onnx_dtype(precision) if precision else scale.dtype
    if not divides_in.is_float or divides_in is _E8M0:
        divides_in = FLOAT32
    divisor = _spread(context, context.cast(scale, divides_in), x, axis, block_size)
    y = context.widen(context.run("RealDiv", context.cast(x, divides_in), divisor))
    if dtype.is_integer:
        y = context.run("Round", y)
    if zero_point is not None:
        y = context.run(
            "Add", y, _spread(context, context.cast(zero_point, y.dtype), x, axis, block_size)
        )
    if dtype.is_integer:
        y = _clip(context, y, *integer_range(dtype))
    return _cast(context, y, dtype, saturate)


@composition("DequantizeLinear", narrows=1)
def dequantize_linear(
    context: NodeContext,
    x: Value,
    scale: Value,
    zero_point: Value = None,
    *,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: int = 0,
) -> Value:
    y = context.widen(x)
    if zero_point is not None:
        y = context.run("Sub", y, _spread(context, context.widen(zero_point), x, axis, block_size))
    y = context.run("Mul", y, _spread(context, context.widen(scale), x, axis, block_size))
    return context.cast(y, onnx_dtype(output_dtype) if output_dtype else scale.dtype)


def _spread(context: NodeContext, parameter: Value, x: Value, axis: int, block_size: int) -> Value:
    """A scale or zero point for the tensor, for each slice or for each block, made to broadcast."""
    if parameter.size == 1:
        return reshape(parameter, [])
    if block_size:
        return context.run("GatherV2", parameter, _blocks(x.shape[axis], block_size), axis)
    return parameter if x.ndim < 2 else reshape(parameter, along(axis, x.ndim))


@needs_data
def _blocks(length: int, block_size: int) -> Tensor:
    return Tensor(np.arange(length, dtype=np.int64) // block_size)


@composition("DynamicQuantizeLinear", narrows=0)
def dynamic_quantize_linear(context: NodeContext, x: Value) -> Value:
    """ONNX's own body for this divides by zero where every element is zero."""
    x, uint8 = context.widen(x), DTYPES["uint8"]
    zero, levels = numbers(0, FLOAT32), numbers(255, FLOAT32)
    low = context.run("Minimum", context.run("ReduceMin", x, [], noop_with_empty_axes=False), zero)
    high = context.run("Maximum", context.run("ReduceMax", x, [], noop_with_empty_axes=False), zero)
    span = context.run("Sub", high, low)
    span = context.run("SelectV2", context.run("Equal", span, zero), levels, span)
    scale = context.run("RealDiv", span, levels)
    zero_point = quantize_linear(
        context, context.run("Neg", low), scale, output_dtype=uint8.onnx or 0
    )
    return quantize_linear(context, x, scale, zero_point), scale, zero_point
