"""Tokens, and the expansion of object-like and function-like macros."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from opsmith.registry.common.errors import Location
from opsmith.registry.importers.cpp.budget import Refusal, spend

STRING = r'"(?:[^"\\\n]|\\.)*"'
CHARACTER = r"(?<!\w)[LuU]?'(?:[^'\\\n]|\\.){1,8}'"
WORD = re.compile(r"[^\W\d]\w*")
_TOKEN = re.compile(
    rf"(\s*)((?:u8|[LuU])?{STRING}|{CHARACTER}|\.?\d(?:[eEpP][-+]|[\w.'])*|\w+|##|\.\.\.|::|->"
    r"|<<=?|>>=?|\+\+|--|&&|\|\||[-+*/%&|^<>=!]=|\S)"
)
_DEFINITION = re.compile(r"(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)


class Token(NamedTuple):
    text: str
    line: int
    spaced: bool = True
    # The macros that it was expanded from, which must not expand again.
    hidden: frozenset[str] = frozenset()
    doubt: Location | None = None  # the undecided condition that its macro was defined under


@dataclass(frozen=True)
class Macro:
    name: str
    parameters: tuple[str, ...] | None  # None for an object-like macro
    variadic: bool
    body: str
    doubt: Location | None

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenise(self.body, 0)


def parse_macro(definition: str, doubt: Location | None = None) -> Macro:
    """A macro from what follows `#define`."""
    match = _DEFINITION.fullmatch(definition)
    if match is None:
        raise Refusal("a #define with no name")
    name, listed, body = match.groups()
    if listed is None:
        return Macro(name, None, False, body, doubt)
    parameters = [each.strip() for each in listed.split(",")] if listed.strip() else []
    variadic = listed.rstrip().endswith("...")
    if variadic:
        parameters[-1] = parameters[-1].rstrip(". ") or "__VA_ARGS__"
    return Macro(name, tuple(parameters), variadic, body, doubt)


def tokenise(text: str, line: int) -> list[Token]:
    found = _TOKEN.findall(" " + text.rstrip())
    spend(len(found) / 4)
    return [Token(word, line, bool(space)) for space, word in found]


def spell(tokens: list[Token]) -> str:
    return "".join(f" {token.text}" if token.spaced else token.text for token in tokens)


def expand(tokens: list[Token], macros: Mapping[str, Macro]) -> list[Token]:
    waiting, done = tokens[::-1], []
    while waiting:
        token = waiting.pop()
        macro = macros.get(token.text)
        if macro is None or macro.name in token.hidden:
            done.append(token)
        elif (arguments := _take_arguments(macro, waiting)) is None:
            done.append(token._replace(doubt=token.doubt or macro.doubt))
        else:
            body = _substitute(macro, arguments, macros, token.line)
            spend(1 + len(body) / 2)
            if doubt := token.doubt or macro.doubt:
                done.append(Token("", token.line, doubt=doubt))
            hidden = token.hidden | {macro.name}
            waiting.extend(
                Token(each.text, token.line, each.spaced, each.hidden | hidden, each.doubt)
                for each in reversed(body)
            )
    return done


def _take_arguments(macro: Macro, waiting: list[Token]) -> dict[str, list[Token]] | None:
    """Removes a call's arguments from the reversed stream. None if the name is not a call."""
    if macro.parameters is None:
        return {}
    if not waiting or waiting[-1].text != "(":
        return None
    arguments: list[list[Token]] = [[]]
    depth = 0
    for index in range(len(waiting) - 2, -1, -1):
        spend(0.1)
        token = waiting[index]
        if token.text == "(":
            depth += 1
        elif token.text == ")":
            depth -= 1
        if depth < 0:
            break
        in_last = macro.variadic and len(arguments) == len(macro.parameters)
        if token.text == "," and depth == 0 and not in_last:
            arguments.append([])
        else:
            arguments[-1].append(token)
    else:
        return None
    if macro.variadic and len(arguments) == len(macro.parameters) - 1:
        arguments.append([])
    if len(arguments) != len(macro.parameters) and (macro.parameters or arguments != [[]]):
        return None
    del waiting[index:]
    return dict(zip(macro.parameters, arguments, strict=False))


def _substitute(
    macro: Macro, arguments: dict[str, list[Token]], macros: Mapping[str, Macro], line: int
) -> list[Token]:
    body = macro.tokens
    texts = ["", *(token.text for token in body), ""]
    result: list[Token] = []
    for before, token, after in zip(texts, body, texts[2:], strict=False):
        argument = arguments.get(token.text)
        if token.text == "##" or (token.text == "#" and after in arguments):
            continue
        if argument is None:
            piece = [token]
        elif before == "#":
            doubt = next((each.doubt for each in argument if each.doubt), None)
            text = spell(argument).strip().replace("\\", "\\\\").replace('"', '\\"')
            spend(len(text) // 16)
            piece = [Token(f'"{text}"', line, doubt=doubt)]
        else:
            piece = argument if "##" in (before, after) else expand(argument, macros)
            first = piece[0] if piece else Token("", line)
            piece = [first._replace(spaced=token.spaced), *piece[1:]]
            spend(len(piece) / 8)
        if before == "##" and result:
            piece = _paste(result.pop(), piece)
        result += piece
    return [token for token in result if token.text or token.doubt]


def _paste(left: Token, right: list[Token]) -> list[Token]:
    if left.text == ",":  # `, ##__VA_ARGS__` drops the comma when there are no arguments
        return [left, *right] if right[0].text else right
    text = left.text + right[0].text
    spend(len(text) // 16)
    return [Token(text, left.line, left.spaced, doubt=left.doubt or right[0].doubt), *right[1:]]
