"""Convolutions on the cube, of small whole numbers, so that every order of summing is exact."""

import numpy as np
import pytest

import opsmith
from support.lowering import declare, problems, whole

_ATTRS = "{strides: list_int, pads: list_int, dilations: list_int, groups: int}"
_WINDOW = "strides, pads, dilations, groups"
_PLAIN = f"conv(widen(x), widen(w), {_WINDOW})"
_FORMULAS = [
    ("float16", f"cast(relu({_PLAIN} + widen(reshape(b, [-1] + [1] * len(strides)))), float16)"),
    ("float16", f"moveaxis(conv(x, w, {_WINDOW}), 1, -1)"),
    ("float32", f"conv_transpose(widen(g), widen(w), x.shape[2:], {_WINDOW})"),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder, inputs = tmp_path_factory.mktemp("convolutions"), dict.fromkeys("xwbg", "float16")
    op, ops = declare(folder, inputs, _FORMULAS, ["ascend950"], _ATTRS)
    opsmith.generate(op, folder / "project")
    return opsmith.Device("ascend950", ops, auto_sync=False), folder / "project", op


@pytest.mark.parametrize(
    ("x", "filter", "result", "strides", "pads", "dilations", "groups"),
    [
        ((2, 19, 13, 17), (21, 19, 3, 3), (13, 17), [1, 1], [1, 1, 1, 1], [1, 1], 1),
        ((2, 6, 23, 7), (10, 3, 3, 2), (11, 7), [2, 1], [0, 1, 2, 0], [1, 2], 2),
        ((3, 35, 9, 7), (5, 35, 1, 1), (9, 7), [1, 1], [0, 0, 0, 0], [1, 1], 1),
        ((1, 4, 5, 6, 7), (3, 4, 2, 3, 2), (2, 2, 7), [2, 3, 1], [0, 0, 1, 1, 0, 1], [1, 1, 1], 1),
        ((2, 5, 300), (10, 1, 4), (99,), [3], [5, 0], [3], 5),
        ((2, 1, 30), (4, 1, 4), (24,), [1], [0, 0], [2], 1),
    ],
)
def test_plain_and_transposed_ones_give_what_run_gives(
    project, x, filter, result, strides, pads, dilations, groups
):
    random, shapes = np.random.default_rng(0), (x, filter, filter[:1], (x[0], filter[0], *result))
    attrs = {"strides": strides, "pads": pads, "dilations": dilations, "groups": groups}
    inputs = [whole("float16", shape, random) for shape in shapes]
    assert problems(*project, inputs, attrs, exact=False) == []
