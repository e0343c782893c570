"""JSON whose objects know where they were written."""

import json
import re
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from opsmith.registry.common.errors import DefinitionError, Location, Problem
from opsmith.registry.common.limits import NESTING, SOURCE_BYTES
from opsmith.registry.common.text import lookalike_hint, read_text

_USUAL_CAUSES = "; look for a comment, a comma too many or too few, or an open bracket"
_BRACE_OR_STRING = re.compile(r'[{}]|"(?:[^"\\]|\\.)*"')


class JsonObject(dict[str, Any]):
    number: int  # in the order in which objects close
    repeated: str | None  # a key that it gives twice


class JsonFile:
    def __init__(self, path: Path) -> None:
        self._file = str(path)
        self._text = read_text(path, SOURCE_BYTES)
        self._count = 0
        try:
            self.data = json.loads(self._text, object_pairs_hook=self._object)
        except json.JSONDecodeError as error:
            where = self._at(error.pos)
            hint = lookalike_hint(where.source_line) or _USUAL_CAUSES
            raise DefinitionError(Problem(f"not valid JSON: {error.msg}{hint}", where)) from None
        except RecursionError:
            raise self.error(None, f"nested past the limit of {NESTING} levels") from None
        except ValueError:
            raise self.error(None, "a number has too many digits; shorten it") from None

    def locate(self, value: Any) -> Location:
        """Where an object starts. Any other value is placed at the top of the file."""
        return self._at(self._starts[value.number] if isinstance(value, JsonObject) else 0)

    def error(self, value: Any, message: str) -> DefinitionError:
        return DefinitionError(Problem(message, self.locate(value)))

    def _object(self, pairs: list[tuple[str, Any]]) -> JsonObject:
        entries = JsonObject(pairs)
        entries.number, self._count = self._count, self._count + 1
        entries.repeated = None
        if len(entries) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            entries.repeated = next(a for a, b in pairwise(keys) if a == b)
        return entries

    @cached_property
    def _starts(self) -> list[int]:
        opened, starts = [], []
        for mark in _BRACE_OR_STRING.finditer(self._text):
            if mark[0] == "{":
                opened.append(mark.start())
            elif mark[0] == "}":
                starts.append(opened.pop())
        return starts

    def _at(self, offset: int) -> Location:
        start = self._text.rfind("\n", 0, offset) + 1
        line = self._text[start : offset + 200].partition("\n")[0]
        return Location(self._file, self._text.count("\n", 0, start) + 1, offset - start + 1, line)
