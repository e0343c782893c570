"""The language's plain values (numbers, strings and lists) as C++ expressions."""

import math
from collections.abc import Sequence

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr, HostExprs, HostOp, Precedence, Unprintable
from opsmith.registry.compute import Value

INT, DIMS, DIMS_LIST = "int64_t", "Dims", "std::vector<Dims>"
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

_OPERATORS = {
    "add": HostOp.ADD,
    "subtract": HostOp.SUBTRACT,
    "multiply": HostOp.MULTIPLY,
    "divide": HostOp.DIVIDE,
    "negative": HostOp.NEGATIVE,
    "logical_not": HostOp.NOT,
    "logical_and": HostOp.AND,
    "logical_or": HostOp.OR,
    "equal": HostOp.EQUAL,
    "not_equal": HostOp.NOT_EQUAL,
    "less": HostOp.LESS,
    "less_equal": HostOp.LESS_EQUAL,
    "greater": HostOp.GREATER,
    "greater_equal": HostOp.GREATER_EQUAL,
}
_UNARY = """
    sqrt exp exp2 expm1 log log2 log10 log1p erf erfc isnan isinf isfinite
    sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh
"""
_BINARY = "arctan2 hypot copysign fmod"
# TYPE is the type of the result.
_OF_NUMBERS = {
    "abs": "std::abs({})",
    "maximum": "std::max<TYPE>({}, {})",
    "minimum": "std::min<TYPE>({}, {})",
    "power": "static_cast<TYPE>(std::pow({}, {}))",
    "rint": "static_cast<TYPE>(std::nearbyint({}))",
    **{name: f"static_cast<TYPE>(std::{name}({{}}))" for name in ("floor", "ceil", "trunc")},
    **dict.fromkeys(("int", "float", "bool"), "static_cast<TYPE>({})"),
    **{name: f"std::{name.replace('arc', 'a')}({{}})" for name in _UNARY.split()},
    **{name: f"std::{name.replace('arc', 'a')}({{}}, {{}})" for name in _BINARY.split()},
}
_ARITHMETIC = {"add", "subtract", "multiply", "negative", "abs", "maximum", "minimum", "power"}
_OF_INTEGERS = {"floor_divide": "FloorDivide", "mod": "FloorModulo"}
_OF_DIMS = {
    "sum": "Sum({})",
    "prod": "Product({})",
    "min": "At(Sorted({}), 0)",
    "max": "At(Sorted({}), -1)",
}
_NUMBERS = {"bool", INT, "double"}
_MEMBERS = {DIMS: INT, DIMS_LIST: DIMS, TYPES["list_bool"]: "bool", TYPES["list_float"]: "double"}


def constant(exprs: HostExprs, value: Value) -> HostExpr:
    if isinstance(value, float):
        text = repr(value) if math.isfinite(value) else spelling.float32(value)
        return exprs.make(text, "double", op=HostOp.CONSTANT, value=value)
    if value is None or value is ...:
        raise Unprintable("there is no C++ for a value that may be None")
    kind = {bool: "bool", int: "int", str: "str"}.get(type(value), "dtype")
    text = {2**63 - 1: "INT64_MAX", -(2**63): "INT64_MIN"}.get(value) or spelling.literal(value)
    has_sign = kind == "int" and -(2**63) < value < 0
    precedence = Precedence.PREFIX if has_sign else Precedence.CALL
    return exprs.make(text, TYPES[kind], op=HostOp.CONSTANT, precedence=precedence, value=value)


def _is_natural_number(expr: HostExpr) -> bool:
    return expr.op is HostOp.CONSTANT and type(expr.value) is int and expr.value >= 0


def listed(exprs: HostExprs, members: Sequence[HostExpr]) -> HostExpr:
    types = {member.type for member in members}
    if types <= {INT} or types == {DIMS}:
        return exprs.listed(DIMS_LIST if DIMS in types else DIMS, members)
    raise Unprintable("there is no C++ for a list that does not hold integers")


def apply(exprs: HostExprs, name: str, type: str, args: Sequence[HostExpr]) -> HostExpr:
    """One of the language's functions on plain values. `type` is the result's."""
    types = [arg.type for arg in args]
    may_be_negative = name == "power" and not _is_natural_number(args[1])
    if type == INT and name in _ARITHMETIC and (may_be_negative or "double" in types):
        type = "double"  # as in Python, a negative power of an integer is a fraction
    is_comparable = len(set(types)) == 1 and name in ("equal", "not_equal")
    if name in _OPERATORS and (set(types) <= _NUMBERS or is_comparable):
        return exprs.operator(_OPERATORS[name], type, *args)
    if name in _OF_NUMBERS and set(types) <= _NUMBERS:
        if types == [type] and name in ("int", "float", "bool"):
            return args[0]
        return exprs.make(_OF_NUMBERS[name].replace("TYPE", type), type, *args)
    if name in _OF_INTEGERS and set(types) == {INT}:
        return exprs.call(_OF_INTEGERS[name], type, *args)
    if name in _OF_DIMS and types == [DIMS]:
        return exprs.make(_OF_DIMS[name], type, *args)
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
        return exprs.call("Contains", "bool", *reversed(args))
    if name == "same_pads":
        return exprs.call("SamePads", DIMS, *args)
    if name == "lower":
        return exprs.call("Lowercase", TYPES["str"], *args)
    raise Unprintable(f"there is no C++ for {name} of values known only at the call")
