"""The one place that changes an output folder: plan everything, then write.

A run first records in the manifest both the old and the new hash of each file that it will
replace. Wherever it is stopped, every file then has a hash that the next run knows as its own.
"""

import hashlib
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from opsmith.codegen.output.files import MARK, File
from opsmith.codegen.output.manifest import Manifest, ManifestEntry, write_manifest
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.files import path_inside, remove_abandoned, write_atomic


@dataclass(slots=True)
class WritePlan:
    """What a run would do to one folder. Paths are relative to it."""

    folder: Path
    before: Manifest
    after: Manifest
    writes: list[File] = field(default_factory=list)
    removals: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def make_plan(
    folder: Path, before: Manifest, wanted: Manifest, files: Mapping[str, Sequence[File]]
) -> WritePlan:
    """Compare a folder with `files`, which are grouped by operator ("" for the shared ones).

    `wanted` gives the layout and the operators afterwards. Other operators' files are left alone.
    """
    others = {path: entry for path, entry in before.files.items() if entry.operator not in files}
    plan = WritePlan(folder, before, replace(wanted, files=others))
    for operator, group in files.items():
        for file in group:
            _plan_file(plan, operator, file)
    for path, entry in before.files.items():
        if path not in plan.after.files:
            _plan_orphan(plan, path, entry)
    return plan


def _plan_file(plan: WritePlan, operator: str, file: File) -> None:
    path = path_inside(plan.folder, file.path)
    rival = plan.after.files.get(file.path)
    entry = plan.before.files.get(file.path)
    plan.after.files[file.path] = ManifestEntry(
        operator, () if file.is_stub else (_digest(file.text),)
    )
    if rival is not None:
        plan.conflicts.append(
            f"{path}: {rival.operator} and {operator} both need this file; "
            "generate them into separate folders"
        )
    elif obstacle := _obstacle(path):
        plan.conflicts.append(f"{path}: {obstacle}; move it away")
    elif not path.exists():
        plan.writes.append(file)
    elif file.is_stub or (entry is not None and not entry.hashes):
        plan.after.files[file.path] = ManifestEntry(operator, ())
        plan.unchanged.append(file.path)
    elif _digest(content := read_exactly(path)) == _digest(file.text):
        plan.unchanged.append(file.path)
    elif entry is not None and is_unedited(content, entry) and not path.is_symlink():
        plan.writes.append(file)
    elif entry is None:
        plan.conflicts.append(edit_conflict(plan.folder, file.path, "opsmith did not write it"))
    else:
        plan.conflicts.append(edit_conflict(plan.folder, file.path))


def edit_conflict(folder: Path, relative: str, cause: str = "edited since it was generated") -> str:
    return (
        f"{path_inside(folder, relative)}: {cause}; "
        f"keep it with --eject {relative}, or delete it to have it generated"
    )


def _plan_orphan(plan: WritePlan, relative: str, entry: ManifestEntry) -> None:
    path = path_inside(plan.folder, relative)
    if not path.is_file():
        return
    if is_unedited(read_exactly(path), entry) and not path.is_symlink():
        plan.removals.append(relative)
    else:
        plan.after.files[relative] = entry
        plan.notes.append(f"{path} is no longer used; it is left for you to delete")


def _obstacle(path: Path) -> str:
    if path.exists() and not path.is_file():
        return "something other than a file has this name"
    for parent in path.parents:
        if parent.is_dir():
            break
        if os.path.lexists(parent):
            return f"{parent} is not a folder"
    return ""


def read_exactly(path: Path) -> str:
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}; check its rights") from None


def _digest(text: str) -> str:
    """A checkout may have turned the line ends into CRLF, which is no edit."""
    return hashlib.sha256(text.replace("\r\n", "\n").encode(errors="surrogateescape")).hexdigest()


def is_unedited(content: str, entry: ManifestEntry) -> bool:
    """The first line must agree, so that a forged manifest cannot claim someone's file."""
    return _digest(content) in entry.hashes and MARK in content.partition("\n")[0]


def apply(plan: WritePlan) -> None:
    if plan.writes or plan.removals:
        remove_abandoned(plan.folder)
        write_manifest(plan.folder, _in_progress(plan))
    for file in plan.writes:
        write_atomic(plan.folder / file.path, file.text)
    for relative in plan.removals:
        _remove(plan.folder, relative)
    if plan.writes or plan.removals or plan.after != plan.before:
        write_manifest(plan.folder, plan.after)


def _in_progress(plan: WritePlan) -> Manifest:
    files = plan.before.files | plan.after.files
    for file in plan.writes:
        path, entry = plan.folder / file.path, files[file.path]
        if path.exists():
            files[file.path] = entry._replace(hashes=(*entry.hashes, _digest(read_exactly(path))))
    return replace(plan.after, files=files)


def _remove(folder: Path, relative: str) -> None:
    try:
        (folder / relative).unlink()
    except OSError as error:
        raise InputError(
            f"{folder / relative}: cannot remove it: {error.strerror}; mend that and run again"
        ) from None
    with suppress(OSError):  # stops at the first folder that still holds something
        for parent in Path(relative).parents[:-1]:
            (folder / parent).rmdir()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other runs from rewriting its manifest at the same time."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot make this folder: {error.strerror}; choose another"
        ) from None
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
