"""Reductions against Python's built-ins, and norms against their definitions in float64."""

import itertools
import math

import numpy as np
import pytest

import opsmith
from support.library import (
    DEVICES,
    FLOATS,
    INTEGERS,
    Case,
    assert_close,
    assert_same,
    cases,
    edges,
    is_integer,
    sample,
)


def extreme(pick):
    return lambda values: math.nan if any(v != v for v in values) else pick(values)


def first_index(pick):
    def find(values):
        nans = [i for i, value in enumerate(values) if value != value]
        return nans[0] if nans else values.index(pick(values))

    return find


FOLDS = {
    "ReduceSum": sum,
    "ReduceMean": lambda values: sum(values) / len(values) if values else math.nan,
    "ReduceProd": math.prod,
    "ReduceMax": extreme(max),
    "ReduceMin": extreme(min),
    "ReduceAll": all,
    "ReduceAny": any,
}
SEARCHES = {"ArgMaxV2": first_index(max), "ArgMin": first_index(min)}


def fold(function, x, axes, keep=False):
    axes = sorted({axis % x.ndim for axis in axes})
    kept = [size for axis, size in enumerate(x.shape) if axis not in axes]
    count = math.prod(x.shape[axis] for axis in axes)
    groups = np.moveaxis(x, axes, range(-len(axes), 0)).reshape(math.prod(kept), count)
    result = np.array([function(group) for group in groups.tolist()], object).reshape(kept)
    return np.expand_dims(result, tuple(axes)) if keep else result


def reduce_cases(op):
    if op in ("ReduceAll", "ReduceAny"):
        return cases(op, [("bool", "int64", "bool")])
    return cases(op, [(dtype, "int64", dtype) for dtype in FLOATS + INTEGERS])


@pytest.mark.parametrize("op", FOLDS)
def test_every_row_over_any_axes(op):
    calls = [((2, 3, 4), axes) for axes in ([0], [-1], [2, 0], [0, 1, 2], [1, -2], [])]
    calls += [((0, 3), [1]), ((), [])]
    for case in reduce_cases(op):
        for (shape, axes), keep in zip(calls, itertools.cycle([False, True, True])):
            x = sample(case.dtypes[0], shape)
            expected = case.stored(fold(FOLDS[op], x, axes, keep))
            actual = case.run(x, axes, keep_dims=keep)
            assert_close(actual, expected, case.dtypes[-1], steps=64, atol=1e-6)


@pytest.mark.parametrize("op", FOLDS)
def test_every_row_on_pairs_of_edge_values(op):
    for case in reduce_cases(op):
        dtype = case.dtypes[0]
        if op == "ReduceMean" and is_integer(dtype):
            continue  # only `reference` takes these, and it averages in float64
        x = np.array([*itertools.product(edges(dtype), repeat=2)], edges(dtype).dtype)
        expected = fold(FOLDS[op], x, [1])
        expected = expected.astype(float) if case.dtypes[-1] in FLOATS else expected
        assert_close(case.stored(case.run(x, [1])), case.stored(expected), case.dtypes[-1])


@pytest.mark.parametrize(
    ("op", "identity"),
    [
        ("ReduceSum", 0),
        ("ReduceMean", math.nan),
        ("ReduceProd", 1),
        ("ReduceMax", -math.inf),
        ("ReduceMin", math.inf),
    ],
)
def test_empty_axes_and_empty_extents(op, identity):
    case, x = Case(op, "ascend950", ("float32", "int32", "float32")), np.array([[1.0, 2], [4, 5]])
    assert_same(case.run(x, []), x)
    assert_same(case.run(x, [], noop_with_empty_axes=False), FOLDS[op]([1, 2, 4, 5]))
    assert_same(case.run(np.zeros((2, 0)), [1]), [identity] * 2)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_narrow_floats_accumulate_in_float32(dtype):
    case = Case("ReduceSum", "ascend950", (dtype, "int32", dtype))
    assert_same(case.run(np.ones((4096, 2)), [0]), [4096, 4096])


@pytest.mark.parametrize("op", SEARCHES)
def test_the_first_extreme_is_found(op):
    for case in cases(op, [(dtype, "int64", "int64") for dtype in FLOATS + INTEGERS]):
        values = edges(case.dtypes[0])
        x = values[np.random.default_rng(0).integers(len(values), size=(3, 40, 4))]
        for data, axis in [(x, 0), (x, 1), (x, -1), (x[0, 0], 0), (x[:0], 1)]:
            actual = case.run(data, axis, dtype=case.dtypes[-1])
            assert_same(actual, fold(SEARCHES[op], data, [axis]))


def softmax(x, axes):
    with np.errstate(all="ignore"):
        logs = x - np.logaddexp.reduce(x, axis=tuple(axes), keepdims=True)
    return {"SoftmaxV2": np.exp(logs), "LogSoftmaxV2": logs}


@pytest.mark.parametrize("op", ["SoftmaxV2", "LogSoftmaxV2"])
@pytest.mark.parametrize("axes", [[-1], [0], [-2], [1, 2], []])
def test_softmax(op, axes):
    for case in cases(op, [("float64", "float64")]):
        attrs = {"half_to_float": True} if case.dtypes == ("float16", "float32") else {}
        for shape in [(2, 3, 5), (0, 3, 5), (2, 3, 0)]:
            x = sample(case.dtypes[0], shape)
            actual = case.run(x, axes=axes, **attrs)
            expected = softmax(x, axes or [-1])[op]
            assert_close(actual, expected, case.dtypes[1], steps=16, atol=1e-6)


