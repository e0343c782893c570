"""Quantisers against element-by-element rounding, done with tables of each format's values."""

import math

import ml_dtypes
import numpy as np
import pytest

import opsmith
from support.library import (
    DEVICES,
    Case,
    assert_close,
    assert_same,
    cases,
    edges,
    finite_values,
    is_integer,
    largest,
    numpy_type,
    rounded,
    sample,
)

TORCH_NAMES = {"int8": "qint8", "uint8": "quint8", "int32": "qint32"}
TO_WHOLE = {"round": round, "floor": math.floor, "ceil": math.ceil, "trunc": math.trunc}
single = np.float32


def quantised(values, dtype, mode="round"):
    """Saturated, with zero for NaN."""
    lowest = ml_dtypes.iinfo(numpy_type(dtype)).min if is_integer(dtype) else -largest(dtype)
    clamped = np.clip(np.nan_to_num(np.asarray(values, float)), lowest, largest(dtype))
    if is_integer(dtype):
        return np.frompyfunc(TO_WHOLE[mode], 1, 1)(clamped)
    return rounded(clamped, dtype)


def modes(dtype):
    return list(TO_WHOLE) if is_integer(dtype) else ["round"]


def awkward(dtype):
    """A 5 x 10 matrix of edge values and ordinary ones."""
    return np.concatenate([edges(dtype), sample(dtype, 25, spread=150)]).reshape(5, 10)


def assert_equal(actual, expected):
    assert actual.shape == expected.shape
    np.testing.assert_array_equal(actual, expected)


@pytest.fixture(autouse=True)
def _quiet_numpy():
    with np.errstate(all="ignore"):
        yield


@pytest.mark.parametrize("case", cases("AscendQuant", [("float64", "int8")]), ids=str)
@pytest.mark.parametrize("sqrt_mode", [False, True])
def test_ascend_quant(case, sqrt_mode):
    source, target = case.dtypes
    attrs = {"scale": 0.5, "offset": -1.0, "sqrt_mode": sqrt_mode, "dst_type": target}
    for x in (awkward(source), np.zeros((0, 2))):
        exact = x * (0.25 if sqrt_mode else 0.5) - 1
        for mode in modes(target):
            actual = case.run(x, round_mode=mode.title(), **attrs)
            assert_equal(actual, quantised(exact, target, mode))


@pytest.mark.parametrize("case", cases("AscendQuantV2"), ids=str)
@pytest.mark.parametrize(
    ("given", "broadcast", "axis"),
    [((1,), (1,), -1), ((10,), (10,), 1), ((5,), (5, 1), -2), ((5, 1), (5, 1), 0)],
)
def test_ascend_quant_v2(case, given, broadcast, axis):
    source, target = case.dtypes[0], case.dtypes[-1]
    x, scale, offset = awkward(source), sample(source, given, 1), sample(source, given, 2)
    factor, shift = single(scale).reshape(broadcast), single(offset).reshape(broadcast)
    for mode in modes(target):
        actual = case.run(x, scale, offset, axis=axis, round_mode=mode, dst_type=target)
        assert_equal(actual, quantised(single(x) * factor + shift, target, mode))
    actual = case.run(x, scale, None, axis=axis, sqrt_mode=True, dst_type=target)
    assert_equal(actual, quantised(single(x) * factor**2, target))


def test_hybrid_rounding_is_to_nearest_around_one():
    case = Case("AscendQuantV2", "ascend950", ("float32",) * 3 + ("hifloat8",))
    actual = case.run([1.06, 1.07, -2.9], [1], round_mode="hybrid", dst_type="hifloat8")
    assert_same(actual, [1, 1.125, -3])


@pytest.mark.parametrize("chip", DEVICES)
def test_quantize(chip):
    for case in cases("Quantize", [("float32", "float32", "int8", "int8")]):
        if case.chip != chip:
            continue
        source, scale_type, zero_type, target = case.dtypes
        x, name = awkward(source), f"torch.{TORCH_NAMES.get(target, target)}"
        for broadcast, axis in [((1,), 1), ((10,), -1), ((5, 1), 0)]:
            scales, zeros = sample(scale_type, broadcast, 1), sample(zero_type, broadcast, 2, 100)
            scaled = single(x) / single(scales)
            actual = case.run(x, scales.ravel(), zeros.ravel(), dtype=name, axis=axis)
            assert_equal(actual, quantised(scaled + zeros.astype(single), target))
        assert_equal(case.run(x, scales, dtype=name, axis=axis), quantised(scaled, target))


@pytest.mark.parametrize("case", cases("DynamicQuant"), ids=str)
@pytest.mark.parametrize("smoothing", ["none", "shared", "grouped"])
def test_dynamic_quant(case, smoothing):
    source, target = case.dtypes[0], case.dtypes[3]
    x, table = sample(source, (2, 3, 8)), sample(source, (3, 8), seed=1)
    x[0, 1] = 0
    extra, factors = {
        "none": ([], 1),
        "shared": ([table[0]], table[0]),
        "grouped": ([table, [2, 2, 6]], table[[0, 0, 2, 2, 2, 2]].reshape(x.shape)),
    }[smoothing]
    y, scale = case.run(x, *extra, dst_type=target)
    assert_close(scale, np.abs(x * factors).max(-1) / largest(target), "float32")
    assert_equal(y, quantised(single(x * factors) / single(scale)[..., None], target))


