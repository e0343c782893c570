"""What an entry in the table of primitives holds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from opsmith.registry.datatypes.dtypes import DTYPES, DType

# "tensor" and "tensors" (a list) share one dtype; "mask" is a bool tensor and "indices" an integer
# one. The rest are plain values; a single number passed as "ints" becomes a list.
ParamKind = Literal[
    "tensor",
    "tensors",
    "mask",
    "indices",
    "int",
    "ints",
    "nested_ints",
    "number",
    "numbers",
    "bool",
    "str",
    "dtype",
    "any",
]
TENSOR_KINDS = ("tensor", "tensors", "mask", "indices")
REQUIRED: Any = object()
ORDERINGS = ("less", "less_equal", "greater", "greater_equal")

# Sets of DType.kind.
BOOL = frozenset({"bool"})
INTEGERS = frozenset({"int", "uint"})
FLOATS = frozenset({"float"})
COMPLEX = frozenset({"complex"})
REALS = INTEGERS | FLOATS
INEXACT = FLOATS | COMPLEX
NUMBERS = REALS | COMPLEX
SIMULATED = NUMBERS | BOOL
EVERY = SIMULATED | {"opaque"}


class Param(NamedTuple):
    name: str
    kind: ParamKind = "tensor"
    default: Any = REQUIRED


X = Param("x")
UNARY = (X,)
SHAPE = Param("shape", "ints")
AXES = Param("axis", "ints", None)
KEEPDIMS = Param("keepdims", "bool", False)
LAST_AXIS = Param("axis", "int", -1)
SORTING = (X, LAST_AXIS, Param("descending", "bool", False))


@dataclass(frozen=True, slots=True)
class Primitive:
    """A function of the language. It has `function`, `host` or both, or else `formula`."""

    name: str
    params: tuple[Param, ...]
    # On tensors: a numpy or scipy function, or one under simulator/primitives, by name so that
    # the registry never imports numpy. It is called with the parameters in order. A name with no
    # module is one that the simulator builds for the chip and dtypes at hand.
    function: str = ""
    # The shape rule gets the same parameters, with shapes in place of tensors.
    shape: Callable[..., Any] | None = None
    accepts: frozenset[str] = EVERY
    # The result's dtype from the operands'; a "dtype" parameter overrides it.
    result: Callable[[DType], DType] | None = None
    elementwise: bool = False
    moves: bool = False  # it only rearranges stored codes, so nothing is widened or rounded
    gives_list: bool = False
    leaves: frozenset[str] = frozenset()  # the kinds of dtype on which it does nothing
    # On chips that flush subnormals: where that makes a difference, "operands" or "result".
    flushes: tuple[str, ...] = ()
    host: Callable[..., Any] | None = None  # on plain values
    formula: str = ""  # its meaning in the language itself
    hint: str = ""  # the fix for a dtype that it does not accept


def table(*entries: Primitive) -> dict[str, Primitive]:
    return {entry.name: entry for entry in entries}


def to_bool(_: DType) -> DType:
    return DTYPES["bool"]


def to_index(_: DType) -> DType:
    return DTYPES["int64"]


def to_complex(dtype: DType) -> DType:
    part = dtype if dtype is DTYPES["float16"] else widened(dtype)
    return DTYPES[f"complex{2 * part.bits}"]


def widened(dtype: DType) -> DType:
    """The dtype in which arithmetic on a narrow float is carried out."""
    if dtype.is_float and dtype.bits < 32:
        return DTYPES["float32"]
    return DTYPES["complex64"] if dtype is DTYPES["complex32"] else dtype
