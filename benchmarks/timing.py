"""Timing for the benchmarks: peers take turns, and each keeps its best run."""

import resource
import time
from collections.abc import Callable


def processor_time() -> float:
    """Of this process and of those that it has waited for."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(it.ru_utime + it.ru_stime for it in usages)


def best_times(
    *runs: Callable[[], object],
    rounds: int = 5,
    calls: int = 1,
    clock: Callable[[], float] = time.perf_counter,
) -> list[float]:
    """Seconds for one call of each, after a warm-up call."""
    for run in runs:
        run()
    best = [float("inf")] * len(runs)
    for _ in range(rounds):
        for index, run in enumerate(runs):
            start = clock()
            for _ in range(calls):
                run()
            best[index] = min(best[index], (clock() - start) / calls)
    return best
