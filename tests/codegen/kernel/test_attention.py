"""Attention, as one stage with an online softmax."""

from pathlib import Path

import numpy as np
import pytest

import opsmith
from support.lowering import declare, lowered, mild, problems

OPS = opsmith.load(Path(__file__).parents[3] / "examples/llm")
_INPUTS = {"q": "float16", "k": "float16", "v": "float32", "m": "float32"}
_SCORES = "widen(q) @ widen(k)"


@pytest.fixture(scope="module", params=["ascend950", "ascend910b"])
def attend(request, tmp_path_factory):
    """Gives the report of a launch on tensors of these shapes, whose output is checked."""
    project, random = tmp_path_factory.mktemp("attention"), np.random.default_rng(0)
    op, device = OPS["GroupedAttention"], opsmith.Device(request.param, OPS, auto_sync=False)
    opsmith.generate(op, project, ops=OPS)

    def run(query, key, value, bias=(1, 1), **attrs):
        inputs = [mild("float16", shape, random) for shape in (query, key, value, bias)]
        report = device.profile(project, *inputs, **attrs)
        assert report.faults == report.warnings == []
        # The weights are rounded to float16 before their division, and not after it.
        expected = np.asarray(device.run(op, *inputs, **attrs))
        np.testing.assert_allclose(np.asarray(report.outputs[0]), expected, atol=2**-8)
        return report

    return run


@pytest.mark.parametrize("is_causal", [False, True])
@pytest.mark.parametrize(
    "shapes",
    [
        [(2, 4, 37, 40), (2, 2, 700, 40), (2, 2, 700, 24), (37, 700)],
        [(3, 8, 1, 64), (3, 2, 1100, 64), (3, 2, 1100, 64)],
        [(1, 1, 9, 5), (1, 1, 3, 5), (1, 1, 3, 530)],  # some queries see no key, and give NaN
        [(13, 7, 5, 16), (13, 7, 6, 16), (13, 7, 6, 16), (1, 6)],
    ],
)
def test_grouped_heads_and_masks_give_what_run_gives(attend, shapes, is_causal):
    attend(*shapes, is_causal=is_causal)


def test_twice_the_length_needs_at_most_twice_the_workspace(attend):
    system = attend(*[(1, 1, 1, 16)] * 3).workspace
    short, long = (attend(*[(1, 1, length, 16)] * 3) for length in (2048, 4096))
    assert long.workspace - system <= 2.01 * (short.workspace - system)
    assert long.workspace <= 2 * short.workspace


def test_a_causal_mask_skips_the_keys_that_it_hides(attend):
    whole, causal = (attend(*[(1, 1, 1024, 16)] * 3, is_causal=it) for it in (False, True))
    assert causal.bytes_out < 0.6 * whole.bytes_out


@pytest.mark.parametrize(
    ("weights", "is_fused"),
    [
        (f"softmax(tanh({_SCORES} / 30) * 30 + m)", True),
        (f"softmax({_SCORES}) * m", True),
        (f"softmax({_SCORES} / sum(m, axis=-1, keepdims=True))", True),
        (
            f"where(any(m > 0, axis=-1, keepdims=True), softmax(where(m > 0, {_SCORES}, -inf)), 0)",
            True,
        ),
        (f"softmax({_SCORES}, axis=2)", True),
        (f"softmax({_SCORES}, axis=-2)", False),
        (f"sqrt(softmax({_SCORES}))", False),
        ("softmax(m)", False),
    ],
)
def test_weights_are_fused_if_they_are_linear_in_the_softmax(tmp_path, weights, is_fused):
    op, ops = declare(tmp_path, _INPUTS, [("float32", f"({weights}) @ v")], ["ascend910b"])
    assert ("Attention<" in lowered(op, ops).kernel.kernel.code) == is_fused


def test_float32_weights_keep_their_precision_at_any_rank(tmp_path):
    gated = (
        f"where(any(m > 2, axis=-1, keepdims=True), softmax(where(m > 2, {_SCORES}, -inf)) * m, 0)"
    )
    op, ops = declare(tmp_path, _INPUTS, [("float32", f"{gated} @ v")], ["ascend910b"])
    opsmith.generate(op, tmp_path / "project")
    device, random = opsmith.Device("ascend910b", ops, auto_sync=False), np.random.default_rng(0)
    for shapes in (
        [(50, 3), (3, 6), (2, 6, 7), (50, 6)],
        [(3,), (4, 3, 600), (600, 7), (600,)],
        [(5, 70, 3), (3,), (70,), (5, 70)],
        [(4, 0), (0, 9), (9, 1), (2, 4, 9)],
    ):
        inputs = [mild(*it, random) for it in zip(_INPUTS.values(), shapes, strict=True)]
        assert problems(device, tmp_path / "project", op, inputs, exact=False) == []
