"""The frozen profile of one chip."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from opsmith.registry.common.errors import UnsupportedError
from opsmith.registry.datatypes.dtypes import DTYPES, DType

Overflow = Literal["inf_nan", "saturate"]
ROUNDINGS = ("rint", "floor", "ceil", "round", "trunc", "odd", "hybrid")
CAST_MODES = ("none", *ROUNDINGS)  # in the order of Ascend C's RoundMode

_OVERFLOW_SPELLINGS = {
    "inf_nan": "inf_nan",
    "infnan": "inf_nan",
    "ieee": "inf_nan",
    "saturate": "saturate",
    "saturation": "saturate",
}


@dataclass(frozen=True, eq=False, slots=True)
class Chip:
    """One SoC of a family, in one overflow mode. Hashed by identity, so it can key caches."""

    family: str  # the name in a declaration: ascend910b
    soc: str  # Ascend910B3
    dtypes: frozenset[DType] = frozenset(DTYPES.values())
    description: str = ""
    is_reference: bool = False  # no rows to match, one rounding, IEEE overflow
    overflow: Overflow = "inf_nan"
    overflow_modes: tuple[Overflow, ...] = ("inf_nan",)
    flushes_subnormals: bool = False  # in Exp, Ln, Sqrt, Div, Rsqrt and Reciprocal
    npu_arch: int = 0
    cce_aicore: int = 0  # the value of __CCE_AICORE__
    arch_aliases: tuple[str, ...] = ()  # other names for the architecture's source folder
    ai_cores: int = 1
    vector_cores: int = 0
    split_cores: bool = False  # vector kernels run on the vector cores, not on the AI cores
    ub_size: int = 0
    # The cube's buffers in each core, in bytes.
    l1_size: int = 0
    l0a_size: int = 0
    l0b_size: int = 0
    l0c_size: int = 0
    bias_size: int = 0
    fixpipe_size: int = 0
    left_is_nz: bool = False  # in L0A; otherwise it is Zz
    hf32_mantissa_bits: int = 10
    l2_size: int = 0  # the cache that all cores share
    memory_size: int = 0  # global memory; 0 where the vendor does not state it
    clock_mhz: int = 0
    memory_bandwidth: int = 0  # in GB/s
    event_ids: int = 8
    data_copy_pad: bool = True
    system_workspace: int = 0
    select_scratch: int = 0  # bytes at the top of the unified buffer that Select uses
    sums_repeats_in_sequence: bool = False  # in the count form of ReduceSum; otherwise as a tree
    orders_vector_calls: bool = False  # dependent vector calls need no PipeBarrier between them
    compares_any_count: bool = False  # otherwise Compare skips a last, partial repeat
    limited_scalars: bool = False  # no scalar arithmetic on half, nor casts from unsigned to float
    # The table under opdefs/casts/ that Cast follows; None is one rounding, as `convert` does.
    cast_routes: str | None = None
    # Where the table is another chip's, a native conversion comes before it.
    cast_routes_inferred: bool = False
    # The Cast instruction's pairs, each with its roundings; "none" is CAST_NONE.
    conversions: Mapping[tuple[DType, DType], tuple[str, ...]] = field(default_factory=dict)
    # Ascend C calls by name (Add, Muls), each with its dtypes.
    instructions: Mapping[str, frozenset[DType]] = field(default_factory=dict)
    # What a kernel's time is estimated from, by the keys of CostsSpec. Empty if it cannot be.
    costs: Mapping[str, float] = field(default_factory=dict)
    call_costs: Mapping[str, float] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Chip {self.soc} of {self.family}>"

    @property
    def kernel_cores(self) -> int:
        """How many cores a vector kernel can spread over."""
        return self.vector_cores if self.split_cores else self.ai_cores

    @property
    def arch_folders(self) -> tuple[str, ...]:
        """Where operator repositories keep this architecture's sources: arch35 for 3510."""
        return f"arch{self.npu_arch // 100}", *self.arch_aliases

    def with_arch(self, npu_arch: int, model: "Chip | None") -> "Chip":
        """This chip with another architecture, of which `model` is a chip if any is known."""
        model = model or Chip("", "")
        return dataclasses.replace(
            self, npu_arch=npu_arch, cce_aicore=model.cce_aicore, arch_aliases=model.arch_aliases
        )

    def with_overflow(self, spelling: str | None) -> "Chip":
        """This chip in another overflow mode, which it must have."""
        if spelling is None:
            return self
        mode = _OVERFLOW_SPELLINGS.get(str(spelling).lower().replace("/", "_").replace("-", "_"))
        for offered in self.overflow_modes:
            if offered == mode:
                return self if offered == self.overflow else _in_mode(self, offered)
        raise UnsupportedError(
            f"{self.family} has no overflow mode '{spelling}'; "
            f"it offers {' and '.join(self.overflow_modes)}"
        )


@lru_cache(maxsize=64)
def _in_mode(chip: Chip, overflow: Overflow) -> Chip:
    return dataclasses.replace(chip, overflow=overflow)
