"""The device compiler is a clang. This respells what g++ would read otherwise, line for line."""

import re

DEVICE_MARKER = "__opsmith_device__"
# What __aicore__ stands for on the chip. Some kernels define it so themselves.
_DEVICE_ATTRIBUTE = re.compile(r"\[ *(?:host *, *)?aicore *\](?=\s*[\w#])")
_VECTOR_TYPE = re.compile(
    r"typedef +([\w ]+?) +(\w+) +__attribute__ *\(\( *ext_vector_type *\((\w+)\) *\)\)"
)
_CONFIG = re.compile(
    r"([;{}:]\s*(?:\n# \d.*\n\s*)?)(static constexpr|constexpr static) +"
    r"((?:\w+::)*(?:\w+Config|CastTrait)) +(\w+)(?= *[={])"
)
_ARGUMENTS = r"\((?:[^()?\n]|\([^()?\n]*\))*\)"
_FLOAT = rf"(?:(?:static_cast<float>|float){_ARGUMENTS}|\(float\) ?[\w.]+|-?\d+\.\d*f)"
_ELEMENT = rf"[A-Za-z_][\w.]*(?:\[[^\[\]?\n]*\]|{_ARGUMENTS})?"
_ELEMENT_OR_FLOAT = re.compile(rf"\?(\s*)({_ELEMENT})(?=\s*:\s*{_FLOAT})")
_FLOAT_OR_ELEMENT = re.compile(rf"\?(\s*{_FLOAT}\s*:\s*)({_ELEMENT})(?=\s*[;,)])")
_TEMPLATE_CALL = re.compile(r"[;{}]\s*([A-Z]\w*)<[^;{}()]*>\(")
_CORE_TEMPLATE = re.compile(
    r"(template *< *\w+ +(\w+) *= *g_coreType *)>"
    r"([^;{}()]*\s(?:operator\(\)|(?!operator\b)\w+))(?=\()"
)
_NESTED_SPECIALISATION = re.compile(r"(\n +template *<) *>(\s*(?:struct|class) (\w+)<[^;{}<>]+)>")
_UNINITIALISED = re.compile(r"member '(?:\w+::)*(\w+)(?:<.*>)?::(\w+)' must be initialized by mem-")
_CORE_OVERLOAD = (
    r"template <int opsmithCore = g_coreType, ::std::enable_if_t<opsmithCore == \2, int> = 0>\1"
)
_FIRST_LINE = re.compile(r"^(?=[^#\n])", re.MULTILINE)
_TYPE_NAME = re.compile(r"\b(?:class|struct|using|namespace)\s+(?:\w+::)*(\w+)")

_RENAMING_ALIAS = re.compile(
    r"template\s*<([^<>;]*)>\s*using\s+(\w+)\s*=\s*(\w+)\s*<([\w\s,]*)>\s*;"
)


def respelt_for_gcc(source: str) -> str:
    source = _with_partial_specialisations(_without_renaming_aliases(source))
    source = _DEVICE_ATTRIBUTE.sub(f" {DEVICE_MARKER} ", source)
    source = _with_dependent_configs(_with_vector_sizes(source))
    return _with_template_names(_with_promoted_choices(_with_core_overloads(source)))


def uninitialised_members(errors: str) -> list[tuple[str, str]]:
    """Each class and member that g++ wants a constexpr constructor to set before its body."""
    return sorted(set(_UNINITIALISED.findall(errors)))


def with_initialisers(source: str, members: list[tuple[str, str]]) -> str:
    for owner, name in members:
        head = rf"\b(?:struct|class)\s+{owner}\b[^;{{>,]*\{{"
        declaration = rf"\n\s*(?!return\b)[\w:<>*]+ +{name}(?:\[[^\]]*\])*"
        source = re.sub(rf"(?s)({head}.*?{declaration});", r"\1{};", source, count=1)
    return source


def _with_partial_specialisations(source: str) -> str:
    """g++ takes no `template <> struct Helper<void>` in a class, but it takes a partial one.

    So the nested template gets one more parameter, which nothing uses.
    """
    edits = set()
    for special in _NESTED_SPECIALISATION.finditer(source):
        start = _enclosing_brace(source, special.start())
        head = source[max(source.rfind(end, 0, start) for end in ";{}") + 1 : start]
        declared = re.compile(
            rf"template *<[^;{{}}.]+(?=>\s*(?:struct|class) {special[3]}\s*[;:{{])"
        )
        primary = declared.search(source, start, special.start())
        if primary and re.search(r"\b(?:struct|class)\b", head):
            edits.add((primary.end(), ", typename = void"))
            edits.add((special.end(1), "typename OpsmithUnused"))
            edits.add((special.end(2), ", OpsmithUnused"))
    for position, text in sorted(edits, reverse=True):
        source = source[:position] + text + source[position:]
    return source


