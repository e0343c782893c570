"""Operators from the JSON that CANN's msopgen takes."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError, nearest, suggestion
from opsmith.registry.common.text import lookalike_hint
from opsmith.registry.datatypes.dtypes import DTYPES, DType, parse_dtype
from opsmith.registry.datatypes.formats import ND, parse_format
from opsmith.registry.importers.findings import Finding, ImportedOperator
from opsmith.registry.importers.json_source import JsonFile, JsonObject
from opsmith.registry.model.attr_values import as_stored, typed_value
from opsmith.registry.model.definition import Attr, AttrType, ChipConfig, Port, Slot
from opsmith.registry.operator import Operator

T = TypeVar("T")

# The JSON names no chip: msopgen takes it from its command line.
DEFAULT_CHIPS = ("ascend910b",)
_REAL = "float16 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64"
# In msopgen's order, which decides how the groups of two ports pair up.
_GROUPS = {
    "realnumbertype": _REAL,
    "numbertype": f"{_REAL} qint8 quint8 complex32 complex64 complex128 qint32 int2",
    "quantizedtype": "qint8 quint8 qint16 quint16 qint32",
    "indexnumbertype": "int32 int64",
    "basictype": (
        "float32 float64 int32 uint8 int16 int8 complex32 complex64 int64 qint8 quint8 qint32 "
        "qint16 quint16 uint16 complex128 float16 uint32 uint64 int2"
    ),
    "all": (
        "float32 float64 int32 uint8 int16 int8 string complex32 complex64 int64 bool qint8 quint8 "
        "qint32 bfloat16 qint16 quint16 uint16 complex128 float16 resource variant uint32 uint64 "
        "int2"
    ),
}
# Each spelling, without its punctuation, with the type and its default when none is given.
_ATTR_TYPES: dict[str, tuple[AttrType, Any]] = {
    "bool": ("bool", False),
    "int": ("int", 0),
    "float": ("float", 0.0),
    "str": ("str", ""),
    "string": ("str", ""),
    "type": ("dtype", "float32"),
    "listbool": ("list_bool", []),
    "listint": ("list_int", []),
    "listfloat": ("list_float", []),
    "listlistint": ("list_list_int", []),
}
_OPERATOR_KEYS = ("op", "language", "input_desc", "output_desc", "attr")
_PORT_KEYS = ("name", "param_type", "type", "format")
_ATTR_KEYS = ("name", "param_type", "type", "default_value")


def read_msopgen(path: Path, chips: Sequence[str] = ()) -> list[ImportedOperator]:
    file = JsonFile(path)
    entries = file.data if isinstance(file.data, list) else [file.data]
    if len(entries) > limits.PORTS:
        raise file.error(None, f"more than the limit of {limits.PORTS} operators; split the file")
    return [_Reader(file).definition(entry, chips or DEFAULT_CHIPS) for entry in entries]


class _Reader:
    def __init__(self, file: JsonFile) -> None:
        self._file = file
        self._traps: list[Finding] = []

    def definition(self, given: Any, chips: Sequence[str]) -> ImportedOperator:
        entry = self._entry(given, _OPERATOR_KEYS, given)
        name = self._checked(entry, partial(_name, key="op"))
        sides = [self._entries(entry, key, _PORT_KEYS) for key in ("input_desc", "output_desc")]
        inputs, outputs = (tuple(self._checked(it, _port) for it in s) for s in sides)
        ports = sides[0] + sides[1]
        columns = [self._checked(it, _column) for it in ports]
        for port, column in zip(ports, columns, strict=True):
            if len(column) != len(columns[0]):
                message = (
                    f"'{port['name']}' has {len(column)} dtypes but '{ports[0]['name']}' has "
                    f"{len(columns[0])}; position i of every list is one row, so make them equal"
                )
                raise self._file.error(port, message)
        signatures = tuple(zip(*columns, strict=True))
        attrs = self._entries(entry, "attr", _ATTR_KEYS)
        operator = Operator(
            name,
            inputs,
            outputs,
            tuple(self._checked(it, self._attr) for it in attrs),
            signatures,
            tuple(ChipConfig(chip, inputs, outputs, signatures) for chip in sorted(set(chips))),
            location=self._file.locate(entry),
        )
        return ImportedOperator(operator, tuple(self._traps))

    def _checked(self, entry: JsonObject, read: Callable[[JsonObject], T]) -> T:
        try:
            return read(entry)
        except InputError as error:
            raise self._file.error(entry, str(error)) from None

    def _entry(self, given: Any, keys: tuple[str, ...], parent: Any) -> JsonObject:
        if not isinstance(given, JsonObject):
            raise self._file.error(parent, f"expected an object with the keys {', '.join(keys)}")
        if len(given) > limits.PORTS:
            raise self._file.error(given, f"too many keys; keep to {', '.join(keys)}")
        if given.repeated is not None:
            raise self._file.error(given, f"'{given.repeated}' is given twice; keep one")
        entry = JsonObject({key.strip().lower(): value for key, value in given.items()})
        entry.number = given.number
        for key in (key for key in entry if key not in keys):
            cause = f"msopgen has no key '{key[:80]}' here"
            if nearest(key, [each for each in keys if each not in entry]):
                raise self._file.error(given, cause + suggestion(key, keys))
            where = self._file.locate(given)
            self._traps.append(Finding("ignored_call", f"{cause}, so it is left out", where))
        return entry

    def _entries(self, parent: JsonObject, key: str, keys: tuple[str, ...]) -> list[JsonObject]:
        listed = parent.get(key) or []
        if not isinstance(listed, list) or len(listed) > limits.PORTS:
            raise self._file.error(parent, f"'{key}' must be a list, of at most {limits.PORTS}")
        entries: dict[str, JsonObject] = {}
        for entry in (self._entry(each, keys, parent) for each in listed):
            name = self._checked(entry, _name)
            if entries.setdefault(name, entry) is not entry:
                raise self._file.error(entry, f"'{name}' is in '{key}' twice; keep one")
        return list(entries.values())

    def _attr(self, entry: JsonObject) -> Attr:
        name, spelling = _name(entry), re.sub("[^a-z]", "", str(entry.get("type")).lower())
        kind, default = _ATTR_TYPES[_choice(spelling, "attribute type", list(_ATTR_TYPES))]
        written = entry.get("default_value")
        has_default = written not in (None, "", [], {})
        if _param_type(entry, ["required", "optional"]) == "optional":
            if written is None and "default_value" in entry:
                message = (
                    f"the default of '{name}' is null, which CANN cannot hold, so it became "
                    f"{json.dumps(default)}; write the value that is meant"
                )
                self._traps.append(Finding("unused_default", message, self._file.locate(entry)))
            value = _default(kind, written) if has_default else default
            return Attr(name, kind, False, as_stored(typed_value(kind, value, from_text=True)))
        if has_default:
            message = f"'{name}' is required, so its default is never used; make it optional"
            self._traps.append(Finding("unused_default", message, self._file.locate(entry)))
        return Attr(name, kind)


def _name(entry: JsonObject, key: str = "name") -> str:
    name = entry.get(key)
    if not (isinstance(name, str) and name.isascii() and name.strip().isidentifier()):
        raise InputError(f"'{key}' must be an identifier{lookalike_hint(str(name))}")
    return name.strip()


def _choice(word: str, what: str, choices: list[str]) -> Any:
    if word not in choices:
        raise InputError(f"unknown {what} '{word[:80]}'{suggestion(word, choices)}")
    return word


def _param_type(entry: JsonObject, choices: list[str]) -> Any:
    return _choice(
        str(entry.get("param_type") or "required").strip().lower(), "param_type", choices
    )


def _port(entry: JsonObject) -> Port:
    return Port(_name(entry), _param_type(entry, ["required", "optional", "dynamic"]))


def _words(entry: JsonObject, key: str) -> list[str]:
    given = entry.get(key) or []
    words = given.split(",") if isinstance(given, str) else given
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise InputError(f"'{key}' must be a list of names")
    if len(words) > limits.ROWS:
        raise InputError(f"'{key}' lists more than the limit of {limits.ROWS:,}")
    return words


def _column(entry: JsonObject) -> list[Slot]:
    """One format goes with each word of `type`, or with each dtype once groups are spelt out."""
    groups = [_dtypes(word) for word in _words(entry, "type")]
    formats = [parse_format(word) for word in _words(entry, "format")] or [ND]
    if not groups:
        raise InputError(f"'{_name(entry)}' has no 'type'; add a list such as [\"float16\"]")
    dtypes = [dtype for group in groups for dtype in group]
    if len(formats) == 1:
        formats *= len(groups)
    elif len(groups) == 1:
        groups *= len(formats)
    if max(len(dtypes), sum(map(len, groups))) > limits.ROWS:
        raise InputError(f"its groups make more than the limit of {limits.ROWS:,} rows")
    if len(formats) == len(groups):
        return [Slot(d, form) for group, form in zip(groups, formats, strict=True) for d in group]
    if len(formats) == len(dtypes):
        return list(map(Slot, dtypes, formats))
    raise InputError(f"{len(groups)} types but {len(formats)} formats; make the lengths equal")


def _dtypes(word: str) -> list[DType]:
    group = _GROUPS.get(word.strip().lower())
    return [DTYPES[name] for name in group.split()] if group else [parse_dtype(word)]


def _default(kind: AttrType, written: Any) -> Any:
    """msopgen pastes a default into C++, so people write lists as text, in either bracket."""
    if kind.startswith("list") and isinstance(written, str):
        text = written.strip().lower().replace("{", "[").replace("}", "]")
        with suppress(ValueError, RecursionError):
            return json.loads(text if text.startswith("[") else f"[{text}]")
    return written.strip() if isinstance(written, str) else written
