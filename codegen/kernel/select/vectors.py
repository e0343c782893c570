"""Ascend C calls as a graph, and the moves that every other step is built from.

Nothing is emitted until an output needs it, so a sequence can be tried and abandoned.
"""

import math
from collections import deque
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.registry.chips.model import Chip
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import FLOAT_FORMATS, holds, integer_range

BOOL, MASK = DTYPES["bool"], DTYPES["uint1"]
HALF, BFLOAT16, FLOAT, DOUBLE = (DTYPES[n] for n in ("float16", "bfloat16", "float32", "float64"))
INT8, INT16, INT32, INT64 = (DTYPES[f"int{bits}"] for bits in (8, 16, 32, 64))
UINT16 = DTYPES["uint16"]


@dataclass(frozen=True, eq=False, slots=True)
class Scalar:
    """A literal, or a value that the tiling function works out."""

    value: int | float | HostExpr
    meaning: DType  # the value is rounded to this dtype once
    dtype: DType  # and passed as this one
    is_negated: bool = False


@dataclass(frozen=True, eq=False, slots=True)
class Scratch:
    """A work buffer that one call needs."""

    dtype: DType
    bits: int  # for each element of a tile


@dataclass(eq=False, slots=True)  # never changed, but freezing makes each one slow to build
class VectorOp:
    """The result of a call on a tile. `call` may also be one of these:

    input(name)                 a port
    view(vector)                the same bits as another dtype
    choose(condition, a, b)     only one side is run
    carried(first value, label) a variable of a loop
    repeat(steps, *carried, *next values)   the last value of the first variable
    """

    call: str
    args: tuple["VectorOp | Scalar | Scratch | HostExpr | str", ...]
    dtype: DType
    works_as: DType | None  # what the call takes its tensors to hold, if not their own dtypes
    serial: int  # above that of its arguments

    @property
    def stored(self) -> "VectorOp":
        """The vector whose buffer this is."""
        return self.operands[0] if self.call == "view" else self

    @property
    def operands(self) -> list["VectorOp"]:
        return [arg for arg in self.args if isinstance(arg, VectorOp)]


class LoopParts(NamedTuple):
    carried: list[VectorOp]
    following: list[VectorOp]  # the next value of each
    body: list[VectorOp]  # what is made afresh in each step, in order
    outside: list[VectorOp]  # what the body reads, but is made before the loop


