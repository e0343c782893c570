"""Each fault kind: a correct kernel passes clean, and one planted mistake is found at its line."""

import platform

import numpy as np
import pytest

from support.kernel import MARK, NO_AUTO_SYNC, clean_output, marked_fault, run, run_tile

X = np.arange(512, dtype=np.float32)

# Two cores, each with four tiles of 64.
DOUBLE = """
pipe.InitBuffer(in, 2, 256);
pipe.InitBuffer(out, 2, 256);
pipe.InitBuffer(spare, 256);
auto two = spare.Get<float>();
Duplicate(two, 2.0f, 64);
for (uint32_t at = core * 256; at < core * 256 + 256; at += 64) {
    auto x = in.AllocTensor<float>();
    DataCopy(x, xGm[at], 64);
    in.EnQue(x);
    x = in.DeQue<float>();
    auto y = out.AllocTensor<float>();
    Mul(y, x, two, 64);
    out.EnQue(y);
    in.FreeTensor(x);
    y = out.DeQue<float>();
    DataCopy(yGm[at], y, 64);
    out.FreeTensor(y);
}
"""
MUL, LOAD, STORE = "Mul(y, x, two, 64);", "DataCopy(x, xGm[at], 64);", "DataCopy(yGm[at], y, 64);"
END = "out.FreeTensor(y);\n}"
SET, WAIT = "SetFlag<HardEvent::V_S>", "WaitFlag<HardEvent::V_S>"


def planted(old, new, at=None):
    """DOUBLE with one change. The fault belongs at the change, or at the text `at`."""
    assert old in DOUBLE
    body = DOUBLE.replace(old, new)
    return body.replace(at or new, f"{at or new} {MARK}", 1)


MISTAKES = {
    "ub_overflow": [(planted("(spare, 256);", "(spare, 196608);"), "197,632 B against 196,608 B")],
    "out_of_bounds": [
        (planted(MUL, "Mul(y, x, two, 72);"), "bytes 0 to 288 of"),
        (planted(LOAD, "DataCopy(x, xGm[at + 16], 64);"), "to 2,112 of input 'x'"),
        (planted(STORE, "DataCopy(yGm[at + 1], y, 64);"), "to 2,052 of output 'y'"),
        (planted(MUL, f"{MUL} xGm.GetValue(n);"), "GetValue reads bytes 2,048 to 2,052"),
        (planted("pipe.InitBuffer(spare, 256);", "", "(two, 2.0f, 64);"), "with no memory"),
    ],
    "misaligned": [
        (planted(MUL, f"{MUL} Abs(y[1], x, 8);"), "'out' from byte offset 4"),
        (planted(LOAD, f"DataCopy(x[1], xGm, 8); {LOAD}"), "'in' from byte offset 4"),
    ],
    "uninitialized_read": [
        (planted("(two, 2.0f, 64);", "(two, 2.0f, 60);", MUL), "32 of 512 elements of output 'y'"),
        (planted(LOAD, "DataCopy(x, xGm[at], 63);", MUL), "dropped 28 B"),
        (planted(LOAD, "DataCopy(x, workGm[at], 64);"), "reads the workspace"),
        (planted(STORE, f"SetAtomicAdd<float>(); {STORE}"), "output 'y', to update it"),
        (planted("Duplicate(two, 2.0f, 64);", "Duplicate(two, two.GetValue(3), 64);"), "byte 12"),
    ],
    "unwritten_output": [
        (planted("core * 256 + 256", "core * 256 + 192", STORE), "128 of 512 elements"),
    ],
    "core_overlap": [(planted(STORE, f"{STORE} DataCopy(yGm, y, 8);"), "which core 1 also")],
    "race": [
        (planted("    in.EnQue(x);\n    x = in.DeQue<float>();\n", "", MUL), "of MTE2_V"),
        (planted(MUL, f"{MUL} DataCopy(workGm[at], y, 64);"), "of V_MTE3"),
        (planted("in.FreeTensor(x);", "in.FreeTensor(x); Abs(two, x, 8);"), "after FreeTensor"),
        (planted(MUL, f"{MUL} DataCopy(workGm[at], x, 64);"), "of MTE2_MTE3"),
    ],
    "deadlock": [
        (planted(MUL, f"{WAIT}(0);"), "no SetFlag has set"),
        (planted(MUL, f"{SET}(0); {SET}(0); {WAIT}(0); {WAIT}(0); {MUL}"), "still set"),
        (planted("in.FreeTensor(x);", "", "in.AllocTensor<float>();"), "all 2 buffers of 'in'"),
        (planted("in.EnQue(x);", "", "in.DeQue<float>();"), "nothing was put in 'in'"),
        (planted(END, f"{END} if (core) SyncAll();"), "core 0 has ended"),
    ],
    "leak": [
        (planted(END, f"{END} in.AllocTensor<float>();"), "never given back"),
        (planted(END, f"{END} {SET}(1);"), "flag V_S 1 is still set"),
        (planted("in.FreeTensor(x);", "in.FreeTensor(x); in.FreeTensor(x);"), "freed twice"),
    ],
    "unsupported_instruction": [
        (planted(END, f"{END} {SET}(8); {WAIT}(8);"), "ids 0 to 7"),
        (
            planted(END, f"{END} auto b = spare.Get<bfloat16_t>(); Add(b, b, b, 8);"),
            "Add takes float16, float32, int16, int32, not bfloat16",
        ),
        (
            planted(END, f"{END} Cast(spare.Get<int8_t>(), two, RoundMode::CAST_RINT, 8);"),
            "no Cast from float32 to int8",
        ),
        (
            planted(END, f"{END} Cast(spare.Get<int32_t>(), two, RoundMode::CAST_NONE, 8);"),
            "not CAST_NONE",
        ),
    ],
    "crash": [
        (planted(MUL, "*(volatile int*)nullptr = 1;"), "segmentation fault"),
        (planted(MUL, "Muls(y, x, float(n / core), 64);"), "division by zero"),
        (planted(MUL, 'ascendc_assert(n < 9, "n is %d", n);'), "'n < 9' failed: n is 512"),
    ],
}


