"""`opsmith gen`."""

import atexit
import gc
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from opsmith.cli.options import (
    complete_chip,
    complete_operator,
    names_a_path,
    ops_option,
    select,
    select_several,
)

if TYPE_CHECKING:
    from opsmith.codegen.generate import GenerateResult


@click.command()
@click.argument("given", metavar="[OP]...", nargs=-1, shell_complete=complete_operator)
@click.option(
    "-o", "--output", "out", type=click.Path(path_type=Path), help="The project's folder."
)
@click.option(
    "--layout",
    type=click.Choice(["standalone", "in-tree", "torch"], case_sensitive=False),
    help="A project of its own, a folder of a CANN repository, or a package for PyTorch. "
    "[default: what the folder has, else standalone]",
)
@click.option(
    "--package",
    metavar="NAME",
    help="The torch layout's package. [default: what the folder has, else ascend_ops]",
)
@click.option(
    "--chip",
    "chips",
    multiple=True,
    shell_complete=complete_chip,
    help="Generate for this chip only. May repeat. [default: every declared chip]",
)
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if anything would change.")
@click.option(
    "--eject",
    "ejected",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Make this file yours, so that it is never generated again. May repeat; needs no OP.",
)
@click.option(
    "--remove",
    "removed",
    multiple=True,
    metavar="OP",
    help="Take this operator out of the project. May repeat; needs no other OP.",
)
@click.option(
    "--no-stubs", is_flag=True, help="Write nothing, and exit 1, if any row is not lowered."
)
@ops_option
def command(
    given: tuple[str, ...],
    out: Path | None,
    layout: str | None,
    package: str | None,
    chips: tuple[str, ...],
    check: bool,
    ejected: tuple[Path, ...],
    removed: tuple[str, ...],
    no_stubs: bool,
    ops_paths: tuple[Path, ...],
) -> None:
    """Generate the CANN project of each OP: an operator's name, a YAML file or a folder of them."""
    if check and ejected:
        raise click.UsageError("--check writes nothing, so it cannot go with --eject.")
    if not given and not removed:
        if not ejected:
            raise click.UsageError("Missing argument 'OP'.")
        _eject(ejected, out)
        return
    if out is None:
        raise click.UsageError("Missing option '-o' / '--output'.")

    if not given:
        _eject(ejected, out)
        _remove(removed, [], out, check)
        return

    _pause_collector()
    from opsmith.codegen.generate import generate
    from opsmith.codegen.output.eject import find_file
    from opsmith.codegen.output.manifest import recorded_layout

    ops, chosen = select_several(given, ops_paths)
    if removed:
        _remove(removed, [it.name for it in chosen], out, check)
    first = given[0]
    is_one = len(given) == len(chosen) == 1 and (
        first == chosen[0].name or not Path(first).is_dir()
    )
    # A file that is there is handed over first, or its edits would stop the run.
    present = [file for file in ejected if find_file(file, out).exists()]
    layout = layout or recorded_layout(out, [] if is_one else chosen)
    _eject(present, out)
    op = chosen[0] if is_one else chosen
    report = generate(op, out, layout, chips, ops, check=check, stubs=not no_stubs, package=package)
    _eject([file for file in ejected if file not in present], out)
    _show(report, out, check)


def _pause_collector() -> None:
    """A run frees little, and looking for cycles during it and at exit takes a seventh of it."""
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    atexit.register(gc.freeze)


def _eject(files: Sequence[Path], out: Path | None) -> None:
    from opsmith.codegen.output.eject import eject

    for file in files:
        click.echo(f"ejected {eject(file, out)}: it is yours now")


def _remove(given: Sequence[str], generated: Sequence[str], out: Path, check: bool) -> None:
    from opsmith.codegen.generate import remove_operators

    names = [name for name in given if not names_a_path(name)]
    names += [op.name for path in given if names_a_path(path) for op in select(path)[1]]
    if both := [name for name in names if name in generated]:
        raise click.UsageError(f"{both[0]} is both generated and removed; leave it out of one.")
    _show(remove_operators(names, out, check=check), out, check)


def _show(report: "GenerateResult", out: Path, check: bool) -> None:
    from opsmith.codegen.project.holding import HeldNote

    wrote, removed = ("would write", "would remove") if check else ("wrote", "removed")
    for verb, paths in ((wrote, report.written), (removed, report.removed)):
        for path in paths:
            click.echo(f"{verb} {path}")
    for note in report.notes:
        if not check or isinstance(note, HeldNote):
            click.echo(f"note: {note}", err=True)
    if not report.written and not report.removed:
        click.echo(f"{out} is up to date")
    elif check:
        click.echo(f"{out} is out of date; run again without --check", err=True)
        raise click.exceptions.Exit(1)
