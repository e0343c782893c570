"""The basic vector calls beyond plain arithmetic, against numpy."""

import numpy as np
import pytest

from support.kernel import clean_output, run
from support.library_calls import check_calls

f16, f32 = np.float16, np.float32
RANDOM = np.random.default_rng(15)
A, B = RANDOM.uniform(-2, 2, (2, 128)).astype(f32)
H, G = (RANDOM.integers(-40, 40, (2, 256)) / 4).astype(f16)
M, N = RANDOM.integers(-3000, 3000, (2, 128)).astype(np.int16)
P, Q = RANDOM.integers(-(2**31), 2**31, (2, 64)).astype(np.int32)
ORDER = RANDOM.permutation(64)
BLOCKS = RANDOM.permutation(16)
INPUTS = {"a": A, "b": B, "h": H, "g": G, "m": M, "k": N, "p": P, "q": Q}
INPUTS |= {"at": (4 * ORDER).astype(np.uint32), "blocks": (32 * BLOCKS).astype(np.uint32)}
INPUTS |= {"small": np.arange(-32, 32, dtype=np.int32), "index": np.arange(128, dtype=np.uint32)}

SCRATCH = "auto f = w.ReinterpretCast<float>();"
ROWS = "LocalTensor<half> to[16], of[16]; for (int i = 0; i < 16; ++i) "
RANKED = np.argsort(-A, kind="stable")
MERGE = (
    f"{SCRATCH} Sort32(f, a, index, 4); uint16_t lengths[] = {{32, 32, 32, 32}};"
    "MrgSortSrcList<float> lists(f, f[64], f[128], f[192]);"
)
EXHAUSTED = max(A[:32].min(), A[32:64].min())  # the last score of the list that runs out first


def bits(truths):
    return np.packbits(truths, bitorder="little")


def as_int8(values):
    return np.clip(np.rint(values), -128, 127).astype(np.int8)


def interpolated():
    terms = H.reshape(16, 16)[BLOCKS].reshape(2, 128)
    return terms[0] * G[0] + terms[1] * G[1]


