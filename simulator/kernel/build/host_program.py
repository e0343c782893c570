"""Building the program that holds an operator's inference and tiling functions.

The vendor links the host files of a whole repository into one library. Here the build starts from
the files that register something for the operator, and adds a file for each symbol that is missing.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import KernelError
from opsmith.registry.importers.sources import CPP_SUFFIXES, files_under
from opsmith.registry.operator import Operator
from opsmith.simulator.kernel.build.cache import digest
from opsmith.simulator.kernel.build.compiler import HOME, Compiler
from opsmith.simulator.kernel.build.headers import opbase_stand_ins
from opsmith.simulator.kernel.build.includes import follow_includes, source_text
from opsmith.simulator.kernel.build.project import Project, registers_functions
from opsmith.simulator.kernel.build.settings import dependencies, host_settings
from opsmith.simulator.kernel.build.vendor import CLONE_OPBASE

_STAND_IN = HOME / "include/host/opsmith/host.h"
_CLOSED_SEARCH = HOME / "include/host/opsmith/library_tiling/closed_search.h"
_FLAGS = ("-gdwarf-4", "-g1", "-ffunction-sections", "-fdata-sections")
_RUNTIME = ("main", "library")
_MODERN = "-std=gnu++17"
_CLASS_REGISTRATION = re.compile(r'\b(\w*REGISTER\w*_TEMPLATE\w*)\s*\(\s*"?(\w+)')
_LIBRARY_SYMBOL = re.compile(r"(?:\w+ for |\w+ )?(?:std|__gnu_cxx|__cxxabiv1)::|operator |\w+$")


@dataclass(frozen=True)
class _Unit:
    """One compiled source file."""

    object_file: Path
    headers: tuple[Path, ...]


@dataclass(frozen=True)
class _Symbols:
    """The names in an object file."""

    defined: frozenset[str]
    needed: frozenset[str]
    weak: frozenset[str]  # used if another file defines them


class HostProgram:
    def __init__(self, project: Project, chip: Chip, compiler: Compiler, pool: Executor) -> None:
        self._project, self._chip, self._compiler, self._pool = project, chip, compiler, pool
        self._root = project.root.resolve()
        self._unit = project.unit(chip)
        self._settings = host_settings(self._root, self._unit)
        self._standard = self._settings.standard or _MODERN

    def build(self, op: Operator, own: Iterable[str]) -> list[Path]:
        """The program, then the objects of its sources. `own` names the files to start from."""
        main, library = (self._pool.submit(self._compiler.host_runtime, it) for it in _RUNTIME)
        sources = [self._root / name for name in own]
        sources = [*self._registering_elsewhere(op, sources), *sources]
        units = dict(zip(sources, self._pool.map(self._compile, sources), strict=True))
        if self._project.repository:
            self._add_definitions(units, [main.result(), library.result()])
        if borrowed := self._borrowed_classes(op, units):
            units |= zip(borrowed, self._pool.map(self._compile, borrowed), strict=True)
            self._add_definitions(units, [main.result(), library.result()])
        objects = [it.object_file for it in units.values()]
        linked = [*objects, main.result(), library.result()]
        program = self._compiler.link(self._project.root, linked, "-Wl,--gc-sections", "-pthread")
        return [program, *objects]

    def _registering_elsewhere(self, op: Operator, own: Sequence[Path]) -> list[Path]:
        """Other projects' files that register functions or tiling classes for the operator."""
        repository = self._project.repository
        if repository is None:
            return []
        registers = re.compile(
            rf'\b(?:IMPL_OP\w*|\w*REGISTER\w*_TEMPLATE\w*)\s*\(\s*"?{op.name}"?\s*[,)]'
        )
        tiles = re.compile(
            rf"\bSetTiling\s*\(|\bIMPL_OP(?:_OPTILING)?\s*\(\s*{op.name}\s*\)[^;]*\bTiling\s*\("
        )

        def matching(files: Iterable[Path], pattern: re.Pattern[str]) -> Iterator[Path]:
            for file in files:
                text = source_text(file)
                if op.name in text and pattern.search(text) and self._is_for_chip(file):
                    yield file

        found = list(matching(self._dependency_sources(), registers))
        if not any(matching([*own, *found], tiles)):
            others = (it for it in repository.host_sources(self._root) if it not in own)
            if home := next(matching(others, tiles), None):
                found += matching(_host_sources(_owner(home)), registers)
        wanted = (it for it in found if it not in own and registers_functions(source_text(it)))
        return list(dict.fromkeys(wanted))

    def _borrowed_classes(self, op: Operator, units: dict[Path, _Unit]) -> list[Path]:
        """The files that register another operator's tiling classes, if this one has none in that
        registry and inherits the other's name to look them up by, as in `return "MatMulV3";`.
        """
        own_units = (unit for source, unit in units.items() if source.is_relative_to(self._root))
        headers = {it for unit in own_units for it in unit.headers if "op_host" in it.parts}
        names = {name for it in headers for name in re.findall(r'return "(\w+)";', source_text(it))}
        registered = [
            (file, macro, name)
            for file in ([*units, *self._dependency_sources()] if names else [])
            for macro, name in _CLASS_REGISTRATION.findall(source_text(file))
        ]
        own = {macro for _, macro, name in registered if name == op.name}
        files = (file for file, macro, name in registered if name in names and macro not in own)
        return [it for it in dict.fromkeys(files) if it not in units and self._is_for_chip(it)]

    def _is_for_chip(self, file: Path) -> bool:
        return self._project.is_for(file.relative_to(_owner(file)).as_posix(), self._chip)

    def _dependency_sources(self) -> list[Path]:
        repository, roots = self._project.repository, [self._root]
        for root in roots:
            for name in dependencies(root, self._unit):
                other = repository and repository.project(name, root)
                if other and other not in roots:
                    roots.append(other)
        return [file for root in roots[1:] for file in _host_sources(root)]

    def _add_definitions(self, units: dict[Path, _Unit], runtime: Sequence[Path]) -> None:
        """Adds the files that define what the others use. The linker names the rest."""
        tried = set(units)
        failure = None
        while missing := _missing([*runtime, *(it.object_file for it in units.values())]):
            candidates = [it for it in self._candidates(units) if it not in tried]
            chosen = list(
                dict.fromkeys(filter(None, (_defining(it, candidates) for it in missing)))
            )
            if not chosen:
                break
            tried.update(chosen)
            for source, job in [(it, self._pool.submit(self._compile, it)) for it in chosen]:
                try:
                    unit = job.result()
                except KernelError as error:
                    failure = failure or error
                    continue
                if not _symbols(unit.object_file).defined.isdisjoint(missing):
                    units[source] = unit
        is_lacking = any(missing.values())
        if is_lacking and failure:
            raise failure
        uses_atvoss = any("atvoss" in it.parts for unit in units.values() for it in unit.headers)
        if is_lacking and uses_atvoss and not self._project.vendor.host_sources():
            raise KernelError(
                f"{self._project.root} needs ATVOSS's sources, which CANN does not install; "
                f"{CLONE_OPBASE}"
            )

    def _candidates(self, units: dict[Path, _Unit]) -> list[Path]:
        """The sources that may define a missing symbol, the likeliest first."""
        assert self._project.repository is not None
        top = self._project.repository.top
        headers = [it for unit in units.values() for it in unit.headers if it.is_relative_to(top)]
        beside = [
            it.with_suffix(suffix) for it in dict.fromkeys(headers) for suffix in CPP_SUFFIXES
        ]
        owners = dict.fromkeys(_owner(it) for it in headers if "op_host" in it.parts)
        files = [
            *(it for it in beside if "op_kernel" not in it.parts and it.is_file()),
            *(it for root in owners for it in _host_sources(root)),
            *self._dependency_sources(),
            *self._project.vendor.host_sources(),
            _CLOSED_SEARCH,
            *files_under(top / "common/src", CPP_SUFFIXES),
        ]
        return sorted(dict.fromkeys(files), key=lambda file: not self._is_for_chip(file))

    def _compile(self, source: Path) -> _Unit:
        """Another project's file gets that project's flags, so all its users share one object."""
        project, compiler = self._project, self._compiler
        is_own = source.is_relative_to(self._root)
        owner = self._root if is_own else _owner(source)
        settings = self._settings if is_own else host_settings(owner, self._unit)
        first = [
            owner / "op_host",
            owner,
            owner / "op_kernel",
            owner.parent,
            *settings.include_dirs,
        ]
        first += project.repository.include_dirs if project.repository else []
        last = [*project.options.include_dirs, *project.vendor.include_dirs]
        includes = follow_includes(source, first + last, "host", project.repository)

        def spelt(path: Path) -> str:
            """Relative paths mark the user's lines, and let copies of a project share builds."""
            return os.path.relpath(path, owner) if is_own else str(path)

        flags = [
            *self._opbase_first,
            *(f"-I{spelt(folder)}" for folder in first),
            *compiler.includes("host"),
            *settings.macros,
            *project.options.compiler_flags(),
            *(f"-I{folder}" for folder in project.vendor.include_dirs),
            *includes.flags(compiler.cache),
            *("-c", "-xc++", spelt(source)),
        ]
        folder = project.root if is_own else owner
        shown = [f"-fdebug-prefix-map={owner}=."] if is_own else []

        recipe = [self._standard, flags, [spelt(it) for it in includes.files]]
        if found := compiler.find(folder, recipe, "host"):
            return _Unit(found, tuple(includes.files))
        prelude = [self._standard, *_FLAGS, *shown, self._precompiled()]

        def make(output: Path) -> list[str]:
            try:
                return compiler.run_and_list(folder, output, *prelude, *flags)
            except KernelError as error:
                if self._standard == _MODERN:
                    raise
                compiler.run(folder, "-fsyntax-only", f"-include{_STAND_IN}", *flags)
                raise KernelError(_too_modern(error, self._standard)) from None

        return _Unit(compiler.cached(folder, recipe, make), tuple(includes.files))

    @cached_property
    def _opbase_first(self) -> list[str]:
        """The vendor's build searches opbase before the repository, and they may share a name."""
        project = self._project
        shared = project.repository.include_dirs if project.repository else []
        texts = {
            name: text
            for name, text in opbase_stand_ins().items()
            if all(
                any((folder / name).is_file() for folder in folders)
                for folders in (shared, project.vendor.include_dirs)
            )
        }
        version = digest([repr(texts).encode()])
        return [f"-I{self._compiler.cache.headers(texts, version)}"] if texts else []

    def _precompiled(self) -> str:
        """The flag that includes the stand-in, which GCC can take precompiled."""
        compiler = self._compiler
        if compiler.is_clang:
            return f"-include{_STAND_IN}"

        def make(output: Path) -> list[str]:
            flags = [self._standard, *_FLAGS, *compiler.includes("host")]
            compiler.run(HOME, *flags, "-xc++-header", _STAND_IN, "-o", output)
            return []

        product = compiler.cached(HOME, ["host.h", self._standard], make, suffix=".gch")
        return f"-include{product.with_suffix('')}"


