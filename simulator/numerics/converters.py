"""Cached conversions between storage arrays."""

import math
from functools import lru_cache

import numpy as np

from opsmith.registry.chips.cast_routes import CastStep, cast_route, default_rounding
from opsmith.registry.chips.model import ROUNDINGS, Chip
from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError, suggestion
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.simulator.numerics.chunks import CHUNK, for_each_chunk, for_each_share
from opsmith.simulator.numerics.loops import build_loop, is_one_pass
from opsmith.simulator.numerics.storage import Array, storage_dtype


class Converter:
    """A conversion that is ready to run. It never modifies or returns its input."""

    __slots__ = ("_dtype", "_is_one_pass", "_loop")

    def __init__(self, steps: tuple[CastStep, ...]) -> None:
        storage_dtype(steps[0].source)  # refuses a dtype that has no values
        self._dtype = storage_dtype(steps[-1].target)
        self._loop = build_loop(steps)
        self._is_one_pass = is_one_pass(steps)

    def __call__(self, array: Array, out: Array | None = None) -> Array:
        """Converts storage of any shape and strides, into `out` if it is given."""
        size = array.size
        if out is None:
            if size > CHUNK:
                check_size(array.shape, self._dtype.itemsize)
            out = np.empty(array.shape, self._dtype)
        elif not out.flags.c_contiguous or np.may_share_memory(array, out):
            out[...] = self(array)
            return out
        if size <= CHUNK:
            if size:
                self._loop(array.ravel(), out.ravel())
        elif self._is_one_pass:
            shaped = out.reshape(array.shape)
            for_each_share(array.shape, lambda at: self._loop(array[at], shaped[at]))
        else:
            self._run_in_chunks(array, out.reshape(array.shape))
        return out

    def _run_in_chunks(self, array: Array, out: Array) -> None:
        if array.flags.c_contiguous:
            array, out = array.ravel(), out.ravel()
        for_each_chunk(array.shape, lambda at: self._loop(array[at].ravel(), out[at].ravel()))


def check_size(shape: tuple[int, ...], itemsize: int) -> None:
    """Refuses a tensor that is past the limit, before it is allocated."""
    size = math.prod(shape) * itemsize
    if size > limits.TENSOR_BYTES:
        raise InputError(
            f"a tensor of shape {list(shape)} would take {size // limits.MIB:,} MiB, past the "
            f"limit of {limits.TENSOR_BYTES // limits.MIB:,} MiB; work on it in slices"
        )


@lru_cache(maxsize=256)
def _converter(steps: tuple[CastStep, ...]) -> Converter:
    return Converter(steps)


@lru_cache(maxsize=256)
def conversion(
    source: DType,
    target: DType,
    rounding: str | None = None,
    saturate: bool = False,
    nan_to_zero: bool = False,
) -> Converter:
    """The converter for one rounding, on no chip in particular."""
    if rounding is None:
        rounding = default_rounding(target)
    if rounding not in ROUNDINGS:
        raise InputError(f"unknown rounding '{rounding}'{suggestion(rounding, ROUNDINGS)}")
    if rounding == "hybrid" and target is not DTYPES["hifloat8"]:
        raise InputError(f"hybrid rounding exists only to hifloat8; for {target}, try rint")
    return _converter((CastStep(source, target, rounding, saturate, nan_to_zero),))


@lru_cache(maxsize=256)
def chip_conversion(source: DType, target: DType, chip: Chip) -> Converter:
    """The converter for the chip's Cast. From a dtype to itself it is a copy."""
    steps = cast_route(chip, source, target)
    return _converter(steps) if steps else conversion(source, target)


def convert_array(
    array: Array,
    source: DType,
    target: DType,
    rounding: str | None = None,
    saturate: bool = False,
    nan_to_zero: bool = False,
    out: Array | None = None,
) -> Array:
    return conversion(source, target, rounding, saturate, nan_to_zero)(array, out)


def chip_cast(
    array: Array, source: DType, target: DType, chip: Chip, out: Array | None = None
) -> Array:
    return chip_conversion(source, target, chip)(array, out)
