"""The public conversion between dtypes."""

from opsmith.registry.datatypes.dtypes import parse_dtype
from opsmith.simulator.numerics import convert_array
from opsmith.simulator.tensors.tensor import Tensor, as_tensor


def convert(
    x: object,
    dtype: object,
    rounding: str | None = None,
    saturate: bool = False,
    nan_to_zero: bool = False,
) -> Tensor:
    """A new tensor of `dtype`, with each element of `x` rounded once and no chip involved.

    `rounding` is rint, floor, ceil, round, trunc, odd or, to hifloat8 only, hybrid. The default
    is rint; round to hifloat8; trunc to an integer.

    To an integer, NaN gives 0 and an infinity gives the limit. Finite overflow clamps with
    `saturate` and wraps without.

    To a float, overflow follows IEEE 754, with NaN where the type has no infinity. `saturate`
    turns overflow and infinities into the largest finite value, and `nan_to_zero` turns NaN
    into 0. A type with neither infinity nor NaN always does both. The sign of zero is kept where
    the type has one.
    """
    tensor, target = as_tensor(x), parse_dtype(dtype)
    if rounding is not None:
        rounding = str(rounding).lower().removeprefix("cast_")
    storage = convert_array(
        tensor.storage, tensor.dtype, target, rounding, bool(saturate), bool(nan_to_zero)
    )
    return tensor.with_storage(storage, target)
