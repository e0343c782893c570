"""What LoadData, Mmad and Fixpipe compute, against numpy."""

import itertools

import ml_dtypes
import numpy as np
import pytest

from support.cube import CHIPS, ONLY_910B, ONLY_950, Case, in_groups, run_case, runs_of

# A is staged at the start of L1, and B at its middle. The sizes are those of the matrix as it is stored.
START = """
KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
using Bytes = LocalTensor<int8_t>;
const Bytes a1(TPosition::A1, 0, 65536), b1(TPosition::B1, 65536, 65536), c1(TPosition::C1, 131072, 4096);
const Bytes a2(TPosition::A2, 0, 49152), b2(TPosition::B2, 0, 49152), c2(TPosition::CO1, 0, 65536);
#define AS(T, tensor) tensor.ReinterpretCast<T>()
auto up = [](int count, int unit) { return (count + unit - 1) / unit; };
auto stage = [&](Bytes to, GlobalTensor<int8_t> from, int rows, int bytes) {
    DataCopy(to, from, Nd2NzParams(1, rows, bytes, 0, bytes, up(rows, 16) * 16, 1, 0));
    FLAG(MTE2_MTE1)
};
auto loadA = [&](int rows, int bytes) {
    const int bands = up(rows, 16), groups = up(bytes, 32);
#if __NPU_ARCH__ == 3510
    LoadData(a2, a1, LoadData2DParamsV2(0, 0, bands, groups, bands, bands, false, 0));
#else
    for (int band = 0; band < bands; ++band)
        LoadData(a2[band * groups * 512], a1, LoadData2DParams(band, groups, bands, 0, 0, false, 0));
#endif
};
auto loadB = [&](int rows, int bytes) {
    LoadData(b2, b1, LoadData2DParams(0, up(rows, 16) * up(bytes, 32), 1, 0, 0, false, 0));
};
#define LEFT(m, bytes) stage(a1, IN(int8_t, 0), m, bytes); loadA(m, bytes);
#define RIGHT(n, bytes) stage(b1, IN(int8_t, 1), n, bytes); loadB(n, bytes);
#define MMAD(C, A, B, m, n, k) FLAG(MTE1_M) Mmad(AS(C, c2), AS(A, a2), AS(B, b2), {m, n, k, 0, false, true});
#define STORE(C, m, n) FLAG(M_FIX) Fixpipe(OUT(C), AS(C, c2), FixpipeParamsV220(n, m, up(m, 16) * 16, n, false));
"""
RANDOM = np.random.default_rng(17)
M, N, K = 37, 21, 70
FLOATS = {"half": np.float16, "bfloat16_t": ml_dtypes.bfloat16, "float": np.float32}
FLOAT8S = {"fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn, "fp8_e5m2_t": ml_dtypes.float8_e5m2}
# The codes of 0, 1, 2, 3 and so on. A set top bit makes them negative.
HIFLOAT8 = np.array([0x00, 0x08, 0x10, 0x14, 0x20], np.uint8)
FLOAT4S = {
    "fp4x2_e2m1_t": np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6]),
    "fp4x2_e1m2_t": np.arange(8) / 4,
}


def whole(*shape, limit=4):
    return RANDOM.integers(-limit, limit + 1, shape)


def nibbles(codes):
    return (codes[:, ::2] & 15 | codes[:, 1::2] << 4).astype(np.uint8)


def product(left, right, a, b, expected, before="", **more):
    """`b` is stored transposed."""
    result = "int32_t" if expected.dtype == np.int32 else "float"
    code = f"""{before} LEFT({M}, {a[0].nbytes}) RIGHT({N}, {b[0].nbytes})
        MMAD({result}, {left}, {right}, {M}, {N}, {K}) STORE({result}, {M}, {N})"""
    return Case(code, (a, b), expected, **more)


