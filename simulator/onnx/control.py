"""If, Loop and Scan, which the host steers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import onnx

from opsmith.registry.common.errors import UnsupportedError
from opsmith.simulator.numerics import storage_dtype
from opsmith.simulator.onnx.context import BOOL, INT64, NodeContext, Value, numbers, scalar
from opsmith.simulator.onnx.model_file import onnx_dtype
from opsmith.simulator.onnx.nodes import Composition
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor


@dataclass(frozen=True)
class Subgraph:
    call: Callable[..., list[Value]]
    proto: onnx.GraphProto


def _if(
    context: NodeContext, condition: Value, *, then_branch: Subgraph, else_branch: Subgraph
) -> Value:
    return (then_branch if scalar(condition) else else_branch).call()


def _loop(
    context: NodeContext,
    trips: Value = None,
    condition: Value = None,
    *carried: Value,
    body: Subgraph,
) -> Value:
    state, rounds = list(carried), []
    condition = numbers(True, BOOL) if condition is None else condition
    for index in count() if trips is None else range(scalar(trips)):
        if not scalar(condition):
            break
        condition, *results = body.call(numbers(index, INT64), condition, *state)
        state = results[: len(state)]
        rounds.append(results[len(state) :])
    scanned = body.proto.output[1 + len(state) :]
    return [*state, *(_stacked([it[n] for it in rounds], info) for n, info in enumerate(scanned))]


def _scan(
    context: NodeContext,
    *inputs: Value,
    body: Subgraph,
    num_scan_inputs: int,
    scan_input_axes: Sequence[int] = (),
    scan_input_directions: Sequence[int] = (),
    scan_output_axes: Sequence[int] = (),
    scan_output_directions: Sequence[int] = (),
) -> Value:
    if context.node.opset < 9:
        raise UnsupportedError("the batched Scan of opset 8 is not implemented; export it again")
    state, rounds = list(inputs[:-num_scan_inputs]), []
    sources = inputs[-num_scan_inputs:]
    slices = [
        _directed(np.moveaxis(x.storage, _at(scan_input_axes, n), 0), scan_input_directions, n)
        for n, x in enumerate(sources)
    ]
    for parts in zip(*slices, strict=True):
        pairs = zip(parts, sources, strict=True)
        results = body.call(*state, *(Tensor(np.asarray(it), x.dtype) for it, x in pairs))
        state = results[: len(state)]
        rounds.append(results[len(state) :])
    for n, info in enumerate(body.proto.output[len(state) :]):
        y = _stacked(_directed([it[n] for it in rounds], scan_output_directions, n), info)
        state.append(Tensor(np.moveaxis(y.storage, 0, _at(scan_output_axes, n)), y.dtype))
    return state


def _at(settings: Sequence[int], place: int) -> int:
    return settings[place] if settings else 0


def _directed(items: Value, directions: Sequence[int], place: int) -> Value:
    return items[::-1] if _at(directions, place) else items


def _stacked(tensors: Sequence[Tensor], info: onnx.ValueInfoProto) -> Tensor:
    if not tensors:
        dtype = onnx_dtype(info.type.tensor_type.elem_type)
        shape = [0, *(dim.dim_value for dim in info.type.tensor_type.shape.dim)]
        return Tensor(np.zeros(shape, storage_dtype(dtype)), dtype)
    dtype = tensors[-1].dtype  # under --precision, the first round may still be float32
    return Tensor(np.stack([convert(it, dtype).storage for it in tensors]), dtype)


COMPOSITIONS = {"If": Composition(_if), "Loop": Composition(_loop), "Scan": Composition(_scan)}
