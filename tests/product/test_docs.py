"""Runs the examples of each page in order, in a fresh folder that has a copy of examples/.

A `python` block is executed. A block with title="name" is written to that file. In a `console`
block each `$ opsmith ...` is run, and must print the lines under it; `...` matches anything.
It must exit with 0, unless `$ echo $?` and another code follow it.
"""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest

import opsmith
from opsmith.cli import main
from support.declarations import ROOT

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def squeezed(text):
    return " ".join(text.split())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings}


def commands(group=main, prefix=""):
    """Each command by its full name, such as "onnx run"."""
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield prefix + name, command
        if hasattr(command, "list_commands"):
            yield from commands(command, f"{prefix}{name} ")


def run_console(block, cli):
    for step in re.split(r"^\$ (?!echo)", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        step, _, exit_code = step.partition("$ echo $?\n")
        line, *shown = step.splitlines()
        program, *arguments = shlex.split(line, comments=True)
        assert program == "opsmith", f"use a sh block for: {line}"
        result = cli(*arguments)
        assert result.exit_code == int(exit_code or 0), f"exit code of {line}\n{result.output}"
        for wanted in shown:
            pattern = ".*".join(re.escape(squeezed(part)) for part in wanted.split("..."))
            assert re.search(pattern, squeezed(result.output)), f"{line}\n{wanted}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, cli, write, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", BLOCK.sub("", text)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), (target, anchor)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, title, block in BLOCK.findall(text):
        if title:
            write(title, block)
        elif language == "python":
            exec(compile(block, page.name, "exec"), names)
        elif language == "console":
            run_console(block, cli)


def test_the_manual_names_the_whole_public_surface():
    api = (ROOT / "docs/python-api.md").read_text(encoding="utf-8")
    assert [name for name in dir(opsmith) if f"opsmith.{name}" not in api] == []
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    for name, command in commands():
        assert f"opsmith {name}" in manual
        for parameter in command.params:
            flags = [flag for flag in parameter.opts if flag.startswith("-")]
            assert not flags or any(flag in manual for flag in flags), (command.name, flags)


@pytest.mark.parametrize(
    "block",
    [
        "$ opsmith show NoSuchOperator\nerror: ...\n",
        "$ opsmith chips\nascend950\n$ echo $?\n1\n",
    ],
)
def test_an_example_fails_on_the_wrong_exit_code(block, cli):
    with pytest.raises(AssertionError, match="exit code of"):
        run_console(block, cli)


def test_each_shared_flag_lists_the_commands_that_have_it():
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    table = re.findall(r"^\| `(--[\w-]+)[^|]*\|[^|]*\|(.*)\|$", manual, re.MULTILINE)
    assert table
    for flag, listed in table:
        having = {name for name, it in commands() if any(flag in p.opts for p in it.params)}
        assert set(re.findall(r"`(.*?)`", listed)) == having, flag


@pytest.mark.parametrize("folder", ["registry", "codegen", "simulator"])
def test_the_architecture_page_has_the_enforced_layers(folder):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    (layers,) = (it["layers"] for it in contracts if it.get("containers") == [f"opsmith.{folder}"])
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    table = page.split(f"| `{folder}/` | Job |")[1].split("\n\n")[0]
    cells = re.findall(r"^\| (`.*?`) \|", table, re.MULTILINE)
    assert [cell.replace("`", "").replace(", ", " | ") for cell in cells] == layers


def test_the_counts_are_printed():
    command = [sys.executable, ROOT / "benchmarks/counts.py", "Cast", "TransData"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    ops = opsmith.load()
    rows = sum(len(ops[name].chip("ascend950").signatures) for name in ("Cast", "TransData"))
    assert f"| ascend950 | 2 | {rows} | " in printed
    assert re.search(r"\| A working golden \| . of 2 \|", printed)


def test_the_list_of_calls_is_current():
    printed = runpy.run_path(str(ROOT / "docs/calls.py"))["page"]()
    assert (ROOT / "docs/calls.md").read_text() == printed, "run `make calls`"
