"""A thread's mathematics and conversions, against numpy and scipy in float64."""

import numpy as np
import pytest
from scipy import special

import opsmith
from support.kernel import clean_output
from support.simt import run_cases

THREADS = 256
EDGES = [0, -0.0, 0.5, -0.5, 1, 1.5, 2.5, -2.5, 1e-40, 30, 65519, 65520, -7e4, 3e9, np.inf, np.nan]
RANDOM = np.random.default_rng(0).normal(0, [[0.5], [4]], (2, (THREADS - len(EDGES)) // 2))
X = np.array([*EDGES, *RANDOM.flat], np.float32)
A, B = X.astype(float), X[::-1].astype(float)


def half(values):
    return values.astype(np.float16).astype(float)


def narrowed(dtype, **modes):
    return lambda a: np.asarray(opsmith.convert(opsmith.convert(X, dtype, **modes), "float32"))


def whole(values, dtype):
    return np.clip(np.nan_to_num(values), np.iinfo(dtype).min, np.iinfo(dtype).max)


SAME_NAMES = "sqrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh cbrt floor ceil"
EXACT = {
    **{f"{name}f(a)": getattr(np, name) for name in SAME_NAMES.split()},
    **{
        f"Simt::A{name}(a)": getattr(np, f"arc{name}")
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    "__floorf(a)": np.floor,
    "roundf(a)": lambda a: np.trunc(a + np.copysign(0.5, a)),
    "powf(a, b)": lambda a: a**B,
    "atan2f(a, b)": lambda a: np.arctan2(a, B),
    "Simt::Mod(a, b)": lambda a: np.fmod(a, B),
    "fmaxf(a, b)": lambda a: np.fmax(a, B),
    "Simt::Min(a, b)": lambda a: np.fmin(a, B),
    "fmaf(a, b, 1)": lambda a: a * B + 1,
    "norm3df(a, b, 2)": lambda a: np.hypot(np.hypot(a, B), 2),
    "modff(a, &b)": lambda a: np.modf(a)[0],
    "isnan(a) + 2 * Simt::IsInf(a) + 4 * signbit(a)": lambda a: (
        np.isnan(a) + 2 * np.isinf(a) + 4 * np.signbit(a)
    ),
    "hexp(half(a))": lambda a: half(np.exp(half(a)).astype("f")),
    "h2sqrt(make_half2(b, a)).y": lambda a: half(np.sqrt(half(a))),
    "(make_half2(a, 0) * make_half2(b, 0)).x": lambda a: half(half(a) * half(B)),
    "__hmax(half(a), half(b))": lambda a: np.fmax(half(a), half(B)),
    "__hmin_nan(half(a), half(b))": lambda a: np.minimum(half(a), half(B)),
    "__hltux2_mask(make_half2(a, 1), make_half2(b, 0))": lambda a: 0xFFFF * ~(half(a) >= half(B)),
    "__hcmadd(make_half2(1, 2), make_half2(3, 4), make_half2(5, 6)).y": lambda a: 16,
    "__half2float(__float2half(a))": half,
    "__float2half_rn_sat(a)": lambda a: half(np.clip(np.nan_to_num(a), -65504, 65504)),
    "__float2half_rd(a)": narrowed("float16", rounding="floor"),
    "__float22bfloat162_ru(make_float2(b, a)).y": narrowed("bfloat16", rounding="ceil"),
    "Simt::Cast<bfloat16_t, float, RoundMode::CAST_ZERO>(a)": narrowed(
        "bfloat16", rounding="trunc"
    ),
    "__hif822float2(__float22hif82_rna(make_float2(a, b))).x": narrowed(
        "hifloat8", rounding="round"
    ),
    "FromE5m2(__asc_cvt_float2_to_fp8x2({b, a}, __ASC_NOSAT, __ASC_E5M2))": narrowed("float8_e5m2"),
    "__float2int_rn(a)": lambda a: whole(np.rint(a), np.int32),
    "__float2uint_ru(a)": lambda a: whole(np.ceil(a), np.uint32),
    "__half2ll_rd(a)": lambda a: whole(np.floor(half(a)), np.int64),
    "__float2ull_rz(a)": lambda a: whole(np.trunc(a), np.uint64),
    "__half2half_rz(a)": lambda a: np.trunc(half(a)),
    "__ull2float_ru((1ULL << 63) + t)": lambda a: 2.0**63 + 2.0**40 * (np.arange(THREADS) > 0),
    "__uint2half_rz(4096 + t)": lambda a: 4096 + np.arange(THREADS) // 4 * 4,
}
CLOSE = {
    "erff(a)": special.erf,
    "erfcf(a)": special.erfc,
    "erfinvf(a)": special.erfinv,
    "erfcinvf(a)": special.erfcinv,
    "erfcxf(a)": special.erfcx,
    "normcdff(a)": special.ndtr,
    "normcdfinvf(a)": special.ndtri,
    "lgammaf(a)": special.gammaln,
    "exp10f(a)": special.exp10,
    "rsqrtf(a)": lambda a: a**-0.5 * np.copysign(1, a),
    "sinpif(c)": lambda a: special.sindg(180 * np.fmin(a, 60)),
    "cospif(c)": lambda a: special.cosdg(180 * np.fmin(a, 60)),
    "cyl_bessel_i0f(c)": lambda a: special.i0(np.fmin(a, 60)),
    "Simt::CylBesselI1(c)": lambda a: special.i1(np.fmin(a, 60)),
    "j1f(c)": lambda a: special.j1(np.fmin(a, 60)),
    "ynf(2, fabsf(c))": lambda a: special.yn(2, abs(np.fmin(a, 60))),
}
PRELUDE = """
inline float FromE5m2(uint16_t codes) { return __e5m2x22float2(*(float8_e5m2x2_t*)&codes).y; }
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    calls = [*EXACT, *CLOSE]
    cases = [f"float a = x[t], b = x[255 - t], c = fminf(a, 60); y[t] = {it};" for it in calls]
    report = run_cases(tmp_path_factory.mktemp("mathematics"), cases, X, THREADS, prelude=PRELUDE)
    return dict(zip(calls, clean_output(report).reshape(-1, THREADS), strict=True))


def expected(function):
    with np.errstate(all="ignore"):
        return np.broadcast_to(function(A), THREADS).astype(np.float32)


@pytest.mark.parametrize("call", EXACT)
def test_a_function_is_the_true_one_rounded_once(results, call):
    np.testing.assert_array_equal(results[call], expected(EXACT[call]))


@pytest.mark.parametrize("call", CLOSE)
def test_a_special_function_agrees_with_scipy(results, call):
    np.testing.assert_allclose(results[call], expected(CLOSE[call]), rtol=2e-7)


@pytest.mark.parametrize("name", ["Exp", "Log", "Sqrt", "Tanh", "Sin", "Erf"])
def test_a_function_gives_the_bits_of_run(results, name):
    is_normal = (X == 0) | ~(abs(X) < np.finfo("f").tiny)
    wanted = np.asarray(opsmith.Device("ascend950").run(name, X))
    np.testing.assert_array_equal(results[f"{name.lower()}f(a)"][is_normal], wanted[is_normal])