def test_the_correct_kernel_is_clean(tmp_path):
    assert np.array_equal(clean_output(run(tmp_path, DOUBLE, X, blocks=2)), 2 * X)


@pytest.mark.parametrize(
    ("kind", "body", "words"),
    [pytest.param(kind, *it, id=it[1]) for kind, cases in MISTAKES.items() for it in cases],
)
def test_a_planted_mistake_is_found_at_its_line(tmp_path, kind, body, words):
    fault = marked_fault(tmp_path, run(tmp_path, body, X, blocks=2, workspace=2048), kind)
    assert words in fault.message
    assert fault.core in (0, 1)


def test_an_endless_loop_is_a_timeout_at_its_line(tmp_path):
    body = planted(MUL, "for (volatile int spin = 0; core == 1;) spin = spin + 1;")
    assert marked_fault(tmp_path, run(tmp_path, body, X, blocks=2, timeout=1), "timeout").core == 1


def test_one_run_lists_every_fault_once_and_still_gives_the_outputs(tmp_path):
    body = DOUBLE.replace(MUL, f"{MUL}\nAbs(two[1], two[1], 8);")
    result = run(tmp_path, body.replace("(spare, 256)", "(spare, 196608)"), X, blocks=2)
    assert [fault.kind for fault in result.faults] == ["ub_overflow", "misaligned"]
    assert np.array_equal(result.outputs[0], 2 * X)


def test_two_buffers_of_48000_floats_overflow_ascend910b3(tmp_path):
    body = f"pipe.InitBuffer(in, 1, 48000 * 4);\npipe.InitBuffer(out, 1, 48000 * 4); {MARK}"
    fault = marked_fault(tmp_path, run(tmp_path, body, X, "Ascend910B3"), "ub_overflow")
    assert "384,000 B against 196,608 B" in fault.message
    assert "'in' 1 x 192,000 B, 'out' 1 x 192,000 B" in fault.message


def test_six_buffers_of_10240_floats_fit_ascend950_only(tmp_path):
    body = DOUBLE.replace("2, 256)", "2, 40960)").replace("(spare, 256);", "(spare, 256);\nTHIRD")
    third = f"TQue<TPosition::VECIN, 1> third; pipe.InitBuffer(third, 2, 40960); {MARK}"
    body = body.replace("THIRD", third)
    clean_output(run(tmp_path, body, X, "ascend950", blocks=2))
    marked_fault(tmp_path, run(tmp_path, body, X, "ascend910b", blocks=2), "ub_overflow")


def test_offset_eight_of_a_float_tensor_is_aligned(tmp_path):
    lines = "Abs(y, x, 8); DataCopy(y[8], x[8], 8); Abs(y[16], x[16], n - 16);"
    assert np.array_equal(clean_output(run_tile(tmp_path, lines, X)), X)


