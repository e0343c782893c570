"""Generated kernels that reduce agree with `Device.run` within rounding."""

import numpy as np
import pytest

import opsmith
from support.lowering import declare, lowered, mild, problems

OPS = opsmith.load()
SHAPES = [(1, 1), (5,), (3, 7), (50, 64), (2, 3, 130), (700, 3), (0, 4), (3, 40_001)]
SHAPES += [(150, 512), (3, 4096), (100, 1100)]  # folded by blocks, or just not


def project(folder, name):
    opsmith.generate(OPS[name], folder)
    return folder


@pytest.mark.parametrize(("chip", "dtype"), [("ascend950", "bfloat16"), ("ascend310p", "float16")])
def test_softmax(tmp_path, chip, dtype):
    device, random = opsmith.Device(chip), np.random.default_rng(0)
    folder = project(tmp_path, "SoftmaxV2")
    for shape in SHAPES:
        x = mild(dtype, shape, random)
        assert problems(device, folder, OPS["SoftmaxV2"], [x], exact=False) == [], shape


def test_rms_norm_over_one_axis_and_two(tmp_path):
    device, random = opsmith.Device("ascend910b"), np.random.default_rng(0)
    folder = project(tmp_path, "RmsNorm")
    for shape, axes in [*((shape, 1) for shape in SHAPES), ((5, 3, 11), 2)]:
        inputs = [mild("float16", shape, random), mild("float16", shape[-axes:], random)]
        assert problems(device, folder, OPS["RmsNorm"], inputs, exact=False) == [], shape


def test_reduce_sum_takes_any_axes(tmp_path):
    device, random = opsmith.Device("ascend910b"), np.random.default_rng(0)
    folder = project(tmp_path, "ReduceSum")
    others = [((4, 0), [1]), ((3, 5, 7), [1, 2]), ((3, 5), []), ((3, 5, 1), [1]), ((9, 9), [0, 1])]
    others += [((3, 5), [0]), ((0, 3), [0]), ((9001, 70), [0]), ((3, 4, 5, 6, 7), [0, 2, 4])]
    others += [((900, 3, 5), [1]), ((40, 2, 7, 3), [1, 3])]  # whole tiles are folded
    for shape, axes in [*((shape, [-1]) for shape in SHAPES), *others]:
        inputs = [mild("float32", shape, random), np.array(axes, np.int32)]
        attrs = {"keep_dims": len(shape) == 3}
        assert problems(device, folder, OPS["ReduceSum"], inputs, attrs, exact=False) == [], shape


@pytest.mark.parametrize("chip", ["ascend950", "ascend310p"])
def test_every_kind_of_reduction_in_one_formula(tmp_path, chip):
    centred = "(a - mean(a, -1, True))"
    formulas = [
        ("float32", f"{centred} / sqrt(mean({centred} ** 2, -1, True) + 1e-3) * b"),
        ("float32", "max(a * b, -1) - min(a, -1)"),
        ("float32", "where(any(a > 2.9, -1, True), a, 0)"),
        ("bool", "all(a < 2.9, -1)"),
        ("int8", "max(cast(a, int8), -1)"),
    ]
    op, ops = declare(tmp_path, {"a": "float32", "b": "float32"}, formulas, [chip])
    assert lowered(op, ops).stubbed == ()
    opsmith.generate(op, tmp_path / "project")
    device, random = opsmith.Device(chip, ops), np.random.default_rng(0)
    for shapes in [((130, 21), (21,)), ((2, 9001), (2, 1)), ((40, 2, 7), (2, 7))]:
        inputs = [mild("float32", shape, random) for shape in shapes]
        assert problems(device, tmp_path / "project", op, inputs, exact=False) == [], shapes


def test_an_axis_is_the_operand_s_when_another_input_has_a_higher_rank(tmp_path):
    formulas = [("float32", "a / sum(abs(a), 1, True) * b")]
    op, ops = declare(tmp_path, {"a": "float32", "b": "float32"}, formulas, ["ascend910b"])
    opsmith.generate(op, tmp_path / "project")
    device, random = opsmith.Device("ascend910b", ops), np.random.default_rng(0)
    inputs = [mild("float32", shape, random) for shape in ((1, 9), (1, 1, 9))]
    assert problems(device, tmp_path / "project", op, inputs, exact=False) == []
