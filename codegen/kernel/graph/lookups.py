"""Gathers, as loads whose views have indices; scatters; and lists that the host works out."""

import struct
from collections.abc import Callable

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.host.shapes.plain import DIMS, INT
from opsmith.codegen.host.shapes.translate import listed_arguments
from opsmith.codegen.kernel.graph import placing
from opsmith.codegen.kernel.graph.ir import Graph, ordered
from opsmith.codegen.kernel.graph.moves import GATHERS
from opsmith.codegen.kernel.graph.placing import Shaped
from opsmith.codegen.kernel.graph.reductions import reduced
from opsmith.codegen.kernel.select.vectors import BOOL, DOUBLE, FLOAT, INT32, INT64, integer_type
from opsmith.registry.common.limits import KERNEL_LIST, KERNEL_RANK
from opsmith.registry.compute import Node, Value
from opsmith.registry.compute.primitive import widened
from opsmith.registry.datatypes.dtypes import DTYPES, DType

Operands = Callable[[Node], Node]  # gives the value of one of the program's tensors

_AS_INDEX = """
held = minimum(i, 2**63 - 1) if i.dtype == uint64 else i
convert(held, int32 if i.dtype.bits < 32 else int64)
"""
_INSIDE = """
size = length if i.dtype == int32 else convert(length, int64)
maximum(minimum(i, size - 1), 0) if mode == 'clip' else i % size if mode == 'wrap' else i
"""


def take(graph: Graph, value: Operands, node: Node) -> Shaped:
    host, (x, indices, axis, batch, mode) = graph.host, node.args
    table = value(x)
    if axis is None:
        flat = host.expr((host.call("Product", graph.shape(table), type=INT),))
        table, axis, batch = placing.settled(graph, Shaped(table, flat, True)), 0, 0
    if mode not in ("raise", "clip", "wrap") and not _keeps_zeros(table):
        table = graph.load(graph.stored(table), graph.shape(table), table.dtype)
    places = _as_index(graph, value(indices))
    if mode not in ("raise", "zero"):
        length = graph.number(host.call("At", graph.shape(table), axis, type=INT))
        places = graph.formula(_INSIDE, i=places, length=length, mode=mode)
    picker = "PickedFrom", _view_of(graph, places), axis, batch
    return placing.plain(graph, placing.moved(graph, table, host.expr(node), *picker))


def take_along_axis(graph: Graph, value: Operands, node: Node) -> Shaped:
    x, indices, axis = node.args
    shape = graph.host.expr(node)
    return placing.plain(graph, picked_along(graph, value(x), value(indices), axis, shape))


def picked_along(graph: Graph, x: Node, indices: Node, axis: Value, shape: HostExpr) -> Node:
    view = _view_of(graph, _as_index(graph, indices))
    return placing.moved(graph, x, shape, "PickedAlong", view, axis)


def put_along_axis(graph: Graph, value: Operands, node: Node) -> Shaped:
    """Plain updates move as bits. Those that are combined are held in 32 bits or more."""
    x, indices, updates, axis, reduction = node.args
    dtype, shape = node.dtype, graph.shape(value(x))
    is_plain = reduction == "none" and dtype.bits >= 8
    held = integer_type("uint", dtype.bits) if is_plain else _combined_as(dtype)
    change = graph.reinterpreted if is_plain else graph.converted
    base, places = change(value(x), held), _as_index(graph, value(indices))
    operands = (graph.load(_view_of(graph, it), graph.shape(it), it.dtype) for it in (base, places))
    core = graph.node(
        "scatter", held, reduction, change(value(updates), held), axis, shape, *operands
    )
    graph.names.setdefault(core, "updated")
    result = graph.load(graph.stored(core), shape, held)
    if dtype.is_float and not is_plain:
        return placing.plain(graph, graph.apply("cast", result, dtype))
    return placing.plain(graph, change(result, dtype))


