"""The frozen model of an operator: all of CANN's OpDef, plus its meaning.

Everything is resolved here: each chip holds its own merged ports and ordered signatures. C++
spellings appear only when printing.
"""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from opsmith.registry.common.errors import Location
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.formats import ND
from opsmith.registry.model.mappings import OnnxMapping, TensorFlowMapping

PortKind = Literal["required", "optional", "dynamic", "virtual"]
AttrType = Literal[
    "bool", "int", "float", "str", "dtype", "list_bool", "list_int", "list_float", "list_list_int"
]
AttrValue: TypeAlias = bool | int | float | str | DType | tuple["AttrValue", ...]
Settings: TypeAlias = tuple[tuple[str, str], ...]  # ordered key-value pairs, as CANN keeps them

# The YAML name of each config flag, and CANN's key for it.
FLAG_KEYS = {
    "dynamic_compile_static": "dynamicCompileStatic.flag",
    "dynamic_format": "dynamicFormat.flag",
    "dynamic_rank_support": "dynamicRankSupport.flag",
    "dynamic_shape_support": "dynamicShapeSupport.flag",
    "need_check_support": "needCheckSupport.flag",
    "precision_reduce": "precision_reduce.flag",
}
# What a plain AddConfig(soc) sets.
DEFAULT_CONFIG: Settings = tuple(
    (key, "false" if flag == "need_check_support" else "true") for flag, key in FLAG_KEYS.items()
)


class Slot(NamedTuple):
    """What one port holds in one signature."""

    dtype: DType
    format: str = ND

    def __str__(self) -> str:
        return self.dtype.name if self.format == ND else f"{self.dtype.name}@{self.format}"


Signature: TypeAlias = tuple[Slot, ...]  # inputs, then outputs


class Follow(NamedTuple):
    port: str
    type: Literal["all", "dtype", "format", "shape"] = "all"


class InitValue(NamedTuple):
    dtype: DType
    value: int | float


@dataclass(frozen=True, slots=True)
class Port:
    name: str
    kind: PortKind = "required"
    value_depend: Literal["required", "optional"] | None = None
    depend_scope: Literal["all", "tiling"] = "all"
    auto_contiguous: bool = False
    ignore_contiguous: bool = False
    scalar: bool = False
    scalar_list: bool = False
    to: DType | str | None = None  # a scalar's fixed dtype, or the input whose dtype it takes
    follow: Follow | None = None
    version: int = 0
    init_value: int | tuple[InitValue, ...] | None = None
    output_shape_depend_on_compute: bool = False
    # None means the same formats as in the signatures; () means not set.
    unknown_shape_format: tuple[str, ...] | None = None
    bin_query_dtype: tuple[DType, ...] = ()
    bin_query_format: tuple[str, ...] = ()
    description: str = ""


@dataclass(frozen=True, slots=True)
class Attr:
    name: str
    type: AttrType  # `dtype` is an Int to CANN
    required: bool = True
    default: AttrValue | None = None  # never None when optional, always None when required
    of: tuple[str, ...] = ()  # the outputs whose dtype the attribute selects
    selects: tuple[tuple[AttrValue, DType], ...] = ()  # that dtype by value, unless type is `dtype`
    format_of: tuple[str, ...] = ()  # the ports whose format a `str` attribute names
    choices: tuple[AttrValue, ...] = ()
    version: int = 0
    description: str = ""
    nullable: bool = False  # it defaults to None, for which `default` stands on CANN's side

    def meaning(self, value: AttrValue | None) -> AttrValue | None:
        """A value as `compute:` sees it."""
        return None if self.nullable and value == self.default else value


@dataclass(frozen=True, slots=True)
class ChipConfig:
    """An operator on one chip family."""

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    signatures: tuple[Signature, ...]
    config: Settings = DEFAULT_CONFIG
    inferred: str = field(default="", compare=False)  # what is not documented for this chip
    location: Location | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        # Flags come first, so that the order in which they were set makes no difference.
        rank = {key: index for index, key in enumerate(FLAG_KEYS.values())}
        ordered = sorted(self.config, key=lambda entry: rank.get(entry[0], len(rank)))
        object.__setattr__(self, "config", tuple(ordered))


@dataclass(frozen=True, slots=True)
class CpuEntry:
    """An AI CPU or host CPU entry. It has no signatures, only a list for each port."""

    config: Settings
    dtypes: tuple[tuple[DType, ...], ...]
    formats: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Snippet:
    """Text in the compute language, with the place of each of its lines in the YAML file."""

    text: str
    line_starts: tuple[Location, ...] = field(default=(), compare=False)

    def locate(self, line: int = 1, offset: int = 0) -> Location | None:
        """The place of a line (from 1) and character offset (from 0) of the text."""
        if not self.line_starts:
            return None
        start = self.line_starts[max(0, min(line, len(self.line_starts)) - 1)]
        return Location(start.file, start.line, start.column + offset, start.source_line)


@dataclass(frozen=True, slots=True, repr=False, weakref_slot=True)
class Definition:
    """All that is declared of one operator."""

    name: str
    inputs: tuple[Port, ...] = ()
    outputs: tuple[Port, ...] = ()
    attrs: tuple[Attr, ...] = ()
    signatures: tuple[Signature, ...] = ()  # before any chip narrows or replaces them
    chips: tuple[ChipConfig, ...] = ()  # sorted by name
    compute: Snippet | None = None
    require: tuple[Snippet, ...] = ()
    onnx: tuple[OnnxMapping, ...] = ()
    tensorflow: tuple[TensorFlowMapping, ...] = ()
    description: str = ""  # CANN's BRIEF comment
    comments: Settings = ()  # its other sections: category, constraints, restrictions, see, ...
    origin: Literal["user", "cann", "opsmith"] = "user"  # who defined the operator
    aicpu: CpuEntry | None = None
    host_cpu: CpuEntry | None = None
    format_match_mode: Literal["default", "strict"] = "default"
    enable_fallback: bool = False
    launch_with_empty_outputs: bool = False
    hccl_groups: tuple[str, ...] = ()
    hccl_servers: Settings = ()  # (chip or "", aicpu | aicore | ccu)
    hooks: tuple[str, ...] = field(default=(), compare=False)  # C++ callbacks, by name only
    location: Location | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        return f"<Operator {self.name}>"

    def __hash__(self) -> int:
        # Operators key caches, and hashing every signature on each call would dominate small runs.
        return hash(self.name)

    def chip(self, family: str) -> ChipConfig | None:
        return next((chip for chip in self.chips if chip.name == family), None)


def snake_case(op_name: str) -> str:
    """CANN's documented file and entry name for an operator: Conv2D gives conv2_d."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", op_name).lower()
