"""Comments, includes, conditions and macros: from a file to plain C++ that knows its origins.

A condition on a macro that only the build could define is left undecided. All of its branches
are kept and marked as doubtful, so it stops the import only if the definition depends on it.
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from opsmith.registry.common.errors import DefinitionError, InputError, Location, Problem
from opsmith.registry.common.limits import NESTING, SOURCE_BYTES
from opsmith.registry.common.text import read_text
from opsmith.registry.importers.cpp.budget import Refusal, spend
from opsmith.registry.importers.cpp.macros import (
    CHARACTER,
    STRING,
    WORD,
    expand,
    parse_macro,
    spell,
    tokenise,
)

# Stands for a line break inside a comment or a raw string, which does not end a directive.
_SOFT_BREAK = "\v"
_CONTINUED = re.compile(r"^(?:.*\\[ \t]*\n)+.*", re.MULTILINE)
_COMMENT_OR_LITERAL = re.compile(
    rf'//[^\n]*|/\*.*?(?:\*/|\Z)|(?<!\w)R"(\w{{0,16}})\((.*?)(?:\)\1"|\Z)|{STRING}|"[^\n]*|{CHARACTER}',
    re.DOTALL,
)
_DIRECTIVE = re.compile(r"\s*#\s*(\w*)(.*)", re.DOTALL)
_DEFINED = re.compile(r"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_GUARD = re.compile(r"ifndef (\w+)|if !\s*defined\b[\s(]*(\w+)[\s)]*")
# The evaluator stands in for CANN's own headers, so they are never read.
_CANN_HEADERS = ("register/op_def", "register/op_config", "register/register.h", "graph/")
_HEADER_FOLDERS = ("", "common/inc", "common/include")


@dataclass(frozen=True, slots=True)
class BuildOptions:
    """What a compiler would be told with -I, -D and -U."""

    include_dirs: tuple[Path, ...] = ()
    defines: Mapping[str, str | None] = field(default_factory=dict)  # None: known to be undefined
    reads_headers: bool = True


@dataclass(slots=True)
class Source:
    """Preprocessed lines, each with its origin."""

    lines: list[str] = field(default_factory=list)
    origins: list[tuple[str, int]] = field(default_factory=list)
    doubts: dict[int, Location] = field(default_factory=dict)  # by index of line: the directive
    missing_headers: list[str] = field(default_factory=list)
    files: dict[str, list[str]] = field(default_factory=dict)

    def location(self, file: str, line: int) -> Location:
        lines = self.files.get(file, [])
        return Location(file, line, 0, lines[line - 1] if 0 < line <= len(lines) else "")


@dataclass(slots=True)
class _Conditional:
    opened: Location
    active: bool = False
    taken: bool = False
    doubt: Location | None = None


def logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that are not blank once comments are gone and continuations joined."""
    text = text.replace(_SOFT_BREAK, " ")
    if re.search(r"\\[ \t]*\n", text):
        text = _CONTINUED.sub(
            lambda lines: re.sub(r"\\[ \t]*\n", "", lines[0]) + "\n" * lines[0].count("\n"), text
        )
    number = 1
    for line in _COMMENT_OR_LITERAL.sub(_simplify, text).split("\n"):
        if code := line.lstrip():
            yield number + line.count(_SOFT_BREAK, 0, -len(code)), code.replace(_SOFT_BREAK, " ")
        number += 1 + line.count(_SOFT_BREAK)


def _simplify(match: re.Match[str]) -> str:
    breaks = _SOFT_BREAK * match[0].count("\n")
    if match[0].startswith("/*") and not match[0][2:].endswith("*/"):
        return "/*"
    if match[0][0] == "/":
        return " " + breaks
    if match[2] is None:
        return match[0]
    escaped = match[2].replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"{breaks}'


