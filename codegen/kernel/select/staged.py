"""Conversions that no path of Casts rounds correctly, as simpler ones in the compute language.

Each formula is over the parameters of `convert`.
"""

from opsmith.codegen.kernel.select import doubles
from opsmith.codegen.kernel.select.vectors import BOOL, DOUBLE, FLOAT, INT32, INT64
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import FLOAT_FORMATS, integer_range

E8M0 = DTYPES["float8_e8m0"]
_THEN = "convert({}, dtype, rounding, saturate, nan_to_zero)"

# A value that was rounded to odd can be rounded again, to fewer bits, as if it were exact.
_ODD_FLOAT32 = """
near = convert(x, float32, 'trunc')
is_inexact = convert(near, x.dtype, 'trunc', True) != x
view(view(near, int32) | cast(is_inexact, int32), float32)
"""
_FROM_UINT64 = """
is_large = view(x, int64) < 0
near = convert(view(where(is_large, x >> 1 | x & 1, x), int64), dtype, rounding)
where(is_large, near + near, near)
"""
# Two exact floats and one addition, after dropping 16 bits to odd if there are too many.
_FROM_INT64 = """
fits = view(convert(x >> 32, int32) + 32768, uint32) < 65536
short = where(fits, x, x >> 16 | convert(minimum(convert(x, int32) & 65535, 1), int64))
top, bottom = convert(short >> 24, int32), convert(short, int32) & 0xFFFFFF
(convert(top, float32) * 2.0**24 + convert(bottom, float32)) * where(fits, 1, 65536)
"""
# For a chip that rounds integers only to nearest: the neighbour on the side of what was lost.
_FROM_NEAREST = """
near = convert(x, float32)
halved = convert(near * 0.5, x.dtype, 'trunc', True)
gap = x - halved - halved
lost = where(abs(near) < 2.0**24, 0, convert(gap, float32))
other = view(view(near, int32) + int32(where(lost * near > 0, 1, -1)), float32)
side = lost if rounding == 'floor' else -lost if rounding == 'ceil' else lost * near
is_tie = (lost * near > 0) & (convert(other - near, x.dtype, 'trunc', True) == gap + gap)
where(is_tie if rounding == 'round' else side < 0, other, near)
"""

_ODD_WHOLE = "where(floor({0}) != {0}, copysign(floor({0} * 0.5) * 2 + 1, {0}), {0})"
# Scaled so that the target's values near x are the whole numbers. Then any Cast is exact.
_ON_GRID = f"""
below = minimum(x, dtype.max) if rounding in ('trunc', 'odd', 'floor') else x
held = maximum(below, -dtype.max) if rounding in ('trunc', 'odd', 'ceil') else below
exponent = maximum(view(held, int32) & 0x7F800000, (lowest + 127) * 2**23)
steps = held * view(0x7F800000 - exponent, float32) * 2.0 ** (precision - 1)
nearby = convert(convert(steps, int32, rounding, True), float32)
whole = {_ODD_WHOLE.format("steps")} if rounding == 'odd' else copysign(nearby, steps)
exact = where(abs(x) < inf, whole * 2.0**-precision * view(exponent, float32), x)
convert(convert(exact, bfloat16) if dtype.bits == 4 else exact, dtype, None, saturate, nan_to_zero)
"""
_TO_FLOAT64 = """
tiny = abs(x) < 2.0**-126
code = convert(view(abs(x) * where(tiny, 2.0**64, 1), int32), int64)
bias = int64(where(abs(x) <= float32.max, where(tiny, 896 - 64, 896), 1792))
sign_bit = convert(view(x, int32) >> 31, int64) << 63
wide = view(where(x != 0, (code << 29) + (bias << 52), 0) | sign_bit, float64)
inside = clip(wide, -dtype.max, dtype.max) if saturate else wide
where(x == x, inside, 0) if nan_to_zero else inside
"""

# float8_e8m0 is the exponent field of a float32, except that its lowest value is a subnormal there.
_FROM_E8M0 = """
code = convert(view(x, uint8), int32)
wide = view(where(code != 255, maximum(code * 2**23, {}), 0x7FC00000), float32)
"""
_TO_E8M0 = """
word = view(abs(x), int32)
even = where(word < 2**23, maximum(word - 2**22, 0) * 2, word)
field = even >> 23
carry = 2**22 if rounding == 'round' else 2**23 - 1 if rounding == 'ceil' else 0
nearest = (even + (2**22 - 1 + (field & 1) if rounding == 'rint' else carry)) >> 23
odd = minimum(field | minimum(even & 0x7FFFFF, 1), 254)
finite = where(x < inf, odd if rounding == 'odd' else nearest, 255)
is_number = x >= 0 if saturate else x > 0
code = where(is_number, minimum(finite, 254) if saturate else finite, 0 if nan_to_zero else 255)
view(convert(code, uint8), dtype)
"""
# What the chip's Cast does instead.
EXPONENT_TO_FLOAT = _FROM_E8M0.format(0) + "convert(wide, dtype)"
EXPONENT_OF_FLOAT = "view(convert(view(widen(x), int32) >> 23, uint8), dtype)"