def dtype_cases():
    a, b = whole(M, K, limit=127), whole(N, K, limit=127)
    yield "int8", product("int8_t", "int8_t", np.int8(a), np.int8(b), np.int32(a @ b.T))
    a, b = whole(M, K, limit=7), whole(N, K, limit=7)
    packed = nibbles(a), nibbles(b)
    yield "int4", product("int4b_t", "int4b_t", *packed, np.int32(a @ b.T), chips=ONLY_910B)
    a, b = whole(M, K), whole(N, K)
    codes = (HIFLOAT8[abs(it)] | np.uint8(it < 0) << 7 for it in (a, b))
    yield "hifloat8", product(*["hifloat8_t"] * 2, *codes, np.float32(a @ b.T), chips=ONLY_950)
    types = FLOATS | FLOAT8S
    for left, right in [*zip(FLOATS, FLOATS, strict=True), *itertools.product(FLOAT8S, repeat=2)]:
        a, b = RANDOM.normal(size=(M, K)), RANDOM.normal(size=(N, K))
        a, b = a.astype(types[left]), b.astype(types[right])
        wide_a, wide_b = a.astype(float), b.astype(float).T
        # The manual's bound, and the rounding of the expected value.
        bound = (K + 2) * 2.0**-24 * (abs(wide_a) @ abs(wide_b))
        more = {"bound": bound, "chips": CHIPS if left in FLOATS else ONLY_950}
        yield f"{left} by {right}", product(left, right, a, b, np.float32(wide_a @ wide_b), **more)


def older_form_cases():
    a, b = whole(32, K), whole(32, K)
    code = (
        f"""LEFT(32, {2 * K}) RIGHT(32, {2 * K}) MMAD(float, half, half, 32, 32, {K}) FLAG(M_FIX)"""
    )
    bursts = "FixpipeParams<float> params(2, 64, 0, {}); params.quantParams = {{F322F16}}; {}"
    rows = bursts.format(32, "params.nz2ndParams = {true, 1, 0, 0, 32};")
    expected = np.float16(a @ b.T)
    for name, params, result in (
        ("Nz", bursts.format(0, ""), in_groups(expected, 16)),
        ("ND", rows, expected),
    ):
        store = f"{code} {params} Fixpipe(OUT(half), AS(float, c2), params);"
        yield f"bursts to {name}", Case(store, (np.float16(a), np.float16(b)), result, ONLY_910B)
    # The sums are found again through fields, in either order, and through a tensor with a layout.
    places = """LocalTensor<float> first, second, third;
        first.InitBuffer(512, 1024); first.address_.logicPos = uint8_t(TPosition::CO1);
        second.address_.logicPos = first.GetPosition(); second.address_.bufferAddr = first.address_.bufferAddr - 512;
        const auto layout = MakeLayout(MakeShape(32, 32), MakeStride(32, 1));
        LocalTensor<TensorTrait<float, TPosition::CO1, std::decay_t<decltype(layout)>>> laid(0, layout);
        third.SetAddr(laid[Std::get<0>(laid.GetStride()) * 16].address_);
        GlobalTensor<float> right;
        right.address_ = OUT(float).address_ + 16;
        Fixpipe(OUT(float), second, FixpipeParamsV220(16, 32, 32, 32, false));
        Fixpipe(right, third, FixpipeParamsV220(16, 32, 32, 32, false));"""
    yield "places", Case(code + places, (np.float16(a), np.float16(b)), np.float32(a @ b.T))


def hf32_cases():
    """B picks columns of A, so the result shows how A was rounded. Half of A's values are ties."""
    b = np.eye(N, K, dtype=np.float32)
    for chip, bits in zip(CHIPS, (11, 10), strict=True):
        steps = RANDOM.integers(2 << bits, 4 << bits, (M, K)) / 2 + RANDOM.choice([0, 0.25], (M, K))
        for mode, rounded in (("EVEN", np.rint(steps)), ("ZERO", np.ceil(steps - 0.5))):
            on = f"SetHF32Mode(HF32Mode::ENABLE); SetHF32TransMode(HF32TransMode::NEAREST_{mode});"
            expected = np.float32(rounded[:, :N])
            case = product("float", "float", np.float32(steps), b, expected, on, chips=(chip,))
            yield f"HF32 of {bits} bits, ties to {mode}", case


