"""Writing files whole or not at all, and only where the user asked."""

import os
import secrets
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from opsmith.registry.common.errors import InputError

_PARTIAL_SUFFIX = ".opsmith-partial"
_ABANDONED_AFTER_SECONDS = 3600
# What a command may read from a folder of declarations, a project or a task.
_SOURCES: tuple[str, ...] = (".yaml", ".yml", ".py", ".csv", ".ini", ".cmake", "cmakelists.txt")
_SOURCES += (".h", ".hpp", ".inc", ".c", ".cc", ".cpp", ".cxx", ".asc")


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    partial = path.with_name(f".{os.getpid()}-{secrets.token_hex(4)}{_PARTIAL_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            yield file
        os.replace(partial, path)
    except OSError as error:
        raise InputError(
            f"{path}: cannot write it: {error.strerror or error}; the file is unchanged, "
            "so mend the cause and run again"
        ) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def write_atomic(path: Path, content: str | bytes) -> None:
    with atomic_file(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def is_input(path: Path, inputs: Iterable[Path]) -> bool:
    """Whether a file is one of `inputs` under any name, or a source in a folder among them."""
    if not path.is_file():
        return False
    real = path.resolve()
    is_source = real.name.lower().endswith(_SOURCES)
    return any(
        is_source and real.is_relative_to(given.resolve())
        if given.is_dir()
        else given.exists() and given.samefile(path)
        for given in inputs
    )


def refuse_inputs(outputs: Iterable[Path | None], inputs: Collection[Path]) -> None:
    """Raise if writing one of the outputs would replace something that the command reads."""
    for path in outputs:
        if path and is_input(path, inputs):
            raise InputError(f"{path}: is an input and would be overwritten; write somewhere else")


def remove_abandoned(folder: Path) -> None:
    """Delete the partial files that a killed run left under a folder."""
    for partial in folder.rglob(f".*{_PARTIAL_SUFFIX}"):
        with suppress(OSError):
            if _is_abandoned(partial):
                partial.unlink()


def _is_abandoned(partial: Path) -> bool:
    writer = partial.name[1:].partition("-")[0]
    if os.name == "posix" and writer.isdecimal():
        try:
            os.kill(int(writer), 0)
        except (ProcessLookupError, OverflowError):
            return True
    return time.time() - partial.stat().st_mtime > _ABANDONED_AFTER_SECONDS


def path_inside(folder: Path, relative: str) -> Path:
    """`folder / relative`, refused if a name or a symbolic link would lead out of the folder."""
    path = folder / relative
    as_windows = PureWindowsPath(relative)
    if (
        "\0" in relative
        or as_windows.anchor
        or ".." in as_windows.parts
        or Path(os.path.realpath(folder)) not in Path(os.path.realpath(path)).parents
    ):
        raise InputError(
            f"'{relative}' leads outside {folder}; use a plain name, with no '..' and no link"
        )
    return path
