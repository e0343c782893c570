"""What the calls compute, against plain numpy."""

import ml_dtypes
import numpy as np
import pytest
from scipy import special

import opsmith
from support.kernel import clean_output, run, run_tile

RANDOM = np.random.default_rng(6)
X = RANDOM.uniform(0.1, 0.9, 128).astype(np.float32)
A, B = X[:64], X[64:]
INTS = RANDOM.integers(-999, 999, 128).astype(np.int16)


def check_rows(folder, cases, x, width=64, chip="ascend910b", **tolerance):
    """Runs all the cases in one kernel. Each writes `r` from `a` and `b`, the halves of x."""
    lines = [
        f"{{ auto a = x, b = x[{x.size // 2}], r = y[{width * row}]; {case}; }}"
        for row, case in enumerate(cases)
    ]
    y = clean_output(run_tile(folder, "\n".join(lines), x, chip, size=width * len(cases)))
    for (case, expected), row in zip(cases.items(), y.reshape(-1, width), strict=True):
        expected = np.asarray(expected, x.dtype)
        np.testing.assert_allclose(row[: expected.size], expected, err_msg=case, **tolerance)


def test_correctly_rounded_calls_are_exact(tmp_path):
    fused = A.astype(np.float64) * B
    cases = {
        "Add(r, a, b, 64)": A + B,
        "Sub(r, a, b, 64)": A - B,
        "Mul(r, a, b, 64)": A * B,
        "Div(r, a, b, 64)": A / B,
        "Max(r, a, b, 64)": np.maximum(A, B),
        "Min(r, a, b, 64)": np.minimum(A, B),
        "Adds(r, a, -0.5f, 64); Abs(r, r, 64)": abs(A - 0.5),
        "Muls(r, a, 3.0f, 64)": A * 3,
        "Maxs(r, a, 0.5f, 64)": np.maximum(A, 0.5),
        "Mins(r, a, 0.5f, 64)": np.minimum(A, 0.5),
        "Sqrt(r, a, 64)": np.sqrt(A),
        "Sub(r, a, b, 64); Relu(r, r, 64)": np.maximum(A - B, 0),
        "SubRelu(r, a, b, 64)": np.maximum(A - B, 0),
        "Sub(r, a, b, 64); LeakyRelu(r, r, 0.25f, 64)": np.where(A < B, (A - B) / 4, A - B),
        "Duplicate(r, 7.0f, 64); Axpy(r, a, 3.0f, 64)": A.astype(np.float64) * 3 + 7,
        "DataCopy(r, a, 64); MulAddDst(r, a, b, 64)": fused + A,
        "DataCopy(r, b, 64); FusedMulAdd(r, a, b, 64)": fused + B,
        "Muls(r, a, 9.0f, 64); Cast(r, r, RoundMode::CAST_CEIL, 64)": np.ceil(A * 9),
        "Muls(t, a, 9.0f, 64); Floor(r, t, 64)": np.floor(A * 9),
        "Muls(t, a, -9.0f, 64); Trunc(r, t, 64)": np.trunc(A * -9),
        "Muls(t, a, 9.0f, 64); Round(r, t, 64)": np.rint(A * 9),
        "Sub(t, a, b, 64); Sign(r, t, 64)": np.sign(A - B),
        "ClampMax(r, a, 0.5f, 64)": np.minimum(A, 0.5),
        "auto c = a; c.SetSize(b.GetSize()); Fmod(r, c, b, 64)": np.fmod(A, B),
    }
    check_rows(tmp_path, cases, X, rtol=0)


def test_functions_are_within_an_ulp_or_two(tmp_path):
    a, b = A.astype(np.float64), B.astype(np.float64)
    functions = {
        "Exp": np.exp,
        "Ln": np.log,
        "Log": np.log,
        "Log2": np.log2,
        "Log10": np.log10,
        "Sin": np.sin,
        "Cos": np.cos,
        "Tan": np.tan,
        "Sinh": np.sinh,
        "Cosh": np.cosh,
        "Asin": np.arcsin,
        "Acos": np.arccos,
        "Atan": np.arctan,
        "Tanh": np.tanh,
        "Asinh": np.arcsinh,
        "Atanh": np.arctanh,
        "Erf": special.erf,
        "Erfc": special.erfc,
        "Lgamma": special.gammaln,
        "Digamma": special.psi,
        "Sigmoid": special.expit,
        "Reciprocal": np.reciprocal,
        "Rsqrt": lambda x: x**-0.5,
        "Silu": lambda x: x * special.expit(x),
        "Gelu": lambda x: x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))),
    }
    cases = {f"{name}(r, a, 64)": function(a) for name, function in functions.items()}
    cases |= {
        "Power(r, a, b, spare.Get<uint8_t>(), 64)": a**b,
        "Power<float, false>(r, a, 3.0f, 64)": a**3,
        "Power(r, 3.0f, a, 64)": 3**a,
        "a.SetSize(64); Sin(r, a)": np.sin(a),
    }
    check_rows(tmp_path, cases, X, rtol=5e-7)


