"""Running a graph, node by node."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import onnx

from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.float_formats import largest_finite
from opsmith.simulator.device import Device
from opsmith.simulator.numerics import chip_cast
from opsmith.simulator.onnx import control
from opsmith.simulator.onnx.context import FLOAT32, NodeContext, Value
from opsmith.simulator.onnx.graph import OnnxGraph, OnnxNode, imported_opsets
from opsmith.simulator.onnx.interface import as_output, read_feeds, read_precision
from opsmith.simulator.onnx.model_file import Model
from opsmith.simulator.onnx.routes import Route, Router
from opsmith.simulator.tensors.tensor import Tensor


class Held(NamedTuple):
    value: Value  # an initializer stays a TensorProto until it is read
    on_host: bool = False  # it follows from constants and shapes alone


Scope = ChainMap[str, Held]
_ABSENT = Held(None, True)


class Execution:
    """One run of a model. Iterating over it runs the nodes; after that it has `outputs`."""

    def __init__(
        self,
        model: Model,
        feeds: Mapping[str, Any],
        device: Device,
        precision: object = None,
        ignore_opsets: bool = False,
    ) -> None:
        self.precision, self.ignore_opsets = read_precision(precision), ignore_opsets
        self.model, self.router = model, Router(model, device, self.precision)
        self.graph = OnnxGraph(model.proto.graph, imported_opsets(model.proto))
        self.clamped: dict[str, float] = {}  # constants too large for `precision`, by name
        fed = {name: Held(it) for name, it in read_feeds(model.proto.graph, feeds).items()}
        self._scope: Scope = ChainMap(_initializers(self.graph) | fed)

    def __iter__(self) -> Iterator[tuple[OnnxNode, list[Held]]]:
        """Each node of the main graph with its outputs, as soon as it has run."""
        return self._walk(self.graph, self._scope, self.ignore_opsets)

    def outputs(self) -> dict[str, Any]:
        return {
            info.name: as_output(self._read(info.name, self._scope).value, info, self.precision)
            for info in self.graph.proto.output
        }

    def finish(self) -> dict[str, Any]:
        for _ in self:
            pass
        return self.outputs()

    def _walk(
        self, graph: OnnxGraph, scope: Scope, any_opset: bool
    ) -> Iterator[tuple[OnnxNode, list[Held]]]:
        for node in graph.nodes:
            with _naming(node):
                results = self._node(node, scope, any_opset)
                for place, name in enumerate(node.proto.output):
                    if name and place >= len(results):
                        raise UnsupportedError(f"its output '{name}' is not implemented")
                    if name:
                        scope[name] = results[place]
            yield node, results
            for name in graph.dead_after[node]:
                scope.maps[0].pop(name, None)

    def _call(
        self, graph: OnnxGraph, inputs: Sequence[Held], outer: Scope, any_opset: bool
    ) -> list[Held]:
        names = [it.name for it in graph.proto.input]
        given = dict(zip(names, inputs, strict=False))
        scope = outer.new_child(dict.fromkeys(names, _ABSENT) | _initializers(graph) | given)
        for _ in self._walk(graph, scope, any_opset):
            pass
        return [self._read(name, scope) for name in graph.outputs]

    def _read(self, name: str, scope: Scope) -> Held:
        held = scope.get(name) if name else _ABSENT
        if held is None:
            raise InputError(f"nothing in the model makes '{name}'; export it again")
        if isinstance(held.value, onnx.TensorProto):
            return Held(self.model.tensor(held.value), True)
        return held

    def _node(self, node: OnnxNode, scope: Scope, any_opset: bool) -> list[Held]:
        route = self.router.route(node)
        inputs = [self._read(name, scope) for name in node.proto.input]
        constant = all(it.on_host for it in inputs)
        on_host = route.on_host(constant)
        if not (on_host or any_opset) and (gap := self.router.opset_gap(node, route)):
            raise UnsupportedError(
                f"{gap.message}; {gap.remedy}, or go on with --ignore-opsets (ignore_opsets=True)"
            )
        if route.composition is None:
            return self._nested(node, route, inputs, scope, any_opset)
        composition = route.composition
        values = [it.value for it in inputs]
        if self.precision and not on_host:
            count = composition.narrows
            values[:count] = map(self._narrowed, inputs[:count], node.proto.input)
        attrs = {
            name: self.model.tensor(value) if isinstance(value, onnx.TensorProto) else value
            for name, value in node.attrs.items()
        }
        results = composition(self.router.context(node, on_host, NodeContext), values, attrs)
        if on_host:
            return [Held(it, constant or composition.reads_shapes) for it in results]
        return [Held(self._narrowed(Held(it)) if self.precision else it) for it in results]

    def _nested(
        self, node: OnnxNode, route: Route, inputs: list[Held], scope: Scope, any_opset: bool
    ) -> list[Held]:
        if not route.is_control_flow:
            body = route.body(node, [_type_of(it.value, self.precision) for it in inputs])
            return self._call(body, inputs, ChainMap(), any_opset or bool(route.opsets))

        def callable_graph(proto: onnx.GraphProto) -> control.Subgraph:
            graph = OnnxGraph(proto, node.opsets, node)

            def call(*values: Value) -> list[Value]:
                results = self._call(graph, list(map(Held, values)), scope, any_opset)
                return [it.value for it in results]

            return control.Subgraph(call, proto)

        attrs = {
            name: callable_graph(value) if isinstance(value, onnx.GraphProto) else value
            for name, value in node.attrs.items()
        }
        context = self.router.context(node, True, NodeContext)
        results = control.COMPOSITIONS[node.op_type](context, [it.value for it in inputs], attrs)
        return list(map(Held, results))

    def _narrowed(self, held: Held, name: str = "") -> Value:
        """A float32 tensor in `precision`. Constants clamp, as they do in model converters."""
        if not isinstance(held.value, Tensor) or held.value.dtype is not FLOAT32:
            return held.value
        assert self.precision is not None
        values, limit = held.value.storage, largest_finite(self.precision)
        if held.on_host and not -limit <= values.min(initial=0) <= values.max(initial=0) <= limit:
            too_large = np.isfinite(values) & (np.abs(values) > limit)
            if too_large.any():
                self.clamped[name] = float(max(values[too_large], key=abs))
                values = np.where(too_large, np.clip(values, -limit, limit), values)
        chip = self.router.device.chip
        return Tensor(chip_cast(values, FLOAT32, self.precision, chip), self.precision)


def _initializers(graph: OnnxGraph) -> dict[str, Held]:
    return {it.name: Held(it, True) for it in graph.proto.initializer}


def _type_of(value: Value, precision: DType | None) -> onnx.TypeProto:
    if isinstance(value, list):
        return onnx.helper.make_sequence_type_proto(
            _type_of(value[0], None) if value else onnx.TypeProto()
        )
    if value is None:
        return onnx.TypeProto()
    # A function body may refuse bfloat16, and its float32 is narrowed again at every node.
    dtype = FLOAT32 if value.dtype is precision else value.dtype
    return onnx.helper.make_tensor_type_proto(dtype.onnx or 0, value.shape)


@contextmanager
def _naming(node: OnnxNode) -> Iterator[None]:
    """Puts the innermost node's name on an error."""
    try:
        yield
    except (InputError, UnsupportedError) as error:
        if str(error).startswith("node '"):
            raise
        kind = InputError if isinstance(error, InputError) else UnsupportedError
        raise kind(f"{node}: {error}") from None
