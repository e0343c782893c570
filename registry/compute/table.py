"""The one table of the language's functions. docs/compute.md describes each of them."""

import math
import operator
from collections.abc import Callable
from typing import Any

from opsmith.registry.compute import indexing, nn, plain, shapes
from opsmith.registry.compute.formulas import FORMULAS
from opsmith.registry.compute.plain import numeric, whole
from opsmith.registry.compute.primitive import (
    AXES,
    BOOL,
    FLOATS,
    INEXACT,
    INTEGERS,
    KEEPDIMS,
    NUMBERS,
    REALS,
    SHAPE,
    SIMULATED,
    SORTING,
    UNARY,
    Param,
    Primitive,
    X,
    table,
    to_bool,
    to_complex,
    to_index,
)
from opsmith.registry.datatypes.dtypes import DTYPES, parse_dtype
from opsmith.registry.datatypes.float_formats import part_dtype

BINARY = (Param("x1"), Param("x2"))
TENSORS = Param("tensors", "tensors")
INDICES = Param("indices", "indices")
DTYPE = Param("dtype", "dtype")
AXIS = Param("axis", "int")
FIRST_AXIS = Param("axis", "int", 0)
ANY_AXIS = Param("axis", "int", None)
DIAGONAL = (X, Param("k", "int", 0))
RANGE = (Param("start", "number"), Param("stop", "number", None), Param("step", "number", 1))
ORDERED = REALS | BOOL
BITS = INTEGERS | BOOL
BOTH_SIDES = ("operands", "result")
_POLES: dict[str, dict[float, float]] = {
    **{name: {0: -math.inf} for name in ("log", "log2", "log10")},
    "log1p": {-1: -math.inf},
    "arctanh": {-1: -math.inf, 1: math.inf},
}

Host = Callable[..., Any] | None


def _each(
    name: str,
    params: tuple[Param, ...],
    accepts: frozenset[str],
    host: Host = None,
    function: str = "",
    **more: Any,
) -> Primitive:
    """An elementwise function; by default, numpy's of the same name."""
    more.setdefault("shape", shapes.broadcast)
    function = function or f"numpy.{name}"
    return Primitive(name, params, function, accepts=accepts, elementwise=True, host=host, **more)


def _math(name: str, host: Callable[[float], float], **more: Any) -> Primitive:
    return _each(name, UNARY, INEXACT, numeric(host, _POLES.get(name)), **more)


def _special(name: str, host: Host = None) -> Primitive:
    return _each(name, UNARY, FLOATS, host and numeric(host), f"scipy.special.{name}")


def _test(name: str, params: tuple[Param, ...], accepts: frozenset[str], host: Host) -> Primitive:
    return _each(name, params, accepts, host, result=to_bool)


def _conversion(name: str, *options: Param, shape: Host = shapes.same) -> Primitive:
    return _each(name, (X, DTYPE, *options), SIMULATED, None, name, shape=shape)


def _reduction(name: str, accepts: frozenset[str], host: Host, **more: Any) -> Primitive:
    function, host = f"reductions.reduce_{name}", host and plain.reducing(host)
    return Primitive(name, (X, AXES, KEEPDIMS), function, shapes.reduce, accepts, host=host, **more)


def _move(
    name: str, *params: Param, shape: Host = None, by: str = "numpy", **more: Any
) -> Primitive:
    """Data movement. `by` is the module that has a function of the same name."""
    rule = shape or getattr(shapes, name)
    return Primitive(name, params, f"{by}.{name}", rule, moves=True, **more)


def _plain(name: str, host: Host, *names: str) -> Primitive:
    return Primitive(name, tuple(Param(param, "any") for param in names), host=host)


