"""The part of the C++ standard library that definitions use."""

import math
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import count

from opsmith.registry.importers.cpp.arithmetic import binary, is_true
from opsmith.registry.importers.cpp.budget import Refusal
from opsmith.registry.importers.cpp.tables import TableType
from opsmith.registry.importers.cpp.values import (
    AUTO,
    BOOL,
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    MOVED,
    TEXT,
    UINT,
    ULONG,
    Auto,
    Braces,
    Cell,
    Container,
    Long,
    Number,
    Pointer,
    SequenceType,
    Single,
    TupleType,
    Type,
    ULong,
    Value,
    cells_between,
    plain,
    repeated,
    unwrap,
)


@dataclass(frozen=True)
class Template:
    """A name that takes <arguments>. `deduced` is what it means without them."""

    instantiate: Callable[..., Value]
    deduced: Value = None


def call_method(receiver: Value, method: str, arguments: list[Value]) -> Value:
    """What a method of a string or a container returns, or NotImplemented."""
    if isinstance(receiver, str):
        return _string_method(receiver, method, arguments)
    if not isinstance(receiver, Container):
        return NotImplemented
    match method, arguments:
        case "size", []:
            return ULong(len(receiver.cells))
        case "empty", []:
            return not receiver.cells
        case (("begin" | "cbegin" | "data"), []):
            return Pointer(ordered_cells(receiver))
        case (("end" | "cend"), []):
            return Pointer(receiver.cells, len(receiver.cells))
        case "clear", []:
            return receiver.cells.clear()
        case (("reserve" | "shrink_to_fit"), _):
            return None
    if isinstance(receiver.type, TableType):
        return receiver.type.call_method(receiver, method, arguments)
    if isinstance(receiver.type, SequenceType):
        return _sequence_method(receiver.type.element, receiver.cells, method, arguments)
    return NotImplemented


def ordered_cells(container: Value) -> list[Cell]:
    if isinstance(container, Braces):
        container = AUTO.convert(container)
    if isinstance(container.type, TableType) and not container.type.ordered:
        raise Refusal("the order of an unordered container", "use std::map or std::vector")
    cells: list[Cell] = container.cells
    return cells


def _string_method(text: str, method: str, arguments: list[Value]) -> Value:
    match method, arguments:
        case (("c_str" | "data" | "GetString"), []):
            return text
        case (("size" | "length"), []):
            return ULong(len(text.encode()))
        case "empty", []:
            return not text
        case "compare", [str(other)]:
            return _compare(text, other)
    return NotImplemented


def _compare(left: str, right: str) -> int:
    if left == right:
        return 0
    return -1 if left < right else 1


def _sequence_method(
    element: Type, cells: list[Cell], method: str, arguments: list[Value]
) -> Value:
    def new(values: Iterable[Value]) -> list[Cell]:
        return [Cell(element.convert(value), element) for value in values]

    match method, arguments:
        case (("at" | "[]"), [index]):
            return Pointer(cells, LONG.convert(index)).target
        case (("front" | "back"), []):
            return Pointer(cells, 0 if method == "front" else len(cells) - 1).target
        case "push_back", [value]:
            cells += new([value])
        case "emplace_back", _:
            cells.append(Cell(element.construct(arguments), element))
            return cells[-1]
        case "pop_back", []:
            cells.pop()
        case "insert", [Pointer() as at, *inserted] if at.cells is cells:
            cells_between(at, at)
            cells[at.index : at.index] = new(_listed(inserted))
            return at
        case "erase", [Pointer() as first, *last] if first.cells is cells:
            erased = cells_between(first, last[0] if last else binary("+", first, 1))
            del cells[first.index : first.index + len(erased)]
            return first
        case "assign", _:
            cells[:] = new(_listed(arguments))
        case "resize", [int(size), *fill] if size >= 0:
            cells[size:] = new(repeated(max(0, size - len(cells)), *fill))
        case "fill", [value]:
            _fill(Pointer(cells), Pointer(cells, len(cells)), value)
        case _:
            return NotImplemented
    return None


def _listed(arguments: list[Value]) -> list[Value]:
    """The elements that the arguments of `insert` or `assign` describe."""
    match arguments:
        case [Pointer() as first, Pointer() as last]:
            return [unwrap(cell) for cell in cells_between(first, last)]
        case [int(times), value]:
            return repeated(times, value)
        case [Braces() as items]:
            return items
        case [Container() as items]:
            return items.values()
    (value,) = arguments
    return [value]


@dataclass(frozen=True)
class _Appender:
    """What std::back_inserter returns."""

    target: Container


def _write(output: Value, values: list[Value]) -> Value:
    if isinstance(output, _Appender):
        for value in values:
            call_method(output.target, "push_back", [value])
        return output
    for index, value in zip(count(output.index), values):
        Pointer(output.cells, index).target.assign(value)
    return binary("+", output, len(values))


def _fill(first: Pointer, last: Pointer, value: Value) -> None:
    _write(first, [value for _ in cells_between(first, last)])


def _for_each(first: Pointer, last: Pointer, function: Callable[..., Value]) -> None:
    for cell in cells_between(first, last):
        function(cell)


