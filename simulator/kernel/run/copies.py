"""Planning DataCopy and DataCopyPad: rows of bytes, each with its junk bits."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from opsmith.simulator.kernel.run.memory import ALL_JUNK, Planes
from opsmith.simulator.kernel.run.state import State, Step
from opsmith.simulator.kernel.run.trace import BLOCK_BYTES, Operand, TraceRecord
from opsmith.simulator.numerics import Array, storage_dtype
from opsmith.simulator.primitives import kernel

_NO_FILLER, _JUNK, _VALUE, _FIRST_ELEMENT = range(4)  # Transfer::Filler
_ATOMICS = {
    1: ("SetAtomicAdd", "add"),
    2: ("SetAtomicMax", "maximum"),
    3: ("SetAtomicMin", "minimum"),
}


def plan_copy(state: State, instruction: TraceRecord) -> Step:
    if instruction.name == "DataCopyPad" and not state.chip.data_copy_pad:
        message = f"{state.chip.family} has no DataCopyPad; move whole 32 B blocks with DataCopy"
        state.fault("unsupported_instruction", instruction, message)
    target, source = instruction.operands[:2]
    if source.address < 0:
        return _plan_load(state, instruction)
    if target.address < 0:
        return _plan_store(state, instruction)
    to, of = (_local_rows(state, instruction, it) for it in (target, source))
    return lambda immediate: _copy(state, instruction, to, of, f"{{buffer:{source.buffer}}}")


def plan_stored(state: State, instruction: TraceRecord) -> Step:
    """Not a call: the kernel's SetValue has written these bytes of global memory itself."""
    junk, length = state.memory.planes[instruction.operands[0].buffer].junk, instruction.options[0]
    return lambda offset: junk[offset : offset + length].fill(0)


