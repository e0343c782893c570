"""Finding the files of a repository that are worth reading."""

import os
import re
from pathlib import Path

from opsmith.registry.errors import InputError
from opsmith.registry.limits import SOURCE_BYTES
from opsmith.registry.text import read_text

CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".asc")
# Folders of mock definitions and of build products.
_SKIPPED = frozenset({"tests", "build", "build_out", "third_party"})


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
