"""A launch's estimated time, as runtime/timing/estimate.cpp logs it. Times are in microseconds."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opsmith.registry.chips.model import Chip
from opsmith.simulator.kernel.report.sources import Sources
from opsmith.simulator.kernel.run.child import Outcome

PIPES = ("S", "V", "MTE1", "MTE2", "MTE3", "M", "FIX")
FULL_BARRIER = "ALL"  # in place of a line's pipe


class PipeTime(NamedTuple):
    busy: float  # on the slowest core
    occupied: float  # the same, without the time for which a copy is only under way
    everywhere: float  # busy, summed over all cores


class LineCost(NamedTuple):
    """One call in the source. Its figures are sums over all cores."""

    file: str
    line: int
    call: str
    pipe: str
    calls: int
    time: float
    bytes: int  # to or from global memory
    rows: int
    time_at_full_rate: float
    # How long each pipe stood still: at this call for want of a second buffer, or after a barrier.
    stalls: Mapping[str, float]

    @property
    def place(self) -> str:
        return f"{os.path.basename(self.file)}:{self.line}"


class Slice(NamedTuple):
    core: int
    pipe: str
    line: LineCost  # the first, if it has several calls
    start: float
    end: float
    is_one_call: bool


class Cores(NamedTuple):
    """A block runs on a group of cores: one, or a cube core and then its vector cores."""

    used_groups: int
    all_groups: int
    slowest_group: int
    cubes: int  # in a group
    vectors: int
    have_threads: int
    poll: int

    def group_of(self, core: int) -> int:
        return core // (self.cubes + self.vectors)

    def name_of(self, core: int) -> str:
        group, member = divmod(core, self.cubes + self.vectors)
        if not (self.cubes and self.vectors):
            return f"core {group}"
        vector = group * self.vectors + member - self.cubes
        return f"cube core {group}" if member < self.cubes else f"vector core {vector}"


@dataclass(frozen=True)
class Estimate:
    chip: Chip
    time_us: float
    launch: float  # the part of it before any core starts
    group_time: float  # summed over the groups of cores
    memory_busy: float
    l2_busy: float
    least_in: int  # bytes: what the kernel reached of its inputs and outputs, counted once
    least_out: int
    cores: Cores
    pipes: Mapping[str, PipeTime]
    lines: Sequence[LineCost]  # the costliest first
    slices: Sequence[Slice]  # if a trace was asked for

    @property
    def running(self) -> float:
        return self.time_us - self.launch

    def on_slowest_core(self, pipe: str, total: float) -> float:
        """Its share of a time that is summed over a pipe of all cores."""
        time = self.pipes[pipe]
        return total * time.busy / time.everywhere if time.everywhere else 0.0


def read_estimate(outcome: Outcome, sources: Sources, chip: Chip) -> Estimate | None:
    events = outcome.events
    if not events["time"]:
        return None
    total, launch, group_time, memory, l2, least_in, least_out = events["time"][0]
    sources.look_up(int(site) for _, site, *_ in events["line"])
    lines = {number: _line(fields, sources) for number, *fields in events["line"]}
    return Estimate(
        chip,
        _time(total),
        _time(launch),
        _time(group_time),
        _time(memory),
        _time(l2),
        int(least_in),
        int(least_out),
        Cores(*map(int, events["groups"][0])),
        {name: PipeTime(*map(_time, times)) for name, *times in events["pipe"]},
        list(lines.values()),
        [
            Slice(int(core), pipe, lines[line], _time(start), _time(end), is_one == "1")
            for core, pipe, line, start, end, is_one in events["slice"]
        ],
    )


def _line(fields: Sequence[str], sources: Sources) -> LineCost:
    site, call, pipe, calls, time, size, rows, at_full_rate, *stalls = fields
    return LineCost(
        *sources.place(int(site)),
        call,
        pipe,
        int(calls),
        _time(time),
        int(size),
        int(rows),
        _time(at_full_rate),
        dict(zip(PIPES, map(_time, stalls), strict=True)),
    )


def _time(picoseconds: str) -> float:
    return int(picoseconds) / 1e6
