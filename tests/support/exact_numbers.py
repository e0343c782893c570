"""An oracle for conversions: one Python number at a time, with no inexact operation.

It shares nothing with the product. Values are ints and floats, which Python compares exactly, and
the only arithmetic on floats is the kind that cannot round: remainders and powers of two.
"""

import bisect
import math
import struct
from functools import cache

import numpy as np

INF, NAN = math.inf, math.nan

# Exponent bits, mantissa bits, bias, and how the special values are coded.
LAYOUTS = {
    "float64": (11, 52, 1023, "ieee"),
    "float32": (8, 23, 127, "ieee"),
    "float16": (5, 10, 15, "ieee"),
    "bfloat16": (8, 7, 127, "ieee"),
    "float8_e5m2": (5, 2, 15, "ieee"),
    "float8_e4m3fn": (4, 3, 7, "fn"),
    "float8_e5m2fnuz": (5, 2, 16, "fnuz"),
    "float8_e4m3fnuz": (4, 3, 8, "fnuz"),
    "float6_e3m2": (3, 2, 3, "finite"),
    "float6_e2m3": (2, 3, 1, "finite"),
    "float4_e2m1": (2, 1, 1, "finite"),
    "float4_e1m2": (1, 2, 1, "finite"),
}
SPECIALS = {"hifloat8": "ieee", "float8_e8m0": "fn"} | {n: it[3] for n, it in LAYOUTS.items()}
FLOATS = list(SPECIALS)
INTEGERS = {f"int{n}": (-(2 ** (n - 1)), 2 ** (n - 1) - 1) for n in (2, 4, 8, 16, 32, 64)} | {
    f"uint{n}": (0, 2**n - 1) for n in (1, 2, 4, 8, 16, 32, 64)
}
PARTS = {"complex32": "float16", "complex64": "float32", "complex128": "float64"}
ONE_ZERO = ("hifloat8", "float8_e5m2fnuz", "float8_e4m3fnuz")


@cache
def width(name):
    if name in LAYOUTS:
        return 1 + sum(LAYOUTS[name][:2])
    if name in INTEGERS:
        return int(name.partition("int")[2])
    return {"bool": 1, "hifloat8": 8, "float8_e8m0": 8}.get(name) or 2 * width(PARTS[name])


def decode(name, code):
    if name == "bool":
        return code
    if name in INTEGERS:
        return code if code <= INTEGERS[name][1] else code - 2 ** width(name)
    if name == "float8_e8m0":
        return NAN if code == 255 else 2.0 ** (code - 127)
    if name in ONE_ZERO and code == 0x80:
        return NAN
    negative, rest = divmod(code, 2 ** (width(name) - 1))
    magnitude = _hifloat8(rest) if name == "hifloat8" else _binary(rest, *LAYOUTS[name])
    return -magnitude if negative else magnitude


def _binary(code, exponent_bits, mantissa_bits, bias, specials):
    exponent, mantissa = divmod(code, 2**mantissa_bits)
    if exponent == 2**exponent_bits - 1:
        if specials == "ieee":
            return NAN if mantissa else INF
        if specials == "fn" and mantissa == 2**mantissa_bits - 1:
            return NAN
    leading_one = 2**mantissa_bits if exponent else 0
    return math.ldexp(leading_one + mantissa, max(exponent, 1) - bias - mantissa_bits)


def _hifloat8(code):
    text = f"{code:07b}"
    if code == 0x6F:
        return INF
    if text.startswith("0000"):
        return 2.0 ** (code - 23) if code else 0.0
    lengths = {"0001": 0, "001": 1, "01": 2, "10": 3, "11": 4}
    prefix = next(prefix for prefix in lengths if text.startswith(prefix))
    rest = text[len(prefix) :]
    field, mantissa = rest[: lengths[prefix]], rest[lengths[prefix] :]
    exponent = int("1" + field[1:], 2) * (-1 if field[0] == "1" else 1) if field else 0
    return math.ldexp(int("1" + mantissa, 2), exponent - len(mantissa))


@cache
def every_value(name):
    """The value of each code, for a dtype of 16 bits or fewer."""
    return [decode(name, code) for code in range(2 ** width(name))]


@cache
def ladder(name):
    """A narrow float's magnitudes, then the one that would come next; and which codes are odd."""
    count = 255 if name == "float8_e8m0" else 2 ** (width(name) - 1)
    rungs = sorted((v, code) for code, v in enumerate(every_value(name)[:count]) if v < INF)
    # Whole values are ints, so that they can be subtracted from 64-bit integers exactly.
    values = [int(value) if value % 1 == 0 else value for value, _ in rungs]
    beyond = {"hifloat8": 49152, "float8_e8m0": 2**128}.get(name, 2 * values[-1] - values[-2])
    return [*values, beyond], [code % 2 == 1 for _, code in rungs]


@cache
def largest(name):
    if name in ("float32", "float64"):
        exponent_bits, mantissa_bits, *_ = LAYOUTS[name]
        return decode(name, ((2**exponent_bits - 1) << mantissa_bits) - 1)
    return ladder(name)[0][-2]