def _enclosing_brace(source: str, position: int) -> int:
    depth = 1
    while depth and position > 0:
        position = max(source.rfind("{", 0, position), source.rfind("}", 0, position), 0)
        depth += 1 if source[position] == "}" else -1
    return position


def _with_core_overloads(source: str) -> str:
    """g++ takes no `template <> void operator()<AIV>(...)` in a class. Each becomes an overload.

    Their template, whose parameter defaults to g_coreType, keeps the other values.
    """
    before, *parts = _CORE_TEMPLATE.split(source)
    for head, parameter, name, rest in zip(*[iter(parts)] * 4, strict=True):
        special = re.compile(
            rf"template\s*<\s*>([^;{{}}()]*\s{re.escape(name.split()[-1])})<([\w:]+)>"
        )
        others = "".join(f" && {parameter} != {value}" for _, value in special.findall(rest))
        head += f", ::std::enable_if_t<(true{others}), int> = 0" if others else ""
        before += f"{head}>{name}{special.sub(_CORE_OVERLOAD, rest)}"
    return before


def _with_template_names(source: str) -> str:
    """Lets `ReduceSum<float>(tensor, ...)` be found through its arguments, as in C++20.

    Before that, g++ needs to see some template of the name.
    """
    if re.search(r"\busing\s+namespace\s+AscendC\s*;", source):
        return source
    names = set(_TEMPLATE_CALL.findall(source)) - set(_TYPE_NAME.findall(source))
    declared = "".join(
        f"template <typename> void {name}(struct OpsmithNever*); " for name in sorted(names)
    )
    return _FIRST_LINE.sub(declared, source, count=1)


def _without_renaming_aliases(source: str) -> str:
    """g++ cannot define a member as `Short<T>::Init`, where Short only renames a class template."""
    for parameters, alias, name, arguments in _RENAMING_ALIAS.findall(source):
        if re.findall(r"(\w+)\s*(?:,|$)", parameters) == re.findall(r"\w+", arguments):
            source = re.sub(
                rf"(?<![\w:]){alias}(?=<[\w\s,]*>::\s*~?\w+\s*\([^;{{}}]*\{{)", name, source
            )
    return source


def _with_promoted_choices(source: str) -> str:
    """In `valid ? x[i] : 0.0f` a half becomes a float. As a class, it would be ambiguous."""
    for choice in (_ELEMENT_OR_FLOAT, _FLOAT_OR_ELEMENT):
        source = choice.sub(r"?\1 ::opsmith::promoted(\2)", source)
    return source


def _with_vector_sizes(source: str) -> str:
    """g++ ignores ext_vector_type, which would leave one element of the vector.

    To clang a kernel's own `int4` is the built-in one again. Here it is not, so it is renamed, and
    declared under that name outside its namespace too.
    """
    declared = ""
    for found in reversed([*_VECTOR_TYPE.finditer(source)]):
        if parts := re.fullmatch(r"(u?)(char|short|int|long|float)([234])", name := found[2]):
            sign = "" if parts[2] == "float" else "unsigned " if parts[1] else "signed "
            vector = f"__attribute__((ext_vector_type({parts[3]})))"
            declared += f"typedef {sign}{parts[2]} own_{name} {vector}; "
            rest = re.sub(rf'(?<![\w:/"]){name}\b', f"own_{name}", source[found.start() :])
            source = source[: found.start()] + rest
    source = _FIRST_LINE.sub(declared, source, count=1)
    return _VECTOR_TYPE.sub(r"typedef \1 \2 __attribute__((vector_size(\3 * sizeof(\1))))", source)


def _with_dependent_configs(source: str) -> str:
    """Makes the type of a template's static config name a class that is nested in the template.

    Otherwise g++ 12 takes `Sort<uint8_t, false, config>(...)` to depend on nothing, instantiates
    Sort with the template's arguments, and crashes.
    """
    return _CONFIG.sub(
        r"\1struct opsmithScopeOf\4; \2 ::std::conditional_t<true, \3, opsmithScopeOf\4> \4", source
    )
