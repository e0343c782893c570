"""Whole models, and nodes at the old opsets that ONNX's own tests leave out, on a chip."""

from pathlib import Path

import numpy as np
import onnx
import pytest

import opsmith
from opsmith.simulator.onnx.check import check_model
from opsmith.simulator.onnx.model_file import read_model
from support.onnx_models import (
    assert_matches_onnxruntime,
    assert_same,
    normal,
    onnxruntime_outputs,
    parse,
)

X, IMAGE = normal(2, 3, 4), normal(2, 4, 7, 6)
INTS = np.int64
NO_ROI = np.float32([])

NODES = [
    ("Softmax", 11, [X], {}),
    ("Softmax", 9, [X], {"axis": 0}),
    ("LogSoftmax", 11, [X], {"axis": -2}),
    ("LogSoftmax", 13, [X], {"axis": 1}),
    ("Clip", 9, [X], {"min": -0.5, "max": 0.25}),
    ("Clip", 13, [X, np.float32(1), np.float32(-1)], {}),
    ("Slice", 9, [X], {"starts": [1, -3], "ends": [99, -1], "axes": [1, 2]}),
    ("Slice", 13, [X, INTS([-99]), INTS([-(2**63)]), INTS([2]), INTS([-1])], {}),
    ("Slice", 13, [X, INTS([2**63 - 1]), INTS([0]), INTS([-1]), INTS([-2])], {}),
    ("Pad", 9, [X], {"pads": [0, 1, 2, 0, 0, 1], "value": 1.5}),
    ("Pad", 13, [X, INTS([0, -1, 2, 0, 1, -1])], {"mode": "edge"}),
    ("Squeeze", 11, [X[:1]], {"axes": [0]}),
    ("Unsqueeze", 11, [X], {"axes": [-1, 1]}),
    ("Split", 11, [X], {"axis": 2, "split": [1, 3], "outputs": 2}),
    ("TopK", 9, [X.round()], {"k": 2, "outputs": 2}),
    ("ReduceMean", 11, [X], {"axes": [-1, 0], "keepdims": 0}),
    ("ReduceL2", 13, [X], {"axes": [1]}),
    ("ReduceLogSumExp", 13, [X * 100], {"axes": [1]}),
    ("ArgMax", 13, [X.round()], {"axis": 1, "select_last_index": 1}),
    ("LeakyRelu", 9, [X], {}),
    ("Elu", 9, [X], {"alpha": 0.5}),
    ("HardSwish", 14, [X * 3], {}),
    ("Softplus", 9, [X * 100], {}),
    ("Pow", 13, [X, INTS(3)], {}),
    ("Div", 14, [np.int32([-7, 7]), np.int32([2, -2])], {}),
    ("Gather", 13, [X, INTS([[-1, 0]])], {"axis": -1}),
    ("GatherND", 13, [X, INTS([[[-1], [0]], [[2], [1]]])], {"batch_dims": 1}),
    ("ScatterND", 13, [X, INTS([[1, -1], [0, 0]]), normal(2, 4)], {}),
    ("OneHot", 11, [INTS([[0, -1, 7]]), INTS(3), np.float32([2, 5])], {"axis": 1}),
    ("MatMul", 13, [X, normal(4)], {}),
    ("MatMul", 13, [normal(3), X], {}),
    ("Gemm", 9, [normal(4, 3), normal(5, 4), normal(5)], {"transA": 1, "transB": 1, "beta": 0.5}),
    ("Einsum", 12, [X, normal(2, 5, 4), normal(5)], {"equation": "...ik,...jk,j->i..."}),
    ("LayerNormalization", 17, [X, normal(4)], {"axis": 1, "outputs": 3}),
    ("InstanceNormalization", 9, [IMAGE, normal(4), normal(4, seed=1)], {}),
    ("BatchNormalization", 9, [X, normal(3), normal(3, seed=1), normal(3), normal(3) ** 2], {}),
    ("LRN", 9, [IMAGE], {"size": 3, "alpha": 0.5}),
    ("Conv", 11, [X, normal(6, 1, 2)], {"group": 3, "pads": [2, 0], "dilations": [2]}),
    ("Conv", 11, [IMAGE, normal(2, 4, 2, 3)], {"auto_pad": "SAME_LOWER", "strides": [2, 1]}),
    ("Conv", 11, [normal(1, 2, 4, 5, 6), normal(3, 2, 2, 3, 1), normal(3)], {"strides": [1, 2, 3]}),
    (
        "ConvTranspose",
        11,
        [IMAGE, normal(4, 3, 3, 2), normal(6)],
        {"group": 2, "strides": [2, 3], "pads": [1, 0, 0, 1], "output_padding": [1, 2]},
    ),
    ("MaxPool", 12, [IMAGE], {"kernel_shape": [3, 2], "strides": [2, 3], "ceil_mode": 1}),
    ("MaxPool", 12, [IMAGE], {"kernel_shape": [2, 2], "dilations": [2, 1], "pads": [1, 0, 0, 1]}),
    ("AveragePool", 11, [X], {"kernel_shape": [3], "auto_pad": "SAME_UPPER", "strides": [2]}),
    ("AveragePool", 11, [IMAGE], {"kernel_shape": [3, 3], "pads": [1] * 4, "count_include_pad": 1}),
    ("LpPool", 18, [IMAGE], {"kernel_shape": [3, 2], "p": 3, "pads": [1, 0, 0, 1]}),
    ("GlobalLpPool", 11, [IMAGE], {}),
    ("Hardmax", 11, [X.round()], {}),
    ("ReverseSequence", 10, [X, INTS([2, 1, 2])], {}),
    ("Compress", 11, [X, np.array([False, True])], {"axis": -1}),
    ("Unique", 11, [X.round() + 0], {"sorted": 0, "outputs": 4}),
    ("Upsample", 9, [IMAGE, np.float32([1, 1, 2, 3])], {}),
    ("Resize", 10, [IMAGE, np.float32([1, 1, 0.6, 2.5])], {}),
    ("Resize", 10, [IMAGE, np.float32([1, 1, 2, 2])], {"mode": "linear"}),
    ("Resize", 11, [IMAGE, NO_ROI, NO_ROI, INTS([2, 4, 9, 4])], {"mode": "cubic"}),
]


