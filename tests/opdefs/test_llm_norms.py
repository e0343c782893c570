"""The norms of language models against their definitions in float64."""

import numpy as np
import pytest

import opsmith
from support.library import (
    DEVICES,
    assert_outputs,
    assert_quantised,
    assert_same,
    cases,
    derivative,
    given,
    largest,
)

EPSILON = 0.25  # large enough to be missed
NORMED = [((2, 3, 8), 1), ((2, 3, 8), 2), ((0, 8), 1)]  # a shape, and how many axes are normalised


def unit(x, count=1):
    """x over its root mean square, and the inverse of that."""
    axes = tuple(range(-count, 0))
    size = np.prod(x.shape[-count:])
    rstd = ((x**2).sum(axes, keepdims=True) / size + EPSILON) ** -0.5
    return x * rstd, rstd


def standard(x, count=1):
    """x's standard scores, its mean, and the inverse of its deviation."""
    axes = tuple(range(-count, 0))
    mean, rstd = x.mean(axes, keepdims=True), (x.var(axes, keepdims=True) + EPSILON) ** -0.5
    return (x - mean) * rstd, mean, rstd


@pytest.mark.parametrize("case", cases("GemmaRmsNorm"), ids=str)
def test_gemma_rms_norm(case):
    for shape, count in NORMED:
        x, gamma = given(case, shape, shape[-count:])
        y, rstd = unit(x, count)
        assert_outputs(case, case.run(x, gamma, epsilon=EPSILON), [y + y * gamma, rstd])


@pytest.mark.parametrize("case", cases("AddRmsNormCast") + cases("InplaceAddRmsNorm"), ids=str)
def test_add_rms_norm_with_a_cast_or_in_place(case):
    for shape, count in NORMED:
        x1, x2, gamma = given(case, shape, shape, shape[-count:])
        y, rstd = unit(x1 + x2, count)
        results = [y * gamma] * (2 if case.op == "AddRmsNormCast" else 1)
        assert_outputs(case, case.run(x1, x2, gamma, epsilon=EPSILON), [*results, rstd, x1 + x2])


@pytest.mark.parametrize("case", cases("RmsNormGrad"), ids=str)
@pytest.mark.parametrize("count", [1, 2])
def test_rms_norm_grad(case, count):
    shape = (2, 3, 4)
    dy, x, _, gamma = given(case, shape, shape, None, shape[-count:])
    dx = derivative(lambda x: (unit(x, count)[0] * gamma * dy).sum(), x)
    dgamma = derivative(lambda gamma: (unit(x, count)[0] * gamma * dy).sum(), gamma)
    rstd = unit(x, count)[1]
    for shaped in (rstd, rstd.reshape(shape[:-count])):
        assert_outputs(case, case.run(dy, x, shaped, gamma), [dx, dgamma])


@pytest.mark.parametrize("case", cases("AddRmsNormDynamicQuant"), ids=str)
def test_add_rms_norm_dynamic_quant(case):
    target = case.dtypes[6]
    x1, x2, gamma, smooth1, smooth2, beta = given(case, (2, 3, 8), (2, 3, 8), *[(8,)] * 4)
    for optional, mask, kept in [
        ((None, None, None), [], (True, False)),
        ((smooth1, None, beta), [], (True, False)),
        ((smooth1, smooth2, beta), [], (True, True)),
        ((None, smooth2, None), [False, True], (False, True)),
        ((smooth1, None, None), [True, True], (True, True)),
    ]:
        attrs = {"epsilon": EPSILON, "output_mask": mask, "dst_type": target}
        y1, y2, x, scale1, scale2 = case.run(x1, x2, gamma, *optional, **attrs)
        assert_same(x, case.stored(x1 + x2, 8))
        normed = unit(x1 + x2)[0] * gamma + (0 if optional[2] is None else beta)
        for y, scale, smooth, is_kept in zip(
            (y1, y2), (scale1, scale2), optional, kept, strict=False
        ):
            if is_kept:
                values = normed if smooth is None else normed * smooth
                step = np.abs(values).max(-1) / largest(target)
                np.testing.assert_allclose(scale, step, rtol=1e-5)
                assert_quantised(y, values / step[..., None], target)
            else:
                assert y.tolist() == scale.tolist() == [0]


@pytest.mark.parametrize("case", cases("AddRmsNormQuant"), ids=str)
def test_add_rms_norm_quant(case):
    target = case.dtypes[8]
    x1, x2, gamma, *scales, zero1, zero2, beta = given(case, (3, 8), (3, 8), *[(8,)] * 6)
    scales = [scale / 32 for scale in scales]
    normed = unit(x1 + x2)[0] * gamma
    attrs = {"epsilon": EPSILON, "dst_type": target}
    y1, y2, x = case.run(x1, x2, gamma, *scales, zero1, zero2, beta, **attrs)
    assert_quantised(y1, (normed + beta) / scales[0] + zero1.astype(float), target)
    assert_quantised(y2, (normed + beta) / scales[1] + zero2.astype(float), target)
    assert_same(x, case.stored(x1 + x2))
    y1, y2, _ = case.run(x1, x2, gamma, [24], div_mode=False, **attrs)
    assert_quantised(y1, normed * 24, target)
    assert y2.tolist() == [0]


