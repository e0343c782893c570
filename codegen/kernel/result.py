"""What `lower(target)` gives the rest of the generator.

Lowering supplies bodies. First lines, include guards, the kernel's entry point, the registration
of the tiling function and the user's stub are added around them. Below, `Op` stands for the
operator's name.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from opsmith.codegen.cpp.spelling import Section
from opsmith.codegen.target import Target
from opsmith.registry.common.errors import Location
from opsmith.registry.model.definition import ChipConfig, Signature


class Blocker(NamedTuple):
    reason: str  # reads on from "because": "the chip has no Add for int64"
    location: Location | None = None  # in `compute:`


KEPT = Blocker("your kernel already has this row")


class BuildKey(NamedTuple):
    """What the macros of a kernel's build say. Rows that agree in it share one kernel."""

    arch: int | str  # the chip's name, if it has no profile
    dtypes: tuple[str | None, ...]  # as the graph engine names them


def build_key(target: Target, chip: ChipConfig, signature: Signature) -> BuildKey:
    profile, slots = target.profiles.get(chip.name), zip(target.parameters, signature, strict=False)
    dtypes = tuple(slot.dtype.ge for parameter, slot in slots if parameter.macro)
    return BuildKey(profile.npu_arch if profile else chip.name, dtypes)


@dataclass(frozen=True, slots=True)
class StubbedSignature:
    """A row that is left to the user's kernel."""

    chip: str
    signature: Signature
    blockers: tuple[Blocker, ...]

    @property
    def reason(self) -> str:
        return ", and ".join(dict.fromkeys(blocker.reason for blocker in self.blockers))


@dataclass(frozen=True, slots=True)
class GeneratedKernel:
    # op_kernel/<target.tiling_header>: defines `struct OpTilingData`, for host and kernel.
    tiling_data: Section
    # Host code, placed in `namespace optiling` with the header above included. It defines
    # `static ge::graphStatus TileGenerated(gert::TilingContext*)` and, only if some row is stubbed,
    # `static bool HasGeneratedKernel(gert::TilingContext*)`. It may call templates/host_helpers.h.
    tiling: Section
    # op_kernel/<target.stem>_tiles.h, with kernel_operator.h and the tiling header included.
    support: Section
    # op_kernel/<target.stem>.h, with that header included. It must compile for stubbed rows too.
    kernel: Section
    # The entry point's statements, after `tilingData` is read. They see the target's parameters,
    # `workspace` and `tiling`.
    launch: str
    # For another entry point: the namespace of `Process`, and the X of KERNEL_TYPE_X.
    namespace: str
    task_type: str
    # If some row is stubbed: the macro that is defined where such a row is being compiled.
    stub_macro: str = ""


@dataclass(frozen=True, slots=True)
class Lowered:
    kernel: GeneratedKernel | None  # None if no row is lowered
    stubbed: tuple[StubbedSignature, ...]
    # Sentences that say where the kernel is not right, each with the chips that it is about.
    limits: Mapping[str, Sequence[str]] = field(default_factory=dict)


def nothing_lowered(target: Target, blocker: Blocker) -> Lowered:
    rows = ((chip.name, row) for chip in target.op.chips for row in chip.signatures)
    return Lowered(None, tuple(StubbedSignature(*row, (blocker,)) for row in rows))
