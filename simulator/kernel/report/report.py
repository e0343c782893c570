"""What a launch did: its faults in the user's terms, its buffers, and each core's work."""

import dataclasses
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opsmith.registry.common.errors import Fault
from opsmith.registry.dispatch.resolve import Call
from opsmith.simulator.kernel.build.diagnostics import source_line
from opsmith.simulator.kernel.build.tiling import Tiling
from opsmith.simulator.kernel.run.child import Outcome
from opsmith.simulator.kernel.run.memory import Region
from opsmith.simulator.kernel.run.state import RawFault

_LINE_BITS = 20  # of a site; the rest is the number of its file
_PLACEHOLDER = re.compile(r"\{(at|buffer|region|n):(-?\d+)\}")
_BUFFER_NAME = re.compile(
    r"InitBuffer\s*\(\s*(?:this->)?([^,()]+?)\s*,|(\w+)\s*(?:=[^=]*\b(?:Alloc|LocalTensor)\b|\([\w:]*Position::)"
)


class Sources:
    """Turns the runtime's sites into the project's files, lines and names."""

    def __init__(
        self,
        root: Path,
        outcome: Outcome,
        regions: Sequence[Region],
        entry: tuple[str, int],
        key: int,
    ) -> None:
        files = outcome.events["file"]
        self._files = {int(number): os.path.normpath(root / name) for number, name in files}
        self._regions, self._entry, self._key = regions, entry, key
        self._names: dict[int, str] = {}

    def place(self, site: int) -> tuple[str, int]:
        file, line = divmod(site, 1 << _LINE_BITS)
        return (self._files[file], line) if file in self._files else self._entry

    def buffer_name(self, site: int) -> str:
        if site not in self._names:
            file, line = self.place(site)
            # The call may have begun on the line before.
            texts = (
                " ".join(source_line(file, it) for it in range(first, line + 2))
                for first in (line, line - 1)
            )
            match = next(filter(None, map(_BUFFER_NAME.search, texts)), None) if site else None
            self._names[site] = (match[1] or match[2]) if match else self._short(site)
        return self._names[site]

    def faults(self, findings: Iterable[RawFault]) -> list[Fault]:
        """Each kind once for a line. Junk from a read that is a fault itself is no second one."""
        faults: dict[tuple[object, ...], Fault] = {}
        for kind, site, core, message in findings:
            place = self.place(site)
            if kind == "uninitialized_read" and ("out_of_bounds", *place, "") in faults:
                continue
            text = self.text(message)
            topic = text if kind == "unwritten_output" else ""
            faults.setdefault((kind, *place, topic), Fault(kind, text, *place, core))
        return list(faults.values())

    def text(self, message: str) -> str:
        return _PLACEHOLDER.sub(self._spell, message).replace("{key}", str(self._key))

    def _short(self, site: int) -> str:
        file, line = self.place(site)
        return f"{os.path.basename(file)}:{line}"

    def _spell(self, match: re.Match[str]) -> str:
        number = int(match[2])
        if match[1] == "buffer":
            return f"'{self.buffer_name(number)}'" if number else "this queue"
        if match[1] == "region":
            return self._regions[number].name
        return self._short(number) if match[1] == "at" else f"{number:,}"


@dataclass(frozen=True)
class BufferUse:
    name: str
    count: int  # 2 for a double-buffered queue
    bytes: int  # of each
    peak_bytes: int  # the furthest that any access reached into one


@dataclass(frozen=True)
class CoreWork:
    core: int
    bytes_in: int
    bytes_out: int
    copies: int
    vector_calls: int
    vector_elements: int
    scalar_accesses: int


@dataclass(frozen=True)
class LaunchReport:
    op: str
    chip: str
    ub_size: int
    block_dim: int = 0  # 0: every output is empty, so nothing was launched
    tiling_key: int = 0
    workspace_bytes: int = 0
    ub_peak: int = 0
    buffers: tuple[BufferUse, ...] = ()
    cores: tuple[CoreWork, ...] = ()
    warnings: tuple[str, ...] = ()
    printed: str = ""

    def to_dict(self) -> dict[str, Any]:
        moved = {
            it: sum(getattr(core, it) for core in self.cores) for it in ("bytes_in", "bytes_out")
        }
        return dataclasses.asdict(self) | moved

    def __str__(self) -> str:
        if not self.block_dim:
            return f"{self.op} on {self.chip}: every output is empty, so no kernel was launched"
        totals = self.to_dict()
        buffers = [
            (it.name, f"{it.count} x {it.bytes:,} B", f"peak use {it.peak_bytes:,} B")
            for it in self.buffers
        ]
        lines = [
            f"{self.op} on {self.chip}: block dim {self.block_dim}, tiling key {self.tiling_key}, "
            f"workspace {self.workspace_bytes:,} B",
            f"unified buffer: {self.ub_peak:,} of {self.ub_size:,} B",
            *_table(buffers),
            f"global memory: {totals['bytes_in']:,} B in, {totals['bytes_out']:,} B out",
            *_table(
                [
                    (
                        "each of cores",
                        "bytes in",
                        "bytes out",
                        "copies",
                        "vector calls",
                        "vector elements",
                        "scalar accesses",
                    ),
                    *self._core_rows(),
                ]
            ),
        ]
        lines += (f"warning: {warning}" for warning in self.warnings)
        if self.printed.strip():
            lines += ["the kernel printed:", self.printed.rstrip()]
        return "\n".join(lines)

    def _core_rows(self) -> list[tuple[str, ...]]:
        """Neighbouring cores that did the same work share a row."""
        runs: list[tuple[int, int, tuple[int, ...]]] = []
        for core, *work in map(dataclasses.astuple, self.cores):
            first = runs.pop()[0] if runs and runs[-1][2] == tuple(work) else core
            runs.append((first, core, tuple(work)))
        return [
            (f"{first}" if first == last else f"{first}-{last}", *(f"{it:,}" for it in work))
            for first, last, work in runs
        ]


def make_report(call: Call, tiling: Tiling, outcome: Outcome, sources: Sources) -> LaunchReport:
    work = sorted([int(it) for it in fields] for fields in outcome.events["work"])
    starts: dict[int, dict[str, set[str]]] = {}
    sizes: dict[int, tuple[int, int]] = {}
    for core, site, start, size, peak in outcome.events["buffer"]:
        starts.setdefault(int(site), {}).setdefault(core, set()).add(start)
        most, furthest = sizes.get(int(site), (0, 0))
        sizes[int(site)] = max(most, int(size)), max(furthest, int(peak))
    return LaunchReport(
        call.op.name,
        call.chip.soc,
        call.chip.ub_size,
        tiling.block_dim,
        tiling.key,
        tiling.workspace,
        max((it[2] for it in work), default=0),
        tuple(
            BufferUse(sources.buffer_name(site), max(map(len, starts[site].values())), *sizes[site])
            for site in sizes
        ),
        tuple(CoreWork(it[0], *it[3:]) for it in work),
        tuple(sources.text(message) for (message,) in outcome.events["warning"]),
        outcome.printed,
    )


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(["", row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
        for row in rows
    ]
