"""Elementwise functions that numpy lacks, or defines otherwise."""

import numpy as np

from opsmith.simulator.numerics import Array


def rsqrt(x: Array) -> Array:
    return np.asarray(np.reciprocal(np.sqrt(x)))


def trunc_divide(a: Array, b: Array) -> Array:
    return np.asarray(np.trunc(a / b) if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b)


def power(base: Array, exponent: Array) -> Array:
    if base.dtype.kind != "i":
        return np.asarray(np.power(base, exponent))
    # numpy refuses negative powers of integers. Only 1 and -1 have whole ones.
    negative = exponent < 0
    powers = np.power(base, np.where(negative, exponent & 1, exponent))
    return np.where(negative & (np.abs(base) != 1), 0, powers)


def fma(a: Array, b: Array, c: Array) -> Array:
    """`a * b + c` with one rounding. In float64, the product is rounded too."""
    if a.dtype == np.float64:
        return np.asarray(a * b + c)
    product = np.multiply(a, b, dtype=np.float64)  # exact
    total = np.asarray(product + c)
    # Only a sum that lands on a float32 tie could round wrongly the second time. Such a sum has
    # its low bits clear, and is moved one step toward what the addition lost.
    suspect = total.view(np.uint64) & (1 << 28) - 1 == 0
    if suspect.any():
        addend = total - product
        lost = (product - (total - addend)) + (c - addend)
        nudged = np.nextafter(total, np.copysign(np.inf, lost))
        total = np.where(suspect & (np.abs(lost) > 0), nudged, total)
    return total.astype(np.float32)


def make_complex(real: Array, imaginary: Array) -> Array:
    shape = np.broadcast_shapes(real.shape, imaginary.shape)
    result = np.empty(shape, np.result_type(real, np.complex64))
    result.real, result.imag = real, imaginary
    return result
