"""Finds the narrow tensor that a factor was widened from, which the cube can take as it is."""

from opsmith.codegen.kernel.graph.ir import Graph
from opsmith.codegen.kernel.graph.moves import MOVES
from opsmith.codegen.kernel.select.graph import is_reshape
from opsmith.registry.compute import Node, Value
from opsmith.registry.datatypes.float_formats import holds

_PICKING = (*MOVES, "broadcast_to", "concat", "stack", "split", "index", "take", "take_along_axis")


def narrowed(graph: Graph, node: Node) -> Node:
    """A node of the program with the same numbers, in the dtype that they had before any cast."""
    if node.op == "cast" and _is_exact(node):
        return narrowed(graph, node.args[0])
    if node.op == "choose":
        first, count = 1, 2
    elif node.op in _PICKING or is_reshape(node):
        first, count = 0, 1
    else:
        return node
    sources = [_narrowed_all(graph, it) for it in node.args[first : first + count]]
    dtypes = {it.dtype for source in sources for it in _members(source)}
    if len(dtypes) != 1 or node.dtype in dtypes:
        return node
    args = *node.args[:first], *sources, *node.args[first + count :]
    return graph.builder.node(node.op, args, dtypes.pop(), shape=node.shape, is_list=node.is_list)


def _is_exact(cast: Node) -> bool:
    source, target = cast.args[0].dtype, cast.dtype
    are_real = all(it.is_float or it.is_integer for it in (source, target))
    return are_real and not cast.is_list and holds(target, source)


def _narrowed_all(graph: Graph, source: Value) -> Value:
    if isinstance(source, tuple):
        return tuple(narrowed(graph, it) for it in source)
    return source if source is None else narrowed(graph, source)


def _members(source: Value) -> list[Node]:
    members = source if isinstance(source, tuple) else (source,)
    return [it for it in members if it is not None and it.op != "unsupported"]
