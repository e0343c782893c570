"""Tensors in .npy files, and in raw .bin files packed as on the device."""

import math
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.files import (
    atomic_file,
    is_input,
    path_inside,
    refuse_inputs,
    write_atomic,
)
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.simulator.numerics import Array, convert_array, is_native
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import STAND_INS, Tensor

# The numpy dtype that holds every value of the dtypes that numpy lacks, by kind.
_HOLDERS = STAND_INS | {"int": DTYPES["int8"]}


def plain_values(tensor: Tensor) -> Array:
    """The exact values, in a dtype of numpy's own."""
    if is_native(tensor.dtype):
        return tensor.storage
    return convert_array(tensor.storage, tensor.dtype, _HOLDERS[tensor.dtype.kind])


def tensor_text(name: str, tensor: Tensor) -> str:
    """The dtype, shape and values, cut short where there are many."""
    format = "" if tensor.format == "ND" else f"@{tensor.format}"
    head = f"{name}: {tensor.dtype}{format}{list(tensor.shape)} = "
    return head + np.array2string(
        plain_values(tensor),
        threshold=64,
        max_line_width=100,
        separator=", ",
        prefix=head,
        formatter={"float_kind": str, "int": str},
    )


def tensor_json(tensor: Tensor) -> dict[str, object]:
    """Values that JSON has no number for are text. A large tensor's are left out."""
    described = {"dtype": tensor.dtype.name, "shape": list(tensor.shape), "format": tensor.format}
    if tensor.size > limits.JSON_ELEMENTS:
        return dict(described)
    values = plain_values(tensor).ravel().tolist()
    is_number = [not isinstance(it, complex) and math.isfinite(it) for it in values]
    return {
        **described,
        "values": [it if ok else str(it) for it, ok in zip(values, is_number, strict=True)],
    }


def save_tensors(
    tensors: Mapping[str, Tensor], folder: Path, keep: Collection[Path] = ()
) -> list[Path]:
    """Write <name>.npy for each, and <name>.bin too where .npy has no such dtype.

    Nothing is written if that would replace one of the files to keep. The .bin that went with a
    replaced .npy is removed.
    """
    files = [
        (path_inside(folder, f"{name}{suffix}"), tensor)
        for name, tensor in tensors.items()
        for suffix in ((".npy",) if is_native(tensor.dtype) else (".npy", ".bin"))
    ]
    refuse_inputs((path for path, _ in files), keep)
    for path, tensor in files:
        raw = path.with_suffix(".bin")
        if is_native(tensor.dtype) and _is_saved_pair(path, raw) and not is_input(raw, keep):
            raw.unlink()
        if path.suffix == ".bin":
            write_atomic(path, tensor.tobytes())
        else:
            with atomic_file(path) as file:
                np.save(file, plain_values(tensor), allow_pickle=False)
    return [path for path, _ in files]


def _is_saved_pair(npy: Path, raw: Path) -> bool:
    """Whether the two files hold one tensor, as `save_tensors` leaves them."""
    if not (npy.is_file() and raw.is_file()):
        return False
    try:
        values = load_tensor(npy)
    except InputError:
        return False
    for dtype in DTYPES.values():
        if not is_native(dtype) and _HOLDERS.get(dtype.kind) is values.dtype:
            with suppress(InputError):
                held = plain_values(load_tensor(raw, dtype, values.shape))
                if held.tobytes() == values.storage.tobytes():
                    return True
    return False


def load_tensor(
    path: Path, dtype: DType | None = None, shape: Iterable[int] | None = None
) -> Tensor:
    """A .npy file, or any other as raw bytes. Nothing is unpickled, and nothing is rounded."""
    try:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size > limits.TENSOR_BYTES:
                raise InputError(f"larger than the limit of {limits.TENSOR_BYTES:,} bytes")
            if path.suffix.lower() == ".npy":
                return _as_dtype(_read_npy(file), dtype)
            if dtype is None:
                raise InputError(f"a raw file needs its dtype and shape: {path}:float16:2x3")
            return Tensor.from_bytes(file.read(), dtype, shape)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}; check the path") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_npy(file: BinaryIO) -> Array:
    npy = np.lib.format
    try:
        is_first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, is_fortran, dtype = read_header(file)
    except Exception as error:  # numpy lets tokenizer and syntax errors through
        raise InputError(f"not a valid .npy file ({error}); write it with numpy.save") from None
    if dtype.hasobject:
        raise InputError("holds pickled objects, which are never loaded; save a numeric array")
    needed = math.prod(shape) * dtype.itemsize
    available = os.fstat(file.fileno()).st_size - file.tell()
    if needed > available:
        raise InputError(f"cut short: {needed:,} bytes are declared but {available:,} follow")
    try:
        array = np.fromfile(file, dtype, math.prod(shape))
        return array.reshape(shape, order="F" if is_fortran else "C")
    except (ValueError, OverflowError) as error:
        raise InputError(f"not a valid .npy file ({error}); write it with numpy.save") from None


def _as_dtype(array: Array, dtype: DType | None) -> Tensor:
    if array.dtype.kind == "V" and array.dtype.names is None and array.itemsize in (1, 2):
        # numpy saves the types of ml_dtypes without their names. Only bfloat16 has two bytes.
        if dtype is None and array.itemsize == 1:
            raise InputError("does not say its dtype; add it, as in file.npy:float8_e4m3fn")
        return Tensor.from_bits(array.view(f"u{array.itemsize}"), dtype or "bfloat16")
    tensor = Tensor(array)
    if dtype is None or dtype is tensor.dtype:
        return tensor
    if array.dtype.kind == "u" and not is_native(dtype):
        return Tensor.from_bits(array, dtype)
    converted = convert(tensor, dtype)
    if not np.array_equal(plain_values(converted), array, equal_nan=True):
        raise InputError(
            f"its {tensor.dtype} values are not all exact in {dtype}; Cast them on reference"
        )
    return converted
