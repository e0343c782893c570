import json
from pathlib import Path

import click

from opsmith.cli.options import complete_chip, json_option, load_registry, ops_option
from opsmith.cli.tables import table
from opsmith.registry.datatypes.dtypes import parse_dtype


@click.command("list")
@click.option("--chip", shell_complete=complete_chip, help="Only those declared for this chip.")
@click.option("--dtype", help="Only those that take or give this dtype.")
@ops_option
@json_option
def command(
    chip: str | None, dtype: str | None, ops_paths: tuple[Path, ...], as_json: bool
) -> None:
    """List the operators."""
    ops = load_registry(ops_paths)
    family = ops.chips.family(chip) if chip else None
    wanted = parse_dtype(dtype) if dtype else None
    entries = []
    for op in ops.definitions():
        chips = [
            config.name
            for config in op.chips
            if family in (None, config.name)
            and (
                wanted is None
                or any(slot.dtype is wanted for it in config.signatures for slot in it)
            )
        ]
        if chips or not (family or wanted):
            entries.append((op, chips))
    if as_json:
        listed = [
            {"op": op.name, "chips": chips, "origin": op.origin, "description": op.description}
            for op, chips in entries
        ]
        click.echo(json.dumps(listed, indent=2))
        return
    rows = [(op.name, op.origin, ", ".join(chips)) for op, chips in entries]
    click.echo(table([("operator", "origin", "chips"), *rows]))
