"""A NodeContext that computes nothing, and notes which signatures a node would need."""

from dataclasses import dataclass, field
from typing import Any

from opsmith.registry.common.errors import UnsupportedError
from opsmith.registry.compute.check import signature_problems
from opsmith.registry.dispatch.resolve import Call, resolve
from opsmith.registry.model.definition import Attr
from opsmith.registry.operator import Operator
from opsmith.simulator.device import Device
from opsmith.simulator.evaluate.inputs import TensorSpec, read_inputs, slots_of
from opsmith.simulator.onnx.abstract_value import UNKNOWN, AbstractValue, lacks_data
from opsmith.simulator.onnx.context import NodeContext, Value
from opsmith.simulator.onnx.report import ABSENT, REFUSED, Gap
from opsmith.simulator.onnx.routes import host


@dataclass
class DryRunContext(NodeContext):
    operators: list[Operator] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)

    def differs(self, meaning: str, remedy: str) -> None:
        if not self.on_reference:
            self.gaps.append(Gap("meaning", REFUSED, meaning, remedy))

    def _launch(self, op: Operator, inputs: tuple[Value, ...], attrs: dict[str, Any]) -> Value:
        self.operators.append(op)
        try:
            call = _resolve(op, self.device, inputs, attrs)
        except UnsupportedError as error:
            self.gaps.append(self._no_signature(op, inputs, str(error)))
            # Go on, to find the node's later gaps too.
            call = _resolve(op, host(), inputs, attrs, strict=False)
        count = len(self.node.proto.output) - len(call.outputs) + 1
        results = [
            (AbstractValue(slot.dtype),) * count
            if port.kind == "dynamic"
            else AbstractValue(slot.dtype)
            for port, slot in zip(call.outputs, call.signature[len(call.inputs) :], strict=True)
        ]
        return results[0] if len(results) == 1 else tuple(results)

    def _no_signature(self, op: Operator, inputs: tuple[Value, ...], refusal: str) -> Gap:
        if gap := self._intermediate_gap(op, inputs):
            return Gap("no_row", REFUSED, *gap)
        chip = self.device.chip
        if not (chip.is_reference or op.chip(chip.family)):
            cause, _, remedy = refusal.partition(". ")
            return Gap("no_row", ABSENT, cause, remedy)
        cause, *advice = (line.strip() for line in refusal.splitlines())
        cause = cause.replace("is not declared in this registry", "has no row")
        return Gap("no_row", REFUSED, cause, "; ".join(advice) or "cast to another dtype first")


def _resolve(
    op: Operator,
    device: Device,
    inputs: tuple[Value, ...],
    attrs: dict[str, Any],
    strict: bool = True,
) -> Call:
    known = {name: value for name, value in attrs.items() if not lacks_data(value)}
    out_dtypes = known.pop("out_dtypes", None)
    # An attribute that follows from a shape has no say in which signature is taken.
    known |= {it.name: _any_value(it) for it in op.attrs if it.name in attrs.keys() - known.keys()}
    described = read_inputs(op, device.chip, list(map(_described, inputs)))
    call = resolve(op, device.chip, slots_of(described), known, out_dtypes)
    if strict and device.chip.is_reference and op.compute:
        for problem in signature_problems(
            op, call.inputs, call.outputs, call.signature, call.present
        ):
            raise UnsupportedError(f"{op.name} has no meaning for these dtypes: {problem.message}")
    return call


def _any_value(attr: Attr) -> Any:
    return attr.default if attr.default is not None else () if "list" in attr.type else 0


def _described(value: Value) -> Any:
    if isinstance(value, AbstractValue):
        return TensorSpec(value.dtype, None, value.format)
    if isinstance(value, list | tuple):
        return [0 if item is UNKNOWN else _described(item) for item in value]
    return [0] if value is UNKNOWN else value
