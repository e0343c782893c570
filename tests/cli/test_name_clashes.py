"""A user's operator, folder or project whose name a built-in took later is still the user's."""

import dataclasses
from pathlib import Path

import pytest

import opsmith
from opsmith.simulator.testing.case import Setup
from opsmith.simulator.testing.runner import CaseRunner

DOUBLING = """
op: {name}
inputs: [{{name: a, dtype: [float32]}}]
outputs: [{{name: b, dtype: a}}]
compute: b = a * 2
chips: [ascend950]
"""


@pytest.fixture(autouse=True)
def _in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["SquaredRelu", "Mine"])
def test_a_folder_of_operators_is_chosen_by_its_bare_name(cli, write, name):
    write("SquaredRelu/op.yaml", DOUBLING.format(name=name))
    assert "[-6" in cli("run", "SquaredRelu", "--chip", "ascend950", "a=-3,1").output


def test_a_folder_without_operators_leaves_the_name_to_the_built_in(cli, write):
    write("SquaredRelu/op_host/notes.txt", "")
    result = cli("run", "SquaredRelu", "--chip", "ascend950", "input=3,-1")
    assert "[9" in result.output


def test_an_earlier_built_in_keeps_its_name(cli, write):
    write("Abs/op.yaml", DOUBLING.format(name="Abs"))
    assert "[3" in cli("run", "Abs", "--chip", "ascend950", "x=-3,1").output


def test_a_kernel_is_compared_with_a_later_built_in_only_if_their_ports_have_the_same_names(write):
    ops = opsmith.load()
    runner = CaseRunner(Setup(kernel=Path("project")), ops)
    for name, is_compared in [("SquaredRelu", False), ("Abs", True)]:
        own = opsmith.load(write(f"{name}.yaml", DOUBLING.format(name=name)))[name]
        assert (runner.meaning(dataclasses.replace(own, compute=None)) is ops[name]) == is_compared
        assert runner.meaning(dataclasses.replace(ops[name], compute=None)) is ops[name]


def test_a_name_is_spelled_exactly():
    ops = opsmith.load()
    assert [it in ops for it in ("GroupNorm", "group_norm", "Group_Norm", 3)] == [
        True,
        *[False] * 3,
    ]
