"""A task's cases, from cases.yaml or else cases.csv."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from opsmith.registry.common import limits
from opsmith.registry.common.errors import DefinitionError, InputError, Location, Problem
from opsmith.registry.common.text import read_text
from opsmith.registry.datatypes.dtypes import DType, parse_dtype
from opsmith.registry.declaration.yaml_source import parse_yaml
from opsmith.registry.model.attr_values import typed_value
from opsmith.registry.model.definition import Port

_FIELDS = ("input_shape", "dtype", "attrs", "value_range")
_WORDS = {"true": True, "True": True, "false": False, "False": False, "None": None}


class TaskTensor(NamedTuple):
    dtype: DType
    shape: tuple[int, ...]
    low: float
    high: float


TaskInput: TypeAlias = TaskTensor | list[TaskTensor] | None


class TaskCase(NamedTuple):
    name: str
    location: Location
    inputs: tuple[TaskInput, ...]  # one for each port
    attrs: Mapping[str, Any]


def plain_value(value: Any) -> Any:
    """YAML's text as the number or truth value that it spells, if it does."""
    if isinstance(value, list):
        return [plain_value(member) for member in value]
    if isinstance(value, str):
        for kind in ("int", "float"):
            with suppress(InputError):
                return typed_value(kind, value, from_text=True)
        return _WORDS.get(value, value)
    return value


def parse_value(text: str, file: str) -> Any:
    """A csv cell or a schema's default, which are written as JSON or Python."""
    try:
        return next((document.data for document in parse_yaml(text.strip(), file)), None)
    except DefinitionError as error:
        raise InputError(f"cannot read {text[:80]!r}: {error.problems[0].message}") from None


def read_cases(folder: Path, ports: Sequence[Port]) -> list[TaskCase]:
    path = folder / "cases.yaml"
    if not path.is_file() and (folder / "cases.csv").is_file():
        path = folder / "cases.csv"
    entries = _csv_entries(path) if path.suffix == ".csv" else _yaml_entries(path)
    cases = []
    for number, (location, entry) in enumerate(entries, 1):
        try:
            if path.suffix == ".csv":
                entry |= {key: parse_value(entry.get(key) or "", str(path)) for key in _FIELDS}
            cases.append(_case(entry, str(number), location, ports))
        except InputError as error:
            raise DefinitionError(Problem(str(error), location)) from None
    if not cases:
        raise InputError(f"{path}: has no case; add one")
    return cases


def _yaml_entries(path: Path) -> Iterator[tuple[Location, Any]]:
    for document in parse_yaml(read_text(path, limits.YAML_BYTES), str(path)):
        entries = document.data.get("cases") if isinstance(document.data, dict) else None
        if not isinstance(entries, list):
            raise DefinitionError(Problem("expected a list under 'cases:'", document.locate()))
        for place, entry in enumerate(entries):
            yield document.locate(("cases", place)), entry


def _csv_entries(path: Path) -> Iterator[tuple[Location, Any]]:
    lines = read_text(path, limits.CASE_FILE_BYTES).split("\n")
    for start, line in enumerate(lines):
        header = [cell.strip(' "').lower().replace(" ", "_") for cell in re.split("[,;\t|]", line)]
        if "input_shape" in header:
            body = io.StringIO("\n".join(lines[start + 1 :]))
            reader = csv.reader(body, delimiter=max(",;\t|", key=line.count), skipinitialspace=True)
            try:
                for cells in reader:
                    if any(map(str.strip, cells)):
                        location = Location(str(path), start + 1 + reader.line_num)
                        yield location, dict(zip(header, cells, strict=False))
            except csv.Error as error:
                raise InputError(f"{path}: not valid csv ({error}); check the quotes") from None
            return
    raise InputError(f"{path}:1: no header names input_shape; give a task's cases.csv")


def _case(entry: Any, number: str, location: Location, ports: Sequence[Port]) -> TaskCase:
    if not isinstance(entry, dict) or not isinstance(entry.get("input_shape"), list):
        raise InputError("a case needs input_shape, a list with a shape for each input")
    shapes, dtypes, attrs, ranges = (plain_value(entry.get(key)) for key in _FIELDS)
    if not isinstance(attrs or {}, dict):
        raise InputError("attrs is not a mapping; write it as {dim: 0}")
    if any(isinstance(size, int) for size in shapes):  # the shape of the only input
        shapes = [shapes]
    if any(shape is not None for shape in shapes[len(ports) :]):
        raise InputError(f"{len(shapes)} shapes, but the schema has {len(ports)} inputs")
    if isinstance(ranges, dict):
        ranges = [plain_value(ranges.get(port.name)) for port in ports]
    elif not isinstance(ranges, list) or _is_flat(ranges):
        ranges = [ranges]
    inputs = [
        _input(port, shape, _entry(dtypes, place), _entry(ranges, place))
        for place, (port, shape) in enumerate(
            zip(ports, shapes + [None] * len(ports), strict=False)
        )
    ]
    values = {name: plain_value(value) for name, value in (attrs or {}).items()}
    name = str(entry.get("case_id") or number).strip().removesuffix(".0")  # a spreadsheet's 1.0
    return TaskCase(name, location, tuple(inputs), values)


def _is_flat(values: list[Any]) -> bool:
    return not any(isinstance(value, list) for value in values)


def _entry(values: Any, place: int) -> Any:
    """The last entry stands for those that are left out."""
    if not isinstance(values, list):
        return values
    return values[min(place, len(values) - 1)] if values else None


def _input(port: Port, shape: Any, dtype: Any, bounds: Any) -> TaskInput:
    if shape is None or (isinstance(shape, list) and None in shape):
        return None
    if port.kind != "dynamic":
        return _tensor(port, shape, _entry(dtype, 0), bounds)
    members = shape if isinstance(shape, list) and not (shape and _is_flat(shape)) else [shape]
    is_shared = not isinstance(bounds, list) or _is_flat(bounds)
    return [
        _tensor(port, member, _entry(dtype, place), bounds if is_shared else _entry(bounds, place))
        for place, member in enumerate(members)
    ]


def _tensor(port: Port, shape: Any, dtype_name: Any, bounds: Any) -> TaskTensor:
    if not (isinstance(shape, list) and all(type(size) is int and size >= 0 for size in shape)):
        raise InputError(f"{str(shape)[:60]} is no shape for '{port.name}'; write it as [2, 3]")
    if len(shape) > limits.RANK:
        raise InputError(f"'{port.name}' has more than the limit of {limits.RANK} axes")
    if dtype_name is None:
        raise InputError(f"'{port.name}' has a shape but no dtype; add one")
    dtype = parse_dtype(dtype_name)
    if bounds in (None, []):
        bounds = [0, 100] if dtype.is_integer else [0, 1]
    low, high = _entry(bounds, 0), _entry(bounds, 1)
    if not (isinstance(low, int | float) and isinstance(high, int | float)):
        raise InputError(f"{str(bounds)[:60]} is no range for '{port.name}'; write it as [-1, 1]")
    return TaskTensor(dtype, tuple(shape), low, high)
