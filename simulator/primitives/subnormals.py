"""Instructions that treat subnormal operands and results as zero."""

from collections.abc import Callable, Container

import numpy as np

from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.simulator.numerics import Array

# The code of the smallest normal number, in the dtypes that these instructions have.
_SMALLEST_NORMAL = {
    DTYPES["float32"]: 1 << 23,
    DTYPES["float16"]: 1 << 10,
    DTYPES["bfloat16"]: 1 << 7,
}
_JUST_BELOW_ONE = np.nextafter(np.float32(1), np.float32(0))


@np.errstate(all="ignore", under="raise")
def _underflows(array: Array) -> bool:
    """Finds subnormals in one pass: shrinking one is never exact, so the processor flags it."""
    try:
        array * _JUST_BELOW_ONE
    except FloatingPointError:
        return True
    return False


def flushing(
    function: Callable[..., Array], dtype: DType, sides: Container[str]
) -> Callable[..., Array]:
    """`function` with its "operands", its "result" or both flushed."""
    if dtype not in _SMALLEST_NORMAL:
        return function
    normal, sign = _SMALLEST_NORMAL[dtype], 1 << (dtype.bits - 1)
    unsigned = np.dtype(f"u{dtype.bits // 8}")

    def suspect(array: Array) -> bool:
        if array.dtype == np.float32:
            return _underflows(array)
        return bool(np.any((array.view(unsigned) & (sign - 1)) - 1 < normal - 1))

    def flushed(array: Array) -> Array:
        codes = array.view(unsigned)
        return np.where(codes & (sign - 1) < normal, codes & sign, codes).view(array.dtype)

    def run(*arrays: Array, out: Array | None = None) -> Array:
        if out is not None:  # the operands may be needed twice, so they must outlive the result
            arrays = tuple(it.copy() if np.may_share_memory(it, out) else it for it in arrays)
        # Subnormals are rare, and looking for them is cheapest once the data is in the cache.
        result = np.asarray(function(*arrays, out=out))
        if "operands" in sides and any(map(suspect, arrays)):
            function(*map(flushed, arrays), out=result)
        if "result" in sides and suspect(result):
            result[...] = flushed(result)
        return result

    return run
