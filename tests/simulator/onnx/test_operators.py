"""The operators that came with the ONNX front end, in the forms that no ONNX node reaches."""

import json

import numpy as np
import pytest

import opsmith
from opsmith.registry.compute import check_operator
from support.library import OPS, family
from support.onnx_models import normal, one_node, onnxruntime_outputs

NAMES = [*family("nn"), *family("exports")]
DEVICE = opsmith.Device("ascend950", OPS)
IMAGE = normal(2, 4, 7, 6)
CHANNELS_LAST = IMAGE.transpose(0, 2, 3, 1)


def assert_is_node(result, *node, **attrs):
    expected = onnxruntime_outputs(*one_node(*node, **attrs))["y0"].transpose(0, 2, 3, 1)
    np.testing.assert_allclose(np.asarray(result), expected, atol=1e-5, strict=True)


@pytest.mark.parametrize("name", NAMES)
def test_type_checks_on_every_row(name):
    assert check_operator(OPS[name]) == []


@pytest.mark.conformance
def test_rows_and_flags_are_what_cann_declares(shared):
    files = (shared / "data" / "opdefs").glob("ops-*.jsonl")
    every = (json.loads(line) for path in files for line in path.read_bytes().splitlines())
    vendor = {
        it["op"]: it for it in every if it.get("chips") and "/experimental/" not in it["source"]
    }
    for name in NAMES:
        ours = OPS[name].to_dict()
        assert ours["attrs"] == vendor[name]["attrs"], name
        for chip, expected in vendor[name]["chips"].items():
            for key in ("signatures", "config"):
                assert ours["chips"][chip][key] == expected[key], (name, chip)


def test_convolution_with_channels_last():
    weight, bias = normal(6, 2, 3, 2), normal(6)
    result = DEVICE.run(
        "Conv2DV2",
        CHANNELS_LAST,
        opsmith.Tensor(weight.transpose(2, 3, 1, 0), format="HWCN"),
        bias,
        strides=[1, 2, 1, 1],
        groups=2,
        data_format="NHWC",
        pad_mode="SAME",
    )
    assert_is_node(
        result, "Conv", [IMAGE, weight, bias], strides=[2, 1], group=2, auto_pad="SAME_UPPER"
    )


@pytest.mark.parametrize(
    ("name", "op_type"), [("MaxPoolV3", "MaxPool"), ("AvgPoolV2", "AveragePool")]
)
def test_pooling_with_channels_last(name, op_type):
    window = {"ksize": [1, 3, 2, 1], "strides": [1, 2, 1, 1], "data_format": "NHWC"}
    same = DEVICE.run(name, CHANNELS_LAST, padding_mode="SAME", **window)
    assert_is_node(
        same, op_type, [IMAGE], kernel_shape=[3, 2], strides=[2, 1], auto_pad="SAME_UPPER"
    )
    whole = DEVICE.run(name, CHANNELS_LAST, global_pooling=True, **window)
    assert_is_node(whole, f"Global{op_type}", [IMAGE])


def test_batch_norm_in_training_moves_the_running_statistics():
    x, ones = np.float32([[1], [3]]), np.float32([1])
    outputs = DEVICE.run(
        "BatchNorm", x, ones * 2, ones, ones * 10, ones * 4, epsilon=0, exponential_avg_factor=0.25
    )
    y, mean, variance, *_ = (np.asarray(it).ravel().tolist() for it in outputs)
    assert (y, mean, variance) == ([-1, 3], [8], [3.5])


def test_a_window_that_does_not_fit_is_an_input_error():
    with pytest.raises(opsmith.InputError, match=r"a window of \[9, 1\] does not fit in \[7, 6\]"):
        DEVICE.run("MaxPoolV3", IMAGE, ksize=[1, 1, 9, 1], strides=[1] * 4)
