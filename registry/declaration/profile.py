"""Chip profiles in YAML: a family, and each of its SoCs."""

import dataclasses
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from opsmith.registry.chips.cast_routes import route_files
from opsmith.registry.chips.model import CAST_MODES, Chip, Overflow
from opsmith.registry.common.errors import Location
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.declaration.costs import REQUIRED_COSTS, CostsSpec
from opsmith.registry.declaration.rows import Budget, Vocabulary
from opsmith.registry.declaration.validation import (
    FORMAT_VERSION,
    AnyCase,
    Spec,
    Text,
    Version,
    Words,
    one_or_many,
    unknown_word,
    validate,
)
from opsmith.registry.declaration.yaml_source import Document

if TYPE_CHECKING:
    RouteTable = str
else:
    RouteTable = Literal[*sorted(route_files())]

_DEFAULT = Chip("", "")
# Keys that `declare_profile` converts. Any other that Chip has too is copied as it is.
_CONVERTED_KEYS = {"dtypes", "overflow", "conversions", "instructions", "arch_aliases", "costs"}
_COPIED_KEYS = {field.name for field in dataclasses.fields(Chip)} - _CONVERTED_KEYS

Cores = Annotated[int, Field(ge=0, le=1024)]
Bytes = Annotated[int, Field(ge=0, le=1 << 28)]
SharedBytes = Annotated[int, Field(ge=0, le=1 << 44)]


class SocSpec(Spec):
    """What a SoC may change in its family."""

    ai_cores: Annotated[Cores, Field(ge=1)] = _DEFAULT.ai_cores
    vector_cores: Cores = 0
    ub_size: Bytes = Field(0, description="The unified buffer of one core, in bytes.")
    l1_size: Bytes = 0
    l0a_size: Bytes = 0
    l0b_size: Bytes = 0
    l0c_size: Bytes = 0
    bias_size: Bytes = 0
    fixpipe_size: Bytes = 0
    l2_size: SharedBytes = 0
    memory_size: SharedBytes = Field(0, description="Global memory, in bytes.")
    clock_mhz: Annotated[int, Field(ge=1, le=100_000)] = 1
    memory_bandwidth: Annotated[int, Field(ge=1, le=1_000_000)] = Field(1, description="In GB/s.")


class ProfileSpec(SocSpec):
    """A chip family, described for opsmith."""

    version: Version = FORMAT_VERSION
    chip: str = Field(description="The family's name in declarations.")
    like: str | None = Field(None, description="A profile that gives every key left out here.")
    description: Text = ""
    reference: bool = Field(False, description="Match no rows: run whatever compute: accepts.")
    sets: dict[str, Words] = Field({}, description="Names for groups of dtypes.")
    dtypes: Words = Field([], description="The dtypes that the chip has; all if absent.")
    overflow: Annotated[
        list[Annotated[Overflow, AnyCase]],
        BeforeValidator(one_or_many, json_schema_input_type=Overflow | list[Overflow]),
    ] = Field(["inf_nan"], min_length=1, description="The overflow modes, the default first.")
    flushes_subnormals: bool = False
    npu_arch: Annotated[int, Field(ge=0, le=99999)] = 0
    cce_aicore: Annotated[int, Field(ge=0, le=99999)] = Field(
        0, description="__CCE_AICORE__; if absent, that of the built-in with this npu_arch."
    )
    arch_aliases: Annotated[
        list[Annotated[str, Field(pattern=r"^arch[0-9]+$")]],
        BeforeValidator(one_or_many, json_schema_input_type=str | list[str]),
    ] = Field([], description="Other names for the architecture's source folder, such as arch32.")
    split_cores: bool = Field(False, description="Vector kernels run on the vector cores.")
    event_ids: Annotated[int, Field(ge=1, le=8)] = _DEFAULT.event_ids
    data_copy_pad: bool = _DEFAULT.data_copy_pad
    system_workspace: Bytes = 0
    select_scratch: Bytes = 0
    sums_repeats_in_sequence: bool = False
    orders_vector_calls: bool = Field(False, description="Vector calls need no barrier.")
    compares_any_count: bool = Field(False, description="Compare takes a partial repeat.")
    limited_scalars: bool = Field(False, description="No half or unsigned-to-float scalars.")
    left_is_nz: bool = Field(False, description="L0A holds a matrix as Nz, not as Zz.")
    hf32_mantissa_bits: Annotated[int, Field(ge=1, le=22)] = _DEFAULT.hf32_mantissa_bits
    cast_routes: RouteTable | None = None
    cast_routes_inferred: bool = False
    conversions: dict[str, dict[str, Words]] = Field(
        {}, description="The Cast instruction: source, target, rounding modes."
    )
    instructions: dict[str, Words] = Field({}, description="Each Ascend C call's dtypes.")
    costs: CostsSpec | None = Field(None, description="For estimates of a kernel's time.")
    socs: dict[str, SocSpec] = Field({}, description="The first is the family's default.")


