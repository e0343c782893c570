"""Runs a Python function that stands in for `compute:`, and holds its results to the signature."""

import traceback
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opsmith.registry.common.errors import DefinitionError, Error, InputError, Location, Problem
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.dispatch.resolve import Call
from opsmith.registry.model.definition import Port, Slot
from opsmith.simulator.evaluate import layouts
from opsmith.simulator.evaluate.inputs import members
from opsmith.simulator.numerics import convert_array
from opsmith.simulator.numerics.storage import numpy_dtype
from opsmith.simulator.tensors.tensor import STAND_INS, Tensor, as_tensor


def run_implementation(function: Callable[..., Any], call: Call, inputs: Sequence[Any]) -> Any:
    code = getattr(function, "__code__", None)
    where = Location(code.co_filename, code.co_firstlineno) if code else None

    def wrong(message: str, location: Location | None = where) -> DefinitionError:
        return DefinitionError(Problem(f"the function for {call.op.name} {message}", location))

    attrs = {it.name: _for_numpy(it.meaning(call.attrs[it.name])) for it in call.op.attrs}
    arrays = [_arrays(item) for item in inputs]
    try:
        returned = function(*arrays, **attrs)
    except Error:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if where and frame.filename == where.file]
        location = Location(own[-1].filename, own[-1].lineno or 0) if own else where
        raise wrong(f"raised {type(error).__name__}: {error}", location) from error
    try:
        outputs = _outputs(returned, call, [it for item in inputs for it in members(item)])
    except InputError as error:
        raise wrong(f"gave a wrong result: {error}") from None
    return outputs[0] if len(outputs) == 1 else outputs


def _for_numpy(attribute: Any) -> Any:
    """A dtype as numpy's own, where numpy or ml_dtypes has it."""
    own = numpy_dtype(attribute) if isinstance(attribute, DType) else None
    return attribute if own is None else own


def _arrays(item: Any) -> Any:
    """Copies, so that the function is free to modify them."""
    if isinstance(item, tuple):
        return [_arrays(member) for member in item]
    return item and np.array(layouts.plain_tensor(item) if item.origin_shape else item)


def _outputs(returned: Any, call: Call, inputs: Sequence[Tensor]) -> tuple[Any, ...]:
    ports, listed = call.outputs, isinstance(returned, list | tuple)
    one = len(ports) == 1 and (ports[0].kind == "dynamic" or not listed)
    results = [returned] if one else returned if listed else members(returned)
    if len(results) != len(ports):
        names = ", ".join(port.name for port in ports)
        raise InputError(f"it returned {len(results)} value(s) for the outputs ({names})")
    slots = call.signature[len(call.inputs) :]
    return tuple(_output(*each, inputs) for each in zip(results, ports, slots, strict=True))


def _output(result: Any, port: Port, slot: Slot, inputs: Sequence[Tensor]) -> Any:
    if result is None and port.kind == "optional":
        return None
    if port.kind != "dynamic":
        return _tensor(result, port, slot, inputs)
    if not isinstance(result, list | tuple):
        raise InputError(f"'{port.name}' is dynamic; return a list of arrays for it")
    return tuple(_tensor(member, port, slot, inputs) for member in result)


def _tensor(result: Any, port: Port, slot: Slot, inputs: Sequence[Tensor]) -> Tensor:
    if result is None:
        raise InputError(f"'{port.name}' is None; return an array for it")
    tensor = as_tensor(result)
    stands_in = numpy_dtype(slot.dtype) is None and tensor.dtype in STAND_INS.values()
    if tensor.dtype is not slot.dtype and not stands_in:
        raise InputError(
            f"'{port.name}' is {tensor.dtype}, but the row has {slot.dtype}; convert it"
        )
    storage = (
        convert_array(tensor.storage, tensor.dtype, slot.dtype) if stands_in else tensor.storage
    )
    if tensor.format == slot.format:
        return tensor.with_storage(storage, slot.dtype)
    if any(it.origin_shape is None and it.shape == tensor.shape for it in inputs):
        return Tensor(storage, slot.dtype, slot.format)  # the function saw blocks, and kept them
    layout = layouts.output_layout(slot.format, tensor.shape, inputs, carries=False)
    return layout.tensor(storage, slot.dtype)
