"""The part of a compiler's command line that means something to the simulator."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

_WITH_VALUE = re.compile(r"(-isystem|-iquote|-include|-M[FTQ]|-[IDULlox])(.*)", re.DOTALL)
_IGNORED_WITH_VALUE = (
    "-mllvm",
    "-Xlinker",
    "-Xclang",
    "-z",
    "--npu-arch",
    "--npu-soc",
    "--run-mode",
)
SOURCE_SUFFIXES = (".asc", ".cce", ".cpp", ".cc", ".cxx", ".c++")
_DEVICE_LANGUAGE = ("--asc-aicore-lang", "--cce-aicore-lang")
_HOST_FLAG = re.compile(r"-(?:O[0-3s]?|pthread|fopenmp|fPIC|march=.*|mavx\w*|mf16c|mfma)")
# The runtime is built with the compiler's own std::string.
_IGNORED_MACROS = ("_GLIBCXX_USE_CXX11_ABI", "_FORTIFY_SOURCE")
_OFF = ("off", "false")


@dataclass
class Arguments:
    sources: list[Path] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)  # objects and libraries
    libraries: list[str] = field(default_factory=list)  # named by -l
    library_dirs: list[Path] = field(default_factory=list)
    include_dirs: list[Path] = field(default_factory=list)
    forced_includes: list[Path] = field(default_factory=list)
    macros: list[str] = field(default_factory=list)  # as -D and -U
    host_flags: list[str] = field(default_factory=list)  # for plain C++, and for the link
    output: Path | None = None
    standard: str | None = None  # if it is later than C++17
    dependency_file: Path | None = None
    dependency_target: str | None = None
    launcher_dir: Path | None = None  # for the headers that ACLRT_LAUNCH_KERNEL needs
    compiles_only: bool = False
    is_shared: bool = False
    is_device_language: bool = False
    auto_sync: bool = True


def read_arguments(words: Iterable[str]) -> Arguments:
    """Paths become absolute. Flags for the chip's own compiler are dropped."""
    given = Arguments()
    remaining = _expanded(words)
    for word in remaining:
        if word in _IGNORED_WITH_VALUE:
            next(remaining, None)
        elif option := _WITH_VALUE.fullmatch(word):
            _take_option(given, option[1], option[2] or next(remaining, ""))
        elif word.startswith("-"):
            _take_flag(given, word)
        else:
            is_source = word.endswith(SOURCE_SUFFIXES) or (
                given.compiles_only and not given.sources
            )
            (given.sources if is_source else given.inputs).append(_absolute(word))
    return given


def _expanded(words: Iterable[str]) -> Iterator[str]:
    for word in words:
        yield from shlex.split(Path(word[1:]).read_text()) if word.startswith("@") else [word]


def _absolute(path: str) -> Path:
    return Path(os.path.abspath(path))


def _take_option(given: Arguments, name: str, value: str) -> None:
    match name:
        case "-I" | "-isystem" | "-iquote":
            given.include_dirs.append(_absolute(value))
        case "-include":
            given.forced_includes.append(_absolute(value) if os.path.exists(value) else Path(value))
        case "-D" | "-U" if not value.startswith(_IGNORED_MACROS):
            given.macros.append(name + value)
        case "-L":
            given.library_dirs.append(_absolute(value))
        case "-l":
            given.libraries.append(value)
        case "-o":
            given.output = _absolute(value)
        case "-MF":
            given.dependency_file = _absolute(value)
        case "-MT" | "-MQ":
            given.dependency_target = value
        case "-x":
            given.is_device_language = value in ("asc", "cce")


def _take_flag(given: Arguments, word: str) -> None:
    name, _, value = word.partition("=")
    if word == "-c":
        given.compiles_only = True
    elif word in ("-shared", "--shared"):
        given.is_shared = True
    elif word in _DEVICE_LANGUAGE:
        given.is_device_language = True
    elif name == "--cce-auto-sync":
        given.auto_sync = value not in _OFF
    elif name == "--opsmith-launchers":
        given.launcher_dir = _absolute(value)
    elif name == "-std":
        version = value.rpartition("+")[2]
        given.standard = version if version.startswith("2") else None
    elif _HOST_FLAG.fullmatch(word):
        given.host_flags.append(word)
