"""Reading the REG_OP prototypes of a header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from opsmith.registry.common.errors import DefinitionError, Location
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.importers.cpp.budget import Refusal
from opsmith.registry.importers.cpp.macros import STRING, WORD
from opsmith.registry.importers.cpp.preprocess import BuildOptions
from opsmith.registry.importers.cpp.program import evaluate_text, open_program
from opsmith.registry.importers.cpp.scope import TranslationUnit
from opsmith.registry.importers.opdef import CANN_NAMES
from opsmith.registry.importers.opdef_ports import ATTR_SETTERS, attr_default

_REG_OP = re.compile(rb"\bREG_OP\s*\(\s*(\w+)\s*\)")
_NEXT_CALL = re.compile(rb"\s*\.\s*(\w+)\s*\(")
_BRACKET = re.compile(rf"[()]|{STRING}".encode())
_PORT_CALL = re.compile(r"(?:(OPTIONAL|DYNAMIC)_)?(INPUT|OUTPUT)")
_SIGNED = "int8 int16 int32 int64"
_UNSIGNED = "uint8 uint16 uint32 uint64"
_COMPLEX = "complex32 complex64 complex128"
_FLOATS = "float16 float32 float64 bfloat16"
_REAL = f"{_SIGNED} {_UNSIGNED} {_FLOATS}"
_QUANTISED = "qint8 qint16 qint32 quint8 quint16"
# TensorType's named groups.
_GROUPS = {
    "ALL": f"{_REAL} {_COMPLEX} {_QUANTISED} bool resource string",
    "BasicType": f"{_REAL} {_COMPLEX} {_QUANTISED}",
    "ComplexDataType": _COMPLEX,
    "FLOAT": "float16 float32 bfloat16",
    "FloatingDataType": "float16 float32 float64",
    "IndexNumberType": "int32 int64",
    "IntegerDataType": f"{_SIGNED} {_UNSIGNED}",
    "NumberType": f"{_REAL} {_COMPLEX} qint8 qint32 quint8",
    "OrdinaryType": f"{_REAL} {_COMPLEX} bool",
    "QuantifiedType": _QUANTISED,
    "RealNumberType": _REAL,
    "SignedDataType": _SIGNED,
    "UnaryDataType": f"{_FLOATS} {_COMPLEX}",
    "UnsignedDataType": _UNSIGNED,
}
_BY_ENUMERATOR = {dtype.ge: dtype for dtype in DTYPES.values()}
# An OpDef gives a dtype as an Int.
_ATTR_TYPES = ATTR_SETTERS | {"Type": ATTR_SETTERS["Int"], "ListType": ATTR_SETTERS["ListInt"]}
_FILLER = frozenset({"ge", "TensorType", "ListTensorType", "DataType"})


@dataclass(frozen=True, slots=True)
class ProtoPort:
    name: str
    kind: str
    dtypes: frozenset[DType] | None  # None where they cannot be told
    misplaced: frozenset[DType]  # those of a group written inside a braced list
    location: Location


@dataclass(frozen=True, slots=True)
class ProtoAttr:
    name: str
    type: str  # the model's name for it, or REG_OP's if the model has none
    required: bool
    default: Any  # None where it cannot be told
    written: str
    location: Location


@dataclass(slots=True)
class Prototype:
    name: str
    location: Location
    ports: dict[str, list[ProtoPort]] = field(default_factory=lambda: {"input": [], "output": []})
    attrs: list[ProtoAttr] = field(default_factory=list)


def read_prototypes(path: Path, options: BuildOptions) -> list[Prototype]:
    with open_program(path, options, CANN_NAMES) as program:
        return [_prototype(start, program) for start in _REG_OP.finditer(program.unit.data)]


def _prototype(start: re.Match[bytes], program: TranslationUnit) -> Prototype:
    prototype = Prototype(start[1].decode(), program.unit.locate(start.start()))
    calls = list(_calls(start.end(), program))
    symbols = {name: rest for macro, name, rest, _ in calls if macro == "DATATYPE"}
    for macro, name, rest, where in calls:
        if port := _PORT_CALL.fullmatch(macro):
            dtypes, misplaced = _dtypes(symbols.get(rest.strip('"'), rest))
            kind = (port[1] or "required").lower()
            prototype.ports[port[2].lower()].append(ProtoPort(name, kind, dtypes, misplaced, where))
        elif macro in ("ATTR", "REQUIRED_ATTR"):
            setter, _, written = (part.strip() for part in rest.partition(","))
            kind = _ATTR_TYPES[setter][0] if setter in _ATTR_TYPES else setter
            default = _default(setter, written, program)
            prototype.attrs.append(ProtoAttr(name, kind, macro != "ATTR", default, written, where))
    return prototype


def _calls(offset: int, program: TranslationUnit) -> Iterator[tuple[str, str, str, Location]]:
    """Each `.MACRO(name, rest)` of a chain, with its place."""
    data, start = program.unit.data, offset
    while call := _NEXT_CALL.match(data, offset):
        depth = 1
        for bracket in _BRACKET.finditer(data, call.end()):
            if bracket[0] == b"(":
                depth += 1
            elif bracket[0] == b")":
                depth -= 1
            if depth == 0:
                break
        offset = bracket.end()
        name, _, rest = data[call.end() : offset - 1].decode().partition(",")
        yield call[1].decode(), name.strip(), rest.strip(), program.unit.locate(call.start(1))
        if call[1] == b"OP_END_FACTORY_REG":
            program.unit.require_decided(start, offset)
            return
    refusal = Refusal("what follows this call in REG_OP", "end the chain with OP_END_FACTORY_REG")
    raise refusal.at(program.unit.locate(offset - 1))


def _dtypes(text: str) -> tuple[frozenset[DType] | None, frozenset[DType]]:
    """The dtypes that a TensorType lists, and those that it means to list but does not."""
    words = set(WORD.findall(text)) - _FILLER
    if not words or any(word not in _GROUPS and not word.startswith("DT_") for word in words):
        return None, frozenset()
    named = frozenset(_BY_ENUMERATOR[word] for word in words if word in _BY_ENUMERATOR)
    grouped = frozenset(DTYPES[it] for word in words for it in _GROUPS.get(word, "").split())
    if "{" in text:  # a braced list holds enumerators, and a group is not one
        return named, grouped
    return named | grouped, frozenset()


def _default(setter: str, written: str, program: TranslationUnit) -> Any:
    try:
        value = evaluate_text(written, program.namespace(("ge",)))
        return attr_default(_ATTR_TYPES[setter][1].convert(value))
    except (DefinitionError, Refusal, LookupError, TypeError, ValueError):
        return None
