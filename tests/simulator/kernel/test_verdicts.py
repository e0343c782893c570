"""Auto-sync, warnings and `allow`, and the rules that take a second run to settle."""

import json

import numpy as np
import pytest

import opsmith
from support.kernel import (
    DECLARATION,
    HOST,
    MARK,
    NO_AUTO_SYNC,
    clean_output,
    marked_fault,
    probe_operator,
    run,
    write_project,
)

X = np.arange(1, 65, dtype=np.float32)
LOADED = """
pipe.InitBuffer(spare, 512);
auto a = spare.Get<float>();
DataCopy(a, xGm, 64);
PipeBarrier<PIPE_ALL>();
"""
STORE = "\nPipeBarrier<PIPE_ALL>();\nDataCopy(yGm, a, 64);"
UNFLAGGED = LOADED + "Abs(a, a, 64);\nAdds(a, a, 1.0f, 64);\nMuls(a, a, a.GetValue(0), 64);" + STORE
ROUNDED_UP = f"{LOADED}DataCopy(yGm, a, AlignUp(n, 8)); {MARK}"


def test_auto_sync_orders_scalars_and_vector_calls_unless_it_is_off(tmp_path):
    assert np.array_equal(clean_output(run(tmp_path, UNFLAGGED, X)), 2 * (X + 1))
    for chip, rules in {
        "ascend910b": ["missing_vector_barrier", "missing_scalar_flag"],
        "ascend950": ["missing_scalar_flag"],
    }.items():
        faults = run(tmp_path, UNFLAGGED, X, chip, options=NO_AUTO_SYNC).faults
        assert list(dict.fromkeys(it.rule for it in faults)) == rules
    (tmp_path / "op_kernel/CMakeLists.txt").write_text(
        "add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)"
    )
    assert run(tmp_path, UNFLAGGED, X).faults
    assert not run(tmp_path, UNFLAGGED, X, options={"auto_sync": True}).faults


def test_a_padded_store_says_when_it_is_harmless_and_can_be_allowed(tmp_path):
    fault = marked_fault(tmp_path, run(tmp_path, ROUNDED_UP, X[:61]), "out_of_bounds")
    assert fault.rule == "padded_store"
    assert "harmless if" in fault.message
    assert "--allow padded_store" in fault.message
    for allowed in ("padded_store", "out_of_bounds"):
        device = opsmith.Device("ascend910b", allow=[allowed])
        with pytest.warns(UserWarning, match="padded_store"):
            y = device.launch(tmp_path, X[:61], op=probe_operator(), out_dtypes=["float32"])
        assert np.array_equal(y, X[:61])
    with pytest.raises(opsmith.InputError, match="did you mean 'padded_store'"):
        opsmith.Device("ascend910b", allow=["paded_store"])


def test_run_prints_the_report_as_json(tmp_path, cli, write):
    write_project(tmp_path, ROUNDED_UP)
    np.save(tmp_path / "x.npy", X[:61])
    call = ["run", write("p.yaml", DECLARATION), "--chip=ascend910b", f"x={tmp_path}/x.npy"]
    call += ["--kernel", tmp_path, "--out-dtypes=float32", "--json"]
    result = cli(*call)
    printed = json.loads(result.stdout)
    assert result.exit_code == 1
    assert printed["outputs"]["y"]["values"] == X[:61].tolist()
    assert [it["rule"] for it in printed["launch"]["faults"]] == ["padded_store"]
    result = cli(*call, "--allow=padded_store")
    launch = json.loads(result.stdout)["launch"]
    assert (result.exit_code, len(launch["warnings"]), launch["cores"]) == (0, 1, 1)


def test_run_without_a_kernel_prints_json_too(cli):
    result = cli("run", "Abs", "--chip=ascend950", "x=-1.5,nan,-inf", "--json")
    y = {"dtype": "float32", "shape": [3], "format": "ND", "values": [1.5, "nan", "inf"]}
    assert json.loads(result.stdout)["outputs"] == {"y": y}


def test_an_attribute_hides_the_option_of_its_name(tmp_path, write):
    ops = opsmith.load(write("p.yaml", DECLARATION.replace("size:", "timeout:")))
    write_project(tmp_path, "yGm.SetValue(0, 5);")
    y = opsmith.Device("ascend910b", ops).launch(tmp_path, X, timeout=1, out_dtypes=["float32"])
    assert np.asarray(y).tolist() == [5]


