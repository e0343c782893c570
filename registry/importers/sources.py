"""Finding the files of a repository that are worth reading."""

import os
import re
from pathlib import Path

from opsmith.registry.common.errors import InputError
from opsmith.registry.common.limits import SOURCE_BYTES
from opsmith.registry.common.text import read_text
from opsmith.registry.importers.task.proto import PROTO

CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".asc")
# Folders of mock definitions, of build products, and of code that holds no definition.
_SKIPPED = frozenset({"tests", "build", "build_out", "third_party", "op_kernel", "op_api"})
_DEFINITION_FOLDERS = ("op_host", "op_kernel_aicpu")
_OP_DEF = re.compile(r"OP_ADD\s*\(|public\s+(?:ops::)?OpDef\b")
# Test cases and aclop descriptions look like msopgen's JSON, but only they give shapes.
_MSOPGEN = re.compile(r'\A(?!.*"shape")(?=.*"op"\s*:).*"(?:in|out)put_desc"', re.DOTALL)


def files_under(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in _SKIPPED and name[0] != "."]
        found += [Path(parent, name) for name in names if name.lower().endswith(suffixes)]
    return sorted(filter(Path.is_file, found))


def mentions(path: Path, pattern: re.Pattern[str]) -> bool:
    try:
        return bool(pattern.search(read_text(path, SOURCE_BYTES)))
    except InputError:
        return False


def is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def definition_files(path: Path, *, with_json: bool) -> list[Path]:
    """The file itself, or the files under a folder that look as if they define operators.

    With `with_json`, a folder that has none may hold cann-bench tasks.
    """
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in files_under(path, (*CPP_SUFFIXES, ".json") if with_json else CPP_SUFFIXES)
        if (mentions(file, _MSOPGEN) if is_json(file) else _may_define(file))
    ]
    if with_json and not files:
        files = [file for file in files_under(path, (PROTO,)) if file.name == PROTO]
    if not files:
        raise InputError(f"{path}: holds no OpDef; give the folder that has op_host in or below it")
    return files


def _may_define(file: Path) -> bool:
    in_place = file.stem.endswith("_def") and operator_folder(file) != file.parent
    return in_place or mentions(file, _OP_DEF)


def operator_folder(definition: Path) -> Path:
    """The folder that holds a definition's op_host, and so its prototype and its plugins."""
    for depth, folder in enumerate(Path(os.path.abspath(definition)).parents[:2]):
        if folder.name in _DEFINITION_FOLDERS:
            return Path(os.path.normpath(definition.parent.joinpath(*[".."] * (depth + 1))))
    return definition.parent
