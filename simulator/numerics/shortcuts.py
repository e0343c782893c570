"""Conversions in a few whole-array operations, each for a common pair or family of pairs."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import ml_dtypes
import numpy as np

from opsmith.registry.chips.cast_routes import CastStep
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.registry.datatypes.float_formats import FLOAT_FORMATS, integer_range
from opsmith.simulator.numerics.exact import apply_step, round_to_whole
from opsmith.simulator.numerics.storage import Array, storage_dtype

# Reads one flat, contiguous chunk of storage and fills another.
Loop: TypeAlias = Callable[[Array, Array], None]

# Below this many elements, the number of numpy calls matters more than the work in each.
FEW = 2048

_U16, _U32, _U64 = np.dtype(np.uint16), np.dtype(np.uint32), np.dtype(np.uint64)
_F32, _BF16 = np.dtype(np.float32), np.dtype(ml_dtypes.bfloat16)
# float32's exponent field at float16's smallest normal value, and at its overflow.
_HALF_BOTTOM, _HALF_TOP = np.uint32(127 - 14), np.uint32(127 + 16)

quietly = np.errstate(all="ignore")


def redo_exactly(step: CastStep, values: Array, out: Array, unusual: Array) -> None:
    """Recomputes with `exact` the few elements that a shortcut does not cover."""
    places = np.flatnonzero(unusual)
    if places.size:
        out[places] = apply_step(step, values[places])


def nonzero_16_bit_float(values: Array, out: Array) -> None:
    np.not_equal(values.view(_U16) & 0x7FFF, 0, out=out)


def widen_bfloat16(values: Array, out: Array) -> None:
    if values.size < FEW:
        out[:] = values.view(_BF16)
    else:
        bits = out.view(_U32)
        bits[:] = values
        bits <<= 16


def integer_loop(step: CastStep) -> Loop:
    """Between integers, where the step clamps or the target is narrower than a byte."""
    source_min, source_max = integer_range(step.source)
    low, high = integer_range(step.target)
    low, high = max(low, source_min), min(high, source_max)

    def loop(values: Array, out: Array) -> None:
        out[:] = values.clip(low, high) if step.saturate else values
        if step.target.bits < 8:
            out &= (1 << step.target.bits) - 1

    return loop


def float_to_integer_loop(step: CastStep) -> Loop:
    # numpy's cast truncates by itself.
    ufuncs = {"trunc": None, "rint": np.rint, "floor": np.floor, "ceil": np.ceil}
    to_whole = ufuncs.get(step.rounding, partial(round_to_whole, rounding=step.rounding))
    target_min, target_max = integer_range(step.target)
    low = np.array(target_min, storage_dtype(step.source))
    high = np.array(np.nextafter(target_max + 1, low))
    shortfall = storage_dtype(step.target).type(target_max - int(high))

    @quietly
    def loop(values: Array, out: Array) -> None:
        whole = to_whole(values) if to_whole else values
        fits = (low <= whole) & (whole <= high)
        if np.count_nonzero(fits) == fits.size:
            out[:] = whole
        elif step.saturate:
            # Masks multiply here, which saves the passes that np.where would make.
            out[:] = whole.clip(low, high)
            out += (whole > high) * shortfall
            out *= whole == whole  # NaN gives 0
        else:
            out[:] = whole
            redo_exactly(step, values, out, ~fits)

    return loop


def clamps_then_wraps(first: CastStep, second: CastStep) -> bool:
    """Whether float32 goes to a short integer by a route that `low_bits_loop` covers."""
    truncates = first.source is DTYPES["float32"] and first.rounding == "trunc" and first.saturate
    wraps = first.target.kind == "int" and second.target.is_integer and not second.saturate
    widths = first.target.bits, second.target.bits
    return truncates and wraps and widths in ((32, 8), (32, 16), (64, 8))


def low_bits_loop(clamp: CastStep) -> Loop:
    """float32 to a short integer, as the low bits of a clamp to int32 or int64.

    Past int32's range a float32 is a multiple of 256, so its low byte is 0. From the clamp's upper
    limit on, the result is that limit, whose low bits are all ones.
    """
    int32_limit, limit = np.array(2**31, _F32), np.array(2 ** (clamp.target.bits - 1), _F32)

    @quietly
    def loop(values: Array, out: Array) -> None:
        fits = np.abs(values) < int32_limit
        out[:] = values.astype(np.int32)
        if np.count_nonzero(fits) < fits.size:
            out *= fits
            out -= values >= limit

    return loop


def sticky_table_loop(slow: Loop, index_bits: int) -> Loop:
    """float32 to 8 bits or fewer, through a table of what `slow` makes of its top bits.

    The last of those is set if any bit below it is, which is all that rounding needs to know.
    """
    shift, low_bits = np.array(32 - index_bits, _U32), np.array(2 ** (32 - index_bits) - 1, _U32)
    table = np.empty(1 << index_bits, np.uint8)
    slow((np.arange(table.size, dtype=_U32) << shift).view(_F32), table)

    def loop(values: Array, out: Array) -> None:
        bits = values.view(_U32)
        index = bits & low_bits
        index += low_bits
        index |= bits
        index >>= shift
        table.take(index, out=out, mode="clip")

    return loop


@quietly
def shorten_float64(values: Array, out: Array) -> None:
    """To a float32 of 13 mantissa bits, the last one sticky, that rounds to nearest alike."""
    dropped = (1 << 39) - 1
    bits = values.view(_U64)
    short = bits & dropped
    short += dropped
    short |= bits
    short &= ~dropped % 2**64
    out[:] = short.view(np.float64)


@quietly
def break_ties_away(values: Array, out: Array) -> None:
    """Sets the last bit of each finite float32, so that rounding to nearest meets no tie."""
    np.bitwise_or(values.view(_U32), np.isfinite(values), out=out.view(_U32))


def float32_to_16_bits_loop(step: CastStep) -> Loop:
    narrow = _narrow_to_float16 if step.target is DTYPES["float16"] else _narrow_to_bfloat16
    if not (step.saturate or step.nan_to_zero):
        return narrow
    limit = np.array(FLOAT_FORMATS[step.target].largest if step.saturate else np.inf, _F32)

    @quietly
    def loop(values: Array, out: Array) -> None:
        if np.count_nonzero(np.abs(values) <= limit) < values.size:
            values = values.clip(-limit, limit)
            if step.nan_to_zero:
                values[np.isnan(values)] = 0
        narrow(values, out)

    return loop


@quietly
def _narrow_to_bfloat16(values: Array, out: Array) -> None:
    out.view(_BF16)[:] = values


@quietly
def _narrow_to_float16(values: Array, out: Array) -> None:
    """Lets the processor round: adding 2^13 times a value's binade leaves 10 mantissa bits."""
    if values.size < 4 * FEW:
        out[:] = values
        return
    magnitudes = np.abs(values)
    all_finite = magnitudes.max() < 65520
    if not all_finite:
        np.fmin(magnitudes, 65536, out=magnitudes)
    # The addend's low bits hold float16's exponent field, so the sum's low half is the code.
    addends = magnitudes.view(_U32) >> 23
    addends.clip(_HALF_BOTTOM, _HALF_TOP, out=addends)
    addends *= (1 << 23) + (1 << 10)
    addends += (13 << 23) - (_HALF_BOTTOM << 10)
    magnitudes += addends.view(_F32)
    codes = np.right_shift(values.view(_U32), 16, out=addends)
    codes &= 0x8000
    codes |= magnitudes.view(_U32)
    out.view(_U16)[:] = codes
    if not all_finite:
        places = np.flatnonzero(np.isnan(values))
        out[places] = values[places]