@pytest.mark.parametrize(
    "lines",
    [
        f"struct {{ int at; void Go(LocalTensor<float> a) {{\na[at].SetValue(0, 1); {MARK}\n"
        "} } k; k.Go(a);",
        f"float s;\nfor (int i = 0; i < 8; ++i) s += a.GetValue(i); {MARK}\na.SetValue(0, s);",
        f"float scale; if (n > 99) scale = 2;\nMuls(a, a, scale, 64); {MARK}",
        f"float top; if (n > 99) top = 2;\nif (top > -1) a.SetValue(0, 9); {MARK}",
    ],
    ids=["member", "accumulator", "branch", "comparison"],
)
def test_a_variable_that_was_never_set(tmp_path, lines):
    result = run(tmp_path, LOADED + lines + STORE, X)
    assert result.faults == [marked_fault(tmp_path, result, "uninitialized_read")]
    assert result.faults[0].rule == "unset_variable"


def test_an_unset_or_junk_value_is_tried_on_each_side_of_a_comparison(tmp_path):
    lines = """
        struct { int32_t tiles; } k, *self = &k;
        if (n == 65) for (int i = 0; i < self->tiles; ++i) a.SetValue(0, 9);
        if (n == 66 && a.GetValue(99) > 5) a.SetValue(0, 9);
        if (n == 67 && a.GetValue(99) < 0) a.SetValue(0, 9);
        if (n == 68 && a.GetValue(99) == 0) a.SetValue(0, 9);
        uint64_t mask[2];
        mask[0] = 1;
        if (n == 69) Duplicate(a.ReinterpretCast<half>(), half(0), mask, 1, 1, 8);
        if (n == 64) a.SetValue(98, 100 / a.ReinterpretCast<int32_t>().GetValue(99));
    """
    rules = {64: [], 65: ["unset_variable"], 69: ["unset_variable"]}
    for n in range(64, 70):
        faults = run(tmp_path, LOADED + lines + STORE, np.resize(X, n), size=64).faults
        assert [it.rule for it in faults] == rules.get(n, ["junk_scalar"]), n


def test_a_tiling_field_that_was_never_set_matters_only_if_it_is_used(tmp_path):
    host = HOST.replace("tiling->cores = chip.GetCoreNumAiv();", "")
    use = f"volatile auto copy = tiling.cores; {MARK}\nif (n < 64) a.SetValue(0, copy ? 1 : 2);"
    write_project(tmp_path, LOADED + use + STORE, host)
    device, options = opsmith.Device("ascend910b"), {"op": probe_operator(), "size": 64}
    clean_output(device.profile(tmp_path, X, out_dtypes=["float32"], **options))
    result = device.profile(tmp_path, X[:63], out_dtypes=["float32"], **options)
    assert "tiling data" in marked_fault(tmp_path, result, "uninitialized_read").message


def test_junk_is_followed_past_get_phy_addr_and_a_hash_may_wrap(tmp_path):
    lines = f"""
        int32_t hash = 1;
        for (int i = 0; i < 64; ++i) hash = hash * 1103515245 + 12345;
        float* raw = (float*)a.GetPhyAddr();
        raw[0] = raw[n]; {MARK}
    """
    assert clean_output(run(tmp_path, LOADED + lines.replace("[n]", "[1]") + STORE, X))[0] == 2
    result = run(tmp_path, LOADED + lines + STORE, X)
    assert result.faults == [marked_fault(tmp_path, result, "uninitialized_read")]


def test_another_core_sees_a_scalar_store_only_once_it_is_flushed(tmp_path):
    body = f"""
        #define FLUSH DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(workGm)
        workGm.SetValue(16 * core, xGm.GetValue(core));
        if (n == 64 || (n == 9 && core)) FLUSH;
        SyncAll();
        if (n == 9) FLUSH;
        float theirs = workGm.GetValue(16 - 16 * core); {MARK}
        for (int i = 0; i < 16; ++i) yGm.SetValue(16 * core + i, theirs);
    """
    options = {"blocks": 2, "size": 32, "workspace": 128}
    assert np.array_equal(clean_output(run(tmp_path, body, X, **options)), np.repeat([2, 1], 16))
    for never_or_late in (X[:8], X[:9]):
        result = run(tmp_path, body, never_or_late, **options)
        assert marked_fault(tmp_path, result, "race").rule == "unflushed_store"


@pytest.mark.parametrize(("chip", "skips"), [("ascend910b", True), ("ascend950", False)])
def test_only_some_chips_skip_a_partial_compare(tmp_path, chip, skips):
    lines = """
        auto bits = a[64].ReinterpretCast<uint8_t>();
        CompareScalar(bits, a, 9.0f, CMPMODE::LT, 32);
        Select(a, bits, a, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 32);
    """
    result = run(tmp_path, LOADED + lines + STORE, X, chip)
    assert [it.rule for it in result.faults] == ["partial_repeat", "junk_in_output"] * skips
