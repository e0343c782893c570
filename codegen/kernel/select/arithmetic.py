"""The calls that compute each elementwise primitive, through a wider dtype where they must."""

from collections.abc import Sequence
from dataclasses import replace

from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.select import masks
from opsmith.codegen.kernel.select.conversions import wrapped
from opsmith.codegen.kernel.select.functions import FULL_RANGE_CALLS, WHOLE_NUMBERS, has_full_range
from opsmith.codegen.kernel.select.vectors import (
    BOOL,
    FLOAT,
    HALF,
    INT16,
    INT32,
    INT64,
    MASK,
    Operand,
    Scalar,
    Scratch,
    VectorOp,
    VectorUnit,
    constant,
    integer_type,
    literal,
)
from opsmith.registry.chips.instructions import Form, instructions
from opsmith.registry.compute import PRIMITIVES
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import holds

COMPARISONS = {
    "equal": "EQ",
    "not_equal": "NE",
    "less": "LT",
    "less_equal": "LE",
    "greater": "GT",
    "greater_equal": "GE",
}
_WRAPPING = ("add", "subtract", "multiply")
_BINARY = (*_WRAPPING, "divide", "maximum", "minimum")
_UNARY = ("abs", "exp", "log", "sqrt", "rsqrt")
_BITWISE = ("bitwise_and", "bitwise_or", "invert")
_SHIFTS = ("left_shift", "right_shift")


def _calls(form: Form) -> dict[str, str]:
    """The first call in the table for each primitive."""
    found = (it for it in reversed(instructions()) if form in it.forms)
    return {it.primitive: it.name for it in found if it.primitive}


BASIC_CALLS = _calls("tensor")
# The high-level API, whose calls take a work buffer and may not write over their sources.
LIBRARY_CALLS = _calls("library")
_WITHOUT_WORK_BUFFER = ("Log10",)
_LIBRARY_WORK_BITS = 64  # they loop over a tile in as many parts as their buffer requires
_FULL_RANGE_WORK_BITS = 72  # two floats for each element, and a block


def folded(name: str, operands: Sequence[Operand]) -> Operand | None:
    """What constants settle, such as the tests of the divisor in `x // 3`."""
    values = [literal(operand) for operand in operands]
    if name in COMPARISONS and None not in values:
        host = PRIMITIVES[name].host
        assert host is not None
        return constant(host(*values), BOOL)
    if operands[0].dtype not in (BOOL, MASK):
        return None
    if name == "where" and values[0] is not None:
        return operands[1 if values[0] else 2]
    if name == "invert" and values[0] is not None:
        return constant(not values[0], BOOL)
    if name in ("bitwise_and", "bitwise_or") and values != [None, None]:
        known = int(values[0] is None)
        return operands[known if values[known] == (name == "bitwise_or") else 1 - known]
    return None


def compute(unit: VectorUnit, name: str, operands: Sequence[Operand]) -> VectorOp:
    """A primitive on operands of one dtype, which is float32 or float16 if it is a float."""
    first = operands[0]
    if name in COMPARISONS:
        return masks.compare(unit, COMPARISONS[name], *operands)
    if name in _BITWISE:
        bits = [masks.truth(unit, it) if it.dtype is BOOL else it for it in operands]
        return unit.bitwise(BASIC_CALLS[name], *bits)
    if name in _BINARY:
        return _binary(unit, name, *operands)
    if name in _UNARY and unit.has(BASIC_CALLS[name], first.dtype):
        return unit.emit(BASIC_CALLS[name], first.dtype, unit.vector(first))
    if name in _SHIFTS and unit.has(BASIC_CALLS[name], first.dtype):
        return unit.emit(BASIC_CALLS[name], first.dtype, unit.vector(first), operands[1])
    if name == "trunc_divide" and unit.has("Div", first.dtype):
        return _quotient(unit, *operands)
    if name == "fma" and unit.has("MulAddDst", first.dtype):
        a, b, addend = map(unit.vector, operands)
        return unit.emit("MulAddDst", first.dtype, addend, a, b)
    if name in WHOLE_NUMBERS and first.dtype is FLOAT:
        return unit.along(unit.vector(first), ((first.dtype, name),))
    if name == "power":
        return _power(unit, *operands)
    if has_full_range(unit, name) and first.dtype is FLOAT:
        work = Scratch(DTYPES["uint8"], _FULL_RANGE_WORK_BITS)
        return unit.emit(FULL_RANGE_CALLS[name], FLOAT, unit.vector(first), work)
    if name in LIBRARY_CALLS:
        return _library(unit, LIBRARY_CALLS[name], *map(unit.vector, operands))
    raise unit.lacks(f"call that gives the same bits as {name} of {first.dtype}")


