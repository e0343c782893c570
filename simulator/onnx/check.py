"""Every gap between a model and a chip, found from dtypes alone."""

from collections import ChainMap
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import onnx
from onnx import TypeProto
from onnx.helper import make_tensor_type_proto

from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.datatypes.dtypes import BY_ONNX_CODE, DType
from opsmith.registry.model.mappings import ONNX_DOMAIN
from opsmith.simulator.device import Device
from opsmith.simulator.onnx.abstract_value import UNKNOWN, AbstractValue
from opsmith.simulator.onnx.context import FLOAT32
from opsmith.simulator.onnx.dry_run import DryRunContext
from opsmith.simulator.onnx.graph import (
    OnnxGraph,
    OnnxNode,
    imported_opsets,
    subgraphs,
    used_domains,
)
from opsmith.simulator.onnx.interface import read_precision
from opsmith.simulator.onnx.model_file import Model
from opsmith.simulator.onnx.report import ABSENT, Gap, GapReport, Unmapped
from opsmith.simulator.onnx.routes import NoMapping, Route, Router

_ATTRIBUTE_REMEDY = "change the node, or map an operator of yours to it with --ops"


class _Typed(NamedTuple):
    type: TypeProto  # empty for an absent input
    on_host: bool = False


class _Enclosing(NamedTuple):
    # Inside a function body that ONNX defines: the model's node, on which gaps are reported.
    origin: OnnxNode | None = None
    any_opset: bool = False


_Scope = ChainMap[str, _Typed]
_ABSENT = _Typed(TypeProto(), True)


def check_model(model: Model, device: Device, precision: object = None) -> GapReport:
    checker = _Checker(model, device, read_precision(precision))
    checker.walk(
        OnnxGraph(model.proto.graph, imported_opsets(model.proto)), (), ChainMap(), _Enclosing()
    )
    used = used_domains(model.proto) | {ONNX_DOMAIN}
    checker.report.domains = [it.domain for it in model.proto.opset_import]
    checker.report.unused_domains = sorted(imported_opsets(model.proto).keys() - used)
    return checker.report


