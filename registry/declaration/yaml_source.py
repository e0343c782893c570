"""YAML read into plain data, with the position of every key and value.

Scalars stay text, and the schema decides what each one is. So `1e-3` can be a float and `on` a
name, which PyYAML's own resolver gets wrong.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from opsmith.registry.common import limits
from opsmith.registry.common.errors import DefinitionError, Location, Problem
from opsmith.registry.common.text import lookalike_hint
from opsmith.registry.model.definition import Snippet

KeyPath = tuple[str | int, ...]

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TOO_DEEP = f"nested past the limit of {limits.NESTING} levels; check the brackets"
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_SAFE_TAG = re.compile(r"!|tag:yaml.org,2002:(str|int|float|bool|null|seq|map|merge)")
# libyaml takes a tab for indentation even where nothing but a comment follows it.
_BLANK_WITH_TAB = re.compile(r"^ *\t[ \t]*$|^\t[ \t]*(?=#)", re.MULTILINE)
_CONTROL = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")


@dataclass
class Document:
    """One YAML document, and the problems found in it so far."""

    file: str
    lines: list[str]
    data: Any = None
    problems: list[Problem] = field(default_factory=list)
    _root: Any = None
    # For each list or mapping, by id: the events of each entry's key and value.
    _entries: dict[int, dict[str | int, tuple[Any, Any]]] = field(default_factory=dict)
    # Keeps them alive, so that their ids are not reused.
    _containers: list[Any] = field(default_factory=list)

    def locate(self, path: KeyPath = (), *, key: bool = False) -> Location:
        """Where the value at a path starts, or its nearest parent that the file spells out."""
        return self._place(self._events(path)[0 if key else 1].start_mark)

    def report(
        self,
        path: KeyPath,
        message: str,
        *,
        key: bool = False,
        severity: Literal["error", "warning"] = "error",
    ) -> None:
        problem = Problem(message, self.locate(path, key=key), severity)
        if len(self.problems) < limits.PROBLEMS and problem not in self.problems:
            self.problems.append(problem)

    def rename_key(self, mapping: dict[str, Any], old: str, new: str) -> None:
        mapping[new] = mapping.pop(old)
        entries = self._entries[id(mapping)]
        entries[new] = entries[old]

    def snippet(self, path: KeyPath, text: str) -> Snippet:
        """The text at a path, with the place where each of its lines starts."""
        event = self._events(path)[1]
        start = self._place(event.start_mark)
        style = getattr(event, "style", None)
        text = text.rstrip()
        if style not in ("|", ">"):
            column = start.column + (1 if style else 0)
            return Snippet(text, (Location(self.file, start.line, column, start.source_line),))
        starts = []
        for number, line in enumerate(text.split("\n"), start.line + 1):
            source = self._line(number)
            column = max(source.find(line), 0) + 1 if line else 1
            starts.append(Location(self.file, number, column, source))
        return Snippet(text, tuple(starts))

    def _events(self, path: KeyPath) -> tuple[Any, Any]:
        found, node = (self._root, self._root), self.data
        for step in path:
            entries = self._entries.get(id(node), {})
            if step not in entries and isinstance(node, list) and step in node:
                step = node.index(step)  # a list of names that the schema reads as a mapping
            if step not in entries:
                break
            found = entries[step]
            node = node.get(step) if isinstance(node, dict) else node[step]
        return found

    def _place(self, mark: Any) -> Location:
        return Location(self.file, mark.line + 1, mark.column + 1, self._line(mark.line + 1))

    def _line(self, number: int) -> str:
        return self.lines[number - 1] if number <= len(self.lines) else ""


def parse_yaml(text: str, file: str) -> list[Document]:
    """The documents of a file that are not empty. Bad syntax is a DefinitionError."""
    text = _BLANK_WITH_TAB.sub("", text)
    lines = text.split("\n")
    if control := _CONTROL.search(text):
        before = text[: control.start()].split("\n")
        place = Location(file, len(before), len(before[-1]) + 1)
        message = f"control character U+{ord(control[0]):04X} is not allowed in YAML; delete it"
        raise DefinitionError(Problem(message, place))
    try:
        return [each for each in _Composer(text, file, lines).documents() if each.data is not None]
    except yaml.MarkedYAMLError as error:
        raise DefinitionError(_syntax_problem(error, Document(file, lines))) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise DefinitionError(Problem(f"not valid YAML: {error}", Location(file))) from None


def _syntax_problem(error: yaml.MarkedYAMLError, document: Document) -> Problem:
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    places = [document._place(mark) for mark in marks] or [Location(document.file, 1)]
    cause = f"not valid YAML: {error.problem}"
    if "nesting depth" in cause:  # libyaml's own limit, met while it looks ahead
        return Problem(_TOO_DEEP, places[0])
    # A mistyped character often shows only on the line after it.
    nearby = [places[0].line, places[0].line - 1, places[-1].line]
    for number in filter(None, nearby):
        line = document._line(number)
        if "\t" in line[: len(line) - len(line.lstrip())]:
            place = Location(document.file, number, line.index("\t") + 1, line)
            return Problem("not valid YAML: this line is indented with a tab; use spaces", place)
        code = line.partition(" #")[0] if not line.lstrip().startswith("#") else ""
        for column, character in enumerate(code, 1):
            if hint := lookalike_hint(character):
                return Problem(cause + hint, Location(document.file, number, column, line))
    if error.context and len(places) > 1:
        cause += f", {error.context} that starts on line {places[1].line}"
    return Problem(f"{cause}; check the brackets, quotes and indentation", places[0])


class _Composer:
    """Builds data from parser events. PyYAML's composer has no bound on depth or aliases."""

    def __init__(self, text: str, file: str, lines: list[str]) -> None:
        self._next = _Loader(text).get_event
        self._document = Document(file, lines)
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # value, nodes, depth
        self._nodes = 0
        self._deepest = 0

    def documents(self) -> Iterator[Document]:
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.DocumentStartEvent):
                document = self._document = Document(self._document.file, self._document.lines)
                document._root = self._next()
                document.data = self._value(document._root, 0)
                yield document

    def _refuse(self, event: Any, message: str) -> DefinitionError:
        return DefinitionError(Problem(message, self._document._place(event.start_mark)))

    def _value(self, event: Any, depth: int) -> Any:
        first_node, deepest_outside = self._nodes, self._deepest
        self._nodes += 1
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.tag and not _SAFE_TAG.fullmatch(event.tag):
            raise self._refuse(event, f"the tag {event.tag} is not supported; remove it")
        self._deepest = depth
        value: Any
        if kind is yaml.ScalarEvent:
            value = None if not event.style and event.value in _NULLS else event.value
        else:
            self._check_limits(event, depth + 1)
            value = self._list(depth) if kind is yaml.SequenceStartEvent else self._mapping(depth)
            self._check_limits(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._nodes - first_node, self._deepest - depth
        if deepest_outside > self._deepest:
            self._deepest = deepest_outside
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._refuse(event, f"*{event.anchor} has no anchor; write &{event.anchor} first")
        value, nodes, height = self._anchors[event.anchor]
        self._nodes += nodes
        self._deepest = max(self._deepest, depth + height)
        self._check_limits(event, depth + height)
        return value

    def _check_limits(self, event: Any, depth: int) -> None:
        if depth > limits.NESTING:
            raise self._refuse(event, _TOO_DEEP)
        if self._nodes > limits.YAML_NODES:
            raise self._refuse(
                event,
                f"more than the limit of {limits.YAML_NODES:,} values, aliases expanded; "
                "split the file",
            )

    def _register(self, container: Any) -> dict[str | int, tuple[Any, Any]]:
        self._document._containers.append(container)
        return self._document._entries.setdefault(id(container), {})

    def _list(self, depth: int) -> list[Any]:
        items: list[Any] = []
        entries = self._register(items)
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            entries[len(items)] = event, event
            items.append(self._value(event, depth + 1))
            if self._nodes > limits.YAML_NODES:
                self._check_limits(event, depth)
        return items

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        entries = self._register(mapping)
        merged = []
        while type(key_event := self._next()) is not yaml.MappingEndEvent:
            key = self._value(key_event, depth + 1)
            if key is None and isinstance(key_event, yaml.ScalarEvent):
                key = key_event.value
            if not isinstance(key, str):
                raise self._refuse(key_event, "a key must be a plain name, not a list or mapping")
            event = self._next()
            value = self._value(event, depth + 1)
            if key == "<<":
                merged += [(event, each) for each in (value if type(value) is list else [value])]
            elif key in mapping:
                self._duplicate(key, key_event, entries[key][0])
            else:
                mapping[key], entries[key] = value, (key_event, event)
        for event, other in merged:
            if not isinstance(other, dict):
                raise self._refuse(event, "'<<' merges mappings only; give it an alias of one")
            for key in [key for key in other if key not in mapping]:
                mapping[key], entries[key] = other[key], self._document._entries[id(other)][key]
        return mapping

    def _duplicate(self, key: str, event: Any, first: Any) -> None:
        if len(self._document.problems) < limits.PROBLEMS:
            message = f"'{key}' is given twice, first on line {first.start_mark.line + 1}; keep one"
            self._document.problems.append(
                Problem(message, self._document._place(event.start_mark))
            )
