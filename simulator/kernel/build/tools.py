"""Running a build tool, such as the compiler or CMake."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path


def run_tool(
    command: Sequence[str | Path],
    folder: Path,
    environment: Mapping[str, str],
    seconds: float,
    *,
    with_stdout: bool = False,
) -> tuple[int, str]:
    """Its exit code and its stderr, with its stdout if asked.

    A timeout raises subprocess.TimeoutExpired, and stops all that the tool started.
    """
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE if with_stdout else None,
        stderr=subprocess.STDOUT if with_stdout else subprocess.PIPE,
        process_group=0,
    ) as process:
        try:
            printed, errors = process.communicate(timeout=seconds)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, (printed if with_stdout else errors).decode(errors="replace")
