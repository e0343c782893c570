"""Attribute values, from YAML text, the command line or Python."""

import math
import operator
import re
import struct
from typing import Any

from opsmith.registry.common.errors import InputError, suggestion
from opsmith.registry.common.text import lookalike_hint
from opsmith.registry.datatypes.dtypes import DTYPES, parse_dtype
from opsmith.registry.model.definition import Attr, AttrValue

_BOOLS = {"true": True, "false": False, "1": True, "0": False}
_WANTED = {"bool": "true or false", "int": "a whole number", "float": "a number", "str": "text"}
# CANN gives every optional attribute a value, so one that no call has a use for stands for None.
NONE_VALUES: dict[str, AttrValue] = {
    "int": -(2**63),
    "float": -(2 - 2**-23) * 2.0**127,
    "str": "",
    "dtype": DTYPES["undefined"],
    **dict.fromkeys(("list_bool", "list_int", "list_float", "list_list_int"), ()),
}


def attr_value(attr: Attr, value: Any) -> AttrValue:
    """A call's value for an attribute, as its declared type."""
    try:
        result = typed_value(attr.type, value, from_text=False)
    except InputError as error:
        raise InputError(f"attribute '{attr.name}': {error}") from None
    if attr.choices and attr.meaning(result) not in (None, *attr.choices):
        choices = [str(choice) for choice in attr.choices]
        raise InputError(
            f"attribute '{attr.name}' cannot be '{result}'; choose from {', '.join(choices)}"
            + (suggestion(result, choices) if len(choices) > 8 else "")
        )
    return result


def typed_value(type_name: str, value: Any, *, from_text: bool) -> AttrValue:
    """A value as an attribute type. With `from_text`, numbers and truth values may be text."""
    if type_name == "dtype":
        is_code = isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", value)
        return parse_dtype(int(value) if is_code else value)
    if hasattr(value, "tolist"):  # numpy arrays and scalars
        value = value.tolist()
    if type_name.startswith("list_"):
        if value is None or isinstance(value, dict):
            raise InputError("expected a list, such as [1, 2]")
        items = value if isinstance(value, list | tuple | range) else [value]
        return tuple(typed_value(type_name[5:], item, from_text=from_text) for item in items)
    try:
        if from_text and isinstance(value, str) and type_name != "str":
            value = _from_text(type_name, value.strip().lower())
        return _scalar(type_name, value)
    except (TypeError, ValueError, KeyError, OverflowError):
        shown = str(value)[:80]
        raise InputError(
            f"expected {_WANTED[type_name]}, found '{shown}'{lookalike_hint(shown)}"
        ) from None


def _from_text(type_name: str, text: str) -> bool | int | float:
    if type_name == "bool":
        return _BOOLS[text]
    if type_name == "int":
        return int(text, 16 if "0x" in text else 10)
    text = text.replace(".inf", "inf").replace(".nan", "nan")
    return float(re.sub(r"(?<=[0-9.])f$", "", text))


def _scalar(type_name: str, value: Any) -> AttrValue:
    if type_name == "str":
        if isinstance(value, str):
            return value
    elif type_name == "bool":
        return {0: False, 1: True}[operator.index(value)]
    elif type_name == "int":
        number = operator.index(value)
        if not -(1 << 63) <= number < 1 << 63:
            raise InputError("this number does not fit in 64 bits")
        return number
    elif isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    raise TypeError


def as_stored(value: Any) -> Any:
    """A default as CANN keeps it: floats as float32."""
    if isinstance(value, tuple):
        return tuple(map(as_stored, value))
    return shortest_float32(value) if isinstance(value, float) else value


def shortest_float32(value: float) -> float:
    """The shortest decimal that gives the same float32, which is how CANN stores a default."""
    if not math.isfinite(value):
        return math.nan if math.isnan(value) else value
    stored = _float32_bits(value)
    if stored is None:
        raise InputError(f"{value} does not fit in a float32")
    exact = struct.unpack("<f", stored)[0]
    texts = (float(f"{exact:.{digits}g}") for digits in range(1, 10))
    return next(short for short in texts if _float32_bits(short) == stored)


def _float32_bits(value: float) -> bytes | None:
    try:
        return struct.pack("<f", value)
    except OverflowError:
        return None
