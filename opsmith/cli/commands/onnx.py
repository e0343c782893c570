import json
from pathlib import Path

import click

from opsmith.cli.options import (
    chip_option,
    json_option,
    load_registry,
    named_inputs,
    ops_option,
    overflow_option,
    plugin_option,
)
from opsmith.registry.common.files import path_inside, refuse_inputs, write_atomic

_model_argument = click.argument("model", type=click.Path(path_type=Path))
_precision_option = click.option(
    "--precision",
    type=click.Choice(["float32", "float16", "bfloat16"]),
    help="The dtype in which a float32 model runs.",
)


@click.group("onnx")
def command() -> None:
    """Check or run an ONNX model on a simulated chip."""


@command.command()
@_model_argument
@chip_option
@_precision_option
@click.option(
    "--starters",
    type=click.Path(path_type=Path, file_okay=False),
    help="Write starter YAML to this folder for each op type that has no mapping.",
)
@json_option
@ops_option
@plugin_option
def check(
    model: Path,
    chip: str,
    precision: str | None,
    starters: Path | None,
    as_json: bool,
    ops_paths: tuple[Path, ...],
    plugins: tuple[Path, ...],
) -> None:
    """List every gap between a model and a chip. Needs no input data, and reads no weights."""
    from opsmith.cli.onnx_text import report_text
    from opsmith.simulator.device import Device
    from opsmith.simulator.onnx.check import check_model
    from opsmith.simulator.onnx.model_file import read_model
    from opsmith.simulator.onnx.starter import starter_files

    device = Device(chip, load_registry(ops_paths, plugins))
    report = check_model(read_model(model, weights=False), device, precision)
    click.echo(json.dumps(report.to_dict(), indent=2) if as_json else report_text(report, model))
    if starters:
        for name, text in starter_files(report, device.ops):
            path = path_inside(starters, name)
            exists = path.exists()
            if not exists:
                write_atomic(path, text)
            click.echo(f"kept {path}, which exists" if exists else f"wrote {path}", err=as_json)
    if not report.ok:
        raise click.exceptions.Exit(1)


@command.command()
@_model_argument
@click.argument("assignments", nargs=-1, metavar="[NAME=VALUE]...")
@chip_option
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, file_okay=False),
    help="Write each output to this folder as <name>.npy, and --compare's plot as compare.svg.",
)
@_precision_option
@click.option("--compare", is_flag=True, help="Show each node's error against reference.")
@click.option(
    "--plot",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Compare, and write the plot to this SVG file.",
)
@click.option("--ignore-opsets", is_flag=True, help="Go on past opsets that no plugin registers.")
@json_option
@overflow_option
@ops_option
@plugin_option
def run(
    model: Path,
    assignments: tuple[str, ...],
    chip: str,
    output: Path | None,
    precision: str | None,
    compare: bool,
    plot: Path | None,
    ignore_opsets: bool,
    as_json: bool,
    overflow: str | None,
    ops_paths: tuple[Path, ...],
    plugins: tuple[Path, ...],
) -> None:
    """Run a model. Inputs are written as for `opsmith run`: x=in.npy, or x=1.5,2."""
    from opsmith.cli import onnx_text, onnx_values
    from opsmith.simulator.device import Device
    from opsmith.simulator.onnx.compare import compare_runs
    from opsmith.simulator.onnx.execute import Execution
    from opsmith.simulator.onnx.model_file import read_model
    from opsmith.simulator.onnx.plot import comparison_svg
    from opsmith.simulator.tensors.tensor_files import save_tensors

    if plot and plot.suffix.lower() != ".svg":
        raise click.UsageError(f"--plot writes SVG; name the file {plot.stem}.svg")
    ops = load_registry(ops_paths, plugins)
    device, loaded = Device(chip, ops, overflow=overflow), read_model(model)
    feeds, files = onnx_values.read_feeds(loaded.proto.graph, assignments)
    files += named_inputs(model, chip, *ops_paths, *plugins) + loaded.external_files()
    if compare and output:
        plot = plot or output / "compare.svg"
    refuse_inputs([plot], files)
    execution = Execution(loaded, feeds, device, precision, ignore_opsets)
    comparison = None
    if compare or plot:
        comparison = compare_runs(execution, Execution(loaded, feeds, Device("reference", ops)))
    tensors = onnx_values.flattened(execution.outputs() if comparison else execution.finish())
    written = save_tensors(onnx_values.by_file_name(tensors), output, files) if output else []
    if comparison and plot:
        title = f"{model.name} on {device.chip.family}" + (f", in {precision}" if precision else "")
        write_atomic(plot, comparison_svg(comparison, title))
        written.append(plot)
    describe = onnx_text.run_json if as_json else onnx_text.run_text
    click.echo(describe(tensors, comparison, written))
