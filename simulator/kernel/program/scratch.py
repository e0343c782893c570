"""Copying a folder for CMake to build in, with the code around it that it reaches by `..`."""

import os
import re
import shutil
from pathlib import Path

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError

_CODE_SUFFIXES = (
    *(".asc", ".cce", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".inc", ".inl", ".tpp"),
    *(".cmake", ".in", ".py"),
)
_UPWARD = re.compile(rb"(?<![\w.])\.\.(?:/[\w.+-]+)*(?![\w.])")
_UPWARD_INCLUDE = re.compile(rb'#\s*include\s*"(\.\./[^"]*)"')


def copy_of(path: Path, tree: Path) -> Path:
    """Where a copy is: `tree` stands for the root of the file system."""
    return tree / path.relative_to(path.anchor)


class ScratchCopy:
    """No link leads back to the user's files, so that nothing a build does can change them."""

    def __init__(self, tree: Path) -> None:
        self._tree = tree
        self._visited: set[Path] = set()
        self._files = self._bytes = 0

    def add(self, folder: Path, *, code_only: bool = False) -> None:
        pending = [(folder, code_only)]
        while pending:
            top, code_only = pending.pop()
            pending += ((it, True) for it in self._copy(top, code_only, ()))

    def _copy(self, folder: Path, code_only: bool, above: tuple[Path, ...]) -> list[Path]:
        """Returns the folders that its files refer to."""
        real = folder.resolve()
        is_ours = real.is_relative_to(self._tree.parent)
        if folder in self._visited or real in above or is_ours or not os.access(folder, os.R_OK):
            return []
        self._visited.add(folder)
        copy_of(folder, self._tree).mkdir(parents=True, exist_ok=True)
        reached = []
        for path in sorted(folder.iterdir()):
            self._count(path, 0)
            is_cmake = path.name == "CMakeLists.txt" or path.suffix == ".cmake"
            is_code = is_cmake or path.suffix in _CODE_SUFFIXES
            if path.is_dir():
                if path.name != ".git" and not os.path.exists(path / "CMakeCache.txt"):
                    reached += self._copy(path, code_only, (*above, real))
            elif path.is_file() and (is_code or not code_only) and os.access(path, os.R_OK):
                self._count(path, path.stat().st_size)
                shutil.copy(path, copy_of(path, self._tree))
                # The build files of neighbours are not run unless they are named.
                if is_code and not (is_cmake and code_only and above):
                    reached += _reached(path, _UPWARD if is_cmake else _UPWARD_INCLUDE)
        return reached

    def _count(self, path: Path, size: int) -> None:
        self._files, self._bytes = self._files + (not size), self._bytes + size
        if self._files > limits.PROGRAM_FILES or self._bytes > limits.PROGRAM_BYTES:
            raise InputError(
                f"{path.parent}: the program's folder, with those that it names, has more than "
                f"{limits.PROGRAM_FILES:,} files or {limits.PROGRAM_BYTES // limits.MIB:,} MiB to "
                "copy; move the data out of it, or build in place with --toolkit"
            )


def _reached(file: Path, pattern: re.Pattern[bytes]) -> list[Path]:
    text = (
        re.sub(rb"(?m)^\s*#\s.*", b"", file.read_bytes())
        if pattern is _UPWARD
        else file.read_bytes()
    )
    paths = (Path(os.path.normpath(file.parent / os.fsdecode(it))) for it in pattern.findall(text))
    return [it if it.is_dir() else it.parent for it in paths if os.path.exists(it)]
