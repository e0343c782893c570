"""Puts vectors in order, and gives each a buffer for as long as it is live."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.select.arithmetic import LIBRARY_CALLS
from opsmith.codegen.kernel.select.functions import FULL_RANGE_CALLS
from opsmith.codegen.kernel.select.vectors import Scratch, VectorOp, loop_parts
from opsmith.registry.datatypes.dtypes import DType

COPY, IF, ELSE, END = "DataCopy", "if", "else", "end"
FOR, NEXT = "for", "next"
_HALVES = ("LowHalves", "HighHalves", "JoinHalves")
_APART = {*LIBRARY_CALLS.values(), *FULL_RANGE_CALLS.values(), *_HALVES, "MulAddDst", COPY, NEXT}
_MOST_INSTRUCTIONS = 20_000  # a value that several branches need is computed in each
_MOST_NAMED_BITS = 128  # for one element, in the buffers that named values have to themselves


@dataclass(eq=False, slots=True)
class Variable:
    """A LocalTensor: a port's part of a queue's buffer, or a work buffer."""

    dtype: DType
    bits: int
    name: str = ""
    is_port: bool = False
    buffer: int | None = None  # its place among the work buffers
    merged_into: "Variable | None" = None
    shares_buffer: bool = False  # so its name is only a comment

    @property
    def own(self) -> "Variable":
        variable = self
        while variable.merged_into:
            variable = variable.merged_into
        return variable

    @property
    def is_placed(self) -> bool:
        return self.is_port or self.buffer is not None


@dataclass(eq=False, slots=True)
class Instruction:
    """A call, a copy, one of the three lines of a branch, or one of the two of a loop."""

    call: str
    vector: VectorOp  # what it makes, copies or chooses
    result: Variable | None = None
    sources: dict[VectorOp | Scratch, Variable] = field(default_factory=dict)
    last: "Instruction | None" = None  # of a copy: where the branch or call that needs it ends

    @property
    def variables(self) -> list[Variable]:
        return [it.own for it in (self.result, *self.sources.values()) if it]

    @property
    def written(self) -> list[Variable]:
        scratch = (it for of, it in self.sources.items() if isinstance(of, Scratch))
        return [it.own for it in (self.result, *scratch) if it]

    def may_overwrite(self, source: Variable) -> bool:
        assert self.result is not None
        return self.call not in _APART and source.bits == self.result.bits


class Buffers:
    """The work buffers of a formula, as bits for each element of a tile."""

    def __init__(self) -> None:
        self.bits: list[int] = []
        self._busy: set[int] = set()
        self._named_bits = 0

    def reserve(self, bits: int) -> int | None:
        """A buffer that no other value has, before or after, unless there are too many such."""
        if self._named_bits + bits > _MOST_NAMED_BITS:
            return None
        self._named_bits += bits
        self._busy.add(len(self.bits))
        self.bits.append(bits)
        return len(self.bits) - 1

    def take(self, bits: int) -> int:
        free = [at for at in range(len(self.bits)) if at not in self._busy]
        # Masks keep to their own buffers, which are much smaller than any other.
        alike = [at for at in free if (self.bits[at] == 1) == (bits == 1)]
        at = min(
            alike, key=lambda at: (self.bits[at] < bits, abs(self.bits[at] - bits)), default=-1
        )
        if at < 0:
            at = len(self.bits)
            self.bits.append(0)
        self.bits[at] = max(self.bits[at], bits)
        self._busy.add(at)
        return at

    def release(self, buffer: int) -> None:
        self._busy.remove(buffer)


def schedule(
    targets: Sequence[tuple[VectorOp, Variable]],
    ready: Mapping[VectorOp, Variable],
    names: Mapping[VectorOp, str],
    buffers: Buffers,
    fuse: Callable[[list[Instruction]], list[Instruction]],
) -> list[Instruction]:
    """The instructions that put each target's vector in its variable."""
    order = _Order(names)
    order.block(targets, dict(ready))
    code = fuse(_without_needless_copies(order.code))
    _allocate(code, buffers)
    return code


