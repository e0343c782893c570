"""Copies over several axes, against numpy's own slicing and padding."""

import numpy as np
import pytest

from support.kernel import clean_output, run

X = np.arange(1, 1025, dtype=np.float32)
SQUARE = X.reshape(32, 32)
ROOM = 256  # of y, for each case

START = f"""
pipe.InitBuffer(spare, 8192);
auto r = spare.Get<float>(), a = r[1024];
DataCopy(a, xGm, 1024);
static constexpr NdDmaConfig NEAREST = {{true}};
const DataCopyPadExtParams<float> nine(true, 0, 0, 9.0f);
#define BEGIN(row) auto y = yGm[row * {ROOM}]; PipeBarrier<PIPE_ALL>(); \\
    Duplicate(r, 0.0f, {ROOM}); PipeBarrier<PIPE_ALL>(); DataCopy(y, r, {ROOM}); \\
    PipeBarrier<PIPE_ALL>()
#define STORE PipeBarrier<PIPE_ALL>(); DataCopy(y, r, {ROOM})
"""
SLICES = "SliceInfo near[] = {{0, 15, 0, 1, 16}, {0, 2, 0, 1, 3}}, far[] = {{%s}, {%s}};"
PADDED = "NdDmaParams<float, 2> p = {{{1, 32}, {1, 8}, {5, 3}, {1, 2}, {2, 1}}, -1};"


def placed(shape, where, values):
    result = np.zeros(shape, np.float32)
    result[where] = values
    return result


def columns_of(matrix, width):
    padded = np.pad(matrix, [(0, 0), (0, -matrix.shape[1] % width)])
    return padded.reshape(len(matrix), -1, width).transpose(1, 0, 2)


# Loads end in STORE. Stores read `a`, which holds x.
ON_BOTH = {
    SLICES % ("8, 27, 4, 1, 32", "1, 7, 2, 1, 32") + "DataCopy(r, xGm, near, far, 2); STORE": (
        SQUARE[1:8:3][:, np.r_[8:16, 20:28]]
    ),
    SLICES % ("0, 23, 8, 1, 24", "0, 4, 1, 1, 5") + "DataCopy(y, a, far, near, 2)": placed(
        (5, 24), np.ix_([0, 2, 4], np.r_[0:8, 16:24]), X[:48].reshape(3, 16)
    ),
    "DataCopy(r, xGm, Nd2NzParams(2, 4, 20, 512, 32, 4, 1, 96)); STORE": [
        columns_of(SQUARE[first : first + 4, :20], 8) for first in (0, 16)
    ],
    "DataCopy(y, a, Nz2NdParamsFull(1, 4, 32, 1, 4, 32, 1))": (
        X[:128].reshape(2, 4, 16).transpose(1, 0, 2)
    ),
    "pipe.InitSpmBuffer(workGm, 512); pipe.WriteSpmBuffer(a, 64, 16); "
    "pipe.ReadSpmBuffer(r, {2, 1, 1, 0}, 24); STORE": X[np.r_[8:16, 24:32]],
}
ON_950 = {
    "DataCopy(r, xGm, NdDmaParams<float, 2>{{{32, 1}, {1, 7}, {7, 5}}}); STORE": SQUARE[:7, :5].T,
    "DataCopy(r, xGm, MultiCopyParams<float, 3>{{{0, 2, 64}, {1, 3, 12}, {3, 4, 2}}}); NdDmaDci(); "
    "STORE": np.repeat(SQUARE[0:4:2, 0:8:2], 3),
    f"{PADDED} DataCopy(r, xGm, p); STORE": np.pad(
        SQUARE[:3, :5], [(2, 1), (1, 2)], constant_values=-1
    ),
    f"{PADDED} DataCopy<float, 2, NEAREST>(r, xGm, p); STORE": np.pad(
        SQUARE[:3, :5], [(2, 1), (1, 2)], "edge"
    ),
    "DataCopyPad<float, PaddingMode::Compact>(r, xGm, {3, 20, 108, 0, 0}, nine); STORE": [
        *SQUARE[:3, :5].ravel(),
        9,
    ],
    "DataCopyPad<float, PaddingMode::Compact>(y, a, DataCopyExtParams(3, 20, 0, 12, 0))": placed(
        (3, 8), np.s_[:, :5], X[:15].reshape(3, 5)
    ),
    "DataCopyPad(r, xGm, {3, 32, -32, 0, 0}, nine); STORE": np.tile(X[:8], 3),
    "SetLoopModePara({2, 3, 64, 32, 512, 64}, DataCopyMVType::OUT_TO_UB); "
    "DataCopyPad(r, xGm, {1, 32, 0, 0, 0}, nine); ResetLoopModePara(DataCopyMVType::OUT_TO_UB); "
    "STORE": X.reshape(8, 8, 16)[:3, :2, :8],
    "SetLoopModePara({2, 1, 32, 20, 0, 0}, DataCopyMVType::UB_TO_OUT); "
    "DataCopyPad(y, a, DataCopyExtParams(1, 20, 0, 0, 0)); "
    "ResetLoopModePara(DataCopyMVType::UB_TO_OUT)": X[:16].reshape(2, 8)[:, :5],
}
CASES = ON_BOTH | ON_950


def run_cases(folder, chip):
    lines = [f"{{ BEGIN({row}); {code}; }} // {row}" for row, code in enumerate(CASES)]
    body = START + "\n".join(lines)
    return run(folder, body, X, chip, size=ROOM * len(CASES), workspace=512)


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    report = run_cases(tmp_path_factory.mktemp("copies"), "ascend950")
    assert report.warnings == []
    return dict(zip(CASES, clean_output(report).reshape(-1, ROOM), strict=True))


@pytest.mark.parametrize("code", CASES, ids=range(len(CASES)))
def test_copy(rows, code):
    expected = np.ravel(CASES[code])
    np.testing.assert_array_equal(rows[code], np.pad(expected, (0, ROOM - expected.size)), code)


def test_ascend910b_refuses_the_copies_that_it_lacks(tmp_path):
    faults = run_cases(tmp_path, "ascend910b").faults
    lines = (tmp_path / "op_kernel/probe.cpp").read_text().split("\n")
    refused = {
        list(CASES)[int(lines[it.line - 1].rpartition("// ")[2])]
        for it in faults
        if it.rule == "missing_call"
    }
    # Its strides are unsigned, so a negative one goes out of bounds instead.
    assert refused == {code for code in ON_950 if "-32" not in code}
