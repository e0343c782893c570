"""Turning launches and kernels into the plain C++ that acl/launch.h shows, line for line."""

import re

from opsmith.simulator.kernel.build.scalar_checks import ScalarChecks, SourceFinding
from opsmith.simulator.kernel.build.threads import uses_threads
from opsmith.simulator.kernel.program.kernels import (
    MARKER,
    Kernel,
    Parameter,
    body_after,
    defined_kernels,
)
from opsmith.simulator.kernel.program.overloads import rename_device_overloads
from opsmith.simulator.kernel.program.source_text import SourceText

_LAUNCH = re.compile(r"<<<(?<!operator<<<)(?<!operator <<<)")
_DEVICE_FUNCTION = re.compile(r"\b__opsmith_(?:entry|device)__\b|\(\(opsmith_threads\)\)")
# The C library's would be chosen over the templates of simt/math.h, and would store unchecked.
_STORING_CALL = re.compile(r"(?<![\w:.])(?:sincosf|modff|frexpf|remquof)(?=\s*\()")
_SCALAR = re.compile(
    r"(?:(?:std::)?(?:u?int\d+_t|size_t)|bool|char|short|int|long|float|double|(?:un)?signed|\s)+"
)
_SCOPED_NAME = re.compile(r"(?:\w+\s*)?(?:::\s*(?:template\s+)?\w+\s*)*\Z")
_STYLE = re.compile(r"\b(?:LocalTensor|asc_copy_)")
_WORKSPACE_USE = re.compile(r"\b(?:GetUserWorkspace|SetSysWork[sS]pace\w*)\s*\(\s*(\w+)\s*\)")
_LONGEST_NAME = 400


class Rewriter:
    """Rewrites one source, and then knows what was in it."""

    def __init__(self, auto_sync: bool, adds_launchers: bool) -> None:
        self._auto_sync, self._adds_launchers = auto_sync, adds_launchers
        self._device_code: list[tuple[str, int, int]] = []  # a file, a first and a last line
        self._launchers: dict[str, str] = {}
        self._styles: set[str] = set()

    def rewrite(self, text: str) -> str:
        source = SourceText(text)
        has_threads = uses_threads(text)
        markers = _DEVICE_FUNCTION.finditer(source.code)
        bodies = dict.fromkeys(filter(None, (body_after(source, it.end()) for it in markers)))
        rename_device_overloads(source, bodies)
        for body in bodies:
            self._device_code.append((*source.place(body[0]), source.place(body[1])[1]))
            self._styles.update(_STYLE.findall(source.code, *body))
            for call in _STORING_CALL.finditer(source.code, *body) if has_threads else ():
                source.insert(call.end(), "<>")
        for kernel in defined_kernels(source):
            _wrap_body(source, kernel)
            if self._adds_launchers and not kernel.is_template:
                self._launchers[kernel.name] = _add_launcher(source, kernel)
        for launch in _LAUNCH.finditer(source.code):
            _rewrite_launch(source, launch)
        for marker in MARKER.finditer(source.code):
            source.remove(*marker.span())
        return source.edited()

    def notes(self, checks: ScalarChecks) -> dict[str, object]:
        """What to keep with the object. The host's code may use the STL and doubles."""
        findings = filter(self._is_device_code, [*checks.findings, *checks.unset_reads])
        # The compiler cannot add waits to code that uses pointers in place of tensors.
        auto_sync = self._auto_sync and self._styles != {"asc_copy_"}
        return {"findings": list(findings), "launchers": self._launchers, "auto_sync": auto_sync}

    def _is_device_code(self, found: SourceFinding) -> bool:
        return any(
            file == found.file and first <= found.line <= last
            for file, first, last in self._device_code
        )


