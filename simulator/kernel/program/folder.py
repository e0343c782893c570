"""Building a copy of a folder through its own CMakeLists.txt."""

import dataclasses
import json
import os
import pickle
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError, KernelError, suggestion
from opsmith.simulator.kernel.build.compiler import Compiler
from opsmith.simulator.kernel.build.tools import run_tool
from opsmith.simulator.kernel.program.neighbours import LISTS, unneeded_lists
from opsmith.simulator.kernel.program.scratch import ScratchCopy, copy_of
from opsmith.simulator.kernel.program.toolkit import Toolkit

_PROJECT = re.compile(rb"^\s*project\s*\(", re.IGNORECASE | re.MULTILINE)
_PROBE = "cmake_minimum_required(VERSION 3.16)\nproject(probe C CXX)\n"
_CHATTER = ("-- ", "Not searching for unused")
_SHOWN_LINES = 30


class FolderBuild:
    def __init__(self, folder: Path, compiler: Compiler, toolkit: Toolkit) -> None:
        """All is written beside the toolkit's folder."""
        self._shown, self._folder, self._compiler = folder, folder.resolve(), compiler
        self._cmake = _find_cmake()
        self._top = _project_folder(self._folder)
        self._tree = toolkit.folder.with_name("tree")
        self._build = toolkit.folder.with_name("build")
        copy = ScratchCopy(self._tree)
        copy.add(self._folder)
        copy.add(self._top, code_only=True)
        for lists in unneeded_lists(*(copy_of(it, self._tree) for it in (self._top, self._folder))):
            lists.unlink()  # it may be read-only
            lists.touch()
        self._variables = _cmake_variables(self._tree, toolkit)
        flags = [
            flag
            for flag in toolkit.flags
            if not (flag.startswith("-D") and flag[2:].partition("=")[0] in self._variables)
        ]
        self._toolkit = dataclasses.replace(
            toolkit, root=copy_of(self._folder, self._tree), flags=tuple(flags), is_scratch=True
        )

    def build(self, target: str | None) -> Path:
        self._toolkit.write()
        self._configure()
        name, program = self._choose(dict(self._programs()), target)
        jobs = str(min(os.cpu_count() or 1, 8))
        self._run("build", "--build", self._build, "--target", name, "--parallel", jobs)
        return program

    def _configure(self) -> None:
        toolkit, architecture = self._toolkit, f"dav-{self._toolkit.chip.npu_arch}"
        variables = {
            "CMAKE_PROJECT_INCLUDE_BEFORE": toolkit.folder / "cmake" / "ASCConfig.cmake",
            "CMAKE_ASC_ARCHITECTURES": architecture,
            "NPU_ARCH": architecture,
            # What the run.sh of a project in the style of Ascend/samples would pass.
            **dict.fromkeys(("SOC_VERSION", "ASCEND_PRODUCT_TYPE"), toolkit.chip.soc),
            **dict.fromkeys(("RUN_MODE", "ASCEND_RUN_MODE"), "npu"),
            **dict.fromkeys(("ASCEND_CANN_PACKAGE_PATH", "ASCEND_INSTALL_PATH"), toolkit.folder),
            "tikicpulib_DIR": toolkit.folder / "tools/tikicpulib/lib/cmake",
            **self._variables,
        }
        query = self._build / ".cmake/api/v1/query"
        query.mkdir(parents=True)
        (query / "codemodel-v2").touch()
        self._reuse_probe()
        self._run(
            "configure",
            *self._common_arguments(),
            *(f"-D{name}={value}" for name, value in variables.items()),
            *("-S", copy_of(self._top, self._tree), "-B", self._build),
        )

    def _common_arguments(self) -> list[str]:
        generator = "Unix Makefiles" if shutil.which("make") else "Ninja"
        return ["-G", generator, "-Wno-dev", "--no-warn-unused-cli"]

    def _reuse_probe(self) -> None:
        """Trying the host's compilers takes CMake longer than all the rest, so it is done once."""

        def make(output: Path) -> list[str]:
            folder = output.parent
            (folder / LISTS).write_text(_PROBE)
            self._run("configure", *self._common_arguments(), "-S", folder, "-B", folder / "build")
            found = (folder / "build").glob("CMakeFiles/*/CMake*.cmake")
            texts = {str(it.relative_to(folder / "build")): it.read_text() for it in found}
            output.write_text(json.dumps(texts))
            return []

        status = os.stat(self._cmake)
        recipe = [_PROBE, self._cmake, status.st_mtime_ns, os.environ.get("CC")]
        probe = self._compiler.cache.product(self._build, recipe, make)
        for name, text in json.loads(probe.read_bytes()).items():
            (self._build / name).parent.mkdir(parents=True, exist_ok=True)
            (self._build / name).write_text(text)
        (self._build / "CMakeCache.txt").write_text(
            "CMAKE_PLATFORM_INFO_INITIALIZED:INTERNAL=1\nCMAKE_EXECUTABLE_FORMAT:INTERNAL=ELF\n"
        )

    def _programs(self) -> Iterator[tuple[str, Path]]:
        """The executables that the folder, and not the project around it, declares."""
        for reply in sorted(self._build.glob(".cmake/api/v1/reply/target-*.json")):
            target = json.loads(reply.read_bytes())
            is_own = (self._top / target["paths"]["source"]).is_relative_to(self._folder)
            if target["type"] == "EXECUTABLE" and (is_own or self._top == self._folder):
                yield target["name"], self._build / target["artifacts"][0]["path"]

    def _choose(self, programs: dict[str, Path], target: str | None) -> tuple[str, Path]:
        lists = self._shown / LISTS
        if not programs:
            raise InputError(
                f"{lists} builds no program for {self._toolkit.chip.family}; choose another "
                "chip, or add one with add_executable. For an operator with an OpDef, use "
                "`opsmith run --kernel`"
            )
        if target is None and len(programs) > 1:
            names = ", ".join(programs)
            raise InputError(f"{lists} builds {names}; choose one with --target")
        if target is not None and target not in programs:
            raise InputError(f"{lists} builds no program '{target}'{suggestion(target, programs)}")
        name = target or next(iter(programs))
        return name, programs[name]

    def _run(self, step: str, *arguments: str | Path) -> None:
        command, environment = [self._cmake, *arguments], self._toolkit.environment()
        try:
            code, printed = run_tool(
                command, self._build, environment, limits.BUILD_SECONDS, with_stdout=True
            )
        except subprocess.TimeoutExpired:
            raise KernelError(
                f"{self._shown}: CMake took more than {limits.BUILD_SECONDS:,} s to {step} it"
            ) from None
        if code:
            raise self._failure(step, printed.splitlines())

    def _failure(self, step: str, printed: Sequence[str]) -> KernelError:
        for failure in sorted(self._toolkit.failures.glob("*")):
            message, faults = pickle.loads(failure.read_bytes())
            moved = [dataclasses.replace(it, file=self._original(it.file)) for it in faults]
            return KernelError(self._original(message), moved)
        lines = [line for line in printed if line.strip() and not line.startswith(_CHATTER)]
        text = self._original("\n".join(lines[-_SHOWN_LINES:]))
        hint = "\nset a CMake variable with -D NAME=VALUE" if step == "configure" else ""
        return KernelError(f"{self._shown}: CMake could not {step} it:\n{text}{hint}")

    def _original(self, text: str) -> str:
        return text.replace(str(self._toolkit.root), str(self._shown)).replace(str(self._tree), "")