@pytest.mark.parametrize(("pitch", "is_right"), [(16, True), (9, False)])
def test_padded_rows_sit_whole_blocks_apart(tmp_path, pitch, is_right):
    x = np.arange(18, dtype=np.float16).reshape(2, 9)
    body = f"""
        pipe.InitBuffer(spare, 64);
        auto rows = spare.Get<half>();
        DataCopyPad(rows, xGm, {{2, 18, 0, 0, 0}}, {{false, 0, 0, 0}});
        PipeBarrier<PIPE_ALL>();
        for (int i = 0; i < 18; ++i) yGm.SetValue(i, rows.GetValue(i / 9 * {pitch} + i % 9)); {MARK}
    """
    result = run(tmp_path, body, x)
    assert np.array_equal(result.outputs[0], x) == is_right
    clean_output(result) if is_right else marked_fault(tmp_path, result, "uninitialized_read")


def test_a_copy_of_four_floats_copies_nothing(tmp_path):
    body = f"""
        pipe.InitBuffer(spare, 32);
        Duplicate(spare.Get<float>(), 1.0f, 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(yGm, spare.Get<float>(), 4); {MARK}
    """
    result = run(tmp_path, body, X[:4])
    assert "dropped 16 B" in marked_fault(tmp_path, result, "unwritten_output").message
    assert np.isnan(result.outputs[0]).all()


def test_the_last_tile_of_five_rows_reads_four(tmp_path):
    body = f"""
        pipe.InitBuffer(spare, 4 * 32);
        auto tile = spare.Get<float>();
        DataCopy(tile, xGm[core * 32], 4 * 8); {MARK}
        PipeBarrier<PIPE_ALL>();
        DataCopy(yGm[core * 32], tile, (core ? 1 : 4) * 8);
    """
    result = run(tmp_path, body, X[:40], blocks=2)
    assert marked_fault(tmp_path, result, "out_of_bounds").core == 1
    assert np.array_equal(result.outputs[0], X[:40])


@pytest.mark.parametrize(
    "between",
    ["", "PipeBarrier<PIPE_ALL>();", "SetFlag<MTE2_S>(0); WaitFlag<MTE2_S>(0);"],
)
def test_get_value_after_a_copy_needs_a_flag_or_barrier(tmp_path, between):
    body = f"""
        pipe.InitBuffer(spare, 32);
        DataCopy(spare.Get<float>(), xGm, 8);
        {between}
        yGm.SetValue(0, spare.Get<float>().GetValue(5)); {MARK}
    """
    first, second = (run(tmp_path, body, X, size=1, options=NO_AUTO_SYNC) for _ in range(2))
    assert first.faults == second.faults
    assert np.asarray(first.outputs[0]) == 5
    clean_output(first) if between else marked_fault(tmp_path, first, "race")


THROUGH_WORKSPACE = f"""
pipe.InitBuffer(spare, 32);
auto tile = spare.Get<float>();
Duplicate(tile, float(core), 8);
PipeBarrier<PIPE_ALL>();
DataCopy(workGm[core * 8], tile, 8);
SyncAll();
DataCopy(tile, workGm[(core + 1) % 4 * 8], 8); {MARK}
PipeBarrier<PIPE_ALL>();
DataCopy(yGm[core * 8], tile, 8);
"""


def test_cores_talk_through_the_workspace_only_after_sync_all(tmp_path):
    y = clean_output(run(tmp_path, THROUGH_WORKSPACE, X[:32], blocks=4, workspace=128))
    assert np.array_equal(y, np.repeat([1, 2, 3, 0], 8))
    body = THROUGH_WORKSPACE.replace("SyncAll()", "PipeBarrier<PIPE_ALL>()")
    result = run(tmp_path, body, X[:32], blocks=4, workspace=128)
    assert "no SyncAll" in marked_fault(tmp_path, result, "race").message


def test_sync_all_needs_every_block_to_have_a_core(tmp_path):
    result = run(tmp_path, f"SyncAll(); {MARK}", X, "Ascend910B3", blocks=41)
    fault = marked_fault(tmp_path, result, "deadlock")
    assert fault.rule == "too_many_blocks"
    assert "only 40 can run at once" in fault.message


def test_limits_come_from_the_chips_profile(tmp_path):
    body = planted(LOAD, "DataCopyPad(x, xGm[at], {1, 256, 0, 0, 0}, {false, 0, 0, 0});")
    clean_output(run(tmp_path, body, X, blocks=2))
    result = run(tmp_path, body, X, "ascend310p", blocks=2)
    assert "no DataCopyPad" in marked_fault(tmp_path, result, "unsupported_instruction").message
    body = planted(END, f"{END} {SET}(5); {WAIT}(5);")
    clean_output(run(tmp_path, body, X, blocks=2))
    marked_fault(tmp_path, run(tmp_path, body, X, "ascend910", blocks=2), "unsupported_instruction")


