"""What goes into a model and what comes out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx

from opsmith.registry.common.errors import InputError, UnsupportedError, suggestion
from opsmith.registry.datatypes.dtypes import DType, parse_dtype
from opsmith.simulator.onnx.context import FLOAT32, Value
from opsmith.simulator.onnx.model_file import onnx_dtype
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor, as_tensor

PRECISIONS = ("float16", "bfloat16")


def read_precision(precision: object) -> DType | None:
    """The dtype that stands in for float32, if one does."""
    dtype = FLOAT32 if precision is None else parse_dtype(precision)
    if dtype is not FLOAT32 and dtype.name not in PRECISIONS:
        raise InputError(f"precision cannot be {dtype}; choose from {', '.join(PRECISIONS)}")
    return None if dtype is FLOAT32 else dtype


def required_inputs(graph: onnx.GraphProto) -> list[onnx.ValueInfoProto]:
    initialised = {it.name for it in graph.initializer}
    return [it for it in graph.input if it.name not in initialised]


def describe(info: onnx.ValueInfoProto) -> str:
    """As in: input_ids: int64[batch, 128]."""
    if not info.type.HasField("tensor_type"):
        return info.name
    tensor = info.type.tensor_type
    dims = [it.dim_param or (it.dim_value if _is_fixed(it) else "?") for it in tensor.shape.dim]
    shape = f"[{', '.join(map(str, dims))}]" if tensor.HasField("shape") else ""
    return f"{info.name}: {onnx_dtype(tensor.elem_type)}{shape}"


def read_feeds(graph: onnx.GraphProto, feeds: Mapping[str, Any]) -> dict[str, Value]:
    declared = {it.name: it for it in graph.input}
    if not isinstance(feeds, Mapping):
        raise InputError(f"feeds is a {type(feeds).__name__}; give a dict of arrays by input name")
    for name in feeds.keys() - declared.keys():
        raise InputError(f"the model has no input '{name}'{suggestion(name, declared)}")
    missing = [
        describe(info)
        for info in required_inputs(graph)
        if info.name not in feeds and not info.type.HasField("optional_type")
    ]
    if missing:
        raise InputError(f"the model needs a feed for {'; '.join(missing)}")
    values = dict.fromkeys(it.name for it in required_inputs(graph))
    for name, feed in feeds.items():
        try:
            values[name] = _feed(feed, declared[name].type)
        except (InputError, UnsupportedError) as error:
            raise type(error)(f"input {describe(declared[name])}: {error}") from None
    return values


def _feed(feed: Any, declared: onnx.TypeProto) -> Value:
    if declared.HasField("optional_type"):
        return None if feed is None else _feed(feed, declared.optional_type.elem_type)
    if declared.HasField("sequence_type"):
        if not isinstance(feed, list | tuple):
            raise InputError("it is a sequence, so feed it a list of arrays")
        return [_feed(item, declared.sequence_type.elem_type) for item in feed]
    if not declared.tensor_type.elem_type:
        return as_tensor(feed)
    dtype = onnx_dtype(declared.tensor_type.elem_type)
    if dtype.kind == "opaque":
        raise UnsupportedError(f"no chip has tensors of {dtype}")
    tensor = as_tensor(onnx.numpy_helper.to_array(feed) if type(feed) is onnx.TensorProto else feed)
    if type(feed) in (list, tuple, bool, int, float):  # Python's numbers have no dtype
        converted = convert(tensor, dtype)
        if dtype.is_float or np.array_equal(converted, tensor):
            tensor = converted
    if tensor.dtype is not dtype:
        raise InputError(f"the feed is {tensor.dtype}; convert it to {dtype}")
    dims = declared.tensor_type.shape.dim
    if declared.tensor_type.HasField("shape") and (
        len(dims) != tensor.ndim
        or any(
            _is_fixed(dim) and dim.dim_value != n for dim, n in zip(dims, tensor.shape, strict=True)
        )
    ):
        raise InputError(f"the feed has the shape {list(tensor.shape)}; give it the model's")
    return tensor


def _is_fixed(dim: onnx.TensorShapeProto.Dimension) -> bool:
    return dim.HasField("dim_value") and dim.dim_value >= 0


def as_output(value: Value, info: onnx.ValueInfoProto, precision: DType | None) -> Any:
    """An array of the caller's own, in the dtype that the model promises."""
    if not isinstance(value, Tensor):
        return value and [as_output(item, info, precision) for item in value]
    if precision and value.dtype is precision and info.type.tensor_type.elem_type != precision.onnx:
        value = convert(value, FLOAT32)
    return np.array(value)
