"""The headers that give the runtime and the device's stand-ins the registry's tables."""

from collections.abc import Iterable

from opsmith.registry.chips.instructions import instructions
from opsmith.registry.datatypes.dtypes import BY_CODE, DType
from opsmith.registry.datatypes.float_formats import FLOAT_FORMATS, FloatFormat

_DTYPES = """\
#pragma once
#include <stdint.h>
namespace opsmith {{
enum class DType : uint8_t {{ {enumerators} }};
enum class Kind : uint8_t {{ FLOAT, INT, UINT, BOOL, COMPLEX, OPAQUE }};
struct DTypeInfo {{ const char* name; int bits; Kind kind; }};
constexpr int DTYPE_CODES = {count};
static constexpr DTypeInfo DTYPES[DTYPE_CODES] = {{{infos}}};

// As FloatFormat in float_formats.py. The three tables are for formats whose binades differ.
constexpr uint64_t NO_CODE = ~0ULL;
struct FloatFormat {{
    int lowestExponent, binades, mantissaBits;
    uint64_t largestRank, signBit, nan, infinity;
    bool hasZero, hasNegativeZero;
    const uint32_t *taperedBits, *rankOffsets, *codes;
}};
{formats}
inline const FloatFormat& formatOf(DType type)
{{
    switch (type) {{ {cases} default: return FLOAT32_FORMAT; }}
}}
}}  // namespace opsmith
"""


def dtypes_header() -> str:
    codes = range(max(BY_CODE) + 1)
    floats = [dtype for dtype in FLOAT_FORMATS if dtype.code is not None]
    return _DTYPES.format(
        enumerators=", ".join(f"{_enumerator(dtype)} = {code}" for code, dtype in BY_CODE.items()),
        count=len(codes),
        infos=", ".join(_info(BY_CODE.get(code)) for code in codes),
        formats="\n".join(_format(dtype.name.upper(), FLOAT_FORMATS[dtype]) for dtype in floats),
        cases=" ".join(f"case DType::{it.name}: return {it.name.upper()}_FORMAT;" for it in floats),
    )


def instructions_header() -> str:
    """A list such as OPSMITH_TENSOR_BINARY_CALLS(X) for each form and arity."""
    lists: dict[str, list[str]] = {}
    for call in instructions():
        arguments = [call.name, call.primitive, len(call.operands), *call.operands]
        for form in call.forms if call.primitive and call.regular else ():
            lists.setdefault(f"{form}_{call.arity}".upper(), []).append(f"X({_listed(arguments)})")
    lines = (
        f"#define OPSMITH_{name}_CALLS(X) {' '.join(calls)}\n" for name, calls in lists.items()
    )
    return "#pragma once\n" + "".join(lines)


def _enumerator(dtype: DType) -> str:
    return "boolean" if dtype.kind == "bool" else dtype.name


def _info(dtype: DType | None) -> str:
    if dtype is None:
        return '{"undefined", 0, Kind::OPAQUE}'
    return f'{{"{dtype.name}", {dtype.bits}, Kind::{dtype.kind.upper()}}}'


def _format(name: str, form: FloatFormat) -> str:
    bits = form.mantissa_bits
    fields: list[object] = [form.lowest_exponent, len(bits), bits[0]]
    for code in (form.largest_rank, form.sign_bit, form.nan, form.infinity):
        fields.append("NO_CODE" if code is None else f"{code}ULL")
    fields += (str(flag).lower() for flag in (form.has_zero, form.has_negative_zero))
    tables: dict[str, Iterable[int]] = {}
    if form.codes:
        # One more binade takes every magnitude that is too large.
        offsets = [rank - (1 << kept) for rank, kept in zip(form.first_ranks, bits, strict=True)]
        tables = {"BITS": (*bits, 0), "OFFSETS": (*offsets, form.largest_rank), "CODES": form.codes}
    fields += [f"{name}_{table}" for table in tables] or ["nullptr"] * 3
    lines = [
        f"static constexpr uint32_t {name}_{it}[] = {{{_listed(tables[it])}}};" for it in tables
    ]
    return "\n".join(
        [*lines, f"static constexpr FloatFormat {name}_FORMAT = {{{_listed(fields)}}};"]
    )


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
