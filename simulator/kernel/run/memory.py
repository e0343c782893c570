"""The memory that the kernel's process and the machine share.

Beside each byte of data are its junk bits, set while it holds nothing that the kernel put there,
and the number of the read that the junk came through (0 while nothing has read it).
"""

import mmap
import os
import struct
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.limits import MIB
from opsmith.registry.dispatch.resolve import Call
from opsmith.registry.model.definition import InitValue, Port
from opsmith.simulator.evaluate.inputs import Described
from opsmith.simulator.kernel.build.tiling import Tiling
from opsmith.simulator.kernel.run.host import Ports
from opsmith.simulator.numerics import Array, check_size, pack, packed_size, unpack
from opsmith.simulator.primitives import constant
from opsmith.simulator.tensors.tensor import Tensor

ALL_JUNK = 0xFF
# Between regions. It costs only addresses, and an overrun lands in no other tensor.
_GAP = 64 * MIB
# Copying a large input to shared memory takes as long as the run, and few kernels need it there.
_WITHHELD_BYTES = 4 * MIB
_SPARE_TILING_BYTES = 4096  # a kernel may read a larger struct than the host filled


class Planes(NamedTuple):
    data: Array
    junk: Array
    origin: Array


@dataclass(eq=False)
class Region:
    """One tensor, table or workspace in global memory."""

    name: str
    size: int
    content: Array | None  # None: it starts as poison
    is_workspace: bool = False
    is_withheld: bool = False  # the machine reads `content` itself, and the kernel cannot
    start: int = 0
    has_junk: bool = False  # until then the junk bits are not looked at, and take no memory


