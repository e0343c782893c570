"""The register call that does what a tensor call does.

On a chip with registers, the vendor's tensor calls are loops around these, so the bits are equal.
"""

from opsmith.codegen.kernel.emit.allocate import COPY, Instruction
from opsmith.codegen.kernel.select.vectors import (
    BOOL,
    DOUBLE,
    INT8,
    MASK,
    Scalar,
    VectorOp,
    integer_type,
)
from opsmith.registry.chips.model import Chip
from opsmith.registry.datatypes.dtypes import DType

WIDEST_LANE = 32  # bits; a wider element takes a pair of registers
MASK_LOGIC = {"MaskAnd": "And", "MaskOr": "Or", "MaskNot": "Not"}
SHIFTS = {"ShiftLeft": "ShiftLefts", "ShiftRight": "ShiftRights"}
HALVES = ("LowHalves", "HighHalves")
_SAME_NAME = {
    *("Add", "Sub", "Mul", "Div", "Max", "Min", "And", "Or", "MulAddDst"),
    *("Adds", "Muls", "Maxs", "Mins", "Abs", "Not", "Exp", "Ln", "Sqrt", "Duplicate"),
}


def has_registers(chip: Chip) -> bool:
    return "Reg::Add" in chip.instructions


def held_as(dtype: DType) -> DType:
    """The dtype of the register for a value. Those that calls only move are held as their bits."""
    if dtype is DOUBLE or dtype.kind == "complex":
        return integer_type("uint", dtype.bits)
    return INT8 if dtype is BOOL else dtype


def registers_for(dtype: DType) -> int:
    return 0 if dtype is MASK else 2 if dtype.bits > WIDEST_LANE else 1


def working_dtype(instruction: Instruction) -> DType:
    """What a call takes its registers to hold, unless it is a Cast."""
    vector = instruction.vector
    dtype = vector.dtype
    if instruction.call in ("Compare", "CompareScalar"):
        return vector.operands[0].dtype
    only_moves = instruction.call in (COPY, "Select")
    if only_moves and dtype.is_float and dtype.bits == 8:
        return integer_type("uint", 8)
    if only_moves:
        return held_as(dtype)
    return integer_type("uint", dtype.bits) if vector.works_as and dtype.bits >= 8 else dtype


def has_register_form(chip: Chip, instruction: Instruction) -> bool:
    call, vector = instruction.call, instruction.vector
    if any(it.dtype.bits < 8 and it.dtype is not MASK for it in instruction.variables):
        return False
    dtype = working_dtype(instruction)

    def has(name: str) -> bool:
        return held_as(dtype) is dtype and dtype in chip.instructions.get(f"Reg::{name}", ())

    if call == COPY:
        return dtype is MASK or has("Move")
    if call == "Cast":
        source = vector.operands[0].dtype
        if source is dtype:
            return has("Truncate")
        return all(held_as(it) is it for it in (source, dtype))
    if call in SHIFTS:
        return isinstance(vector.args[1], Scalar) and has(SHIFTS[call])
    if call in ("Compare", "CompareScalar"):
        return has("Compare")
    if call == "Select":
        return all(isinstance(it, VectorOp) for it in vector.args[:3]) or has("Duplicate")
    if call == "JoinHalves":
        return registers_for(vector.dtype) == 2
    return call in (*MASK_LOGIC, *HALVES) or (call in _SAME_NAME and has(call))
