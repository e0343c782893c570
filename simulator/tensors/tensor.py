"""Tensor: an array with the dtype and format that it has on the device."""

import math
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import DTYPES, DType, parse_dtype
from opsmith.registry.datatypes.formats import ND, UNBLOCKED, parse_format
from opsmith.registry.datatypes.layout_shapes import (
    BLOCKINGS,
    Shape,
    axis_order,
    blocked_shape,
    blocking,
    default_c0,
)
from opsmith.simulator.numerics import Array, convert_array, pack, packed_size, unpack
from opsmith.simulator.numerics.storage import code_dtype, dtype_of, numpy_dtype, storage_dtype
from opsmith.simulator.tensors.dlpack import HOST_DEVICE, from_dlpack, to_dlpack
from opsmith.simulator.tensors.layouts import block, unblock

# What numpy is given for a dtype that neither it nor ml_dtypes has, by kind.
STAND_INS = {"float": DTYPES["float32"], "complex": DTYPES["complex64"], "uint": DTYPES["uint8"]}


class Tensor:
    """An array with a dtype and a format. It shares the memory of the data that it is made from.

    `data` is a numpy array, anything with DLPack, or numbers. `dtype` is only needed where `data`
    is the unsigned codes of a dtype that numpy lacks. `format` says how `data` is already laid
    out; for a blocked one, `origin_shape` and `origin_format` say what it was cut from.
    """

    __slots__ = ("dtype", "format", "origin_format", "origin_shape", "storage")

    storage: Array  # values where numpy has the dtype, unsigned codes otherwise
    dtype: DType
    format: str
    origin_shape: Shape | None  # None for a blocked tensor that was given without one
    origin_format: str

    def __init__(
        self,
        data: object,
        dtype: object = None,
        format: str = ND,
        origin_shape: Iterable[int] | None = None,
        origin_format: str | None = None,
    ) -> None:
        if type(data) is np.ndarray and type(dtype) is DType and data.dtype == storage_dtype(dtype):
            self.storage, self.dtype = data, dtype
        else:
            self.storage, self.dtype = _read(data, None if dtype is None else parse_dtype(dtype))
        self.format = self.origin_format = ND if format == ND else parse_format(format)
        self.origin_shape = self.storage.shape
        if self.format not in UNBLOCKED:
            self.origin_format = parse_format(origin_format or ND)
            self.origin_shape = None if origin_shape is None else _shape(origin_shape)
            self._check_origin()

    def _check_origin(self) -> None:
        if self.origin_format not in UNBLOCKED:
            raise InputError(f"origin_format is {self.origin_format}; give a plain one, like NCHW")
        if self.origin_shape is None or self.format not in BLOCKINGS:
            return
        c0 = BLOCKINGS[self.format].c0 or max(self.shape[-1:], default=1) or 1
        expected = blocked_shape(self.origin_shape, self.origin_format, self.format, c0)
        if self.shape != expected:
            raise InputError(
                f"{self.origin_format} {list(self.origin_shape)} has shape {list(expected)} in "
                f"{self.format}, but the data has shape {list(self.shape)}"
            )

    @classmethod
    def from_bits(cls, codes: object, dtype: object, format: str = ND) -> "Tensor":
        """The inverse of `bits`: a new tensor from one unsigned code for each element."""
        target = parse_dtype(dtype)
        storage, unsigned = storage_dtype(target), code_dtype(target)
        array = _read_codes(codes)
        width = min(target.bits, 64)
        # Signed integers of the element's own size are bit patterns too.
        if array.size and array.itemsize * 8 != width:
            outside = [code for code in (array.min(), array.max()) if int(code) >> width]
            if outside:
                raise InputError(
                    f"{outside[0]} is not a code of {target}, whose codes are 0 to {2**width - 1}"
                )
        array = array.astype(unsigned, order="C")
        if storage.itemsize == unsigned.itemsize:
            return cls(array.view(storage), target, format)
        if array.shape[-1:] != (2,):
            raise InputError(f"{target} takes two codes for each element, along the last axis")
        return cls(array.view(storage)[..., 0], target, format)

    @classmethod
    def from_bytes(
        cls, data: Any, dtype: object, shape: Iterable[int] | None = None, format: str = ND
    ) -> "Tensor":
        """The inverse of `tobytes`. Without a shape, it has one axis and uses every byte."""
        target = parse_dtype(dtype)
        storage_dtype(target)  # refuses a dtype that has no values
        raw = np.frombuffer(data, np.uint8)
        sizes = (raw.size * 8 // target.bits,) if shape is None else _shape(shape)
        count = math.prod(sizes)
        if packed_size(count, target) != raw.size:
            raise InputError(
                f"{target}{list(sizes)} takes {packed_size(count, target):,} bytes, but there are "
                f"{raw.size:,}; check the dtype and the shape"
            )
        return cls(unpack(raw, target, count).reshape(sizes), target, format)

    @property
    def shape(self) -> Shape:
        return self.storage.shape

    @property
    def ndim(self) -> int:
        return self.storage.ndim

    @property
    def size(self) -> int:
        return self.storage.size

    @property
    def bits(self) -> Array:
        """Unsigned codes, one for each element; complex128 has two, along a new last axis."""
        unsigned = code_dtype(self.dtype)
        if unsigned.itemsize == self.storage.itemsize:
            return self.storage.view(unsigned)
        return self.storage[..., np.newaxis].view(unsigned)

    def tobytes(self) -> bytes:
        """The elements in row-major order, packed as on the device."""
        return pack(self.storage, self.dtype).tobytes()

    def with_storage(self, storage: Array, dtype: DType) -> "Tensor":
        """Other elements in this tensor's layout."""
        return Tensor(storage, dtype, self.format, self.origin_shape, self.origin_format)

    def to_format(self, format: str, *, c0: int | None = None) -> "Tensor":
        """A new tensor with the same elements in another layout.

        Blocked formats are padded with zeros, and `c0` overrides their innermost size. ND takes
        on the axis names of the format that it goes to: NCHW or NCDHW for a blocked one.
        """
        target = parse_format(format)
        if c0 is not None and (target in UNBLOCKED or not isinstance(c0, int) or c0 < 1):
            raise InputError(
                f"c0 is a positive integer for a blocked format, not {c0} for {target}"
            )
        if target == self.format and c0 is None:
            return self.with_storage(self.storage.copy(), self.dtype)
        plain, plain_format = self._without_blocks(), self.origin_format
        if plain_format == ND and self.format in BLOCKINGS and not BLOCKINGS[self.format].is_matrix:
            plain_format = BLOCKINGS[self.format].plain
        if target in UNBLOCKED:
            order = axis_order(plain_format, target, plain.ndim)
            return Tensor(plain.transpose(order).copy(), self.dtype, target)
        if c0 and blocking(target).c0 not in (None, c0):
            raise InputError(f"{target} fixes C0; leave c0 out, or use FRACTAL_NZ")
        blocked = block(plain, plain_format, target, c0 or default_c0(self.dtype, target))
        return Tensor(blocked, self.dtype, target, plain.shape, plain_format)

    def _without_blocks(self) -> Array:
        if self.format in UNBLOCKED:
            return self.storage
        if self.origin_shape is None:
            raise InputError(
                f"this {self.format} tensor does not say how much of it is padding; make it with "
                f"Tensor(data, format='{self.format}', origin_shape=...)"
            )
        return unblock(self.storage, self.format, self.origin_shape, self.origin_format)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        own_type = numpy_dtype(self.dtype)
        if own_type is not None:
            return np.array(self.storage.view(own_type), dtype, copy=copy)
        if copy is False:
            raise ValueError(f"numpy has no {self.dtype}, so its values are always a copy")
        values = convert_array(self.storage, self.dtype, STAND_INS[self.dtype.kind])
        return np.asarray(values, dtype)

    def __dlpack__(self, *, copy: bool | None = None, **options: Any) -> Any:
        return to_dlpack(self.storage, self.dtype, copy, **options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return HOST_DEVICE

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Tensor, (
            self.storage,
            self.dtype,
            self.format,
            self.origin_shape,
            self.origin_format,
        )

    def __repr__(self) -> str:
        values = np.array2string(np.asarray(self), separator=", ", prefix="Tensor(")
        format = "" if self.format == ND else f", format={self.format}"
        return f"Tensor({values}, dtype={self.dtype}{format})"


def as_tensor(data: object) -> Tensor:
    return data if isinstance(data, Tensor) else Tensor(data)


def _shape(sizes: Iterable[int]) -> Shape:
    try:
        shape = tuple(map(operator.index, sizes))
    except TypeError:
        raise InputError(f"a shape is a list of whole numbers, not {sizes!r}") from None
    if min(shape, default=0) < 0:
        raise InputError(f"the shape {list(shape)} has a negative size")
    return shape


def _read(data: object, stated: DType | None) -> tuple[Array, DType]:
    """The storage and dtype of any input. A stated dtype only names codes; it converts nothing."""
    array, dtype = _as_array(data)
    if dtype is None:
        dtype = dtype_of(array)
    if dtype is None:
        what = f"an array of {array.dtype}" if isinstance(data, np.ndarray) else type(data).__name__
        raise InputError(
            f"{what} is not a tensor of a dtype that opsmith has; give a Tensor, a numeric numpy "
            "array or anything with DLPack"
        )
    if not array.dtype.isnative:
        array = array.byteswap().view(array.dtype.newbyteorder())
    if stated is not None and stated is not dtype:
        if array.dtype != storage_dtype(stated):
            raise InputError(
                f"the data is {dtype}, not {stated}; use opsmith.convert to change its dtype, or "
                "Tensor.from_bits for codes"
            )
        dtype = stated
    storage = storage_dtype(dtype)
    if array.dtype is not storage:
        array = array.view(storage)
    # A byte of ml_dtypes may have anything in its unused bits.
    if dtype.bits < 8 and array.max(initial=0) >> dtype.bits:
        array = np.asarray(array & ((1 << dtype.bits) - 1))
    return array, dtype


def _as_array(data: Any) -> tuple[Array, DType | None]:
    if isinstance(data, np.ndarray):
        return np.asarray(data), None
    if isinstance(data, Tensor):
        return data.storage, data.dtype
    if hasattr(data, "__dlpack__"):
        return from_dlpack(data)
    try:
        return np.asarray(data), None
    except (TypeError, ValueError) as error:
        raise InputError(f"this {type(data).__name__} is not a tensor: {error}") from None


def _read_codes(codes: object) -> Array:
    array, _ = _as_array(codes)
    if array.dtype.kind == "f" and isinstance(codes, list | tuple):
        # numpy turns a list into floats if it is empty, or has codes on both sides of 2^63.
        exact = np.array(codes, object)
        if all(isinstance(code, int) and code >= 0 for code in exact.flat):
            return exact.astype(np.uint64)
    if array.dtype.kind not in "iub":
        raise InputError(f"codes are integers, not {array.dtype}; opsmith.convert takes values")
    return array
