"""The Cast operator, through Device.run."""

import itertools

import ml_dtypes
import numpy as np
import pytest

import opsmith
from opsmith import Tensor
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.simulator.numerics import chip_cast
from support import exact_numbers as oracle
from support.boundaries import codes_to_try

DEVICE = opsmith.Device("ascend950")
PAIRS = [(x.dtype.name, y.dtype.name) for x, y in DEVICE.ops["Cast"].chip("ascend950").signatures]
INF, NAN = np.inf, np.nan


def cast(chip, x, target, **options):
    y = opsmith.Device(chip, **options).run("Cast", x, dst_type=target)
    return np.asarray(y, np.float64).tolist()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_every_pair_matches_exact_arithmetic(source, target):
    source_part, target_part = (oracle.PARTS.get(name, name) for name in (source, target))
    codes = codes_to_try(source_part, target_part)
    inputs = oracle.values_of(source_part, codes).tolist()
    expected = list(map(oracle.ascend950_cast(source_part, target_part), inputs))
    imaginary = [0.0] * len(inputs)
    if source in oracle.PARTS:
        codes = np.stack([codes, codes[::-1]], axis=1).ravel().view(f"u{2 * codes.itemsize}")
        imaginary = expected[::-1]

    y = DEVICE.run("Cast", Tensor.from_bits(codes, source), dst_type=target)

    assert y.dtype.name == target
    if target in oracle.PARTS:
        parts = y.bits.view(f"u{y.bits.itemsize // 2}")
        oracle.assert_same(target_part, parts[::2], expected, inputs)
        oracle.assert_same(target_part, parts[1::2], imaginary, inputs[::-1])
    else:
        oracle.assert_same(target, y.bits, expected, inputs)


def test_every_other_pair_is_refused():
    names = [name for name, dtype in DTYPES.items() if dtype.kind != "opaque"]
    others = set(itertools.product(names, names)) - set(PAIRS)
    assert len(others) == 31 * 31 - 159
    for source, target in sorted(others):
        with pytest.raises(opsmith.UnsupportedError, match=source):
            DEVICE.run("Cast", opsmith.convert([1], source), dst_type=target)


@pytest.mark.parametrize(
    ("x", "target", "expected"),
    [
        (np.float32([INF, -INF, NAN, 300.9, -1]), "int8", [-1, 0, 0, 44, -1]),
        (np.float32([2**31, 2**63, -1]), "uint8", [0, 255, 255]),
        (np.float32([0.25000003]), "float4_e2m1", [0]),
        (np.int32([16842753]), "bfloat16", [16777216]),
        (np.float64([2.0**-128, 1.5 * 2.0**-127]), "float32", [0, 2.0**-127]),
        (np.uint8([0, 2, 255]).view(bool), "float32", [0, 2, -1]),
    ],
)
def test_where_the_chip_is_not_astype(x, target, expected):
    assert cast("ascend950", x, target) == expected


def test_the_reference_rounds_once_and_takes_any_pair():
    assert cast("reference", np.float32([0.25000003]), "float4_e2m1") == [0.5]
    assert cast("reference", np.uint64([2**63]), "float8_e8m0") == [2**63]


def test_overflow_follows_the_chips_mode():
    x = np.float32([INF, 70000])
    assert cast("ascend950", x, "float16") == cast("ascend910b", x, "float16") == [INF, INF]
    assert cast("ascend310p", x, "float16") == [65504, 65504]
    assert cast("ascend910b", np.float32([-INF, NAN]), "float16", overflow="saturate") == [
        -65504,
        0,
    ]
    assert cast("ascend310p", np.int32([70000]), "float16") == [65504]
    assert cast("ascend310p", np.float16([INF]), "float32") == [INF]


@pytest.mark.parametrize(("chip", "mode"), [("ascend950", "saturate"), ("ascend310p", "inf_nan")])
def test_a_mode_that_the_chip_lacks_is_refused(chip, mode):
    with pytest.raises(opsmith.UnsupportedError, match="no overflow mode"):
        opsmith.Device(chip, overflow=mode)


def test_older_chips_use_their_own_instruction_where_they_have_one():
    assert cast("ascend950", np.float16([300]), "int8") == [44]
    assert cast("ascend910b", np.float16([300, -1.9]), "int8") == [127, -1]
    assert cast("ascend910b", np.int64([2**40]), "int32") == [2**31 - 1]
    assert cast("ascend910b", np.float32([300]), "int8") == [44]


@pytest.mark.parametrize("chip", ["ascend910b", "ascend310p", "ascend310b", "ascend910"])
def test_every_pair_of_an_older_chip_keeps_small_numbers(chip):
    for x, y in DEVICE.ops["Cast"].chip(chip).signatures:
        assert cast(chip, opsmith.convert([0, 1], x.dtype), y.dtype) == [0, 1]


def test_the_chips_e8m0_is_a_copy_of_the_exponent():
    float32, e8m0 = DTYPES["float32"], DTYPES["float8_e8m0"]
    codes = chip_cast(np.float32([0, -3.9, INF]), float32, e8m0, DEVICE.chip)
    assert codes.tolist() == [0, 128, 255]
    np.testing.assert_array_equal(chip_cast(codes, e8m0, float32, DEVICE.chip), [0, 2, NAN])


@pytest.mark.parametrize("dst_type", ["bf16", ml_dtypes.bfloat16, np.dtype("bfloat16"), 27])
@pytest.mark.parametrize("x", [np.float32(2), np.ones((0, 3), "f4"), np.ones((4, 6), ">f4").T[::2]])
def test_any_spelling_and_any_array(x, dst_type):
    y = DEVICE.run("Cast", x, dst_type=dst_type)
    np.testing.assert_array_equal(np.asarray(y), x.astype(ml_dtypes.bfloat16), strict=True)


def test_unblocked_formats_pass_through_and_blocked_ones_are_refused():
    x = Tensor(np.ones((1, 2, 3, 4), np.float32), format="NHWC")
    assert DEVICE.run("Cast", x, dst_type="float16").format == "NHWC"
    with pytest.raises(opsmith.UnsupportedError, match="NC1HWC0"):
        DEVICE.run("Cast", x.to_format("NC1HWC0"), dst_type="float16")
