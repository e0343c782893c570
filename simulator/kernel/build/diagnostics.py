"""The compiler's complaints, as errors that point at the user's line."""

import os
import re
from contextlib import suppress
from pathlib import Path

from opsmith.registry.common.errors import Error, Fault, KernelError, Location, Problem
from opsmith.registry.common.limits import SOURCE_BYTES
from opsmith.registry.common.text import lookalike_hint, read_text

_PLACE = re.compile(r"(?P<file>[^\s:][^:]*):(?P<line>\d+)(?::(?P<column>\d+))?: +(?P<text>.*)")
_ERROR = re.compile(r"(?:fatal )?error: (.*)")
_UNDECLARED = re.compile(
    r"'(?:\w+::)*(\w+)'(?: in namespace '(?P<within>\w+)')? "
    r"(?:is not a member of '(?P<owner>[\w:]+)'|was not declared|has not been declared"
    r"|does not name a|is not a namespace-name|that depend on a template parameter)"
    r"|no member named '(\w+)' in namespace '(?P<space>\w+)'|undeclared identifier '(\w+)'"
)
_MISSING_HEADER = re.compile(r"'?([\w./-]+?)'?(?:: No such file| file not found)")
# The parts of Ascend C that are not modelled, by the names and headers that give them away.
_NOT_MODELLED = {
    "the register API": r"MicroAPI|Reg|RegTensor|MaskReg|__simd_\w+|__VEC_SCOPE__|.*reg_compute.*",
    "SIMT": r"Simt|__simt_\w+|asc_vf_call|VF_CALL|LAUNCH_BOUND|dim3|.*simt_api/.*",
    "the cube unit": r"Mmad\w*|LoadData\w*|Fixpipe\w*|[Mm]atmul\w*|REGIST_MATMUL_OBJ|TCubeTiling"
    r"|CubeFormat|Nd2NzParams|Conv[23]D\w*|CrossCore\w+|.*lib/(matmul|conv).*",
    "the ATVOSS templates": r".*atvoss/.*",
    "the C API": r"asc_\w+|c_api/.*|copy_(gm|ubuf)_to_\w+|set_(vector_mask|mask_\w+)|get_para_base",
    "Ascend C": r"MrgSort\w*|RpSort16|Proposal\w+|TopK|Scatter|Gatherb|TransData\w*"
    r"|(Simple|Log)?Soft[Mm]ax\w*|(Layer|Rms|Deep|Batch|Group)Norm\w*|Ascend(Anti|De)?[Qq]uant"
    r"|CumSum|IBSet|IBWait|(De)?Interleave|GetAccVal|Atomic(Add|Max|Min|Cas|Exch)",
}
_SHOWN_ERRORS = 5


def build_error(printed: str, folder: Path) -> KernelError:
    """The first few errors. One inside our headers goes to the user's line that led to it."""
    errors = _errors(printed, folder)
    faults = [fault for it in errors if (fault := _refusal(it))]
    if faults:
        unique = {fault.message: fault for fault in reversed(faults)}
        return KernelError(
            f"{folder} uses what the simulator does not model",
            list(reversed(unique.values()))[:_SHOWN_ERRORS],
        )
    shown = [str(problem) for problem in errors[:_SHOWN_ERRORS]]
    undefined = dict.fromkeys(re.findall(r"undefined reference to .(.*).\n", printed))
    shown += [f"error: {name} is declared, but no source file defines it" for name in undefined]
    return KernelError("\n".join([f"{folder} does not build", *(shown or [printed[-2000:]])]))


def source_line(file: str, line: int) -> str:
    with suppress(Error, IndexError):
        return read_text(file, SOURCE_BYTES).split("\n")[line - 1]
    return ""


def _errors(printed: str, folder: Path) -> list[Problem]:
    problems = []
    cause = None  # the last of the user's lines that the compiler has named
    for match in filter(None, map(_PLACE.fullmatch, printed.splitlines())):
        error = _ERROR.match(match["text"])
        if not os.path.isabs(match["file"]) and (error or "required from" in match["text"]):
            file, line = os.path.normpath(folder / match["file"]), int(match["line"])
            here = Location(file, line, int(match["column"] or 0), source_line(file, line))
            # The chain of instantiations is listed from the innermost outward.
            cause = here if error or cause is None else cause
        if error:
            hint = _hint(cause) if cause else ""
            problems.append(Problem(error[1] + hint, cause or Location(match["file"])))
            cause = None
    return problems


def _hint(location: Location) -> str:
    with suppress(OSError), open(location.file, "rb") as file:
        if b"\0" in file.read(64):
            return "; this file is UTF-16, which compilers do not read: save it as UTF-8"
    return lookalike_hint(location.source_line.partition("//")[0])


def _refusal(problem: Problem) -> Fault | None:
    what = None
    if match := re.search(r"not modelled: ([^\"]*)", problem.message):
        what = match[1]
    elif match := _UNDECLARED.search(problem.message) or _MISSING_HEADER.match(problem.message):
        name = next(filter(None, match.groups()))
        part = next((it for it, names in _NOT_MODELLED.items() if re.fullmatch(names, name)), None)
        if part:
            what = f"{name}, of {part},"
        elif "AscendC" in match.groupdict().values() or f"'AscendC::{name}'" in match[0]:
            what = f"AscendC::{name}, if that is spelt right,"
    if what is None or problem.location is None:
        return None
    message = f"{what} is not modelled; docs/kernels.md lists the calls that are"
    return Fault(
        "unsupported_instruction",
        message,
        problem.location.file,
        problem.location.line,
        rule="not_modelled",
    )
