"""Embedding, and the routing of a mixture of experts, against loops over tokens."""

import math

import numpy as np
import pytest

import opsmith
from support.library import DEVICES, assert_outputs, assert_same, cases, given, sample


@pytest.mark.parametrize("case", cases("Embedding"), ids=str)
def test_embedding(case):
    table, indices = sample(case.dtypes[0], (5, 3)), [[4, 0, 4], [2, 1, 0]]
    assert_same(case.run(table, indices), [[table[at] for at in row] for row in indices])


def likeliest(scores, k):
    """The experts of one token, the first of equals first, and their probabilities."""
    experts = sorted(range(len(scores)), key=lambda at: -scores[at])[:k]
    return experts, [math.exp(scores[at]) / sum(map(math.exp, scores)) for at in experts]


@pytest.mark.parametrize("case", cases("MoeGatingTopKSoftmax"), ids=str)
@pytest.mark.parametrize(("shape", "k"), [((6, 8), 3), ((2, 3, 8), 8), ((6, 8), 1)])
def test_moe_gating(case, shape, k):
    x, finished = given(case, shape, shape[:-1])
    x[..., 5] = x[..., 2]
    found = [likeliest(row, k) for row in x.reshape(6, 8)]
    experts, y = (np.reshape(it, (*shape[:-1], k)) for it in zip(*found, strict=True))
    rows = np.arange(6 * k).reshape(k, 6).T.reshape(experts.shape)
    assert_outputs(case, case.run(x, k=k), [y, experts, rows])
    experts[finished] = 8
    assert_outputs(case, case.run(x, finished, k=k), [y, experts, rows])


EXPERTS = np.array([[2, 0], [1, 2], [0, 2], [3, 0]])
ROWS = np.arange(8).reshape(2, 4).T


@pytest.mark.parametrize("case", cases("MoeInitRouting"), ids=str)
@pytest.mark.parametrize("active", [4, 9, 1, 0])
def test_moe_init_routing(case, active):
    (x,) = given(case, (4, 3))
    # The tokens of one expert stay in their order.
    copies = sorted((EXPERTS[token, at], token, ROWS[token, at]) for token, at in np.ndindex(4, 2))
    experts, tokens, rows = zip(*copies, strict=True)
    expected = [x[list(tokens)][: 2 * active], [rows.index(row) for row in range(8)], experts]
    for actual, wanted in zip(case.run(x, ROWS, EXPERTS, active_num=active), expected, strict=True):
        assert_same(actual, wanted)


@pytest.mark.parametrize("case", cases("MoeFinalizeRouting"), ids=str)
def test_moe_finalize_routing(case):
    expanded, x1, x2, bias, scales = given(case, (8, 3), (4, 3), (4, 3), (5, 3), (4, 2))
    places, y = [5, 1, 7, 0, 2, 6, 3, 4], x1.copy()
    for token, at in np.ndindex(4, 2):
        y[token] += scales[token, at] * (
            expanded[places[ROWS[token, at]]] + bias[EXPERTS[token, at]]
        )
    assert_outputs(case, case.run(expanded, x1, None, bias, scales, places, EXPERTS), [y])
    assert_outputs(case, case.run(expanded, x1, x2, bias, scales, places, EXPERTS), [y + x2])


def test_routing_to_experts_that_change_nothing_gives_the_tokens_back():
    device, x = DEVICES["ascend910b"], sample("float32", (7, 5)).astype(np.float32)
    weights, experts, rows = device.run("MoeGatingTopKSoftmax", x, k=5)
    expanded, places, _ = device.run("MoeInitRouting", x, rows, experts, active_num=7)
    zeros = np.zeros_like(x)
    y = device.run("MoeFinalizeRouting", expanded, zeros, None, zeros, weights, places, experts)
    np.testing.assert_allclose(y, x, rtol=1e-5)


X = np.ones((2, 4), np.float16)


@pytest.mark.parametrize(
    ("op", "inputs", "attrs", "message"),
    [
        ("Embedding", [X, np.int32([2])], {}, "out of range"),
        ("MoeGatingTopKSoftmax", [X], {"k": 5}, "number of experts"),
        ("MoeGatingTopKSoftmax", [X, np.ones(4, bool)], {"k": 1}, "one flag for each token"),
        ("MoeInitRouting", [X, np.int32(X), np.int32(X)], {"active_num": -1}, "active_num"),
    ],
)
def test_refusals(op, inputs, attrs, message):
    with pytest.raises(opsmith.InputError, match=message):
        DEVICES["ascend950"].run(op, *inputs, **attrs)
