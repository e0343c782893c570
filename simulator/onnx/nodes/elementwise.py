"""Elementwise nodes that take more than one operator, or another one than their name suggests."""

from functools import partial, reduce

from opsmith.simulator.onnx.nodes.table import composition
from opsmith.simulator.onnx.step import FLOAT32, FLOAT64, INT64, Step, Value, numbers


@composition("Sum", "Max", "Min")
def fold(step: Step, *inputs: Value) -> Value:
    name = {"Max": "Maximum", "Min": "Minimum"}.get(step.node.op_type, "Add")
    return reduce(partial(step.run, name), inputs)


@composition("Mean")
def mean(step: Step, *inputs: Value) -> Value:
    return step.run("RealDiv", fold(step, *inputs), numbers(len(inputs), inputs[0].dtype))


@composition("Xor")
def xor(step: Step, a: Value, b: Value) -> Value:
    return step.run("NotEqual", a, b)


@composition("Mod")
def mod(step: Step, a: Value, b: Value, *, fmod: int = 0) -> Value:
    return step.run("Mod" if fmod else "FloorMod", a, b)


@composition("Pow")
def power(step: Step, base: Value, exponent: Value) -> Value:
    dtype = base.dtype
    if exponent.dtype is not dtype and exponent.dtype.is_integer and dtype.is_integer:
        dtype = INT64 if step.on_reference else dtype
    elif exponent.dtype is not dtype:
        dtype = FLOAT64 if step.on_reference else FLOAT32
    y = step.run("Pow", step.cast(base, dtype), step.cast(exponent, dtype))
    return step.cast(y, base.dtype)


@composition("Clip")
def clip(step: Step, x: Value, min: Value = None, max: Value = None) -> Value:
    """ClipByValue gives the lower bound where the bounds cross, and ONNX the upper."""
    for name, bound in (("Maximum", min), ("Minimum", max)):
        if bound is not None:
            x = step.run(name, x, numbers(bound, x.dtype) if isinstance(bound, float) else bound)
    return x


@composition("Sign")
def sign(step: Step, x: Value) -> Value:
    """ONNX's reference keeps NaN, which its definition leaves open. The chip gives 0."""
    y = step.run("Sign", x)
    if x.dtype.is_float and step.on_reference:
        return step.run("SelectV2", step.run("IsNan", x), x, y)
    return y


@composition("IsInf")
def is_inf(step: Step, x: Value, *, detect_negative: int = 1, detect_positive: int = 1) -> Value:
    found = step.run("IsInf", x)
    for detects, other_side in ((detect_negative, "Greater"), (detect_positive, "Less")):
        if not detects:
            found = step.run("LogicalAnd", found, step.run(other_side, x, numbers(0, x.dtype)))
    return found


@composition("PRelu")
def prelu(step: Step, x: Value, slope: Value) -> Value:
    is_negative = step.run("Less", x, numbers(0, x.dtype))
    return step.run("SelectV2", is_negative, step.run("Mul", x, slope), x)


@composition("Softplus")
def softplus(step: Step, x: Value) -> Value:
    """ONNX's own body for this overflows in Exp."""
    tail = step.run("Log1p", step.run("Exp", step.run("Neg", step.run("Abs", x))))
    return step.run("Add", step.run("Relu", x), tail)


@composition("Gelu")
def gelu(step: Step, x: Value, *, approximate: str = "none") -> Value:
    return step.run("GeluV2", x, approximate=approximate)


@composition("Log1p", "Expm1")
def namesake(step: Step, x: Value) -> Value:
    return step.run(step.node.op_type, x)
