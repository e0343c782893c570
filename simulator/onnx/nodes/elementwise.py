"""Elementwise nodes that take more than one operator, or another one than their name suggests."""

from functools import partial, reduce

from opsmith.simulator.onnx.context import FLOAT32, FLOAT64, INT64, NodeContext, Value, numbers
from opsmith.simulator.onnx.nodes.table import composition


@composition("Sum", "Max", "Min")
def fold(context: NodeContext, *inputs: Value) -> Value:
    name = {"Max": "Maximum", "Min": "Minimum"}.get(context.node.op_type, "Add")
    return reduce(partial(context.run, name), inputs)


@composition("Mean")
def mean(context: NodeContext, *inputs: Value) -> Value:
    return context.run("RealDiv", fold(context, *inputs), numbers(len(inputs), inputs[0].dtype))


@composition("Xor")
def xor(context: NodeContext, a: Value, b: Value) -> Value:
    return context.run("NotEqual", a, b)


@composition("Mod")
def mod(context: NodeContext, a: Value, b: Value, *, fmod: int = 0) -> Value:
    return context.run("Mod" if fmod else "FloorMod", a, b)


@composition("Pow")
def power(context: NodeContext, base: Value, exponent: Value) -> Value:
    dtype = base.dtype
    if exponent.dtype is not dtype and exponent.dtype.is_integer and dtype.is_integer:
        dtype = INT64 if context.on_reference else dtype
    elif exponent.dtype is not dtype:
        dtype = FLOAT64 if context.on_reference else FLOAT32
    y = context.run("Pow", context.cast(base, dtype), context.cast(exponent, dtype))
    return context.cast(y, base.dtype)


@composition("Clip")
def clip(context: NodeContext, x: Value, min: Value = None, max: Value = None) -> Value:
    """ClipByValue gives the lower bound where the bounds cross, and ONNX the upper."""
    for name, bound in (("Maximum", min), ("Minimum", max)):
        if bound is not None:
            x = context.run(name, x, numbers(bound, x.dtype) if isinstance(bound, float) else bound)
    return x


@composition("Sign")
def sign(context: NodeContext, x: Value) -> Value:
    """ONNX's reference keeps NaN, which its definition leaves open. The chip gives 0."""
    y = context.run("Sign", x)
    if x.dtype.is_float and context.on_reference:
        return context.run("SelectV2", context.run("IsNan", x), x, y)
    return y


@composition("IsInf")
def is_inf(
    context: NodeContext, x: Value, *, detect_negative: int = 1, detect_positive: int = 1
) -> Value:
    found = context.run("IsInf", x)
    for detects, other_side in ((detect_negative, "Greater"), (detect_positive, "Less")):
        if not detects:
            found = context.run(
                "LogicalAnd", found, context.run(other_side, x, numbers(0, x.dtype))
            )
    return found


@composition("PRelu")
def prelu(context: NodeContext, x: Value, slope: Value) -> Value:
    is_negative = context.run("Less", x, numbers(0, x.dtype))
    return context.run("SelectV2", is_negative, context.run("Mul", x, slope), x)


@composition("Softplus")
def softplus(context: NodeContext, x: Value) -> Value:
    """ONNX's own body for this overflows in Exp."""
    tail = context.run("Log1p", context.run("Exp", context.run("Neg", context.run("Abs", x))))
    return context.run("Add", context.run("Relu", x), tail)


@composition("Gelu")
def gelu(context: NodeContext, x: Value, *, approximate: str = "none") -> Value:
    return context.run("GeluV2", x, approximate=approximate)


@composition("Log1p", "Expm1")
def namesake(context: NodeContext, x: Value) -> Value:
    return context.run(context.node.op_type, x)
