"""Gathers runs of calls into register loops, and leaves the rest as calls on tensors.

A loop reads and writes different buffers, but for a value that it updates in one register.
So it needs no LocalMemBar, and the barriers around it are those of any vector call.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from opsmith.codegen.kernel.emit.allocate import NEXT, Instruction, Variable
from opsmith.codegen.kernel.emit.registers.calls import (
    has_register_form,
    has_registers,
    registers_for,
)
from opsmith.codegen.kernel.emit.registers.statements import (
    Statement,
    flattened,
    mentions,
    parsed,
    reads_of,
    writes_of,
)
from opsmith.codegen.kernel.select.vectors import MASK
from opsmith.registry.chips.model import Chip

CONSTANT_REGISTERS = 8  # of the chip's 32; a loop that needs more than the rest would spill
_VALUE_REGISTERS = 32 - CONSTANT_REGISTERS
_FEWEST_CALLS = 2  # one call on tensors is already that loop


@dataclass(eq=False, slots=True)
class RegisterLoop(Instruction):
    """Statements that run on registers. To allocation, it is one call with several results."""

    body: Sequence[Statement] = ()
    loads: list[Variable] = field(default_factory=list)
    stores: list[Variable] = field(default_factory=list)

    @property
    def variables(self) -> list[Variable]:
        return [it.own for it in (*self.stores, *self.loads)]

    @property
    def written(self) -> list[Variable]:
        return [it.own for it in self.stores]

    def may_overwrite(self, source: Variable) -> bool:
        return False


def with_register_loops(chip: Chip, code: list[Instruction]) -> list[Instruction]:
    if not has_registers(chip):
        return code
    fuser, block = _Fuser(chip, code), parsed(code)
    while True:
        fused = list(fuser.block(block))
        # A mask is laid out differently in memory, so calls that pass one there stay on tensors.
        loops = (it for it in fused if isinstance(it, RegisterLoop))
        masks = {it for loop in loops for it in loop.variables if it.dtype is MASK}
        if not masks:
            return fused
        fuser.on_tensors |= {it for it in code if not masks.isdisjoint(it.variables)}


class _Fuser:
    def __init__(self, chip: Chip, code: Sequence[Instruction]) -> None:
        calls = (it for it in code if it.result and it.call != NEXT)
        self.on_tensors = {it for it in calls if not has_register_form(chip, it)}
        self._everywhere = mentions(code)

    def block(self, statements: Sequence[Statement]) -> Iterator[Instruction]:
        """What a call on tensors does not need waits for the next loop, which saves stores."""
        waiting: list[Statement] = []
        for statement in statements:
            if self.on_tensors.isdisjoint(flattened([statement])):
                waiting.append(statement)
                continue
            due, waiting = _due_before(statement, waiting)
            yield from self._run(due)
            yield from self._opened(statement)
        yield from self._run(waiting)

    def _opened(self, statement: Statement) -> Iterator[Instruction]:
        """The statement on tensors, with register loops in its blocks."""
        yield statement.instructions[0]
        for block, closing in zip(statement.blocks, statement.instructions[1:], strict=True):
            yield from self.block(block)
            yield closing

    def _run(self, run: Sequence[Statement]) -> Iterator[Instruction]:
        code = list(flattened(run))
        if sum(it.calls for it in run) < _FEWEST_CALLS:
            yield from code
        elif _most_registers(code) <= _VALUE_REGISTERS:
            inside = mentions(code)
            stores = [
                it for it in writes_of(run) if it.is_port or inside[it] < self._everywhere[it]
            ]
            loads = list(reads_of(run))
            yield RegisterLoop(
                "loop", code[0].vector, stores[0], body=run, loads=loads, stores=stores
            )
        elif len(run) == 1:
            yield from self._opened(run[0])
        else:
            cut = _best_cut(run)
            yield from self._run(run[:cut])
            yield from self._run(run[cut:])


def _due_before(
    later: Statement, waiting: Sequence[Statement]
) -> tuple[list[Statement], list[Statement]]:
    """Parts the statements that must come first, or that finish an output, from the rest."""
    reads, writes = set(later.reads), set(later.writes)
    due: list[Statement] = []
    rest: list[Statement] = []
    for statement in reversed(waiting):
        is_needed = any(it in reads or it in writes or it.is_port for it in statement.writes)
        if is_needed or not writes.isdisjoint(statement.reads):
            due.append(statement)
            reads.update(statement.reads)
            writes.update(statement.writes)
        else:
            rest.append(statement)
    return due[::-1], rest[::-1]


def _spans(uses: Sequence[Sequence[Variable]]) -> dict[Variable, tuple[int, int]]:
    """The first and the last place that uses each variable."""
    spans: dict[Variable, tuple[int, int]] = {}
    for at, variables in enumerate(uses):
        for variable in variables:
            spans[variable] = spans.get(variable, (at, at))[0], at
    return spans


def _most_registers(code: Sequence[Instruction]) -> int:
    changes = [0] * (len(code) + 1)
    for variable, (first, last) in _spans([it.variables for it in code]).items():
        changes[first] += registers_for(variable.dtype)
        changes[last + 1] -= registers_for(variable.dtype)
    return max(accumulate(changes))


def _best_cut(run: Sequence[Statement]) -> int:
    """The place nearest the middle among those that the fewest masks cross."""
    changes = [0] * (len(run) + 1)
    for variable, (first, last) in _spans([[*it.reads, *it.writes] for it in run]).items():
        changes[first + 1] += variable.dtype is MASK
        changes[last + 1] -= variable.dtype is MASK
    masks = list(accumulate(changes))
    margin = max(len(run) // 4, 1)
    places = range(margin, len(run) - margin + 1)
    return min(places, key=lambda at: (masks[at], abs(2 * at - len(run))))
