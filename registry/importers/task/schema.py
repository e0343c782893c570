"""A PyTorch schema, such as `scale(Tensor x, Tensor? bias=None, float by=2.0) -> Tensor y`."""

import re
from typing import NamedTuple

from opsmith.registry.common.errors import InputError
from opsmith.registry.common.text import lookalike_hint

_SCHEMA = re.compile(r"\s*(?:\w+::)?(\w+)\s*\((.*?)\)\s*->(.*)", re.DOTALL)
_PART = re.compile(r"""(?:"[^"]*"|'[^']*'|\[[^]]*\]|\([^)]*\)|[^,])+""")
_PYTHON_LIST = re.compile(r"^[Ll]ist\[(\w+)\]")
_ARGUMENT = re.compile(
    r"(?P<type>\w+)(?:\([^)]*\))?(?P<marks>(?:\?|\[\d*\])*)\s*(?P<name>\w+)?\s*(?:=(?P<default>.+))?",
    re.DOTALL,
)


class Argument(NamedTuple):
    name: str  # "" for a result that has none
    type: str  # "" for an argument that has none
    list_depth: int
    is_optional: bool
    default: str | None  # as written


class Schema(NamedTuple):
    function: str
    arguments: list[Argument]
    results: list[Argument]


def parse_schema(text: str) -> Schema:
    whole = _SCHEMA.fullmatch(text)
    if whole is None:
        hint = lookalike_hint(text) or "; write it as name(Tensor x, int dim=0) -> Tensor y"
        raise InputError(f"cannot read the schema{hint}")
    results = whole[3].strip()
    results = results[1:-1] if results.startswith("(") else results
    # A word on its own is an argument's name, but a result's type.
    arguments = [
        it if it.name else it._replace(name=it.type, type="") for it in _arguments(whole[2])
    ]
    return Schema(whole[1], arguments, _arguments(results))


def _arguments(text: str) -> list[Argument]:
    arguments = []
    for part in map(str.strip, _PART.findall(text)):
        if found := _ARGUMENT.fullmatch(_PYTHON_LIST.sub(r"\1[]", part)):
            marks = found["marks"]
            name, default = found["name"] or "", found["default"]
            arguments.append(Argument(name, found["type"], marks.count("["), "?" in marks, default))
        elif part not in ("", "*"):
            hint = lookalike_hint(part) or "; write a type and a name, as in: int dim=0"
            raise InputError(f"cannot read '{part[:80]}' in the schema{hint}")
    return arguments
