"""Rewrites a row's program so that data moves only in loads and stores."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from opsmith.codegen.cpp.expressions import HostExpr, HostOp, Unprintable
from opsmith.codegen.host.shapes import rules
from opsmith.codegen.host.shapes.members import is_derived
from opsmith.codegen.host.shapes.plain import DIMS, INT
from opsmith.codegen.host.shapes.translate import listed_arguments, undecided_kind
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.graph import lookups, placing, sorts, windows
from opsmith.codegen.kernel.graph.concats import Concats
from opsmith.codegen.kernel.graph.ir import Delivery, Graph, formula_of
from opsmith.codegen.kernel.graph.moves import MOVES
from opsmith.codegen.kernel.graph.placing import Shaped
from opsmith.codegen.kernel.graph.ports import Ports
from opsmith.codegen.kernel.graph.products import PRODUCTS, CubeDtypes, Products
from opsmith.codegen.kernel.graph.reductions import REDUCTIONS, SCANS, from_end, reduced, scanned
from opsmith.codegen.kernel.select.graph import is_reshape, operands_of, tensors_of
from opsmith.codegen.kernel.select.vectors import (
    BOOL,
    FLOAT,
    HALF,
    INT32,
    INT64,
    integer_type,
    is_scalar_type,
)
from opsmith.codegen.target import Parameter
from opsmith.registry.compute import PRIMITIVES, Node, Program, Value, is_tensor
from opsmith.registry.datatypes.dtypes import DType

_LOWERINGS: dict[str, Callable[[Graph, lookups.Operands, Node], Shaped]] = {
    "take": lookups.take,
    "take_along_axis": lookups.take_along_axis,
    "put_along_axis": lookups.put_along_axis,
    "ravel_index": lookups.ravel_index,
    "max_pool": windows.max_pool,
    "avg_pool": windows.avg_pool,
}


class Indexer:
    def __init__(self, graph: Graph, ports: Ports, program: Program, cube: CubeDtypes) -> None:
        self.blockers: list[tuple[Node, str]] = []
        self.origins: dict[Node, Node] = {}  # the program's node that each new one is for
        self._graph, self._host, self._ports, self._program = graph, graph.host, ports, program
        self._done: dict[Node, Shaped] = {}
        self._concats = Concats(graph)
        self.products = Products(graph, cube, self._shaped)

    def deliveries(self, output: Parameter, result: Value) -> Iterator[Delivery]:
        host, deliver = self._host, partial(self._ports.delivery, output)
        if isinstance(result, tuple):
            for position, member in enumerate(result):
                yield deliver(self._shaped(member), host.expr(position))
        elif result.is_list:
            variable, member = host.each_member(result)
            yield deliver(self._shaped(member), variable)
        elif any(it.op == "to_format" for it in tensors_of([result])):
            stored = host.call("StoredDims", host.ask(output, "Shape"))
            yield Delivery(output, self._reformatted(output, result), stored)
        elif self._has_placeholder(result):
            view = self._either_view(result)
            load = self._graph.load(view, host.expr(result), result.dtype)
            yield deliver(placing.plain(self._graph, load), None)
        else:
            yield deliver(self._by_parts(output, result), None)

    def _has_placeholder(self, node: Node) -> bool:
        """Whether it is like `y if wanted else zeros([1])`, whose `y` is best stored as it is."""
        if node.op != "choose" or None in node.args or self._ports.keeps_layout:
            return False
        values = (self._shaped(side).value for side in _live_sides(node))
        return any(self._graph.is_zeros(it) for it in values)

    def _either_view(self, choice: Node) -> Node:
        sides = [self._view(it) for it in _live_sides(choice)]
        if len(sides) == 1:
            return sides[0]
        return self._graph.node("choose", choice.dtype, choice.args[0], *sides)

    def _by_parts(self, output: Parameter, result: Node) -> Shaped:
        shaped = self._shaped(result)
        value = self._concats.by_parts(shaped.value, f"{output.name}Part")
        for node in tensors_of([value], known=self.origins):
            self.origins[node] = self.origins.get(self._concats.sources.get(node, node), result)
        return shaped._replace(value=value)

    def _reformatted(self, output: Parameter, node: Node) -> Node:
        if node.op == "to_format":
            return self._ports.reformatted(output, *node.args)
        if node.op != "choose":
            return self._ports.delivery(output, self._shaped(node), None).view
        sides = [self._reformatted(output, it) for it in _live_sides(node)]
        if len(sides) == 1:
            return sides[0]
        return self._graph.node("choose", node.dtype, node.args[0], *sides)

    def _shaped(self, root: Node) -> Shaped:
        """What cannot be lowered is noted and passed over, so that all of it is found at once."""
        graph = self._graph
        for node in tensors_of([root], known=self._done):
            if node.is_list or node.op == "unsupported" or node in self._done:
                continue
            try:
                shaped = self._for_each_kind(node, node.args)
            except (Unlowerable, Unprintable) as reason:
                self.blockers.append((node, str(reason)))
                unknown = graph.call("Absent", node.dtype, len(self.blockers))
                shaped = placing.plain(graph, graph.load(unknown, self._host.expr(()), node.dtype))
            self._done[node] = shaped
            if node in self._program.names:
                self._name(shaped, self._program.names[node])
            self.origins |= dict.fromkeys(tensors_of([shaped.value], known=self.origins), node)
        return self._done[root]

    def _name(self, shaped: Shaped, name: str) -> None:
        """Hands a name of the YAML to a value, to its shape, and to a load that only it has."""
        graph, value = self._graph, shaped.value
        if shaped.shape.op is HostOp.CALL:
            self._host.names.setdefault(shaped.shape, f"{name}Shape")
        if value in self.origins:
            graph.names.setdefault(value, name)
            return
        loads = [it for it in formula_of(value) if it.op == "load"]
        if len(loads) == 1 and loads[0] not in self.origins:
            graph.names[loads[0]] = f"{name}In"
        graph.names[value] = name

    def _value(self, node: Node) -> Node:
        return placing.settled(self._graph, self._shaped(node))

    def _view(self, node: Node) -> Node:
        return placing.view_of(self._graph, self._shaped(node))

    def _for_each_kind(self, node: Node, args: Sequence[Value]) -> Shaped:
        """An argument such as `0 if flag else None` makes a branch for each of its kinds."""
        place = None if node.op == "choose" else undecided_kind(args)
        if place is None:
            return self._rewritten(
                node if args is node.args else Node(node.op, (*args,), node.type)
            )
        condition, *kinds = args[place].args
        sides = (self._for_each_kind(node, [*args[:place], it, *args[place + 1 :]]) for it in kinds)
        return self._choice(condition, *sides)

    def _rewritten(self, node: Node) -> Shaped:
        graph, host, op = self._graph, self._host, node.op
        makers: dict[str, Callable[[Node], Node]] = {
            "input": lambda it: self._ports.input(it.args[0]),
            "scalar": lambda it: graph.node("scalar", it.dtype, *it.args),
            "full_like": lambda it: graph.widened(self._value(it.args[1]), self._full_shape(it)),
            "broadcast_to": lambda it: graph.widened(self._value(it.args[0]), host.expr(it)),
            "arange": self._arange,
            "array": self._array,
            "pad": self._pad,
            **dict.fromkeys(("concat", "stack"), self._joined),
            **dict.fromkeys(("tril", "triu"), self._triangle),
            **dict.fromkeys(
                SCANS, lambda it: scanned(graph, op, self._value(it.args[0]), it.args[1])
            ),
        }
        if op in makers:
            return placing.plain(graph, makers[op](node))
        if op == "choose":
            sides = [self._shaped(side) for side in _live_sides(node)]
            return sides[0] if len(sides) == 1 else self._choice(node.args[0], *sides)
        if op == "index":
            return self._member(node)
        if is_reshape(node):
            return self._reshaped(node)
        if ranks := sorts.lowered(graph, self._value, node):
            return placing.plain(graph, ranks)
        if op in _LOWERINGS:
            return _LOWERINGS[op](graph, self._value, node)
        if op in MOVES:
            value, shape = self._value(node.args[0]), host.expr(node)
            move = MOVES[op](host, shape, graph.shape(value), *listed_arguments(node)[1:])
            return placing.plain(graph, placing.moved(graph, value, shape, *move))
        if op in PRODUCTS:
            return self.products.lowered(node)
        if op in REDUCTIONS:
            return self._reduced(node)
        if PRIMITIVES[op].elementwise:
            return self._elementwise(node)
        raise Unlowerable(f"{op} is not lowered")

    def _full_shape(self, node: Node) -> HostExpr:
        if not self._ports.compared:
            return self._host.expr(node)
        return self._host.broadcast([self._graph.shape(self._value(it)) for it in node.args])

    def _elementwise(self, node: Node) -> Shaped:
        """Operands that wait for the same reshape go on waiting."""
        graph = self._graph
        operands = {it: self._shaped(it) for it in operands_of(node)}
        tensors = [it for it in operands.values() if it.value.op != "scalar" or it.shape.args]
        if len({(graph.shape(it.value), it.shape) for it in tensors}) == 1:
            values = {it: shaped.value for it, shaped in operands.items()}
            model = max(tensors, key=lambda it: it.regroups)
        else:
            values, model = {it: self._value(it) for it in operands}, None
        args = [values[it] if is_tensor(it) else it for it in node.args]
        if node.op == "view":
            value = graph.reinterpreted(args[0], node.dtype)
        elif node.op == "cast" and _is_widened_index(args[0]) and node.dtype is INT32:
            value = args[0].args[0]
        else:
            value = graph.node(node.op, node.dtype, *args)
        return model._replace(value=value) if model else placing.plain(graph, value)

    def _choice(self, condition: Node, *sides: Shaped) -> Shaped:
        graph, host = self._graph, self._host
        a, b = (side.value for side in sides)
        test = host.expr(condition)
        if a is b:
            shape = host.exprs.choice(test, *(side.shape for side in sides))
            return Shaped(a, shape, any(side.regroups for side in sides))
        a, b = (_loadable(graph, placing.settled(graph, side)) for side in sides)
        chosen = _one_load(graph, condition, a, b)
        return placing.plain(graph, chosen or graph.node("choose", a.dtype, condition, a, b))

    def _reshaped(self, node: Node) -> Shaped:
        inner, how = self._shaped(node.args[0]), node.args[1]
        restores = {"expand_dims": how, "subscript": (-1,) if how == (..., None) else None}
        if inner.dropped is not None and restores.get(node.op) == inner.dropped:
            return placing.plain(self._graph, inner.value)
        is_like = node.op == "reshape" and isinstance(how, Node) and how.op == "shape"
        shape = self._host.expr(how.args[0] if is_like else node)
        return Shaped(inner.value, shape, inner.regroups or node.op == "reshape")

    def _reduced(self, node: Node) -> Shaped:
        graph, host = self._graph, self._host
        terms, (_, axes, keepdims) = self._value(node.args[0]), listed_arguments(node)
        if axes is not None and host.expr(axes).type != DIMS:
            axes = (axes,)
        folded = (
            host.call("EveryAxis") if axes is None else from_end(graph, axes, graph.shape(terms))
        )
        total = reduced(graph, node.op, terms, folded)
        if keepdims is True:
            return placing.plain(graph, total)
        return Shaped(total, host.expr(node), dropped=axes if keepdims is False else None)

    def _member(self, node: Node) -> Shaped:
        graph, host = self._graph, self._host
        tensors, position = node.args
        if is_derived(tensors):
            return self._shaped(host.members.at(tensors, position))
        shape, at = host.expr(node), host.expr(position)
        if isinstance(tensors, tuple):
            view = graph.call("At", node.dtype, self._views(tensors), at)
            return placing.plain(graph, graph.load(view, shape, node.dtype))
        if tensors.op == "input":
            return placing.plain(graph, self._ports.member(tensors.args[0], at))
        whole, sections, axis, sizes = tensors.args
        if sizes is None and host.expr(sections).type != INT:
            move = "CutOf", host.expr(sections), axis, at
        else:
            move = "PartOf", host.expr(tensors), axis, at
        if host.expr(tensors).calls("SplitEvenly"):  # one shape for all, so that stages can merge
            shape = host.call("At", host.expr(tensors), 0)
        return placing.plain(graph, placing.moved(graph, self._value(whole), shape, *move))

    def _views(self, tensors: Value) -> Node:
        if isinstance(tensors, tuple):
            return self._graph.node("views", tensors[0].dtype, *map(self._view, tensors))
        variable, member = self._host.each_member(tensors)
        return self._graph.node("each", tensors.dtype, variable, self._view(member))

    def _joined(self, node: Node) -> Node:
        graph, shape = self._graph, self._host.expr(node)
        function = "Joined" if node.op == "concat" else "Piled"
        parts, axis = self._views(node.args[0]), node.args[1]
        view = graph.call(function, node.dtype, graph.host.plan, parts, shape, axis)
        load = graph.load(view, shape, node.dtype)
        if node.op == "concat" and isinstance(node.args[0], tuple):
            self._concats.add(load, [self._value(it) for it in node.args[0]], axis)
        return load

    def _pad(self, node: Node) -> Node:
        graph, host = self._graph, self._host
        x, widths, mode, fill, axes = listed_arguments(node)
        shape, borders = host.expr(node), rules.pad_borders(host, x, widths, axes)
        args = host.plan, self._view(x), *borders, mode, self._view(fill)
        return graph.load(graph.call("PaddedWith", node.dtype, *args), shape, node.dtype)

    def _triangle(self, node: Node) -> Node:
        graph, dtype = self._graph, node.dtype
        value = self._value(node.args[0])
        shape = graph.shape(value)
        heights = graph.call("AboveDiagonal", INT32, shape, node.args[1])
        above = graph.load(graph.call("BroadcastTo", INT32, heights, shape), shape, INT32)
        graph.names.setdefault(above, "aboveDiagonal")
        test = "less_equal" if node.op == "tril" else "greater_equal"
        is_kept = graph.apply(test, graph.converted(above, FLOAT), 0)
        kept = graph.apply("where", is_kept, graph.reinterpreted(value, _selectable(dtype)), 0)
        return graph.reinterpreted(kept, dtype)

    def _arange(self, node: Node) -> Node:
        graph, host = self._graph, self._host
        start, stop, step, dtype = node.args
        start, shape = 0 if stop is None else start, host.expr(node)
        value = graph.load(graph.call("Positions", INT32, shape, (1,), 0), shape, INT32)
        graph.names.setdefault(value, "positions")
        is_whole = all(host.expr(it).type == INT for it in (start, step))
        if (start, step) != (0, 1) or not is_whole:
            is_short = dtype.is_integer and dtype.bits <= 32
            wide = FLOAT if not is_whole else INT32 if is_short else INT64
            scaled = graph.apply("multiply", graph.converted(value, wide), step)
            value = graph.apply("add", scaled, start)
        return graph.converted(value, dtype)

    def _array(self, node: Node) -> Node:
        graph, (values, dtype) = self._graph, node.args
        if not isinstance(values, tuple):
            if self._host.expr(node).args:
                return lookups.array(graph, self._host.expr(values), dtype)
            return graph.node("scalar", dtype, values)
        if not values:
            return graph.widened(graph.node("scalar", dtype, 0), self._host.expr(node))
        if listed := lookups.written_array(graph, values, dtype):
            return listed
        parts = (
            graph.builder.node("array", (it, dtype), dtype, shape=_nested(it)) for it in values
        )
        return self._joined(Node("stack", (tuple(parts), 0), dtype))


def _live_sides(choice: Node) -> list[Node]:
    if None in choice.args:
        raise Unlowerable("a tensor may be None")
    return [side for side in choice.args[1:] if side.op != "unsupported"]


def _one_load(graph: Graph, condition: Node, a: Node, b: Node) -> Node | None:
    """A choice between loads, which may be converted alike, as one load whose view is chosen."""
    if a.op == b.op == "load":
        view = graph.node("choose", a.dtype, condition, a.args[0], b.args[0])
        shape = graph.host.exprs.choice(graph.host.expr(condition), graph.shape(a), graph.shape(b))
        return graph.load(view, shape, a.dtype)
    is_alike = a.op == b.op and a.op in ("cast", "convert") and a.args[1:] == b.args[1:]
    if is_alike and a.args[0].dtype is b.args[0].dtype:
        load = _one_load(graph, condition, a.args[0], b.args[0])
        return load and graph.node(a.op, a.dtype, load, *a.args[1:])
    return None


def _loadable(graph: Graph, value: Node) -> Node:
    """A zero of a dtype that a kernel has no scalars of is loaded, as bits."""
    if value.op == "scalar" and not is_scalar_type(value.dtype):
        view = graph.stored(value)
        return value if view.op == "stored" else graph.load(view, graph.shape(value), value.dtype)
    return value


def _is_widened_index(value: Node) -> bool:
    return value.op == "convert" and value.dtype is INT64 and value.args[0].dtype is INT32


def _selectable(dtype: DType) -> DType:
    """A dtype of the same width for which zero has no bit set, and that Select may take."""
    return dtype if dtype in (BOOL, HALF, FLOAT) else integer_type("int", dtype.bits)


def _nested(values: Value) -> tuple[int, ...]:
    return (len(values), *(_nested(values[0]) if values else ())) if type(values) is tuple else ()
