"""The part of CANN's build that wraps a kernel: its tiling struct, template arguments and call.

This works on preprocessed text, where keywords.h has left markers and every #if is settled.
"""

import re
from collections.abc import Sequence

from opsmith.registry.common.errors import KernelError
from opsmith.simulator.kernel.build.cube_code import CORES_MARKER, TASK_MARKER, cores_of_task
from opsmith.simulator.kernel.build.for_gcc import DEVICE_MARKER
from opsmith.simulator.kernel.build.tiling import Tiling

# Preprocessed text has line markers wherever it has spaces.
_SPACE = r'(?:\s|^# \d+ ".*"[ \d]*$)'
_LINE_MARKER = re.compile(r'^# \d+ ".*"[ \d]*$', re.MULTILINE)
_QUALIFIER = r"__opsmith_cores__\s*\([^()]*\)|\w"
_ENTRY = re.compile(
    rf"__opsmith_entry__(?:{_SPACE}|{_QUALIFIER})*?\b(?!__opsmith)(\w+){_SPACE}*\(", re.MULTILINE
)
_TILING = re.compile(r"__opsmith_tiling__(.*?)__opsmith_end__", re.DOTALL)
_KEY_FIELDS = re.compile(r"__opsmith_key_fields__(.*?)__opsmith_end__", re.DOTALL)
_SELECTIONS = re.compile(r"__opsmith_selections__(.*?)__opsmith_end__", re.DOTALL)
_SELECTED = re.compile(r"\bASCENDC_TPL_(\w+)_SEL ?\(((?:[^()]|\([^()]*\))*)\)")
_DIRECT_LAUNCH = re.compile(
    r"\b\w+\s*(?:<[^<>;]*>)?\s*<<<[^;]*>>>[^;]*"
)  # host code, never run here
_KEY_TEST = r"[\s(]*\d+UL == \(+\s*\d\w*[\s)]*"  # what TILING_KEY_IS becomes
_KEY_BRANCH = re.compile(rf"\bif(?=\s*\({_KEY_TEST}(?:\|\|{_KEY_TEST})*\)\s*{{)")
# CANN's TopK header leaves these in the global namespace, and some kernels count on them.
_NUMBERS = {"TWO": 2, "THREE": 3, "FOUR": 4, "FIVE": 5, "SIX": 6, "SEVEN": 7, "EIGHT": 8, "NINE": 9}
_NUMBERS |= {"TWELVE": 12, "SIXTEEN": 16, "THIRTY_TWO": 32, "FORTYEIGHT": 48}
_RENAMED = "opsmithEntry"  # entries are called abs, exp and round, as libc's functions are


def wrap(text: str, file: str, entry: str, ports: Sequence[str], tiling: Tiling) -> str:
    """A kernel's preprocessed text, with a definition of opsmith::runKernel that calls it."""
    text = text.replace(DEVICE_MARKER, "")
    entries = list(_ENTRY.finditer(text))
    names = {match[1] for match in entries}
    if entry not in names and len(names) != 1:
        raise KernelError(
            f"{file}: no kernel entry is called {entry}; "
            f"declare it as `__global__ __aicore__ void {entry}(...)`"
        )
    chosen = [match for match in entries if match[1] == entry or len(names) == 1]
    arguments = _arguments(text, chosen[-1], file, [*ports, "workspace", "tiling"])
    template = _template_arguments(text, chosen[-1], file, tiling.key)
    lines = [_line_marker(text, chosen[-1].start())]
    cores = _stated_cores(text, chosen[-1], tiling.key)
    for match in reversed(chosen):
        text = text[: match.start(1)] + _RENAMED + text[match.end(1) :]
    struct = _tiling_struct(text, tiling)
    if struct is None and "__opsmith_tiling_struct__" in text:
        raise KernelError(
            f"{file}: GET_TILING_DATA does not know the tiling struct; name it with "
            "REGISTER_TILING_DEFAULT in the kernel or REGISTER_TILING_DATA_CLASS on the host"
        )
    key_fields = _KEY_FIELDS.search(text)
    for marked in (_TILING, _KEY_FIELDS, _SELECTIONS):
        text = marked.sub(_lines_only, text)
    text = text.replace("__opsmith_entry__", "").replace("__opsmith_tiling_struct__", struct or "")
    supplied = _host_structs(text, tiling) + _undeclared_numbers(text)
    text = text.replace("__opsmith_host_structs__", supplied)
    text = _DIRECT_LAUNCH.sub(_lines_only, text) if "<<<" in text else text
    # Templates are then instantiated only in the branch of this key, which saves most of the build.
    text = _KEY_BRANCH.sub("if constexpr", text)
    if key_fields and template:
        lines.append(f"constexpr opsmith::KeyField opsmithKey[] = {{{_plain(key_fields[1])}}};")
        refusal = (
            f"tiling key {tiling.key} stands for no arguments that ASCENDC_TPL_ARGS_DECL allows"
        )
        lines.append(
            f'static_assert(opsmith::isDeclared(opsmithKey, {tiling.key}ULL), "{refusal}");'
        )
    lines += [
        f"void opsmith::runKernel(const void* given) {{ {_RENAMED}{template}({arguments}); }}",
        f"const opsmith::BlockCores opsmith::statedCores = {cores};",
        "const bool opsmithOffered = g_coreType == AscendC::AIC &&",
        'opsmith::offerToCubes("", opsmith::runKernel);',
    ]
    return "\n".join([text, lines[0], " ".join(lines[1:]), ""])


