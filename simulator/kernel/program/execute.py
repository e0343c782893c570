"""Building a program in a scratch folder, and running it in the user's."""

import dataclasses
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import Fault, InputError, KernelError
from opsmith.simulator.kernel.build.compiler import find_compiler
from opsmith.simulator.kernel.build.vendor import find_vendor
from opsmith.simulator.kernel.options import KernelOptions
from opsmith.simulator.kernel.program.arguments import SOURCE_SUFFIXES
from opsmith.simulator.kernel.program.folder import FolderBuild
from opsmith.simulator.kernel.program.log import ProgramReport, read_log
from opsmith.simulator.kernel.program.objects import compile_source, link_program
from opsmith.simulator.kernel.program.toolkit import Toolkit
from opsmith.simulator.kernel.run.child import ending_cause
from opsmith.simulator.kernel.run.setup import require_cores

_NEEDS_PACKAGE = re.compile(
    r"\b(?:aclnn|acl_op|acl_rt_compile|torch|hccl)[\w/]*\.h'?(?:: No such| file not)"
)
_NEEDS_OTHER_FILES = re.compile(r"no source file defines it|aclrtlaunch_\w+\.h")
_KILLED = 128  # a shell's exit code for a signal is this and its number


@dataclass(frozen=True)
class ProgramRun:
    exit: int
    stdout: str  # if it was captured
    report: ProgramReport

    def to_dict(self) -> dict[str, Any]:
        return {
            "exit": self.exit,
            "stdout": self.stdout,
            "faults": [dataclasses.asdict(it) for it in self.report.faults],
            "warnings": [dataclasses.asdict(it) for it in self.report.warnings],
            "launches": [{"kernel": it.op, **it.to_dict()} for it in self.report.launches],
        }


@dataclass(frozen=True)
class Program:
    path: Path  # as the user named it
    executable: Path
    toolkit: Toolkit

    def run(self, arguments: Sequence[str], captures: bool) -> ProgramRun:
        """In the present folder, with the user's own input and output."""
        with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as printed:
            code = _call(
                [self.executable, *arguments],
                stdout=printed if captures else None,
                pass_fds=[log.fileno()],
                env=os.environ | {"OPSMITH_LOG": str(log.fileno())},
            )
            log.seek(0)
            printed.seek(0)
            report = read_log(log.read(), self.executable, self._root, self.toolkit, str(self.path))
            stdout = printed.read().decode(errors="replace")
        if code < 0:
            killed = Fault("crash", f"the program ended with {ending_cause(-code)}", str(self.path))
            report = dataclasses.replace(report, faults=[*report.faults, killed])
            code = _KILLED - code
        return ProgramRun(code or int(bool(report.faults)), stdout, report)

    def debug(self, arguments: Sequence[str]) -> int:
        if not (gdb := shutil.which("gdb")):
            raise InputError("--gdb needs gdb, and none was found; install it (apt install gdb)")
        # The program reports its faults by itself, and names their files from the toolkit's root.
        dataclasses.replace(self.toolkit, root=self._root).write()
        return _call(
            [gdb, "-q", f"--directory={self._root}", "--args", self.executable, *arguments]
        )

    @property
    def _root(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent


def make_toolkit(
    folder: Path, chip: Chip, options: KernelOptions, timeout: float | None, debugs: bool
) -> Toolkit:
    require_cores(chip)
    folder = folder.resolve()
    vendor = find_vendor(options.vendor, folder)
    flags = (*options.compiler_flags(), *(f"-I{it}" for it in vendor.include_dirs))
    return Toolkit(folder, chip, options, folder, flags, timeout, debugs)


@contextmanager
def built_program(
    path: Path,
    chip: Chip,
    options: KernelOptions,
    *,
    target: str | None = None,
    timeout: float | None = None,
    debugs: bool = False,
) -> Iterator[Program]:
    _check_path(path, target)
    compiler = find_compiler()
    with tempfile.TemporaryDirectory(prefix="opsmith-") as scratch:
        toolkit = make_toolkit(Path(scratch, "toolkit"), chip, options, timeout, debugs)
        try:
            if path.is_dir():
                executable = FolderBuild(path, compiler, toolkit).build(target)
            else:
                toolkit = dataclasses.replace(toolkit, root=path.parent)
                executable = Path(scratch, "bin", path.stem)
                executable.parent.mkdir()
                product = compile_source(compiler, toolkit, os.path.join(".", path.name))
                link_program(compiler, toolkit, [product], [], executable)
        except KernelError as error:
            message = "\n".join([error.args[0], *_advice(error.args[0], path)])
            raise KernelError(message, error.faults) from None
        yield Program(path, executable, toolkit)


def _advice(failure: str, path: Path) -> Iterator[str]:
    if _NEEDS_PACKAGE.search(failure):
        yield (
            "it needs a part of CANN beyond direct launches; for an operator with an OpDef, "
            "use `opsmith run --kernel` or `opsmith test --kernel`"
        )
    elif path.is_file() and _NEEDS_OTHER_FILES.search(failure):
        if (path.parent / "CMakeLists.txt").is_file():
            yield f"to build the program's other files too, name its folder, {path.parent}"
        else:
            yield "a program of several files needs a CMakeLists.txt, and one of them a main"


def _check_path(path: Path, target: str | None) -> None:
    if path.is_dir():
        if not (path / "CMakeLists.txt").is_file():
            sources = sorted(it for it in path.iterdir() if it.suffix in SOURCE_SUFFIXES)
            example = f", as in {sources[0]}" if sources else ""
            raise InputError(f"{path} has no CMakeLists.txt; name the program's file{example}")
    elif not path.is_file():
        raise InputError(f"{path}: there is no such file or folder")
    elif path.suffix not in SOURCE_SUFFIXES:
        raise InputError(
            f"{path} is no .asc or .cpp file; name one, or a folder with a CMakeLists.txt"
        )
    elif target:
        raise InputError(f"--target chooses among the programs of a folder, but {path} is a file")


def _call(command: Sequence[str | Path], **options: Any) -> int:
    """Waits for it. An interrupt reaches it from the terminal, and what follows is up to it."""
    try:
        process = subprocess.Popen(command, **options)
    except OSError as error:
        raise KernelError(
            f"{command[0]}: cannot run it: {error.strerror}; "
            "set TMPDIR to a folder from which programs may run"
        ) from None
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue
