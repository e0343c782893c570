"""A row's program once data movement is out of its formulas.

Values are the language's elementwise nodes, `scalar` and `choose`, over these:

    load(view, shape)                   a tensor's elements, as the view orders them
    full_like(shape, value)             a value, broadcast
    reduce(combiner, terms, axes)       keeps its dimensions; the axes count from the end
    product(left, right, axes, shape)   the cube's sums, as products.py says
    attention(...)                      two such products around a softmax, as attention.py says

A stage may also have one *core*, whose first four arguments are alike:

    scan(combiner, terms, axes, shape)
    rank(payloads, keys, axes, shape, first)    sorted keys from `first` on, with payload(rank)
    window(combiner, terms, None, shape)        the terms have the axes of planner/window_tasks.h
    scatter(reduction, updates, axis, shape, base, indices)

Ranks and axes come with the call, so a view is not strides but how the host finds them:

    call(function, *arguments)          one of planner/views.h and planner/movement.h
    stored(value)                       where a stage has put a value
    choose(condition, a, b)
    views(*members), each(member, view) a list
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr, HostOp
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.graph.coverage import Coverage
from opsmith.codegen.kernel.graph.host import TilingExprBuilder
from opsmith.codegen.kernel.select.expansions import expand
from opsmith.codegen.kernel.select.graph import operands_of, tensors_of
from opsmith.codegen.kernel.select.vectors import FLOAT, INT32
from opsmith.codegen.target import Parameter
from opsmith.registry.compute import Node, Value
from opsmith.registry.compute.builder import Builder
from opsmith.registry.datatypes.dtypes import DType

CORES = ("scan", "rank", "window", "scatter")


class Size(NamedTuple):
    """An argument of a view that may differ between rows, such as a dtype's bits."""

    label: str
    value: int


class Delivery(NamedTuple):
    """What an output gets."""

    parameter: Parameter
    view: Node
    shape: HostExpr
    member: HostExpr | None = None  # of a list: a constant, or the variable of a loop


