"""Comparing a result with what was expected, by the vendor's tolerances."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from opsmith.registry.compute import plain
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.float_formats import part_dtype
from opsmith.simulator.numerics import Array
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import plain_values
from opsmith.simulator.testing.case import CaseTolerance


class Tolerance(NamedTuple):
    rtol: float
    atol: float
    cap: float = np.inf  # on the error of the elements that miss
    miss_share: float = 0.01


# CANN's mixed standard for operators. It leaves out float64 and hifloat8, so those two are ours.
# Every dtype that is not here is compared exactly.
TOLERANCES = {
    "float64": Tolerance(2**-36, 2**-42, 1e-9),
    "float32": Tolerance(2**-10, 2**-16, 0.01),
    "float16": Tolerance(2**-9, 2**-9, 0.1),
    "bfloat16": Tolerance(2**-6, 2**-6, 1),
    "float8_e4m3fn": Tolerance(2**-2, 2**-4, 1),
    "float8_e5m2": Tolerance(2**-1, 2**-3, 0.1),
    "hifloat8": Tolerance(2**-2, 2**-4, 1),
}
EXACT = Tolerance(0, 0, 0, 0)
_ORDINARY_SCALE = 0.25  # the table's atol and cap suit outputs of this size and above
_LOST = 16  # times rtol: the relative error that is worth a warning


@dataclass(frozen=True)
class Mismatch:
    text: str
    worst: dict[str, Any] | None = None

    def of_output(self, name: str) -> "Mismatch":
        return Mismatch(f"{name}: {self.text}", {"output": name, **(self.worst or {})})


def usual_tolerance(dtype: DType) -> Tolerance:
    return TOLERANCES.get(_real(dtype).name, EXACT)


def _real(dtype: DType) -> DType:
    return part_dtype(dtype) if dtype.kind == "complex" else dtype


def scaled_tolerance(expected: Tensor) -> Tolerance:
    """The usual one, with its absolute parts narrowed to the size of a small output."""
    usual = usual_tolerance(expected.dtype)
    if usual is EXACT:
        return usual
    sizes = np.abs(plain_values(expected))
    sizes = sizes[np.isfinite(sizes)].astype(np.float64)
    peak = sizes.max(initial=0)
    if peak == 0:
        return usual
    factor = min(float(peak * np.sqrt(np.mean((sizes / peak) ** 2))) / _ORDINARY_SCALE, 1)
    step = plain.tiny(_real(expected.dtype)) * plain.eps(_real(expected.dtype))  # of subnormals
    return usual._replace(atol=max(usual.atol * factor, step), cap=max(usual.cap * factor, step))


def chosen_tolerance(
    default: Tolerance, dtype: DType, rtol: float | None, atol: float | None
) -> Tolerance:
    """With the user's figures. One that is tighter than the default holds for every element."""
    if dtype.kind == "bool":
        return default
    chosen = default._replace(
        rtol=default.rtol if rtol is None or dtype.is_integer else rtol,
        atol=default.atol if atol is None else atol,
    )
    is_tighter = chosen.rtol < default.rtol or chosen.atol < default.atol
    return chosen._replace(miss_share=0) if is_tighter else chosen


def relative_tolerance(dtype: DType) -> Tolerance:
    """Outside it, a value has lost digits, however small it is. Only for a dtype of TOLERANCES."""
    return Tolerance(_LOST * usual_tolerance(dtype).rtol, plain.tiny(_real(dtype)))


def _errors(actual: Tensor, expected: Tensor) -> tuple[Array, Array]:
    """Each element's error, infinite where NaN or infinity differs, and its expected size."""
    got, want = plain_values(actual).ravel(), plain_values(expected).ravel()
    if got.dtype.kind in "biu":
        error = np.abs(got.astype(np.float64) - want.astype(np.float64))
        return np.where(got == want, 0, np.maximum(error, 1)), np.zeros(got.shape)
    wide = np.result_type(got.dtype, np.float32)
    with np.errstate(all="ignore"):
        error, size = np.abs(got.astype(wide) - want), np.abs(want.astype(wide))
        odd = np.flatnonzero(~np.isfinite(error))
        same = (got[odd] == want[odd]) | (np.isnan(got[odd]) & np.isnan(want[odd]))
        error[odd], size[odd] = np.where(same, 0, np.inf), 0
    return error, np.minimum(size, np.finfo(size.dtype).max)


def misses(actual: Tensor, expected: Tensor, tolerance: Tolerance) -> Array:
    """Which elements are outside the tolerance, flat."""
    error, size = _errors(actual, expected)
    outside: Array = error > tolerance.atol + tolerance.rtol * size
    return outside


def compare(
    actual: Tensor,
    expected: Tensor,
    tolerance: Tolerance,
    own: CaseTolerance | None = None,
    excused: Array | None = None,
) -> Mismatch | None:
    """What is wrong, if anything. The two tensors have the same dtype and size.

    `own`, from a case file, can only widen the tolerance.
    """
    if np.array_equal(actual.storage.ravel(), expected.storage.ravel()):
        return None
    error, size = _errors(actual, expected)
    if excused is not None:
        error[excused] = 0
    tolerances = [tolerance]
    if own and usual_tolerance(actual.dtype) is not EXACT:
        tolerances.insert(
            0, Tolerance(own.rtol, own.atol, np.finfo(error.dtype).max, own.miss_share)
        )
    for rtol, atol, cap, miss_share in tolerances:
        allowed = atol + rtol * size
        outside = error > allowed
        count = int(np.count_nonzero(outside))
        if count <= miss_share * error.size and not (error[outside] > cap).any():
            return None
    with np.errstate(over="ignore"):
        place = int(np.argmax(error / allowed if atol else error))
    rule = f"are outside rtol {rtol:.3g}, atol {atol:.3g}" if rtol or atol else "differ"
    return mismatch_at(place, actual, expected, count, rule)


def mismatch_at(place: int, actual: Tensor, expected: Tensor, count: int, rule: str) -> Mismatch:
    """`count` elements break a rule, and the worst is at the flat index `place`."""
    worst = {
        "index": [int(it) for it in np.unravel_index(place, actual.shape)],
        **_element("actual", actual, place),
        **_element("expected", expected, place),
    }
    return Mismatch(
        f"{count:,} of {actual.size:,} {actual.dtype} elements {rule}; worst at {worst['index']}: "
        f"got {worst['actual']} ({worst['actual_bits']}), "
        f"expected {worst['expected']} ({worst['expected_bits']})",
        worst,
    )


def _element(name: str, tensor: Tensor, place: int) -> dict[str, str]:
    one = Tensor(tensor.storage.ravel()[place : place + 1], tensor.dtype)
    digits = -(-min(tensor.dtype.bits, 64) // 4)
    bits = " ".join(f"0x{int(code):0{digits}X}" for code in one.bits.flat)
    return {name: str(plain_values(one)[0]), f"{name}_bits": bits}