class Preprocessor:
    def __init__(self, options: BuildOptions, decide: Callable[[str], bool | None]) -> None:
        self._options = options
        self._decide = decide
        defines = {"__cplusplus": "201703L", **options.defines}
        self._macros = {
            name: parse_macro(f"{name} {body}")
            for name, body in defines.items()
            if body is not None
        }
        self._undefined = {name for name, body in defines.items() if body is None}
        self._conditionals: list[_Conditional] = []
        self._read_once: set[str] = set()
        self._open_files: list[Path] = []
        self._source = Source()

    def read(self, path: Path) -> Source:
        text = read_text(path, SOURCE_BYTES)
        spend(len(text) / 32 + text.count("\n") / 2)
        self._open_files.append(path)
        self._source.files[str(path)] = text.split("\n")
        depth = len(self._conditionals)
        lines = list(logical_lines(text))
        if lines and lines[-1][1].endswith("/*"):
            here = self._source.location(str(path), lines[-1][0])
            raise DefinitionError(Problem("this comment never closes; add */", here))
        code: list[tuple[int, str]] = []
        for index, (number, line) in enumerate(lines):
            if directive := _DIRECTIVE.match(line):
                self._emit(code)
                code = []
                following = lines[index + 1][1] if index + 1 < len(lines) else ""
                here = self._source.location(str(path), number)
                try:
                    self._obey(directive[1], directive[2].strip(), following, here)
                except Refusal as refusal:
                    raise refusal.at(here) from None
            elif self._active:
                code.append((number, line))
        self._emit(code)
        if len(self._conditionals) > depth:
            raise DefinitionError(Problem("this has no #endif", self._conditionals[-1].opened))
        self._open_files.pop()
        return self._source

    @property
    def _active(self) -> bool:
        return not self._conditionals or self._conditionals[-1].active

    @property
    def _doubt(self) -> Location | None:
        return self._conditionals[-1].doubt if self._conditionals else None

    def _emit(self, code: list[tuple[int, str]]) -> None:
        if self._macros.keys().isdisjoint(WORD.findall(" ".join(line for _, line in code))):
            for number, line in code:
                self._append(line, number, self._doubt)
            return
        try:
            tokens = expand([t for n, line in code for t in tokenise(line, n)], self._macros)
        except Refusal as refusal:
            used = next(n for n, line in code if self._macros.keys() & WORD.findall(line))
            raise refusal.at(self._source.location(str(self._open_files[-1]), used)) from None
        for number, group in groupby(tokens, lambda token: token.line):
            on_line = list(group)
            doubt = next((token.doubt for token in on_line if token.doubt), self._doubt)
            self._append(spell(on_line), number, doubt)

    def _append(self, line: str, number: int, doubt: Location | None) -> None:
        if doubt:
            self._source.doubts[len(self._source.lines)] = doubt
        self._source.lines.append(line)
        self._source.origins.append((str(self._open_files[-1]), number))

    def _obey(self, name: str, rest: str, following: str, here: Location) -> None:
        spend()
        if name in ("if", "ifdef", "ifndef"):
            self._conditionals.append(_Conditional(here, taken=not self._active, doubt=self._doubt))
            self._note_default(f"{name} {rest}", following)
            condition = {"ifdef": f"defined({rest})", "ifndef": f"!defined({rest})"}.get(name, rest)
            self._enter_branch(condition, here)
        elif name in ("elif", "else", "endif") and not self._conditionals:
            raise DefinitionError(Problem(f"this #{name} has no #if", here))
        elif name in ("elif", "else"):
            self._enter_branch(rest if name == "elif" else "1", here)
        elif name == "endif":
            self._conditionals.pop()
        elif not self._active:
            return
        elif name == "define":
            macro = parse_macro(rest, self._doubt)
            self._macros[macro.name] = macro
        elif name == "undef" and self._doubt:
            self._macros[rest] = parse_macro(f"{rest} {rest}", self._doubt)
        elif name == "undef":
            self._macros.pop(rest, None)
            self._undefined.add(rest)
        elif name == "include":
            self._include(rest, here)
        elif name == "pragma" and rest == "once":
            self._read_once.add(os.path.realpath(self._open_files[-1]))
        elif name == "error" and self._doubt:
            return
        elif name not in ("pragma", "warning", "line", "") or "_macro" in rest:
            raise Refusal(f"the directive #{name}", "remove it, or mend what leads to it")

    def _note_default(self, directive: str, following: str) -> None:
        """`#ifndef X` then `#define X` is a guard or a default, so X starts out undefined.

        A header that was not found may have given X a value, though, which then stays undecided.
        """
        if guard := _GUARD.fullmatch(directive):
            name = guard[1] or guard[2]
            define = re.match(rf"#\s*define\s+{name}\b\s*(.*)", following)
            if define and not (define[1] and self._source.missing_headers):
                self._undefined.add(name)

    def _enter_branch(self, condition: str, here: Location) -> None:
        conditional = self._conditionals[-1]
        holds = False if conditional.taken else self._holds(condition)
        conditional.active = holds is not False
        conditional.taken = conditional.taken or holds is True
        if holds is None:
            conditional.doubt = here

    def _holds(self, condition: str) -> bool | None:
        condition = _DEFINED.sub(lambda test: self._defined(test[1] or test[2]), condition)
        tokens = expand(tokenise(condition, 0), self._macros)
        if any(token.doubt for token in tokens):
            return None
        return self._decide(" ".join("0" if t.text in self._undefined else t.text for t in tokens))

    def _defined(self, name: str) -> str:
        macro = self._macros.get(name)
        if macro is None:
            return "0" if name in self._undefined else "undecided"
        return "undecided" if macro.doubt else "1"

    def _include(self, target: str, here: Location) -> None:
        name = target[1:-1]
        is_wanted = self._options.reads_headers and not name.startswith(_CANN_HEADERS)
        header = self._find(name, target[:1] == '"') if is_wanted else None
        if header is None:
            self._append("", here.line, here)
            if target[:1] == '"' and not name.startswith(("register/", *_CANN_HEADERS)):
                self._source.missing_headers.append(name)
        elif len(self._open_files) >= NESTING:
            raise Refusal(f"includes nested over {NESTING} deep", "add an include guard")
        elif os.path.realpath(header) not in self._read_once:
            try:
                self.read(header)
            except InputError as error:
                raise DefinitionError(Problem(str(error), here)) from None

    def _find(self, name: str, quoted: bool) -> Path | None:
        folder = self._open_files[-1].parent
        folders = [*self._options.include_dirs]
        if quoted:
            above = [Path(os.path.abspath(file)).parents for file in reversed(self._open_files)]
            ancestors = dict.fromkeys(parent for parents in above for parent in parents)
            folders = [folder, *folders, *(a / sub for a in ancestors for sub in _HEADER_FOLDERS)]
        spend(len(folders) / 2)
        found = next((each / name for each in folders if os.path.isfile(each / name)), None)
        return found and (Path(os.path.realpath(found)) if ".." in name else found)