class Graph:
    def __init__(self, host: TilingExprBuilder) -> None:
        self.host, self.coverage = host, Coverage(host)
        self.names: dict[Node, str] = {}  # as the YAML calls them
        self.builder = Builder({}, strict=False)
        self._shapes: dict[Node, HostExpr] = {}
        self._loops: dict[Node, frozenset[HostExpr]] = {}
        self._expr_loops: dict[HostExpr, frozenset[HostExpr]] = {}

    def node(self, op: str, dtype: DType | str, *args: Value) -> Node:
        return self.builder.node(op, args, dtype)

    def apply(self, name: str, *args: Value) -> Node:
        node: Node = self.builder.apply(name, *args)
        return self.reinterpreted(*node.args) if node.op == "view" else node

    def formula(self, text: str, **names: Value) -> Node:
        """A value from lines of the language."""
        return expand(self.builder, text, FLOAT, names)

    def converted(self, value: Node, dtype: DType) -> Node:
        if value.dtype is dtype:
            return value
        return self.apply("convert", value, dtype, None, False, False)

    def reinterpreted(self, value: Node, dtype: DType) -> Node:
        """The same bits as another dtype."""
        if value.op == "load":
            return self.node("load", dtype, *value.args)
        value = value.args[0] if value.op == "view" else value
        return value if value.dtype is dtype else self.node("view", dtype, value, dtype)

    def scalar(self, value: HostExpr, dtype: DType) -> Node:
        return self.node("scalar", dtype, self.node("host", "int", value))

    def number(self, value: HostExpr) -> Node:
        """A count as an int32. Unlike a scalar, it may differ between the members of a list."""
        none = self.host.expr(())
        return self.load(self.call("Positions", INT32, none, none, value), none, INT32)

    def call(self, function: str, dtype: DType, *args: Value) -> Node:
        return self.node("call", dtype, function, *args)

    def load(self, view: Node, shape: HostExpr, dtype: DType) -> Node:
        return self.node("load", dtype, view, shape)

    def widened(self, value: Node, shape: HostExpr) -> Node:
        """A value with a shape that its own broadcasts to."""
        if self.shape(value) is shape:
            return value
        if value.op == "load":
            view = self.call("BroadcastTo", value.dtype, value.args[0], shape)
            return self.load(view, shape, value.dtype)
        bare = value.args[1] if value.op == "full_like" else value
        return self.node("full_like", value.dtype, shape, bare)

    def stored(self, value: Node) -> Node:
        """A view of a value. Unless memory already holds it, a stage will have to put it there."""
        value = value.args[0] if value.op == "view" else value
        if value.op == "load":
            view: Node = value.args[0]
            return view
        if self.is_zeros(value):
            zeros = self.call("Zeros", value.dtype, Size("zeroBits", value.dtype.bits))
            return self.call("BroadcastTo", value.dtype, zeros, self.shape(value))
        return self.node("stored", value.dtype, value)

    def is_zeros(self, value: Node) -> bool:
        bare = value.args[1] if value.op == "full_like" else value
        return bare.op == "scalar" and repr(bare.args[0]) in ("0", "0.0", "False")

    def shape(self, value: Node) -> HostExpr:
        if value not in self._shapes:
            for node in ordered([value], lambda it: it.op == "load" or it in self._shapes):
                if node not in self._shapes:
                    self._shapes[node] = self._shape(node)
        return self._shapes[value]

    def loop(self, node: Node) -> HostExpr | None:
        """The variable that runs over a list, if the node is made once for each member."""
        for it in tensors_of([node], known=self._loops):
            found = frozenset().union(*map(self._variables, it.args))
            self._loops[it] = found - {it.args[0]} if it.op == "each" else found
        if len(self._loops[node]) > 1:
            raise Unlowerable("it pairs the members of lists that may differ in length")
        return next(iter(self._loops[node]), None)

    def _variables(self, arg: Value) -> frozenset[HostExpr]:
        if not isinstance(arg, HostExpr):
            return self._loops.get(arg, frozenset()) if isinstance(arg, Node) else frozenset()
        if arg not in self._expr_loops:
            parts = [{arg}] if arg.op is HostOp.MEMBER else map(self._variables, arg.args)
            found = frozenset[HostExpr]().union(*parts)
            self._expr_loops[arg] = found - {arg.args[1]} if arg.op is HostOp.EACH else found
        return self._expr_loops[arg]

    def _shape(self, node: Node) -> HostExpr:
        host, args = self.host, node.args
        match node.op:
            case "load":
                return host.expr(args[1])
            case "full_like":
                return host.expr(args[0])
            case "product" | "attention":
                return host.expr(args[-1])
            case "reduce":
                return kept_shape(host, self._shapes[args[1]], args[2])
        if node.op in CORES:
            return host.expr(args[3])
        shapes = [self._shapes[operand] for operand in operands_of(node)]
        if node.op == "choose":
            return host.exprs.choice(host.expr(args[0]), *shapes)
        return host.broadcast(shapes)


def kept_shape(host: TilingExprBuilder, shape: HostExpr, axes: HostExpr) -> HostExpr:
    if axes.calls("EveryAxis"):
        axes = host.call("Range", 0, host.call("Count", shape, type="int64_t"))
    return host.call("Reduce", shape, axes, True)


def ordered(roots: Iterable[Node], is_leaf: Callable[[Node], bool]) -> list[Node]:
    """What the roots need, each after its operands, down to the leaves and with them."""
    found: dict[Node, None] = {}
    pending = [(node, False) for node in reversed(list(roots))]
    while pending:
        node, is_ready = pending.pop()
        if is_ready or is_leaf(node):
            found[node] = None
        elif node not in found:
            pending.append((node, True))
            pending += [(operand, False) for operand in reversed(operands_of(node))]
    return list(found)


def is_anchor(node: Node) -> bool:
    """Whether an element of it depends on other elements, so that no view can pass through it."""
    return node.op == "reduce" or node.op in CORES


def formula_of(value: Node) -> list[Node]:
    """A value's nodes, down to its loads."""
    return ordered([value], lambda it: it.op == "load")
