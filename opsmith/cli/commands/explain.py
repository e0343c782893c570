from pathlib import Path

import click

from opsmith.cli.options import complete_chip, load_registry, ops_option


# A negative value looks like an option.
@click.command("explain", context_settings={"ignore_unknown_options": True})
@click.argument("source")
@click.argument("target")
@click.argument("values", nargs=-1, required=True)
@click.option(
    "--chip",
    default="ascend950",
    show_default=True,
    shell_complete=complete_chip,
    help="A family, a SoC, a platform .ini, or reference.",
)
@click.option("--overflow", metavar="inf_nan|saturate", help="The chip's overflow mode.")
@ops_option
def command(
    source: str,
    target: str,
    values: tuple[str, ...],
    chip: str,
    overflow: str | None,
    ops_paths: tuple[Path, ...],
) -> None:
    """Show each step of a chip's Cast from SOURCE to TARGET.

    Each value is a number (0.1, -inf, nan) or its bits (0x3C00).
    """
    from opsmith.registry.datatypes.dtypes import parse_dtype
    from opsmith.registry.dispatch.resolve import chip_config, resolve
    from opsmith.registry.model.definition import Slot
    from opsmith.simulator.tensors.explain import explain, read_value

    if misspelt := next((word for word in (source, target, *values) if word[:2] == "--"), None):
        raise click.NoSuchOption(misspelt)
    ops = load_registry(ops_paths)
    profile = ops.chip(chip).with_overflow(overflow)
    source_dtype, target_dtype = parse_dtype(source), parse_dtype(target)
    resolve(ops["Cast"], profile, [Slot(source_dtype)], {"dst_type": target_dtype})
    inputs = [read_value(text, source_dtype) for text in values]
    click.echo("\n\n".join("\n".join(explain(x, target_dtype, profile)) for x in inputs))
    if inferred := chip_config(ops["Cast"], profile).inferred:
        click.echo(f"\nThe route on {profile.family} is inferred. {inferred}")