@pytest.mark.parametrize("case", cases("AscendAntiQuantV2"), ids=str)
@pytest.mark.parametrize(
    ("given", "broadcast"), [((1,), (1,)), ((6,), (6,)), ((4,), (4, 1)), ((1, 4, 1), (4, 1))]
)
def test_ascend_anti_quant_v2(case, given, broadcast):
    source, scale_type, _, target = case.dtypes
    x = sample(source, (2, 4, 6), spread=8)
    scale, offset = sample(scale_type, given, 1), sample(scale_type, given, 2)
    values, factor = x.astype(float), scale.reshape(broadcast)
    actual = case.run(x, scale, offset, dst_type=target)
    assert_close(actual, (values + offset.reshape(broadcast)) * factor, target)
    squared = is_integer(source)
    actual = case.run(x, scale, dst_type=target, sqrt_mode=squared)
    assert_close(actual, values * factor ** (1 + squared), target)


def mx_block(block, dtype, mode, limit, low):
    """One block's elements and scale. With a `limit`, the scale is rounded up to fit it."""
    if not np.isfinite(block).all():
        return np.zeros_like(block), math.nan
    peak, table = max(abs(block)), finite_values(dtype)
    if peak == 0:
        return block, 2.0**-127
    if limit:
        scale = 2.0 ** math.ceil(math.log2(max(peak, low) / limit))
    else:
        scale = 2.0 ** (math.frexp(peak)[1] - math.frexp(table[-1])[1])
    scaled = np.clip(block / scale, table[0], table[-1])
    if mode == "floor":
        return [max(table[table <= v]) for v in scaled], scale
    if mode == "round":
        return [min(table, key=lambda t: (abs(t - v), -abs(t))) for v in scaled], scale
    return rounded(scaled, dtype), scale


def mx_quantised(x, dtype, axis, blocksize, mode, limit, low):
    lines = np.moveaxis(x, axis, -1)
    pairs = math.ceil(lines.shape[-1] / blocksize / 2)
    y, scales = np.empty_like(lines), np.full((*lines.shape[:-1], pairs, 2), 2.0**-127)
    for line in np.ndindex(lines.shape[:-1]):
        for number, start in enumerate(range(0, lines.shape[-1], blocksize)):
            part = (*line, slice(start, start + blocksize))
            y[part], scales[line][divmod(number, 2)] = mx_block(
                lines[part], dtype, mode, limit, low
            )
    return np.moveaxis(y, -1, axis), np.moveaxis(scales, -2, axis % x.ndim)


def mx_settings(dtype):
    """Attributes, each with the limit that its scale is rounded up to fit."""
    yield {}, 0
    if "float8" in dtype:
        yield {"scale_alg": 1, "blocksize": 64}, largest(dtype)
        yield {"scale_alg": 1, "max_low_bound": 500.0}, largest(dtype)
    else:
        yield {"round_mode": "floor"}, 0
        yield {"round_mode": "round", "blocksize": 96}, 0
    if dtype == "float4_e2m1":
        yield {"scale_alg": 2}, 6
        yield {"scale_alg": 2, "dst_type_max": 7.25}, 7.25


@pytest.mark.parametrize("case", cases("DynamicMxQuant"), ids=str)
@pytest.mark.parametrize(
    ("shape", "axis"), [((5, 70), -1), ((2, 66, 2), 1), ((3, 4), 0), ((0, 2), 0)]
)
def test_dynamic_mx_quant(case, shape, axis):
    source, target, _ = case.dtypes
    x = sample(source, shape, spread=100)
    if axis == -1:
        x[0, 3], x[1, 40], x[2, :64], x[3] = math.nan, -math.inf, 0, x[3] / 256
    for attrs, limit in mx_settings(target):
        blocksize, mode = attrs.get("blocksize", 32), attrs.get("round_mode", "rint")
        expected = mx_quantised(
            rounded(x, source), target, axis, blocksize, mode, limit, attrs.get("max_low_bound", 0)
        )
        outputs = case.run(x, axis=axis, dst_type=target, **attrs)
        for actual, wanted in zip(outputs, expected, strict=True):
            assert_equal(actual, wanted)


X, THREE = np.ones((2, 4), np.float16), np.ones(3, np.float16)
FP8 = {"dst_type": "float8_e5m2"}


@pytest.mark.parametrize(
    ("op", "inputs", "attrs", "message"),
    [
        ("AscendQuant", [X], {"scale": 1, "offset": 0, "round_mode": "Hybrid"}, "only hifloat8"),
        ("AscendQuantV2", [X, THREE], {}, "one for each index of axis"),
        ("AscendQuantV2", [X, X[0], X[0, :1]], {}, "offset has the shape of scale"),
        ("AscendQuantV2", [X, X[0]], {"round_mode": "floor", **FP8}, "float8 rounds to nearest"),
        ("Quantize", [X, single(THREE)], {"dtype": "torch.qint8"}, "one for each index of axis"),
        ("DynamicQuant", [X[0]], {}, "at least two axes"),
        ("DynamicQuant", [X, THREE], {}, "one value for each column"),
        ("DynamicQuant", [X, None, np.int32([2])], {}, "needs smooth_scales"),
        ("AscendAntiQuantV2", [np.int8(X), single(THREE)], {}, "each row or column"),
        ("DynamicMxQuant", [X], {"blocksize": 48}, "multiple of 32"),
        ("DynamicMxQuant", [X], {"scale_alg": 1}, "is for float8"),
        ("DynamicMxQuant", [THREE], {}, "even last axis"),
    ],
)
def test_refusals(op, inputs, attrs, message):
    with pytest.raises(opsmith.InputError, match=message):
        DEVICES["ascend950"].run(op, *inputs, **attrs)
