"""The nodes of one program, and its plain values: folded where known, symbolic where not."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from opsmith.registry.common.errors import InputError
from opsmith.registry.common.limits import EXPRESSION_NODES
from opsmith.registry.compute import plain
from opsmith.registry.compute.ir import Node, Span, Value, is_known, is_tensor
from opsmith.registry.compute.primitive import Param, Primitive
from opsmith.registry.compute.table import PRIMITIVES
from opsmith.registry.compute.values import (
    NUMBER_TYPES,
    DependsOnCall,
    Mistyped,
    describe,
    identity,
    is_plain,
)
from opsmith.registry.datatypes.dtypes import DType, parse_dtype

_MAX_NODES = 4 * EXPRESSION_NODES  # once formulas and lists are expanded
# These work on a list whose members are not all known.
_STRUCTURAL = ("len", "index", "span", "add", "multiply", "is_none", "tuple")
# For each plain kind of parameter: the types that it takes, and what a message calls them.
_PLAIN_KINDS = {
    "int": (("int",), "an int"),
    "ints": (("int", "list_int"), "an int or a list of them"),
    "nested_ints": (("int", "list_int", "list_list_int"), "an int or lists of them"),
    "number": (NUMBER_TYPES, "a number"),
    "numbers": (
        (*NUMBER_TYPES, *(f"{nest}list_{it}" for nest in ("", "list_") for it in NUMBER_TYPES)),
        "numbers",
    ),
    "bool": (("bool", "int"), "a bool"),
    "str": (("str",), "a string"),
    "dtype": (("dtype", "str", "int"), "a dtype"),
}


class ProgramGraph:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values  # of inputs, flat
        self._nodes: dict[Any, Node] = {}
        self._earlier = 0
        self.unset_tests: set[Node] = set()  # each says whether an attribute is None

    def begin_program(self) -> None:
        """The nodes so far stay in use, and no longer count toward the limit."""
        self._earlier = len(self._nodes)

    def node(self, op: str, args: Sequence[Value], type: DType | str, **more: Any) -> Node:
        """A new node, or the existing one with the same operation and arguments."""
        if len(self._nodes) - self._earlier > _MAX_NODES:
            raise InputError(f"over its lists, this is past the limit of {_MAX_NODES} operations")
        key = op, type, identity(tuple(args))
        return self._nodes.setdefault(key, Node(op, tuple(args), type, **more))

    def on_plain(self, name: str, *args: Value) -> Value:
        """A primitive's result for plain values, or for the structure of a list of tensors."""
        primitive = PRIMITIVES[name]
        structural = name in _STRUCTURAL and not any(isinstance(arg, Node) for arg in args)
        try:
            if primitive.host is None or not (structural or is_plain(args)):
                raise TypeError
            if structural or is_known(args):
                return plain.bounded(primitive.host(*args))
            tried = plain.sample(args)
            if name == "index" and isinstance(tried[1], int):
                tried = (tried[0], 0)
            return self.node(name, args, plain.type_of(primitive.host(*tried)))
        except TypeError:
            pairs = zip(args, primitive.params, strict=True)
            given = [arg for arg, param in pairs if arg is not param.default]
            raise Mistyped(f"{name} does not take {describe(*given)}") from None

    def plain_argument(self, primitive: Primitive, param: Param, arg: Value) -> Value:
        """Converts an argument to its parameter's kind.

        An input tensor may stand for plain values, as `axes` does in `sum(x, axes)`.
        """
        if param.kind == "any" or (arg is None and param.default is None):
            return arg
        types, wanted = _PLAIN_KINDS[param.kind]
        if isinstance(arg, tuple):
            arg = tuple(self.only_value(it) if is_tensor(it) else it for it in arg)
        elif is_tensor(arg) and (arg.dtype.is_integer or arg.dtype.kind in types):
            listed = param.kind == "ints" or ("list_int" in types and arg.shape != ())
            arg = self.tolist(arg) if listed else self.only_value(arg)
        found = plain.type_of(arg)
        if not is_plain(arg) or found not in types:
            pairwise = f"{primitive.name}imum"
            fix = f"; to compare elements, use {pairwise}" if pairwise in PRIMITIVES else ""
            raise Mistyped(
                f"'{param.name}' of {primitive.name} takes {wanted}, not {describe(arg)}{fix}"
            )
        if param.kind == "dtype":
            return _known_dtype(arg, primitive)
        if param.kind == "ints" and found == "int":
            return arg if isinstance(arg, Node) and arg.op == "choose" else (arg,)
        return bool(arg) if param.kind == "bool" and is_known(arg) else arg

    def shape(self, tensor: Value) -> Value:
        if not is_tensor(tensor) or tensor.is_list:
            raise Mistyped(f"{describe(tensor)} has no shape")
        whole = self.node("shape", (tensor,), "list_int")
        if tensor.shape is None:
            return whole
        sizes = enumerate(tensor.shape)
        return tuple(n if n >= 0 else self.node("index", (whole, at), "int") for at, n in sizes)

    def tolist(self, tensor: Value) -> Value:
        if not is_tensor(tensor) or tensor.op != "input" or len(tensor.args) > 1 or tensor.is_list:
            raise Mistyped("only a single input's values can be read here, not a computed tensor's")
        member = "int" if tensor.dtype.is_integer else tensor.dtype.kind
        if member not in NUMBER_TYPES:
            raise Mistyped(f"the values of {tensor.dtype} cannot be read as plain numbers")
        whole = self.node("tolist", (tensor,), f"list_{member}")
        if tensor.shape is None or -1 in tensor.shape:
            return whole
        plain.check_length(count := math.prod(tensor.shape))
        values = self._values.get(tensor.args[0])
        if values is None:
            return tuple(self.node("index", (whole, at), member) for at in range(count))
        return tuple(values)

    def only_value(self, tensor: Node) -> Value:
        values = self.tolist(tensor)
        if isinstance(values, tuple) and len(values) != 1:
            raise InputError(f"'{tensor.args[0]}' must hold one value, but holds {len(values)}")
        return self.on_plain("index", values, 0)

    def key_item(self, item: Value) -> Value:
        """One item of a subscript, checked."""
        if isinstance(item, Span) and ... not in item:
            return Span(*map(self.key_item, item))
        if is_tensor(item):
            item = self.only_value(item)
        if item is None or item is ... or plain.type_of(item) == "int":
            return item
        raise Mistyped(f"an index is an integer, a slice, None or ..., not {describe(item)}")


def _known_dtype(arg: Value, primitive: Primitive) -> DType:
    if isinstance(arg, Node):
        raise DependsOnCall(f"the dtype of {primitive.name} is only known at the call")
    dtype = parse_dtype(arg)
    if dtype.kind == "opaque":
        raise Mistyped(f"{dtype} can be declared, but has no values to compute with")
    return dtype
