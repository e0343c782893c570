"""The estimate of one kernel, which the length of its input tells what to do.

Expected times are worked out here from the profile's constants.
"""

import dataclasses
import json
import re

import numpy as np
import pytest

import opsmith
from opsmith.registry.common.errors import UnsupportedError
from opsmith.simulator.kernel.launch import launch
from opsmith.simulator.kernel.options import KernelOptions
from opsmith.simulator.kernel.report.advice import advice_on
from opsmith.simulator.kernel.report.trace import trace_json
from support.kernel import probe_operator, write_project

START = """
constexpr int TILE = 8192;
const LocalTensor<float> a(TPosition::VECCALC, 131072, TILE), b(TPosition::VECCALC, 163840, 2048);
const LocalTensor<float> c(TPosition::VECCALC, 172032, 2048);
const LocalTensor<float> shifted = a[2048 + 64];
const uint32_t total = n / 64 * 64, share = total / GetBlockNum();
const auto xs = xGm[core * share];
const auto ys = yGm[core * share];
Duplicate(a, 1.0f, TILE), Duplicate(b, 1.0f, 2048), Duplicate(shifted, 1.0f, 2048);
const auto tiles = [&](int buffers, uint32_t tile, bool hasBarrier, bool scales) {
    pipe.InitBuffer(in, buffers, tile * 4), pipe.InitBuffer(out, buffers, tile * 4);
    for (uint32_t at = 0; at < share; at += tile) {
        auto x = in.AllocTensor<float>();
        DataCopy(x, xs[at], tile);  // load
        in.EnQue(x), x = in.DeQue<float>();
        auto y = out.AllocTensor<float>();
        Muls(y, x, scales ? x.GetValue(0) : 2.0f, tile);
        Exp(y, y, tile), Ln(y, y, tile);
        in.FreeTensor(x), out.EnQue(y), y = out.DeQue<float>();
        DataCopy(ys[at], y, tile);
        out.FreeTensor(y);
        if (hasBarrier) PipeBarrier<PIPE_ALL>();  // barrier
    }
};
const auto loads = [&](int passes, uint32_t offset = 0) {
    for (int pass = 0; pass < passes; ++pass) {
        for (uint32_t at = offset; at + TILE <= share; at += TILE) {
            PipeBarrier<PIPE_V>();
            DataCopy(a, xs[at], TILE);
        }
    }
};
"""
TIMES = "for (int i = 0; i < 1000; ++i)"
CASES = {
    "nothing": "",
    "adds": f"{TIMES} Adds(c, b, 1.0f, 2048);",
    "barriers": f"{TIMES} Adds(c, b, 1.0f, 2048), PipeBarrier<PIPE_V>();",
    "two calls": f"{TIMES} Adds(c, b, 1.0f, 1024), Muls(c, c, 1.0f, 1024);",
    "queues": f"pipe.InitBuffer(in, 1, 32); {TIMES} {{ auto x = in.AllocTensor<float>();"
    "in.EnQue(x), x = in.DeQue<float>(), in.FreeTensor(x); }",
    "exp": f"{TIMES} Exp(c, b, 2048);",
    "same banks": f"{TIMES} Add(c, a, b, 2048);",
    "other banks": f"{TIMES} Add(c, a, shifted, 2048);",
    "strided": f"{TIMES} Adds(c, a, 1.0f, 64, 4, {{1, 16, 8, 1}});",
    "loads": "loads(1);",
    "loads twice": "loads(2);",
    "unaligned loads": "loads(1, 8);",
    "uncached loads": "const_cast<GlobalTensor<float>&>(xs).SetL2CacheHint("
    "CacheMode::CACHE_MODE_DISABLE); loads(2);",
    "one buffer": "tiles(1, TILE, false, false);",
    "two buffers": "tiles(2, TILE, false, false);",
    "barrier": "tiles(2, TILE, true, false);",
    "small tiles": "tiles(2, 32, false, false);",
    "scales": "tiles(2, TILE, false, true);",
    "scalars": "for (int i = 0; i < 20000; ++i) c.SetValue(i % 64, b.GetValue(i % 64));  // scalar",
    "one slow core": f"if (core == 1) {TIMES} Exp(c, b, 2048);",
    "meeting": f"if (core == 1) {TIMES} Exp(c, b, 2048); SyncAll();"
    f"if (core == 0) {TIMES} Exp(c, b, 2048);",
    "branch": "if (b.GetValue(0) < 0) Exp(c, b, 2048);  // branch",
    "one": "if (b.GetValue(0) == 1) Exp(c, b, 2048);  // one",
    "flag": "if (b.ReinterpretCast<int>().GetValue(0) == -1) Exp(c, b, 2048);  // flag",
    "many reads": "for (int i = 0; i < 1100000; ++i) c.SetValue(0, b.GetValue(0));",
    "late branch": "for (int i = 0; i < 1100000; ++i) if (b.GetValue(0) < 0 && i > 1090000) "
    "Abs(c, b, 8);  // late branch",
    "global scalars": "for (int i = 0; i < 16000; ++i) yGm.SetValue(i, xGm.GetValue(i));",
    "count": "for (int i = 0; i < xGm.GetValue(0); ++i) Exp(c, b, 2048);  // count",
    "address": "DataCopy(a, xGm[b.GetValue(0) > 0 ? 32 : 0], 8);  // address",
    "address in a register": """
        const auto at = c.ReinterpretCast<uint32_t>();
        Duplicate(at, uint32_t(uintptr_t(a.GetPhyAddr())), 8), SetCmpMask(at);
        Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(b, b, shifted, 4, {1, 1, 1, 8, 8, 8});
    """,
    "high-level": "Sigmoid(c, b, 2048);",
    "own scalar": f"c.SetValue(0, 1); if (c.GetValue(0) > 0) {TIMES} Exp(c, b, 2048);",
}
A2 = opsmith.Device("ascend910b").chip
COSTS = A2.costs


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    cases = (f"if (n % 64 == {index}) {{\n{code}\n}}" for index, code in enumerate(CASES.values()))
    return write_project(tmp_path_factory.mktemp("timed"), START + "\n".join(cases))


