"""A graph's nodes in running order, and functions as graphs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

import onnx
from onnx.defs import OpSchema

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.model.mappings import ONNX_DOMAIN

Opsets = Mapping[str, int]


@dataclass(frozen=True, eq=False)
class OnnxNode:
    proto: onnx.NodeProto
    opsets: Opsets
    owner: "OnnxNode | None" = None  # the node whose subgraph or function holds this one

    @property
    def op_type(self) -> str:
        return self.proto.op_type

    @property
    def domain(self) -> str:
        return self.proto.domain or ONNX_DOMAIN

    @property
    def opset(self) -> int:
        """0 where the model does not import the node's domain."""
        return self.opsets.get(self.domain, 0)

    @property
    def origin(self) -> str:
        return f"{self.domain}::{self.opset}::{self.op_type}"

    @property
    def name(self) -> str:
        """Its own name, or else its first output's, after the names of the nodes that hold it."""
        own = self.proto.name or next(filter(None, self.proto.output), self.op_type)
        return f"{self.owner.name} > {own}" if self.owner else own

    @property
    def depth(self) -> int:
        return self.owner.depth + 1 if self.owner else 0

    @property
    def schema(self) -> OpSchema | None:
        return _schema(self.domain, self.op_type, self.opset)

    @cached_property
    def attrs(self) -> dict[str, Any]:
        return {attr.name: attribute_value(attr) for attr in self.proto.attribute}

    def __str__(self) -> str:
        return f"node '{self.name}' ({self.op_type})"


class OnnxGraph:
    def __init__(
        self, proto: onnx.GraphProto, opsets: Opsets, owner: OnnxNode | None = None
    ) -> None:
        if owner and owner.depth > limits.NESTING:
            raise InputError(f"subgraphs and functions nest more than {limits.NESTING} deep")
        if proto.sparse_initializer:
            raise UnsupportedError("sparse initializers are not implemented; make them dense")
        if not all(isinstance(name, str) for name in _names(proto)):
            raise InputError("a name in the model is not UTF-8; it is damaged, so export it again")
        self.proto = proto
        self.outputs = [output.name for output in proto.output]
        self.nodes = [OnnxNode(node, opsets, owner) for node in _in_order(proto.node)]

    @cached_property
    def dead_after(self) -> dict[OnnxNode, list[str]]:
        """The values that nothing needs once each node has run."""
        last = {
            name: node for node in self.nodes for name in (*_reads(node.proto), *node.proto.output)
        }
        dead: dict[OnnxNode, list[str]] = {node: [] for node in self.nodes}
        for name in last.keys() - set(self.outputs):
            dead[last[name]].append(name)
        return dead


def imported_opsets(proto: onnx.ModelProto | onnx.FunctionProto) -> Opsets:
    return {entry.domain or ONNX_DOMAIN: entry.version for entry in proto.opset_import}


def attribute_value(attr: onnx.AttributeProto) -> Any:
    def text(value: Any) -> Any:
        return value.decode(errors="replace") if isinstance(value, bytes) else value

    try:
        value = onnx.helper.get_attribute_value(attr)
    except ValueError:
        raise InputError(f"the attribute '{attr.name}' has no value; export it again") from None
    return list(map(text, value)) if isinstance(value, list) else text(value)


def schema_defaults(node: OnnxNode) -> dict[str, onnx.AttributeProto]:
    declared = node.schema.attributes if node.schema else {}
    return {name: it.default_value for name, it in declared.items() if it.default_value.type}


def subgraphs(node: onnx.NodeProto) -> Iterator[onnx.GraphProto]:
    for attr in node.attribute:
        yield from [attr.g] if attr.HasField("g") else attr.graphs


def used_domains(model: onnx.ModelProto) -> set[str]:
    bodies = [model.graph.node, *(function.node for function in model.functions)]
    return {node.domain or ONNX_DOMAIN for body in bodies for node in _nested_nodes(body)}


