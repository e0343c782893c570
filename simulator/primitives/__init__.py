"""The language's functions on storage arrays, with a chip's rounding, overflow and flushing.

The kernel machine has a twin of each in runtime/machine/lanes.cpp, which gives the same bits.
"""

from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np

from opsmith.registry.chips.cast_routes import saturates
from opsmith.registry.chips.model import Chip
from opsmith.registry.compute import PRIMITIVES
from opsmith.registry.compute.primitive import Primitive, widened
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.simulator.numerics import Array, conversion, convert_array
from opsmith.simulator.primitives.subnormals import flushing

Kernel = Callable[..., Array]

# In float32 these differ by a few ulp between numpy, the C library and processors.
_TRANSCENDENTALS = frozenset(
    {"exp", "log", "log2", "log10", "power", "hypot", "erf", "erfc", "gammaln", "digamma"}
    | {
        f"{arc}{name}{h}"
        for arc in ("", "arc")
        for name in ("sin", "cos", "tan")
        for h in ("", "h")
    }
)


def elementwise(name: str, dtype: DType, chip: Chip, *arrays: Array) -> Array:
    """One elementwise primitive (add, exp, less) on storage arrays of `dtype`, which broadcast."""
    with np.errstate(all="ignore"):
        return np.asarray(kernel(name, dtype, chip)(*map(np.asarray, arrays)))


def constant(numbers: Any, dtype: DType) -> Array:
    """Plain numbers as storage of `dtype`, rounded once."""
    array = np.asarray(numbers)
    if array.dtype == object:  # it has an integer below int64's least
        wraps = dtype.is_integer and all(isinstance(it, int) for it in array.flat)
        array = np.asarray(array % 2**64, np.uint64) if wraps else array.astype(np.float64)
    return convert_array(array, DTYPES[array.dtype.name], dtype)


@lru_cache(maxsize=1024)
def kernel(name: str, dtype: DType, chip: Chip) -> Kernel:
    """A primitive for operands of `dtype`. An elementwise one also takes `out`.

    numpy's floating-point warnings are the caller's to silence.
    """
    primitive = PRIMITIVES[name]
    function = _load(primitive.function)
    if name in _TRANSCENDENTALS and widened(dtype) is DTYPES["float32"]:
        function = _rounded_once(function)
    if not primitive.moves and _arithmetic_dtype(dtype) is not dtype:
        function = _in_wider_dtype(function, primitive, dtype, chip)
    elif primitive.elementwise and not _takes_out(function):
        function = _with_out(function)
    if primitive.flushes and chip.flushes_subnormals:
        return flushing(function, dtype, primitive.flushes)
    return function


def _load(path: str) -> Kernel:
    module, _, name = path.rpartition(".")
    if module.partition(".")[0] not in ("numpy", "scipy"):
        module = f"{__name__}.{module}"
    function: Kernel = getattr(import_module(module), name)
    return function


def _rounded_once(function: Kernel) -> Kernel:
    """A float32 function that is computed in float64, and so is the same everywhere."""

    def run(*arrays: Array, out: Array | None = None) -> Array:
        wide = np.asarray(function(*(np.asarray(array, np.float64) for array in arrays)))
        if out is None:
            return wide.astype(np.float32)
        out[...] = wide
        return out

    return run


def _arithmetic_dtype(dtype: DType) -> DType:
    return DTYPES[f"{dtype.kind}8"] if dtype.is_integer and dtype.bits < 8 else widened(dtype)


def _in_wider_dtype(function: Kernel, primitive: Primitive, dtype: DType, chip: Chip) -> Kernel:
    wide = _arithmetic_dtype(dtype)
    widen = conversion(dtype, wide)
    result = primitive.result or (lambda same: same)
    clamps = saturates(chip, result(dtype))
    narrow = conversion(result(wide), result(dtype), None, clamps, clamps)
    shares_dtype = [param.kind == "tensor" for param in primitive.params]

    def run(*args: Any, out: Array | None = None) -> Array:
        pairs = zip(args, shares_dtype, strict=True)
        wide_args = [widen(np.asarray(a)) if shares and a is not None else a for a, shares in pairs]
        return narrow(np.asarray(function(*wide_args)), out)

    return run


def _takes_out(function: Kernel) -> bool:
    keywords = getattr(function, "__kwdefaults__", None) or {}
    return isinstance(function, np.ufunc) or "out" in keywords


def _with_out(function: Kernel) -> Kernel:
    def run(*arrays: Array, out: Array | None = None) -> Array:
        if out is None:
            return function(*arrays)
        out[...] = function(*arrays)
        return out

    return run
