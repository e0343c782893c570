"""Scheduled instructions as lines of Ascend C, with the barriers between them."""

from collections.abc import Sequence

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.lowering.fields import Field, Fields
from opsmith.codegen.kernel.lowering.schedule import (
    COPY,
    ELSE,
    END,
    FOR,
    IF,
    NEXT,
    Instruction,
    Variable,
)
from opsmith.codegen.kernel.select.vectors import (
    BOOL,
    MASK,
    ROW_REDUCTIONS,
    Scalar,
    Scratch,
    VectorOp,
    literal,
)
from opsmith.registry.datatypes.dtypes import DType

_BARRIER = "PipeBarrier<PIPE_V>();"
_BODY_INDENT = 2 * len(spelling.INDENT)
_TAKE_TILE = (*ROW_REDUCTIONS, "SpreadRows")


def element_type(dtype: DType) -> str:
    """Few calls take bool, and none has a type for one bit."""
    return "int8_t" if dtype is BOOL else "uint8_t" if dtype is MASK else str(dtype.ascend_c)


class Listing:
    """The body of one method of the formula's class."""

    def __init__(self, fields: Fields, scope: spelling.NameScope, has_rows: bool) -> None:
        self.fields_read: list[Field] = []
        self.ports_used: set[str] = set()
        self.tile = scope.declare("tile")
        self._fields, self._scope, self._has_rows = fields, scope, has_rows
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
        assert instruction.result is not None
        uses = {_place(it): isinstance(of, Scratch) for of, it in instruction.sources.items()}
        uses[_place(instruction.result)] = True
        flying = self._in_flight
        if any(place in flying and (writes or flying[place]) for place, writes in uses.items()):
            self._add(_BARRIER)
            flying.clear()
        flying |= uses

    def _call(self, instruction: Instruction) -> None:
        assert instruction.result is not None
        call, vector, sources = instruction.call, instruction.vector, instruction.sources
        seen_as = vector.works_as or vector.dtype
        args = vector.args[call == "MulAddDst" or call in ROW_REDUCTIONS :]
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
        texts.append(self.tile if call in _TAKE_TILE else self._count(instruction, seen_as))
        indent = _BODY_INDENT + len(spelling.INDENT) * self._depth
        self._add(spelling.wrapped(f"{call}(", texts, ");", indent))

    def _count(self, instruction: Instruction, seen_as: DType) -> str:
        vector = instruction.vector
        method = "RowCount" if vector.per_row and self._has_rows else "Count"
        if method not in self._names:
            name = self._names[method] = self._scope.declare(method[0].lower() + method[1:])
            self._declarations.insert(0, f"const uint32_t {name} = {self.tile}.{method}();")
        count = self._names[method]
        bits, lane = vector.dtype.bits, seen_as.bits
        if instruction.call == COPY and seen_as is MASK:
            lane = 8
        if bits == lane:
            return count
        return f"{count} * {bits // lane}" if bits > lane else f"{count} / {lane // bits}"

    def _tensor(self, variable: Variable, dtype: DType) -> str:
        variable = variable.own
        name = variable.name if variable.is_port else self._declared(variable)
        self.ports_used |= {name} if variable.is_port else set()
        if element_type(dtype) == element_type(variable.dtype):
            return name
        return f"{name}.ReinterpretCast<{element_type(dtype)}>()"

    def _declared(self, variable: Variable) -> str:
        type = element_type(variable.dtype)
        key = variable.buffer, type, variable.name
        if key not in self._names:
            kind = "mask" if variable.dtype is MASK else f"{type.removesuffix('_t')}Temp"
            name = self._names[key] = self._scope.declare(variable.name or f"{kind}{key[0]}")
            self._declarations.append(f"const auto {name} = work_[{key[0]}].Get<{type}>();")
        return self._names[key]


def _place(variable: Variable) -> object:
    own = variable.own
    return own if own.is_port else own.buffer
