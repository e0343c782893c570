"""What `gen --layout torch` writes, leaves out and keeps."""

import re
import runpy
import sys
from types import SimpleNamespace

import pytest
import torch

import opsmith
from support.declarations import ROOT, SCALE_SHIFT, TWICE

NO_FORMULA = TWICE.replace("Twice", "Unwritten").replace("compute: y = x * factor\n", "")


@pytest.fixture
def gen(cli, tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("twice.yaml", TWICE)
    return lambda *arguments: cli("gen", *arguments, "-o", "project")


def text(path):
    with open(f"project/{path}", encoding="utf-8") as file:
        return file.read()


def test_a_package_keeps_its_name_as_operators_come_and_go(gen, tmp_path):
    assert gen("twice.yaml", "Abs", "--layout", "torch", "--package", "my_ops").exit_code == 0
    assert gen("twice.yaml", "Abs", "--check").exit_code == 0
    assert gen(SCALE_SHIFT).exit_code == 0
    assert '__all__ = ["abs", "scale_shift", "twice"]' in text("my_ops/__init__.py")
    for change in (["--package", "other"], ["--layout", "standalone"]):
        assert "generate all its operators at once" in gen("Abs", *change).output
    assert gen("--remove", "Abs", "--remove", "ScaleShift").exit_code == 0
    assert "Abs" not in text("csrc/operators.h") + text("README.md")
    assert gen("twice.yaml", "--package", "other").exit_code == 0
    assert not (tmp_path / "project/my_ops").exists()
    assert "TORCH_LIBRARY_IMPL(other, PrivateUse1" in text("csrc/binding.cpp")


@pytest.mark.parametrize("name", ["my-ops", "../up", "class", "torch", "json", "a)b", ""])
def test_a_package_needs_a_free_identifier(gen, tmp_path, name):
    result = gen("twice.yaml", "--layout", "torch", "--package", name)
    assert (result.exit_code, "package" in result.output) == (1, True)
    assert not (tmp_path / "project").exists()


def test_a_function_also_has_the_name_that_cann_bench_looks_for(gen, write):
    gen(write("twice.yaml", TWICE.replace("Twice", "Twice3DGrad")), "--layout", "torch")
    assert "twice_3d_grad = twice3_d_grad" in text("ascend_ops/__init__.py")


def test_only_the_torch_layout_has_a_package(gen):
    assert "choose the torch layout" in gen("twice.yaml", "--package", "mine").output


def test_what_cannot_be_launched_is_left_out_with_a_note(gen, write, tmp_path):
    write("unwritten.yaml", NO_FORMULA)
    refused = gen("unwritten.yaml", "--layout", "torch")
    assert (refused.exit_code, "it has no compute:" in refused.output) == (1, True)
    assert gen("unwritten.yaml", "twice.yaml", "--layout", "torch", "--no-stubs").exit_code == 1
    assert not (tmp_path / "project").exists()
    copy = TWICE.replace("x * factor", "x").replace("float32]", "int4]")
    write(
        "twice.yaml", copy.replace("[ascend950]", "{ascend950: {}, ascend310p: {only: {x: half}}}")
    )
    notes = gen("unwritten.yaml", "twice.yaml", "--layout", "torch").output
    assert "Unwritten is left out" in notes
    assert "leaves out ascend310p" in notes
    assert "1 of 2 rows are left out, because a torch tensor cannot be int4" in notes
    assert text("csrc/ops/twice/launch.asc").count("<<<") == 1
    assert "Unwritten" not in text("csrc/operators.h")


def test_an_edit_is_kept_and_an_ejected_file_holds_the_kernel(gen, write):
    stages, host = "csrc/ops/twice/stages.h", "csrc/ops/twice/host.cpp"
    gen("twice.yaml", "--layout", "torch")
    write(f"project/{stages}", mine := text(stages) + "// mine\n")
    assert "edited since it was generated" in gen("twice.yaml").output
    tiling = text(host)
    write("twice.yaml", TWICE.replace("x * factor", "x - sum(x, axis=0)"))
    assert "no longer follows the formula" in gen("twice.yaml", "--eject", stages).output
    assert (text(stages), text(host)) == (mine, tiling)
    write("twice.yaml", TWICE.replace("float32]", "float32, bfloat16]"))
    assert "ascend950 has new rows" in gen("twice.yaml").output


def test_the_context_has_all_that_the_planner_asks_for():
    context = (ROOT / "codegen/pytorch/templates/context.h").read_text()
    planner = set(ROOT.glob("codegen/kernel/planner/*.h"))
    planner.remove(ROOT / "codegen/kernel/planner/tiling_helpers.h")  # context.h replaces some
    code = "".join(path.read_text() for path in planner)
    asked = set(re.findall(r"(?:context->|platform\.)(\w+)", code))
    assert "SetBlockDim" in asked
    assert [name for name in asked if f" {name}(" not in context] == []


def test_the_generated_tests_pass_on_a_right_operator_only(write, tmp_path, monkeypatch):
    """The simulator stands in for the package, and the CPU for the NPU."""
    ops = opsmith.load(SCALE_SHIFT, ROOT / "examples/llm")
    names = {"ScaleShift": "scale_shift", "RmsNorm": "rms_norm", "ConcatD": "concat_d"}
    opsmith.generate([ops[name] for name in names], tmp_path, "torch", chips="ascend910b")
    device = opsmith.Device("ascend910b", ops)
    package = SimpleNamespace(
        **{it: opsmith.torch.register(op, device) for op, it in names.items()}
    )
    monkeypatch.setitem(sys.modules, "ascend_ops", package)
    npu = SimpleNamespace(get_device_name=lambda _: "Ascend910B3")
    monkeypatch.setattr(torch, "npu", npu, raising=False)
    helpers = (tmp_path / "tests/conftest.py").read_text().replace('.to("npu")', "")
    check = runpy.run_path(write("on_cpu.py", helpers.replace("@pytest.fixture", "")))["check"]()
    tests = {it: runpy.run_path(tmp_path / f"tests/test_{it}.py") for it in names.values()}
    for name, module in tests.items():
        assert len(module["CASES"]) >= 3
        for row in module["CASES"]:
            module[f"test_{name}"](check, row)
    package.scale_shift = lambda x, bias, alpha: x * alpha
    with pytest.raises(AssertionError, match="Not equal to tolerance"):
        tests["scale_shift"]["test_scale_shift"](check, "float32-float32-float32")
