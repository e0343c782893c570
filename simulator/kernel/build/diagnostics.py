"""The compiler's complaints, as errors that point at the user's line."""

import os
import re
from contextlib import suppress
from pathlib import Path

from opsmith.registry.common.errors import Error, KernelError, Location, Problem
from opsmith.registry.common.limits import SOURCE_BYTES
from opsmith.registry.common.text import lookalike_hint, read_text
from opsmith.simulator.kernel.build.refusals import refusals
from opsmith.simulator.kernel.build.vendor import CLONE_OPBASE

_PLACE = re.compile(r"(?P<file>[^\s:][^:]*):(?P<line>\d+)(?::(?P<column>\d+))?: +(?P<text>.*)")
_ERROR = re.compile(r"(?:fatal )?error: (.*)")
# The stand-ins and the system's headers. Any other file is the user's, or the vendor's.
_NOT_USERS = re.compile(r"/include/(host|device|common|c\+\+)/|^/usr/(include|lib)/")
_CONFLICT = re.compile(
    r"deduced conflicting types for parameter '[^']*' \((.*) (?:and|vs\.) (.*)\)"
)
_NO_ROOM = re.compile(r"No space left on device|Disk quota exceeded|File size limit exceeded")
_TYPE_NAMES = {
    "opsmith::NarrowFloat<5>": "half",
    "opsmith::NarrowFloat<8>": "bfloat16_t",
    "signed char": "int8_t",
    "unsigned char": "uint8_t",
    "short int": "int16_t",
    "short unsigned int": "uint16_t",
    "int": "int32_t",
    "unsigned int": "uint32_t",
    "long int": "int64_t",
    "long unsigned int": "uint64_t",
}
_SHOWN_ERRORS = 5


def build_error(printed: str, folder: Path) -> KernelError:
    """The first few errors. One inside our headers goes to the user's line that led to it."""
    if full := _NO_ROOM.search(printed):
        return KernelError(
            f"the compiler cannot write its files: {full[0]}; "
            "free some room, or set OPSMITH_CACHE and TMPDIR to a folder that has some"
        )
    errors = _errors(printed, folder)
    if errors and re.search(r"\batvoss/\S*(: No such file|' file not found)", errors[0].message):
        return KernelError(f"{folder} needs ATVOSS, which is in opbase; {CLONE_OPBASE}")
    if errors and re.search(r"nlohmann/\S*(: No such file|' file not found)", errors[0].message):
        return KernelError(
            f"{folder} needs nlohmann's JSON headers; install them (apt install "
            "nlohmann-json3-dev, or dnf install json-devel), or name their folder with -I"
        )
    # Where a scalar's type differs from its tensor's, CANN's headers refuse the call too.
    first_notes = "".join(printed.split("error: ")[1:2])
    if faults := refusals(errors, may_lack_forms="conflicting types" not in first_notes):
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
        if not _NOT_USERS.search(match["file"]) and (error or "required from" in match["text"]):
            file, line = os.path.normpath(folder / match["file"]), int(match["line"])
            here = Location(file, line, int(match["column"] or 0), source_line(file, line))
            # The chain of instantiations is listed from the innermost outward.
            cause = here if error or cause is None else cause
        if error:
            hint = _hint(cause) if cause else ""
            problems.append(Problem(error[1] + hint, cause or Location(match["file"])))
            cause = None
        elif problems and (advice := _scalar_advice(match["text"], problems[-1].message)):
            problems[-1] = Problem(advice, problems[-1].location)
    return problems


def _scalar_advice(note: str, error: str) -> str | None:
    """Says in place of "no matching function" that a scalar has another type than its tensor."""
    call = re.match(r"no matching function for call to '(\w+)", error)
    if not call or not (conflict := _CONFLICT.search(note)):
        return None
    first, second = (_type_name(it) for it in conflict.groups())
    if "Tensor" in first + second:
        return None
    return (
        f"{call[1]} is given both {first} and {second}, and CANN needs one type for its tensors "
        f"and its scalar; write a scalar as static_cast<{first}>(...), and Cast a tensor"
    )


def _type_name(quoted: str) -> str:
    name = quoted.split("'")[-2]
    return _TYPE_NAMES.get(name, name)


def _hint(location: Location) -> str:
    with suppress(OSError), open(location.file, "rb") as file:
        if b"\0" in file.read(64):
            return "; this file is UTF-16, which compilers do not read: save it as UTF-8"
    return lookalike_hint(location.source_line.partition("//")[0])
