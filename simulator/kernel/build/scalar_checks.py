"""What the chip's compiler would refuse in a kernel's own C++, and locals that may be read unset.

Both are read from GCC's dump of each function in SSA form, where every statement has its line and
every value its type.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from opsmith.registry.chips.model import Chip

DUMP_FLAG = "-fdump-tree-ssa-lineno="

_DECLARATION = re.compile(r"^  (?:const |volatile )*(\w[\w ]*?) ([\w.]+);$", re.MULTILINE)
_PARAMETER = re.compile(r"[(,] ?(?:const )?(\w[\w ]*?) (\w+)(?=[,)])")
_PLACE = re.compile(r"\[([^\[\]]+):(\d+):\d+(?: discrim \d+)?\] ")
_ASSIGNMENT = re.compile(r"([\w.]+) = (.*);")
_CONVERSION = re.compile(r"\((?:const )?([\w ]+)\) ([\w.]+)(?:\(D\))?")
_ARITHMETIC = re.compile(r"(\S+?)(?:\(D\))? [-+*/] (\S+?)(?:\(D\))?")
_PHI = re.compile(r"^  # (\S+) = PHI <(.*)>$", re.MULTILINE)
_VALUE = re.compile(r"(?<![\w.\"])[\w.]*_\d+\b")
_UNSIGNED = re.compile(r".*\bunsigned\b.*|uint\d+_t|size_t")
_CAST_TO_DOUBLE = re.compile(r"static_cast<double>|\(double\)|\bdouble\(")
_LINE_MARKER = re.compile(r'# (\d+) "(.*)"')
_ALIAS = re.compile(r"\busing (\w+) *= *([^;]+);|\btypedef ([^;]+?) (\w+) *;")
_HALF_ARITHMETIC = re.compile(r"opsmith::(operator[-+*/]<\d[,>]|NarrowFloat<\d>::operator[-+*/])")
# These calls convert a variable, whose type is their template argument, to a float.
_TO_HALF = re.compile(r"NarrowFloat<5>::NarrowFloat<([\w ]+)> \([^,]+, [a-zA-Z_]")
_TO_ELEMENT = re.compile(r"LocalTensor<float>::SetValue<([\w ]+)> \([^,]+, [^,]+, [a-zA-Z_]")
_FROM_BFLOAT16 = "opsmith::NarrowFloat<8>::operator float"
_LIBRARY = re.compile(
    r"(?:^|= )(operator new|operator delete|malloc|calloc|realloc|fopen|std::(?:__cxx11::)?"
    r"(?:vector|basic_string|(?:multi)?map|(?:multi)?set|deque|list|unordered_\w+|function"
    r"|(?:priority_)?queue|stack|basic_[io]f?stream|(?:make_)?(?:unique|shared)(?:_ptr)?"
    r"|(?:stable_|partial_)?sort|accumulate|reverse|iota|fill(?:_n)?|copy(?:_n)?|transform|find(?:_if)?"
    r"|(?:min|max)_element|(?:lower|upper)_bound))\b[ <(\[]"
)
# SIMT has functions of these names. The scalar unit has only sqrt, abs, min and max.
_FUNCTIONS = r"exp|exp2|expm1|log|log2|log10|log1p|pow|a?(?:sin|cos|tan)h?|atan2|erfc?|fmod"
_MATHEMATICS = re.compile(rf"= (?:__builtin_)?(std::(?:{_FUNCTIONS})|(?:{_FUNCTIONS})f)\b[ <]")
_FEATURES = {
    "a virtual function": re.compile(r"\bOBJ_TYPE_REF\(|\._vptr\.\w+ = "),
    "an exception": re.compile(r"\b__cxa_throw "),
    "typeid": re.compile(r"\bstd::type_info::"),
}


class SourceFinding(NamedTuple):
    rule: str
    file: str
    line: int
    message: str


class ScalarChecks(NamedTuple):
    findings: list[SourceFinding]
    # Reads of a local that is never set, or that is added to before it is.
    unset_reads: list[SourceFinding]
    # Reads of a local that only some branches set. Most are harmless.
    doubtful_reads: list[SourceFinding]


@dataclass(frozen=True)
class _Statement:
    file: str
    line: int
    text: str
    result: str
    expression: str


class _Source:
    """What the dump does not say. It is read only if a statement needs it."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The names that stand for one type wherever they are declared."""
        types = defaultdict(set)
        for name, type, old_type, old_name in _ALIAS.findall(self._text):
            types[name or old_name].add((type or old_type).strip())
        return {name: it.pop() for name, it in types.items() if len(it) == 1}

    @cached_property
    def casts_to_double(self) -> set[tuple[str, int]]:
        """The dump has the same cast where a literal such as 0.5 promotes a float."""
        places = set()
        for cast in _CAST_TO_DOUBLE.finditer(self._text):
            start = self._text.rfind("\n# ", 0, cast.start()) + 1
            if marker := _LINE_MARKER.match(self._text, start):
                line = int(marker[1]) + self._text.count("\n", start, cast.start()) - 1
                places.add((marker[2], line))
        return places


