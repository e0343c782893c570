"""The definition of every conversion, on flat storage arrays.

It is written to be read: `loops` builds its tables from it,
and the tests hold the `shortcuts` equal to it.
"""

from functools import cache

import numpy as np

from opsmith.registry.chips.cast_routes import CastStep
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import (
    FLOAT_FORMATS,
    FloatFormat,
    integer_range,
    part_dtype,
)
from opsmith.simulator.numerics.storage import Array, code_dtype, is_native, storage_dtype

_FLOAT64_PRECISION = 53


@np.errstate(all="ignore")
def apply_step(step: CastStep, storage: Array) -> Array:
    """The storage of the step's result."""
    method = {
        "convert": _convert,
        "reinterpret": lambda _, same_bits: same_bits,
        "emulated": _emulate_float64,
        "exponent": _copy_exponent,
    }[step.method]
    result: Array = method(step, storage)
    return result.view(storage_dtype(step.target))


@np.errstate(invalid="ignore")
def round_to_whole(values: Array, rounding: str) -> Array:
    """Floats of a numpy type, rounded to whole numbers of that type."""
    magnitudes = np.abs(values)
    whole = np.floor(magnitudes)
    is_odd = np.floor(whole / 2) * 2 != whole
    whole += _rounds_away(rounding, magnitudes - whole, is_odd, np.signbit(values))
    rounded: Array = np.copysign(whole, values)
    return rounded


def _rounds_away(rounding: str, fraction: Array, is_odd: Array, negative: Array) -> Array:
    """Whether a magnitude that lies `fraction` of a step above a value moves up to the next."""
    away: Array
    match rounding:
        case "rint":
            away = (fraction > 0.5) | ((fraction == 0.5) & is_odd)
        case "round":
            away = fraction >= 0.5
        case "floor":
            away = (fraction > 0) & negative
        case "ceil":
            away = (fraction > 0) & ~negative
        case "odd":
            away = (fraction > 0) & ~is_odd
        case "trunc":
            away = np.zeros_like(negative)
        case _:
            raise ValueError(f"no rule for rounding '{rounding}'")
    return away


def _convert(step: CastStep, storage: Array) -> Array:
    source, target = part_dtype(step.source), part_dtype(step.target)
    parts = [storage]
    if step.source.kind == "complex":
        parts = list(storage.copy().view(storage_dtype(source)).reshape(-1, 2).T)
    values = [_decode(part, source) for part in parts]
    if target.kind == "bool":
        nonzero: Array = np.any([part != 0 for part in values], axis=0)
        return nonzero
    if target.is_integer:
        return _to_integer(values[0], step)
    if step.target.kind != "complex":
        return _to_float(values[0], step)
    codes = np.zeros((storage.size, 2), code_dtype(target))
    for column, part in enumerate(values):
        codes[:, column] = _to_float(part, step)
    return codes.reshape(-1)


def _decode(storage: Array, dtype: DType) -> Array:
    """Exact values, as float64, int64 or uint64."""
    if dtype.is_float:
        return storage.astype(np.float64) if is_native(dtype) else _value_table(dtype)[storage]
    if dtype.kind != "int":
        return storage.astype(np.uint64)
    spare_bits = 64 - dtype.bits
    extended: Array = storage.astype(np.int64) << spare_bits >> spare_bits
    return extended


@cache
def _value_table(dtype: DType) -> Array:
    """The value of each code of a narrow float."""
    form = FLOAT_FORMATS[dtype]
    ranks = np.arange(0 if form.has_zero else 1, form.largest_rank + 1)
    binades = np.maximum(np.searchsorted(form.first_ranks, ranks, side="right") - 1, 0)
    step_exponents, rank_offsets = _binade_tables(form)
    magnitudes = np.ldexp((ranks - rank_offsets[binades]).astype(float), step_exponents[binades])
    values = np.full(form.sign_bit or 1 << dtype.bits, np.nan)
    values[_codes(form, ranks)] = magnitudes
    if form.infinity is not None:
        values[form.infinity] = np.inf
    if form.sign_bit:
        values = np.concatenate([values, -values])
    if form.nan is not None:
        values[form.nan] = np.nan
    return values


@cache
def _binade_tables(form: FloatFormat) -> tuple[Array, Array]:
    """For each binade, log2 of its step, and what to add to a count of steps to get a rank."""
    bits = np.array(form.mantissa_bits)
    step_exponents = form.lowest_exponent + np.arange(bits.size) - bits
    return step_exponents.astype(np.int32), np.array(form.first_ranks) - (1 << bits)


def _codes(form: FloatFormat, ranks: Array) -> Array:
    return np.take(form.codes, ranks, mode="clip") if form.codes else ranks


def _to_float(values: Array, step: CastStep) -> Array:
    dtype = part_dtype(step.target)
    form = FLOAT_FORMATS[dtype]
    if values.dtype.kind != "f":
        # Rounding to odd leaves a second, coarser rounding with the result of a single one.
        values = _integer_to_float64(values, step.rounding if dtype.bits == 64 else "odd")
    negative, is_nan = np.signbit(values), np.isnan(values)
    ranks = _round_to_rank(np.where(np.isfinite(values), values, 0), form, step)
    codes = _codes(form, np.minimum(ranks, form.largest_rank))

    beyond = form.nan if form.infinity is None else form.infinity
    largest = _codes(form, np.array(form.largest_rank))
    if step.saturate or beyond is None:
        codes = np.where(np.isinf(values), largest, codes)
    else:
        # As in IEEE 754, a rounding that points back toward zero stops at the largest value.
        goes_on: dict[str, Array | bool]
        goes_on = {"trunc": False, "odd": False, "floor": negative, "ceil": ~negative}
        overflows = (ranks > form.largest_rank) & goes_on.get(step.rounding, True)
        codes = np.where(overflows | np.isinf(values), beyond, codes)

    if not form.sign_bit:
        is_nan |= values < 0
    if not (form.has_zero or step.saturate):
        is_nan |= values == 0
    if form.nan is None or step.nan_to_zero:
        codes, negative = np.where(is_nan, 0, codes), negative & ~is_nan
    else:
        codes = np.where(is_nan, form.nan, codes)
    if not form.has_negative_zero:
        negative &= codes != 0
    unsigned = code_dtype(dtype)
    signed: Array = codes.astype(unsigned) | negative * unsigned.type(form.sign_bit)
    return signed


