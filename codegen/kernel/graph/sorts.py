"""Sorts. Only the ranks that a slice keeps are stored, so a sliced `argsort` is a top-k.

The chip sorts float32 keys, the largest first, and each key carries an int32. Its documents leave
out NaN, -0 and wider keys, so the formulas here keep those from it.
"""

from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.host.shapes.plain import INT
from opsmith.codegen.host.shapes.translate import listed_arguments, undecided_kind
from opsmith.codegen.kernel.graph import placing
from opsmith.codegen.kernel.graph.ir import Graph
from opsmith.codegen.kernel.graph.lookups import Operands, picked_along
from opsmith.codegen.kernel.graph.moves import MOVES, Move
from opsmith.codegen.kernel.graph.reductions import from_end, restored
from opsmith.codegen.kernel.select.graph import is_reshape
from opsmith.codegen.kernel.select.vectors import DOUBLE, FLOAT, INT32, INT64
from opsmith.registry.compute import Node, Span, Value
from opsmith.registry.datatypes.float_formats import holds

# NaN takes the place of inf, so the floats from 0x7F7ABCDF up each move down by one, and that one
# ties with its neighbour. The payload's lowest bit says that the key has other bits than its value.
_SCORE = """
lowered = where(isnan(x), inf, view(view(x, int32) - 1, float32))
where(x < 3.3328767e38, where(x == 0, 0, x), lowered)
"""
_PAYLOAD = "positions * 2 + int32(view(score, int32) != view(x, int32))"
_VALUE = """
score = key if descending else -key
raised = where(score == inf, nan, view(view(score, int32) + 1, float32))
where(payload & 1 != 0, where(score == 0, -0.0, raised), score)
"""
_KEY = "score if descending else -score"
_DOUBLE_IN_ORDER = """
size = view(x, int64) & int64.max
where(size > 0x7FF0000000000000, int64.max, where(view(x, int64) < 0, -size, size))
"""
_DIGIT = (
    "float32(convert(x >> shift if shift + 22 >= x.dtype.bits else x >> shift & 2**22 - 1, int32))"
)
_DIGIT_BITS = 22
_SLICES = ("slice", "subscript", "strided_slice")


class _Sorted(NamedTuple):
    """A tensor of the program that a sort gives as it is."""

    argsort: Node
    part: Node  # the argsort, or the slice that keeps its first ranks
    source: Node | None = None  # whose values it has; None for the places


class _Ranks(NamedTuple):
    values: Node
    places: Node  # as int32


def lowered(graph: Graph, value: Operands, node: Node) -> Node | None:
    """None unless the node is the places or the values of a sort, or a slice of those."""
    if found := _found(node):
        return _result(graph, value, found, graph.host.expr(found.part), graph.host.expr(0))
    if node.op not in _SLICES or is_reshape(node):
        return None
    moves = [node]
    while _is_reversal(moves[0].args[0]):
        moves.insert(0, moves[0].args[0])
    found = _found(moves[0].args[0])
    return _sliced(graph, value, found, moves) if found and found.part is found.argsort else None


def _found(node: Node) -> _Sorted | None:
    if undecided_kind(node.args) is not None:
        return None
    if node.op == "argsort":
        return _Sorted(node, node)
    if node.op in _SLICES and (whole := _found(node.args[0])) and whole.part is whole.argsort:
        return whole._replace(part=node) if _is_head(node, whole.argsort.args[1]) else None
    if node.op == "take_along_axis":
        x, places, axis = node.args
        found = _found(places.args[0] if places.op == "cast" and places.dtype is INT32 else places)
        if found and found.source is None and found.argsort.args[1] == axis:
            return found._replace(source=x) if x in _sources(found.argsort) else None
    return None


def _sources(argsort: Node) -> list[Node]:
    """What is sorted, and then each tensor that it is only the negative or a wider form of."""
    found = [x := argsort.args[0]]
    while x.op == "negative" or (x.op == "cast" and holds(x.dtype, x.args[0].dtype)):
        found.append(x := x.args[0])
    return found


def _is_head(node: Node, axis: Value) -> bool:
    """Whether in every call a slice only keeps the start of the axis."""
    if node.op == "slice":
        _, start, _, step, axes, _ = node.args
        return bool(start == (0,) and step is None and axes == (axis,))
    if node.op != "subscript" or not node.args[1]:
        return False
    *before, last = node.args[1]
    is_along = (
        before == [...] if axis == -1 else before == [Span()] * len(before) and axis == len(before)
    )
    return is_along and isinstance(last, Span) and last.start in (None, 0) and last.step is None


def _is_reversal(node: Node) -> bool:
    if node.op == "subscript":
        return all(it in (..., Span(), Span(step=-1)) for it in node.args[1])
    return node.op == "flip" and undecided_kind(node.args) is None


