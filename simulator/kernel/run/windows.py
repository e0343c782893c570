"""The elements of the unified buffer that one operand of an instruction covers."""

import copy

import numpy as np

from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.simulator.kernel.run.memory import Planes
from opsmith.simulator.kernel.run.trace import BLOCK_BYTES, BY_LANES, Operand, TraceRecord
from opsmith.simulator.numerics import Array, pack, packed_size, storage_dtype, unpack
from opsmith.simulator.numerics.storage import code_dtype


class Window:
    """An operand's values and junk bits, as flat arrays in the order of its lanes."""

    def __init__(self, unified: Planes, operand: Operand, index: Array | None = None) -> None:
        """`index` picks elements from the operand's address on; without it they are packed."""
        self.dtype: DType = DTYPES["uint8"] if operand.dtype.kind == "bool" else operand.dtype
        self.operand, self.index = operand, index
        self._extent = operand.elements if index is None else int(index.max(initial=-1)) + 1
        end = operand.address + packed_size(self._extent, self.dtype)
        self.data_bytes, self.junk_bytes, self._origins = (
            it[operand.address : end] for it in unified
        )
        # Packed elements of whole bytes are worked on in place.
        self.view: Array | None = None
        if index is None and self.dtype.bits >= 8:
            self.view = self.data_bytes.view(storage_dtype(self.dtype))

    @property
    def size(self) -> int:
        return self._extent if self.index is None else self.index.size

    def positions(self) -> Array:
        """Each element's address, in bits."""
        index = np.arange(self._extent) if self.index is None else self.index
        return np.asarray(self.operand.address * 8 + index * self.dtype.bits)

    def part(self, which: Array | slice) -> "Window":
        part = copy.copy(self)
        part.view = None
        part.index = (np.arange(self._extent) if self.index is None else self.index)[which]
        return part

    def values(self) -> Array:
        return self._read(self.data_bytes) if self.view is None else self.view

    def junk(self) -> Array:
        return self._read(self.junk_bytes).view(code_dtype(self.dtype))

    def write(self, values: Array) -> None:
        self._write(self.data_bytes, values)

    def define(self) -> None:
        if self.view is None:
            self._write(self.junk_bytes, np.zeros(1, storage_dtype(self.dtype)))
        else:
            self.junk_bytes.fill(0)

    def spoil(self, junk: Array, origin: int) -> None:
        """Sets the junk bits; a true stands for all of an element's."""
        code = code_dtype(self.dtype)
        if junk.dtype == np.bool_:
            junk = junk * code.type((1 << self.dtype.bits) - 1)
        self._write(self.junk_bytes, junk.view(storage_dtype(self.dtype)))
        if self.index is None:
            self._origins.fill(origin)
        else:
            for byte in range(max(self.dtype.bits // 8, 1)):
                self._origins[self.index * self.dtype.bits // 8 + byte] = origin

    def byte_of(self, element: int) -> int:
        return int(element if self.index is None else self.index[element]) * self.dtype.bits // 8

    def origin_of(self, element: int) -> int:
        return int(self._origins[self.byte_of(element)])

    def _read(self, plane: Array) -> Array:
        elements = unpack(plane, self.dtype, self._extent)
        return elements if self.index is None else elements[self.index]

    def _write(self, plane: Array, values: Array) -> None:
        elements = unpack(plane, self.dtype, plane.size * 8 // self.dtype.bits)
        elements[slice(self._extent) if self.index is None else self.index] = values
        if self.dtype.bits < 8:
            plane[:] = pack(elements, self.dtype)


def active_lanes(instruction: TraceRecord) -> Array:
    """The number of each lane that is worked on, counting on through the repeats."""
    if instruction.length != BY_LANES:
        return np.arange(instruction.length)
    per_repeat = instruction.lanes_per_repeat
    group = max(per_repeat // 128, 1)  # of lanes that share a bit of the mask
    lanes = [lane for lane in range(per_repeat) if instruction.mask >> lane // group & 1]
    return (np.arange(instruction.repeats)[:, None] * per_repeat + lanes).ravel()


def strided(operand: Operand, repeats: Array, lanes: Array) -> Array:
    """The index of each lane of each repeat, by the operand's strides."""
    block, within = np.divmod(lanes, BLOCK_BYTES * 8 // operand.bits)
    start = repeats * operand.repeat_stride + block * operand.block_stride
    return np.asarray(start * 8 // operand.bits + within)


def lane_window(unified: Planes, instruction: TraceRecord, operand: Operand) -> Window:
    """An operand with one element for each active lane."""
    if operand.elements == instruction.length != BY_LANES:
        return Window(unified, operand)
    lanes = active_lanes(instruction)
    if operand.elements != BY_LANES:  # the bits of Compare and Select
        return Window(unified, operand, lanes % operand.elements)
    index = strided(operand, *np.divmod(lanes, instruction.lanes_per_repeat))
    if np.array_equal(index, np.arange(index.size)):
        return Window(unified, operand._replace(elements=index.size))
    return Window(unified, operand, index)
