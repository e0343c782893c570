"""Integer primitives that a chip has no call for give the bits of `Device.run`."""

import numpy as np
import pytest

from support.lowering import inexact, launched, wild

NUMBERS = """
    a+b a-b a*b -a abs(a) a//b a%(b>>(b&63)) a**5 a**b a^b maximum(a,b) gcd(a*12,b*18)
    a<<(b&127) a>>(b&127) a<<3 a>>5 a<<40 a>>40
"""


@pytest.mark.parametrize(
    ("chip", "dtype"),
    [
        ("ascend910b", "int64"),
        ("ascend910b", "uint32"),
        ("ascend310p", "int32"),
        ("ascend950", "int16"),
    ],
)
def test_sequences_are_exact(tmp_path, chip, dtype):
    random = np.random.default_rng(0)
    inputs = {name: wild(dtype, (256,), random) for name in "ab"}
    formulas = [(dtype, text) for text in NUMBERS.split()] + [("bool", "a>=b"), ("bool", "a<0")]
    assert inexact(launched(tmp_path, chip, inputs, formulas)) == []
