import json
import sys
from pathlib import Path

import click

from opsmith.cli.build_options import with_kernel_options
from opsmith.cli.options import (
    chip_option,
    json_option,
    load_registry,
    ops_option,
    overflow_option,
)
from opsmith.cli.timing import Timing, with_timing_options
from opsmith.simulator.kernel.options import KernelOptions
from opsmith.simulator.kernel.program.execute import built_program, make_toolkit


@click.command("exec")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.argument("arguments", nargs=-1, metavar="[-- ARGS]...")
@chip_option
@click.option("--target", metavar="NAME", help="Which program to run, where CMake builds several.")
@with_kernel_options
@with_timing_options
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    help="Seconds that each launch may take.",
)
@json_option
@click.option("--gdb", "debugs", is_flag=True, help="Start the program in gdb.")
@click.option(
    "--toolkit",
    type=click.Path(path_type=Path, file_okay=False),
    help="Run nothing, and write the stand-in for CANN to this folder, for a build of your own.",
)
@overflow_option
@ops_option
def command(
    path: Path | None,
    arguments: tuple[str, ...],
    chip: str,
    target: str | None,
    kernel_options: KernelOptions,
    timing: Timing,
    timeout: float | None,
    as_json: bool,
    debugs: bool,
    toolkit: Path | None,
    overflow: str | None,
    ops_paths: tuple[Path, ...],
) -> None:
    """Build an Ascend C program, and run it on a simulated chip.

    PATH is a .asc or .cpp file with its own main, or a folder with a CMakeLists.txt. The program
    runs in the present folder. -D sets a variable that the CMake files use, or else a macro.
    """
    simulated = load_registry(ops_paths).chip(chip).with_overflow(overflow)
    if timing.flag and (toolkit or debugs):
        raise click.UsageError(f"{timing.flag} goes with neither --toolkit nor --gdb; drop one")
    if toolkit:
        if path or as_json or target:
            raise click.UsageError("--toolkit runs nothing; drop PATH, --target and --json")
        make_toolkit(toolkit, simulated, kernel_options, timeout, debugs).write()
        click.echo(f"wrote {toolkit}; run `. {toolkit / 'set_env.sh'}`, and build as usual")
        return
    if path is None:
        raise click.UsageError("Missing argument 'PATH'.")
    if debugs and as_json:
        raise click.UsageError("--gdb needs the terminal; drop --json")
    timing.check(simulated, [path])
    options = timing.applied_to(kernel_options)
    with built_program(
        path, simulated, options, target=target, timeout=timeout, debugs=debugs
    ) as program:
        if debugs:
            raise click.exceptions.Exit(program.debug(arguments))
        run = program.run(arguments, captures=as_json or not _is_inherited())
    if as_json:
        click.echo(json.dumps({"version": 1, **run.to_dict()}))
    else:
        click.echo(run.stdout, nl=False)
    for line in (*run.report.timing_lines(), *run.report.lines()):
        click.echo(line, err=True)
    timing.write(run.report.launches)
    raise click.exceptions.Exit(run.exit)


def _is_inherited() -> bool:
    """Whether a child's output goes where ours does. In a notebook it would not."""
    try:
        return sys.stdout.fileno() == 1
    except (AttributeError, OSError, ValueError):
        return False