def structure(unit: VectorUnit, name: str, dtype: DType, operands: Sequence[Operand]) -> Operand:
    """One of the nodes that only expansions make."""
    match name:
        case "join":
            return unit.joined(operands[0], operands[1], dtype)
        case "carried":
            return unit.carried(operands[0])
        case "repeat":
            return unit.emit(name, dtype, *operands)
    return unit.half(operands[0], dtype, is_high=name == "high")


def is_direct(unit: VectorUnit, name: str, dtype: DType) -> bool:
    """Whether one call computes a primitive on float16 as float32 would, rounded once."""
    return name in COMPARISONS or (
        name in (*_BINARY, *_UNARY) and unit.has(BASIC_CALLS[name], dtype)
    )


def _binary(unit: VectorUnit, name: str, a: Operand, b: Operand) -> VectorOp:
    call, dtype = BASIC_CALLS[name], a.dtype
    if unit.has(call, dtype) or not dtype.is_integer:
        return unit.binary(call, a, b)
    signed = integer_type("int", dtype.bits)
    if name in _WRAPPING and unit.has(call, signed):
        same_bits = (
            replace(it, dtype=signed) if isinstance(it, Scalar) else unit.view(it, signed)
            for it in (a, b)
        )
        return unit.view(unit.binary(call, *same_bits), dtype)
    for holder in (INT16, INT32, INT64) if name in _WRAPPING else (HALF, FLOAT, INT32, INT64):
        if holds(holder, dtype) and unit.has(call, holder):
            try:
                result = unit.binary(call, _widened(unit, a, holder), _widened(unit, b, holder))
                if holder.is_float:
                    return unit.exact(result, dtype, within=dtype)
                return wrapped(unit, result, dtype)
            except Unlowerable:
                continue
    raise unit.lacks(f"{call} for {dtype}")


def _widened(unit: VectorUnit, operand: Operand, holder: DType) -> Operand:
    if isinstance(operand, VectorOp) and holder.is_integer:
        return wrapped(unit, operand, holder)
    return unit.held(operand, holder)


def _quotient(unit: VectorUnit, a: Operand, b: Operand) -> VectorOp:
    """What Div gives for a zero divisor is not documented, so it never sees one."""
    if literal(b):
        return unit.binary("Div", a, b)
    divisor = unit.vector(b)
    is_usable = masks.truth(unit, divisor)
    safe = masks.select(unit, is_usable, divisor, constant(1, b.dtype))
    return masks.select(unit, is_usable, unit.binary("Div", a, safe), constant(0, b.dtype))


def _power(unit: VectorUnit, base: Operand, exponent: Operand) -> VectorOp:
    if literal(exponent) == 2:
        vector = unit.vector(base)
        return unit.binary("Mul", vector, vector)
    return _library(
        unit, "Power", unit.vector(base) if isinstance(exponent, Scalar) else base, exponent
    )


def _library(unit: VectorUnit, call: str, *operands: Operand) -> VectorOp:
    dtype = operands[0].dtype
    if not unit.has(call, dtype):
        raise unit.lacks(f"{call} for {dtype}")
    work = [] if call in _WITHOUT_WORK_BUFFER else [Scratch(DTYPES["uint8"], _LIBRARY_WORK_BITS)]
    return unit.emit(call, dtype, *operands, *work)
