"""A call's tensors, as the regions of global memory that the kernel's process makes."""

import math
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.registry.dispatch.resolve import Call
from opsmith.registry.model.definition import InitValue, Port
from opsmith.simulator.evaluate.inputs import Described, TensorSpec
from opsmith.simulator.kernel.build.tiling import Tiling
from opsmith.simulator.kernel.run.host import Ports
from opsmith.simulator.numerics import Array, check_size, pack, packed_size, unpack
from opsmith.simulator.primitives import constant
from opsmith.simulator.tensors.tensor import Tensor

SHAPE_WORDS = 9  # for an output whose shape the kernel computes: a rank, then the sizes
_SPARE_TILING_BYTES = 4096  # a kernel may read a larger struct than the host filled

Role = Literal["input", "output", "workspace", "arguments"]


@dataclass(eq=False)
class Region:
    """One tensor, table or workspace in global memory."""

    number: int
    name: str
    role: Role
    size: int
    content: Array | None  # zeros past its end; None: it starts as junk
    port: str | None = None


class MemoryLayout:
    """Where a call's tensors go, and which of them are the entry's arguments."""

    def __init__(
        self, call: Call, inputs: Ports, outputs: Ports, tiling: Tiling, written: Ports = ()
    ) -> None:
        """`written` is the part of the outputs that the kernel is known to give, if not all."""
        self.regions: list[Region] = []
        self._pointers: list[tuple[int, int]] = []
        in_place = {port.name for port in call.outputs}
        given = {
            port.name: self._tensors("output" if port.name in in_place else "input", port, tensors)
            for port, tensors in zip(call.inputs, inputs, strict=True)
        }
        self._outputs = [
            given.get(port.name) or self._tensors("output", port, tensors, tiling.clears_outputs)
            for port, tensors in zip(call.outputs, outputs, strict=True)
        ]
        specs = (spec for port in written or outputs for spec in port)
        self.results = list(zip((it for port in self._outputs for it in port), specs, strict=True))
        ports = zip((*call.inputs, *call.outputs), (*inputs, *outputs), strict=True)
        self._arguments = [
            self._argument(port, tensors, regions)
            for (port, tensors), regions in zip(
                ports, (*given.values(), *self._outputs), strict=True
            )
        ]
        if any(port.output_shape_depend_on_compute for port in call.outputs):
            count = len(self.results)  # some kernels describe their other outputs too
            shapes = self._add("the output shapes", "output", 8 * SHAPE_WORDS * count, _bytes(b""))
            self.results.append((shapes, TensorSpec(DTYPES["uint64"], (count, SHAPE_WORDS))))
            self._arguments.append(shapes.number)
        # Many projects ask only for their own part, and get away with it on the chip.
        system = call.chip.system_workspace
        own = tiling.workspace - system if tiling.workspace >= system else tiling.workspace
        self._system = self._add("the system workspace", "workspace", system, _bytes(b""))
        self._workspace = self._add("the workspace", "workspace", own, None)
        size = len(tiling.data) + _SPARE_TILING_BYTES
        data = self._add("the tiling data", "arguments", size, _bytes(tiling.data))
        self._arguments += [self._workspace.number, data.number]

    @property
    def size(self) -> int:
        """Without the system's workspace, which few kernels touch."""
        return sum(it.size for it in self.regions) - self._system.size

    def drop_results(self) -> None:
        """For a launch that computes nothing: no memory starts as junk, and none comes back."""
        self.results = []
        for region in self.regions:
            if region.content is None:
                region.content = _bytes(b"")

    def setup_lines(self) -> Iterator[Sequence[object]]:
        """What runtime/project/main.cpp reads."""
        for region in self.regions:
            sent = -1 if region.content is None else region.content.size
            yield "region", region.name, region.role, region.size, sent
        yield from (("argument", number) for number in self._arguments)
        yield from (("pointer", *place) for place in self._pointers)
        for region, spec in self.results:
            yield "result", region.number, math.prod(spec.shape), spec.dtype.bits
        yield "user_workspace", self._workspace.number
        yield "system_workspace_region", self._system.number

    def _add(
        self,
        name: str,
        role: Role,
        size: int,
        content: Array | None,
        port: str | None = None,
    ) -> Region:
        check_size((size,), 1)
        self.regions.append(Region(len(self.regions), name, role, size, content, port))
        return self.regions[-1]

    def _tensors(
        self,
        role: Role,
        port: Port,
        tensors: Sequence[Described],
        cleared: bool = False,
    ) -> list[Region]:
        regions = []
        for index, tensor in enumerate(tensors):
            count = math.prod(tensor.shape)
            check_size(tensor.shape, max(tensor.dtype.bits // 8, 1))
            content: Array | None
            if isinstance(tensor, Tensor):
                content = pack(tensor.storage, tensor.dtype)
            else:
                content = _initial_content(port, tensor, count, cleared)
            shown = port.name if port.name.isprintable() else ascii(port.name)
            name = f"{role} '{shown}'" + (f"[{index}]" if port.kind == "dynamic" else "")
            size = packed_size(count, tensor.dtype)
            regions.append(self._add(name, role, size, content, port.name))
        return regions

    def _argument(self, port: Port, tensors: Sequence[Described], regions: list[Region]) -> int:
        if port.kind != "dynamic":
            return regions[0].number if regions else -1
        words = [
            word
            for index, tensor in enumerate(tensors)
            for word in (index << 32 | len(tensor.shape), *tensor.shape)
        ]
        first = 8 * (1 + len(words))
        words = [first, *words, *(region.number for region in regions)]
        content = _bytes(struct.pack(f"={len(words)}Q", *words))
        table = self._add(f"the list {port.name!r}", "arguments", content.size, content)
        self._pointers += ((table.number, offset) for offset in range(first, table.size, 8))
        return table.number


def tensor_from(data: Array, spec: Described) -> Tensor:
    """An output, from the bytes of its region."""
    data = data[: packed_size(math.prod(spec.shape), spec.dtype)]
    is_bool = spec.dtype.kind == "bool"
    storage = data != 0 if is_bool else unpack(data, spec.dtype, math.prod(spec.shape))
    return Tensor(
        storage.reshape(spec.shape), spec.dtype, spec.format, spec.origin_shape, spec.origin_format
    )


def _initial_content(port: Port, spec: Described, count: int, cleared: bool) -> Array | None:
    values = port.init_value
    if values is None and not cleared:
        return None
    if isinstance(values, tuple):
        own: InitValue = next((it for it in values if it.dtype is spec.dtype), values[0])
        return pack(np.full(count, constant(own.value, spec.dtype)), spec.dtype)
    return pack(np.full(count, constant(values, spec.dtype)), spec.dtype) if values else _bytes(b"")


def _bytes(data: bytes) -> Array:
    return np.frombuffer(data, np.uint8)
