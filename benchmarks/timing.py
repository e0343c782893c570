"""Timing for the benchmarks: peers take turns, and each keeps its best run."""

import time
from collections.abc import Callable


def best_times(*runs: Callable[[], object], rounds: int = 5, calls: int = 1) -> list[float]:
    """Seconds for one call of each, after a warm-up call."""
    for run in runs:
        run()
    best = [float("inf")] * len(runs)
    for _ in range(rounds):
        for index, run in enumerate(runs):
            start = time.perf_counter()
            for _ in range(calls):
                run()
            best[index] = min(best[index], (time.perf_counter() - start) / calls)
    return best
