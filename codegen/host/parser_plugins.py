"""The parser plugins, which turn an ONNX or TensorFlow node into the operator."""

from collections.abc import Iterator
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.render import render
from opsmith.codegen.host.context import attr_type, host_file
from opsmith.codegen.host.definition import attr_type_name
from opsmith.codegen.output.files import File
from opsmith.codegen.target import Target
from opsmith.registry.datatypes.dtypes import BY_ONNX_CODE
from opsmith.registry.model.definition import Attr, AttrValue
from opsmith.registry.model.mappings import OnnxMapping, TensorFlowMapping

_REGISTER = ('"graph/operator.h"', '"register/register.h"')
# TensorFlow's attribute names for the length of an input list, and of an output list.
_INPUT_COUNT = "N"
_OUTPUT_COUNTS = ("num_split", "num", "N")


class _Parser(NamedTuple):
    name: str
    origins: list[str]
    lines: list[str]


def plugin_files(target: Target, notes: list[str]) -> Iterator[File]:
    """A mapping that no plugin of this kind can carry is left out, with a note."""
    op, stem = target.op, target.stem
    is_standalone = target.layout == "standalone"
    scope = spelling.NameScope()
    onnx, tensorflow = [], []
    for mapping in op.onnx:
        if obstacle := _onnx_obstacle(target, mapping):
            notes.append(f"{op.name}: write the plugin for ONNX {mapping.op}, because {obstacle}")
        else:
            origins = [spelling.string(mapping.origin(opset)) for opset in mapping.opsets]
            name = scope.declare(f"Parse{mapping.op}", "Node")
            onnx.append(_Parser(name, origins, _onnx_lines(target, mapping)))
            if is_standalone and (floats := _mapped_floats(target, mapping)):
                notes.append(
                    f"{op.name}: CANN gives a standalone ONNX plugin six digits of "
                    f"{', '.join(floats)}; --layout in-tree gets them all"
                )
    lists = _tensorflow_lists(target)
    for node in op.tensorflow:
        if lists is None:
            notes.append(
                f"{op.name}: write the plugin for TensorFlow {node.op}, "
                "because no attribute gives the length of its list of outputs"
            )
        else:
            name = scope.declare(f"Parse{node.op}", "Op")
            lines = _tensorflow_lines(target, node, lists)
            tensorflow.append(_Parser(name, [spelling.string(node.op)], lines))
    if onnx:
        path = f"onnx_plugin/{stem}_plugin.cc" if is_standalone else f"{stem}_onnx_plugin.cpp"
        yield host_file(f"framework/{path}", _onnx_plugin(target, onnx))
    if tensorflow:
        path = (
            f"tf_plugin/tensorflow_{stem}_plugin.cc" if is_standalone else f"{stem}_tf_plugin.cpp"
        )
        code = render("tensorflow_plugin.cpp.j2", name=op.name, parsers=tensorflow)
        yield host_file(f"framework/{path}", spelling.Section(code, _REGISTER))


def _onnx_obstacle(target: Target, mapping: OnnxMapping) -> str:
    """CANN connects a node's inputs by position. Anything else needs a subgraph."""
    ports = [parameter.port.name for parameter in target.inputs]
    fed = mapping.fed_ports(ports)
    attrs = {attr.name: attr for attr in target.op.attrs}
    if any(ours is not None and ours not in attrs for _, ours in mapping.attrs):
        return "an attribute of the node feeds an input"
    if fed != ports[: len(fed)]:
        return "the node's inputs are in another order"
    if any(parameter.port.kind == "dynamic" for parameter in target.parameters):
        return "it takes or gives a list of tensors"
    if any(attr.type == "list_list_int" and attr.required for attr in attrs.values()):
        return "ONNX has no attribute that is a list of lists"
    return ""


def _mapped_floats(target: Target, mapping: OnnxMapping) -> list[str]:
    types = {attr.name: attr.type for attr in target.op.attrs}
    mapped = mapping.targets(list(types)).values()
    return [name for name, type in types.items() if type == "float" and name in mapped]