@dataclass(frozen=True)
class Profile:
    socs: tuple[Chip, ...]  # the first stands for the family
    location: Location

    @property
    def default(self) -> Chip:
        return self.socs[0]


def declare_profile(
    document: Document, find: Callable[[str], Chip | None], of_arch: Callable[[int], Chip | None]
) -> Profile | None:
    """The document's profile. Mistakes go to `document.problems`.

    `find` looks up `like`. `of_arch` gives a chip with the `npu_arch`, for keys that follow it.
    """
    spec = validate(ProfileSpec, document)
    if spec is None:
        return None
    family = spec.chip.strip().lower()
    if not re.fullmatch(r"[a-z0-9_][a-z0-9_-]{0,63}", family):
        document.report(("chip",), "this is not a chip name; use letters, digits, '_' and '-'")
    base = find(spec.like) if spec.like else None
    if spec.like and base is None:
        document.report(
            ("like",), f"no profile of '{spec.like}' comes before this; see `opsmith chips`"
        )
    base = base or Chip(family, family)
    if "npu_arch" in spec.model_fields_set:
        base = base.with_arch(spec.npu_arch, of_arch(spec.npu_arch))
    changes: dict[str, Any] = {
        key: getattr(spec, key) for key in spec.model_fields_set & _COPIED_KEYS
    }
    vocabulary = Vocabulary(document, spec.sets, Budget())
    if spec.dtypes:
        changes["dtypes"] = frozenset(vocabulary.dtypes(spec.dtypes, ("dtypes",)))
    if "overflow" in spec.model_fields_set:
        changes |= {"overflow": spec.overflow[0], "overflow_modes": tuple(spec.overflow)}
    if "arch_aliases" in spec.model_fields_set:
        changes["arch_aliases"] = tuple(spec.arch_aliases)
    if "conversions" in spec.model_fields_set:
        changes["conversions"] = _conversions(spec.conversions, vocabulary)
    changes["instructions"] = dict(base.instructions) | {
        name: frozenset(vocabulary.dtypes(words, ("instructions", name)))
        for name, words in spec.instructions.items()
    }
    chip = dataclasses.replace(
        base, family=family, soc=family, is_reference=spec.reference, **changes
    )
    if "costs" in spec.model_fields_set:
        chip = _with_costs(chip, spec.costs, document)
    socs = [
        dataclasses.replace(chip, soc=name, **soc.model_dump(exclude_unset=True))
        for name, soc in spec.socs.items()
    ]
    return Profile(tuple(socs) or (chip,), document.locate(("chip",)))


def _with_costs(chip: Chip, spec: CostsSpec | None, document: Document) -> Chip:
    if spec is None:
        return dataclasses.replace(chip, costs={}, call_costs={})
    given = {**chip.costs, **spec.model_dump(exclude={"calls"}, exclude_unset=True)}
    if missing := [name for name in REQUIRED_COSTS if name not in given]:
        document.report(("costs",), f"give {', '.join(missing)} too, or take them with `like`")
    elif not (chip.clock_mhz and chip.memory_bandwidth):
        document.report(("costs",), "costs need the chip's clock_mhz and memory_bandwidth too")
    costs = spec.model_dump(exclude={"calls"}) | given
    return dataclasses.replace(chip, costs=costs, call_costs={**chip.call_costs, **spec.calls})


def _conversions(
    table: Mapping[str, Mapping[str, list[str]]], vocabulary: Vocabulary
) -> dict[tuple[DType, DType], tuple[str, ...]]:
    conversions = {}
    for source, targets in table.items():
        for target, words in targets.items():
            path = ("conversions", source, target)
            modes = tuple(word.lower() for word in words)
            for index, mode in enumerate(modes):
                if mode not in CAST_MODES:
                    message = unknown_word("rounding", mode, CAST_MODES)
                    vocabulary.document.report((*path, index), message)
            for src in vocabulary.dtypes([source], path[:2]):
                for dst in vocabulary.dtypes([target], path):
                    conversions[src, dst] = modes
    return conversions
