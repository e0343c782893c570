"""The NAME=VALUE arguments of `opsmith run`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import numpy as np

from opsmith.registry.common.errors import DefinitionError, InputError, suggestion
from opsmith.registry.common.text import lookalike_hint
from opsmith.registry.datatypes.dtypes import DTYPES, DType, find_dtype, parse_dtype
from opsmith.registry.datatypes.formats import ND, parse_format
from opsmith.registry.declaration.yaml_source import parse_yaml
from opsmith.registry.model.attr_values import typed_value
from opsmith.registry.model.definition import ChipConfig
from opsmith.registry.operator import Operator
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import load_tensor

# A Windows drive's colon is followed by a slash, so it is never taken for a dtype.
_TENSOR = re.compile(
    r"(?P<source>.*?)(?::(?P<dtype>[A-Za-z]\w*)?(?:@(?P<format>\w+))?(?::(?P<shape>[^:/\\]*))?)?"
)
_NUMBERS = re.compile(r"(?:[-+0-9.e,\[\]\s]|inf|nan|true|false)+", re.IGNORECASE)


@dataclass
class Assignments:
    inputs: list[Any] = field(default_factory=list)
    attrs: dict[str, Any] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)


def read_assignments(op: Operator, config: ChipConfig, arguments: Sequence[str]) -> Assignments:
    given = Assignments([None] * len(config.inputs))
    places = {port.name: index for index, port in enumerate(config.inputs)}
    attrs = {attr.name: attr for attr in op.attrs}
    for argument in arguments:
        name, equals, text = argument.partition("=")
        if not equals:
            raise click.UsageError(f"'{argument}' is not NAME=VALUE{lookalike_hint(argument)}")
        if name not in places and name not in attrs:
            hint = suggestion(name, [*places, *attrs])
            raise InputError(f"{op.name} has no input or attribute '{name}'{hint}")
        try:
            if name in places:
                _assign_input(given, config, places[name], text)
            elif name in given.attrs:
                raise InputError("given twice; keep one")
            elif attrs[name].nullable and text == "None":
                given.attrs[name] = attrs[name].default
            elif attrs[name].type == "int" and find_dtype(text):
                given.attrs[name] = text  # a project's C++ declares a dtype as an Int
            else:
                value = _nested(f"[{text}]") if attrs[name].type.startswith("list_") else text
                if isinstance(value, list) and text.lstrip().startswith("[") and len(value) == 1:
                    value = value[0]
                given.attrs[name] = typed_value(attrs[name].type, value, from_text=True)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return given


def _assign_input(given: Assignments, config: ChipConfig, place: int, text: str) -> None:
    offered = [signature[place].dtype for signature in config.signatures]
    tensor = read_tensor(text, offered, given.files)
    if config.inputs[place].kind == "dynamic":
        given.inputs[place] = [*(given.inputs[place] or []), tensor]
    elif given.inputs[place] is None:
        given.inputs[place] = tensor
    else:
        raise InputError("given twice, but only a dynamic input takes several tensors")


def read_tensor(text: str, offered: Sequence[DType], files: list[Path]) -> Tensor:
    """A tensor from SOURCE[:DTYPE[@FORMAT][:SHAPE]]. A file that it reads is added to `files`."""
    parts = _TENSOR.fullmatch(text)
    if parts is None or not parts["source"]:
        raise InputError("give a .npy file, a .bin file with its dtype and shape, or numbers")
    dtype = parse_dtype(parts["dtype"]) if parts["dtype"] else None
    shape = None if parts["shape"] is None else read_shape(parts["shape"])
    if _NUMBERS.fullmatch(parts["source"]):
        tensor = _literal(parts["source"], dtype, offered)
    else:
        files.append(Path(parts["source"]))
        tensor = load_tensor(files[-1], dtype, shape)
    try:
        storage = tensor.storage if shape is None else tensor.storage.reshape(shape)
    except ValueError:
        raise InputError(f"{tensor.size} elements do not fill the shape {parts['shape']}") from None
    return Tensor(storage, tensor.dtype, parse_format(parts["format"] or ND))


def read_shape(text: str) -> tuple[int, ...]:
    sizes = re.split(r"[x,]", text.strip("[]() ").rstrip(",")) if text.strip("[]() ") else []
    if not all(re.fullmatch(r"\s*[0-9]{1,15}\s*", size) for size in sizes):
        raise InputError(f"'{text}' is not a shape; write it as 2x3")
    return tuple(map(int, sizes))


def _nested(text: str) -> Any:
    try:
        return parse_yaml(text, "the command line")[0].data
    except DefinitionError:
        raise InputError(f"cannot read '{text[:80]}'; write a list as [1,2] or 1,2") from None


def _literal(text: str, dtype: DType | None, offered: Sequence[DType]) -> Tensor:
    """Typed numbers. Without a dtype they are int32, float32 or bool if the port takes that."""
    words = _nested(f"[{text}]")
    if len(words) == 1 and not text.rstrip().endswith(","):
        words = words[0]
    is_whole = re.search(r"[.]|inf|nan|[0-9]e", text, re.IGNORECASE) is None
    kind = (
        "bool" if re.search("true|false", text, re.IGNORECASE) else "int" if is_whole else "float"
    )
    try:
        cells = np.array(words, dtype=str)
        values = np.array([typed_value(kind, str(cell), from_text=True) for cell in cells.flat])
    except ValueError:
        raise InputError("these lists are of different lengths; make them one shape") from None
    if dtype is None:
        usual = {"bool": ["bool"], "int": ["float32", "int32", "int64"], "float": ["float32"]}[kind]
        dtype = next((DTYPES[it] for it in usual if DTYPES[it] in offered), None)
        dtype = dtype or (offered[0] if offered else find_dtype(usual[0]))
    tensor = convert(values.reshape(cells.shape), dtype)
    if not tensor.dtype.is_float and not np.array_equal(np.asarray(tensor).ravel(), values):
        raise InputError(
            f"{dtype} cannot hold these numbers; name another dtype, as in 1.5:float32"
        )
    return tensor
