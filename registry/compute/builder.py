"""Applies a primitive to tensors: the type rules, the shape rules and the new nodes.

A wrong type raises `Mistyped`; a wrong shape or value raises InputError.
"""

from collections.abc import Container, Mapping, Sequence
from functools import partial
from typing import Any

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError
from opsmith.registry.compute import bounds, plain
from opsmith.registry.compute.graph import ProgramGraph
from opsmith.registry.compute.ir import Node, Shape, Span, Value, is_known, is_tensor
from opsmith.registry.compute.primitive import TENSOR_KINDS, Param, Primitive
from opsmith.registry.compute.shapes import UNKNOWN, Undecided
from opsmith.registry.compute.table import PRIMITIVES
from opsmith.registry.compute.values import (
    NUMBER_TYPES,
    Mistyped,
    Untyped,
    describe,
    dtypes_in,
    identity,
    is_plain,
    is_tensor_list,
)
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import integer_range

BOOL, INT64, FLOAT32, FLOAT64 = (DTYPES[name] for name in ("bool", "int64", "float32", "float64"))
# The dtype of plain numbers that meet no tensor. Among several, the first here wins.
_DEFAULT_DTYPES = {"float": FLOAT32, "int": INT64, "bool": BOOL}
_DEEPEST_UNTYPED = 4
_LOGICAL = ("logical_and", "logical_or", "logical_xor")


