"""How each node is carried out: by one operator, by a composition, or by a function's body."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnx
import yaml

from opsmith import opdefs
from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.declaration.mapping_schema import parse_opsets
from opsmith.registry.model.mappings import ONNX_DOMAIN, OnnxMapping
from opsmith.registry.operator import Operator
from opsmith.registry.printing.summary import opset_spans
from opsmith.simulator.device import Device
from opsmith.simulator.onnx import control
from opsmith.simulator.onnx.context import NodeContext, Value
from opsmith.simulator.onnx.direct import run_mapped
from opsmith.simulator.onnx.graph import (
    OnnxGraph,
    OnnxNode,
    expand,
    own_functions,
    standard_function,
)
from opsmith.simulator.onnx.model_file import Model
from opsmith.simulator.onnx.nodes import COMPOSITIONS, Composition
from opsmith.simulator.onnx.report import ABSENT, REFUSED, Gap

NEWEST_OPSET = 29  # a node whose definition is newer may mean something else

_OPDEFS = Path(opdefs.__file__).parent
_ContextT = TypeVar("_ContextT", bound=NodeContext)
_Entries = dict[tuple[str, str], list[tuple[str, OnnxMapping]]]  # by domain and op type


class NoMapping(UnsupportedError):
    def __init__(self, node: OnnxNode, namesake: bool) -> None:
        self.cause = f"no operator in this registry is mapped to {node.origin}"
        if vendor := _vendor_opsets(node):
            self.cause += f", though CANN has a plugin for opsets {opset_spans(vendor)}"
        self.remedy = (
            f"give the operator {node.op_type} an onnx: section for it"
            if namesake
            else "declare one with an onnx: section and add it with --ops; "
            "`opsmith onnx check --starters DIR` writes the YAML to start from"
        )
        super().__init__(f"{self.cause}; {self.remedy}")


@dataclass(frozen=True)
class Route:
    """How a node runs: by its composition, as control flow, or else by its function body."""

    opsets: tuple[int, ...]  # those that a plugin registers
    composition: Composition | None = None
    function: onnx.FunctionProto | None = None  # the model's own
    is_users: bool = False  # a user's operator runs on the chip, even on constants
    is_control_flow: bool = False

    def body(self, node: OnnxNode, types: Sequence[onnx.TypeProto]) -> OnnxGraph:
        return expand(node, self.function or standard_function(node, types))

    def on_host(self, all_inputs_on_host: bool) -> bool:
        if self.composition is None or self.is_users:
            return self.is_control_flow
        return self.composition.on_host or (all_inputs_on_host and self.composition.folds)


class Router:
    def __init__(self, model: Model, device: Device, precision: DType | None) -> None:
        self.device, self.precision = device, precision
        self._functions = own_functions(model.proto)
        self._routes: dict[tuple[str, str], Route] = {}
        self._generators: dict[str, np.random.Generator] = {}
        users = device.ops.user_definitions()
        self._user_entries = _entries(users)
        self._users: dict[str, list[Operator]] = defaultdict(list)
        for op in users:
            self._users[op.name].append(op)

    def operator(self, name: str) -> Operator:
        """Of several definitions of one name, as repositories have, the one for this chip."""
        here = [op for op in self._users.get(name, ()) if op.chip(self.device.chip.family)]
        return here[0] if len(here) == 1 else self.device.ops[name]

    def context(self, node: OnnxNode, on_host: bool, kind: type[_ContextT]) -> _ContextT:
        if on_host:
            return kind(node, host(), host().ops.__getitem__)
        return kind(node, self.device, self.operator, self.precision, self._generators)

    def route(self, node: OnnxNode) -> Route:
        key = node.origin, node.proto.overload
        if key not in self._routes:
            self._routes[key] = self._find_route(node)
        return self._routes[key]

    def _find_route(self, node: OnnxNode) -> Route:
        key = node.domain, node.op_type
        built_in = _built_in_entries(node.op_type).get(key, [])
        entries = self._user_entries.get(key, [])
        own = [it for it in entries if not self._replaces_built_in(it[0], node, built_in)]
        if any(node.opset in mapping.opsets for _, mapping in own):
            return _mapped(node, own, is_users=True)
        if function := self._functions.get((*key, node.proto.overload)):
            return Route((), function=function)
        replacing = [_completed(*it, dict(built_in)) for it in entries if it not in own]
        if route := self._standard_route(node, replacing or built_in):
            return route
        if own:
            return _mapped(node, own, is_users=True)
        if node.op_type in self._users and (vendor := _vendor_opsets(node)):
            return _mapped(node, [(node.op_type, OnnxMapping(node.op_type, vendor))])
        if not node.opset:
            raise InputError(f"the model imports no opset of '{node.domain}'; export it again")
        raise NoMapping(node, node.op_type in self.device.ops)

    def _replaces_built_in(
        self, name: str, node: OnnxNode, built_in: list[tuple[str, OnnxMapping]]
    ) -> bool:
        """Whether a user's operator stands in for the built-in of the same name.

        If so, the node keeps its built-in composition, and only the opsets come from the user's.
        """
        has_meaning = self._users[name][0].compute or self.device.ops.implementation(name)
        is_in_composition = (
            host().ops.claims(name) and node.domain == ONNX_DOMAIN and node.op_type in COMPOSITIONS
        )
        return name in dict(built_in) or (is_in_composition and not has_meaning)

    def _standard_route(
        self, node: OnnxNode, entries: list[tuple[str, OnnxMapping]]
    ) -> Route | None:
        schema = node.schema
        is_standard = node.domain == ONNX_DOMAIN and schema is not None
        composition = COMPOSITIONS.get(node.op_type) if is_standard else None
        opsets = _registered(entries) or _vendor_opsets(node)
        if is_standard and node.op_type in control.COMPOSITIONS:
            return Route(opsets, is_control_flow=True)
        if not (schema and is_standard and schema.since_version > NEWEST_OPSET):
            if composition:
                return Route(opsets, composition)
            if entries:
                return _mapped(node, entries)
        has_body = schema and (schema.has_function or schema.has_context_dependent_function)  # type: ignore[attr-defined]
        return Route(opsets) if has_body else None

    def opset_gap(self, node: OnnxNode, route: Route) -> Gap | None:
        """The gap, if no plugin takes the node at the model's opset."""
        if self.device.chip.is_reference or node.opset in route.opsets:
            return None
        if not route.opsets:
            if route.composition is None:  # then the nodes inside it have to be registered
                return None
            return Gap(
                "opset",
                ABSENT,
                f"no public plugin registers {node.origin}",
                "check that your CANN has one, or map an operator of yours to it with --ops",
                summary="no public plugin registers them",
            )
        nearest = min(route.opsets, key=lambda opset: abs(opset - node.opset))
        return Gap(
            "opset",
            REFUSED,
            f"the model needs {node.origin}, but the mapping covers opsets "
            f"{opset_spans(route.opsets)}, the nearest being "
            f"{OnnxMapping(node.op_type, (), node.domain).origin(nearest)}",
            f"export the model at opset {nearest}, or map an operator to opset {node.opset}",
            summary=f"the model needs opset {node.opset} of {node.domain}, which their mappings "
            f"do not cover, the nearest being {nearest}",
        )