@pytest.fixture(scope="module")
def timed(project):
    def run(case, blocks=1, elements=1 << 18, chip=A2, **options):
        x = np.ones(elements + list(CASES).index(case), np.float32)
        options = KernelOptions(**{"time_only": True, **options})
        attrs = {"blocks": blocks}
        return launch(
            chip, opsmith.load(), project, [x], attrs, op=probe_operator(), options=options
        )

    return run


def place_of(project, comment):
    lines = (project / "op_kernel/probe.cpp").read_text().splitlines()
    (number,) = (number for number, line in enumerate(lines, 1) if line.endswith(f"// {comment}"))
    return f"probe.cpp:{number}:"


@pytest.mark.parametrize(
    ("case", "start_ups", "cycles"),
    [
        ("adds", 1, 32),
        ("barriers", 1000, 32),
        ("two calls", 2000, 32),
        ("exp", 1, 64),
        ("same banks", 1, 64),
        ("other banks", 1, 32),
        ("strided", 1, 4 * 8),
    ],
)
def test_a_vector_call_takes_its_repeats_and_starts_up_after_a_barrier(
    timed, case, start_ups, cycles
):
    report, idle = timed(case), timed("nothing")
    expected = (start_ups * COSTS["vector_startup"] + 1000 * cycles) / A2.clock_mhz
    assert report.time_us - idle.time_us == pytest.approx(expected, rel=1e-3)
    assert report.pipes["V"] - idle.pipes["V"] == pytest.approx(expected, rel=1e-3)


def test_a_queue_takes_the_scalar_unit(timed):
    added = timed("queues").pipes["S"] - timed("nothing").pipes["S"]
    assert added == pytest.approx(4000 * COSTS["queue_call"] / A2.clock_mhz)


