"""Scalars in C++: literals in the kernel, and fields that the tiling function fills in."""

import math
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr, HostOp
from opsmith.codegen.host.shapes import numbers
from opsmith.codegen.kernel.graph.host import TilingExprBuilder
from opsmith.codegen.kernel.select.vectors import BOOL, FLOAT, INT32, Scalar, rounded
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.float_formats import FLOAT_FORMATS, integer_range

# The tiling struct's own fields.
_TAKEN = ("jobs", "accesses", "numbers", "jobCount")


class Field(NamedTuple):
    name: str
    type: str
    value: HostExpr


class Fields:
    """Names the fields of one operator, so that every row has the same name for the same value."""

    def __init__(self, builder: TilingExprBuilder) -> None:
        self.scope = spelling.NameScope(_TAKEN)
        self._builder = builder
        self._fields: dict[tuple[HostExpr, str], Field] = {}

    def condition(self, expr: HostExpr, name: str = "") -> Field:
        test = expr if expr.type == "bool" else self._cast("bool", expr)
        return self._field(test, "bool", name or self._name(expr, "Holds"))

    def scalar(self, scalar: Scalar) -> tuple[str, Field | None]:
        """A scalar's spelling in the kernel, with the field that it reads."""
        dtype, value, field = scalar.dtype, scalar.value, None
        if not isinstance(value, HostExpr):
            value = rounded(value, scalar.meaning)
            value = -value if scalar.is_negated else value
            if math.isfinite(value):
                return _literal(value, dtype), None
            name = "notANumber" if math.isnan(value) else "infinity" if value > 0 else "lowest"
            field = self._field(self._builder.expr(value), "float", name)
            return _as(dtype, f"tiling.{field.name}", FLOAT), field
        carrier, meaning = FLOAT if dtype.is_float else dtype, scalar.meaning
        name = self._name(value, "Term") + ("" if meaning is FLOAT else meaning.name.title())
        field = self._field(self._host_rounded(value, meaning), str(carrier.ascend_c), name)
        return _as(dtype, f"{'-' * scalar.is_negated}tiling.{field.name}", carrier), field

    def _host_rounded(self, expr: HostExpr, dtype: DType) -> HostExpr:
        to = self._builder
        expr = numbers.exact(to.exprs, expr)
        if dtype is FLOAT or dtype is BOOL:
            return self._cast(str(dtype.ascend_c), expr)
        if dtype.is_float:
            form = FLOAT_FORMATS[dtype]
            layout = form.mantissa_bits[0], form.lowest_exponent, form.largest
            expr = numbers.narrowed(to.exprs, expr, numbers.DOUBLE)
            return to.call("RoundToFormat", expr, *layout, type="float")
        if expr.type in (numbers.DOUBLE, numbers.NUMBER):
            limits = (numbers.exact(to.exprs, to.expr(it)) for it in integer_range(dtype))
            expr = to.call("WrappedInteger", expr, *limits, type="uint64_t")
        return self._cast(str(dtype.ascend_c), expr)

    def _cast(self, type: str, expr: HostExpr) -> HostExpr:
        return self._builder.call(f"static_cast<{type}>", expr, type=type)

    def _field(self, value: HostExpr, type: str, name: str) -> Field:
        if (value, type) not in self._fields:
            self._fields[value, type] = Field(self.scope.declare(name), type, value)
        return self._fields[value, type]

    def _name(self, expr: HostExpr, suffix: str) -> str:
        """The YAML's name for a value, or else one after the first attribute or port it reads."""
        to = self._builder
        if expr in to.attributes:
            return to.attributes[expr].name
        if expr in to.names:
            return to.names[expr]
        if expr.op is HostOp.PRESENT:
            port = to.names[expr.args[0]].removesuffix("Shape")
            return f"has{capitalised(port)}"
        while expr.args and expr not in to.names:
            expr = next((it for it in expr.args if it.args or it in to.attributes), expr.args[0])
        return (
            to.attributes[expr].name if expr in to.attributes else to.names.get(expr, "")
        ) + suffix


def capitalised(name: str) -> str:
    return name[0].upper() + name[1:]


def _literal(value: int | float, dtype: DType) -> str:
    """In exactly its type, since CANN deduces a call's T from its scalar too."""
    if dtype.is_float:
        return _as(dtype, spelling.float32(value), FLOAT)
    whole = rounded(value, dtype)
    # -2147483648 is a long.
    return _as(dtype, "INT32_MIN" if whole == -(2**31) else spelling.literal(whole), INT32)


def _as(dtype: DType, text: str, written: DType) -> str:
    return text if dtype is written else f"static_cast<{dtype.ascend_c}>({text})"
