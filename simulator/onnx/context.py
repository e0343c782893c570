"""What a composition has to work with: operators on the device, and a little help from the host."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.formats import ND, UNBLOCKED
from opsmith.registry.model.definition import ChipConfig
from opsmith.registry.operator import Operator
from opsmith.simulator.device import Device
from opsmith.simulator.onnx.abstract_value import UNKNOWN, AbstractValue, lacks_data, needs_data
from opsmith.simulator.onnx.graph import OnnxNode
from opsmith.simulator.primitives import constant
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor

BOOL, INT32, INT64, FLOAT32, FLOAT64 = (
    DTYPES[name] for name in ("bool", "int32", "int64", "float32", "float64")
)

Value = Any  # a Tensor (an AbstractValue under `check`), a list for a sequence, or None


@dataclass
class NodeContext:
    """One node, being carried out on one device."""

    node: OnnxNode
    device: Device
    operator: Callable[[str], Operator]
    precision: DType | None = None
    generators: dict[str, np.random.Generator] = field(default_factory=dict)  # by node, for a run
    given: tuple[DType, ...] = ()  # the dtypes of the node's inputs

    @property
    def on_reference(self) -> bool:
        return self.device.chip.is_reference

    def narrowed(self, dtype: DType) -> DType:
        return self.precision if self.precision and dtype is FLOAT32 else dtype

    def run(self, name: str, /, *inputs: Value, **attrs: Any) -> Value:
        """An operator of the registry. Integers and lists of them may stand in for inputs."""
        op = self.operator(name)
        for attr in op.attrs:  # an imported definition knows a dtype only as CANN's number
            if attr.type == "int" and isinstance(attrs.get(attr.name), DType):
                attrs[attr.name] = attrs[attr.name].code
        return self._launch(op, _laid_out(op.chip(self.device.chip.family), inputs), attrs)

    def _launch(self, op: Operator, inputs: tuple[Value, ...], attrs: dict[str, Any]) -> Value:
        try:
            return _unlabelled(self.device.run(op, *inputs, **attrs))
        except UnsupportedError:
            if gap := self._intermediate_gap(op, inputs):
                raise UnsupportedError("; ".join(gap)) from None
            raise

    def _intermediate_gap(self, op: Operator, inputs: tuple[Value, ...]) -> tuple[str, str] | None:
        """The cause and the remedy, if the chip lacks a dtype that the composition chose itself.

        The usual advice, to convert the operand, cannot be followed: the model has no such tensor.
        """
        family = self.device.chip.family
        config = op.chip(family)
        if config is None or not self.given:
            return None
        for place, x in enumerate(inputs):
            if not isinstance(x, Tensor | AbstractValue) or x.dtype in self.given:
                continue
            if all(signature[place].dtype is not x.dtype for signature in config.signatures):
                given = " and ".join(dtype.name for dtype in self.given)
                return (
                    f"{self.node.op_type} of {given} goes through {op.name} in {x.dtype}, "
                    f"for which {family} has no row",
                    f"use another chip, or map an operator that takes {given} to "
                    f"{self.node.op_type} with --ops",
                )
        return None

    def parameter(
        self, value: Value, name: str, port: str, *, x: Value, wide: bool = False
    ) -> Value:
        """A bias or a scale, in a dtype that the operator's rows pair with that of its input `x`.

        Where they allow both, it has the dtype of `x`, or float32 if `wide`.
        """
        if value is None:
            return None
        widened = FLOAT64 if x.dtype is FLOAT64 else FLOAT32
        choices = [widened, x.dtype] if wide else [x.dtype, widened]
        if config := self.operator(name).chip(self.device.chip.family):
            ports = [it.name for it in config.inputs]
            pairs = {
                (signature[ports.index("x")].dtype, signature[ports.index(port)].dtype)
                for signature in (config.signatures if {"x", port} <= {*ports} else ())
            }
            choices = [it for it in choices if (x.dtype, it) in pairs] or choices
        return self.cast(value, choices[0])

    def cast(self, x: Value, dtype: DType) -> Value:
        return x if x.dtype is dtype else self.run("Cast", x, dst_type=dtype, out_dtypes=[dtype])

    def widen(self, x: Value) -> Value:
        return x if x.dtype is FLOAT64 else self.cast(x, FLOAT32)

    def differs(self, meaning: str, remedy: str) -> None:
        """Notes, for `check`, that the chip's own operator does not mean what the node means."""

    def wants(self, output: int) -> bool:
        return any(self.node.proto.output[output : output + 1])


def _laid_out(config: ChipConfig | None, inputs: tuple[Value, ...]) -> tuple[Value, ...]:
    """Converts the inputs where a chip takes their dtypes only blocked, as its compiler would."""
    tensors = {
        place: value
        for place, value in enumerate(inputs)
        if isinstance(value, Tensor | AbstractValue)
    }
    formats: dict[int, str] = {}
    for signature in config.signatures if config else ():
        if all(x.dtype is signature[place].dtype for place, x in tensors.items()):
            if UNBLOCKED.issuperset(it.format for it in signature):
                return inputs
            formats = formats or {place: signature[place].format for place in tensors}
    return tuple(_blocked(x, formats.get(place, ND)) for place, x in enumerate(inputs))


def _blocked(x: Value, format: str) -> Value:
    if format in UNBLOCKED:
        return x
    return labelled(x, format) if isinstance(x, AbstractValue) else x.to_format(format)


def _unlabelled(result: Value) -> Value:
    """ONNX's tensors have no format."""
    if isinstance(result, tuple):
        return tuple(map(_unlabelled, result))
    if result is None or result.format == ND:
        return result
    return labelled(result, ND) if result.format in UNBLOCKED else result.to_format(ND)


def labelled(x: Value, format: str) -> Value:
    if isinstance(x, AbstractValue):
        return replace(x, format=format)
    return Tensor(x.storage, x.dtype, format)


def numbers(values: Any, dtype: DType) -> Value:
    """A constant tensor."""
    return AbstractValue(dtype) if lacks_data(values) else Tensor(constant(values, dtype), dtype)


def doubles(x: Tensor) -> Any:
    return convert(x, FLOAT64).storage


def reshape(x: Value, shape: Any) -> Value:
    if lacks_data([x, shape]):
        return AbstractValue(x.dtype)
    return Tensor(x.storage.reshape(shape), x.dtype)


def listed(x: Value) -> Any:
    """The numbers in an input, or in the attribute that older opsets have in its place."""
    if isinstance(x, AbstractValue):
        return UNKNOWN
    return None if x is None else np.asarray(x).ravel().tolist()


@needs_data
def scalar(x: Value) -> Any:
    return np.asarray(x).item()


@needs_data
def from_front(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise InputError(f"axis {axis} is out of range for a tensor of rank {rank}")
    return axis % rank


@needs_data
def along(axis: int, rank: int) -> list[int]:
    """The shape that makes a vector broadcast along one axis."""
    return [-1 if place == from_front(axis, rank) else 1 for place in range(rank)]
