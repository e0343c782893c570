"""Seeded values for a case's inputs."""

import math
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import integer_range, largest_finite, part_dtype
from opsmith.registry.datatypes.formats import UNBLOCKED
from opsmith.registry.datatypes.layout_shapes import BLOCKINGS
from opsmith.simulator.numerics import Array
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import plain_values
from opsmith.simulator.testing.case import Case, CaseTensor, map_tensors


def _limits(dtype: DType) -> list[float]:
    if dtype.is_integer:
        low, high = integer_range(dtype)
        return [low, high, low + 1, high - 1, 0, 1]
    return [largest_finite(dtype), -largest_finite(dtype), 0.0, -0.0, 1.0]


def _ties(dtype: DType) -> list[float]:
    halves = [0.5, 1.5, 2.5, 3.5, 0.25, 0.75]
    midpoints = [1 + odd * 2.0**-bits for bits in (3, 4, 8, 11) for odd in (1, 3)]
    return [sign * value for value in halves + midpoints for sign in (1, -1)]


def _subnormals(dtype: DType) -> list[float]:
    smallest = plain_values(Tensor.from_bits([1, 2, 3, 7], dtype)).tolist()
    return [*smallest, *(-value for value in smallest), 0.0, 1.0]


def _magnitudes(dtype: DType) -> list[float]:
    """From where `1 + x` loses x to where `1 + exp(-x)` is 1."""
    sizes = [*(1.37 * 2.0**power for power in range(-30, 3)), 7.3, 9.1, 13.3, 17.9, 23.1]
    return [sign * size for size in sizes for sign in (1, -1)]


# The values of each kind of special case. Only `limits` applies to integers.
SPECIALS: dict[str, Callable[[DType], Sequence[float]]] = {
    "nan": lambda dtype: [math.nan, 1.0, 0.0, -1.0],
    "infinities": lambda dtype: [math.inf, -math.inf, 0.0, 1.0, -1.0],
    "ties": _ties,
    "subnormals": _subnormals,
    "magnitudes": _magnitudes,
    "limits": _limits,
}


def case_seed(case: Case, seed: int) -> list[int]:
    """A case's values depend on its name, so they are the same alone and in any run."""
    return [seed, zlib.crc32(case.name.encode(errors="replace"))]


def make_inputs(case: Case, seed: int) -> list[Any]:
    random = np.random.default_rng(case_seed(case, seed))
    return map_tensors(lambda spec: make_tensor(spec, random), case.inputs)


def make_tensor(spec: CaseTensor, random: np.random.Generator) -> Tensor:
    is_cut = spec.format in BLOCKINGS and spec.origin_shape is not None
    shape = spec.origin_shape if is_cut and spec.origin_shape is not None else spec.shape
    storage = _elements(spec, math.prod(shape), random).storage.reshape(shape)
    if is_cut:
        plain = Tensor(storage, spec.dtype, spec.origin_format)
        return plain.to_format(spec.format, c0=spec.shape[-1] if spec.shape else None)
    if spec.format in UNBLOCKED:
        return Tensor(storage, spec.dtype, spec.format)
    return Tensor(storage, spec.dtype, spec.format, spec.origin_shape, spec.origin_format)


def _elements(spec: CaseTensor, count: int, random: np.random.Generator) -> Tensor:
    dtype = spec.dtype
    if dtype.kind == "opaque":
        raise InputError(f"{dtype} is not simulated")
    if spec.values is not None:
        return convert(np.array(spec.values), dtype)
    if dtype.kind == "complex":
        real, imaginary = (_floats(spec, part_dtype(dtype), count, random) for _ in range(2))
        parts = np.stack([real, imaginary], axis=-1)
        return convert(parts.view(np.complex128)[:, 0], dtype)
    if dtype.is_float:
        return convert(_floats(spec, dtype, count, random), dtype)
    return convert(_integers(spec, count, random), dtype)


def _floats(spec: CaseTensor, dtype: DType, count: int, random: np.random.Generator) -> Array:
    if spec.special:
        return random.choice(np.array(SPECIALS[spec.special](dtype), float), count)
    bounds = [spec.low, spec.high]
    if not any(map(math.isfinite, bounds)) and not spec.low < spec.high:
        return random.choice(np.array(bounds, float), count)
    largest = largest_finite(dtype)
    low, high = (0.0 if math.isnan(it) else min(max(it, -largest), largest) for it in bounds)
    if dtype is DTYPES["float8_e8m0"]:  # it has no sign and no zero
        low, high = max(low, 2.0**-6), max(high, 2.0**-6)
    share = random.random(count)
    values = np.full(count, float(low)) if low == high else low * (1 - share) + high * share
    return _with(values, [*spec.extras, *(it for it in bounds if not math.isfinite(it))], random)


def _integers(spec: CaseTensor, count: int, random: np.random.Generator) -> Array:
    lowest, highest = integer_range(spec.dtype) if spec.dtype.is_integer else (0, 1)
    wide = np.int64 if lowest else np.uint64

    def clamped(value: float) -> int:
        return 0 if value != value else int(min(max(value, lowest), highest))

    if spec.special == "limits" and spec.dtype.is_integer:
        edges = [clamped(it) for it in _limits(spec.dtype) if it or not spec.is_divisor]
        return random.choice(np.array(edges, wide), count)
    low, high = sorted(map(clamped, (spec.low, spec.high)))
    values = random.integers(low, high, count, wide, endpoint=True)
    if spec.is_divisor:
        values[values == 0] = 1
    axis = spec.distinct_axis
    if axis is not None and 0 < spec.shape[axis] <= high - low + 1:
        # Each line is one shuffled run of the range, from a start of its own.
        starts = np.take(values.reshape(spec.shape), [0], axis)
        steps = random.permutation(high - low + 1)[: spec.shape[axis]].astype(wide)
        lines = np.moveaxis(np.moveaxis(starts, axis, -1) + steps, -1, axis)
        values = (low + lines % (high - low + 1)).ravel()
    return _with(values, [clamped(it) for it in spec.extras if math.isfinite(it)], random)


def _with(values: Array, wanted: Sequence[float], random: np.random.Generator) -> Array:
    count = min(len(wanted), values.size)
    if count:
        values[random.choice(values.size, count, replace=False)] = wanted[:count]
    return values
