"""Fast ways to carry out a route, with the same results as `exact`.

A loop reads one flat, contiguous chunk and fills another. A source of 16 bits or fewer is looked
up in a table of the whole route. A wider one is narrowed by numpy's own cast where that is right,
or by a few whole-array bit operations.
"""

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import ml_dtypes
import numpy as np

from opsmith.registry.cast_routes import Step
from opsmith.registry.dtypes import DTYPES, DType
from opsmith.registry.float_formats import FLOAT_FORMATS, holds, integer_range, part_dtype
from opsmith.simulator.numerics.exact import apply_step
from opsmith.simulator.numerics.storage import Array, code_dtype, is_native, storage_dtype

Loop: TypeAlias = Callable[[Array, Array], None]

_FLOAT64, _FLOAT32 = DTYPES["float64"], DTYPES["float32"]
_FLOAT16, _BFLOAT16 = DTYPES["float16"], DTYPES["bfloat16"]
_U16, _U32, _U64 = np.dtype(np.uint16), np.dtype(np.uint32), np.dtype(np.uint64)
_F32, _BF16 = np.dtype(np.float32), np.dtype(ml_dtypes.bfloat16)
# Below this many elements, the number of numpy calls matters more than the work in each.
_FEW = 2048

_quietly = np.errstate(all="ignore")


def build_loop(steps: Sequence[Step]) -> Loop:
    first, *rest = steps = _skip_exact_stops(steps)
    if first.source.bits <= 16 and not all(map(_plain_loop, steps)):
        return _table_loop(steps)
    if len(rest) == 1 and _clamps_then_wraps(first, rest[0]):
        return _low_bits_loop(first)
    head = _plain_loop(first) or _wide_loop(first)
    return _chain(head, first.target, build_loop(rest)) if rest else head


def _skip_exact_stops(steps: Sequence[Step]) -> list[Step]:
    """The route without those dtypes on the way that leave every value as it is."""
    kept: list[Step] = []
    for step in steps:
        if step.method == "reinterpret" and step.source.is_integer:
            step = dataclasses.replace(step, method="convert")
        if kept and step.method == "convert" and _is_exact(kept[-1]):
            step = dataclasses.replace(step, source=kept.pop().source)
        kept.append(step)
    return kept


def _is_exact(step: Step) -> bool:
    changes_specials = part_dtype(step.source).is_float and (step.saturate or step.nan_to_zero)
    return step.method == "convert" and holds(step.target, step.source) and not changes_specials


def _chain(first: Loop, stop: DType, second: Loop) -> Loop:
    dtype = storage_dtype(stop)

    def loop(values: Array, out: Array) -> None:
        between = np.empty(values.size, dtype)
        first(values, between)
        second(between, out)

    return loop


def _plain_loop(step: Step) -> Loop | None:
    """A loop that beats any table, where the step has one."""
    source, target = step.source, step.target
    if step.method == "reinterpret" or (source is target and _is_exact(step)):
        return _copy_bits
    if step.method != "convert":
        return None
    if target.kind == "bool" and source in (_FLOAT16, _BFLOAT16):
        return _nonzero_16_bit_float
    if (source, target) == (_BFLOAT16, _FLOAT32) and _is_exact(step):
        return _widen_bfloat16
    # numpy converts float16 in software, one element at a time.
    if not (is_native(source) and is_native(target)) or _FLOAT16 in (source, target):
        return None
    if target.kind == "bool":
        return _nonzero if source.is_float else _quiet_numpy_cast
    if target.is_integer:
        wraps = source.is_integer and not step.saturate
        return _numpy_cast if wraps or _is_exact(step) else None
    if not part_dtype(source).is_float:
        return _numpy_cast if step.rounding == "rint" or _is_exact(step) else None
    is_ieee = step.rounding == "rint" and not (step.saturate or step.nan_to_zero)
    drops_imaginary = source.kind == "complex" and target.is_float
    return _quiet_numpy_cast if is_ieee and not drops_imaginary else None


def _copy_bits(values: Array, out: Array) -> None:
    out[:] = values.view(out.dtype)


def _numpy_cast(values: Array, out: Array) -> None:
    out[:] = values


_quiet_numpy_cast = _quietly(_numpy_cast)


@_quietly
def _nonzero(values: Array, out: Array) -> None:
    np.not_equal(values, 0, out=out)


def _nonzero_16_bit_float(values: Array, out: Array) -> None:
    np.not_equal(values.view(_U16) & 0x7FFF, 0, out=out)


def _widen_bfloat16(values: Array, out: Array) -> None:
    if values.size < _FEW:
        out[:] = values.view(_BF16)
    else:
        bits = out.view(_U32)
        bits[:] = values
        bits <<= 16


