import re
from pathlib import Path

import click

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.files import write_atomic
from opsmith.registry.model.definition import snake_case

_STARTER = """\
# An Ascend operator, declared once. Next:
#   opsmith check {file}
#   opsmith test {file}
#   opsmith gen {file} -o {stem}
op: {name}
description: Scales x, and adds an optional bias.

# Position i across all dtype lists is one supported row. A single value repeats, and format
# defaults to ND. For a cross product, list only names here and add blocks:
#   signatures:
#     - {{x: [float16, float32], bias: x, y: x}}
inputs:
  - {{name: x, dtype: [float16, float32, bfloat16]}}
  - {{name: bias, dtype: x, kind: optional}}  # required | optional | dynamic
outputs:
  - {{name: y, dtype: x}}

# Types: bool, int, float, str, dtype, list_bool, list_int, list_float, list_list_int.
# An attribute with no default is required.
attrs:
  alpha: {{type: float, default: 1.0}}

# Python's syntax and numpy's names. Tensors are never promoted, so each conversion is written out.
compute: |
  scaled = cast(x, float32) * alpha
  y = cast(scaled + cast(bias, float32) if present(bias) else scaled, y.dtype)

# `opsmith chips` lists the families.
chips:
  ascend950: {{}}
  ascend910b: {{}}
  ascend310p: {{only: {{x: [float16, float32]}}}}
"""


@click.command("new")
@click.argument("name")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    default=".",
    help="The folder to write into, or the YAML file to write.",
)
def command(name: str, output: Path) -> None:
    """Write a commented starter, as <name in snake case>.yaml."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or len(name) > limits.NAME_CHARACTERS:
        raise InputError(f"'{name}' is not an operator's name; use UpperCamelCase, as in AddCustom")
    if name[0].islower():
        name = "".join(part[:1].upper() + part[1:] for part in name.split("_"))
    stem = snake_case(name)
    path = output if output.suffix in (".yaml", ".yml") else output / f"{stem}.yaml"
    if path.exists() or path.is_symlink():
        raise InputError(
            f"{path}: exists already and was left alone; choose another name or folder"
        )
    file = " ".join(path.name.split())  # the name goes into a one-line comment
    write_atomic(path, _STARTER.format(name=name, stem=stem, file=file))
    click.echo(f"wrote {path}")
