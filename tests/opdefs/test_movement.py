"""Data movement on random bit patterns, NaN payloads included, against numpy's indexing."""

import numpy as np
import pytest

import opsmith
from opsmith.registry.datatypes.dtypes import DTYPES
from support.library import DEVICES, INTEGERS, OPS, cases

SHAPE = (3, 4, 6)


def random_bits(dtype, shape=SHAPE, seed=0):
    bits = 1 if dtype == "bool" else DTYPES[dtype].bits
    return np.random.default_rng(seed).integers(2**bits, size=shape, dtype=f"uint{max(bits, 8)}")


def movement_cases(op):
    """The declared rows, and rows for `reference` made from the first by changing its data type."""
    first = [slot.dtype.name for slot in OPS[op].signatures[0]]
    data = (1 if op == "Fill" else 0, len(first) - 1)
    others = [
        [dtype if place in data else "int64" for place in range(len(first))]
        for dtype in ("float64", *INTEGERS)
    ]
    return cases(op, others)


def moved(case, *values, **attrs):
    """The bits of the result. Arrays are bit patterns, and the rest are plain integers."""

    def as_input(value, dtype):
        if isinstance(value, tuple):
            return [as_input(member, dtype) for member in value]
        if isinstance(value, np.ndarray):
            return opsmith.Tensor.from_bits(value, dtype)
        return np.array(value, dtype)

    result = DEVICES[case.chip].run(case.op, *map(as_input, values, case.dtypes), **attrs)
    outputs = [result] if isinstance(result, opsmith.Tensor) else result
    assert {output.dtype.name for output in outputs} == {case.dtypes[-1]}
    return [(output.shape, output.bits.tolist()) for output in outputs]


def exactly(*arrays):
    return [(array.shape, array.tolist()) for array in arrays]


def test_transpose():
    for case in movement_cases("Transpose"):
        x = random_bits(case.dtypes[0])
        assert moved(case, x, [2, 0, 1]) == exactly(np.einsum("abc->cab", x))
        assert moved(case, x[:0], [0, -1, 1]) == exactly(np.einsum("abc->acb", x[:0]))
        assert moved(case, x[0, 0, 0, ...], []) == exactly(x[0, 0, 0, ...])


def test_concat():
    for case in movement_cases("ConcatD"):
        x = random_bits(case.dtypes[0])
        assert moved(case, (x[:1], x[:0], x[1:]), concat_dim=0, N=3) == exactly(x)
        assert moved(case, (x[..., :4], x[..., 4:]), concat_dim=-1) == exactly(x)
        assert moved(case, (x,), concat_dim=1) == exactly(x)


def test_gather():
    for case in movement_cases("GatherV2"):
        x = random_bits(case.dtypes[0])
        assert moved(case, x, [[3, 0], [1, 1]], 1) == exactly(x[:, [[3, 0], [1, 1]]])
        assert moved(case, x, 2, [-1]) == exactly(x[..., 2])
        assert moved(case, x, [], 0) == exactly(x[:0])
        assert moved(case, x, [-1, -3], 0, negative_index_support=True) == exactly(x[[2, 0]])
        picks = [[5, 0], [1, 1], [2, 4]]
        by_batch = np.stack([x[batch][:, pick] for batch, pick in enumerate(picks)])
        assert moved(case, x, picks, 2, batch_dims=1) == exactly(by_batch)
        assert moved(case, x, picks, 2, batch_dims=-1) == exactly(by_batch)


def test_gather_gives_zero_bits_out_of_range():
    for case in movement_cases("GatherV2"):
        x = random_bits(case.dtypes[0])
        assert moved(case, x, [3, -1, 2**31 - 1], 0) == exactly(x * 0)
        assert moved(case, x, [-4], 0, negative_index_support=True) == exactly(x[:1] * 0)


def test_slice():
    for case in movement_cases("Slice"):
        x = random_bits(case.dtypes[0])
        assert moved(case, x, [1, 0, 2], [2, -1, 2]) == exactly(x[1:3, :, 2:4])
        assert moved(case, x, [3, 1, 0], [0, 1, -1]) == exactly(x[3:, 1:2])


@pytest.mark.parametrize(
    ("index", "bounds", "masks"),
    [
        (np.s_[1:3, 0:9:2], ([1, 0], [3, 9], [1, 2]), {}),
        (np.s_[-1:0:-1, 3:1], ([-1, 3], [0, 1], [-1, 1]), {}),
        (np.s_[:2, 2::-1], ([9, 2], [2, 9], [1, -1]), {"begin_mask": 1, "end_mask": 2}),
        (np.s_[..., -2], ([0, -2], [0, -1], [1, 1]), {"ellipsis_mask": 1, "shrink_axis_mask": 2}),
        (np.s_[1:2, None], ([1, 0], [2, 0], [1, 1]), {"new_axis_mask": 2}),
    ],
)
def test_strided_slice(index, bounds, masks):
    for case in movement_cases("StridedSlice"):
        x = random_bits(case.dtypes[0])
        assert moved(case, x, *bounds, **masks) == exactly(x[index])


def test_split():
    for case in movement_cases("SplitV"):
        x = random_bits(case.dtypes[0])
        assert moved(case, x, [1, 0, 2], 0, num_split=3) == exactly(x[:1], x[:0], x[1:])
        assert moved(case, x, [-1, 2], [-1]) == exactly(x[..., :4], x[..., 4:])


def test_broadcast_to():
    for case in movement_cases("BroadcastTo"):
        x = random_bits(case.dtypes[0], (3, 1))
        assert moved(case, x, [2, 3, 4]) == exactly(np.tile(x, (2, 1, 4)))
        assert moved(case, x, [3, 0]) == exactly(x[:, :0])
        assert moved(case, x[0, 0, ...], [2]) == exactly(x[[0, 0], 0])


def test_fill():
    for case in movement_cases("Fill"):
        value = random_bits(case.dtypes[1], (1,), seed=3)
        assert moved(case, [2, 3], value) == exactly(np.tile(value, (2, 3)))
        assert moved(case, [0, 3], value.reshape(())) == exactly(np.tile(value, (0, 3)))
        assert moved(case, [], value) == exactly(value.reshape(()))


X = np.ones((2, 3), np.float32)


@pytest.mark.parametrize(
    ("op", "inputs", "attrs"),
    [
        ("Transpose", [X, np.int32([0, 0])], {}),
        ("ConcatD", [[X, X.T]], {"concat_dim": 0}),
        ("GatherV2", [X, np.int32([0]), np.int32(2)], {}),
        ("Slice", [X, np.int32([0]), np.int32([1])], {}),
        ("Slice", [X, np.int32([0, 2]), np.int32([1, 2])], {}),
        ("StridedSlice", [X, np.int32([0]), np.int32([1]), np.int32([0])], {}),
        ("SplitV", [X, np.int32([1, 1]), np.int32(1)], {}),
        ("SplitV", [X, np.int32([1, 1]), np.int32(0)], {"num_split": 3}),
        ("BroadcastTo", [X, np.int32([2, 4])], {}),
        ("Fill", [np.int32([-1]), X[0, 0]], {}),
        ("Fill", [np.int32([3]), X[0]], {}),
    ],
)
def test_refusals(op, inputs, attrs):
    with pytest.raises(opsmith.InputError):
        DEVICES["ascend950"].run(op, *inputs, **attrs)
