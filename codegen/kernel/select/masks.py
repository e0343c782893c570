"""Comparisons and selections. A bool is a byte in a tensor, but one bit to Compare and Select."""

from opsmith.codegen.kernel.select.vectors import (
    BOOL,
    FLOAT,
    HALF,
    INT8,
    INT32,
    MASK,
    Operand,
    Scalar,
    VectorOp,
    VectorUnit,
    constant,
    integer_type,
    is_scalar_type,
)
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.float_formats import holds

_MIRRORED = {"LT": "GT", "LE": "GE", "GT": "LT", "GE": "LE", "EQ": "EQ", "NE": "NE"}
_OPPOSITE = {"LT": "GE", "GT": "LE", "NE": "EQ"}


def compare(unit: VectorUnit, mode: str, a: Operand, b: Operand) -> VectorOp:
    dtype = a.dtype
    if isinstance(a, Scalar):
        mode, a, b = _MIRRORED[mode], b, a
    for holder in (dtype, HALF, FLOAT):
        is_usable = holds(holder, dtype) and (isinstance(b, VectorOp) or is_scalar_type(holder))
        if is_usable and _has_comparison(unit, "Compare", mode, holder):
            left, right = unit.vector(unit.held(a, holder)), unit.held(b, holder)
            if isinstance(right, Scalar) and _has_comparison(unit, "CompareScalar", mode, holder):
                return unit.emit("CompareScalar", MASK, left, right, f"CMPMODE::{mode}")
            return unit.emit("Compare", MASK, left, unit.vector(right), f"CMPMODE::{mode}")
    if dtype.is_integer and dtype.bits == 32 and (dtype is INT32 or mode in ("EQ", "NE")):
        return _compare_words(unit, mode, unit.view(a, INT32), unit.view(b, INT32))
    raise unit.lacks(f"Compare for {dtype}")


def _has_comparison(unit: VectorUnit, call: str, mode: str, dtype: DType) -> bool:
    return unit.has(call, dtype) or unit.has(f"{call}.{mode}", dtype)


def _compare_words(unit: VectorUnit, mode: str, a: VectorOp, b: VectorOp) -> VectorOp:
    """int32, which no float holds, where Compare does not take it."""
    if mode in _OPPOSITE:
        return unit.bitwise("Not", compare(unit, _OPPOSITE[mode], a, b))
    if mode != "EQ":
        return compare(unit, "EQ", unit.binary("Min" if mode == "LE" else "Max", a, b), a)
    if _has_comparison(unit, "Compare", mode, INT32):
        return compare(unit, mode, a, b)
    difference = unit.exact(unit.binary("Sub", a, b), FLOAT)  # rounding keeps it off zero
    return compare(unit, mode, difference, constant(0, FLOAT))


def truth(unit: VectorUnit, operand: Operand) -> VectorOp:
    """A mask of the elements that are not zero."""
    if isinstance(operand, VectorOp) and operand.dtype is MASK:
        return operand
    if operand.dtype is BOOL:
        is_scalar = isinstance(operand, Scalar)
        operand = unit.held(operand, HALF) if is_scalar else unit.view(operand, INT8)
    vector = unit.vector(operand)
    dtype = vector.dtype
    if dtype.is_integer and dtype.bits > 8 and not unit.has("Compare", dtype):
        signed = unit.view(vector, integer_type("int", dtype.bits))
        vector = unit.exact(signed, HALF if dtype.bits == 16 else FLOAT)  # no integer rounds to 0
    return compare(unit, "NE", vector, constant(0, vector.dtype))


def select(unit: VectorUnit, mask: VectorOp, a: Operand, b: Operand) -> VectorOp:
    dtype = a.dtype
    if unit.has("Select", dtype):
        if isinstance(b, Scalar) and is_scalar_type(dtype):
            mode = "SELMODE::VSEL_TENSOR_SCALAR_MODE"
            return unit.emit("Select", dtype, mask, unit.vector(a), b, mode)
        return _select_tensors(unit, mask, a, b, None)
    for alike in (HALF, FLOAT, integer_type("int", max(dtype.bits, 8))):
        if alike.bits == dtype.bits and unit.has("Select", alike):
            return _select_tensors(unit, mask, a, b, alike)
    if holds(HALF, dtype) and unit.has("Select", HALF):
        chosen = select(unit, mask, unit.held(a, HALF), unit.held(b, HALF))
        return unit.exact(chosen, dtype, within=dtype)
    raise unit.lacks(f"Select for {dtype}")


def _select_tensors(
    unit: VectorUnit, mask: VectorOp, a: Operand, b: Operand, works_as: DType | None
) -> VectorOp:
    sides, mode = (unit.vector(a), unit.vector(b)), "SELMODE::VSEL_TENSOR_TENSOR_MODE"
    return unit.emit("Select", a.dtype, mask, *sides, mode, works_as=works_as)


def number(unit: VectorUnit, mask: VectorOp, dtype: DType) -> VectorOp:
    """Ones and zeros of a real dtype, or bools as a tensor stores them."""
    if dtype.kind in ("bool", "uint") and dtype.bits >= 8:
        return unit.view(number(unit, mask, integer_type("int", dtype.bits)), dtype)
    is_direct = is_scalar_type(dtype) and unit.has("Select", dtype)
    holder = dtype if is_direct else HALF if dtype.is_integer and dtype.bits <= 32 else FLOAT
    ones = select(unit, mask, constant(1, holder), constant(0, holder))
    return unit.exact(ones, dtype, within=MASK)
