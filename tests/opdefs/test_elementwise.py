"""Each elementwise operator against a formula on one element, in Python's own arithmetic."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest

import opsmith
from opsmith.simulator.numerics.chunks import CHUNK
from support.library import (
    DEVICES,
    FLOATS,
    INTEGERS,
    OPS,
    Case,
    assert_close,
    assert_same,
    cases,
    combinations,
    family,
    is_integer,
    rounded,
    sample,
    tensor,
)

NAN, INF = math.nan, math.inf


def total(function):
    """A function of `math` that gives IEEE 754's result where it would raise."""

    def apply(x):
        try:
            return function(x)
        except ValueError:
            return NAN
        except OverflowError:
            return INF

    return apply


exp, sqrt = total(math.exp), total(math.sqrt)


def log(x):
    return -INF if x == 0 else total(math.log)(x)


def whole(function):
    def apply(x):
        return math.copysign(function(x), x) if isinstance(x, float) and math.isfinite(x) else x

    return apply


def divide(a, b):
    if b != 0:
        return a / b
    return NAN if a == 0 or a != a else math.copysign(INF, a) * math.copysign(1, b)


def power(a, b, bits=64):
    if isinstance(a, int):
        return pow(a, b, 2**bits) if b >= 0 else a ** (b % 2) * (abs(a) == 1)
    try:
        return math.pow(a, b)
    except (OverflowError, ValueError):
        if a != 0 and a < 0 and b % 1:
            return NAN
        return math.copysign(INF, a) if b % 2 == 1 else INF


def larger(a, b):
    return NAN if a != a or b != b else max(a, b)


def smaller(a, b):
    return NAN if a != a or b != b else min(a, b)


def floor_quotient(a, b):
    return a // b if b else 0


def is_close(a, b, rtol=1e-5, atol=1e-8, equal_nan=False):
    if math.isfinite(a) and math.isfinite(b):
        return abs(single(a) - single(b)) <= atol + rtol * abs(single(b))
    return a == b or (equal_nan and a != a and b != b)


def single(x):
    return float(np.float32(x)) if isinstance(x, int) else x


