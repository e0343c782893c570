"""From a file to a program whose names can be looked up and whose classes can be constructed."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tree_sitter import Node

from opsmith.registry.common.errors import DefinitionError, Location

# Importing these registers their handlers.
from opsmith.registry.importers.cpp import expressions, statements  # noqa: F401
from opsmith.registry.importers.cpp.arithmetic import is_true
from opsmith.registry.importers.cpp.budget import Refusal, spend, step_budget
from opsmith.registry.importers.cpp.library import STANDARD_NAMES
from opsmith.registry.importers.cpp.preprocess import BuildOptions, Preprocessor, Source
from opsmith.registry.importers.cpp.scope import Scope, TranslationUnit
from opsmith.registry.importers.cpp.syntax import Unit, text_of, unsupported
from opsmith.registry.importers.cpp.values import Value


@contextmanager
def open_program(
    path: Path, options: BuildOptions, library: Mapping[str, Value]
) -> Iterator[TranslationUnit]:
    """A file's program. All evaluation happens inside the `with`, which holds the step limit."""
    try:
        with step_budget():
            unit = Unit(Preprocessor(options, _decide).read(path))
        with step_budget():
            yield TranslationUnit(unit, {**STANDARD_NAMES, **library})
    except Refusal as refusal:
        raise refusal.at(Location(str(path))) from None
    except RecursionError:
        deep = Refusal("calls or expressions nested this deep", "look for endless recursion")
        raise deep.at(Location(str(path))) from None


def evaluate_text(text: str, scope: Scope) -> Value:
    """The value of an expression."""
    unit = Unit(Source([f"auto value = {text};"], [("", 0)]))
    root = unit.parse(0, len(unit.data) - 2)
    statement = root.named_children[0]
    if root.has_error or statement.named_child_count != 2:
        raise unsupported(statement)
    return scope.value(statement.named_children[-1].named_children[-1])


def _decide(condition: str) -> bool | None:
    spend(40)
    try:
        return is_true(
            evaluate_text(
                condition, TranslationUnit(Unit(Source([""], [("", 0)])), {}).namespace(())
            )
        )
    except (DefinitionError, Refusal):
        return None


def macro_calls(program: TranslationUnit, macro: str) -> Iterator[tuple[Node, Scope]]:
    """Each top-level statement that starts with a call of one of the library's macros."""
    for declaration in program.unit.mentioning(macro):
        if not re.match(rf"{macro}\s*\(", declaration.text):
            construct = " ".join(declaration.text.split(macro)[0].split())[:60]
            fix = program.unit.header_hint()[2:] or "is a semicolon missing?"
            raise Refusal(f"'{construct}' before {macro}", fix).at(declaration.location)
        statement = declaration.checked()
        if statement.type != "expression_statement" or text_of(statement).count(macro) > 1:
            raise Refusal(f"this use of {macro}", "end it with a semicolon").at(
                declaration.location
            )
        yield statement.named_children[0], program.namespace(declaration.namespace)
