"""A list of tensors whose length only the call knows, seen one member at a time."""

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.registry.compute import PRIMITIVES, Node, Value, is_tensor, walk
from opsmith.registry.compute.builder import Builder
from opsmith.registry.compute.ir import is_known, nodes_in
from opsmith.registry.compute.values import dtypes_in, is_tensor_list

_ONE_TENSOR = ("tensor", "mask", "indices")


def mapped_lists(node: Node) -> list[Value]:
    """The lists that a function is applied to member by member."""
    if node.op in ("input", "choose", "span", "unsupported"):
        return []
    pairs = zip(PRIMITIVES[node.op].params, node.args, strict=True)
    return [arg for param, arg in pairs if param.kind in _ONE_TENSOR and is_tensor_list(arg)]


def nesting(tensors: Value) -> int:
    """A number that is higher for a list than for any list that it is computed from as a whole."""
    whole = (node for node in walk(tensors) if not node.is_list)
    return sum(1 for node in whole if any(it.is_list for it in nodes_in(node.args)))


class Members:
    def __init__(self) -> None:
        self._builder = Builder({}, strict=False)
        self.sources: dict[Node, Node] = {}  # the list that each member is of
        self._found: dict[tuple[Value, Value], Node] = {}

    def count(self, tensors: Value) -> Value:
        if isinstance(tensors, tuple):
            return len(tensors)
        if mapped := mapped_lists(tensors):
            return self.count(mapped[0])
        if tensors.op == "choose":
            condition, *sides = tensors.args
            return self._builder.choose(condition, *map(self._count_of_side, sides))
        return self._builder.node("len", (tensors,), "int")

    def position(self, variable: HostExpr) -> Node:
        return self._builder.node("host", (variable,), "int")

    def at(self, tensors: Value, position: Value) -> Node:
        """One member, computed from members of the inputs and splits that the list comes from."""
        if (tensors, position) not in self._found:
            member = self._found[tensors, position] = self._member(tensors, position)
            self.sources.setdefault(member, tensors)
        return self._found[tensors, position]

    def _count_of_side(self, side: Value) -> Value:
        return self.count(side) if is_tensor_list(side) else 0

    def _member(self, tensors: Value, position: Value) -> Node:
        node, dtype = self._builder.node, dtypes_in(tensors)[0]
        if isinstance(tensors, tuple):
            if is_known(position):
                member: Node = tensors[position]
                return member
        elif mapped := mapped_lists(tensors):
            args = [self.at(it, position) if it in mapped else it for it in tensors.args]
            return node(tensors.op, args, dtype)
        elif tensors.op == "choose":
            args = [self.at(it, position) if is_tensor_list(it) else it for it in tensors.args]
            return node("choose", args, dtype)
        elif tensors.op == "span":
            whole, *bounds = tensors.args
            positions = node("range", (self.count(whole), None, 1), "list_int")
            kept = node("span", (positions, *bounds), "list_int")
            return self.at(whole, node("index", (kept, position), "int"))
        return node("index", (tensors, position), dtype)


def is_derived(tensors: Value) -> bool:
    """Whether `Members.at` has to look through a list to find a member."""
    return is_tensor(tensors) and (tensors.op in ("choose", "span") or bool(mapped_lists(tensors)))
