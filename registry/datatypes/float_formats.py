"""Number formats as records of parameters, and the ranges that follow from them."""

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from opsmith.registry.datatypes.dtypes import DTYPES, DType


@dataclass(frozen=True, eq=False, slots=True)
class FloatFormat:
    """A ladder of magnitudes, numbered by *rank* from 0 for zero.

    Each binade [2^e, 2^(e+1)) is cut into 2^mantissa_bits equal steps. Below the lowest binade
    the steps keep that binade's size: those are the subnormals.
    """

    lowest_exponent: int
    mantissa_bits: tuple[int, ...]  # of each binade, from the lowest up
    largest_rank: int  # of the largest finite magnitude
    sign_bit: int  # 0 for an unsigned format
    nan: int | None = None
    infinity: int | None = None
    codes: tuple[int, ...] = ()  # by rank, where a rank is not its own code
    has_zero: bool = True

    @property
    def has_negative_zero(self) -> bool:
        return self.sign_bit not in (0, self.nan)

    @property
    def first_ranks(self) -> tuple[int, ...]:
        """The rank of each binade's power of two."""
        sizes = [1 << bits for bits in self.mantissa_bits]
        return tuple(accumulate(sizes[:-1], initial=sizes[0]))

    @property
    def smallest(self) -> float:
        return math.ldexp(1, self.lowest_exponent - self.mantissa_bits[0])

    @property
    def largest(self) -> float:
        bits = self.mantissa_bits[-1]
        steps = (1 << bits) + self.largest_rank - self.first_ranks[-1]
        return math.ldexp(steps, self.lowest_exponent + len(self.mantissa_bits) - 1 - bits)


def _binary(
    exponent_bits: int,
    mantissa_bits: int,
    bias: int,
    specials: Literal["ieee", "nan_at_top", "nan_at_negative_zero", "none"],
) -> FloatFormat:
    """A sign, an exponent field and a mantissa field."""
    sign_bit = 1 << (exponent_bits + mantissa_bits)
    top_binade = sign_bit - (1 << mantissa_bits)
    largest_rank, nan, infinity = {
        "ieee": (top_binade - 1, top_binade | 1 << (mantissa_bits - 1), top_binade),
        "nan_at_top": (sign_bit - 2, sign_bit - 1, None),
        "nan_at_negative_zero": (sign_bit - 1, sign_bit, None),
        "none": (sign_bit - 1, None, None),
    }[specials]
    binades = (mantissa_bits,) * (largest_rank >> mantissa_bits)
    return FloatFormat(1 - bias, binades, largest_rank, sign_bit, nan, infinity)


def _hifloat8() -> FloatFormat:
    """A prefix says how many of the seven bits are exponent, so precision tapers away from 1."""
    # By the bit length of |exponent|: the prefix in place, and the mantissa bits that it leaves.
    fields = ((0x08, 3), (0x10, 3), (0x20, 3), (0x40, 2), (0x60, 1))
    mantissa_bits, codes = [0] * 7, list(range(8))  # zero, then 2^-22 to 2^-16
    for exponent in range(-15, 16):
        length = abs(exponent).bit_length()
        prefix, bits = fields[length]
        # The exponent's sign takes the place of its leading 1.
        stored = abs(exponent) - (1 << (length - 1)) if exponent > 0 else -exponent
        mantissa_bits.append(bits)
        codes += [prefix | stored << bits | mantissa for mantissa in range(1 << bits)]
    infinity = codes.pop()
    return FloatFormat(
        -22, tuple(mantissa_bits), len(codes) - 1, 0x80, 0x80, infinity, tuple(codes)
    )


FLOAT_FORMATS: dict[DType, FloatFormat] = {
    DTYPES[name]: form
    for name, form in {
        "float64": _binary(11, 52, 1023, "ieee"),
        "float32": _binary(8, 23, 127, "ieee"),
        "float16": _binary(5, 10, 15, "ieee"),
        "bfloat16": _binary(8, 7, 127, "ieee"),
        "hifloat8": _hifloat8(),
        "float8_e5m2": _binary(5, 2, 15, "ieee"),
        "float8_e4m3fn": _binary(4, 3, 7, "nan_at_top"),
        "float8_e5m2fnuz": _binary(5, 2, 16, "nan_at_negative_zero"),
        "float8_e4m3fnuz": _binary(4, 3, 8, "nan_at_negative_zero"),
        # With no zero to round to, rank 0 shares the code of 2^-127.
        "float8_e8m0": FloatFormat(
            -127, (0,) * 255, 255, sign_bit=0, nan=0xFF, codes=(0, *range(255)), has_zero=False
        ),
        "float6_e3m2": _binary(3, 2, 3, "none"),
        "float6_e2m3": _binary(2, 3, 1, "none"),
        "float4_e2m1": _binary(2, 1, 1, "none"),
        "float4_e1m2": _binary(1, 2, 1, "none"),
    }.items()
}


def part_dtype(dtype: DType) -> DType:
    """The dtype of each half of a complex number; any other dtype is its own part."""
    return DTYPES[f"float{dtype.bits // 2}"] if dtype.kind == "complex" else dtype


def integer_range(dtype: DType) -> tuple[int, int]:
    """The minimum and maximum of an integer dtype, or of bool."""
    if dtype.kind == "int":
        return -(1 << (dtype.bits - 1)), (1 << (dtype.bits - 1)) - 1
    return 0, 1 if dtype.kind == "bool" else (1 << dtype.bits) - 1


def largest_finite(dtype: DType) -> int | float:
    form = FLOAT_FORMATS.get(part_dtype(dtype))
    return form.largest if form else integer_range(dtype)[1]


def holds(wide: DType, narrow: DType) -> bool:
    """Whether every value of one real dtype is a value of another."""
    outer, inner = FLOAT_FORMATS.get(wide), FLOAT_FORMATS.get(narrow)
    if wide is narrow:
        return True
    if "complex" in (wide.kind, narrow.kind):
        return False
    if outer is None:
        (low, high), (narrow_min, narrow_max) = integer_range(wide), integer_range(narrow)
        return inner is None and low <= narrow_min and narrow_max <= high
    if outer.infinity is None or not outer.has_negative_zero:
        return False
    precision = min(outer.mantissa_bits)
    if inner is None:
        return integer_range(narrow)[1] < 2 << precision
    return (
        max(inner.mantissa_bits) <= precision
        and outer.smallest <= inner.smallest
        and inner.largest <= outer.largest
    )
