"""Matrix products against sums of products in float64."""

import itertools

import numpy as np
import pytest

import opsmith
from support.library import (
    CHIPS,
    DEVICES,
    OPS,
    Case,
    assert_close,
    assert_same,
    sample,
    tensor,
    wide,
)

TRANSPOSES = {"MatMulV3": ("transpose_x1", "transpose_x2"), "BatchMatMulV3": ("adj_x1", "adj_x2")}
BATCHES = {"MatMulV3": ((), ()), "BatchMatMulV3": ((2, 1), (3,))}


def product(a, b):
    return (a[..., :, :, None] * b[..., None, :, :]).sum(-2)


def placed(values, slot):
    """The values with the dtype and the layout of a row's port."""
    if values is None:
        return None
    return opsmith.Tensor(tensor(values, slot.dtype.name)).to_format(slot.format)


@pytest.mark.parametrize("op", TRANSPOSES)
@pytest.mark.parametrize("chip", CHIPS)
def test_every_row_transposed_and_biased(op, chip):
    for row in OPS[op].chip(chip).signatures:
        a = sample(row[0].dtype.name, (*BATCHES[op][0], 5, 19), seed=0)
        b = sample(row[1].dtype.name, (*BATCHES[op][1], 19, 18), seed=1)
        for flags in itertools.product([False, True], repeat=2):
            bias = None if all(flags) else sample(row[2].dtype.name, 18, seed=2)
            x1, x2 = (m.mT if flag else m for m, flag in zip((a, b), flags, strict=True))
            attrs = dict(zip(TRANSPOSES[op], flags, strict=True))
            inputs = map(placed, (x1, x2, bias), row)
            y = DEVICES[chip].run(op, *inputs, out_dtypes=[row[-1].dtype], **attrs)
            assert (y.dtype, y.format) == row[-1]
            expected = product(a, b) + (0 if bias is None else bias)
            assert_close(wide(y.to_format("ND")), expected, y.dtype.name, atol=2e-5)


@pytest.mark.parametrize("op", TRANSPOSES)
@pytest.mark.parametrize("dtype", ["float64", "int32", "int64", "uint32", "uint64"])
def test_other_dtypes_on_reference(op, dtype):
    a, b = sample(dtype, (3, 4), 0, spread=1000), sample(dtype, (4, 2), 1, spread=1000)
    actual = Case(op, "reference", (dtype,) * 5).run(a, b)
    assert_close(actual, product(a, b), dtype, steps=64)


@pytest.mark.parametrize("op", TRANSPOSES)
def test_empty_products_infinities_and_one_rounding(op):
    case = Case(op, "ascend950", ("float16", "float16", "float16", "int8", "float16"))
    assert_same(case.run(np.ones((2, 0)), np.ones((0, 3))), np.zeros((2, 3)))
    assert_same(case.run(np.ones((0, 2)), np.ones((2, 3))), np.zeros((0, 3)))
    assert_same(case.run([[np.inf, 1]], [[1, 0], [1, 1]]), [[np.inf, np.nan]])
    assert_same(case.run([[2048, 1]], [[1], [1]], [1]), [[2050]])


@pytest.mark.parametrize(
    ("op", "attrs"), [("MatMulV3", {"opImplMode": 0x40}), ("BatchMatMulV3", {"enable_hf32": True})]
)
def test_hf32_is_refused_for_float32_and_means_nothing_for_float16(op, attrs):
    x = np.ones((2, 2), np.float32)
    with pytest.raises(opsmith.UnsupportedError, match="HF32"):
        DEVICES["ascend950"].run(op, x, x, **attrs)
    assert_same(wide(DEVICES["ascend950"].run(op, np.float16(x), np.float16(x), **attrs)), 2 * x)


@pytest.mark.parametrize(
    ("op", "shapes", "message"),
    [
        ("MatMulV3", [(1, 2, 2), (2, 2)], "are matrices"),
        ("MatMulV3", [(2, 2), (2, 3), (2,)], "one value for each column"),
        ("BatchMatMulV3", [(2,), (2, 2)], "at least two axes"),
        ("BatchMatMulV3", [(2, 3), (2, 3)], "3"),
    ],
)
def test_refusals(op, shapes, message):
    with pytest.raises(opsmith.InputError, match=message):
        DEVICES["ascend950"].run(op, *(np.ones(shape, np.float32) for shape in shapes))
