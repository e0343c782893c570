"""The real and the fake implementation of an operator, in the terms of its PyTorch schema."""

import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from opsmith.registry.common.errors import Error, InputError, UnsupportedError
from opsmith.registry.compute.shapes import UNKNOWN, Undecided
from opsmith.registry.compute.symbolic_sizes import output_shapes
from opsmith.registry.datatypes.formats import ND, UNBLOCKED
from opsmith.registry.dispatch.resolve import chip_config
from opsmith.registry.operator import Operator
from opsmith.registry.printing.torch_schema import input_formats, torch_dtype_name, torch_schema
from opsmith.simulator.device import Device
from opsmith.simulator.evaluate.call import prepare
from opsmith.simulator.evaluate.inputs import UNKNOWN_RANK, TensorSpec, members
from opsmith.simulator.pytorch.projects import inferred_outputs
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.torch_tensors import import_torch

torch = import_torch()


class SimulatedOperator:
    """Here a port holds one item, a tuple of them, or None."""

    def __init__(self, op: Operator, device: Device, project: Path | None) -> None:
        self.op, self._device, self._project = op, device, project
        config = chip_config(op, device.chip)
        self._outputs, self._formats = config.outputs, input_formats(op, config)
        self.declaration = device.chip.family, op.to_yaml()
        self.schema = torch_schema(op, config.inputs, config.outputs)

    def run(self, /, *args: Any, **keywords: Any) -> Any:
        given, attrs = self._call(args, keywords)
        inputs = self._inputs(Tensor, given)
        outputs = self._launch(inputs, attrs) if self._project else self._run(inputs, attrs)
        results = {name: _each(self._to_torch(name), port) for name, port in outputs.items()}
        for name in results.keys() & given.keys():
            for target, result in zip(members(given[name]), members(results[name]), strict=False):
                if target.shape != result.shape:
                    raise InputError(
                        f"{self.op.name} writes {list(result.shape)} into '{name}', which is "
                        f"{list(target.shape)}; give it a tensor of that shape"
                    )
                target.copy_(result)
        return self._returned(results)

    def fake(self, /, *args: Any, **keywords: Any) -> Any:
        given, attrs = self._call(args, keywords)
        tensors = [it for port in given.values() for it in members(port)]
        outputs = self._described_outputs(given, attrs)

        def empty(name: str, spec: TensorSpec, shape: Sequence[Any]) -> Any:
            sizes = [
                torch.library.get_ctx().new_dynamic_size() if it is UNKNOWN else it for it in shape
            ]
            device = tensors[0].device if tensors else None
            return torch.empty(sizes, dtype=self._torch_dtype(name, spec), device=device)

        results: dict[str, Any] = {}
        for port in self.schema.results:
            specs, shapes = outputs[port.name]
            if port.kind == "dynamic":
                pairs = zip(specs or (), shapes or (), strict=True)
                results[port.name] = tuple(empty(port.name, *it) for it in pairs)
            else:
                results[port.name] = None if shapes is None else empty(port.name, specs, shapes)
        return self._returned(results)

    def _call(
        self, args: Sequence[Any], keywords: Mapping[str, Any]
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """The inputs and attributes by their declared names. torch leaves out default values."""
        named = dict(zip((it.name for it in self.schema.arguments), args, strict=False), **keywords)
        ports = ((it.source.name, named.get(it.name)) for it in self.schema.inputs)
        inputs = {name: tuple(port) if isinstance(port, list) else port for name, port in ports}
        return inputs, {it.source.name: named.get(it.name) for it in self.schema.attrs}

    def _inputs(self, convert: Callable[..., Any], given: Mapping[str, Any]) -> list[Any]:
        return [
            _each(partial(convert, format=self._formats.get(name, ND)), port)
            for name, port in given.items()
        ]

    def _run(self, inputs: Sequence[Any], attrs: Mapping[str, Any]) -> dict[str, Any]:
        return self._by_name(self._device.run(self.op, *inputs, **attrs))

    def _launch(self, inputs: Sequence[Any], attrs: Mapping[str, Any]) -> dict[str, Any]:
        assert self._project is not None
        keywords = {"op": self.op, **attrs}
        outputs = self._by_name(self._device.launch(self._project, *inputs, **keywords))
        if self.op.compute and any(port.kind == "optional" for port in self._outputs):
            # A kernel is given every output, also one that this call leaves out.
            specs = self._by_name(self._device.infer(self.op, *inputs, **attrs))
            return {name: specs[name] and port for name, port in outputs.items()}
        return outputs

    def _described_outputs(
        self, given: Mapping[str, Any], attrs: Mapping[str, Any]
    ) -> dict[str, tuple[Any, Any]]:
        """Each output's specs and shapes. Where inference needs numbers, symbols become them."""
        if self.op.compute:
            with suppress(Error, Undecided):
                return self._symbolic_outputs(given, attrs)
        inputs = self._inputs(_fixed_spec, given)
        if self._project and not self.op.compute:
            specs = inferred_outputs(self._device, self._project, self.op, inputs, attrs)
        else:
            specs = self._by_name(self._device.infer(self.op, *inputs, **attrs))
        return {
            it.name: (specs[it.name], _each(self._shape, specs[it.name]))
            for it in self.schema.results
        }

    def _symbolic_outputs(
        self, given: Mapping[str, Any], attrs: Mapping[str, Any]
    ) -> dict[str, tuple[Any, Any]]:
        inputs = self._inputs(_open_spec, given)
        prepared = prepare(self.op, self._device.chip, inputs, attrs)
        is_blocked = any(slot.format not in UNBLOCKED for slot in prepared.call.signature)
        if is_blocked or any(
            it.is_list for port in prepared.program.outputs for it in members(port)
        ):
            raise Undecided
        sizes = {name: _each(lambda it: tuple(it.shape), port) for name, port in given.items()}
        specs = self._by_name(prepared.specs(inputs))
        pairs = zip(specs.items(), output_shapes(prepared.program, sizes), strict=True)
        return {name: (port, shapes) for (name, port), shapes in pairs}

    def _shape(self, spec: TensorSpec) -> list[Any]:
        if spec.shape != UNKNOWN_RANK:
            return [UNKNOWN if size < 0 else size for size in spec.shape]
        cause = (
            "the rank of its output depends on an input's values; make that input an attribute"
            if self.op.compute
            else "it has no shape inference; add compute:, or register it with a project"
        )
        raise UnsupportedError(f"{self.op.name} cannot be traced, since {cause}")

    def _by_name(self, outputs: Any) -> dict[str, Any]:
        ports = [outputs] if len(self._outputs) == 1 else outputs
        return {port.name: it for port, it in zip(self._outputs, ports, strict=True)}

    def _returned(self, outputs: Mapping[str, Any]) -> Any:
        results = tuple(
            list(members(outputs[it.name])) if it.kind == "dynamic" else outputs[it.name]
            for it in self.schema.results
        )
        return results[0] if len(results) == 1 else results or None

    def _torch_dtype(self, name: str, output: Tensor | TensorSpec) -> Any:
        return getattr(torch, torch_dtype_name(output.dtype, f"'{name}' of {self.op.name}"))

    def _to_torch(self, name: str) -> Callable[[Tensor], Any]:
        def convert(output: Tensor) -> Any:
            # A new tensor has the strides that the fake implementation promised.
            result = torch.empty(output.shape, dtype=self._torch_dtype(name, output), device="cpu")
            return result.copy_(torch.from_dlpack(output))

        return convert


def _each(function: Callable[[Any], Any], port: Any) -> Any:
    if port is None:
        return None
    return tuple(map(function, port)) if isinstance(port, tuple) else function(port)


def _open_spec(tensor: Any, format: str) -> TensorSpec:
    sizes = [it if isinstance(it, int) else -1 for it in tensor.shape]
    return TensorSpec(tensor.dtype, sizes, format)


def _fixed_spec(tensor: Any, format: str) -> TensorSpec:
    return TensorSpec(tensor.dtype, list(map(operator.index, tensor.shape)), format)
