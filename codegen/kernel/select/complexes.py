"""Functions of complex numbers that a chip has no call for, from their real and imaginary parts."""

from opsmith.codegen.kernel.select.expansions import Expansion, Halves

_ONE = "a, b = widen(low), widen(high)\n"
_TWO = "a, b, c, d = widen(low1), widen(high1), widen(low2), widen(high2)\n"
_JOINED = "\ncast(re, {0}.dtype), cast(im, {0}.dtype)"

# Smith's method: the smaller part of the divisor is scaled by the larger, so no square overflows.
_QUOTIENT = """
is_flat, is_zero = abs(c) >= abs(d), (c == 0) & (d == 0)
large, small = where(is_flat, c, d), where(is_flat, d, c)
p, q = where(is_flat, a, b), where(is_flat, b, a)
ratio = where(is_zero, 0, small / large)
scale = 1 / where(is_zero, 0, large + small * ratio)
re, im = (p + q * ratio) * scale, where(is_flat, q - p * ratio, p * ratio - q) * scale"""
# The larger part comes from a sum that cannot cancel.
_ROOT = """
large = sqrt(hypot(a, b) * 0.5 + abs(a) * 0.5)
small = where(large == 0, 0, abs(b) * 0.5 / large)
re, im = where(a < 0, small, large), copysign(where(a < 0, large, small), b)"""
_ORDERED = """
stays = isnan(x1) | ~isnan(x2) & ((low1 {0} low2) | (low1 == low2) & (high1 {0}= high2))
where(stays, low1, low2), where(stays, high1, high2)
"""

_OF_TWO = {
    "add": "re, im = a + c, b + d",
    "subtract": "re, im = a - c, b - d",
    "multiply": "re, im = a * c - b * d, a * d + b * c",
    "divide": _QUOTIENT,
}
_OF_ONE = {
    "sign": "size = where((a == 0) & (b == 0), 1, hypot(a, b))\nre, im = a / size, b / size",
    "sqrt": _ROOT,
    "exp": "re, im = exp(a) * cos(b), where(b == 0, b, exp(a) * sin(b))",
    "log": "re, im = log(hypot(a, b)), arctan2(b, a)",
    "sin": "re, im = sin(a) * cosh(b), cos(a) * sinh(b)",
    "cos": "re, im = cos(a) * cosh(b), -sin(a) * sinh(b)",
    "sinh": "re, im = sinh(a) * cos(b), cosh(a) * sin(b)",
    "cosh": "re, im = cosh(a) * cos(b), sinh(a) * sin(b)",
}
_OF_WHOLES = {
    "rsqrt": "cast(1 / sqrt(widen(x)), x.dtype)",
    "exp2": "cast(exp(widen(x) * log(2)), x.dtype)",
    "log2": "cast(log(widen(x)) * (1 / log(2)), x.dtype)",
    "log10": "cast(log(widen(x)) * (1 / log(10)), x.dtype)",
    "power": "raised = cast(exp(log(widen(x1)) * widen(x2)), x1.dtype)\n"
    "where(x2 == 0, 1, where((x1 == 0) & (real(x2) > 0), 0, raised))",
}

EXPANSIONS: dict[str, Expansion] = {
    **{name: Halves(_TWO + it + _JOINED.format("low1")) for name, it in _OF_TWO.items()},
    **{name: Halves(_ONE + it + _JOINED.format("low")) for name, it in _OF_ONE.items()},
    **_OF_WHOLES,
    # Only put_along_axis orders them, by their real parts first.
    "maximum": Halves(_ORDERED.format(">")),
    "minimum": Halves(_ORDERED.format("<")),
}
