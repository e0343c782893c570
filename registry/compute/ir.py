"""The typed form of `compute:` for one signature: a graph of frozen nodes, each assigned once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeGuard

from opsmith.registry.datatypes.dtypes import DType

# A dimension of -1 is unknown, and None is an unknown rank.
Shape: TypeAlias = tuple[int, ...] | None
# A Node, a constant (bool, int, float, str, DType, None, Ellipsis), or a tuple of Values.
Value: TypeAlias = Any


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class Node:
    """A tensor, or a plain value that is not known until the call. Compared by identity.

    `op` names a primitive, whose parameters `args` follow, or is one of these:

        input(name[, position])     a port, or one member of a dynamic port
        attr(name)                  an attribute
        scalar(number)              a plain number as a tensor of no dimensions
        choose(condition, a, b)     `a if condition else b`; only one side may be evaluated
        unsupported(reason)         the side of a `choose` that cannot run
        shape(tensor)               its shape, as a list
        tolist(input)               its values, as a flat list
        index(list, position)       a member of a list of numbers or of tensors
    """

    op: str
    args: tuple[Value, ...]
    type: DType | str  # a tensor's dtype, or a plain type: bool, int, float, str, list_int, ...
    shape: Shape = None
    is_list: bool = False  # a list of tensors, as one value

    def __repr__(self) -> str:
        return f"<{self.op}: {self.type}>"

    @property
    def dtype(self) -> DType:
        assert isinstance(self.type, DType), f"{self} is not a tensor"
        return self.type


class Span(NamedTuple):
    """`start:stop:step` in a subscript."""

    start: Value = None
    stop: Value = None
    step: Value = None


class Requirement(NamedTuple):
    """A line of `require:` that only the call can settle."""

    text: str
    condition: Node


@dataclass(frozen=True, eq=False, slots=True)
class Program:
    nodes: tuple[Node, ...] = ()  # what the outputs need, each after its arguments
    outputs: tuple[Value, ...] = ()  # by port: a tensor, a tuple of tensors, or None
    names: Mapping[Node, str] = field(default_factory=dict)  # as the YAML calls them
    requirements: tuple[Requirement, ...] = ()
    unsupported: str = ""  # why this signature has no meaning; there are then no nodes or outputs
    places: Mapping[Node, tuple[int, int]] = field(default_factory=dict)  # line and offset


def is_tensor(value: Value) -> TypeGuard[Node]:
    """Whether a value is a tensor, or a list of tensors held as one node."""
    return isinstance(value, Node) and isinstance(value.type, DType)


def nodes_in(value: Value) -> Iterator[Node]:
    """The nodes that a value is or holds, without their arguments."""
    if isinstance(value, Node):
        yield value
    elif isinstance(value, tuple):
        for member in value:
            yield from nodes_in(member)


def is_known(value: Value) -> bool:
    return next(nodes_in(value), None) is None


def walk(value: Value) -> tuple[Node, ...]:
    """Every node that a value depends on, each after its arguments."""
    ordered: dict[Node, None] = {}
    pending: list[tuple[Node | None, Iterator[Value]]] = [(None, iter((value,)))]
    while pending:
        node, args = pending[-1]
        for arg in args:
            if isinstance(arg, tuple):
                pending.append((None, iter(arg)))
                break
            if isinstance(arg, Node) and arg not in ordered:
                pending.append((arg, iter(arg.args)))
                break
        else:
            pending.pop()
            if node:
                ordered[node] = None
    return tuple(ordered)
