"""Planted bugs in vector functions, each beside a legal twin, and the control register."""

from functools import partial

import numpy as np
import pytest

import opsmith
from support.kernel import clean_output, probe_operator, run_tile, write_project

X = np.arange(64, dtype="f")
# `p` and `q` are two buffers of 512 B. `p` is full of ones, and nothing has written `q`.
HEAD = """
using namespace Reg;
TBuf<> one, other;
pipe.InitBuffer(other, 512);
pipe.InitBuffer(one, 512);
auto *p = (__ubuf__ float*)one.Get<float>().GetPhyAddr(),
    *q = (__ubuf__ float*)other.Get<float>().GetPhyAddr();
auto* result = (__ubuf__ float*)y.GetPhyAddr();
#define BAR(first, second) LocalMemBar<MemType::first, MemType::second>()
#define CASE Duplicate(one.Get<float>(), 1.f, 128); result += 64; \
    Duplicate(y[result - (float*)y.GetPhyAddr()], 0.f, 64); __VEC_SCOPE__
#define REGISTERS RegTensor<float> a, b; RegTensor<uint32_t> i; UnalignReg u; auto* at = p + 1; \
    MaskReg all = CreateMask<float>(), few = CreateMask<float, MaskPattern::VL8>(); \
    Duplicate(a, 2.f)
Duplicate(y, 0.f, 64);
"""
# The rule, the bug, its twin, and words of the message.
BUGS = [
    (
        "outside_buffer",
        "StoreAlign(p + 120, a, all);",
        "StoreAlign(p + 120, a, few);",
        "of 'one', which holds 512 B",
    ),
    (
        "outside_buffer",
        "Duplicate(i, 128); Scatter(p, a, i, few);",
        "Duplicate(i, 127); Scatter(p, a, i, few);",
        "bytes 512 to 516",
    ),
    ("outside_buffer", "LoadAlign(b, p + 70000);", "LoadAlign(b, p + 128);", "LoadAlign reads"),
    ("no_memory", "LoadAlign(b, (float*)xAt);", "LoadAlign(b, p);", "outside the unified buffer"),
    (
        "misaligned",
        "LoadAlign(b, p + 1);",
        "LoadAlign<float, LoadDist::DIST_BRC_B32>(b, p + 1);",
        "offset 4",
    ),
    ("misaligned", "StoreAlign(p + 4, a, all);", "Store(p + 4, a);", "use StoreUnAlign"),
    (
        "misaligned",
        "Duplicate(i, 8); GatherB(b, p, i, all);",
        "Duplicate(i, 32); GatherB(b, p, i, all);",
        "offset 8",
    ),
    (
        "junk_in_output",
        "Add(a, a, b, all); StoreAlign(result, a, all);",
        "Add(b, b, b, all); Select(a, a, b, all); StoreAlign(result, a, all);",
        "a register that nothing has written",
    ),
    (
        "junk_in_output",
        "MaskReg m; StoreAlign(result, a, m);",
        "MaskReg m = all; StoreAlign(result, a, m);",
        "a register that nothing has written",
    ),
    (
        "junk_in_output",
        "LoadAlign(b, q); StoreAlign(result, b, few);",
        "LoadAlign(b, q); StoreAlign(result, a, few);",
        "'other' where nothing was written",
    ),
    (
        "junk_in_output",
        "LoadAlign(b, p + 120); Reduce(b, b, all); StoreAlign(result, b, all);",
        "LoadAlign(b, p + 120); Reduce(b, b, few); StoreAlign(result, b, all);",
        "byte 512 of 'one', which is outside it",
    ),
    (
        "junk_in_output",
        "LoadAlign(b, p + 120); Compare(few, a, b, all); Select(a, a, a, few); "
        "StoreAlign(result, a, all);",
        "LoadAlign(b, p + 120); Compare(few, a, b, few); Select(a, a, a, few); "
        "StoreAlign(result, a, all);",
        "outside it",
    ),
    (
        "junk_address",
        "Scatter(p, a, i, few);",
        "Duplicate(i, 0, few); Scatter(p, a, i, few);",
        "lane 0",
    ),
    (
        "missing_unaligned_pre",
        "LoadUnAlign(b, u, at);",
        "LoadUnAlignPre(u, at); LoadUnAlign(b, u, at, 9); LoadUnAlign(b, u, at);",
        "holds nothing",
    ),
    (
        "missing_unaligned_pre",
        "LoadUnAlignPre(u, at); LoadUnAlign(b, u, at + 8);",
        "LoadUnAlignPre(u, at); LoadUnAlign(b, u, at + 6);",
        "another block",
    ),
    (
        "missing_unaligned_post",
        "StoreUnAlign(at, a, u, 9);",
        "StoreUnAlign(at, a, u, 7);",
        "its last 8 B",
    ),
    (
        "missing_unaligned_post",
        "StoreUnAlign(at, a, u, 2); at = p + 16; StoreUnAlign(at, a, u, 8);",
        "StoreUnAlign(at, a, u, 2); StoreUnAlignPost(at, u, 13); StoreUnAlign(at, a, u, 8);",
        "still held back",
    ),
    (
        "missing_unaligned_post",
        "StoreUnAlign(at, a, u, 2); at = p; StoreUnAlignPost(at, u, 0);",
        "StoreUnAlign(at, a, u, 2); StoreUnAlignPost(at, u, 0);",
        "-12 B from",
    ),
    (
        "missing_local_barrier",
        "StoreAlign(p, a, all); LoadAlign(b, p); StoreAlign(result, b, all);",
        "StoreAlign(p, a, all); BAR(VEC_STORE, VEC_LOAD); LoadAlign(b, p); "
        "StoreAlign(result, b, all);",
        "LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>",
    ),
    (
        "missing_local_barrier",
        "StoreAlign(p, a, all); BAR(VEC_LOAD, VEC_STORE); LoadAlign(b, p); "
        "StoreAlign(result, b, all);",
        "StoreAlign(p, a, all); LoadAlign(a, p); StoreAlign(result, a, all);",
        "may still be writing",
    ),
    (
        "missing_local_barrier",
        "StoreAlign(p + 8, a, few); LoadAlign(b, p); StoreAlign(result, b, all);",
        "StoreAlign(p + 8, a, few); LoadAlign(b, p); StoreAlign(result, b, few);",
        "LoadAlign reads 'one'",
    ),
    (
        "missing_local_barrier",
        "LoadAlign(b, p); StoreAlign(p, a, all);",
        "LoadAlign(b, p); Add(a, a, b, all); StoreAlign(p, a, all);",
        "<MemType::VEC_LOAD, MemType::VEC_STORE>",
    ),
    (
        "missing_local_barrier",
        "LoadAlign(b, p); StoreAlign(p, a, few);",
        "LoadAlign(b, p); StoreAlign(p, b, few);",
        "<MemType::VEC_LOAD, MemType::VEC_STORE>",
    ),
    (
        "early_overwrite",
        "LoadAlign(b, p); StoreAlign(p + 8, a, few);",
        "LoadAlign(b, p); BAR(VEC_LOAD, VEC_STORE); StoreAlign(p + 8, a, few);",
        "unless a mask leaves",
    ),
    (
        "missing_local_barrier",
        "b = a; StoreAlign(p, a, all); StoreAlign(p, b, few);",
        "b = a; StoreAlign(p, a, all); BAR(VEC_ALL, VEC_ALL); StoreAlign(p, b, few);",
        "<MemType::VEC_STORE, MemType::VEC_STORE>",
    ),
    (
        "missing_local_barrier",
        "StoreAlign(p, a, all); Duplicate(b, *p);",
        "StoreAlign(p, a, all); BAR(VEC_STORE, SCALAR_LOAD); Duplicate(b, *p);",
        "MemType::SCALAR_LOAD>",
    ),
    (
        "missing_local_barrier",
        "StoreAlign(p, a, all); RegTensor<half> h; Duplicate(h, *(half*)p);",
        "StoreAlign(p, a, few); RegTensor<half> h; Duplicate(h, *(half*)(p + 8));",
        "MemType::SCALAR_LOAD>",
    ),
    (
        "unpaired_squeeze",
        "StoreUnAlign(p, a, u);",
        "ClearSpr<SpecialPurposeReg::AR>(); "
        "Squeeze<float, Reg::GatherMaskMode::STORE_REG>(a, a, few); StoreUnAlign(p, a, u);",
        "STORE_REG",
    ),
    ("invalid_argument", "Store(p, a, 65);", "Store(p, a, 64);", "holds 64"),
    (
        "invalid_argument",
        "RegTensor<half> h; Cast(a, h, all);",
        "RegTensor<half> h; static constexpr CastTrait trait = {RegLayout::ONE}; "
        "Cast<float, half, trait>(a, h, all);",
        "RegLayout from ZERO to ONE",
    ),
    (
        "unsupported_cast",
        "RegTensor<int32_t> k; Cast(k, a, all);",
        "RegTensor<int32_t> k; "
        "static constexpr CastTrait trait = {RegLayout::UNKNOWN, SatMode::SAT, "
        "MaskMergeMode::ZEROING, RoundMode::CAST_TRUNC}; Cast<int32_t, float, trait>(k, a, all);",
        "give its CastTrait a RoundMode",
    ),
    (
        "unsupported_dtype",
        "Sqrt(i, i, all);",
        "Sqrt(a, a, all);",
        "Reg::Sqrt takes float16, float32, not uint32",
    ),
]


