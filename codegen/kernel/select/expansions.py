"""The primitives that no call computes, in terms of those that one does, with the same bits.

Each is written in the compute language, over the primitive's own parameters.
"""

from typing import NamedTuple, TypeAlias

from opsmith.codegen.kernel.select.vectors import integer_type
from opsmith.registry.compute import Node, Value, is_tensor
from opsmith.registry.compute.builder import Builder
from opsmith.registry.compute.interpreter import Interpreter
from opsmith.registry.compute.syntax import parse
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.float_formats import part_dtype


class Loop(NamedTuple):
    """Three formulas, each of which sees the names of those before it."""

    start: str  # gives the number of steps, then the first value of each name in `state`
    state: tuple[str, ...]
    step: str  # gives their next values
    end: str  # the result, from the last value of the first of them


class Halves(NamedTuple):
    """A formula over the halves of its operands."""

    formula: str


Expansion: TypeAlias = str | Loop | Halves
# Nodes that only expansions make: low(x), high(x), join(low, high), carried(first value) and
# repeat(steps, *carried, *next values).
STRUCTURE = ("low", "high", "join", "carried", "repeat")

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
    "imag": "full_like(x, 0)",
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
    "complex": {name: _ANY[name] for name in _ANY if name.startswith(("logical", "reciprocal"))},
}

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


def expand(builder: Builder, expansion: Expansion, type: DType, names: dict[str, Value]) -> Node:
    """`type` is the dtype of the result. `names` gains those that the formulas assign."""
    match expansion:
        case Loop(start, state, step, end):
            steps, *first = _evaluate(builder, start, names)
            carried = [Node("carried", (value,), value.type) for value in first]
            names |= dict(zip(state, carried, strict=True))
            count = builder.node("scalar", (steps,), integer_type("int", 32))
            args = count, *carried, *_evaluate(builder, step, names)
            names[state[0]] = Node("repeat", args, carried[0].type)
            result = _evaluate(builder, end, names)
        case Halves(formula):
            result = _evaluate(builder, formula, names | _halves(builder, names))
        case _:
            result = _evaluate(builder, expansion, names)
    if isinstance(result, tuple):
        result = builder.node("join", result, type)
    assert isinstance(result, Node), f"{expansion} gave {result}"
    return result


def _evaluate(builder: Builder, formula: str, names: dict[str, Value]) -> Value:
    parsed = parse(formula.strip(), tuple(names), result=True)
    assert not parsed.mistakes, f"{formula} has {parsed.mistakes}"
    return builder.settle(Interpreter(builder, names, {}).run(parsed))


def _halves(builder: Builder, names: dict[str, Value]) -> dict[str, Value]:
    halves: dict[str, Value] = {}
    for name in ("x", "x1", "x2"):
        if is_tensor(whole := names.get(name)):
            half = part_dtype(whole.dtype)
            if whole.dtype.is_integer:
                half, halves["word"] = integer_type("uint", 32), integer_type(half.kind, 32)
            halves |= {
                f"{it}{name[1:]}": builder.node(it, (whole,), half) for it in ("low", "high")
            }
    return halves
