"""Planning the calls that move elements about within the unified buffer, or make indices."""

import numpy as np

from opsmith.registry.compute.primitive import widened
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.simulator.kernel.run.lanewise import ScalarOperand
from opsmith.simulator.kernel.run.state import State, Step
from opsmith.simulator.kernel.run.trace import BLOCK_BYTES, TraceRecord
from opsmith.simulator.kernel.run.windows import Window, lane_window, strided
from opsmith.simulator.numerics import Array, conversion

# GatherMask's fixed patterns keep one lane in each period: 1 the even lanes, 2 the odd, and so on.
_PATTERNS = {1: (2, 0), 2: (2, 1), 3: (4, 0), 4: (4, 1), 5: (4, 2), 6: (4, 3), 7: (1, 0)}


def plan_fixed_move(state: State, instruction: TraceRecord) -> Step:
    """Brcb, Transpose and Broadcast, whose moves do not depend on any value."""
    unified, (result, operand) = state.memory.unified, instruction.operands[:2]
    state.require(instruction, instruction.name, operand.dtype)
    target = lane_window(unified, instruction, result)
    if instruction.name == "Brcb":
        index = np.arange(target.size) // (BLOCK_BYTES * 8 // operand.bits)
    elif instruction.name == "Transpose":
        index = np.arange(target.size).reshape(16, 16).T.ravel()
    else:
        rows, columns, source_rows, source_columns = instruction.options
        row, column = np.divmod(np.arange(rows * columns), columns)
        index = row % max(source_rows, 1) * source_columns + column % max(source_columns, 1)
    source = Window(unified, operand, index)
    return lambda immediate: _move(state, instruction, target, source)


def plan_gather(state: State, instruction: TraceRecord) -> Step:
    unified, operand = state.memory.unified, instruction.operands[1]
    state.require(instruction, "Gather", operand.dtype)
    target, offsets = (Window(unified, instruction.operands[it]) for it in (0, 2))
    size = operand.bits // 8

    def run(base: int) -> None:
        junk = offsets.junk()
        places = np.where(junk, 0, offsets.values().astype(np.int64) + base)
        index, outside = places // size, places // size >= operand.elements
        buffer = f"{{buffer:{operand.buffer}}}"
        if outside.any():
            room = f"which holds {operand.elements * size:,} B from there on"
            message = f"Gather reads at offset {places.max():,} into {buffer}, {room}"
            state.fault("out_of_bounds", instruction, message)
        if (places % size).any():
            odd = f"{places[places % size != 0][0]:,} is not a multiple of {size}"
            message = f"Gather's offsets into {buffer} count bytes, and {odd}"
            state.fault("misaligned", instruction, message)
        origin = state.blame(instruction, [offsets], [junk])
        unknown = junk != 0
        _move(state, instruction, target, Window(unified, operand, np.where(outside, 0, index)))
        if origin:
            target.part(unknown).spoil(unknown[unknown], origin)

    return run


def plan_gather_mask(state: State, instruction: TraceRecord) -> Step:
    unified, (result, operand, bits) = state.memory.unified, instruction.operands[:3]
    state.require(instruction, "GatherMask", operand.dtype)
    pattern, repeats, per_repeat = instruction.options[:3]
    repeat, lane = np.divmod(np.arange(repeats * per_repeat), per_repeat)
    lanes = Window(unified, operand, strided(operand, repeat, lane))
    if not bits.role and pattern not in _PATTERNS:
        state.fault(
            "unsupported_instruction", instruction, f"GatherMask has patterns 1 to 7, not {pattern}"
        )

    def ends(kept: Array) -> tuple[Window, Window]:
        count = int(np.count_nonzero(kept))
        if count > result.elements:
            room = f"{{buffer:{result.buffer}}} has room for {result.elements:,}"
            message = f"GatherMask writes {count:,} elements where {room}"
            state.fault("out_of_bounds", instruction, message)
        count = min(count, result.elements)
        return Window(unified, result._replace(elements=count)), lanes.part(
            np.flatnonzero(kept)[:count]
        )

    period, phase = _PATTERNS.get(pattern, (1, 0))
    chooser = Window(unified, bits, repeat * bits.repeat_stride * 8 + lane) if bits.role else None
    fixed = None if chooser else ends(lane % period == phase)

    def run(immediate: int) -> None:
        target, source = fixed or ends(chooser.values() if chooser else lane)
        _move(state, instruction, target, source)
        state.result = target.size

    return run


def plan_field_move(state: State, instruction: TraceRecord) -> Step:
    """One field of the records that Sort works on, into them or out of them."""
    count, pitch, place, into_records = instruction.options
    index = np.arange(count) * pitch + place
    target = Window(state.memory.unified, instruction.operands[0], index if into_records else None)
    source = Window(state.memory.unified, instruction.operands[1], None if into_records else index)
    return lambda immediate: _move(state, instruction, target, source)


def plan_sort(state: State, instruction: TraceRecord) -> Step:
    """Sorts each group of records by its first field, largest first, keeping the order of ties."""
    operand, (count, group) = instruction.operands[0], instruction.options[:2]
    state.require(instruction, "Sort", operand.dtype)
    scores = Window(state.memory.unified, operand, np.arange(count) * (64 // operand.bits))
    whole = operand._replace(dtype=DTYPES["uint64"], bits=64, elements=count)
    records = Window(state.memory.unified, whole)
    widen = conversion(scores.dtype, DTYPES["float64"])

    def run(immediate: int) -> None:
        order = np.argsort(-widen(scores.values()).reshape(-1, group), kind="stable")
        order += np.arange(0, count, group)[:, None]
        _move(state, instruction, records, records.part(order.ravel()))

    return run


def plan_progression(state: State, instruction: TraceRecord) -> Step:
    """Arange and CreateVecIndex."""
    target = Window(state.memory.unified, instruction.operands[0])
    dtype = target.dtype
    state.require(instruction, instruction.name, dtype)
    start, step = ScalarOperand(dtype), ScalarOperand(dtype)
    step.bits[0] = instruction.options[0]
    widen, narrow = conversion(dtype, widened(dtype)), conversion(widened(dtype), dtype)
    wide_step = widen(step.value)
    steps = np.arange(target.size).astype(wide_step.dtype) * wide_step

    def run(immediate: int) -> None:
        start.bits[0] = immediate
        target.write(narrow(steps + widen(start.value)))
        target.define()

    return run


def _move(state: State, instruction: TraceRecord, target: Window, source: Window) -> None:
    values = source.values()
    if np.count_nonzero(source.junk_bytes):
        junk = source.junk()
        target.spoil(junk, state.blame(instruction, [source], [junk]))
    else:
        target.define()
    target.write(values)
