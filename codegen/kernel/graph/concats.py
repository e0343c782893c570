"""An output that is a formula over a concat, as the concat of that formula over each part.

`x * cos + concat([-b, a]) * sin` then stores each half straight into the output, and nothing goes
through the workspace.
"""

from collections.abc import Sequence
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.host.shapes.plain import DIMS_LIST, INT
from opsmith.codegen.kernel.graph.ir import Graph, formula_of, is_anchor
from opsmith.codegen.kernel.graph.placing import copied
from opsmith.registry.compute import Node, Value

_MOST_PARTS = 4  # each gets a copy of the formula's code
_MOST_LOADS = 12


class _Concat(NamedTuple):
    parts: Sequence[Node]
    axis: HostExpr  # from the end


class Concats:
    def __init__(self, graph: Graph) -> None:
        self.sources: dict[Node, Node] = {}  # what each node of a part's formula is a copy of
        self._graph = graph
        self._concats: dict[Node, _Concat] = {}

    def add(self, load: Node, parts: Sequence[Node], axis: Value) -> None:
        host = self._graph.host
        if len(parts) > _MOST_PARTS or not all(map(self._is_plain, parts)):
            return
        if not (isinstance(axis, int) and axis < 0):
            axes = host.call("FromEnd", (axis,), self._graph.shape(load))
            axis = host.call("At", axes, 0, type=INT)
        self._concats[load] = _Concat(parts, host.expr(axis))

    def by_parts(self, value: Node, name: str) -> Node:
        """The same elements. A value that is no such formula is left as it is."""
        graph, host, nodes = self._graph, self._graph.host, formula_of(value)
        joined = [it for it in nodes if it in self._concats]
        if len(joined) != 1 or value in joined or not self._is_plain(value):
            return value
        (parts, axis), whole = self._concats[joined[0]], graph.shape(value)
        own_shapes = host.exprs.listed(DIMS_LIST, [graph.shape(it) for it in parts])
        shapes = host.call("BroadcastParts", own_shapes, whole, axis, type=DIMS_LIST)
        stored = []
        for number, part in enumerate(parts):
            shape = host.call("At", shapes, own_shapes.args.index(graph.shape(part)))
            loads = {joined[0]: part}
            for load in (it for it in nodes if it.op == "load" and it not in joined):
                view = graph.widened(load, whole).args[0]
                view = graph.call("PartOf", load.dtype, view, shapes, axis, number)
                loads[load] = graph.load(view, shape, load.dtype)
            copies = copied(graph, nodes, loads)
            self.sources |= {copy: node for node, copy in copies.items()}
            result = graph.widened(copies[value], shape)
            graph.names[result], host.names[shape] = name, f"{name}Shape"
            stored.append(graph.stored(result))
        views = graph.node("views", value.dtype, *stored)
        view = graph.call("Joined", value.dtype, host.plan, views, whole, axis)
        return graph.load(view, whole, value.dtype)

    def _is_plain(self, value: Node) -> bool:
        """Whether it is a short formula of whole bytes, which every call computes alike."""
        nodes = formula_of(value)
        loads = [it for it in nodes if it.op == "load"]
        return (
            len(loads) <= _MOST_LOADS
            and not any(it.op == "choose" or is_anchor(it) for it in nodes)
            and all(it.dtype.bits >= 8 for it in (value, *loads))
            and self._graph.loop(value) is None
        )
