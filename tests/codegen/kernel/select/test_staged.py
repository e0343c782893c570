"""Conversions that take more than the chip's Casts round once, as `convert` does."""

import numpy as np
import pytest

from support.lowering import inexact, launched, wild

ON_950 = [
    ("convert(a, float4_e2m1, 'rint')", "float16", "None"),
    ("convert(a, float4_e1m2, 'ceil')", "float16", "None"),
    ("a", "float8_e4m3fn", "'round', True, True"),
    ("a", "float8_e5m2", "'floor'"),
    ("a", "float8_e8m0", "'rint'"),
    ("a", "bfloat16", "'odd'"),
    ("a", "float64", "None"),
    ("a", "int64", "None"),
    ("a", "uint64", "'round', True"),
    ("a", "int16", "'odd', True"),
    ("i", "bfloat16", "None"),
    ("i", "uint32", "None, True"),
    ("view(i, uint64)", "float32", "'ceil'"),
    ("view(convert(i, uint8), float8_e8m0)", "float32", "None"),
    ("conj(complex(a, -a))", "complex32", "None, True"),
    ("imag(view(i, complex64))", "float16", "None"),
]
ON_310P = [
    ("i", "float32", "'round'"),
    ("convert(i, int32)", "float32", "'floor'"),
    ("a", "int64", "'rint', True"),
    ("i", "bool", "None"),
]


@pytest.mark.parametrize(("chip", "cases"), [("ascend950", ON_950), ("ascend310p", ON_310P)])
def test_one_rounding(tmp_path, chip, cases):
    random = np.random.default_rng(0)
    inputs = {"a": wild("float32", (2000,), random), "i": wild("int64", (2000,), random)}
    formulas = [(dtype, f"convert({x}, {dtype}, {options})") for x, dtype, options in cases]
    assert inexact(launched(tmp_path, chip, inputs, formulas)) == []
