"""What `lowering.lower(target)` gives the rest of the generator.

Lowering supplies bodies. First lines, include guards, the kernel's entry point, the registration
of the tiling function and the user's stub are added around them. Below, `Op` stands for the
operator's name.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from opsmith.codegen.cpp.spelling import Section
from opsmith.registry.model.definition import Signature


@dataclass(frozen=True, slots=True)
class StubbedSignature:
    """A row that is left to the user's kernel."""

    chip: str
    signature: Signature
    reason: str  # reads on from "because": "ascend910b has no int64 Add"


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
    # If some row is stubbed: an `#if` condition, true where the row being compiled is lowered.
    condition: str = ""


@dataclass(frozen=True, slots=True)
class Lowered:
    kernel: GeneratedKernel | None  # None if no row is lowered
    stubbed: tuple[StubbedSignature, ...]
    # Sentences that say where the kernel is not right, each with the chips that it is about.
    limits: Mapping[str, Sequence[str]] = field(default_factory=dict)
