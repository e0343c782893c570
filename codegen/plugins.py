"""The parser plugins, which turn an ONNX or TensorFlow node into the operator."""

from collections.abc import Iterator
from typing import NamedTuple

from opsmith.codegen import cpp
from opsmith.codegen.definition import attr_type_name
from opsmith.codegen.files import File
from opsmith.codegen.host import host_file
from opsmith.codegen.render import render
from opsmith.codegen.target import Target
from opsmith.registry.dtypes import BY_ONNX_CODE
from opsmith.registry.mappings import OnnxMapping
from opsmith.registry.model import Operator

_REGISTER = '"register/register.h"'


class _Parser(NamedTuple):
    name: str
    origins: list[str]
    lines: list[str]


def plugin_files(target: Target) -> Iterator[File]:
    op, stem = target.op, target.stem
    is_standalone = target.layout == "standalone"
    if op.onnx:
        path = f"onnx_plugin/{stem}_plugin.cc" if is_standalone else f"{stem}_onnx_plugin.cpp"
        yield host_file(f"framework/{path}", _onnx_plugin(op))
    if op.tensorflow:
        path = (
            f"tf_plugin/tensorflow_{stem}_plugin.cc" if is_standalone else f"{stem}_tf_plugin.cpp"
        )
        origins = [cpp.string(mapping.op) for mapping in op.tensorflow]
        code = render("tensorflow_plugin.cpp.j2", name=op.name, origins=origins)
        yield host_file(f"framework/{path}", cpp.Section(code, (_REGISTER,)))


def _onnx_plugin(op: Operator) -> cpp.Section:
    scope = cpp.Scope()
    parsers = [
        _Parser(
            scope.declare(f"Parse{mapping.op}", "Node"),
            [cpp.string(mapping.origin(opset)) for opset in mapping.opsets],
            _parse_attributes(op, mapping),
        )
        for mapping in op.onnx
    ]
    body = "\n".join(line for parser in parsers for line in parser.lines)
    codes = [(code, f"ge::{it.ge}") for code, it in sorted(BY_ONNX_CODE.items()) if it.ge]
    code = render(
        "onnx_plugin.cpp.j2",
        name=op.name,
        parsers=parsers,
        dtype_codes=codes if "DataTypeFromOnnx(" in body else [],
    )
    json_header = ("<nlohmann/json.hpp>",) if "nlohmann" in body else ()
    return cpp.Section(code, ('"graph/operator.h"', _REGISTER, *json_header))


def _parse_attributes(op: Operator, mapping: OnnxMapping) -> list[str]:
    attrs = {attr.name: attr for attr in op.attrs}
    lines = []
    for source, name in mapping.attrs:
        attr = attrs[name]
        value = f"{attr_type_name(attr.type)}Attribute(attributes, {cpp.string(source)})"
        if attr.type == "dtype":
            value = f"DataTypeFromOnnx({value})"
        statement = f"op.SetAttr({cpp.string(name)}, {value});"
        if attr.required:
            lines.append(statement)
        else:
            lines += [
                f"if (attributes.count({cpp.string(source)}) != 0) {{",
                f"    {statement}",
                "}",
            ]
    return ["const nlohmann::json attributes = ReadAttributes(node);", *lines] if lines else []