def loop_parts(loop: VectorOp) -> LoopParts:
    operands = loop.operands
    carried, following = operands[: len(operands) // 2], operands[len(operands) // 2 :]
    later: set[VectorOp] = set()
    pending = [it.stored for it in following]
    while pending:
        vector = pending.pop()
        if vector.serial > carried[0].serial and vector not in later and vector not in carried:
            later.add(vector)
            pending += [it.stored for it in vector.operands]
    body: list[VectorOp] = []
    for vector in sorted(later, key=lambda it: it.serial):
        if any(it.stored in carried or it.stored in body for it in vector.operands):
            body.append(vector)
    read = dict.fromkeys(it.stored for vector in body for it in vector.operands)
    outside = [it for it in read if it not in body and it not in carried]
    return LoopParts(carried, following, body, outside)


Operand: TypeAlias = VectorOp | Scalar
CastPath: TypeAlias = tuple[tuple[DType, str], ...]  # each Cast's result and rounding


class VectorUnit:
    """Makes the vectors of one row on one chip. Equal calls give one vector."""

    def __init__(self, chip: Chip) -> None:
        self.chip = chip
        self._made: dict[tuple[object, ...], VectorOp] = {}

    def has(self, call: str, dtype: DType) -> bool:
        return dtype in self.chip.instructions.get(call, ())

    def lacks(self, what: str) -> Unlowerable:
        return Unlowerable(f"the chip has no {what}")

    def emit(
        self,
        call: str,
        dtype: DType,
        *args: Operand | Scratch | HostExpr | str,
        works_as: DType | None = None,
    ) -> VectorOp:
        key = call, dtype, args
        if key not in self._made:
            self._made[key] = VectorOp(call, args, dtype, works_as, len(self._made))
        return self._made[key]

    def view(self, operand: Operand, dtype: DType) -> VectorOp:
        stored = self.vector(operand).stored
        return stored if stored.dtype is dtype else self.emit("view", dtype, stored)

    def vector(self, operand: Operand) -> VectorOp:
        """A scalar fills a tile, afresh for each use so that no buffer is held for it."""
        if isinstance(operand, VectorOp):
            return operand
        dtype = operand.dtype
        if dtype is BOOL:
            return self.view(replace(operand, dtype=INT8), BOOL)
        if is_scalar_type(dtype) and self.has("Duplicate", dtype):
            return self.emit("Duplicate", dtype, replace(operand))
        if dtype.is_integer and dtype.bits == 64:
            return self.emit("Duplicate64", dtype, replace(operand))
        for holder in (HALF, FLOAT):
            if holds(holder, dtype):
                filled = self.vector(replace(operand, dtype=holder))
                return self.exact(filled, dtype, within=dtype)
        raise self.lacks(f"Duplicate for {dtype}")

    def carried(self, first: Operand) -> VectorOp:
        """A new variable of a loop."""
        return self.emit("carried", first.dtype, self.vector(first), str(len(self._made)))

    def half(self, operand: Operand, dtype: DType, is_high: bool) -> Operand:
        """The low or the high half of each element, as `dtype`."""
        if operand.dtype.is_integer and (value := literal(operand)) is not None:
            return constant(rounded(int(value) >> dtype.bits if is_high else value, dtype), dtype)
        vector, words = self.vector(operand), integer_type("int", dtype.bits)
        if vector.stored.call == "JoinHalves":
            return self.view(vector.stored.operands[1 if is_high else 0], dtype)
        if not self.has("GatherMask", words):
            raise self.lacks(f"call that takes half of {vector.dtype}")
        call = "HighHalves" if is_high else "LowHalves"
        return self.view(self.emit(call, words, vector.stored, works_as=words), dtype)

    def joined(self, low: Operand, high: Operand, dtype: DType) -> VectorOp:
        words = integer_type("int", dtype.bits // 2)
        if not (self.has("Gather", words) and self.has("CreateVecIndex", INT32)):
            raise self.lacks(f"call that joins the halves of {dtype}")
        halves = self.view(low, words), self.view(high, words)
        whole = self.emit(
            "JoinHalves", integer_type("int", dtype.bits), *halves, Scratch(INT32, 128)
        )
        return self.view(whole, dtype)

    def held(self, operand: Operand, holder: DType) -> Operand:
        """The same values in a dtype that holds them all."""
        if isinstance(operand, Scalar):
            return replace(operand, dtype=holder)
        return self.exact(operand, holder)

    def exact(self, vector: VectorOp, target: DType, within: DType | None = None) -> VectorOp:
        """The same values, which all belong to `within`, as another dtype."""
        path = cast_path(self.chip, vector.dtype, target, (within or vector.dtype,))
        if path is None:
            raise self.lacks(f"Cast from {vector.dtype} to {target}")
        return self.along(vector, path)

    def along(self, vector: VectorOp, path: CastPath) -> VectorOp:
        for dtype, rounding in path:
            vector = self.emit("Cast", dtype, vector, f"RoundMode::CAST_{rounding.upper()}")
        return vector

    def bitwise(self, call: str, *operands: Operand) -> VectorOp:
        """And, Or or Not. Every chip has them for 16 bits, which serves any width."""
        dtype = operands[0].dtype
        works_as = None if self.has(call, dtype) else UINT16
        if not self.has(call, works_as or dtype):
            raise self.lacks(call)
        if dtype is MASK:
            return self.emit(f"Mask{call}", dtype, *operands)
        return self.emit(call, dtype, *map(self.vector, operands), works_as=works_as)

    def binary(self, call: str, a: Operand, b: Operand) -> VectorOp:
        """A call that the chip has for the operands' dtype, in its scalar form if there is one."""
        dtype = a.dtype
        if not self.has(call, dtype):
            raise self.lacks(f"{call} for {dtype}")
        if isinstance(a, Scalar) and call in ("Add", "Mul", "Max", "Min"):
            a, b = b, a
        if isinstance(b, Scalar) and call == "Sub" and dtype.is_float:
            call, b = "Add", replace(b, is_negated=True)
        if isinstance(b, Scalar) and call not in ("Sub", "Div") and self.has(f"{call}s", dtype):
            return self.emit(f"{call}s", dtype, self.vector(a), b)
        return self.emit(call, dtype, self.vector(a), self.vector(b))


def constant(value: int | float, dtype: DType) -> Scalar:
    return Scalar(value, dtype, dtype)


def rounded(value: int | float, dtype: DType) -> int | float:
    """A literal as `dtype` holds it: to the nearest float, ties to even, or its low bits."""
    if dtype is BOOL:
        return int(bool(value))
    if dtype.is_integer:
        low, high = integer_range(dtype)
        return (int(value) - low) % (high - low + 1) + low
    if not math.isfinite(value) or value == 0:
        return float(value)
    form = FLOAT_FORMATS[dtype]
    step = max(math.frexp(value)[1] - 1, form.lowest_exponent) - form.mantissa_bits[0]
    magnitude = round(math.ldexp(abs(value), -step)) * 2.0**step
    return math.copysign(magnitude if magnitude <= form.largest else math.inf, value)


def literal(operand: Operand) -> int | float | None:
    """The value of an operand that is a constant."""
    if isinstance(operand, Scalar) and not isinstance(operand.value, HostExpr):
        return rounded(operand.value, operand.meaning)
    return None


def is_scalar_type(dtype: DType) -> bool:
    """Whether a kernel's own C++ can make a value of this dtype on every chip."""
    return dtype in (HALF, FLOAT) or (dtype.is_integer and dtype.bits >= 8)


def integer_type(kind: str, bits: int) -> DType:
    return DTYPES[f"{kind}{bits}"]


@lru_cache(maxsize=4096)
def cast_path(
    chip: Chip, source: DType, target: DType, kept: tuple[DType, ...], rounding: str = ""
) -> CastPath | None:
    """The fewest Casts whose intermediate dtypes each hold one of the `kept` dtypes.

    The last Cast rounds as asked; with no `rounding`, any will do.
    """
    paths: dict[DType, CastPath] = {source: ()}
    pending = deque([source])
    while pending and target not in paths:
        start = pending.popleft()
        for end, modes in _casts(chip).get(start, ()):
            is_stop = end is not DOUBLE and any(holds(end, dtype) for dtype in kept)
            mode = _mode(modes, rounding if end is target else "")
            if mode and end not in paths and (end is target or is_stop):
                paths[end] = (*paths[start], (end, mode))
                pending.append(end)
    return paths.get(target)


@lru_cache(maxsize=16)
def _casts(chip: Chip) -> dict[DType, list[tuple[DType, tuple[str, ...]]]]:
    """The chip's conversions by source, to the narrowest results first."""
    casts: dict[DType, list[tuple[DType, tuple[str, ...]]]] = {}
    for (source, target), modes in sorted(chip.conversions.items(), key=lambda it: it[0][1].bits):
        casts.setdefault(source, []).append((target, modes))
    return casts


def _mode(modes: tuple[str, ...], rounding: str) -> str:
    """CAST_NONE rounds as CAST_RINT does."""
    wanted = {"": ("none", "rint", *modes), "rint": ("rint", "none")}.get(rounding, (rounding,))
    return next((mode for mode in wanted if mode in modes), "")