class Builder(ProgramGraph):
    def __init__(self, values: Mapping[str, Any], strict: bool) -> None:
        super().__init__(values)
        # Checking a declaration: attributes are symbolic, so any known number is a literal.
        self.strict = strict
        self.undecided: Container[str] = ()  # optional inputs that the call may or may not give

    def apply(self, name: str, *args: Value) -> Value:
        if name in ("max", "min") and _is_number(args[0]) and args[1] is not None:
            name, args = f"{name}imum", args[:2]  # Python's max(a, b)
        primitive = PRIMITIVES[name]
        if primitive.function and not (primitive.host and all(map(is_plain, args))):
            return self._on_tensors(primitive, args)
        first, *rest = map(self.settle, args)
        if name == "contains" and is_tensor(rest[0]):
            rest = [self.tolist(rest[0])]
        elif is_tensor(first):
            if name in ("int", "float", "bool"):
                first = self.only_value(first)
            elif name == "len" and first.is_list:
                return self.node("len", (first,), "int")
            elif name == "len":
                return self.on_plain("index", self.shape(first), 0)
            elif name == "is_none" and first.op == "input" and first.args[0] in self.undecided:
                return self.on_plain("logical_not", self.node("present", first.args, "bool"))
            elif name == "is_none":
                may_be = first.op == "choose" and None in first.args
                return may_be and self.node("is_none", (first,), "bool")
        elif name == "is_none" and not _may_be_none(first):
            return False
        return self.on_plain(name, first, *rest)

    def _on_tensors(self, primitive: Primitive, args: Sequence[Value]) -> Value:
        lists = _mapped_lists(primitive, args)
        lengths = {len(members) for members in lists if isinstance(members, tuple)}
        if len(lengths) > 1:
            raise InputError(f"lists of {' and '.join(map(str, lengths))} tensors do not pair up")
        if lengths:
            return tuple(
                self._on_tensors(primitive, [self._item(a, at) if a in lists else a for a in args])
                for at in range(lengths.pop())
            )
        pairs = zip(primitive.params, args, strict=True)
        operands = tuple(it for param, arg in pairs for it in _operands(param, arg))
        dtypes = dtypes_in(operands)
        if len(dtypes) > 1:
            raise Mistyped(
                f"{primitive.name} mixes {dtypes[0]} and {dtypes[1]}; tensors are never promoted, "
                "so cast one of them"
            )
        if operands and not dtypes:
            return self._on_numbers(primitive, args, operands)
        return self._typed(primitive, args, dtypes[0] if dtypes else FLOAT32)

    def _on_numbers(
        self, primitive: Primitive, args: Sequence[Value], numbers: Sequence[Value]
    ) -> Value:
        """A function of tensors, given only plain numbers and Untypeds."""
        defaults = set(map(_default_dtype, numbers))
        default = next(dtype for dtype in _DEFAULT_DTYPES.values() if dtype in defaults)
        if default.kind not in primitive.accepts:
            default = FLOAT32
        if primitive.name in ("cast", "convert"):
            target = self.plain_argument(primitive, primitive.params[1], args[1])
            if any(args[2:]):
                return self._typed(primitive, args, FLOAT64 if default.is_float else default)
            if not isinstance(args[0], Untyped):
                return self.node("scalar", args[:1], target, shape=())
            return self._typed(primitive, args, target if target.is_float else default)
        depth = 1 + max(it.depth if isinstance(it, Untyped) else 0 for it in numbers)
        keeps_dtype = not primitive.result and all(p.kind != "dtype" for p in primitive.params)
        if keeps_dtype and not primitive.gives_list and depth <= _DEEPEST_UNTYPED:
            return Untyped(primitive, tuple(args), default, depth)
        return self._typed(primitive, args, default)

    def settle(self, value: Value, dtype: DType | None = None) -> Value:
        """Gives an Untyped its dtype, and leaves any other value alone."""
        if not isinstance(value, Untyped):
            return value
        return self._typed(value.primitive, value.args, dtype or value.default)

    def tensor(self, value: Value, dtype: DType) -> Value:
        """A number or an Untyped as a tensor of `dtype`. A tensor keeps its own."""
        if isinstance(value, Untyped) or is_tensor(value):
            return self.settle(value, dtype)
        _default_dtype(value)  # refuses what is not a number
        if self.strict and is_known(value) and (dtype.is_integer or dtype is BOOL):
            low, high = integer_range(dtype)
            if not low <= value <= high or value != int(value):
                raise Mistyped(f"{dtype} cannot hold {value}; cast the tensor to a dtype that can")
        return self.node("scalar", (value,), dtype, shape=())

    def _typed(self, primitive: Primitive, given: Sequence[Value], dtype: DType) -> Value:
        if dtype.kind not in primitive.accepts:
            kinds, fix = ", ".join(sorted(primitive.accepts)), primitive.hint or "cast it first"
            raise Mistyped(f"{primitive.name} takes {kinds}, not {dtype}; {fix}")
        name, is_whole = primitive.name, dtype.is_integer or dtype is BOOL
        if name in _LOGICAL:
            given = [self.on_plain("bool", it) if _is_number(it) else it for it in given]
        elif is_whole and name in bounds.EXTREMA:
            clamp = partial(bounds.clamped, self, name, dtype=dtype)
            given = [clamp(it) if _is_number(it) else it for it in given]
        elif is_whole and name in bounds.MIRRORED and any(map(_is_number, given)):
            x, number = given
            if _is_number(x):
                name, x, number = bounds.MIRRORED[name], number, x
            return bounds.compared(
                self, name, number, dtype, lambda op, n: self._built(PRIMITIVES[op], (x, n), dtype)
            )
        return self._built(primitive, given, dtype)

    def _built(self, primitive: Primitive, given: Sequence[Value], dtype: DType) -> Value:
        result = primitive.result(dtype) if primitive.result else dtype
        args = []
        for param, arg in zip(primitive.params, given, strict=True):
            args.append(self._argument(primitive, param, arg, dtype))
            result = args[-1] if param.kind == "dtype" else result
        if primitive.name == "view" and dtype.bits != result.bits:
            raise Mistyped(f"cannot view {dtype} as {result}, which has another width")
        if dtype.kind in primitive.leaves or (
            primitive.name in ("cast", "view") and dtype is result
        ):
            return args[0]
        return self._shaped(primitive, args, result)

    def _argument(self, primitive: Primitive, param: Param, arg: Value, dtype: DType) -> Value:
        if param.kind not in TENSOR_KINDS or (arg is None and param.default is None):
            return self.plain_argument(primitive, param, arg)
        if param.kind == "tensor":
            return self.tensor(arg, dtype)
        if param.kind == "tensors":
            arg = tuple(self.tensor(it, dtype) for it in arg) if isinstance(arg, tuple) else arg
            wanted, fits = "a list of tensors", is_tensor_list(arg)
        elif param.kind == "mask":
            arg = self.tensor(arg, BOOL)
            wanted, fits = "bool; compare it, as in `x != 0`", arg.dtype is BOOL
        else:
            listed = plain.type_of(arg) == "list_int" and is_plain(arg)
            arg = self.apply("array", arg, INT64) if listed else self.tensor(arg, INT64)
            wanted, fits = "integers", arg.dtype.is_integer
        if not fits:
            raise Mistyped(
                f"'{param.name}' of {primitive.name} is {describe(arg)}, but must be {wanted}"
            )
        return arg

    def _shaped(self, primitive: Primitive, args: Sequence[Value], dtype: DType) -> Value:
        assert primitive.shape is not None
        try:
            dims = primitive.shape(*map(_for_rule, args))
        except Undecided:
            dims = UNKNOWN
        mapped = _mapped_lists(primitive, args)
        if not (mapped or primitive.gives_list):
            return self.node(primitive.name, args, dtype, shape=_from_rule(dims))
        whole = self.node(primitive.name, args, dtype, is_list=True)
        if mapped or dims is UNKNOWN:
            return whole
        parts = enumerate(map(_from_rule, dims))
        return tuple(self.node("index", (whole, at), dtype, shape=part) for at, part in parts)

    def _item(self, tensors: Value, position: Value) -> Value:
        if isinstance(tensors, tuple) and is_known(position):
            return self.on_plain("index", tensors, position)
        return self.node("index", (tensors, position), dtypes_in(tensors)[0])

    def subscript(self, owner: Value, key: Value) -> Value:
        if is_tensor(owner) and not owner.is_list:
            if is_tensor(key):
                return self.apply("take", owner, key, 0, 0, "raise")
            items = key if type(key) is tuple else (key,)
            return self.apply("subscript", owner, tuple(map(self.key_item, items)))
        key = self.key_item(key)
        if not isinstance(key, Span):
            return (
                self._item(owner, key)
                if is_tensor_list(owner)
                else self.on_plain("index", owner, key)
            )
        if is_tensor_list(owner) and (is_tensor(owner) or not is_known(key)):
            return self.node("span", (owner, *key), dtypes_in(owner)[0], is_list=True)
        return self.on_plain("span", owner, *key)

    def choose(self, condition: Node, a: Value, b: Value) -> Value:
        """`a if condition else b`, for a condition that only the call can settle."""
        if identity(a) == identity(b):
            return a
        if condition.type != "bool":
            condition = self.on_plain("bool", condition)
        if is_plain(a) and is_plain(b):
            types = [plain.type_of(side) for side in (a, b) if side is not None]
            widest = max(types, key=lambda name: ("list" in name, "float" in name, "int" in name))
            return self.node("choose", (condition, a, b), widest)
        dtype, *others = dtypes_in((a, b)) or [_default_dtype(a if isinstance(a, Untyped) else b)]
        if others:
            raise Mistyped(
                f"one branch is {dtype} and the other {others[0]}, but only the call settles "
                "the condition; cast both to one dtype, or test a port's dtype instead"
            )
        sides = [
            branch if branch is None or is_tensor_list(branch) else self.tensor(branch, dtype)
            for branch in (a, b)
        ]
        if any(map(is_tensor_list, sides)):
            return self.node("choose", (condition, *sides), dtype, is_list=True)
        shapes = [side.shape for side in sides if side and side.op != "unsupported"]
        return self.node("choose", (condition, *sides), dtype, shape=_either(shapes))


