"""Products and convolutions, as sums over the last axes of two factors that broadcast together.

    product(left, right, axes, shape)       on the cube; the factors are loads

Where the cube lacks the dtype, the same factors are multiplied and reduced on the vector unit.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.host.shapes.plain import INT
from opsmith.codegen.host.shapes.translate import listed_arguments
from opsmith.codegen.kernel.graph import placing, windows
from opsmith.codegen.kernel.graph.attention import Attended, attended
from opsmith.codegen.kernel.graph.ir import Graph
from opsmith.codegen.kernel.graph.lookups import in_memory
from opsmith.codegen.kernel.graph.narrowing import narrowed
from opsmith.codegen.kernel.graph.placing import Shaped
from opsmith.codegen.kernel.graph.reductions import reduced
from opsmith.codegen.kernel.select.vectors import FLOAT, INT32, INT64
from opsmith.registry.chips.model import Chip
from opsmith.registry.compute import Node, Span, Value
from opsmith.registry.compute.primitive import widened
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import holds

PRODUCTS = ("matmul", "conv", "conv_transpose")
_FLOAT8 = ("float8_e4m3fn", "float8_e5m2")  # which the cube multiplies by each other too
_FLOATS = (*_FLOAT8, "hifloat8", "float16", "bfloat16", "float32")  # the quickest first


class CubeDtypes(NamedTuple):
    """What a chip's cube takes."""

    factors: frozenset[DType]
    biases: frozenset[DType]  # besides float32

    @staticmethod
    def of(chip: Chip) -> "CubeDtypes":
        calls = "Mmad", "DataCopy to the bias table"
        return CubeDtypes(*(chip.instructions.get(it, frozenset()) for it in calls))

    def for_factors(self, result: DType, left: DType, right: DType) -> tuple[DType, DType] | None:
        """The dtypes in which it multiplies these exactly."""
        if {left.name, right.name} <= set(_FLOAT8) and {left, right} <= self.factors:
            return left, right
        names = ("int8",) if result.is_integer else _FLOATS if result.is_float else ()
        for dtype in map(DTYPES.__getitem__, names if result.bits <= 32 else ()):
            if dtype in self.factors and holds(dtype, left) and holds(dtype, right):
                return dtype, dtype
        return None


