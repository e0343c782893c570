"""Views, formulas and anchors, composed at random. `benchmarks/random_programs.py` runs more."""

import pytest

from support.programs import check_kernel


@pytest.mark.parametrize(("chip", "seed"), [("ascend950", 4), ("ascend910b", 1), ("ascend310p", 2)])
def test_a_kernel_of_random_programs_gives_what_run_gives(tmp_path, chip, seed):
    assert check_kernel(tmp_path, chip, seed, programs=8) == []
