"""One program, cases.asc, which is built once and run for each case."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import opsmith
from opsmith.simulator.kernel.options import KernelOptions
from opsmith.simulator.kernel.program.execute import built_program

SOURCE = Path(__file__).with_name("cases.asc")
LINES = SOURCE.read_text().splitlines()
MISTAKES = {
    case: (rule, number)
    for number, line in enumerate(LINES, 1)
    for case, rule in re.findall(r"(\w+): (\w+)", line.lstrip().partition("  // ")[2])
}
PRINTED = {
    "two_launches": "10 20 30",
    "events": "4 8 12",
    "graph": "8 16 24",
    "junk_kept_on_device": "0 0 0",
    "harmless_junk": "2 0 0",
    "harmless_unset": "0 0 0",
    "poll": "7 7 7",
    "poll_past_cache": "7 7 7",
    "poll_by_copies": "7 7 7",
    "barrier": "3 0 0",
    "own_pool": "32 128 224",
    "overloads": "111 0 0",
    "c_api": "0.5 1 1.5",
    "workspace": "16 0 0",
    "workspace_handed_on": "16 0 0",
}
EXEC = ("exec", SOURCE, "--chip", "ascend910b")


@pytest.fixture(scope="module")
def program():
    chip = opsmith.load().chip("ascend910b")
    with built_program(SOURCE, chip, KernelOptions(), timeout=1.5) as built:
        yield built


@pytest.mark.parametrize("case", PRINTED)
def test_a_right_case_is_clean(program, case):
    run = program.run([case], captures=True)
    assert (run.report.faults, run.report.warnings) == ([], [])
    assert (run.exit, run.stdout) == (0, PRINTED[case] + "\n")


@pytest.mark.parametrize("case", MISTAKES)
def test_a_mistake_is_found_at_its_line(program, case):
    run = program.run([case], captures=True)
    assert [(it.rule, it.line) for it in run.report.faults] == [MISTAKES[case]]
    assert (run.exit, run.report.faults[0].file) == (1, str(SOURCE))


def test_the_rules_of_programs_have_cases():
    assert {"host_access", "missing_stream_sync"} <= {rule for rule, _ in MISTAKES.values()}


def test_threads_in_a_grid(cli):
    result = cli("exec", SOURCE.with_name("threads.asc"), "--chip", "ascend950")
    assert (result.exit_code, result.stdout) == (0, "9 1 4 0.5 0 1 10 0.5 ")


def test_json_is_alone_on_stdout(cli):
    result = cli(*EXEC, "--json", "--", "two_launches")
    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["exit"], printed["stdout"]) == (0, 0, "10 20 30\n")
    assert printed["faults"] == printed["warnings"] == []
    launches = [(it["kernel"], it["cores"], it["bytes_out"]) for it in printed["launches"]]
    assert launches == [("scale", 1, 256)] * 2


def test_a_fault_turns_only_zero_into_one(program):
    assert program.run(["two_launches", "7"], captures=True).exit == 7
    assert program.run(["race", "7"], captures=True).exit == 7


def test_an_allowed_rule_is_a_warning_and_the_output_passes_through():
    command = [sys.executable, "-m", "opsmith", *EXEC, "--allow", "race", "--", "race"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "2 4 6\n")
    assert f"warning: {SOURCE}:{MISTAKES['race'][1]}: race" in done.stderr


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_stops_at_a_line_of_a_kernel():
    source = Path(__file__).parents[4] / "examples/programs/axpy.asc"
    line = next(n for n, it in enumerate(source.read_text().splitlines(), 1) if "Muls(" in it)
    command = [sys.executable, "-m", "opsmith", "exec", source, "--chip", "ascend910b", "--gdb"]
    typed = f"break axpy.asc:{line} if count < 1024\nrun\nprint start\nprint a\ndelete\ncontinue\n"
    done = subprocess.run(command, input=typed, capture_output=True, text=True, check=False)
    if "ptrace" in done.stderr:
        pytest.skip("gdb may not trace here")
    assert re.search(rf"{line}\s+Muls\(result", done.stdout), done.stdout + done.stderr
    assert "$1 = 9216" in done.stdout
    assert "$2 = 3" in done.stdout
    assert "10000 of 10000 elements are right" in done.stdout


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("a.asc", "int main()\n{\n    missing<<<1>>>();\n}\n", r"a\.asc:3:.*'missing'"),
        ("a.cpp", '#include "aclnn_add.h"\n', "opsmith run --kernel"),
        ("a.cpp", "void launch();\nint main() { launch(); }\n", "needs a CMakeLists.txt"),
        ("a.asc", "int main() { aclrtLaunchHostFunc(); }", "aclrtLaunchHostFunc, of ACL"),
        ("a.txt", "", "is no .asc or .cpp file"),
    ],
)
def test_what_does_not_build_says_why(cli, write, name, text, wanted):
    result = cli("exec", write(name, text), "--chip", "ascend910b")
    assert result.exit_code == 1
    assert re.search(wanted, result.output), result.output
