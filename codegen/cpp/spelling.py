"""C++ spellings: identifiers, literals, comments and wrapped lists."""

import itertools
import math
import re
import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from opsmith.registry.common.errors import UnsupportedError
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.model.attr_values import shortest_float32
from opsmith.registry.model.definition import AttrValue

WIDTH = 120  # CANN's line length
INDENT = "    "

_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class compl concept const consteval constexpr constinit const_cast continue co_await
    co_return co_yield decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
    return short signed sizeof static static_assert static_cast struct switch template this
    thread_local throw true try typedef typeid typename typeof union unsigned using virtual void
    volatile wchar_t while xor xor_eq
"""
_PREDEFINED = """
    assert errno ge gert linux main offsetof size_t std stderr stdin stdout unix
    block_idx block_num event_t pipe_t
"""
RESERVED = frozenset(
    [*_KEYWORDS.split(), *_PREDEFINED.split(), *(d.ascend_c for d in DTYPES.values() if d.ascend_c)]
)

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_INT64_MIN = -(2**63)
_FLOAT32_OVERFLOW = 2.0**128 - 2.0**103  # the least number that rounds to infinity


class Section(NamedTuple):
    """Part of a source file, with the headers that it needs, each as `<a>` or `"a.h"`."""

    code: str
    includes: tuple[str, ...] = ()


class NameScope:
    """Hands out distinct, legal variable names that stay as close as they can to the user's."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def copy(self, more: Iterable[str] = ()) -> "NameScope":
        return NameScope([*self._taken, *more])

    def declare(self, wanted: str, suffix: str = "Value") -> str:
        name = identifier(wanted, fallback=suffix.lower())
        # Capitals are left to types, functions and macros.
        if name in RESERVED or name in self._taken or name[0].isupper():
            name += suffix
        base, number = name, 1
        while name in self._taken:
            number += 1
            name = f"{base}{number}"
        self._taken.add(name)
        return name

    def numbered(self, wanted: str) -> str:
        """For a name that many variables want: `xView`, `xView2`, `xView3`."""
        names = itertools.chain([wanted], (f"{wanted}{number}" for number in itertools.count(2)))
        return self.declare(next(name for name in names if name not in self._taken))


def is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier()


def identifier(name: str, fallback: str) -> str:
    """The letters and digits of a name. The result may still be a keyword."""
    word = "_".join(re.findall("[A-Za-z0-9]+", name))
    return word if word[:1].isalpha() else fallback + word


def string(text: str) -> str:
    """A string literal. Printable text, Chinese included, stays readable."""
    escaped = "".join(
        _ESCAPES.get(c) or (c if c.isprintable() else _octal_escapes(c)) for c in text
    )
    return '"' + re.sub(r"(?<=\?)\?", r"\\?", escaped) + '"'  # ?? would start a trigraph


def _octal_escapes(character: str) -> str:
    return "".join(f"\\{byte:03o}" for byte in character.encode(errors="surrogatepass"))


def one_line(text: str) -> str:
    """Text with no line break and nothing invisible."""
    visible = text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
    return " ".join(visible.split())


def comment(text: str, indent: int = 0) -> str:
    """`//` lines that no text can break out of."""
    lines = [
        wrapped
        for line in text.splitlines()
        for wrapped in textwrap.wrap(one_line(line), WIDTH - indent - 3) or [""]
    ]
    # A backslash at the end, or its trigraph, would swallow the next line.
    closed = (f"{line} ." if line.endswith(("\\", "??/")) else line for line in lines)
    return "\n".join(f"{' ' * indent}// {line}".rstrip() for line in closed)


def float32(value: float) -> str:
    """The shortest `float` literal that gives the value's nearest float32."""
    if math.isnan(value):
        return "std::numeric_limits<float>::quiet_NaN()"
    if abs(value) >= _FLOAT32_OVERFLOW:
        return f"{'-' if value < 0 else ''}std::numeric_limits<float>::infinity()"
    return f"{shortest_float32(float(value))!r}f"


def integer(value: int) -> str:
    if value == _INT64_MIN:  # its magnitude has no signed literal
        return f"({value + 1} - 1)"
    return f"{value}ULL" if value >= -_INT64_MIN else str(value)


def ge_dtype(dtype: DType) -> str:
    if dtype.ge is None:
        raise UnsupportedError(
            f"CANN has no data type for {dtype}, so no code can name it; "
            "remove it from the declaration, or leave out the chips that use it"
        )
    return f"ge::{dtype.ge}"


def ge_format(name: str) -> str:
    return f"ge::FORMAT_{name}"


def literal(value: AttrValue) -> str:
    match value:
        case bool():
            return "true" if value else "false"
        case int():
            return integer(value)
        case float():
            return float32(value)
        case str():
            return string(value)
        case DType():
            return ge_dtype(value)
    return "{" + ", ".join(map(literal, value)) + "}"


def wrapped(opening: str, items: Iterable[str], closing: str, indent: int = 0) -> str:
    """A comma-separated list on one line if it fits, or else filled below its opening.

    `indent` is the column at which the caller places the first line.
    """
    words = list(items)
    flat = f"{opening}{', '.join(words)}{closing}"
    if indent + len(flat) < WIDTH or not words:
        return flat
    margin = " " * indent + INDENT
    lines = [margin + words[0]]
    for word in words[1:]:
        if len(lines[-1]) + len(word) + len(closing) + 3 > WIDTH:
            lines[-1] += ","
            lines.append(margin + word)
        else:
            lines[-1] += f", {word}"
    return "\n".join([opening, *lines]) + closing


def include_lines(includes: Iterable[str]) -> list[str]:
    """Each header once: the standard library's, then CANN's, then the project's."""
    unique = list(dict.fromkeys(includes))
    standard = sorted(header for header in unique if header.startswith("<"))
    quoted = [header for header in unique if header not in standard]
    quoted.sort(key=lambda header: header.startswith('"..') or "/" not in header)
    return [f"#include {header}" for header in standard + quoted]


def dtype_name(dtype: DType) -> str:
    """The spelling in CANN's configuration and test files."""
    return "double" if dtype.name == "float64" else dtype.name