def run_bodies(folder, bodies, after=""):
    lines = [HEAD, *(f"CASE {{ REGISTERS; {body} }}" for body in bodies), after]
    return run_tile(folder, "\n".join(lines), X, "ascend950", size=64 * (len(bodies) + 1))


@pytest.fixture(scope="module")
def faults_by_source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bugs")
    outside = "RegTensor<float> stray; LoadAlign(stray, p);"
    report = run_bodies(folder, [bug for _, bug, *_ in BUGS], outside)
    faults = report.faults + report.warnings
    source = (folder / "op_kernel/probe.cpp").read_text().split("\n")
    return [(source[it.line - 1], it) for it in faults]


@pytest.mark.parametrize(("rule", "bug", "twin", "words"), BUGS, ids=[it[0] for it in BUGS])
def test_a_planted_bug_is_reported_at_its_line(faults_by_source, rule, bug, twin, words):
    (fault,) = (it for line, it in faults_by_source if line == f"CASE {{ REGISTERS; {bug} }}")
    assert fault.rule == rule
    assert words in fault.message


def test_a_load_needs_a_vector_function(faults_by_source):
    assert [it.rule for line, it in faults_by_source if "stray" in line] == [
        "outside_vector_function"
    ]


def test_the_legal_twins_are_clean(tmp_path):
    report = run_bodies(tmp_path, [twin for _, _, twin, _ in BUGS])
    assert (report.faults, report.warnings) == ([], [])


