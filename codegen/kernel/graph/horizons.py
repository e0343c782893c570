"""Masks that compare positions, as a causal one does.

Such a comparison becomes one of a single view of positions with 0. That view is a *horizon*: where
it is above 0 a key is masked, so a kernel can skip whole blocks of keys.
"""

import math
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.host.shapes.plain import DIMS, INT
from opsmith.codegen.kernel.graph.ir import Graph, ordered
from opsmith.codegen.kernel.select.vectors import FLOAT, INT32, INT64
from opsmith.registry.compute import Node

# For each comparison, whether its first operand is the smaller, and whether they may be equal.
_ORDERS = {
    "less": (True, False),
    "less_equal": (True, True),
    "greater": (False, False),
    "greater_equal": (False, True),
}
_OF_STRIDES = ("Positions", "AboveDiagonal", "Excess", "BroadcastTo", "WithShape", "Permuted")
_NEGATIONS = ("logical_not", "invert")


class _Sum(NamedTuple):
    """Views of positions and plain numbers, which are added or taken away."""

    added: tuple[Node, ...] = ()
    taken: tuple[Node, ...] = ()
    more: tuple[HostExpr, ...] = ()
    less: tuple[HostExpr, ...] = ()

    def plus(self, other: "_Sum") -> "_Sum":
        views = self.added + other.added, self.taken + other.taken
        return _Sum(*views, self.more + other.more, self.less + other.less)

    def negated(self) -> "_Sum":
        return _Sum(self.taken, self.added, self.less, self.more)


def simplified(graph: Graph, node: Node) -> Node:
    """A comparison of sums of int64 positions, without the 64-bit arithmetic."""
    is_wide = node.op in _ORDERS and node.args[0].dtype is INT64
    view = _excess(graph, node, True) if is_wide else None
    if view is None:
        return node
    excess = graph.load(view, graph.shape(node), INT32)
    graph.names.setdefault(excess, "excess")
    is_met = graph.apply("less_equal", graph.converted(excess, FLOAT), 0)
    if node in graph.names:
        graph.names.setdefault(is_met, graph.names[node])
    return is_met


def horizon(graph: Graph, scores: Node) -> Node:
    """A view that is above 0 only where the scores are -inf. It is absent if none is known."""
    found = None
    if scores.op == "cast" and scores.args[0].dtype.bits >= 16:
        return horizon(graph, scores.args[0])
    if scores.op == "choose":
        a, b = (horizon(graph, side) for side in scores.args[1:])
        return a if a is b else graph.node("choose", INT32, scores.args[0], a, b)
    if scores.op == "where":
        mask, *sides = scores.args
        hidden = [_is_scalar(it, -math.inf) for it in sides]
        found = _of_mask(graph, mask, hidden[1]) if any(hidden) else None
    return found or graph.call("Absent", INT32)


def _of_mask(graph: Graph, mask: Node, seen: bool) -> Node | None:
    """Where it is above 0, the mask is not `seen`."""
    if mask.op in _NEGATIONS:
        return _of_mask(graph, mask.args[0], not seen)
    if mask.op == "where" and seen and _is_scalar(mask.args[2], 0):
        return _of_mask(graph, mask.args[0], seen)
    if mask.op in (("bitwise_and", "logical_and") if seen else ("bitwise_or", "logical_or")):
        a, b = (_of_mask(graph, it, seen) for it in mask.args)
        return graph.call("EitherHorizon", INT32, a, b) if a and b else a or b
    return _excess(graph, mask, seen) if mask.op in _ORDERS else None


def _excess(graph: Graph, comparison: Node, outcome: bool) -> Node | None:
    """A view that is above 0 just where a comparison does not have this outcome."""
    host, (a, b) = graph.host, (_terms(graph, it) for it in comparison.args)
    if a is None or b is None:
        return None
    is_first_smaller, may_be_equal = (it == outcome for it in _ORDERS[comparison.op])
    total = a.plus(b.negated()) if is_first_smaller else b.plus(a.negated())
    total = total if may_be_equal else total.plus(_Sum(more=(host.expr(1),)))
    views = (graph.node("views", INT32, *it) for it in (total.added, total.taken))
    numbers = (host.exprs.listed(DIMS, it) for it in (total.more, total.less))
    return graph.call("Excess", INT32, graph.shape(comparison), *views, *numbers)


def _terms(graph: Graph, node: Node) -> _Sum | None:
    if node.op == "load":
        views = ordered([node.args[0]], lambda _: False)
        is_positions = all(it.op == "views" or it.args[0] in _OF_STRIDES for it in views if it.args)
        return _Sum((node.args[0],)) if is_positions and node.dtype is INT32 else None
    if node.op == "scalar":
        number = graph.host.expr(node.args[0])
        is_exact = node.dtype is INT64 or _is_scalar(node, 0)
        return _Sum(more=(number,)) if number.type == INT and is_exact else None
    if node.op == "convert" and node.args[0].op == "load" and node.dtype in (INT64, FLOAT):
        return _terms(graph, node.args[0])
    if node.op in ("add", "subtract") and node.dtype is INT64:
        a, b = (_terms(graph, it) for it in node.args)
        return None if a is None or b is None else a.plus(b if node.op == "add" else b.negated())
    return None


def _is_scalar(node: Node, value: float) -> bool:
    return node.op == "scalar" and isinstance(node.args[0], int | float) and node.args[0] == value
