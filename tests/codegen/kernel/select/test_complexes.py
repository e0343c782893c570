"""Complex numbers that are computed from their parts keep to the manual's bound."""

import numpy as np
import pytest

import opsmith
from support.lowering import launched

EVERYWHERE = [
    "a + b",
    "a * b - 2",
    "a / b",
    "sum(a * b, 0)",
    "sign(a)",
    "sqrt(a)",
    "exp(a)",
    "log(a)",
]
ON_950 = ["sin(a)", "cos(a)", "sinh(a)", "cosh(a)", "rsqrt(a)", "exp2(a)", "log2(a)", "a ** b"]
SCATTERED = "put_along_axis(a, int32(real(b) > 0), b, 0, 'max')"


@pytest.mark.parametrize(
    ("chip", "dtype", "texts", "bound"),
    [
        ("ascend910b", "complex64", EVERYWHERE, 2**-19),
        ("ascend950", "complex64", [*ON_950, SCATTERED], 2**-19),
        ("ascend910b", "complex32", EVERYWHERE[:3], 2**-10),
    ],
)
def test_the_error_is_small_beside_the_result_or_1(tmp_path, chip, dtype, texts, bound):
    parts = np.random.default_rng(0).uniform(-3, 3, (2, 5, 200, 2))
    inputs = dict(zip("ab", (opsmith.convert(it @ [1, 1j], dtype) for it in parts), strict=True))
    for text, pair in launched(tmp_path, chip, inputs, [(dtype, it) for it in texts]).items():
        got, want = (np.asarray(opsmith.convert(it, "complex128")) for it in pair)
        assert np.max(np.abs(got - want) / np.maximum(np.abs(want), 1)) <= bound, text
