"""The language's plain values (numbers, strings and lists) as C++ expressions."""

import math
from collections.abc import Sequence

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr, HostExprs, HostOp, Precedence, Unprintable
from opsmith.codegen.host.shapes import numbers
from opsmith.registry.compute import Value

INT = numbers.INT
DIMS, DIMS_LIST = "Dims", "std::vector<Dims>"
TYPES = {
    "bool": "bool",
    "int": INT,
    "float": "double",
    "str": "std::string",
    "dtype": "ge::DataType",
    "list_bool": "std::vector<bool>",
    "list_int": DIMS,
    "list_float": "std::vector<float>",
    "list_list_int": DIMS_LIST,
}

_OF_LISTS = {"sum": "ListSum", "prod": "ListProduct", "min": "ListMin", "max": "ListMax"}
_DOUBLES = "std::vector<double>"  # a list that is written out; an attribute's has floats
_MEMBERS = {
    DIMS: INT,
    DIMS_LIST: DIMS,
    TYPES["list_bool"]: "bool",
    TYPES["list_float"]: "double",
    _DOUBLES: "double",
}


def constant(exprs: HostExprs, value: Value) -> HostExpr:
    if isinstance(value, float):
        text = repr(value) if math.isfinite(value) else spelling.float32(value)
        return exprs.make(text, "double", op=HostOp.CONSTANT, value=value)
    if value is None or value is ...:
        raise Unprintable("there is no C++ for a value that may be None")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        number = exprs.make(f"Number::Integer({value}.0L)", numbers.NUMBER)
        return numbers.narrowed(exprs, number, INT)
    kind = {bool: "bool", int: "int", str: "str"}.get(type(value), "dtype")
    text = {2**63 - 1: "INT64_MAX", -(2**63): "INT64_MIN"}.get(value) or spelling.literal(value)
    has_sign = kind == "int" and -(2**63) < value < 0
    precedence = Precedence.PREFIX if has_sign else Precedence.CALL
    return exprs.make(text, TYPES[kind], op=HostOp.CONSTANT, precedence=precedence, value=value)


def listed(exprs: HostExprs, members: Sequence[HostExpr]) -> HostExpr:
    types = {member.type for member in members}
    if types <= {INT} or types == {DIMS}:
        return exprs.listed(DIMS_LIST if DIMS in types else DIMS, members)
    if types == {"double"}:
        return exprs.listed(_DOUBLES, members)
    raise Unprintable("there is no C++ for a list that is not all integers or all floats")


def alike(exprs: HostExprs, branches: Sequence[HostExpr]) -> Sequence[HostExpr]:
    """The branches of a condition, with lists of floats in one C++ type."""
    if {it.type for it in branches} != {_DOUBLES, TYPES["list_float"]}:
        return branches
    return [it if it.type == _DOUBLES else exprs.call("Doubles", _DOUBLES, it) for it in branches]


def apply(exprs: HostExprs, name: str, type: str, args: Sequence[HostExpr]) -> HostExpr:
    """One of the language's functions on plain values. `type` is the result's."""
    exact = [numbers.exact(exprs, arg) for arg in args]
    are_numbers = {arg.type for arg in exact} <= numbers.NUMERIC
    if are_numbers and (result := numbers.apply(exprs, name, exact)):
        return numbers.narrowed(exprs, result, type)
    types = [arg.type for arg in args]
    if name in ("equal", "not_equal") and len(set(types)) == 1:
        return exprs.operator(numbers.COMPARISONS[name], type, *args)
    if name == "logical_not":
        return exprs.negated(apply(exprs, "bool", type, args))
    if name == "prod" and args[0].calls("Known"):  # of a shape, so it cannot overflow
        return exprs.call("Product", INT, *args)
    if name in _OF_LISTS and _MEMBERS.get(types[0]) in numbers.NUMERIC:
        return numbers.narrowed(exprs, exprs.call(_OF_LISTS[name], numbers.NUMBER, *args), type)
    if name == "add" and types == [DIMS, DIMS]:
        return exprs.call("Join", DIMS, *args)
    if name == "multiply" and set(types) == {DIMS, INT}:
        return exprs.call("Repeated", DIMS, *sorted(args, key=lambda arg: arg.type == INT))
    if name == "bool" and (types[0] in _MEMBERS or types[0] == TYPES["str"]):
        return exprs.negated(exprs.make("{}.empty()", "bool", *args))
    if name == "len" and types[0] in _MEMBERS:
        return exprs.call("Count", INT, *args)
    if name == "index" and types[0] in _MEMBERS:
        return exprs.call("At", _MEMBERS[types[0]], *args)
    if name == "contains" and types[1] in _MEMBERS:
        is_mixed = exact[0].type in numbers.NUMERIC and exact[0].type != _MEMBERS[types[1]]
        member = numbers.cast(exprs, exact[0], "long double") if is_mixed else args[0]
        return exprs.call("Contains", "bool", args[1], member)
    if name == "same_pads":
        return exprs.call("SamePads", DIMS, *args)
    if name == "lower":
        return exprs.call("Lowercase", TYPES["str"], *args)
    raise Unprintable(f"there is no C++ for {name} of values known only at the call")