def _bracket(name, magnitude):
    """The format's magnitude at or below this one, the gap to the next, and whether it is odd."""
    if name in ("float32", "float64"):
        _, mantissa_bits, bias, _ = LAYOUTS[name]
        is_whole = isinstance(magnitude, int)
        exponent = (magnitude.bit_length() if is_whole else math.frexp(magnitude)[1]) - 1
        gap = 2 ** (max(exponent, 1 - bias) - mantissa_bits)
        return magnitude - magnitude % gap, gap, magnitude // gap % 2 == 1
    values, is_odd = ladder(name)
    index = bisect.bisect_right(values, magnitude, 1) - 1
    if index == len(is_odd):
        return magnitude, 0, False
    return values[index], values[index + 1] - values[index], is_odd[index]


def _goes_up(rounding, excess, gap, is_odd, negative):
    if excess <= 0 or rounding == "trunc":
        return False
    if rounding == "rint":
        return 2 * excess > gap or (2 * excess == gap and is_odd)
    if rounding == "round":
        return 2 * excess >= gap
    return {"floor": negative, "ceil": not negative, "odd": not is_odd}[rounding]


def to_float(value, name, rounding, saturate=False, nan_to_zero=False):
    specials = SPECIALS[name]
    if name == "float8_e8m0" and (value < 0 or (value == 0 and not saturate)):
        value = NAN
    if value != value:
        return decode(name, 0) if nan_to_zero or specials == "finite" else NAN
    negative = math.copysign(1, value) < 0 and name != "float8_e8m0"
    result = magnitude = abs(value)
    if magnitude < INF:
        below, gap, is_odd = _bracket(name, magnitude)
        result = below + gap * _goes_up(rounding, magnitude - below, gap, is_odd, negative)
    if result > largest(name):
        toward_zero = rounding in ("trunc", "odd", "ceil" if negative else "floor")
        if saturate or specials == "finite" or (toward_zero and magnitude < INF):
            result = largest(name)
        else:
            result = INF if specials == "ieee" else NAN
    return -float(result) if negative and (result or name not in ONE_ZERO) else float(result)


def to_integer(value, name, rounding="trunc", saturate=False):
    low, high = INTEGERS[name]
    if isinstance(value, int) and low <= value <= high:
        return value
    if value != value:
        return 0
    if value in (INF, -INF):
        return high if value > 0 else low
    whole = int(abs(value))
    whole += _goes_up(rounding, abs(value) - whole, 1, whole % 2 == 1, value < 0)
    whole = -whole if value < 0 else whole
    return min(max(whole, low), high) if saturate else (whole - low) % (high - low + 1) + low


def ascend950_cast(source, target):
    """The Cast of one real value, from the rules of the vendor's kernel and not from its routes."""
    if target == "bool":
        return lambda value: int(value != 0)
    if target in INTEGERS and source in FLOATS:
        is_wide = target == "int64" or (target == "uint8" and source != "float16")
        clamp = "int64" if is_wide else "int32"
        return lambda value: to_integer(to_integer(value, clamp, saturate=True), target)
    if target in INTEGERS:
        return lambda value: to_integer(value, target)
    if source == "float64":
        return lambda value: _emulated(value, target)
    if target.startswith("float4") and source in ("float16", "float32"):
        return lambda value: to_float(to_float(value, "bfloat16", "rint"), target, "rint")
    if source in ("int32", "uint32", "int64") and width(target) == 16:
        return lambda value: to_float(to_float(value, "float32", "rint"), target, "rint")
    rounding = "round" if target == "hifloat8" else "rint"
    return lambda value: to_float(value, target, rounding)


def _emulated(value, target):
    """The vendor's integer emulation of float64, field by field."""
    bits = int.from_bytes(struct.pack("<d", value), "little")
    sign, exponent, mantissa = bits >> 63, bits >> 52 & 0x7FF, bits % 2**52
    kept_bits = LAYOUTS[target][1]
    kept, dropped = divmod(mantissa, 2 ** (52 - kept_bits))
    if exponent == 0x7FF and (kept if target == "float32" else mantissa):
        return NAN
    if exponent >= 0x47F:
        return -INF if sign else INF
    if exponent < 0x380:
        return 0.0
    code = (sign << 8 | exponent - 0x380) << kept_bits | kept
    return decode(target, code + _goes_up("rint", dropped, 2 ** (52 - kept_bits), kept % 2, sign))


def values_of(name, codes):
    """The values of an array of codes: float64 for a float, and Python ints otherwise."""
    if name in ("float32", "float64"):
        with np.errstate(invalid="ignore"):
            return codes.view(name).astype(np.float64)
    if width(name) <= 16:
        return np.array(every_value(name))[codes]
    return codes.view(name)


def assert_same(name, codes, expected, inputs):
    """The codes have the expected values, with the sign of zero, and with any NaN for NaN."""
    actual = values_of(name, codes)
    expected = np.array(expected, actual.dtype)
    same = actual == expected
    if name in FLOATS:
        same = same & (np.signbit(actual) == np.signbit(expected))
        same |= np.isnan(actual) & np.isnan(expected)
    wrong = [(inputs[i], actual[i], expected[i]) for i in np.flatnonzero(~same)[:5]]
    assert not wrong, f"to {name}, (input, actual, expected): {wrong}"