def scaled_cases():
    m, n, k = 32, 48, 128
    code = """
        stage(a1, IN(int8_t, 0), {m}, {bytes}); stage(b1, IN(int8_t, 1), {n}, {bytes});
        DataCopy(c1, IN(int8_t, 2), 1024); FLAG(MTE2_MTE1)
        LoadData(AS({0}, a2), AS({1}, a1), AS(fp8_e8m0_t, c1),
                 LoadData2DParamsV2(0, 0, 2, {bytes} / 32, 2, 2, false, 0), LoadData2DMxParams(0, 0, 2, 2, 2, 2));
        LoadData(AS({2}, b2), AS({3}, b1), AS(fp8_e8m0_t, c1[512]),
                 LoadData2DParamsV2(0, 0, 3, {bytes} / 32, 3, 3, false, 0), LoadData2DMxParams(0, 0, 3, 2, 2, 2));
        MMAD(float, {0}, {2}, {m}, {n}, {k}) STORE(float, {m}, {n})"""

    def operand(name, rows):
        powers = whole(rows, k // 32, limit=1)
        fractals = np.uint8(powers + 127).reshape(-1, 16, 2, 2).transpose(0, 2, 1, 3)
        if name in FLOAT8S:
            values = whole(rows, k)
            stored, loaded = values.astype(FLOAT8S[name]), "mx_" + name.replace("fn", "")
        else:
            codes = RANDOM.integers(0, 16, (rows, k))
            values = FLOAT4S[name][codes & 7] * np.where(codes & 8, -1, 1)
            stored, loaded = nibbles(codes), name
        return (loaded, name), stored, fractals, values * np.repeat(2.0**powers, 32, axis=1)

    for family in FLOAT8S, FLOAT4S:
        for pair in itertools.product(family, repeat=2):
            names, stored, scales, values = zip(*map(operand, pair, (m, n)), strict=True)
            text = code.format(*names[0], *names[1], m=m, n=n, k=k, bytes=stored[0][0].nbytes)
            expected = np.float32(values[0] @ values[1].T)
            yield "scaled {} by {}".format(*pair), Case(text, stored + scales, expected, ONLY_950)


def start_cases():
    a, b, bias = whole(32, 64), whole(32, 64), whole(32, limit=99)
    operands = np.float16(a), np.float16(b)
    end = "STORE(float, 32, 32)"
    code = f"""LEFT(32, 128) RIGHT(32, 128) MMAD(float, half, half, 32, 32, 64) PipeBarrier<PIPE_M>();
        Mmad(AS(float, c2), AS(half, a2), AS(half, b2), {{32, 32, 64, 0, false, false}}); {end}"""
    yield "added to the last result", Case(code, operands, np.float32(2 * a @ b.T))
    code = f"""DataCopy(c1, IN(int8_t, 2), 64); LEFT(32, 128) RIGHT(32, 128)
        LocalTensor<float> table(TPosition::C2, 0, 32);
        DataCopy(table, AS(half, c1), DataCopyParams(1, __NPU_ARCH__ == 3510 ? 2 : 1, 0, 0)); FLAG(MTE1_M)
        Mmad(AS(float, c2), AS(half, a2), AS(half, b2), table, {{32, 32, 64, 0, true, false}}); {end}"""
    yield "a half bias", Case(code, (*operands, np.float16(bias)), np.float32(a @ b.T + bias))

    row = np.float32(a[:1] @ b.T)
    code = """DataCopy(a1, IN(int8_t, 0), 512); RIGHT(32, 128) loadA(1, 32);
        MMAD(float, half, half, 1, 32, 64) STORE(float, 1, 32)"""
    yield "one row, as a vector", Case(code, operands, row)
    code = """LEFT(1, 128) RIGHT(32, 128) FLAG(MTE1_M)
        MmadParams params(1, 32, 64, 0, false, true);
        params.disableGemv = true;
        Mmad(AS(float, c2), AS(half, a2), AS(half, b2), params); STORE(float, 1, 32)"""
    yield "one row, in fractals", Case(code, operands, row, ONLY_950)


def transposing_cases():
    """B is stored as k by n, 64 by 96. Each form must turn it into Zn."""
    forms = {
        "by fractals": (
            "half",
            "for (int i = 0; i < 4; ++i) LoadData(b[i * 6 * 256], from, LoadData2DParams(i, 6, 4, 0, 0, true, 0));",
            CHIPS,
        ),
        "by squares": (
            "int8_t",
            """for (int i = 0; i < 2; ++i)
                LoadDataWithTranspose(b[i * 6 * 512], from, LoadData2dTransposeParams(i, 3, 2, 1, 0));""",
            CHIPS,
        ),
        "as a window": (
            "half",
            """LoadData3DParamsV2<half> window;
            window.l1H = window.mExtension = 64, window.l1W = 1, window.channelSize = window.kExtension = 96;
            window.enTranspose = true;
            LoadData(b, from, window);""",
            CHIPS,
        ),
        **{
            f"as a rectangle of {name}": (
                name,
                f"LoadData(b, from, LoadData2DParamsV2(0, 0, 4, {3 * size}, 4, 6, true, 0));",
                ONLY_950,
            )
            for name, size in (("int8_t", 1), ("half", 2), ("float", 4))
        },
    }
    a, b = whole(M, 64), whole(64, 96)
    for form, (name, load, chips) in forms.items():
        dtype = np.dtype(FLOATS.get(name, np.int8))
        result, sums = ("float", np.float32) if name in FLOATS else ("int32_t", np.int32)
        code = f"""LEFT({M}, {64 * dtype.itemsize}) stage(b1, IN(int8_t, 1), 64, {96 * dtype.itemsize});
            auto b = AS({name}, b2), from = AS({name}, b1); {load}
            MMAD({result}, {name}, {name}, {M}, 96, 64) STORE({result}, {M}, 96)"""
        operands = a.astype(dtype), b.astype(dtype)
        yield f"transposed {form}", Case(code, operands, sums(a @ b), chips)
    code = f"""LEFT({M}, 128)
        DataCopy(AS(half, b1), IN(half, 1), Dn2NzParams(1, 96, 64, 0, 96, 96, 1, 0)); FLAG(MTE2_MTE1) loadB(96, 128);
        MMAD(float, half, half, {M}, 96, 64) STORE(float, {M}, 96)"""
    operands = np.float16(a), np.float16(b)
    yield "transposed on the way to L1", Case(code, operands, np.float32(a @ b), ONLY_950)


def window_cases():
    """A convolution of 32 channels, 9 by 10, with a filter of 3 by 2. The padding is ones."""
    image, weights = whole(32, 9, 10), whole(16, 32, 3, 2)
    stored = image.reshape(2, 16, 9, 10).transpose(0, 2, 3, 1)
    filters = weights.reshape(16, 2, 16, 3, 2).transpose(0, 1, 3, 4, 2)
    for stride, dilation, pads in (1, 1, (0, 0, 0, 0)), (2, 1, (1, 0, 2, 1)), (1, 2, (1, 1, 1, 0)):
        padded = np.pad(image, ((0, 0), pads[2:], pads[:2]), constant_values=1)
        reach = 2 * dilation + 1, dilation + 1
        windows = np.lib.stride_tricks.sliding_window_view(padded, reach, axis=(1, 2))
        windows = windows[:, ::stride, ::stride, ::dilation, ::dilation]
        expected = np.einsum("cyxij,ocij->yxo", windows, weights).reshape(-1, 16)
        m = len(expected)
        code = f"""DataCopy(a1, IN(int8_t, 0), {2 * image.size}); RIGHT(16, 384)
            const uint8_t pads[] = {{{str(pads)[1:-1]}}};
            LoadData(AS(half, a2), AS(half, a1), LoadData3DParamsV2<half>(
                pads, 9, 10, 32, 192, {m}, 0, 0, {stride}, {stride}, 2, 3, {dilation}, {dilation}, false, false, 1));
            MMAD(float, half, half, {m}, 16, 192) STORE(float, {m}, 16)"""
        case = Case(code, (np.float16(stored), np.float16(filters)), np.float32(expected))
        yield f"windows of stride {stride} and dilation {dilation}", case


def word(scale, offset=0, is_signed=True):
    bits = np.float32(scale).view(np.uint32).astype(np.uint64)
    return bits | np.uint64(offset % 512 << 37 | is_signed << 46)


def fixpipe_cases():
    a, b = whole(32, 32, limit=30), whole(64, 32, limit=30)
    sums, scales = a @ b.T, 2.0 ** RANDOM.integers(-6, -2, 64)
    # The scale keeps 10 bits of its mantissa.
    rough, kept = 2.0**-5 * (1 + 2.0**-10 + 2.0**-11), 2.0**-5 * (1 + 2.0**-10)

    def case(source, target, settings, expected, config="CFG_ROW_MAJOR", chips=CHIPS):
        dtype, name = (np.float16, "half") if source == "float" else (np.int8, "int8_t")
        size = 32 * np.dtype(dtype).itemsize
        struct = "Arch3510<CO2Layout::COLUMN_MAJOR>" if "COLUMN" in config else "V220"
        code = f"""DataCopy(c1, IN(int8_t, 2), 512); FLAG(MTE2_FIX)
            LEFT(32, {size}) RIGHT(64, {size}) MMAD({source}, {name}, {name}, 32, 64, 32) FLAG(M_FIX)
            FixpipeParams{struct} p;
            p.nSize = p.dstStride = 64, p.mSize = p.srcStride = 32, {settings};
            Fixpipe<{target}, {source}, {config}>(OUT({target}), AS({source}, c2), AS(uint64_t, c1), p);"""
        return Case(code, (a.astype(dtype), b.astype(dtype), word(scales)), expected, chips)

    def mode(name, *fields):
        return f"p.quantPre = QuantMode_t::{name}, p.deqScalar = {word(*fields or [1])}ULL"

    def to_bytes(scaled, offset=0, dtype=np.int8):
        limits = np.iinfo(dtype)
        return dtype(np.clip(np.rint(scaled).clip(-256, 255) + offset, limits.min, limits.max))

    yield "ReLU", case("int32_t", "int32_t", "p.reluEn = true", np.int32(sums.clip(0)))
    yield "to half", case("float", "half", mode("F322F16"), np.float16(sums))
    yield "to bfloat16", case("float", "bfloat16_t", mode("F322BF16"), ml_dtypes.bfloat16(sums))
    yield "one scale", case("int32_t", "half", mode("DEQF16", rough), np.float16(sums * kept))
    yield "column scales", case("int32_t", "half", mode("VDEQF16"), np.float16(sums * scales))
    yield "to int8", case("int32_t", "int8_t", mode("REQ8", 1 / 16, -9), to_bytes(sums / 16, -9))
    settings, expected = mode("QF322B8_PRE", 1 / 16, 100, False), to_bytes(sums / 16, 100, np.uint8)
    yield "to uint8", case("float", "uint8_t", settings, expected)
    yield (
        "Nz",
        case("float", "float", "p.dstStride = 64", np.float32(in_groups(sums, 16)), "CFG_NZ"),
    )
    settings, expected = "p.dstStride = 32, p.isChannelSplit = true", in_groups(sums, 8)
    yield "Nz, split", case("float", "float", settings, np.float32(expected), "CFG_NZ")
    settings, expected = "p.dstStride = 32, " + mode("VREQ8"), in_groups(sums * scales, 32)
    yield "Nz, merged", case("int32_t", "int8_t", settings, to_bytes(expected), "CFG_NZ")
    settings = "p.dstStride = 32, p.params = {1, 0, 0, 1}"
    yield "DN", case("float", "float", settings, np.float32(sums.T), "CFG_COLUMN_MAJOR", ONLY_950)


def packed_cases():
    a, b = whole(M, 64), whole(N, 64)
    code = f"""stage(a1, IN(int8_t, 0), {M}, 128); RIGHT({N}, 128)
        LoadData3DParamsV2<half> band;
        band.l1H = 48, band.l1W = 1, band.channelSize = band.kExtension = 64, band.mExtension = 16;
        SetLoadDataRepeat({{0, 1, 0, 3}});
        for (; band.mStartPt < 48; band.mStartPt += 16) LoadData(AS(half, a2)[band.mStartPt * 16], AS(half, a1), band);
        MMAD(float, half, half, {M}, {N}, 64) STORE(float, {M}, {N})"""
    operands = np.float16(a), np.float16(b)
    yield "windows with the older stride", Case(code, operands, np.float32(a @ b.T), ONLY_950)
    code = f"""
        stage(a1, IN(int8_t, 0), {M}, 128); stage(b1, IN(int8_t, 1), {N}, 128);
        SetFMatrixBitModeParams map;
        map.SetL1H(48), map.SetL1W(1);
        SetFmatrix(map, FmatrixMode::FMATRIX_LEFT);
        SetLoadDataRepeatWithStride({{0, 1, 0, 3}});
        Load3DBitModeParam window;
        window.SetConfig0(48 << 16 | 64);
        window.SetConfig1(64ULL << 48 | 1ULL << 36 | 1 << 28 | 1 << 20 | 1 << 12 | 1 << 6 | 1);
        LoadData<TPosition::A2, TPosition::A1>(AS(half, a2), AS(half, a1), window);
        const Load2DBitModeParam rectangle(LoadData2DParamsV2(0, 0, 2, 4, 2, 2, false, 0));
        LoadData<TPosition::B2, TPosition::B1>(AS(half, b2), AS(half, b1), rectangle); FLAG(MTE1_M)
        MmadBitModeParams sizes;
        sizes.SetConfig0(1ULL << 63 | {N} << 24 | 64 << 12 | {M});
        Mmad(AS(float, c2), AS(half, a2), AS(half, b2), sizes); STORE(float, {M}, {N})"""
    yield "bit modes", Case(code, (np.float16(a), np.float16(b)), np.float32(a @ b.T), ONLY_950)

    # A is Nz, of 32 by 48.
    code = """
        constexpr auto nz = MakeLayout(MakeShape(32, MakeShape(16, 3)), MakeStride(16, MakeStride(1, 512)));
        static_assert(nz.GetSize() == 32 * 48 && nz(MakeCoord(5, MakeCoord(1, 2))) == nz(MakeCoord(5, 33)));
        DataCopy(a1, IN(int8_t, 0), 3072); FLAG(MTE2_MTE1)
        LoadData(AS(half, a2), AS(half, a1)[nz(MakeCoord(16, 32))], LoadData2DParams(0, 1, 1, 0, 0, false, 0));
        RIGHT(16, 32) MMAD(float, half, half, 16, 16, 16) STORE(float, 16, 16)"""
    a = whole(32, 48)
    operands = np.float16(in_groups(a, 16)), np.eye(16, dtype=np.float16)
    yield "a fractal found by a layout", Case(code, operands, np.float32(a[16:, 32:]))


def pointer_cases():
    a, b = whole(32, 64), whole(48, 64)
    code = """
        __cbuf__ half staged[(32 + 48) * 64];
        __ca__ half left[32 * 64];
        __cb__ half right[48 * 64];
        __cc__ float sums[32 * 48];
        half *x = IN(half, 0).GetPhyAddr(), *w = IN(half, 1).GetPhyAddr();
    #if __NPU_ARCH__ == 3510
        asc_set_gm2l1_nz_para(32ULL << 32 | 1 << 16 | 1);
        asc_copy_gm2l1_nd2nz(staged, x, 128, 0, 32, 64, 0, false);
        asc_set_gm2l1_nz_para(48ULL << 32 | 1 << 16 | 1);
        asc_copy_gm2l1_nd2nz_sync(staged + 2048, w, 128, 0, 48, 64, 0, false);
        asc_copy_l12l0a(left, staged, 0, 0, 2, 4, 2, 2);
        asc_copy_l12l0b_sync(right, staged + 2048, 0, 0, 3, 4, 3, 3);
        asc_mmad_sync(sums, left, right, 32, 64, 48, 0, false, false, true);
        asc_set_l0c2gm_nz2nd(1, 0, 0);
        asc_copy_l0c2gm((__gm__ half*)yAt, sums, 48, 32, 48, 32, 0, 0, 0, F322F16, 1, false, true,
                        0, 0, false, 0, false, false, false, false);
    #else
        asc_copy_gm2l1_nd2nz(staged, x, 1, 32, 64, 0, 64, 32, 1, 0);
        asc_copy_gm2l1_nd2nz_sync(staged + 2048, w, 1, 48, 64, 0, 64, 48, 1, 0);
        for (int band = 0; band < 2; ++band) asc_copy_l12l0a(left + band * 1024, staged, band, 4, 2, 0);
        asc_copy_l12l0b_sync(right, staged + 2048, 0, 12, 1, 0);
        asc_mmad_sync(sums, left, right, 32, 64, 48, 0, false, false, true);
        asc_set_l0c_copy_params(1, 0, 0);
        asc_copy_l0c2gm((__gm__ half*)yAt, sums, 48, 32, 48, 32, 0, F322F16, 1, false, true);
    #endif"""
    yield "the C API", Case(code, (np.float16(a), np.float16(b)), np.float16((a @ b.T).clip(0)))


CASES = {
    name: case
    for cases in (
        *(dtype_cases, older_form_cases, hf32_cases, scaled_cases, start_cases),
        *(transposing_cases, window_cases, fixpipe_cases, packed_cases, pointer_cases),
    )
    for name, case in cases()
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("products")


@pytest.mark.parametrize(("chip", "name"), runs_of(CASES))
def test_the_result_is_numpys(folder, chip, name):
    report = run_case(folder, START, CASES, chip, name)
    CASES[name].check(report)
    assert report.cores == 1
    assert report.bytes_out == CASES[name].expected.nbytes