class _Checker:
    def __init__(self, model: Model, device: Device, precision: DType | None) -> None:
        self.router = Router(model, device, precision)
        self.report = GapReport(device.chip.family)
        self._dry_runs: dict[object, DryRunContext] = {}

    def walk(
        self, graph: OnnxGraph, inputs: Sequence[_Typed], outer: _Scope, enclosing: _Enclosing
    ) -> list[_Typed]:
        proto = graph.proto
        scope = outer.new_child({it.name: _Typed(it.type) for it in proto.input})
        for info, given in zip(proto.input, inputs, strict=False):
            scope[info.name] = _Typed(info.type) if _is_known(info.type) else given
        for initializer in proto.initializer:
            scope[initializer.name] = _Typed(
                make_tensor_type_proto(initializer.data_type, initializer.dims), True
            )
        stated = {
            info.name: info.type
            for info in (*proto.value_info, *proto.output)
            if _is_known(info.type)
        }
        for node in graph.nodes:
            for name in {*node.proto.input} - {""}:
                if name not in scope:
                    raise InputError(
                        f"{node}: nothing in the model makes '{name}'; export it again"
                    )
            results = self._node(node, scope, stated, enclosing)
            scope.update(zip(node.proto.output, results, strict=True))
        return [scope.get(name, _ABSENT) for name in graph.outputs]

    def _node(
        self, node: OnnxNode, scope: _Scope, stated: dict[str, TypeProto], enclosing: _Enclosing
    ) -> list[_Typed]:
        inputs = [scope[name] if name else _ABSENT for name in node.proto.input]
        constant = all(it.on_host for it in inputs)
        found = [_Typed(it) for it in _inferred(node, inputs)]
        route, on_host = None, False
        try:
            route = self.router.route(node)
            on_host = route.on_host(constant)
            if not (on_host or enclosing.any_opset) and (gap := self.router.opset_gap(node, route)):
                self._note(node, enclosing, gap)
            if route.composition:
                found = self._composed(node, route, inputs, on_host, enclosing, found)
            elif not route.is_control_flow:
                found = self._expanded(node, route, inputs, enclosing)
        except NoMapping as error:
            self._note(node, enclosing, Gap("no_mapping", ABSENT, error.cause, error.remedy))
        except (UnsupportedError, InputError) as error:
            self._note(node, enclosing, Gap("no_mapping", ABSENT, str(error), _ATTRIBUTE_REMEDY))
        for body in subgraphs(node.proto):
            # A body's last inputs are the node's, and its last outputs have the node's dtypes.
            passed = [_Typed(it.type) for it in inputs[len(inputs) - len(body.input) :]]
            inner = self.walk(OnnxGraph(body, node.opsets, node), passed, scope, enclosing)
            found = [_Typed(_without_shape(it.type)) for it in inner[-len(node.proto.output) :]]
        results = self._completed(node, inputs, found, stated)
        if not enclosing.origin:
            op_type = self.report.of(node)
            op_type.nodes += 1
            op_type.on_host += on_host
            if route is None:
                dtypes = (tuple(_dtype(it.type) for it in side) for side in (inputs, results))
                op_type.unmapped.append(Unmapped(node, *dtypes))
        return results

    def _composed(
        self,
        node: OnnxNode,
        route: Route,
        inputs: list[_Typed],
        on_host: bool,
        enclosing: _Enclosing,
        found: list[_Typed],
    ) -> list[_Typed]:
        composition = route.composition
        assert composition is not None
        dry_run = self.router.context(node, on_host, DryRunContext)
        attrs = composition.implemented(dry_run, node.attrs)
        stays_on_host = on_host and (composition.reads_shapes or all(it.on_host for it in inputs))
        if composition.on_host:
            return [_Typed(it.type, stays_on_host) for it in found]
        values = [_abstract_value(it.type) for it in inputs]
        for place, value in enumerate(values[: composition.narrows]):
            values[place] = replace(value, dtype=dry_run.narrowed(value.dtype)) if value else None
        encoded = [it.SerializeToString() for it in node.proto.attribute]
        key = node.origin, on_host, *values, *encoded, tuple(map(bool, node.proto.output))
        if key not in self._dry_runs:
            dry_run.results = composition(dry_run, values, attrs)
        dry_run = self._dry_runs.setdefault(key, dry_run)
        for gap in dry_run.gaps:
            self._note(node, enclosing, gap)
        for op in () if on_host else dry_run.operators:
            self.report.of(enclosing.origin or node).operators.add(op.name)
            if not (op.compute or self.router.device.ops.implementation(op.name)):
                self.report.without_compute.add(op.name)
        # ONNX does not know the node, but its operator's signature says what it gives.
        if not found:
            codes = [it and it.dtype.onnx for it in dry_run.results]
            found = [_Typed(make_tensor_type_proto(code or 0, None)) for code in codes]
        return [_Typed(it.type, stays_on_host) for it in found]

    def _expanded(
        self, node: OnnxNode, route: Route, inputs: list[_Typed], enclosing: _Enclosing
    ) -> list[_Typed]:
        body = route.body(node, [it.type for it in inputs])
        origin = enclosing.origin or (None if route.function else node)
        given = inputs + [_ABSENT] * len(body.proto.input)
        inner = _Enclosing(origin, enclosing.any_opset or bool(route.opsets))
        return self.walk(body, given, ChainMap(), inner)

    def _completed(
        self,
        node: OnnxNode,
        inputs: list[_Typed],
        found: list[_Typed],
        stated: dict[str, TypeProto],
    ) -> list[_Typed]:
        """Where nothing gives an output's dtype, it is taken to be the first input's."""
        dtypes = [dtype for it in inputs if (dtype := _dtype(it.type))]
        likeliest = next((it for it in dtypes if it.is_float), dtypes[0] if dtypes else FLOAT32)
        results = []
        for name, typed in zip(
            node.proto.output, found + [_Typed(TypeProto())] * len(node.proto.output), strict=False
        ):
            if name and not _is_known(typed.type):
                if name not in stated:
                    self.report.assumed.append(name)
                assumed = make_tensor_type_proto(likeliest.onnx or 0, None)
                typed = typed._replace(type=stated.get(name, assumed))
            results.append(typed)
        return results

    def _note(self, node: OnnxNode, enclosing: _Enclosing, gap: Gap) -> None:
        origin = enclosing.origin or node
        message = f"in its function body, {gap.message}" if enclosing.origin else gap.message
        key = (gap.kind, origin.opset) if gap.kind == "opset" else message
        noted = self.report.of(origin).gaps.setdefault(key, replace(gap, message=message, nodes={}))
        noted.nodes[origin.name] = None


def _inferred(node: OnnxNode, inputs: Sequence[_Typed]) -> list[TypeProto]:
    """ONNX's inference for one node, which a custom node before it cannot stop."""
    if node.schema is None:
        return []
    exact = dict(zip(node.proto.input, (it.type for it in inputs), strict=True))
    opsets = [onnx.helper.make_opsetid(node.proto.domain, node.opset)]
    for loosen in (lambda same: same, _without_shape):
        types = {name: loosen(type) for name, type in exact.items()}
        with suppress(
            onnx.shape_inference.InferenceError, onnx.checker.ValidationError, ValueError
        ):
            found = onnx.shape_inference.infer_node_outputs(
                node.schema, node.proto, types, opset_imports=opsets
            )
            return [found.get(name, TypeProto()) for name in node.proto.output]
    return []


def _is_known(type: TypeProto) -> bool:
    return bool(type.tensor_type.elem_type) or type.WhichOneof("value") not in (None, "tensor_type")


def _without_shape(type: TypeProto) -> TypeProto:
    code = type.tensor_type.elem_type
    return make_tensor_type_proto(code, None) if code else type


def _dtype(type: TypeProto) -> DType | None:
    return BY_ONNX_CODE.get(type.tensor_type.elem_type)


def _abstract_value(type: TypeProto) -> AbstractValue | None:
    dtype, tensor = _dtype(type), type.tensor_type
    rank = len(tensor.shape.dim) if tensor.HasField("shape") else UNKNOWN
    return AbstractValue(dtype, rank) if dtype else None
