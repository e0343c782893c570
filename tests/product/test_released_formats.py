"""Files that users stored with a released version must open whole in every later one."""

import shutil
from pathlib import Path

import opsmith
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
