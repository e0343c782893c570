"""Reading a model, with or without its weights."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import onnx
from google.protobuf.message import DecodeError
from onnx import numpy_helper

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.common.files import path_inside
from opsmith.registry.common.text import StrPath
from opsmith.registry.datatypes.dtypes import BY_ONNX_CODE, DType
from opsmith.simulator.tensors.tensor import Tensor

ModelSource = StrPath | bytes | onnx.ModelProto

_SMALL_FIELD = 4096  # bytes; anything up to this is kept whole, weights or not
_VARINT, _LENGTH_PREFIXED = 0, 2  # protobuf's wire types
_FIXED_SIZES = {1: 8, 5: 4}


@dataclass(frozen=True)
class Model:
    proto: onnx.ModelProto
    path: Path | None = None

    def tensor(self, proto: onnx.TensorProto) -> Tensor:
        """The data of an initializer or an attribute, from wherever it is kept."""
        dtype = onnx_dtype(proto.data_type)
        if dtype.kind == "opaque":
            raise UnsupportedError(f"'{proto.name}' is a tensor of {dtype}, which no chip has")
        try:
            if proto.data_location == onnx.TensorProto.EXTERNAL:
                raw = self._external_bytes(proto)
                proto = onnx.TensorProto(
                    name=proto.name, data_type=proto.data_type, dims=proto.dims, raw_data=raw
                )
            return Tensor(numpy_helper.to_array(proto))
        except (ValueError, TypeError, OverflowError) as error:
            raise InputError(
                f"the data of '{proto.name}' is not {dtype}{list(proto.dims)} ({error}); "
                "the model or its external data is cut short or damaged"
            ) from None

    def external_files(self) -> list[Path]:
        """The files beside the model that hold its weights."""
        graph = self.proto.graph
        tensors = [*graph.initializer, *(it.t for node in graph.node for it in node.attribute)]
        entries = (entry for tensor in tensors for entry in tensor.external_data)
        names = {entry.value for entry in entries if entry.key == "location"}
        return [self.path.parent / name for name in names] if self.path else []

    def _external_bytes(self, proto: onnx.TensorProto) -> bytes:
        entries = {entry.key: entry.value for entry in proto.external_data}
        location = entries.get("location", "")
        kept = f"'{proto.name}' is external data, kept in '{location}'"
        if self.path is None:
            raise InputError(f"{kept}; give the model's path, or load it with its data")
        # A download cache links the model and its data to files that sit side by side elsewhere.
        path = Path(os.path.realpath(self.path.parent / location))
        if path.parent != Path(os.path.realpath(self.path)).parent:
            path = path_inside(self.path.parent, location)
        try:
            with path.open("rb") as file:
                start = file.seek(int(entries.get("offset", 0)))
                rest = os.fstat(file.fileno()).st_size - start
                return file.read(min(int(entries.get("length", rest)), rest))
        except OSError as error:
            raise InputError(f"{kept}: {error.strerror}; put it beside {self.path}") from None


def onnx_dtype(code: int) -> DType:
    if code not in BY_ONNX_CODE:
        raise UnsupportedError(f"opsmith has no dtype for ONNX's code {code}")
    return BY_ONNX_CODE[code]


def read_model(source: ModelSource, *, weights: bool = True) -> Model:
    """Without `weights`, a file's large tensors keep only their name, dtype and shape."""
    if not isinstance(source, str | os.PathLike | bytes | onnx.ModelProto):
        raise InputError(f"the model is a {type(source).__name__}; give a path or a ModelProto")
    path = None if isinstance(source, bytes | onnx.ModelProto) else Path(source)
    damaged = f"{path or 'the model'}: not an ONNX model, or cut short; export or download it again"
    try:
        content: Any = _read_file(path, weights) if path else source
        proto = onnx.ModelProto.FromString(content) if isinstance(content, bytes) else content
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}; check the path") from None
    except DecodeError:
        raise InputError(damaged) from None
    if not (proto.graph.output and proto.opset_import):
        raise InputError(f"{damaged} (it has no graph outputs, or imports no opset)")
    return Model(proto, path)


def _read_file(path: Path, weights: bool) -> bytes:
    with path.open("rb") as file:
        if weights:
            return file.read()
        return b"".join(_skim(file, os.fstat(file.fileno()).st_size, onnx.ModelProto.DESCRIPTOR))


def _skim(file: BinaryIO, end: int, message: Any, depth: int = 0) -> Iterator[bytes]:
    """A protobuf message's bytes, seeking past the large fields of its tensors."""
    while file.tell() < end:
        key = _read_varint(file)
        if key & 7 == _VARINT:
            yield _varint(key) + _varint(_read_varint(file))
            continue
        if key & 7 in _FIXED_SIZES:
            yield _varint(key) + file.read(_FIXED_SIZES[key & 7])
            continue
        size = _read_varint(file)
        if key & 7 != _LENGTH_PREFIXED or file.tell() + size > end or depth > limits.NESTING:
            raise DecodeError
        field = message.fields_by_number.get(key >> 3)
        if size > _SMALL_FIELD and message is onnx.TensorProto.DESCRIPTOR:
            file.seek(size, os.SEEK_CUR)
            continue
        if size > _SMALL_FIELD and field and field.message_type:
            body = b"".join(_skim(file, file.tell() + size, field.message_type, depth + 1))
        else:
            body = file.read(size)
        yield _varint(key) + _varint(len(body)) + body


def _read_varint(file: BinaryIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        if not (byte := file.read(1)):
            break
        value |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return value
    raise DecodeError


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)
