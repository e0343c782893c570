"""Advice on a kernel's speed. Each piece needs its cause to have been measured in the estimate."""

from collections.abc import Iterator

from opsmith.simulator.kernel.report.estimate import FULL_BARRIER, Estimate, LineCost

_WORTH_SAYING = 0.1  # of the time for which the cores run
_LARGE_SHARE = 0.3
_LOOP = 3  # calls of one line on a core
_FULL_ROW_BYTES, _FULL_COPY_BYTES = 512, 4096


def microseconds(time: float) -> str:
    return f"{time:,.0f} us" if time >= 100 else f"{time:.1f} us" if time >= 1 else f"{time:.2f} us"


def advice_on(estimate: Estimate) -> list[str]:
    """If the cores take less time than the launch, nothing in the kernel is worth changing."""
    if estimate.running < estimate.launch:
        return []
    causes = (_single_buffer, _full_barrier, _small_copies, _scalar_loop, _idle_cores)
    return [text for cause in causes for text in cause(estimate)]


def _above_bandwidth(estimate: Estimate) -> float:
    return estimate.running - estimate.memory_busy - estimate.l2_busy


def _slack(estimate: Estimate) -> float:
    """The most that overlapping the pipes could save."""
    busiest = max(it.occupied for it in estimate.pipes.values())
    return min(estimate.running - busiest, _above_bandwidth(estimate))


def _is_in_loop(estimate: Estimate, line: LineCost) -> bool:
    return line.calls >= _LOOP * estimate.cores.used_groups


def _longest_stall(estimate: Estimate, of_barriers: bool) -> tuple[LineCost, str, float] | None:
    """Its line, its pipe, and the most that the run could gain without it."""
    stalls = [
        (line, pipe, min(_slack(estimate), estimate.on_slowest_core(pipe, time)))
        for line in estimate.lines
        if (line.pipe == FULL_BARRIER) == of_barriers and _is_in_loop(estimate, line)
        for pipe, time in line.stalls.items()
    ]
    costly = [it for it in stalls if it[2] > _WORTH_SAYING * estimate.running]
    # The busiest pipe is the one that should never stand still.
    return max(
        costly, key=lambda it: (estimate.pipes[it[1]].occupied, it[0].stalls[it[1]]), default=None
    )


def _single_buffer(estimate: Estimate) -> Iterator[str]:
    if found := _longest_stall(estimate, of_barriers=False):
        line, pipe, time = found
        yield (
            f"{line.place}: {pipe} stalls until {line.call} gets its single buffer back, "
            f"which costs up to {microseconds(time)}; use double buffering"
        )


def _full_barrier(estimate: Estimate) -> Iterator[str]:
    if found := _longest_stall(estimate, of_barriers=True):
        line, pipe, time = found
        yield (
            f"{line.place}: this full barrier in a loop stalls {pipe}, which costs up to "
            f"{microseconds(time)}; order only the pipes that share data, with a queue or a flag"
        )


def _small_copies(estimate: Estimate) -> Iterator[str]:
    for pipe in estimate.pipes:
        small = [
            line
            for line in estimate.lines
            if line.pipe == pipe
            and line.bytes
            and _is_in_loop(estimate, line)
            and (
                line.bytes < _FULL_ROW_BYTES * line.rows
                or line.bytes < _FULL_COPY_BYTES * line.calls
            )
        ]
        time = estimate.on_slowest_core(pipe, sum(it.time for it in small))
        best = estimate.on_slowest_core(pipe, sum(it.time_at_full_rate for it in small))
        if time > 2 * best and min(time - best, _above_bandwidth(estimate)) > (
            _LARGE_SHARE * estimate.running
        ):
            line = small[0]
            has_short_rows = line.calls < line.rows and line.bytes < _FULL_ROW_BYTES * line.rows
            what, count = ("rows", line.rows) if has_short_rows else ("copies", line.calls)
            fix = "make them 512 B or longer" if has_short_rows else "copy larger tiles"
            yield (
                f"{line.place}: small {what} of {line.bytes // count:,} B take {pipe} "
                f"{microseconds(time)}, against {microseconds(best)} at its full rate; {fix}"
            )
            return


def _scalar_loop(estimate: Estimate) -> Iterator[str]:
    lines = [it for it in estimate.lines if it.pipe == "S" and _is_in_loop(estimate, it)]
    time = estimate.on_slowest_core("S", sum(it.time for it in lines))
    if min(time, _above_bandwidth(estimate)) > _LARGE_SHARE * estimate.running:
        yield (
            f"{lines[0].place}: a scalar loop takes {microseconds(time)} for its loads and stores; "
            "use vector calls"
        )


def _idle_cores(estimate: Estimate) -> Iterator[str]:
    cores = estimate.cores
    even = estimate.group_time / cores.all_groups
    gain = min(estimate.running - even, _above_bandwidth(estimate))
    if gain < max(_LARGE_SHARE * estimate.running, estimate.launch):
        return
    if 2 * (cores.all_groups - cores.used_groups) * estimate.running > gain * cores.all_groups:
        yield (
            f"{cores.all_groups - cores.used_groups} of {cores.all_groups} cores are idle; "
            "split the work into more blocks"
        )
    else:
        mean = estimate.group_time / cores.used_groups
        yield (
            f"cores are idle while the slowest takes {microseconds(estimate.running)}, against "
            f"{microseconds(mean)} on average; split the work more evenly"
        )
