"""Constants, shapes and sequences. No kernel runs for them, so they have no signatures to match."""

import math
from typing import Any

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import DType
from opsmith.simulator.numerics import check_size, is_native
from opsmith.simulator.onnx.abstract_value import AbstractValue, lacks_data
from opsmith.simulator.onnx.context import (
    BOOL,
    FLOAT32,
    INT64,
    NodeContext,
    Value,
    doubles,
    from_front,
    listed,
    numbers,
    reshape,
    scalar,
)
from opsmith.simulator.onnx.model_file import onnx_dtype
from opsmith.simulator.onnx.nodes.table import composition, unimplemented
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor


@composition("Constant", on_host=True)
def constant(
    context: NodeContext,
    *,
    value: Value = None,
    value_int: Any = None,
    value_ints: Any = None,
    value_float: Any = None,
    value_floats: Any = None,
) -> Value:
    if value is not None:
        return value
    if value_int is not None or value_ints is not None:
        return Tensor(np.array(value_ints if value_int is None else value_int, np.int64))
    return Tensor(np.array(value_floats if value_float is None else value_float, np.float32))


@composition("ConstantOfShape", on_host=True)
def constant_of_shape(context: NodeContext, shape: Value, *, value: Value = None) -> Value:
    return context.run("Fill", shape, numbers(0, FLOAT32) if value is None else value)


@composition("Range", on_host=True)
def range_(context: NodeContext, start: Value, limit: Value, delta: Value) -> Value:
    return counting(scalar(start), scalar(limit), scalar(delta), start.dtype)


