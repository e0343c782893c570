"""Views between a port's stored layout and the plain one that `compute:` sees."""

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.host.shapes.plain import INT
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.graph.ir import Graph, Size
from opsmith.codegen.target import Parameter
from opsmith.registry.compute import Node, Value
from opsmith.registry.datatypes.formats import UNBLOCKED
from opsmith.registry.datatypes.layout_shapes import BLOCKINGS, FRACTAL, Blocking, default_c0


def unblocked(graph: Graph, view: Node, parameter: Parameter, format: str) -> Node:
    host, blocking = graph.host, _blocking(format)
    shape = host.input_shape(parameter.port.name)
    blocks, order = _blocks(blocking, c0=0), _order(blocking)
    if blocking.is_matrix:
        return graph.call("Unblocked", view.dtype, host.plan, view, shape, blocks, order)
    own, rank = host.axis_names(parameter, blocking.plain), len(blocking.plain)
    cut = host.call("Transposed", shape, host.call("AxisOrder", own, blocking.plain, rank))
    plain = graph.call("Unblocked", view.dtype, host.plan, view, cut, blocks, order)
    back = host.call("AxisOrder", blocking.plain, own, rank)
    return graph.call("Permuted", view.dtype, plain, back)


def laid_out(graph: Graph, view: Node, shape: HostExpr, axes: HostExpr, format: str) -> Node:
    """A view in a format, from a plain one whose axes have the letters `axes`."""
    host = graph.host
    plain = format if format in UNBLOCKED else _blocking(format).plain
    if plain not in ("ND", "MN"):
        order = host.call("AxisOrder", axes, plain, host.call("Count", shape, type=INT))
        view = graph.call("Permuted", view.dtype, view, order)
    if format in UNBLOCKED:
        return view
    blocks = _blocks(BLOCKINGS[format], Size("c0", default_c0(view.dtype, format)))
    return graph.call("Blocked", view.dtype, host.plan, view, blocks, _order(BLOCKINGS[format]))


def _blocking(format: str) -> Blocking:
    if format not in BLOCKINGS:
        raise Unlowerable(f"the {format} layout is not known")
    return BLOCKINGS[format]


def _blocks(blocking: Blocking, c0: Value) -> tuple[Value, ...]:
    sizes = {"C0": c0, "N0": FRACTAL}
    return tuple(sizes.get(blocking.split.get(axis, ""), 1) for axis in blocking.plain)


def _order(blocking: Blocking) -> tuple[int, ...]:
    """The stored order of the halves, counted from the end, when every axis is cut in two."""
    halves = [it for axis in blocking.plain for it in (axis, blocking.split.get(axis, f"{axis}1"))]
    stored = [part for parts in blocking.axes for part in parts]
    stored[:0] = [half for half in halves if half not in stored]
    return tuple(halves.index(half) - len(halves) for half in stored)
