"""Turns `compute:` and `require:` into a Program for one row, folding whatever is known.

The same pass checks a declaration (nothing known but the row), infers shapes (some known) and
prepares a call (all known).
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opsmith.registry.compute import plain
from opsmith.registry.compute.builder import (
    Builder,
    DependsOnCall,
    Mistyped,
    Untyped,
    describe,
    is_tensor_list,
)
from opsmith.registry.compute.ir import (
    Node,
    Program,
    Requirement,
    Span,
    Value,
    is_known,
    is_tensor,
    nodes_in,
    walk,
)
from opsmith.registry.compute.primitive import widened
from opsmith.registry.compute.syntax import Expr, Parsed, parse
from opsmith.registry.compute.table import PRIMITIVES
from opsmith.registry.dtypes import DType
from opsmith.registry.errors import DefinitionError, Error, InputError, Problem, UnsupportedError
from opsmith.registry.model import AttrValue, Operator, Port, Row, Slot, Snippet


class Absent(Mistyped):
    """An optional input was used where it is not there."""


class Unmet(InputError):
    """A line of `require:` does not hold."""


@dataclass(frozen=True)
class Failed:
    """Stands for a value that went wrong. It is only an error if an output comes to need it."""

    causes: tuple[tuple[Error, Expr], ...]

    def only(self, *kinds: type[Error]) -> bool:
        return all(isinstance(error, kinds) for error, _ in self.causes)


def _merged(values: Iterable[Value]) -> Failed | None:
    causes = [cause for value in values if isinstance(value, Failed) for cause in value.causes]
    return Failed(tuple({id(cause[0]): cause for cause in causes}.values())) if causes else None


class Interpreter:
    def __init__(
        self, builder: Builder, names: dict[str, Value], slots: Mapping[str, Slot]
    ) -> None:
        self.builder, self.names, self.slots = builder, names, slots

    def run(self, parsed: Parsed) -> Value:
        for name, expr in parsed.assignments:
            self.names[name] = self.evaluate(expr)
        return parsed.result and self.evaluate(parsed.result)

    def evaluate(self, expr: Expr) -> Value:
        try:
            return self._evaluate(expr)
        except Error as error:
            return Failed(((self._explained(error, expr), expr),))

    def _explained(self, error: Error, expr: Expr) -> Error:
        for name in (arg.value for arg in expr.args if arg.op == "name"):
            absent = name in self.slots and self.names.get(name, 0) is None
            if absent and isinstance(error, Mistyped):
                return Absent(
                    f"'{name}' may be absent; write `... if present({name}) else ...`, "
                    f"or require present({name})"
                )
        return error

    def _evaluate(self, expr: Expr) -> Value:
        op = expr.op
        if op == "literal":
            return expr.value
        if op == "name":
            if expr.value not in self.names:
                raise Mistyped(f"'{expr.value}' has no value yet, only a dtype and a format")
            return self.names[expr.value]
        if op == "if":
            return self._conditional(*expr.args)
        if op in ("and", "or"):
            return self._logic(op, expr.args)
        port = expr.args[0].value if expr.args and expr.args[0].op == "name" else ""
        if op in ("dtype", "format") and port in self.slots:
            return getattr(self.slots[port], op)
        args = [self.evaluate(arg) for arg in expr.args]
        return _merged(args) or self._call(expr, args)

    def _call(self, expr: Expr, args: list[Value]) -> Value:
        builder, first = self.builder, args[0] if args else None
        match expr.op:
            case "list":
                return plain.bounded(tuple(map(builder.settle, args)))
            case "slice-item":
                return Span(*args)
            case "unpack":
                return self._unpacked(first, expr.value)
            case "dtype" if is_tensor(first := builder.settle(first)) or is_tensor_list(first):
                return next(nodes_in(first)).dtype
            case "dtype" | "format":
                raise Mistyped(f"{describe(first)} has no {expr.op}")
            case "shape" | "tolist" | "subscript":
                return getattr(builder, expr.op)(*args)
            case "present":
                return builder.apply("logical_not", builder.apply("is_none", first))
            case "unsupported":
                raise UnsupportedError(str(first))
            case "widen" if isinstance(first, DType):
                return widened(first)
            case "widen" if not (is_tensor(first) or is_tensor_list(first)):
                return first
        primitive = PRIMITIVES[expr.op]
        if not primitive.formula:
            return builder.apply(expr.op, *args)
        params = tuple(param.name for param in primitive.params)
        inner = Interpreter(builder, dict(zip(params, args, strict=True)), {})
        result = inner.run(parse(primitive.formula, params, result=True))
        if isinstance(result, Failed):
            raise result.causes[0][0]  # to be reported at the call, not inside the formula
        return result

    def _unpacked(self, members: Value, count: int) -> Value:
        if isinstance(members, tuple):
            if len(members) != count:
                raise InputError(f"cannot give {len(members)} values to {count} names")
        elif not (is_tensor_list(members) or plain.type_of(members).startswith("list")):
            raise Mistyped(f"several names take a list, not {describe(members)}")
        return members

    def _conditional(self, test: Expr, *branches: Expr) -> Value:
        condition = self.evaluate(test)
        if isinstance(condition, Failed):
            return condition
        if isinstance(condition, Untyped) or is_tensor(condition):
            raise Mistyped("a condition cannot be a tensor; use where(mask, a, b) or present(x)")
        if not isinstance(condition, Node):
            return self.evaluate(branches[0 if condition else 1])
        return self._either(condition, *map(self.evaluate, branches))

    def _either(self, condition: Node, *sides: Value) -> Value:
        failed = _merged(sides)
        if failed:
            live = [side for side in sides if not isinstance(side, Failed)]
            mistaken = any(isinstance(error, DependsOnCall) for error, _ in failed.causes)
            expected = (
                (UnsupportedError,) if self.builder.strict else (UnsupportedError, InputError)
            )
            if not live or mistaken or not failed.only(*expected):
                return failed
            other = self.builder.settle(live[0])
            type = next(nodes_in(other)).type if is_tensor_list(other) else plain.type_of(other)
            type = other.type if isinstance(other, Node) else type
            stop = self.builder.node("unsupported", (str(failed.causes[0][0]),), type)
            sides = tuple(stop if isinstance(side, Failed) else other for side in sides)
        return self.builder.choose(condition, *sides)

    def _logic(self, op: str, operands: Sequence[Expr]) -> Value:
        left = self.evaluate(operands[0])
        for operand in operands[1:]:
            undecided = isinstance(left, Node | Untyped)
            if isinstance(left, Failed) or (not undecided and bool(left) == (op == "or")):
                break
            right = self.evaluate(operand)
            left = self._joined(op, left, right) if undecided else right
        return left

    def _joined(self, op: str, left: Value, right: Value) -> Value:
        if isinstance(left, Untyped) or is_tensor(left):
            return _merged([right]) or self.builder.apply(f"logical_{op}", left, right)
        if plain.type_of(left) == plain.type_of(right) == "bool":
            if is_known(right):
                return right if right == (op == "or") else left
            return self.builder.apply(f"logical_{op}", left, right)
        return self._either(left, *((left, right) if op == "or" else (right, left)))


def parse_operator(
    op: Operator, inputs: Sequence[Port], outputs: Sequence[Port]
) -> tuple[Parsed, list[Parsed]]:
    """`compute:` and each line of `require:`. Mistakes of syntax and naming are raised here."""
    given = (*(port.name for port in inputs), *(attr.name for attr in op.attrs))
    results = tuple(port.name for port in outputs)
    compute = parse(op.compute.text, given, results) if op.compute else Parsed()
    requires = [parse(snippet.text, given, results, result=True) for snippet in op.require]
    problems = [
        Problem(mistake.message, snippet.locate(mistake.line, mistake.offset) or op.location)
        for snippet, parsed in zip((op.compute, *op.require), (compute, *requires), strict=True)
        for mistake in parsed.mistakes
        if snippet
    ]
    if op.compute and not compute.mistakes:
        assigned = {*given, *(name for name, _ in compute.assignments)}
        problems += [
            Problem(f"compute never assigns the output '{port.name}'", op.compute.locate())
            for port in outputs
            if port.kind != "optional" and port.name not in assigned
        ]
    if problems:
        raise DefinitionError(*problems)
    return compute, requires


def specialise(
    op: Operator,
    inputs: Sequence[Port],
    outputs: Sequence[Port],
    row: Row,
    present: Sequence[bool],
    attrs: Mapping[str, AttrValue] | None = None,
    shapes: Sequence[Any] | None = None,
    values: Mapping[str, Sequence[Any]] | None = None,
) -> Program:
    """The program of one row. What is given is folded, and the rest stays symbolic.

    `shapes` has a Shape for each input, or a list of them for a dynamic one. `values` holds the
    flat values of inputs, by name. Raises DefinitionError for a type error, InputError for shapes
    and attributes that do not fit, and DependsOnCall if a dtype needs what was not given.
    """
    compute, _ = parse_operator(op, inputs, outputs)
    interpreter = _start(op, inputs, outputs, row, present, attrs, shapes, values)
    requirements = _requirements(op, inputs, outputs, interpreter)
    if op.compute is None:
        return Program(requirements=requirements, unsupported="it has no compute")
    interpreter.run(compute)
    assigned = dict(compute.assignments)
    results = tuple(
        _output(interpreter, port, slot.dtype, assigned.get(port.name))
        for port, slot in zip(outputs, row[len(inputs) :], strict=True)
    )
    if failed := _merged(results):
        error = _error(op.compute, failed, interpreter.builder.strict)
        if type(error) is not UnsupportedError:
            raise error
        return Program(requirements=requirements, unsupported=str(error) or "unsupported")
    nodes = walk(results)
    names = {node: str(node.args[0]) for node in nodes if node.op in ("input", "attr")}
    for name, _ in compute.assignments:
        if isinstance(value := interpreter.names[name], Node):
            names.setdefault(value, name)
    return Program(nodes, results, names, requirements)


def _start(
    op: Operator,
    inputs: Sequence[Port],
    outputs: Sequence[Port],
    row: Row,
    present: Sequence[bool],
    attrs: Mapping[str, AttrValue] | None,
    shapes: Sequence[Any] | None,
    values: Mapping[str, Sequence[Any]] | None,
) -> Interpreter:
    builder = Builder({} if values is None else values, strict=attrs is None)
    # Reversed, so that a name that is both an input and an output has the input's slot.
    slots = dict(reversed([(p.name, s) for p, s in zip((*inputs, *outputs), row, strict=True)]))
    selected = {port.name: s.dtype for port, s in zip(outputs, row[len(inputs) :], strict=True)}
    names: dict[str, Value] = {}
    for attr in op.attrs:
        if attrs is not None and attr.name in attrs:
            names[attr.name] = attrs[attr.name]
        elif attr.type == "dtype" and attr.of and attr.of[0] in selected:
            names[attr.name] = selected[attr.of[0]]
        else:
            names[attr.name] = builder.node("attr", (attr.name,), attr.type)
    for place, port in enumerate(inputs):
        dtype, shape = row[place].dtype, None if shapes is None else shapes[place]
        if not present[place]:
            names[port.name] = None
        elif port.kind != "dynamic":
            names[port.name] = builder.node("input", (port.name,), dtype, shape=shape)
        elif shape is None:
            names[port.name] = builder.node("input", (port.name,), dtype, is_list=True)
        else:
            members = enumerate(shape)
            names[port.name] = tuple(
                builder.node("input", (port.name, at), dtype, shape=it) for at, it in members
            )
    return Interpreter(builder, names, slots)


def _requirements(
    op: Operator, inputs: Sequence[Port], outputs: Sequence[Port], interpreter: Interpreter
) -> tuple[Requirement, ...]:
    open_ones = []
    problems: list[Problem] = []
    for snippet, parsed in zip(op.require, parse_operator(op, inputs, outputs)[1], strict=True):
        assert parsed.result is not None
        test, text = parsed.result, f"`{' '.join(snippet.text.split())}` must hold"
        if test.op == "list" and len(test.args) == 2 and isinstance(test.args[1].value, str):
            test, text = test.args[0], test.args[1].value
        inner = Interpreter(interpreter.builder, dict(interpreter.names), interpreter.slots)
        condition = inner.run(parsed._replace(result=test))
        if not isinstance(condition, Failed) and plain.type_of(condition) not in ("bool", "int"):
            wrong = Mistyped(f"require takes a plain condition, not {describe(condition)}")
            condition = Failed(((wrong, test),))
        if isinstance(condition, Failed):
            if condition.only(Absent):
                continue
            error = _error(snippet, condition, interpreter.builder.strict)
            if not isinstance(error, DefinitionError):
                raise Unmet(f"{text}, but {error}") if isinstance(error, InputError) else error
            problems += error.problems
        elif is_tensor(condition):
            problems.append(Problem("require cannot test a tensor's elements", snippet.locate()))
        elif isinstance(condition, Node):
            open_ones.append(Requirement(text, condition))
        elif not condition:
            raise Unmet(text)
    if problems:
        raise DefinitionError(*problems)
    return tuple(open_ones)


def _output(interpreter: Interpreter, port: Port, dtype: DType, expr: Expr | None) -> Value:
    value = interpreter.names.get(port.name)
    if expr is None or isinstance(value, Failed) or (value is None and port.kind == "optional"):
        return value
    try:
        if port.kind == "dynamic" and not is_tensor_list(value):
            raise Mistyped(f"'{port.name}' is a dynamic output, a list, but gets {describe(value)}")
        if port.kind != "dynamic" and is_tensor_list(value):
            raise Mistyped(f"'{port.name}' is one tensor, but gets a list; declare it dynamic")
        value = value if isinstance(value, tuple) else interpreter.builder.tensor(value, dtype)
        for tensor in nodes_in(value):
            if tensor.type is not dtype:
                raise Mistyped(
                    f"'{port.name}' is {dtype} but gets {tensor.type}; "
                    f"write cast(..., {port.name}.dtype)"
                )
    except Error as error:
        return Failed(((error, expr),))
    return value


def _error(snippet: Snippet, failed: Failed, strict: bool) -> Error:
    """The error to raise for a failure. Before any call, bad values are the declaration's too."""
    kinds = (Mistyped, InputError) if strict else (Mistyped,)
    problems = [
        Problem(str(error), snippet.locate(expr.line, expr.offset))
        for error, expr in failed.causes
        if isinstance(error, kinds)
    ]
    if problems:
        return DefinitionError(*problems)
    error, expr = min(failed.causes, key=lambda cause: isinstance(cause[0], InputError))
    if isinstance(error, InputError):
        return InputError(f"{error} in `{snippet.text.splitlines()[expr.line - 1].strip()}`")
    return error
