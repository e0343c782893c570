"""`convert` against the exact oracle, and on the cases that people have been caught by."""

import itertools

import numpy as np
import pytest

from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor
from support import exact_numbers as oracle
from support.boundaries import codes_to_try

ROUNDINGS = ("rint", "floor", "ceil", "round", "trunc", "odd")
REALS = [*oracle.FLOATS, *oracle.INTEGERS]
INF, NAN = np.inf, np.nan


def values(tensor):
    return np.asarray(convert(tensor, "float64"))


def check(source, target, codes, rounding, saturate, nan_to_zero):
    inputs = oracle.values_of(source, codes).tolist()
    if target in oracle.INTEGERS:
        expected = [oracle.to_integer(x, target, rounding, saturate) for x in inputs]
    else:
        expected = [oracle.to_float(x, target, rounding, saturate, nan_to_zero) for x in inputs]
    y = convert(Tensor.from_bits(codes, source), target, rounding, saturate, nan_to_zero)
    oracle.assert_same(target, y.bits, expected, inputs)


def sample(codes, count):
    """A seeded choice of codes, with the ones at both ends and around the change of sign."""
    if codes.size <= count:
        return codes
    ends = np.roll(codes, 4)[:8], np.roll(codes, codes.size // 2 + 8)[:16]
    return np.concatenate([*ends, np.random.default_rng(0).choice(codes, count)])


def test_the_oracle_knows_every_simulated_dtype():
    simulated = {name for name, dtype in DTYPES.items() if dtype.kind != "opaque"}
    assert simulated == {*REALS, *oracle.PARTS, "bool"}


@pytest.mark.parametrize("target", REALS)
@pytest.mark.parametrize("source", ["float64", "float32", "int64", "uint64"])
def test_every_rounding_from_wide_sources(source, target):
    codes = sample(codes_to_try(source, target), 150)
    for rounding, saturate in itertools.product(ROUNDINGS, (False, True)):
        check(source, target, codes, rounding, saturate, nan_to_zero=saturate)


@pytest.mark.parametrize("source", [name for name in REALS if oracle.width(name) <= 8])
def test_every_code_of_narrow_sources(source):
    options = itertools.cycle(itertools.product((False, True), (False, True), ROUNDINGS))
    for target, (saturate, nan_to_zero, rounding) in zip(REALS, options, strict=False):
        check(source, target, codes_to_try(source, target), rounding, saturate, nan_to_zero)


def test_64_bit_sources_are_rounded_once():
    assert values(convert(np.int64(2**60 + 2**52 + 1), "bfloat16")) == 2**60 + 2**53
    assert values(convert(1 + 2**-8 + 2**-50, "bfloat16")) == 1 + 2**-7
    assert values(convert(np.uint64(2**64 - 1), "float64", "trunc")) == 2**64 - 2048


def test_halves_are_not_rounded_by_adding_a_half():
    x = np.float32([0.49999997, 2.5])
    assert np.asarray(convert(x, "int32", "rint")).tolist() == [0, 2]
    assert np.asarray(convert(x, "int32", "round")).tolist() == [0, 3]


def test_e4m3fn_overflows_to_nan_unless_saturated():
    x = np.float32([464, 465, 1000, INF])
    np.testing.assert_array_equal(values(convert(x, "float8_e4m3fn")), [448, NAN, NAN, NAN])
    assert values(convert(x, "float8_e4m3fn", saturate=True)).tolist() == [448] * 4


def test_every_float16_to_e5m2():
    check("float16", "float8_e5m2", np.arange(2**16, dtype=np.uint16), "rint", False, False)


def test_default_roundings():
    assert values(convert([1.0625, 1.1875], "float8_e4m3fn")).tolist() == [1, 1.25]
    assert values(convert([1.0625, 1.1875], "hifloat8")).tolist() == [1.125, 1.25]
    assert values(convert([1.9, -1.9, 300], "int8")).tolist() == [1, -1, 44]


@pytest.mark.parametrize(
    ("source", "bits", "expected"),
    [
        ("float32", 0x3F880000, 1.125),  # near 1, a tie goes away from zero
        ("float32", 0x3F87C000, 1),
        ("float32", 0x41800080, 16),  # dropped bits 1, against low bits 128
        ("float32", 0x41804000, 20),  # dropped bits 128, against low bits 0
        ("float32", 0x419FFFFF, 20),
        ("float32", 0x41903FFF, 16),  # past the midpoint, but against low bits that are all set
        ("float32", 0x41800000, 16),  # exact values stay
        ("float32", 0x34000000, 2**-22),
        ("float32", 0x33FFC000, 0),
        ("float16", 0x4C40, 20),  # dropped bits 01, against 01
        ("float16", 0x4C81, 16),  # dropped bits 10, against 11
        ("float16", 0xCCC1, -20),
    ],
)
def test_hybrid_rounding(source, bits, expected):
    assert values(convert(Tensor.from_bits(bits, source), "hifloat8", "hybrid")) == expected


def test_complex_numbers_convert_part_by_part():
    z = np.array([1 + 2**-11 + 2**-40 + 70000j, 2j, 0])
    parts = convert(z, "complex32", saturate=True).bits.view(np.float16)
    assert parts.tolist() == [1 + 2**-10, 65504, 0, 2, 0, 0]
    assert np.asarray(convert(z, "int8")).tolist() == [1, 0, 0]
    assert np.asarray(convert(z, "bool")).tolist() == [True, True, False]
    assert np.asarray(convert(np.int8([-3]), "complex128")).tolist() == [-3 + 0j]


def test_to_bool_only_zeros_are_false():
    for name in ("float64", "float16", "bfloat16", "float8_e5m2"):
        x = convert([0, -0.0, 2**-16, NAN, -INF], name)
        assert np.asarray(convert(x, "bool")).tolist() == [False, False, True, True, True]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (("float16", "nearest"), InputError, "unknown rounding 'nearest'"),
        (("float16", "hybrid"), InputError, "only to hifloat8"),
        (("flaot16",), InputError, "did you mean 'float16'"),
        (("qint8",), UnsupportedError, "no values"),
    ],
)
def test_refusals(arguments, error, words):
    with pytest.raises(error, match=words):
        convert([1.0], *arguments)
