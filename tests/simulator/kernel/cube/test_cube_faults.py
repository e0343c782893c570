"""Planted bugs in each memory and pipe of the cube. Each replaces one step of a legal product."""

import numpy as np
import pytest

from support.kernel import clean_output, run

# y = (a @ b.T + bias) / 4, of 32 by 32 int8, through every memory. x holds all four operands.
START = """
KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
const int bug = n - 2432;
GlobalTensor<int32_t> biasGm;
GlobalTensor<uint64_t> wordGm;
biasGm.SetGlobalBuffer((__gm__ int32_t*)(xAt + 2048));
wordGm.SetGlobalBuffer((__gm__ uint64_t*)(xAt + 2176));
TBuf<TPosition::A1> inL1;
TBuf<TPosition::A2> inA;
TBuf<TPosition::B2> inB;
TBuf<TPosition::CO1> inC;
TBuf<TPosition::C2> inTable;
TBuf<TPosition::C2PIPE2GM> inWords;
const Nd2NzParams toNz(1, 32, 32, 0, 32, 32, 1, 0);
const LoadData2DParams two(0, 2, 1, 0, 0, false, 0), one(0, 1, 1, 0, 0, false, 0);
const MmadParams sum(32, 32, 32, 0, true, false), sumAndFlag(32, 32, 32, 3, true, false);
const DataCopyCO12DstParams toRows(32, 32, 32, 32, VDEQF16, 0, false, true);
DataCopyCO12DstParams toRowsByFlag = toRows;
toRowsByFlag.unitFlag = 3;
SetFixpipeNz2ndFlag(1, 0, 0);
#define FLAG(pipes) SetFlag<HardEvent::pipes>(5); WaitFlag<HardEvent::pipes>(5);
#define l1 inL1.Get<int8_t>()
#define a inA.Get<int8_t>()
#define b inB.Get<int8_t>()
#define c inC.Get<int32_t>()
#define table inTable.Get<int32_t>()
#define words inWords.Get<uint64_t>()
#define l1Bias l1[2048].ReinterpretCast<int32_t>()
#define l1Words l1[2176].ReinterpretCast<uint64_t>()
"""
STEPS = {
    "L1": "pipe.InitBuffer(inL1, 2432);",
    "L0A": "pipe.InitBuffer(inA, 1024);",
    "L0B": "pipe.InitBuffer(inB, 1024);",
    "L0C": "pipe.InitBuffer(inC, 4096);",
    "table": "pipe.InitBuffer(inTable, 128);",
    "words": "pipe.InitBuffer(inWords, 256);",
    "copy a": "DataCopy(l1, xGm, toNz);",
    "copy b": "DataCopy(l1[1024], xGm[1024], toNz);",
    "copy rest": "DataCopy(l1Bias, biasGm, 32); DataCopy(l1Words, wordGm, 32);",
    "MTE2_MTE1": "FLAG(MTE2_MTE1)",
    "load a": "LoadData(a, l1, two);",
    "load b": "LoadData(b, l1[1024], two);",
    "load bias": "DataCopy<int32_t, int32_t>(table, l1Bias, {1, 128 / BIAS_UNIT, 0, 0});",
    "MTE1_M": "FLAG(MTE1_M)",
    "multiply": "Mmad(c, a, b, table, sum);",
    "MTE2_FIX": "FLAG(MTE2_FIX)",
    "load words": "DataCopy(words, l1Words, DataCopyParams(1, 2, 0, 0));",
    "FIX": "SetFixPipeConfig(words); PipeBarrier<PIPE_FIX>();",
    "M_FIX": "FLAG(M_FIX)",
    "store": "DataCopy(yGm, c, toRows);",
    "end": "",
}
BIAS_UNITS = {"ascend910b": 64, "ascend950": 32}
# The steps that are replaced, the rule, the step that it is found at, and words of the message.
BUGS = [
    ({"L1": "pipe.InitBuffer(inL1, 1 << 20);"}, "memory_overflow", "L1", "L1"),
    ({"L0A": "pipe.InitBuffer(inA, 66048);"}, "memory_overflow", "L0A", "L0A"),
    ({"L0B": "pipe.InitBuffer(inB, 66048);"}, "memory_overflow", "L0B", "L0B"),
    ({"L0C": "pipe.InitBuffer(inC, 1 << 19);"}, "memory_overflow", "L0C", "L0C"),
    ({"table": "pipe.InitBuffer(inTable, 8192);"}, "memory_overflow", "table", "bias table"),
    (
        {
            "words": "pipe.InitBuffer(inWords, 8192);",
            "load words": "DataCopy(words[512], l1Words, DataCopyParams(1, 2, 0, 0));",
        },
        "memory_overflow",
        "words",
        "Fixpipe buffer",
    ),
    (
        {"load bias": "DataCopy(table, l1, DataCopyParams(1, 2, 0, 0));"},
        "invalid_argument",
        "load bias",
        "one dtype",
    ),
    ({"copy b": "DataCopy(l1[1536], xGm[1024], toNz);"}, "outside_buffer", "copy b", "inL1"),
    ({"L0A": "pipe.InitBuffer(inA, 512);"}, "outside_buffer", "load a", "inA"),
    ({"L0B": "pipe.InitBuffer(inB, 512);"}, "outside_buffer", "load b", "inB"),
    ({"L0C": "pipe.InitBuffer(inC, 2048);"}, "outside_buffer", "multiply", "inC"),
    ({"table": "pipe.InitBuffer(inTable, 64);"}, "outside_buffer", "load bias", "inTable"),
    ({"words": "pipe.InitBuffer(inWords, 128);"}, "outside_buffer", "load words", "inWords"),
    (
        {"multiply": "Mmad(LocalTensor<int32_t>(TPosition::CO1, 8192, 768), a, b, table, sum);"},
        "beyond_tensor_size",
        "multiply",
        "whole fractals",
    ),
    (
        {"multiply": "Mmad(LocalTensor<int32_t>(TPosition::CO1, 0, 768), a, b, table, sum);"},
        "outside_buffer",
        "multiply",
        "3,072 B",
    ),
    (
        {"load b": "LoadData(b, l1[1024], two); LoadData(b, l1, two);"},
        "missing_pipe_barrier",
        "load b",
        "MTE1",
    ),
    (
        {"load a": "LoadData(a, l1, two); LoadData(a, l1, two);"},
        "same_values_stored",
        "load a",
        "inA",
    ),
    ({"load a": "LoadData(a[32], l1, one);"}, "misaligned", "load a", "512"),
    ({"copy a": ""}, "junk_in_output", "load a", "inL1"),
    ({"load a": "LoadData(a, l1, one);"}, "junk_in_output", "multiply", "inA"),
    ({"load b": "LoadData(b, l1[1024], one);"}, "junk_in_output", "multiply", "inB"),
    ({"load bias": ""}, "junk_in_output", "multiply", "inTable"),
    ({"load words": ""}, "junk_in_output", "store", "inWords"),
    (
        {"multiply": "Mmad(c, a, b, {32, 32, 32, 0, false, false});"},
        "junk_in_output",
        "multiply",
        "inC",
    ),
    ({"MTE2_MTE1": ""}, "unordered_pipes", "load a", "MTE2_MTE1"),
    ({"MTE1_M": ""}, "unordered_pipes", "multiply", "MTE1_M"),
    ({"M_FIX": ""}, "unordered_pipes", "store", "M_FIX"),
    ({"end": "LoadData(a, l1, two);"}, "unordered_pipes", "end", "M_MTE1"),
    ({"end": "Mmad(c, a, b, table, sum);"}, "unordered_pipes", "end", "FIX_M"),
    ({"end": "DataCopy(l1, xGm, toNz);"}, "unordered_pipes", "end", "MTE1_MTE2"),
    ({"store": "DataCopy(yGm, c, toRowsByFlag);"}, "unit_flag_never_set", "store", "unitFlag of 3"),
    (
        {"multiply": "Mmad(c, a, b, table, sumAndFlag); Mmad(c, a, b, table, sumAndFlag);"},
        "unit_flag_never_set",
        "multiply",
        "unitFlag of 2",
    ),
    ({"end": "SetFlag<HardEvent::M_MTE1>(1);"}, "preset_flag", "end", "from 3 on"),
    ({"end": "LocalTensor<int8_t>(TPosition::A2, 0, 1 << 17);"}, "debug_assertion", "end", "L0A"),
    (
        {"load a": "LoadData(LocalTensor<int8_t>(TPosition::A2, 65024, 1024), l1, two);"},
        "memory_overflow",
        "load a",
        "L0A",
    ),
    ({"multiply": "Mmad(c, b, a, table, sum);"}, "wrong_position", "multiply", "in L0A"),
    ({"multiply": "Mmad(inC.Get<float>(), a, b, sum);"}, "unsupported_dtype", "multiply", "int32"),
    (
        {"end": "Duplicate(LocalTensor<int32_t>(TPosition::VECCALC, 0, 8), 0, 8);"},
        "wrong_core",
        "end",
        "Duplicate",
    ),
]
TWINS = [
    {},
    {
        "multiply": "Mmad(c, a, b, table, sumAndFlag);",
        "M_FIX": "",
        "store": "DataCopy(yGm, c, toRowsByFlag);",
    },
    {
        "L0A": "pipe.InitBuffer(inA, 1024); WaitFlag<HardEvent::M_MTE1>(0);",
        "end": "SetFlag<HardEvent::M_MTE1>(0);",
    },
    {"end": "FLAG(M_MTE1) LoadData(a, l1, two);"},
    {"end": "FLAG(FIX_M) Mmad(c, a, b, table, sum);"},
    {"end": "FLAG(MTE1_MTE2) DataCopy(l1, xGm, toNz);"},
    {"L0A": "pipe.InitBuffer(inA, 65536);", "L0B": "pipe.InitBuffer(inB, 65536);"},
]
CASES = [*(bug[0] for bug in BUGS), *TWINS]