class Layout:
    """Where a call's tensors go, and which of them are the entry's arguments."""

    def __init__(self, call: Call, inputs: Ports, outputs: Ports, tiling: Tiling) -> None:
        chip = call.chip
        self.blocks = tiling.block_dim
        self.slots = min(self.blocks, max(chip.kernel_cores, 1))
        # A slot is larger than the unified buffer, so that a run can go on after an overflow.
        self.slot_bytes = _round_up(max(8 * chip.ub_size, MIB), MIB)
        self.regions: list[Region] = []
        self.pointers: list[int] = []
        self.size = 3 * self.slots * self.slot_bytes + _GAP

        given = {
            port.name: self._tensors("input", port, tensors, False)
            for port, tensors in zip(call.inputs, inputs, strict=True)
        }
        self.outputs = [
            given.get(port.name) or self._tensors("output", port, tensors, tiling.clears_outputs)
            for port, tensors in zip(call.outputs, outputs, strict=True)
        ]
        results = {region for port in self.outputs for region in port}
        for region in (it for port in given.values() for it in port if it not in results):
            region.is_withheld = region.size >= _WITHHELD_BYTES
        ports = zip((*call.inputs, *call.outputs), (*inputs, *outputs), strict=True)
        self.arguments = [
            self._argument(port, tensors, regions)
            for (port, tensors), regions in zip(
                ports, (*given.values(), *self.outputs), strict=True
            )
        ]
        # Many projects ask only for their own part, and get away with it on the chip.
        reserved = chip.system_workspace if tiling.workspace >= chip.system_workspace else 0
        self.system = self._add(Region("the system workspace", chip.system_workspace, _bytes(b"")))
        self.workspace = self._add(Region("the workspace", tiling.workspace - reserved, None, True))
        size = len(tiling.data) + _SPARE_TILING_BYTES
        data = self._add(Region("the tiling data", size, _bytes(tiling.data)))
        self.arguments += [self.workspace.start, data.start]

    def share_everything(self) -> bool:
        """For a kernel that reaches into its inputs itself. Whether any had been withheld."""
        withheld = [region for region in self.regions if region.is_withheld]
        for region in withheld:
            region.is_withheld = False
        return bool(withheld)

    def _add(self, region: Region) -> Region:
        check_size((region.size,), 1)
        region.start = self.size
        self.size = _round_up(self.size + region.size + _GAP, MIB)
        self.regions.append(region)
        return region

    def _tensors(
        self, side: str, port: Port, tensors: Sequence[Described], cleared: bool
    ) -> list[Region]:
        regions = []
        for index, tensor in enumerate(tensors):
            count = int(np.prod(tensor.shape, dtype=object))
            check_size(tensor.shape, max(tensor.dtype.bits // 8, 1))
            content: Array | None
            if isinstance(tensor, Tensor):
                content = pack(tensor.storage, tensor.dtype)
            else:
                content = _initial_content(port, tensor, count, cleared)
            name = f"{side} '{port.name}'" + (f"[{index}]" if port.kind == "dynamic" else "")
            regions.append(self._add(Region(name, packed_size(count, tensor.dtype), content)))
        return regions

    def _argument(self, port: Port, tensors: Sequence[Described], regions: list[Region]) -> int:
        if port.kind != "dynamic":
            return regions[0].start if regions else -1
        words = [
            word
            for index, tensor in enumerate(tensors)
            for word in (index << 32 | len(tensor.shape), *tensor.shape)
        ]
        first = 8 * (1 + len(words))
        words = [first, *words, *(region.start for region in regions)]
        content = _bytes(struct.pack(f"={len(words)}Q", *words))
        table = self._add(Region(f"the list '{port.name}'", content.size, content))
        self.pointers += range(table.start + first, table.start + table.size, 8)
        return table.start


class Memory:
    """A layout, filled in. Use it in a `with` statement."""

    def __init__(self, layout: Layout, poison: int) -> None:
        self.layout, self.poison = layout, poison
        self.file = _anonymous_file()
        try:
            os.ftruncate(self.file, layout.size)
            for region in layout.regions:
                self._fill(region)
            whole = np.frombuffer(mmap.mmap(self.file, layout.size), np.uint8)
        except OSError as error:
            os.close(self.file)
            raise InputError(
                f"there is no room for the kernel's tensors: {error.strerror}; use smaller ones"
            ) from None
        self.unified = Planes(*whole[: 3 * layout.slots * layout.slot_bytes].reshape(3, -1))
        self.planes = [_planes(region, whole) for region in layout.regions]

    def __enter__(self) -> "Memory":
        return self

    def __exit__(self, *error: object) -> None:
        os.close(self.file)

    def _fill(self, region: Region) -> None:
        """Writing to the file is twice as fast as faulting its pages in one at a time."""
        region.has_junk = region.content is None
        if region.is_withheld:
            return
        if region.content is not None:
            self._write(region.content, region.start)
            return
        chunk = np.full(min(region.size, MIB), self.poison, np.uint8)
        for offset in range(0, region.size, MIB):
            self._write(chunk[: region.size - offset], region.start + offset)

    def _write(self, content: Array, offset: int) -> None:
        done = 0
        while done < content.size:
            done += os.pwrite(self.file, content[done:].data, offset + done)

    def setup(self, chip: Chip, trace_file: int, reply_file: int) -> bytes:
        """The numbers that readSetup in runtime/kernel_main.cpp takes."""
        layout = self.layout
        numbers = [trace_file, reply_file, self.file, layout.size]
        numbers += [layout.blocks, layout.slots, layout.slot_bytes, chip.ub_size]
        numbers += [chip.select_scratch, chip.event_ids, self.poison]
        numbers += [layout.workspace.start, layout.system.start, len(layout.regions)]
        for region in layout.regions:
            numbers += [region.start, region.size, region.content is None, region.is_workspace]
            numbers.append(region.is_withheld)
        numbers += [len(layout.arguments), *layout.arguments]
        numbers += [len(layout.pointers), *layout.pointers]
        return " ".join(str(int(number)) for number in numbers).encode()

    def planes_of(self, region: Region) -> Planes:
        return self.planes[self.layout.regions.index(region)]

    def tensor(self, region: Region, spec: Described) -> Tensor:
        count = int(np.prod(spec.shape, dtype=object))
        data = self.planes_of(region).data
        storage = unpack(data, spec.dtype, count).reshape(spec.shape)
        storage = data.reshape(spec.shape) != 0 if spec.dtype.kind == "bool" else storage.copy()
        return Tensor(
            np.asarray(storage), spec.dtype, spec.format, spec.origin_shape, spec.origin_format
        )


def _planes(region: Region, whole: Array) -> Planes:
    data = whole[region.start : region.start + region.size]
    if region.is_withheld and region.content is not None:
        data = region.content
    junk = np.zeros(region.size, np.uint8)
    if region.has_junk:
        junk.fill(ALL_JUNK)
    return Planes(data, junk, np.zeros(region.size, np.uint8))


def _initial_content(port: Port, spec: Described, count: int, cleared: bool) -> Array | None:
    values = port.init_value
    if values is None and not cleared:
        return None
    if isinstance(values, tuple):
        own: InitValue = next((it for it in values if it.dtype is spec.dtype), values[0])
        return pack(np.full(count, constant(own.value, spec.dtype)), spec.dtype)
    return pack(np.full(count, constant(values, spec.dtype)), spec.dtype) if values else _bytes(b"")


def _anonymous_file() -> int:
    if hasattr(os, "memfd_create"):
        return os.memfd_create("opsmith")
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def _bytes(data: bytes) -> Array:
    return np.frombuffer(data, np.uint8)


def _round_up(size: int, unit: int) -> int:
    return -(-size // unit) * unit
