"""Planted bugs in SIMT functions, each beside a legal twin."""

import platform

import numpy as np
import pytest

from support.simt import run_cases, run_threads

X = np.arange(1, 65, dtype=np.int32)
SHARED = "__ubuf__ int s[64]; "
# The rule, the bug, its twin, and words of the message.
BUGS = [
    ("outside_tensor", "y[t] = x[t + 1];", "y[t] = x[t];", "reads bytes 256 to 260 of input 'x'"),
    (
        "outside_tensor",
        "y[t] = __half2float(((half*)x)[t + 65]);",
        "y[t] = __half2float(((half*)x)[t + 64]);",
        "reads bytes 256 to 258",
    ),
    (
        "outside_buffer",
        SHARED + "y[t] = 1; ((int2*)s)[t] = make_int2(t, t);",
        SHARED + "y[t] = 1; ((short2*)s)[t] = make_short2(t, t);",
        "writes bytes 256 to 264",
    ),
    ("store_to_input", "y[t] = x[t] = t + 1;", "y[t] = t + 1;", "input 'x'"),
    (
        "outside_buffer",
        SHARED + "y[t] = s[t + 1] = 1;",
        SHARED + "y[t] = s[t] = 1;",
        "of 's', which holds 256 B",
    ),
    (
        "junk_scalar",
        SHARED + "if (t) s[t] = 1; y[t] = s[t];",
        SHARED + "if (t) s[t] = 1; int v = s[t]; y[t] = t ? v : 0;",
        "byte 0 of 's', where nothing was written",
    ),
    (
        "unordered_threads",
        SHARED + "s[t] = t; y[t] = s[t / 2];",
        SHARED + "s[t] = t; asc_syncthreads(); y[t] = s[t / 2];",
        "thread 1 reads byte 0 of 's', which thread 0 writes",
    ),
    (
        "unordered_threads",
        SHARED + "s[t] = t; asc_syncthreads(); y[t] = s[63 - t]; s[t] = -1;",
        SHARED + "s[t] = t; asc_syncthreads(); y[t] = s[63 - t]; asc_syncthreads(); s[t] = -1;",
        "put asc_syncthreads between them",
    ),
    ("unordered_threads", "y[t] = 1; w[0] = t;", "y[t] = 1; w[0] = 5;", "use atomics"),
    (
        "unordered_threads",
        "y[t] = 1; ((int8_t*)w)[t] = 1; if (t == 9) w[1] = 0;",
        "y[t] = 1; ((int8_t*)w)[t] = 1; if (t == 9) w[16] = 0;",
        "thread 9 writes byte 7",
    ),
    (
        "unordered_threads",
        SHARED + "s[t] = 0; asc_syncthreads(); asc_atomic_add(s, 1); y[t] = s[0];",
        SHARED + "s[t] = 0; asc_syncthreads(); y[t] = asc_atomic_add(s, 1);",
        "thread 1 updates byte 0",
    ),
    (
        "unordered_threads",
        SHARED + "s[t] = t; asc_all(1); y[t] = s[t % 32];",
        SHARED + "s[t] = t; asc_all(1); y[t] = s[t ^ 1];",
        "thread 32 reads",
    ),
    (
        "missed_thread_barrier",
        "y[t] = 1; if (t < 60) asc_syncthreads();",
        "y[t] = 1; if (blockIdx.x < 60) asc_syncthreads();",
        "thread 60 has ended",
    ),
    (
        "unordered_threads",
        SHARED + "y[t] = 1; if (!t) s[0] = 0; asc_atomic_add(s, 1);",
        SHARED + "y[t] = 1; if (!t) s[0] = 0; asc_syncthreads(); asc_atomic_add(s, 1);",
        "thread 1 updates byte 0 of 's', which thread 0 writes",
    ),
    (
        "unordered_threads",
        SHARED + "s[t] = t; asc_threadfence(); y[t] = s[t % 32];",
        SHARED + "s[t] = t; asc_threadfence(); y[t] = s[t & ~1];",
        "thread 32 reads",
    ),
    ("invalid_argument", "y[t] = asc_shfl(t, 0, 12);", "y[t] = asc_shfl(t, 0, 4);", "not 12"),
    (
        "misaligned",
        "y[t] = asc_ldcg((int2*)(x + 1)).x;",
        "y[t] = asc_ldcg((int2*)(x + 2)).x;",
        "multiple of its 8 B",
    ),
]
INACTIVE = "y[t] = t % 2 ? 0 : asc_shfl_xor(t, 1);"


def source_lines(folder):
    return ["", *(folder / "op_kernel/probe.cpp").read_text().split("\n")]


@pytest.fixture(scope="module")
def faults_by_source(tmp_path_factory):
    found = []
    # Junk that a thread read is looked into only where nothing else is wrong.
    for bugs in (
        [bug for rule, bug, *_ in BUGS if rule != "junk_scalar"],
        [bug for rule, bug, *_ in BUGS if rule == "junk_scalar"] + [INACTIVE],
    ):
        folder = tmp_path_factory.mktemp("bugs")
        faults = run_cases(folder, bugs, X, 64, workspace=256).faults
        found += [(source_lines(folder)[it.line], it) for it in faults]
    return found