def _too_modern(error: KernelError, standard: str) -> str:
    return (
        f"{error.args[0]}\nThis is valid C++17, but CANN's op_build step compiles a standalone "
        f"project's host files with {standard}; rewrite it, or give npu_op_code_gen "
        "COMPILE_OPTIONS -std=c++17"
    )


def _owner(file: Path) -> Path:
    """The project that a file belongs to, or else its folder."""
    return next(
        (it.parent for it in file.parents if it.name in ("op_host", "op_graph")), file.parent
    )


def _host_sources(root: Path) -> list[Path]:
    return files_under(root / "op_host", CPP_SUFFIXES)


def _missing(objects: Iterable[Path]) -> dict[str, bool]:
    """The names that none of them defines, each with whether the linker insists on it."""
    tables = [_symbols(it) for it in objects]
    needed = frozenset[str]().union(*(it.needed for it in tables))
    names = needed.union(*(it.weak for it in tables)).difference(*(it.defined for it in tables))
    return {name: name in needed for name in sorted(names) if not _LIBRARY_SYMBOL.match(name)}


@lru_cache(maxsize=256)
def _symbols(object_file: Path) -> _Symbols:
    tool = shutil.which("nm")
    if tool is None:
        raise KernelError("building a project of a repository needs nm; install binutils")
    listing = subprocess.run([tool, "-gC", object_file], capture_output=True, check=False).stdout
    entries = re.findall(r"^(?:\w+| +) (\w) (.+)$", os.fsdecode(listing), re.MULTILINE)
    return _Symbols(
        frozenset(name for kind, name in entries if kind not in "Uvw"),
        frozenset(name for kind, name in entries if kind == "U"),
        frozenset(name for kind, name in entries if kind in "vw"),
    )


def _defining(symbol: str, files: Sequence[Path]) -> Path | None:
    """The first file whose text seems to define a demangled symbol. Compiling it will tell."""
    plain = symbol.replace("(anonymous namespace)", "").replace("[abi:cxx11]", "")
    while (shorter := re.sub(r"<[^<>]*>", "", plain)) != plain:
        plain = shorter
    *scopes, name = plain.partition("(")[0].split(" ")[-1].split("::")
    if re.match(r"(vtable|typeinfo|VTT) for ", symbol):
        patterns = [rf"\b{re.escape(name)}::~?\w+\s*\([^;{{}}]*\{{"]
    else:
        rest = r"\s*(?:<[^;(){}]*>)?\s*\([^;{}]*\{" if "(" in plain else r"\b[^;(]*[=({;]"
        starts = [rf"\b{re.escape(it)}(?:<[^;(){{}}]*>)?::\s*" for it in scopes[-1:]]
        patterns = [f"{start}{re.escape(name)}{rest}" for start in (*starts, r"[\w>*&]\s+[*&]?")]
    texts = [(file, text) for file in files if name in (text := source_text(file))]
    return next((file for it in patterns for file, text in texts if re.search(it, text)), None)
