"""Files that users stored with a released version must open whole in every later one."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import opsmith
from support.codegen import declare, edit, needs_compiler, snapshot
from support.declarations import TWICE

VERSION_1 = Path(__file__).parent / "released" / "1"


def test_an_operator_of_version_1(write):
    op = opsmith.load(VERSION_1 / "operator.yaml")["Everything"]
    chips = op.to_dict()["chips"]
    assert {name: len(chip["signatures"]) for name, chip in chips.items()} == {
        "ascend910": 1,
        "ascend910b": 1,
        "ascend950": 2,
        "ascend999": 2,
    }
    assert chips["ascend910b"]["signatures"] == [
        ["float16", "int64", "float16", "float16", "float32", "float16"]
    ]
    assert opsmith.load(write("again.yaml", op.to_yaml()))["Everything"] == op


def test_a_profile_of_version_1():
    chip = opsmith.Device("Lab2", opsmith.load(VERSION_1 / "profile.yaml")).chip
    assert (chip.kernel_cores, chip.ub_size, chip.overflow) == (2, 32768, "saturate")


def test_a_manifest_of_version_1_still_says_whose_each_file_is(write, tmp_path):
    project = Path(shutil.copytree(VERSION_1 / "project", tmp_path / "project"))
    (project / "manifest.json").rename(project / ".opsmith-manifest.json")
    report = opsmith.generate(opsmith.load(write("op.yaml", TWICE))["Twice"], project)
    assert report.removed == (project / "old.h",)
    assert (project / "mine.h").read_text() == "// mine\n"


def stored(name, tmp_path):
    folder = Path(shutil.copytree(VERSION_1 / name, tmp_path / name))
    return folder / "op.yaml", folder / "project"


def generate(declaration, project):
    return opsmith.generate(declare(declaration.read_text()), project)


@needs_compiler
@pytest.mark.parametrize(
    ("name", "op", "chip", "dtypes", "expected", "users_file"),
    [
        ("plain", "Scale", "ascend950", ["float32"], [2, 10], None),
        ("ejected", "Scale", "ascend950", ["float32"], [102, 110], "scale.h"),
        ("stub", "Twice", "ascend910b", ["int32", "int64"], [2, 10], "twice_user_kernel.h"),
    ],
)
def test_a_project_of_version_1_launches_as_stored_and_after_gen(
    tmp_path, name, op, chip, dtypes, expected, users_file
):
    declaration, project = stored(name, tmp_path)
    device = opsmith.Device(chip, opsmith.load(declaration))

    def results():
        runs = [device.launch(project, np.array([1, 5], dtype), op=op) for dtype in dtypes]
        return [np.asarray(run).tolist() for run in runs]

    before = snapshot(project / "op_kernel")
    assert results() == [expected] * len(dtypes)
    generate(declaration, project)
    assert results() == [expected] * len(dtypes)
    assert snapshot(project / "op_kernel").get(users_file) == before.get(users_file)


@needs_compiler
def test_an_ejected_kernel_of_version_1_is_held_through_a_new_formula(tmp_path):
    declaration, project = stored("ejected", tmp_path)
    before = snapshot(project / "op_kernel")
    edit(declaration, "x * a", "x - sum(x, -1, keepdims=True)")
    edit(declaration, "default: 2", "default: 3")
    (note,) = generate(declaration, project).notes
    assert "scale.h is ejected" in note
    assert snapshot(project / "op_kernel") == before
    device = opsmith.Device("ascend950", opsmith.load(declaration))
    y = device.launch(project, np.float32([1, 5]), op="Scale")
    assert np.asarray(y).tolist() == [103, 115]


def test_an_ejected_kernel_of_version_1_refuses_a_new_row(tmp_path):
    declaration, project = stored("ejected", tmp_path)
    before = snapshot(project)
    edit(declaration, "[float32]", "[float32, float16]")
    with pytest.raises(opsmith.InputError, match=r"new rows: \(float16, float16\)"):
        generate(declaration, project)
    assert snapshot(project) == before
