"""Planning the calls that reduce lanes: in the source's dtype, as a tree of adjacent pairs."""

from collections.abc import Callable

import numpy as np

from opsmith.registry.compute.primitive import widened
from opsmith.registry.datatypes.dtypes import DType
from opsmith.simulator.kernel.run.state import State, Step
from opsmith.simulator.kernel.run.trace import BY_LANES, TraceRecord
from opsmith.simulator.kernel.run.windows import Window, active_lanes, lane_window
from opsmith.simulator.numerics import Array, conversion
from opsmith.simulator.primitives import Kernel, constant, kernel

_VALUE_INDEX, _INDEX_VALUE, _ONLY_VALUE, _ONLY_INDEX = range(4)  # ReduceOrder


def plan_reduce(state: State, instruction: TraceRecord) -> Step:
    """ReduceSum and its kin over all lanes, and WholeReduceSum and its kin over groups."""
    name, per_repeat = instruction.name, instruction.lanes_per_repeat
    order, group = instruction.options[:2]
    result, operand = instruction.operands[:2]
    source = lane_window(state.memory.unified, instruction, operand)
    lanes = active_lanes(instruction)
    repeats = int(lanes[-1]) // per_repeat + 1
    group = group or repeats * per_repeat
    # Each group's lanes as places in the source, with -1 for those that the mask leaves out.
    places: Array = np.full(repeats * per_repeat, -1)
    places[lanes] = np.arange(lanes.size)
    places = places.reshape(-1, group)
    live = np.flatnonzero((places >= 0).any(axis=1))

    groups = max(per_repeat // group, 1)
    slots = result.elements // groups
    starts = live // groups * (result.repeat_stride * 8 // result.bits) + live % groups * slots
    target = Window(state.memory.unified, result, (starts[:, None] + np.arange(slots)).ravel())
    if not state.require(instruction, name, operand.dtype) and operand.bits < 16:
        return lambda immediate: target.define()
    if name.endswith("Sum"):
        counted = instruction.length != BY_LANES and state.chip.sums_repeats_in_sequence
        add = kernel("add", source.dtype, state.chip)
        return _step(
            state,
            instruction,
            target,
            source,
            places[live],
            lambda rows, active: _sum(rows, active, add, per_repeat, counted),
        )
    pick = _extreme(source.dtype, name.endswith("Max"), order)
    return _step(state, instruction, target, source, places[live], pick)


def plan_reduce_matrix(state: State, instruction: TraceRecord) -> Step:
    """The high-level reductions of a matrix along one axis."""
    name, (rows, columns, pitch, axis) = instruction.name, instruction.options
    target, source = (Window(state.memory.unified, it) for it in instruction.operands[:2])
    if not state.require(instruction, name, source.operand.dtype):
        return lambda immediate: target.define()
    places = np.arange(rows)[:, None] * pitch + np.arange(columns)
    places = places if axis else places.T
    if name.startswith("Reduce"):
        return _step(
            state,
            instruction,
            target,
            source,
            places,
            _extreme(source.dtype, "Max" in name, _ONLY_VALUE),
        )
    add, divide = (kernel(it, source.dtype, state.chip) for it in ("add", "divide"))
    count = constant(places.shape[1], source.dtype)

    def reduce(matrix: Array, active: Array) -> Array:
        return divide(_tree(matrix, add), count) if name == "Mean" else _tree(matrix, add)

    return _step(state, instruction, target, source, places, reduce)


def _step(
    state: State,
    instruction: TraceRecord,
    target: Window,
    source: Window,
    places: Array,
    reduce: Callable[[Array, Array], Array],
) -> Step:
    active = places >= 0

    def run(immediate: int) -> None:
        results = reduce(source.values()[places], active).ravel()
        if np.count_nonzero(source.junk_bytes):
            junk = source.junk()
            spoilt = ((junk[places] != 0) & active).any(axis=1)
            origin = state.blame(instruction, [source], [junk])
            target.spoil(spoilt.repeat(results.size // spoilt.size), origin)
        else:
            target.define()
        target.write(results)

    return run


def _tree(rows: Array, add: Kernel) -> Array:
    while rows.shape[1] > 1:
        pairs = add(rows[:, :-1:2], rows[:, 1::2])
        rows = np.hstack([pairs, rows[:, -1:]]) if rows.shape[1] % 2 else pairs
    return rows[:, 0]


def _sum(rows: Array, active: Array, add: Kernel, per_repeat: int, in_sequence: bool) -> Array:
    rows = np.where(active, rows, np.zeros((), rows.dtype))
    if rows.shape[1] <= per_repeat or not in_sequence or rows.dtype.kind != "f":
        return _tree(rows, add)
    return np.add.accumulate(_tree(rows.reshape(-1, per_repeat), add))[-1:]


def _extreme(dtype: DType, largest: bool, order: int) -> Callable[[Array, Array], Array]:
    """Each row's first largest or smallest element. An index is stored as an integer's bits."""
    widen = conversion(dtype, widened(dtype))

    def pick(rows: Array, active: Array) -> Array:
        each, first = np.arange(len(rows)), active.argmax(axis=1)
        keys = widen(rows)
        keys = np.where(active, keys, keys[each, first][:, None])
        index = np.maximum(keys.argmax(axis=1) if largest else keys.argmin(axis=1), first)
        values = rows[each, index]
        if order == _ONLY_VALUE:
            return np.asarray(values)
        if order == _ONLY_INDEX:
            return np.asarray(index.astype(np.uint32).view(rows.dtype))
        pair = values, index.astype(f"u{rows.itemsize}").view(rows.dtype)
        return np.stack(pair if order == _VALUE_INDEX else pair[::-1], axis=1)

    return pick