def _round_to_rank(values: Array, form: FloatFormat, step: CastStep) -> Array:
    """The rank of each finite value's rounded magnitude, which may be past the largest."""
    step_exponents, rank_offsets = _binade_tables(form)
    magnitudes = np.abs(values)
    exponents = np.frexp(np.maximum(magnitudes, form.smallest))[1] - 1
    binades = np.clip(exponents - form.lowest_exponent, 0, step_exponents.size - 1)
    steps = np.minimum(np.ldexp(magnitudes, -step_exponents[binades]), 2.0**_FLOAT64_PRECISION)
    # A magnitude so small that scaling it underflowed is still inexact.
    steps[(steps == 0) & (magnitudes > 0)] = 0.25
    whole = np.floor(steps)
    fraction = steps - whole
    ranks: Array = rank_offsets[binades] + whole.astype(np.int64)
    if step.rounding == "hybrid":
        return ranks + _hybrid_rounds_away(fraction, magnitudes, step.source)
    is_odd = _codes(form, ranks) & 1 == 1
    return ranks + _rounds_away(step.rounding, fraction, is_odd, np.signbit(values))


def _hybrid_rounds_away(fraction: Array, magnitudes: Array, source: DType) -> Array:
    """hifloat8's rounding: to nearest around 1, elsewhere against the source's own low bits."""
    if source is DTYPES["float16"]:
        low_bit = magnitudes.astype(np.float16).view(np.uint16) & 1
        threshold = (2 * low_bit + 1) / 4
    else:
        threshold = (magnitudes.astype(np.float32).view(np.uint32) & 0x3FFF) / 0x4000
    threshold[(magnitudes >= 2.0**-3) & (magnitudes < 2.0**4)] = 0.5
    away: Array = (fraction > 0) & (fraction >= threshold) & (magnitudes >= 2.0**-23)
    return away


def _integer_to_float64(values: Array, rounding: str) -> Array:
    negative = values < 0
    magnitudes = np.abs(values).view(np.uint64)
    excess_bits = np.frexp((magnitudes >> _FLOAT64_PRECISION).astype(np.float64))[1]
    whole, dropped = np.divmod(magnitudes, np.uint64(1) << excess_bits.astype(np.uint64))
    fraction = np.ldexp(dropped.astype(np.float64), -excess_bits)
    whole += _rounds_away(rounding, fraction, whole & 1 == 1, negative)
    rounded = np.ldexp(whole.astype(np.float64), excess_bits)
    return np.where(negative, -rounded, rounded)


def _to_integer(values: Array, step: CastStep) -> Array:
    low, high = integer_range(step.target)
    if values.dtype.kind == "f":
        values = round_to_whole(values, step.rounding)
        finite = np.where(np.isfinite(values), values, 0)
        magnitudes = np.fmod(np.abs(finite), 2.0**64).astype(np.uint64)
        codes = np.where(values < 0, -magnitudes, magnitudes)
    else:
        codes = values.astype(np.uint64)
    clamped = step.saturate | np.isinf(values)
    # Unlike `high`, `high + 1` is a power of two, which float64 holds exactly.
    codes[clamped & (values >= high + 1)] = high
    codes[clamped & (values < low)] = low % 2**64
    return (codes & ((1 << step.target.bits) - 1)).astype(code_dtype(step.target))


def _emulate_float64(step: CastStep, values: Array) -> Array:
    """The vendor's emulation moves bit fields, so it mishandles the bottom of the range."""
    form = FLOAT_FORMATS[step.target]
    smallest_normal = 2.0**form.lowest_exponent
    magnitudes = np.abs(values)
    # The binade below the normal range keeps its mantissa but loses its leading 1.
    misread = np.copysign(2 * magnitudes - smallest_normal, values)
    read = np.where(magnitudes < smallest_normal, misread, values)
    read[magnitudes < smallest_normal / 2] = 0
    if step.target.bits == 32:
        # Only the top of a NaN's payload is looked at; with none there, it passes for infinity.
        read = np.where(np.isnan(values), (values.view(np.int64) >> 29 << 29).view(float), read)
    codes = _to_float(read, step)
    if form.infinity is not None and not step.nan_to_zero:
        codes[np.isnan(read)] = form.infinity + 1
    return codes


def _copy_exponent(step: CastStep, storage: Array) -> Array:
    """To or from float8_e8m0, which is the exponent field of float32 and of bfloat16."""
    source_bits = FLOAT_FORMATS[step.source].mantissa_bits[0]
    target_bits = FLOAT_FORMATS[step.target].mantissa_bits[0]
    exponents = (storage.view(code_dtype(step.source)) >> source_bits).astype(np.uint8)
    codes: Array = exponents.astype(code_dtype(step.target)) << target_bits
    codes[exponents == 0xFF] = FLOAT_FORMATS[step.target].nan
    return codes