FUNCTION = """
// The brace among its parameters does not open its body.
__simd_vf__ inline void Step(__ubuf__ float* at, float by = float{1});
__simd_vf__ inline void Step(__ubuf__ float* at, float by)
{
    Reg::RegTensor<float> loaded, sum;
    Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::LoadAlign(loaded, at);
    Reg::Adds(sum, loaded, by, all);
    StoreAlign<float, Reg::StoreDist::DIST_NORM>(at, sum, all);  // found by its arguments
}
"""
# Only for 64 elements are the pipes in order.
CALLS = """
pipe.InitBuffer(spare, 256);
auto t = spare.Get<float>();
auto* at = (__ubuf__ float*)t.GetPhyAddr();
DataCopy(t, xGm, 64);
if (n == 64) { SetFlag<HardEvent::MTE2_V>(0); WaitFlag<HardEvent::MTE2_V>(0); }
Step(at);
asc_vf_call<Step>(at, 2.f);
VF_CALL<Step>(at, 4.f);
if (n == 64) { SetFlag<HardEvent::V_MTE3>(0); WaitFlag<HardEvent::V_MTE3>(0); }
DataCopy(yGm, t, 64);
"""


def test_each_vector_function_is_one_call_on_the_vector_pipe(tmp_path):
    kernel = write_project(tmp_path, CALLS) / "op_kernel/probe.cpp"
    kernel.write_text(kernel.read_text().replace('extern "C"', FUNCTION + 'extern "C"'))
    profile = partial(
        opsmith.Device("ascend950").profile,
        tmp_path,
        op=probe_operator(),
        out_dtypes=["float32"],
        size=64,
    )
    report = profile(X)
    np.testing.assert_array_equal(clean_output(report), X + 7)
    assert report.vector_calls == 3
    faults = profile(np.ones(65, "f")).faults
    assert {it.rule for it in faults} == {"unordered_pipes"}
    assert "LoadAlign reads 'spare' at byte 0 on pipe V, while pipe MTE2" in faults[0].message


