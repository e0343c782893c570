"""Recurrent layers, Fourier transforms and random numbers."""

import numpy as np
import pytest
from scipy import stats

import opsmith
from support.onnx_models import (
    assert_matches_onnxruntime,
    assert_same,
    normal,
    one_node,
    onnxruntime_outputs,
    parse,
)

GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}
STEPS, BATCH, WIDTH, HIDDEN = 4, 3, 5, 2


def layer(op_type, direction, lengths=None):
    ways, rows = 2 if direction == "bidirectional" else 1, GATES[op_type] * HIDDEN
    inputs = [
        normal(STEPS, BATCH, WIDTH),
        normal(ways, rows, WIDTH),
        normal(ways, rows, HIDDEN),
        normal(ways, 2 * rows),
        lengths and np.int32(lengths),
        normal(ways, BATCH, HIDDEN, seed=1),
    ]
    if op_type == "LSTM":
        inputs += [normal(ways, BATCH, HIDDEN, seed=2), normal(ways, 3 * HIDDEN, seed=3)]
    outputs = 3 if op_type == "LSTM" else 2
    return inputs, {"direction": direction, "hidden_size": HIDDEN, "outputs": outputs}


@pytest.mark.parametrize("op_type", GATES)
@pytest.mark.parametrize(
    ("direction", "lengths"),
    [("forward", None), ("reverse", [4, 1, 2]), ("bidirectional", [2, 0, 3])],
)
def test_a_recurrent_layer(op_type, direction, lengths):
    inputs, attrs = layer(op_type, direction, lengths)
    assert_matches_onnxruntime("ascend910b", op_type, inputs, **attrs)


@pytest.mark.parametrize(
    ("op_type", "options"),
    [
        ("GRU", {"linear_before_reset": 1}),
        ("GRU", {"clip": 0.5}),
        ("LSTM", {"clip": 0.5}),
        ("LSTM", {"input_forget": 1}),
        (
            "LSTM",
            {
                "activations": [
                    "HardSigmoid",
                    "Softsign",
                    "Elu",
                    "Sigmoid",
                    "ScaledTanh",
                    "Affine",
                ],
                "activation_alpha": [0.3, 0.7, 1.5, 0.5],
                "activation_beta": [0.4, 0.6, 0.1],
            },
        ),
        (
            "GRU",
            {
                "activations": ["Sigmoid", "LeakyRelu", "Sigmoid", "ThresholdedRelu"],
                "activation_alpha": [0.2, 0.5],
            },
        ),
        ("RNN", {"activations": ["Relu", "Softplus"]}),
    ],
)
def test_the_options_of_a_recurrent_layer(op_type, options):
    inputs, attrs = layer(op_type, "bidirectional")
    assert_matches_onnxruntime("ascend950", op_type, inputs, **attrs, **options)


@pytest.mark.parametrize("chip", ["ascend910b", "ascend310p"])
def test_lstm_in_float16(chip):
    inputs, attrs = layer("LSTM", "bidirectional", [4, 1, 2])
    model, feeds = one_node("LSTM", inputs, **attrs)
    actual = opsmith.onnx.run(model, feeds, chip, precision="float16")
    assert_same(actual, onnxruntime_outputs(model, feeds), 5e-3)


def test_weights_of_the_wrong_size_are_named():
    inputs, attrs = layer("GRU", "forward")
    with pytest.raises(opsmith.InputError, match=r"W is \[1, 6, 5\], but .* need \[1, 9, 5\]"):
        opsmith.onnx.run(*one_node("GRU", inputs, **attrs | {"hidden_size": 3}))


@pytest.mark.parametrize(
    ("op_type", "opset", "inputs", "attrs"),
    [
        ("STFT", 17, [normal(2, 40, 1), np.int64(5), normal(12)], {}),
        ("STFT", 17, [normal(2, 40), np.int64(5), normal(8), np.int64(8)], {}),
        ("STFT", 17, [normal(1, 40, 2), np.int64(7), None, np.int64(9)], {"onesided": 0}),
        ("DFT", 17, [normal(2, 7, 3, 1)], {"onesided": 1}),
        ("DFT", 17, [normal(2, 3, 6, 2), np.int64(8)], {"axis": 2, "inverse": 1}),
        ("DFT", 20, [normal(2, 9, 2), np.int64(4), np.int64(-2)], {}),
    ],
)
def test_a_fourier_transform(op_type, opset, inputs, attrs):
    assert_matches_onnxruntime("ascend910b", op_type, inputs, opset, **attrs)


def drawn(op_type, inputs, precision=None, **attrs):
    model, feeds = one_node(op_type, inputs, **attrs)
    return opsmith.onnx.run(model, feeds, "ascend910b", precision=precision)["y0"]


@pytest.mark.parametrize(
    ("op_type", "attrs", "distribution"),
    [
        ("RandomNormal", {"mean": 3.0, "scale": 2.0}, stats.norm(3, 2)),
        ("RandomUniform", {"low": -1.0, "high": 4.0}, stats.uniform(-1, 5)),
    ],
)
def test_random_numbers_have_their_distribution(op_type, attrs, distribution):
    shaped = drawn(op_type, [], shape=[50, 80], **attrs)
    alike = drawn(f"{op_type}Like", [np.zeros((50, 80), np.int32)], dtype=1, seed=4.0, **attrs)
    for values in (shaped, alike):
        assert (values.shape, values.dtype) == ((50, 80), np.float32)
        assert stats.kstest(values.ravel(), distribution.cdf).pvalue > 0.001


def test_a_narrow_uniform_number_stays_below_its_bound():
    assert drawn("RandomUniform", [], "bfloat16", shape=[4000]).max() < 1


def test_bernoulli_and_multinomial_follow_their_chances():
    chances = np.float32([0, 0.2, 0.8])
    coins = drawn("Bernoulli", [np.tile(chances, (4000, 1))], dtype=9)
    classes = drawn(
        "Multinomial", [np.float32([[-np.inf, 100, 100 + np.log(4)]])], sample_size=4000
    )
    assert (coins.dtype, classes.dtype, classes.shape) == (bool, np.int32, (1, 4000))
    np.testing.assert_allclose(coins.mean(0), chances, atol=0.03)
    np.testing.assert_allclose(np.bincount(classes[0]) / 4000, chances, atol=0.03)


def test_runs_draw_alike_but_nodes_and_rounds_do_not():
    model = parse(
        """(float[4] x) => (float[4] a, float[4] b, float[2, 4] rounds) {
            a = RandomNormalLike (x)
            b = RandomNormalLike (x)
            rounds = Loop (two, "") <body = body (int64 i, bool on) => (bool next, float[4] c) {
                next = Identity (on)
                c = RandomNormal <shape = [4], seed = 1.0> ()
            }>
        }""",
        two=np.int64(2),
    )
    first, again = (
        opsmith.onnx.run(model, {"x": normal(4)}, it) for it in ("reference", "ascend950")
    )
    assert_same(first, again, 0)
    assert len({*first["a"], *first["b"], *first["rounds"].ravel()}) == 16
