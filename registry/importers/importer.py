"""Importing one file, or every definition of a repository."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from opsmith.registry.common.errors import DefinitionError, InputError, Location, Problem
from opsmith.registry.declaration.declare import parse_operators
from opsmith.registry.importers.cpp.preprocess import BuildOptions
from opsmith.registry.importers.findings import ImportedOperator
from opsmith.registry.importers.host_source import read_definitions
from opsmith.registry.importers.msopgen import DEFAULT_CHIPS, read_msopgen
from opsmith.registry.importers.plugins import Plugins
from opsmith.registry.importers.sources import is_json
from opsmith.registry.importers.task.declare import TASK_CHIPS, task_operator
from opsmith.registry.importers.task.proto import PROTO, read_task
from opsmith.registry.printing.yaml import to_yaml

T = TypeVar("T")

_FILES_PER_BATCH = 32


@dataclass(frozen=True, slots=True)
class Converted:
    """What became of one file."""

    documents: list[tuple[str, str]]  # each operator's name and YAML; none if it was refused
    problems: list[Problem]

    @property
    def yaml(self) -> str:
        return "---\n".join(text for _, text in self.documents)

    @property
    def is_refused(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)


class Importer:
    def __init__(self, options: BuildOptions, chips: Sequence[str] = ()) -> None:
        self._options = options
        self._chips = chips
        self._plugins = Plugins(options)

    def definitions(self, path: Path) -> list[ImportedOperator]:
        if path.is_dir() or path.name == PROTO:
            task = read_task(path if path.is_dir() else path.parent)
            return [ImportedOperator(task_operator(task, self._chips or TASK_CHIPS))]
        if is_json(path):
            return read_msopgen(path, self._chips)
        definitions = read_definitions(path, self._options)
        return [self._plugins.with_mappings(each, path) for each in definitions]

    def convert_all(self, files: Sequence[Path]) -> Iterator[tuple[Path, Converted]]:
        """C++ comes first, since it says more than the msopgen JSON that it was made from."""
        sources = [file for file in files if not is_json(file)]
        defined: dict[str, Path] = {}
        for file, converted in zip(sources, in_parallel(self.convert, sources), strict=True):
            defined |= {name: file for name, _ in converted.documents}
            yield file, converted
        for file in filter(is_json, files):
            converted = self.convert(file, defined)
            defined |= {name: file for name, _ in converted.documents}
            yield file, converted

    def convert(self, path: Path, defined: Mapping[str, Path] | None = None) -> Converted:
        """`defined` has the operators to leave out, each with the file that it came from."""
        defined = defined or {}
        try:
            definitions = self.definitions(path)
            if not definitions:
                message = "this defines no operator; give the file with the OpDef class and OP_ADD"
                raise DefinitionError(Problem(message, Location(str(path))))
            repeated = [it for it in definitions if it.operator.name in defined]
            definitions = [it for it in definitions if it.operator.name not in defined]
            documents = [(it.operator.name, _checked_yaml(it, path)) for it in definitions]
        except DefinitionError as error:
            return Converted([], list(error.problems))
        except InputError as error:
            return Converted([], [Problem(str(error))])
        warnings = [problem for each in definitions for problem in _warnings(each)]
        for each in repeated:
            name = each.operator.name
            message = f"{name} is imported from {defined[name]}, so this one is left out"
            warnings.append(Problem(message, Location(str(path)), "warning"))
        if documents and is_json(path) and not self._chips:
            message = f"the JSON names no chip, so {DEFAULT_CHIPS[0]} is used; choose with --chip"
            warnings.append(Problem(message, Location(str(path)), "warning"))
        return Converted(documents, warnings)


def _warnings(definition: ImportedOperator) -> Iterator[Problem]:
    yield from (trap.problem("warning") for trap in definition.traps)
    op = definition.operator
    if op.hooks and op.location:
        message = f"YAML cannot carry these callbacks of {op.name}: {', '.join(op.hooks)}"
        yield Problem(message, Location(op.location.file, op.location.line), "warning")


def _checked_yaml(definition: ImportedOperator, path: Path) -> str:
    """The YAML, once it has been seen to load back as the same operator."""
    op = definition.operator
    if broken := [it for it in definition.traps if it.kind in ("list_length", "missing_list")]:
        raise DefinitionError(*(trap.problem("error") for trap in broken))
    text = to_yaml(op)
    try:
        cause = "" if parse_operators(text) == [op] else "it would load as another operator"
    except DefinitionError as error:
        cause = error.problems[0].message
    if cause:
        raise DefinitionError(Problem(f"YAML cannot hold {op.name}: {cause}", op.location))
    notes = [f"Imported from {path.name}."]
    notes += [f"C++ callbacks left there: {', '.join(op.hooks)}."] if op.hooks else []
    return "".join(f"# {''.join(filter(str.isprintable, note))}\n" for note in notes) + text


def in_parallel(work: Callable[[Path], T], files: Sequence[Path]) -> Iterator[T]:
    """The results in order, from several processes where there are enough files to repay them."""
    workers = min(os.cpu_count() or 1, len(files) // (4 * _FILES_PER_BATCH))
    if workers < 2:
        yield from map(work, files)
        return
    ignore_ctrl_c = signal.SIGINT, signal.SIG_IGN  # the parent reports it, and ends the workers
    with multiprocessing.get_context("spawn").Pool(workers, signal.signal, ignore_ctrl_c) as pool:
        yield from pool.imap(work, files, _FILES_PER_BATCH)
