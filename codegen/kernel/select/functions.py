"""Mathematical functions of float32, in the compute language.

The vendor's high-level calls lose accuracy or are undefined for some arguments. The guards here
give a call only what it computes to 2^-10 or better, and answer the rest another way. Inside a
function's own formula, its name means the chip's call.
"""

from opsmith.codegen.kernel.select.expansions import Expansion, Loop
from opsmith.codegen.kernel.select.vectors import FLOAT, VectorUnit


def _near_zero(name: str, least: str) -> str:
    """For an odd function whose nearest float32 is x itself when |x| is under `least`."""
    return f"usable = abs(x) >= {least}\nwhere(usable, {name}(where(usable, x, 1)), x)"


def _when_finite(name: str) -> str:
    return f"usable = abs(x) < inf\nwhere(usable, {name}(where(usable, x, 0)), nan)"


# Ln would read a subnormal as zero on a chip that flushes them.
_LOGARITHM = """
tiny = x < 2.0**-126
scaled = {0}(where(tiny, x * 2.0**69 * 2.0**69, x) if flushes else x)
result = where(tiny, scaled - {0}(2.0**138), scaled) if flushes else scaled
"""
_GUARDS = {
    **{name: _when_finite(name) for name in ("sin", "cos", "tan")},
    # These subtract two numbers near 1, or square their argument.
    "tanh": _near_zero("tanh", "2.0**-12"),
    "arctan": _near_zero("arctan", "2.0**-12"),
    "sinh": """
size = abs(x)
copysign(where(size >= 4e-4, sinh(where(size >= 4e-4, size, 1)), size), x)
""",
    "cosh": "cosh(abs(x))",  # it divides by exp(x), which may be flushed
    "arcsin": """
usable = (abs(x) >= 4e-4) & (abs(x) <= 1)
where(usable, arcsin(where(usable, x, 1)), where(abs(x) <= 1, x, nan))
""",
    "arccos": "usable = abs(x) <= 1\nwhere(usable, arccos(where(usable, x, 0)), nan)",
    "arcsinh": """
usable = (abs(x) >= 4e-4) & (abs(x) <= 65504)
far = copysign(log(abs(x)) + log(2), x)
where(usable, arcsinh(where(usable, x, 1)), where(abs(x) > 1, far, x))
""",
    "arccosh": """
usable = (x >= 1) & (x <= 65504)
where(usable, arccosh(where(usable, x, 2)), where(x > 1, log(x) + log(2), nan))
""",
    "arctanh": """
usable = (abs(x) > 0.001) & (abs(x) < 0.99)
rest = where(abs(x) < 0.5, x * x * (1 / 3) * x + x, log((1 + x) / (1 - x)) * 0.5)
where(usable, arctanh(where(usable, x, 0.5)), rest)
""",
    # Ln(x) / ln 2 is not 13 at 8192, and floor(log2(x)) is common.
    "log2": _LOGARITHM.format("log2")
    + "where(view(x, int32) & 0x7FFFFF != 0, result, rint(result))",
    "log10": _LOGARITHM.format("log10") + "result",
}

# No call gives these. docs/lowering.md states their errors.
_APPROXIMATIONS = {
    # The quotient makes up for what 1 + x rounds away.
    "log1p": """
held = minimum(x, 2.0**30)
seen = (held + 1) - 1
where(seen != 0, log(x + 1) * where(x > -1, held / seen, 1), x)
""",
    "expm1": """
grown = exp(x)
near = where(grown != 1, (grown - 1) * (x / log(grown)), x)
where(abs(x) < 1, near, grown - 1)
""",
    # Exact at whole numbers. The power comes in two factors, so that each is a normal number.
    "exp2": """
held = clip(x, -152, 129)
whole = rint(held)
first = floor(whole * 0.5)
a = view(convert((first + 127) * 2.0**23, int32, 'rint', True), float32)
b = view(convert((whole - first + 127) * 2.0**23, int32, 'rint', True), float32)
exp((held - whole) * log(2)) * a * b
""",
    "cbrt": """
tiny = abs(x) < 2.0**-100
size = abs(x) * where(tiny, 2.0**48, 1)
guess = exp(log(size) * (1 / 3))
root = (guess + (size / (guess * guess) - guess) * (1 / 3)) * where(tiny, 2.0**-16, 1)
where((size > 0) & (size < inf), copysign(root, x), x)
""",
    "hypot": """
big, small = maximum(abs(x1), abs(x2)), minimum(abs(x1), abs(x2))
ratio = where(big > 0, small / big, 0)
where((abs(x1) != inf) & (abs(x2) != inf), sqrt(ratio * ratio + 1) * big, inf)
""",
    "arctan2": """
big, small = maximum(abs(x1), abs(x2)), minimum(abs(x1), abs(x2))
scale = where(big < 2.0**60, 2.0**60, 1)
ratio = small * scale / (big * scale) if flushes else small / big
octant = arctan(where(small != big, ratio, sign(big)))
quadrant = where(abs(x1) > abs(x2), pi / 2 - octant, octant)
copysign(where(signbit(x2), pi - quadrant, quadrant), x1)
""",
    "logaddexp": "maximum(x1, x2) + where(x1 != x2, log1p(exp(-abs(x1 - x2))), log(2))",
    # Chebyshev fits of erfinv(x) / x, in w up to 6 and in its root beyond.
    "erfinv": """
w = -log((1 - x) * (1 + x))
u, v = w - 3, sqrt(w) - 3.25
m3 = ((-5.4809866e-09 * u - 4.1612006e-09) * u + 4.4857343e-07) * u - 1.8884636e-06
m6 = ((m3 * u - 1.2709854e-05) * u + 0.00019549397) * u - 0.00083619016
middle = ((m6 * u - 0.0057386124) * u + 0.24163041) * u + 1.6235421
t3 = ((-0.00025308279 * v + 0.00093354451) * v - 0.0017329383) * v + 0.0025055708
tail = (((t3 * v - 0.0037446273) * v + 0.0053687615) * v + 1.0052588) * v + 3.0838857
where(w != inf, where(w < 6, middle, tail), inf) * x
""",
}