@pytest.mark.parametrize(("rule", "bug", "twin", "words"), BUGS, ids=[it[0] for it in BUGS])
def test_a_planted_bug_is_reported_at_its_line(faults_by_source, rule, bug, twin, words):
    (fault,) = (it for line, it in faults_by_source if line.endswith(f"threadIdx.x; {bug} }}"))
    assert fault.rule == rule
    assert words in fault.message


def test_an_inactive_lane_gives_junk(faults_by_source):
    (fault,) = (it for line, it in faults_by_source if INACTIVE in line)
    assert "a lane that is not active" in fault.message


def test_the_legal_twins_are_clean(tmp_path):
    report = run_cases(tmp_path, [twin for _, _, twin, _ in BUGS], X, 64, workspace=256)
    assert (report.faults, report.warnings) == ([], [])


@pytest.mark.skipif(platform.machine() != "x86_64", reason="other processors do not trap")
def test_a_division_by_zero_gives_all_ones_and_a_warning(tmp_path):
    cases = [
        "y[t] = 70 / (x[t] - 1);",
        "int64_t far[40] = {}; far[39] = t; y[t] = (int64_t(70) << 32) % (far[39] << 32) >> 32;",
        "uint32_t d = t; y[t] = 70u / d;",
        "int d = x[0] - 2; y[t] = (INT32_MIN + t) / d + (INT32_MIN + t) % d;",
    ]
    report = run_cases(tmp_path, cases, X, 4)
    assert np.asarray(report.outputs[0]).reshape(4, 4).tolist() == [
        [-1, 70, 35, 23],
        [-1, 0, 0, 1],
        [-1, 70, 35, 23],
        [-(2**31), 2**31 - 1, 2**31 - 2, 2**31 - 3],
    ]
    assert report.faults == []
    assert [it.rule for it in report.warnings] == ["division_by_zero"] * 3
    assert cases[0] in source_lines(tmp_path)[report.warnings[0].line]


FUNCTIONS = """
__simt_vf__ inline void Store(__gm__ Y* to, int value) { to[threadIdx.x] = value; } // stores
__simt_vf__ inline void Move(__gm__ Y* to, const X* from) { *to = *from; } // moves
__simt_vf__ inline void Count(__gm__ Y* to) { asc_atomic_add(to, 1); }
template <int bound> __simt_vf__ LAUNCH_BOUND(bound) inline void Bounded() {}
__simt_vf__ inline void Unbounded() {}
__simt_vf__ inline void Meet(int split) {
    if (threadIdx.x < split) asc_syncthreads();
    else asc_syncthreads();
}
"""
# The length of x picks the bug. 64 has none.
CALLS = """
pipe.InitBuffer(spare, n == 65 ? 217 * 1024 : 216 * 1024);
auto t = spare.Get<X>();
asc_vf_call<Store>(dim3(n == 66 ? 33 : 32), y + 32 * core, core);
DataCopy(t, xGm, 8);
if (n != 67) { SetFlag<HardEvent::MTE2_V>(0); WaitFlag<HardEvent::MTE2_V>(0); }
asc_vf_call<Move>(dim3(1), y + 32 * core + 1, (__ubuf__ X*)t.GetPhyAddr());
if (n == 68) asc_vf_call<Move>(dim3(1), y + 32 * core + 2, y + 3);
SyncAll();
asc_vf_call<Count>(dim3(8), y);
asc_vf_call<Bounded<256>>(dim3(n == 69 ? 257 : 256));
asc_vf_call<Bounded<2048>>(dim3(n == 70 ? 1025 : 1024, 2));
asc_vf_call<Unbounded>(dim3(n == 71 ? 1025 : 1024));
if (n == 72) asc_syncthreads();
asc_vf_call<Meet>(dim3(8), n == 73 ? 4 : 8);
"""


@pytest.mark.parametrize(
    ("length", "rules"),
    [
        (64, []),
        (65, ["no_room_for_cache"]),
        (66, ["outside_tensor", "overlapping_stores"]),
        (67, ["unordered_pipes"]),
        (68, ["unordered_cores"]),
        (69, ["too_many_threads"]),
        (70, ["too_many_threads"]),
        (71, ["default_launch_bound"]),
        (72, ["outside_vector_function"]),
        (73, ["divergent_barrier"]),
    ],
)
def test_threads_are_checked_against_the_rest_of_the_launch(tmp_path_factory, length, rules):
    folder = tmp_path_factory.getbasetemp() / "launch"
    report = run_threads(folder, FUNCTIONS, CALLS, np.ones(length, np.int32), blocks=2, size=64)
    assert sorted({it.rule for it in report.faults + report.warnings}) == rules
