"""The cache of what the compiler has built.

A product is named by a hash of its recipe and of every file that went into it, and is moved into
place whole. So builds may run side by side, and a copy of a project shares the original's. A
checksum beside each product finds damage, and what is damaged or missing is built again.
"""

import fcntl
import hashlib
import json
import os
import shutil
import stat
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.files import write_atomic

# Writes a product to the path that it is given, and returns the files that it read.
Maker = Callable[[Path], Iterable[str]]

_MAX_LISTINGS = 16
_LOCKS = 256
_written_since_trim: dict[Path, int] = {}


@dataclass(frozen=True)
class Cache:
    folder: Path  # for one compiler

    def find(self, source: Path, recipe: Sequence[object], suffix: str = "") -> Path | None:
        """The product of a recipe, if the files under `source` that it read are as they were."""
        return self._find(digest([repr(recipe).encode()]), source, suffix)

    def is_current(self, source: Path, product: Path) -> bool:
        """Whether `find` would still give this product."""
        return self._find(product.name.partition("-")[0], source, product.suffix) == product

    def _find(self, key: str, source: Path, suffix: str) -> Path | None:
        for files in self._listings(key):
            with suppress(OSError, TypeError, ValueError):
                product = self._path(key, source, files, suffix)
                if _is_whole(product):
                    mark_used(product)
                    mark_used(self._listing_file(key))
                    return product
        return None

    def product(
        self, source: Path, recipe: Sequence[object], make: Maker, suffix: str = ""
    ) -> Path:
        """What `make` writes. It is called only if the recipe or a file that it read is new."""
        if found := self.find(source, recipe, suffix):
            return found
        key = digest([repr(recipe).encode()])
        with self._writing(), self._lock(key):
            return self.find(source, recipe, suffix) or self._make(key, source, make, suffix)

    def headers(self, texts: Mapping[str, str], version: str) -> Path:
        """A folder that holds these files, by their paths in it."""
        folder = self.folder / "include" / version
        with self._writing():
            for name, text in texts.items():
                with suppress(OSError):
                    if (folder / name).read_bytes() == text.encode():
                        continue
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                write_atomic(folder / name, text)
            mark_used(folder)
        return folder

    def _make(self, key: str, source: Path, make: Maker, suffix: str) -> Path:
        with tempfile.TemporaryDirectory(
            dir=self.folder / "products", prefix="building"
        ) as scratch:
            made = Path(scratch, "product")
            started = Path(scratch).stat().st_mtime_ns
            files = sorted(set(make(made)))
            product = self._path(key, source, files, suffix)
            status = made.stat()
            if any(
                started < (source / name).stat().st_mtime_ns <= status.st_mtime_ns for name in files
            ):
                # It may have been built from the text before the edit, so none may reuse it.
                product = product.with_name(f"{Path(scratch).name}-edited{suffix}")
            write_atomic(_checksum_file(product), _checksum(made))
            os.replace(made, product)
        # Projects that are laid out alike share a recipe, so it has several lists of files.
        listings = [files, *(it for it in self._listings(key) if it != files)]
        write_atomic(self._listing_file(key), json.dumps(listings[:_MAX_LISTINGS]))
        self._trim(status.st_size)
        return product

    def _listing_file(self, key: str) -> Path:
        return self.folder / "products" / f"{key}.json"

    def _listings(self, key: str) -> list[list[str]]:
        with suppress(OSError, ValueError, TypeError):
            return list(json.loads(self._listing_file(key).read_bytes()))
        return []

    def _path(self, key: str, source: Path, files: Iterable[str], suffix: str) -> Path:
        contents = ((source / name).read_bytes() for name in files)
        return self.folder / "products" / f"{key}-{digest(contents)}{suffix}"

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            (self.folder / "products").mkdir(parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise InputError(
                f"{self.folder}: cannot build there: {error.strerror or error}; "
                "set OPSMITH_CACHE to a folder that can be written"
            ) from None

    @contextmanager
    def _lock(self, key: str) -> Iterator[None]:
        """A second process that needs the same product waits for it. No maker may take another."""
        (self.folder / "locks").mkdir(exist_ok=True)
        with open(self.folder / "locks" / str(int(key, 16) % _LOCKS), "wb") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def _trim(self, added: int) -> None:
        """Removes what has gone unused the longest, for any compiler, to stay within the limit."""
        top, margin = self.folder.parent, limits.CACHE_BYTES // 8
        _written_since_trim[top] = _written_since_trim.get(top, margin) + added
        if _written_since_trim[top] < margin:
            return
        _written_since_trim[top] = 0
        started, entries = time.time(), []
        for path in (*top.glob("*/products/*"), *top.glob("*/include/*")):
            with suppress(OSError):
                entries.append((_last_use(path), _disk_bytes(path), path))
        kept = 0
        for _, size, path in sorted(entries, reverse=True):
            kept += size
            if kept <= limits.CACHE_BYTES - margin:
                continue
            with suppress(FileNotFoundError):
                if _last_use(path) > started:  # another process has taken it since it was listed
                    continue
                if path.is_dir():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink()


def digest(parts: Iterable[bytes]) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(len(part).to_bytes(8) + part)
    return hashed.hexdigest()[:24]


def mark_used(path: Path) -> None:
    """What has gone unused is removed first. A cache that cannot be written still serves."""
    with suppress(OSError):
        os.utime(path)


def _checksum_file(product: Path) -> Path:
    return product.with_name(f"{product.name}.crc")


def _checksum(path: Path) -> str:
    """A program that can no longer be run is damaged too."""
    mark = "x" if path.stat().st_mode & stat.S_IXUSR else ""
    return f"{zlib.crc32(path.read_bytes())}{mark}"


def _is_whole(product: Path) -> bool:
    status = product.stat()
    try:
        _verify(product, status.st_ino, status.st_size, status.st_mode)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=4096)
def _verify(product: Path, *identity: int) -> None:
    """Reads a product once in a process. Damage is raised, so that it is not remembered."""
    if _checksum_file(product).read_text() != _checksum(product):
        raise ValueError(product)


def _last_use(path: Path) -> float:
    """A checksum is as old as its product."""
    product = path.with_suffix("") if path.suffix == ".crc" else path
    return (product if product.exists() else path).stat().st_mtime


def _disk_bytes(path: Path) -> int:
    if path.is_dir():
        return limits.MIB  # about what a folder of generated headers takes
    return path.stat().st_blocks * 512
