"""Finding one's way in preprocessed C++, and editing it so that every line keeps its number."""

import bisect
import re
from collections.abc import Iterator
from functools import cached_property

_NOT_CODE = re.compile(
    r"""^\#.* | (?P<number>\b\d[\w.']*) | \b(?:u8|[uUL])?R"(?P<tag>[^(\s]*)\((?s:.*?)\)(?P=tag)"
    | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)+'""",
    re.MULTILINE | re.VERBOSE,
)
_LINE_MARKER = re.compile(r'^# (\d+) "(.*)".*$', re.MULTILINE)
_BRACKET = re.compile(r"[()\[\]{}]")


class SourceText:
    def __init__(self, text: str) -> None:
        self._text = text
        self._edits: list[tuple[int, int, str]] = []
        # The text with spaces for its literals and line markers, for patterns to search.
        self.code = _NOT_CODE.sub(lambda it: it["number"] or re.sub(".", " ", it[0]), text)

    def place(self, position: int) -> tuple[str, int]:
        marker = self._markers[bisect.bisect(self._markers, position, key=re.Match.start) - 1]
        return marker[2], int(marker[1]) + self._text.count("\n", marker.end(), position) - 1

    def one_line(self, start: int, end: int) -> str:
        return _LINE_MARKER.sub("", self._text[start:end]).replace("\n", " ").strip()

    def closing(self, opening: int) -> int:
        """Where the bracket that opens here is closed, or else the end of the text."""
        depth = 0
        for bracket in _BRACKET.finditer(self.code, opening):
            depth += 1 if bracket[0] in "([{" else -1
            if not depth:
                return bracket.start()
        return len(self.code)

    def outside_brackets(self, pattern: str, start: int) -> Iterator[re.Match[str]]:
        """The matches from here to the end of the brackets that `start` is in."""
        search = re.compile(rf"(?P<wanted>{pattern})|{_BRACKET.pattern}").search
        while match := search(self.code, start):
            if match["wanted"]:
                yield match
            elif match[0] in ")]}":
                return
            start = self.closing(match.start()) + 1 if match[0] in "([{" else match.end()

    def insert(self, position: int, text: str) -> None:
        self._edits.append((position, position, text))

    def remove(self, start: int, end: int) -> None:
        lines = self._text[start:end].split("\n")
        kept = (line if _LINE_MARKER.fullmatch(line) else " " * len(line) for line in lines)
        self._edits.append((start, end, "\n".join(kept)))

    def edited(self) -> str:
        pieces: list[str] = []
        position = 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += self._text[position:start], text
            position = end
        return "".join([*pieces, self._text[position:]])

    @cached_property
    def _markers(self) -> list[re.Match[str]]:
        return list(_LINE_MARKER.finditer(self._text))