class Products:
    def __init__(self, graph: Graph, cube: CubeDtypes, shaped: Callable[[Node], Shaped]) -> None:
        self.is_used = False
        self._graph, self._host, self._cube, self._shaped = graph, graph.host, cube, shaped

    def lowered(self, node: Node) -> Shaped:
        """For one of PRODUCTS."""
        self.is_used = True
        graph = self._graph
        operands = [narrowed(graph, it) for it in node.args[:2]]
        dtypes = self._cube.for_factors(node.dtype, *(it.dtype for it in operands))
        if node.op == "conv" and (dtypes is None or self._is_depthwise(node)):
            return windows.conv(graph, self._value, node)
        pairs = zip(operands, dtypes or [it.dtype for it in operands], strict=True)
        a, b = (self._converted(*it) for it in pairs)
        mixed = self._attended(a, b) if dtypes and node.op == "matmul" else None
        if mixed and mixed.serves_every_call(graph):
            return placing.plain(graph, self._rounded(mixed.value, node))
        factors = self._of_matrices if node.op == "matmul" else partial(self._of_images, node)
        left, right, axes = factors(self._stored(a), self._stored(b))
        if dtypes is None:
            return self._on_vectors(node, left, right, axes)
        shape, dtype = self._host.expr(node), INT32 if node.dtype.is_integer else FLOAT
        product = graph.node("product", dtype, left, right, axes, shape)
        graph.names.setdefault(product, "sums")
        view = graph.stored(product)
        if node.op == "conv" and node.args[-1] != 1:
            folded = windows.conv(graph, self._value, Node(node.op, node.args, dtype)).value
            view = self._either(
                "SumsChannels", [node.args[1], node.args[-1]], view, graph.stored(folded)
            )
        if mixed:
            view = self._either("IsLastAxis", [mixed.axes], graph.stored(mixed.value), view)
        return placing.plain(graph, self._rounded(graph.load(view, shape, dtype), node))

    def _is_depthwise(self, node: Node) -> bool:
        """Whether every call has one channel to a group, which leaves the cube nothing to sum."""
        host, (x, filter, *_, groups) = self._host, node.args
        while filter.op == "cast":
            filter = filter.args[0]
        if filter.op == "subscript" and filter.args[1][:2] == (Span(), None):
            return True
        size = host.expr(groups).args[0] if host.expr(groups).calls("KnownSize") else None
        return size is host.call("At", x, 1, type=INT)

    def _either(self, test: str, args: Sequence[Value], *views: Node) -> Node:
        """The first of two views, in the calls for which a function of planner/ holds."""
        condition = self._graph.node("host", "bool", self._host.call(test, *args, type="bool"))
        return self._graph.node("choose", views[0].dtype, condition, *views)

    def _value(self, node: Node) -> Node:
        return placing.settled(self._graph, self._shaped(node))

    def _converted(self, operand: Node, dtype: DType) -> Shaped:
        shaped = self._shaped(operand)
        return shaped._replace(value=self._graph.converted(shaped.value, dtype))

    def _stored(self, shaped: Shaped) -> Node:
        graph = self._graph
        view = in_memory(graph, placing.view_of(graph, shaped))
        return graph.load(view, shaped.shape, shaped.value.dtype)

    def _attended(self, weights: Shaped, values: Shaped) -> Attended | None:
        if weights.shape is not self._graph.shape(weights.value):
            return None
        return attended(self._graph, weights.value, self._stored(values))

    def _of_images(self, node: Node, x: Node, filter: Node) -> tuple[Node, Node, HostExpr]:
        graph, host = self._graph, self._host
        *_, strides, pads, dilations, groups = listed_arguments(node)
        kernel, functions = graph.shape(filter), ("Patches", "Filters")
        if node.op == "conv_transpose":
            kernel = host.call("TurnedShape", kernel, groups)
            functions = "SpreadPatches", "TurnedFilters"
        left = host.call("PatchShape", node, kernel, groups)
        right = host.call("FilterShape", kernel, groups)
        steps = strides, pads, dilations
        patches = graph.call(functions[0], x.dtype, host.plan, x.args[0], left, *steps)
        filters = graph.call(functions[1], filter.dtype, host.plan, filter.args[0], right)
        depth = host.call(
            "FromEnd", host.call("Range", 1, host.call("Count", x.args[1], type=INT)), x.args[1]
        )
        return graph.load(patches, left, x.dtype), graph.load(filters, right, filter.dtype), depth

    def _of_matrices(self, a: Node, b: Node) -> tuple[Node, Node, HostExpr]:
        graph, host = self._graph, self._host
        shapes = graph.shape(a), graph.shape(b)
        left, right = host.call("LeftShape", *shapes), host.call("RightShape", *shapes)
        return (
            graph.load(graph.call("WithShape", a.dtype, a.args[0], left), left, a.dtype),
            graph.load(graph.call("AsRight", b.dtype, b.args[0], right), right, b.dtype),
            host.expr((-1,)),
        )

    def _on_vectors(self, node: Node, left: Node, right: Node, axes: HostExpr) -> Shaped:
        graph, dtype = self._graph, node.dtype
        wide = widened(dtype) if not dtype.is_integer else INT64 if dtype.bits == 64 else INT32
        terms = graph.apply("multiply", *(graph.converted(it, wide) for it in (left, right)))
        total = self._rounded(reduced(graph, "sum", terms, axes), node)
        return Shaped(total, self._host.expr(node), regroups=True)

    def _rounded(self, sums: Node, node: Node) -> Node:
        if node.dtype.is_integer:
            return self._graph.converted(sums, node.dtype)
        return self._graph.apply("cast", sums, node.dtype)
