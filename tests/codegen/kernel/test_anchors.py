"""Gathers, scatters, scans, sorts and windows in generated kernels agree with `Device.run`."""

import numpy as np
import pytest

import opsmith
from support.lowering import declare, lowered, mild, problems, wild

CHIPS = ("ascend950", "ascend910b")


def kernel(folder, chip, inputs, formulas, attrs="{}"):
    """A function that launches one kernel for all the formulas, and says what goes wrong."""
    op, ops = declare(folder, inputs, formulas, [chip], attrs)
    assert [it.reason for it in lowered(op, ops).stubbed] == []
    opsmith.generate(op, folder / "project")
    device = opsmith.Device(chip, ops, auto_sync=False)
    return lambda *tensors, exact=True, **given: problems(
        device, folder / "project", op, tensors, given, exact=exact
    )


def test_gathers(tmp_path):
    formulas = [
        ("float16", "take(x, i, axis, mode='zero')"),
        ("float32", "take(widen(x), i, axis, mode=mode) * 2"),
        ("float16", "max(take(x, take(i, i, mode='wrap'), mode='clip'), -1)"),
        ("int8", "take_along_axis(cast(x > 0, int8), cast(x > 1, int32) - 1, axis).T"),
        ("float32", "widen(take(x, flatten(i), 0, mode='clip')) @ ones([x.shape[-1], 2], float32)"),
        ("float32", "take(array(sizes, float32) + 0.5, i, 0, mode='wrap')"),
    ]
    attrs = "{axis: int, mode: str, sizes: list_int}"
    run = kernel(tmp_path, "ascend950", {"x": "float16", "i": "int32"}, formulas, attrs)
    random = np.random.default_rng(0)
    calls = [
        ((9, 700), (41,), 0, "zero"),
        ((5, 7, 3), (2, 3), -2, "clip"),
        ((3, 90), (1,), 1, "wrap"),
    ]
    for shape, picks, axis, mode in [*calls, ((4, 3), (0,), 0, "clip")]:
        x, i = np.float16(random.integers(-3, 4, shape)), random.integers(-12, 12, picks, np.int32)
        assert run(x, i, axis=axis, mode=mode, sizes=[3, -1, 4]) == [], shape


@pytest.mark.parametrize("chip", ["ascend950", "ascend310p"])
def test_scatters(tmp_path, chip):
    formulas = [
        ("float16", "put_along_axis(x, i, u, axis)"),
        ("float16", "put_along_axis(x + 1, i, u * 2, axis, how)"),
        ("int32", "put_along_axis(int32(x), broadcast_to(i[..., :1], i.shape), int32(u), 0, how)"),
    ]
    inputs = {"x": "float16", "i": "int32", "u": "float16"}
    run = kernel(tmp_path, chip, inputs, formulas, "{axis: int, how: str}")
    random = np.random.default_rng(0)
    calls = [
        ((5, 70), (5, 69), 0, "add"),
        ((4, 6, 5), (3, 5, 2), 1, "max"),
        ((4,), (11,), 0, "none"),
    ]
    for shape, places, axis, how in [
        *calls,
        ((6, 4), (5, 3), -1, "mul"),
        ((4, 4), (0, 2), 0, "min"),
    ]:
        x, u = (np.float16(random.integers(-3, 4, it)) for it in (shape, places))
        assert run(x, random.integers(-4, 4, places, np.int32), u, axis=axis, how=how) == [], shape


@pytest.mark.parametrize("chip", CHIPS)
def test_an_index_out_of_range_touches_nothing_outside_the_tensor(tmp_path, chip):
    formulas = [("float32", "x[i[:, 0]]"), ("float32", "take_along_axis(x, i, 0)")]
    rows = "broadcast_to(i[:, :1], i.shape)"
    formulas += [("float32", f"put_along_axis(x, {it}, -float32(i == i), 0)") for it in ("i", rows)]
    op, ops = declare(tmp_path, {"x": "float32", "i": "int64"}, formulas, [chip])
    opsmith.generate(op, tmp_path / "project")
    x, i = np.ones((3, 64), np.float32), np.repeat([[3], [-4], [1], [2**32], [-(2**63)]], 64, 1)
    report = opsmith.Device(chip, ops, auto_sync=False).profile(
        tmp_path / "project", x, i, out_shapes=[i.shape] * 2 + [x.shape] * 2
    )
    assert report.faults == []
    firsts = [np.asarray(it)[:, 0].tolist() for it in report.outputs]
    assert firsts == [[0, 0, 1, 0, 0]] * 2 + [[1, -1, 1]] * 2