def _wrap_body(source: SourceText, kernel: Kernel) -> None:
    named = [it for it in kernel.parameters if it.name]
    workspace = _workspace(named, source.code[slice(*kernel.body)])
    captures = ", ".join(
        f"{it.name}..."
        if it.is_pack
        else f'{it.name} = opsmith::acl::passed("{it.name}", {it.name})'
        for it in named
    )
    described = ", ".join(
        f'{{"{it.name}", {it.name}, {str(it is workspace).lower()}}}'
        for it in named
        if not it.is_pack
    )
    site = f"opsmith::Site::here(__builtin_FILE(), {kernel.line})"
    cores = f"{{{kernel.cores or '0, 0'}, {str(kernel.is_bare).lower()}}}"
    function = "opsmith::acl::start<g_coreType == AscendC::AIC>"
    start = f'{function}("{kernel.name}", {site}, {cores}, {{{described}}}'
    # Without the attribute g++ 12 clears the closure's padding, and in long arrays the wrong bytes.
    closure = f"[[gnu::uninitialized]] auto opsmithBody = [{captures}]() mutable"
    source.insert(kernel.body[0] + 1, f" {closure} {{")
    source.insert(kernel.body[1], f"}}; {start}, opsmithBody); ")


def _workspace(parameters: list[Parameter], body: str) -> Parameter | None:
    """The one that is marked as the workspace, or used as it, or else named like it."""
    used = _WORKSPACE_USE.findall(body)
    candidates = (
        *(it for it in parameters if it.is_marked_workspace),
        *(it for it in parameters if it.name in used),
        *(it for it in reversed(parameters) if "workspace" in it.name.lower().replace("_", "")),
    )
    return next(iter(candidates), None)


def _add_launcher(source: SourceText, kernel: Kernel) -> str:
    """Defines the function that ACLRT_LAUNCH_KERNEL names, and returns its declaration."""
    passed = [_passed(it, f"argument{index}") for index, it in enumerate(kernel.parameters)]
    declared = ", ".join(["uint32_t blocks", "void* stream", *(it for it, _ in passed)])
    head = f'extern "C" uint32_t aclrtlaunch_{kernel.name}({declared})'
    call = f"{kernel.name}({', '.join(it for _, it in passed)})"
    configure = "opsmith::acl::configure({blocks, 0, stream}, opsmith::Site::ofCaller())"
    source.insert(kernel.body[1] + 1, f" {head} {{ {configure}; {call}; return 0; }}")
    return head


def _passed(parameter: Parameter, name: str) -> tuple[str, str]:
    """A launcher's parameter, and the kernel's argument. A struct goes by its address."""
    if parameter.type.endswith("*"):
        return f"void* {name}", f"({parameter.type}){name}"
    if _SCALAR.fullmatch(parameter.type):
        return f"{parameter.type} {name}", name
    return f"const void* {name}", f"*(const {parameter.type.rstrip('& ')}*){name}"


def _rewrite_launch(source: SourceText, opening: re.Match[str]) -> None:
    """What is not a launch after all is left for the compiler to refuse."""
    closing = next(source.outside_brackets(r">>>(?=\s*\()|;", opening.end()), None)
    if closing is None or closing[0] == ";":
        return
    configuration = source.one_line(opening.end(), closing.start())
    callee = _start_of_callee(source.code, opening.start())
    source.insert(callee, f"(opsmith::acl::configure({{{configuration}}}), ")
    source.remove(opening.start(), closing.end())
    source.insert(source.closing(source.code.index("(", closing.end())) + 1, ")")


def _start_of_callee(code: str, end: int) -> int:
    """`end` follows something like `ns::add<T, (N > 1)>`, `(*kernel)` or `kernels[i]`."""
    while code[end - 1].isspace():
        end -= 1
    if code[end - 1] in ")]>":
        is_whole = code[end - 1] == ")"
        end = _opening(code, end - 1)
        return end if is_whole else _start_of_callee(code, end)
    name = _SCOPED_NAME.search(code, max(end - _LONGEST_NAME, 0), end)
    return name.start() if name else end


def _opening(code: str, closing: int) -> int:
    brackets = angles = 0
    for position in range(closing, 0, -1):
        letter = code[position]
        brackets += (letter in ")]}") - (letter in "([{")
        angles += 0 if brackets else (letter == ">") - (letter == "<")
        if not brackets and not angles:
            return position
    return closing