def _transform(first: Pointer, last: Pointer, out: Value, function: Callable[..., Value]) -> Value:
    for cell in cells_between(first, last):
        out = _write(out, [unwrap(function(cell))])
    return out


def _copy_if(first: Pointer, last: Pointer, out: Value, wanted: Callable[..., Value]) -> Value:
    cells = cells_between(first, last)
    return _write(out, [unwrap(cell) for cell in cells if is_true(unwrap(wanted(cell)))])


def _find(first: Pointer, last: Pointer, value: Value) -> Pointer:
    matches = [binary("==", unwrap(cell), value) for cell in cells_between(first, last)]
    return binary("+", first, matches.index(True)) if any(matches) else last


def _move(source: Value) -> Value:
    value = unwrap(source)
    if isinstance(source, Cell) and isinstance(value, Container):
        source.value = MOVED
    return value


def _tuple(*values: Value) -> Value:
    return TupleType((AUTO,) * len(values)).construct(list(values))


def _by_value(function: Callable[..., Value]) -> Callable[..., Value]:
    return lambda *arguments: function(*map(unwrap, arguments))


def _free_method(method: str, receiver: Value) -> Value:
    return call_method(receiver, method, [])


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(_free_method, name) for name in ("begin", "cbegin", "end", "cend", "size")},
    "back_inserter": _Appender,
    "copy": lambda first, last, out: _write(out, _listed([first, last])),
    "copy_if": _copy_if,
    "fill": _fill,
    "fill_n": lambda out, times, value: _write(out, repeated(times, value)),
    "find": _find,
    "for_each": _for_each,
    "make_pair": _tuple,
    "make_tuple": _tuple,
    "max": lambda left, right: max(left, right, key=plain),
    "min": lambda left, right: min(left, right, key=plain),
    "strcmp": _compare,
    "to_string": lambda value: f"{value:f}" if isinstance(value, float) else str(plain(value) + 0),
    "transform": _transform,
}


def _limits(number: Number) -> dict[str, Value]:
    if number in (FLOAT, DOUBLE):
        single = (2 - 2.0**-23) * 2.0**127, 2.0**-126, 2.0**-23
        double = sys.float_info.max, sys.float_info.min, sys.float_info.epsilon
        high, low, epsilon = single if number == FLOAT else double
        limits = {"max": high, "min": low, "lowest": -high, "epsilon": epsilon}
        limits |= {"infinity": math.inf, "quiet_NaN": math.nan}
    else:
        low = -(1 << number.bits - 1) if number.signed else 0
        limits = {"max": low + (1 << number.bits) - 1, "min": low, "lowest": low}
    return {name: partial(number.convert, value) for name, value in limits.items()}


def _table(ordered: bool, key: Type, mapped: Type | None = None) -> TableType:
    return TableType(key, mapped, ordered)


def _array(element: Type, size: Value) -> SequenceType:
    return SequenceType(element, size if isinstance(size, Auto) else LONG.convert(size))


_INTEGERS = {
    "INT8": Number("int8_t", int, 8),
    "INT16": Number("int16_t", int, 16),
    "INT32": INT,
    "INT64": LONG,
    "UINT8": Number("uint8_t", int, 8, signed=False),
    "UINT16": Number("uint16_t", int, 16, signed=False),
    "UINT32": UINT,
    "UINT64": ULONG,
}
_LIMIT_MACROS = _INTEGERS | {"INT": INT, "UINT": UINT, "LONG": LONG, "LLONG": LONG, "SIZE": ULONG}
_VECTOR = Template(SequenceType, SequenceType(AUTO))
_TUPLE = Template(lambda *elements: TupleType(elements), _by_value(_tuple))

STANDARD_NAMES: dict[str, Value] = {
    **{f"{name.lower()}_t": number for name, number in _INTEGERS.items()},
    **{
        f"{prefix}_{limit.upper()}": value()
        for prefix, number in (_LIMIT_MACROS | {"FLT": FLOAT, "DBL": DOUBLE}).items()
        for limit, value in _limits(number).items()
        if limit in ("max", "min", "epsilon")
    },
    **{name: _by_value(function) for name, function in _FUNCTIONS.items()},
    "INFINITY": Single(math.inf),
    "NAN": Single(math.nan),
    "M_PI": math.pi,
    "M_E": math.e,
    "bool": BOOL,
    "char": CHAR,
    "double": DOUBLE,
    "float": FLOAT,
    "int": INT,
    "ptrdiff_t": LONG,
    "size_t": ULONG,
    "void": AUTO,
    "string": TEXT,
    "string_view": TEXT,
    "vector": _VECTOR,
    "initializer_list": _VECTOR,
    "array": Template(_array, SequenceType(AUTO, AUTO)),
    "pair": _TUPLE,
    "tuple": _TUPLE,
    "map": Template(partial(_table, True)),
    "set": Template(lambda key: _table(True, key)),
    "unordered_map": Template(partial(_table, False)),
    "unordered_set": Template(lambda key: _table(False, key)),
    "function": Template(lambda _: AUTO),
    "numeric_limits": Template(_limits),
    "get": Template(lambda index: lambda items: Pointer(unwrap(items).cells, Long(index)).target),
    "move": _move,
    "forward": Template(lambda _: lambda argument: argument),
}
