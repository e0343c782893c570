"""Plain data as YAML laid out by hand: short things on one line, long lists wrapped.

PyYAML's emitter breaks a flow mapping wherever the line ends, which nobody would want to edit.
"""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

WIDTH = 100
_PLAIN = re.compile(r"[^\W\d][\w.@/-]*|\d+-\d+")
_PROSE = re.compile(r"[^\W\d](?:(?!: | #).)*[^\s:]")  # plain outside brackets only
_NOT_TEXT = frozenset({"true", "false", "null", "yes", "no", "on", "off"})


class Block(dict[str, Any]):
    """A mapping with one key a line, however short it is."""


@dataclass(frozen=True)
class Anchored:
    name: str
    value: Any


@dataclass(frozen=True)
class Alias:
    name: str


def layout(document: dict[str, Any]) -> str:
    return "".join(f"{line}\n" for line in _entries(document, ""))


def inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(key)}: {inline(it)}" for key, it in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    if isinstance(value, Alias):
        return f"*{value.name}"
    if isinstance(value, float) and not math.isfinite(value):
        return repr(value).replace("inf", ".inf").replace("nan", ".nan")
    if isinstance(value, float):
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))  # YAML 1.1 wants the point
    if value is None or isinstance(value, int):
        return json.dumps(value)
    text = str(value)
    return text if _PLAIN.fullmatch(text) and text.lower() not in _NOT_TEXT else _quoted(text)


def _quoted(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)


def _entries(mapping: dict[str, Any], indent: str) -> Iterator[str]:
    for key, value in mapping.items():
        yield from _lines(f"{indent}{inline(key)}:", value, indent + "  ")


def _lines(head: str, value: Any, indent: str) -> Iterator[str]:
    if isinstance(value, Anchored):
        head, value = f"{head} &{value.name}", value.value
    if isinstance(value, str):
        yield from _text(head, value, indent)
    elif value and isinstance(value, list) and any(isinstance(each, dict) for each in value):
        yield head
        for item in value:
            lines = list(_lines(f"{indent}-", item, indent + "  "))
            if isinstance(item, dict) and len(lines) > 1:
                lines[:2] = [f"{indent}- {lines[1].lstrip()}"]
            yield from lines
    elif not value or not isinstance(value, dict | list | tuple) or _fits(head, value):
        yield f"{head} {inline(value)}"
    elif isinstance(value, dict):
        yield head
        yield from _entries(value, indent)
    else:
        yield from _wrapped(head, [inline(item) for item in value], indent)


def _fits(head: str, value: Any) -> bool:
    return not isinstance(value, Block) and len(head) + len(inline(value)) < WIDTH


def _wrapped(head: str, items: list[str], indent: str) -> Iterator[str]:
    line = f"{head} [{items[0]}"
    for item in items[1:]:
        if len(line) + len(item) + 3 > WIDTH:
            yield f"{line},"
            line = f"{indent}{item}"
        else:
            line += f", {item}"
    yield f"{line}]"


def _text(head: str, text: str, indent: str) -> Iterator[str]:
    lines = text.removesuffix("\n").split("\n")
    printable = all(map(str.isprintable, lines))
    if "\n" in text and printable and lines[0][:1].strip() and lines[-1].strip():
        yield f"{head} |" if text.endswith("\n") else f"{head} |-"
        yield from (f"{indent}{line}" if line else "" for line in lines)
    elif text.isprintable() and " " in text and _PROSE.fullmatch(text):
        yield f"{head} {text}"
    else:
        yield f"{head} {inline(text)}"
