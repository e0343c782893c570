"""Moves data movement down through a formula, until it only changes how the loads see memory."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.graph.ir import Graph, formula_of, is_anchor
from opsmith.codegen.kernel.graph.moves import COPYING, UNBOUNDED
from opsmith.registry.compute import Node, Value, is_tensor

_MOST_LOADS = 6  # under one move; past that, a chain of moves could double them at each step


class Shaped(NamedTuple):
    """A value and a reshape that is yet to be applied, since a store gets it for nothing."""

    value: Node
    shape: HostExpr
    regroups: bool = False  # the reshape may do more than add and drop axes of size 1
    dropped: Value = None  # the axes, if it only drops those that a reduction left at size 1


def plain(graph: Graph, value: Node) -> Shaped:
    return Shaped(value, graph.shape(value))


def settled(graph: Graph, shaped: Shaped) -> Node:
    value, shape = shaped.value, shaped.shape
    if shape is graph.shape(value):
        return value
    return moved(graph, value, shape, "Regrouped" if shaped.regroups else "WithShape", shape)


def view_of(graph: Graph, shaped: Shaped) -> Node:
    view = graph.stored(shaped.value)
    if shaped.shape is graph.shape(shaped.value):
        return view
    return _call(graph, view, "Regrouped" if shaped.regroups else "WithShape", [shaped.shape])


def moved(graph: Graph, value: Node, shape: HostExpr, function: str, *args: Value) -> Node:
    """A value after the host function has moved it. Totals are stored first, not made again."""
    nodes, own = formula_of(value), graph.shape(value)
    most = 1 if function in (*UNBOUNDED, "TiledTo") else _MOST_LOADS
    if any(map(is_anchor, nodes)) or sum(it.op == "load" for it in nodes) > most:
        nodes = [graph.load(graph.stored(value), own, value.dtype)]
    loads = {
        it: graph.load(
            _call(graph, graph.widened(it, own).args[0], function, args), shape, it.dtype
        )
        for it in nodes
        if it.op == "load"
    }
    return graph.widened(copied(graph, nodes, loads)[nodes[-1]], shape)


def copied(graph: Graph, nodes: Sequence[Node], loads: Mapping[Node, Node]) -> dict[Node, Node]:
    """Each node of a formula, once its loads are replaced."""
    new = dict(loads)
    for node in nodes:
        if node.op == "full_like":
            new[node] = new[node.args[1]]
        elif node.op != "load":
            operands = (new[it] if is_tensor(it) else it for it in node.args)
            new[node] = graph.node(node.op, node.dtype, *operands)
        if node in graph.names:
            graph.names.setdefault(new[node], graph.names[node])
    return new


def _call(graph: Graph, view: Node, function: str, args: Sequence[Value]) -> Node:
    if function == "Regrouped" and _is_dense(view):
        function = "WithShape"
    plan = [graph.host.plan] if function in (*COPYING, *UNBOUNDED) else []
    return graph.call(function, view.dtype, *plan, view, *args)


def _is_dense(view: Node) -> bool:
    if view.op == "call" and view.args[0] in ("WithShape", "Member"):
        return _is_dense(view.args[1])
    return view.op == "stored" or (view.op == "call" and view.args[0] in ("Input", "Joined"))
