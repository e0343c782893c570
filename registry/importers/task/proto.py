"""A task's proto.yaml. Its schema is the surest source of the arguments' order and kind."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, cast

from opsmith.registry.common import limits
from opsmith.registry.common.errors import DefinitionError, InputError, Location, Problem
from opsmith.registry.common.text import read_text
from opsmith.registry.datatypes.dtypes import DType, find_dtype, parse_dtype
from opsmith.registry.declaration.yaml_source import parse_yaml
from opsmith.registry.importers.task.cases import TaskCase, parse_value, plain_value, read_cases
from opsmith.registry.importers.task.schema import Argument, parse_schema
from opsmith.registry.model.attr_values import NONE_VALUES, as_stored, typed_value
from opsmith.registry.model.definition import Attr, AttrType, AttrValue, Port, PortKind

PROTO = "proto.yaml"
_TYPES = {"int": "int", "float": "float", "double": "float", "bool": "bool", "str": "str"}
_TYPES |= {"scalartype": "str", "scalar": "float"}
_ZEROS: dict[str, AttrValue] = {"int": 0, "float": 0.0, "bool": False, "str": ""}


class IndexRule(NamedTuple):
    """An output of indices is right if it points at the right values, whichever of equals."""

    input: str
    dim_attr: str
    value_output: str | None  # the output that holds the values
    value_reduce: str | None  # or else amax or amin


class TaskOutput(NamedTuple):
    port: Port
    dtypes: tuple[DType, ...]
    is_compared: bool
    index_rule: IndexRule | None


@dataclass(frozen=True)
class Task:
    folder: Path
    location: Location
    name: str
    function: str  # in golden.py
    inputs: tuple[Port, ...]
    input_dtypes: tuple[tuple[DType, ...], ...]  # each port's own list
    outputs: tuple[TaskOutput, ...]
    attrs: tuple[Attr, ...]
    thresholds: Mapping[DType, float]
    cases: Sequence[TaskCase]


def is_task(folder: Path) -> bool:
    return (folder / PROTO).is_file()


def read_task(folder: Path) -> Task:
    if not is_task(folder):
        raise InputError(f"{folder}: has no {PROTO}; give the folder of one cann-bench task")
    path = folder / PROTO
    document = next(iter(parse_yaml(read_text(path, limits.YAML_BYTES), str(path))), None)
    entry = document.data.get("operator") if document and isinstance(document.data, dict) else None
    if document is None or not isinstance(entry, dict) or not {"name", "schema"} <= entry.keys():
        message = "expected 'operator:', with a name and a schema under it"
        raise DefinitionError(Problem(message, Location(str(path), 1)))
    try:
        return _task(folder, document.locate(("operator", "schema")), entry)
    except InputError as error:
        raise DefinitionError(Problem(str(error), document.locate(("operator",)))) from None


def _task(folder: Path, location: Location, entry: dict[str, Any]) -> Task:
    schema = parse_schema(str(entry["schema"]))
    inputs, outputs, attrs = (_by_name(entry, key) for key in ("inputs", "outputs", "attrs"))
    # A tensor of the schema may be listed among the attributes, and is then a list in the cases.
    tensors = [it for it in schema.arguments if it.type == "Tensor" and it.name not in attrs]
    tensors = [it for it in schema.arguments if it in tensors or it.name in inputs]
    ports = tuple(Port(it.name, _kind(it, inputs.get(it.name, {}))) for it in tensors)
    cases = read_cases(folder, ports)
    results = schema.results + [Argument("", "Tensor", 0, False, None)] * len(outputs)
    thresholds = entry.get("precision_thresholds") or {}
    if not isinstance(thresholds, dict):
        raise InputError("precision_thresholds is not a mapping; write it as {float32: 0.001}")
    return Task(
        folder,
        location,
        str(entry["name"]).strip(),
        schema.function,
        ports,
        tuple(_dtypes(inputs.get(port.name, {})) for port in ports),
        tuple(map(_output, outputs.values(), results)),
        tuple(
            _attr(argument, attrs.get(argument.name, {}), cases)
            for argument in schema.arguments
            if argument not in tensors
        ),
        {parse_dtype(key): _threshold(value) for key, value in thresholds.items()},
        cases,
    )


def _by_name(entry: dict[str, Any], key: str) -> dict[str, dict[str, Any]]:
    listed = entry.get(key) or []
    if not isinstance(listed, list) or not all(
        isinstance(it, dict) and "name" in it for it in listed
    ):
        raise InputError(f"'{key}' must be a list of entries, each with a name")
    return {str(each["name"]): each for each in listed}


def _threshold(value: Any) -> float:
    return cast(float, typed_value("float", value, from_text=True))


def _kind(argument: Argument, entry: dict[str, Any]) -> PortKind:
    if argument.list_depth or plain_value(entry.get("is_list")):
        return "dynamic"
    return "optional" if argument.is_optional or plain_value(entry.get("optional")) else "required"


def _dtypes(entry: dict[str, Any]) -> tuple[DType, ...]:
    listed = entry.get("dtype") or []
    names = listed if isinstance(listed, list) else re.split(r"[,/|]", str(listed))
    return tuple(filter(None, (find_dtype(str(name)) for name in names)))


def _output(entry: dict[str, Any], result: Argument) -> TaskOutput:
    gather, rule = entry.get("index_gather"), None
    if isinstance(gather, dict):
        source, dim = str(gather.get("input")), str(gather.get("dim_attr", "dim"))
        rule = IndexRule(source, dim, gather.get("value_output"), gather.get("value_reduce"))
    is_compared = plain_value(entry.get("compare")) is not False
    return TaskOutput(
        Port(str(entry["name"]), _kind(result, entry)), _dtypes(entry), is_compared, rule
    )


def _attr_type(argument: Argument, entry: dict[str, Any]) -> AttrType:
    """Types are spelt in many ways, such as int64_t, List[int], ListInt and int[]."""
    if argument.type == "Tensor":
        return "list_int"
    spelling = (argument.type or str(entry.get("type"))).lower()
    depth = argument.list_depth + spelling.count("list") + spelling.count("[]")
    name = "list_" * depth + next((it for word, it in _TYPES.items() if word in spelling), "")
    if name not in {*NONE_VALUES, "bool"}:
        raise InputError(f"'{argument.name}' has the type {spelling}, which no attribute can have")
    return cast(AttrType, name)


def _attr(argument: Argument, entry: dict[str, Any], cases: Sequence[TaskCase]) -> Attr:
    name = argument.name
    given = [case.attrs.get(name) for case in cases]
    kind = _attr_type(argument, entry)
    default = parse_value(argument.default, PROTO) if argument.default else entry.get("default")
    if plain_value(default) is not None:
        value = default if kind == "str" else plain_value(default)
        return Attr(name, kind, False, as_stored(typed_value(kind, value, from_text=True)))
    if (argument.is_optional or argument.default) and kind in NONE_VALUES:
        return Attr(name, kind, False, NONE_VALUES[kind], nullable=True)
    if None in given:  # the golden has a default that the schema leaves out
        return Attr(name, kind, False, _ZEROS.get(kind, ()))
    return Attr(name, kind)
