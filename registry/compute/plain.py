"""What the language's functions do to plain values: Python's meaning, with IEEE 754 for floats.

A function raises TypeError for operands of the wrong type, and InputError for bad values.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

from opsmith.registry.common.errors import InputError
from opsmith.registry.common.limits import LIST_LENGTH, RANK
from opsmith.registry.compute.ir import Node, Value
from opsmith.registry.datatypes.dtypes import DTYPES, DType, parse_dtype
from opsmith.registry.datatypes.float_formats import (
    FLOAT_FORMATS,
    FloatFormat,
    integer_range,
    largest_finite,
)

_INT_BITS = 64
# An example of each plain type. To find the result type of a function whose arguments are not known
# yet, it is called on these.
SAMPLES: dict[str, Value] = {
    "bool": True,
    "int": 1,
    "float": 1.0,
    "str": "",
    "dtype": DTYPES["float32"],
    "list_bool": (True,) * RANK,
    "list_int": (1,) * RANK,
    "list_float": (1.0,) * RANK,
    "list_list_int": ((1,) * RANK,) * RANK,
}


def type_of(value: Value) -> str:
    """The name of a plain value's type, as attributes name theirs."""
    if isinstance(value, Node):
        return str(value.type)
    if isinstance(value, tuple):
        members = {type_of(member) for member in value} or {"int"}
        if members <= {"bool", "int", "float"}:
            return "list_" + ("float" if "float" in members else max(members))
        return f"list_{members.pop()}" if len(members) == 1 else "list"
    return "None" if value is None else type(value).__name__.lower()


