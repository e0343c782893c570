"""One step of a conversion, from the Casts that a chip has.

A Cast to an integer clamps, so keeping the low bits takes other calls.
"""

from dataclasses import replace

from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.select import masks
from opsmith.codegen.kernel.select.vectors import (
    BOOL,
    DOUBLE,
    FLOAT,
    HALF,
    INT8,
    INT32,
    INT64,
    MASK,
    VectorOp,
    VectorUnit,
    cast_path,
    constant,
    integer_type,
)
from opsmith.registry.chips.cast_routes import CastStep
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import holds, part_dtype

_UINT8 = DTYPES["uint8"]


def converted(unit: VectorUnit, vector: VectorOp, step: CastStep) -> VectorOp:
    """To a float, the step overflows as the chip does. From a float to an integer, it clamps."""
    source, target = vector.dtype, step.target
    if source is target:
        return vector
    if target is BOOL:
        return masks.truth(unit, vector)
    if source is MASK:
        return masks.number(unit, vector, target)
    if source is BOOL:
        return converted(unit, unit.view(vector, INT8), step)
    is_emulated = source is DOUBLE and target.is_float
    if step.method == "exponent" or is_emulated != (step.method == "emulated"):
        raise unit.lacks(f"Cast from {source} to {target} that rounds as compute: asks")
    if (source.kind == "complex") != (target.kind == "complex"):
        return _across_complex(unit, vector, step)
    if source.is_integer and target.is_integer:
        return _clamped(unit, vector, target) if step.saturate else wrapped(unit, vector, target)
    return _rounded(unit, vector, target, step.rounding)


def _rounded(unit: VectorUnit, vector: VectorOp, target: DType, rounding: str) -> VectorOp:
    source = vector.dtype
    # An integer that float32 would round is far beyond the range of the narrower floats.
    kept = (source, FLOAT) if source.is_integer and holds(HALF, target) else (source,)
    is_exact = holds(part_dtype(target), part_dtype(source))
    path = cast_path(unit.chip, source, target, kept, "" if is_exact else rounding)
    if path is not None:
        return unit.along(vector, path)
    if source.kind == "uint" and source.bits < 64:
        signed = wrapped(unit, vector, integer_type("int", 2 * source.bits))
        return _rounded(unit, signed, target, rounding)
    for wide in (INT32, INT64):
        if source.is_float and wide is not target and target.is_integer and holds(wide, target):
            return _clamped(unit, _rounded(unit, vector, wide, rounding), target)
    raise unit.lacks(f"Cast from {source} to {target} with the rounding '{rounding}'")


def _clamped(unit: VectorUnit, vector: VectorOp, target: DType) -> VectorOp:
    source = vector.dtype
    if holds(target, source):
        return wrapped(unit, vector, target)
    # Every Cast keeps the order of values, and the last one clamps.
    path = cast_path(unit.chip, source, target, (source, target))
    if path is not None:
        return unit.along(vector, path)
    if not holds(source, target):
        raise unit.lacks(f"Cast from {source} to {target}")
    low = -(1 << target.bits - 1) if target.kind == "int" else 0
    above = unit.binary("Max", vector, constant(low, source))
    inside = unit.binary("Min", above, constant(low + (1 << target.bits) - 1, source))
    return wrapped(unit, inside, target)


def wrapped(unit: VectorUnit, vector: VectorOp, target: DType) -> VectorOp:
    """An integer's low bits."""
    source = vector.dtype
    if source.bits == target.bits:
        return unit.view(vector, target)
    if source.bits < target.bits:
        return unit.view(_widened(unit, vector, target.bits), target)
    if source.bits == 64 or target.bits == 16:
        return wrapped(unit, _low_half(unit, vector), target)
    if source.bits == 8:
        return wrapped(unit, _widened(unit, vector, 32), target)
    signed = unit.view(vector, integer_type("int", source.bits))
    if target.bits == 8:
        low = unit.bitwise("And", signed, constant(0xFF, signed.dtype))
        return unit.view(unit.exact(low, _UINT8, within=_UINT8), target)
    # Moved up to start at zero, masked, and moved back.
    offset = 1 << target.bits - 1 if target.kind == "int" else 0
    raised = unit.binary("Add", signed, constant(offset, signed.dtype))
    low = unit.bitwise("And", raised, constant((1 << target.bits) - 1, signed.dtype))
    return unit.exact(unit.binary("Add", low, constant(-offset, low.dtype)), target, within=target)


def _widened(unit: VectorUnit, vector: VectorOp, bits: int) -> VectorOp:
    """The same values as an integer dtype of `bits` bits."""
    source = vector.dtype
    wider = [integer_type(kind, bits) for kind in (source.kind, "int")]
    paths = [cast_path(unit.chip, source, dtype, (source,)) for dtype in wider]
    if any(paths):
        return unit.along(vector, min(filter(None, paths), key=len))
    if source.kind == "uint":
        extended = _widened(unit, unit.view(vector, integer_type("int", source.bits)), bits)
        return unit.bitwise("And", extended, constant((1 << source.bits) - 1, extended.dtype))
    if source.bits < 16 and bits == 64:
        return _widened(unit, _widened(unit, vector, 32), bits)
    if source.bits < 16:
        raise unit.lacks(f"Cast from {source} to int{bits}")
    near = unit.exact(vector, HALF if source.bits == 16 else FLOAT)  # rounding keeps the sign
    is_negative = masks.compare(unit, "LT", near, constant(0, near.dtype))
    signs = masks.select(unit, is_negative, constant(-1, source), constant(0, source))
    doubled = unit.joined(vector, signs, integer_type("int", 2 * source.bits))
    return doubled if doubled.dtype.bits == bits else _widened(unit, doubled, bits)


def _low_half(unit: VectorUnit, vector: VectorOp) -> VectorOp:
    return unit.vector(unit.half(vector, integer_type("int", vector.dtype.bits // 2), False))


def _across_complex(unit: VectorUnit, vector: VectorOp, step: CastStep) -> VectorOp:
    """The real part is the low half of a complex number."""
    source, target = vector.dtype, step.target
    if max(source.bits, target.bits) > 64:
        raise Unlowerable("a kernel has no type for complex128")
    if source.kind == "complex":
        return converted(unit, unit.view(_low_half(unit, vector), part_dtype(source)), step)
    real = converted(unit, vector, replace(step, target=part_dtype(target)))
    codes = unit.view(real, integer_type("uint", real.dtype.bits))
    return unit.view(_widened(unit, codes, target.bits), target)
