"""Attributes that may be None, before the call says whether they are.

Such an attribute is `None if unset else value`. The interpreter applies a function to each case
in turn, so no other node of a program has an argument that may be None.
"""

from opsmith.registry.compute.builder import Builder
from opsmith.registry.compute.ir import Node, Span, Value, is_tensor, nodes_in
from opsmith.registry.model.definition import Attr


def symbolic(builder: Builder, attr: Attr) -> Node:
    value = builder.node("attr", (attr.name,), attr.type)
    if not attr.nullable:
        return value
    if attr.default == ():
        unset = builder.node("equal", (builder.node("len", (value,), "int"), 0), "bool")
    else:
        unset = builder.node("equal", (value, attr.default), "bool")
    builder.unset_tests.add(unset)
    return builder.node("choose", (unset, None, value), attr.type)


def open_test(builder: Builder, value: Value) -> Node | None:
    """The test of an attribute whose None a plain value may hold."""
    for node in nodes_in(value) if builder.unset_tests else ():
        if _is_plain_choice(node):
            condition: Node = node.args[0]
            if condition in builder.unset_tests and node.args[1] is None:
                return condition
            if test := open_test(builder, node.args[1:]):
                return test
    return None


def assuming(builder: Builder, value: Value, condition: Node, holds: bool) -> Value:
    """A plain value, given the outcome of a condition."""
    if condition.op == "logical_not":
        return assuming(builder, value, condition.args[0], not holds)
    if condition not in builder.unset_tests:
        return value
    if isinstance(value, tuple):
        members = (assuming(builder, member, condition, holds) for member in value)
        return Span(*members) if isinstance(value, Span) else tuple(members)
    if not _is_plain_choice(value):
        return holds if value is condition else value
    test, a, b = assuming(builder, value.args, condition, holds)
    return builder.choose(test, a, b) if isinstance(test, Node) else a if test else b


def _is_plain_choice(value: Value) -> bool:
    return isinstance(value, Node) and value.op == "choose" and not is_tensor(value)
