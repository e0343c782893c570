import math
from fractions import Fraction

import numpy as np
import pytest

import opsmith
from opsmith import Tensor

DEVICE = opsmith.Device("ascend950")
ARM_TYPES = {
    "U8": "uint8",
    "S16": "int16",
    "S32": "int32",
    "F16": "float16",
    "F32": "float32",
    "QASYMM8": "uint8",
    "QASYMM8_SIGNED": "int8",
    "QSYMM16": "int16",
}


def multiply(x1, x2, op="PixelWiseMul", **attrs):
    return np.asarray(DEVICE.run(op, x1, x2, **{"dst_type": x1.dtype, **attrs}))


def run_vector(row):
    attrs = {
        "dst_type": ARM_TYPES[row["out_dtype"]],
        "scale": float(Fraction(row["scale"])),
        "convert_policy": row["convert_policy"].lower(),
        "rounding_policy": row["rounding_policy"].lower(),
    }
    is_quantized = row["a_dtype"].startswith("Q")
    if is_quantized:
        for ours, theirs in (("x1", "a"), ("x2", "b"), ("y", "out")):
            attrs[f"{ours}_scale"] = float(row[f"{theirs}_qscale"])
            attrs[f"{ours}_offset"] = int(row[f"{theirs}_offset"])
    inputs = (
        Tensor.from_bits([int(row[f"{x}_bits"], 16)], ARM_TYPES[row[f"{x}_dtype"]]) for x in "ab"
    )
    return DEVICE.run("QuantizedPixelWiseMul" if is_quantized else "PixelWiseMul", *inputs, **attrs)


@pytest.mark.conformance
def test_legal_vectors_pass_and_the_others_are_refused(table):
    rows = table("pixelwise-mul-vectors.csv")
    assert len(rows) == 283
    for row in rows:
        if row["legal_in_cpu_library"] != "yes":
            with pytest.raises((opsmith.InputError, opsmith.UnsupportedError)):
                run_vector(row)
        elif row["expected"] == "nan":
            assert np.isnan(run_vector(row)), row
        else:
            assert run_vector(row).bits == int(row["expected_bits"], 16), row


@pytest.mark.parametrize("convert_policy", ["wrap", "saturate"])
@pytest.mark.parametrize(
    ("scale", "rounding_policy", "to_whole"),
    [
        (1, "to_zero", math.trunc),
        (1 / 64, "to_zero", math.trunc),
        (1 / 255, "to_nearest_up", lambda x: math.floor(x + Fraction(1, 2))),
        (1 / 255, "to_nearest_even", round),
    ],
)
def test_int16_with_broadcasting(scale, rounding_policy, to_whole, convert_policy):
    random = np.random.default_rng(0)
    x1, x2 = random.integers(-(2**15), 2**15, (20, 1)), random.integers(-(2**11), 2**11, 20)
    exact_scale = Fraction(float(np.float32(scale)))
    wholes = np.array([[to_whole(int(p) * exact_scale) for p in row] for row in x1 * x2])
    if convert_policy == "saturate":
        wholes = wholes.clip(-(2**15), 2**15 - 1)
    policies = {"convert_policy": convert_policy, "rounding_policy": rounding_policy}
    y = multiply(x1.astype(np.int16), x2.astype(np.int16), scale=scale, **policies)
    np.testing.assert_array_equal(y, wholes.astype(np.int16), strict=True)


def test_an_int32_product_is_exact_only_at_scale_1():
    x = np.int32([2**31 - 1])
    assert multiply(x, x, convert_policy="wrap") == 1
    assert multiply(x, x, convert_policy="wrap", scale=0.5) == -(2**31)
    assert multiply(x, x, scale=0.5) == 2**31 - 1


def test_a_float_product_is_float32_before_it_is_scaled():
    assert multiply(np.float32([3e38]), np.float32([2]), scale=0.25) == np.inf
    assert multiply(np.float16([60000]), np.float16([2]), scale=0.25) == 30000


def test_requantising_rounds_half_away_from_zero_and_clamps():
    x1, x2 = np.uint8([133, 123, 255]), np.uint8([129, 129, 255])
    offsets = {f"{port}_offset": 128 for port in ("x1", "x2", "y")}
    y = multiply(x1, x2, "QuantizedPixelWiseMul", x1_scale=0.5, **offsets)
    assert y.tolist() == [131, 125, 255]


@pytest.mark.parametrize(
    ("op", "dtype", "attrs", "words"),
    [
        ("PixelWiseMul", "uint8", {"scale": 0.75}, "scale is 1/255"),
        ("PixelWiseMul", "uint8", {"scale": -1}, "scale is 1/255"),
        ("PixelWiseMul", "uint8", {"scale": 2**-16}, "scale is 1/255"),
        ("PixelWiseMul", "uint8", {"scale": 1 / 255}, "needs rounding_policy to_nearest_up"),
        ("PixelWiseMul", "int16", {"rounding_policy": "to_nearest_up"}, "rounding_policy to_zero"),
        ("PixelWiseMul", "int32", {"scale": 1 / 255, "rounding_policy": "to_nearest_up"}, "int32"),
        ("PixelWiseMul", "uint8", {"convert_policy": "clamp"}, "convert_policy"),
        ("QuantizedPixelWiseMul", "uint8", {"convert_policy": "wrap"}, "convert_policy wrap"),
        ("QuantizedPixelWiseMul", "int16", {"x1_offset": 3}, "offset must be 0"),
        ("QuantizedPixelWiseMul", "int8", {"y_scale": 0}, "positive"),
    ],
)
def test_illegal_combinations_are_refused_by_name(op, dtype, attrs, words):
    with pytest.raises(opsmith.InputError, match=words):
        multiply(np.ones(2, dtype), np.ones(2, dtype), op, **attrs)
