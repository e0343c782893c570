"""What a launch gave and did: its outputs, its faults, its buffers, and each core's work."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import Fault
from opsmith.simulator.kernel.options import KernelOptions
from opsmith.simulator.kernel.report.estimate import Estimate, read_estimate
from opsmith.simulator.kernel.report.explanation import explain
from opsmith.simulator.kernel.report.sources import Sources
from opsmith.simulator.kernel.report.time_only import needs_values, refuse_if_data_matter
from opsmith.simulator.kernel.rules import is_warning
from opsmith.simulator.kernel.run.child import Outcome
from opsmith.simulator.kernel.run.findings import Finding

_TOTALS = ("bytes_in", "bytes_out", "copies", "vector_calls", "cube_calls", "scalar_accesses")


class BufferUse(NamedTuple):
    name: str
    copies: int  # 2 for a double-buffered queue
    bytes: int  # of each
    peak_bytes: int  # the furthest that any access reached into one


class CoreWork(NamedTuple):
    bytes_in: int
    bytes_out: int
    copies: int
    vector_calls: int
    vector_elements: int
    cube_calls: int
    scalar_accesses: int


@dataclass(frozen=True, eq=False, repr=False)
class LaunchReport:
    """What `Device.profile` returns. docs/python-api.md names its public attributes."""

    op: str = ""
    chip: str = ""
    ub_size: int = 0
    outputs: tuple[Any, ...] = ()  # for each port a Tensor, or a tuple of them if it is dynamic
    faults: list[Fault] = field(default_factory=list)
    warnings: list[Fault] = field(default_factory=list)
    skipped_outputs: tuple[str, ...] = ()  # the call did not ask for them, and they hold junk
    block_dim: int = 0  # 0: every output is empty, so nothing was launched
    tiling_key: int = 0
    workspace: int = 0
    ub_peak: int = 0
    buffers: tuple[BufferUse, ...] = ()
    work: Mapping[int, CoreWork] = field(default_factory=dict)  # by core
    printed: str = ""
    estimate: Estimate | None = None
    is_too_long_to_time: bool = False

    @property
    def time_us(self) -> float | None:
        """An estimate. None on a chip without costs."""
        return self.estimate.time_us if self.estimate else None

    @property
    def pipes(self) -> dict[str, float]:
        """For how many microseconds each pipe of the slowest core is estimated to be busy."""
        return {name: it.busy for name, it in self.estimate.pipes.items()} if self.estimate else {}

    @property
    def cores(self) -> int:
        """How many cores loaded or stored anything."""
        return sum(1 for it in self.work.values() if it.bytes_in or it.bytes_out)

    @property
    def bytes_in(self) -> int:
        return sum(it.bytes_in for it in self.work.values())

    @property
    def bytes_out(self) -> int:
        return sum(it.bytes_out for it in self.work.values())

    @property
    def copies(self) -> int:
        return sum(it.copies for it in self.work.values())

    @property
    def vector_calls(self) -> int:
        return sum(it.vector_calls for it in self.work.values())

    @property
    def cube_calls(self) -> int:
        return sum(it.cube_calls for it in self.work.values())

    @property
    def scalar_accesses(self) -> int:
        return sum(it.scalar_accesses for it in self.work.values())

    def to_dict(self) -> dict[str, Any]:
        return {
            "faults": [dataclasses.asdict(it) for it in self.faults],
            "warnings": [dataclasses.asdict(it) for it in self.warnings],
            **{name: getattr(self, name) for name in ("cores", "workspace", *_TOTALS, "time_us")},
            "pipes": dict(self.pipes),
        }

    def __repr__(self) -> str:
        return f"<LaunchReport of {self.op} on {self.chip}: {len(self.faults)} faults>"

    def __str__(self) -> str:
        if not self.block_dim:
            return f"{self.op} on {self.chip}: every output is empty, so no kernel was launched"
        buffers = [
            (it.name, f"{it.copies} x {it.bytes:,} B", f"peak use {it.peak_bytes:,} B")
            for it in self.buffers
        ]
        lines = [
            f"{self.op} on {self.chip}: block dim {self.block_dim}, tiling key {self.tiling_key}, "
            f"workspace {self.workspace:,} B",
            f"unified buffer: {self.ub_peak:,} of {self.ub_size:,} B",
            *_table(buffers),
            f"global memory: {self.bytes_in:,} B in, {self.bytes_out:,} B out",
            *_table(self._core_rows()),
            *self.timing_lines(),
            *(f"warning: {warning}" for warning in self.warnings),
        ]
        if self.printed.strip():
            lines += ["the kernel printed:", self.printed.rstrip()]
        return "\n".join(lines)

    def timing_lines(self) -> list[str]:
        if self.is_too_long_to_time:
            return [
                "no estimated time: the launch has too many copies and waits; use a smaller one"
            ]
        return explain(self.estimate, self.bytes_in + self.bytes_out) if self.estimate else []

    def _core_rows(self) -> list[tuple[str, ...]]:
        """Neighbouring cores that did the same work share a row."""
        runs: list[tuple[int, int, CoreWork]] = []
        for core, work in self.work.items():
            first = runs.pop()[0] if runs and runs[-1][2] == work else core
            runs.append((first, core, work))
        names = [name for name in CoreWork._fields if name != "cube_calls" or self.cube_calls]
        rows = [
            (
                f"{first}" if first == last else f"{first}-{last}",
                *(f"{getattr(work, name):,}" for name in names),
            )
            for first, last, work in runs
        ]
        return [("each of cores", *(name.replace("_", " ") for name in names)), *rows]


def make_report(
    outcome: Outcome,
    findings: Iterable[Finding],
    sources: Sources,
    chip: Chip,
    options: KernelOptions,
) -> LaunchReport:
    """The part of a report that comes from the run itself."""
    allowed = options.allow
    found = sources.faults(findings)
    if options.time_only:
        refuse_if_data_matter(outcome, sources)
        found = [it for it in found if not needs_values(it)]
    if ending := outcome.fault:
        file, line = (ending.file, ending.line) if ending.file else sources.place(0)
        found.append(dataclasses.replace(ending, file=file, line=line))
    work = sorted([int(it) for it in fields] for fields in outcome.events["work"])
    return LaunchReport(
        faults=[it for it in found if not is_warning(it.rule, allowed)],
        warnings=[it for it in found if is_warning(it.rule, allowed)],
        ub_peak=max((it[1] for it in work), default=0),
        buffers=_buffers(outcome, sources),
        work={
            core: CoreWork(*map(sum, zip(*(it[2:] for it in rows), strict=True)))
            for core, rows in groupby(work, key=lambda row: row[0])
        },
        printed=outcome.printed,
        estimate=read_estimate(outcome, sources, chip),
        is_too_long_to_time=bool(outcome.events["untimed"]),
    )


def _buffers(outcome: Outcome, sources: Sources) -> tuple[BufferUse, ...]:
    starts: dict[int, dict[str, set[str]]] = {}
    sizes: dict[int, tuple[int, int]] = {}
    for core, site, start, size, peak in outcome.events["buffer"]:
        starts.setdefault(int(site), {}).setdefault(core, set()).add(start)
        largest, furthest = sizes.get(int(site), (0, 0))
        sizes[int(site)] = max(largest, int(size)), max(furthest, int(peak))
    return tuple(
        BufferUse(sources.buffer_name(site), max(map(len, starts[site].values())), *sizes[site])
        for site in sizes
    )


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(["", row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
        for row in rows
    ]