def _onnx_plugin(target: Target, parsers: list[_Parser]) -> spelling.Section:
    """A repository's build has ONNX's protobuf classes. A standalone one has only CANN's JSON."""
    body = "\n".join(line for parser in parsers for line in parser.lines)
    codes = [(code, f"ge::{it.ge}") for code, it in sorted(BY_ONNX_CODE.items()) if it.ge]
    dtype_codes = codes if "DataTypeFromOnnx(" in body else []
    is_in_tree = target.layout == "in-tree"
    code = render(
        "onnx_plugin.cpp.j2",
        name=target.op.name,
        parsers=parsers,
        dtype_codes=dtype_codes,
        node_type="Message*" if is_in_tree else "ge::Operator&",
        registration="ParseParamsFn" if is_in_tree else "ParseParamsByOperatorFn",
    )
    includes = (*_REGISTER, '"onnx_common.h"') if is_in_tree else _REGISTER
    return spelling.Section(code, (*includes, "<nlohmann/json.hpp>") if body else includes)


def _onnx_lines(target: Target, mapping: OnnxMapping) -> list[str]:
    attributes = {it.attr.name: it for it in target.attrs if it.attr.type != "list_list_int"}
    defaults = dict(mapping.defaults)
    lines = []
    for theirs, ours in mapping.targets(list(attributes)).items():
        if ours not in attributes:
            continue
        attr = attributes[ours].attr
        value = f"{attr_type_name(attr.type)}Attribute(attributes, {spelling.string(theirs)})"
        copy = _set(attr, f"DataTypeFromOnnx({value})" if attr.type == "dtype" else value)
        if attr.required and theirs not in defaults:
            lines.append(copy)
            continue
        lines += [f"if (attributes.count({spelling.string(theirs)}) != 0) {{", f"    {copy}"]
        if theirs in defaults:
            default = _typed(attr, attr_type(attributes[ours]), defaults[theirs])
            lines += ["} else {", f"    {_set(attr, default)}"]
        lines.append("}")
    read = "ReadNodeProto" if target.layout == "in-tree" else "ReadAttributes"
    return [f"const nlohmann::json attributes = {read}(node);", *lines] if lines else []


def _set(attr: Attr, value: str) -> str:
    return f"op.SetAttr({spelling.string(attr.name)}, {value});"


def _typed(attr: Attr, type: str, value: AttrValue) -> str:
    """A literal that picks the right overload of SetAttr."""
    if attr.type in ("int", "dtype"):
        return f"int64_t{{{spelling.literal(value)}}}"
    return type + spelling.literal(value) if isinstance(value, tuple) else spelling.literal(value)


def _tensorflow_lists(target: Target) -> list[str] | None:
    """Each list of tensors with the attribute that holds its length; None if one has none."""
    names = [attr.name for attr in target.op.attrs]
    lists = []
    for parameter in (it for it in target.parameters if it.port.kind == "dynamic"):
        declared = next((it for it in _OUTPUT_COUNTS if it in names), None)
        length = declared if parameter.is_output else _INPUT_COUNT
        if length is None:
            return None
        texts = (
            f"{spelling.string(it)}, {len(it.encode())}" for it in (parameter.port.name, length)
        )
        lists.append(f"{{{'kOutput' if parameter.is_output else 'kInput'}, {', '.join(texts)}}}")
    return lists


def _tensorflow_lines(target: Target, mapping: TensorFlowMapping, lists: list[str]) -> list[str]:
    """CANN copies the attributes under TensorFlow's names. Those that differ are copied again."""
    attributes = {it.attr.name: it for it in target.attrs}
    renamed = [(theirs, attributes[ours]) for theirs, ours in mapping.attrs if ours in attributes]
    if not renamed and not lists:
        return []
    mapped = f"Dynamic(node, op, {{{', '.join(lists)}}})" if lists else "(node, op)"
    lines = [f"if (AutoMappingByOpFn{mapped} != SUCCESS) {{", "    return FAILED;", "}"]
    scope = spelling.NameScope(["node", "op"])
    for theirs, attribute in renamed:
        attr, name = attribute.attr, scope.declare(attribute.name, "Attr")
        value = f"static_cast<int64_t>({name})" if attr.type == "dtype" else name
        lines += [
            f"{'ge::AscendString' if attr.type == 'str' else attr_type(attribute)} {name}{{}};",
            f"if (node.GetAttr({spelling.string(theirs)}, {name}) == ge::GRAPH_SUCCESS) {{",
            f"    {_set(attr, value)}",
            *(["} else {", "    return FAILED;"] if attr.required else []),
            "}",
        ]
    return lines
