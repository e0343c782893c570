"""The commands of a project's CMake files, with their variables filled in.

Only what projects use to describe themselves is evaluated: variables, and an `if` that is about
the chip, a debug build or the file's own switches. Every other `if` is entered, since its subject
is not known here.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from opsmith.registry.common.limits import SOURCE_BYTES
from opsmith.registry.common.text import read_text

_TOKEN = re.compile(
    r'#\[(=*)\[.*?\]\1\]|#[^\n]*|(?P<token>"(?:\\.|[^"\\])*"|[()]|(?:\\.|[^\s()#"\\])+)', re.DOTALL
)
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_KEYWORD = re.compile(r"[A-Z][A-Z_]{3,}")
_PARTS = ("", "op_host", "op_graph", "op_kernel")
_CHIP = "ASCEND_COMPUTE_UNIT"
_BOOLEANS = dict.fromkeys(("TRUE", "ON", "YES", "1"), True)
_BOOLEANS |= dict.fromkeys(("FALSE", "OFF", "NO", "0"), False)
_DEBUG_BUILD = re.compile(r"\S*CMAKE_BUILD_TYPE\S* x?Debugx?", re.IGNORECASE)
_MAX_VALUE = 1 << 16  # characters; a few lines of `set(A ${A} ${A})` would fill the memory


@dataclass(frozen=True)
class Command:
    name: str  # in lower case
    arguments: tuple[str, ...]
    folder: Path  # of the file that has it

    def values(self, keyword: str) -> list[str]:
        """The arguments between a keyword such as COMPUTE_UNITS and the next one."""
        values = []
        is_inside = False
        for argument in self.arguments:
            if _KEYWORD.fullmatch(argument) and not is_boolean(argument):
                is_inside = argument == keyword
            elif is_inside:
                values.append(argument)
        return values


def is_boolean(word: str) -> bool:
    return word.upper() in _BOOLEANS


def read_commands(root: Path, chip: str) -> Sequence[Command]:
    """Those of a project's CMakeLists.txt and of its parts', as configured for a chip."""
    files = ((part, os.path.join(root, part, "CMakeLists.txt")) for part in _PARTS)
    texts = [(part, read_text(it, SOURCE_BYTES)) for part, it in files if os.path.isfile(it)]
    return _commands(root.absolute(), chip, tuple(texts))


def included_commands(commands: Sequence[Command], chip: str) -> Iterator[Command]:
    """Those of the files that these commands include, each file read on its own."""
    for command in commands:
        file = os.path.join(command.folder, *command.arguments[:1])
        if command.name == "include" and os.path.isfile(file):
            yield from _commands(command.folder, chip, (("", read_text(file, SOURCE_BYTES)),))


@lru_cache(maxsize=64)
def _commands(root: Path, chip: str, texts: tuple[tuple[str, str], ...]) -> Sequence[Command]:
    commands = []
    outer = {_CHIP: chip}
    for part, text in texts:
        variables = dict(outer) if part else outer
        folder = root / part
        variables["CMAKE_CURRENT_SOURCE_DIR"] = variables["CMAKE_CURRENT_LIST_DIR"] = str(folder)
        for name, arguments in _evaluate(text, variables):
            commands.append(Command(name, tuple(arguments), folder))
    return commands


def _evaluate(text: str, variables: dict[str, str]) -> Iterator[tuple[str, list[str]]]:
    branches: list[_Branches] = []
    switches: dict[str, bool] = {}
    for name, words in _parse(text):
        arguments = [it for word in words for it in _expand(word, variables)]
        if name == "if":
            branches.append(_Branches())
        if name in ("if", "elseif", "else") and branches:
            branches[-1].enter(name == "else" or _holds(arguments, variables, switches))
        elif name == "endif" and branches:
            branches.pop()
        elif all(it.is_active for it in branches):
            _update_switches(switches, name, arguments, all(it.is_certain for it in branches))
            match name, arguments:
                case "set", [variable, *values] if variable != _CHIP:
                    variables[variable] = ";".join(values)[:_MAX_VALUE]
                    if "CACHE" in values:  # for the repository's own CMake to read
                        yield name, arguments
                case "list", ["APPEND", variable, *values]:
                    variables[variable] = ";".join([variables.get(variable, ""), *values])[
                        :_MAX_VALUE
                    ]
                case "get_filename_component", [variable, path, "DIRECTORY" | "PATH"]:
                    variables[variable] = os.path.dirname(path)
                case _:
                    yield name, arguments


def _update_switches(
    switches: dict[str, bool], command: str, arguments: Sequence[str], is_certain: bool
) -> None:
    """A switch is on or off for certain. Any other command that names it may have changed it."""
    for name in arguments:
        switches.pop(name, None)
    match command, arguments:
        case ("set", [name, value, *_]) | ("option", [name, *_, value]) if is_boolean(value):
            if is_certain:
                switches[name] = _BOOLEANS[value.upper()]


class _Branches:
    """The state of one `if`. Once a branch is known to hold, the later ones are left out."""

    def __init__(self) -> None:
        self.is_active = self._is_settled = False
        self.is_certain = True

    def enter(self, holds: bool | None) -> None:
        self.is_certain &= holds is not None
        self.is_active = not self._is_settled and holds is not False
        self._is_settled |= holds is True


def _holds(
    condition: Sequence[str], variables: Mapping[str, str], switches: Mapping[str, bool]
) -> bool | None:
    """Whether a condition holds in a release build for the chip, or None if that is not known."""
    chip = variables[_CHIP]
    for word, combine in (("OR", any), ("AND", all)):
        if word in condition and "(" not in condition:
            split = condition.index(word)
            sides = [
                _holds(it, variables, switches)
                for it in (condition[:split], condition[split + 1 :])
            ]
            outcomes = {
                combine(guess if it is None else it for it in sides) for guess in (False, True)
            }
            return outcomes.pop() if len(outcomes) == 1 else None
    match [chip if word == _CHIP else word for word in condition]:
        case ["NOT", *rest]:
            holds = _holds(rest, variables, switches)
            return None if holds is None else not holds
        case [word]:
            return _BOOLEANS.get(word.upper(), switches.get(word))
        case [left, "STREQUAL" | "MATCHES", right] if _DEBUG_BUILD.fullmatch(f"{left} {right}"):
            return False
        case [left, "STREQUAL", right] if chip in (left, right):
            return left.lower() == right.lower()
        case [left, "MATCHES", pattern] if left == chip and re.fullmatch(r"[\w|()^$]+", pattern):
            return any(it.strip("()^$") in chip for it in pattern.split("|"))
        case [item, "IN_LIST", listed] if listed == chip:
            return item.lower() == chip
        case [item, "IN_LIST", listed] if item == chip and listed in variables:
            return chip in variables[listed].split(";")
    return None


def _parse(text: str) -> Iterator[tuple[str, list[str]]]:
    name, depth = "", 0
    words: list[str] = []
    for token in filter(None, (match["token"] for match in _TOKEN.finditer(text))):
        if depth == 0 and token != "(":
            name, words = token.lower(), []
            continue
        words.append(token)
        depth += {"(": 1, ")": -1}.get(token, 0)
        if depth == 0:
            yield name, words[1:-1]


def _expand(word: str, variables: Mapping[str, str]) -> list[str]:
    """A variable that is not known stays as it is written."""
    text = _VARIABLE.sub(lambda match: variables.get(match[1], match[0]), word.strip('"'))
    return [it for it in text.split(";") if it]