def test_an_idle_kernel_takes_the_launch_and_gets_no_advice(timed):
    report = timed("nothing", time_only=False)
    assert COSTS["launch_us"] < report.time_us < COSTS["launch_us"] + 1
    assert list(report.to_dict()["pipes"]) == ["S", "V", "MTE1", "MTE2", "MTE3", "M", "FIX"]
    assert "bottleneck: the launch" in str(report)
    assert "as short as this" in str(report)
    assert "advice" not in str(report)


def test_one_core_copies_at_its_own_rate_and_all_share_the_bandwidth(timed):
    elements = 48 << 18
    alone = 4 * elements / COSTS["load_rate"] / A2.clock_mhz
    assert timed("loads", 1, elements).time_us == pytest.approx(alone, rel=0.01)
    assert timed("loads", 4, elements).time_us == pytest.approx(alone / 4, rel=0.03)
    together = timed("loads", 48, elements)
    shared = 4 * elements / A2.memory_bandwidth / 1000
    assert shared < together.time_us < shared + 3
    assert "bottleneck: the bandwidth of global memory" in str(together)
    assert "advice" not in str(together)


def test_a_second_pass_comes_from_l2_if_it_fits_and_is_not_bypassed(timed):
    elements = 48 << 18
    once = timed("loads", 48, elements).estimate.memory_busy
    twice = timed("loads twice", 48, elements)
    assert twice.estimate.memory_busy == pytest.approx(once)
    from_l2 = 4 * elements / (COSTS["l2_rate"] * A2.ai_cores) / A2.clock_mhz
    assert twice.estimate.l2_busy == pytest.approx(from_l2)
    assert twice.estimate.running > once + from_l2
    assert "bytes moved: 2.0 times the least possible, 50,331,648 B" in str(twice)
    small = dataclasses.replace(A2, l2_size=16 << 20)
    for missed in timed("loads twice", 48, elements, small), timed("uncached loads", 48, elements):
        assert missed.estimate.memory_busy == pytest.approx(2 * once)


def test_unaligned_copies_are_slower(timed):
    aligned, unaligned = (timed(case) for case in ("loads", "unaligned loads"))
    ratio = unaligned.pipes["MTE2"] / unaligned.bytes_in / aligned.pipes["MTE2"] * aligned.bytes_in
    assert ratio == pytest.approx(COSTS["unaligned_slowdown"], rel=0.02)


def test_blocks_start_in_turn_and_those_beyond_the_cores_wait_for_one(timed):
    one, full, more = (timed("exp", blocks).estimate.running for blocks in (1, 48, 49))
    assert full == pytest.approx(one + 47 * COSTS["block_interval"] / A2.clock_mhz)
    assert more == pytest.approx(2 * one)


def test_a_core_waits_for_another_at_sync_all(timed):
    report, alone = timed("meeting", 2), timed("exp")
    assert report.pipes["V"] == pytest.approx(alone.pipes["V"])
    assert report.estimate.running == pytest.approx(2 * alone.estimate.running, rel=0.02)


def test_two_buffers_overlap_the_pipes(timed):
    one, two = timed("one buffer"), timed("two buffers")
    assert one.estimate.running > one.pipes["MTE2"] + 0.9 * one.pipes["V"]
    assert two.estimate.running < 1.1 * max(two.pipes.values())


@pytest.mark.parametrize(
    ("case", "comment", "words"),
    [
        ("one buffer", "load", "single buffer"),
        ("barrier", "barrier", "full barrier"),
        ("small tiles", "load", "small copies of 128 B"),
        ("scalars", "scalar", "scalar loop"),
    ],
)
def test_advice_names_the_one_cause_and_its_line(timed, project, case, comment, words):
    advice, idle = advice_on(timed(case).estimate)
    assert advice.startswith(place_of(project, comment))
    assert words in advice
    assert idle.startswith("47 of 48 cores are idle")


def test_advice_tells_uneven_work_from_too_few_blocks(timed):
    (few,) = advice_on(timed("two buffers").estimate)
    (uneven,) = advice_on(timed("one slow core", 48).estimate)
    assert "more blocks" in few
    assert "more evenly" in uneven


