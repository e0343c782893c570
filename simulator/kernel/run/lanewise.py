"""Planning the vector calls that work lane by lane."""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from opsmith.registry.chips.model import CAST_MODES
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.simulator.kernel.run import arithmetic
from opsmith.simulator.kernel.run.arithmetic import BITWISE, COMPARISONS, WITH_SCALAR
from opsmith.simulator.kernel.run.state import State, Step
from opsmith.simulator.kernel.run.trace import BY_LANES, Role, TraceRecord
from opsmith.simulator.kernel.run.windows import Window, active_lanes, lane_window
from opsmith.simulator.numerics import Array, storage_dtype
from opsmith.simulator.primitives import Kernel, kernel

# The result's junk, from the operands' values and their junk bits.
JunkRule = Callable[[Sequence[Array], Sequence[Array]], Array]


class ScalarOperand:
    """The immediate of a record, seen as an element."""

    def __init__(self, dtype: DType) -> None:
        self.bits = np.zeros(1, np.int64)
        self.value = self.bits.view(storage_dtype(dtype))[:1].reshape(())


def plan_lanewise(state: State, instruction: TraceRecord) -> Step:
    used = [it for it in instruction.operands if it.role]
    target, *sources = (lane_window(state.memory.unified, instruction, it) for it in used)
    dtype = (sources or [target])[0].dtype
    if _is_supported(state, instruction, target.dtype, dtype):
        return _plan(state, instruction, target, sources)

    def run_if_meaningful(immediate: int) -> None:
        """The run goes on past a call that the chip lacks, so that its outputs still compare."""
        try:
            _plan(state, instruction, target, sources)(immediate)
        except (TypeError, ValueError, KeyError):
            target.define()

    return run_if_meaningful


def _plan(state: State, instruction: TraceRecord, target: Window, sources: list[Window]) -> Step:
    dtype = (sources or [target])[0].dtype
    function = _function(state, instruction, target.dtype, dtype)
    rule = _junk_rule(instruction.name, function)

    name = instruction.name
    scalar = ScalarOperand(DTYPES["float32"] if name == "Cast" else dtype)
    operands: list[Window | ScalarOperand] = [*sources]
    if name in WITH_SCALAR:
        operands.append(scalar)
    elif name in ("Power", "Select") and not instruction.operands[2].role:
        operands.insert(0 if name == "Power" and instruction.options[0] else 1, scalar)
    if target.operand.role is Role.UPDATED:
        operands.append(target)

    if not _depends_on_order(state, instruction, target, sources):
        return _step(state, instruction, function, rule, target, operands, scalar)
    repeat = active_lanes(instruction) // instruction.lanes_per_repeat
    steps = []
    for lanes in np.split(np.arange(repeat.size), np.flatnonzero(np.diff(repeat)) + 1):
        parts = [it.part(lanes) if isinstance(it, Window) else it for it in operands]
        steps.append(_step(state, instruction, function, rule, target.part(lanes), parts, scalar))

    def run_each_repeat(immediate: int) -> None:
        for step in steps:
            step(immediate)

    return run_each_repeat


def _step(
    state: State,
    instruction: TraceRecord,
    function: Kernel,
    rule: JunkRule,
    target: Window,
    operands: Sequence[Window | ScalarOperand],
    scalar: ScalarOperand,
) -> Step:
    windows = [it for it in operands if isinstance(it, Window)]
    junk_bytes = [it.junk_bytes for it in windows]
    clean = np.zeros((), f"u{scalar.value.itemsize}")
    bits, count_nonzero = scalar.bits, np.count_nonzero

    def run(immediate: int) -> None:
        bits[0] = immediate
        values = [it.values() if isinstance(it, Window) else it.value for it in operands]
        if any(map(count_nonzero, junk_bytes)):
            junks = [it.junk() if isinstance(it, Window) else clean for it in operands]
            origin = state.blame(instruction, windows, [it for it in junks if it is not clean])
            junk = rule(values, junks)
            target.write(function(*values))
            target.spoil(junk, origin)
        else:
            target.write(function(*values))
            target.define()

    if target.view is None or any(it.view is None for it in windows):
        return run
    views = [it.view if isinstance(it, Window) else it.value for it in operands]
    out, define = target.view, target.junk_bytes.fill

    def run_in_place(immediate: int) -> None:
        for junk in junk_bytes:
            if count_nonzero(junk):
                return run(immediate)
        bits[0] = immediate
        function(*views, out=out)
        return define(0)

    return run_in_place


