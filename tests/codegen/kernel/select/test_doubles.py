"""float64 arithmetic on integers gives the bits of IEEE 754."""

import numpy as np

from support.lowering import inexact, launched, wild


def test_every_result_is_rounded_once(tmp_path):
    random = np.random.default_rng(0)
    inputs = {name: wild("float64", (1000,), random) for name in "ab"}
    formulas = [("float64", it) for it in ("a - b", "a * b", "a / b", "ceil(a)", "maximum(a, b)")]
    formulas += [("float32", "convert(a, float32)"), ("float16", "convert(a, float16, 'floor')")]
    formulas += [("int64", "convert(a, int64)"), ("int16", "convert(a, int16, 'floor')")]
    formulas += [("float64", it) for it in ("fmax(a, b) * len(a)", "fmin(a, imag(b) + 1)")]
    formulas += [("float64", "cumsum(reshape(b, [2, -1]), 0) - sum(reshape(a, [2, -1]), 0)")]
    assert inexact(launched(tmp_path, "ascend950", inputs, formulas)) == []
