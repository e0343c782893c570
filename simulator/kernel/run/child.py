"""A child process that runs the project's code, under a time limit."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO

from opsmith.registry.common.errors import Fault, InputError, KernelError
from opsmith.simulator.kernel.build.compiler import STAND_INS

_GRACE_SECONDS = 1.0  # for the child to say where it is, once its time is up
_SHOWN_BYTES = 1 << 16
_CAUSES = {
    signal.SIGSEGV: "a segmentation fault: a bad pointer or index, or endless recursion",
    signal.SIGBUS: "a bus error: a bad pointer, or no memory left",
    signal.SIGFPE: "an integer division by zero",
    signal.SIGABRT: "an abort: a failed assertion or an uncaught exception",
}


@dataclass(frozen=True)
class Outcome:
    events: Mapping[str, list[list[str]]]  # the fields of each line of the log, by its first word
    printed: str
    fault: Fault | None  # a crash or a timeout


def run_child(
    command: Sequence[str | Path],
    root: Path,
    given: bytes,
    seconds: float,
    *,
    name: str,
    environment: Mapping[str, str] | None = None,
    shared_files: Sequence[int] = (),
) -> Outcome:
    """Runs a program that was built in `root`, with `given` as its input."""
    with _scratch() as stdin, _scratch() as log, _scratch() as printed:
        stdin.write(given)
        stdin.seek(0)
        try:
            process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=printed,
                stderr=printed,
                pass_fds=(log.fileno(), *shared_files),
                env={**os.environ, **(environment or {}), "OPSMITH_LOG": str(log.fileno())},
            )
        except OSError as error:
            raise KernelError(
                f"{command[0]}: cannot run it: {error.strerror}; "
                "set OPSMITH_CACHE to a folder from which programs may run"
            ) from None
        timed_out = _supervise(process, seconds)
        events = defaultdict(list)
        log.seek(0)
        for line in log.read().decode(errors="surrogateescape").split("\n")[:-1]:
            topic, *fields = line.split("\t")
            events[topic].append(fields)
        printed.seek(0)
        text = printed.read(_SHOWN_BYTES).decode(errors="replace")
    if events["no_memory"]:
        raise InputError(f"there is no room for the memory of {name}; use smaller tensors")
    if events["done"]:
        return Outcome(events, text, None)
    number, *frames = events["signal"][0] if events["signal"] else [str(-process.returncode)]
    if timed_out:
        kind, advice = "timeout", "look for a loop that never ends, or raise the timeout"
        message = f"{name} was still running after {seconds:g} s; {advice}"
    else:
        kind, message = "crash", f"{name} ended with {ending_cause(int(number))}"
    core = int(events["running"][0][0]) if events["running"] else None
    found = innermost_line(command[0], frames)
    place = (os.path.normpath(root / found[0]), found[1]) if found else ("", 0)
    return Outcome(events, text, Fault(kind, message, *place, core))


def _scratch() -> IO[bytes]:
    return tempfile.TemporaryFile(prefix="opsmith-")


def _supervise(process: "subprocess.Popen[bytes]", seconds: float) -> bool:
    ended, timed_out = threading.Event(), threading.Event()

    def watch() -> None:
        if not ended.wait(min(seconds, threading.TIMEOUT_MAX)):
            timed_out.set()
            process.send_signal(signal.SIGALRM)
            if not ended.wait(_GRACE_SECONDS):
                process.kill()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        process.wait()
    finally:
        ended.set()
        process.kill()
        process.wait()
        watcher.join()
    return timed_out.is_set()


def ending_cause(number: int) -> str:
    """Of a signal, or of an exit code negated."""
    if number <= 0:
        return f"a call of exit({-number})"
    known = (cause for known, cause in _CAUSES.items() if known == number)
    return next(known, f"signal {number} ({signal.strsignal(number)})")


def innermost_line(program: str | Path, frames: Sequence[str]) -> tuple[str, int] | None:
    """The first line in the user's code among these addresses, as the compiler named its file."""
    return next(filter(None, user_lines(program, frames)), None)


def user_lines(program: str | Path, addresses: Sequence[str]) -> list[tuple[str, int] | None]:
    """The line in the user's code of each address, if it has one."""
    lines: list[tuple[str, int] | None] = [None] * len(addresses)
    tool = shutil.which("addr2line")
    if not (tool and addresses):
        return lines
    # Each address is followed by its line, and then by those of the callers that it is inlined in.
    index = -1
    for place in _printed_lines(tool, "-aie", program, *addresses):
        index += bool(re.fullmatch("0x[0-9a-f]+", place))
        file, _, line = place.partition(" (discriminator")[0].rpartition(":")
        if line.isdecimal() and int(line) and not file.startswith((*STAND_INS, "??")):
            lines[index] = lines[index] or (file, int(line))
    return lines


@lru_cache(maxsize=64)
def _printed_lines(*command: str | Path) -> Sequence[str]:
    """Repeated launches ask the same of a program, whose path is never used for another."""
    found = subprocess.run(command, capture_output=True, check=False)
    return os.fsdecode(found.stdout).splitlines()
