"""The registry: built-in operators and chips, shadowed by users' own."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

from opsmith import opdefs
from opsmith.registry.catalog.chips import ChipCatalog
from opsmith.registry.catalog.loading import read_paths
from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import DefinitionError, Problem, UnsupportedError, suggestion
from opsmith.registry.common.text import StrPath
from opsmith.registry.declaration.declare import parse_operators
from opsmith.registry.declaration.profile import Profile
from opsmith.registry.model.definition import snake_case
from opsmith.registry.operator import Operator

Implementation = Callable[..., Any]
_Function = TypeVar("_Function", bound=Implementation)
# Users could give these families' names to operators and folders of their own before they came.
_LATER_FAMILIES = ("llm",)


class _UnknownOperator(UnsupportedError, KeyError):
    """Also a KeyError, as a mapping's users expect."""

    __str__ = UnsupportedError.__str__


@cache
def _built_in_files() -> dict[str, Path]:
    """By the operator's name in snake case, so that one look-up reads one file."""
    return {path.stem: path for path in Path(opdefs.__file__).parent.glob("ops/*/*.yaml")}


@cache
def _name_in(path: Path) -> str:
    found = re.search(rb"^op: (\w+)", path.read_bytes(), re.MULTILINE)
    return found[1].decode() if found else ""


def _built_in_file(name: object) -> Path | None:
    path = _built_in_files().get(snake_case(name)) if isinstance(name, str) else None
    return path if path and _name_in(path) == name else None


@cache
def _built_in(path: Path) -> Operator:
    return parse_operators(path.read_text(encoding="utf-8"), str(path))[0]


class Registry(Mapping[str, Operator]):
    """Operators by name. Iteration gives the names, sorted."""

    def __init__(
        self, operators: Iterable[Operator] = (), profiles: Mapping[str, Profile] | None = None
    ) -> None:
        self._users: dict[str, list[Operator]] = {}
        for op in operators:
            self._users.setdefault(op.name, []).append(op)
        self._implementations: dict[str, Implementation] = {}
        self.chips = ChipCatalog(profiles or {})

    # Compare by identity, not by contents as a Mapping does, so that a registry can key a cache.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @cached_property
    def _names(self) -> list[str]:
        return sorted({*self._users, *map(_name_in, _built_in_files().values())})

    def __repr__(self) -> str:
        return f"<Registry of {len(self)} operators>"

    def __len__(self) -> int:
        return len(self._names)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._users or _built_in_file(name) is not None

    def __getitem__(self, name: str) -> Operator:
        if name in self._users:
            first, *others = self._users[name]
            if others:
                raise DefinitionError(defined_twice(others[0], first))
            return first
        if path := _built_in_file(name):
            return _built_in(path)
        hint = suggestion(name, self._names) or ";"
        raise _UnknownOperator(
            f"unknown operator '{name}'{hint} `opsmith list` shows this registry, "
            "and --ops PATH or opsmith.load(PATH) adds to it"
        )

    def user_definitions(self) -> list[Operator]:
        """Every operator from users' files, those defined twice included."""
        return [op for same_name in self._users.values() for op in same_name]

    def definitions(self) -> list[Operator]:
        """Every operator by name, those defined twice included."""
        return [op for name in self._names for op in self._users.get(name) or [self[name]]]

    def claims(self, name: str) -> bool:
        """Whether the name alone means this registry's operator, whatever else has that name."""
        path = _built_in_file(name)
        return name in self._users or (path is not None and path.parent.name not in _LATER_FAMILIES)

    def counterpart(self, op: Operator) -> Operator | None:
        """The operator that gives a meaning to a project's own definition of the same name."""
        other = self.get(op.name)
        if other is None or self.claims(op.name):
            return other
        return other if _interface(other) == _interface(op) else None

    def chip(self, name: StrPath) -> Chip:
        """The chip that a family, a SoC or a platform .ini names."""
        return self.chips.resolve(name)

    def simulated_chips(self, op: Operator) -> list[str]:
        """The operator's chips that have a profile, the newest first; else `reference`."""
        families = [profile.default.family for profile in self.chips]
        return [family for family in families if op.chip(family)] or ["reference"]

    def implement(self, name: str) -> Callable[[_Function], _Function]:
        """A decorator that makes a Python function the meaning of an operator."""
        op = self[name]

        def register(function: _Function) -> _Function:
            self._implementations[op.name] = function
            return function

        return register

    def implementation(self, name: str) -> Implementation | None:
        return self._implementations.get(name)


def _interface(op: Operator) -> list[list[str]]:
    return [[it.name for it in side] for side in (op.inputs, op.outputs, op.attrs)]


def defined_twice(op: Operator, first: Operator) -> Problem:
    message = f"{op.name} is also defined in {first.location}; rename one, or load only one"
    return Problem(message, op.location)


def load(*paths: StrPath) -> Registry:
    """The built-in operators and chips, shadowed by those in these YAML files and folders."""
    loaded = read_paths(paths)
    if loaded.errors:
        raise DefinitionError(*loaded.errors)
    return Registry(loaded.operators, loaded.profiles)
