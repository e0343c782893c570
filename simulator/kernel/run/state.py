"""What the instructions of one run share: the chip, its memory, and what has gone wrong."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from opsmith.registry.chips.model import Chip
from opsmith.registry.datatypes.dtypes import DType
from opsmith.simulator.kernel.run.memory import Memory
from opsmith.simulator.kernel.run.trace import TraceRecord
from opsmith.simulator.kernel.run.windows import Window
from opsmith.simulator.numerics import Array

# An instruction that is ready to run. It takes the record's scalar or global offset.
Step = Callable[[int], None]

_MOST_ORIGINS = 255


class RawFault(NamedTuple):
    """A fault whose site and message report.py has yet to spell out."""

    kind: str
    site: int
    core: int | None
    message: str


class State:
    def __init__(self, chip: Chip, memory: Memory) -> None:
        self.chip, self.memory = chip, memory
        self.core = 0
        self.result = 0  # what the kernel gets when it next waits
        self.findings: list[RawFault] = []
        # Each read of junk, as the fault that it is if the junk reaches an output.
        self.junk_reads: list[RawFault] = []
        self.saw_raw_writes = False
        self._origins: dict[tuple[int, str], int] = {}

    def fault(self, kind: str, instruction: TraceRecord, message: str) -> None:
        if not any(it[:2] == (kind, instruction.site) for it in self.findings):
            self.findings.append(RawFault(kind, instruction.site, self.core, message))

    def require(self, instruction: TraceRecord, name: str, dtype: DType, *also: str) -> bool:
        """Whether the chip has the call for this dtype. A fault if not."""
        table = self.chip.instructions
        offered = frozenset().union(*(table.get(it, ()) for it in (name, *also)))
        if dtype in offered or not table:
            return True
        call = name.partition(".")[0]
        takes = ", ".join(sorted(it.name for it in offered))
        problem = f"takes {takes}, not {dtype}; cast first" if offered else "does not exist"
        self.fault(
            "unsupported_instruction", instruction, f"on {self.chip.family}, {call} {problem}"
        )
        return False

    def origin(self, instruction: TraceRecord, place: str, byte: int) -> int:
        """The number that stands for this instruction's reading junk in a buffer or region."""
        key = instruction.site, place
        if key not in self._origins and len(self._origins) < _MOST_ORIGINS:
            name = instruction.name.partition(".")[0]
            message = (
                f"{name} reads {place} where nothing was written ({byte:,} B into the operand)"
            )
            self.junk_reads.append(
                RawFault("uninitialized_read", instruction.site, self.core, message)
            )
            self._origins[key] = len(self.junk_reads)
        return self._origins.get(key, _MOST_ORIGINS)

    def blame(
        self, instruction: TraceRecord, sources: Sequence[Window], junks: Sequence[Array]
    ) -> int:
        """The origin of a result's junk: that of the source with the most."""
        window, junk = max(zip(sources, junks, strict=True), key=lambda it: np.count_nonzero(it[1]))
        if not junk.any():
            return 0
        first = int(np.argmax(junk != 0))
        place = f"{{buffer:{window.operand.buffer}}}"
        return window.origin_of(first) or self.origin(instruction, place, window.byte_of(first))
