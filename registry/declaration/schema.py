"""The shape of an operator's YAML, version 1. `declare` gives it meaning."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.registry.datatypes.formats import FORMATS
from opsmith.registry.declaration.mapping_schema import OnnxSection, TensorFlowSection
from opsmith.registry.declaration.validation import (
    FORMAT_VERSION,
    AnyCase,
    Spec,
    Text,
    Version,
    Words,
    one_or_many,
)
from opsmith.registry.model.definition import AttrType, PortKind

_ATTR_TYPE_SPELLINGS = {
    "string": "str",
    "integer": "int",
    "int64": "int",
    "float32": "float",
    "boolean": "bool",
    "type": "dtype",
    "listbool": "list_bool",
    "listint": "list_int",
    "listfloat": "list_float",
    "listlistint": "list_list_int",
}


def _words_like(examples: list[str]) -> Any:
    """Words for which editors offer the examples."""
    word = {"type": "string", "examples": examples}
    return WithJsonSchema({"anyOf": [word, {"type": "array", "items": word}]})


def _attr_type(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return _ATTR_TYPE_SPELLINGS.get(re.sub(r"[\s_\[\]]", "", value.lower()), value.strip().lower())


def _ports(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("ports are a list; write [x, y], or start each with '- {name: x, ...}'")
    return [{"name": port} if isinstance(port, str) else port for port in one_or_many(value)]


def _attrs(value: Any) -> Any:
    if isinstance(value, list) and value:
        raise ValueError("attributes are a mapping by name; write 'alpha: {type: float}'")
    if not isinstance(value, dict):
        return value or {}
    return {name: {"type": it} if isinstance(it, str) else it for name, it in value.items()}


def _chips(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: {} if config is None else config for name, config in value.items()}
    names = one_or_many(value)
    if not all(isinstance(name, str) for name in names):
        raise ValueError("a list of chips holds names only; to configure one, use a mapping")
    return {name: {} for name in names}


def _flag(value: Any) -> Any:
    return None if isinstance(value, str) and value.lower() == "unset" else value


def _follow(value: Any) -> Any:
    return {"port": value} if isinstance(value, str) else value


def _or_empty(value: Any) -> Any:
    return {} if value is None else value


DTypeWords = Annotated[Words, _words_like(list(DTYPES))]
FormatWords = Annotated[Words, _words_like(list(FORMATS))]
Block = dict[str, DTypeWords]
Blocks = Annotated[list[Block], BeforeValidator(one_or_many)]
Count = Annotated[int, Field(ge=0, lt=1 << 32)]
Flag = Annotated[
    bool | None, BeforeValidator(_flag), WithJsonSchema({"enum": [True, False, "unset", None]})
]
KeyValues = Annotated[dict[str, Text], BeforeValidator(_or_empty)]


class FollowSpec(Spec):
    port: str
    type: Annotated[Literal["all", "dtype", "format", "shape"], AnyCase] = "all"


class PortSpec(Spec):
    name: str
    kind: Annotated[PortKind, AnyCase] = "required"
    dtype: DTypeWords = Field([], description="One dtype for each row; a single value repeats.")
    format: FormatWords = Field([], description="One format for each row; ND if absent.")
    description: Text = ""
    value_depend: Annotated[Literal["required", "optional"] | None, AnyCase] = Field(
        None, description="The host reads this input's values, not only its shape."
    )
    depend_scope: Annotated[Literal["all", "tiling"], AnyCase] = "all"
    auto_contiguous: bool = False
    ignore_contiguous: bool = False
    scalar: bool = False
    scalar_list: bool = False
    to: str | None = Field(None, description="A scalar's dtype, or the input that it comes from.")
    follow: Annotated[
        FollowSpec | None, BeforeValidator(_follow, json_schema_input_type=str | FollowSpec | None)
    ] = None
    version: Count = 0
    init_value: Any = Field(None, description="0, or a list of {dtype: value}.")
    output_shape_depend_on_compute: bool = False
    unknown_shape_format: FormatWords = Field(
        [], description="Formats as CANN lists them, 'unset', or 'same' as the rows' (the default)."
    )
    bin_query_dtype: DTypeWords = Field([])
    bin_query_format: FormatWords = Field([])


Ports = Annotated[
    list[PortSpec], BeforeValidator(_ports, json_schema_input_type=list[str | PortSpec] | None)
]


class AttrSpec(Spec):
    type: Annotated[AttrType, BeforeValidator(_attr_type)]
    default: Any = Field(None, description="Makes the attribute optional. null is None.")
    required: bool | None = None
    of: Words = Field([], description="The outputs whose dtype this attribute selects.")
    selects: dict[str, str] = Field({}, description="With 'of': the dtype for each value.")
    format_of: Words = Field([], description="The ports whose format this attribute names.")
    choices: list[Any] = Field([], description="The only values that a call may give.")
    version: Count = 0
    description: Text = ""


class ChipSpec(Spec):
    only: Block = Field({}, description="Keep the rows in which these ports have these dtypes.")
    signatures: Blocks = Field([], description="Replace the rows.")
    inputs: Ports = Field([], description="Changes to inputs, by name; a new name adds a port.")
    outputs: Ports = Field([], description="Changes to outputs, by name; a new name adds a port.")
    defaults: bool = Field(True, description="Start from the six flags of a plain AddConfig(soc).")
    dynamic_compile_static: Flag = None
    dynamic_format: Flag = None
    dynamic_rank_support: Flag = None
    dynamic_shape_support: Flag = None
    need_check_support: Flag = None
    precision_reduce: Flag = None
    extend: KeyValues = Field({}, description="ExtendCfgInfo keys, such as opFile.value.")
    inferred: Text = Field("", description="What is inferred, not documented, for this chip.")
    unlisted: bool = Field(False, description="Accept a chip name that opsmith does not know.")


class CommentsSpec(Spec):
    category: Text = ""
    constraints: Text = ""
    restrictions: Text = ""
    see: Text = ""
    third_party_compat: Text = ""


class OperatorSpec(Spec):
    """An Ascend operator, declared for opsmith."""

    version: Version = FORMAT_VERSION
    op: str = Field(description="The operator's type, in UpperCamelCase.")
    description: Text = ""
    origin: Annotated[Literal["user", "cann", "opsmith"], AnyCase] = "user"
    inputs: Ports = Field([])
    outputs: Ports = Field([])
    attrs: Annotated[
        dict[str, AttrSpec],
        BeforeValidator(_attrs, json_schema_input_type=dict[str, AttrType | AttrSpec] | None),
    ] = Field({})
    sets: dict[str, DTypeWords] = Field({}, description="Names for groups of dtypes.")
    signatures: Blocks = Field([], description="Each block is a cross product of its ports.")
    compute: str | None = Field(None, description="What the operator computes.")
    require: Words = Field([], description="Conditions on attributes and shapes.")
    chips: Annotated[
        dict[str, ChipSpec],
        BeforeValidator(_chips, json_schema_input_type=list[str] | dict[str, ChipSpec | None]),
    ] = Field({})
    onnx: OnnxSection = Field([])
    tensorflow: TensorFlowSection = Field([])
    aicpu: KeyValues = Field({}, description="The AI CPU entry's opInfo keys.")
    host_cpu: KeyValues = Field({}, description="The host CPU entry's opInfo keys.")
    unknown_shape_format: Annotated[Literal["same", "unset"], AnyCase] = Field(
        "same", description="What ports have that do not say."
    )
    comments: CommentsSpec | None = None
    format_match_mode: Annotated[Literal["default", "strict"], AnyCase] = "default"
    enable_fallback: bool = False
    launch_with_empty_outputs: bool = False
    hccl_groups: Words = Field([], description="The string attributes that name HCCL groups.")
    hccl_servers: dict[str, Annotated[Literal["aicpu", "aicore", "ccu"], AnyCase]] = Field(
        {}, description="The HCCL server by chip, or for 'all'."
    )
