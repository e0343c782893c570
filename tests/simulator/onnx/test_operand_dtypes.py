"""The dtypes that a composition chooses for itself are ones that the chip takes."""

import numpy as np
import pytest

import opsmith
from support.onnx_models import assert_matches_onnxruntime, gaps, normal, one_node

RNG = np.random.default_rng(0)


def quantised(*shape, dtype=np.uint8, low=None):
    bounds = np.iinfo(dtype)
    return RNG.integers(low or bounds.min, bounds.max, shape, dtype, endpoint=True)


@pytest.mark.parametrize("chip", ["ascend910b", "ascend950"])
@pytest.mark.parametrize("precision", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize(
    ("op_type", "axes", "expected"),
    [("ConvTranspose", 1, [1.5, 2.5, 2.5, 4.5]), ("Conv", 1, [5.5]), ("Conv", 3, [5.5])],
)
def test_a_bias_takes_the_dtype_of_the_chips_row(op_type, axes, expected, precision, chip):
    x = np.float32([1, 2]).reshape([1] * (axes + 1) + [2])
    model, feeds = one_node(op_type, [x, x, np.float32([0.5])], strides=[2] * axes)
    y = opsmith.onnx.run(model, feeds, chip, precision=precision)["y0"]
    assert y.ravel().tolist() == expected
    assert gaps(model, chip, precision) == []


@pytest.mark.parametrize(
    "attrs",
    [
        {"auto_pad": "SAME_UPPER"},
        {"auto_pad": "SAME_LOWER"},
        {"auto_pad": "VALID"},
        {"output_shape": [8, 13]},
        {"output_shape": [10, 14], "output_padding": [1, 1]},
    ],
)
def test_conv_transpose_works_out_its_padding(attrs):
    inputs = [normal(1, 2, 4, 5), normal(2, 3, 3, 4)]
    assert_matches_onnxruntime("ascend910b", "ConvTranspose", inputs, strides=[2, 3], **attrs)


@pytest.mark.parametrize("chip", ["ascend910b", "ascend950"])
@pytest.mark.parametrize("terms", [2, 257, 3000, 2**15])
def test_an_integer_product_is_exact(chip, terms):
    a, b = quantised(2, terms, low=250), quantised(terms, 3, dtype=np.int8, low=120)
    zero_points = np.int8([-128, 0, 127])
    model, feeds = one_node("MatMulInteger", [a, b, None, zero_points])
    y = opsmith.onnx.run(model, feeds, chip, precision="float16", ignore_opsets=True)["y0"]
    expected = a.astype(np.int32) @ (b.astype(np.int32) - zero_points)
    np.testing.assert_array_equal(y, expected, strict=True)


def test_an_integer_convolution_and_the_qlinear_nodes():
    x, weight, zero = quantised(1, 64, 5, 5), quantised(2, 64, 3, 3), np.uint8(120)
    scale, y_scale = np.float32(0.01), np.float32(0.2)
    assert_matches_onnxruntime("ascend910b", "ConvInteger", [x, weight, zero], pads=[1] * 4)
    scales, zeros = np.float32([0.01, 0.02]), np.uint8([128, 128])
    inputs = [x, scale, zero, weight, scales, zeros, y_scale, zero, np.int32([9000, -9000])]
    assert_matches_onnxruntime("ascend910b", "QLinearConv", inputs, strides=[2, 1])
    inputs = [quantised(3, 40), scale, zero, quantised(40, 2), scales, zeros, y_scale, zero]
    assert_matches_onnxruntime("ascend950", "QLinearMatMul", inputs)


def test_a_gap_in_a_dtype_of_our_own_choosing_speaks_of_the_nodes():
    model, feeds = one_node("MatMulInteger", [np.int8([[1, 2]]), np.int8([[1], [2]])])
    cause = "MatMulInteger of int8 goes through BatchMatMulV3 in float32"
    with pytest.raises(opsmith.UnsupportedError, match=f"{cause}.*an operator that takes int8"):
        opsmith.onnx.run(model, feeds, "ascend310p", ignore_opsets=True)
    assert any(gap["message"].startswith(cause) for gap in gaps(model, "ascend310p"))
