"""Counts that the tiling function reads from an output's shape.

It has the values of an input only with `value_depend`. But where one only says how long a slice is,
as the `k` of a top-k does, the caller has already given an output that size.
"""

from opsmith.codegen.host.shapes.plain import INT
from opsmith.codegen.kernel.graph.host import TilingExprBuilder
from opsmith.registry.compute import Node, Program, Value, is_tensor, walk


def is_hidden(host: TilingExprBuilder, value: Value) -> bool:
    """Whether a plain value depends on values that the tiling function cannot read."""
    hidden = {it.port.name for it in host.target.inputs if not it.port.value_depend}
    return any(it.op == "tolist" and it.args[0].args[0] in hidden for it in walk(value))


def read_sizes_from_outputs(host: TilingExprBuilder, program: Program) -> None:
    for output, node in zip(host.target.outputs, program.outputs, strict=True):
        while is_tensor(node) and node.op in ("cast", "convert"):
            node = node.args[0]
        if output.port.kind != "required" or not is_tensor(node):
            continue
        for axis, size in _sliced_sizes(node).items():
            if isinstance(size, Node) and is_hidden(host, size):
                shape = host.call("OriginShape", host.ask(output, "Shape"), type="gert::Shape*")
                host.define(size, host.call("At", host.call("ToDims", shape), axis, type=INT))


def _sliced_sizes(node: Node) -> dict[Value, Value]:
    """By axis, the sizes that a slice was asked for and that this tensor has."""
    if node.op == "take_along_axis":
        _, indices, along = node.args
        return {axis: size for axis, size in _sliced_sizes(indices).items() if axis == along}
    if node.op == "slice" and isinstance(sizes := node.args[5], tuple):
        axes = tuple(range(len(sizes))) if node.args[4] is None else node.args[4]
        return dict(zip(axes, sizes, strict=False)) if isinstance(axes, tuple) else {}
    return {}
