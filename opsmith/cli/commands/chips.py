import json
import textwrap
from pathlib import Path
from typing import Any

import click

from opsmith.cli.options import complete_chip, json_option, load_registry, ops_option
from opsmith.cli.tables import table
from opsmith.registry.chips.model import Chip
from opsmith.registry.datatypes.dtypes import DTYPES


@click.command("chips")
@click.argument("chip", required=False, shell_complete=complete_chip)
@ops_option
@json_option
def command(chip: str | None, ops_paths: tuple[Path, ...], as_json: bool) -> None:
    """List the chip profiles, or describe one family, SoC or platform .ini."""
    ops = load_registry(ops_paths)
    profiles = list(ops.chips)
    socs = {profile.default.family: [soc.soc for soc in profile.socs] for profile in profiles}
    chips = [ops.chip(chip)] if chip else [profile.default for profile in profiles]
    facts = [_facts(each) | {"socs": socs.get(each.family, [])} for each in chips]
    if as_json:
        click.echo(json.dumps(facts[0] if chip else facts, indent=2))
        return
    if chip:
        for key, value in facts[0].items():
            click.echo(_wrapped(key, value))
    else:
        click.echo(table([_HEADER, *map(_summary, chips)]))
        click.echo("\n`opsmith chips NAME` shows a family's SoCs, dtypes and conversions.")
    for family, names in socs.items():
        for name in names:
            if (
                name.lower() in socs
                and name.lower() != family
                and (chip or name).lower() == name.lower()
            ):
                click.echo(
                    f"{name} means the {name.lower()} family. It is also a SoC of the older "
                    f"{family}; for that one, give its platform .ini."
                )


_HEADER = ("family", "default SoC", "AI/vector cores", "buffer", "overflow", "")


def _summary(chip: Chip) -> tuple[str, ...]:
    hardware = (chip.soc, f"{chip.ai_cores}/{chip.vector_cores}", f"{chip.ub_size / 1024:g} KiB")
    overflow = ", ".join(chip.overflow_modes)
    return chip.family, *(hardware if chip.ub_size else ("-",) * 3), overflow, chip.description


def _facts(chip: Chip) -> dict[str, Any]:
    return {
        "family": chip.family,
        "soc": chip.soc,
        "description": chip.description,
        "ai_cores": chip.ai_cores,
        "vector_cores": chip.vector_cores,
        "ub_size": chip.ub_size,
        "event_ids": chip.event_ids,
        "data_copy_pad": chip.data_copy_pad,
        "overflow": list(chip.overflow_modes),
        "flushes_subnormals": chip.flushes_subnormals,
        "dtypes": [name for name, dtype in DTYPES.items() if dtype in chip.dtypes],
        "conversions": [f"{source}>{target}" for source, target in chip.conversions],
    }


def _wrapped(key: str, value: object) -> str:
    text = ", ".join(value) if isinstance(value, list) else str(value)
    return textwrap.fill(text or "-", 100, initial_indent=f"{key:20}", subsequent_indent=" " * 20)
