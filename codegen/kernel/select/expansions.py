"""The primitives that no call computes, in terms of those that one does, with the same bits.

Each is written in the compute language, over the primitive's own parameters.
"""

from opsmith.registry.compute import Node, Value
from opsmith.registry.compute.builder import Builder
from opsmith.registry.compute.interpreter import Interpreter
from opsmith.registry.compute.syntax import parse

_XOR = "(x1 | x2) & ~(x1 & x2)"
_SIGNS_DIFFER = "rest = fmod(x1, x2)\ndiffer = (rest != 0) & ((rest < 0) != (x2 < 0))\n"
# Scaled clear of the subnormals, on a chip whose Div would flush them.
_SCALE = "scale = where(abs(x2) < 2.0**-60, 2.0**40, 1.0)\n"
_QUOTIENT = "{0} * scale / (x2 * scale) if flushes else {0} / x2"

_ANY = {
    "logical_and": "cast(x1, bool) & cast(x2, bool)",
    "logical_or": "cast(x1, bool) | cast(x2, bool)",
    "logical_xor": "cast(x1, bool) ^ cast(x2, bool)",
    "logical_not": "~cast(x, bool)",
    "isnan": "x != x",
    "isinf": "abs(widen(x)) == inf if x.dtype.kind == 'float' else x != x",
    "isfinite": "abs(widen(x)) < inf if x.dtype.kind == 'float' else x == x",
    "reciprocal": "1 / x",
    "bitwise_xor": _XOR,
}
_BOOL = {
    **dict.fromkeys(("add", "maximum", "fmax"), "x1 | x2"),
    **dict.fromkeys(("multiply", "minimum", "fmin"), "x1 & x2"),
    "abs": "x",
    "equal": "x1 & x2 | ~(x1 | x2)",
    "not_equal": _XOR,
    "less": "~x1 & x2",
    "less_equal": "~x1 | x2",
    "greater": "x1 & ~x2",
    "greater_equal": "x1 | ~x2",
    "where": "condition & x1 | ~condition & x2",
}
_INTEGER = {
    "fmax": "maximum(x1, x2)",
    "fmin": "minimum(x1, x2)",
    "fmod": "where(x2 == 0, 0, x1 - trunc_divide(x1, x2) * x2)",
    "mod": _SIGNS_DIFFER + "where(differ, rest + x2, rest)",
    "floor_divide": _SIGNS_DIFFER + "trunc_divide(x1, x2) - cast(differ, x1.dtype)",
}
OF_FLOAT32 = {
    "negative": "x * -1",
    "rsqrt": "1 / sqrt(x)",
    "sign": "where(x > 0, 1, where(x < 0, -1, abs(x)))",
    "signbit": "view(x, int32) < 0",
    "copysign": "view(view(abs(x1), int32) | view(x2, int32) & -(2**31), float32)",
    "fmax": "where(x1 != x1, x2, where(x2 != x2, x1, maximum(x1, x2)))",
    "fmin": "where(x1 != x1, x2, where(x2 != x2, x1, minimum(x1, x2)))",
    "trunc_divide": _SCALE + f"trunc({_QUOTIENT.format('x1')})",
    "mod": _SIGNS_DIFFER
    + "where(rest == 0, where(x2 < 0, -0.0, 0.0), where(differ, rest + x2, rest))",
    # As numpy does it: the quotient of what divides exactly, moved to the nearest whole number.
    "floor_divide": _SIGNS_DIFFER + _SCALE + f"even = {_QUOTIENT.format('(x1 - rest)')}\n"
    "lower = where(differ, even - 1, even)\n"
    "whole = where(lower - floor(lower) > 0.5, floor(lower) + 1, floor(lower))\n"
    "where((x2 == 0) | (lower == 0), trunc_divide(x1, x2), whole)",
}
BY_KIND = {
    "bool": _ANY | _BOOL,
    "int": _ANY | _INTEGER | {"negative": "x * -1", "sign": "clip(x, -1, 1)"},
    "uint": _ANY | _INTEGER | {"negative": "0 - x", "sign": "minimum(x, 1)", "abs": "x"},
    "float": _ANY,
    "complex": {},
}

# For integers on chips that lack the call.
ABS = "maximum(x, -x)"
# The half keeps a Div that is one step short from falling below a whole quotient.
SHORT_QUOTIENT = (
    "a, b = convert(x1, float32), convert(x2, float32)\n"
    "quotient = where(b == 0, 0, (a + where(a < 0, -0.5, 0.5)) / b)\n"
    "convert(convert(quotient, int32, saturate=True), x1.dtype)"
)

# `convert`, where its flags ask for what the chip's Cast does not do.
CLAMPED_FLOAT = (
    "wide = x if x.dtype == float32 else convert(x, float32, None, False, False)\n"
    "inside = clip(wide, -dtype.max, dtype.max) if saturate else wide\n"
    "convert(where(wide == wide, inside, 0) if nan_to_zero else inside, dtype, rounding)"
)
# A float beyond the range of `whole` has none of its bits among the target's.
WRAPPED_INTEGER = (
    "whole = int32 if dtype.bits <= 8 or x.dtype == float16 else int64\n"
    "wide = widen(x)\n"
    "small = where(abs(wide) < 2.0 ** (whole.bits - 1), wide, 0)\n"
    "low = convert(convert(small, whole, rounding, True), dtype)\n"
    "where(isinf(wide), convert(wide, dtype, rounding, True), low)"
)
# Cast goes through int64, which older chips lack. Between the limits of int32 and int64, a
# float's low byte is 0.
BYTE_WITHOUT_INT64 = (
    "small = where((x >= 2.0**31) & (x < 2.0**63), 0, x)\n"
    "convert(convert(small, int32, None, True), dtype)"
)


def expand(builder: Builder, formula: str, **names: Value) -> Node:
    parsed = parse(formula, tuple(names), result=True)
    result = builder.settle(Interpreter(builder, names, {}).run(parsed))
    assert isinstance(result, Node), f"{formula} gave {result}"
    return result
