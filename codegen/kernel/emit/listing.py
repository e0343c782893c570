"""Scheduled instructions as lines of Ascend C, with the barriers between them."""

from collections.abc import Sequence

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.emit.allocate import (
    COPY,
    ELSE,
    END,
    FOR,
    IF,
    NEXT,
    Instruction,
    Variable,
)
from opsmith.codegen.kernel.emit.fields import Field, Fields
from opsmith.codegen.kernel.emit.registers.calls import held_as
from opsmith.codegen.kernel.emit.registers.function import VectorFunction
from opsmith.codegen.kernel.emit.registers.loops import RegisterLoop
from opsmith.codegen.kernel.emit.registers.printer import LoopPrinter
from opsmith.codegen.kernel.select.vectors import (
    BOOL,
    MASK,
    Scalar,
    Scratch,
    VectorOp,
    literal,
)
from opsmith.registry.datatypes.dtypes import DType

_BARRIER = "PipeBarrier<PIPE_V>();"
_BODY_INDENT = len(spelling.INDENT)


def element_type(dtype: DType) -> str:
    """Few calls take bool, and none has a type for one bit."""
    return "int8_t" if dtype is BOOL else "uint8_t" if dtype is MASK else str(dtype.ascend_c)


class Listing:
    """The body of one formula."""

    def __init__(
        self, fields: Fields, scope: spelling.NameScope, work_bits: Sequence[int], function: str
    ) -> None:
        self.fields_read: list[Field] = []
        self.vector_functions: list[VectorFunction] = []
        self._function = function
        self._fields, self._scope, self._work_bits = fields, scope, work_bits
        self._declarations: list[str] = []
        self._names: dict[object, str] = {}
        self._lines: list[str] = []
        self._depth = 0
        # The buffers that calls since the last barrier have used, and whether they wrote.
        self._in_flight: dict[object, bool] = {}
        self._branches: list[tuple[dict[object, bool], str]] = []

    def lines(self, code: Sequence[Instruction]) -> list[str]:
        for instruction in code:
            if instruction.call in (IF, ELSE, END):
                self._branch(instruction)
            elif instruction.call in (FOR, NEXT):
                self._loop(instruction)
            elif isinstance(instruction, RegisterLoop):
                self._wait_for_operands(instruction)
                self._register_loop(instruction)
            else:
                self._wait_for_operands(instruction)
                self._call(instruction)
        return [*self._declarations, *self._lines]

    def _add(self, line: str) -> None:
        self._lines.append(spelling.INDENT * self._depth + line)

    def _branch(self, instruction: Instruction) -> None:
        """A side that has nothing to do is left out."""
        if instruction.call == IF:
            expr = instruction.vector.args[0]
            assert isinstance(expr, HostExpr)
            self.fields_read.append(field := self._fields.condition(expr))
            self._branches.append((dict(self._in_flight), f"tiling.{field.name}"))
            self._add(f"if (tiling.{field.name}) {{")
            self._depth += 1
            return
        other_side, test = self._branches.pop()
        is_empty = self._lines[-1].endswith("{")
        self._depth -= 1
        if is_empty:
            self._lines.pop()
        if instruction.call == ELSE:
            self._add(f"if (!{test}) {{" if is_empty else "} else {")
            self._depth += 1
            self._branches.append((self._in_flight, test))
            self._in_flight = other_side
            return
        self._add("}")
        for buffer, wrote in other_side.items():
            self._in_flight[buffer] = wrote or self._in_flight.get(buffer, False)

    def _loop(self, instruction: Instruction) -> None:
        self._add(_BARRIER)
        self._in_flight.clear()
        if instruction.call == NEXT:
            self._depth -= 1
            self._add("}")
            return
        steps, step = instruction.vector.args[0], self._scope.declare("step")
        assert isinstance(steps, Scalar)
        self._add(f"for (uint32_t {step} = 0; {step} < {literal(steps)}; ++{step}) {{")
        self._depth += 1

    def _wait_for_operands(self, instruction: Instruction) -> None:
        """Vector calls overlap, so one that depends on an earlier one needs a barrier."""
        uses = dict.fromkeys(map(_place, instruction.variables), False)
        uses |= dict.fromkeys(map(_place, instruction.written), True)
        flying = self._in_flight
        if any(place in flying and (writes or flying[place]) for place, writes in uses.items()):
            self._add(_BARRIER)
            flying.clear()
        flying |= uses

    def _register_loop(self, loop: RegisterLoop) -> None:
        printer, number = LoopPrinter(loop, self._fields), len(self.vector_functions) + 1
        name = f"Loop{number if number > 1 else ''}Of{self._function}"
        self.vector_functions.append(printer.function(name))
        self.fields_read += printer.fields_read
        arguments = [*map(self._address, printer.tiles), *printer.scalars, "count"]
        indent = _BODY_INDENT + len(spelling.INDENT) * self._depth
        self._add(spelling.wrapped(f"asc_vf_call<{name}>(", arguments, ");", indent))

    def _address(self, tile: Variable) -> str:
        address, type = (
            f"Address({self._tensor(tile, tile.dtype)})",
            element_type(held_as(tile.dtype)),
        )
        return address if type == element_type(tile.dtype) else f"(__ubuf__ {type}*){address}"

    def _call(self, instruction: Instruction) -> None:
        assert instruction.result is not None
        call, vector, sources = instruction.call, instruction.vector, instruction.sources
        seen_as = vector.works_as or vector.dtype
        args = vector.args[1:] if call == "MulAddDst" else vector.args
        if call == COPY:
            seen_as, args = vector.dtype, (vector,)
        texts = [self._tensor(instruction.result, seen_as)]
        for arg in args:
            if isinstance(arg, VectorOp | Scratch):
                is_selector = call == "Select" and arg is args[0]
                is_recast = vector.works_as and call != COPY and not is_selector
                texts.append(self._tensor(sources[arg], seen_as if is_recast else arg.dtype))
            elif isinstance(arg, Scalar):
                text, field = self._fields.scalar(arg)
                self.fields_read += [field] if field else []
                texts.append(text)
            else:
                texts.append(str(arg))
        texts.append(self._count(instruction, seen_as))
        indent = _BODY_INDENT + len(spelling.INDENT) * self._depth
        result = instruction.result.own
        remark = (
            f" // {spelling.one_line(result.name)}" if result.shares_buffer and result.name else ""
        )
        self._add(spelling.wrapped(f"{call}(", texts, f");{remark}", indent))

    def _count(self, instruction: Instruction, seen_as: DType) -> str:
        vector = instruction.vector
        bits, lane = vector.dtype.bits, seen_as.bits
        if instruction.call == COPY and seen_as is MASK:
            lane = 8
        if bits == lane:
            return "count"
        return f"count * {bits // lane}" if bits > lane else f"count / {lane // bits}"

    def _tensor(self, variable: Variable, dtype: DType) -> str:
        variable = variable.own
        name = variable.name if variable.is_port else self._declared(variable)
        if element_type(dtype) == element_type(variable.dtype):
            return name
        return f"{name}.ReinterpretCast<{element_type(dtype)}>()"

    def _declared(self, variable: Variable) -> str:
        type, own_name = (
            element_type(variable.dtype),
            "" if variable.shares_buffer else variable.name,
        )
        key = variable.buffer, type, variable.bits
        if key not in self._names:
            kind = "mask" if variable.dtype is MASK else f"{type.removesuffix('_t')}Temp"
            name = self._names[key] = self._scope.declare(own_name or f"{kind}{key[0]}")
            self._declarations.append(f"const auto {name} = {self._work(variable, type)};")
        return self._names[key]

    def _work(self, variable: Variable, type: str) -> str:
        """Scratch, which is wider than its dtype, gets its whole buffer however short the tile."""
        bits, before = variable.bits, sum(self._work_bits[: variable.buffer])
        if bits == variable.dtype.bits >= 8:
            return f"work.Get<{type}>({before}, count)"
        count = "work.capacity" if bits > variable.dtype.bits else "count"
        return f"work.Get<{type}, {bits}>({before}, {count})"


def _place(variable: Variable) -> object:
    own = variable.own
    return own if own.is_port else own.buffer
