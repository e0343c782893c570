"""Matrix products."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from opsmith.simulator.onnx.abstract_value import needs_data
from opsmith.simulator.onnx.context import NodeContext, Value, numbers, reshape
from opsmith.simulator.onnx.nodes.table import composition, unimplemented


@composition("MatMul")
def matmul(context: NodeContext, a: Value, b: Value) -> Value:
    left = reshape(a, [1, a.size]) if a.ndim == 1 else a
    right = reshape(b, [b.size, 1]) if b.ndim == 1 else b
    if left.ndim > 2 and right.ndim == 2:  # one large product is quicker than many small ones
        left = reshape(left, [needs_data(math.prod)(a.shape[:-1]), a.shape[-1]])
    y = context.run("BatchMatMulV3", left, right)
    return reshape(y, _product_shape(a.shape, b.shape))


@needs_data
def _product_shape(a: Sequence[int], b: Sequence[int]) -> list[int]:
    return [*np.broadcast_shapes(a[:-2], b[:-2]), *a[-2:-1], *b[1:][-1:]]


@composition("Gemm")
def gemm(
    context: NodeContext,
    a: Value,
    b: Value,
    c: Value = None,
    *,
    alpha: float = 1,
    beta: float = 1,
    transA: int = 0,
    transB: int = 0,
) -> Value:
    def scaled(x: Value, factor: float) -> Value:
        if not x.dtype.is_float and factor != int(factor):
            raise unimplemented(f"a factor of {factor} on {x.dtype}")
        return x if factor == 1 else context.run("Mul", x, numbers(factor, x.dtype))

    if a.ndim == 1:
        y = reshape(context.run("BatchMatMulV3", reshape(a, [1, a.size]), b, adj_x2=transB), [-1])
    else:
        y = context.run("BatchMatMulV3", a, b, adj_x1=transA, adj_x2=transB)
    y = scaled(y, alpha)
    return y if c is None or beta == 0 else context.run("Add", y, scaled(c, beta))


class _Term(NamedTuple):
    tensor: Value
    labels: list[str]


@composition("Einsum")
def einsum(context: NodeContext, *inputs: Value, equation: str) -> Value:
    """Operands are multiplied from left to right, each pair as one batch of matrices."""
    operands, arrow, result = equation.replace(" ", "").partition("->")
    spelt = [_labels(text, x) for text, x in zip(operands.split(","), inputs, strict=True)]
    if any(len(set(labels)) < len(labels) for labels in spelt):
        raise unimplemented(f"the diagonal in '{equation}'")
    every = [label for labels in spelt for label in labels]
    dots = sorted({label for label in every if len(label) > 1}, reverse=True)
    if not arrow:
        result = "..." + "".join(sorted(it for it in every if every.count(it) == len(it) == 1))
    head, has_dots, tail = result.partition("...")
    wanted = [*head, *(dots if has_dots else []), *tail]
    term = _Term(inputs[0], spelt[0])
    for place in range(1, len(inputs)):
        needed = {*wanted, *(label for labels in spelt[place + 1 :] for label in labels)}
        term = _contract(context, term, _Term(inputs[place], spelt[place]), needed)
    return _arranged(context, term, wanted)


def _labels(text: str, x: Value) -> list[str]:
    """An axis under '...' is labelled with its distance from the last of them."""
    head, has_dots, tail = text.partition("...")
    count = (x.ndim - len(head + tail) or 0) if has_dots else 0
    return [*head, *(f".{n:02}" for n in range(count)[::-1]), *tail]


def _arranged(context: NodeContext, term: _Term, labels: list[str]) -> Value:
    """The tensor with these axes in this order, summed over its others."""
    x = term.tensor
    if others := [axis for axis, it in enumerate(term.labels) if it not in labels]:
        x = context.run("ReduceSum", x, others)
    kept = [it for it in term.labels if it in labels]
    return x if kept == labels else context.run("Transpose", x, list(map(kept.index, labels)))


def _contract(context: NodeContext, a: _Term, b: _Term, needed: set[str]) -> _Term:
    batch = [it for it in a.labels if it in b.labels and it in needed]
    summed = [it for it in a.labels if it in b.labels and it not in needed]
    rows = [it for it in a.labels if it not in b.labels and it in needed]
    columns = [it for it in b.labels if it not in a.labels and it in needed]
    left = _arranged(context, a, batch + rows + summed)
    right = _arranged(context, b, batch + summed + columns)
    y = context.run(
        "BatchMatMulV3",
        reshape(left, _as_matrices(left.shape, len(batch), len(rows))),
        reshape(right, _as_matrices(right.shape, len(batch), len(summed))),
    )
    shape = (
        y.shape[:-2] + left.shape[len(batch) :][: len(rows)] + right.shape[len(batch + summed) :]
    )
    return _Term(reshape(y, shape), batch + rows + columns)


@needs_data
def _as_matrices(shape: Any, batch: int, rows: int) -> list[int]:
    return [*shape[:batch], math.prod(shape[batch:][:rows]), math.prod(shape[batch + rows :])]
