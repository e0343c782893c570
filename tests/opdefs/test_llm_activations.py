"""Gated activations, their gradients and rotary embeddings, against definitions in float64."""

import math

import numpy as np
import pytest

import opsmith
from support.library import DEVICES, assert_outputs, cases, derivative, given, sample

ERF = np.vectorize(math.erf, otypes=[float])
GELUS = {
    "none": lambda x: x * (1 + ERF(x / math.sqrt(2))) / 2,
    "tanh": lambda x: x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2,
}


def swish(x, slope=1.0):
    return x * (1 + np.tanh(slope * x / 2)) / 2


def softmax(x, axes=(-1,)):
    return np.exp(x) / np.exp(x).sum(tuple(axes), keepdims=True)


@pytest.mark.parametrize("case", cases("GeGluV2"), ids=str)
def test_ge_glu(case):
    (x,) = given(case, (4, 3, 6))
    for dim, approximate, is_left in [(-1, 1, False), (0, 0, True), (2, 0, False), (-3, 1, True)]:
        gate, linear = np.split(x, 2, dim)[:: 1 if is_left else -1]
        gelu = GELUS[("none", "tanh")[approximate]](gate)
        outputs = case.run(x, dim=dim, approximate=approximate, activate_left=is_left)
        assert_outputs(case, outputs, [gelu * linear, gelu])


@pytest.mark.parametrize("case", cases("GeluMul"), ids=str)
def test_gelu_mul(case):
    (x,) = given(case, (5, 6))
    for name, gelu in GELUS.items():
        assert_outputs(case, case.run(x, approximate=name), [gelu(x[:, :3]) * x[:, 3:]])


@pytest.mark.parametrize("case", cases("FatreluMul"), ids=str)
def test_fatrelu_mul(case):
    (x,) = given(case, (5, 6))
    x[0, 0] = 0.5  # the threshold itself is cut
    assert_outputs(case, case.run(x, [0.5]), [(x[:, :3] > 0.5) * x[:, :3] * x[:, 3:]])


@pytest.mark.parametrize("case", cases("SquaredRelu"), ids=str)
def test_squared_relu(case):
    (x,) = given(case, (5, 6))
    assert_outputs(case, case.run(x), [(x + abs(x)) * x / 2])


@pytest.mark.parametrize("case", cases("ClippedSwiglu"), ids=str)
@pytest.mark.parametrize("interleaved", [True, False])
def test_clipped_swiglu(case, interleaved):
    (x,) = given(case, (5, 4, 6))
    attrs = {"alpha": 1.5, "limit": 2.0, "bias": 0.5, "interleaved": interleaved}
    for dim, rows, shape in [(-1, 20, (5, 4, 3)), (1, 5, (5, 2, 6))]:
        pairs = x.reshape(rows, -1, 2).transpose(0, 2, 1) if interleaved else x.reshape(rows, 2, -1)
        gate, linear = pairs[:, 0], pairs[:, 1].clip(-2, 2)
        y = swish(gate.clip(max=2), 1.5) * (linear + 0.5)
        assert_outputs(case, case.run(x, dim=dim, **attrs), [y.reshape(shape)])
        y = swish(gate).clip(max=2) * linear
        y[3:] = 0
        outputs = case.run(x, [1, 0, 2], dim=dim, clamp_mode=1, **attrs)
        assert_outputs(case, outputs, [y.reshape(shape)])


@pytest.mark.parametrize("case", cases("SiluGrad"), ids=str)
def test_silu_grad(case):
    dy, x = given(case, (3, 5), (3, 5))
    assert_outputs(case, case.run(dy, x), [derivative(lambda x: (swish(x) * dy).sum(), x)])


@pytest.mark.parametrize("case", cases("SwiGluGrad"), ids=str)
@pytest.mark.parametrize(("dim", "shape"), [(-1, (2, 6)), (0, (4, 3)), (-2, (4, 3))])
def test_swi_glu_grad(case, dim, shape):
    dy, x = given(case, (2, 3), shape)

    def loss(x):
        gate, linear = np.split(x, 2, dim)
        return (swish(gate) * linear * dy).sum()

    assert_outputs(case, case.run(dy, x, dim=dim), [derivative(loss, x)])


@pytest.mark.parametrize("case", cases("SoftmaxGrad"), ids=str)
def test_softmax_grad(case):
    # These probabilities are exact in every dtype.
    y = np.array([[0.5, 0.25, 0.125, 0.125], [0.0625, 0.75, 0.125, 0.0625]])
    dy = sample(case.dtypes[1], y.shape)
    for axes, probabilities, grad in [([-1], y, dy), ([0], y.T, dy.T), ([0, 1], y / 2, dy)]:
        logits = np.log(probabilities)
        dx = derivative(lambda x, axes=axes, grad=grad: (softmax(x, axes) * grad).sum(), logits)
        assert_outputs(case, case.run(probabilities, grad, axes=axes), [dx])