# The vendor's Fmod is x - trunc(x / y) * y, which is wrong once the quotient is inexact. This
# divides the mantissas as integers, bringing down 21 bits of the exponents' difference at a time.
# Each quotient is only near the true one, but the remainder is exact and fits a word.
_FMOD = Loop(
    start="""
a, b = view(abs(x1), int32), view(abs(x2), int32)
a_exponent, b_exponent = maximum(a & 0x7F800000, 2**23), maximum(b & 0x7F800000, 2**23)
dividend, divisor = a - a_exponent + 2**23, b - b_exponent + 2**23
inverse = 1 / convert(divisor, float32)
guess = convert(convert(dividend, float32) * inverse, int32, 'rint', True)
2 if from_half else 13, dividend - guess * divisor, a_exponent - b_exponent
""",
    state=("rest", "left"),
    step="""
places = minimum(left, 21 * 2**23)
factor = view(places + 0x3F800000, float32)
quotient = convert(convert(rest, float32) * factor * inverse, int32, 'rint', True)
rest * convert(factor, int32, 'rint', True) - quotient * divisor, left - places
""",
    end="""
near = convert(rest, float32)
whole = where(near < 0, near + convert(divisor, float32), near)
size = where(abs(x1) < abs(x2), abs(x1), whole * 2.0**-23 * view(b_exponent, float32))
where((abs(x1) < inf) & (abs(x2) > 0), copysign(size, x1), nan)
""",
)

WHOLE_NUMBERS = ("floor", "ceil", "trunc", "rint")
# A Cast to float32 drops the sign of a zero.
_SIGNED_WHOLE = "view(view({}(x), int32) | view(x, int32) & -(2**31), float32)"
# From 2^23 up, every float32 is whole.
_THROUGH_INT32 = """
whole = convert(convert(x, int32, '{}', True), float32)
where(abs(x) < 2.0**23, copysign(whole, x), x)
"""
# Power rounds its exponent through int32. At this even one, every result is already 0, 1 or inf.
_POWER_THROUGH_INT32 = "x1 ** where(abs(x2) > 2.0**31 - 128, copysign(2.0**31 - 128, x2), x2)"

_CIRCULAR_RANGE = "is right only for arguments up to 65,504 in size"
_NEAR_ROOTS = "keeps only its absolute accuracy near the arguments where it is zero"
_LIMITS = {
    **dict.fromkeys(("sin", "cos", "tan"), _CIRCULAR_RANGE),
    **dict.fromkeys(("gammaln", "digamma"), _NEAR_ROOTS),
}


FULL_RANGE_CALLS = {"sin": "FullSin", "cos": "FullCos"}  # in templates/calls.h


def has_full_range(unit: VectorUnit, name: str) -> bool:
    """The chips that have SinCos also have its reduction of any argument, for Sin and Cos."""
    return name in FULL_RANGE_CALLS and unit.has("SinCos", FLOAT)


def expansion(unit: VectorUnit, name: str) -> Expansion | None:
    """None for a function that is one call."""
    if name == "fmod":
        return _FMOD
    if name == "power" and (FLOAT, FLOAT) not in unit.chip.conversions:
        return _POWER_THROUGH_INT32
    if name in WHOLE_NUMBERS:
        has_cast = name in unit.chip.conversions.get((FLOAT, FLOAT), ())
        return (_SIGNED_WHOLE if has_cast else _THROUGH_INT32).format(name)
    if (name == "hypot" and unit.has("Hypot", FLOAT)) or has_full_range(unit, name):
        return None
    return _GUARDS.get(name) or _APPROXIMATIONS.get(name)


def limit(unit: VectorUnit, name: str, from_half: bool) -> str | None:
    """Where a function's kernel is not right, because the chip has nothing better."""
    text = None if has_full_range(unit, name) else _LIMITS.get(name)
    if name == "power" and unit.chip.flushes_subnormals:
        text = "reads a subnormal base as zero"
    return None if text is None or (from_half and text != _NEAR_ROOTS) else f"{name} {text}"
