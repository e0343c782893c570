"""Each rule finds a planted bug at its line, and leaves a legal twin clean.

A case is a few lines, in which `<<bug|legal>>` is the difference, and the bug belongs at the line
that ends in `// <-`. All cases share one kernel, in which each has two cores to itself.
"""

import re
from pathlib import Path

import numpy as np
import pytest

from opsmith.simulator.kernel.rules import KIND_OF, WARNING_RULES
from support.kernel import MARK, NO_AUTO_SYNC, run

ROOT = Path(__file__).parents[3]
SHARE = 256  # of x, of y and of the workspace, for each case

PROLOGUE = f"""
#define SYNC(event) SetFlag<HardEvent::event>(EVENT_ID0); WaitFlag<HardEvent::event>(EVENT_ID0)
#define FLUSH(tensor) DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(tensor)
#define LATER(call) for (int i = 0; i < 2000; ++i) call
#define RAW(tensor) ((__ubuf__ float*)tensor.GetPhyAddr())
TBuf<> second, third;
pipe.InitBuffer(spare, 1024);
pipe.InitBuffer(second, 1024);
pipe.InitBuffer(third, 65536);
pipe.InitBuffer(in, 1, 256);
pipe.InitBuffer(out, 1, 256);
auto a = spare.Get<float>(), b = second.Get<float>(), far = third.Get<float>();
auto x = xGm[core / 2 * {SHARE}], w = workGm[core / 2 * {SHARE}];
const int other = core % 2;
Duplicate(a, 1.0f, 256);
Duplicate(b, 2.0f, 256);
PipeBarrier<PIPE_ALL>();
DataCopy(yGm[core * {SHARE // 2}], a, {SHARE // 2});
PipeBarrier<PIPE_ALL>();
w = w[BOTH ? 0 : other * {SHARE // 2}];
"""

