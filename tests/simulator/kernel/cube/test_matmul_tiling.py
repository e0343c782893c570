"""The host's Matmul tiling, through the example project."""

import numpy as np
import pytest

import opsmith
from support.cube import CHIPS
from support.declarations import ROOT

RANDOM = np.random.default_rng(17)
SHAPES = [(1, 1, 1), (1, 3000, 17), (3000, 1, 17), (16, 16, 9000), *RANDOM.integers(1, 700, (6, 3))]


@pytest.mark.parametrize("chip", CHIPS)
def test_any_shape_gets_a_legal_tiling_that_covers_it(chip):
    device = opsmith.Device(chip)
    for m, n, k in SHAPES:
        a, b = (
            np.float32(RANDOM.integers(-2, 3, (m, k))),
            np.float32(RANDOM.integers(-2, 3, (k, n))),
        )
        report = device.profile(ROOT / "examples/product", np.float16(a), np.float16(b))
        assert not report.faults + report.warnings
        assert np.array_equal(report.outputs[0], np.float16(a @ b)), (m, n, k)
        assert report.cores <= device.chip.ai_cores
        assert report.cores > device.chip.ai_cores // 3 or m * n < 200 * 200
