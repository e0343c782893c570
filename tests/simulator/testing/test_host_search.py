"""Made cases for a kernel whose host code takes fewer calls than its definition does."""

import json
import shutil
from pathlib import Path

import pytest

import opsmith
from opsmith.simulator.testing.case import Setup
from opsmith.simulator.testing.data import make_inputs
from opsmith.simulator.testing.generated_cases import generated_cases
from opsmith.simulator.testing.runner import CaseRunner

EXAMPLE = Path(__file__).parents[3] / "examples" / "scale_add"
STEP = """
op: Step
inputs: [var, accum, lr, rho, epsilon, grad, indices]
outputs: [var]
attrs: {sparse: {type: bool, default: false}}
signatures:
  - {var: float32, accum: var, lr: var, rho: var, epsilon: var, grad: var, indices: int32,
     out.var: var}
chips: [ascend950]
"""
CHECKS = """
    auto output = context->GetOutputDesc(0);
    auto& shape = context->GetInputShape(0)->GetStorageShape();
    if (shape.GetDimNum() != 4 || output->GetOriginFormat() != ge::FORMAT_NCHW) return 1;
    if (shape.GetDim(3) % 2) return printf("the width %ld is odd\\n", shape.GetDim(3));
"""


def typical(ops, op, refusal):
    runner = CaseRunner(Setup(kernel=Path()), ops)
    chip = runner.device("ascend950").chip
    return next(generated_cases(op, chip, "ascend950", runner.probe, (), None, refusal))


@pytest.mark.parametrize("wording", ["{name} is no scalar", "input[{at}] is bad", "not a scalar"])
def test_the_search_follows_the_refusals(write, wording):
    def refusal(case):
        shapes = [it.shape for it in case.inputs]
        checks = [(len(shapes[0]) == 1, "var has one axis")]
        checks += [(shapes[at] == shapes[0], "shapes differ") for at in (1, 5)]
        for at, name in enumerate(["lr", "rho", "epsilon"], 2):
            checks.append((shapes[at] == (1,), wording.format(name=name, at=at)))
        checks.append((case.attrs.get("sparse"), "sparse must be true"))
        lines = (f"step.cpp:{at}: {text}" for at, (holds, text) in enumerate(checks) if not holds)
        return next(lines, "")

    ops = opsmith.load(write("step.yaml", STEP))
    case = typical(ops, ops["Step"], refusal)
    assert refusal(case) == ""
    assert sorted(make_inputs(case, 0)[-1].storage) == list(range(64))


def test_the_search_takes_sizes_from_the_refusals(write):
    def refusal(case):
        var, grad = case.inputs[0].shape, case.inputs[5].shape
        if var[-1] != 3:
            return f"step.cpp:1: the last axis of var must be 3, not {var[-1]}"
        return "" if grad == (7, 3) else "step.cpp:2: the rows of grad should be 7"

    ops = opsmith.load(write("step.yaml", STEP))
    assert refusal(typical(ops, ops["Step"], refusal)) == ""


def test_a_plain_dst_type_names_the_output_of_its_row(write):
    text = "{op: Widen, inputs: [x], outputs: [y], attrs: {dst_type: {type: int, default: 1}}, "
    text += "signatures: [{x: int8, y: [bfloat16, float16]}], chips: [ascend950]}"
    ops = opsmith.load(write("widen.yaml", text))
    assert typical(ops, ops["Widen"], None).attrs == {"dst_type": 27}


def test_the_coordinates_of_a_plain_scatter_do_not_repeat():
    ops = opsmith.load()
    case = typical(ops, ops["ScatterNdUpdate"], lambda it: "rank" * (len(it.inputs[1].shape) < 2))
    assert sorted(make_inputs(case, 0)[1].storage.tolist()) == [[0], [1], [2], [3]]


def test_a_refused_case_fails_only_where_more_was_promised(cli, tmp_path):
    project = Path(shutil.copytree(EXAMPLE, tmp_path / "scale_add"))
    host = project / "op_host/scale_add.cpp"
    host.write_text(host.read_text().replace("    auto* tiling =", f"{CHECKS}    auto* tiling ="))

    def results(*arguments):
        cases = [f"--case=float32,float32,float32/{kind}" for kind in ("typical", "one")]
        ran = cli("test", "--kernel", project, "--chip=ascend910b", "--json", *cases, *arguments)
        return [(it["status"], it.get("message")) for it in json.loads(ran.stdout)["cases"]]

    reason = "its tiling function refuses them: the width 1 is odd"
    assert results() == [("passed", None), ("skipped", reason)]
    assert [status for status, _ in results("--strict")] == ["passed", "failed"]
    assert [status for status, _ in results(project / "scale_add.yaml")] == ["failed", "failed"]
