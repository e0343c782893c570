"""Each function against numpy: its values, its dtype, and its shape with and without data."""

import itertools
import math
import re
from fractions import Fraction
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import scipy.special

from opsmith.registry.common.errors import InputError
from opsmith.registry.compute.table import FUNCTIONS
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.simulator.device import Device
from opsmith.simulator.primitives import kernel
from opsmith.simulator.tensors.tensor import Tensor
from support.language import declare, device_for, evaluate, values

RNG = np.random.default_rng(0)
ARRAYS = {
    "a": RNG.uniform(-2, 2, (2, 3, 4)).astype(np.float32),
    "b": RNG.uniform(0.1, 0.9, (3, 1)).astype(np.float32),
    "m": RNG.uniform(-1, 1, (4, 5)).astype(np.float32),
    "i": RNG.integers(-9, 9, (2, 3, 4)).astype(np.int32),
    "j": np.array([1, 3, 2, 1], np.int32),
    "z": (RNG.normal(size=4) + 1j * RNG.normal(size=4)).astype(np.complex64),
}
NUMPY = {**vars(scipy.special), **vars(np), "np": np, "range": range, "len": len, **ARRAYS}

_UNARY = """sqrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh
    arcsinh arctanh asin erf erfc erfinv gammaln digamma cbrt reciprocal square"""
_ANY_SIGN = "abs sign floor ceil trunc rint round signbit isnan isinf isfinite logical_not"
_BINARY = """maximum minimum fmax fmin fmod arctan2 hypot logaddexp copysign logical_and logical_or
    logical_xor remainder"""
