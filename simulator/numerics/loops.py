"""Chooses the fastest loop for a route. Each gives the same results as `exact`.

A source of 16 bits or fewer is looked up in a table of the whole route. A wider one is narrowed by
numpy's own cast where that is right, or by one of the `shortcuts`.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from opsmith.registry.chips.cast_routes import CastStep
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import FLOAT_FORMATS, holds, part_dtype
from opsmith.simulator.numerics import shortcuts
from opsmith.simulator.numerics.exact import apply_step
from opsmith.simulator.numerics.shortcuts import FEW, Loop, quietly
from opsmith.simulator.numerics.storage import Array, code_dtype, is_native, storage_dtype

_FLOAT64, _FLOAT32 = DTYPES["float64"], DTYPES["float32"]
_FLOAT16, _BFLOAT16 = DTYPES["float16"], DTYPES["bfloat16"]
_INT8 = DTYPES["int8"]
_EXACT_PIECE = 8192  # elements whose many float64 temporaries fit in the cache


def build_loop(steps: Sequence[CastStep]) -> Loop:
    first, *rest = steps = _skip_exact_stops(steps)
    if first.source.bits <= 16 and not all(map(_plain_loop, steps)):
        return _table_loop(steps)
    if len(rest) == 1 and shortcuts.clamps_then_wraps(first, rest[0]):
        return shortcuts.low_bits_loop(first)
    if rest and first.method == "reinterpret":
        same_bits, then = storage_dtype(first.target), build_loop(rest)
        return lambda values, out: then(values.view(same_bits), out)
    head = _plain_loop(first) or _wide_loop(first)
    if not rest:
        return head
    chain = _chain(head, first.target, build_loop(rest))
    if (first.source, first.target) == (_FLOAT32, _BFLOAT16) and rest[-1].target.bits < 8:
        # Rounding to bfloat16 on the way takes its 16 bits, the next one, and the sticky bit.
        return shortcuts.sticky_table_loop(chain, index_bits=18)
    return chain


def is_one_pass(steps: Sequence[CastStep]) -> bool:
    """Whether the loop is one numpy call with no temporaries, which takes arrays of any shape."""
    *views, last = _skip_exact_stops(steps)
    one_call = _plain_loop(last) in (_copy_bits, _numpy_cast, _quiet_numpy_cast, _nonzero)
    return one_call and all(step.method == "reinterpret" for step in views)


def _skip_exact_stops(steps: Sequence[CastStep]) -> list[CastStep]:
    """The route without the intermediate dtypes that change no value."""
    kept: list[CastStep] = []
    for step in steps:
        if step.method == "reinterpret" and step.source.is_integer:
            step = replace(step, method="convert")
        if kept and step.method == "convert" and _is_exact(kept[-1]):
            step = replace(step, source=kept.pop().source)
        kept.append(step)
    return kept


def _is_exact(step: CastStep) -> bool:
    changes_specials = part_dtype(step.source).is_float and (step.saturate or step.nan_to_zero)
    return step.method == "convert" and holds(step.target, step.source) and not changes_specials


def _chain(first: Loop, stop: DType, second: Loop) -> Loop:
    dtype = storage_dtype(stop)

    def loop(values: Array, out: Array) -> None:
        between = np.empty(values.size, dtype)
        first(values, between)
        second(between, out)

    return loop


def _plain_loop(step: CastStep) -> Loop | None:
    """A loop that beats any table, where the step has one."""
    source, target = step.source, step.target
    if step.method == "reinterpret" or (source is target and _is_exact(step)):
        return _copy_bits
    if step.method != "convert":
        return None
    if target.kind == "bool" and source in (_FLOAT16, _BFLOAT16):
        return shortcuts.nonzero_16_bit_float
    if (source, target) == (_BFLOAT16, _FLOAT32) and _is_exact(step):
        return shortcuts.widen_bfloat16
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


_quiet_numpy_cast = quietly(_numpy_cast)


@quietly
def _nonzero(values: Array, out: Array) -> None:
    np.not_equal(values, 0, out=out)


def _table_loop(steps: Sequence[CastStep]) -> Loop:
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
    """Converts two bytes with each look-up, from a table of every pair of bytes."""
    both = np.dtype(f"u{2 * table.itemsize}")
    pairs = table[np.arange(1 << 16, dtype=np.uint16).view(np.uint8)].view(both)

    def loop(values: Array, out: Array) -> None:
        if values.size < FEW or values.size % 2:
            one_at_a_time(values, out)
        else:
            pairs.take(values.view(np.uint16), out=out.view(both), mode="clip")

    return loop


def _wide_loop(step: CastStep) -> Loop:
    source, target = step.source, step.target
    if step.method == "emulated":
        return _emulation_loop(step)
    if step.method != "convert" or step.rounding == "hybrid" or target.kind == "bool":
        return partial(_exact_loop, step)
    if source.kind == "complex":
        return _complex_loop(step)
    if target.is_integer and source.is_integer:
        return shortcuts.integer_loop(step)
    if target.is_integer and is_native(target):
        return shortcuts.float_to_integer_loop(step)
    if target.is_integer and step.saturate:
        return build_loop([replace(step, target=_INT8), replace(step, source=_INT8)])
    if target.is_float and target.bits <= 16:
        return _narrow_float_loop(step)
    return partial(_exact_loop, step)


def _narrow_float_loop(step: CastStep) -> Loop:
    """From a wide real dtype to a float of 16 bits or fewer."""
    source, target = step.source, step.target
    if source is _FLOAT32 and target.bits <= 8:
        return shortcuts.sticky_table_loop(partial(_exact_loop, step), index_bits=16)
    if source is _FLOAT32 and step.rounding == "rint":
        return shortcuts.float32_to_16_bits_loop(step)
    if source is _FLOAT32 and step.rounding == "round":
        return _chain(shortcuts.break_ties_away, _FLOAT32, shortcuts.float32_to_16_bits_loop(step))
    # The other cases tell a tiny float64 from zero, which float32 cannot.
    if source is _FLOAT64 and step.rounding in ("rint", "round") and FLOAT_FORMATS[target].has_zero:
        rest = build_loop([replace(step, source=_FLOAT32)])
        return _chain(shortcuts.shorten_float64, _FLOAT32, rest)
    if source.is_integer and source.bits == 32:
        return _chain(_numpy_cast, _FLOAT64, build_loop([replace(step, source=_FLOAT64)]))
    return partial(_exact_loop, step)


def _exact_loop(step: CastStep, values: Array, out: Array) -> None:
    for start in range(0, values.size, _EXACT_PIECE):
        piece = slice(start, start + _EXACT_PIECE)
        out[piece] = apply_step(step, values[piece])


def _complex_loop(step: CastStep) -> Loop:
    source, target = part_dtype(step.source), part_dtype(step.target)
    part_step = replace(step, source=source, target=target)
    convert_parts = build_loop([part_step])
    source_part, target_part = storage_dtype(source), storage_dtype(target)

    def both_parts(values: Array, out: Array) -> None:
        convert_parts(values.view(source_part), out.view(target_part))

    def real_part(values: Array, out: Array) -> None:
        out[:] = values.view(source_part)[::2]

    if step.target.kind == "complex":
        return both_parts
    return real_part if convert_parts is _copy_bits else _chain(real_part, source, convert_parts)


def _emulation_loop(step: CastStep) -> Loop:
    """IEEE's result, corrected below the normal range and at NaN."""
    convert = build_loop([replace(step, method="convert")])
    form, unsigned = FLOAT_FORMATS[step.target], code_dtype(step.target)
    smallest_normal = form.first_ranks[0]

    def loop(values: Array, out: Array) -> None:
        convert(values, out)
        codes = out.view(unsigned)
        ranks = codes & (form.sign_bit - 1)
        if not np.count_nonzero((ranks <= smallest_normal) | (ranks > form.largest_rank)):
            return
        kept = ranks >= smallest_normal // 2
        codes *= kept
        is_nan = ranks > form.largest_rank + 1
        shortcuts.redo_exactly(step, values, out, (kept & (ranks <= smallest_normal)) | is_nan)

    return loop
