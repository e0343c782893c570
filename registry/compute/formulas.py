"""The part of the table that is written in the language itself, and expanded where it is called."""

from opsmith.registry.compute.primitive import (
    AXES,
    KEEPDIMS,
    LAST_AXIS,
    SHAPE,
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
    _formula(
        "clip",
        (X, Param("min", default=None), Param("max", default=None)),
        "above = x if min is None else maximum(x, min)\n"
        "above if max is None else minimum(above, max)",
    ),
    _formula(
        "round",
        (X, Param("decimals", "int", 0)),
        "rint(x) if decimals == 0 or x.dtype.kind != 'float' else "
        "cast(rint(widen(x) * 10.0**decimals) / 10.0**decimals, x.dtype)",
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
    _formula("sort", (X, LAST_AXIS), "take_along_axis(x, argsort(x, axis), axis)"),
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