RANDOM = np.random.default_rng(17)
A, B = RANDOM.integers(-5, 6, (2, 32, 32), np.int8)
BIAS = RANDOM.integers(-99, 99, 32, np.int32)
WORDS = np.full(32, np.float32(0.25).view(np.uint32), np.uint64)


def run_case(folder, chip, case):
    """One kernel holds every case, and the size of x picks one."""
    lines = [f"constexpr int BIAS_UNIT = {BIAS_UNITS[chip]};"]
    for step, legal in STEPS.items():
        lines += [
            f"if (bug == {index}) {{ {it[step]} }} else // {step} of case {index}"
            for index, it in enumerate(CASES)
            if step in it
        ]
        lines.append(f"{{ {legal} }} // {step} of the rest")
    parts = A, B, BIAS, WORDS, np.zeros(CASES.index(case), np.int8)
    x = np.concatenate([it.ravel().view(np.int8) for it in parts])
    return run(folder, START + "\n".join(lines), x, chip, "float16", size=1024)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cube")


@pytest.mark.parametrize("chip", BIAS_UNITS)
@pytest.mark.parametrize(("case", "rule", "step", "words"), BUGS)
def test_a_planted_bug_is_found_at_its_line(folder, chip, case, rule, step, words):
    result = run_case(folder, chip, case)
    lines = (folder / "op_kernel/probe.cpp").read_text().split("\n")
    mark = f"// {step} of " + (f"case {CASES.index(case)}" if step in case else "the rest")
    found = [*result.faults, *result.warnings]
    there = [it for it in found if it.rule == rule and lines[it.line - 1].endswith(mark)]
    assert any(words in it.message for it in there), "\n".join(map(str, found))


@pytest.mark.parametrize("chip", BIAS_UNITS)
@pytest.mark.parametrize("case", TWINS)
def test_a_legal_twin_is_clean_and_exact(folder, chip, case):
    result = run_case(folder, chip, case)
    expected = (A.astype(np.int32) @ B.T + BIAS) / 4
    assert np.array_equal(clean_output(result).reshape(32, 32), expected)
    assert result.warnings == []
    assert result.cube_calls >= 1
