"""Reading the kernels of a preprocessed source, by the markers that acl/program.h has left."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from opsmith.simulator.kernel.build.cube_code import CORES_MARKER, TASK_MARKER, cores_of_task
from opsmith.simulator.kernel.program.source_text import SourceText

MARKER = re.compile(r"\b__opsmith_(?:entry__|device__|workspace__|cores__\s*\([^()]*\))")
_CORES = re.compile(CORES_MARKER)
_TASK = re.compile(TASK_MARKER, re.DOTALL)
_NAME = re.compile(r"(\w+)\s*(?:<[^(){};]*>\s*)?\Z")
_NOT_NAMES = ("__attribute__", "__opsmith_cores__", "alignas", "decltype")
_ATTRIBUTE = re.compile(r"\[\[.*?\]\]|\b__attribute__\s*\(\(.*?\)\)(?!\))")
_QUALIFIER = re.compile(r"\b(?:const|volatile|struct|class|enum|typename|__restrict\w*)\b")
_DECLARATOR = re.compile(r"(.*[\s*&>.])(\w+)\s*((?:\[[^\]]*\]\s*)*)", re.DOTALL)
_TYPE_WORDS = ("char", "short", "int", "long", "double", "signed", "unsigned")


class Parameter(NamedTuple):
    type: str
    name: str  # empty if it has none
    is_marked_workspace: bool

    @property
    def is_pack(self) -> bool:
        return self.type.endswith("...")


class Kernel(NamedTuple):
    name: str
    line: int
    parameters: list[Parameter]
    cores: str | None  # how many cube and vector cores make a block, if it says
    is_bare: bool  # __global__ is its only qualifier, as in SIMT
    is_template: bool
    body: tuple[int, int]  # where its braces are


def defined_kernels(source: SourceText) -> Iterator[Kernel]:
    for marker in re.finditer(r"\b__opsmith_entry__\b", source.code):
        if (body := body_after(source, marker.end())) and (
            kernel := _kernel(source, marker.start(), body)
        ):
            yield kernel


def body_after(source: SourceText, position: int) -> tuple[int, int] | None:
    """The braces of the function in whose head this is. A mere declaration has none."""
    found = next(source.outside_brackets("[{;]", position), None)
    return (found.start(), source.closing(found.start())) if found and found[0] == "{" else None


def _kernel(source: SourceText, marker: int, body: tuple[int, int]) -> Kernel | None:
    code = source.code
    start = max(code.rfind(end, 0, marker) for end in ";{}") + 1
    for bracket in source.outside_brackets(r"\(", marker):
        name = _NAME.search(code, marker, bracket.start())
        if bracket.start() > body[0]:
            break
        if name and name[1] not in _NOT_NAMES:
            head = code[start : name.start()]
            qualifier, task = _CORES.search(head), _TASK.search(code, *body)
            cores = qualifier and " ".join(qualifier[1].split())
            return Kernel(
                name[1],
                source.place(name.start())[1],
                _parameters(source, bracket.start()),
                cores or (task and cores_of_task(task[1].strip())),
                not cores and "__opsmith_device__" not in head,
                bool(re.search(r"\btemplate\b", head)),
                body,
            )
    return None


def _parameters(source: SourceText, opening: int) -> list[Parameter]:
    texts, start, depth = [], opening + 1, 0
    for token in source.outside_brackets("[<>,]", start):
        depth += {"<": 1, ">": -1}.get(token[0], 0)
        if token[0] == "," and not depth:
            texts.append(source.code[start : token.start()])
            start = token.end()
    texts.append(source.code[start : source.closing(opening)])
    return [_parameter(text) for text in texts if text.strip() not in ("", "void")]


def _parameter(text: str) -> Parameter:
    declared = _ATTRIBUTE.sub(" ", MARKER.sub(" ", " ".join(text.split())))
    declared = _QUALIFIER.sub(" ", declared.partition("=")[0]).strip()
    is_workspace = "__opsmith_workspace__" in text
    parts = _DECLARATOR.fullmatch(declared)
    if not parts or parts[2] in _TYPE_WORDS:
        return Parameter(declared, "", is_workspace)
    return Parameter(parts[1].strip() + ("*" if parts[3] else ""), parts[2], is_workspace)
