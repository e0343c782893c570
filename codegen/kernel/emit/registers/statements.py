"""Scheduled instructions as a tree, with what each part reads and writes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from opsmith.codegen.kernel.emit.allocate import ELSE, END, FOR, IF, NEXT, Instruction, Variable

_CLOSING = {IF: (ELSE, END), FOR: (NEXT,)}


@dataclass(eq=False, slots=True)
class Statement:
    """One call; or a branch or a loop, whose blocks lie between its instructions."""

    instructions: tuple[Instruction, ...]
    blocks: tuple[list["Statement"], ...]
    # Dictionaries keep their order, so the same formula always gives the same text.
    reads: dict[Variable, None]  # whose earlier value it may need
    writes: dict[Variable, None]
    always_reads: set[Variable]  # whichever way the conditions go
    always_writes: set[Variable]

    @property
    def call(self) -> str:
        return self.instructions[0].call

    @property
    def calls(self) -> int:
        """How many run on its longest path. A loop counts as two steps."""
        longest = max((sum(it.calls for it in block) for block in self.blocks), default=1)
        return 2 * longest if self.call == FOR else longest


def flattened(block: Iterable[Statement]) -> Iterator[Instruction]:
    for statement in block:
        yield statement.instructions[0]
        for inner, closing in zip(statement.blocks, statement.instructions[1:], strict=True):
            yield from flattened(inner)
            yield closing


def mentions(code: Iterable[Instruction]) -> Counter[Variable]:
    return Counter(variable for instruction in code for variable in instruction.variables)


def reads_of(block: Sequence[Statement]) -> dict[Variable, None]:
    """The variables whose values a block takes from before it."""
    reads: dict[Variable, None] = {}
    written: set[Variable] = set()
    for statement in block:
        reads |= {it: None for it in statement.reads if it not in written}
        written |= statement.always_writes
    return reads


def writes_of(block: Sequence[Statement]) -> dict[Variable, None]:
    return {it: None for statement in block for it in statement.writes}


def always_read(block: Sequence[Statement]) -> set[Variable]:
    return {it for statement in block for it in statement.always_reads}


def parsed(code: Sequence[Instruction]) -> list[Statement]:
    everywhere, stream = mentions(code), iter(code)

    def block() -> tuple[list[Statement], Instruction | None]:
        statements: list[Statement] = []
        for instruction in stream:
            if instruction.call in (ELSE, END, NEXT):
                return statements, instruction
            if instruction.call not in _CLOSING:
                statements.append(_call(instruction))
                continue
            blocks, ends = zip(*(block() for _ in _CLOSING[instruction.call]), strict=True)
            statements.append(_compound((instruction, *ends), blocks, everywhere))
        return statements, None

    return block()[0]


def _call(instruction: Instruction) -> Statement:
    result, *sources = instruction.variables
    reads = dict.fromkeys([result, *sources] if instruction.call == "MulAddDst" else sources)
    return Statement((instruction,), (), reads, {result: None}, set(reads), {result})


def _compound(
    instructions: tuple[Instruction, ...],
    blocks: tuple[list[Statement], ...],
    everywhere: Counter[Variable],
) -> Statement:
    statement = Statement(instructions, blocks, {}, {}, set(), set())
    for block in blocks:
        statement.reads |= reads_of(block)
        statement.writes |= writes_of(block)
    written = [{it for inner in block for it in inner.always_writes} for block in blocks]
    statement.always_writes = set.intersection(*written)
    # In `t = f(t) if flag else t` the second side is empty, and passes on the value that t had.
    inside = mentions(flattened([statement]))
    partly = (it for it in statement.writes if it not in statement.always_writes)
    passed_on = [it for it in partly if it.is_port or inside[it] < everywhere[it]]
    statement.reads |= dict.fromkeys(passed_on)
    on_every_side = set.intersection(*map(always_read, blocks))
    statement.always_reads = on_every_side & statement.reads.keys() | set(passed_on)
    return statement
