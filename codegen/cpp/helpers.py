"""Libraries of helper functions, from which a generated file takes only what it names."""

import re
from collections.abc import Container
from functools import cache
from typing import NamedTuple

from opsmith.codegen.cpp.render import source

_DEFINED_NAME = re.compile(r"^(?!template|//|#)[^(={\n]*?(\w+)(?:\(| = | \{)", re.MULTILINE)
# Strings, C++ comments and members are matched so that words in them do not count as uses.
_USED_NAME = re.compile(r'"(?:\\.|[^"\\\n])*"|(?<![\w)\]] )//.*|(?:\.|->|::)\w+|(\w+)')


class _Helper(NamedTuple):
    name: str
    code: str


def helpers_for(code: str, libraries: tuple[str, ...], provided: Container[str] = ()) -> list[str]:
    """The helpers that `code` needs, directly or not, in the libraries' order.

    A library's blocks are set apart by blank lines. Each defines one name, after those it uses.
    """
    helpers = (helper for library in libraries for helper in _read(library))
    return _needed(code, [helper for helper in helpers if helper.name not in provided])


def helpers_among(code: str, blocks: str) -> list[str]:
    """The same, from the helpers that a generated file already has."""
    return _needed(code, _parse(blocks))


def _needed(code: str, helpers: list[_Helper]) -> list[str]:
    named = set(_USED_NAME.findall(code))
    needed = []
    for helper in reversed(helpers):
        if helper.name in named:
            needed.append(helper.code)
            named.update(_USED_NAME.findall(helper.code))
    return needed[::-1]


@cache
def _read(library: str) -> list[_Helper]:
    _, _, blocks = source(library).strip().partition("\n\n")
    return _parse(blocks)


def _parse(text: str) -> list[_Helper]:
    blocks = re.split(r"\n\n+", text.strip())
    return [_Helper(_DEFINED_NAME.findall(block)[0], block) for block in blocks]
