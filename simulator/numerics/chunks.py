"""Work on a large array in pieces that stay in the processor's cache, on several threads."""

import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

import numpy as np

Index: TypeAlias = tuple[int | slice, ...]

CHUNK = 1 << 16  # elements
_CHUNKS_PER_THREAD = 16  # at least
_MAX_THREADS = 4  # each holds a few MiB of temporaries, and more would queue for the GIL

# glibc returns freed memory to the system at once, until it has seen a larger block freed. Without
# this block, every chunk would pay for fresh pages for its temporaries.
np.empty(16 << 20, np.uint8)


def thread_count(size: int) -> int:
    """How many threads are worth starting for an array of `size` elements."""
    return min(_usable_cores(), _MAX_THREADS, size // (CHUNK * _CHUNKS_PER_THREAD)) or 1


def for_each_chunk(shape: tuple[int, ...], work: Callable[[Index], None]) -> None:
    """Calls `work` with the index of each piece of a non-empty array, in no fixed order."""
    chunks = list(_chunks(shape))

    def run(share: slice) -> None:
        for chunk in chunks[share]:
            work(chunk)

    _in_shares(len(chunks), thread_count(math.prod(shape)), run)


def for_each_share(shape: tuple[int, ...], work: Callable[[Index], None]) -> None:
    """The same with one piece for each thread, for work that has no temporaries."""
    threads = thread_count(math.prod(shape))
    axis = next((at for at, size in enumerate(shape) if size >= 8 * threads), 0)
    _in_shares(shape[axis], threads, lambda share: work((*[slice(None)] * axis, share)))


def _in_shares(count: int, threads: int, run: Callable[[slice], None]) -> None:
    first, *rest = (
        slice(count * at // threads, count * (at + 1) // threads) for at in range(threads)
    )
    if not rest:
        run(first)
        return
    with ThreadPoolExecutor(len(rest)) as pool:
        others = pool.map(run, rest)
        run(first)
        list(others)


def _chunks(shape: tuple[int, ...]) -> Iterator[Index]:
    """Indices that cut an array, in order, into pieces of at most CHUNK elements."""
    row = math.prod(shape[1:])
    if row > CHUNK:
        yield from ((index, *inner) for index in range(shape[0]) for inner in _chunks(shape[1:]))
    else:
        rows = CHUNK // row
        yield from ((slice(start, start + rows),) for start in range(0, shape[0], rows))


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
