"""Pooling and convolution on the vector unit, as folds over a view whose strides overlap."""

import math
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.host.shapes.plain import INT
from opsmith.codegen.host.shapes.translate import listed_arguments
from opsmith.codegen.kernel.graph import placing
from opsmith.codegen.kernel.graph.ir import Graph
from opsmith.codegen.kernel.graph.lookups import Operands
from opsmith.codegen.kernel.graph.placing import Shaped
from opsmith.codegen.kernel.graph.reductions import finished, held
from opsmith.codegen.kernel.select.vectors import BFLOAT16, FLOAT, HALF
from opsmith.registry.compute import Node, Value
from opsmith.registry.datatypes.float_formats import integer_range


class _Window(NamedTuple):
    result: HostExpr  # its shape
    kernel: Value
    strides: Value
    pads: Value
    dilations: Value
    groups: Value = None  # by default, one for each channel


def max_pool(graph: Graph, value: Operands, node: Node) -> Shaped:
    x, *options, _ = listed_arguments(node)
    window = _Window(graph.host.expr(node), *options)
    lowest = integer_range(x.dtype)[0] if x.dtype.is_integer else -math.inf
    terms = _terms(graph, "maximum", value(x), lowest, window)
    largest = _folded(graph, "maximum", terms, window)
    return placing.plain(graph, finished(graph, largest, node.dtype))


def avg_pool(graph: Graph, value: Operands, node: Node) -> Shaped:
    """The divisors are the sums of one channel of ones."""
    host, (x, kernel, strides, pads, _, counts_pads, divisor) = graph.host, listed_arguments(node)
    dilations = host.call("Repeated", (1,), host.call("Count", kernel, type=INT))
    window = _Window(host.expr(node), kernel, strides, pads, dilations)
    sums = _folded(graph, "add", _terms(graph, "add", value(x), 0, window), window)
    no_pads = host.call("Repeated", (0,), host.call("Count", pads, type=INT))
    counted = window._replace(
        result=host.call("Join", (1, 1), host.call("Part", window.result, 2)),
        pads=host.exprs.choice(host.expr(counts_pads), no_pads, host.expr(pads)),
    )
    one = graph.load(graph.stored(graph.node("scalar", FLOAT, 1)), host.expr(()), FLOAT)
    ones = graph.widened(one, host.call("CountedPart", graph.shape(value(x)), pads, counts_pads))
    total = _folded(graph, "add", _terms(graph, "add", ones, 0, counted), counted)
    counts = graph.load(graph.stored(total), counted.result, FLOAT)
    graph.names[total] = graph.names[counts] = "counts"
    names = {"sums": sums, "counts": counts, "divisor": divisor}
    mean = graph.formula("sums / cast(divisor if divisor != 0 else counts, sums.dtype)", **names)
    return placing.plain(graph, finished(graph, mean, node.dtype))


def conv(graph: Graph, value: Operands, node: Node) -> Shaped:
    """For any groups. It suits those of one channel, which leave the cube nothing to add up."""
    host, (x, filter, *options) = graph.host, listed_arguments(node)
    weights = _narrow(graph, value(filter))
    window = _Window(host.expr(node), host.call("Part", graph.shape(weights), 2), *options)
    seen = _terms(graph, "add", value(x), 0, window)
    view = graph.call("Tapped", weights.dtype, graph.stored(weights), graph.shape(seen))
    taps = held(graph, "add", graph.load(view, graph.shape(seen), weights.dtype))
    sums = _folded(graph, "add", graph.apply("multiply", seen, taps), window)
    return placing.plain(graph, finished(graph, sums, node.dtype))


def _terms(graph: Graph, combiner: str, x: Node, fill: float, window: _Window) -> Node:
    host, image = graph.host, _narrow(graph, x)
    shape = graph.shape(image)
    groups = host.call("At", shape, 1, type=INT) if window.groups is None else window.groups
    terms = host.call("TermShape", shape, window.result, window.kernel, groups)
    host.names.setdefault(terms, "termShape")
    views = graph.stored(image), graph.stored(graph.node("scalar", image.dtype, fill))
    steps = window.strides, window.pads, window.dilations
    view = graph.call("Windowed", image.dtype, host.plan, *views, terms, *steps)
    return held(graph, combiner, graph.load(view, terms, image.dtype))


def _narrow(graph: Graph, x: Node) -> Node:
    """The same values in the dtype that is best to read: of whole bytes, and with an infinity."""
    if x.op == "cast" and x.dtype is FLOAT and x.args[0].dtype in (HALF, BFLOAT16):
        source: Node = x.args[0]
        return source
    return held(graph, "add", x) if x.dtype.bits < (16 if x.dtype.is_float else 8) else x


def _folded(graph: Graph, combiner: str, terms: Node, window: _Window) -> Node:
    return graph.node("window", terms.dtype, combiner, terms, None, window.result)
