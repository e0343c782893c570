"""Plain numbers on their own and beside integer tensors, against Python's exact arithmetic."""

import math
import operator

import numpy as np
import pytest

import opsmith
from support.language import declare, device_for, evaluate, values

DTYPES = ["int8", "uint8", "int32", "uint32", "int64", "uint64"]
ORDERS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
}
NUMBERS = {
    "int": [0, -1, 127, 128, 255, 256, -129, 2**31, 2**32, 2**63 - 1, -(2**63)],
    "float": [0.5, -0.5, 1.0, 255.5, 2.0**63, 2.0**64, -1e30, math.inf, -math.inf, math.nan],
}


def edges(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    return np.array([low, low + 1, 0, 1, high - 1, high], dtype)


def results(texts, x, dtype, kind):
    """A function from the attribute v to each text's values."""
    compute = "\n".join(f"y{at} = {text}" for at, text in enumerate(texts))
    outputs = {f"y{at}": dtype for at in range(len(texts))}
    device = device_for(declare(compute, {"x": x.dtype.name}, outputs, attrs={"v": kind}))
    return lambda v: [values(it) for it in device.run("Op", x, v=v)]


@pytest.mark.parametrize("kind", NUMBERS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_comparisons_give_the_mathematical_answer(dtype, kind):
    x = edges(dtype)
    texts = [*(f"x {it} v" for it in ORDERS), *(f"v {it} x" for it in ORDERS)]
    run = results([*texts, "logical_and(x, v)"], x, "bool", kind)
    for v in NUMBERS[kind]:
        assert run(v) == [
            *([test(n, v) for n in x.tolist()] for test in ORDERS.values()),
            *([test(v, n) for n in x.tolist()] for test in ORDERS.values()),
            [bool(n and v) for n in x.tolist()],
        ], v


@pytest.mark.parametrize("kind", NUMBERS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_bounds_clamp_to_the_dtype(dtype, kind):
    x = edges(dtype)
    low, *_, high = x.tolist()
    texts = ["maximum(x, v)", "fmax(v, x)", "clip(x, v, None)"]
    run = results([*texts, "minimum(v, x)", "fmin(x, v)", "clip(x, None, v)"], x, dtype, kind)
    for v in (it for it in NUMBERS[kind] if not math.isnan(it)):
        raised = [int(min(max(n, v), high)) for n in x.tolist()]
        lowered = [int(max(min(n, v), low)) for n in x.tolist()]
        assert run(v) == [raised] * 3 + [lowered] * 3, v


def test_literals_and_sizes_keep_their_meaning_too():
    x = np.uint8([0, 100, 255])
    assert values(evaluate("clip(x, -1, 256)", "uint8", x=x)) == [0, 100, 255]
    assert values(evaluate("fmin(fmax(x, nan), nan)", "uint8", x=x)) == [0, 100, 255]
    assert values(evaluate("x >= 0.5", "bool", x=x)) == [False, True, True]
    assert all(values(evaluate("x < x.shape[-1]", "bool", x=np.full(200, 5, np.int8))))


def test_arithmetic_truncates_and_wraps():
    run = results(["x + v", "x * v"], np.uint8([3]), "uint8", "float")
    assert run(257.9) == [[4], [3]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("floor(1e30)", 1e30),
        ("3 ** 39 - (3 ** 39 - 1)", 1),
        ("2 ** 64", 2.0**64),
        ("2 ** -1", 0.5),
        ("(-10.0) ** 401", -math.inf),
        ("(-0.0) ** -1", -math.inf),
        ("sinh(-1000)", -math.inf),
        ("log1p(-1)", -math.inf),
        ("arctanh(1)", math.inf),
        ("gammaln(0)", math.inf),
    ],
)
def test_plain_functions_at_their_edges(text, expected):
    assert values(evaluate(f"x * ({text})", "float64", x=np.ones(1))) == [expected]


def test_a_negative_shift_is_refused():
    with pytest.raises(opsmith.InputError, match="shift count is negative"):
        results(["x * (1 << v)"], np.ones(1), "float64", "int")(-1)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "int64"])
def test_round_to_tens_of_integers_is_exact(dtype):
    limit = np.iinfo(dtype).max
    numbers = [15, 24, 25, 35, 50, 51, limit // 2, *([] if dtype == "uint8" else [-15, -25, -51])]
    run = results(["round(x, v)", "x"], np.array(numbers, dtype), dtype, "int")
    for decimals in (2, 0, -1, -2, -3, -30):
        assert run(decimals)[0] == [round(n, decimals) for n in numbers]


def test_round_to_hundreds_of_floats_gives_whole_hundreds():
    x = np.arange(0, 30000, 50, dtype=np.float32)
    assert values(evaluate("round(x, -2)", "float32", x=x)) == [round(n, -2) for n in x.tolist()]