def test_integer_calls(tmp_path):
    a, b = INTS[:64], INTS[64:]
    cases = {
        "Mul(r, a, b, 64)": a * b,
        "And(r, a, b, 64)": a & b,
        "Or(r, a, b, 64)": a | b,
        "Xor(r, a, b, 64)": a ^ b,
        "Not(r, a, 64)": ~a,
        "ShiftLeft(r, a, int16_t(3), 64)": a << 3,
        "ShiftRight(r, a, int16_t(3), 64)": a >> 3,
        "CreateVecIndex(r, int16_t(-5), 64)": np.arange(64) - 5,
        "ArithProgression<int16_t>(r, 7, -2, 64)": 7 - 2 * np.arange(64),
    }
    check_rows(tmp_path, cases, INTS, rtol=0)


def test_compare_and_select(tmp_path):
    tests = {"LT": A < B, "GT": A > B, "EQ": A == B, "LE": A <= B, "GE": A >= B, "NE": A != B}
    select = "Select(r, spare.Get<uint8_t>(), a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64)"
    cases = {
        f"Compare(spare.Get<uint8_t>(), a, b, CMPMODE::{mode}, 64); {select}": np.where(it, A, B)
        for mode, it in tests.items()
    }
    in_register = "Select<X, SELMODE::VSEL_CMPMASK_SPR>(r, a, b, 1, {})"
    cases[f"Compare(a, b, CMPMODE::LT, 64, {{}}); {in_register}"] = np.minimum(A, B)
    check_rows(tmp_path, cases, X, rtol=0)
    lines = "CompareScalar(y, x, 0.5f, CMPMODE::LT, 128);"
    bits = clean_output(run_tile(tmp_path, lines, X, to="uint8", size=16))
    assert np.array_equal(bits, np.packbits(X < 0.5, bitorder="little"))


def test_masks_repeats_and_strides(tmp_path):
    zero, lane = "Duplicate(r, 0.0f, 64); ", np.arange(64)
    cases = {
        zero + "Abs(r, a, 10, 1, {})": np.where(lane < 10, A, 0),
        zero + "uint64_t odd[] = {0xAAAAAAAAAAAAAAAA, 0}; Add(r, a, b, odd, 1, {})": (
            np.where(lane % 2, A + B, 0)
        ),
        "Abs(r, x, 64, 1, {1, 2, 8, 8})": X.reshape(8, 16)[:, :8].ravel(),
        "Mul(r, a, b, 64, 1, {1, 1, 0, 8, 8, 8})": A * np.tile(B[:8], 8),
        zero + "Add(r, x, r, 64, 2, {1, 1, 1, 0, 8, 0})": B + A,
        "Copy(r, a, 16, 4, {1, 1, 2, 0})": np.tile(A[:16], 4),
        zero + "SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(37); "
        "Muls<float, false>(r, a, 2, MASK_PLACEHOLDER, 1, {}); SetMaskNorm(); ResetMask()": (
            np.where(lane < 37, A * 2, 0)
        ),
    }
    check_rows(tmp_path, cases, X, rtol=0)