@cache
def host() -> Device:
    """Where constants are folded."""
    return Device("reference")


def _completed(
    name: str, mapping: OnnxMapping, built_in: dict[str, OnnxMapping]
) -> tuple[str, OnnxMapping]:
    """An imported mapping has opsets, but not what its plugin's C++ does with attributes."""
    if name in built_in and not (mapping.attrs or mapping.defaults or mapping.inputs):
        return name, replace(built_in[name], opsets=mapping.opsets)
    return name, mapping


def _mapped(
    node: OnnxNode, entries: list[tuple[str, OnnxMapping]], is_users: bool = False
) -> Route:
    name, mapping = min(
        entries, key=lambda entry: min(abs(o - node.opset) for o in entry[1].opsets)
    )
    return Route(_registered(entries), Composition(partial(_run, name, mapping)), is_users=is_users)


def _run(
    name: str, mapping: OnnxMapping, context: NodeContext, /, *inputs: Value, **attrs: Any
) -> Value:
    return run_mapped(context, context.operator(name), mapping, inputs, attrs)


def _registered(entries: list[tuple[str, OnnxMapping]]) -> tuple[int, ...]:
    return tuple(sorted({opset for _, mapping in entries for opset in mapping.opsets}))


def _entries(operators: Sequence[Operator]) -> _Entries:
    entries: _Entries = {}
    for op in operators:
        for mapping in op.onnx:
            entries.setdefault((mapping.domain, mapping.op), []).append((op.name, mapping))
    return entries


@lru_cache(maxsize=1024)
def _built_in_entries(op_type: str) -> _Entries:
    """The built-ins' mappings for an op type. Only files that mention it are parsed, for speed."""
    sections = _built_in_sections().items()
    return _entries([host().ops[name] for name, section in sections if op_type in section])


@cache
def _built_in_sections() -> dict[str, str]:
    """Each built-in's text from `onnx:` on."""
    texts = (path.read_text(encoding="utf-8") for path in _OPDEFS.glob("ops/*/*.yaml"))
    found = (re.search(r"^op: (\w+).*^onnx:(.*)", text, re.MULTILINE | re.DOTALL) for text in texts)
    return {match[1]: match[2] for match in found if match}


def _vendor_opsets(node: OnnxNode) -> tuple[int, ...]:
    return _vendor_plugins().get(node.op_type, ()) if node.domain == ONNX_DOMAIN else ()


@cache
def _vendor_plugins() -> dict[str, tuple[int, ...]]:
    table = yaml.safe_load((_OPDEFS / "onnx" / "plugins.yaml").read_text(encoding="utf-8"))
    return {
        op_type: tuple(parse_opsets(opsets))
        for opsets, op_types in table["opsets"].items()
        for op_type in op_types.split()
    }