def _table_loop(steps: Sequence[Step]) -> Loop:
    source = steps[0].source
    index = code_dtype(source)
    codes = np.arange(256**index.itemsize, dtype=index) & ((1 << source.bits) - 1)
    table = codes.view(storage_dtype(source))
    for step in steps:
        table = apply_step(step, table)

    def loop(values: Array, out: Array) -> None:
        # Every index is in range; the default mode would check that through a copy of `out`.
        table.take(values.view(index), out=out, mode="clip")

    return _two_at_a_time(loop, table) if index.itemsize == 1 and table.itemsize <= 4 else loop


def _two_at_a_time(one_at_a_time: Loop, table: Array) -> Loop:
    """Halves the look-ups from bytes, with a table of every two neighbours."""
    both = np.dtype(f"u{2 * table.itemsize}")
    pairs = table[np.arange(1 << 16, dtype=_U16).view(np.uint8)].view(both)

    def loop(values: Array, out: Array) -> None:
        if values.size < _FEW or values.size % 2:
            one_at_a_time(values, out)
        else:
            pairs.take(values.view(_U16), out=out.view(both), mode="clip")

    return loop


def _wide_loop(step: Step) -> Loop:
    source, target = step.source, step.target
    if step.method == "emulated":
        return _emulation_loop(step)
    if step.method != "convert" or step.rounding == "hybrid" or target.kind == "bool":
        return partial(_exact_loop, step)
    if source.kind == "complex":
        return _complex_loop(step)
    if target.is_integer and source.is_integer:
        return _integer_loop(step)
    if target.is_integer and is_native(target) and step.rounding in _WHOLE_NUMBER_FUNCTIONS:
        return _float_to_integer_loop(step)
    if target.is_float and target.bits <= 16:
        if source is _FLOAT32 and target.bits <= 8:
            return _sticky_table_loop(step)
        if source is _FLOAT32 and step.rounding == "rint":
            return _float32_to_16_bits_loop(step)
        # float32 would lose the difference between tiny and zero, which some cases turn on.
        is_forgiving = step.rounding in ("rint", "round") and FLOAT_FORMATS[target].has_zero
        if source is _FLOAT64 and is_forgiving:
            rest = build_loop([dataclasses.replace(step, source=_FLOAT32)])
            return _chain(_shorten_float64, _FLOAT32, rest)
        if source.is_integer and source.bits == 32:
            rest = build_loop([dataclasses.replace(step, source=_FLOAT64)])
            return _chain(_numpy_cast, _FLOAT64, rest)
    return partial(_exact_loop, step)


def _exact_loop(step: Step, values: Array, out: Array) -> None:
    out[:] = apply_step(step, values)


def _redo_exactly(step: Step, values: Array, out: Array, unusual: Array) -> None:
    """Mends the few elements that a shortcut does not cover."""
    if unusual.any():
        places = np.flatnonzero(unusual)
        out[places] = apply_step(step, values[places])


def _complex_loop(step: Step) -> Loop:
    source, target = part_dtype(step.source), part_dtype(step.target)
    part_step = dataclasses.replace(step, source=source, target=target)
    convert_parts = build_loop([part_step])
    source_part, target_part = storage_dtype(source), storage_dtype(target)

    def both_parts(values: Array, out: Array) -> None:
        convert_parts(values.view(source_part), out.view(target_part))

    def real_part(values: Array, out: Array) -> None:
        out[:] = values.view(source_part)[::2]

    if step.target.kind == "complex":
        return both_parts
    return real_part if convert_parts is _copy_bits else _chain(real_part, source, convert_parts)


def _integer_loop(step: Step) -> Loop:
    """Between integers, where the step clamps or the target is narrower than a byte."""
    (least, greatest), (low, high) = integer_range(step.source), integer_range(step.target)
    low, high = max(low, least), min(high, greatest)

    def loop(values: Array, out: Array) -> None:
        out[:] = values.clip(low, high) if step.saturate else values
        if step.target.bits < 8:
            out &= (1 << step.target.bits) - 1

    return loop


_WHOLE_NUMBER_FUNCTIONS = {"trunc": None, "rint": np.rint, "floor": np.floor, "ceil": np.ceil}


def _float_to_integer_loop(step: Step) -> Loop:
    to_whole = _WHOLE_NUMBER_FUNCTIONS[step.rounding]  # numpy's cast truncates by itself
    real = storage_dtype(step.source).type
    least, greatest = integer_range(step.target)
    low, past_high = real(least), real(greatest + 1)
    high = np.nextafter(past_high, low)
    shortfall = storage_dtype(step.target).type(greatest - int(high))

    @_quietly
    def loop(values: Array, out: Array) -> None:
        whole = to_whole(values) if to_whole else values
        if low <= whole.min() and whole.max() <= high:  # false for NaN
            out[:] = whole
            return
        out[:] = whole.clip(low, high)
        if step.saturate:
            out += (whole > high) * shortfall
            out *= whole == whole
        else:
            _redo_exactly(step, values, out, ~((low <= whole) & (whole <= high)))

    return loop