def _may_be_none(value: Value) -> bool:
    if isinstance(value, Node) and value.op == "choose":
        return any(map(_may_be_none, value.args[1:]))
    return value is None


def _is_number(value: Value) -> bool:
    return plain.type_of(value) in NUMBER_TYPES and is_plain(value)


def _default_dtype(number: Value) -> DType:
    if isinstance(number, Untyped):
        return number.default
    if plain.type_of(number) not in NUMBER_TYPES:
        raise Mistyped(f"expected a tensor or a number, not {describe(number)}")
    return _DEFAULT_DTYPES[plain.type_of(number)]


def _operands(param: Param, arg: Value) -> Sequence[Value]:
    """The operands in an argument that must share the call's dtype. Masks and indices need not."""
    if param.kind == "tensors" and isinstance(arg, tuple):
        return arg
    shares = param.kind in ("tensor", "tensors") and not (arg is None and param.default is None)
    return (arg,) if shares else ()


def _mapped_lists(primitive: Primitive, args: Sequence[Value]) -> list[Value]:
    """The tensor lists passed where one tensor is expected: `abs(xs)` applies to each member."""
    pairs = zip(primitive.params, args, strict=True)
    single = ("tensor", "mask", "indices")
    return [arg for param, arg in pairs if param.kind in single and is_tensor_list(arg)]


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


def _either(shapes: Sequence[Shape]) -> Shape:
    """What is known of a tensor that has one of these shapes."""
    known = [shape for shape in shapes if shape is not None]
    if len(known) < len(shapes) or len(set(map(len, known))) != 1:
        return None
    return tuple(sizes[0] if len(set(sizes)) == 1 else -1 for sizes in zip(*known, strict=True))
