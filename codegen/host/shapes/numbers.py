"""Arithmetic on plain numbers in C++, with the results of registry/compute/plain.py.

C++'s own arithmetic is printed where it gives those results. Where it could overflow, or where only
the call says whether a result is an integer, the `Number` of templates/number_helpers.h is. Other
modules see a Number as `AsInteger(number)` or `AsDouble(number)`, which `exact` takes off again.
"""

from collections.abc import Sequence
from functools import lru_cache

from opsmith.codegen.cpp.expressions import HostExpr, HostExprs, HostOp, Precedence

BOOL, INT, DOUBLE, NUMBER = "bool", "int64_t", "double", "Number"
NUMERIC = {BOOL, INT, DOUBLE, NUMBER}

_ARITHMETIC = {
    "add": HostOp.ADD,
    "subtract": HostOp.SUBTRACT,
    "multiply": HostOp.MULTIPLY,
    "negative": HostOp.NEGATIVE,
}
COMPARISONS = {
    "equal": HostOp.EQUAL,
    "not_equal": HostOp.NOT_EQUAL,
    "less": HostOp.LESS,
    "less_equal": HostOp.LESS_EQUAL,
    "greater": HostOp.GREATER,
    "greater_equal": HostOp.GREATER_EQUAL,
}
_LOGIC = {
    "logical_not": HostOp.NOT,
    "logical_and": HostOp.AND,
    "logical_or": HostOp.OR,
    "logical_xor": HostOp.NOT_EQUAL,
}
_BITS_AS_LOGIC = {f"bitwise_{it}": f"logical_{it}" for it in ("and", "or", "xor")}
_TESTS = ("isnan", "isinf", "isfinite")
_MATH = """
    sqrt cbrt exp exp2 expm1 log log2 log10 log1p erf erfc hypot fmod
    sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh arctan2
"""
_OF_DOUBLES = {
    "gammaln": "std::lgamma",
    "copysign": "WithSign",
    "signbit": "HasSign",
    **{name: f"std::{name.replace('arc', 'a')}" for name in (*_MATH.split(), *_TESTS)},
}
_ROUNDINGS = {
    "floor": "RoundedDown",
    "ceil": "RoundedUp",
    "trunc": "RoundedToZero",
    "int": "RoundedToZero",
    "rint": "RoundedToEven",
}
_OF_NUMBERS = {
    **_ROUNDINGS,
    "abs": "Magnitude",
    "maximum": "Larger",
    "minimum": "Smaller",
    "power": "RaisedTo",
    "floor_divide": "QuotientOf",
    "mod": "RemainderOf",
    "left_shift": "ShiftedLeft",
    "right_shift": "ShiftedRight",
    "gcd": "CommonDivisor",
    **{f"bitwise_{it}": f"BitByBit<std::bit_{it}<uint64_t>>" for it in ("and", "or", "xor")},
}
_ANY_INTEGER = 2**63
_ANY_SIZE = 2**56  # of a list or a tensor


def narrowed(exprs: HostExprs, expr: HostExpr, type: str) -> HostExpr:
    """A Number as the C++ type that its node has. Anything else stays as it is."""
    if expr.type != NUMBER:
        return expr
    if type == DOUBLE:
        return exprs.call("AsDouble", DOUBLE, expr)
    return exprs.call("AsInteger", INT, expr)


def is_narrowed(expr: HostExpr) -> bool:
    return expr.calls("AsInteger") or expr.calls("AsDouble")


def exact(exprs: HostExprs, expr: HostExpr) -> HostExpr:
    """The value before it was `narrowed`."""
    if expr.op is HostOp.CHOICE and any(map(is_narrowed, expr.args[1:])):
        return choice(exprs, *expr.args)
    return expr.args[0] if is_narrowed(expr) else expr


def choice(exprs: HostExprs, condition: HostExpr, *branches: HostExpr) -> HostExpr:
    """`a if condition else b`, in which an integer stays one beside a double."""
    sides = [exact(exprs, side) for side in branches]
    types = {side.type for side in sides}
    if len(types) > 1 and types <= NUMERIC and types != {BOOL, INT}:
        sides = [cast(exprs, side, NUMBER) for side in sides]
    return exprs.choice(condition, *sides)


def cast(exprs: HostExprs, expr: HostExpr, type: str) -> HostExpr:
    if expr.type == type:
        return expr
    if type == BOOL and expr.type != NUMBER:  # compilers warn of a product used as a condition
        return exprs.operator(HostOp.NOT_EQUAL, BOOL, expr, _integer(exprs, 0))
    return exprs.call(NUMBER if type == NUMBER else f"static_cast<{type}>", type, expr)