_CONVERSIONS = table(
    _conversion("cast"),
    _conversion(
        "convert",
        Param("rounding", "str", None),
        Param("saturate", "bool", False),
        Param("nan_to_zero", "bool", False),
        shape=shapes.convert,
    ),
    _conversion("view"),
    Primitive(
        "to_format",
        (X, Param("format", "str"), Param("source", "str", None)),
        "to_format",
        shapes.unknown,
    ),
)

_ELEMENTWISE = table(
    _each("add", BINARY, SIMULATED, plain.add),
    _each("subtract", BINARY, NUMBERS, numeric(operator.sub)),
    _each("multiply", BINARY, SIMULATED, plain.multiply),
    _each(
        "divide",
        BINARY,
        INEXACT,
        numeric(plain.divide),
        flushes=BOTH_SIDES,
        hint="for integers, // rounds down and trunc_divide rounds toward zero",
    ),
    _each("floor_divide", BINARY, REALS, numeric(operator.floordiv)),
    _each("trunc_divide", BINARY, REALS, function="arithmetic.trunc_divide"),
    _each("mod", BINARY, REALS, numeric(operator.mod)),
    _each("fmod", BINARY, REALS, numeric(math.fmod)),
    _each("power", BINARY, NUMBERS, numeric(plain.power), "arithmetic.power"),
    _each("fma", (*BINARY, Param("x3")), FLOATS, function="arithmetic.fma"),
    _each("negative", UNARY, NUMBERS, numeric(operator.neg)),
    _each("abs", UNARY, SIMULATED, numeric(abs), result=part_dtype),
    _each("sign", UNARY, NUMBERS, numeric(plain.sign)),
    _each("maximum", BINARY, ORDERED, numeric(max), "arithmetic.maximum"),
    _each("minimum", BINARY, ORDERED, numeric(min), "arithmetic.minimum"),
    _each("fmax", BINARY, ORDERED),
    _each("fmin", BINARY, ORDERED),
    _each("floor", UNARY, ORDERED, whole(math.floor), leaves=BITS),
    _each("ceil", UNARY, ORDERED, whole(math.ceil), leaves=BITS),
    _each("trunc", UNARY, ORDERED, whole(math.trunc), leaves=BITS),
    _each("rint", UNARY, ORDERED, whole(round), leaves=BITS),
    _math("reciprocal", lambda x: plain.divide(1, x), flushes=BOTH_SIDES),
    _math("sqrt", math.sqrt, flushes=("operands",)),
    _math(
        "rsqrt",
        lambda x: plain.divide(1, math.sqrt(x)),
        function="arithmetic.rsqrt",
        flushes=("operands",),
    ),
    _math("exp", math.exp, flushes=("result",)),
    _math("log", math.log, flushes=("operands",)),
    *(_math(name, getattr(math, name)) for name in ("exp2", "expm1", "log2", "log10", "log1p")),
    *(_math(name, getattr(math, name)) for name in ("sin", "cos", "tan", "cosh", "tanh")),
    _math("sinh", plain.sinh),
    *(_math(f"arc{name}", getattr(math, f"a{name}")) for name in ("sin", "cos", "tan")),
    *(_math(f"arc{name}", getattr(math, f"a{name}")) for name in ("sinh", "cosh", "tanh")),
    _special("erf", math.erf),
    _special("erfc", math.erfc),
    _special("erfinv"),
    _special("gammaln", plain.gammaln),
    _special("digamma"),
    _each("cbrt", UNARY, FLOATS, numeric(math.cbrt)),
    _each("arctan2", BINARY, FLOATS, numeric(math.atan2)),
    _each("hypot", BINARY, FLOATS, numeric(math.hypot)),
    _each("copysign", BINARY, FLOATS, numeric(plain.copysign)),
    _each("logaddexp", BINARY, FLOATS),
    _each("real", UNARY, NUMBERS, result=part_dtype, leaves=REALS),
    _each("imag", UNARY, NUMBERS, result=part_dtype),
    _each("conj", UNARY, NUMBERS, leaves=REALS),
    _each("complex", BINARY, FLOATS, function="arithmetic.make_complex", result=to_complex),
    _each("bitwise_and", BINARY, BITS, operator.and_),
    _each("bitwise_or", BINARY, BITS, operator.or_),
    _each("bitwise_xor", BINARY, BITS, operator.xor),
    _each("invert", UNARY, BITS, lambda x: not x if isinstance(x, bool) else ~x),
    _each("left_shift", BINARY, INTEGERS, numeric(plain.left_shift)),
    _each("right_shift", BINARY, INTEGERS, numeric(plain.right_shift)),
    _each("gcd", BINARY, INTEGERS, math.gcd),
    _test("equal", BINARY, SIMULATED, plain.equal),
    _test("not_equal", BINARY, SIMULATED, lambda a, b: not plain.equal(a, b)),
    _test("less", BINARY, ORDERED, numeric(operator.lt)),
    _test("less_equal", BINARY, ORDERED, numeric(operator.le)),
    _test("greater", BINARY, ORDERED, numeric(operator.gt)),
    _test("greater_equal", BINARY, ORDERED, numeric(operator.ge)),
    _test("isnan", UNARY, SIMULATED, math.isnan),
    _test("isinf", UNARY, SIMULATED, math.isinf),
    _test("isfinite", UNARY, SIMULATED, math.isfinite),
    _test("signbit", UNARY, FLOATS, lambda x: plain.copysign(1, x) < 0),
    _test("logical_and", BINARY, SIMULATED, lambda a, b: bool(a and b)),
    _test("logical_or", BINARY, SIMULATED, lambda a, b: bool(a or b)),
    _test("logical_xor", BINARY, SIMULATED, lambda a, b: bool(a) != bool(b)),
    _test("logical_not", UNARY, SIMULATED, operator.not_),
    _each("where", (Param("condition", "mask"), *BINARY), SIMULATED, moves=True),
    _each("full_like", (X, Param("fill_value")), SIMULATED, None, "movement.full_like", moves=True),
)

