"""Random numbers. They have ONNX's distributions, and are not those that a chip would draw."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opsmith.registry.datatypes.dtypes import DType
from opsmith.simulator.numerics import check_size
from opsmith.simulator.onnx.abstract_value import AbstractValue, lacks_data, needs_data
from opsmith.simulator.onnx.context import FLOAT32, NodeContext, Value, doubles, numbers
from opsmith.simulator.onnx.model_file import onnx_dtype
from opsmith.simulator.onnx.nodes.table import composition


def _generator(context: NodeContext, seed: float | None) -> np.random.Generator:
    """The node's own stream, so that every run and every chip draw the same numbers."""
    name = context.node.name
    if name not in context.generators:
        entropy = name.encode() if seed is None else np.float32(seed).tobytes()
        context.generators[name] = np.random.default_rng(list(entropy))
    return context.generators[name]


def _drawn(
    context: NodeContext,
    like: Value,
    shape: Sequence[int],
    code: int,
    draw: Callable[[Sequence[int], DType], Any],
) -> Value:
    default = FLOAT32 if like is None else like.dtype
    dtype = context.narrowed(onnx_dtype(code) if code else default)
    shape = shape if like is None else like.shape
    if lacks_data(shape):
        return AbstractValue(dtype)
    check_size(tuple(shape), 8)
    return numbers(draw(shape, dtype), dtype)


@composition("RandomNormal", "RandomNormalLike", folds=False)
def random_normal(
    context: NodeContext,
    like: Value = None,
    *,
    shape: Sequence[int] = (),
    dtype: int = 0,
    mean: float = 0,
    scale: float = 1,
    seed: float | None = None,
) -> Value:
    def draw(shape: Sequence[int], _: DType) -> Any:
        return mean + scale * _generator(context, seed).standard_normal(shape)

    return _drawn(context, like, shape, dtype, draw)


@composition("RandomUniform", "RandomUniformLike", folds=False)
def random_uniform(
    context: NodeContext,
    like: Value = None,
    *,
    shape: Sequence[int] = (),
    dtype: int = 0,
    low: float = 0,
    high: float = 1,
    seed: float | None = None,
) -> Value:
    def draw(shape: Sequence[int], dtype: DType) -> Any:
        values = low + (high - low) * _generator(context, seed).random(shape)
        # `high` is excluded, but a narrow dtype rounds some values up to it.
        return np.where(doubles(numbers(values, dtype)) == high, low, values)

    return _drawn(context, like, shape, dtype, draw)


@composition("Bernoulli", folds=False)
def bernoulli(
    context: NodeContext, chances: Value, *, dtype: int = 0, seed: float | None = None
) -> Value:
    def draw(shape: Sequence[int], _: DType) -> Any:
        return np.where(_generator(context, seed).random(shape) < doubles(chances), 1, 0)

    return _drawn(context, chances, (), dtype, draw)


@composition("Multinomial", folds=False)
def multinomial(
    context: NodeContext,
    logits: Value,
    *,
    dtype: int = 6,
    sample_size: int = 1,
    seed: float | None = None,
) -> Value:
    classes = _sampled_classes(_generator(context, seed), logits, sample_size)
    return numbers(classes, onnx_dtype(dtype))


@needs_data
def _sampled_classes(generator: np.random.Generator, logits: Value, count: int) -> Any:
    batch, _ = logits.shape
    check_size((batch, count), 8)
    scores = doubles(logits)
    bounds = np.exp(scores - scores.max(1, keepdims=True)).cumsum(1)
    rows = [np.searchsorted(row, generator.random(count) * row[-1], "right") for row in bounds]
    return np.reshape(rows, (batch, count))
