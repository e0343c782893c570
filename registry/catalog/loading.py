"""Reading users' files and folders into operators and chip profiles, with every problem found."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from opsmith.registry.catalog.chips import ChipCatalog, built_in_of_arch
from opsmith.registry.chips.names import CANN_CHIPS
from opsmith.registry.common import limits
from opsmith.registry.common.errors import DefinitionError, InputError, Location, Problem
from opsmith.registry.common.text import StrPath, lookalike_hint, read_text
from opsmith.registry.declaration.declare import declare
from opsmith.registry.declaration.profile import Profile, declare_profile
from opsmith.registry.declaration.rows import Budget
from opsmith.registry.declaration.yaml_source import Document, parse_yaml
from opsmith.registry.operator import Operator

YAML_SUFFIXES = (".yaml", ".yml")
_TELLTALE_KEYS = frozenset({"op", "chip", "inputs", "outputs", "signatures", "chips", "compute"})
_HOW_TO_START = "; start with 'op: Name'"
_IMPORTABLE_SUFFIXES = (".cpp", ".cc", ".cxx", ".h")


@dataclass
class Loaded:
    files: list[Path] = field(default_factory=list)
    operators: list[Operator] = field(default_factory=list)
    profiles: dict[str, Profile] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]


def read_paths(paths: Iterable[StrPath]) -> Loaded:
    """Everything under the paths. Only a path that does not exist raises."""
    loaded = Loaded()
    chips = ChipCatalog(loaded.profiles)
    waiting: list[tuple[Document, Budget]] = []
    profiles: list[Document] = []
    for file, was_named in _yaml_files(paths):
        loaded.files.append(file)
        budget = Budget()
        for document in _documents(file, was_named, loaded.problems):
            if "chip" in document.data and "op" not in document.data:
                profiles.append(document)
            elif not _declare(document, budget, chips, loaded, last_try=False):
                waiting.append((document, budget))
    _declare_profiles(profiles, chips, loaded)
    for document, budget in waiting:
        _declare(document, budget, chips, loaded, last_try=True)
    order = {str(file): index for index, file in enumerate(loaded.files)}
    loaded.problems.sort(key=lambda problem: _reading_order(problem.location, order))
    return loaded


def _reading_order(place: Location | None, order: dict[str, int]) -> tuple[int, int, int]:
    return (order.get(place.file, -1), place.line, place.column) if place else (-1, 0, 0)


def _yaml_files(paths: Iterable[StrPath]) -> Iterator[tuple[Path, bool]]:
    """Each file once, and whether the user named it."""
    seen = set()
    for path in map(Path, paths):
        if not os.path.exists(path):
            raise InputError(f"{path}: no such file or folder; check the path")
        is_folder = path.is_dir()
        for file in _walk(path) if is_folder else [path]:
            if (real := os.path.realpath(file)) not in seen:
                seen.add(real)
                yield file, not is_folder


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if name.lower().endswith(YAML_SUFFIXES) and not name.startswith("."):
                yield Path(parent, name)


def _documents(file: Path, was_named: bool, problems: list[Problem]) -> Iterator[Document]:
    if file.suffix.lower() in _IMPORTABLE_SUFFIXES:
        message = "this is C++, not YAML; turn it into YAML with `opsmith import`"
        problems.append(Problem(message, Location(str(file))))
        return
    try:
        documents = parse_yaml(read_text(file, limits.YAML_BYTES), str(file))
    except DefinitionError as error:
        problems += error.problems
        return
    except InputError as error:
        problems.append(Problem(str(error)))
        return
    if was_named and not documents:
        problems.append(Problem(f"this file is empty{_HOW_TO_START}", Location(str(file), 1)))
    for document in documents:
        keys = document.data if isinstance(document.data, dict) else ()
        if was_named and not keys:
            document.report((), _not_a_declaration(document))
        elif not was_named and not any(key.lower() in _TELLTALE_KEYS for key in keys):
            document.report((), "skipped: " + _not_a_declaration(document), severity="warning")
        else:
            yield document
            continue
        problems += document.problems


def _not_a_declaration(document: Document) -> str:
    hint = lookalike_hint(document.data) if isinstance(document.data, str) else ""
    return f"this is no operator and no chip profile{hint or _HOW_TO_START}"


def _declare(
    document: Document, budget: Budget, chips: ChipCatalog, loaded: Loaded, *, last_try: bool
) -> bool:
    """Declare an operator, unless it names a chip whose profile may be still to come."""
    named = document.data.get("chips")
    names = named if isinstance(named, list | dict) else [named or ""]
    if not last_try and not all(name in CANN_CHIPS for name in names):
        return False

    def find_family(name: str) -> str | None:
        chip = chips.find(name)
        return chip.family if chip else None

    try:
        op = declare(document, budget, find_family)
    except DefinitionError as error:
        op = None
        loaded.problems += error.problems
    loaded.problems += document.problems
    if op:
        loaded.operators.append(op)
        loaded.problems += _compute_problems(op)
    return True


def _compute_problems(op: Operator) -> list[Problem]:
    if not (op.compute or op.require):
        return []
    from opsmith.registry.compute import check_operator

    return check_operator(op)


def _declare_profiles(documents: list[Document], chips: ChipCatalog, loaded: Loaded) -> None:
    while documents:
        # Load a profile after the one that its `like:` names.
        names = [str(document.data["chip"]).lower() for document in documents]
        ready = (
            index
            for index, document in enumerate(documents)
            if str(document.data.get("like")).lower() not in names[:index] + names[index + 1 :]
        )
        document = documents.pop(next(ready, 0))
        try:
            profile = declare_profile(document, chips.find, built_in_of_arch)
        except DefinitionError as error:
            profile = None
            loaded.problems += error.problems
        if profile:
            first = loaded.profiles.setdefault(profile.default.family, profile)
            if first is not profile:
                document.report(("chip",), f"this chip is also in {first.location}; keep one")
        loaded.problems += document.problems