def test_softmax_of_large_masked_and_undefined_rows():
    x = [[1000, 1000], [0, -math.inf], [math.inf, 0], [math.nan, 0], [-math.inf, -math.inf]]
    expected = [[0.5, 0.5], [1, 0], *[[math.nan] * 2] * 3]
    assert_same(Case("SoftmaxV2", "ascend950", ("float16",) * 2).run(x), expected)


def test_half_to_float_chooses_the_float32_result():
    x = np.zeros(3, np.float16)
    assert DEVICES["ascend950"].run("SoftmaxV2", x).dtype.name == "float16"
    assert DEVICES["ascend950"].run("SoftmaxV2", x, half_to_float=True).dtype.name == "float32"


def assert_outputs(case, outputs, expected):
    for actual, wanted, dtype in zip(outputs, expected, case.dtypes[-len(outputs) :], strict=True):
        assert_close(actual, wanted, dtype, steps=16, atol=1e-12 if dtype == "float64" else 2e-6)


@pytest.mark.parametrize("case", cases("LayerNormV3", [("float64",) * 6]), ids=str)
@pytest.mark.parametrize(
    ("batch", "norm", "params"), [(2, -1, -1), (2, 1, 2), (2, 2, 0), (0, 1, 1)]
)
def test_layer_norm(case, batch, norm, params):
    x = sample(case.dtypes[0], (batch, 3, 8))
    gamma, beta = (sample(case.dtypes[i], x.shape[params:], seed=i) for i in (1, 2))
    axes = tuple(range(3)[norm:])
    mean, rstd = x.mean(axes, keepdims=True), (x.var(axes, keepdims=True) + 0.25) ** -0.5
    outputs = case.run(x, gamma, beta, begin_norm_axis=norm, begin_params_axis=params, epsilon=0.25)
    assert_outputs(case, outputs, [(x - mean) * rstd * gamma + beta, mean, rstd])


def rms_norm(x, gamma, epsilon):
    squares = fold(lambda row: sum(v * v for v in row), x, range(-gamma.ndim, 0), keep=True)
    rstd = (squares.astype(float) / gamma.size + epsilon) ** -0.5
    return [x * rstd * gamma, rstd]


NORMED_SHAPES = [((8,), 1), ((2, 3, 8), 1), ((2, 3, 8), 2), ((0, 8), 1)]


@pytest.mark.parametrize("case", cases("RmsNorm"), ids=str)
@pytest.mark.parametrize(("shape", "normed"), NORMED_SHAPES)
def test_rms_norm(case, shape, normed):
    x, gamma = sample(case.dtypes[0], shape), sample(case.dtypes[1], shape[-normed:], seed=1)
    assert_outputs(case, case.run(x, gamma, epsilon=0.25), rms_norm(x, gamma, 0.25))


@pytest.mark.parametrize("case", cases("AddRmsNorm"), ids=str)
@pytest.mark.parametrize(("shape", "normed"), NORMED_SHAPES)
def test_add_rms_norm(case, shape, normed):
    x1, x2 = (sample(case.dtypes[0], shape, seed) for seed in (0, 1))
    gamma = sample(case.dtypes[0], shape[-normed:], seed=2)
    assert_outputs(case, case.run(x1, x2, gamma), [*rms_norm(x1 + x2, gamma, 1e-6), x1 + x2])


def test_rms_norm_keeps_float64_on_reference():
    x, gamma = sample("float64", (2, 8)), sample("float64", (8,), seed=1)
    y, _ = DEVICES["reference"].run("RmsNorm", x, gamma)
    assert_close(np.asarray(y), rms_norm(x, gamma, 1e-6)[0], "float64", steps=8)


def test_squares_of_float16_do_not_overflow_and_a_nan_spoils_only_its_row():
    case = Case("RmsNorm", "ascend950", ("float16", "float16", "float16", "float32"))
    y, _ = case.run([[60000, -60000], [math.nan, 1], [0, 0]], [1, 1])
    assert_same(y, [[1, -1], [math.nan] * 2, [0, 0]])


X, ROW = np.ones((2, 3), np.float32), np.ones(3, np.float32)


@pytest.mark.parametrize(
    ("op", "inputs", "attrs", "message"),
    [
        ("ReduceSum", [X, np.int32([2])], {}, "axis"),
        ("ArgMin", [X, np.int32([0, 1])], {}, "one axis"),
        ("LayerNormV3", [X, ROW, ROW], {}, "from begin_params_axis on"),
        ("LayerNormV3", [X, X, ROW], {}, "beta has the shape of gamma"),
        ("LayerNormV3", [X, X, X], {"begin_norm_axis": 2}, "begin_norm_axis is an axis"),
        ("RmsNorm", [X, ROW[:1]], {}, "last axes of x"),
        ("AddRmsNorm", [X, ROW, ROW], {}, "one shape"),
    ],
)
def test_refusals(op, inputs, attrs, message):
    with pytest.raises(opsmith.InputError, match=message):
        DEVICES["ascend950"].run(op, *inputs, **attrs)
