"""ONNX's backend API."""

from collections.abc import Mapping, Sequence
from typing import Any

import onnx
from onnx.backend import base

from opsmith.registry.catalog.registry import Registry
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.text import StrPath
from opsmith.simulator.device import Device
from opsmith.simulator.onnx.execute import Execution
from opsmith.simulator.onnx.interface import required_inputs
from opsmith.simulator.onnx.model_file import Model, ModelSource, read_model
from opsmith.simulator.onnx.routes import NEWEST_OPSET


class PreparedModel(base.BackendRep):
    def __init__(self, model: Model, device: Device, **options: Any) -> None:
        self._model, self._device, self._options = model, device, options

    def run(self, inputs: Any, **_: Any) -> tuple[Any, ...]:
        """Inputs go by name or in the model's order. Outputs can be read in both ways."""
        graph = self._model.proto.graph
        if not isinstance(inputs, Mapping):
            given = inputs if isinstance(inputs, list | tuple) else [inputs]
            declared = graph.input if len(given) == len(graph.input) else required_inputs(graph)
            if len(given) != len(declared):
                raise InputError(f"the model takes {len(declared)} input(s), not {len(given)}")
            inputs = {info.name: feed for info, feed in zip(declared, given, strict=True)}
        outputs = Execution(self._model, inputs, self._device, **self._options).finish()
        names = [it.name for it in graph.output]
        named: Any = base.namedtupledict("Outputs", names)
        results: tuple[Any, ...] = named(*map(outputs.get, names))
        return results


class Backend(base.Backend):
    """Runs models on `reference`, or on the `chip` that is given with the options of `run`."""

    @classmethod
    def prepare(
        cls,
        model: ModelSource,
        device: str = "CPU",
        *,
        chip: StrPath = "reference",
        ops: Registry | None = None,
        precision: object = None,
        ignore_opsets: bool = False,
        **_: Any,  # ONNX's test runner passes its tolerances here
    ) -> PreparedModel:
        if not cls.supports_device(device):
            raise InputError(f"the simulator runs on the CPU; for '{device}', use chip=")
        return PreparedModel(
            read_model(model), Device(chip, ops), precision=precision, ignore_opsets=ignore_opsets
        )

    @classmethod
    def run_node(
        cls,
        node: onnx.NodeProto,
        inputs: Any,
        device: str = "CPU",
        outputs_info: Sequence[Any] | None = None,
        **options: Any,
    ) -> tuple[Any, ...]:
        names = list(filter(None, node.input))
        feeds = inputs if isinstance(inputs, Mapping) else dict(zip(names, inputs, strict=False))
        graph = onnx.GraphProto(
            node=[node],
            input=[onnx.ValueInfoProto(name=name) for name in dict.fromkeys(names)],
            output=[onnx.ValueInfoProto(name=name) for name in node.output if name],
        )
        newest = min(onnx.defs.onnx_opset_version(), NEWEST_OPSET)
        opset = onnx.helper.make_opsetid(node.domain, options.pop("opset_version", newest))
        model = onnx.ModelProto(graph=graph, opset_import=[opset])
        return cls.prepare(model, device, **options).run(feeds)

    @classmethod
    def supports_device(cls, device: str) -> bool:
        return device.partition(":")[0].upper() == "CPU"