def gelu(x):
    # Python's tanh cancels far below zero, where the test allows an absolute error.
    return x * (1 + math.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2


NUMBERS = FLOATS + INTEGERS
# Name: the formula, and the dtypes to try on `reference`.
EXACT = {
    "Neg": (operator.neg, NUMBERS),
    "Sign": (lambda x: int(x > 0) - int(x < 0), NUMBERS),
    "Ceil": (whole(math.ceil), FLOATS),
    "Floor": (whole(math.floor), FLOATS),
    "Trunc": (whole(math.trunc), NUMBERS),
    "Round": (whole(round), NUMBERS),
    "Square": (lambda x: x * x, NUMBERS),
    "Invert": (operator.invert, INTEGERS),
    "LogicalNot": (operator.not_, ("bool",)),
    "IsFinite": (math.isfinite, FLOATS),
    "IsInf": (math.isinf, FLOATS),
    "IsNan": (math.isnan, FLOATS),
    "Add": (operator.add, NUMBERS),
    "Sub": (operator.sub, NUMBERS),
    "Mul": (operator.mul, NUMBERS),
    "Equal": (operator.eq, (*NUMBERS, "bool")),
    "NotEqual": (operator.ne, (*NUMBERS, "bool")),
    "Greater": (operator.gt, NUMBERS),
    "GreaterEqual": (operator.ge, NUMBERS),
    "Less": (operator.lt, NUMBERS),
    "LessEqual": (operator.le, NUMBERS),
    "LogicalAnd": (lambda a, b: bool(a and b), ("bool",)),
    "LogicalOr": (lambda a, b: bool(a or b), ("bool",)),
    "IsClose": (is_close, FLOATS),
    "SelectV2": (lambda condition, a, b: a if condition else b, (*NUMBERS, "bool")),
    "Relu": (lambda x: 0 if x <= 0 else x, NUMBERS),
}
APPROXIMATE = {
    "Abs": (abs, NUMBERS),
    "Sqrt": (sqrt, FLOATS),
    "Rsqrt": (lambda x: divide(1, sqrt(x)), FLOATS),
    "Reciprocal": (lambda x: divide(1, x), FLOATS),
    "Exp": (
        lambda x, base=-1, scale=1, shift=0: exp(
            (scale * x + shift) * (1 if base == -1 else math.log(base))
        ),
        FLOATS,
    ),
    "Expm1": (total(math.expm1), FLOATS),
    "Log": (
        lambda x, base=-1, scale=1, shift=0: (
            log(scale * x + shift) / (1 if base == -1 else math.log(base))
        ),
        FLOATS,
    ),
    "Log1p": (lambda x: -INF if x == -1 else total(math.log1p)(x), FLOATS),
    "Sin": (total(math.sin), FLOATS),
    "Cos": (total(math.cos), FLOATS),
    "Asin": (total(math.asin), FLOATS),
    "Atan": (math.atan, FLOATS),
    "Tanh": (math.tanh, FLOATS),
    "Erf": (math.erf, FLOATS),
    "Adds": (lambda x, value: x + value, NUMBERS),
    "Muls": (lambda x, value: x * value, NUMBERS),
    "Axpy": (lambda a, b, alpha: a + alpha * b, NUMBERS),
    "Div": (divide, NUMBERS),
    "RealDiv": (divide, NUMBERS),
    "FloorDiv": (lambda a, b: whole(math.floor)(divide(a, b)), NUMBERS),
    "FloorMod": (lambda a, b: a % b if b else NAN, NUMBERS),
    "Pow": (power, NUMBERS),
    "Maximum": (larger, NUMBERS),
    "Minimum": (smaller, NUMBERS),
    "ClipByValue": (lambda x, low, high: larger(smaller(x, high), low), NUMBERS),
    "LeakyRelu": (lambda x, negative_slope=0: x if x > 0 else x * negative_slope, FLOATS),
    "Sigmoid": (lambda x: 1 / (1 + exp(-x)), FLOATS),
    "Gelu": (gelu, FLOATS),
    "FastGelu": (lambda x: x / (1 + exp(-1.702 * x)), FLOATS),
    "Swish": (lambda x, scale=1: x / (1 + exp(-scale * x)) if scale else x / 2, FLOATS),
    "SigmoidGrad": (lambda y, dy: dy * (1 - y) * y, FLOATS),
    "TanhGrad": (lambda y, dy: dy * (1 - y * y), FLOATS),
}
FORMULAS = EXACT | APPROXIMATE
AFFINE = [{}, {"base": 2.0}, {"scale": 0.5, "shift": 0.25}, {"base": 0.5, "scale": -2.0}]
ATTRIBUTES = {
    "Exp": AFFINE,
    "Log": AFFINE,
    "Adds": [{"value": 2.5}, {"value": -1.0}],
    "Muls": [{"value": 2.5}, {"value": -1.0}],
    "Axpy": [{"alpha": 1.0}, {"alpha": -2.5}],
    "IsClose": [{}, {"rtol": 0.25, "atol": 0.5}, {"equal_nan": True}],
    "LeakyRelu": [{}, {"negative_slope": 0.125}],
    "Swish": [{}, {"scale": 0.0}, {"scale": -1.5}],
}
ABSOLUTE_ERROR = {"Gelu": 1e-15}


def through_float32(dtype, value, rounding=math.trunc):
    """A float32 result on its way back to an integer, clamped to the range of `dtype`."""
    limits = np.iinfo(dtype)
    return min(max(rounding(float(np.float32(value))), limits.min), limits.max)


def half_away(x):
    return int(math.copysign(math.floor(abs(Fraction(x)) + Fraction(1, 2)), x))


def integer_formula(op, dtype):
    """Where integers do not follow the formula for floats."""
    muls_rounding = half_away if dtype == "int64" else math.trunc
    clamp = "int64" if dtype == "int16" else dtype  # Adds and Muls let int16 wrap
    return {
        "Adds": lambda x, value: through_float32(clamp, single(x) + value),
        "Muls": lambda x, value: through_float32(clamp, single(x) * value, muls_rounding),
        "Axpy": lambda a, b, alpha: through_float32(dtype, single(a) + alpha * single(b)),
        "Div": floor_quotient,
        "FloorDiv": floor_quotient,
        "RealDiv": lambda a, b: math.trunc(Fraction(a, b)) if b else 0,
        "FloorMod": lambda a, b: a % b if b else -dtype.startswith("int"),
    }.get(op)


def reference_rows(op):
    declared = [slot.dtype.name for slot in OPS[op].signatures[0]]
    flags = {"SelectV2": [0]}.get(op, [-1] if declared[-1] == "bool" else [])
    for dtype in FORMULAS[op][1]:
        row = [dtype] * len(declared)
        for place in flags:
            row[place] = "bool"
        yield row


def check(case, inputs, attrs):
    op, dtype = case.op, case.dtypes[-1]
    formula = (is_integer(dtype) and integer_formula(op, dtype)) or FORMULAS[op][0]
    if op == "FloorDiv" and dtype in FLOATS:  # the quotient is rounded before its floor is taken
        working = "float64" if dtype == "float64" else "float32"
        formula = lambda a, b: whole(math.floor)(float(rounded(divide(a, b), working)))  # noqa: E731
    columns = [array.ravel().tolist() for array in np.broadcast_arrays(*inputs)]
    results = np.array([formula(*row, **attrs) for row in zip(*columns, strict=True)], object)
    results = results.reshape(np.broadcast_shapes(*map(np.shape, inputs)))
    actual = case.run(*inputs, **attrs)
    if op in EXACT and "complex" not in dtype:
        assert_same(actual, case.stored(results))
    else:
        steps = 64 if op in ("Exp", "Gelu", "FastGelu", "Swish") else 4
        assert_close(actual, case.stored(results), dtype, steps, ABSOLUTE_ERROR.get(op, 0))


def each_case(op):
    return cases(op, reference_rows(op))


def test_every_elementwise_operator_has_a_formula():
    assert {*family("unary"), *family("binary"), *family("activation")} == {*FORMULAS, "SwiGlu"}


@pytest.mark.parametrize("op", FORMULAS)
def test_every_row_at_every_combination_of_edge_values(op):
    for case in each_case(op):
        inputs = combinations(*case.dtypes[:-1])
        if case.saturates():  # such a chip produces no NaN or infinity for an operator to take
            inputs = [case.stored(values, port) for port, values in enumerate(inputs)]
        for attrs in ATTRIBUTES.get(op, [{}]):
            check(case, [values[:: 1 + len(values) // 1000] for values in inputs], attrs)


@pytest.mark.parametrize("op", FORMULAS)
@pytest.mark.parametrize(
    "shapes",
    [[(), (), ()], [(2, 0, 3), (1, 3), ()], [(3, 1, 5), (4, 1), (5,)]],
    ids=["scalar", "empty", "broadcast"],
)
def test_shapes(op, shapes):
    for case in (case for case in each_case(op) if case.chip == "ascend950"):
        inputs = [sample(dtype, shapes[i], seed=i) for i, dtype in enumerate(case.dtypes[:-1])]
        check(case, inputs, ATTRIBUTES.get(op, [{}])[-1])


@pytest.mark.parametrize("op", FORMULAS)
def test_large_tensors_give_what_small_ones_do(op):
    # Large tensors are evaluated in fused chunks, which is another path.
    case, attrs = each_case(op)[0], ATTRIBUTES.get(op, [{}])[-1]
    small = [tensor(sample(dtype, 7, seed), dtype) for seed, dtype in enumerate(case.dtypes[:-1])]
    expected = DEVICES[case.chip].run(op, *small, **attrs)
    actual = DEVICES[case.chip].run(op, *(np.tile(x, CHUNK // 5) for x in small), **attrs)
    assert actual.tobytes() == expected.tobytes() * (CHUNK // 5)


@pytest.mark.parametrize("case", cases("Round", [("float64", "float64")]), ids=str)
@pytest.mark.parametrize("decimals", [-12, -9, -2, -1, 1, 2])
def test_round_to_decimal_places(case, decimals):
    dtype = case.dtypes[0]
    values = [0.25, -0.75, 0.375, 5, 15, -25, 149, 150, 250, -1250]
    x = rounded(values + [1_500_000_000, 2**31 - 60] * is_integer(dtype), dtype)
    expected = np.array([round(Fraction(value), decimals) for value in x], object)
    assert_close(case.run(x, decimals=decimals), rounded(expected, dtype), dtype)


def test_an_integer_that_rounds_out_of_range_becomes_the_lowest():
    case = Case("Round", "ascend950", ("int32", "int32"))
    assert_same(case.run([2**31 - 1, -(2**31)], decimals=-1), [-(2**31)] * 2)


def test_axpy_rounds_once():
    case, near_one = Case("Axpy", "ascend950", ("float32",) * 3), 1 + 2**-12
    assert_same(case.run([-1], [near_one], alpha=near_one), [2**-11 + 2**-24])


def test_muls_scales_the_parts_of_a_complex_number_separately():
    result = Case("Muls", "ascend950", ("complex64",) * 2).run([complex(INF, 1)], value=2.0)
    assert result.tolist() == [complex(INF, 2)]


@pytest.mark.parametrize("case", cases("SwiGlu", [("float64", "float64")]), ids=str)
@pytest.mark.parametrize(("shape", "dim"), [((6,), -1), ((4, 3), 0), ((2, 4, 3), -2), ((0, 2), 1)])
def test_swi_glu(case, shape, dim):
    x = sample(case.dtypes[0], shape)
    gate, value = np.split(x, 2, dim)
    expected = gate * (1 + np.tanh(gate / 2)) / 2 * value
    assert_close(case.run(x, dim=dim), expected, case.dtypes[1], steps=16)


@pytest.mark.parametrize(
    ("op", "attrs", "message"),
    [
        ("Exp", {"base": 0.0}, "base is positive"),
        ("Log", {"base": 1.0}, "base is positive and not 1"),
        ("Round", {"decimals": 400}, "decimals is between"),
        ("SwiGlu", {}, "even length"),
        ("SwiGlu", {"dim": 1}, "dim is an axis"),
    ],
)
def test_refusals(op, attrs, message):
    with pytest.raises(opsmith.InputError, match=message):
        DEVICES["ascend950"].run(op, np.ones(3, np.float32), **attrs)
