"""Applies a primitive to values: the type rules, the folding of what is known, and new nodes.

A wrong type raises `Mistyped`; a wrong shape or value raises InputError.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opsmith.registry import limits
from opsmith.registry.compute import plain
from opsmith.registry.compute.ir import Node, Shape, Span, Value, is_known, is_tensor, nodes_in
from opsmith.registry.compute.primitive import EVERY, TENSOR_KINDS, Param, Primitive
from opsmith.registry.compute.shapes import UNKNOWN, Undecided
from opsmith.registry.compute.table import PRIMITIVES
from opsmith.registry.dtypes import DTYPES, DType, parse_dtype
from opsmith.registry.errors import Error, InputError, UnsupportedError
from opsmith.registry.float_formats import integer_range

BOOL = DTYPES["bool"]
_NUMBERS = ("bool", "int", "float")
# These work on a list whose members are not all known.
_STRUCTURAL = ("len", "index", "span", "add", "multiply", "is_none")
_DEEPEST_UNTYPED = 4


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


def describe(value: Value) -> str:
    if isinstance(value, Untyped) or is_tensor(value):
        what = "a list of tensors" if is_tensor_list(value) else "a tensor"
        return what if isinstance(value, Untyped) else f"{what} of {value.type}"
    if is_tensor_list(value):
        return "a list of tensors"
    return "None" if value is None else f"a plain {plain.type_of(value)}"


def is_tensor_list(value: Value) -> bool:
    if isinstance(value, tuple):
        return bool(value) and all(is_tensor(it) and not it.is_list for it in value)
    return is_tensor(value) and value.is_list


def _is_plain(value: Value) -> bool:
    return not isinstance(value, Untyped) and not any(map(is_tensor, nodes_in(value)))


def _key(value: Value) -> Any:
    """Tells apart what `==` would not: 1 from 1.0 and True, and 0.0 from -0.0."""
    if isinstance(value, tuple):
        return type(value), *map(_key, value)
    return repr(value) if isinstance(value, bool | float) else value


def _for_rule(value: Value) -> Any:
    """An argument as a shape rule sees it."""
    if isinstance(value, tuple):
        members = map(_for_rule, value)
        return Span(*members) if isinstance(value, Span) else tuple(members)
    if not isinstance(value, Node):
        return value
    if value.shape is None:
        return UNKNOWN
    return tuple(UNKNOWN if size < 0 else size for size in value.shape)


def _from_rule(dims: Any) -> Shape:
    if dims is UNKNOWN:
        return None
    if len(dims) > limits.RANK:
        raise InputError(f"a rank of {len(dims)} is past the limit of {limits.RANK}")
    return tuple(-1 if size is UNKNOWN else size for size in dims)


class Builder:
    def __init__(self, values: Mapping[str, Any], strict: bool) -> None:
        self.values = values  # of inputs, flat
        self.strict = strict  # attributes are symbolic, so a known number is a literal
        self._nodes: dict[Any, Node] = {}

    def node(self, op: str, args: Sequence[Value], type: DType | str, **more: Any) -> Node:
        """A node, or the equal one made before."""
        key = op, type, _key(tuple(args))
        return self._nodes.setdefault(key, Node(op, tuple(args), type, **more))

    def apply(self, name: str, *args: Value) -> Value:
        if name in ("max", "min") and args[1] is not None and plain.type_of(args[0]) in _NUMBERS:
            name, args = f"{name}imum", args[:2]  # Python's max(a, b)
        primitive = PRIMITIVES[name]
        if primitive.host and all(map(_is_plain, args)):
            return self._on_plain(primitive, args)
        if primitive.function:
            return self._on_tensors(primitive, args)
        first = self.settle(args[0])
        if name in ("int", "float", "bool") and is_tensor(first):
            return self.apply(name, self._only_value(first))
        if name == "len" and is_tensor(first) and not first.is_list:
            return self.apply("index", self.shape(first), 0)
        if name == "len" and is_tensor(first):
            return self.node("len", (first,), "int")
        if name == "contains" and is_tensor(args[1]):
            return self.apply(name, first, self.tolist(args[1]))
        if name == "is_none" and is_tensor(first):
            return self._is_none(first)
        if name in _STRUCTURAL and isinstance(first, tuple):
            return self._on_plain(primitive, args)
        raise Mistyped(f"{name} does not take {' and '.join(map(describe, args))}")

    def _is_none(self, tensor: Node) -> Value:
        may_be = tensor.op == "choose" and None in tensor.args
        return self.node("is_none", (tensor,), "bool") if may_be else False

    def _on_plain(self, primitive: Primitive, args: Sequence[Value]) -> Value:
        assert primitive.host is not None
        name = primitive.name
        structural = name in _STRUCTURAL and not any(isinstance(arg, Node) for arg in args)
        try:
            if structural or is_known(tuple(args)):
                return plain.bounded(primitive.host(*args))
            tried = plain.sample(tuple(args))
            if name == "index" and isinstance(tried[1], int):
                tried = (tried[0], 0)
            return self.node(name, args, plain.type_of(primitive.host(*tried)))
        except TypeError:
            required = [
                a for a, p in zip(args, primitive.params, strict=True) if a is not p.default
            ]
            raise Mistyped(
                f"{name} does not take {' and '.join(map(describe, required))}"
            ) from None

    def _on_tensors(self, primitive: Primitive, args: Sequence[Value]) -> Value:
        pairs = list(zip(primitive.params, args, strict=True))
        lists = [arg for param, arg in pairs if param.kind != "tensors" and is_tensor_list(arg)]
        lengths = {len(members) for members in lists if isinstance(members, tuple)}
        if len(lengths) > 1:
            raise InputError(f"lists of {' and '.join(map(str, lengths))} tensors do not pair up")
        if lengths:
            return tuple(
                self._on_tensors(primitive, [self.item(a, at) if a in lists else a for a in args])
                for at in range(lengths.pop())
            )
        operands = [it for param, arg in pairs for it in _operands(param, arg)]
        dtypes = list(dict.fromkeys(it.dtype for it in operands if is_tensor(it)))
        if len(dtypes) > 1:
            raise Mistyped(
                f"{primitive.name} mixes {dtypes[0]} and {dtypes[1]}; tensors are never promoted, "
                "so cast one of them"
            )
        if dtypes or not operands:
            return self._typed(primitive, args, dtypes[0] if dtypes else None)
        return self._untyped(primitive, args, operands)

    def _untyped(self, primitive: Primitive, args: Sequence[Value], numbers: list[Value]) -> Value:
        defaults = {self._default_dtype(number) for number in numbers}
        default = min(defaults, key=lambda dtype: ("float", "int", "bool").index(dtype.kind))
        if default.kind not in primitive.accepts:
            default = DTYPES["float32"]
        if primitive.name in ("cast", "convert"):
            target = self.plain_argument(primitive, primitive.params[1], args[1])
            if primitive.name == "cast" and not isinstance(args[0], Untyped):
                return self.node("scalar", args[:1], target, shape=())
            return self._typed(primitive, args, DTYPES["float64"] if default.is_float else default)
        depth = 1 + max(it.depth if isinstance(it, Untyped) else 0 for it in numbers)
        changes_dtype = primitive.result or any(p.kind == "dtype" for p in primitive.params)
        if changes_dtype or primitive.gives_list or depth > _DEEPEST_UNTYPED:
            return self._typed(primitive, args, default)
        return Untyped(primitive, tuple(args), default, depth)

    def _default_dtype(self, number: Value) -> DType:
        if isinstance(number, Untyped):
            return number.default
        if plain.type_of(number) not in _NUMBERS:
            raise Mistyped(f"expected a tensor or a number, not {describe(number)}")
        return DTYPES[{"float": "float32", "int": "int64", "bool": "bool"}[plain.type_of(number)]]

    def settle(self, value: Value, dtype: DType | None = None) -> Value:
        """Gives an Untyped its dtype, and leaves any other value alone."""
        if not isinstance(value, Untyped):
            return value
        return self._typed(value.primitive, value.args, dtype or value.default)

    def tensor(self, value: Value, dtype: DType) -> Value:
        """A number or an Untyped as a tensor of `dtype`. A tensor keeps its own."""
        if isinstance(value, Untyped) or is_tensor(value):
            return self.settle(value, dtype)
        self._default_dtype(value)
        if self.strict and is_known(value) and (dtype.is_integer or dtype is BOOL):
            low, high = integer_range(dtype)
            if not low <= value <= high or value != int(value):
                raise Mistyped(f"{dtype} cannot hold {value}; cast the tensor to a dtype that can")
        return self.node("scalar", (value,), dtype, shape=())

    def _typed(self, primitive: Primitive, given: Sequence[Value], dtype: DType | None) -> Value:
        if dtype and dtype.kind not in primitive.accepts:
            kinds = ", ".join(sorted(primitive.accepts & EVERY))
            fix = primitive.hint or "cast it first"
            raise Mistyped(f"{primitive.name} takes {kinds}, not {dtype}; {fix}")
        pairs = zip(primitive.params, given, strict=True)
        args = [self._argument(primitive, param, arg, dtype) for param, arg in pairs]
        named = [a for p, a in zip(primitive.params, args, strict=True) if p.kind == "dtype"]
        result = (
            named[0] if named else primitive.result(dtype) if primitive.result and dtype else dtype
        )
        assert result is not None
        if primitive.name == "view" and dtype and dtype.bits != result.bits:
            raise Mistyped(f"cannot view {dtype} as {result}, which has another width")
        if primitive.name in ("cast", "view") and dtype is result:
            return args[0]
        if dtype and dtype.kind in primitive.leaves:
            return args[0]
        return self._shaped(primitive, args, result)

    def _shaped(self, primitive: Primitive, args: Sequence[Value], dtype: DType) -> Value:
        assert primitive.shape is not None
        try:
            dims = primitive.shape(*map(_for_rule, args))
        except Undecided:
            dims = UNKNOWN
        pairs = zip(primitive.params, args, strict=True)
        mapped = any(param.kind != "tensors" and is_tensor_list(arg) for param, arg in pairs)
        if not (mapped or primitive.gives_list):
            return self.node(primitive.name, args, dtype, shape=_from_rule(dims))
        whole = self.node(primitive.name, args, dtype, is_list=True)
        if mapped or dims is UNKNOWN:
            return whole
        return tuple(
            self.node("index", (whole, at), dtype, shape=_from_rule(part))
            for at, part in enumerate(dims)
        )

    def _argument(
        self, primitive: Primitive, param: Param, arg: Value, dtype: DType | None
    ) -> Value:
        if param.kind not in TENSOR_KINDS or (arg is None and param.default is None):
            return self.plain_argument(primitive, param, arg)
        assert dtype is not None
        if param.kind == "tensor":
            return self.tensor(arg, dtype)
        if param.kind == "tensors" and isinstance(arg, tuple) and arg:
            return tuple(self.tensor(member, dtype) for member in arg)
        if param.kind == "tensors":
            wanted, fits = "a list of tensors", is_tensor_list(arg)
        elif param.kind == "mask":
            arg = self.tensor(arg, BOOL)
            wanted, fits = "bool; compare it, as in `x != 0`", arg.dtype is BOOL
        else:
            listed = isinstance(arg, tuple) and _is_plain(arg)
            index = DTYPES["int64"]
            arg = self.apply("array", arg, index) if listed else self.tensor(arg, index)
            wanted, fits = "integers", arg.dtype.is_integer
        if not fits:
            raise Mistyped(
                f"'{param.name}' of {primitive.name} is {describe(arg)}, but must be {wanted}"
            )
        return arg

    def plain_argument(self, primitive: Primitive, param: Param, arg: Value) -> Value:
        if arg is None and param.default is None:
            return None
        if isinstance(arg, tuple) and not isinstance(arg, Span):
            arg = tuple(self._only_value(it) if is_tensor(it) else it for it in arg)
        elif is_tensor(arg) and (arg.op == "input" or param.kind == "any" or arg.dtype.is_integer):
            listed = param.kind == "ints" or (
                param.name in ("pad_width", "sections") and arg.shape != ()
            )
            arg = self.tolist(arg) if listed else self._only_value(arg)
        found = "tensor" if not _is_plain(arg) else plain.type_of(arg)
        if param.kind == "dtype" and found in ("dtype", "str", "int"):
            if isinstance(arg, Node):
                raise DependsOnCall(f"the dtype of {primitive.name} is only known at the call")
            if parse_dtype(arg).kind == "opaque":
                raise Mistyped(f"{arg} can be declared, but has no values to compute with")
            return parse_dtype(arg)
        if param.kind == "ints" and found == "int":
            return (arg,) if is_known(arg) or arg.op != "choose" else arg
        allowed = {
            "ints": ("list_int",),
            "bool": ("bool", "int"),
            "any": (*_NUMBERS, "list_int", "list_float", "list_bool", "list_list_int"),
        }.get(param.kind, (param.kind,))
        if found in allowed or primitive.name == "subscript":
            return arg
        wanted = {"ints": "an int or a list of them", "any": "numbers"}.get(param.kind, param.kind)
        fix = (
            f"; for elements, use {primitive.name}imum" if primitive.name in ("max", "min") else ""
        )
        raise Mistyped(
            f"'{param.name}' of {primitive.name} takes {wanted}, not {describe(arg)}{fix}"
        )

    def shape(self, tensor: Value) -> Value:
        tensor = self.settle(tensor)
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
        member = {"uint": "int"}.get(tensor.dtype.kind, tensor.dtype.kind)
        if member not in _NUMBERS:
            raise Mistyped(f"the values of {tensor.dtype} cannot be read as plain numbers")
        whole = self.node("tolist", (tensor,), f"list_{member}")
        if tensor.shape is None or -1 in tensor.shape:
            return whole
        plain.check_length(count := math.prod(tensor.shape))
        values = self.values.get(tensor.args[0])
        if values is None:
            return tuple(self.node("index", (whole, at), member) for at in range(count))
        return tuple(values)

    def _only_value(self, tensor: Node) -> Value:
        values = self.tolist(tensor)
        if isinstance(values, tuple) and len(values) != 1:
            raise InputError(f"'{tensor.args[0]}' must hold one value, but holds {len(values)}")
        return self.apply("index", values, 0)

    def item(self, members: Value, position: Value) -> Value:
        """A member of a list of tensors."""
        if isinstance(members, tuple) and is_known(position):
            return self.apply("index", members, position)
        return self.node("index", (members, position), next(nodes_in(members)).dtype)

    def subscript(self, owner: Value, key: Value) -> Value:
        owner = self.settle(owner)
        if is_tensor(owner) and not owner.is_list:
            if is_tensor(key):
                return self.apply("take", owner, key, 0, 0, "raise")
            items = key if type(key) is tuple else (key,)
            return self.apply("subscript", owner, tuple(map(self._key_item, items)))
        key = self._key_item(key)
        if is_tensor_list(owner) and not isinstance(key, Span):
            return self.item(owner, key)
        if is_tensor_list(owner) and (is_tensor(owner) or not is_known(key)):
            return self.node("span", (owner, *key), next(nodes_in(owner)).dtype, is_list=True)
        return (
            self.apply("span", owner, *key)
            if isinstance(key, Span)
            else self.apply("index", owner, key)
        )

    def _key_item(self, item: Value) -> Value:
        if isinstance(item, Span):
            if any(part is ... for part in item):
                raise Mistyped("a slice takes integers")
            return Span(*map(self._key_item, item))
        if is_tensor(item):
            item = self._only_value(item)
        if item is None or item is ... or plain.type_of(item) == "int":
            return item
        raise Mistyped(f"an index is an integer, a slice, None or ..., not {describe(item)}")

    def choose(self, condition: Node, a: Value, b: Value) -> Value:
        """`a if condition else b`, for a condition that only the call can settle."""
        if _key(a) == _key(b):
            return a
        if _is_plain(a) and _is_plain(b):
            types = [plain.type_of(side) for side in (a, b) if side is not None]
            widest = max(types, key=lambda name: ("list" in name, "float" in name, "int" in name))
            return self.node("choose", (condition, a, b), widest)
        dtypes = list(dict.fromkeys(it.dtype for it in nodes_in((a, b)) if is_tensor(it)))
        if len(dtypes) > 1:
            raise Mistyped(
                f"one branch is {dtypes[0]} and the other {dtypes[1]}, but only the call settles "
                "the condition; cast both to one dtype, or test a port's dtype instead"
            )
        dtype = dtypes[0] if dtypes else (a if isinstance(a, Untyped) else b).default
        sides = [
            it if it is None or is_tensor_list(it) else self.tensor(it, dtype) for it in (a, b)
        ]
        live = [it for it in sides if it is not None and getattr(it, "op", "") != "unsupported"]
        if any(map(is_tensor_list, live)):
            return self.node("choose", (condition, *sides), dtype, is_list=True)
        return self.node(
            "choose", (condition, *sides), dtype, shape=_either([s.shape for s in live])
        )


def _operands(param: Param, arg: Value) -> Sequence[Value]:
    """What an argument adds to the tensors that must share a dtype."""
    if param.kind == "tensors" and isinstance(arg, tuple) and arg:
        return arg
    shares = param.kind in ("tensor", "tensors") and not (arg is None and param.default is None)
    return (arg,) if shares else ()


def _either(shapes: Sequence[Shape]) -> Shape:
    """What is known of a tensor that has one of these shapes."""
    known = [shape for shape in shapes if shape is not None]
    if len(known) < len(shapes) or len(set(map(len, known))) != 1:
        return None
    return tuple(sizes[0] if len(set(sizes)) == 1 else -1 for sizes in zip(*known, strict=True))