def test_no_advice_where_bandwidth_is_the_limit_anyway(timed):
    assert advice_on(timed("one buffer", 48, 48 << 18).estimate) == []


def test_scalars_in_global_memory_miss_once_for_each_line(timed):
    cycles = 2 * (16000 * COSTS["scalar_access"] + 1000 * COSTS["l2_latency"])
    assert timed("global scalars").pipes["S"] == pytest.approx(cycles / A2.clock_mhz, rel=0.01)


def test_advice_promises_no_more_than_the_busiest_pipe_allows(timed):
    one, two = timed("one buffer"), timed("two buffers")
    promised = float(re.search(r"up to ([\d.]+) us", str(one))[1])
    assert one.time_us - two.time_us <= promised < 1.5 * (one.time_us - two.time_us)
    assert "bottleneck: waiting; even MTE2" in str(timed("barrier"))


def test_a_scalar_bound_kernel_is_said_to_be_doubtful(timed):
    assert "note: the kernel is scalar-bound" in str(timed("scalars"))


@pytest.mark.parametrize(
    "case",
    [
        "one buffer",
        "barrier",
        "scales",
        "meeting",
        "own scalar",
        "many reads",
        "address in a register",
        "high-level",
    ],
)
def test_neither_skipping_the_arithmetic_nor_tracing_changes_the_estimate(timed, case):
    full = timed(case, 2, time_only=False)
    for other in timed(case, 2), timed(case, 2, traces=True):
        assert other.time_us == pytest.approx(full.time_us, rel=1e-6)
        assert other.pipes == pytest.approx(full.pipes, rel=1e-6)
        assert (other.work, other.outputs, other.faults) == (full.work, (), [])


@pytest.mark.parametrize("case", ["branch", "one", "flag", "late branch", "count", "address"])
def test_a_kernel_that_depends_on_data_is_only_timed_in_full(timed, project, case):
    with pytest.raises(
        UnsupportedError, match=f"{place_of(project, case)} GetValue .* --time-only"
    ):
        timed(case)
    assert timed(case, time_only=False).time_us


def slices_of(report):
    events = json.loads(trace_json([("probe", report.estimate)]))["traceEvents"]
    return [it for it in events if it["ph"] == "X"]


def test_a_trace_has_each_call_in_its_order(timed, project):
    report = timed("two buffers", 2, traces=True)
    slices = slices_of(report)
    assert len(slices) == report.copies + report.vector_calls
    tracks = {}
    for event in slices:
        tracks.setdefault((event["pid"], event["cat"]), []).append(event)
    assert len(tracks) == len({it["tid"] for it in slices}) == 6
    for track in tracks.values():
        ends = [0, *(it["ts"] + it["dur"] for it in track)]
        assert all(it["ts"] >= end - 1e-5 for it, end in zip(track, ends, strict=False))
    loads, uses = tracks[1, "MTE2"], [it for it in tracks[1, "V"] if it["name"] == "Muls"]
    assert all(b["ts"] >= a["ts"] + a["dur"] - 1e-5 for a, b in zip(loads, uses, strict=True))
    assert loads[0]["args"]["source"] + ":" == place_of(project, "load")
    assert max(it["ts"] + it["dur"] for it in slices) == pytest.approx(report.time_us)


def test_a_long_trace_is_merged_and_still_reaches_the_end(timed):
    report = timed("small tiles", 2, 1 << 20, traces=True)
    slices = report.estimate.slices
    assert 50_000 < len(slices) <= 100_000 < report.copies + report.vector_calls
    assert max(it.end for it in slices) == pytest.approx(report.time_us)


def test_a_chip_without_costs_has_no_estimate(timed):
    report = timed("meeting", 2, chip=dataclasses.replace(A2, costs={}), time_only=False)
    assert (report.time_us, report.pipes) == (None, {})
    assert "estimated" not in str(report)