@pytest.mark.parametrize("case", cases("ScaledMaskedSoftmaxV2"), ids=str)
def test_scaled_masked_softmax(case):
    x, mask = given(case, (2, 3, 4, 8), (2, 1, 4, 8))
    assert_outputs(case, case.run(x, scale=0.5), [softmax(x / 2)])
    mask[..., 0] = False
    weights = np.exp(x / 2) * ~mask
    mask[0, 0, 0], weights[0, :, 0] = True, 1  # a row that is all masked is uniform
    assert_outputs(case, case.run(x, mask, scale=0.5), [weights / weights.sum(-1, keepdims=True)])


# For 8 features: those that are the real parts of complex numbers, then the imaginary parts.
PAIRS = {
    "half": ([0, 1, 2, 3], [4, 5, 6, 7]),
    "interleave": ([0, 2, 4, 6], [1, 3, 5, 7]),
    "quarter": ([0, 1, 4, 5], [2, 3, 6, 7]),
}


def turned(x, cos, sin, read, written):
    """Complex products. Each part of a result uses the cosine and sine at its own place."""
    numbers = x[..., PAIRS[read][0]] + 1j * x[..., PAIRS[read][1]]
    real, imaginary = PAIRS[written]
    y, turns = np.empty_like(x), cos + 1j * sin
    y[..., real] = (numbers * turns[..., real]).real
    y[..., imaginary] = (numbers * turns[..., imaginary]).imag
    return y


@pytest.mark.parametrize("case", cases("ApplyRotaryPosEmb"), ids=str)
@pytest.mark.parametrize("mode", PAIRS)
def test_apply_rotary_pos_emb(case, mode):
    for layout, axes in enumerate([(0, 1, 2, 3), (1, 0, 2, 3), (0, 2, 1, 3)], 1):
        for batches in (2, 1):
            bsnd = given(case, (2, 5, 4, 8), (2, 5, 3, 8), *[(batches, 5, 1, 8)] * 2)
            query, key, cos, sin = (it.transpose(axes) for it in bsnd)
            outputs = case.run(query, key, cos, sin, layout=layout, rotary_mode=mode)
            assert_outputs(case, outputs, [turned(x, cos, sin, mode, mode) for x in (query, key)])


@pytest.mark.parametrize("case", cases("RotaryPositionEmbedding"), ids=str)
def test_rotary_position_embedding(case):
    modes = [*((name, name) for name in PAIRS), ("interleave", "half")]
    for mode, (read, written) in enumerate(modes):
        for angles in [(2, 3, 5, 8), (1, 3, 1, 8)]:
            x, cos, sin = given(case, (2, 3, 5, 8), angles, angles)
            y = case.run(x, cos, sin, mode=mode)
            assert_outputs(case, y, [turned(x, cos, sin, read, written)])


@pytest.mark.parametrize("case", cases("InterleaveRope"), ids=str)
@pytest.mark.parametrize("tokens", [5, 1])
def test_interleave_rope(case, tokens):
    x, cos, sin = given(case, (2, 3, 5, 8), *[(2, 1, tokens, 8)] * 2)
    assert_outputs(case, case.run(x, cos, sin), [turned(x, cos, sin, "interleave", "half")])


X = np.ones((2, 3, 4, 6), np.float16)
ANGLES = X[:, :, :1]


@pytest.mark.parametrize(
    ("op", "inputs", "attrs", "message"),
    [
        ("GeGluV2", [X], {"dim": 1}, "even length"),
        ("GeGluV2", [X], {"approximate": 2}, "approximate"),
        ("GeluMul", [X], {"approximate": "erf"}, "approximate"),
        ("ClippedSwiglu", [X], {"limit": 0}, "limit is positive"),
        ("SwiGluGrad", [X, X], {}, "twice as long"),
        ("ScaledMaskedSoftmaxV2", [X], {"fixed_triu_mask": True}, "fixed_triu_mask"),
        ("ApplyRotaryPosEmb", [X, X, ANGLES, ANGLES], {"layout": 3}, "that layout gives"),
        ("ApplyRotaryPosEmb", [X, X, ANGLES, ANGLES], {"rotary_mode": "quarter"}, "quarters"),
        ("RotaryPositionEmbedding", [X, X[..., :3], X[..., :3]], {}, "features of x"),
    ],
)
def test_refusals(op, inputs, attrs, message):
    with pytest.raises(opsmith.InputError, match=message):
        DEVICES["ascend950"].run(op, *inputs, **attrs)
