"""What random programs do not draw: lists, formats, 4-bit elements, and outputs in place."""

import itertools
from pathlib import Path

import numpy as np
import pytest

import opsmith
from support.lowering import declare, lowered, mild, problems, wild

LISTS = """
op: Lists
inputs:
  - {name: xs, dtype: float16, kind: dynamic}
  - {name: ys, dtype: float16, kind: dynamic}
  - {name: bias, dtype: float16}
outputs:
  - {name: each, dtype: float16, kind: dynamic}
  - {name: means, dtype: float16, kind: dynamic}
  - {name: joined, dtype: float16}
  - {name: parts, dtype: float16, kind: dynamic}
attrs:
  count: {type: int, default: 2}
compute: |
  each = xs * ys + bias
  means = mean(xs, axis=0)
  joined = concat(xs[::-1] - xs[0][0], axis=0) + ys[-1][-1]
  parts = split(stack([bias, -bias, bias, bias], axis=-1), count, axis=1) * 2
chips: [ascend910b]
"""
IN_PLACE = """
op: InPlace
inputs: [{name: a, dtype: float32}, {name: b, dtype: float32}]
outputs: [{name: a, dtype: float32}, {name: b, dtype: float32}, {name: c, dtype: float32}]
compute: |
  c = flip(a)
  old = a
  a = b.T.T
  b = flip(old) - max(b)
chips: [ascend950]
"""


def generated(path, folder, chip):
    ops = opsmith.load(path)
    (op,) = (ops[name] for name in ops if ops[name].location.file == str(path))
    assert lowered(op, ops).stubbed == ()
    opsmith.generate(op, folder / "project")
    return opsmith.Device(chip, ops, auto_sync=False), folder / "project", op


def test_lists_are_mapped_reduced_joined_and_split(write, tmp_path):
    kernel, random = (
        generated(write("op.yaml", LISTS), tmp_path, "ascend910b"),
        np.random.default_rng(0),
    )
    for heights, width, count in [((3, 1, 700), 33, 2), ((5,), 4099, 4), ((2,) * 9, 1, 1)]:
        xs, ys = ([mild("float16", (it, width), random) for it in heights] for _ in range(2))
        inputs = [xs, ys, mild("float16", (width,), random)]
        assert problems(*kernel, inputs, {"count": count}, exact=False) == []
    with pytest.raises(opsmith.Error, match="more jobs than the tiling data has room"):
        kernel[0].launch(kernel[1], xs * 8, ys * 8, inputs[2])


def test_inputs_are_overwritten_only_after_they_are_read(write, tmp_path):
    kernel, random = (
        generated(write("op.yaml", IN_PLACE), tmp_path, "ascend950"),
        np.random.default_rng(0),
    )
    assert problems(*kernel, [mild("float32", (301, 70), random) for _ in range(2)]) == []


def test_a_formula_over_a_concat_takes_any_broadcast(tmp_path):
    formulas = [("float32", "concat([a, -b], 0) * c")]
    op, ops = declare(tmp_path, dict.fromkeys("abc", "float32"), formulas, ["ascend910b"])
    opsmith.generate(op, tmp_path / "project")
    device, random = opsmith.Device("ascend910b", ops, auto_sync=False), np.random.default_rng(0)
    for shapes in [
        [(3, 5), (40, 5), (7, 43, 1)],
        [(1, 5), (0, 5), (9, 5)],  # the joined axis is itself broadcast
        [(0,), (1,), (2, 300)],
        [(0, 2), (0, 2), (1, 1)],
        [(4099,), (7,), ()],
    ]:
        inputs = [mild("float32", shape, random) for shape in shapes]
        assert problems(device, tmp_path / "project", op, inputs) == [], shapes


def test_formats_are_converted_with_their_padding(tmp_path):
    op, device = opsmith.load()["TransData"], opsmith.Device("ascend910b", auto_sync=False)
    opsmith.generate(op, tmp_path, chips="ascend910b")
    random = np.random.default_rng(0)
    for shape, plain, other in [
        ((2, 19, 35), "ND", "FRACTAL_NZ"),
        ((2, 5, 3, 19), "NHWC", "NC1HWC0"),
        ((3, 3, 19, 17), "HWCN", "FRACTAL_Z"),
        ((2, 19, 5, 7), "NCHW", "NHWC"),
    ]:
        tensor = opsmith.Tensor(mild("float16", shape, random).storage, "float16", plain)
        for source, target in ((tensor, other), (tensor.to_format(other), plain)):
            attrs = {"src_format": source.format, "dst_format": target}
            assert problems(device, tmp_path, op, [source], attrs) == [], attrs


def test_elements_of_4_bits_move_from_and_to_the_middle_of_a_byte(tmp_path):
    moves = ["a.T", "a[1:, 1::2]", "concat([a, flip(a)], 1)", "pad(a, 1)", "tile(a[:, :1], 3)"]
    op, ops = declare(tmp_path, {"a": "int4"}, [("int4", it) for it in moves], ["ascend950"])
    opsmith.generate(op, tmp_path / "project")
    device, random = opsmith.Device("ascend950", ops, auto_sync=False), np.random.default_rng(0)
    for shape in [(3, 5), (6, 130), (1, 1)]:
        assert problems(device, tmp_path / "project", op, [wild("int4", shape, random)]) == []


def test_a_split_of_what_optional_inputs_decide(tmp_path):
    path = Path(__file__).parents[3] / "examples/cann_bench/dequant_swiglu_quant.yaml"
    device, project, op = generated(path, tmp_path, "ascend950")
    random = np.random.default_rng(0)
    x = mild("float16", (9, 70), random)
    scales = [mild("float32", shape, random) for shape in [(1, 70), (9,), (1, 35)]]
    for given in itertools.product(*([None, it] for it in scales)):
        assert problems(device, project, op, [x, *given]) == []
