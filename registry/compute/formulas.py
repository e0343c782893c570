"""The part of the table that is written in the language itself, and expanded where it is called."""

from opsmith.registry.compute.primitive import (
    AXES,
    KEEPDIMS,
    LAST_AXIS,
    SHAPE,
    SORTING,
    UNARY,
    Param,
    Primitive,
    X,
    table,
)

ANY_DTYPE = Param("dtype", "dtype", None)
SPREAD = (X, AXES, Param("ddof", "int", 0), KEEPDIMS)


def _formula(name: str, params: tuple[Param, ...], formula: str) -> Primitive:
    return Primitive(name, params, formula=formula)


FORMULAS = table(
    _formula("widen", UNARY, "cast(x, widen(x.dtype))"),
    _formula("square", UNARY, "x * x"),
    _formula("relu", UNARY, "maximum(x, 0)"),
    _formula("sigmoid", UNARY, "cast(1 / (1 + exp(-widen(x))), x.dtype)"),
    _formula("silu", UNARY, "cast(widen(x) / (1 + exp(-widen(x))), x.dtype)"),
    # Neither form has the usual 1 + erf or 1 + tanh, which cancel for negative x.
    _formula(
        "gelu",
        (X, Param("approximate", "str", "none")),
        "wide = widen(x)\n"
        "exact = wide * 0.5 * erfc(wide * -sqrt(0.5))\n"
        "cubic = wide * wide * wide * 0.044715 + wide\n"
        "rough = wide / (1 + exp(cubic * -sqrt(8 / pi)))\n"
        "other = exact if approximate == 'none' else unsupported('approximate is none or tanh')\n"
        "cast(rough if approximate == 'tanh' else other, x.dtype)",
    ),
    _formula(
        "clip",
        (X, Param("min", default=None), Param("max", default=None)),
        "above = x if min is None else maximum(x, min)\n"
        "above if max is None else minimum(above, max)",
    ),
    _formula(
        "round",
        (X, Param("decimals", "int", 0)),
        "scale = 10.0 ** abs(decimals)\n"
        "fine = rint(widen(x) * scale) / scale\n"
        "coarse = rint(widen(x) / scale) * scale\n"
        "of_float = cast(fine if decimals > 0 else coarse, x.dtype)\n"
        "fits = scale <= x.dtype.max\n"
        "unit = 10 ** abs(decimals) if fits else 1\n"
        "rest = x % unit\n"
        "is_up = rest + ((x // unit) & 1) > unit // 2\n"
        "nearest = where(is_up, x - rest + unit, x - rest) if fits else zeros_like(x)\n"
        "of_integer = nearest if x.dtype.kind != 'bool' and decimals < 0 else rint(x)\n"
        "rint(x) if decimals == 0 else of_float if x.dtype.kind == 'float' else of_integer",
    ),
    _formula(
        "isclose",
        (
            Param("a"),
            Param("b"),
            Param("rtol", "number", 1e-5),
            Param("atol", "number", 1e-8),
            Param("equal_nan", "bool", False),
        ),
        "p, q = (widen(a), widen(b)) if a.dtype.kind in ('float', 'complex') else "
        "(float64(a), float64(b))\n"
        "near = (a == b) | (abs(p - q) <= atol + rtol * abs(q)) & isfinite(q)\n"
        "near | isnan(p) & isnan(q) if equal_nan else near",
    ),
    _formula(
        "var",
        SPREAD,
        "squares = square(abs(widen(x) - mean(widen(x), axis, True)))\n"
        "total = sum(squares, axis, keepdims)\n"
        "cast(total / max(x.size / max(total.size, 1) - ddof, 0), abs(x).dtype)",
    ),
    _formula("std", SPREAD, "cast(sqrt(var(widen(x), axis, ddof, keepdims)), abs(x).dtype)"),
    _formula(
        "softmax",
        (X, Param("axis", "ints", -1)),
        "powers = exp(widen(x) - max(widen(x), axis, True))\n"
        "cast(powers / sum(powers, axis, True), x.dtype)",
    ),
    _formula(
        "logsumexp",
        (X, AXES, KEEPDIMS),
        "peak = max(widen(x), axis, True)\n"
        "shift = where(isfinite(peak), peak, 0)\n"
        "total = sum(exp(widen(x) - shift), axis, keepdims)\n"
        "cast(log(total) + reshape(shift, total.shape), x.dtype)",
    ),
    _formula("count_nonzero", (X, AXES, KEEPDIMS), "sum(int64(x != 0), axis, keepdims)"),
    _formula(
        "nan_to_num",
        (X, Param("nan", default=0), Param("posinf", default=None), Param("neginf", default=None)),
        "high = x.dtype.max if posinf is None else posinf\n"
        "low = x.dtype.min if neginf is None else neginf\n"
        "where(isnan(x), nan, where(isinf(x), where(x > 0, high, low), x))",
    ),
    _formula("outer", (Param("a"), Param("b")), "flatten(a)[:, None] * flatten(b)"),
    _formula("sort", SORTING, "take_along_axis(x, argsort(x, axis, descending), axis)"),
    _formula(
        "topk",
        (X, Param("k", "int"), LAST_AXIS, Param("largest", "bool", True)),
        "count = int(k) if int(k) >= 0 else unsupported('k of topk is negative')\n"
        "places = slice(argsort(x, axis, largest), [0], axis=[axis], size=[count])\n"
        "[take_along_axis(x, places, axis), places]",
    ),
    *(_formula(name, UNARY, f"x.{name}") for name in ("ndim", "size")),
    _formula("flatten", UNARY, "reshape(x, x.size)"),
    _formula("zeros_like", UNARY, "full_like(x, 0)"),
    _formula("ones_like", UNARY, "full_like(x, 1)"),
    _formula(
        "full",
        (SHAPE, Param("fill_value"), ANY_DTYPE),
        "value = fill_value if dtype is None else cast(fill_value, dtype)\n"
        "broadcast_to(reshape(value, []), shape)",
    ),
    _formula("zeros", (SHAPE, ANY_DTYPE), "full(shape, 0, dtype)"),
    _formula("ones", (SHAPE, ANY_DTYPE), "full(shape, 1, dtype)"),
)
