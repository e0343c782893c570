"""What a standalone or in-tree project holds: its operators, host sources and kernel files."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from opsmith.registry.chips.model import Chip
from opsmith.registry.chips.names import FORMER_NAMES
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.limits import SOURCE_BYTES
from opsmith.registry.common.text import StrPath, read_text
from opsmith.registry.importers.cpp.preprocess import BuildOptions
from opsmith.registry.importers.host_source import read_definitions
from opsmith.registry.importers.sources import CPP_SUFFIXES, files_under
from opsmith.registry.model.definition import snake_case
from opsmith.registry.operator import Operator
from opsmith.simulator.kernel.build.cache import Cache
from opsmith.simulator.kernel.build.includes import follow_includes
from opsmith.simulator.kernel.build.repository import HEADER_SUFFIXES, Repository, find_repository
from opsmith.simulator.kernel.build.settings import kernel_settings, tiling_folders
from opsmith.simulator.kernel.build.vendor import Vendor, find_vendor
from opsmith.simulator.kernel.options import KernelOptions

_DEFINITION = re.compile(r"\bOP_ADD\s*\(\s*(\w+)")
_CONFIG = re.compile(r'\bAddConfig\s*\(\s*"(\w+)"')
_REGISTRATION = re.compile(
    r"\b(?:\w*IMPL_OP\w*|\w*REGISTER\w*(?:TILING|_TEMPLATE)\w*|Set(?:Tiling|InferShape|InferDataType))\s*\("
)
_FALLBACK = re.compile(
    r"\bIMPL_OP\s*\(\s*\w+\s*\)\s*\.\s*OpExecuteFunc\s*\((?![^;]*\.\s*(?:Tiling|Infer))"
)
# One architecture's tiling file may be no more than an include of another's.
_INCLUDED_SOURCE = re.compile(r'#\s*include\s*"\.\./arch\d+/[^"]*\.cpp"')


@dataclass(frozen=True)
class Project:
    root: Path
    texts: dict[str, str]  # of every source and header, by its path under the root
    options: KernelOptions

    @cached_property
    def repository(self) -> Repository | None:
        return _repository(self.root.resolve(), tuple(self.texts.items()))

    @cached_property
    def vendor(self) -> Vendor:
        top = self.repository.top if self.repository else self.root.resolve()
        return find_vendor(self.options.vendor, top)

    def unit(self, chip: Chip) -> str:
        """The chip's name in the project's build files, which may be that of an earlier CANN."""
        former = FORMER_NAMES.get(chip.family)
        is_old = former in self._named_chips and chip.family not in self._named_chips
        return former if former and is_old else chip.family

    @cached_property
    def _named_chips(self) -> set[str]:
        return {it for text in self.under("op_host").values() for it in _CONFIG.findall(text)}

    def under(self, folder: str) -> dict[str, str]:
        return {name: text for name, text in self.texts.items() if name.startswith(f"{folder}/")}

    def is_for(self, name: str, chip: Chip) -> bool:
        """Whether a file is in no folder of another architecture, such as arch22 for ascend950."""
        folders = set(re.findall(r"/(arch\d+)(?=/)", name))
        return folders <= {*chip.arch_folders} or folders <= tiling_folders(
            self.root, self.unit(chip)
        )

    def sources(self, folder: str, chip: Chip) -> dict[str, str]:
        """The files under a folder that are compiled for a chip, nearest first."""
        return {
            name: self.texts[name]
            for name in sorted(self.under(folder), key=lambda name: name.count("/"))
            if name.endswith(CPP_SUFFIXES) and self.is_for(name, chip)
        }

    def operators(self) -> list[Operator]:
        host = tuple(self.under("op_host").items())
        return list(_imported(self.root.absolute(), host, self.options))

    def host_sources(self, op: Operator, chip: Chip) -> list[str]:
        """The files with an operator's functions: no bare definition, and no other operator's.

        In a repository, a file that registers nothing is left until another one needs it.
        """
        sources = self.sources("op_host", chip)
        defined = {name: _DEFINITION.findall(text) for name, text in sources.items()}
        homes = {os.path.dirname(name) for name, names in defined.items() if op.name in names}
        others = {os.path.dirname(name) for name, names in defined.items() if names} - homes
        registering = _with_struct_headers(sources, self.under("op_host"), op)
        return [
            name
            for name, names in defined.items()
            if os.path.dirname(name) not in others
            and (not names or op.name in names)
            and (name in registering or not (names or self.repository))
        ]

    def graph_sources(self, chip: Chip) -> list[str]:
        sources = self.sources("op_graph", chip).items()
        return [name for name, text in sources if "InferDataType" in text and "IMPL_OP" in text]

    def kernel_file(self, op: Operator, chip: Chip) -> tuple[str, str]:
        """The file with the kernel's entry, and the name that the entry should have."""
        config = op.chip(chip.family)
        settings = dict(config.config if config else ())
        stem = settings.get("opFile.value") or snake_case(op.name)
        entry = settings.get("opInterface.value") or snake_case(op.name)
        chosen = kernel_settings(self.root, op.name, self.unit(chip)).source
        if chosen and (name := f"op_kernel/{chosen.removesuffix('.cpp')}.cpp") in self.texts:
            return name, entry
        sources = self.sources("op_kernel", chip)
        entries = [name for name, text in sources.items() if "__global__" in text]
        named = [name for name in sources if os.path.splitext(name)[0].endswith(f"/{stem}")]
        with_entry = [
            name for name in entries if re.search(rf"\b{re.escape(entry)}\s*\(", sources[name])
        ]
        found = named or with_entry or (entries if len(entries) == 1 else [])
        if not found:
            raise InputError(
                f"{self.root / 'op_kernel'}: no kernel of {op.name} for {chip.family}; "
                f"add {stem}.cpp, or name another file with opFile.value"
            )
        return found[0], entry

    def kernel_text(self, op: Operator, chip: Chip) -> str:
        """All of op_kernel, but for the entries and the folders of other chips."""
        own, _ = self.kernel_file(op, chip)
        return "\n".join(
            text
            for name, text in self.under("op_kernel").items()
            if name == own or (self.is_for(name, chip) and "__global__" not in text)
        )

    def kernel_flags(self, op: Operator, chip: Chip, cache: Cache) -> list[str]:
        """The include path and macros that the project's build gives a kernel, then the user's.

        They follow the stand-ins.
        """
        root = self.root.resolve()
        own = [root / "op_kernel", root, root.parent]
        own += self.repository.include_dirs if self.repository else []
        folders = [*own, *self.options.include_dirs, *self.vendor.include_dirs]
        file, _ = self.kernel_file(op, chip)
        return [
            *(f"-I{os.path.relpath(folder, root)}" for folder in own),
            *kernel_settings(self.root, op.name, self.unit(chip)).macros,
            *self.options.compiler_flags(),
            *(f"-I{folder}" for folder in self.vendor.include_dirs),
            *follow_includes(root / file, folders, "device", self.repository).flags(cache),
        ]

    def auto_sync(self, op: Operator, chip: Chip) -> bool:
        """Whether the compiler would add waits: as the options say, or else the build files."""
        if self.options.auto_sync is not None:
            return self.options.auto_sync
        return kernel_settings(self.root, op.name, self.unit(chip)).auto_sync