@pytest.mark.parametrize("chip", ["ascend950", "reference"])
@pytest.mark.parametrize(("op_type", "opset", "inputs", "attrs"), NODES, ids=[n[0] for n in NODES])
def test_node(op_type, opset, inputs, attrs, chip):
    assert_matches_onnxruntime(chip, op_type, inputs, opset, **attrs)


def small_network():
    return parse(
        """(float[n, 3, 17, 15] x) => (float[n, 5] y) {
            a = Conv <strides = [2, 2], pads = [1, 1, 1, 1]> (x, stem, bias)
            b = BatchNormalization (a, gain, bias, mean, variance)
            c = Relu (b)
            d = MaxPool <kernel_shape = [3, 3], strides = [2, 2], pads = [1, 1, 1, 1]> (c)
            e = Conv <group = 8, auto_pad = "SAME_UPPER"> (d, depthwise)
            f = Add (d, e)
            g = AveragePool <kernel_shape = [2, 2], strides = [2, 2], ceil_mode = 1> (f)
            h = GlobalAveragePool (g)
            i = Flatten (h)
            j = Gemm <transB = 1> (i, dense)
            y = Softmax (j)
        }""",
        stem=normal(8, 3, 3, 3) / 5,
        bias=normal(8),
        gain=normal(8, seed=1),
        mean=normal(8, seed=2),
        variance=normal(8, seed=3) ** 2 + 0.5,
        depthwise=normal(8, 1, 3, 3) / 3,
        dense=normal(5, 8) / 8,
    )


@pytest.mark.parametrize(
    ("chip", "precision", "tolerance"),
    [
        ("reference", None, 1e-6),
        ("ascend950", None, 1e-6),
        ("ascend910b", None, 1e-6),
        ("ascend950", "float16", 2e-3),
        ("ascend310p", "float16", 2e-3),
        ("ascend950", "bfloat16", 2e-2),
    ],
)
def test_a_convolutional_network(chip, precision, tolerance):
    model, feeds = small_network(), {"x": normal(3, 3, 17, 15)}
    actual = opsmith.onnx.run(model, feeds, chip=chip, precision=precision)
    expected = onnxruntime_outputs(model, feeds)
    assert_same(actual, expected, tolerance)
    assert check_model(read_model(model), opsmith.Device(chip), precision).ok
    if precision:
        assert np.abs(actual["y"] - expected["y"]).max() > 1e-5


def test_resnet_50():
    model = onnx.load(Path(onnx.__file__).parent / "backend/test/data/light/light_resnet50.onnx")
    # Its weights are all equal, so the classes are too. The pooled features do follow the image.
    pool = next(node for node in model.graph.node if node.op_type == "AveragePool")
    model.graph.output.append(onnx.helper.make_empty_tensor_value_info(pool.output[0]))
    feeds = {"gpu_0/data_0": normal(1, 3, 224, 224)}
    actual = opsmith.onnx.run(model, feeds, chip="ascend950")
    assert_same(actual, onnxruntime_outputs(model, feeds), 1e-4)


CONTROL_FLOW = """(float[3] x, int64 trips) => (float[3] y, float[n, 3] trail) {
    go = Constant <value = bool {1}> ()
    y, trail = Loop (trips, go, x) <body = body (int64 i, bool on, float[3] sum) =>
            (bool next, float[3] new, float[3] seen) {
        next = Identity (on)
        one = Constant <value = int64 {1}> ()
        early = Less (i, one)
        new = If (early) <
            then_branch = yes () => (float[3] a) { a = Mul (sum, x) },
            else_branch = no () => (float[3] b) { b = my.Shifted <by = 0.5> (sum) }>
        seen = Neg (new)
    }>
}"""
SHIFTED = """<domain: "my", opset_import: ["": 17]>
Shifted <by> (x) => (y) { c = Constant <value_float: float = @by> () y = Add (x, c) }"""


@pytest.mark.parametrize("trips", [0, 3])
def test_subgraphs_and_the_models_own_functions(trips):
    model, feeds = (
        parse(CONTROL_FLOW, functions=SHIFTED),
        {"x": normal(3), "trips": np.array(trips)},
    )
    assert_same(opsmith.onnx.run(model, feeds, chip="ascend950"), onnxruntime_outputs(model, feeds))
