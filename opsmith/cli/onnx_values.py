"""The feeds and outputs of `opsmith onnx run`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from opsmith.cli.assignments import read_tensor
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.text import lookalike_hint
from opsmith.registry.datatypes.dtypes import BY_ONNX_CODE
from opsmith.simulator.tensors.tensor import Tensor

if TYPE_CHECKING:
    import onnx


def read_feeds(
    graph: "onnx.GraphProto", arguments: Sequence[str]
) -> tuple[dict[str, Tensor], list[Path]]:
    """The tensors that NAME=VALUE arguments give, and the files that they came from."""
    dtypes = {it.name: BY_ONNX_CODE.get(it.type.tensor_type.elem_type) for it in graph.input}
    feeds: dict[str, Tensor] = {}
    files: list[Path] = []
    for argument in arguments:
        name, equals, text = argument.partition("=")
        if not equals:
            raise click.UsageError(f"'{argument}' is not NAME=VALUE{lookalike_hint(argument)}")
        try:
            if name in feeds:
                raise InputError("given twice; keep one")
            feeds[name] = read_tensor(text, list(filter(None, [dtypes.get(name)])), files)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return feeds, files


def flattened(outputs: Mapping[str, Any]) -> dict[str, Tensor]:
    """The members of a sequence are numbered, and an absent output is left out."""
    tensors: dict[str, Tensor] = {}
    for name, value in outputs.items():
        if isinstance(value, list):
            tensors |= {f"{name}.{place}": Tensor(item) for place, item in enumerate(value)}
        elif value is not None:
            tensors[name] = Tensor(value)
    return tensors


def by_file_name(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Exporters put slashes and colons in names, which no file may have."""
    files: dict[str, Tensor] = {}
    for name, tensor in tensors.items():
        stem = re.sub(r"[^\w.-]", "_", name)[-80:]
        while stem.casefold() in map(str.casefold, files):
            stem += "_"
        files[stem] = tensor
    return files
