import dataclasses
import json
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from opsmith.cli.options import (
    complete_chip,
    complete_operator,
    json_option,
    ops_option,
    select_one,
)
from opsmith.cli.tables import counted, table
from opsmith.codegen.generate import stubbed_rows
from opsmith.codegen.kernel.blockers import blocker_lines
from opsmith.codegen.kernel.result import StubbedSignature
from opsmith.registry.dispatch.refusals import undeclared_chip
from opsmith.registry.model.definition import ChipConfig, Signature
from opsmith.registry.operator import Operator
from opsmith.registry.printing.summary import (
    attr_summary,
    chip_groups,
    conversion_matrix,
    mapping_summaries,
    short_name,
)


@click.command("show")
@click.argument("op", shell_complete=complete_operator)
@click.option("--chip", shell_complete=complete_chip, help="Only this chip.")
@ops_option
@json_option
def command(op: str, chip: str | None, ops_paths: tuple[Path, ...], as_json: bool) -> None:
    """Show an operator's support matrix. OP is a name or a YAML file."""
    ops, operator = select_one(op, ops_paths)
    family = ops.chips.family(chip) if chip else None
    if family:
        config = operator.chip(family)
        if config is None:
            raise undeclared_chip(operator, family)
        operator = dataclasses.replace(operator, chips=(config,))
    if as_json:
        click.echo(json.dumps(operator.to_dict()))
        return
    click.echo("\n".join(_heading(operator)))
    stubbed = stubbed_rows(operator, ops)
    for group in chip_groups(operator):
        own = [it for it in stubbed if it.chip in (chip.name for chip in group)]
        click.echo("\n" + "\n".join([*_support(group, own), *_kernels(group, own)]))


def _heading(op: Operator) -> Iterator[str]:
    yield f"{op.name}: {op.description.strip()}" if op.description else op.name
    if op.origin == "opsmith":
        yield "This is opsmith's own operator; CANN has none of this name."
    lines = []
    for side, ports in (("inputs", op.inputs), ("outputs", op.outputs)):
        names = [it.name + ("" if it.kind == "required" else f" ({it.kind})") for it in ports]
        lines.append((side, ", ".join(names) or "none"))
    lines += [("attribute", f"{attr.name}: {attr_summary(attr)}") for attr in op.attrs]
    lines += [("require", condition.text) for condition in op.require]
    formula = op.compute.text.split("\n") if op.compute else []
    lines += [("" if index else "compute", line) for index, line in enumerate(formula)]
    lines += mapping_summaries(op)
    if op.aicpu:
        lines.append(("AI CPU", "declared, not simulated"))
    yield textwrap.indent(table(lines), "  ")


def _kernels(group: Sequence[ChipConfig], stubbed: Sequence[StubbedSignature]) -> Iterator[str]:
    if not stubbed:
        yield from ["  kernel: generated for every row"] if group[0].signatures else []
        return
    legend = " (s)" if conversion_matrix(group[0]) else ""
    count, total = len({it.signature for it in stubbed}), len(set(group[0].signatures))
    rows = "every row" if count == total else counted(count, "row")
    yield f"  kernel: a stub{legend} for {rows}, because:"
    yield from (f"    {line}" for line in blocker_lines(stubbed))


def _kernel(row: Signature, chips: int, stubbed: Sequence[StubbedSignature]) -> str:
    names = list(dict.fromkeys(it.chip for it in stubbed if it.signature == row))
    return (
        "generated"
        if not names
        else "stub"
        if len(names) == chips
        else f"stub on {', '.join(names)}"
    )


def _support(group: Sequence[ChipConfig], stubbed: Sequence[StubbedSignature]) -> Iterator[str]:
    chip = group[0]
    yield f"{', '.join(each.name for each in group)}: {counted(len(chip.signatures), 'row')}"
    if chip.inferred:
        yield textwrap.fill(
            f"inferred: {chip.inferred}", 100, initial_indent="  ", subsequent_indent="  "
        )
    if matrix := conversion_matrix(chip):
        header = [
            f"{chip.inputs[0].name} \\ {chip.outputs[0].name}",
            *map(short_name, matrix.targets),
        ]
        stubs = {(it.signature[0].dtype, it.signature[-1].dtype) for it in stubbed}
        marks = [
            [
                source,
                *(
                    _mark(has, (source, target) in stubs)
                    for target, has in zip(matrix.targets, line, strict=True)
                ),
            ]
            for source, line in matrix.lines
        ]
        yield textwrap.indent(table([header, *marks], gap=1), "  ")
    elif chip.signatures:
        header = [port.name for port in chip.inputs] + [f"-> {port.name}" for port in chip.outputs]
        lines: list[Sequence[object]] = [header, *chip.signatures]
        if 0 < len(stubbed) < len(group) * len(chip.signatures):
            rows = ([*row, _kernel(row, len(group), stubbed)] for row in chip.signatures)
            lines = [[*header, "kernel"], *rows]
        yield textwrap.indent(table(lines), "  ")


def _mark(is_declared: bool, is_stubbed: bool) -> str:
    return "s" if is_stubbed else "x" if is_declared else "."