@pytest.mark.parametrize(("chip", "fits"), [("ascend910b", True), ("ascend910", False)])
def test_queue_buffers_on_one_position_share_the_event_ids(tmp_path, chip, fits):
    body = f"""
        pipe.InitBuffer(in, 5, 32);
        for (int i = 0; i < 9; ++i) in.FreeTensor(in.AllocTensor<float>()); {MARK}
        yGm.SetValue(0, 1);
    """
    result = run(tmp_path, body, X[:1], chip)
    clean_output(result) if fits else marked_fault(tmp_path, result, "deadlock")


def test_a_buffer_far_too_large_ends_the_core(tmp_path):
    body = f"pipe.InitBuffer(spare, -32); {MARK}\nDuplicate(spare.Get<float>(), 0.0f, 8);"
    result = run(tmp_path, body, X)
    assert result.faults == [marked_fault(tmp_path, result, "ub_overflow")]


def test_padding_lanes_that_reach_no_output_are_no_fault(tmp_path):
    lines = """
        auto bits = spare.Get<uint8_t>();
        CompareScalar(bits, x, 5.0f, CMPMODE::GT, 64);
        Not(bits.ReinterpretCast<uint16_t>(), bits.ReinterpretCast<uint16_t>(), 4);
        Select(y, bits, x, -1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
        PipeBarrier<PIPE_ALL>();
        for (int i = 0; i < 16; ++i) y.SetValue(i, y.GetValue(i) + 1);
    """
    y = clean_output(run_tile(tmp_path, lines, X[:11]))
    assert np.array_equal(y, np.where(X[:11] > 5, -1, X[:11]) + 1)


def test_a_load_may_overhang_its_tensor_by_less_than_a_block(tmp_path):
    body = """
        pipe.InitBuffer(spare, 64);
        DataCopy(spare.Get<float>(), xGm, 16);
        PipeBarrier<PIPE_ALL>();
        DataCopyPad(yGm, spare.Get<float>(), {1, 4 * n, 0, 0, 0});
    """
    assert np.array_equal(clean_output(run(tmp_path, body, X[:9])), X[:9])


def test_compare_skips_a_partial_repeat(tmp_path):
    lines = f"""
        CompareScalar(spare.Get<uint8_t>(), x, 5.0f, CMPMODE::GT, 72);
        Select(y, spare.Get<uint8_t>(), x, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 72); {MARK}
    """
    fault = marked_fault(tmp_path, run_tile(tmp_path, lines, X[:72]), "uninitialized_read")
    assert "8 of 72 elements of output 'y', first at 64" in fault.message


def test_widening_in_place_overwrites_the_source(tmp_path):
    lines = f"Cast(x.ReinterpretCast<float>(), x, RoundMode::CAST_NONE, n); {MARK}\nAbs(y, x, n);"
    marked_fault(tmp_path, run_tile(tmp_path, lines, X.astype(np.float16)), "race")


@pytest.mark.parametrize("count", [8, 7])
def test_raw_pointers_write_outputs_too(tmp_path, count):
    body = f"for (int i = 0; i < {count}; ++i) ((__gm__ int8_t*)yAt)[i] = i - 3;"
    result = run(tmp_path, body, np.zeros(8, np.int8))
    assert np.array_equal(np.asarray(result.outputs[0])[:count], np.arange(count) - 3)
    assert ["1 of 8 elements" in it.message for it in result.faults] == [True] * (8 - count)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="other processors do not trap")
def test_a_kernel_goes_on_after_a_division_by_zero_that_is_allowed(tmp_path):
    body = DOUBLE.replace(MUL, f"volatile uint32_t unused = n / core; {MUL}")
    report = run(tmp_path, body, X, blocks=2, options={"allow": ["division_by_zero"]})
    assert np.array_equal(clean_output(report), 2 * X)
    assert [it.rule for it in report.warnings] == ["division_by_zero"]


def test_a_second_deque_gives_the_same_tensor_so_that_it_can_be_allowed(tmp_path):
    lines = "x = in.DeQue<X>(); Muls(y, x, 2.0f, n);"
    report = run_tile(tmp_path, lines, X, options={"allow": ["queue_empty"]})
    assert np.array_equal(clean_output(report), 2 * X)
    assert [it.rule for it in report.warnings] == ["queue_empty"]


def test_a_buffer_may_take_the_memory_above_a_tensors_address(tmp_path):
    lines = """
        TBuf<> rest;
        pipe.InitBuffer(rest, 196608 - (uint64_t)t[t.GetSize()].GetPhyAddr());
        Duplicate(y, float(rest.Get<uint8_t>().GetSize()), n);"""
    assert set(clean_output(run_tile(tmp_path, lines, X))) == {196608 - 3 * 32768}
