"""Reductions of each row of a tile, and the way back from one value a row to a whole tile."""

import math

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.select import masks
from opsmith.codegen.kernel.select.conversions import wrapped
from opsmith.codegen.kernel.select.vectors import (
    BOOL,
    FLOAT,
    INT32,
    INT64,
    MASK,
    ROW_REDUCTIONS,
    Scalar,
    Scratch,
    VectorOp,
    VectorUnit,
    constant,
)
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.float_formats import holds, integer_range

REDUCTIONS = ("sum", "mean", "max", "min", "all", "any")


def reduced(unit: VectorUnit, name: str, vector: VectorOp, row_length: HostExpr) -> VectorOp:
    """One of REDUCTIONS. A float operand is float32."""
    dtype = vector.dtype
    if name in ("all", "any") or dtype in (BOOL, MASK):
        flags = masks.number(unit, masks.truth(unit, vector), FLOAT)
        call, start = ("MinRows", 1) if name in ("all", "min") else ("MaxRows", 0)
        return masks.truth(unit, _rows(unit, call, flags, start))
    if name in ("max", "min"):
        call = f"{name.title()}Rows"
        holder = _holder(unit, ROW_REDUCTIONS[call], dtype, FLOAT, INT32, INT64)
        low, high = integer_range(dtype) if dtype.is_integer else (-math.inf, math.inf)
        best = _rows(unit, call, unit.exact(vector, holder), low if name == "max" else high)
        return unit.exact(best, dtype, within=dtype)
    if dtype.is_integer:
        wide = wrapped(unit, vector, _holder(unit, "ReduceSum", dtype, INT64))
        return wrapped(unit, _rows(unit, "SumRows", wide, 0), dtype)
    _holder(unit, "ReduceSum", dtype, FLOAT)
    total = _rows(unit, "SumRows", vector, 0)
    return unit.binary("Div", total, Scalar(row_length, FLOAT, FLOAT)) if name == "mean" else total


def spread(unit: VectorUnit, vector: VectorOp) -> VectorOp:
    """Each row's value at every element of the row. Only 32 bits or more keep rows aligned."""
    dtype = vector.dtype
    unit.per_row = True
    if dtype in (BOOL, MASK):
        flags = masks.number(unit, masks.truth(unit, vector), FLOAT)
        return masks.truth(unit, spread(unit, flags))
    wide = unit.exact(vector, _holder(unit, "Duplicate", dtype, FLOAT, INT32, INT64))
    unit.per_row = False
    return unit.exact(unit.emit("SpreadRows", wide.dtype, wide), dtype, within=dtype)


def _holder(unit: VectorUnit, call: str, dtype: DType, *candidates: DType) -> DType:
    for holder in candidates:
        if holds(holder, dtype) and unit.has(call, holder):
            return holder
    raise unit.lacks(f"{call} for {dtype}")


def _rows(unit: VectorUnit, call: str, vector: VectorOp, start: int | float) -> VectorOp:
    """What is made after it has one element for each row."""
    dtype = vector.dtype
    _holder(unit, ROW_REDUCTIONS[call], dtype, dtype)
    unit.per_row = True
    initial = unit.vector(constant(start, dtype))
    return unit.emit(call, dtype, initial, vector, Scratch(dtype, dtype.bits))
