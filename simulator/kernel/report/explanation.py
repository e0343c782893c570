"""Why a launch is estimated to take as long as it does."""

from collections.abc import Iterator

from opsmith.simulator.kernel.report.advice import advice_on, microseconds
from opsmith.simulator.kernel.report.estimate import FULL_BARRIER, Estimate

_SHOWN_LINES = 3
_SATURATED = 0.8  # of the time for which the cores run
_MOSTLY = 0.5
_SHORT_US = 20


def explain(estimate: Estimate, moved_bytes: int) -> list[str]:
    busy = [f"{name} {microseconds(it.busy)}" for name, it in estimate.pipes.items() if it.busy]
    # Which bytes threads reach is not kept.
    bounds = [*_roofline(estimate), *_bytes_moved(estimate, moved_bytes)]
    details = [
        f"busy on the slowest core: {', '.join(busy) or 'no pipe'}",
        f"bottleneck: {_bottleneck(estimate)}",
        *([] if estimate.cores.have_threads else bounds),
        *_costliest_lines(estimate),
        *(f"advice: {text}" for text in advice_on(estimate)),
        *(f"note: {text}" for text in _doubts(estimate)),
    ]
    return [f"estimated time: {microseconds(estimate.time_us)}", *(f"  {it}" for it in details)]


def _busiest_pipe(estimate: Estimate) -> str:
    return max(estimate.pipes, key=lambda name: estimate.pipes[name].busy)


def _bottleneck(estimate: Estimate) -> str:
    if estimate.running < estimate.launch:
        return f"the launch itself, {microseconds(estimate.launch)}"
    pipe = _busiest_pipe(estimate)
    name, time = pipe, estimate.pipes[pipe].busy
    shared = estimate.memory_busy + estimate.l2_busy
    channel = "L2" if estimate.l2_busy > estimate.memory_busy else "global memory"
    # A pipe that copies is busy while it waits for its turn.
    if shared > _SATURATED * estimate.running and (pipe not in ("S", "V", "M") or shared > time):
        name, time = f"the bandwidth of {channel}, through {pipe}", shared
    share = min(time / estimate.running, 1)
    if share < _MOSTLY:
        return f"waiting; even {name} is busy for only {share:.0%} of the run"
    return f"{name}, busy for {share:.0%} of the run"


def _roofline(estimate: Estimate) -> Iterator[str]:
    chip, pipes = estimate.chip, estimate.pipes
    # What is stored last may stay in L2.
    from_memory = estimate.least_in + max(estimate.least_out - chip.l2_size, 0)
    l2_rate = chip.costs["l2_rate"] * chip.ai_cores * chip.clock_mhz
    least, what = max(
        (from_memory / chip.memory_bandwidth / 1e3, "global memory needs for the least bytes"),
        ((estimate.least_in + estimate.least_out) / l2_rate, "L2 needs for the least bytes"),
        (pipes["V"].everywhere / chip.kernel_cores, "its vector calls need on all cores"),
        (pipes["M"].everywhere / chip.ai_cores, "its products need on all cores"),
    )
    if least:
        bound = estimate.launch + least
        yield (
            f"roofline: {estimate.time_us / bound:,.1f} times the {microseconds(bound)} "
            f"of the launch and what {what}"
        )


def _bytes_moved(estimate: Estimate, moved: int) -> Iterator[str]:
    if least := estimate.least_in + estimate.least_out:
        yield f"bytes moved: {moved / least:,.1f} times the least possible, {least:,} B"


def _costliest_lines(estimate: Estimate) -> Iterator[str]:
    lines = [it for it in estimate.lines if it.pipe != FULL_BARRIER and it.time]
    timed = [(estimate.on_slowest_core(it.pipe, it.time), it) for it in lines]
    for time, line in sorted(timed, key=lambda it: -it[0])[:_SHOWN_LINES]:
        yield f"{line.place}: {line.call} takes {line.pipe} {microseconds(time)}"


def _doubts(estimate: Estimate) -> Iterator[str]:
    if estimate.cores.have_threads:
        yield "no costs are published for SIMT, so the estimate's error may be large"
    elif estimate.cores.poll:
        yield "cores wait by polling memory, which is not timed: the error is unknown"
    elif estimate.running > estimate.launch and (
        _busiest_pipe(estimate) == "S" or estimate.pipes["S"].busy > _MOSTLY * estimate.running
    ):
        yield "the kernel is scalar-bound, and its own C++ is not timed, so the error is unknown"
    if estimate.time_us < _SHORT_US:
        yield f"the estimate's error is large for a kernel as short as this, under {_SHORT_US} us"