def test_rearrangements(tmp_path):
    offsets = "auto at = spare.Get<int32_t>(); ArithProgression(at, 252, -4, 64); "
    cases = {
        offsets + "Gather(r, a, at.ReinterpretCast<uint32_t>(), 256, 64)": B[::-1],
        "uint64_t kept; GatherMask(r, x, 2, false, 0, {1, 2, 8, 0}, kept)": X[1::2],
        "auto bits = spare.Get<uint32_t>(); CompareScalar(spare.Get<uint8_t>(), a, 0.5f, "
        "CMPMODE::GT, 64); Duplicate(r, 0.0f, 64); uint64_t kept; GatherMask(r, a, bits, true, 64, "
        "{1, 1, 8, 8}, kept); Adds(r, r, float(kept), 64)": A[A > 0.5] + np.float32(sum(A > 0.5)),
        "Brcb(r, a, 1, {1, 8})": A[:8].repeat(8),
        "uint32_t to[] = {4, 16}, of[] = {4, 1}; Broadcast<X, 2, 1>(r, a, to, of)": (
            A[:4].repeat(16)
        ),
    }
    check_rows(tmp_path, cases, X, rtol=0)
    square = np.arange(256, dtype=np.int16)
    y = clean_output(run_tile(tmp_path, "Transpose(y, x);", square))
    assert np.array_equal(y, square.reshape(16, 16).T.ravel())


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_sort_is_descending_and_stable(tmp_path, dtype):
    x = np.round(A * 20).astype(dtype)
    lines = """
        auto indices = spare.Get<uint32_t>()[4096];
        CreateVecIndex(spare.Get<int32_t>()[4096], 0, 64);
        Sort<X, true>(t, x, indices, t, 2);
        Extract(x, y, t, 2);
    """
    y = clean_output(run_tile(tmp_path, lines, x, to="uint32"))
    assert y.tolist() == sorted(range(64), key=lambda index: -x[index])


def test_reductions(tmp_path):
    zero = "Duplicate(r, 0.0f, 64); "
    index = np.array([X[:100].argmax()], np.uint32).view(np.float32)[0]
    cases = {
        "ReduceSum(r, x, t, 100)": [X[:100].sum()],
        "ReduceSum(r, x, t, 10, 2, 8)": [A[:10].sum() + B[:10].sum()],
        "ReduceMax(r, x, t, 100, true)": [X[:100].max(), index],
        "ReduceMin(r[1], x, t, 100)": [0, X[:100].min()],
        "WholeReduceSum(r, x, 50, 2, 1, 1, 8)": [A[:50].sum(), B[:50].sum()],
        "WholeReduceMin(r, x, 64, 2, 2, 1, 8, ReduceOrder::ORDER_ONLY_VALUE)": [min(A), 0, min(B)],
        "BlockReduceMax(r, x, 2, 64, 1, 1, 8)": X.reshape(16, 8).max(1),
        "PairReduceSum(r, x, 2, 64, 1, 1, 8)": X.reshape(64, 2).sum(1),
        "uint32_t shape[] = {8, 13}; ReduceSum<X, Pattern::Reduce::RA>(r, x, shape, true)": (
            X.reshape(8, 16)[:, :13].sum(0)
        ),
        "Mean(r, x, {8, 16, 13})": X.reshape(8, 16)[:, :13].mean(1),
    }
    check_rows(tmp_path, {zero + case: it for case, it in cases.items()}, X, rtol=1e-6)


@pytest.mark.parametrize(("chip", "total"), [("ascend910b", 2048), ("ascend950", 2050)])
def test_reduce_sum_adds_in_its_own_dtype_and_the_chips_order(tmp_path, chip, total):
    x = np.zeros(512, np.float16)
    x[::128] = 2048, 0, 1, 1  # one for each repeat; in float16, 2048 + 1 is 2048
    assert clean_output(run_tile(tmp_path, "ReduceSum(y, x, t, n);", x, chip, size=1)) == total


def test_cast_roundings(tmp_path):
    x = np.resize(np.array([0.49999997, 2.5, -2.5, 3.5, np.nan, 1e20, -1e20], np.float32), 8)
    modes = "RINT", "ROUND", "FLOOR", "CEIL", "TRUNC"
    lines = [f"Cast(y[{8 * row}], x, RoundMode::CAST_{it}, 8);" for row, it in enumerate(modes)]
    y = clean_output(run_tile(tmp_path, "\n".join(lines), x, to="int32", size=40)).reshape(5, 8)
    rounded = [[0, 2, -2, 4], [0, 3, -3, 4], [0, 2, -3, 3], [1, 3, -2, 4], [0, 2, -2, 3]]
    assert y[:, :4].tolist() == rounded
    assert (y[:, 4:7] == [0, 2**31 - 1, -(2**31)]).all()