def test_scans(tmp_path):
    formulas = [
        ("float32", "cumsum(softmax(x, axis), axis) - w"),
        ("float32", "cummax(x, axis) + cummin(w, -1)"),
        ("int32", "cumprod(int32(x) * 2 + 1, axis)"),
    ]
    run = kernel(tmp_path, "ascend910b", {"x": "float32", "w": "float32"}, formulas, "{axis: int}")
    random = np.random.default_rng(0)
    for shape, axis in [((1,), 0), ((37, 21), 1), ((3, 300, 5), 1), ((2, 5001), -1), ((0, 3), 0)]:
        x, w = mild("float32", shape, random), mild("float32", (*shape[:-1], 1), random)
        assert run(x, w, axis=axis, exact=False) == [], shape


@pytest.mark.parametrize(("chip", "dtype"), [("ascend950", "float32"), ("ascend910b", "float16")])
def test_sorts_break_ties_as_run_does(tmp_path, chip, dtype):
    formulas = [
        (dtype, "topk(x, k, axis, largest)[0]"),
        ("int32", "int32(topk(x, k, axis, largest)[1])"),
        (dtype, "sort(x, axis)"),
        ("int64", "argsort(x)[..., ::-1][..., 1:k]"),
        ("int32", "topk(i, k, axis, largest)[0]"),
        ("int32", "sort(i)[..., -2::-2]"),
    ]
    attrs = "{k: int, axis: int, largest: bool}"
    run = kernel(tmp_path, chip, {"x": dtype, "i": "int32"}, formulas, attrs)
    random = np.random.default_rng(0)
    calls = [((1,), 1, 0), ((70, 9), 3, 1), ((5, 100), 100, -1), ((3, 40, 5), 2, 1), ((4, 4), 0, 0)]
    for number, (shape, k, axis) in enumerate([*calls, ((2, 9001), 3000, 1)]):
        x, i = wild(dtype, shape, random), wild("int32", shape, random)
        assert run(x, i, k=k, axis=axis, largest=number % 2 == 1) == [], shape


def test_windows(tmp_path):
    formulas = [
        ("float16", "max_pool(x, w.shape[2:], steps, pads, gaps, ceil)"),
        ("float16", "avg_pool(relu(x), w.shape[2:], steps, pads, ceil, counts, divisor)"),
        ("float32", "relu(conv(widen(x), widen(w), steps, pads, gaps, x.shape[1]) + b)"),
    ]
    attrs = (
        "{steps: list_int, pads: list_int, gaps: list_int, ceil: bool, counts: bool, divisor: int}"
    )
    run = kernel(
        tmp_path, "ascend950", {"x": "float16", "w": "float16", "b": "float32"}, formulas, attrs
    )
    random = np.random.default_rng(0)
    for shapes, *values in [
        (((2, 3, 9, 40), (3, 1, 3, 3), (3, 1, 1)), [1, 1], [1, 1, 1, 1], [1, 1], False, False, 0),
        (((1, 2, 11, 8), (4, 1, 2, 3), (1,)), [2, 3], [1, 0, 2, 1], [2, 1], True, True, 0),
        (((3, 1, 700), (1, 1, 4), (5, 1)), [1], [0, 0], [3], False, False, 5),
    ]:
        tensors = map(mild, ("float16", "float16", "float32"), shapes, [random] * 3)
        given = zip(("steps", "pads", "gaps", "ceil", "counts", "divisor"), values, strict=True)
        assert run(*tensors, exact=False, **dict(given)) == [], shapes