_WRAPPED_64 = """
rest = x - rint(x * 2.0**-64) * 2.0**64
low = view(convert(where(rest == 2.0**63, -rest, rest), int64, rounding, True), dtype)
where(abs(x) != inf, low, convert(x, dtype, rounding, True))
"""
_WRAPPED_THROUGH_64 = """
limit = convert(convert(x, int64, 'trunc', True), dtype, None, True)
where(abs(x) != inf, convert(convert(x, int64, rounding), dtype), limit)
"""
_CLAMPED_UINT64 = """
low = convert(where(x >= 2.0**63, x - 2.0**64, maximum(x, 0)), int64, rounding, True)
view(where(x >= 2.0**64, -1, low), uint64)
"""
# In three parts that each fit a word. Only the last has a fraction.
_CLAMPED_INT64 = """
held = clip(x, -(2.0**63), 2.0**63)
top = convert(held * 2.0**-40, int32, 'trunc', True)
rest = held - convert(top, float32) * 2.0**40
middle = convert(rest * 2.0**-16, int32, 'trunc', True)
bottom = convert(rest - convert(middle, float32) * 2.0**16, int32, rounding, True)
total = (convert(top, int64) << 40) + (convert(middle, int64) << 16) + convert(bottom, int64)
where(x >= 2.0**63, dtype.max, total)
"""
_PARTS = """
part = float16 if dtype == complex32 else float32
re = convert(real(x), part, rounding, saturate, nan_to_zero)
is_complex = x.dtype.kind == 'complex'
re, convert(imag(x), part, rounding, saturate, nan_to_zero) if is_complex else full_like(re, 0)
"""


def expansion(
    source: DType, target: DType, rounding: str, saturate: bool, nan_to_zero: bool
) -> str | None:
    if source is E8M0:
        return _FROM_E8M0.format(2**22) + _THEN.format("wide")
    if target is BOOL:
        return "x != 0"
    if target.kind == "complex":
        return _PARTS if target.bits <= 64 else None
    if source.kind == "complex":
        return _THEN.format("real(x)")
    if source is BOOL:
        return _THEN.format("view(x, int8)")
    if source.is_integer:
        return _from_integer(source, target, rounding, saturate)
    if source is DOUBLE:
        return _from_float64(target, rounding, saturate, nan_to_zero)
    if source is not FLOAT:
        return _THEN.format("convert(x, float32)")
    if target.is_integer:
        return _to_integer(target, rounding, saturate)
    if target is E8M0:
        return _TO_E8M0
    if target is DOUBLE:
        return _TO_FLOAT64
    form = FLOAT_FORMATS[target]
    if len(set(form.mantissa_bits)) > 1 or rounding == "hybrid":
        return None
    return f"lowest, precision = {form.lowest_exponent}, {form.mantissa_bits[0]}{_ON_GRID}"


def _from_float64(target: DType, rounding: str, saturate: bool, nan_to_zero: bool) -> str | None:
    if target.is_integer and not saturate:
        return _WRAPPED_64 if target.bits == 64 else _WRAPPED_THROUGH_64
    if target.is_integer:
        is_simple = rounding in ("floor", "ceil", "rint")
        return f"convert({rounding}(x), dtype, 'trunc', True)" if is_simple else None
    if target is DOUBLE or rounding == "hybrid":
        return None
    if target is not FLOAT:
        return _THEN.format("convert(x, float32, 'odd')")
    is_plain = not (saturate or nan_to_zero)
    return doubles.TO_FLOAT32 if is_plain else _THEN.format("convert(x, float32, rounding)")


def _from_integer(source: DType, target: DType, rounding: str, saturate: bool) -> str | None:
    if target.is_integer:
        (low, high), (least, most) = integer_range(source), integer_range(target)
        bounds = (least if least > low else None, most if most < high else None)
        return f"convert(clip(x, {bounds[0]}, {bounds[1]}), dtype)" if saturate else None
    if source.bits < 32 and target is not FLOAT:
        return _THEN.format("convert(x, float32)")
    if source.bits < 32 or (source.kind == "uint" and source.bits == 32):
        return _THEN.format(f"convert(x, {INT32 if source.bits < 32 else INT64})")
    if target not in (FLOAT, DOUBLE):
        return _THEN.format("convert(x, float32, 'odd')")
    if source.kind == "uint":
        return _FROM_UINT64
    if target is DOUBLE or rounding == "hybrid":
        return None
    if rounding == "rint":
        return _FROM_INT64 if source is INT64 else None
    return _ODD_FLOAT32 if rounding == "odd" else _FROM_NEAREST


def _to_integer(target: DType, rounding: str, saturate: bool) -> str | None:
    if rounding == "odd":
        return f"convert({_ODD_WHOLE.format('x')}, dtype, 'trunc', saturate)"
    if target.bits < 64:
        return "convert(convert(x, int64, rounding, True), dtype, None, True)" if saturate else None
    if not saturate:
        return _WRAPPED_64
    return _CLAMPED_INT64 if target is INT64 else _CLAMPED_UINT64
