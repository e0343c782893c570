"""Host expressions as C++ statements."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr, HostOp, Precedence, Unprintable
from opsmith.codegen.host.context import read_attrs
from opsmith.codegen.host.shapes.plain import DIMS, DIMS_LIST
from opsmith.codegen.host.shapes.translate import HostExprBuilder
from opsmith.codegen.target import Parameter

_LONGEST_EXPRESSION = 4000
_WORTH_A_LAMBDA = 100  # characters
_WORTH_SHARING = (DIMS, DIMS_LIST, "View")
# a + b + c needs no parentheses.
_CHAINING = (HostOp.AND, HostOp.OR, HostOp.ADD, HostOp.SUBTRACT, HostOp.MULTIPLY, HostOp.DIVIDE)
_BREAKS = re.compile(r"(?:(?<=,)|(?<=&&)|(?<=\|\|)) | (?=[?:] )|(?<=\()(?=\{\},)")


class Statement(NamedTuple):
    before: str
    expr: HostExpr
    after: str


class Block(NamedTuple):
    """An `if` or a `for`."""

    before: str
    expr: HostExpr
    after: str
    body: tuple["Statement | Block", ...]


class PrintedStatements(NamedTuple):
    lines: list[str]
    values_read: tuple[Parameter, ...]  # the inputs whose values it needs on the host


def print_block(
    builder: HostExprBuilder,
    conditions: Mapping[str, HostExpr],
    statements: Sequence[Statement | Block],
    declared: Iterable[str] = (),
) -> PrintedStatements:
    """Lines that read what the expressions need, check the conditions and run the statements.

    They make the function fail with a message if the call does not fit. `declared` are the
    variables that the statements have of their own.
    """
    roots = [*conditions.values(), *_expressions(statements)]
    width = spelling.WIDTH - 2 * len(spelling.INDENT)
    printer = _Printer(roots, builder.names, builder.scope.copy(declared), width)
    # The inputs come first, then the conditions, whose messages say most.
    body = [printer.declare(expr) for expr in builder.inputs if expr in printer.uses]
    body += [printer.requirement(condition, message) for message, condition in conditions.items()]
    body += printer.steps(statements)
    attributes = [a for expr, a in builder.attributes.items() if expr in printer.uses]
    undecided = 'return Fail(context, "a shape or a value is not known")'
    lines = [
        *read_attrs(sorted(attributes, key=lambda attribute: attribute.index)),
        "try {",
        *(spelling.INDENT + line for statement in body for line in statement.split("\n")),
        "} catch (const Undecided&) {",
        f"    {undecided if builder.in_tiling else 'SetRanksUnknown(context)'};",
        "} catch (const std::invalid_argument& error) {",
        "    return Fail(context, error.what());",
        "}",
    ]
    return PrintedStatements(
        lines, tuple(p for expr, p in builder.values_read.items() if expr in printer.uses)
    )


def _expressions(statements: Iterable[Statement | Block]) -> Iterable[HostExpr]:
    for statement in statements:
        yield statement.expr
        if isinstance(statement, Block):
            yield from _expressions(statement.body)


class _Printer:
    """A named or repeated expression becomes a variable, if every call evaluates it."""

    def __init__(
        self,
        roots: Iterable[HostExpr],
        names: Mapping[HostExpr, str],
        scope: spelling.NameScope,
        width: int,
    ) -> None:
        self._names, self._scope, self._width = names, scope, width
        self._variables: dict[HostExpr, str] = {}
        self._certain: dict[HostExpr, dict[HostExpr, None]] = {}
        self.uses: Counter[HostExpr] = Counter()
        pending = list(roots)
        while pending:
            expr = pending.pop()
            self.uses[expr] += 1
            pending += expr.args if self.uses[expr] == 1 else ()

    def declare(self, expr: HostExpr) -> str:
        fallback = expr.function[:1].lower() + expr.function[1:] or "chosen"
        declare = self._scope.numbered if expr.type in _WORTH_SHARING else self._scope.declare
        name = declare(self._names.get(expr, fallback))
        statement = self.statement(f"const {expr.type} {name} = ", expr, ";")
        self._variables[expr] = name
        return statement

    def steps(self, statements: Iterable[Statement | Block]) -> list[str]:
        lines = []
        for step in statements:
            lines += self.declare_parts(step.expr)
            head = self.statement(step.before, step.expr, step.after)
            lines += (
                [f"{head} {{", *self._nested(step.body), "}"] if isinstance(step, Block) else [head]
            )
        return lines

    def _nested(self, statements: Iterable[Statement | Block]) -> list[str]:
        outer = self._variables, self._scope, self._width
        self._variables, self._scope = dict(self._variables), self._scope.copy()
        self._width -= len(spelling.INDENT)
        body = self.steps(statements)
        self._variables, self._scope, self._width = outer
        return [spelling.INDENT + line for statement in body for line in statement.split("\n")]

    def declare_parts(self, root: HostExpr) -> list[str]:
        """The variables that an expression needs and that have not been declared yet."""
        return [
            self.declare(expr)
            for expr in self._evaluated(root)
            if expr not in self._variables and self._deserves_variable(expr, root)
        ]

    def statement(self, before: str, expr: HostExpr, after: str) -> str:
        return self._lambdas(expr) + self._line(before, expr, after)

    def requirement(self, condition: HostExpr, message: str) -> str:
        lambdas, text = self._lambdas(condition), spelling.string(message)
        line = self._line("Require([&] { return ", condition, f"; }}, {text});")
        if len(line) <= self._width:
            return lambdas + line
        test = self._text(condition, 1, len("    [&] { return ; },"))
        return f"{lambdas}Require(\n    [&] {{ return {test}; }},\n    {text});"

    def _line(self, before: str, expr: HostExpr, after: str) -> str:
        return before + self._text(expr, 0, len(before) + len(after)) + after

    def _lambdas(self, root: HostExpr) -> str:
        """Lines that name the repeated parts of an expression that is too long without them.

        Those parts may throw in calls that do not need them, so they cannot be variables.
        """
        with suppress(Unprintable):
            self._flat(root)
            return ""
        lines: list[str] = []

        @cache
        def reads_member(expr: HostExpr) -> bool:
            """Declares the lambdas within an expression, innermost first."""
            if expr in self._variables:
                return False
            if True in [expr.op is HostOp.MEMBER, *map(reads_member, expr.args)]:
                return True
            is_repeated = self.uses[expr] > 1 and expr is not root
            if is_repeated and len(self._flat(expr)) > _WORTH_A_LAMBDA:
                name = self._scope.numbered(self._names.get(expr, "part"))
                lines.append(self._line(f"const auto {name} = [&] {{ return ", expr, "; };\n"))
                self._variables[expr] = f"{name}()"
            return False

        reads_member(root)
        return "".join(lines)

    def _deserves_variable(self, expr: HostExpr, root: HostExpr) -> bool:
        is_computed = expr.op in (HostOp.CALL, HostOp.CHOICE)
        is_shared = self.uses[expr] > 1 and expr.type in _WORTH_SHARING and is_computed
        return is_shared or (expr in self._names and expr is not root)

    def _evaluated(self, expr: HostExpr) -> dict[HostExpr, None]:
        """What is evaluated whichever way the conditions go, each after its arguments."""
        if expr not in self._certain:
            parts = [self._evaluated(arg) for arg in expr.args]
            if expr.op is HostOp.CHOICE:
                parts[1:] = [{it: None for it in parts[1] if it in parts[2]}]
            elif expr.op in (HostOp.AND, HostOp.OR, HostOp.EACH):
                del parts[1:]
            self._certain[expr] = {it: None for part in (*parts, [expr]) for it in part}
        return self._certain[expr]

    def _text(self, expr: HostExpr, depth: int, taken: int) -> str:
        """On one line if `taken` columns leave room for it, else with an operand on each line."""
        flat = self._flat(expr)
        if taken + len(flat) <= self._width or expr in self._variables or not expr.args:
            return flat
        if len(expr.args) == 1:
            inner = self._text(expr.args[0], depth, taken + len(expr.form))
            return expr.form.format(self._enclosed(expr, 0, inner))
        margin = spelling.INDENT * (depth + 1)
        operands = (
            self._enclosed(expr, place, self._text(arg, depth + 1, len(margin) + 4))
            for place, arg in enumerate(expr.args)
        )
        return _BREAKS.sub(f"\n{margin}", expr.form).format(*operands)

    def _flat(self, expr: HostExpr) -> str:
        if expr in self._variables or not expr.args:
            return self._variables.get(expr, expr.form)
        operands = (self._enclosed(expr, at, self._flat(arg)) for at, arg in enumerate(expr.args))
        text = expr.form.format(*operands)
        if len(text) > _LONGEST_EXPRESSION:
            raise Unprintable("its conditions nest too deeply")
        return text

    def _enclosed(self, parent: HostExpr, place: int, text: str) -> str:
        expr = parent.args[place]
        is_loose = (
            expr.precedence <= parent.precedence < Precedence.CALL and expr not in self._variables
        )
        is_chain = place == 0 and expr.op is parent.op and expr.op in _CHAINING
        return f"({text})" if is_loose and not is_chain else text