def _line_marker(text: str, position: int) -> str:
    """A marker that gives the next line the file and number of a position."""
    marker = text.rindex("\n# ", 0, position) + 1
    _, number, file = text[marker : text.index("\n", marker)].split(" ", 2)
    line = int(number) + text.count("\n", marker, position) - 1
    return f"# {line} {file.rstrip(' 1234')}"


def _plain(text: str) -> str:
    return " ".join(_LINE_MARKER.sub("", text).split())


def _lines_only(match: re.Match[str]) -> str:
    """Drops marked text without moving what follows to another line."""
    lines = match[0].split("\n")
    return "\n".join(line if _LINE_MARKER.fullmatch(line) else "" for line in lines)


def _arguments(text: str, entry: re.Match[str], file: str, wanted: Sequence[str]) -> str:
    parameters = _plain(text[entry.end() : text.index(")", entry.end())]).split(",")
    if len(parameters) != len(wanted):
        raise KernelError(
            f"{file}: {entry[1]} has {len(parameters)} parameters, but the definition gives it "
            f"{len(wanted)}: {', '.join(wanted)}"
        )
    types = (re.sub(r"(?<=[\s*])\w+$", "", parameter.strip()) for parameter in parameters)
    return ", ".join(f"({type})((uint8_t**)given)[{index}]" for index, type in enumerate(types))


def _head(text: str, entry: re.Match[str]) -> str:
    """What stands before the entry's name in its declaration."""
    start = max(text.rfind(end, 0, entry.start()) for end in ";{}")
    return _plain(text[start + 1 : entry.start(1)])


def _stated_cores(text: str, entry: re.Match[str], key: int) -> str:
    """The task type of this key, or of its selection, or the default, or the entry's qualifier."""
    qualifier = re.search(CORES_MARKER, _head(text, entry))
    cores = f"opsmith::BlockCores{{{qualifier[1] if qualifier else '0, 0'}}}"
    tasks = [_plain(it).partition(" ") for it in re.findall(TASK_MARKER, text, re.DOTALL)]
    choices = [("true", cores_of_task(type)) for type, _, of_key in tasks if not of_key]
    choices += [(it, cores_of_task(type)) for it, type in _selected(text, key, "KERNEL_TYPE")]
    choices += [(f"({it}) == {key}ULL", cores_of_task(type)) for type, _, it in tasks if it]
    for condition, counts in choices:
        cores = f"({condition}) ? opsmith::BlockCores{{{counts}}} : {cores}"
    return cores


