"""Every reduction as folds by add, multiply, maximum or minimum, of 32 or 64 bits.

A combiner is one elementwise primitive, so a chip can fold whatever it can compute.
"""

import math

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.host.shapes.plain import INT
from opsmith.codegen.kernel.graph.ir import Graph
from opsmith.codegen.kernel.select.vectors import BOOL, FLOAT, INT32, INT64
from opsmith.registry.compute import Node, Value
from opsmith.registry.compute.ir import is_known
from opsmith.registry.compute.primitive import widened
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.float_formats import integer_range

_COMBINERS = {"sum": "add", "mean": "add", "prod": "multiply", "max": "maximum", "min": "minimum"}
REDUCTIONS = (*_COMBINERS, "all", "any", "argmax", "argmin")
SCANS = ("cumsum", "cumprod", "cummax", "cummin")
# Positions are compared as the floats that have their bits, so they start above the subnormals.
_FIRST_POSITION = 1 << 23
_NO_POSITION = 2.0**127 * 1.999


def reduced(graph: Graph, name: str, terms: Node, axes: HostExpr) -> Node:
    """One of REDUCTIONS, with its dimensions kept."""
    dtype = terms.dtype
    if name in ("argmax", "argmin"):
        return _first_extreme(graph, _COMBINERS[name.removeprefix("arg")], terms, axes)
    if name in ("all", "any") or dtype is BOOL:
        flags = graph.apply("cast", graph.apply("cast", terms, BOOL), FLOAT)
        combiner = "maximum" if name in ("any", "max") else "minimum"
        return graph.apply("greater", _fold(graph, combiner, flags, axes), 0)
    combiner = _COMBINERS[name]
    total = _fold(graph, combiner, held(graph, combiner, terms), axes)
    if name == "mean":
        total = graph.apply("divide", total, _row_length(graph, terms, axes, total.dtype))
    return finished(graph, total, dtype)


def scanned(graph: Graph, name: str, terms: Node, axis: Value) -> Node:
    """One of SCANS."""
    combiner, shape = _COMBINERS[name.removeprefix("cum")], graph.shape(terms)
    wide, axes = held(graph, combiner, terms), from_end(graph, (axis,), shape)
    totals = graph.node("scan", wide.dtype, combiner, wide, axes, shape)
    graph.names.setdefault(totals, "running")
    return finished(graph, totals, terms.dtype)


def from_end(graph: Graph, axes: Value, shape: HostExpr) -> HostExpr:
    if isinstance(axes, tuple) and is_known(axes) and all(axis < 0 for axis in axes):
        return graph.host.expr(axes)
    return graph.host.call("FromEnd", axes, shape)


def finished(graph: Graph, total: Node, dtype: DType) -> Node:
    """A total in the dtype of its terms, which it may overflow."""
    is_whole = dtype.is_integer or dtype is BOOL
    return restored(graph, total, dtype) if is_whole else graph.apply("cast", total, dtype)


def restored(graph: Graph, value: Node, dtype: DType) -> Node:
    """A value in the dtype that it was converted from."""
    if dtype.is_integer and value.dtype.is_float:  # saturating: an empty row's total is infinite
        return graph.apply("convert", value, dtype, None, True, False)
    return graph.converted(value, dtype)


def identity(combiner: str, dtype: DType) -> int | float:
    low, high = integer_range(dtype) if dtype.is_integer else (-math.inf, math.inf)
    return {"add": 0, "multiply": 1, "maximum": low, "minimum": high}[combiner]


def _fold(graph: Graph, combiner: str, terms: Node, axes: HostExpr) -> Node:
    return graph.node("reduce", terms.dtype, combiner, terms, axes)


def held(graph: Graph, combiner: str, terms: Node) -> Node:
    """The terms in the dtype that they are folded in."""
    dtype = terms.dtype
    if not dtype.is_integer:
        return graph.apply("cast", terms, FLOAT if dtype is BOOL else widened(dtype))
    if combiner in ("maximum", "minimum"):
        return terms if dtype.bits >= 32 else graph.converted(terms, FLOAT)
    return graph.converted(terms, INT64 if dtype.bits == 64 else INT32)


def _row_length(graph: Graph, terms: Node, axes: HostExpr, dtype: DType) -> Node:
    host = graph.host
    length = host.call("RowLength", graph.shape(terms), axes, type=INT)
    if graph.loop(terms) is None:
        host.names.setdefault(length, "rowLength")
        return graph.scalar(length, dtype)
    return graph.converted(graph.number(length), dtype)


def _first_extreme(graph: Graph, combiner: str, terms: Node, axes: HostExpr) -> Node:
    """The lowest position at which a row has its extreme, or a NaN."""
    values, shape = held(graph, combiner, terms), graph.shape(terms)
    is_found = graph.apply("equal", values, _fold(graph, combiner, values, axes))
    if terms.dtype.is_float:
        is_found = graph.apply("bitwise_or", is_found, graph.apply("isnan", values))
    view = graph.call("PositionsAlong", INT32, shape, axes, _FIRST_POSITION)
    positions = graph.load(view, shape, FLOAT)
    graph.names.setdefault(positions, "positions")
    first = _fold(graph, "minimum", graph.apply("where", is_found, positions, _NO_POSITION), axes)
    position = graph.apply("subtract", graph.reinterpreted(first, INT32), _FIRST_POSITION)
    return graph.converted(position, INT64)
