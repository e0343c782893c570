"""The record of which files in a folder are opsmith's. It is read as untrusted input."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.output.files import MARK
from opsmith.codegen.target import LAYOUTS, Layout
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.files import path_inside, write_atomic
from opsmith.registry.common.limits import CASE_FILE_BYTES
from opsmith.registry.common.text import read_text
from opsmith.registry.model.definition import snake_case
from opsmith.registry.operator import Operator

NAME = ".opsmith-manifest.json"
VERSION = 1


class ManifestEntry(NamedTuple):
    operator: str  # "" for a file that the project's operators share
    # What opsmith wrote: two while a run is replacing the file, none if the file is the user's.
    hashes: tuple[str, ...]


class KernelContract(NamedTuple):
    """What an operator's kernel was generated for on one chip, in the words of messages."""

    ports: tuple[str, ...]
    attrs: tuple[str, ...]
    entry: tuple[str, ...]
    rows: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Manifest:
    layout: Layout = "standalone"
    operators: dict[str, tuple[str, ...]] = field(default_factory=dict)  # each with its chips
    files: dict[str, ManifestEntry] = field(default_factory=dict)
    # By operator and chip. The first release did not record them.
    kernels: dict[str, dict[str, KernelContract]] = field(default_factory=dict)
    package: str = ""  # of the torch layout

    def text(self) -> str:
        """JSON with one line for each operator and file, so that merges are easy."""
        files = {
            path: {"operator": entry.operator, "sha256": entry.hashes}
            for path, entry in self.files.items()
        }
        kernels = {
            name: {chip: contract._asdict() for chip, contract in contracts.items()}
            for name, contracts in self.kernels.items()
        }
        package = f'  "package": {json.dumps(self.package)},\n' if self.package else ""
        return (
            f'{{"about": "{MARK}. Commit it with the files that it lists.",\n'
            f'  "version": {VERSION},\n'
            f'  "layout": "{self.layout}",\n{package}'
            f'  "operators": {_by_lines(self.operators)},\n'
            f'  "kernels": {_by_lines(kernels)},\n'
            f'  "files": {_by_lines(files)}\n}}\n'
        )


def _by_lines(items: dict[str, Any]) -> str:
    lines = [f"\n    {json.dumps(key)}: {json.dumps(items[key])}" for key in sorted(items)]
    return "{" + ",".join(lines) + "\n  }"


def read_manifest(folder: Path) -> Manifest:
    """The folder's manifest, or an empty one."""
    path = path_inside(folder, NAME)
    if not path.is_file():
        return Manifest()
    try:
        data = json.loads(read_text(path, CASE_FILE_BYTES))
        if data["version"] > VERSION:
            raise InputError(f"{path}: written by a newer opsmith; upgrade opsmith")
        manifest = _parse(data)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        line = f":{error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(
            f"{path}{line}: the manifest is damaged; restore it from version control, or delete it "
            "and generate again (files that are up to date are taken back)"
        ) from None
    for relative in manifest.files:
        try:
            path_inside(folder, relative)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomic(folder / NAME, manifest.text())


def recorded_layout(folder: Path, operators: Iterable[Operator]) -> Layout:
    """The layout that a folder was generated in, or the folders of these operators under it."""
    candidates = [folder, *(folder / snake_case(op.name) for op in operators)]
    return read_manifest(next((it for it in candidates if (it / NAME).is_file()), folder)).layout


def _parse(data: Any) -> Manifest:
    operators = {name: _strings(chips) for name, chips in data["operators"].items()}
    files = {
        path: ManifestEntry(str(entry["operator"]), _strings(entry["sha256"]))
        for path, entry in data["files"].items()
    }
    if any(PurePosixPath(path).as_posix() != path for path in files):
        raise ValueError("a file could be listed under two spellings")
    kernels = {
        name: {chip: _contract(contract) for chip, contract in contracts.items()}
        for name, contracts in data.get("kernels", {}).items()
    }
    layout = LAYOUTS[LAYOUTS.index(data["layout"])]
    package = data["package"] if layout == "torch" else ""
    names = (package, *operators) if layout == "torch" else ()  # they are written into code
    if not all(map(spelling.is_identifier, names)):
        raise ValueError(names)
    return Manifest(layout, operators, files, kernels, package)


def _contract(data: Any) -> KernelContract:
    return KernelContract(*(_strings(data[key]) for key in KernelContract._fields))


def _strings(values: object) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError(values)
    return tuple(values)
