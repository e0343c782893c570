"""Walks over the tensors of a program."""

from collections.abc import Container, Iterable

from opsmith.registry.compute import Node, Span, is_tensor

_RESHAPES = ("reshape", "expand_dims", "squeeze")


def tensors_of(roots: Iterable[Node], known: Container[Node] = ()) -> list[Node]:
    """The tensors whose elements the roots need, each after its operands. Shapes do not count."""
    ordered: dict[Node, None] = {}
    pending = [(node, False) for node in reversed(list(roots))]
    while pending:
        node, is_ready = pending.pop()
        if is_ready:
            ordered[node] = None
        elif node not in ordered and node not in known:
            pending.append((node, True))
            pending += [(operand, False) for operand in reversed(operands_of(node))]
    return list(ordered)


def operands_of(node: Node) -> list[Node]:
    return [arg for arg in node.args[node.op == "full_like" :] if is_tensor(arg)]


def is_reshape(node: Node) -> bool:
    """Whether a node only gives its operand another shape."""
    if node.op == "subscript":
        return all(item in (None, ..., Span()) for item in node.args[1])
    return node.op in _RESHAPES
