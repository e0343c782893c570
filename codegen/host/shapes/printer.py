"""Terms as C++ statements."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import Binding, Term, Unprintable
from opsmith.codegen.host.context import read_attrs
from opsmith.codegen.host.shapes.plain import DIMS
from opsmith.codegen.host.shapes.translate import Translator
from opsmith.codegen.target import Parameter

_LONGEST_EXPRESSION = 4000
_CHAINING = (Binding.LOGIC, Binding.SUM, Binding.PRODUCT)  # a + b + c needs no parentheses
_BREAKS = re.compile(r"(?:(?<=,)|(?<=&&)|(?<=\|\|)) | (?=[?:] )|(?<=\()(?=\{\},)")


class Statement(NamedTuple):
    before: str
    term: Term
    after: str


class Block(NamedTuple):
    lines: list[str]
    values_read: tuple[Parameter, ...]  # the inputs whose values it needs on the host


def print_block(
    translator: Translator, conditions: Mapping[str, Term], statements: Sequence[Statement]
) -> Block:
    """Lines that read what the terms need, check the conditions and run the statements.

    They make the function fail with a message if the call does not fit.
    """
    roots = [*conditions.values(), *(statement.term for statement in statements)]
    width = spelling.WIDTH - 2 * len(spelling.INDENT)
    printer = _Printer(roots, translator.names, translator.target.scope(), width)
    # The inputs come first, then the conditions, whose messages say most.
    body = [printer.declare(term) for term in translator.inputs if term in printer.uses]
    body += [printer.requirement(condition, message) for message, condition in conditions.items()]
    for statement in statements:
        body += [*printer.declare_parts(statement.term), printer.statement(*statement)]
    attributes = [a for term, a in translator.attributes.items() if term in printer.uses]
    undecided = 'return Fail(context, "a shape or a value is not known")'
    lines = [
        *read_attrs(sorted(attributes, key=lambda attribute: attribute.index)),
        "try {",
        *(spelling.INDENT + line for statement in body for line in statement.split("\n")),
        "} catch (const Undecided&) {",
        f"    {undecided if translator.in_tiling else 'SetRanksUnknown(context)'};",
        "} catch (const std::invalid_argument& error) {",
        "    return Fail(context, error.what());",
        "}",
    ]
    return Block(lines, tuple(p for it, p in translator.values_read.items() if it in printer.uses))


class _Printer:
    """Terms that have a name or are used twice become variables, if every call evaluates them."""

    def __init__(
        self, roots: Iterable[Term], names: Mapping[Term, str], scope: spelling.Scope, width: int
    ) -> None:
        self._names, self._scope, self._width = names, scope, width
        self._variables: dict[Term, str] = {}
        self._certain: dict[Term, dict[Term, None]] = {}
        self.uses: Counter[Term] = Counter()
        pending = list(roots)
        while pending:
            term = pending.pop()
            self.uses[term] += 1
            pending += term.args if self.uses[term] == 1 else ()

    def declare(self, term: Term) -> str:
        function = term.form.partition("(")[0]
        fallback = function[:1].lower() + function[1:] if function.isidentifier() else "dims"
        name = self._scope.declare(self._names.get(term, fallback))
        statement = self.statement(f"const {term.type} {name} = ", term, ";")
        self._variables[term] = name
        return statement

    def declare_parts(self, root: Term) -> list[str]:
        """The variables that a term needs and that have not been declared yet."""
        return [
            self.declare(term)
            for term in self._evaluated(root)
            if term not in self._variables and self._deserves_variable(term, root)
        ]

    def statement(self, before: str, term: Term, after: str) -> str:
        return before + self._text(term, 0, len(before) + len(after)) + after

    def requirement(self, condition: Term, message: str) -> str:
        line = self.statement(
            "Require([&] { return ", condition, f"; }}, {spelling.string(message)});"
        )
        if len(line) <= self._width:
            return line
        test = self._text(condition, 1, len("    [&] { return ; },"))
        return f"Require(\n    [&] {{ return {test}; }},\n    {spelling.string(message)});"

    def _deserves_variable(self, term: Term, root: Term) -> bool:
        is_shared = self.uses[term] > 1 and term.type == DIMS and term.form.endswith("{})")
        return is_shared or (term in self._names and term is not root)

    def _evaluated(self, term: Term) -> dict[Term, None]:
        """What is evaluated whichever way the conditions go, each after its arguments."""
        if term not in self._certain:
            parts = [self._evaluated(arg) for arg in term.args]
            if term.binding is Binding.CHOICE:
                parts[1:] = [{it: None for it in parts[1] if it in parts[2]}]
            elif term.binding is Binding.LOGIC:
                del parts[1:]
            self._certain[term] = {it: None for part in (*parts, [term]) for it in part}
        return self._certain[term]

    def _text(self, term: Term, depth: int, taken: int) -> str:
        """On one line if `taken` columns leave room for it, else with an operand on each line."""
        flat = self._flat(term)
        if taken + len(flat) <= self._width or term in self._variables or not term.args:
            return flat
        if len(term.args) == 1:
            inner = self._text(term.args[0], depth, taken + len(term.form))
            return term.form.format(self._enclosed(term, term.args[0], inner))
        margin = spelling.INDENT * (depth + 1)
        operands = (
            self._enclosed(term, arg, self._text(arg, depth + 1, len(margin) + 4))
            for arg in term.args
        )
        return _BREAKS.sub(f"\n{margin}", term.form).format(*operands)

    def _flat(self, term: Term) -> str:
        if term in self._variables or not term.args:
            return self._variables.get(term, term.form)
        text = term.form.format(*(self._enclosed(term, arg, self._flat(arg)) for arg in term.args))
        if len(text) > _LONGEST_EXPRESSION:
            raise Unprintable("its conditions nest too deeply")
        return text

    def _enclosed(self, parent: Term, term: Term, text: str) -> str:
        is_loose = term.binding <= parent.binding < Binding.CALL and term not in self._variables
        is_chain = term is parent.args[0] and term.form == parent.form and term.binding in _CHAINING
        return f"({text})" if is_loose and not is_chain else text
