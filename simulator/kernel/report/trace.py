"""Estimates in Chrome's trace format, which Perfetto opens: a process for each core, and a thread
for each pipe."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from opsmith.simulator.kernel.report.estimate import PIPES, Estimate, Slice


def trace_json(launches: Sequence[tuple[str, Estimate]]) -> str:
    """Each launch has its kernel's name, and starts when the one before has ended."""
    processes: dict[str, int] = {}
    threads: dict[tuple[int, str], int] = {}
    events, start = [], 0.0
    for kernel, estimate in launches:
        for piece in sorted(estimate.slices, key=lambda it: (it.core, PIPES.index(it.pipe))):
            process = processes.setdefault(estimate.cores.name_of(piece.core), len(processes) + 1)
            thread = threads.setdefault((process, piece.pipe), len(threads) + 1)
            events.append(_event(kernel, piece, start) | {"pid": process, "tid": thread})
        start += estimate.time_us
    trace = {"traceEvents": [*_names(processes, threads), *events], "displayTimeUnit": "ns"}
    return json.dumps(trace, separators=(",", ":")) + "\n"


def _event(kernel: str, piece: Slice, start: float) -> dict[str, Any]:
    line = piece.line
    return {
        "name": line.call if piece.is_one_call else f"{line.call} and the calls after it",
        "cat": piece.pipe,
        "ph": "X",
        "ts": round(start + piece.start, 6),
        "dur": round(piece.end - piece.start, 6),
        "args": {"source": line.place, "line": line.line, "kernel": kernel},
    }


def _names(
    processes: dict[str, int], threads: dict[tuple[int, str], int]
) -> Iterator[dict[str, Any]]:
    for name, process in processes.items():
        yield {"name": "process_name", "ph": "M", "pid": process, "args": {"name": name}}
    for (process, pipe), thread in threads.items():
        yield {
            "name": "thread_name",
            "ph": "M",
            "pid": process,
            "tid": thread,
            "args": {"name": pipe},
        }