def _plan_load(state: State, instruction: TraceRecord) -> Step:
    target, source = instruction.operands[:2]
    length, size = instruction.length, max(source.bits // 8, 1)
    start = target._replace(address=target.address + instruction.options[1])
    local, fill_margins = _local_rows(state, instruction, start), _plan_margins(state, instruction)
    region, memory = state.memory.layout.regions[source.buffer], state.memory.planes[source.buffer]
    place = f"{{region:{source.buffer}}}"

    def run(offset: int) -> None:
        if not _is_inside(instruction, source, offset, region.size):
            inside = max(region.size - offset, 0)
            _poison(local, state, state.origin(instruction, f"past the end of {place}", inside))
        for to, of in _pieces(instruction, source, offset, local, memory):
            if region.has_junk:
                _notice_raw_writes(state, of, size)
                _copy(state, instruction, to, of, place)
            else:
                to.data[...] = of.data
                to.junk.fill(0)
        for fill in fill_margins:
            fill()

    if instruction.repeats > 1:
        return run
    to, of, define = local.data[0].data, memory.data.data, local.junk.fill
    last = region.size - length

    def run_one_row(offset: int) -> None:
        if region.has_junk or not 0 <= offset <= last:
            return run(offset)
        to[:] = of[offset : offset + length]
        for fill in fill_margins:
            fill()
        return define(0)

    return run_one_row


def _plan_margins(state: State, instruction: TraceRecord) -> list[Callable[[], None]]:
    """What fills DataCopyPad's rows on the left, and on the right up to whole blocks."""
    target, (filler, left, right) = instruction.operands[0], instruction.options[:3]
    if filler == _NO_FILLER:
        return []
    end = left + instruction.length
    width = -(-(end + right) // BLOCK_BYTES) * BLOCK_BYTES
    shape = instruction.repeats, width, target.repeat_stride
    rows = _rows(state.memory.unified, target.address, *shape)
    sides = (
        Planes(*(plane[:, side] for plane in rows)) for side in (slice(left), slice(end, None))
    )
    margins = [margin for margin in sides if margin.data.size]
    if filler == _JUNK:
        return [partial(_poison, margin, state, 0) for margin in margins]
    value = np.frombuffer(instruction.mask.to_bytes(16, "little"), np.uint8)
    element = (value[None] if filler == _VALUE else rows.data)[:, : max(target.bits // 8, 1)]

    def repeat_element(margin: Planes) -> None:
        margin.data[...] = element.take(range(margin.data.shape[1]), axis=1, mode="wrap")
        margin.junk.fill(0)

    return [partial(repeat_element, margin) for margin in margins]


def _plan_store(state: State, instruction: TraceRecord) -> Step:
    target, source = instruction.operands[:2]
    local, length = _local_rows(state, instruction, source), instruction.length
    region, memory = state.memory.layout.regions[target.buffer], state.memory.planes[target.buffer]
    place = f"{{buffer:{source.buffer}}}"
    atomic = _ATOMICS.get(instruction.options[3])
    if atomic:
        state.require(instruction, atomic[0], target.dtype)

    def run(offset: int) -> None:
        for of, to in _pieces(instruction, target, offset, local, memory):
            if atomic:
                _accumulate(state, instruction, atomic[1], to, of)
            else:
                _copy(state, instruction, to, of, place)
            region.has_junk = region.has_junk or bool(of.junk.any())

    if instruction.repeats > 1 or atomic:
        return run
    data, junk = local.data[0].data, local.junk[0]
    to_data, to_junk, clean = memory.data.data, memory.junk.data, junk.data
    last, count_nonzero = region.size - length, np.count_nonzero

    def run_one_row(offset: int) -> None:
        if count_nonzero(junk) or not 0 <= offset <= last:
            return run(offset)
        to_data[offset : offset + length] = data
        to_junk[offset : offset + length] = clean
        return None

    return run_one_row


def _rows(planes: Planes, start: int, rows: int, length: int, pitch: int) -> Planes:
    return Planes(*(np.ndarray((rows, length), np.uint8, it, start, (pitch, 1)) for it in planes))


def _local_rows(state: State, instruction: TraceRecord, operand: Operand) -> Planes:
    shape = instruction.repeats, instruction.length, operand.repeat_stride
    return _rows(state.memory.unified, operand.address, *shape)


def _is_inside(instruction: TraceRecord, operand: Operand, offset: int, size: int) -> bool:
    reach = (instruction.repeats - 1) * operand.repeat_stride
    return offset + min(reach, 0) >= 0 and offset + max(reach, 0) + instruction.length <= size


def _pieces(
    instruction: TraceRecord, operand: Operand, offset: int, local: Planes, region: Planes
) -> Iterator[tuple[Planes, Planes]]:
    """The rows in the unified buffer and in the region, cut to what lies inside the region."""
    rows, length, pitch = instruction.repeats, instruction.length, operand.repeat_stride
    if _is_inside(instruction, operand, offset, region.data.size):
        yield local, _rows(region, offset, rows, length, pitch)
        return
    for row in range(rows):
        start = offset + row * pitch
        low, high = max(start, 0), min(start + length, region.data.size)
        if low < high:
            part = Planes(*(it[row : row + 1, low - start : high - start] for it in local))
            yield part, _rows(region, low, 1, high - low, 0)


def _origins(state: State, instruction: TraceRecord, of: Planes, place: str) -> Array:
    unread = (of.junk != 0) & (of.origin == 0)
    if not unread.any():
        return of.origin
    return np.where(
        unread, np.uint8(state.origin(instruction, place, int(unread.argmax()))), of.origin
    )


def _copy(state: State, instruction: TraceRecord, to: Planes, of: Planes, place: str) -> None:
    if of.junk.any():
        to.origin[...] = _origins(state, instruction, of, place)
    to.data[...] = of.data
    to.junk[...] = of.junk


def _poison(planes: Planes, state: State, origin: int) -> None:
    for plane, byte in zip(planes, (state.memory.poison, ALL_JUNK, origin), strict=True):
        plane.fill(byte)


def _accumulate(state: State, instruction: TraceRecord, name: str, to: Planes, of: Planes) -> None:
    target, source = instruction.operands[:2]
    dtype = storage_dtype(target.dtype)
    whole = to.data.shape[1] // dtype.itemsize * dtype.itemsize
    to, of = (Planes(*(plane[:, :whole] for plane in it)) for it in (to, of))
    _notice_raw_writes(state, to, dtype.itemsize)
    if to.junk.any() or of.junk.any():
        earlier = _origins(state, instruction, to, f"{{region:{target.buffer}}}, to update it,")
        added = _origins(state, instruction, of, f"{{buffer:{source.buffer}}}")
        to.origin[...] = np.where(to.junk, earlier, added)
        to.junk[...] |= of.junk
    totals = to.data.view(dtype)
    totals[...] = kernel(name, target.dtype, state.chip)(totals, of.data.view(dtype))


def _notice_raw_writes(state: State, planes: Planes, size: int) -> None:
    if planes.junk.any():
        state.saw_raw_writes |= define_raw_writes(planes, size, state.memory.poison)


def define_raw_writes(planes: Planes, size: int, poison: int) -> bool:
    """Clears the junk of elements that are no longer poison: a raw pointer has written them."""
    changed = (planes.junk != 0) & (planes.origin == 0) & (planes.data != poison)
    if not changed.any():
        return False
    if changed.shape[-1] % size == 0:
        changed = changed.reshape(-1, size).any(axis=1).repeat(size).reshape(changed.shape)
    planes.junk[changed] = 0
    return True
