"""Instructions that treat subnormal operands and results as zero."""

from collections.abc import Callable

import numpy as np

from opsmith.registry.dtypes import DTYPES, DType
from opsmith.simulator.numerics import Array

# The code of the smallest normal number, in the dtypes that these instructions have.
_SMALLEST_NORMAL = {
    DTYPES["float32"]: 1 << 23,
    DTYPES["float16"]: 1 << 10,
    DTYPES["bfloat16"]: 1 << 7,
}


def flushing(function: Callable[..., Array], dtype: DType) -> Callable[..., Array]:
    if dtype not in _SMALLEST_NORMAL:
        return function
    normal, sign = _SMALLEST_NORMAL[dtype], 1 << (dtype.bits - 1)
    signed, unsigned = (np.dtype(f"{kind}{dtype.bits // 8}") for kind in "iu")
    least = np.minimum.reduce

    def flush(array: Array) -> Array:
        # Subnormals are rare, so looking must be cheap. The least signed code is the negative
        # number nearest zero, if there is one, and the least unsigned code is the positive one.
        codes = array.view(unsigned)
        lowest = int(least(array.view(signed), None, initial=normal))
        if lowest >= normal or (normal - sign <= lowest < 0 and least(codes, None) >= normal):
            return array
        doubled = np.asarray(codes + codes)  # without the sign
        doubled -= 1  # and with zero as the largest code
        if least(doubled, None) >= 2 * normal - 1:
            return array
        return np.where(doubled < 2 * normal - 1, codes & sign, codes).view(array.dtype)

    def run(*arrays: Array, out: Array | None = None) -> Array:
        result = np.asarray(function(*(flush(np.asarray(array)) for array in arrays), out=out))
        flushed = flush(result)
        if flushed is not result:
            result[...] = flushed
        return result

    return run
