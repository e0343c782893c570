"""Elementwise functions that numpy lacks, or defines otherwise."""

import math
from contextlib import suppress

import numpy as np

from opsmith.simulator.numerics import Array


def rsqrt(x: Array, *, out: Array | None = None) -> Array:
    return np.asarray(np.reciprocal(np.sqrt(x), out=out))


def maximum(a: Array, b: Array, *, out: Array | None = None) -> Array:
    return np.asarray(np.maximum(_spread(a, b), _spread(b, a), out=out))


def minimum(a: Array, b: Array, *, out: Array | None = None) -> Array:
    return np.asarray(np.minimum(_spread(a, b), _spread(b, a), out=out))


def _spread(x: Array, other: Array) -> Array:
    """numpy vectorises maximum and minimum only between whole arrays."""
    return np.full(other.shape, x) if not x.ndim and other.size > 512 else x


def trunc_divide(a: Array, b: Array) -> Array:
    return np.asarray(np.trunc(a / b) if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b)


def power(base: Array, exponent: Array) -> Array:
    if base.dtype.kind == "f":
        return _float_power(base, exponent)
    if base.dtype.kind != "i":
        return np.asarray(np.power(base, exponent))
    # numpy refuses negative powers of integers. Only 1 and -1 have whole ones.
    negative = exponent < 0
    powers = np.power(base, np.where(negative, exponent & 1, exponent))
    return np.where(negative & (np.abs(base) != 1), 0, powers)


def _float_power(base: Array, exponent: Array) -> Array:
    """C's `pow`, whatever the shapes.

    For a broadcast exponent numpy takes shortcuts, and its square root differs at -0 and -inf.
    """
    shape = np.broadcast_shapes(base.shape, exponent.shape)
    if exponent.size == 1 and exponent.item() == 2:
        return np.asarray(base * base).reshape(shape)
    # numpy treats a single element as broadcast, so there is always a spare one.
    operands = np.ones((2, math.prod(shape) + 1), base.dtype)
    for row, operand in zip(operands, (base, exponent), strict=True):
        row[:-1].reshape(shape)[...] = operand
    return np.asarray(np.power(*operands)[:-1]).reshape(shape)


def fma(a: Array, b: Array, c: Array) -> Array:
    """`a * b + c` with one rounding. In float64, the product is rounded too."""
    if a.dtype == np.float64:
        return np.asarray(a * b + c)
    if b.ndim == 0 and abs(math.frexp(b)[0]) == 0.5:  # a power of two, so the product is exact
        with suppress(FloatingPointError), np.errstate(over="raise", under="raise"):
            return np.asarray(a * b + c)
    total = np.empty(np.broadcast_shapes(a.shape, b.shape, c.shape))
    total[...] = a
    total *= b  # exact
    total += c
    # Only an inexact sum that lands on a float32 tie could round wrongly the second time, and the
    # low bits of a tie are clear.
    low_bits = total.view(np.uint64).astype(np.uint32)
    low_bits <<= 4
    if not low_bits.all():
        product, addend = a.astype(np.float64) * b, c.astype(np.float64)
        inexact = (total - product != addend) | (total - addend != product)
        if (suspect := inexact & (low_bits == 0)).any():
            kept = total - product
            lost = (product - (total - kept)) + (addend - kept)
            nudged = np.nextafter(total, np.copysign(np.inf, lost))
            total = np.where(suspect & (np.abs(lost) > 0), nudged, total)
    return total.astype(np.float32)


def make_complex(real: Array, imaginary: Array) -> Array:
    shape = np.broadcast_shapes(real.shape, imaginary.shape)
    result = np.empty(shape, np.result_type(real, np.complex64))
    result.real, result.imag = real, imaginary
    return result
