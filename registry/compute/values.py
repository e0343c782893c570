"""What an expression can stand for while it is specialised, and the ways it can go wrong."""

from dataclasses import dataclass
from typing import Any

from opsmith.registry.common.errors import Error, UnsupportedError
from opsmith.registry.compute import plain
from opsmith.registry.compute.ir import Value, is_tensor, nodes_in
from opsmith.registry.compute.primitive import Primitive
from opsmith.registry.datatypes.dtypes import DType

NUMBER_TYPES = ("bool", "int", "float")


class Mistyped(Error):
    """An operation that its operands' types do not allow."""


class DependsOnCall(UnsupportedError):
    """A dtype follows from attributes or shapes that were not given."""


@dataclass(frozen=True, eq=False)
class Untyped:
    """A tensor made of plain numbers, `where(mask, 1, 0)`. It takes the dtype that it meets."""

    primitive: Primitive
    args: tuple[Value, ...]
    default: DType
    depth: int


def is_plain(value: Value) -> bool:
    return not isinstance(value, Untyped) and not any(map(is_tensor, nodes_in(value)))


def is_tensor_list(value: Value) -> bool:
    if isinstance(value, tuple):
        return bool(value) and all(is_tensor(it) and not it.is_list for it in value)
    return is_tensor(value) and value.is_list


def dtypes_in(value: Value) -> list[DType]:
    """The distinct dtypes of the tensors that a value is or holds."""
    return list(dict.fromkeys(node.dtype for node in nodes_in(value) if is_tensor(node)))


def describe(*values: Value) -> str:
    return " and ".join(map(_describe, values))


def _describe(value: Value) -> str:
    if is_plain(value):
        return "None" if value is None else f"a plain {plain.type_of(value)}"
    if is_tensor(value) and not value.is_list:
        return f"a tensor of {value.type}"
    return "a tensor" if isinstance(value, Untyped) else "a list of tensors"


def identity(value: Value) -> Any:
    """A key that tells apart what `==` would not: 1 from 1.0 and True, and 0.0 from -0.0."""
    if isinstance(value, tuple):
        return type(value), *map(identity, value)
    return (repr(value),) if isinstance(value, bool | float) else value
