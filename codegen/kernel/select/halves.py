"""Values that are computed as two halves: complex numbers, and 64-bit integers on older chips.

A formula sees each operand's halves, as `low1` and `high1` for `x1`, or `low` and `high` for `x`.
They are uint32 words, or the real and imaginary parts. A pair as its result is joined again.
"""

from opsmith.codegen.kernel.select.expansions import Halves

_LESS = """
a, b = view(high{0}, word), view(high{1}, word)
less = (a < b) | (a == b) & (low{0} < low{1})
"""
_BITWISE = {
    "bitwise_and": "low1 & low2, high1 & high2",
    "bitwise_or": "low1 | low2, high1 | high2",
    "invert": "~low, ~high",
}
_COMMON = {
    "equal": "(low1 == low2) & (high1 == high2)",
    "not_equal": "(low1 != low2) | (high1 != high2)",
    "where": "where(condition, low1, low2), where(condition, high1, high2)",
}
_WORDS = _COMMON | {
    "add": "total = low1 + low2\ntotal, high1 + high2 + cast(total < low1, uint32)",
    "subtract": "low1 - low2, high1 - high2 - cast(low1 < low2, uint32)",
    "negative": "0 - low, 0 - high - cast(low != 0, uint32)",
    # Mul gives only the low word of a product, so the high one is built from 16-bit digits.
    "multiply": """
a0, a1, b0, b1 = low1 & 65535, low1 >> 16, low2 & 65535, low2 >> 16
middle = a1 * b0 + (a0 * b0 >> 16)
carried = a1 * b1 + (middle >> 16) + (a0 * b1 + (middle & 65535) >> 16)
low1 * low2, carried + low1 * high2 + high1 * low2
""",
    "less": _LESS.format(1, 2) + "less",
    "greater": _LESS.format(2, 1) + "less",
    "greater_equal": _LESS.format(1, 2) + "~less",
    "less_equal": _LESS.format(2, 1) + "~less",
    "maximum": "where(x1 < x2, x2, x1)",
    "minimum": "where(x1 < x2, x1, x2)",
}
_CONSTANT_SHIFTS = {
    ("left_shift", False): "low1 << {0}, high1 << {0} | low1 >> 32 - {0}",
    ("left_shift", True): "full_like(low1, 0), low1 << {0} - 32",
    ("right_shift", False): "low1 >> {0} | high1 << 32 - {0}, view(high1, word) >> {0}",
    ("right_shift", True): "view(high1, word) >> {0} - 32, view(high1, word) >> 32",
}

_COMPLEX = _COMMON | {
    "real": "low",
    "imag": "high",
    "conj": "low, -high",
    "negative": "-low, -high",
    "abs": "hypot(low, high)",
    "isnan": "isnan(low) | isnan(high)",
    "isinf": "isinf(low) | isinf(high)",
    "isfinite": "isfinite(low) & isfinite(high)",
}


def of_words(name: str, second: int | None, is_split: bool) -> Halves | None:
    """`second` is the second operand, if a constant; `is_split`, whether one is in halves now."""
    if name in ("left_shift", "right_shift") and second is not None and 0 < second < 64:
        return Halves(_CONSTANT_SHIFTS[name, second >= 32].format(second))
    if name in _BITWISE and is_split:
        return Halves(_BITWISE[name])
    if name == "less" and second == 0:
        return Halves("view(high1, word) < 0")
    return Halves(_WORDS[name]) if name in _WORDS else None


def of_complex(name: str) -> Halves | None:
    return Halves(_COMPLEX[name]) if name in _COMPLEX else None
