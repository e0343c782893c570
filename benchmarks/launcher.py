"""Launches kernels for kernels.py, with whichever opsmith is on the path.

Each line of input is [project, elements]. An empty line answers it once the launch is over.
"""

import json
import sys
from functools import lru_cache

import numpy as np

import opsmith


@lru_cache(maxsize=1)
def operands(elements: int) -> np.ndarray:
    return np.random.default_rng(0).random((2, elements), np.float32)


def main() -> None:
    device = opsmith.Device("ascend950")
    for line in sys.stdin:
        project, elements = json.loads(line)
        device.launch(project, *operands(elements))
        print(flush=True)


if __name__ == "__main__":
    main()
