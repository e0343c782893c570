"""Agreement with other libraries, wherever they define the same operation."""

import ml_dtypes
import numpy as np
import pytest

from opsmith.simulator.tensors.convert import convert
from support.boundaries import codes_to_try
from support.exact_numbers import assert_same, values_of

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def float32_boundaries(target, nan=True):
    x = codes_to_try("float32", target).view(np.float32)
    return x if nan else x[~np.isnan(x)]


def assert_agrees(x, peer_type, name, rounding=None):
    theirs = x.astype(peer_type)
    assert_same(name, convert(x, name, rounding).bits, theirs.astype(np.float32), x)
    decoded = convert(theirs, "float32")
    assert_same("float32", decoded.bits, theirs.astype(np.float32), theirs)


@pytest.mark.parametrize(
    "name",
    ["bfloat16", "float8_e5m2", "float8_e4m3fn", "float8_e5m2fnuz", "float8_e4m3fnuz"],
)
def test_ml_dtypes(name):
    assert_agrees(float32_boundaries(name), getattr(ml_dtypes, name), name)


@pytest.mark.parametrize("name", ["float6_e3m2", "float6_e2m3", "float4_e2m1"])
def test_ml_dtypes_without_nan(name):
    # They turn one NaN into -0, where the chip gives +0.
    assert_agrees(float32_boundaries(name, nan=False), getattr(ml_dtypes, f"{name}fn"), name)


@pytest.mark.parametrize("name", ["int4", "uint4", "int2", "uint2"])
def test_ml_dtypes_integers(name):
    assert_agrees(np.arange(-40, 40, dtype=np.int32), getattr(ml_dtypes, name), name)


@pytest.mark.parametrize(
    "name", ["hifloat8", "float6_e3m2", "float6_e2m3", "float4_e2m1", "float4_e1m2"]
)
def test_en_dtypes(name):
    en_dtypes = pytest.importorskip("en_dtypes")
    assert_agrees(float32_boundaries(name, nan=name == "hifloat8"), getattr(en_dtypes, name), name)


def test_e8m0_is_round_in_ml_dtypes_and_trunc_in_en_dtypes():
    en_dtypes = pytest.importorskip("en_dtypes")
    x = float32_boundaries("float8_e8m0")
    x = x[~((x > 0) & (x < 2.0**-126))]  # the two treat float32's subnormals in their own ways
    assert_agrees(x, ml_dtypes.float8_e8m0fnu, "float8_e8m0", "round")
    assert_agrees(x, en_dtypes.float8_e8m0, "float8_e8m0", "trunc")


@pytest.mark.parametrize(
    ("name", "theirs"),
    [
        ("float32", "binary32"),
        ("float16", "binary16"),
        ("bfloat16", "bfloat16"),
        ("float8_e5m2", "ocp_e5m2"),
        ("float8_e4m3fn", "ocp_e4m3"),
        ("float8_e8m0", "ocp_e8m0"),
        ("float6_e3m2", "ocp_e3m2"),
        ("float6_e2m3", "ocp_e2m3"),
        ("float4_e2m1", "ocp_e2m1"),
    ],
)
def test_gfloat(name, theirs):
    gfloat = pytest.importorskip("gfloat")
    form = getattr(pytest.importorskip("gfloat.formats"), f"format_info_{theirs}")
    x = values_of("float64", codes_to_try("float64", name))
    x = x[np.isfinite(x)][:: 1 + x.size // 8000]
    if not form.is_signed:
        x = x[x >= form.smallest]
    modes = {
        "rint": gfloat.RoundMode.TiesToEven,
        "round": gfloat.RoundMode.TiesToAway,
        "floor": gfloat.RoundMode.TowardNegative,
        "ceil": gfloat.RoundMode.TowardPositive,
        "trunc": gfloat.RoundMode.TowardZero,
    }
    for rounding, mode in modes.items():
        for saturate in (True, False) if form.num_nans else (True,):
            expected = gfloat.round_ndarray(form, x, mode, saturate)
            assert_same(name, convert(x, name, rounding, saturate).bits, expected, x)
