"""DLPack in and out, including the narrow floats that numpy refuses."""

import ctypes
from typing import Any

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.simulator.numerics import Array, is_native

HOST_DEVICE = 1, 0
_UNSIGNED = 1
# By DLDataTypeCode and bits.
_NARROW_TYPES = {
    (4, 16): DTYPES["bfloat16"],
    (5, 32): DTYPES["complex32"],
    (10, 8): DTYPES["float8_e4m3fn"],
    (11, 8): DTYPES["float8_e4m3fnuz"],
    (12, 8): DTYPES["float8_e5m2"],
    (13, 8): DTYPES["float8_e5m2fnuz"],
    (14, 8): DTYPES["float8_e8m0"],
}
_TYPE_CODES = {dtype: code for (code, _), dtype in _NARROW_TYPES.items()}
# Where the DLTensor is in each kind of capsule, by the capsule's name.
_HEADER_OFFSETS = {b"dltensor": 0, b"dltensor_versioned": 32}


class _Header(ctypes.Structure):
    """The start of a DLTensor."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
    )


_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _header_in(capsule: Any) -> _Header:
    name = _capsule_name(capsule)
    return _Header.from_address(_capsule_pointer(capsule, name) + _HEADER_OFFSETS[name])


class _AsCodes:
    """An exporter that relabels a narrow float as unsigned codes, and notes what it was."""

    def __init__(self, exporter: Any) -> None:
        self._exporter = exporter
        self.dtype: DType | None = None

    def __dlpack__(self, **options: object) -> Any:
        capsule = self._exporter.__dlpack__(**options)
        header = _header_in(capsule)
        self.dtype = _NARROW_TYPES.get((header.code, header.bits))
        if self.dtype:
            header.code = _UNSIGNED
        return capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return HOST_DEVICE


def from_dlpack(exporter: Any) -> tuple[Array, DType | None]:
    """A view of the exporter's memory, and its dtype if the view holds codes and not values."""
    if hasattr(exporter, "resolve_neg"):
        # torch refuses to export a gradient or a pending conjugate, and drops a pending negation.
        exporter = exporter.detach().resolve_conj().resolve_neg()
    try:
        return np.from_dlpack(exporter), None
    except (BufferError, RuntimeError, TypeError, ValueError):
        as_codes = _AsCodes(exporter)
    try:
        return np.from_dlpack(as_codes), as_codes.dtype
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(
            f"this {type(exporter).__name__} cannot be read through DLPack ({error}); "
            "give a dense tensor in host memory, with one element to a byte or more"
        ) from None


def to_dlpack(storage: Array, dtype: DType, copy: bool | None, **options: Any) -> Any:
    """A capsule. `copy` and `options` are the arguments of `__dlpack__`."""
    if not is_native(dtype) and dtype not in _TYPE_CODES:
        raise BufferError(
            f"{dtype} cannot be exported through DLPack; take numpy.asarray(tensor) or tensor.bits"
        )
    # torch takes no negative stride, and would write to memory that is marked as read-only.
    is_forward = all(it >= 0 and it % storage.itemsize == 0 for it in storage.strides)
    can_share = is_forward and storage.flags.aligned and (storage.flags.writeable or copy is False)
    if not can_share and copy is False:
        raise BufferError("this tensor's strides or alignment need a copy; leave out copy=False")
    array: Any = storage if can_share and not copy else storage.copy()
    capsule = array.__dlpack__(**{name: it for name, it in options.items() if it is not None})
    if dtype in _TYPE_CODES:
        _header_in(capsule).code = _TYPE_CODES[dtype]
    return capsule
