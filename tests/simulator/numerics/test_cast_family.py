"""CastLike, TransData and the TensorFlow example."""

from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import opsmith
from opsmith import Tensor, convert
from opsmith.registry.datatypes.formats import UNBLOCKED

DEVICE = opsmith.Device("ascend950")
INF, NAN = np.inf, np.nan


def values(tensor):
    return np.asarray(convert(tensor, "float64"))


@pytest.mark.parametrize("chip", ["ascend950", "reference"])
@pytest.mark.parametrize("source", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize(
    ("target", "largest", "beyond"),
    [("float8_e4m3fn", 448, NAN), ("float8_e5m2", 57344, INF), ("hifloat8", 32768, INF)],
)
def test_cast_like_saturates_float8_by_default(chip, source, target, largest, beyond):
    device, like = opsmith.Device(chip), convert(np.ones((2, 7)), target)
    x = convert([1.5, 65000, -INF, NAN], source)
    np.testing.assert_array_equal(
        values(device.run("CastLike", x, like)), [1.5, largest, -largest, NAN]
    )
    np.testing.assert_array_equal(
        values(device.run("CastLike", x, like, saturate=False)), [1.5, beyond, -beyond, NAN]
    )


def test_cast_like_is_the_chips_cast_for_every_other_target():
    for x_slot, like_slot, _ in DEVICE.ops["CastLike"].chip("ascend950").signatures:
        x = convert([0.25000003, -3, 1e6, INF], x_slot.dtype)
        is_float8 = like_slot.dtype.is_float and like_slot.dtype.bits == 8
        y = DEVICE.run("CastLike", x, convert(1, like_slot.dtype), saturate=not is_float8)
        assert y.tobytes() == DEVICE.run("Cast", x, dst_type=like_slot.dtype).tobytes()


def test_cast_like_is_limited_to_the_chips_pairs():
    x, like = np.float64([1000]), np.ones(1, ml_dtypes.float8_e4m3fnuz)
    with pytest.raises(opsmith.UnsupportedError):
        DEVICE.run("CastLike", x, like)
    assert values(opsmith.Device("reference").run("CastLike", x, like)) == 240


def test_every_row_of_trans_data_is_to_format():
    for src, dst in DEVICE.ops["TransData"].chip("ascend950").signatures:
        plain = src.format if src.format in UNBLOCKED else dst.format
        shape = (18, 2, 3, 2, 17)[: max(len(plain), 3)]
        numbers = np.random.default_rng(0).integers(0, 2, shape)
        x = Tensor(convert(numbers, src.dtype), format=plain).to_format(src.format)
        y = DEVICE.run("TransData", x, src_format=src.format, dst_format=dst.format)
        expected = x.to_format(dst.format)
        assert (y.format, y.dtype, y.origin_shape) == (dst.format, dst.dtype, expected.origin_shape)
        np.testing.assert_array_equal(y.bits, expected.bits)


def test_trans_data_names_the_format_of_a_plain_array():
    x = np.arange(24, dtype=np.float16).reshape(1, 2, 4, 3)
    blocked = DEVICE.run("TransData", x, src_format="NHWC", dst_format="NC1HWC0")
    assert blocked.shape == (1, 1, 2, 4, 16)
    y = DEVICE.run("TransData", blocked, src_format="NC1HWC0", dst_format="NCHW")
    np.testing.assert_array_equal(y, x.transpose(0, 3, 1, 2))


def test_trans_data_refuses_what_it_does_not_simulate():
    x = np.ones((2, 2, 2, 2), np.float16)
    with pytest.raises(opsmith.InputError, match="groups"):
        DEVICE.run("TransData", x, src_format="NCHW", dst_format="FRACTAL_Z", groups=2)
    with pytest.raises(opsmith.UnsupportedError):
        DEVICE.run("TransData", x, src_format="NCHW", dst_format="NDC1HWC0")


@pytest.fixture(scope="module")
def tensorflow():
    return opsmith.load(Path(__file__).parents[3] / "examples" / "tensorflow_float8")


@pytest.mark.parametrize(("chip", "count"), [("tf_cpu", 34), ("tf_gpu", 10)])
def test_tensorflow_casts_run_on_profiles_of_their_own(tensorflow, chip, count):
    device, rows = opsmith.Device(chip, tensorflow), tensorflow["TfCast"].chip(chip).signatures
    assert len(rows) == count
    for x_slot, y_slot in rows:
        x = convert([0, 1, 1.75, 112], x_slot.dtype)
        y = np.asarray(device.run("TfCast", x, dst_type=y_slot.dtype))
        np.testing.assert_array_equal(y, np.asarray(x, np.float32).astype(y.dtype))


def test_the_tensorflow_gpu_lacks_integer_targets(tensorflow):
    with pytest.raises(opsmith.UnsupportedError, match="tf_cpu"):
        opsmith.Device("tf_gpu", tensorflow).run("TfCast", convert([1], "e5m2"), dst_type="int32")