def ravel_index(graph: Graph, value: Operands, node: Node) -> Shaped:
    host, (indices, shape) = graph.host, listed_arguments(node)
    lists = host.expr(shape), host.call("DenseStrides", shape)
    sizes, strides = (_listed(graph, it, INT64, 4 * KERNEL_RANK) for it in lists)
    graph.names.setdefault(sizes, "sizes")
    graph.names.setdefault(strides, "strides")
    places = graph.converted(value(indices), INT64)
    terms = graph.formula(
        "where(i < 0, i + sizes, i) * strides", i=places, sizes=sizes, strides=strides
    )
    return Shaped(reduced(graph, "sum", terms, host.expr((-1,))), host.expr(node), dropped=(-1,))


def array(graph: Graph, numbers: HostExpr, dtype: DType) -> Node:
    """A list whose length comes with the call."""
    if numbers.type == DIMS and (dtype.is_integer or dtype is DOUBLE):
        carrier = INT32 if dtype.bits <= 32 else INT64
    else:
        carrier, numbers = FLOAT, graph.host.call("FloatCodes", numbers)
    return graph.converted(_listed(graph, numbers, carrier, KERNEL_LIST), dtype)


def written_array(graph: Graph, numbers: tuple[Value, ...], dtype: DType) -> Node | None:
    """A flat list that is written out, if the tiling data can hold its elements as they are."""
    host = graph.host
    if dtype is FLOAT and all(type(it) is float and abs(it) < 2.0**127 for it in numbers):
        codes = host.expr(
            struct.unpack(f"{len(numbers)}i", struct.pack(f"{len(numbers)}f", *numbers))
        )
    elif all(map(_is_int64, numbers)) and dtype in (FLOAT, INT32, INT64):
        codes = host.call("FloatCodes", numbers) if dtype is FLOAT else host.expr(numbers)
    else:
        return None
    view = _listed(graph, codes, dtype, len(numbers)).args[0]
    return graph.load(view, host.expr((len(numbers),)), dtype)


def _is_int64(number: Value) -> bool:
    return (
        number.type == "int"
        if isinstance(number, Node)
        else type(number) is int and abs(number) < 2**63
    )


def in_memory(graph: Graph, view: Node) -> Node:
    """A view without indices, for what only follows strides."""
    calls = (it for it in ordered([view], lambda it: it.op == "stored") if it.op == "call")
    if all(call.args[0] not in GATHERS for call in calls):
        return view
    return graph.call("InMemory", view.dtype, graph.host.plan, view)


def _listed(graph: Graph, numbers: HostExpr, dtype: DType, most: int) -> Node:
    """A load of at most `most` integers, or of the floats that have them as their bits."""
    host = graph.host
    view = graph.call("Listed", dtype, host.plan, numbers, dtype.bits, most)
    return graph.load(view, host.expr((host.call("Count", numbers, type=INT),)), dtype)


def _as_index(graph: Graph, indices: Node) -> Node:
    """The kernel reads int32 and int64."""
    if indices.op == "full_like":
        return graph.widened(_as_index(graph, indices.args[1]), graph.shape(indices))
    if indices.op in ("cast", "convert") and (indices.args[0].dtype, indices.dtype) == (
        INT32,
        INT64,
    ):
        narrow: Node = indices.args[0]
        return narrow
    return indices if indices.dtype in (INT32, INT64) else graph.formula(_AS_INDEX, i=indices)


def _view_of(graph: Graph, value: Node) -> Node:
    """A value that is broadcast is stored only once, so that one index can name a whole row."""
    if value.op != "full_like":
        return graph.stored(value)
    return graph.call("BroadcastTo", value.dtype, graph.stored(value.args[1]), graph.shape(value))


def _keeps_zeros(value: Node) -> bool:
    """Whether it is a load, or conversions of one that make zero bits of zero bits."""
    while value.op in ("cast", "convert") and value.dtype is not DTYPES["float8_e8m0"]:
        value = value.args[0]
        if value.dtype is DTYPES["float8_e8m0"]:
            return False
    return value.op == "load"


def _combined_as(dtype: DType) -> DType:
    if dtype is BOOL:
        return FLOAT
    return INT32 if dtype.is_integer and dtype.bits < 32 else widened(dtype)
