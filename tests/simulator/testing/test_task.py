"""`opsmith test --task`, and goldens that are written for torch."""

import json

import numpy as np
import pytest

import opsmith
from opsmith.simulator.testing.case import Case, CaseTensor, Setup
from opsmith.simulator.testing.plan import plan_task
from opsmith.simulator.testing.runner import CaseRunner
from opsmith.simulator.testing.task.accuracy import inaccuracy
from opsmith.simulator.testing.task.fit import fitted
from support.codegen import declare
from support.declarations import ROOT, TWICE
from support.tasks import COMPUTE, GOLDEN, write_task


def results(task, compute=COMPUTE):
    op = declare(opsmith.import_file(task)[0].to_yaml() + compute)
    runner = CaseRunner(Setup(task=task, max_elements=3000), opsmith.load())
    return [runner.run(case) for case in plan_task(runner, [op], None, task)]


def test_a_right_formula_passes_and_a_large_case_is_shrunk(write):
    found = results(write_task(write))
    assert [(it.status, it.message) for it in found] == [("passed", "")] * 3
    assert [it.shrunk for it in found] == ["", "[4099, 1000] to [67, 40], [2048] to [64]", ""]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("* gain", "* gain + 0.01", "y: 200 of 200 float32 elements have a relative error over"),
        ("argmax", "argmin", "best: 9 of 9 indices point at other values"),
        ("rows + bias if", "flip(rows + bias)[1:] if", "y: shape [4, 40], expected [5, 40]"),
    ],
)
def test_a_wrong_formula_fails(write, old, new, message):
    assert results(write_task(write), COMPUTE.replace(old, new))[0].message.startswith(message)


def test_the_optional_functions_of_a_golden_are_used(write):
    golden = GOLDEN.replace("* gain", "* gain * 2") + (
        "def get_input(x, ids, bias=None, **kwargs):\n"
        "    return [x.abs().clamp(max=4), ids, None]\n"
        "def pick_rows_oracle(x, dim, ids, gain=0.1):\n"
        "    assert x.dtype == torch.float64\n"
        "    return -x[ids.long()] * gain, x.argmax(dim)\n"
        "def get_output(y, best, **kwargs):\n"
        "    return [y.abs(), best]\n"
    )
    compute = COMPUTE.replace("widen(x)", "clip(widen(x), 0, 4)")
    assert [it.status for it in results(write_task(write, golden=golden), compute)] == [
        "passed"
    ] * 3


def test_the_command_says_what_it_shrank_and_how_to_repeat_a_failure(cli, write, monkeypatch):
    # In this process, which has imported torch already.
    monkeypatch.setattr("opsmith.cli.commands.test.LocalWorkers", InProcess)
    task = write_task(write)
    op = write("op.yaml", opsmith.import_file(task)[0].to_yaml() + COMPUTE.replace("* gain", "* 2"))
    arguments = ("test", op, "--task", task, "--max-elements", 3000)
    text = cli(*arguments).stdout
    assert "1 of 3 cases were shrunk to fit --max-elements" in text
    assert f"--case=1 --task {task} --max-elements 3000" in text
    assert json.loads(cli(*arguments, "--json").stdout)["failed"] == 3
    assert "is an input" in cli(*arguments, "--junit", task / "cases.yaml").stderr


class InProcess:
    def __init__(self, setup, jobs):
        self._runner = CaseRunner(setup, opsmith.load())

    def run(self, cases, shrinking):
        return enumerate(map(self._runner.run, cases))

    def close(self):
        pass


ONES = [1.0] * 99


@pytest.mark.parametrize(
    ("actual", "truth", "native", "passes"),
    [
        ([1.001, *ONES], [1, *ONES], None, True),  # within ten times the threshold
        ([1.002, *ONES], [1, *ONES], None, False),
        ([1.002, 1.002], [1, 1], [1.002, 1], True),  # at most twice the CPU's count
        ([1.002] * 3, [1] * 3, [1.002, 1, 1], False),
        ([1e-8, 1e-8, 0], [0, 0, 0], None, True),  # two small values may be off
        ([1e-8] * 3, [0] * 3, None, False),
        ([9e-10] * 3, [0] * 3, None, True),
        ([0.002] * 2, [0.001] * 2, None, True),  # and two that may have cancelled
        ([0.002] * 3, [0.001] * 3, None, False),
        ([0.005], [0.001], None, False),
        ([np.inf, np.nan], [3.4028e38, np.nan], None, True),
        ([np.inf], [-np.inf], None, False),
        ([np.nan, *ONES], [1, *ONES], None, False),
    ],
)
def test_the_accuracy_rule(actual, truth, native, passes):
    def tensor(values):
        return values and opsmith.Tensor(np.float32(values))

    found = inaccuracy(tensor(actual), tensor(truth), None, lambda: tensor(native))
    assert (found is None) is passes


@pytest.mark.parametrize(
    ("actual", "truth", "threshold", "passes"),
    [
        (np.int8([3]), np.int8([4]), None, False),
        (np.int8([3]), np.int8([4]), 1, True),
        (np.float32([-0.0]), np.float32([0]), 0, False),
        (np.float32([1.04]), np.float32([1]), 0.05, True),
    ],
)
def test_a_tasks_own_threshold(actual, truth, threshold, passes):
    found = inaccuracy(opsmith.Tensor(actual), opsmith.Tensor(truth), threshold, lambda: None)
    assert (found is None) is passes


def test_sizes_that_depend_on_each_other_are_cut_together():
    def measure(case):
        (rows, width), (flat,), (padded,) = (spec.shape for spec in case.inputs)
        is_valid = flat == rows * 6 and padded == width + 2 and case.extra_attrs["ends"][-1] == rows
        return rows * width + flat + padded if is_valid else None

    dtype = opsmith.Tensor(np.float32(0)).dtype
    inputs = tuple(CaseTensor(dtype, shape) for shape in [(1009, 771), (6054,), (773,)])
    case = Case("1", declare(TWICE), "ascend950", inputs, extra_attrs={"ends": [500, 1009]})
    assert 500 < measure(fitted(case, 2000, measure)) <= 2000


def test_a_golden_that_is_annotated_for_torch_gets_torch_tensors(write):
    golden = write(
        "golden.py",
        "import torch\n"
        "def twice(factor: float, x: torch.Tensor):\n"
        "    assert x.dtype == torch.bfloat16\n"
        "    return (x.float() * factor).to(x.dtype)\n",
    )
    op = declare(TWICE.replace("float16, float32", "bfloat16"))
    runner = CaseRunner(Setup(golden=golden), opsmith.load())
    cases = opsmith.testing.cases(op)
    assert {runner.run(case._case).status for case in cases} == {"passed"}


def test_the_example_operators_pass_check(cli):
    assert cli("check", ROOT / "examples/cann_bench").output == "ok: 48 operators\n"
