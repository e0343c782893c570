"""Functions of floats that take a guard, a loop or an approximation."""

import numpy as np
import pytest

import opsmith
from support.lowering import declare, inexact, launched, wild

EXACT = "fmod(a,b) a%b floor(a) ceil(a) rint(a) tanh(a) sinh(a) cosh(a) arcsin(a) arccos(a)"
BOUNDED = """
    log1p(a) expm1(a) exp2(a) cbrt(a) hypot(a,b) arctan2(a,b) logaddexp(a,b) erfinv(a)
    arcsinh(a) arccosh(a) arctanh(a) log2(a) log10(a)
"""


@pytest.mark.parametrize("chip", ["ascend950", "ascend310p"])
def test_bits_or_the_stated_bound(tmp_path, chip):
    random = np.random.default_rng(0)
    inputs = {name: wild("float32", (2000,), random) for name in "ab"}
    formulas = [("float32", text) for text in (EXACT + BOUNDED).split()]
    results = launched(tmp_path, chip, inputs, formulas)
    assert set(inexact(results)) <= set(BOUNDED.split())
    for text in BOUNDED.split():
        rtol = 2**-20 if "erfinv" in text else 2**-21
        atol = 2**-21 if "logaddexp" in text else 2**-126 if "arctan2" in text else 2**-149
        got, want = map(np.asarray, results[text])
        np.testing.assert_allclose(got, want, rtol=rtol, atol=atol, err_msg=text)


def test_the_vendor_s_inexact_calls_are_not_used(tmp_path):
    formulas = [("float32", "a % b + floor(a)"), ("int32", "maximum(i ** i, -2147483648)")]
    ports = {"a": "float32", "b": "float32", "i": "int32"}
    opsmith.generate(declare(tmp_path, ports, formulas, ["ascend910b"])[0], tmp_path / "project")
    code = "".join(it.read_text() for it in (tmp_path / "project/op_kernel").iterdir())
    assert not [call for call in ("Fmod(", "Floor(", "Power(", "-2147483648") if call in code]
    assert "INT32_MIN" in code


@pytest.mark.parametrize(("dtype", "is_limited"), [("float32", True), ("float16", False)])
def test_a_range_is_stated_where_the_chip_has_nothing_better(tmp_path, dtype, is_limited):
    op, _ = declare(tmp_path, {"a": dtype}, [(dtype, "sin(a)")], ["ascend910b"])
    notes = opsmith.generate(op, tmp_path / "project").notes
    limit = "on ascend910b, sin is right only for arguments up to 65,504"
    assert any(limit in note for note in notes) == is_limited
    assert (limit in (tmp_path / "project/README.md").read_text()) == is_limited
