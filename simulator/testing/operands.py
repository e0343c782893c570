"""Which inputs a formula gives to a primitive, so that they can be shaped to suit it."""

from collections.abc import Container

from opsmith.registry.common.errors import Error
from opsmith.registry.compute import Node, specialise, walk
from opsmith.registry.model.definition import ChipConfig, Signature
from opsmith.registry.operator import Operator


def nodes_of(
    op: Operator,
    config: ChipConfig,
    signature: Signature,
    primitives: Container[str],
    *,
    optionals: bool,
) -> list[Node]:
    """A row's calls of these primitives. There are none if the row has no meaning."""
    if op.compute is None:
        return []
    present = [optionals or port.kind != "optional" for port in config.inputs]
    try:
        program = specialise(op, config.inputs, config.outputs, signature, present)
    except Error:
        return []
    return [it for it in program.nodes if it.op in primitives]


def first_input(node: Node) -> str:
    return next((it.args[0] for it in walk(node) if it.op == "input"), "")
