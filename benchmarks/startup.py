"""How long `opsmith gen Cast` takes, against importing the libraries that it needs."""

import os
import subprocess
import sys
import tempfile

from timing import best_times


def python(*arguments: str) -> None:
    # An installed package has its bytecode, so let the warm-up run write it.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)


def generate_cast() -> None:
    with tempfile.TemporaryDirectory() as folder:
        python("-m", "opsmith", "gen", "Cast", "-o", folder)


def import_libraries() -> None:
    python("-c", "import yaml, jinja2; from pydantic import BaseModel")


if __name__ == "__main__":
    ours, peer = best_times(generate_cast, import_libraries, rounds=15)
    print(f"opsmith gen Cast, into an empty folder: {ours * 1e3:.0f} ms")
    print(f"importing yaml, jinja2 and pydantic:    {peer * 1e3:.0f} ms")
    print(f"ratio: {ours / peer:.2f} (target: at most 3)")
