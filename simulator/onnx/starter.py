"""YAML to start from, for nodes that no operator is mapped to."""

import json
import re
from collections.abc import Container, Iterator
from itertools import zip_longest
from typing import Any

from onnx import AttributeProto

from opsmith.registry.catalog.registry import Registry
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.model.definition import snake_case
from opsmith.registry.model.mappings import ONNX_DOMAIN
from opsmith.simulator.onnx.graph import attribute_value, schema_defaults
from opsmith.simulator.onnx.report import GapReport, OpType

# Our type for each of ONNX's, and a default for an attribute that some nodes omit.
_ATTR_TYPES: dict[int, tuple[str, Any]] = {
    AttributeProto.INT: ("int", 0),
    AttributeProto.FLOAT: ("float", 0.0),
    AttributeProto.STRING: ("str", ""),
    AttributeProto.INTS: ("list_int", []),
    AttributeProto.FLOATS: ("list_float", []),
}


def starter_files(report: GapReport, ops: Registry) -> Iterator[tuple[str, str]]:
    """A file name and its text for each op type that has no mapping."""
    taken = set(map(snake_case, ops))
    chip = "ascend950" if ops.chip(report.chip).is_reference else report.chip
    for op_type in report.op_types:
        if op_type.unmapped:
            name = _operator_name(op_type, taken)
            taken.add(snake_case(name))
            yield f"{snake_case(name)}.yaml", "\n".join(_lines(name, op_type, chip)) + "\n"


def _operator_name(op_type: OpType, taken: Container[str]) -> str:
    """The node's own name, unless that would replace another operator."""
    name = "".join(it[0].upper() + it[1:] for it in re.findall("[A-Za-z0-9]+", op_type.name))[:64]
    while not name[:1].isalpha() or snake_case(name) in taken:
        name = f"Onnx{name}"
    return name


def _lines(name: str, op_type: OpType, chip: str) -> Iterator[str]:
    inputs = _ports("x", [it.inputs for it in op_type.unmapped])
    outputs = _ports("y", [it.outputs for it in op_type.unmapped])
    yield f"op: {name}"
    for key, ports in (("inputs", inputs), ("outputs", outputs)):
        entries = [
            f"{{name: {port}, kind: optional}}" if None in dtypes else port
            for port, dtypes in ports.items()
        ]
        yield f"{key}: [{', '.join(entries)}]"
    attrs, renamed = _attrs(op_type, {*inputs, *outputs})
    yield from ["attrs:", *attrs] if attrs else []
    yield "signatures:  # the dtypes that the model uses"
    columns = {port: _filled(dtypes) for port, dtypes in (inputs | outputs).items()}
    for signature in dict.fromkeys(zip(*columns.values(), strict=True)):
        cells = (f"{port}: {it}" for port, it in zip(columns, signature, strict=True))
        yield f"  - {{{', '.join(cells)}}}"
    yield "# To simulate it, say what it means, as in:"
    yield f"# compute: {next(iter(outputs), 'y')} = {next(iter(inputs), 'x')} * 2"
    yield f"chips: [{chip}]"
    opsets = sorted({it.node.opset or 1 for it in op_type.unmapped})
    yield "onnx:"
    yield f"  op: {json.dumps(op_type.name)}"
    yield from [] if op_type.domain == ONNX_DOMAIN else [f"  domain: {json.dumps(op_type.domain)}"]
    yield f"  opsets: {opsets}"
    yield from [f"  attrs: {json.dumps(renamed)}"] if renamed else []


def _ports(
    stem: str, signatures: list[tuple[DType | None, ...]]
) -> dict[str, tuple[DType | None, ...]]:
    columns = list(zip_longest(*signatures))
    return {f"{stem}{n if columns[1:] else ''}": it for n, it in enumerate(columns, 1)}


def _filled(dtypes: tuple[DType | None, ...]) -> list[str]:
    """An absent port still has a dtype in its signature."""
    usual = next(filter(None, dtypes), "float32")
    return [str(dtype or usual) for dtype in dtypes]


def _attrs(op_type: OpType, ports: set[str]) -> tuple[list[str], dict[str, str | None]]:
    """The lines under attrs:, and the entries that the mapping needs."""
    nodes = [it.node for it in op_type.unmapped]
    defaults = schema_defaults(nodes[0])
    seen = {attr.name: attr for node in nodes for attr in node.proto.attribute} | defaults
    lines: list[str] = []
    renamed: dict[str, str | None] = {}
    for theirs, attr in seen.items():
        if attr.type not in _ATTR_TYPES:
            lines.append(f"  # {json.dumps(theirs)} is dropped: CANN has no attribute of its type")
            renamed[theirs] = None
            continue
        ours = theirs
        if theirs in ports or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", theirs):
            ours = renamed[theirs] = (
                f"attr{len(renamed)}_{re.sub('[^A-Za-z0-9]', '_', theirs[:64])}"
            )
        type_name, blank = _ATTR_TYPES[attr.type]
        if theirs in defaults:
            rest = f", default: {json.dumps(attribute_value(attr))}}}"
        elif all(theirs in node.attrs for node in nodes):
            rest = "}"
        else:
            rest = f", default: {json.dumps(blank)}}}  # some nodes omit it: set the real default"
        lines.append(f"  {ours}: {{type: {type_name}{rest}")
    return lines, renamed
