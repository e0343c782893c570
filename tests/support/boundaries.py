"""Inputs on which a conversion can go wrong: every code, or every rounding boundary."""

from functools import cache

import numpy as np

from support.exact_numbers import FLOATS, INTEGERS, LAYOUTS, ladder, width


@cache
def codes_to_try(source, target):
    """Every code of a source of 16 bits or fewer; else its codes around each boundary."""
    if width(source) <= 16:
        return np.arange(2 ** width(source), dtype=f"u{(width(source) + 7) // 8}")
    points = _boundaries(target)
    around = _floats_around if source in FLOATS else _integers_around
    return np.unique(around(points, source))


@cache
def _boundaries(target):
    """Magnitudes at which some rounding to the target changes its result."""
    if target in ("float32", "float64"):
        return _ends_of_binades(LAYOUTS[target][1])
    if target not in FLOATS:
        powers = 2.0 ** np.arange(66)
        return np.concatenate(
            [np.arange(0, 300, 0.5), *(powers + d for d in (-1, -0.5, 0, 0.5, 1))]
        )
    rungs = np.array(ladder(target)[0], float)
    points = np.concatenate([rungs, (rungs[1:] + rungs[:-1]) / 2])
    if width(target) == 16:
        return points
    # A route through bfloat16 moves each boundary by half of that type's step.
    half_step = np.ldexp(1.0, np.frexp(points)[1] - 9)
    return np.concatenate([points + k * half_step for k in (-1, -0.5, 0, 1)])


def _ends_of_binades(mantissa_bits):
    """float32 has 2^32 boundaries: these are the first and last few of each binade."""
    half_steps = np.arange(-8, 9) * 2.0 ** -min(mantissa_bits + 2, 52)
    ends = np.outer(2.0 ** np.arange(-152, 130), 1 + half_steps).ravel()
    return np.concatenate([ends, np.arange(9) * 2.0**-150])


@np.errstate(over="ignore")
def _floats_around(points, source):
    unsigned = f"u{width(source) // 8}"
    info = np.finfo(source)
    specials = [0, info.smallest_subnormal, info.smallest_normal, info.max, np.inf, np.nan]
    codes = np.concatenate([points, specials]).astype(source).view(unsigned)
    codes = np.concatenate([codes - 1, codes, codes + 1])
    return np.concatenate([codes, codes ^ (1 << width(source) - 1)])


def _integers_around(points, source):
    low, high = INTEGERS[source]
    wholes = {int(point) for point in points[(points >= 1) & (points <= high + 1.0)]}
    # float64 cannot hold its own midpoints.
    wholes |= {2**power + odd * 2 ** (power - 53) for power in range(53, 64) for odd in (1, 3)}
    values = {0, low, high}
    for whole in wholes:
        # A route through float32 moves each boundary by half of that type's step.
        half_step = 2 ** max(whole.bit_length() - 25, 0)
        for offset in {0, 1, half_step, half_step + 1}:
            values |= {whole + offset, whole - offset, offset - whole, -whole - offset}
    inside = [value for value in values if low <= value <= high]
    return np.array(inside, source).view(f"u{width(source) // 8}")
