"""No command writes over what it reads, or leaves a stale file."""

from pathlib import Path

import numpy as np
import pytest

from support.declarations import TWICE

CAST = ("run", "Cast", "--chip", "ascend950", "-o", "o")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "target"),
    [
        ("ops/t.yaml", "ops/t.yaml"),
        ("ops/t.yaml", "link.xml"),
        ("ops", "ops/../ops/t.yaml"),
        ("Abs --ops ops", "ops/t.yaml"),
        ("Abs --cases cases.csv", "cases.csv"),
        ("Abs --golden golden.py", "golden.py"),
        ("Abs --golden golden.py", "input.py"),
        ("Abs --plugin input.py", "input.py"),
        ("ops/t.yaml --kernel project", "project/op_kernel/twice.cpp"),
    ],
)
def test_junit_never_replaces_an_input(cli, write, arguments, target):
    Path("link.xml").symlink_to(write("ops/t.yaml", TWICE))
    for name in ("cases.csv", "golden.py", "input.py", "project/op_kernel/twice.cpp"):
        write(name, "# mine")
    before = Path(target).read_bytes()
    result = cli("test", *arguments.split(), "--junit", target)
    assert result.exit_code == 1
    assert "is an input and would be overwritten" in result.stderr
    assert Path(target).read_bytes() == before


def test_junit_replaces_an_earlier_report_beside_the_inputs(cli, write):
    write("ops/t.yaml", TWICE)
    report = write("ops/junit.xml", "old")
    assert cli("test", "ops", "--case", "float32,float32/one", "--junit", report).exit_code == 0
    assert report.read_text().startswith("<?xml")


@pytest.mark.parametrize("dtype", ["hifloat8", "bfloat16"])
def test_run_removes_the_bin_of_an_earlier_run(cli, dtype):
    cli(*CAST, "x=1,nan", f"dst_type={dtype}")
    assert Path("o/y.bin").exists()
    cli(*CAST, "x=5,6,7", "dst_type=float16")
    assert [path.name for path in Path("o").iterdir()] == ["y.npy"]
    assert np.load("o/y.npy").tolist() == [5, 6, 7]


def test_run_keeps_a_bin_that_it_reads_or_did_not_write(cli):
    cli(*CAST, "x=1,2", "dst_type=hifloat8")
    assert cli(*CAST, "x=o/y.bin:hifloat8:2", "dst_type=float32").exit_code == 0
    assert Path("o/y.bin").exists()
    Path("o/y.bin").write_bytes(b"mine")
    cli(*CAST, "x=1,2", "dst_type=float16")
    assert Path("o/y.bin").read_bytes() == b"mine"
