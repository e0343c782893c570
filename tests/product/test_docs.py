"""Runs the examples of each page in order, in a fresh folder that has a copy of examples/.

A `python` block is executed. A block with title="name" is written to that file. In a `console`
block each `$ opsmith ...` is run, and must print the lines under it; `...` matches anything.
"""

import re
import shlex
import shutil

import pytest

import opsmith
from opsmith.cli import main
from support.declarations import ROOT

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def squeezed(text):
    return " ".join(text.split())


def run_console(block, cli):
    for step in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        line, *shown = step.splitlines()
        program, *arguments = shlex.split(line, comments=True)
        assert program == "opsmith", f"use a sh block for: {line}"
        result = cli(*arguments)
        assert result.exit_code in ((0, 1) if shown else (0,)), result.output
        for wanted in shown:
            pattern = ".*".join(re.escape(squeezed(part)) for part in wanted.split("..."))
            assert re.search(pattern, squeezed(result.output)), f"{line}\n{wanted}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, cli, write, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", BLOCK.sub("", text)):
        assert (page.parent / target).exists(), target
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
    waiting = [main.get_command(None, name) for name in main.list_commands(None)]
    for command in waiting:
        waiting += getattr(command, "commands", {}).values()
        assert f" {command.name}" in manual
        for parameter in command.params:
            flags = [flag for flag in parameter.opts if flag.startswith("-")]
            assert not flags or any(flag in manual for flag in flags), (command.name, flags)