_REDUCTIONS = table(
    _reduction("sum", NUMBERS, sum),
    _reduction("prod", SIMULATED, math.prod),
    _reduction("mean", INEXACT, None),
    _reduction("max", ORDERED, max),
    _reduction("min", ORDERED, min),
    _reduction("all", SIMULATED, all, result=to_bool),
    _reduction("any", SIMULATED, any, result=to_bool),
    *(
        Primitive(
            name,
            (X, ANY_AXIS, KEEPDIMS),
            f"reductions.{name}",
            shapes.arg_reduce,
            ORDERED,
            to_index,
        )
        for name in ("argmax", "argmin")
    ),
    Primitive("cumsum", (X, AXIS), "reductions.cumsum", shapes.along, NUMBERS),
    Primitive("cumprod", (X, AXIS), "reductions.cumprod", shapes.along, NUMBERS),
    Primitive("cummax", (X, AXIS), "reductions.cummax", shapes.along, ORDERED),
    Primitive("cummin", (X, AXIS), "reductions.cummin", shapes.along, ORDERED),
    Primitive("argsort", SORTING, "reductions.argsort", shapes.along, ORDERED, to_index),
    Primitive("matmul", BINARY, "reductions.matmul", shapes.matmul, NUMBERS),
)

_MOVEMENT = table(
    _move("reshape", X, SHAPE),
    _move("expand_dims", X, Param("axis", "ints")),
    _move("squeeze", X, AXES),
    _move("transpose", X, Param("axes", "ints", None)),
    _move("swapaxes", X, Param("axis1", "int"), Param("axis2", "int")),
    _move("moveaxis", X, Param("source", "int"), Param("destination", "int")),
    _move("flip", X, AXES),
    _move("broadcast_to", X, SHAPE, by="movement"),
    _move("tile", X, Param("reps", "ints")),
    _move("repeat", X, Param("repeats", "ints"), AXIS),
    _move("concat", TENSORS, FIRST_AXIS),
    _move("stack", TENSORS, FIRST_AXIS),
    _move(
        "split",
        X,
        Param("sections", "nested_ints", None),
        FIRST_AXIS,
        Param("sizes", "ints", None),
        by="movement",
        gives_list=True,
    ),
    _move(
        "slice",
        X,
        Param("start", "ints"),
        *(Param(name, "ints", None) for name in ("stop", "step", "axis", "size")),
        shape=indexing.slice,
        by="movement",
    ),
    _move(
        "strided_slice",
        X,
        *(Param(name, "ints") for name in ("begin", "end", "strides")),
        *(
            Param(f"{name}_mask", "int", 0)
            for name in ("begin", "end", "ellipsis", "new_axis", "shrink_axis")
        ),
        shape=indexing.strided_slice,
        by="movement",
    ),
    _move(
        "take",
        X,
        INDICES,
        ANY_AXIS,
        Param("batch_dims", "int", 0),
        Param("mode", "str", "raise"),
        by="movement",
    ),
    _move("take_along_axis", X, INDICES, AXIS, by="movement"),
    _move(
        "pad",
        X,
        Param("pad_width", "nested_ints"),
        Param("mode", "str", "constant"),
        Param("constant_values", "tensor", 0),
        AXES,
        by="movement",
    ),
    _move("tril", *DIAGONAL, shape=shapes.triangle),
    _move("triu", *DIAGONAL, shape=shapes.triangle),
    Primitive(
        "arange", (*RANGE, Param("dtype", "dtype", DTYPES["int64"])), "arange", shapes.arange
    ),
    Primitive("array", (Param("values", "numbers"), DTYPE), "array", shapes.array),
)

