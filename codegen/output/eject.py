"""Handing a file over to the user."""

import os
from dataclasses import replace
from pathlib import Path

from opsmith.codegen.output.files import BANNER, HANDOVER
from opsmith.codegen.output.manifest import NAME, ManifestEntry, read_manifest, write_manifest
from opsmith.codegen.output.writer import is_unedited, locked, read_exactly
from opsmith.registry.common.errors import InputError, suggestion
from opsmith.registry.common.files import path_inside, write_atomic


def find_file(file: Path, out: Path | None) -> Path:
    """A file may be named from the current folder or from the project's."""
    return file if out is None or _absolute(out) in _absolute(file).parents else out / file


def eject(file: Path, out: Path | None = None) -> Path:
    """Make a file the user's. Only an unedited file is touched, and only in its first line."""
    path = find_file(file, out)
    parents = _absolute(path).parents
    if out is not None and _absolute(out) not in parents:
        raise InputError(f"{file} is not in {out}; name a file of that project")
    inside = [it for it in parents if out is None or it.is_relative_to(_absolute(out))]
    folder = next((it for it in inside if (it / NAME).is_file()), out and _absolute(out))
    if folder is None:
        raise InputError(f"{file} is in no generated project; give the project's folder with -o")
    relative = _absolute(path).relative_to(folder).as_posix()
    if relative == NAME or not path_inside(folder, relative).is_file():
        hint = suggestion(relative, read_manifest(folder).files)
        raise InputError(f"{path}: there is no such file to eject{hint}")
    with locked(folder):
        manifest = read_manifest(folder)
        entry = manifest.files.get(relative, ManifestEntry("", ()))
        content = read_exactly(path)
        files = manifest.files | {relative: entry._replace(hashes=())}
        write_manifest(folder, replace(manifest, files=files))
        if is_unedited(content, entry):
            write_atomic(path, content.replace(BANNER, HANDOVER, 1))
    return path


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))
