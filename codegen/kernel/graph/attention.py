"""Recognises a product whose left factor is the softmax of a formula over another product.

    attention(sums, scores, weights, queries, keys, values, horizon, domain, softmax shape, shape)

`sums` is the load that stands for the first product, and `scores` is the formula over it. `weights`
is a formula that is linear in `powers`, so the division by their total can wait until the end.
"""

from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.host.shapes.plain import INT
from opsmith.codegen.kernel.graph import horizons
from opsmith.codegen.kernel.graph.conditions import Conditions
from opsmith.codegen.kernel.graph.ir import Graph, formula_of, ordered
from opsmith.codegen.kernel.graph.lookups import in_memory
from opsmith.codegen.kernel.select.graph import operands_of
from opsmith.codegen.kernel.select.vectors import FLOAT
from opsmith.registry.compute import PRIMITIVES, Node, is_tensor

_MOST_LOADS = 16  # past that, a tile of 8 queries may not fit


class Attended(NamedTuple):
    value: Node  # in float32. It is a load, unless it serves every call
    axes: HostExpr  # of the softmax. It serves the calls in which that is the last axis

    def serves_every_call(self, graph: Graph) -> bool:
        return self.axes is _last_axis(graph)


def powers_of(graph: Graph) -> Node:
    powers = graph.node("input", FLOAT, "powers")
    graph.names[powers] = "powers"
    return powers


def attended(graph: Graph, weights: Node, values: Node) -> Attended | None:
    """`weights @ values`, if it is attention. `values` is a load."""
    if weights.op == "where" and _is_for_rows(graph, weights.args[0]) and _is_zero(weights.args[2]):
        mixed = attended(graph, weights.args[1], values)
        if mixed is None or not mixed.serves_every_call(graph):
            return None
        gate = _gate(graph, weights.args[0], values)
        return mixed._replace(value=graph.apply("where", gate, mixed.value, 0))
    quotients = {it: scores for it in formula_of(weights) if (scores := _softmax_of(it))}
    for quotient, scores in quotients.items():
        products = [it for it in _formula(scores) if _is_product(graph, it, scores)]
        axes = quotient.args[1].args[2]
        may_be_last = axes is _last_axis(graph) or axes.calls("FromEnd")
        if products and may_be_last and _is_linear(weights, quotient):
            value = _fused(graph, weights, quotient, scores, products[0], values)
            return Attended(value, axes) if value else None
    return None


def _fused(
    graph: Graph, weights: Node, quotient: Node, scores: Node, product: Node, values: Node
) -> Node | None:
    host, domain = graph.host, graph.shape(weights)
    sums = graph.load(graph.call("HandedOver", product.dtype), graph.shape(product), product.dtype)
    graph.names[sums] = "sums"
    formulas = (
        _replaced(graph, scores, product, sums),
        _replaced(graph, weights, quotient, powers_of(graph)),
    )
    if sum(it.op == "load" for formula in formulas for it in formula_of(formula)) > _MOST_LOADS:
        return None
    shape = host.call("MatrixProduct", domain, graph.shape(values))
    by_keys = graph.call("ByKeys", values.dtype, values.args[0])
    horizon = horizons.horizon(graph, scores)
    factors = (
        *product.args[0].args[0].args[:2],
        *(graph.load(it, domain, it.dtype) for it in (by_keys, horizon)),
    )
    args = sums, *formulas, *factors, domain, graph.shape(scores), shape
    mixed = graph.node("attention", FLOAT, *args)
    graph.names.setdefault(mixed, "attended")
    return graph.load(graph.stored(mixed), shape, FLOAT)


def _last_axis(graph: Graph) -> HostExpr:
    return graph.host.expr((-1,))


def _softmax_of(node: Node) -> Node | None:
    """The scores, if a node is their softmax."""
    if node.op != "divide" or node.dtype is not FLOAT or node.args[0].op != "exp":
        return None
    (powers, total), shifted = node.args, node.args[0].args[0]
    if shifted.op != "subtract":
        return None
    scores, largest = shifted.args
    folds = (total, "add", powers), (largest, "maximum", scores)
    is_softmax = all(
        it.op == "reduce" and it.args == (combiner, terms, total.args[-1])
        for it, combiner, terms in folds
    )
    return scores if is_softmax else None


def _is_product(graph: Graph, node: Node, scores: Node) -> bool:
    """Whether it loads the whole product of two matrices, which every call needs."""
    if node.op != "load" or node.args[0].op != "stored":
        return False
    product = node.args[0].args[0]
    return (
        product.op == "product"
        and product.args[2] is _last_axis(graph)
        and product.args[0].dtype is product.args[1].dtype
        and product.dtype is node.dtype
        and Conditions(graph.host, [scores], _is_leaf).of(node) is graph.host.exprs.true
    )


def _is_linear(node: Node, quotient: Node) -> bool:
    """Whether a formula only scales and rounds the quotient, as dropout does."""
    if node is quotient:
        return True
    users = [it for it in operands_of(node) if quotient in formula_of(it)]
    fits = {
        "cast": node.dtype.is_float and node.dtype.bits >= 16,
        "convert": node.dtype is FLOAT,
        "multiply": len(users) == 1,
        "divide": users == operands_of(node)[:1],
        "choose": len(users) == 2,
    }
    return fits.get(node.op, False) and all(_is_linear(it, quotient) for it in users)


def _is_leaf(node: Node) -> bool:
    is_formula = node.op in ("scalar", "choose", "full_like")
    return not is_formula and not (node.op in PRIMITIVES and PRIMITIVES[node.op].elementwise)


def _formula(value: Node) -> list[Node]:
    """A value's nodes, down to its loads and its totals."""
    return ordered([value], _is_leaf)


def _replaced(graph: Graph, value: Node, old: Node, new: Node) -> Node:
    """A formula with one node replaced. It loads any total, from a stage of its own."""
    copies = {old: new}
    for node in ordered([value], lambda it: it is old or _is_leaf(it)):
        if node is old:
            continue
        if _is_leaf(node):
            view = in_memory(graph, graph.stored(node))
            copies[node] = graph.load(view, graph.shape(node), node.dtype)
        else:
            args = (copies[it] if is_tensor(it) else it for it in node.args)
            copies[node] = horizons.simplified(graph, graph.node(node.op, node.dtype, *args))
        if node in graph.names:
            graph.names.setdefault(copies[node], graph.names[node])
    return copies[value]


def _is_zero(node: Node) -> bool:
    return node.op == "scalar" and repr(node.args[0]) in ("0", "0.0")


def _is_for_rows(graph: Graph, mask: Node) -> bool:
    leaves = filter(_is_leaf, _formula(mask))
    is_scalar = graph.shape(mask) is graph.host.expr(())
    return not is_scalar and all(
        it.op == "reduce" and it.args[2] is _last_axis(graph) for it in leaves
    )


def _gate(graph: Graph, mask: Node, values: Node) -> Node:
    """A mask for rows of weights, as one for rows of their product, which a vector flattens."""
    host, shape = graph.host, graph.shape(mask)
    rank = host.call("Count", graph.shape(values), type=INT)
    own = host.exprs.choice(host.equals(rank, 1), host.call("Part", shape, 0, -1), shape)
    return graph.load(graph.call("WithShape", mask.dtype, graph.stored(mask), own), own, mask.dtype)
