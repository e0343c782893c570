"""The ways in which cores wait for each other. Each passes a block on to the next core."""

import numpy as np
import pytest

from support.kernel import MARK, clean_output, marked_fault, run

X = np.arange(32, dtype=np.float32)
CORES = 4

RING = f"""
pipe.InitBuffer(spare, 1024);
auto tile = spare.Get<float>();
auto words = spare.Get<int32_t>()[64];
auto flags = workGm[64].ReinterpretCast<int32_t>();
const int mistake = tiling.count - 32, before = (core + {CORES - 1}) % {CORES};
if (mistake != 3) InitGlobalMemory(flags[8 * core], 8, 0);
DataCopy(tile, xGm[8 * core], 8);
PipeBarrier<PIPE_ALL>();
DataCopy(workGm[8 * core], tile, 8);
WAIT
DataCopy(tile[8], workGm[8 * before], 8);
PipeBarrier<PIPE_ALL>();
DataCopy(yGm[8 * core], tile[8], 8);
"""
# The size of x picks the mistake, so that one build shows them all.
WAITS = {
    "CrossCoreSetFlag": (
        "if (mistake == 1) CrossCoreSetFlag<0, PIPE_V>(5);\n"
        "else if (mistake != 2 || core) CrossCoreSetFlag<0, PIPE_MTE3>(5);\n"
        f"CrossCoreWaitFlag(5); {MARK}",
        {1: "unordered_cores", 2: "sync_never_met"},
    ),
    "SyncAll": (
        f"words.SetSize(mistake == 1 ? 8 : 32);\nSyncAll(flags, words); {MARK}",
        {1: "work_too_small", 3: "flag_not_cleared"},
    ),
    "IBSet": (
        f"IBSet(flags, words, core, 0); IBWait(flags, words, before, mistake == 2); {MARK}",
        {2: "sync_never_met", 3: "flag_not_cleared"},
    ),
}


def run_ring(folder, wait, mistake=0):
    x = np.pad(X, (0, mistake))
    return run(folder, RING.replace("WAIT", wait), x, blocks=CORES, workspace=1024, size=32)


@pytest.mark.parametrize(("wait", "mistakes"), WAITS.values(), ids=WAITS)
def test_a_ring(tmp_path, wait, mistakes):
    report = run_ring(tmp_path, wait)
    assert np.array_equal(clean_output(report), np.roll(X, 8))
    assert report.warnings == []
    for mistake, rule in mistakes.items():
        report = run_ring(tmp_path, wait, mistake)
        assert rule in [it.rule for it in report.faults]
        if rule != "unordered_cores":
            kind = next(it.kind for it in report.faults if it.rule == rule)
            assert marked_fault(tmp_path, report, kind).rule == rule


def test_cores_take_turns_and_count_atomically(tmp_path):
    body = """
        pipe.InitBuffer(spare, 256);
        auto tile = spare.Get<uint32_t>();
        auto words = spare.Get<int32_t>()[32];
        auto flags = workGm.ReinterpretCast<int32_t>();
        InitDetermineComputeWorkspace(flags, words);
        if (core == 0) InitGlobalMemory(yGm, 24, 5U);
        SyncAll();
        auto counts = yGm.GetPhyAddr(16);
        AtomicAdd(counts, core + 1);
        AtomicMax(counts + 1, 3 * core);
        AtomicMin(counts + 2, core + 2);
        AtomicExch(counts + 3, 8U);
        AtomicCas(counts + 4, 5U, 77U);
        AtomicCas(counts + 5, 6U, 77U);
        WaitPreBlock(flags, words);
        DataCopy(tile, yGm, 8);
        PipeBarrier<PIPE_ALL>();
        auto digits = tile.ReinterpretCast<int32_t>();
        Muls(digits, digits, 10, 8);
        Adds(digits, digits, int32_t(core), 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(yGm, tile, 8);
        NotifyNextBlock(flags, words);
    """
    report = run(tmp_path, body, np.zeros(24, np.uint32), "ascend950", blocks=CORES, workspace=128)
    assert clean_output(report).tolist() == [50123] * 8 + [5] * 8 + [15, 9, 2, 8, 77, 5, 5, 5]
