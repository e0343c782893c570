"""Reads DLPack tensors, including the narrow floats that numpy's importer refuses."""

import ctypes
from typing import Any

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.simulator.numerics import Array

_CPU = 1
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


class _Header(ctypes.Structure):
    """The start of a DLManagedTensor."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
    )


_header_in = ctypes.PYFUNCTYPE(ctypes.POINTER(_Header), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _AsCodes:
    """An exporter that relabels a narrow float as unsigned codes, and notes what it was."""

    def __init__(self, exporter: Any) -> None:
        self._exporter = exporter
        self.dtype: DType | None = None

    def __dlpack__(self, **_: object) -> Any:
        capsule = self._exporter.__dlpack__()
        header = _header_in(capsule, b"dltensor").contents
        self.dtype = _NARROW_TYPES.get((header.code, header.bits))
        if self.dtype:
            header.code = _UNSIGNED
        return capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CPU, 0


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