_PLAIN = table(
    _plain("int", whole(int), "x"),
    _plain("float", numeric(float), "x"),
    _plain("bool", bool, "x"),
    _plain("len", len, "x"),
    _plain("lower", str.lower, "x"),
    _plain("tuple", plain.as_list, "x"),
    _plain("finfo", parse_dtype, "dtype"),
    Primitive("range", RANGE, host=plain.count),
    # The interpreter answers these from what it knows.
    *(_plain(name, None, "x") for name in ("shape", "tolist", "present")),
    _plain("unsupported", None, "reason"),
)

# What `x[...]`, `in`, `is None` and a dtype's properties mean. They cannot be called by name.
_SYNTAX = table(
    _move("subscript", X, Param("key", "any"), shape=indexing.subscript, by="movement"),
    _plain("index", plain.index, "members", "position"),
    _plain("span", plain.span, "members", "start", "stop", "step"),
    _plain("contains", plain.contains, "member", "members"),
    _plain("is_none", lambda x: x is None, "x"),
    _plain("kind", lambda dtype: parse_dtype(dtype).kind, "dtype"),
    _plain("bits", lambda dtype: parse_dtype(dtype).bits, "dtype"),
    *(_plain(name, getattr(plain, name), "dtype") for name in ("highest", "lowest", "eps", "tiny")),
)

FUNCTIONS = {
    **_CONVERSIONS,
    **_ELEMENTWISE,
    **_REDUCTIONS,
    **_MOVEMENT,
    **nn.PRIMITIVES,
    **FORMULAS,
    **_PLAIN,
}
PRIMITIVES = FUNCTIONS | _SYNTAX

# Other names that numpy, or habit, has for them.
ALIASES = {
    "absolute": "abs",
    "amax": "max",
    "amin": "min",
    "asarray": "array",
    "astype": "cast",
    "bitwise_not": "invert",
    "concatenate": "concat",
    "conjugate": "conj",
    "fabs": "abs",
    "iinfo": "finfo",
    "list": "tuple",
    "ln": "log",
    "pow": "power",
    "ravel": "flatten",
    "remainder": "mod",
    "true_divide": "divide",
    **{f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "tan2")},
}