AS_IN_NUMPY = [
    *(f"{name}(b)" for name in _UNARY.split()),
    *(f"{name}(a)" for name in _ANY_SIGN.split()),
    *(f"{name}(a, b)" for name in _BINARY.split()),
    *(f"a {op} b" for op in ("+", "-", "*", "/", "//", "%", "<", "<=", ">", ">=", "==", "!=")),
    *(f"i {op} j" for op in ("+", "-", "*", "//", "%", "**", "&", "|", "^", "<<", ">>")),
    *(f"{name}(a, axis=1)" for name in ("sum", "prod", "mean", "max", "min", "all", "any", "var")),
    *(
        f"{name}(a, axis=-1)"
        for name in ("argmax", "argmin", "cumsum", "cumprod", "sort", "argsort")
    ),
    *"""arccosh(b + 1); b ** a; 2 ** a; -a; ~i; gcd(i, j); (a > 0) & ~(a > 1); 1 - a
    clip(a, -1, b); clip(i, None, 3); round(a, 2); where(a > 0, a, b); isclose(a, b, atol=1)
    np.exp(a) * np.pi; a.astype(float64); a.view(int32); a.sum(); a.max(axis=(0, 2), keepdims=True)
    sum(a, axis=()); std(a, axis=0, ddof=1); argmax(a); argmax(a, 1, keepdims=True); a / a.shape[-1]
    a * a.ndim + a.size + len(a); a @ m; m.T @ a.mT; m[0] @ m[1]; a @ m[:, 0]; i @ j; m[:, 0] @ m
    reshape(a, (-1, 2)); a.reshape(4, 6); reshape(a, a.shape[:1] + (-1,)); a.flatten(); a.T
    expand_dims(a, (0, -1)); squeeze(b); squeeze(b, 1); transpose(a, (1, 2, 0)); swapaxes(a, 0, -1)
    moveaxis(a, 0, -1); flip(a, 1); broadcast_to(b, a.shape); tile(b, (2, 1, 3)); repeat(a, 2, 1)
    repeat(a, (1, 0, 2), 1); concatenate([a, a * 2], axis=1); stack([b, b], -1); split(a, 2, -1)[1]
    split(a, (1, 2), 1)[2]; a[1:, ..., None, ::-2]; a[0, -1]; a[1, 2, 3]; a[:, 5:]; m[j]; take(a, j)
    take(a, j, axis=2); take(a, (0, -1), 1); take(a, i, 1, mode='clip'); take(a, i, 1, mode='wrap')
    take_along_axis(a, i % 4, 2); pad(a, 1); pad(m, ((0, 1), (2, 0)), constant_values=7); tril(m)
    pad(m, (1, 2), mode='reflect'); triu(a, 1); zeros_like(a); ones_like(i); full_like(a, 3)
    zeros((2, 3), int8); full(b.shape, 1.5, float16); arange(2, 9, 3); array(a.shape, int32)
    arange(a.shape[1], dtype=float32); z * z + z / 2; abs(z); z.real; imag(z); conj(z); z == z
    logsumexp(a, 1); count_nonzero(i, 0); nan_to_num(log(floor(a))); outer(b, m)
    sum(i, 0, dtype=int64); reshape(a, shape(a)[::-1]) * ndim(a) * size(a)
    exp(z); z.sum(); sum(a, axis=tuple(range(1, a.ndim))); a * (2 if a.shape[0] == 2 else 3)
    """.replace("\n", ";").split(";"),
]
# What numpy spells differently, or lacks.
TRANSLATED = {
    "rsqrt(b)": "1 / sqrt(b)",
    "cummax(a, 1)": "stack([a[:, : n + 1].max(1) for n in range(3)], 1)",
    "cummin(i, -1)": "stack([i[..., : n + 1].min(-1) for n in range(4)], -1)",
    "sort(a, 1, descending=True)": "-sort(-a, 1)",
    "topk(i // 4, 3)[1]": "argsort(-(i // 4), kind='stable')[..., :3]",
    "topk(a, 2, axis=1, largest=False)[0]": "sort(a, 1)[:, :2]",
    "sigmoid(a)": "expit(a)",
    "silu(a)": "a * expit(a)",
    "gelu(a)": "a * (1 + erf(a * 0.5**0.5)) / 2",
    "gelu(a, approximate='tanh')": "a * (1 + tanh((2 / pi) ** 0.5 * (a + 0.044715 * a**3))) / 2",
    "relu(a)": "a * (a > 0)",
    "softmax(a)": "softmax(a, -1)",
    "fma(a, b, 2)": "a * b + 2",
    "trunc_divide(i, j)": "trunc(i / j).astype(int32)",
    "complex(a, b)": "(a + 1j * b).astype(complex64)",
    "sum(i, axis=[0, -3])": "i.sum(0, int32)",
    "a * where(a > 0, 1, 0.5)": "where(a > 0, a, a / 2)",
    "cast(where(a > 0, 1.5, -2.5), int8)": "where(a > 0, 1, -2).astype(int8)",
    "max(0, a) + min(2, 3)": "maximum(a, 0) + 2",
    "full([2, 2], 3) + a[0, 0, 0]": "full((2, 2), 3 + a[0, 0, 0])",
    "split(a, sizes=[1, -1], axis=2)[1]": "a[:, :, 1:]",
    "slice(a, [1, 1], size=[1, -1])": "a[1:2, 1:]",
    "slice(a, [-1], [-99], [-2], axis=[2])": "a[:, :, ::-2]",
    "strided_slice(a, [1, 0, 0], [0, 0, 3], [1, 1, 2], 0, 0, 2, 0, 1)": "a[1, ..., 0:3:2]",
    "strided_slice(a, [0, 1], [0, 1], [1, 1], end_mask=2, new_axis_mask=1)": "a[None, 1:]",
    "pad(a, (0, 2), axis=-1)": "pad(a, ((0, 0), (0, 0), (0, 2)))",
    "broadcast_to(b, [2, -1, 4])": "broadcast_to(b, (2, 3, 4))",
    "take(a, i % 3, 1, batch_dims=1)": "stack([a[n][i[n] % 3] for n in (0, 1)])",
    "take(j, i, 0, mode='zero')": "where((i >= -4) & (i < 4), j[i % 4], 0)",
    "convert(a, int8, rounding='Floor')": "floor(a).astype(int8)",
    "a * sqrt(2 / pi) + float16.max": "a * float32(sqrt(2 / pi)) + 65504",
    "a * 0 + float16.eps * (bfloat16.tiny * 2.0**126)": "a * 0 + finfo(float16).eps",
    "floor(i)": "i",  # numpy 2.0 gives floats
    "i * 0 + iinfo(i.dtype).min": "full(i.shape, -2**31, int32)",
}
CASES = {text.strip(): text.strip() for text in AS_IN_NUMPY if text.strip()} | TRANSLATED


