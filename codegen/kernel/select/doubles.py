"""float64, which no chip computes, from the 64-bit integers that hold its bits. All are exact."""

_SIZE = 2**63 - 1
_INFINITY = 0x7FF << 52


def _unpacked(name: str) -> str:
    """|x| is `{name}_m` * 2^(`{name}_e` - 1075)."""
    return f"""
{name}_size = {name} & {_SIZE}
{name}_e = maximum({name}_size >> 52, 1)
{name}_m = {name}_size - ({name}_e - 1 << 52)
"""


def _length(whole: str) -> str:
    """The number of bits of a positive int64."""
    return f"convert((view(convert({whole}, float32, 'trunc'), int32) >> 23) - 126, int64)"


def _normalised(name: str) -> str:
    """The same as `{name}_digits`, which has 53 bits, and `{name}_power`."""
    return f"""
{name}_lack = 53 - {_length(f"{name}_m")}
{name}_digits, {name}_power = {name}_m << {name}_lack, {name}_e - {name}_lack
"""


def _stand_in(name: str) -> str:
    """A float32 that is 0, 1, infinite or NaN, with the same sign, for the special cases."""
    size = f"{name}_size"
    # As bits, since a combiner cannot read the tiling data, which is where inf and nan would be.
    special = f"view(int32(where({size} == {_INFINITY}, 0x7F800000, 0x7FC00000)), float32)"
    return (
        f"{name}_kind = float32(where({size} < {_INFINITY}, where({size} != 0, 1, 0), {special}))\n"
        f"{name}_like = where({name} < 0, -{name}_kind, {name}_kind)\n"
    )


_OPERANDS = "a, b = view(x1, int64), view(x2, int64)" + "".join(
    _unpacked(name) + _stand_in(name) for name in "ab"
)
# Rounds m * 2^(e - 1075). m is under 2^62, and odd if it is inexact.
_PACKED = f"""
places = maximum({_length("m")} - 53, 1 - e)
down = clip(places, 0, 63)
kept = m >> down
is_up = (down > 0) & (m - (kept << down) + (kept & 1) > 1 << down - 1)
field = e + places - 1
size = (field << 52) + (kept << maximum(-places, 0)) + cast(is_up, int64)
code = where(m != 0, where(field < 2046, size, {_INFINITY}), 0) | sign_bit & {-(2**63)}
where(is_plain, view(code, float64), convert(special, float64))
"""
_ADD = f"""
is_first = a_size >= b_size
big, small = where(is_first, a_m, b_m) << 8, where(is_first, b_m, a_m) << 8
apart = minimum(abs(a_e - b_e), 62)
aligned = small >> apart | cast(small >> apart << apart != small, int64)
m, e = where(a ^ b < 0, big - aligned, big + aligned), maximum(a_e, b_e) - 8
sign_bit = where(m != 0, where(is_first, a, b), a & b)
is_plain, special = maximum(a_size, b_size) < {_INFINITY}, a_like + b_like
"""
_SCALING = f"""{_normalised("a")}{_normalised("b")}
sign_bit, is_plain = a ^ b, (a_kind == 1) & (b_kind == 1)
"""
# The top 60 bits of the product, from digits of 27 bits.
_MULTIPLY = """
a0, a1, b0, b1 = a_digits & 2**27 - 1, a_digits >> 27, b_digits & 2**27 - 1, b_digits >> 27
middle = a1 * b0 + a0 * b1 + (a0 * b0 >> 27)
m = (a1 * b1 << 8) + (middle >> 19) | minimum(middle & 2**19 - 1 | a0 * b0 & 2**27 - 1, 1)
e, special = a_power + b_power - 1029, a_like * b_like
"""
# Long division, ten bits at a time.
_DIVIDE = (
    "q0, r0 = 0, a_digits\n"
    + "".join(
        f"d{at} = trunc_divide(r{at} << 10, b_digits)\n"
        f"q{at + 1}, r{at + 1} = q{at} * 1024 + d{at}, (r{at} << 10) - d{at} * b_digits\n"
        for at in range(6)
    )
    + "m, e, special = q6 | minimum(r6, 1), a_power - b_power + 1015, a_like / b_like"
)

# From 2^52 up, every float64 is whole.
_WHOLE = "where(abs(x) < 2.0**52, copysign({}, x), x)"
_TRUNCATED = (
    "toward_zero = convert(x, int64, 'trunc', True)\nnear = convert(toward_zero, float64)\n"
)

EXPANSIONS = {
    "add": _OPERANDS + _ADD + _PACKED,
    "subtract": "x1 + -x2",
    "multiply": _OPERANDS + _SCALING + _MULTIPLY + _PACKED,
    "divide": _OPERANDS + _SCALING + _DIVIDE + _PACKED,
    "negative": f"view(view(x, int64) + {-(2**63)}, float64)",
    "abs": f"view(view(x, int64) & {_SIZE}, float64)",
    "signbit": "view(x, int64) < 0",
    "copysign": f"view(view(abs(x1), int64) | view(x2, int64) & {-(2**63)}, float64)",
    "sign": "where(x > 0, 1, where(x < 0, -1, abs(x)))",
    "maximum": "where((x1 > x2) | (x1 != x1), x1, x2)",
    "minimum": "where((x1 < x2) | (x1 != x1), x1, x2)",
    "fmax": "where(x2 != x2, x1, where(x1 > x2, x1, x2))",
    "fmin": "where(x2 != x2, x1, where(x1 < x2, x1, x2))",
    "fma": "x1 * x2 + x3",
    "trunc_divide": "trunc(x1 / x2)",
    "rint": _WHOLE.format("abs(x) + 2.0**52 - 2.0**52"),
    "trunc": _TRUNCATED + _WHOLE.format("near"),
    "floor": _TRUNCATED + _WHOLE.format("convert(toward_zero - cast(near > x, int64), float64)"),
    "ceil": "-floor(-x)",
}

TO_FLOAT32 = f"""
a = view(x, int64){_unpacked("a")}
field = maximum(a_e - 896, 1)
down = minimum(29 + field - (a_e - 896), 62)
kept = a_m >> down
rest, half = where(field < 255, a_m - (kept << down), 1 << down), 1 << down - 1
is_away = (rest != 0) & (a < 0 if rounding == 'floor' else a >= 0)
is_near = rest + (kept & 1 if rounding == 'rint' else 1) > half
cut = minimum((field - 1 << 23) + kept, 0x7F7FFFFF)
raised = cut + cast(is_near if rounding in ('rint', 'round') else is_away, int64)
finite = cut if rounding == 'trunc' else cut | minimum(rest, 1) if rounding == 'odd' else raised
code = where(a_size < {_INFINITY}, finite, where(a_size == {_INFINITY}, 0x7F800000, 0x7FC00000))
view(convert(code | a >> 32 & -(2**31), int32), float32)
"""
