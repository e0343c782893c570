import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.datatypes.layout_shapes import blocked_shape
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor

C0 = {"int4": 64, "int8": 32, "float16": 16, "bfloat16": 16, "float32": 8, "int64": 4}
dtypes = st.sampled_from(list(C0))
long, short = st.integers(0, 70), st.integers(1, 3)


def nonzero_tensor(shape, dtype, format="ND"):
    values = np.random.default_rng(0).integers(1, 8, shape)
    return Tensor(convert(values, dtype), format=format)


def assert_placed(x, format, shape, index):
    """Each element is where the formula says, the rest is zero, and it all comes back."""
    y = x.to_format(format)
    expected = np.zeros(shape, x.bits.dtype)
    expected[index] = x.bits
    assert (y.format, y.dtype, y.origin_shape) == (format, x.dtype, x.shape)
    np.testing.assert_array_equal(y.bits, expected, strict=True)
    back = y.to_format(x.format)
    assert back.format == x.format
    np.testing.assert_array_equal(back.bits, x.bits, strict=True)
    assert not np.shares_memory(x.bits, y.bits)
    assert not np.shares_memory(y.bits, back.bits)


def named_tensor(sizes, dtype, format, axes):
    """A tensor, and the index of each of its elements along each of the axes."""
    names = axes if format == "ND" else format
    x = nonzero_tensor([sizes[axes.index(name)] for name in names], dtype, format)
    return x, [np.indices(x.shape)[names.index(name)] for name in axes]


@given(st.tuples(short, long, short, short), dtypes, st.sampled_from(["ND", "NCHW", "NHWC"]))
def test_nc1hwc0(sizes, dtype, format):
    x, (n, c, h, w) = named_tensor(sizes, dtype, format, "NCHW")
    (batch, channels, *image), c0 = sizes, C0[dtype]
    shape = (batch, math.ceil(channels / c0), *image, c0)
    assert_placed(x, "NC1HWC0", shape, (n, c // c0, h, w, c % c0))


@given(
    st.tuples(short, long, short, short, short), dtypes, st.sampled_from(["ND", "NCDHW", "NDHWC"])
)
def test_ndc1hwc0(sizes, dtype, format):
    x, (n, c, d, h, w) = named_tensor(sizes, dtype, format, "NCDHW")
    (batch, channels, depth, *image), c0 = sizes, C0[dtype]
    shape = (batch, depth, math.ceil(channels / c0), *image, c0)
    assert_placed(x, "NDC1HWC0", shape, (n, d, c // c0, h, w, c % c0))


@given(st.tuples(long, long, short, short), dtypes, st.sampled_from(["ND", "NCHW", "NHWC", "HWCN"]))
def test_fractal_z(sizes, dtype, format):
    x, (n, c, h, w) = named_tensor(sizes, dtype, format, "NCHW")
    (filters, channels, height, width), c0 = sizes, C0[dtype]
    shape = (math.ceil(channels / c0) * height * width, math.ceil(filters / 16), 16, c0)
    assert_placed(
        x, "FRACTAL_Z", shape, ((c // c0 * height + h) * width + w, n // 16, n % 16, c % c0)
    )


@given(st.lists(short, max_size=2), long, long, dtypes, st.sampled_from([None, 2, 16]))
def test_fractal_nz(batch, rows, columns, dtype, fixed_c0):
    x, c0 = nonzero_tensor([*batch, rows, columns], dtype), fixed_c0 or C0[dtype]
    *leading, m, n = np.indices(x.shape)
    shape = (*batch, math.ceil(columns / c0), math.ceil(rows / 16), 16, c0)
    format = f"FRACTAL_NZ_C0_{fixed_c0}" if fixed_c0 else "FRACTAL_NZ"
    assert_placed(x, format, shape, (*leading, n // c0, m // 16, m % 16, n % c0))


@given(st.lists(st.sampled_from(["NCHW", "NHWC", "NC1HWC0", "FRACTAL_Z", "FRACTAL_NZ"])))
def test_any_walk_through_the_formats_comes_back(formats):
    x = y = nonzero_tensor([2, 19, 3, 5], "float16", "NCHW")
    for format in formats:
        y = y.to_format(format)
    np.testing.assert_array_equal(y.to_format("NCHW").bits, x.bits, strict=True)


def test_nd_takes_on_names_and_named_axes_are_transposed():
    x = np.arange(24).reshape(1, 2, 3, 4)
    assert Tensor(x).to_format("NHWC").shape == x.shape
    for y in (Tensor(x).to_format("nchw"), Tensor(x).to_format("NC1HWC0")):
        np.testing.assert_array_equal(y.to_format("NHWC"), x.transpose(0, 2, 3, 1))


def test_c0_can_be_chosen_and_survives_a_conversion():
    x = np.arange(40, dtype=np.float32).reshape(2, 20)
    blocked = Tensor(x).to_format("FRACTAL_NZ", c0=16)
    assert blocked.shape == (2, 1, 16, 16)
    np.testing.assert_array_equal(convert(blocked, "int8").to_format("ND"), x)


def test_blocked_data_can_be_given_with_its_origin():
    x = np.arange(6, dtype=np.float16).reshape(2, 3)
    dump = np.asarray(Tensor(x).to_format("FRACTAL_NZ"))
    given_origin = Tensor(dump, format="FRACTAL_NZ", origin_shape=[2, 3])
    np.testing.assert_array_equal(given_origin.to_format("ND"), x)
    with pytest.raises(InputError, match="origin_shape"):
        Tensor(dump, format="FRACTAL_NZ").to_format("ND")
    with pytest.raises(InputError, match=r"has shape \[2, 1, 16, 16\]"):
        Tensor(dump, format="FRACTAL_NZ", origin_shape=[2, 17])


def test_unknown_sizes_stay_unknown():
    assert blocked_shape((-1, 20, 3, -1), "NCHW", "FRACTAL_Z", 16) == (-1, -1, 16, 16)
    assert blocked_shape((-1, 3, 3, 20), "NHWC", "NC1HWC0", 16) == (-1, 2, 3, 3, 16)


@pytest.mark.parametrize(
    ("shape", "format", "error", "words"),
    [
        ([3], "FRACTAL_NZ", InputError, "at least 2 axes"),
        ([2, 3], "NC1HWC0", InputError, "4 axes"),
        ([2, 3], "NHWC", InputError, "4 axes"),
        ([2, 3], "FRACTAL_ZN", InputError, "did you mean"),
        ([2, 3], "FRACTAL_ZN_LSTM", UnsupportedError, "not simulated"),
    ],
)
def test_refusals(shape, format, error, words):
    with pytest.raises(error, match=words):
        Tensor(np.zeros(shape)).to_format(format)
