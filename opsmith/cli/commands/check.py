from pathlib import Path

import click

from opsmith.cli.options import ops_option
from opsmith.cli.tables import counted
from opsmith.registry.catalog.advice import advice
from opsmith.registry.catalog.loading import read_paths
from opsmith.registry.catalog.registry import Registry
from opsmith.registry.common.errors import InputError


@click.command("check")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@ops_option
def command(paths: tuple[Path, ...], ops_paths: tuple[Path, ...]) -> None:
    """Report every problem in YAML files and folders."""
    loaded = read_paths([*paths, *ops_paths])
    if not loaded.files:
        raise InputError(f"{paths[0]}: holds no YAML file; `opsmith new NAME` writes a starter")
    problems = loaded.problems + advice(Registry(loaded.operators, loaded.profiles))
    for problem in problems:
        click.echo(str(problem), err=True)
    errors = len(loaded.errors)
    found = [counted(len(loaded.operators), "operator")]
    if loaded.profiles:
        found.append(counted(len(loaded.profiles), "chip profile"))
    if errors:
        found = [f"{counted(errors, 'error')} in {counted(len(loaded.files), 'file')}"]
    if len(problems) > errors:
        found.append(counted(len(problems) - errors, "warning"))
    click.echo(f"{'failed' if errors else 'ok'}: {', '.join(found)}")
    if errors:
        raise click.exceptions.Exit(1)