# With auto-sync off. Cases whose name starts with "both" share their workspace between two cores.
CASES = {
    "outside_buffer": "Abs(a, b[<<8|0>>], 256); // <-",
    "outside_buffer raw": "for (int i = 0; i < <<257|256>>; ++i) RAW(a)[i] = 0; // <-",
    "outside_buffer kept": "float* p = RAW(a); LATER(far.SetValue(i, 0));\np[<<-1|0>>] = 0; // <-",
    "outside_buffer memcpy": "memcpy(RAW(a), RAW(b), <<1028|1024>>); // <-",
    "outside_buffer half": "float f = ((half*)RAW(a))[<<512|511>>]; // <-",
    "outside_tensor": "DataCopy(a, xGm[n - <<8|16>>], 16); // <-",
    "outside_tensor raw": "a.SetValue(0, ((__gm__ float*)xAt)[n - <<0|1>>]); // <-",
    "no_memory": "LocalTensor<float> c<<| = b>>; Abs(a, c, 8); // <-",
    "store_to_input": "DataCopy(<<x|w>>, a, 8); // <-",
    "store_to_input raw": "*<<x|w>>.GetPhyAddr() = 1; // <-",
    "offset_overflow": "<<int32_t|int64_t>> row = 65536;\n"
    "auto at = row * row; // <-\nLATER(Abs(far[8 * i], a, 8)); DataCopy(w[at % 8], a, 8);",
    "offset_overflow raw": "<<int32_t|int64_t>> row = 65536;\n"
    "auto at = row * row; // <-\n((__gm__ float*)work)[at % 8 + <<0|core * 128>>] = 1;",
    "signed_overflow": "<<int32_t|int64_t>> row = 65535 + a.GetValue(0);\n"
    "auto at = row * row; // <-\nDataCopy(w[at % 8], a, 8);",
    "misaligned": "Abs(a[<<4|8>>], b, 8); // <-",
    "partial_repeat": "CompareScalar(far.ReinterpretCast<uint8_t>(), a, 0.0f, CMPMODE::LT, "
    "<<72|128>>); // <-",
    "partial_block": "DataCopy(a, x, <<12|16>>); // <-",
    "odd_count": "Cast(far.ReinterpretCast<int4b_t>(), a.ReinterpretCast<half>(), "
    "RoundMode::CAST_RINT, <<63|64>>); // <-",
    "mask_too_long": "Abs(a, b, <<100|64>>, 1, {}); // <-",
    "empty_mask": "Abs(a, b, <<0|1>>, 1, {}); // <-",
    "too_many_repeats": "WholeReduceSum(far, a, 64, <<300|255>>, 1, 1, 0); // <-",
    "scalar_barrier": "PipeBarrier<<<PIPE_S|PIPE_V>>>(); // <-",
    "invalid_argument": "DataCopyPad(far, x, {<<4096|2048>>, 4, 0, 0, 0}, {}); // <-",
    "unordered_pipes": "DataCopy(a, x, 8); SYNC(<<MTE2_MTE3|MTE2_V>>);\nAbs(b, a, 8); // <-",
    "unordered_pipes far": "Abs(a, b, 8); <<|SYNC(V_MTE3);>> LATER(Abs(far[8 * i], b, 8));\n"
    "DataCopy(w, a, 8); // <-",
    "unordered_pipes bytes": "Abs(a, b, <<9|8>>);\nDataCopy(w, a[8], 8); // <-",
    "unordered_pipes global": "DataCopy(w, a, 8); <<|SYNC(MTE3_MTE2);>>\nDataCopy(b, w, 8); // <-",
    "missing_scalar_flag": "Abs(a, b, 8); <<PipeBarrier<PIPE_V>()|SYNC(V_S)>>;\n"
    "a.GetValue(0); // <-",
    "missing_scalar_flag wrong": "a.SetValue(0, 1); SYNC(<<V_MTE3|S_MTE3>>);\n"
    "DataCopy(w, a, 8); // <-",
    "missing_scalar_flag raw": "DataCopy(a, x, 8); <<|SYNC(MTE2_S);>>\nfloat f = *RAW(a); // <-",
    "missing_scalar_flag far": "*RAW(a) = 1; <<|SYNC(S_V);>> LATER(far.SetValue(2 * i, 0));\n"
    "Abs(b, a, 8); // <-",
    "missing_vector_barrier": "Abs(a, b, 8); <<|PipeBarrier<PIPE_V>();>>\nExp(a, a, 8); // <-",
    "missing_vector_barrier far": "Abs(a, b, 8); <<|PipeBarrier<PIPE_V>();>> "
    "LATER(Abs(far[8 * i], b, 8));\nExp(a, a, 8); // <-",
    "missing_pipe_barrier": "DataCopy(a, x, 16); <<|PipeBarrier<PIPE_MTE2>();>>\n"
    "DataCopy(a[8], x, 8); // <-",
    "missing_pipe_barrier out": "DataCopy(w, a, 16); <<|PipeBarrier<PIPE_MTE3>();>> "
    "LATER(DataCopy(far[8 * i], x, 8));\nDataCopy(w[8], b, 8); // <-",
    "overlapping_operands": "Abs(a[<<64|0>>], a, 128); // <-",
    "use_after_free": "auto t = in.AllocTensor<float>(); <<in.FreeTensor(t);|>>\n"
    "*RAW(t) = 1; // <-\n<<|in.FreeTensor(t);>>",
    "wrong_queue": "<<out|in>>.FreeTensor(in.AllocTensor<float>()); // <-",
    "second_pipe": "<<|pipe.Destroy();>>\nTPipe another; // <-",
    "atomic_left_on": "SetAtomicAdd<float>(); // <-\n<<|SetAtomicNone();>>",
    "counter_mode_left_on": "SetMaskCount(); // <-\n<<|SetMaskNorm();>>",
    "both overlapping_stores": "DataCopy(w[other * <<4|8>>], other ? a : b, 8); // <-",
    "both overlapping_stores raw": "w.GetPhyAddr()[other * <<0|16>>] = int32_t(core); // <-",
    "both same_values_stored": "DataCopy(w[other * <<4|8>>], a, 8); // <-",
    "both unordered_cores": "if (other) DataCopy(w, a, 8);\n"
    "if (!other) DataCopy(a, w[<<0|8>>], 8); // <-",
    "both shared_cache_line": "w.SetValue(other * <<15|16>>, 1); FLUSH(w); // <-",
    "both shared_cache_line raw": "w.GetPhyAddr()[other * <<1|16>>] = 1; // <-",
    "both shared_cache_line copy": "if (!other) DataCopy(w, a, 8);\n"
    "if (other) w.SetValue(<<8|16>>, 1); // <-",
    "unflushed_store": "w.SetValue(0, 1); <<|FLUSH(w);>> SYNC(S_MTE2);\nDataCopy(a, w, 8); // <-",
    "unflushed_store raw": "*w.GetPhyAddr() = 1; FLUSH(w[<<16|0>>]); SYNC(S_MTE2); "
    "LATER(far.SetValue(i, 0));\nDataCopy(a, w, 8); // <-",
    "stale_cache_line": "w.GetValue(0); DataCopy(w, a, 8); SYNC(MTE3_S); <<|FLUSH(w);>>\n"
    "a.SetValue(0, *w.GetPhyAddr()); // <-",
    "stale_write_back": "w.SetValue(15, 1); // <-\n<<|FLUSH(w);>> SYNC(S_MTE3); DataCopy(w, a, 8);",
    "double_arithmetic": "<<double|float>> d = a.GetValue(0);\na.SetValue(0, d * 0.5); // <-",
    "half_arithmetic": "<<half|float>> h = a.GetValue(0);\na.SetValue(0, h + h); // <-",
    "scalar_cast": "a.SetValue(0, 1.0f / <<n|int32_t(n)>>); // <-",
    "scalar_cast bfloat16": "bfloat16_t h = ToBfloat16(1);\nfloat f = <<h|ToFloat(h)>>; // <-",
    "standard_library": "float f, *p = <<new float|&f>>; // <-",
}


