"""Scalars in C++: literals in the kernel, and fields that the tiling function fills in."""

import math
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import Term
from opsmith.codegen.kernel.lowering.dataflow import ROW_LENGTH, TilingTranslator
from opsmith.codegen.kernel.lowering.vectors import BOOL, FLOAT, INT32, INT64, Scalar, rounded
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.float_formats import FLOAT_FORMATS, integer_range

# The tiling struct's own fields.
_TAKEN = ("total", "perCore", "tileLength", "tileRows", "pitch", "rank", "shape")


class Field(NamedTuple):
    name: str
    type: str
    value: Term


class Fields:
    """Names the fields of one operator, so that every row has the same name for the same value."""

    def __init__(self, translator: TilingTranslator) -> None:
        self.scope = spelling.Scope(_TAKEN)
        self._translator = translator
        self._fields: dict[tuple[Term, str], Field] = {}

    def condition(self, term: Term, name: str = "") -> Field:
        test = term if term.type == "bool" else self._cast("bool", term)
        return self._field(test, "bool", name or self._name(term, "Holds"))

    def scalar(self, scalar: Scalar) -> tuple[str, Field | None]:
        """A scalar's spelling in the kernel, with the field that it reads."""
        dtype, value, field = scalar.dtype, scalar.value, None
        if not isinstance(value, Term):
            value = rounded(value, scalar.meaning)
            value = -value if scalar.is_negated else value
            if math.isfinite(value):
                text = (
                    spelling.float32(value)
                    if dtype.is_float
                    else spelling.literal(rounded(value, dtype))
                )
                return _as(dtype, text, FLOAT if dtype.is_float else INT32), None
            name = "notANumber" if math.isnan(value) else "infinity" if value > 0 else "lowest"
            field = self._field(self._translator.term(value), "float", name)
            return _as(dtype, f"tiling.{field.name}", FLOAT), field
        carrier, meaning = FLOAT if dtype.is_float else dtype, scalar.meaning
        name = self._name(value, "Term") + ("" if meaning is FLOAT else meaning.name.title())
        field = self._field(self._host_rounded(value, meaning), str(carrier.ascend_c), name)
        return _as(dtype, f"{'-' * scalar.is_negated}tiling.{field.name}", carrier), field

    def _host_rounded(self, term: Term, dtype: DType) -> Term:
        to = self._translator
        if dtype is FLOAT or dtype is BOOL:
            return self._cast(str(dtype.ascend_c), term)
        if dtype.is_float:
            form = FLOAT_FORMATS[dtype]
            layout = form.mantissa_bits[0], form.lowest_exponent, form.largest
            return to.call("RoundToFormat", term, *layout, type="float")
        limits = integer_range(dtype if dtype.bits < 64 else INT64)
        whole = (
            to.call("Truncate", term, *limits, type="int64_t") if term.type == "double" else term
        )
        return self._cast(str(dtype.ascend_c), whole)

    def _cast(self, type: str, term: Term) -> Term:
        return self._translator.call(f"static_cast<{type}>", term, type=type)

    def _field(self, value: Term, type: str, name: str) -> Field:
        if (value, type) not in self._fields:
            self._fields[value, type] = Field(self.scope.declare(name), type, value)
        return self._fields[value, type]

    def _name(self, term: Term, suffix: str) -> str:
        """The YAML's name for a value, or else one after the first attribute or port it reads."""
        to = self._translator
        if term.form == ROW_LENGTH:
            return "rowLength"
        if term in to.attributes:
            return to.attributes[term].name
        if term in to.names:
            return to.names[term]
        if term.form == "{} != nullptr":
            port = to.names[term.args[0]].removesuffix("Shape")
            return f"has{capitalised(port)}"
        while term.args and term not in to.names:
            term = next((it for it in term.args if it.args or it in to.attributes), term.args[0])
        return (
            to.attributes[term].name if term in to.attributes else to.names.get(term, "")
        ) + suffix


def capitalised(name: str) -> str:
    return name[0].upper() + name[1:]


def _as(dtype: DType, text: str, written: DType) -> str:
    return text if dtype is written else f"static_cast<{dtype.ascend_c}>({text})"
