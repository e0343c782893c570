"""Integer primitives that a chip has no call for, in the compute language. All are exact."""

from opsmith.codegen.kernel.select.arithmetic import BASIC_CALLS
from opsmith.codegen.kernel.select.expansions import Expansion, Loop
from opsmith.codegen.kernel.select.vectors import VectorUnit
from opsmith.registry.compute.primitive import ORDERINGS
from opsmith.registry.datatypes.dtypes import DType

# With its top bit flipped, an unsigned number has the order of a signed one.
_FLIPPED = "a, b = view(x1, signed) + signed.min, view(x2, signed) + signed.min\n"

# The half keeps a Div that is one step short from falling below a whole quotient.
_SHORT_QUOTIENT = """
a, b = convert(x1, float32), convert(x2, float32)
quotient = where(b == 0, 0, (a + where(a < 0, -0.5, 0.5)) / b)
convert(convert(quotient, int32, saturate=True), x1.dtype)
"""
# Each float32 quotient of what remains gives 22 more bits. The last is rounded to nearest, so the
# sum is at most one too far from zero.
_LONG_QUOTIENT = """
a, b = convert(x1, float32), convert(x2, float32)
first = convert(a / b, x1.dtype, 'trunc', True)
rest = x1 - first * x2
second = convert(convert(rest, float32) / b, x1.dtype, 'trunc', True)
sofar, left = (first + second, rest - second * x2) if x1.dtype.bits == 64 else (first, rest)
last = convert(convert(left, float32) / b, x1.dtype, 'rint', True)
is_too_far = convert(left - last * x2, float32) * a < 0
inward = float32(where(is_too_far, where(a * b < 0, 1, -1), 0))
back = convert(inward, x1.dtype, 'rint', True)
where(b != 0, sofar + last + back, 0)
"""
_UNSIGNED_WORD_QUOTIENT = "convert(trunc_divide(convert(x1, int64), convert(x2, int64)), uint32)"
_UNSIGNED_LONG_QUOTIENT = """
halved = view(trunc_divide(view(x1 >> 1, int64), view(x2, int64)), uint64)
even = where(view(x2, int64) < 0, 0, halved << 1)
where((x1 - even * x2 >= x2) & (x2 != 0), even + 1, even)
"""

# 2^31 is no int32, but its negative is.
_LEFT_SHIFT = """
n = convert(x2, int32)
inside = (convert(n, float32) >= 0) & (convert(n, float32) < x1.dtype.bits)
factor = where(inside, -view(n * 2**23 + 0x3F800000, float32), 0)
convert(0 - convert(x1, int32) * convert(factor, int32, 'rint', True), x1.dtype)
"""
_RIGHT_SCALE = """
n = convert(x2, int32)
inside = (convert(n, float32) >= 0) & (convert(n, float32) < 32)
scale = where(inside, view(0x3F800000 - n * 2**23, float32), 2.0**-32)
"""
# float32 holds each half of a word, and scales it exactly.
_SCALED_DOWN = """
word = convert(x1, int32)
top = convert(convert(word & -65536, float32) * scale, int32, 'floor', True)
bottom = convert(convert(word & 65535, float32) * scale, int32, 'floor', True)
whole = convert(convert(word, float32) * scale, int32, 'floor', True)
shifted = top + bottom if x1.dtype.bits == 32 else whole
convert(shifted, x1.dtype)
"""
_UNSIGNED_RIGHT_SHIFT = """
half = (view(x1, int32) >> 1) & 0x7FFFFFFF
where(x2 != 0, view(half >> view(x2 - 1, int32), uint32), x1)
"""
# One constant shift for each bit of the count.
_BARREL = """
n = convert(x2, int32)
by1 = where(n & 1 != 0, x1 {0} 1, x1)
by2 = where(n & 2 != 0, by1 {0} 2, by1)
by4 = where(n & 4 != 0, by2 {0} 4, by2)
by8 = where(n & 8 != 0, by4 {0} 8, by4)
by16 = where(n & 16 != 0, by8 {0} 16, by8)
by32 = where(n & 32 != 0, by16 {0} 32, by16)
where(x2 >> 6 != 0, x1 {0} 63 {0} 1, by32)
"""

