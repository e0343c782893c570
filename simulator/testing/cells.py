"""The Python-like cells of a TTK case file, read without `eval`."""

import ast
import math
import operator
import re
import warnings
from typing import Any

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.text import lookalike_hint

_WORDS = {
    "inf": math.inf,
    "nan": math.nan,
    "true": True,
    "false": False,
    "none": None,
    "null": None,
}
_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
}
_LARGEST_POWER = 1100  # past every float


def read_cell(text: str) -> Any:
    """Numbers, text, tuples and dicts. A list is a tuple, a bare word is text, a blank is None."""
    text = text.strip()
    if not text:
        return None
    if len(text) > limits.CELL_CHARACTERS:
        raise InputError(f"longer than the limit of {limits.CELL_CHARACTERS:,} characters")
    if re.fullmatch(r"-?[0-9]+,[0-9]+([eE][-+]?[0-9]+)?", text):  # a spreadsheet's decimal comma
        text = text.replace(",", ".")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval")
        return _value(tree.body, 0)
    except (SyntaxError, ValueError, TypeError, ArithmeticError, MemoryError, RecursionError):
        hint = lookalike_hint(text) or "; write numbers, quoted text, tuples and dicts only"
        raise InputError(f"cannot read {text[:80]!r}{hint}") from None


def _value(node: ast.expr, depth: int) -> Any:
    if depth > limits.NESTING:
        raise InputError(f"nested past the limit of {limits.NESTING} levels")
    match node:
        case ast.Constant(value) if value is None or isinstance(value, str | int | float):
            return value
        case ast.Name(word) | ast.Attribute(ast.Name("np" | "numpy" | "math" | "torch"), word):
            return _WORDS.get(word.lower(), word)
        case ast.Tuple(items) | ast.List(items):
            return tuple(_value(item, depth + 1) for item in items)
        case ast.Dict(keys, values) if all(keys):
            pairs = zip(filter(None, keys), values, strict=True)
            return {str(_value(key, depth + 1)): _value(it, depth + 1) for key, it in pairs}
        case ast.Call(ast.Name("float"), [argument], []):
            return float(_value(argument, depth + 1))
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return (-1 if isinstance(sign, ast.USub) else 1) * _number(_value(operand, depth + 1))
        case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
            one, other = (_number(_value(side, depth + 1)) for side in (left, right))
            if isinstance(op, ast.Pow) and abs(other) > _LARGEST_POWER:
                raise ValueError
            return _number(_ARITHMETIC[type(op)](one, other))
    raise ValueError


def _number(value: Any) -> int | float:
    if not isinstance(value, int | float):
        raise TypeError
    float(value)  # overflows for an integer that no dtype holds
    return value
