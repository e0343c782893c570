"""The declarations of SIMT that C++ has no words for: shared arrays and launch bounds."""

import re

from opsmith.simulator.kernel.build.vector_functions import with_first_statement

# Otherwise GCC puts no hook on a struct that is a call's argument or result, as in `*y = f(*x)`.
GCC_THREAD_FLAG = "-fno-elide-constructors"

# What simt/threads.h makes of __simt_vf__, __ubuf__ and __launch_bounds__.
_THREADS = "__attribute__((opsmith_threads))"
# c_api/arrays.h adds the name of a memory, for the arrays that threads do not share.
_SHARED = r"__attribute__\(\(opsmith_shared(?:_(?P<space>\w+))?\)\)"
_BOUND = "__attribute__((opsmith_bound"
_GAP = r"(?:\s|^#.*\n)*"
# Every array is aligned to a block anyway.
_EXTRAS = r"(?: |extern\b|static\b|alignas\(\w+\)|__attribute__\(\(aligned\(\w+\)\)\))*"
# A statement such as `extern __ubuf__ float tile[2][N];`, and so no pointer or parameter.
_ARRAY = re.compile(
    rf"(?P<before>(?<=[;{{}}]){_GAP}){_EXTRAS}{_SHARED}{_EXTRAS}"
    rf"(?P<type>[\w\s:<>,]+?)\b(?P<name>\w+)(?P<extents>(?:\s*\[[^\[\];]*\])*){_EXTRAS}(?=;)",
    re.MULTILINE,
)
# The first of several, as in `__ubuf__ float a[N], b[N];`.
_ARRAY_OF_LIST = re.compile(
    rf"(?P<type>{_SHARED}[\w\s:<>,]+?)\b(?P<first>\w+(?:\s*\[[^\[\];]*\])+)\s*,(?=\s*\w+\s*\[)"
)
_LINE_MARKER = re.compile(r'(^# \d+ ".*\n)', re.MULTILINE)
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_BRACE = re.compile(
    rf"""{_STRING}|'(?:[^'\\\n]|\\.)'|(?P<scope>\bnamespace\b[^;{{]*{{|\bextern\s*"C\+*"\s*{{)|[{{}}]"""
)
_VOLATILE = re.compile(rf"({_STRING})|\bvolatile\b")


def uses_threads(source: str) -> bool:
    return _THREADS in source or "threadIdx" in source


def with_thread_declarations(source: str) -> str:
    """Preprocessed text, line for line, in which the runtime is told of both."""
    if uses_threads(source):
        source = _without_volatile(source)
    if "opsmith_shared" in source:
        while _ARRAY_OF_LIST.search(source):
            source = _ARRAY_OF_LIST.sub(r"\g<type>\g<first>; \g<type>", source)
        while outer := next(filter(_is_outside_functions, _ARRAY.finditer(source)), None):
            source = _with_outer_array(source, outer)
        source = re.sub(_SHARED, "", _ARRAY.sub(_inner_array, source))
    before, *bounded = source.split(_BOUND)
    return "".join([before, *map(_with_bound, bounded)])


def _shared(array: re.Match[str]) -> str:
    type, name = array["type"] + array["extents"], array["name"]
    if space := array["space"]:
        return f'opsmith::c_api::array<opsmith::Space::{space}, {type}>("{name}")'
    return f'opsmith::simt::shared<{type}>([&] {{}}, "{name}")'


def _inner_array(array: re.Match[str]) -> str:
    return f"{array['before']}auto& {array['name']} = {_shared(array)}"


def _is_outside_functions(array: re.Match[str]) -> bool:
    are_namespaces: list[bool] = []
    for brace in _BRACE.finditer(array.string, 0, array.start()):
        if brace[0] == "}":
            del are_namespaces[-1:]
        elif brace[0].endswith("{"):
            are_namespaces.append(bool(brace["scope"]))
    return all(are_namespaces)


def _with_outer_array(source: str, array: re.Match[str]) -> str:
    """Each block has its own, so every later use of the name asks for it."""
    name = array["name"]
    getter = f"static constexpr auto {name} = []() -> auto& {{ return {_shared(array)}; }}"
    uses = re.compile(rf"({_STRING})|(?<![\w.])(?<!->){name}\b")
    rest = uses.sub(lambda use: use[1] or f"{name}()", source[array.end() :])
    return source[: array.end("before")] + getter + rest


def _with_bound(text: str) -> str:
    """`text` starts at the bound's bracket, as in `(2 * N))) void f() {`."""
    depth = 0
    for bracket in re.finditer("[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            bound, rest = text[: bracket.end()], text[bracket.end() + len("))") :]
            statement = f" opsmith::simt::stateBound{' '.join(bound.split())};"
            return "\n" * bound.count("\n") + with_first_statement(rest, statement)
    return text


def _without_volatile(source: str) -> str:
    """A volatile half, being a class, could not be copied. Every access is made anyway."""
    pieces = _LINE_MARKER.split(source)
    for index in range(1, len(pieces), 2):
        is_system_header = "3" in pieces[index].rpartition('"')[2]
        if not is_system_header and "volatile" in pieces[index + 1]:
            pieces[index + 1] = _VOLATILE.sub(r"\1", pieces[index + 1])
    return "".join(pieces)
