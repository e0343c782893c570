"""The `onnx:` and `tensorflow:` sections of a declaration."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from opsmith.registry.mappings import ONNX_DOMAIN, OnnxMapping, TensorFlowMapping
from opsmith.registry.model import Operator
from opsmith.registry.validation import Spec, one_or_many, unknown_word
from opsmith.registry.yaml_source import Document

_LAST_OPSET = 999


def _opsets(value: Any) -> list[int]:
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
        list[int], BeforeValidator(_opsets, json_schema_input_type=int | str | list[int | str])
    ] = Field(description="13, 8-18 or a list.")
    domain: str = ONNX_DOMAIN
    attrs: dict[str, str] = Field({}, description="The node's attributes, each with ours.")


class TensorFlowSpec(Spec):
    op: str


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
    names = [attr.name for attr in op.attrs]
    listed = isinstance(document.data.get("onnx"), list)
    for index, spec in enumerate(specs):
        path = ("onnx", index) if listed else ("onnx",)
        for theirs, ours in spec.attrs.items():
            if ours not in names:
                document.report((*path, "attrs", theirs), unknown_word("attribute", ours, names))
    return tuple(
        OnnxMapping(spec.op, tuple(spec.opsets), spec.domain or ONNX_DOMAIN, (*spec.attrs.items(),))
        for spec in specs
    )


def tensorflow_mappings(specs: list[TensorFlowSpec]) -> tuple[TensorFlowMapping, ...]:
    return tuple(TensorFlowMapping(spec.op) for spec in specs)
