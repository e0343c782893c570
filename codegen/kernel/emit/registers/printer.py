"""One register loop as a vector function.

A lane is as wide as the loop's widest element, up to 32 bits. A narrower element lies at the start
of its lane, where loads, Casts, masks and stores all look for it, so no value is ever shuffled.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.emit.allocate import COPY, FOR, IF, Instruction, Variable
from opsmith.codegen.kernel.emit.fields import Field, Fields, capitalised
from opsmith.codegen.kernel.emit.registers import calls
from opsmith.codegen.kernel.emit.registers.function import (
    OWN_NAMES,
    Register,
    RegisterFile,
    VectorFunction,
    register_type,
)
from opsmith.codegen.kernel.emit.registers.loops import CONSTANT_REGISTERS, RegisterLoop
from opsmith.codegen.kernel.emit.registers.statements import (
    Statement,
    always_read,
    flattened,
    mentions,
)
from opsmith.codegen.kernel.select.vectors import (
    INT16,
    MASK,
    Scalar,
    VectorOp,
    integer_type,
    literal,
)
from opsmith.registry.datatypes.dtypes import DType

_NESTED_LOOPS = 4  # the most that a vector function may have
_CONSTANT_NAMES = {0: "zero", 1: "one", -1: "minusOne", 2: "two"}


class LoopPrinter:
    def __init__(self, loop: RegisterLoop, fields: Fields) -> None:
        self.fields_read: list[Field] = []
        self.tiles = list(dict.fromkeys(loop.variables))  # what its pointers point to
        self.scalars: dict[str, Register] = {}  # its parameters, by the caller's expressions
        self._loop, self._fields = loop, fields
        self._scope = spelling.NameScope(OWN_NAMES)
        self._file = RegisterFile(self._scope)
        code = list(flattened(loop.body))
        self._uses_left = mentions(code)
        self._writers = Counter(it.result.own for it in code if it.result)
        widest = max(it.dtype.bits for it in self._uses_left)
        self._lane_bits = min(max(widest, 8), calls.WIDEST_LANE)
        self._registers: dict[Variable, Register] = {}
        self._pointers: dict[Variable, Register] = {}
        for tile in self.tiles:
            dtype = calls.held_as(tile.dtype)
            port = tile.name if tile.is_port and dtype is tile.dtype else ""
            name = tile.name or self._file.numbered("dst" if tile in loop.written else "src")
            register = self._registers[tile] = self._file.new(name, dtype, port)
            address = self._scope.declare(f"{register.name}Addr")
            self._pointers[tile] = register._replace(name=address)
        self._constants: dict[tuple[str, DType], Register] = {}
        self._hoisted: dict[Register, str] = {}  # with the lines that fill them before the loop
        self._aliases: dict[Variable, Scalar] = {}  # the variables that are only a constant
        self._in_registers: set[Variable] = set()
        self._lines: list[str] = []
        self._depth = 0

    def function(self, name: str) -> VectorFunction:
        lane, body = f"uint{self._lane_bits}_t", self._loop.body
        last_writers = {tile.own: statement for statement in body for tile in statement.writes}
        with self._braces("for (uint16_t i = 0; i < steps; ++i) {"):
            self._add(f"Reg::MaskReg active = Reg::UpdateMask<{lane}>(count);")
            for statement in self._statements(body):
                for tile in self._loop.written:
                    if last_writers[tile] is statement:
                        self._store(tile)
        lines = (
            f"constexpr uint32_t LANES = GetVecLen() / sizeof({lane});",
            "const uint16_t steps = (count + LANES - 1) / LANES;",
            *self._hoisted.values(),
            *self._lines,
        )
        scalars = (f"{it.dtype.ascend_c} {it.name}" for it in self.scalars.values())
        pointers = tuple(self._pointers.values())
        return VectorFunction(name, pointers, tuple(scalars), tuple(self._file.declared), lines)

    def _add(self, line: str) -> None:
        self._lines.append(spelling.INDENT * self._depth + line)

    def _add_call(self, function: str, *arguments: str) -> None:
        indent = len(spelling.INDENT) * (self._depth + 1)
        self._add(spelling.wrapped(f"{function}(", arguments, ");", indent))

    @contextmanager
    def _braces(self, head: str) -> Iterator[None]:
        self._add(head)
        self._depth += 1
        yield
        self._depth -= 1
        self._add("}")

    def _statements(self, block: Sequence[Statement]) -> Iterator[Statement]:
        """Gives each once it is printed. A tile that only one side reads is loaded there."""
        certain = always_read(block)
        for statement in block:
            for variable in statement.reads:
                if variable in certain and variable.own not in self._in_registers:
                    self._load(variable.own)
            if statement.call == IF:
                self._branch(statement)
            elif statement.call == FOR:
                self._repeat(statement)
            else:
                self._call(statement.instructions[0])
            self._in_registers |= {it.own for it in statement.always_writes}
            yield statement

    def _block(self, head: str, block: Sequence[Statement]) -> None:
        before = set(self._in_registers)
        with self._braces(head):
            list(self._statements(block))
        self._in_registers = before

    def _branch(self, branch: Statement) -> None:
        """An `if` would turn the hardware loop around it into a slow one, but a `for` does not."""
        condition = branch.instructions[0].vector.args[0]
        assert isinstance(condition, HostExpr)
        self.fields_read.append(field := self._fields.condition(condition))
        tests = (
            (f"tiling.{field.name}", field.name),
            (
                f"!tiling.{field.name}",
                f"not{capitalised(field.name)}",
            ),
        )
        for (test, name), block in zip(tests, branch.blocks, strict=True):
            if not block:
                continue
            flag = self._parameter(test, name, integer_type("uint", 16))
            as_loop = f"for (uint16_t once = 0; once < {flag}; ++once) {{  // if ({flag})"
            has_room = self._depth + 1 < _NESTED_LOOPS
            self._block(as_loop if has_room else f"if ({flag}) {{", block)

    def _repeat(self, loop: Statement) -> None:
        start, end = loop.instructions
        steps = start.vector.args[0]
        assert isinstance(steps, Scalar)
        self._block(f"for (uint16_t step = 0; step < {literal(steps)}; ++step) {{", loop.blocks[0])
        self._done_with(end.variables)

    def _load(self, tile: Variable) -> None:
        spread = self._spread(tile)
        function = f"LoadUnpacked<{spread}>" if spread > 1 else "Reg::LoadAlign"
        self._add_call(function, self._registers[tile].name, self._address(tile))
        self._in_registers.add(tile)

    def _store(self, tile: Variable) -> None:
        spread = self._spread(tile)
        function = f"StorePacked<{spread}>" if spread > 1 else "Reg::StoreAlign"
        self._add_call(function, self._address(tile), self._registers[tile].name, "active")

    def _spread(self, tile: Variable) -> int:
        return self._lane_bits // tile.dtype.bits

    def _address(self, tile: Variable) -> str:
        return f"{self._pointers[tile].name} + i * LANES"

    def _call(self, instruction: Instruction) -> None:
        call, vector = instruction.call, instruction.vector
        result, *sources = instruction.variables
        dtype = calls.working_dtype(instruction)
        if call == "Duplicate" and result not in self.tiles and self._writers[result] == 1:
            assert isinstance(vector.args[0], Scalar)
            self._aliases[result] = vector.args[0]
            return
        if call in (*calls.HALVES, "JoinHalves"):
            self._halves(instruction)
            return
        args = (
            (vector,) if call == COPY else vector.args[1:] if call == "MulAddDst" else vector.args
        )
        operands = [self._operand(instruction, it) for it in args if not isinstance(it, str)]
        # Calls on a pair are several instructions, which may read a source after the first write.
        is_pair = any(calls.registers_for(it.dtype) == 2 for it in instruction.variables)
        self._done_with([] if is_pair else sources)
        target = self._register(result, MASK if vector.dtype is MASK else dtype)
        self._done_with(instruction.variables if is_pair else [result])
        is_unmasked = call in (COPY, "Duplicate", "Select")
        if call == "Select":
            operands = [*operands[1:], operands[0]]
        function = _function(instruction, dtype)
        self._add_call(function, target, *operands, *([] if is_unmasked else ["active"]))

    def _operand(self, instruction: Instruction, arg: object) -> str:
        call = instruction.call
        if isinstance(arg, VectorOp):
            keeps_dtype = call == "Cast" or arg.dtype is MASK
            dtype = arg.dtype if keeps_dtype else calls.working_dtype(instruction)
            return self._register(instruction.sources[arg].own, dtype)
        assert isinstance(arg, Scalar)
        if call == "Select":
            return self._constant(arg).name
        return self._scalar(Scalar(arg.value, INT16, INT16) if call in calls.SHIFTS else arg)

    def _halves(self, instruction: Instruction) -> None:
        """A pair holds the low words and the high ones. In a lane, the low half comes first."""
        call, vector = instruction.call, instruction.vector
        result, *sources = instruction.variables
        if call == "JoinHalves":
            word = integer_type("int", calls.WIDEST_LANE)
            pair = self._register(result, calls.held_as(result.dtype))
            for at, half in enumerate(vector.operands):
                source = self._register(instruction.sources[half].own, word)
                self._add_call("Reg::Move", _seen_as(word, f"{pair}.reg[{at}]"), source)
        elif calls.registers_for(sources[0].dtype) == 2:
            pair = self._register(sources[0], calls.held_as(sources[0].dtype))
            half_of_pair = _seen_as(vector.dtype, f"{pair}.reg[{calls.HALVES.index(call)}]")
            self._add_call("Reg::Move", self._register(result, vector.dtype), half_of_pair)
        else:
            whole = integer_type("uint", sources[0].dtype.bits)
            registers = self._register(result, whole), self._register(sources[0], whole)
            if call == "LowHalves":
                self._add_call("Reg::Move", *registers)
            else:
                distance = self._scalar(Scalar(vector.dtype.bits, INT16, INT16))
                self._add_call("Reg::ShiftRights", *registers, distance, "active")
        self._done_with(instruction.variables)

    def _register(self, variable: Variable, dtype: DType) -> str:
        if variable in self._aliases:
            register = self._constant(self._aliases[variable])
        elif variable in self._registers:
            register = self._registers[variable]
        else:
            register = self._file.take(variable.name, calls.held_as(variable.dtype))
            self._registers[variable] = register
        return register.name if register.dtype is dtype else _seen_as(dtype, register.name)

    def _done_with(self, variables: Sequence[Variable]) -> None:
        for variable in variables:
            self._uses_left[variable] -= 1
            is_own = variable in self._registers and variable not in self.tiles
            if is_own and not self._uses_left[variable]:
                self._file.release(self._registers[variable])

    def _constant(self, scalar: Scalar) -> Register:
        """The first few are filled once, before the loop, and the rest before each use."""
        text, dtype = self._scalar(scalar), scalar.dtype
        if (text, dtype) not in self._constants:
            value = literal(scalar)
            if value in _CONSTANT_NAMES and not scalar.is_negated:
                name = _CONSTANT_NAMES[int(value)]
            else:
                name = (
                    f"{text}Lanes"
                    if isinstance(scalar.value, HostExpr)
                    else self._file.numbered("constant")
                )
            register = self._constants[text, dtype] = self._file.new(name, dtype)
            taken = sum(calls.registers_for(it.dtype) for it in (*self._hoisted, register))
            if taken <= CONSTANT_REGISTERS:
                self._hoisted[register] = f"Reg::Duplicate({register.name}, {text});"
        register = self._constants[text, dtype]
        if register not in self._hoisted:
            self._add_call("Reg::Duplicate", register.name, text)
        return register

    def _scalar(self, scalar: Scalar) -> str:
        """A vector function takes no struct, so a field of the tiling data is a parameter."""
        text, field = self._fields.scalar(scalar)
        if field is None:
            return text
        self.fields_read.append(field)
        name = f"minus{capitalised(field.name)}" if scalar.is_negated else field.name
        return self._parameter(text, name, scalar.dtype)

    def _parameter(self, argument: str, name: str, dtype: DType) -> str:
        if argument not in self.scalars:
            self.scalars[argument] = Register(self._scope.declare(name), dtype)
        return self.scalars[argument].name


def _function(instruction: Instruction, dtype: DType) -> str:
    call, vector = instruction.call, instruction.vector
    if call == COPY:
        return "Reg::Move"
    if call == "Cast" and vector.operands[0].dtype is dtype:
        return f"Reg::Truncate<{dtype.ascend_c}, {vector.args[-1]}>"
    if call == "Cast":
        return f"Convert<{vector.args[-1]}>"
    if call in ("Compare", "CompareScalar"):
        name = "Compare" if call == "Compare" else "Compares"
        return f"Reg::{name}<{dtype.ascend_c}, {vector.args[-1]}>"
    return f"Reg::{(calls.MASK_LOGIC | calls.SHIFTS).get(call, call)}"


def _seen_as(dtype: DType, register: str) -> str:
    return f"({register_type(dtype)}&){register}"
