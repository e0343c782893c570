"""An operator as PyTorch declares it. `opsmith.torch` and the torch layout share this schema."""

import keyword
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opsmith.registry.common.errors import UnsupportedError
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.formats import ND, UNBLOCKED
from opsmith.registry.model.definition import (
    Attr,
    AttrValue,
    ChipConfig,
    Definition,
    Port,
    snake_case,
)


class TorchDType(NamedTuple):
    python: str  # in the module torch
    cpp: str  # in at::ScalarType


TORCH_DTYPES = {
    DTYPES[name]: TorchDType("float8_e8m0fnu" if name == "float8_e8m0" else name, cpp)
    for name, cpp in {
        "float64": "Double",
        "float32": "Float",
        "float16": "Half",
        "bfloat16": "BFloat16",
        "float8_e5m2": "Float8_e5m2",
        "float8_e4m3fn": "Float8_e4m3fn",
        "float8_e5m2fnuz": "Float8_e5m2fnuz",
        "float8_e4m3fnuz": "Float8_e4m3fnuz",
        "float8_e8m0": "Float8_e8m0fnu",
        "int64": "Long",
        "int32": "Int",
        "int16": "Short",
        "int8": "Char",
        "uint64": "UInt64",
        "uint32": "UInt32",
        "uint16": "UInt16",
        "uint8": "Byte",
        "bool": "Bool",
        "complex128": "ComplexDouble",
        "complex64": "ComplexFloat",
        "complex32": "ComplexHalf",
    }.items()
}

_PORT_TYPES = {"required": "Tensor", "dynamic": "Tensor[]"}
_ATTR_TYPES = {
    "dtype": "ScalarType",
    "list_bool": "bool[]",
    "list_int": "int[]",
    "list_float": "float[]",
    "list_list_int": "int[][]",
}
# Python's keywords, and the other words that torch's schema parser does not take as names.
_RESERVED = frozenset((*keyword.kwlist, "NoneType", "Ellipsis", "notin"))


@dataclass(frozen=True)
class TorchArgument:
    name: str
    source: Port | Attr
    type: str
    default: str | None = None  # Python's spelling too
    is_mutated: bool = False


@dataclass(frozen=True)
class TorchSchema:
    """The inputs, then the attributes. An in-place output is written, and is not returned."""

    name: str
    inputs: tuple[TorchArgument, ...]
    attrs: tuple[TorchArgument, ...]
    results: tuple[Port, ...]

    @property
    def arguments(self) -> tuple[TorchArgument, ...]:
        return self.inputs + self.attrs

    @property
    def positional(self) -> int:
        """How many arguments may go by position: none without a default follows one with."""
        has_default = False
        for place, argument in enumerate(self.arguments):
            if has_default and argument.default is None:
                return place
            has_default = argument.default is not None
        return len(self.arguments)

    @property
    def result_types(self) -> list[str]:
        return [_PORT_TYPES.get(port.kind, "Tensor?") for port in self.results]

    def __str__(self) -> str:
        parts = []
        for place, argument in enumerate(self.arguments):
            tensor = f"Tensor(a{place}!)" if argument.is_mutated else "Tensor"
            default = "" if argument.default is None else f"={argument.default}"
            parts += ["*"] if place == self.positional else []
            parts.append(f"{argument.type.replace('Tensor', tensor)} {argument.name}{default}")
        results = ", ".join(self.result_types)
        return f"{self.name}({', '.join(parts)}) -> " + (
            results if len(self.results) == 1 else f"({results})"
        )


def torch_schema(op: Definition, inputs: Sequence[Port], outputs: Sequence[Port]) -> TorchSchema:
    written = {port.name for port in outputs}
    names: list[str] = []
    for declared in [it.name for it in inputs] + [it.name for it in op.attrs]:
        names.append(_identifier(declared, names))
    tensors = []
    for place, port in enumerate(inputs):
        may_omit = not any(it.kind in _PORT_TYPES for it in inputs[place:])
        type, default = _PORT_TYPES.get(port.kind, "Tensor?"), "None" if may_omit else None
        tensors.append(TorchArgument(names[place], port, type, default, port.name in written))
    attrs = map(_attr_argument, names[len(inputs) :], op.attrs)
    results = (port for port in outputs if all(port.name != it.name for it in inputs))
    return TorchSchema(torch_name(op.name), tuple(tensors), tuple(attrs), tuple(results))


def torch_name(op_name: str) -> str:
    return _identifier(snake_case(op_name), ())


def input_formats(op: Definition, chip: ChipConfig) -> dict[str, str]:
    """A torch tensor has no format. It counts as ND, or else as the first plain one of its port.

    A port whose format an attribute names is left out.
    """
    named = {port for attr in op.attrs for port in attr.format_of}
    formats = {}
    for place, port in enumerate(chip.inputs):
        plain = [row[place].format for row in chip.signatures if row[place].format in UNBLOCKED]
        if port.name not in named:
            formats[port.name] = ND if ND in plain or not plain else plain[0]
    return formats


def torch_dtype_name(dtype: DType, holder: str) -> str:
    if dtype not in TORCH_DTYPES:
        raise UnsupportedError(f"{holder} is {dtype}, which PyTorch lacks; use Device.run for it")
    return TORCH_DTYPES[dtype].python


def _attr_argument(name: str, attr: Attr) -> TorchArgument:
    """None stands for a default that a schema cannot spell, such as a dtype or infinity."""
    type = _ATTR_TYPES.get(attr.type, attr.type)
    if attr.default is None:
        return TorchArgument(name, attr, type)
    default = None if attr.nullable or attr.type == "list_list_int" else _literal(attr.default)
    return TorchArgument(name, attr, type if default else f"{type}?", default or "None")


def _literal(value: AttrValue) -> str | None:
    if isinstance(value, tuple):
        members = list(filter(None, map(_literal, value)))
        return f"[{', '.join(members)}]" if len(members) == len(value) else None
    if isinstance(value, str):
        return f'"{value}"' if re.fullmatch(r"[\w .,:+-]*", value, re.ASCII) else None
    is_plain = isinstance(value, int | float) and math.isfinite(value) and value != -(2**63)
    return repr(value) if is_plain else None


def _identifier(name: str, taken: Collection[str]) -> str:
    word = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
    while word in _RESERVED or word in taken:
        word += "_"
    return word