def apply(exprs: HostExprs, name: str, args: Sequence[HostExpr]) -> HostExpr | None:
    """One of the language's functions on `exact` numbers, or None if it is not one of them."""
    if {arg.type for arg in args} == {BOOL}:
        name = "logical_not" if name == "invert" else _BITS_AS_LOGIC.get(name, name)
    if name in _LOGIC:
        return exprs.operator(_LOGIC[name], BOOL, *(cast(exprs, it, BOOL) for it in args))
    if name in ("bool", "float"):
        return cast(exprs, args[0], BOOL if name == "bool" else DOUBLE)
    args = [cast(exprs, arg, INT) if arg.type == BOOL else arg for arg in args]
    if name in COMPARISONS:
        return exprs.operator(COMPARISONS[name], BOOL, *_comparable(exprs, args))
    if name in _ARITHMETIC:
        return _arithmetic(exprs, _ARITHMETIC[name], args)
    if name == "invert":  # ~n is n ^ -1
        return apply(exprs, "bitwise_xor", [args[0], _integer(exprs, -1)])
    if name == "sign":
        return exprs.call("SignOf", INT, *args)
    if name in _OF_NUMBERS:
        return _native(exprs, name, args) or exprs.call(_OF_NUMBERS[name], NUMBER, *args)
    return _of_doubles(exprs, name, args)


def _integer(exprs: HostExprs, value: int) -> HostExpr:
    precedence = Precedence.PREFIX if value < 0 else Precedence.CALL
    return exprs.make(str(value), INT, op=HostOp.CONSTANT, precedence=precedence, value=value)


def _of_doubles(exprs: HostExprs, name: str, args: Sequence[HostExpr]) -> HostExpr | None:
    args = [cast(exprs, arg, DOUBLE) if arg.type == NUMBER else arg for arg in args]
    if name == "divide":
        divisor = args[1]
        is_zero = divisor.op is HostOp.CONSTANT and not divisor.value  # compilers warn of `/ 0`
        divisor = cast(exprs, divisor, DOUBLE) if is_zero else divisor
        return exprs.operator(HostOp.DIVIDE, DOUBLE, args[0], divisor)
    if name in ("reciprocal", "rsqrt"):
        divisor = exprs.call("std::sqrt", DOUBLE, *args) if name == "rsqrt" else args[0]
        return exprs.operator(HostOp.DIVIDE, DOUBLE, _integer(exprs, 1), divisor)
    if name in _OF_DOUBLES:
        return exprs.call(
            _OF_DOUBLES[name], BOOL if name in (*_TESTS, "signbit") else DOUBLE, *args
        )
    return None


def _comparable(exprs: HostExprs, args: Sequence[HostExpr]) -> Sequence[HostExpr]:
    """C++ would round a long integer to compare it with a double."""
    types = {arg.type for arg in args}
    is_short = all(arg.type == DOUBLE or _largest(arg) <= 2**53 for arg in args)
    if NUMBER not in types and (len(types) == 1 or is_short):
        return args
    return [arg if arg.op is HostOp.CONSTANT else cast(exprs, arg, "long double") for arg in args]


def _arithmetic(exprs: HostExprs, op: HostOp, args: Sequence[HostExpr]) -> HostExpr:
    types = {arg.type for arg in args}
    if DOUBLE in types:
        doubles = (cast(exprs, arg, DOUBLE) if arg.type == NUMBER else arg for arg in args)
        return exprs.operator(op, DOUBLE, *doubles)
    if types == {INT}:
        native = exprs.operator(op, INT, *args)
        # Small operands may be literals, which C++ multiplies in 32 bits.
        bits = 63 if max(map(_largest, args)) > 2**31 else 31
        if _largest(native) < 2**bits:
            return native
        args = [cast(exprs, args[0], NUMBER), *args[1:]]
    return exprs.operator(op, NUMBER, *args)


def _native(exprs: HostExprs, name: str, args: Sequence[HostExpr]) -> HostExpr | None:
    """A call that needs no Number, where there is one."""
    types = {arg.type for arg in args}
    if types in ({INT}, {DOUBLE}) and name in ("maximum", "minimum"):
        return exprs.call(f"std::{name[:3]}<{args[0].type}>", args[0].type, *args)
    if DOUBLE in types and NUMBER not in types and name in ("power", "abs"):
        return exprs.call("std::pow" if name == "power" else "std::abs", DOUBLE, *args)
    if types != {INT}:
        return None
    if name in _ROUNDINGS:
        return args[0]
    if name == "mod":
        return exprs.call("FloorModulo", INT, *args)
    if name == "floor_divide" and _largest(args[0]) < _ANY_INTEGER:
        return exprs.call("FloorDivide", INT, *args)
    return None


@lru_cache(maxsize=1024)
def _largest(expr: HostExpr) -> int:
    """A bound on an integer's magnitude."""
    if expr.op is HostOp.CONSTANT and isinstance(expr.value, int):
        return abs(expr.value)
    if expr.type == BOOL:
        return 1
    if expr.type != INT:
        return _ANY_INTEGER
    if expr.op in (HostOp.ADD, HostOp.SUBTRACT, HostOp.NEGATIVE):
        return sum(map(_largest, expr.args))
    if expr.op is HostOp.MULTIPLY:
        return _largest(expr.args[0]) * _largest(expr.args[1])
    if expr.op is HostOp.CHOICE or expr.calls("FloorModulo"):
        return max(map(_largest, expr.args[1:]))
    if expr.calls("FloorDivide"):
        return _largest(expr.args[0])
    return _ANY_SIZE if expr.function in ("Count", "KnownSize", "Product") else _ANY_INTEGER
