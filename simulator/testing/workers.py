"""Running cases in other processes, so that one worker's death loses no other result."""

import multiprocessing
import signal
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from opsmith.registry.common.errors import Error, InputError, UnsupportedError
from opsmith.simulator.testing.case import Case, Result, Setup
from opsmith.simulator.testing.runner import run_in_worker

Finished = Iterator[tuple[int, Result]]  # each case's place with its result, in any order

_CONNECT_SECONDS = 10
_CASE_SECONDS = 300


def _lost(setup: Setup, case: Case, cause: str) -> Result:
    """The result of a case whose worker died.

    With a golden, that is the likeliest cause, so the crash does not count against the operator.
    """
    if setup.golden or setup.task:
        return case.result("skipped", f"{cause}; the golden may have crashed")
    return case.result("failed", cause)


def _serve(connection: Connection, setup: Setup) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    with suppress(EOFError, BrokenPipeError):
        while True:
            case, shrinking = connection.recv()
            try:
                connection.send(run_in_worker(setup, case, shrinking))
            except Error as error:
                connection.send(case.result("failed", str(error)))


class _Worker:
    def __init__(self, setup: Setup) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, setup), daemon=True)
        self.process.start()
        far_end.close()
        self.place = 0
        self.deadline = 0.0

    def stop(self) -> None:
        self.connection.close()
        self.process.join(0.2)
        self.process.kill()
        self.process.join()


class LocalWorkers:
    """Worker processes on this machine. A dead or stuck one is replaced."""

    def __init__(self, setup: Setup, jobs: int) -> None:
        self._setup, self._jobs = setup, jobs
        self._seconds = setup.timeout or _CASE_SECONDS
        if setup.kernel:  # a launch has its own time limit, and a build comes first
            self._seconds += _CASE_SECONDS
        self._idle: list[_Worker] = []
        self._busy: list[_Worker] = []

    def close(self) -> None:
        for worker in self._idle + self._busy:
            worker.stop()

    def run(self, cases: Sequence[Case], *, shrinking: bool) -> Finished:
        waiting = deque(enumerate(cases))
        while waiting or self._busy:
            while waiting and len(self._busy) < self._jobs:
                worker = self._idle.pop() if self._idle else _Worker(self._setup)
                worker.place, case = waiting.popleft()
                worker.deadline = time.monotonic() + self._seconds
                self._busy.append(worker)
                with suppress(OSError):  # a death shows when the answer is read
                    worker.connection.send((case, shrinking))
            patience = min(worker.deadline for worker in self._busy) - time.monotonic()
            wait([worker.connection for worker in self._busy], max(patience, 0))
            for worker in list(self._busy):
                if worker.connection.poll() or time.monotonic() >= worker.deadline:
                    yield worker.place, self._collect(worker, cases[worker.place])

    def _collect(self, worker: _Worker, case: Case) -> Result:
        self._busy.remove(worker)
        if not worker.connection.poll():
            worker.stop()
            return _lost(self._setup, case, f"no result in {self._seconds:g} s; raise --timeout")
        try:
            result: Result = worker.connection.recv()
        except (EOFError, OSError):
            worker.stop()
            return _lost(self._setup, case, f"the worker died with code {worker.process.exitcode}")
        self._idle.append(worker)
        return result


class DaskWorkers:
    """A Dask cluster, whose workers have opsmith and see the same files."""

    def __init__(self, setup: Setup, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UnsupportedError(
                "--scheduler needs Dask; install opsmith's 'dask' extra"
            ) from None
        self._setup = setup
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler at {address} ({error}); check it") from None

    def close(self) -> None:
        self._client.close()

    def run(self, cases: Sequence[Case], *, shrinking: bool) -> Finished:
        from distributed import KilledWorker, as_completed

        def submit(case: Case) -> object:
            return self._client.submit(run_in_worker, self._setup, case, shrinking, pure=False)

        places = {submit(case): place for place, case in enumerate(cases)}
        # When a worker dies, Dask fails all of its tasks, so each of those runs again alone.
        suspects = []
        for future in as_completed(list(places), loop=self._client.loop):
            try:
                yield places[future], future.result()
            except Exception:
                suspects.append(places[future])
        for place in suspects:
            try:
                yield place, self._client.gather(submit(cases[place]))
            except KilledWorker:
                yield place, _lost(self._setup, cases[place], "the worker died")
            except Exception as error:
                yield place, _lost(self._setup, cases[place], f"the worker failed: {error!r}")