@pytest.mark.parametrize("case", cases("AddLayerNorm"), ids=str)
def test_add_layer_norm(case):
    for shape, count in NORMED:
        last = shape[-count:]
        for bias_shape in (None, last, shape):
            x1, x2, gamma, beta, bias = given(case, shape, shape, last, last, bias_shape)
            total = x1 + x2 + (0 if bias is None else bias)
            scores, mean, rstd = standard(total, count)
            outputs = case.run(x1, x2, gamma, beta, bias, epsilon=EPSILON, additional_output=True)
            assert_outputs(case, outputs, [scores * gamma + beta, mean, rstd, total])


@pytest.mark.parametrize("case", cases("DeepNorm"), ids=str)
def test_deep_norm(case):
    for shape, count in NORMED:
        x, gx, beta, gamma = given(case, shape, shape, shape[-count:], shape[-count:])
        scores, mean, rstd = standard(1.5 * x + gx, count)
        outputs = case.run(x, gx, beta, gamma, alpha=1.5, epsilon=EPSILON)
        assert_outputs(case, outputs, [mean, rstd, scores * gamma + beta])


def by_group(x, groups):
    """Standard scores, means and variances, from one group of one sample at a time."""
    scores, (means, variances) = np.empty_like(x), np.empty((2, len(x), groups))
    width = x.shape[1] // groups
    for n, group in np.ndindex(len(x), groups):
        part = n, slice(group * width, (group + 1) * width)
        means[n, group], variances[n, group] = x[part].mean(), x[part].var()
        scores[part] = (x[part] - x[part].mean()) / np.sqrt(x[part].var() + EPSILON)
    return scores, means, variances


@pytest.mark.parametrize("case", cases("GroupNorm") + cases("GroupNormSilu"), ids=str)
def test_group_norm(case):
    for shape, groups in [((2, 6, 3, 5), 3), ((3, 6), 2), ((2, 6, 4), 6), ((0, 6, 4), 1)]:
        x, gamma, beta = given(case, shape, (6,), (6,))
        scores, mean, variance = by_group(x, groups)
        y = (scores.swapaxes(1, -1) * gamma + beta).swapaxes(1, -1)
        attrs = {"num_groups": groups, "eps": EPSILON}
        if case.op == "GroupNorm":
            assert_outputs(case, case.run(x, gamma, beta, **attrs), [y, mean, variance])
            continue
        rstd, activated = (variance + EPSILON) ** -0.5, y * (1 + np.tanh(y / 2)) / 2
        assert_outputs(case, case.run(x, gamma, beta, **attrs), [activated, mean, rstd])
        assert_outputs(case, case.run(x, activate_silu=False, **attrs), [scores, mean, rstd])


@pytest.mark.parametrize("case", cases("AdaLayerNormV2"), ids=str)
def test_ada_layer_norm(case):
    x, scale, shift, weight, bias = given(case, (2, 3, 8), (2, 1, 8), (2, 1, 8), (8,), (8,))
    scores, mean, rstd = standard(x)
    outputs = case.run(x, scale[:, 0], shift, weight, bias, epsilon=EPSILON)
    normed = scores * weight + bias
    assert_outputs(case, outputs, [normed + normed * scale + shift, mean, rstd], atol=1e-5)
    outputs = case.run(x, scale, shift[:, 0], epsilon=EPSILON)
    assert_outputs(case, outputs, [scores + scores * scale + shift, mean, rstd])


@pytest.mark.parametrize("case", cases("Modulate"), ids=str)
def test_modulate(case):
    x, scale, shift = given(case, (2, 3, 8), (2, 1, 8), (2, 1, 8))
    assert_outputs(case, case.run(x, scale[:, 0], shift), [x + x * scale + shift])
    assert_outputs(case, case.run(x, scale), [x + x * scale])
    assert_outputs(case, case.run(x, None, shift[:, 0]), [x + shift])


X, ROW = np.ones((2, 4), np.float16), np.ones(4, np.float16)
CHANNELS_LAST = opsmith.Tensor(np.ones((1, 4, 4, 4), np.float16), format="NHWC")


@pytest.mark.parametrize(
    ("op", "inputs", "attrs", "message"),
    [
        ("AddRmsNormDynamicQuant", [X, X, ROW, None, ROW], {}, "needs smooth_scale1"),
        ("AddRmsNormDynamicQuant", [X, X, ROW], {"output_mask": [True]}, "two flags"),
        ("AddRmsNormDynamicQuant", [X, X, ROW], {"output_mask": [False] * 2}, "not both false"),
        ("AddRmsNormDynamicQuant", [X, X, ROW, ROW], {"output_mask": [False, True]}, "keeps y1"),
        ("AddRmsNormQuant", [X, X, ROW, ROW], {"axis": 0}, "axis is the last"),
        ("AddRmsNormQuant", [X, X, ROW, ROW, None, None, ROW], {}, "needs scales2"),
        ("GroupNorm", [X, ROW, ROW], {"num_groups": 3}, "divides the channels"),
        ("GroupNorm", [X, ROW, ROW], {"num_groups": 0}, "divides the channels"),
        ("GroupNorm", [X, ROW, ROW], {"num_groups": 2, "data_format": "NHWC"}, "data_format"),
        ("GroupNorm", [CHANNELS_LAST, ROW, ROW], {"num_groups": 2}, "on axis 1"),
        ("GroupNormSilu", [CHANNELS_LAST], {"num_groups": 2}, "on axis 1"),
        ("AddLayerNorm", [X, X, ROW, ROW, ROW[:1]], {}, "bias has the shape"),
        ("Modulate", [X[None], ROW], {}, "one row for each sequence"),
    ],
)
def test_refusals(op, inputs, attrs, message):
    with pytest.raises(opsmith.InputError, match=message):
        DEVICES["ascend950"].run(op, *inputs, **attrs)