def _nested_nodes(nodes: Sequence[onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    for node in nodes:
        yield node
        for graph in subgraphs(node):
            yield from _nested_nodes(graph.node)


def own_functions(model: onnx.ModelProto) -> dict[tuple[str, str, str], onnx.FunctionProto]:
    """The model's functions, by domain, name and overload.

    Their expanded size is limited, since a few that call each other can give billions of nodes.
    """
    functions = {(it.domain or ONNX_DOMAIN, it.name, it.overload): it for it in model.functions}

    def calls(nodes: Sequence[onnx.NodeProto]) -> Iterator[tuple[str, str, str]]:
        for node in _nested_nodes(nodes):
            yield node.domain or ONNX_DOMAIN, node.op_type, node.overload

    called = {key: list(calls(it.node)) for key, it in functions.items()}
    sizes: Counter[tuple[str, str, str]] = Counter()
    try:
        for key in TopologicalSorter(called).static_order():
            sizes[key] = sum(1 + sizes[inner] for inner in called.get(key, ()))
    except CycleError as error:
        raise InputError(f"the function {error.args[1][0][1]} calls itself") from None
    if functions and sum(sizes[key] for key in calls(model.graph.node)) > limits.ONNX_NODES:
        raise InputError(f"its functions expand past the limit of {limits.ONNX_NODES:,} nodes")
    return functions


def standard_function(node: OnnxNode, types: Sequence[onnx.TypeProto]) -> onnx.FunctionProto:
    """The body that ONNX gives a node with inputs of these types."""
    schema: Any = node.schema
    fixed = schema.has_function
    versions = (
        schema.function_opset_versions
        if fixed
        else schema.context_dependent_function_opset_versions
    )
    opset = max((it for it in versions if it <= node.opset), default=min(versions))
    try:
        if fixed:
            content = schema.get_function_with_opset_version(opset)
        else:
            content = schema.get_context_dependent_function_with_opset_version(
                opset, node.proto.SerializeToString(), [it.SerializeToString() for it in types]
            )
    except (RuntimeError, ValueError, onnx.shape_inference.InferenceError):
        content = b""
    if not content:
        raise UnsupportedError("ONNX has no function body for these inputs and attributes")
    function: onnx.FunctionProto = onnx.FunctionProto.FromString(content)
    return function


def expand(node: OnnxNode, function: onnx.FunctionProto) -> OnnxGraph:
    """A function's body with a node's attributes filled in."""
    given = {attr.name: attr for attr in (*function.attribute_proto, *node.proto.attribute)}
    body = onnx.GraphProto(
        node=function.node,
        input=[onnx.ValueInfoProto(name=name) for name in function.input],
        output=[
            onnx.ValueInfoProto(name=name if wanted else "")
            for name, wanted in zip(function.output, node.proto.output, strict=False)
        ],
    )
    _fill_references(body, schema_defaults(node) | given)
    return OnnxGraph(body, {**node.opsets, **imported_opsets(function)}, node)


def _fill_references(graph: onnx.GraphProto, values: Mapping[str, onnx.AttributeProto]) -> None:
    for node in graph.node:
        for inner in subgraphs(node):
            _fill_references(inner, values)
        for attr in [attr for attr in node.attribute if attr.ref_attr_name]:
            if attr.ref_attr_name in values:
                name = attr.name
                attr.CopyFrom(values[attr.ref_attr_name])
                attr.name = name
            else:
                node.attribute.remove(attr)


@lru_cache(maxsize=4096)
def _schema(domain: str, op_type: str, opset: int) -> OpSchema | None:
    try:
        return onnx.defs.get_schema(op_type, opset, "" if domain == ONNX_DOMAIN else domain)
    except (onnx.defs.SchemaError, TypeError):
        return None


def _names(graph: onnx.GraphProto) -> Iterator[object]:
    """Protobuf gives bytes, not str, for a name that is not valid UTF-8."""
    yield from (it.name for it in (*graph.input, *graph.output))
    for node in graph.node:
        yield from (node.name, node.op_type, node.domain, *node.output)
        yield from (attr.name for attr in node.attribute)


def _reads(node: onnx.NodeProto) -> Iterator[str]:
    """Its inputs, and what its subgraphs take from the graphs around them."""
    yield from filter(None, node.input)
    for graph in subgraphs(node):
        own = {it.name for it in (*graph.input, *graph.initializer)}
        own.update(name for inner in graph.node for name in inner.output)
        read = [name for inner in graph.node for name in _reads(inner)]
        yield from {*read, *(output.name for output in graph.output)} - own


def _in_order(nodes: Sequence[onnx.NodeProto]) -> Sequence[onnx.NodeProto]:
    """ONNX asks for sorted nodes, but graph editors often append theirs at the end."""
    makers = {name: place for place, node in enumerate(nodes) for name in node.output}
    needs = {
        place: {makers[name] for name in _reads(node) if name in makers}
        for place, node in enumerate(nodes)
    }
    if all(maker < place for place, needed in needs.items() for maker in needed):
        return nodes
    try:
        return [nodes[place] for place in TopologicalSorter(needs).static_order()]
    except CycleError as error:
        stuck = OnnxNode(nodes[error.args[1][0]], {})
        raise InputError(f"{stuck} depends on its own output; export the model again") from None