def registers_functions(text: str) -> bool:
    """Other than a graph's fallback to aclnn, which no launch calls and which needs CANN."""
    return bool(_REGISTRATION.search(_FALLBACK.sub("", text)))


def _with_struct_headers(sources: dict[str, str], host: dict[str, str], op: Operator) -> set[str]:
    """The sources that register something, or that alone include a header which does.

    A header may name the operator's tiling struct, in a project whose tiling is a sibling's.
    """
    chosen = {name for name, text in sources.items() if registers_functions(text)}
    chosen |= {name for name, text in sources.items() if _INCLUDED_SOURCE.search(text)}
    for header, text in host.items():
        if re.search(rf"REGISTER_TILING_DATA_CLASS\s*\(\s*{op.name}\b", text):
            include = f'{os.path.basename(header)}"'
            users = {name for name, source in sources.items() if include in source}
            if users.isdisjoint(chosen):
                chosen |= users
    return chosen


def read_project(path: StrPath, options: KernelOptions) -> Project:
    root = Path(path)
    missing = [name for name in ("op_host", "op_kernel") if not os.path.isdir(root / name)]
    if missing:
        cause = f"has no {missing[0]}/" if os.path.isdir(root) else "is not a folder"
        hint = f"; {exec_hint(root)}" if os.path.exists(root) else ""
        raise InputError(
            f"{root} {cause}; give the folder that holds op_host/ and op_kernel/{hint}"
        )
    return Project(root, dict(_texts(root)), options)


def exec_hint(path: StrPath) -> str:
    return f"a program that launches kernels from its own main runs with `opsmith exec {path}`"


def project_operators(project: StrPath, options: KernelOptions) -> list[Operator]:
    """The operators that a project's own C++ defines."""
    return read_project(project, options).operators()


def _texts(root: Path) -> Iterator[tuple[str, str]]:
    for folder in ("op_host", "op_graph", "op_kernel"):
        for file in files_under(root / folder, CPP_SUFFIXES + HEADER_SUFFIXES):
            name = file.relative_to(root)
            if not {"op_api", "fusion_pass"} & set(name.parts):
                yield name.as_posix(), read_text(file, SOURCE_BYTES)


@lru_cache(maxsize=64)
def _imported(
    root: Path, host: tuple[tuple[str, str], ...], options: KernelOptions
) -> tuple[Operator, ...]:
    """Without the mappings of their plugins, which are slow to read and no part of a launch."""
    files = [name for name, text in host if name.endswith(CPP_SUFFIXES) and "OP_ADD" in text]
    macros = BuildOptions(tuple(options.include_dirs), dict(options.defines))
    found = (it.operator for name in files for it in read_definitions(root / name, macros))
    return tuple(map(_with_present_names, found))


def _with_present_names(op: Operator) -> Operator:
    renamed = [
        replace(config, name=family)
        for family, former in FORMER_NAMES.items()
        if (config := op.chip(former)) and not op.chip(family)
    ]
    return replace(op, chips=tuple(sorted([*op.chips, *renamed], key=lambda it: it.name)))


@lru_cache(maxsize=4)
def _repository(root: Path, texts: tuple[tuple[str, str], ...]) -> Repository | None:
    """A repository lists its files once, and again after the project has been edited."""
    return find_repository(root)
