from pathlib import Path

import click

from opsmith.cli.options import load_registry, ops_option
from opsmith.cli.tables import counted
from opsmith.codegen.catalogue.site import write_site
from opsmith.registry.common.errors import InputError


@click.command("docs")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    help="The folder for the site.",
)
@ops_option
@click.option("--built-ins", is_flag=True, help="With --ops, list the built-in operators too.")
def command(output: Path, ops_paths: tuple[Path, ...], built_ins: bool) -> None:
    """Write a catalogue that works offline, of the built-ins or of the operators in --ops."""
    ops = load_registry(ops_paths)
    operators = ops.definitions() if built_ins or not ops_paths else ops.user_definitions()
    if not operators:
        raise InputError(f"{ops_paths[0]}: holds no operator YAML; `opsmith import` makes it")
    click.echo(f"{counted(len(operators), 'operator')}: open {write_site(operators, output)}")