def check_dump(dump: str, source: str, chip: Chip, stand_ins: tuple[str, ...]) -> ScalarChecks:
    """`source` is preprocessed. `stand_ins` are the folders whose code is not the user's."""
    checks = ScalarChecks([], [], [])
    written = _Source(source)
    for function in dump.split("\n;; Function "):
        first = _PLACE.search(function)
        if first is None or first[1].startswith(stand_ins):
            continue
        statements = list(_statements(function, stand_ins))
        checks.findings.extend(_refusals(function, statements, written, chip))
        if "_INIT" in function:
            _find_unset_reads(function, statements, checks)
    return ScalarChecks(*(list(dict.fromkeys(found)) for found in checks))


def _statements(function: str, stand_ins: tuple[str, ...]) -> Iterator[_Statement]:
    for line in function.split("\n"):
        place = _PLACE.match(line, 2)
        if place and not place[1].startswith(stand_ins):
            text = _PLACE.sub("", line).strip()
            parts = _ASSIGNMENT.fullmatch(text)
            result, expression = parts.groups() if parts else ("", text)
            yield _Statement(place[1], int(place[2]), text, result, expression)


def _variable(value: str) -> str:
    """The variable that an SSA value such as sum_21 is a version of; nothing for a temporary."""
    return value.rpartition("_")[0]


def _refusals(
    function: str, statements: list[_Statement], source: _Source, chip: Chip
) -> Iterator[SourceFinding]:
    head = function.partition("\n  <bb")[0]
    types: dict[str, str] = {
        name: type for it in (_PARAMETER, _DECLARATION) for type, name in it.findall(head)
    }

    def type_of(value: str) -> str:
        name = types.get(value) or types.get(_variable(value), "")
        return source.aliases.get(name, name)

    # A literal such as 0.5 makes doubles here, but not on the chip. Only declared ones count.
    promoted = set()

    def is_double(value: str) -> bool:
        return type_of(value) == "double" and value not in promoted

    for statement in statements:
        conversion = _CONVERSION.fullmatch(statement.expression)
        arithmetic = _ARITHMETIC.fullmatch(statement.expression)
        operands = (
            conversion.groups()[1:] if conversion else arithmetic.groups() if arithmetic else ()
        )
        uses_double = any(map(is_double, operands))
        is_computed = bool(operands) or statement.expression.endswith(")")
        is_cast = (statement.file, statement.line) in source.casts_to_double
        if is_computed and not (uses_double or is_cast or _variable(statement.result)):
            promoted.add(statement.result)
        broken = None
        if library := _LIBRARY.search(statement.text):
            name = library[1].replace("__cxx11::basic_", "").removeprefix("operator ")
            broken = "standard_library", f"a kernel has no STL and no heap, but this uses {name}"
        elif feature := next((k for k, it in _FEATURES.items() if it.search(statement.text)), None):
            broken = "language_feature", f"this uses {feature}, which a kernel cannot"
        elif chip.limited_scalars and (function_call := _MATHEMATICS.search(statement.text)):
            lacks = f"{function_call[1]} is the host's, and the scalar unit has no such function"
            broken = "standard_library", f"{lacks}; use the vector call on a tensor"
        elif uses_double and (arithmetic or chip.limited_scalars):
            broken = (
                "double_arithmetic",
                "the chip's compiler refuses arithmetic on double; use float",
            )
        elif chip.limited_scalars:
            cast = "", ""
            if conversion:
                cast = type_of(conversion[2]), source.aliases.get(conversion[1], conversion[1])
            elif call := _TO_HALF.search(statement.text) or _TO_ELEMENT.search(statement.text):
                cast = call[1], "float"
            broken = _scalar_limit(statement.text, *cast)
        if broken:
            yield SourceFinding(broken[0], statement.file, statement.line, broken[1])


def _scalar_limit(text: str, source: str, target: str) -> tuple[str, str] | None:
    refuses = "users report that the chip's compiler refuses"
    if _HALF_ARITHMETIC.search(text):
        return "half_arithmetic", f"{refuses} arithmetic on 16-bit floats; convert to float first"
    if _FROM_BFLOAT16 in text:
        return "scalar_cast", f"{refuses} a cast of a bfloat16 scalar; use ToFloat"
    pairs = (source, target), (target, source)
    if any(_UNSIGNED.fullmatch(a) and b in ("float", "double") for a, b in pairs):
        fix = "go through int32_t or int64_t"
        return "scalar_cast", f"{refuses} a cast between an unsigned integer and a float; {fix}"
    return None


def _find_unset_reads(function: str, statements: list[_Statement], checks: ScalarChecks) -> None:
    unset = {it.result for it in statements if it.expression.startswith(".DEFERRED_INIT")}
    merges = [
        (value, set(_VALUE.findall(_PLACE.sub("", of)))) for value, of in _PHI.findall(function)
    ]
    doubtful = set(unset)
    while more := {value for value, parts in merges if parts & doubtful} - doubtful:
        doubtful |= more
    for statement in statements:
        for value in doubtful.intersection(_VALUE.findall(statement.expression)):
            if name := _variable(value):
                is_sure = value in unset or _variable(statement.result) == name
                message = f"the local variable '{name}' is read here, and was never set"
                found = SourceFinding("unset_variable", statement.file, statement.line, message)
                (checks.unset_reads if is_sure else checks.doubtful_reads).append(found)
