"""The `onnx:` and `tensorflow:` sections of a declaration."""

import dataclasses
import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from opsmith.registry.common.errors import InputError
from opsmith.registry.declaration.validation import Spec, one_or_many, unknown_word
from opsmith.registry.declaration.yaml_source import Document
from opsmith.registry.model.attr_values import typed_value
from opsmith.registry.model.mappings import ONNX_DOMAIN, OnnxMapping, TensorFlowMapping
from opsmith.registry.operator import Operator

_LAST_OPSET = 999


def parse_opsets(value: Any) -> list[int]:
    opsets: set[int] = set()
    for part in ",".join(map(str, one_or_many(value))).split(","):
        span = re.fullmatch(r"\s*([0-9]{1,3})\s*(?:-\s*([0-9]{1,3})\s*)?", part)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]):
            raise ValueError(
                f"'{part[:40]}' is not an opset from 1 to {_LAST_OPSET}; write 13, 8-18 or [9, 11]"
            )
        opsets.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return sorted(opsets)


class OnnxSpec(Spec):
    op: str = Field(description="The node's op type.")
    opsets: Annotated[
        list[int], BeforeValidator(parse_opsets, json_schema_input_type=int | str | list[int | str])
    ] = Field(description="13, 8-18 or a list.")
    domain: str = ONNX_DOMAIN
    attrs: dict[str, str | None] = Field(
        {}, description="The node's attributes, each with our attribute or input; null drops one."
    )
    defaults: dict[str, Any] = Field(
        {}, description="The node's attributes, each with its value where the node omits it."
    )
    inputs: list[str] = Field([], description="Our input for each of the node's, in its order.")


class TensorFlowSpec(Spec):
    op: str
    attrs: dict[str, str] = Field({}, description="The node's attributes, each with ours.")


def _tensorflow(value: Any) -> Any:
    return [{"op": each} if isinstance(each, str) else each for each in one_or_many(value)]


OnnxSection = Annotated[
    list[OnnxSpec], BeforeValidator(one_or_many, json_schema_input_type=OnnxSpec | list[OnnxSpec])
]
TensorFlowSection = Annotated[
    list[TensorFlowSpec],
    BeforeValidator(
        _tensorflow, json_schema_input_type=str | TensorFlowSpec | list[str | TensorFlowSpec]
    ),
]


def onnx_mappings(
    specs: list[OnnxSpec], op: Operator, document: Document
) -> tuple[OnnxMapping, ...]:
    listed = isinstance(document.data.get("onnx"), list)
    return tuple(
        _onnx_mapping(spec, op, document, ("onnx", index) if listed else ("onnx",))
        for index, spec in enumerate(specs)
    )


def _onnx_mapping(
    spec: OnnxSpec, op: Operator, document: Document, path: tuple[str | int, ...]
) -> OnnxMapping:
    attrs = {attr.name: attr for attr in op.attrs}
    ports = [port.name for port in op.inputs]
    for theirs, ours in spec.attrs.items():
        if ours not in (None, *attrs, *ports):
            message = unknown_word("attribute", str(ours), [*attrs, *ports])
            document.report((*path, "attrs", theirs), message)
    for place, name in enumerate(spec.inputs):
        if name not in ports:
            document.report((*path, "inputs", place), unknown_word("input", name, ports))
        elif name in (*spec.inputs[:place], *spec.attrs.values()):
            document.report((*path, "inputs", place), f"'{name}' is fed twice; keep one")
    mapping = OnnxMapping(
        spec.op,
        tuple(spec.opsets),
        spec.domain or ONNX_DOMAIN,
        tuple(spec.attrs.items()),
        inputs=tuple(spec.inputs),
    )
    targets = mapping.targets(list(attrs))
    types = {theirs: attrs[ours].type for theirs, ours in targets.items() if ours in attrs}
    defaults = []
    for name, text in spec.defaults.items():
        try:
            if name not in types:
                raise InputError(unknown_word("attribute", name, list(types)))
            defaults.append((name, typed_value(types[name], text, from_text=True)))
        except InputError as error:
            document.report((*path, "defaults", name), str(error))
    return dataclasses.replace(mapping, defaults=tuple(defaults))


def tensorflow_mappings(specs: list[TensorFlowSpec]) -> tuple[TensorFlowMapping, ...]:
    return tuple(TensorFlowMapping(spec.op, tuple(spec.attrs.items())) for spec in specs)
