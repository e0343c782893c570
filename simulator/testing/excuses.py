"""Elements that may differ from the peer's in a right result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from opsmith.registry.chips.model import Chip
from opsmith.registry.compute import PRIMITIVES, Node, plain
from opsmith.registry.compute.ir import nodes_in
from opsmith.registry.compute.primitive import ORDERINGS
from opsmith.registry.operator import Operator
from opsmith.simulator.evaluate.call import prepare
from opsmith.simulator.evaluate.layouts import plain_tensor
from opsmith.simulator.evaluate.program import Executable
from opsmith.simulator.numerics import Array
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import plain_values
from opsmith.simulator.testing.case import Case, each_tensor
from opsmith.simulator.testing.compare import Tolerance, misses

_TO_WHOLE = ("rint", "floor", "ceil", "trunc")
# Given the same operands, every right kernel gets the same result from these.
_REPEATABLE = {"cast", "convert", "add", "subtract", "negative", "abs"}
_REPEATABLE |= {"maximum", "minimum", "max", "min"}
_NEAR = 2.0**-18  # 32 steps of float32, which a sum in another order can move a value by
_TIES_SHARE = 0.01  # more would be another rounding mode
_UNEXPLAINED_SHARE = 1e-4


def chip_differences(
    got: Tensor, want: Tensor, model: Tensor, ideal: Tensor, tolerance: Tolerance
) -> Array:
    """Where `reference` gives the expected value, and the simulated chip the actual one."""
    chip_differs = model.storage.ravel() != ideal.storage.ravel()
    agree = ~misses(got, model, tolerance) & ~misses(ideal, want, tolerance)
    excused: Array = misses(got, want, tolerance) & chip_differs & agree
    return excused


def ties(got: Tensor, want: Tensor, others: Sequence[Tensor], tolerance: Tolerance) -> Array:
    """The few elements where both values are among the results of `rounded_either_way`."""
    excused: Array = misses(got, want, tolerance)
    for tensor in (got, want):
        excused &= np.any([~misses(tensor, other, tolerance) for other in others], axis=0)
    return _if_few(excused, max(1, _TIES_SHARE * got.size))


def likely_ties(got: Tensor, want: Tensor, inputs: Sequence[Any]) -> Array:
    """With no formula to find the ties: a very few narrow integers that are off by one."""
    from_floats = any(tensor.dtype.is_float for tensor in each_tensor(inputs))
    if not (from_floats and got.dtype.is_integer and got.dtype.bits <= 16):
        return np.zeros(got.size, bool)
    distance = plain_values(got).ravel().astype(np.int32) - plain_values(want).ravel()
    return _if_few(np.abs(distance) == 1, _UNEXPLAINED_SHARE * got.size)


def _if_few(excused: Array, limit: float) -> Array:
    return excused if excused.sum() <= limit else np.zeros_like(excused)


def rounded_either_way(
    op: Operator, chip: Chip, case: Case, inputs: Sequence[Any], at: tuple[int, int]
) -> Iterator[Tensor]:
    """An output, with each computed float moved a little down, then up, before it is rounded or
    compared.

    `at` is the port and its member. There is nothing if the formula does neither to such a float.
    """
    prepared = prepare(op, chip, inputs, case.attrs, case.out_dtypes)
    nodes = prepared.program.nodes
    result = list(each_tensor([prepared.program.outputs[at[0]]]))[at[1]]
    inexact = _inexact(nodes)
    moved_operands = {
        node: place
        for node in nodes
        if _is_rounding(node) or node.op in ORDERINGS
        for place, operand in enumerate(node.args[:2])
        if isinstance(operand, Node) and operand in inexact
    }
    given = dict(zip((port.name for port in prepared.call.inputs), inputs, strict=False))
    for direction in (-1, 1) if moved_operands and result.op != "to_format" else ():
        copies: dict[Node, Node] = {}
        for node in nodes:
            args = _substituted(node.args, copies)
            if (place := moved_operands.get(node)) is not None:
                args = (*args[:place], _moved(args[place], direction), *args[place + 1 :])
            copies[node] = replace(node, args=args)
        executable = Executable([copies[result]], chip)
        arrays = [plain_tensor(_input(given, *it.args)).storage for it in executable.inputs]
        yield Tensor(executable(arrays)[0], result.dtype)


def _is_rounding(node: Node) -> bool:
    if node.op in ("cast", "convert"):
        is_coarse = node.dtype.is_integer or (node.dtype.is_float and node.dtype.bits < 8)
        return is_coarse and node.args[0].dtype.is_float
    return node.op in _TO_WHOLE


def _inexact(nodes: Sequence[Node]) -> set[Node]:
    """The floats whose last bits depend on how a kernel arranges the arithmetic."""
    found: set[Node] = set()
    for node in nodes:
        if node.op in PRIMITIVES and node.dtype.is_float and not _is_rounding(node):
            is_repeatable = node.op in _REPEATABLE or PRIMITIVES[node.op].moves
            if not is_repeatable or not found.isdisjoint(nodes_in(node.args)):
                found.add(node)
    return found


def _moved(value: Node, direction: int) -> Node:
    def number(constant: float) -> Node:
        return Node("scalar", (constant,), value.dtype, ())

    def apply(op: str, *operands: Node) -> Node:
        return Node(op, operands, value.dtype, value.shape)

    size = apply("maximum", apply("abs", value), number(1.0))
    step = number(direction * max(_NEAR, plain.eps(value.dtype)))
    return apply("add", value, apply("multiply", size, step))


def _substituted(value: Any, copies: dict[Node, Node]) -> Any:
    if type(value) is tuple:
        return tuple(_substituted(member, copies) for member in value)
    return copies[value] if isinstance(value, Node) else value


def _input(given: dict[str, Any], name: str, member: int | None = None) -> Any:
    return given[name] if member is None else given[name][member]
