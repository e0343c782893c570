"""How each function that moves one tensor calls its twin in planner/.

A function here takes the result's shape, the operand's, and then the primitive's other arguments.
It gives the twin's name and what follows the view among its arguments.
"""

from collections.abc import Callable
from typing import TypeAlias

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.host.shapes import rules
from opsmith.codegen.host.shapes.plain import INT
from opsmith.codegen.kernel.graph.host import TilingExprBuilder
from opsmith.registry.compute import Value

Move: TypeAlias = tuple[Value, ...]

# These may copy through the workspace, so they take the plan first. Each has its most jobs.
COPYING = {
    "Regrouped": 1,
    "TiledTo": 1,
    "Blocked": 6,
    "Unblocked": 1,
    "Windowed": 14,
    "PickedFrom": 2,
    "PickedAlong": 2,
    "InMemory": 1,
    "Listed": 1,
    "Filters": 1,
    "TurnedFilters": 1,
    "AddScatter": 2,
    "AddProduct": 2,
    "AddAttention": 3,
}
GATHERS = ("PickedFrom", "PickedAlong")
UNBOUNDED = ("RepeatedBy", "PaddedWith", "Joined", "Piled", "Patches", "SpreadPatches")


def _axes_of(host: TilingExprBuilder, shape: HostExpr) -> HostExpr:
    return host.call("Range", 0, host.call("Count", shape, type=INT))


def _transpose(host: TilingExprBuilder, _: HostExpr, own: HostExpr, axes: Value) -> Move:
    backwards = rules.RULES["transpose"](host, _axes_of(host, own), None)
    return "Permuted", backwards if axes is None else axes


def _permutation(function: str) -> Callable[..., Move]:
    return lambda host, _, own, *axes: ("Permuted", host.call(function, _axes_of(host, own), *axes))


def _flip(host: TilingExprBuilder, _: HostExpr, own: HostExpr, axes: Value) -> Move:
    return "Flipped", _axes_of(host, own) if axes is None else axes


def _slice(
    host: TilingExprBuilder,
    shape: HostExpr,
    _own: HostExpr,
    start: Value,
    _stop: Value,
    step: Value,
    axes: Value,
    _size: Value,
) -> Move:
    ones = host.call("Repeated", (1,), host.call("Count", start, type=INT))
    every = _axes_of(host, host.expr(start))
    return "SliceOf", shape, start, ones if step is None else step, every if axes is None else axes


MOVES: dict[str, Callable[..., Move]] = {
    "transpose": _transpose,
    "swapaxes": _permutation("Swapped"),
    "moveaxis": _permutation("Moved"),
    "flip": _flip,
    "slice": _slice,
    "subscript": lambda _host, shape, _own, key: ("Subscripted", shape, *rules.encoded(key)),
    "strided_slice": lambda _host, shape, _own, *encoding: ("Subscripted", shape, *encoding),
    "tile": lambda _host, shape, _own, _reps: ("TiledTo", shape),
    "repeat": lambda _host, shape, _own, repeats, axis: ("RepeatedBy", shape, repeats, axis),
}
