"""Evaluates parsed expressions to values, keeping mistakes until something needs them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from opsmith.registry.common.errors import Error, InputError, UnsupportedError
from opsmith.registry.compute import nullable, plain
from opsmith.registry.compute.builder import Builder
from opsmith.registry.compute.ir import (
    Node,
    Span,
    Value,
    is_known,
)
from opsmith.registry.compute.primitive import widened
from opsmith.registry.compute.syntax import Expr, Parsed, parse
from opsmith.registry.compute.table import PRIMITIVES
from opsmith.registry.compute.values import (
    Mistyped,
    Untyped,
    describe,
    dtypes_in,
    is_plain,
    is_tensor_list,
)
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.model.definition import Slot


class Absent(Mistyped):
    """An optional input was used where it is not there."""


@dataclass(frozen=True)
class Failed:
    """Stands for a value that went wrong. It is only an error if an output comes to need it."""

    causes: tuple[tuple[Error, Expr], ...]


def merged(values: Iterable[Value]) -> Failed | None:
    causes = [cause for value in values if isinstance(value, Failed) for cause in value.causes]
    return Failed(tuple({id(cause[0]): cause for cause in causes}.values())) if causes else None


class Interpreter:
    def __init__(
        self,
        builder: Builder,
        names: dict[str, Value],
        slots: Mapping[str, Slot],
        origin_formats: Mapping[str, str] | None = None,
    ) -> None:
        self._origin_formats = origin_formats or {}  # by port, in `require:`
        self.builder, self.names, self.slots = builder, names, slots
        self.made: dict[Node, Expr] = {}  # the expression that first gave each value
        self.needs_set: dict[Node, None] = {}  # the tests of attributes that were used as values
        self._unset = {name for name, value in names.items() if value is None and slots}

    def run(self, parsed: Parsed) -> Value:
        for name, expr in parsed.assignments:
            self.names[name] = self.evaluate(expr)
        return parsed.result and self.evaluate(parsed.result)

    def evaluate(self, expr: Expr) -> Value:
        try:
            value = self._evaluate(expr)
        except Error as error:
            return Failed(((self._explained(error, expr), expr),))
        if isinstance(value, Node):
            self.made.setdefault(value, expr)
        return value

    def _explained(self, error: Error, expr: Expr) -> Error:
        for name in (arg.value for arg in expr.args if arg.op == "name"):
            absent = name in self.slots and self.names.get(name, 0) is None
            if absent and isinstance(error, Mistyped):
                return Absent(
                    f"'{name}' may be absent; write `... if present({name}) else ...`, "
                    f"or require present({name})"
                )
            if name in self._unset and isinstance(error, Mistyped):
                return Absent(
                    f"'{name}' may be None; write `... if {name} is not None else ...`, "
                    "or give it another default"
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
        if op == "origin_format":
            if port not in self._origin_formats:
                raise Mistyped("only require: can read origin_format, and only of a port")
            return self._origin_formats[port]
        args = [self.evaluate(arg) for arg in expr.args]
        return merged(args) or self._by_case(expr, args)

    def _by_case(self, expr: Expr, args: list[Value]) -> Value:
        """Calls a function with and without each attribute that may be None."""
        builder = self.builder
        unset = nullable.open_test(builder, tuple(args))
        if unset is None or expr.op in ("list", "slice-item"):
            return self._call(expr, args)
        without, given = (
            list(nullable.assuming(builder, tuple(args), unset, holds)) for holds in (True, False)
        )
        result = self._by_case(expr, given)
        try:
            otherwise = self._by_case(expr, without)
        except Mistyped:
            self.needs_set[unset] = None
            return result  # the checker makes sure that no call needs it then
        if isinstance(result, bool) and otherwise is (not result):
            return unset if otherwise else builder.apply("logical_not", unset)
        return self._either(unset, otherwise, result)

    def _truth(self, expr: Expr, value: Value) -> Value:
        """A value as a condition, where None is false."""
        if nullable.open_test(self.builder, value):
            return self._by_case(Expr("bool", (), line=expr.line, offset=expr.offset), [value])
        return value

    def _call(self, expr: Expr, args: list[Value]) -> Value:
        builder, first = self.builder, args[0] if args else None
        match expr.op:
            case "list":
                return plain.bounded(tuple(map(builder.settle, args)))
            case "slice-item":
                return Span(*args)
            case "unpack":
                return self._unpacked(first, expr.value)
            case "dtype" if not is_plain(first):
                return dtypes_in(builder.settle(first))[0]
            case "dtype" | "format":
                raise Mistyped(f"{describe(first)} has no {expr.op}")
            case "shape" | "tolist" | "subscript":
                return getattr(builder, expr.op)(*map(builder.settle, args))
            case "present":
                is_none = builder.apply("is_none", first)
                is_negation = isinstance(is_none, Node) and is_none.op == "logical_not"
                return is_none.args[0] if is_negation else builder.apply("logical_not", is_none)
            case "unsupported":
                raise UnsupportedError(str(first))
            case "widen" if isinstance(first, DType):
                return widened(first)
            case "widen" if not dtypes_in(first):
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
        condition = self._truth(test, self.evaluate(test))
        if isinstance(condition, Failed):
            return condition
        if isinstance(condition, Node | Untyped) and not is_plain(condition):
            raise Mistyped("a condition cannot be a tensor; use where(mask, a, b) or present(x)")
        if not isinstance(condition, Node):
            return self.evaluate(branches[0 if condition else 1])
        return self._either(condition, *map(self.evaluate, branches))

    def _either(self, condition: Node, *sides: Value) -> Value:
        """Joins the two branches of a condition that only the call can settle.

        A branch that cannot run is an error only for the calls that take it.
        """
        builder, failed = self.builder, merged(sides)
        if failed:
            live = [side for side in sides if not isinstance(side, Failed)]
            refusals = (UnsupportedError,) if builder.strict else (UnsupportedError, InputError)
            if not live or any(type(error) not in refusals for error, _ in failed.causes):
                return failed
            other = builder.settle(live[0])
            kind = plain.type_of(other) if is_plain(other) else dtypes_in(other)[0]
            stop = builder.node("unsupported", (str(failed.causes[0][0]),), kind)
            sides = tuple(stop if isinstance(side, Failed) else other for side in sides)
        a, b = sides
        return builder.choose(
            condition,
            nullable.assuming(builder, a, condition, True),
            nullable.assuming(builder, b, condition, False),
        )

    def _logic(self, op: str, operands: Sequence[Expr]) -> Value:
        left = self.evaluate(operands[0])
        for operand in operands[1:]:
            undecided = isinstance(left, Node | Untyped)
            if isinstance(left, Failed) or (not undecided and bool(left) == (op == "or")):
                break
            right = self.evaluate(operand)
            left = self._joined(op, operand, left, right) if undecided else right
        return left

    def _joined(self, op: str, at: Expr, left: Value, right: Value) -> Value:
        if not is_plain(left):
            return merged([right]) or self.builder.apply(f"logical_{op}", left, right)
        if plain.type_of(left) == plain.type_of(right) == "bool" and is_plain(right):
            if is_known(right):
                return right if right == (op == "or") else left
            return self.builder.apply(f"logical_{op}", left, right)
        sides = (left, right) if op == "or" else (right, left)
        return self._either(self._truth(at, left), *sides)
