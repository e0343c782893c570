"""Compares `launch` with `run` on random programs of views, formulas and anchors."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.programs import check_kernel

PROGRAMS_IN_A_KERNEL = 12  # many more would pass the limit on a call's jobs
CHIPS = ("ascend950", "ascend910b", "ascend950", "ascend910b", "ascend310p")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    kernels, failed = -(-options.programs // PROGRAMS_IN_A_KERNEL), 0
    for seed in range(options.first_seed, options.first_seed + kernels):
        chip = CHIPS[seed % len(CHIPS)]
        with tempfile.TemporaryDirectory() as folder:
            found = check_kernel(Path(folder), chip, seed, PROGRAMS_IN_A_KERNEL)
        print(f"seed {seed} on {chip}: {found[0] if found else 'right'}", flush=True)
        failed += 1 if found else 0
    print(
        f"{kernels * PROGRAMS_IN_A_KERNEL} programs in {kernels} kernels; {failed} kernels failed"
    )
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