def counting(start: float, limit: float, delta: float, dtype: DType) -> Value:
    if lacks_data(limit):
        return AbstractValue(dtype)
    count = math.ceil((limit - start) / delta if dtype.is_float else -((start - limit) // delta))
    check_size((count,), 8)
    return numbers(start + np.arange(count) * delta, dtype)


@composition("EyeLike", on_host=True, reads_shapes=True)
def eye_like(context: NodeContext, x: Value, *, dtype: int = 0, k: int = 0) -> Value:
    rows, columns = x.shape
    return convert(np.eye(rows, columns, k, bool), onnx_dtype(dtype) if dtype else x.dtype)


@composition("Shape", on_host=True, reads_shapes=True)
def shape_(context: NodeContext, x: Value, *, start: int = 0, end: int | None = None) -> Value:
    return Tensor(np.array(x.shape[start:end], np.int64))


@composition("Size", on_host=True, reads_shapes=True)
def size(context: NodeContext, x: Value) -> Value:
    return Tensor(np.array(x.size, np.int64))


@composition("NonZero", on_host=True)
def non_zero(context: NodeContext, x: Value) -> Value:
    values = x.storage if is_native(x.dtype) else convert(x, BOOL).storage
    return Tensor(np.argwhere(values).T.astype(np.int64))


@composition("Compress", on_host=True)
def compress(context: NodeContext, x: Value, condition: Value, *, axis: int | None = None) -> Value:
    return Tensor(np.compress(condition.storage, x.storage, axis), x.dtype)


@composition("Unique", on_host=True)
def unique(context: NodeContext, x: Value, *, axis: int | None = None, sorted: int = 1) -> Value:
    values = x.storage if is_native(x.dtype) else doubles(x)
    _, first, inverse, counts = np.unique(values, True, True, True, axis)
    order = np.arange(len(first)) if sorted else np.argsort(first)
    indices = first[order], np.argsort(order)[inverse.ravel()], counts[order]
    y = Tensor(x.storage.take(first[order], axis), x.dtype)
    return y, *(Tensor(it.astype(np.int64)) for it in indices)


@composition("Identity", on_host=True)
def identity(context: NodeContext, x: Value) -> Value:
    return [x]


@composition("Dropout", on_host=True)
def dropout(
    context: NodeContext, x: Value, ratio: Value = None, training: Value = None, *, seed: int = 0
) -> Value:
    if training is not None and scalar(training) and (ratio is None or scalar(ratio)):
        raise unimplemented("dropping at random, in training mode,")
    mask = Tensor(np.broadcast_to(True, x.shape))
    return x, mask if context.node.opset >= 10 or not context.wants(1) else convert(mask, x.dtype)


@composition("Reshape", on_host=True)
def reshape_(context: NodeContext, x: Value, shape: Value, *, allowzero: int = 0) -> Value:
    sizes = listed(shape)
    if min(sizes, default=0) < -1:
        raise InputError(f"{sizes} is not a shape")
    return reshape(x, [n if n or allowzero else x.shape[axis] for axis, n in enumerate(sizes)])


@composition("Flatten", on_host=True)
def flatten(context: NodeContext, x: Value, *, axis: int = 1) -> Value:
    axis = axis if axis == x.ndim else from_front(axis, x.ndim)
    return reshape(x, [math.prod(x.shape[:axis]), math.prod(x.shape[axis:])])


@composition("Squeeze", on_host=True)
def squeeze(context: NodeContext, x: Value, axes: Value = None) -> Value:
    return Tensor(x.storage.squeeze(None if axes is None else tuple(listed(axes))), x.dtype)


@composition("Unsqueeze", on_host=True)
def unsqueeze(context: NodeContext, x: Value, axes: Value) -> Value:
    return Tensor(np.expand_dims(x.storage, listed(axes)), x.dtype)


@composition("BitCast", on_host=True)
def bit_cast(context: NodeContext, x: Value, *, to: int) -> Value:
    if onnx_dtype(to).bits != x.dtype.bits:
        raise InputError(f"{x.dtype} and {onnx_dtype(to)} differ in width")
    return Tensor.from_bytes(x.tobytes(), onnx_dtype(to), x.shape)


@composition("SequenceConstruct", "SequenceEmpty", on_host=True)
def sequence_construct(context: NodeContext, *tensors: Value, dtype: int = 0) -> Value:
    return [list(tensors)]


@composition("SequenceAt", on_host=True)
def sequence_at(context: NodeContext, sequence: Value, position: Value) -> Value:
    return sequence[scalar(position)]


@composition("SequenceLength", on_host=True, reads_shapes=True)
def sequence_length(context: NodeContext, sequence: Value) -> Value:
    return numbers(len(sequence), INT64)


@composition("SequenceInsert", on_host=True)
def sequence_insert(
    context: NodeContext, sequence: Value, x: Value, position: Value = None
) -> Value:
    place = len(sequence) if position is None else scalar(position)
    return [[*sequence[:place], x, *sequence[place:]]]


@composition("SequenceErase", on_host=True)
def sequence_erase(context: NodeContext, sequence: Value, position: Value = None) -> Value:
    kept = list(sequence)
    del kept[-1 if position is None else scalar(position)]
    return [kept]


@composition("SplitToSequence", on_host=True)
def split_to_sequence(
    context: NodeContext, x: Value, split: Value = None, *, axis: int = 0, keepdims: int = 1
) -> Value:
    length = x.shape[axis]
    if split is not None and split.ndim:
        sizes = listed(split)
    else:
        each = 1 if split is None else scalar(split)
        sizes = [min(each, length - start) for start in range(0, length, each)]
    parts = context.run("SplitV", x, sizes, axis)
    return [[it if keepdims or split is not None else squeeze(context, it, axis) for it in parts]]


@composition("ConcatFromSequence", on_host=True)
def concat_from_sequence(
    context: NodeContext, sequence: Value, *, axis: int, new_axis: int = 0
) -> Value:
    parts = [unsqueeze(context, it, axis) if new_axis else it for it in sequence]
    return context.run("ConcatD", parts, concat_dim=axis)


@composition("Optional", "OptionalGetElement", on_host=True)
def optional(context: NodeContext, x: Value = None, *, type: Any = None) -> Value:
    return [x]


@composition("OptionalHasElement", on_host=True, reads_shapes=True)
def optional_has_element(context: NodeContext, x: Value = None) -> Value:
    return numbers(x is not None, BOOL)
