"""Streaming a call's tensors to the kernel's process, and its outputs back.

Pipes take half the time of a shared file, whose small pages each side would have to map.
"""

import fcntl
import os
import threading
from contextlib import suppress

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.registry.common.limits import MIB
from opsmith.simulator.kernel.run.memory import MemoryLayout


class Transfer:
    """Runs beside the child, inside a `with` statement. After it, `results` holds each output."""

    def __init__(self, layout: MemoryLayout, poison: int) -> None:
        try:
            self.results = [np.empty(region.size, np.uint8) for region, _ in layout.results]
        except MemoryError:
            raise InputError(
                "there is no room for the kernel's tensors; use smaller ones"
            ) from None
        self._contents = [it.content for it in layout.regions if it.content is not None]
        self._poison = poison
        self.child_reads, self._outgoing = _pipe()
        self._incoming, self.child_writes = _pipe()
        self._thread = threading.Thread(target=self._exchange, daemon=True)

    def __enter__(self) -> "Transfer":
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        # With the child gone, this ends whatever the thread is waiting for.
        os.close(self.child_reads)
        os.close(self.child_writes)
        self._thread.join()

    def _exchange(self) -> None:
        with suppress(BrokenPipeError), open(self._outgoing, "wb") as outgoing:
            outgoing.writelines(it.data for it in self._contents)
        with open(self._incoming, "rb") as incoming:
            for result in self.results:
                result[incoming.readinto(result.data) :] = self._poison


def _pipe() -> tuple[int, int]:
    ends = os.pipe()
    with suppress(PermissionError):  # the user's share of large pipes is used up
        fcntl.fcntl(ends[0], fcntl.F_SETPIPE_SZ, MIB)
    return ends
