"""How each dtype is held in numpy, and how it is packed on the device.

A *storage* array has one numpy element per element: numpy's own type where it has one, and
unsigned codes otherwise.
"""

import math
from functools import cache
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from opsmith.registry.common.errors import UnsupportedError
from opsmith.registry.datatypes.dtypes import DTYPES, DType

Array: TypeAlias = NDArray[Any]

_NATIVE = frozenset(np.dtype(code).name for code in "?bhiqBHIQefdFD")
_ML_DTYPES_NAMES = {
    "float8_e8m0": "float8_e8m0fnu",
    "float6_e3m2": "float6_e3m2fn",
    "float6_e2m3": "float6_e2m3fn",
    "float4_e2m1": "float4_e2m1fn",
}
# en_dtypes names its types as we do.
_BY_NUMPY_NAME = {
    spelling: dtype
    for name, dtype in DTYPES.items()
    if dtype.kind != "opaque"
    for spelling in (name, _ML_DTYPES_NAMES.get(name, name))
}


def is_native(dtype: DType) -> bool:
    """Whether numpy itself has the dtype, so that its storage holds values and not codes."""
    return dtype.name in _NATIVE


@cache
def code_dtype(dtype: DType) -> np.dtype[Any]:
    """The unsigned type of one element's bits. complex128 takes two of them."""
    return np.dtype(f"u{min(math.ceil(dtype.bits / 8), 8)}")


@cache
def storage_dtype(dtype: DType) -> np.dtype[Any]:
    if dtype.kind == "opaque":
        raise UnsupportedError(f"{dtype} can be declared, but the simulator has no values for it")
    return np.dtype(dtype.name) if is_native(dtype) else code_dtype(dtype)


@cache
def numpy_dtype(dtype: DType) -> np.dtype[Any] | None:
    """The type that numpy or the installed ml_dtypes has for a dtype, if either has one."""
    if is_native(dtype):
        return storage_dtype(dtype)
    scalar_type = getattr(ml_dtypes, _ML_DTYPES_NAMES.get(dtype.name, dtype.name), None)
    return None if scalar_type is None else np.dtype(scalar_type)


@cache
def _dtype_of_scalar(scalar_type: Any) -> DType | None:
    return _BY_NUMPY_NAME.get(np.dtype(scalar_type).name)


def dtype_of(array: Array) -> DType | None:
    """The dtype of an array of numpy, ml_dtypes or en_dtypes."""
    scalar_type: Any = array.dtype.type
    return _dtype_of_scalar(scalar_type)


def packed_size(count: int, dtype: DType) -> int:
    """The bytes that `count` elements take on the device."""
    return (count * dtype.bits + 7) // 8


def pack(storage: Array, dtype: DType) -> Array:
    """The device's bytes. Sub-byte elements fill each byte from its lowest bit."""
    flat = np.ascontiguousarray(storage).reshape(-1).view(np.uint8)
    if dtype.bits >= 8:
        return flat
    per_group, group_bytes = _group(dtype)
    groups = np.zeros((math.ceil(flat.size / per_group), group_bytes), np.uint8)
    for position in range(per_group):
        byte, shift = divmod(position * dtype.bits, 8)
        codes = flat[position::per_group]
        groups[: codes.size, byte] |= codes << shift
        if shift + dtype.bits > 8:
            groups[: codes.size, byte + 1] |= codes >> (8 - shift)
    return groups.reshape(-1)[: packed_size(flat.size, dtype)]


def unpack(data: Array, dtype: DType, count: int) -> Array:
    """The first `count` elements in an array of bytes: a view, unless they are sub-byte."""
    data = data[: packed_size(count, dtype)]
    if dtype.bits >= 8:
        return data.view(storage_dtype(dtype))
    per_group, group_bytes = _group(dtype)
    storage = np.empty(count, np.uint8)
    for position in range(per_group):
        byte, shift = divmod(position * dtype.bits, 8)
        codes = storage[position::per_group]
        codes[:] = data[byte::group_bytes][: codes.size] >> shift
        if shift + dtype.bits > 8:
            codes |= data[byte + 1 :: group_bytes][: codes.size] << (8 - shift)
    storage &= (1 << dtype.bits) - 1
    return storage


def _group(dtype: DType) -> tuple[int, int]:
    """The fewest elements that fill whole bytes, and those bytes."""
    bits = math.lcm(dtype.bits, 8)
    return bits // dtype.bits, bits // 8
