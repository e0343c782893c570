"""One value's way through a chip's Cast, step by step."""

import math
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from opsmith.registry.chips.cast_routes import CastStep, cast_route
from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.float_formats import FLOAT_FORMATS, holds, integer_range, part_dtype
from opsmith.simulator.numerics.exact import apply_step
from opsmith.simulator.numerics.storage import numpy_dtype
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor

_METHODS = {
    "reinterpret": "the same bits",
    "emulated": "integer emulation",
    "exponent": "the exponent field",
}


def read_value(text: str, dtype: DType) -> Tensor:
    """A tensor of one element, from a number or from its bits (0x3C00, 0b0110)."""
    word = text.strip().lower()
    try:
        if word.startswith(("0x", "0b")) and dtype.bits <= 64:
            return _from_code(int(word, 0), dtype)
        if dtype.kind == "complex":
            return convert([complex(word)], dtype)
        if dtype.is_float:
            return convert([float(word) if dtype.bits == 64 else _odd_float(word)], dtype)
        number = int({"false": "0", "true": "1"}.get(word, word))
    except (ValueError, ArithmeticError):
        raise InputError(
            f"'{text[:60]}' is not a value of {dtype}; write a number, or bits as in 0x1"
        ) from None
    low, high = integer_range(dtype)
    if not low <= number <= high:
        raise InputError(f"{number} is outside {dtype}, which holds {low} to {high}")
    return _from_code(number % 2**dtype.bits, dtype)


def _from_code(code: int, dtype: DType) -> Tensor:
    if code >> dtype.bits:
        raise InputError(f"{code:#x} has more than the {dtype.bits} bits of {dtype}")
    return Tensor.from_bits([code], dtype)


def _odd_float(word: str) -> float:
    """The decimal rounded to odd, so that narrowing it further is still a single rounding."""
    nearest, exact = float(word), Decimal(word)
    if not math.isfinite(nearest) or exact == nearest or np.float64(nearest).view(np.uint64) % 2:
        return nearest
    return math.nextafter(nearest, math.inf if exact > nearest else -math.inf)


def explain(x: Tensor, target: DType, chip: Chip) -> Iterator[str]:
    """Lines that show each step's value and bits, then how `astype` compares."""
    rows = [(x.dtype.name, _value(x), _bits(x), "")]
    y = x
    for step in cast_route(chip, x.dtype, target):
        y = Tensor(apply_step(step, y.storage), step.target)
        rows.append((y.dtype.name, _value(y), _bits(y), _describe(step)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
    peer, theirs = _astype(x, target)
    if _value(theirs) == _value(y):
        yield f"{peer} gives the same."
    else:
        yield f"{peer} would differ: it gives {_value(theirs)} ({_bits(theirs)})."


def _astype(x: Tensor, target: DType) -> tuple[str, Tensor]:
    peer_type = numpy_dtype(target)
    if peer_type is None:
        return "astype, which rounds once,", convert(x, target)
    values = np.asarray(x if target.kind in ("complex", "bool") else _real_part(x))
    if not np.can_cast(values.dtype, peer_type, "unsafe"):
        values = np.asarray(
            convert(values, "complex64" if x.dtype.kind == "complex" else "float32")
        )
    with np.errstate(all="ignore"):
        return "astype", Tensor(values.astype(peer_type))


def _real_part(x: Tensor) -> Tensor:
    return convert(x, part_dtype(x.dtype))


def _describe(step: CastStep) -> str:
    source, target = part_dtype(step.source), part_dtype(step.target)
    if step.method != "convert":
        return _METHODS[step.method]
    if target.kind == "bool":
        return "true unless zero"
    words = ["the real part"] if source is not step.source and target is step.target else []
    if not holds(target, source) and (source.is_float or target.is_float):
        words.append(step.rounding)
    if step.saturate or (target.is_float and FLOAT_FORMATS[target].nan is None):
        words.append("saturating")
    elif target.is_integer and not holds(target, source):
        words.append("the low bits")
    return ", ".join(words) or "exact"


def _value(x: Tensor) -> str:
    widest = {"float": "float64", "complex": "complex128", "int": "int64"}
    return str(np.asarray(convert(x, widest.get(x.dtype.kind, "uint64"))).item())


def _bits(x: Tensor) -> str:
    return f"0x{int.from_bytes(x.tobytes(), 'little'):0{math.ceil(x.dtype.bits / 4)}X}"
