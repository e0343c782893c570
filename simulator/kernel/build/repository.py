"""The operator repository around a project: its shared headers, and the other projects in it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path

from opsmith.registry.common import limits
from opsmith.registry.importers.sources import CPP_SUFFIXES

HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".inc")
_SHARED_HEADERS = ("common/inc", "common/include", "utils/inc")
_MAX_DEPTH = 5  # of a project below the top: experimental/attention/family/name
# Folders of mocks, of build products, and of code that is no part of tiling or of a kernel.
_SKIPPED = re.compile(r"\..*|tests?|stub|build(_out)?|third_party|docs|op_kernel_aicpu|framework")


@dataclass(frozen=True)
class Repository:
    top: Path

    @property
    def include_dirs(self) -> list[Path]:
        shared = (self.top / name for name in _SHARED_HEADERS)
        return [self.top, *filter(os.path.isdir, shared)]

    def find_header(self, name: str, near: Path) -> Path | None:
        """The nearest file whose path ends in a name, with or without its op_kernel folder.

        The vendor builds kernels in a copy that leaves that folder out, so `rms_norm/base.h` means
        norm/rms_norm/op_kernel/base.h, and `inc/platform.h` means common/inc/op_kernel/platform.h.
        """
        matches = [
            file
            for file in self._files.get(os.path.basename(name), ())
            if any(it.endswith(f"/{name}") for it in (file, file.replace("/op_kernel/", "/", 1)))
        ]
        return next(iter(nearest_first(matches, near)), None)

    def host_sources(self, near: Path) -> list[Path]:
        files = (it for listed in self._files.values() for it in listed)
        return nearest_first((it for it in files if _is_host_source(it)), near)

    def project(self, name: str, near: Path) -> Path | None:
        """The folder of another project that has host code."""
        return next(iter(nearest_first(self._projects.get(name, ()), near)), None)

    @cached_property
    def _projects(self) -> Mapping[str, set[str]]:
        projects = defaultdict(set)
        for listed in self._files.values():
            for folder, has_host, _ in (it.partition("/op_host/") for it in listed):
                if has_host:
                    projects[os.path.basename(folder)].add(folder)
        return projects

    @cached_property
    def _files(self) -> Mapping[str, list[str]]:
        """The paths of the C++ files, by their last part."""
        files = defaultdict(list)
        for parent, folders, names in islice(os.walk(self.top), limits.REPOSITORY_FOLDERS):
            folders[:] = [it for it in folders if not _SKIPPED.fullmatch(it)]
            for name in names:
                if name.endswith(CPP_SUFFIXES + HEADER_SUFFIXES):
                    files[name].append(f"{parent}/{name}")
        return files


def find_repository(root: Path) -> Repository | None:
    """The nearest folder above with shared headers, or else the top of the same CMake build."""
    above = root.resolve().parents[:_MAX_DEPTH]
    sharing = [it for it in above if any((it / name).is_dir() for name in _SHARED_HEADERS)]
    built = list(takewhile(lambda folder: (folder / "CMakeLists.txt").is_file(), above))
    # A category may have shared headers too, as mc2/common/inc in ops-transformer.
    tops = [it for it in reversed(sharing) if it in built] or sharing or built[-1:]
    return Repository(tops[0]) if tops else None


def nearest_first(files: Iterable[str], near: Path) -> list[Path]:
    """Among files that are equally near, a shared one comes first, and then a shorter path.

    The vendor builds experimental/ apart, and it has namesakes of other operators.
    """

    def distance(file: str) -> tuple[int, bool, bool, int, str]:
        shared = len(os.path.commonpath([file, near]))
        return -shared, "/experimental/" in file, "/common/" not in file, file.count("/"), file

    return [Path(it) for it in sorted(files, key=distance)]


def _is_host_source(file: str) -> bool:
    return file.endswith(CPP_SUFFIXES) and "/op_host/" in file and "/op_api/" not in file
