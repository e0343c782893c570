import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from opsmith.cli.assignments import read_assignments, read_shape
from opsmith.cli.build_options import with_kernel_options
from opsmith.cli.options import (
    chip_option,
    complete_operator,
    json_option,
    kernel_option,
    named_inputs,
    ops_option,
    overflow_option,
    plugin_option,
    select_for_kernel,
    timeout_option,
)
from opsmith.cli.timing import Timing, with_timing_options
from opsmith.registry.common.errors import Fault, InputError, KernelError
from opsmith.registry.dispatch.resolve import chip_config
from opsmith.registry.model.definition import Port
from opsmith.simulator.device import Device
from opsmith.simulator.kernel.options import KernelOptions
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import save_tensors, tensor_json, tensor_text


@click.command("run")
@click.argument("op", shell_complete=complete_operator)
@click.argument("assignments", nargs=-1, metavar="[NAME=VALUE]...")
@chip_option
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, file_okay=False),
    help="Write each output to this folder as <name>.npy.",
)
@click.option("--out-dtypes", help="The outputs' dtypes, where rows differ only in those.")
@click.option("--out-shapes", help="With --kernel, in place of its InferShape: 2x3,2.")
@kernel_option
@with_kernel_options
@with_timing_options
@timeout_option
@json_option
@overflow_option
@ops_option
@plugin_option
def command(
    op: str,
    assignments: tuple[str, ...],
    chip: str,
    output: Path | None,
    out_dtypes: str | None,
    out_shapes: str | None,
    kernel: Path | None,
    kernel_options: KernelOptions,
    timing: Timing,
    timeout: float | None,
    as_json: bool,
    overflow: str | None,
    ops_paths: tuple[Path, ...],
    plugins: tuple[Path, ...],
) -> None:
    """Run an operator on a simulated chip. OP is a name or a YAML file.

    \b
    An input is one of:
      x=in.npy                  x=codes.npy:hifloat8
      x=in.bin:float16:2x3      x=in.bin:float16@FRACTAL_NZ:1x1x16x16
      x=1.5,inf,-2              x=[[1,2],[3,4]]:int32
    Repeat the name for each tensor of a dynamic input.
    An attribute is alpha=0.5, dst_type=float16 or axes=0,1.
    """
    if kernel and "=" in op:  # the project says which operator it is
        op, assignments = "", (op, *assignments)
    ops, (operator, *others) = select_for_kernel(op, kernel, kernel_options, ops_paths, plugins)
    if others:
        raise InputError(
            f"there are {len(others) + 1} operators here; name one, as in {operator.name}"
        )
    if timing.flag and not kernel:
        raise click.UsageError(f"{timing.flag} times a kernel; give its project with --kernel")
    if timing.time_only and output:
        raise click.UsageError("--time-only computes no outputs; drop it, or drop -o")
    if chip == "all" and (output or as_json or timing.files):
        flag = "-o" if output else "--json" if as_json else timing.flag
        raise click.UsageError(f"{flag} holds one chip's outputs; drop it, or name a chip")
    sources = named_inputs(op, chip, kernel, *ops_paths, *plugins)
    faults: list[Fault] = []
    for name in ops.simulated_chips(operator) if chip == "all" else [chip]:
        device = Device(name, ops, overflow=overflow)
        config = chip_config(operator, device.chip)
        given = read_assignments(operator, config, assignments)
        asked = out_dtypes.split(",") if out_dtypes else None
        if chip == "all":
            click.echo(f"{name}:")
        result: Any
        launched = {}
        if kernel:
            from opsmith.simulator.kernel.launch import launch

            timing.check(device.chip, [*given.files, *sources])
            shapes = [*map(read_shape, out_shapes.split(","))] if out_shapes else None
            run = launch(
                device.chip,
                device.ops,
                kernel,
                given.inputs,
                given.attrs,
                op=operator,
                out_dtypes=asked,
                out_shapes=shapes,
                timeout=timeout,
                options=timing.applied_to(kernel_options),
            )
            click.echo(str(run), err=True)
            timing.write([run])
            launched = {"launch": run.to_dict()}
            result, faults = run.outputs, [*faults, *run.faults]
        else:
            result = device.run(operator, *given.inputs, out_dtypes=asked, **given.attrs)
            result = [result] if len(config.outputs) == 1 else result
        tensors = dict(_named(config.outputs, result))
        if as_json:
            outputs = {port: tensor_json(tensor) for port, tensor in tensors.items()}
            click.echo(json.dumps({"version": 1, "outputs": outputs, **launched}))
        else:
            for port, tensor in tensors.items():
                click.echo(tensor_text(port, tensor))
        if output:
            for path in save_tensors(tensors, output, keep=[*given.files, *sources]):
                click.echo(f"wrote {path}", err=as_json)
    if faults:
        raise KernelError("the kernel faulted", faults)


def _named(ports: Sequence[Port], values: Sequence[Any]) -> Iterator[tuple[str, Tensor]]:
    for port, value in zip(ports, values, strict=False):
        if isinstance(value, list | tuple):
            yield from ((f"{port.name}{index}", each) for index, each in enumerate(value))
        elif value is not None:
            yield port.name, value
