"""cann-bench's accuracy rule, for one output. docs/cann-bench.md states it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from opsmith.registry.datatypes.float_formats import largest_finite
from opsmith.simulator.numerics import Array
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import plain_values
from opsmith.simulator.testing.compare import Mismatch, Tolerance, compare, mismatch_at


class _Bounds(NamedTuple):
    threshold: float  # on the mean relative error; ten times it on the largest
    small: float  # values under this are judged by their absolute error
    small_error: float
    cancellation: float  # values under this may have lost digits to a subtraction


_BOUNDS = {
    "float32": _Bounds(2**-13, 2**-14, 2**-30, 2**-8),
    "float16": _Bounds(2**-10, 2**-11, 2**-16, 2**-5),
    "bfloat16": _Bounds(2**-7, 2**-8, 2**-16, 2**-3),
    "float8_e4m3fn": _Bounds(2**-3, 2**-4, 2**-6, 2**-1),
    "float8_e5m2": _Bounds(2**-2, 2**-3, 2**-5, 1),
}
_NEVER_ZERO = 1e-7  # added to the divisor of a relative error


def inaccuracy(
    actual: Tensor, truth: Tensor, threshold: float | None, native: Callable[[], Tensor | None]
) -> Mismatch | None:
    """`truth` is rounded to the output's dtype. `native` is the golden's result in that dtype."""
    if np.array_equal(actual.bits, truth.bits):
        return None
    if not actual.dtype.is_float:
        return compare(actual, truth, Tolerance(0, threshold or 0, 0, 0))
    if threshold == 0:
        return _worst(actual.bits.ravel() != truth.bits.ravel(), actual, truth, "differ in bits")
    got, want = _wide(actual), _wide(truth)
    opposite = np.isinf(got) & (got == -want)
    if (odd := (np.isnan(got) != np.isnan(want)) | opposite).any():
        return _worst(odd, actual, truth, "differ in being NaN, or in an infinity's sign")
    bounds = _BOUNDS.get(actual.dtype.name, _BOUNDS["float32"])
    bounds = bounds._replace(threshold=threshold or bounds.threshold)
    is_judged = ~np.isnan(want) & ~(np.isinf(want) & np.isinf(got))
    largest = largest_finite(actual.dtype)
    got, want = (np.clip(values, -largest, largest) for values in (got, want))
    error = _relative_error(got, want)[is_judged]
    if not error.size or (error.mean() < bounds.threshold and error.max() < 10 * bounds.threshold):
        return None
    peer = native()
    cpu = _wide(peer) if peer is not None and peer.size == truth.size else want
    for rule, is_bad, cpu_count, least in _regions(got, want, cpu, is_judged, bounds):
        if is_bad.sum() > 2 * max(cpu_count, least):
            rule += f" (the golden in {actual.dtype} has {cpu_count:,})"
            return _worst(np.where(is_bad, _relative_error(got, want), 0), actual, truth, rule)
    return None


def _regions(
    got: Array, want: Array, cpu: Array, is_judged: Array, bounds: _Bounds
) -> list[tuple[str, Array, int, int]]:
    """For each: its rule, the bad elements, the CPU's count of them, and that count's floor."""
    limit = 10 * bounds.threshold
    is_small = is_judged & (np.abs(want) < bounds.small)
    is_cancelled = (
        is_judged & ~is_small & (np.maximum(np.abs(got), np.abs(want)) < bounds.cancellation)
    )
    is_ordinary = is_judged & ~is_small & ~is_cancelled
    far, cpu_far = (np.abs(values - want) > bounds.small_error for values in (got, cpu))
    off, cpu_off = (_relative_error(values, want) > limit for values in (got, cpu))
    relative = f"have a relative error over {limit:.3g}"
    regions = [
        (relative, is_ordinary, off, cpu_off, 0),
        (f"are under {bounds.cancellation:.3g} and {relative}", is_cancelled, off, cpu_off, 1),
        (f"are near zero and off by over {bounds.small_error:.3g}", is_small, far, cpu_far, 1),
    ]
    return [
        (rule, inside & ours, int((inside & theirs).sum()), least)
        for rule, inside, ours, theirs, least in regions
    ]


def _wide(tensor: Tensor) -> Array:
    return plain_values(tensor).astype(np.float64).ravel()


@np.errstate(all="ignore")
def _relative_error(values: Array, want: Array) -> Array:
    error: Array = np.abs(values - want) / (np.abs(want) + _NEVER_ZERO)
    return error


def _worst(errors: Array, actual: Tensor, truth: Tensor, rule: str) -> Mismatch:
    return mismatch_at(int(np.argmax(errors)), actual, truth, int(np.count_nonzero(errors)), rule)


def misplaced_indices(indices: Tensor, source: Tensor, values: Array, axis: int) -> Mismatch | None:
    """The indices must point at `values`, which have the source's rank."""
    places, data = plain_values(indices), plain_values(source)
    if places.size != values.size:
        return Mismatch(f"shape {list(places.shape)}, expected {list(values.shape)}")
    if outside := np.count_nonzero((places < 0) | (places >= data.shape[axis])):
        return Mismatch(f"{outside:,} indices are outside an axis of size {data.shape[axis]}")
    found = np.take_along_axis(data, places.reshape(values.shape), axis)
    wrong = np.count_nonzero((found != values) & ((found == found) | (values == values)))
    return (
        Mismatch(f"{wrong:,} of {places.size:,} indices point at other values") if wrong else None
    )
