"""`opsmith onnx run --compare`, where float16 changes a shape."""

import json

import numpy as np
import pytest

from support.onnx_models import parse


@pytest.fixture
def compare(cli, write):
    def run(outputs, nodes, *options):
        model = parse(
            f"(float x) => ({outputs}) {{ top = Ceil(x) y = Range(zero, top, one) {nodes} }}",
            zero=np.float32(0),
            one=np.float32(1),
            three=np.float32([1, 2, 3]),
        )
        path = write("m.onnx", model.SerializeToString())
        flags = ["--chip", "ascend950", "--precision", "float16", "--compare", *options]
        return cli("onnx", "run", path, *flags, "x=2.0001")

    return run


def test_both_shapes_are_given(compare):
    text = compare("float[n] y", "").stdout
    assert "first shape change: y (Range)" in text
    assert "\ny has 2 elements on the chip and 3 on reference" in text
    assert "0.0e+00" not in text


def test_what_follows_from_the_shape_is_compared_too(compare):
    nodes = "count = Size(y) parts = SplitToSequence(y)"
    result = compare("int64 count, seq(float[1]) parts", nodes, "--json")
    comparison = json.loads(result.stdout)["compare"]
    assert comparison["outputs"] == {"count": pytest.approx(1 / 3), "parts": 1}
    assert comparison["first_shape_change"]["node"] == "y"
    assert comparison["output_shapes"] == {
        "parts": {"chip": [2], "reference": [3], "is_sequence": True}
    }


def test_a_node_that_then_fails_points_back_at_the_change(compare):
    result = compare("float[3] z", "z = Add(y, three)")
    assert "before it, node 'y' has 2 elements on the chip and 3 on reference" in result.stderr