def _run_cases(folder, side):
    branches = []
    for number, (name, text) in enumerate(CASES.items()):
        lines = re.sub(r"<<(?!<)(.*?)\|(.*?)>>", lambda match: match[side], text)
        branches.append(f"if (core / 2 == {number}) {{\n{lines.replace(MARK, f'// {name}.')}\n}}")
    both = " || ".join(
        f"core / 2 == {n}" for n, name in enumerate(CASES) if name.startswith("both")
    )
    body = PROLOGUE.replace("BOTH", both) + "\n".join(branches)
    x = np.ones(len(CASES) * SHARE, np.float32)
    return run(folder, body, x, options=NO_AUTO_SYNC, blocks=2 * len(CASES), workspace=x.nbytes)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """Each rule that the bugs broke, with the text of its line and whether it is a warning."""
    folder = tmp_path_factory.mktemp("bugs")
    report = _run_cases(folder, 1)
    lines = (folder / "op_kernel/probe.cpp").read_text().split("\n")
    every = [*report.faults, *report.warnings]
    return [(it, lines[it.line - 1], it in report.warnings) for it in every]


@pytest.mark.parametrize("name", CASES)
def test_the_bug_is_found_at_its_line(found, name):
    rule = name.removeprefix("both ").split()[0]
    here = [(it.rule, it.kind, warns) for it, line, warns in found if line.endswith(f"// {name}.")]
    assert (rule, KIND_OF[rule], rule in WARNING_RULES) in here


def test_the_legal_twins_are_clean(tmp_path):
    report = _run_cases(tmp_path, 2)
    assert [str(it) for it in (*report.faults, *report.warnings)] == []


def test_the_manual_lists_every_rule():
    page = (ROOT / "docs/faults.md").read_text()
    listed = re.findall(r"^\| `(\w+)`( \(warning\))? \| `(\w+)` \|", page, re.MULTILINE)
    assert {rule: kind for rule, _, kind in listed} == KIND_OF
    assert {rule for rule, warns, _ in listed if warns} == WARNING_RULES


def test_the_runtime_names_only_listed_rules():
    sources = (ROOT / "simulator/kernel/runtime").rglob("*.[ch]*")
    named = {it for file in sources for it in re.findall(r'ault\(\s*"(\w+)"', file.read_text())}
    assert len(named) > 30
    assert named <= set(KIND_OF)
