"""Literals and operators, with C++'s integer widths and float32 rounding."""

import operator
import re
from collections.abc import Callable

from opsmith.registry.importers.cpp.budget import Refusal, spend
from opsmith.registry.importers.cpp.values import (
    BOOL,
    FLOAT,
    INT,
    LONG,
    PROMOTION_ORDER,
    UINT,
    ULONG,
    Enumerator,
    Long,
    Number,
    Pointer,
    Value,
    plain,
    type_of,
)

_Operation = Callable[[Value, Value], Value]
_INTEGER = re.compile(r"(0x[\da-f]+|0b[01]+|\d+)([ul]*)")
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|x([\da-fA-F]+)|u([\da-fA-F]{4})|U([\da-fA-F]{8})|(.))")
_ESCAPED = dict(zip(b"abfnrtv\\'\"?", b"\a\b\f\n\r\t\v\\'\"?", strict=True))
_COMPARISONS: dict[str, _Operation] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def number_literal(text: str) -> Value:
    text = text.lower().replace("'", "")
    if text[0] in "+-":
        return unary(text[0], number_literal(text[1:]))
    integer = _INTEGER.fullmatch(text)
    if integer is None:
        digits = text.rstrip("fl")
        value = float.fromhex(digits) if text.startswith("0x") else float(digits)
        return FLOAT.convert(value) if text.endswith("f") else value
    digits, suffix = integer.groups()
    value = int(digits, 8 if digits.isdecimal() and digits[0] == "0" else 0)
    for number in (LONG, ULONG) if "l" in suffix else (INT, UINT, LONG, ULONG):
        # A decimal literal stays signed unless it says otherwise; a hex one need not.
        allowed = "u" not in suffix if number.signed else "u" in suffix or digits[0] == "0"
        if allowed and number.convert(value) == value:
            return number.convert(value)
    raise Refusal(f"{text}, which is too large for any integer type", "mend the number")


def string_literal(pieces: list[str]) -> str:
    """The text of adjacent literals, each with its quotes."""
    data = b"".join(
        _ESCAPE.sub(_unescape, piece.removeprefix("u8")[1:-1].encode()) for piece in pieces
    )
    if b"\0" in data or not all(piece.startswith(('"', 'u8"')) for piece in pieces):
        raise Refusal("a wide string, or one with a NUL", "write a plain string")
    return data.decode()


def _unescape(escape: re.Match[bytes]) -> bytes:
    octal, hexadecimal, short, long, letter = escape.groups()
    if short or long:
        return chr(int(short or long, 16)).encode()
    if letter:
        return bytes([_ESCAPED.get(letter[0], letter[0])])
    return bytes([int(octal, 8) if octal else int(hexadecimal, 16)])


def is_true(value: Value) -> bool:
    return bool(BOOL.convert(value))


def unary(symbol: str, value: Value) -> Value:
    if symbol in ("!", "not"):
        return not is_true(value)
    if symbol == "~":
        return binary("^", value, -1)
    return binary("*", value, {"+": 1, "-": -1}[symbol])


def binary(symbol: str, left: Value, right: Value) -> Value:
    if _is_number(left) and _is_number(right):
        return _compute(symbol, left, right)
    if left is None or right is None:
        return {"==": left is right, "!=": left is not right}[symbol]
    if isinstance(left, Pointer):
        return _move_pointer(symbol, left, right)
    if symbol == "+" and isinstance(left, str) and isinstance(right, str):
        spend(len(left + right) // 16)
        return left + right
    if symbol in _COMPARISONS and type_of(left) == type_of(right):
        return _COMPARISONS[symbol](plain(left), plain(right))
    raise Refusal(f"'{symbol}' between {type_of(left).name} and {type_of(right).name}")


def common_type(*values: Value) -> Number:
    """The type that the usual arithmetic conversions give."""
    types = [type_of(value) for value in values]
    return next((number for number in reversed(PROMOTION_ORDER) if number in types), INT)


def _is_number(value: Value) -> bool:
    return isinstance(value, int | float | Enumerator)


def _divide(left: Value, right: Value) -> Value:
    if isinstance(left, float):
        return left / right
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


_ARITHMETIC: dict[str, _Operation] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - _divide(left, right) * right,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
}


def _compute(symbol: str, left: Value, right: Value) -> Value:
    is_shift = symbol in ("<<", ">>")
    number = common_type(left) if is_shift else common_type(left, right)
    left, right = number.convert(left), number.convert(right)
    if symbol in _COMPARISONS:
        return _COMPARISONS[symbol](left, right)
    if is_shift and not 0 <= right < number.bits:
        raise Refusal(f"a shift by {right}", "mend the count")
    exact = _ARITHMETIC[symbol](left, right)
    result = number.convert(exact)
    if number in (INT, LONG) and result != exact and not is_shift:
        raise Refusal(f"'{symbol}', which overflows {number.name}", "use a wider type")
    return result


def _move_pointer(symbol: str, left: Pointer, right: Value) -> Value:
    if isinstance(right, int):
        return Pointer(left.cells, left.index + {"+": right, "-": -right}[symbol])
    if right.cells is not left.cells:
        raise Refusal("a comparison of pointers into different objects")
    if symbol == "-":
        return Long(left.index - right.index)
    return _COMPARISONS[symbol](left.index, right.index)
