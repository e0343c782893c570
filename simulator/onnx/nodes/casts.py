"""Casts and linear quantisation."""

import ml_dtypes
import numpy as np

from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import integer_range, largest_finite
from opsmith.simulator.onnx.model_file import onnx_dtype
from opsmith.simulator.onnx.nodes.table import composition, unimplemented
from opsmith.simulator.onnx.sketch import needs_data
from opsmith.simulator.onnx.step import (
    FLOAT32,
    Step,
    Value,
    along,
    numbers,
    reshape,
)
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor

_E8M0 = DTYPES["float8_e8m0"]
_E8M0_ROUNDINGS = {"up": "ceil", "down": "floor", "nearest": "round"}


@composition("Cast")
def cast(step: Step, x: Value, *, to: int, saturate: int = 1, round_mode: str = "up") -> Value:
    return _cast(step, x, step.narrowed(onnx_dtype(to)), saturate, round_mode)


@composition("CastLike")
def cast_like(
    step: Step, x: Value, like: Value, *, saturate: int = 1, round_mode: str = "up"
) -> Value:
    return _cast(step, x, like.dtype, saturate, round_mode)


def _cast(step: Step, x: Value, dtype: DType, saturate: int, round_mode: str = "up") -> Value:
    if "opaque" in (x.dtype.kind, dtype.kind):
        raise unimplemented(f"a cast from {x.dtype} to {dtype}")
    if x.dtype is dtype:
        return x
    if x.dtype.is_float and dtype.is_integer and dtype.bits < 8 and step.on_reference:
        return _as_onnx_does(x, dtype)
    if dtype is _E8M0:
        if step.on_reference:  # no operator has ONNX's three roundings
            return _to_e8m0(x, round_mode, saturate)
        if round_mode != "down":
            raise unimplemented(f"round_mode='{round_mode}' on a chip, whose Cast truncates,")
    elif saturate and dtype.is_float and dtype.bits == 8:
        step.differs(
            f"ONNX saturates to {dtype} by default, but the chip's Cast overflows to NaN or "
            "infinity; `run` clamps first, which CANN's plugin does not",
            f"put a Clip to ±{largest_finite(dtype):g} before the node, and set saturate=0",
        )
        x = _clip(step, step.widen(x), -largest_finite(dtype), largest_finite(dtype))
    return step.cast(x, dtype)


@needs_data
def _as_onnx_does(x: Tensor, dtype: DType) -> Tensor:
    """Out of range is undefined, yet ONNX's tests expect whatever the installed ml_dtypes gives."""
    with np.errstate(all="ignore"):
        return Tensor(np.asarray(x).astype(getattr(ml_dtypes, dtype.name)))


@needs_data
def _to_e8m0(x: Tensor, round_mode: str, saturate: int) -> Tensor:
    return convert(x, _E8M0, _E8M0_ROUNDINGS[round_mode], bool(saturate))


def _clip(step: Step, x: Value, low: float, high: float) -> Value:
    return step.run("ClipByValue", x, numbers(low, x.dtype), numbers(high, x.dtype))


@composition("QuantizeLinear", narrows=1)
def quantize_linear(
    step: Step,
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
    divisor = _spread(step, step.cast(scale, divides_in), x, axis, block_size)
    y = step.widen(step.run("RealDiv", step.cast(x, divides_in), divisor))
    if dtype.is_integer:
        y = step.run("Round", y)
    if zero_point is not None:
        y = step.run("Add", y, _spread(step, step.cast(zero_point, y.dtype), x, axis, block_size))
    if dtype.is_integer:
        y = _clip(step, y, *integer_range(dtype))
    return _cast(step, y, dtype, saturate)


@composition("DequantizeLinear", narrows=1)
def dequantize_linear(
    step: Step,
    x: Value,
    scale: Value,
    zero_point: Value = None,
    *,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: int = 0,
) -> Value:
    y = step.widen(x)
    if zero_point is not None:
        y = step.run("Sub", y, _spread(step, step.widen(zero_point), x, axis, block_size))
    y = step.run("Mul", y, _spread(step, step.widen(scale), x, axis, block_size))
    return step.cast(y, onnx_dtype(output_dtype) if output_dtype else scale.dtype)


def _spread(step: Step, parameter: Value, x: Value, axis: int, block_size: int) -> Value:
    """A scale or zero point for the tensor, for each slice or for each block, made to broadcast."""
    if parameter.size == 1:
        return reshape(parameter, [])
    if block_size:
        return step.run("GatherV2", parameter, _blocks(x.shape[axis], block_size), axis)
    return parameter if x.ndim < 2 else reshape(parameter, along(axis, x.ndim))


@needs_data
def _blocks(length: int, block_size: int) -> Tensor:
    return Tensor(np.arange(length, dtype=np.int64) // block_size)


@composition("DynamicQuantizeLinear", narrows=0)
def dynamic_quantize_linear(step: Step, x: Value) -> Value:
    """ONNX's own body for this divides by zero where every element is zero."""
    x, uint8 = step.widen(x), DTYPES["uint8"]
    zero, levels = numbers(0, FLOAT32), numbers(255, FLOAT32)
    low = step.run("Minimum", step.run("ReduceMin", x, [], noop_with_empty_axes=False), zero)
    high = step.run("Maximum", step.run("ReduceMax", x, [], noop_with_empty_axes=False), zero)
    span = step.run("Sub", high, low)
    span = step.run("SelectV2", step.run("Equal", span, zero), levels, span)
    scale = step.run("RealDiv", span, levels)
    zero_point = quantize_linear(step, step.run("Neg", low), scale, output_dtype=uint8.onnx or 0)
    return quantize_linear(step, x, scale, zero_point), scale, zero_point
