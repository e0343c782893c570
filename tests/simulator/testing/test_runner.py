import json
import shlex
import unittest
from xml.etree import ElementTree

import numpy as np
import pytest

import opsmith
from support.declarations import SCALE_SHIFT, TWICE

GOLDEN = """
__golden__ = {"kernel": {"twice": "twice_golden"}}

def twice_golden(x, *, factor=2.0, **kwargs):
    print("noise")
    assert kwargs["input_dtypes"] == (x.dtype.name,) and kwargs["short_soc_version"] == "Ascend950"
    return (x.astype("float32") * factor).astype(x.dtype)
"""
SPEC = """
class Spec:
    @staticmethod
    def golden(x, factor):
        return [x * x.dtype.type(factor)]

__spec__ = {"aclnnTwice": "Other", "twice": "Spec"}
"""
DIES_ON_ONE = (
    "import os\ndef golden(x, factor):\n    return os._exit(7) if x.shape == () else x * factor"
)
WRONG = TWICE.replace("x * factor", "where(x > 1.5, x, x * factor)")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def report(cli, *arguments):
    result = cli("test", *arguments, "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == (0 if found["ok"] else 1)
    return found


def test_cases_are_made_for_every_row_and_chip_and_the_peer_is_named(cli):
    found = report(cli, SCALE_SHIFT)
    assert (found["failed"], found["skipped"]) == (0, 0)
    rows = {(case["chip"], case["name"].split(",")[0]) for case in found["cases"]}
    assert len(rows) == 3 + 3 + 2
    kinds = {case["name"].split("/")[1] for case in found["cases"]}
    wanted = (
        "empty one block_minus_1 block_plus_1 cores_plus_1 tile_plus_1 broadcast nan infinities"
    )
    assert kinds >= {*wanted.split(), "ties", "subnormals", "no_optionals"}
    assert "compared with reference" in cli("test", SCALE_SHIFT, "--chip", "ascend950").stdout


@pytest.mark.parametrize(
    "op", ["MatMulV3", "LayerNormV3", "GatherV2", "Slice", "SplitV", "ConcatD"]
)
def test_valid_inputs_are_found_for_operators_that_are_not_elementwise(op):
    cases = [it for it in opsmith.testing.cases(op, chip="ascend310p") if "/typical" in str(it)]
    assert cases
    for case in cases:
        try:
            case.check()
        except unittest.SkipTest as reason:
            pytest.fail(str(reason))


def test_a_documented_difference_is_counted_and_strict_fails_it(cli):
    case = ("Cast", "--chip", "ascend950", "--case", "float32,int8/infinities")
    assert report(cli, *case)["cases"][0]["documented_differences"] > 0
    worst = report(cli, *case, "--strict")["cases"][0]["worst"]
    assert (worst["actual"], worst["actual_bits"]) in {("-1", "0xFF"), ("0", "0x00")}


@pytest.mark.parametrize("golden", [GOLDEN, SPEC], ids=["function", "class"])
def test_both_conventions_of_golden_pass_a_right_compute(cli, write, golden):
    found = report(cli, write("op.yaml", TWICE), "--golden", write("golden.py", golden))
    assert found["ok"]
    assert {case.get("compared_with") for case in found["cases"]} == {"golden"}


def test_a_wrong_compute_fails_with_a_small_case_and_a_command_that_repeats_it(cli, write):
    arguments = (write("my op.yaml", WRONG), "--golden", write("golden.py", GOLDEN), "--seed", 5)
    first = next(
        it for it in report(cli, *arguments, "--junit", "junit.xml")["cases"] if "smallest" in it
    )
    assert first["smallest"].startswith("x: float16[1, 1] = ")
    assert float(first["worst"]["expected"]) == 2 * float(first["worst"]["actual"])
    assert ElementTree.parse("junit.xml").find(".//failure").text.startswith("y: ")
    (again,) = report(cli, *shlex.split(first["command"])[2:])["cases"]
    assert again == first


def test_a_crashing_golden_is_skipped_and_a_run_of_nothing_fails(cli, write):
    result = cli(
        "test", write("op.yaml", TWICE), "--golden", write("g.py", "\nimport no_such_module")
    )
    assert result.exit_code == 1
    assert "g.py:2: ModuleNotFoundError" in result.stdout
    assert "0 passed, 0 failed" in result.stdout


def test_a_case_past_the_size_cap_is_skipped(cli, write):
    found = report(cli, write("op.yaml", TWICE), "--max-elements", 300)
    assert found["passed"]
    assert {it["message"][:17] for it in found["cases"] if it["status"] == "skipped"} == {
        "past the size cap"
    }


def assert_only_the_scalars_were_lost(found):
    lost = [case for case in found["cases"] if case["status"] != "passed"]
    assert [case["name"].split("/")[1] for case in lost] == ["scalar"]
    assert "worker died" in lost[0]["message"]
    assert found["passed"] > 10


def test_a_local_workers_death_loses_no_other_result(cli, write):
    op = write("op.yaml", TWICE.replace("float16, ", ""))
    assert_only_the_scalars_were_lost(
        report(cli, op, "--golden", write("g.py", DIES_ON_ONE), "-j", 2)
    )


def test_a_dask_workers_death_loses_no_other_result(cli, write):
    import dask
    from distributed import LocalCluster

    op = write("op.yaml", TWICE.replace("float16, ", ""))
    one_worker = {"n_workers": 1, "threads_per_worker": 1, "silence_logs": 50}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(host="127.0.0.1", dashboard_address="127.0.0.1:0", **one_worker) as cluster,
    ):
        address = cluster.scheduler_address
        found = report(cli, op, "--golden", write("g.py", DIES_ON_ONE), "--scheduler", address)
    assert_only_the_scalars_were_lost(found)


def test_the_pytest_helper_takes_a_function_as_golden(write):
    ops = opsmith.load(write("op.yaml", WRONG))
    typical = opsmith.testing.cases("Twice", ops, golden=lambda x, factor: x * factor)[0]
    assert str(typical) == "Twice-ascend950-float16,float16/typical"
    with pytest.raises(AssertionError, match="smallest case that still fails"):
        typical.check()


@pytest.mark.parametrize(
    ("dtype", "actual", "expected", "agrees"),
    [
        ("float32", [1.0009], [1], True),
        ("float32", [1.0011], [1], False),
        ("float16", [1.002], [1], True),
        ("float16", [np.nan, np.inf], [np.nan, np.inf], True),
        ("float32", [1.005] + [1] * 199, [1] * 200, True),
        ("float32", [1.5] + [1] * 199, [1] * 200, False),
        ("float32", [np.nan] + [1] * 199, [1] * 200, False),
        ("float32", [np.inf], [-np.inf], False),
        ("int64", [2**62 + 1] + [0] * 199, [2**62] + [0] * 199, False),
        ("complex64", [1 + 1j], [1 - 1j], False),
    ],
)
def test_tolerances_go_by_dtype(dtype, actual, expected, agrees):
    try:
        opsmith.testing.assert_close(np.array(actual, dtype), np.array(expected, dtype))
    except AssertionError as error:
        assert not agrees
        assert "worst at [0]" in str(error)
    else:
        assert agrees