@pytest.mark.parametrize("expression", CASES)
def test_agrees_with_numpy(expression):
    with np.errstate(all="ignore"):
        expected = np.asarray(eval(CASES[expression], dict(NUMPY)))
    used = {name: ARRAYS[name] for name in ARRAYS if re.search(rf"\b{name}\b", expression)}
    dtypes = {name: array.dtype.name for name, array in (used or ARRAYS).items()}
    device = device_for(declare(f"y = {expression}", dtypes, {"y": expected.dtype.name}))
    inputs = list((used or ARRAYS).values())

    result = np.asarray(device.run("Op", *inputs))
    np.testing.assert_allclose(result, expected, rtol=1e-5, atol=1e-6, strict=True)
    assert not any(np.shares_memory(result, array) for array in inputs)

    # With less known, inference may say less, but never anything else.
    assert device.infer("Op", *[(it.dtype, it.shape) for it in inputs]).shape == expected.shape
    for hidden in (0, 1, 2, None):
        shapes = [
            (-2,)
            if hidden is None
            else [-1 if at == hidden else n for at, n in enumerate(it.shape)]
            for it in inputs
        ]
        shape = device.infer("Op", *zip(dtypes.values(), shapes, strict=True)).shape
        if shape != (-2,):
            assert all(n in (-1, size) for n, size in zip(shape, expected.shape, strict=True))


def test_the_reference_page_names_every_function():
    page = (Path(__file__).parents[3] / "docs" / "compute.md").read_text()
    assert set(FUNCTIONS) <= set(re.findall(r"\w+", page))


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize("op", ["+", "-", "*", "/"])
def test_narrow_floats_round_once_for_each_operation(dtype, op):
    a, b = RNG.uniform(0.5, 100, (2, 4000)).astype(dtype)
    exact = eval(f"a {op} b", {"a": a.astype(np.float64), "b": b.astype(np.float64)})
    result = evaluate(f"a {op} b", np.dtype(dtype).name, a=a, b=b)
    assert np.array_equal(np.asarray(result), exact.astype(dtype))


def test_topk_puts_nan_first_and_keeps_the_order_of_equals():
    x = np.float16([0.0, 1, np.nan, -0.0, 1, np.inf, np.nan, 0.0])
    assert values(evaluate("topk(x, 7)[1]", "int64", x=x)) == [2, 6, 5, 1, 4, 0, 3]
    assert values(evaluate("topk(x, 7, largest=False)[1]", "int64", x=x)) == [0, 3, 7, 1, 4, 5, 2]
    with pytest.raises(InputError, match="does not fit"):
        evaluate("topk(x, 9)[1]", "int64", x=x)


def test_a_float16_sum_is_accumulated_in_float32():
    assert values(evaluate("sum(x, axis=0)", "float16", x=np.ones((4096, 2), "f2"))) == [4096] * 2


def test_a_long_sum_across_rows_stays_accurate():
    x = np.full((1_000_003, 2), 0.1, np.float32)
    assert values(evaluate("sum(x, axis=0)", "float32", x=x)) == pytest.approx(
        [100_000.3] * 2, 1e-5
    )


def test_overflow_follows_the_chips_mode():
    x = np.array([60000, -60000, np.nan], np.float16)
    assert str(values(evaluate("x + x", "float16", x=x))) == "[inf, -inf, nan]"
    assert values(evaluate("x + x", "float16", overflow="saturate", x=x)) == [65504, -65504, 0]
    assert values(evaluate("x + x", "float16", "ascend310p", x=x)) == [65504, -65504, 0]
    assert values(evaluate("x * x", "float32", "ascend310p", x=np.float32(1e30))) == math.inf


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("a + a", [0, -2, 14, -14]),
        ("a // b", [-128, 0, -4, 3]),
        ("a % b", [0, 0, -1, -1]),
        ("trunc_divide(a, b)", [-128, 0, -3, 3]),
        ("a ** b", [0, 1, 0, 0]),
        ("b ** (b - 2)", [-1, 0, 0, 0]),
        ("a << 9", [0, 0, 0, 0]),
    ],
)
def test_integer_corners(expression, expected):
    a, b = np.array([[-128, 127, 7, -7], [-1, 0, -2, -2]], np.int8)
    assert values(evaluate(expression, "int8", a=a, b=b)) == expected


