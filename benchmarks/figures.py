"""Prints every figure in the docs, by running each benchmark in turn.

With a folder that holds clones of ops-math and ops-nn, it repeats the import and lint figures on
those too.
"""

import argparse
import os
import platform
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def commands(clones: Path | None) -> list[list[str]]:
    repositories = [str(clones / name) for name in ("ops-math", "ops-nn")] if clones else []
    # These tests hold the agreement with the oracles and with CANN's own data.
    checks = [
        "tests/opdefs",
        "tests/codegen/kernel",
        "tests/registry/importers/test_conformance.py",
    ]
    return [
        ["benchmarks/counts.py"],
        ["benchmarks/casts.py"],
        ["benchmarks/operators.py"],
        ["benchmarks/threads.py"],
        ["benchmarks/startup.py"],
        ["benchmarks/kernels.py"],
        ["benchmarks/registers.py"],
        ["benchmarks/estimates.py"],
        ["benchmarks/repeated_calls.py"],
        ["benchmarks/cube.py"],
        ["benchmarks/importing.py", *repositories],
        ["benchmarks/onnx_models.py"],
        ["examples/llm/smollm2.py"],
        ["-m", "pytest", "-q", *checks],
        ["benchmarks/lowering_coverage.py"],  # last, since it builds every lowered row
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="?", type=lambda text: Path(text).resolve())
    clones = parser.parse_args().clones
    environment = os.environ | ({"OPSMITH_CANN_REPOS": str(clones)} if clones else {})
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    failures = 0
    for command in commands(clones):
        print(f"\n== python {' '.join(command)}", flush=True)
        failures += bool(subprocess.call([sys.executable, *command], cwd=ROOT, env=environment))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
