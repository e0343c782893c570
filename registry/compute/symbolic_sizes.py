"""The outputs' shapes for sizes that are symbols, such as PyTorch's SymInt.

A symbol has an integer's arithmetic. Comparing it, or taking its `__index__`, makes its owner
assume the answer. So only what the shapes depend on is evaluated, and a symbol is turned into a
number only for a function that needs one.
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from opsmith.registry.compute import nn
from opsmith.registry.compute.ir import Node, Program, Span, Value, is_tensor
from opsmith.registry.compute.shapes import UNKNOWN, Undecided
from opsmith.registry.compute.table import PRIMITIVES

# The plain functions that keep a symbol as one.
_ON_SYMBOLS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "floor_divide": operator.floordiv,
    "mod": operator.mod,
    "negative": operator.neg,
    "maximum": max,
    "minimum": min,
    "equal": lambda a, b: bool(a == b),
    "not_equal": lambda a, b: bool(a != b),
    "less": lambda a, b: bool(a < b),
    "less_equal": lambda a, b: bool(a <= b),
    "greater": lambda a, b: bool(a > b),
    "greater_equal": lambda a, b: bool(a >= b),
    "sum": lambda members, *_: sum(members),
    "prod": lambda members, *_: math.prod(members),
    "same_pads": nn.same_pads,
}
_ON_LISTS: dict[str, Callable[..., Any]] = {
    "index": operator.getitem,
    "span": lambda members, *bounds: members[slice(*bounds)],
    "len": len,
    "tuple": tuple,
}


class _Needs(Exception):
    """Its argument is a node to evaluate first. A long formula would overflow Python's stack."""


def output_shapes(program: Program, inputs: Mapping[str, Any]) -> list[Any]:
    """For each output a shape, a tuple of them or None, as `inputs` has for each input.

    `program` was specialised with -1 for each symbol. A size that an input's values decide is
    UNKNOWN, and Undecided is raised if a rank or the length of a list is.
    """
    values: dict[Node, Any] = {}

    def value(item: Value) -> Any:
        if isinstance(item, tuple):
            members = map(value, item)
            return Span(*members) if isinstance(item, Span) else tuple(members)
        if isinstance(item, Node) and item not in values:
            raise _Needs(item)
        return values[item] if isinstance(item, Node) else item

    pending: list[Node] = []
    while True:
        try:
            if not pending:
                return list(value(program.outputs))
            values[pending[-1]] = _evaluate(pending[-1], value, inputs)
            pending.pop()
        except _Needs as needs:
            pending.append(needs.args[0])


def _evaluate(node: Node, value: Callable[[Value], Any], inputs: Mapping[str, Any]) -> Any:
    """A tensor's value here is its shape."""
    if is_tensor(node) and node.shape is not None and -1 not in node.shape:
        return node.shape
    match node.op, node.args:
        case "input", [name, *position]:
            return inputs[name][position[0]] if position else inputs[name]
        case "choose", [condition, a, b]:
            return value(a if value(condition) else b)
        case "shape", [tensor]:
            return value(tensor)
        case "tolist", [tensor]:
            return (UNKNOWN,) * operator.index(math.prod(value(tensor)))
    args = value(node.args)
    if node.op in _ON_LISTS:
        return _ON_LISTS[node.op](*args)
    primitive = PRIMITIVES.get(node.op)
    if primitive is None or (node.is_list and not primitive.gives_list):
        raise Undecided
    if is_tensor(node):
        assert primitive.shape is not None
        return primitive.shape(*args)
    assert primitive.host is not None
    leaves = list(_leaves(args))
    if any(it is UNKNOWN for it in leaves):
        return UNKNOWN
    has_float = any(isinstance(it, float) for it in leaves)
    if node.op in _ON_SYMBOLS and any(map(_is_symbol, leaves)) and not has_float:
        return _ON_SYMBOLS[node.op](*args)
    return primitive.host(*_numbers(args))


def _leaves(value: Any) -> Iterator[Any]:
    for member in value:
        yield from _leaves(member) if isinstance(member, tuple) else [member]


def _is_symbol(value: Any) -> bool:
    return hasattr(value, "__index__") and not isinstance(value, int)


def _numbers(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_numbers, value))
    return operator.index(value) if _is_symbol(value) else value
