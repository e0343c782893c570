"""The records that a kernel sends to the machine. include/device/opsmith/abi.h lays them out."""

import struct
from enum import IntEnum
from typing import NamedTuple

from opsmith.registry.datatypes.dtypes import BY_CODE, DTYPES, DType

BY_LANES = -1
BLOCK_BYTES = 32

_HEAD = struct.Struct("=24sIiqqQQ4q")
_OPERAND = struct.Struct("=qqqiihhBxxx")  # the last bytes concern only the runtime
# The field that changes from tile to tile, and all the others as the key of a plan.
RECORD = struct.Struct(f"=q{_HEAD.size + 4 * _OPERAND.size}s")


class Role(IntEnum):
    UNUSED = 0
    READ = 1
    WRITTEN = 2
    UPDATED = 3
    INDEXED = 4
    COMPACTED = 5


class Operand(NamedTuple):
    address: int  # in the unified buffers; -1 for global memory
    elements: int
    repeat_stride: int
    block_stride: int
    buffer: int  # the site of its InitBuffer, or the index of its region
    dtype: DType
    bits: int
    role: Role


class TraceRecord(NamedTuple):
    name: str
    site: int
    lanes_per_repeat: int
    length: int  # in elements, or BY_LANES; for a copy, the bytes in a row
    repeats: int
    mask: int
    options: tuple[int, ...]
    operands: tuple[Operand, ...]  # the destination first


def decode(key: bytes) -> TraceRecord:
    name, site, per_repeat, length, repeats, low, high, *options = _HEAD.unpack_from(key)
    operands = tuple(_operand(*it) for it in _OPERAND.iter_unpack(key[_HEAD.size :]))
    text = name.rstrip(b"\0").decode()
    mask = high << 64 | low
    return TraceRecord(text, site, per_repeat, length, repeats, mask, tuple(options), operands)


def _operand(*fields: int) -> Operand:
    address, elements, repeat_stride, block_stride, buffer, code, bits, role = fields
    dtype = BY_CODE.get(code)
    if dtype is None or dtype.kind == "opaque":  # char or a struct: only its size is known
        dtype = DTYPES.get(f"uint{bits}", DTYPES["uint8"])
    return Operand(address, elements, repeat_stride, block_stride, buffer, dtype, bits, Role(role))