def _is_supported(state: State, instruction: TraceRecord, target: DType, source: DType) -> bool:
    name = instruction.name
    if name == "Cast":
        return _has_cast(state, instruction, source, target)
    is_equality = name.startswith("Compare") and COMPARISONS[instruction.options[0]] == "equal"
    declared = next(it for it in (*instruction.operands[1:2], instruction.operands[0]) if it.role)
    return state.require(instruction, name, declared.dtype, *[f"{name}.EQ"] * is_equality)


def _has_cast(state: State, instruction: TraceRecord, source: DType, target: DType) -> bool:
    chip, mode = state.chip, CAST_MODES[instruction.options[0]]
    modes = chip.conversions.get((source, target))
    if not chip.conversions or modes == () or (modes and mode in modes):
        return True
    if modes:
        offered = ", ".join(f"CAST_{it.upper()}" for it in modes)
        problem = f"Cast from {source} to {target} takes {offered}, not CAST_{mode.upper()}"
    else:
        targets = ", ".join(to.name for of, to in chip.conversions if of is source) or "nothing"
        problem = f"there is no Cast from {source} to {target}; {source} becomes {targets}"
    state.fault("unsupported_instruction", instruction, f"on {chip.family}, {problem}")
    return False


def _function(state: State, instruction: TraceRecord, target: DType, source: DType) -> Kernel:
    name, option = instruction.name, instruction.options[0]
    if name == "Cast":
        mode = (
            "none"
            if CAST_MODES[option] == "hybrid" and target.name != "hifloat8"
            else CAST_MODES[option]
        )
        return arithmetic.cast_function(source, target, mode, state.chip)
    if name.startswith("Compare"):
        return kernel(COMPARISONS[option], source, state.chip)
    if name == "Select":
        return arithmetic.storing(lambda a, b, bit: np.asarray(np.where(bit, a, b)))
    return arithmetic.lane_function(name, target, source, state.chip)


def _junk_rule(name: str, function: Kernel) -> JunkRule:
    """Masks and small integers are handled several to a lane, so junk is kept by the bit."""

    def select(values: Sequence[Array], junks: Sequence[Array]) -> Array:
        chosen = np.where(values[2], junks[0], junks[1])
        return np.where(junks[2], ~np.zeros((), chosen.dtype), chosen)

    def masked(values: Sequence[Array], junks: Sequence[Array]) -> Array:
        # A defined 0 settles a bit of And, and a defined 1 a bit of Or.
        a, b = (value.view(junks[0].dtype) for value in values)
        open_a, open_b = (a, b) if name.startswith("And") else (~a, ~b)
        return np.asarray(junks[0] & (junks[1] | open_b) | junks[1] & open_a)

    def shifted(values: Sequence[Array], junks: Sequence[Array]) -> Array:
        return function(junks[0].view(values[0].dtype), values[1]).view(junks[0].dtype)

    if name == "Select":
        return select
    if name.startswith(("And", "Or")):
        return masked
    if name.startswith("Shift"):
        return shifted
    if name in BITWISE:
        return lambda values, junks: np.array(reduce(np.bitwise_or, junks))
    return lambda values, junks: reduce(np.logical_or, junks[1:], junks[0] != 0)


def _depends_on_order(
    state: State, instruction: TraceRecord, target: Window, sources: Sequence[Window]
) -> bool:
    """Whether a repeat reads what an earlier one wrote, as an accumulation with stride 0 does."""
    per_repeat = instruction.lanes_per_repeat
    shared = [it for it in sources if np.may_share_memory(it.data_bytes, target.data_bytes)]
    if instruction.length == BY_LANES or target.index is not None:
        if target.operand.role is Role.UPDATED:
            shared.append(target)
    elif target.size <= per_repeat:
        return False
    shared = [it for it in shared if target.index is not None or not _trails(target, it)]
    if not shared:
        return False
    repeat = active_lanes(instruction) // per_repeat
    written, first = np.unique(target.positions() // 256, return_index=True)  # by block
    for source in shared:
        read = source.positions() // 256
        at = np.minimum(np.searchsorted(written, read), written.size - 1)
        if np.any((written[at] == read) & (repeat[first[at]] < repeat)):
            if instruction.operands[0].elements != BY_LANES and instruction.length != BY_LANES:
                message = (
                    f"{instruction.name} overwrites part of its source in "
                    f"{{buffer:{source.operand.buffer}}} before reading it; "
                    "source and destination may coincide exactly, or not at all"
                )
                state.fault("race", instruction, message)
            return True
    return False


def _trails(target: Window, source: Window) -> bool:
    """Whether a packed result never gets ahead of a packed source: in place, or narrowing."""
    behind = target.operand.address <= source.operand.address
    return source.index is None and behind and target.dtype.bits <= source.dtype.bits