ON_BOTH = {
    "r = a + b; s = a - b; u = a * b; v = a / b": (A + B, A - B, A * B, A / B),
    "r = m & k; s = m | k": (M & N, M | N),
    "r = a < b; s = a >= b; u = a != a": (bits(A < B), bits(A >= B), bits(A != A)),
    "AddRelu(r, a, b, 128)": np.maximum(A + B, 0),
    "AddReluCast(r, a, b, 128)": np.maximum(A + B, 0).astype(f16),
    "SubReluCast(r, h, g, 128, 2, {1, 1, 1, 4, 8, 8})": as_int8(np.maximum(H - G, 0)),
    "MulCast(r, h, g, 256)": as_int8(H * G),
    "DataCopy(r, b, 128); MulAddRelu(r, a, b, 128)": np.maximum(A * B + B, 0),
    "SetDeqScale(half(0.25)); AddDeqRelu(r, small, small, 64)": (
        np.maximum(np.arange(-32, 32) / 2, 0).astype(f16)
    ),
    "SetDeqScale(0.03125f, 3, true); CastDequant<int8_t, int16_t, false, false>(r, m, 16)": (
        np.concatenate([as_int8(np.rint(M[:16] / 32) + 3), np.zeros(16, np.int8)])
    ),
    "Gather(r, a, at, 32, 64)": A[8 + ORDER],
    "Gather(r, a, at, 0, 10, 1, 8)": A[ORDER[:10]],
    "Gatherb(r, a.ReinterpretCast<uint32_t>(), blocks, 2, {1, 8})": (
        A.view(np.uint32).reshape(16, 8)[BLOCKS]
    ),
    "BilinearInterpolation(r, h, blocks, g, 128, 2, false, 1, 128, 1, w)": interpolated(),
    "Copy(r, a, 8, 4, {1, 1, 1, 4})": A.reshape(4, 32)[:, :8],
    "CreateVecIndex(r, 5, 64, 2, 1, 8)": np.arange(5, 133, dtype=np.int32),
    "Transpose(r, h)": H.reshape(16, 16).T,
    "Transpose(r, a, w, {1, 4, 4, 8, TransposeType::TRANSPOSE_NCHW2NHWC})": A.reshape(4, 32).T,
    "Transpose(r, a, w, {2, 4, 2, 8, TransposeType::TRANSPOSE_NHWC2NCHW})": (
        A.reshape(2, 16, 4).transpose(0, 2, 1)
    ),
    ROWS + "to[i] = r[16 * i], of[i] = h[240 - 16 * i]; TransDataTo5HD(to, of, {})": (
        H.reshape(16, 16)[::-1].T
    ),
    "uint64_t to[16], of[16]; for (int i = 0; i < 16; ++i) to[i] = r[8 * i].GetPhyAddr(), "
    "of[i] = a[8 * i].GetPhyAddr(); TransDataTo5HD<float>(to, of, {})": A.reshape(16, 8).T,
    MERGE + "MrgSort(f[256], lists, {lengths, false, 15, 1}); Extract(r, s, f[256], 4)": (
        A[RANKED],
        RANKED.astype(np.uint32),
    ),
    MERGE + "MrgSort(f[256], lists, {lengths, true, 3, 1}); uint16_t c[4]; "
    "GetMrgSortResult(c[0], c[1], c[2], c[3]); for (int i = 0; i < 2; ++i) r.SetValue(i, c[i])": (
        (A[:64].reshape(2, 32) >= EXHAUSTED).sum(1).astype(np.int32)
    ),
    "RepeatReduceSum(r, h, 2, 128, 0, 1, 1, 8)": H.reshape(2, 128).sum(1),
    "ReduceRepeat<ReduceType::MAX>(r, a, 64, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE)": (
        A.reshape(2, 64).max(1)
    ),
    "ReduceDataBlock<ReduceType::MIN>(r, a, 64, 2, 1, 1, 8)": A.reshape(16, 8).min(1),
    "ReducePairElem<ReduceType::SUM>(r, a, 64, 2, 1, 1, 8)": A[::2] + A[1::2],
    SCRATCH + "ReduceSum(f, a, f[64], 2); r.SetValue(0, GetAccVal<float>())": A[:1] + A[1],
    "Compare(a, b, CMPMODE::LT, 64, {}); "
    "Select<float, SELMODE::VSEL_CMPMASK_SPR>(r, a, b, 1, {})": np.minimum(A, B)[:64],
    "NumericLimits<float>::Lowest(r, 8); s.SetValue(0, NumericLimits<half>::Min())": (
        np.full(8, np.finfo(f32).min),
        np.array([np.finfo(f16).tiny]),
    ),
    "r.SetValue(0, GetSFFValue<1>(40)); r.SetValue(1, GetBitCount<0>(7)); "
    "r.SetValue(2, CountLeadingZero(1)); r.SetValue(3, Std::get<1>(Std::make_tuple(4, 9)))": (
        np.array([3, 61, 63, 9], np.int32)
    ),
    "AscendCUtils::SetOverflow(0); Duplicate(r, half(60000), 16); Add(r, r, r, 16); "
    "AscendCUtils::SetOverflow(1); Add(s, r, r, 16)": (
        np.full(16, 65504, f16),
        np.full(16, np.inf, f16),
    ),
}
WIDE = P.astype(np.int64) * Q
ZIPPED = np.stack([A, B], 1).ravel()
ON_950 = {
    "Subs(r, 1.0f, a, 128); Divs(s, a, 4, 128); Adds(u, a, b[8], 128)": (1 - A, A / 4, A + B[8]),
    "Ands(r, m, 255, 128); Ors(s, m, 1, 128)": (M & 255, M | 1),
    "Compares(r, 0.5f, a, CMPMODE::LT, 128)": bits(A > 0.5),
    "Compares(w, a, 0.0f, CMPMODE::LT, 128); "
    "Select(r, w, 7.0f, a, SELMODE::VSEL_TENSOR_SCALAR_MODE, 128)": np.where(A < 0, f32(7), A),
    "Duplicate(r, a[8], 16); Copy(s, a, 100); Neg(u, a, 128)": (np.full(16, A[8]), A[:100], -A),
    "Prelu(r, a, b, 128)": np.where(A > 0, A, A * B),
    "AbsSub(r, a, b, 128); ExpSub(s, a, b, 128)": (abs(A - B), np.exp(A - B)),
    "MulsCast(r, a, 3.0f, 128)": (A * 3).astype(f16),
    "Truncate<float, RoundMode::CAST_FLOOR>(r, a, 128)": np.floor(A),
    "Mull(r, s, p, q, 64)": (WIDE.astype(np.int32), (WIDE >> 32).astype(np.int32)),
    "ShiftRight(r, p, small[32], 32)": P[:32] >> np.arange(32, dtype=np.int32),
    "Abs(r, a.ReinterpretCast<complex64>(), 64)": abs(A.view(np.complex64)),
    "Scatter(r, a, at, 0, 64)": A[np.argsort(ORDER)],
    "Interleave(r, s, a, b, 128)": (ZIPPED[:128], ZIPPED[128:]),
    "DeInterleave(r, s, a, 128)": (A[::2], A[1::2]),
    "WholeReduceSum(r, m, 128, 1, 1, 1, 8)": M.sum(keepdims=True, dtype=np.int32),
    "r.SetValue(0, Cast(fp8_e4m3fn_t{0x3c})); r.SetValue(1, ToFloat(fp4x2_e2m1_t{0x1d}))": (
        np.array([1.5, -3], f32)
    ),
    "SetSaturationFlag<SaturationMode::INT>(true); Muls(r, m, 100, 128); ResetCtrlSpr<53, 53>(); "
    "s.SetValue(0, GetSaturationFlag<SaturationMode::INT>()); "
    "s.SetValue(1, GetCtrlSpr<60, 60>())": (
        np.clip(M.astype(int) * 100, -32768, 32767).astype(np.int16),
        np.array([0, 1], np.int32),
    ),
}
ON_910B = {
    "ShiftRight(r, m, int16_t(3), 128, 1, {}, true)": (M + 4) >> 3,
    SCRATCH + "ReduceMax(f, a, f[64], 64); float top, where; GetReduceMaxMinCount(top, where); "
    "r.SetValue(0, top); s.SetValue(0, GetScalarBitcodeValue<float, int32_t>(where))": (
        A[:64].max(keepdims=True),
        np.array([A[:64].argmax()], np.int32),
    ),
}