# Stein's algorithm, in which the lowest bit that either number has takes the place of 1. Signed
# numbers are kept negative, because the lowest has no positive.
_GCD = Loop(
    start="""
is_signed = x1.dtype.kind == 'int'
p, q = (minimum(x1, 0 - x1), minimum(x2, 0 - x2)) if is_signed else (x1, x2)
unit = (p | q) & (0 - (p | q))
2 * bits, where(p & unit != 0, p, q), where(p & unit != 0, q, p)
""",
    state=("odd", "other"),
    step="""
is_odd = other & unit != 0
small = maximum(odd, other) if is_signed else minimum(odd, other)
even = where(is_odd, odd + other - small - small, other)
where(is_odd, small, odd), even >> 1
""",
    end="0 - odd if is_signed else odd",
)

# The vendor's Power loops until the whole tile is done, which junk in its padding can prolong.
_POWER = Loop(
    start="bits, full_like(x1, 1), x1, x2",
    state=("product", "base", "exponent"),
    step="where(exponent & 1 != 0, product * base, product), base * base, exponent >> 1",
    end="where((x2 < 0) & (abs(x1) != 1), 0, product) if x1.dtype.kind == 'int' else product",
)


def expansion(unit: VectorUnit, name: str, dtype: DType, second: int | None) -> Expansion | None:
    """None where the chip's calls do. `second` is the second operand, if it is a constant."""
    if name in ("left_shift", "right_shift"):
        return _shift(unit, name, dtype, second)
    if name == "trunc_divide" and not unit.has("Div", dtype):
        if dtype.bits <= 16:
            return _SHORT_QUOTIENT
        if dtype.kind == "int":
            return _LONG_QUOTIENT
        return _UNSIGNED_WORD_QUOTIENT if dtype.bits == 32 else _UNSIGNED_LONG_QUOTIENT
    if name == "abs" and not unit.has("Abs", dtype):
        return "maximum(x, -x)"
    if name == "gcd":
        return _GCD
    if name == "power":
        return _power(second)
    if dtype.kind == "uint" and dtype.bits > 8 and not unit.has("Max", dtype):
        if name in ("equal", "not_equal") and dtype.bits == 16:
            return f"{name}(view(x1, signed), view(x2, signed))"
        if name in ORDERINGS:
            return f"{_FLIPPED}{name}(a, b)"
        if name in ("maximum", "minimum"):
            return f"{_FLIPPED}view({name}(a, b) + signed.min, x1.dtype)"
    return None


def _power(factors: int | None) -> Expansion:
    if factors is None or factors < 0:
        return _POWER
    if factors < 2:
        return "x1" if factors else "full_like(x1, 1)"
    return f"square(x1 ** {factors // 2})" + (" * x1" if factors % 2 else "")


def _shift(unit: VectorUnit, name: str, dtype: DType, places: int | None) -> str | None:
    is_left = name == "left_shift"
    if places is not None and places not in range(dtype.bits):
        return f"x1 >> {dtype.bits - 1}" if dtype.kind == "int" and not is_left else "x1 & 0"
    if places == 0:
        return "x1"
    if places is not None and unit.has(BASIC_CALLS[name], dtype):
        return None
    if dtype.bits == 64:
        return _BARREL.format("<<" if is_left else ">>")
    if is_left:
        return _LEFT_SHIFT if places is None else f"x1 * {1 << places}"
    if dtype.kind == "uint" and dtype.bits == 32:
        if places is None:
            return _UNSIGNED_RIGHT_SHIFT
        return f"view((view(x1, int32) >> {places}) & {(1 << 32 - places) - 1}, uint32)"
    return (_RIGHT_SCALE if places is None else f"scale = 2.0**-{places}") + _SCALED_DOWN