def sample(value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(map(sample, value))
    return SAMPLES.get(str(value.type)) if isinstance(value, Node) else value


def bounded(value: Value) -> Value:
    """A result, kept to a size that a host program could hold."""
    if isinstance(value, int) and value.bit_length() > _INT_BITS:
        raise InputError(f"an integer is too large for {_INT_BITS} bits; write it as a float")
    if isinstance(value, tuple):
        rows = [member for member in value if type(member) is tuple]
        check_length(len(value) + sum(map(len, rows)))
        if any(type(member) is tuple for row in rows for member in row):
            raise InputError("lists nest two deep at most")
    return value


def check_length(length: int) -> None:
    if length > LIST_LENGTH:
        raise InputError(f"a list of {length} members is past the limit of {LIST_LENGTH}")


def numeric(
    function: Callable[..., Any], poles: Mapping[float, float] | None = None
) -> Callable[..., Any]:
    """A function of numbers only, giving NaN or infinity where Python would raise.

    `poles` has the infinities at the edges of its domain.
    """

    def call(*numbers: Any) -> Any:
        if not all(isinstance(number, int | float) for number in numbers):
            raise TypeError
        try:
            return function(*numbers)
        except ValueError:
            return (poles or {}).get(numbers[0], math.nan)
        except OverflowError:
            return math.inf
        except ZeroDivisionError:
            raise InputError("division by zero") from None

    return call


def whole(function: Callable[[Any], int]) -> Callable[..., Any]:
    """A rounding function: it gives an integer, wherever one can hold the result."""
    return numeric(lambda x: function(x) if abs(x) < 2**63 else x)


def add(a: Any, b: Any) -> Any:
    if isinstance(a, str):
        raise TypeError
    return a + b


def multiply(a: Any, b: Any) -> Any:
    if isinstance(a, str) or isinstance(b, str):
        raise TypeError
    for members, count in ((a, b), (b, a)):
        if isinstance(members, tuple):
            check_length(len(members) * count)
    return a * b


def divide(a: float, b: float) -> float:
    return float(a) / float(b) if b else a * math.copysign(math.inf, b)


def power(a: float, b: float) -> float:
    """Exact where the power is an integer that fits, and C's `pow` otherwise."""
    if isinstance(a, int) and isinstance(b, int) and b >= 0 and (abs(a) < 2 or b < _INT_BITS):
        exact: int = a**b
        if exact.bit_length() <= _INT_BITS:
            return exact
    infinity = math.copysign(math.inf, a) if float(b) % 2 == 1 else math.inf
    try:
        return infinity if a == 0 and b < 0 else math.pow(a, b)
    except OverflowError:
        return infinity


def copysign(x: float, sign: float) -> float:
    """NaN counts as positive, since processors and libraries disagree on the sign they give it."""
    return math.copysign(x, 1 if math.isnan(sign) else sign)


def sinh(x: float) -> float:
    try:
        return math.sinh(x)
    except OverflowError:
        return math.copysign(math.inf, x)


def gammaln(x: float) -> float:
    return math.inf if x <= 0 and float(x).is_integer() else math.lgamma(x)


def left_shift(a: int, count: int) -> int:
    return a << _shift_count(count)


def right_shift(a: int, count: int) -> int:
    return a >> _shift_count(count)


def _shift_count(count: int) -> int:
    if not isinstance(count, int):
        raise TypeError
    if count < 0:
        raise InputError("a shift count is negative")
    return min(count, _INT_BITS + 1)


def equal(a: Any, b: Any) -> bool:
    """Equality, in which a dtype also equals its name and its CANN code."""
    if isinstance(b, DType):
        a, b = b, a
    if isinstance(a, DType) and isinstance(b, str):
        return a is parse_dtype(b)
    if isinstance(a, DType) and isinstance(b, int):
        return a.code == b
    return bool(a == b)


def contains(member: Any, members: Any) -> bool:
    if isinstance(members, str):
        return member in members
    return any(equal(member, other) for other in members)


def as_list(members: Any) -> Any:
    return span(members, None, None, None)


def index(members: Any, position: int) -> Any:
    if not isinstance(members, tuple) or not isinstance(position, int):
        raise TypeError
    if not -len(members) <= position < len(members):
        raise InputError(f"index {position} is out of range for a list of {len(members)}")
    return members[position]


def span(members: Any, start: Any, stop: Any, step: Any) -> Any:
    if step == 0:
        raise InputError("a slice cannot have a step of 0")
    return tuple.__getitem__(members, slice(start, stop, step))


def count(start: int, stop: int | None, step: int) -> tuple[int, ...]:
    if step == 0:
        raise InputError("range cannot have a step of 0")
    numbers = range(start) if stop is None else range(start, stop, step)
    return tuple(numbers[: LIST_LENGTH + 1])


def reducing(function: Callable[[Any], Any]) -> Callable[..., Any]:
    """A reduction of a whole list of numbers."""

    def call(members: Any, axis: Any, _keepdims: Any) -> Any:
        if axis is not None or not all(isinstance(member, int | float) for member in members):
            raise TypeError
        try:
            return function(members)
        except (ValueError, OverflowError):
            raise InputError("the list is empty, or its result is too large") from None

    return call


def highest(dtype: Any) -> float:
    if parse_dtype(dtype).kind == "opaque":
        raise InputError(f"{dtype} has no largest or smallest value")
    return largest_finite(parse_dtype(dtype))


def lowest(dtype: Any) -> float:
    dtype = parse_dtype(dtype)
    return integer_range(dtype)[0] if dtype.is_integer or dtype.kind == "bool" else -highest(dtype)


def _float_format(dtype: Any) -> FloatFormat:
    if parse_dtype(dtype) not in FLOAT_FORMATS:
        raise InputError(f"{dtype} is not a float")
    return FLOAT_FORMATS[parse_dtype(dtype)]


def eps(dtype: Any) -> float:
    """The step from 1 to the next number."""
    return math.ldexp(1, -max(_float_format(dtype).mantissa_bits))


def tiny(dtype: Any) -> float:
    """The smallest normal number."""
    return math.ldexp(1, _float_format(dtype).lowest_exponent)


def sign(x: float) -> int:
    """1, -1, or 0 for zero and NaN."""
    if x > 0:
        return 1
    return -1 if x < 0 else 0