CONTROL = """
using namespace Reg;
static constexpr CastTrait SATURATING = {RegLayout::ZERO, SatMode::SAT, MaskMergeMode::ZEROING,
    RoundMode::CAST_RINT};
static constexpr CastTrait WRAPPING = {RegLayout::ZERO, SatMode::NO_SAT, MaskMergeMode::ZEROING,
    RoundMode::CAST_RINT};
auto halves = t.ReinterpretCast<half>();
auto shorts = t.ReinterpretCast<int16_t>()[128];
int next = 0;
auto show = [&] {
    __VEC_SCOPE__ {
        RegTensor<float> a; RegTensor<half> h; RegTensor<int16_t> s;
        MaskReg all = CreateMask<float>();
        Duplicate(a, 70000.f);
        Cast<half, float, SATURATING>(h, a, all); Cast<int16_t, float, WRAPPING>(s, a, all);
        StoreAlign((half*)halves.GetPhyAddr(), h, all);
        StoreAlign((int16_t*)shorts.GetPhyAddr(), s, all);
    }
    y.SetValue(next++, halves.GetValue(0)); y.SetValue(next++, shorts.GetValue(0));
    Duplicate(halves, half(60000), 1); Add(halves, halves, halves, 1);
    y.SetValue(next++, halves.GetValue(0));
    Duplicate(shorts, int16_t(30000), 1); Add(shorts, shorts, shorts, 1);
    y.SetValue(next++, shorts.GetValue(0));
    Duplicate(x, 70000.f, 1); Cast(shorts, x, RoundMode::CAST_RINT, 1);
    y.SetValue(next++, shorts.GetValue(0));
    y.SetValue(next++, GetCtrlSpr<59, 60>());
};
show();
SetCtrlSpr<60, 60>(0); show();
ResetCtrlSpr<60, 60>(); SetCtrlSpr<48, 48>(0); SetCtrlSpr<53, 53>(1); SetCtrlSpr<59, 59>(1); show();
SetAtomicMax<half>(); y.SetValue(next++, GetCtrlSpr<6, 10>()); SetCtrlSpr<6, 8>(0);
"""


def test_the_control_register_decides_what_saturates(tmp_path):
    y = clean_output(run_tile(tmp_path, CONTROL, X, "ascend950", size=19))
    assert y[:18].reshape(3, 6).tolist() == [
        [np.inf, 32767, np.inf, 60000 - 2**16, 32767, 0b10],
        [65504, 70000 - 2**16, np.inf, 60000 - 2**16, 32767, 0b00],
        [65504, 70000 - 2**16, 65504, 32767, 70000 - 2**16, 0b11],
    ]
    assert y[18] == 0b01_010
