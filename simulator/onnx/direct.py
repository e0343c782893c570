"""A node that is one operator, as that operator's `onnx:` section says."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from opsmith.registry.common.errors import UnsupportedError
from opsmith.registry.dispatch.resolve import chip_config
from opsmith.registry.model.definition import Port
from opsmith.registry.model.mappings import OnnxMapping
from opsmith.registry.operator import Operator
from opsmith.simulator.evaluate.inputs import members
from opsmith.simulator.onnx.context import NodeContext, Value
from opsmith.simulator.onnx.graph import attribute_value, schema_defaults
from opsmith.simulator.onnx.model_file import onnx_dtype


def run_mapped(
    context: NodeContext,
    op: Operator,
    mapping: OnnxMapping,
    inputs: Sequence[Value],
    given: Mapping[str, Any],
) -> list[Value]:
    family = context.device.chip.family
    declared = context.device.chip.is_reference or op.chip(family)
    ports = chip_config(op, context.device.chip).inputs if declared else op.inputs
    by_name = {port.name: port for port in ports}
    fed = _fed(op, [by_name[name] for name in mapping.fed_ports(list(by_name))], inputs)
    types = {attr.name: attr.type for attr in op.attrs}
    targets = mapping.targets(list(types))
    if unmapped := sorted(given.keys() - targets.keys()):
        raise UnsupportedError(
            f"its attribute '{unmapped[0]}' is not mapped; under onnx: attrs: of {op.name}, "
            "give it one of the operator's, or null to drop it"
        )
    standard = {name: attribute_value(it) for name, it in schema_defaults(context.node).items()}
    attrs = {}
    for name, value in {**standard, **dict(mapping.defaults), **given}.items():
        target = targets.get(name)
        if target in types:
            is_code = types[target] == "dtype" and isinstance(value, int)
            attrs[target] = onnx_dtype(value) if is_code else _plain(value)
        elif target:
            fed[target] = value
    result = context.run(op.name, *map(fed.get, by_name), **attrs)
    results = result if isinstance(result, tuple) else (result,)
    return [tensor for port in results for tensor in members(port) or [None]]


def _plain(value: Any) -> Any:
    return np.asarray(value).tolist() if hasattr(value, "__array__") else value


def _fed(op: Operator, ports: Sequence[Port], inputs: Sequence[Value]) -> dict[str, Value]:
    """Each port's tensor. A dynamic port takes as many as the other ports leave."""
    dynamic = [place for place, port in enumerate(ports) if port.kind == "dynamic"]
    if len(dynamic) > 1:
        raise UnsupportedError(f"{op.name} has several dynamic inputs, and a node has one list")
    if dynamic:
        start = dynamic[0]
        end = max(start + 1, len(inputs) - len(ports) + start + 1)
        inputs = [*inputs[:start], list(inputs[start:end]), *inputs[end:]]
    if any(it is not None for it in inputs[len(ports) :]):
        names = ", ".join(port.name for port in ports)
        raise UnsupportedError(f"it has {len(inputs)} inputs, but {op.name} takes only {names}")
    return {port.name: value for port, value in zip(ports, inputs, strict=False)}