@pytest.mark.parametrize(
    ("source", "target", "mode"),
    [
        ("float32", "float8_e4m3fn", "RINT"),
        ("float8_e5m2", "float32", "NONE"),
        ("float16", "hifloat8", "ROUND"),
        ("bfloat16", "float4_e2m1", "RINT"),
        ("float4_e1m2", "bfloat16", "NONE"),
    ],
)
def test_narrow_casts_give_the_bits_of_the_cast_operator(tmp_path, source, target, mode):
    values = np.random.default_rng(1).normal(size=333) * 2.0 ** np.resize(np.arange(-9, 12), 333)
    x = opsmith.convert(values, source)
    lines = f"Cast(y, x, RoundMode::CAST_{mode}, n);"
    result = run_tile(tmp_path, lines, x, "ascend950", to=target)
    clean_output(result)
    expected = opsmith.Device("ascend950").run("Cast", x, dst_type=target)
    assert np.array_equal(result.outputs[0].bits, expected.bits)


def test_int4_is_packed_low_nibble_first(tmp_path):
    x = np.arange(-9, 9, dtype=np.float16)
    lines = "Cast(y.ReinterpretCast<int4b_t>(), x, RoundMode::CAST_RINT, n);"
    nibbles = np.clip(x, -8, 7).astype(np.int8).view(np.uint8) & 15
    y = clean_output(run_tile(tmp_path, lines, x, to="uint8", size=9))
    assert np.array_equal(y, nibbles[::2] | nibbles[1::2] << 4)


@pytest.mark.parametrize(("name", "dtype"), [("float16", np.float16), ("bfloat16", None)])
def test_scalars_convert_as_numpy_does(tmp_path, name, dtype):
    dtype = dtype or ml_dtypes.bfloat16
    with np.errstate(all="ignore"):
        exact = np.arange(1 << 16, dtype=np.uint16).view(dtype).astype(np.float32)
        ties = exact[:-1] / 2 + exact[1:] / 2
        x = np.concatenate([exact, ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf)])
        expected = x.astype(dtype).astype(np.float32)
    narrow = "half" if name == "float16" else "bfloat16_t"
    body = f"for (uint32_t i = 0; i < n; ++i) yGm.SetValue(i, float({narrow}(xGm.GetValue(i))));"
    assert np.array_equal(clean_output(run(tmp_path, body, x)), expected, equal_nan=True)


def test_scalar_and_vector_calls_take_effect_in_order(tmp_path):
    lines = """
        for (int i = 63; i >= 0; --i) Duplicate(y, x.GetValue(i), i + 1);
        Add(y, y, x[64], 64);
        PipeBarrier<PIPE_ALL>();
        x.SetValue(64, 0);
        y.SetValue(1, y.GetValue(0));
    """
    y = clean_output(run_tile(tmp_path, lines, X, size=64))
    assert np.array_equal(y, (A + B)[[0, 0, *range(2, 64)]])


def test_padding_values_and_gaps(tmp_path):
    body = """
        pipe.InitBuffer(spare, 256);
        auto rows = spare.Get<float>();
        DataCopyPad(rows, xGm, {2, 12, 8, 0, 0}, {true, 1, 2, -1});
        DataCopy(rows[16], xGm, {2, 1, 1, 0});
        PipeBarrier<PIPE_ALL>();
        DataCopy(yGm, rows, 32);
    """
    y = clean_output(run(tmp_path, body, X, size=32))
    assert y.tolist() == [-1, *X[:3], *[-1] * 5, *X[5:8], *[-1] * 4, *X[:8], *X[16:24]]


@pytest.mark.parametrize(("name", "reduce"), [("Add", np.sum), ("Max", np.max)])
def test_atomics_let_cores_share_an_output(tmp_path, name, reduce):
    body = f"""
        pipe.InitBuffer(spare, 32);
        if (core == 0) InitGlobalMemory(yGm, 8, 0);
        DataCopy(spare.Get<X>(), xGm[core * 8], 8);
        SyncAll();
        SetAtomic{name}<X>();
        DataCopy(yGm, spare.Get<X>(), 8);
        SetAtomicNone();
    """
    x = abs(INTS).astype(np.int32)
    y = clean_output(run(tmp_path, body, x, blocks=16, size=8))
    assert np.array_equal(y, reduce(x.reshape(16, 8), axis=0))


def test_pools_reset_and_static_tensors_share_the_unified_buffer(tmp_path):
    body = """
        TBufPool<TPosition::VECCALC> pool;
        pipe.InitBufPool(pool, 150000);
        for (int round = 0; round < 2; ++round) {
            pool.InitBuffer(spare, 140000);
            DataCopy(spare.Get<float>(), xGm[round * 64], 64);
            pool.Reset();
        }
        DataCopy(yGm, LocalTensor<float>(TPosition::VECOUT, 0, 64), 64);
    """
    assert np.array_equal(clean_output(run(tmp_path, body, X, size=64)), B)
