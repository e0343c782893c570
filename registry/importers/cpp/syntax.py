"""Preprocessed C++, cut into its top-level declarations and parsed one at a time.

Only declarations that the definition uses are parsed, so tiling code and macros from absent
headers elsewhere in the file cost nothing and cannot derail the parser.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser, Range

from opsmith.registry.common.errors import DefinitionError, Location, Problem
from opsmith.registry.common.limits import NESTING
from opsmith.registry.common.text import lookalike_hint
from opsmith.registry.importers.cpp.budget import Refusal, spend
from opsmith.registry.importers.cpp.macros import CHARACTER, STRING, WORD
from opsmith.registry.importers.cpp.preprocess import Source

Path = tuple[str, ...]  # of namespaces

_PUNCTUATION = re.compile(rf"[(){{}};]|{STRING}|{CHARACTER}".encode())
_NAMESPACE = re.compile(rb'\b(?:(inline\s+)?namespace\b([\w\s:]*)|extern\s*"C"\s*)\Z')
_TYPE_WITH_BODY = re.compile(rb"\s*(?:(?:static|const|constexpr)\s+)*(class|struct|enum|typedef)\b")
_GOES_ON = re.compile(rb"\s*[;,.({]")
_NAMES = ("identifier", "field_identifier", "type_identifier", "primitive_type")
_LEAVES = (*_NAMES, "qualified_identifier", "structured_binding_declarator", "template_function")


@cache
def _language() -> Language:
    return Language(tree_sitter_cpp.language())


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def child(node: Node, field: str) -> Node:
    found = node.child_by_field_name(field)
    if found is None:
        raise unsupported(node)
    return found


def children(node: Node | None, *kinds: str) -> list[Node]:
    return [each for each in node.children if each.type in kinds] if node else []


def has_word(node: Node, *words: str) -> bool:
    """Whether a declaration carries one of these specifiers, such as `static`."""
    specifiers = children(node, "storage_class_specifier", "type_qualifier", "virtual")
    return any(text_of(each) in words for each in specifiers)


def unsupported(node: Node) -> Refusal:
    shown = " ".join(text_of(node)[:200].split())[:60]
    return Refusal(f"the {node.type.replace('_', ' ')} '{shown}'")


def declarators(node: Node | None) -> Iterator[Node]:
    """The layers of a declarator from the outside in. The last is the name, if it has one."""
    while node is not None:
        yield node
        if node.type in _LEAVES:
            return
        if node.type.endswith(("reference_declarator", "parenthesized_declarator")):
            node = node.named_child(0) if node.named_child_count else None
        else:
            node = node.child_by_field_name("declarator")


def without_template(node: Node) -> Node:
    return node.named_children[-1] if node.type == "template_declaration" else node


def declared_names(node: Node) -> list[str]:
    """The names that a declaration introduces, with their qualifiers."""
    node = without_template(node)
    if node.type == "using_declaration":
        return [] if children(node, "namespace") else [text_of(node).split(":")[-1].strip("; \n")]
    names = [[*declarators(each)][-1] for each in node.children_by_field_name("declarator")]
    for kind in (node, node.child_by_field_name("type")):
        if kind is None:
            continue
        body = kind.child_by_field_name("body")
        if kind.type.endswith(("alias_declaration", "alias_definition")) or body:
            names += kind.children_by_field_name("name")
        if kind.type == "enum_specifier" and not children(kind, "class", "struct"):
            names += [child(each, "name") for each in children(body, "enumerator")]
    return [word for name in names for word in re.findall(r"[\w:~]+", text_of(name).split("<")[0])]


@dataclass(eq=False)
class Declaration:
    """One top-level declaration."""

    unit: "Unit"
    start: int
    end: int
    namespace: Path
    head: str  # its text outside braces, which holds every name that it declares

    @cached_property
    def text(self) -> str:
        return self.unit.data[self.start : self.end].decode(errors="replace")

    @cached_property
    def root(self) -> Node:
        return self.unit.parse(self.start, self.end)

    @cached_property
    def names(self) -> list[str]:
        return [name for node in self.root.named_children for name in declared_names(node)]

    @property
    def location(self) -> Location:
        return self.unit.locate(self.start)

    def checked(self) -> Node:
        """The syntax tree, if no undecided condition and no syntax error touches it."""
        self.unit.require_decided(self.start, self.end)
        if error := _first_error(self.root):
            shown = " ".join(text_of(error)[:200].split())[:40]
            what = f"'{error.type}' is missing" if error.is_missing else f"at '{shown}'"
            hint = lookalike_hint(text_of(error)) or self.unit.header_hint() or "; mend it"
            where = self.unit.locate(error.start_byte)
            raise DefinitionError(Problem(f"cannot parse this C++: {what}{hint}", where))
        return self.root.named_children[0]


def _first_error(root: Node) -> Node | None:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_error or node.is_missing:
            return node
        if not is_bare_braces(node):
            waiting += [each for each in reversed(node.children) if each.has_error]
    return None


def is_bare_braces(node: Node) -> bool:
    """The grammar reads `= {}` in a parameter list as `T{}` with the T missing."""
    return (
        node.type == "compound_literal_expression"
        and child(node, "type").is_missing
        and not child(node, "value").has_error
    )


class Unit:
    """A translation unit."""

    def __init__(self, source: Source) -> None:
        self.source = source
        lines = [line.encode() + b"\n" for line in source.lines]
        self.data = b"".join(lines) + b";"
        self._line_starts = [0, *accumulate(map(len, lines))][: max(1, len(lines))]
        self.declarations = list(self._split())
        self._by_word: dict[str, list[Declaration]] = {}
        for declaration in self.declarations:
            for word in set(WORD.findall(declaration.head)):
                self._by_word.setdefault(word, []).append(declaration)

    def mentioning(self, word: str) -> list[Declaration]:
        """The declarations that have a word outside their braces."""
        return self._by_word.get(word, [])

    def parse(self, start: int, end: int) -> Node:
        """The tree of a stretch of the text, read as if a semicolon followed it."""
        spend((end - start) / 6)
        spans = [(start, end)]
        if self.data[end - 1 : end] != b"}":  # `void f() {};` would be read as a variable
            spans.append((len(self.data) - 1, len(self.data)))
        ranges = [Range((0, first), (0, last), first, last) for first, last in spans]
        return Parser(_language(), included_ranges=ranges).parse(self.data).root_node

    def locate(self, offset: int) -> Location:
        return self.source.location(*self.source.origins[self._line_at(offset)])

    def require_decided(self, start: int, end: int) -> None:
        for line in range(self._line_at(start), self._line_at(end - 1) + 1):
            if doubt := self.source.doubts.get(line):
                directive = doubt.source_line.strip()
                fix = "give its folder with -I" if "include" in directive else "give -D or -U"
                raise Refusal(f"'{directive}', which the definition depends on", fix).at(doubt)

    def header_hint(self) -> str:
        """The end of a message about an unknown name, if a missing header may hold it."""
        missing = ", ".join(list(dict.fromkeys(self.source.missing_headers))[:3])
        return missing and f"; if it comes from a header not found ({missing}), give -I its folder"

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) - 1

    def _split(self) -> Iterator[Declaration]:
        data = self.data
        namespaces: list[Path] = [()]
        opened: list[int] = []  # the offsets of open brackets
        start = piece = 0
        head: list[bytes] = []
        for match in _PUNCTUATION.finditer(data):
            spend(0.25)
            mark, offset, after = match[0], match.start(), match.end()
            ends = mark == b";" and not opened
            opens_block = mark == b"{" and not opened
            if opens_block and (named := _NAMESPACE.search(data, max(piece, offset - 400), offset)):
                # What comes before it can only be a macro call that needs no semicolon.
                head.append(data[piece : named.start()])
                yield from self._declaration(start, named.start(), namespaces[-1], head)
                inner = [] if named[1] else WORD.findall((named[2] or b"").decode())
                namespaces.append((*namespaces[-1], *inner))
                start, piece, head = after, after, []
                if len(namespaces) + len(inner) > NESTING:
                    raise Refusal("namespaces nested this deep", "flatten them").at(
                        self.locate(offset)
                    )
            elif mark in (b"(", b"{"):
                if opens_block:
                    head.append(data[piece:offset])
                opened.append(offset)
            elif mark == b"}" and not opened and len(namespaces) > 1:
                head.append(data[piece:offset])
                yield from self._declaration(start, offset, namespaces.pop(), head)
                start, piece, head = after, after, []
            elif mark in (b")", b"}"):
                if not opened or data[opened[-1]] != (b"(" if mark == b")" else b"{")[0]:
                    raise self._unbalanced(opened[-1] if opened else offset)
                opened.pop()
                if mark == b"}" and not opened:
                    piece = after
                    ends = not (_GOES_ON.match(data, after) or _TYPE_WITH_BODY.match(data, start))
            if ends:
                head.append(data[piece:after])
                yield from self._declaration(start, after, namespaces[-1], head)
                start, piece, head = after, after, []
        if opened or len(namespaces) > 1:
            raise self._unbalanced(opened[-1] if opened else len(data) - 1)

    def _declaration(
        self, start: int, end: int, namespace: Path, head: list[bytes]
    ) -> Iterator[Declaration]:
        spend(2)
        end = min(end, len(self.data) - 1)
        if text := self.data[start:end].strip(b"; \t\n\f"):
            start = self.data.index(text[:1], start)
            outside = text if re.match(rb"(typedef\s+)?enum\b", text) else b" ".join(head).lstrip()
            yield Declaration(self, start, end, namespace, outside.decode(errors="replace"))

    def _unbalanced(self, offset: int) -> DefinitionError:
        line = self._line_at(offset)
        hint = lookalike_hint(" ".join(self.source.lines[line : line + 5])) or self.header_hint()
        message = f"cannot parse this C++: a bracket here has no partner{hint or '; mend it'}"
        return DefinitionError(Problem(message, self.locate(offset)))