def test_int4_wraps():
    assert values(evaluate("x + 1", "int4", x=np.array([7, -8], ml_dtypes.int4))) == [-8, -7]


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize("length", [1, 70_000])
def test_subnormals_are_flushed_only_where_the_chip_does(dtype, length):
    kind = getattr(ml_dtypes, dtype, dtype)
    normal = float(ml_dtypes.finfo(kind).smallest_normal)
    least = float(ml_dtypes.finfo(kind).smallest_subnormal)

    def last(expression, chip, value):
        x = np.array([0] * (length - 1) + [value]).astype(kind)
        return float(np.asarray(evaluate(expression, dtype, chip, x=x))[-1])

    for tiny in (least, normal / 2, normal - least):
        assert last("sqrt(x)", "ascend950", tiny) == 0 < last("sqrt(x)", "ascend910b", tiny)
    assert (
        last("1 / x", "ascend950", -normal / 2) == last("log(x)", "ascend950", least) == -math.inf
    )
    assert last("x / 2", "ascend950", normal) == 0 < last("x / 2", "ascend910b", normal)
    assert last("exp(x)", "ascend950", math.log(normal / 4)) == 0
    assert last("x / 1", "ascend950", normal) == normal
    assert last("x * 1", "ascend950", least) == least


def test_flushing_in_place():
    divide = kernel("divide", DTYPES["float32"], Device("ascend950").chip)
    a = np.float32([1e-39, 6])
    assert divide(a, np.float32([1, 3]), out=a).tolist() == a.tolist() == [0, 2]


def test_fma_rounds_once():
    def nearest(exact):
        guess = np.float32(float(exact))
        around = [guess, *(np.nextafter(guess, np.float32(to)) for to in (-np.inf, np.inf))]
        return min(around, key=lambda v: (abs(Fraction(float(v)) - exact), v.view("u4") & 1))

    # Products on a float32 tie, with addends too small for float64 to keep.
    factors = np.float32([1 + 2**-12, 1 + 3 * 2**-12, 3, 1 + 2**-23, -0.1])
    a, b, c = np.float32(list(itertools.product(factors, factors, [2**-70, -(2**-70), 0, -1]))).T
    exact = [Fraction(p) * Fraction(q) + Fraction(r) for p, q, r in np.c_[a, b, c].tolist()]
    assert values(evaluate("fma(a, b, c)", "float32", a=a, b=b, c=c)) == list(map(nearest, exact))
    big = np.float32([3e38])  # the product alone would overflow
    assert values(evaluate("fma(a, 2, -a)", "float32", a=big)) == big.tolist()


def test_complex32_arithmetic():
    halves = np.array([3, 4, 0, -2], np.float16)
    z = Tensor.from_bits(halves.view(np.uint32), "complex32")
    assert values(evaluate("z * z + 1", "complex32", z=z)) == [-6 + 24j, -3]
    assert values(evaluate("abs(z) + imag(z)", "float16", z=z)) == [9, 0]


def test_movement_keeps_codes():
    x = Tensor.from_bits(np.arange(256, dtype=np.uint8).reshape(16, 16), "float8_e5m2")
    moved = evaluate("pad(x.T, (0, 1), constant_values=1, axis=0)", "float8_e5m2", x=x)
    assert np.array_equal(moved.bits, np.vstack([x.bits.T, np.full(16, 0x3C)]))


def test_reductions_over_nothing():
    x = np.zeros((0, 1), np.float32)
    results = [
        values(evaluate(f"{f}(x, 0)", "float32", x=x)) for f in ("sum", "prod", "max", "mean")
    ]
    assert str(results) == "[[0.0], [1.0], [-inf], [nan]]"
    with pytest.raises(InputError, match="empty axis"):
        evaluate("argmax(x, 0)", "int64", x=x)