def _sliced(graph: Graph, value: Operands, found: _Sorted, moves: list[Node]) -> Node:
    """The tiling function finds which ranks are kept, by moving their positions in the same way."""
    host, (x, axis, _) = graph.host, found.argsort.args
    whole = graph.shape(value(x))
    positions = host.call("PositionsAlong", whole, from_end(graph, (axis,), whole), 0, type="View")
    calls: list[Move] = []
    for move in moves:
        shapes = host.expr(move), host.expr(move.args[0])
        function, *args = MOVES[move.op](host, *shapes, *listed_arguments(move)[1:])
        positions = host.call(function, positions, *args, type="View")
        calls.append((shapes[0], function, *args))
    span = host.call("SpanOf", positions)
    host.names.setdefault(span, "ranks")
    first, count = (host.call("At", span, at, type=INT) for at in (0, 1))
    ranks = _result(graph, value, found, host.call("Replaced", whole, axis, (count,)), first)
    stored = ranks.args[0] if found.source is None else ranks  # places are stored as int32
    view = graph.call("AmongRanks", stored.dtype, graph.stored(stored), whole, axis, first)
    result = graph.load(view, whole, stored.dtype)
    for call in calls:
        result = placing.moved(graph, result, *call)
    return graph.converted(result, ranks.dtype)


def _result(
    graph: Graph, value: Operands, found: _Sorted, shape: HostExpr, first: HostExpr
) -> Node:
    x, axis, descending = found.argsort.args
    rank = _by_floats if holds(FLOAT, x.dtype) else _by_digits
    ranks = rank(_Ranker(graph, axis, descending), value(x), shape, first)
    if found.source is None:
        return graph.converted(ranks.places, INT64)
    values, sources = ranks.values, _sources(found.argsort)
    for step in sources[: sources.index(found.source)]:
        if step.op == "negative":
            values = graph.apply("negative", values)
        else:
            values = restored(graph, values, step.args[0].dtype)
    return values


class _Ranker(NamedTuple):
    graph: Graph
    axis: Value
    descending: Value

    def positions(self, x: Node) -> Node:
        graph, shape = self.graph, self.graph.shape(x)
        view = graph.call("PositionsAlong", INT32, shape, from_end(graph, (self.axis,), shape), 0)
        graph.names.setdefault(positions := graph.load(view, shape, INT32), "positions")
        return positions

    def rank(
        self, score: Node, payloads: Node, shape: HostExpr, first: HostExpr
    ) -> tuple[Node, Node]:
        """The keys and the payloads, in order."""
        graph = self.graph
        keys = graph.formula(_KEY, score=score, descending=self.descending)
        axes = from_end(graph, (self.axis,), graph.shape(keys))
        key = graph.node("rank", FLOAT, payloads, keys, axes, shape, first)
        payload = graph.node("payload", INT32, key)
        graph.names |= {key: "key", payload: "payload"}
        return key, payload


def _by_floats(ranker: _Ranker, x: Node, shape: HostExpr, first: HostExpr) -> _Ranks:
    graph, positions = ranker.graph, ranker.positions(x)
    wide = graph.converted(x, FLOAT)
    if not x.dtype.is_float:
        key, places = ranker.rank(wide, positions, shape, first)
        values = graph.formula(_KEY, score=key, descending=ranker.descending)
        return _Ranks(restored(graph, values, x.dtype), places)
    score = graph.formula(_SCORE, x=wide)
    payloads = graph.formula(_PAYLOAD, positions=positions, score=score, x=wide)
    key, payload = ranker.rank(score, payloads, shape, first)
    values = graph.formula(_VALUE, key=key, payload=payload, descending=ranker.descending)
    return _Ranks(restored(graph, values, x.dtype), graph.apply("right_shift", payload, 1))


def _by_digits(ranker: _Ranker, x: Node, shape: HostExpr, first: HostExpr) -> _Ranks:
    """A stable sort for each digit, from the lowest."""
    graph, whole = ranker.graph, ranker.graph.shape(x)
    values, places = x, ranker.positions(x)
    for shift in range(0, x.dtype.bits, _DIGIT_BITS):
        number = graph.formula(_DOUBLE_IN_ORDER, x=values) if x.dtype is DOUBLE else values
        is_last = shift + _DIGIT_BITS >= x.dtype.bits
        kept, start = (shape, first) if is_last else (whole, graph.host.expr(0))
        _, order = ranker.rank(graph.formula(_DIGIT, x=number, shift=shift), places, kept, start)
        places = graph.load(graph.stored(order), kept, INT32)
        values = picked_along(graph, x, places, ranker.axis, kept)
    return _Ranks(values, places)