def _find_cmake() -> str:
    if path := shutil.which("cmake"):
        if shutil.which("make") or shutil.which("ninja"):
            return path
        raise KernelError(
            "CMake needs make or ninja to build a folder; install one (apt install make)"
        )
    raise KernelError(
        "building a folder needs CMake, and none was found; install it (apt install cmake make, "
        "dnf install cmake make, or pip install cmake ninja), or name a single .asc or .cpp file"
    )


def _project_folder(folder: Path) -> Path:
    """A CMakeLists.txt without project() is part of the nearest one above that has it."""
    for above in (folder, *folder.parents):
        lists = above / LISTS
        if lists.is_file() and _PROJECT.search(lists.read_bytes()):
            return above
    return folder


def _cmake_variables(tree: Path, toolkit: Toolkit) -> dict[str, str]:
    """The -D that are for CMake: its own names, and those that the build files use as variables."""
    files = [*tree.rglob(LISTS), *tree.rglob("*.cmake")] if toolkit.options.defines else []
    text = "\n".join(it.read_text(errors="replace") for it in files if it.is_file())
    return {
        name: value
        for name, value in toolkit.options.defines
        if value is not None and (name.startswith("CMAKE_") or re.search(_use_of(name), text))
    }


def _use_of(name: str) -> str:
    declared, tested = r"(?i:set|option)\s*\(\s*", r"(?i:if|elseif)\s*\(.*"
    return rf"\$\{{{name}\}}|@{name}@|\b(?:{declared}|{tested})\b{name}\b"