@pytest.mark.parametrize(
    ("chip", "cases"),
    [("ascend950", ON_BOTH | ON_950), ("ascend910b", ON_BOTH | ON_910B)],
    ids=["ascend950", "ascend910b"],
)
def test_calls(tmp_path, chip, cases):
    check_calls(tmp_path, chip, INPUTS, cases)


def test_the_calls_of_older_chips(tmp_path):
    body = """
        pipe.InitBuffer(spare, 8192);
        auto a = spare.Get<float>(), r = a[128], f = a[512];
        DataCopy(a, xGm, 128);
        PipeBarrier<PIPE_ALL>();
        Duplicate(f, 0.0f, 256);
        ProposalConcat(f, a, 2, 4);
        RpSort16(f[256], f, 2);
        ProposalExtract(r, f[256], 2, 4);
        uint16_t lengths[] = {16, 16, 0, 0};
        MrgSort4(f[512], {f[256], f[384], f, f}, {lengths, false, 3, 1});
        ProposalExtract(r[32], f[512], 2, 4);
        VectorPadding(r[64], a, 0, true, 32);
        VectorPadding(r[96], a, 1, false, 32);
        PipeBarrier<PIPE_ALL>();
        DataCopy(yGm, r, 128);
    """
    y = clean_output(run(tmp_path, body, A, "ascend310p")).reshape(4, 32)
    assert np.array_equal(y[0], -np.sort(-A[:32].reshape(2, 16)).ravel())
    assert np.array_equal(y[1], -np.sort(-A[:32]))
    assert np.array_equal(y[2], np.repeat(A[7:32:8], 8))
    assert np.array_equal(y[3], A[:32].reshape(4, 8)[:, ::-1].ravel())