def _template_arguments(text: str, entry: re.Match[str], file: str, key: int) -> str:
    head = re.search(r"\btemplate\s*<(.*)>", _head(text, entry))
    if head is None:
        return ""
    if not _KEY_FIELDS.search(text):
        raise KernelError(
            f"{file}: {entry[1]} is a template, but nothing declares its arguments; "
            "include the header with ASCENDC_TPL_ARGS_DECL"
        )
    arguments = []
    for index, parameter in enumerate(head[1].split(",")):
        value = f"opsmith::unpackArgument(opsmithKey, {key}ULL, {index})"
        type = re.sub(r"\s\w+$", "", parameter.partition("=")[0].strip())
        is_type = type in ("typename", "class")
        arguments.append(f"opsmith::Coded<{value}>::type" if is_type else f"({type}){value}")
    return f"<{', '.join(arguments)}>"


def _tiling_struct(text: str, tiling: Tiling) -> str | None:
    """The struct that GET_TILING_DATA reads: one for this key, or the default, or the host's."""
    choices = [_plain(it).strip('"').split('"', 1) for it in _TILING.findall(text)]
    if not choices and tiling.struct:
        choices = [["1", tiling.struct]]
    if "__opsmith_tiling_struct__" in text:
        choices = _selected(text, tiling.key, "TILING_STRUCT") + choices
    if not choices:
        return None
    choices.sort(key=lambda choice: choice[0] == "1")
    struct = choices[-1][1]
    for condition, name in reversed(choices[:-1]):
        condition = condition.replace("TILING_KEY_VAR", f"{tiling.key}ULL")
        struct = f"std::conditional_t<({condition}), {name}, {struct}>"
    return struct


def _selected(text: str, key: int, wanted: str) -> list[list[str]]:
    """For each selection of a TILING_STRUCT or KERNEL_TYPE: whether it has the key, and which."""
    declared, selections = _KEY_FIELDS.search(text), _SELECTIONS.search(text)
    if not (declared and selections):
        return []
    fields = _plain(declared[1])
    places = {
        name: place for place, name in enumerate(re.findall(r'KeyField ?\( ?"(\w+)"', fields))
    }
    choices = []
    for selection in _plain(selections[1]).split("ASCENDC_TPL_ARGS_SEL"):
        conditions, named = ["true"], None
        for kind, arguments in _SELECTED.findall(selection):
            name, _, values = (it.strip() for it in arguments.partition(","))
            if kind == wanted:
                named = arguments.strip()
            elif name in places:
                words = values if kind == "UINT" else f"1, {values}"  # 1 is ASCENDC_TPL_UI_LIST
                given = f"opsmith::unpackArgument({{{fields}}}, {key}ULL, {places[name]})"
                conditions.append(f'opsmith::KeyField("", 0, {{{words}}}).lists({given})')
        if named:
            choices.append([" && ".join(conditions), named])
    return choices


def _host_structs(text: str, tiling: Tiling) -> str:
    """The kernel's copy of each struct that the host declared with BEGIN_TILING_DATA_DEF.

    Those that the kernel does not use are left out, since they may be another operator's.
    """
    used = [name for name in tiling.fields if re.search(rf"\b{name}\b", text)]
    for name in used:
        used += {type for type, _, _ in tiling.fields[name] if type in tiling.fields} - {*used}
    structs = []
    for name, fields in tiling.fields.items():
        if name in used and not re.search(rf"\b(?:struct|class)\s+{name}\s*{{", text):
            members = (_member(*field) for field in fields)
            structs.append(f"struct alignas(8) {name} {{ {' '.join(members)} }};")
    return " ".join(structs)


def _undeclared_numbers(text: str) -> str:
    """Only those that the kernel uses before it declares them, so that they clash with nothing."""

    def is_used_first(name: str) -> bool:
        first = re.search(rf"{name}(?<![\w:]{name})\b\s*(=(?!=)|[({{])?", text)
        return bool(first and not first[1])

    used = {name: value for name, value in _NUMBERS.items() if is_used_first(name)}
    return "".join(f" constexpr uint32_t {name} = {value};" for name, value in used.items())


def _member(type: str, name: str, count: int) -> str:
    # The host puts CANN's own structs, such as SoftMaxTiling, at multiples of 8 B too.
    alignment = "alignas(8) " if type.endswith("Tiling") else ""
    return f"{alignment}{type} {name}{f'[{count}]' if count else ''};"
