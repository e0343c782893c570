"""Scopes, name lookup, and the dispatch from a syntax node to the function that evaluates it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from tree_sitter import Node

from opsmith.registry.common.errors import DefinitionError, Location
from opsmith.registry.importers.cpp.budget import Refusal, spend
from opsmith.registry.importers.cpp.syntax import Path, Unit, declared_names, unsupported
from opsmith.registry.importers.cpp.values import Type, Value, unwrap

MISSING = object()
_LIBRARY_NAMESPACES = ("std", "ge", "gert", "ops", "domi")
_USING_NAMESPACE = re.compile(rb"\busing\s+namespace\s[\w\s:]*?(\w+)\s*;")
# The Python exceptions raised by evaluating C++ that is ill-formed or divides by zero.
_ILL_FORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)

Handler = TypeVar("Handler", bound=Callable[[Node, "Scope"], Value])
_HANDLERS: dict[str, Callable[[Node, "Scope"], Value]] = {}


def handles(*kinds: str) -> Callable[[Handler], Handler]:
    """Registers the function that evaluates nodes of these kinds."""

    def register(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


class TranslationUnit:
    """The state that all scopes of one translation unit share."""

    def __init__(self, unit: Unit, library: Mapping[str, Value]) -> None:
        self.unit = unit
        self.library = library
        self.declared: set[int] = set()  # the offsets of the members evaluated so far
        self.static_locals: dict[int, dict[str, Value]] = {}  # by the offset of the declaration
        self.namespaces: dict[Path, Scope] = {(): Scope(self, None, path=())}
        for name in _LIBRARY_NAMESPACES:
            self.namespace((name,))
        for declaration in unit.declarations:
            self.namespace(declaration.namespace)
        used = {name.decode() for name in _USING_NAMESPACE.findall(unit.data)}
        self.used = [scope for path, scope in self.namespaces.items() if used & {*path[-1:]}]

    def namespace(self, path: Path) -> "Scope":
        if path not in self.namespaces:
            parent = self.namespace(path[:-1])
            self.namespaces[path] = parent.names[path[-1]] = Scope(self, parent, path=path)
        return self.namespaces[path]


@dataclass(eq=False, slots=True)
class Scope:
    program: TranslationUnit
    parent: "Scope | None"
    names: dict[str, Value] = field(default_factory=dict)
    path: Path | None = None  # of a namespace
    bases: "tuple[Scope, ...]" = ()  # of a class
    # Members of namespaces and classes are evaluated when first used.
    members: dict[str, list[Node]] = field(default_factory=dict)

    def nested(self, names: dict[str, Value] | None = None) -> "Scope":
        return Scope(self.program, self, {} if names is None else names)

    def evaluate(self, node: Node) -> Value:
        """An expression's value or cell, a type, or the jump that a statement ends in."""
        try:
            spend()
            handler = _HANDLERS.get(node.type)
            if handler is None:
                raise unsupported(node)
            return handler(node, self)
        except (Refusal, *_ILL_FORMED):
            with self.locating_errors(node):
                raise

    @contextmanager
    def locating_errors(self, node: Node) -> Iterator[None]:
        """Adds the node's location to any refusal raised inside the `with`."""
        try:
            yield
        except Refusal as refusal:
            raise refusal.at(self.locate(node)) from None
        except _ILL_FORMED:
            raise unsupported(node).at(self.locate(node)) from None

    def value(self, node: Node) -> Value:
        return unwrap(self.evaluate(node))

    def type(self, node: Node) -> Type:
        found = self.evaluate(node)
        found = getattr(found, "deduced", found)
        if not isinstance(found, Type):
            raise unsupported(node)
        return found

    def locate(self, node: Node) -> Location:
        return self.program.unit.locate(node.start_byte)

    def lookup(self, name: str, offset: int = 0) -> Value:
        found = self.find(name, offset)
        if found is MISSING:
            raise self.unknown(name)
        return found

    def unknown(self, name: str) -> Refusal:
        fix = self.program.unit.header_hint()[2:] or "define it in this file or a local header"
        return Refusal(f"'{name}', which is not defined here and is not a name opsmith knows", fix)

    def find(self, name: str, offset: int = 0) -> Value:
        """What a name means where it is used, at an offset in the text."""
        scope: Scope | None = self
        while scope is not None and scope.path is None:
            if (found := scope.own(name)) is not MISSING:
                return found
            scope = scope.parent
        if scope and any(node.start_byte < offset for node in scope._declarations_of(name)):
            return scope.own(name)
        visible = list(self.program.used)
        while scope is not None:
            visible.append(scope)
            scope = scope.parent
        # Which of two outer namespaces wins depends on where each `using` stands.
        matches = {id(found): found for s in visible if (found := s.own(name)) is not MISSING}
        if len(matches) > 1:
            raise Refusal(f"'{name}', which two namespaces declare", "qualify it with one")
        return next(iter(matches.values()), self.program.library.get(name, MISSING))

    def member(self, name: str) -> Value:
        """What `Scope::name` means."""
        found = self.own(name)
        if found is MISSING and self.path is not None and {*self.path} <= {*_LIBRARY_NAMESPACES}:
            return self.program.library.get(name, MISSING)
        return found

    def own(self, name: str) -> Value:
        if name not in self.names:
            for node in self._declarations_of(name):
                self._declare(node)
        found = self.names.get(name, MISSING)
        if isinstance(found, DefinitionError):
            raise found
        for base in self.bases:
            found = base.own(name) if found is MISSING else found
        return found

    def _declarations_of(self, name: str) -> list[Node]:
        if self.path is not None and name not in self.members:
            self.members[name] = [
                declaration.checked()
                for declaration in self.program.unit.mentioning(name)
                if declaration.namespace == self.path and name in declaration.names
            ]
        return self.members.get(name, [])

    def _declare(self, node: Node) -> None:
        if node.start_byte in self.program.declared:
            return
        self.program.declared.add(node.start_byte)
        try:
            self.evaluate(node)
        except DefinitionError as error:
            self.names.update(dict.fromkeys(declared_names(node), error))
            raise

    def define(self, name: str, meaning: Value) -> None:
        if self.names.get(name, meaning) is not meaning:
            raise Refusal(f"'{name}', which is declared twice", "rename one of them")
        self.names[name] = meaning