def _clamps_then_wraps(first: Step, second: Step) -> bool:
    """Whether float32 goes to a short integer by a route that `_low_bits_loop` covers."""
    truncates = first.source is _FLOAT32 and first.rounding == "trunc" and first.saturate
    wraps = first.target.kind == "int" and second.target.is_integer and not second.saturate
    widths = first.target.bits, second.target.bits
    return truncates and wraps and widths in ((32, 8), (32, 16), (64, 8))


def _low_bits_loop(clamp: Step) -> Loop:
    """Past int32's range the low byte of a float32 is 0, until the clamp makes it all ones."""
    int32_limit, limit = np.float32(2**31), np.float32(integer_range(clamp.target)[1] + 1)

    @_quietly
    def loop(values: Array, out: Array) -> None:
        fits = np.abs(values) < int32_limit
        out[:] = values.astype(np.int32)
        if not fits.all():
            out *= fits
            out -= values >= limit

    return loop


def _sticky_table_loop(step: Step) -> Loop:
    """float32 to 8 bits or fewer, through a table of its top 16 bits.

    The last of those is set if any bit below it is, which is all that rounding needs to know.
    """
    table = apply_step(step, (np.arange(1 << 16, dtype=_U32) << 16).view(_F32))
    low_half, half = np.array(0xFFFF, _U32), np.array(16, _U32)

    def loop(values: Array, out: Array) -> None:
        bits = values.view(_U32)
        index = bits & low_half
        index += low_half
        index |= bits
        index >>= half
        table.take(index, out=out, mode="clip")

    return loop


@_quietly
def _shorten_float64(values: Array, out: Array) -> None:
    """To a float32 of 13 mantissa bits, the last one sticky, that rounds to nearest alike."""
    dropped = (1 << 39) - 1
    bits = values.view(_U64)
    short = bits & dropped
    short += dropped
    short |= bits
    short &= ~dropped % 2**64
    out[:] = short.view(np.float64)


def _float32_to_16_bits_loop(step: Step) -> Loop:
    narrow = _narrow_to_float16 if step.target is _FLOAT16 else _narrow_to_bfloat16
    if not (step.saturate or step.nan_to_zero):
        return narrow
    limit = np.float32(FLOAT_FORMATS[step.target].largest if step.saturate else np.inf)

    @_quietly
    def loop(values: Array, out: Array) -> None:
        if not np.abs(values).max() <= limit:
            values = values.clip(-limit, limit)
            if step.nan_to_zero:
                values[np.isnan(values)] = 0
        narrow(values, out)

    return loop


@_quietly
def _narrow_to_bfloat16(values: Array, out: Array) -> None:
    out.view(_BF16)[:] = values


@_quietly
def _narrow_to_float16(values: Array, out: Array) -> None:
    """Lets the processor round: adding 2^13 times a value's binade leaves 10 mantissa bits."""
    if values.size < 4 * _FEW:
        out[:] = values
        return
    magnitudes = np.abs(values)
    all_finite = magnitudes.max() < 65520
    if not all_finite:
        np.fmin(magnitudes, 65536, out=magnitudes)
    # The addend's low bits hold float16's exponent field, so the sum's low half is the code.
    addends = magnitudes.view(_U32) >> 23
    addends.clip(_LOWEST_HALF_BINADE, _HIGHEST_HALF_BINADE, out=addends)
    addends *= (1 << 23) + (1 << 10)
    addends += (13 << 23) - (113 << 10)
    magnitudes += addends.view(_F32)
    codes = np.right_shift(values.view(_U32), 16, out=addends)
    codes &= 0x8000
    codes |= magnitudes.view(_U32)
    out.view(_U16)[:] = codes
    if not all_finite:
        places = np.flatnonzero(np.isnan(values))
        out[places] = values[places]


_LOWEST_HALF_BINADE, _HIGHEST_HALF_BINADE = np.uint32(127 - 14), np.uint32(127 + 16)


def _emulation_loop(step: Step) -> Loop:
    """IEEE's result, mended below the normal range and at NaN."""
    convert = build_loop([dataclasses.replace(step, method="convert")])
    form, unsigned = FLOAT_FORMATS[step.target], code_dtype(step.target)
    smallest_normal = form.first_ranks[0]

    def loop(values: Array, out: Array) -> None:
        convert(values, out)
        codes = out.view(unsigned)
        ranks = codes & (form.sign_bit - 1)
        if smallest_normal < ranks.min() and ranks.max() <= form.largest_rank:
            return
        kept = ranks >= smallest_normal // 2
        codes *= kept
        is_nan = ranks > form.largest_rank + 1
        _redo_exactly(step, values, out, (kept & (ranks <= smallest_normal)) | is_nan)

    return loop