class _Order:
    def __init__(self, names: Mapping[VectorOp, str]) -> None:
        self.code: list[Instruction] = []
        self._names = names
        self._in_both_sides: dict[VectorOp, set[VectorOp]] = {}

    def block(
        self, targets: Sequence[tuple[VectorOp, Variable]], ready: dict[VectorOp, Variable]
    ) -> list[Instruction]:
        """Returns the copies that it ends with."""
        places = {vector.stored: variable for vector, variable in reversed(targets)}
        for vector in sorted(self._certain(places) - ready.keys(), key=lambda it: it.serial):
            dtype, name = vector.dtype, self._names.get(vector, "")
            ready[vector] = places.get(vector) or Variable(dtype, dtype.bits, name)
            self._make(vector, ready)
        return [
            self._copy(vector, variable, ready)
            for vector, variable in targets
            if ready[vector.stored] is not variable
        ]

    def _certain(self, roots: Iterable[VectorOp]) -> set[VectorOp]:
        """What the roots need whichever way the conditions go."""
        found: set[VectorOp] = set()
        pending = [root.stored for root in roots]
        while pending:
            vector = pending.pop()
            if vector in found:
                continue
            found.add(vector)
            if vector.call == "choose":
                if vector not in self._in_both_sides:
                    a, b = (self._certain([side]) for side in vector.operands)
                    self._in_both_sides[vector] = a & b
                found |= self._in_both_sides[vector]
            elif vector.call == "repeat":
                carried, _, _, outside = loop_parts(vector)
                pending += [*outside, *(it.operands[0].stored for it in carried)]
            else:
                pending += [operand.stored for operand in vector.operands]
        return found

    def _make(self, vector: VectorOp, ready: dict[VectorOp, Variable]) -> None:
        result, operands = ready[vector], vector.operands
        if len(self.code) > _MOST_INSTRUCTIONS:
            raise Unlowerable(f"its kernel would be more than {_MOST_INSTRUCTIONS} calls")
        copies = []
        if vector.call == "choose":
            for marker, side in zip((IF, ELSE), operands, strict=True):
                self.code.append(Instruction(marker, vector))
                outer = {known: place for known, place in ready.items() if known is not vector}
                copies += self.block([(side, result)], outer)
            self.code.append(Instruction(END, vector))
        elif vector.call == "repeat":
            self._loop(vector, ready)
        else:
            if vector.call == "MulAddDst":
                copies.append(self._copy(operands[0], result, ready))
                del operands[0]  # what the result starts from
            sources: dict[VectorOp | Scratch, Variable] = {it: ready[it.stored] for it in operands}
            sources |= {
                it: Variable(it.dtype, it.bits) for it in vector.args if isinstance(it, Scratch)
            }
            self.code.append(Instruction(vector.call, vector, result, sources))
        for copy in copies:
            copy.last = self.code[-1]

    def _loop(self, loop: VectorOp, ready: Mapping[VectorOp, Variable]) -> None:
        carried, following, body, outside = loop_parts(loop)
        inner = dict(ready)
        for variable in carried:
            is_result = variable is carried[0]
            place = ready[loop] if is_result else Variable(variable.dtype, variable.dtype.bits)
            inner[variable] = place
            start = self._copy(variable.operands[0], place, ready)
            start.last = start
        self.code.append(Instruction(FOR, loop))
        places = {after.stored: before for before, after in zip(carried, following, strict=True)}
        for at, vector in enumerate(body):
            # A next value is made in its variable's place, if the step is done with that.
            before = places.get(vector)
            later = body[at:] if vector.call in _APART else body[at + 1 :]
            if before and not any(it.stored is before for op in later for it in op.operands):
                inner[vector] = inner[before]
            else:
                inner[vector] = Variable(vector.dtype, vector.dtype.bits)
            self._make(vector, inner)
        for after, before in places.items():
            if inner[after] is not inner[before]:
                self._copy(after, inner[before], inner)
        # What the next step reads again stays live up to here.
        live: dict[VectorOp | Scratch, Variable] = {it: inner[it] for it in carried[1:] + outside}
        self.code.append(Instruction(NEXT, loop, ready[loop], live))

    def _copy(
        self, vector: VectorOp, to: Variable, ready: Mapping[VectorOp, Variable]
    ) -> Instruction:
        self.code.append(Instruction(COPY, vector, to, {vector: ready[vector.stored]}))
        return self.code[-1]


def _last_uses(code: Sequence[Instruction]) -> dict[Variable, int]:
    return {it: at for at, instruction in enumerate(code) for it in instruction.variables}


def _without_needless_copies(code: list[Instruction]) -> list[Instruction]:
    """A value that is copied and then never used again is made in the copy's place."""
    merged: set[Variable] = set()  # the sides of a branch cannot both be made in its result
    for copy in [instruction for instruction in code if instruction.last]:
        assert copy.result is not None and copy.last is not None
        result, source = copy.variables
        readers = (it for it in code if it is not copy and it.result and it.result.own is result)
        if (
            not source.is_placed
            and result not in merged
            and _last_uses(code)[source] <= code.index(copy.last)
            and all(it.may_overwrite(source) for it in readers if source in it.variables)
        ):
            source.merged_into, result.name = result, result.name or source.name
            merged.add(result)
            code.remove(copy)
    return code


def _allocate(code: Sequence[Instruction], buffers: Buffers) -> None:
    last_use = _last_uses(code)
    kept = {variable for variable in last_use if variable.is_placed}
    for at, instruction in enumerate(code):
        if instruction.result is None:
            continue
        result, *sources = instruction.variables
        for scratch in (it for it in sources if not it.is_placed):
            scratch.buffer = buffers.take(scratch.bits)
        dying = [it for it in dict.fromkeys(sources) if last_use[it] == at and it not in kept]
        if result.name and not result.is_placed:
            result.buffer = buffers.reserve(result.bits)
            kept |= {result} if result.is_placed else set()
        if not result.is_placed:
            result.shares_buffer = True
            reused = next((it for it in dying if instruction.may_overwrite(it)), None)
            result.buffer = reused.buffer if reused else buffers.take(result.bits)
            if reused:
                dying.remove(reused)
        for variable in dying:
            assert variable.buffer is not None
            buffers.release(variable.buffer)
