"""The errors that opsmith raises, and the located problems they carry."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

_SHOWN_WIDTH = 160


@dataclass(frozen=True, slots=True)
class Location:
    """A place in a file. Lines and columns start at 1; 0 means unknown."""

    file: str
    line: int = 0
    column: int = 0
    source_line: str = field(default="", compare=False)

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)

    def excerpt(self) -> str:
        """The source line with a caret under the column, cut to a readable width."""
        if not self.source_line.strip():
            return ""
        start = max(0, self.column - _SHOWN_WIDTH // 2) if self.column > _SHOWN_WIDTH else 0
        shown = self.source_line[start : start + _SHOWN_WIDTH].replace("\t", " ").rstrip()
        caret = f"\n    {' ' * (self.column - 1 - start)}^" if self.column else ""
        return f"    {shown}{caret}"


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing wrong with a file. The message gives the cause, then the fix."""

    message: str
    location: Location | None = None
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        if self.location is None:
            return f"{self.severity}: {self.message}"
        head = f"{self.location}: {self.severity}: {self.message}"
        excerpt = self.location.excerpt()
        return f"{head}\n{excerpt}" if excerpt else head


class Error(Exception):
    """The base of every error that opsmith raises on purpose."""


class DefinitionError(Error):
    """A bad declaration. `problems` lists everything found."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class UnsupportedError(Error):
    """No such operator, chip or signature."""


class InputError(Error):
    """Bad shapes, attributes or files."""


@dataclass(frozen=True, slots=True)
class Fault:
    """One mistake that a kernel made on the simulated chip."""

    kind: str
    message: str
    file: str = ""
    line: int = 0
    core: int | None = None
    rule: str = ""  # finer than the kind, which stands in where there is none

    def __post_init__(self) -> None:
        object.__setattr__(self, "rule", self.rule or self.kind)

    def __str__(self) -> str:
        place = f"{Location(self.file, self.line)}: " if self.file else ""
        core = "" if self.core is None else f" on core {self.core}"
        rule = "" if self.rule == self.kind else f" [{self.rule}]"
        return f"{place}{self.kind}{core}: {self.message}{rule}"


class KernelError(Error):
    """A kernel that did not build, or that faulted. `faults` lists each fault once."""

    def __init__(self, message: str, faults: Iterable[Fault] = ()) -> None:
        super().__init__(message)
        self.faults = list(faults)

    def __str__(self) -> str:
        return "\n".join([self.args[0], *map(str, self.faults)])


def nearest(word: object, choices: Iterable[str]) -> str | None:
    """The choice that a mistyped word most likely meant, if any is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    cutoff = 0.6 if len(by_folded) <= 8 else 0.5
    near = difflib.get_close_matches(str(word)[:80].casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[near[0]] if near else None


def suggestion(word: object, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest valid one, or all of a few."""
    choices = list(dict.fromkeys(choices))
    if near := nearest(word, choices):
        return f"; did you mean '{near}'?"
    return f"; choose from {', '.join(choices)}" if 0 < len(choices) <= 24 else ""
