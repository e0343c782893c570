"""Whether a program reads its optional inputs only where it has tested that they are given."""

from collections.abc import Iterator, Sequence

from opsmith.registry.compute import Node, Program, Value, is_tensor
from opsmith.registry.compute.ir import nodes_in


def is_guarded(program: Program, calls: Sequence[Sequence[str]]) -> bool:
    """`calls` lists the inputs that each kind of call leaves out."""
    if any(it.op == "choose" and is_tensor(it) and None in it.args for it in program.nodes):
        return False
    return not any(it.is_list and it.op == "choose" for it in program.nodes) and not any(
        node.op == "input" and node.args[0] in absent
        for absent in calls
        for node in _evaluated(program, absent)
    )


def _evaluated(program: Program, absent: Sequence[str]) -> Iterator[Node]:
    seen: set[Node] = set()
    pending = list(nodes_in(program.outputs))
    while pending:
        if (node := pending.pop()) in seen:
            continue
        seen.add(node)
        yield node
        args = node.args
        if node.op == "choose" and (holds := _outcome(args[0], absent)) is not None:
            args = args[0], args[1 if holds else 2]
        elif _is_logic(node) and _outcome(args[0], absent) is (node.op == "logical_or"):
            args = args[:1]
        pending += nodes_in(args)


def _is_logic(node: Node) -> bool:
    return node.op in ("logical_and", "logical_or") and not is_tensor(node)


def _outcome(condition: Value, absent: Sequence[str]) -> bool | None:
    """None if it depends on more than presence."""
    if not isinstance(condition, Node):
        return bool(condition)
    if condition.op == "present":
        return condition.args[0] not in absent
    if condition.op == "logical_not":
        inner = _outcome(condition.args[0], absent)
        return None if inner is None else not inner
    if not _is_logic(condition):
        return None
    sides, deciding = [_outcome(it, absent) for it in condition.args], condition.op == "logical_or"
    return deciding if deciding in sides else None if None in sides else not deciding
