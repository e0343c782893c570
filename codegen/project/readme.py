"""The README: each operator's ports, attributes and support tables, and how to build."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.render import render
from opsmith.codegen.kernel.result import Lowered
from opsmith.codegen.output.files import File, text_file
from opsmith.codegen.target import Layout, Target
from opsmith.registry.model.definition import ChipConfig
from opsmith.registry.printing.summary import attr_summary, mapping_summaries

PATH = "README.md"
_SECTION = re.compile(r"^<!-- operator (\w+) -->\n(.*?)\n*(?=^<!-- operator |\Z)", re.M | re.S)


class _Support(NamedTuple):
    chips: str
    table: str
    remark: str


def readme_file(layout: Layout, sections: Mapping[str, str]) -> File:
    values = {"standalone": layout == "standalone", "sections": sorted(sections.items())}
    return text_file(PATH, render("readme.md.j2", **values))


def sections_of(readme: str) -> dict[str, str]:
    """The operators' parts of an earlier README, so that generating one keeps the others."""
    return dict(_SECTION.findall(readme))


def section(target: Target, lowered: Lowered | None, stubs: Sequence[str]) -> str:
    """`lowered` is None for a held kernel."""
    op = target.op
    ports = [
        (p.port.name, f"{p.port.kind} {'output' if p.is_output else 'input'}", p.port.description)
        for p in target.parameters
    ]
    attrs = [(attr.name, attr_summary(attr), attr.description) for attr in op.attrs]
    return render(
        "readme_operator.md.j2",
        name=op.name,
        description=_text(op.description),
        compute=op.compute.text.strip("\n").splitlines() if op.compute else [],
        ports=_table(("Port", "Kind", "Description"), ports),
        attrs=_table(("Attribute", "Type", "Description"), attrs),
        frameworks=[_text(" ".join(summary)) for summary in mapping_summaries(op)],
        stubs=stubs,
        limits=limits(lowered),
        supports=_supports(target, lowered),
    )


def limits(lowered: Lowered | None) -> list[str]:
    """Where the generated kernel is not right on a chip."""
    found = lowered.limits.items() if lowered else ()
    return [f"on {', '.join(chips)}, {limit}" for limit, chips in found]


def _supports(target: Target, lowered: Lowered | None) -> list[_Support]:
    """One table for each group of chips that would have the same one."""
    groups: dict[tuple[str, str], list[str]] = {}
    for chip in target.op.chips:
        groups.setdefault((_support_table(chip, lowered), chip.inferred), []).append(chip.name)
    return [
        _Support(", ".join(chips), table, _text(inferred))
        for (table, inferred), chips in groups.items()
    ]


def _support_table(chip: ChipConfig, lowered: Lowered | None) -> str:
    """Rows that differ only in the last port share a line."""
    stubbed, usual = (lowered.stubbed, "generated") if lowered else ((), "held")
    reasons = {it.signature: it.reason for it in stubbed if it.chip == chip.name}
    last_slots: dict[tuple[tuple[str, ...], str], list[str]] = {}
    for signature in dict.fromkeys(chip.signatures):
        kernel = f"yours, because {reasons[signature]}" if signature in reasons else usual
        last_slots.setdefault((tuple(map(str, signature[:-1])), kernel), []).extend(
            map(str, signature[-1:])
        )
    lines = [(*first, ", ".join(last), kernel) for (first, kernel), last in last_slots.items()]
    return _table([*(port.name for port in chip.inputs + chip.outputs), "Kernel"], lines)


def _table(header: Sequence[str], signatures: Sequence[Sequence[str]]) -> str:
    if not signatures:
        return ""
    used = [at for at in range(len(header)) if any(signature[at] for signature in signatures)]
    lines = [[_text(signature[at]) for at in used] for signature in (header, *signatures)]
    lines.insert(1, ["---"] * len(used))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _text(text: str) -> str:
    """Users' text on one line, with nothing that Markdown would act on."""
    return re.sub(r"[\\`*<>\[\]|#&~]|\b_|_\b", r"\\\g<0>", spelling.one_line(text))
