"""What each lane-by-lane call computes, in terms of the primitives that Device.run uses."""

from collections.abc import Callable

import numpy as np

from opsmith.registry.chips.cast_routes import saturates
from opsmith.registry.chips.model import Chip
from opsmith.registry.compute.primitive import widened
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.simulator.numerics import Array, chip_conversion, conversion, round_to_whole
from opsmith.simulator.numerics.storage import code_dtype
from opsmith.simulator.primitives import Kernel, constant, kernel

# Calls that are one primitive. A scalar, if there is one, is the last operand.
_PRIMITIVES = {
    "abs": "Abs",
    "add": "Add Adds",
    "arccos": "Acos",
    "arccosh": "Acosh",
    "arcsin": "Asin",
    "arcsinh": "Asinh",
    "arctan": "Atan",
    "arctanh": "Atanh",
    "ceil": "Ceil",
    "cos": "Cos",
    "cosh": "Cosh",
    "digamma": "Digamma",
    "divide": "Div Divs",
    "erf": "Erf",
    "erfc": "Erfc",
    "exp": "Exp",
    "floor": "Floor",
    "fmod": "Fmod",
    "gammaln": "Lgamma",
    "hypot": "Hypot",
    "left_shift": "ShiftLeft",
    "log": "Ln Log",
    "log10": "Log10",
    "log2": "Log2",
    "maximum": "Max Maxs ClampMin",
    "minimum": "Min Mins ClampMax",
    "multiply": "Mul Muls",
    "negative": "Neg",
    "power": "Power",
    "reciprocal": "Reciprocal",
    "right_shift": "ShiftRight",
    "rint": "Rint Round",
    "rsqrt": "Rsqrt",
    "sign": "Sign",
    "sin": "Sin",
    "sinh": "Sinh",
    "sqrt": "Sqrt",
    "subtract": "Sub Subs",
    "tan": "Tan",
    "tanh": "Tanh",
    "trunc": "Trunc",
}
PRIMITIVE_OF = {call: name for name, calls in _PRIMITIVES.items() for call in calls.split()}
# These work on the codes, whatever the dtype.
BITWISE: dict[str, np.ufunc] = {
    "And": np.bitwise_and,
    "Ands": np.bitwise_and,
    "Or": np.bitwise_or,
    "Ors": np.bitwise_or,
    "Xor": np.bitwise_xor,
    "Not": np.invert,
    "Copy": np.positive,
    "Duplicate": np.positive,
}
# Formulas on float32 or wider, rounded once. The chip's own approximations are not documented.
_FORMULAS: dict[str, Callable[..., Array]] = {
    "AddRelu": lambda a, b: np.maximum(a + b, 0),
    "SubRelu": lambda a, b: np.maximum(a - b, 0),
    "Relu": lambda x: np.maximum(x, 0),
    "LeakyRelu": lambda x, slope: np.where(x < 0, x * slope, x),
    "Frac": lambda x: x - np.trunc(x),
    "Sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "Silu": lambda x: x / (1 + np.exp(-x)),
    "Swish": lambda x, beta: x / (1 + np.exp(-beta * x)),
    "Gelu": lambda x: x / (1 + np.exp(-1.5957691 * (x + 0.044715 * x**3))),
}
WITH_SCALAR = {"Adds", "Subs", "Muls", "Divs", "Maxs", "Mins", "Ands", "Ors", "Axpy", "Duplicate"}
WITH_SCALAR |= {"ShiftLeft", "ShiftRight", "LeakyRelu", "ClampMax", "ClampMin", "Swish"}
WITH_SCALAR |= {"CompareScalar", "Cast"}
COMPARISONS = ("less", "greater", "equal", "less_equal", "greater_equal", "not_equal")  # CMPMODE


def lane_function(name: str, target: DType, source: DType, chip: Chip) -> Kernel:
    """Takes the sources, then the scalar, then dst if the call reads it, and `out`."""
    if name in ("Div", "Divs") and source.is_integer:
        return kernel("trunc_divide", source, chip)
    if name in PRIMITIVE_OF:
        return kernel(PRIMITIVE_OF[name], source, chip)
    if name in BITWISE:
        return on_codes(BITWISE[name], source)
    if name in _FORMULAS:
        return _rounded_once(_FORMULAS[name], source, chip)
    fused = kernel("fma", target, chip) if target.is_float else storing(lambda a, b, c: a * b + c)
    if name == "FusedMulAdd":
        return lambda a, b, dst, out=None: fused(a, dst, b, out=out)
    if target is source:  # Axpy or MulAddDst
        return fused
    widen = conversion(source, target)
    return lambda a, b, dst, out=None: fused(widen(a), widen(b), dst, out=out)


def cast_function(source: DType, target: DType, mode: str, chip: Chip) -> Kernel:
    """Takes the source, SetDeqScale's scale, and `out`."""
    rounding = "rint" if mode == "none" and target.is_integer else None if mode == "none" else mode
    clamps = saturates(chip, target)
    if chip.conversions.get((source, target)) == ():
        narrow = conversion(DTYPES["float64"], target, None, clamps, clamps)
        return lambda x, scale, out=None: narrow(x * scale.astype(np.float64), out)
    if source is target and source.is_float:
        zero = constant(0, widened(source))  # adding it turns -0 into +0
        whole = _rounded_once(lambda x: round_to_whole(x, rounding or "rint") + zero, source, chip)
        return lambda x, scale, out=None: whole(x, out=out)
    if target.is_float and source is DTYPES["float64"]:
        plan = chip_conversion(source, target, chip)  # emulated, with its known faults
    else:
        plan = conversion(source, target, rounding, clamps or target.is_integer, clamps)
    return lambda x, scale, out=None: plan(x, out)


def on_codes(function: Callable[..., Array], dtype: DType) -> Kernel:
    code = code_dtype(dtype)
    return storing(
        lambda *arrays: function(*(it.view(code) for it in arrays)).view(arrays[-1].dtype)
    )


def storing(function: Callable[..., Array]) -> Kernel:
    """Gives a function the `out` of a ufunc."""

    def run(*arrays: Array, out: Array | None = None) -> Array:
        result = function(*arrays)
        if out is not None:
            out[...] = result
        return result

    return run


def _rounded_once(formula: Callable[..., Array], dtype: DType, chip: Chip) -> Kernel:
    wide, clamps = widened(dtype), saturates(chip, dtype)
    if wide is dtype:
        return storing(formula)
    widen, narrow = conversion(dtype, wide), conversion(wide, dtype, None, clamps, clamps)
    return lambda *arrays, out=None: narrow(formula(*map(widen, arrays)), out)
