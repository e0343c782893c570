"""The host's C++ compiler, and a cache of what it has built.

A product is named by a hash of its recipe and of every file that went into it, and is moved into
place whole. So builds may run side by side, and a copy of a project shares the original's.
"""

import hashlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError, KernelError
from opsmith.registry.common.files import write_atomic
from opsmith.simulator.kernel.build.diagnostics import build_error
from opsmith.simulator.kernel.build.headers import table_headers

HOME = Path(__file__).parents[1]
_FLAGS = (
    *("-std=gnu++17", "-w", "-fpermissive", "-Wno-narrowing", "-fPIE", "-pipe"),
    *("-fwrapv", "-fsigned-char", "-fno-strict-aliasing", "-ffp-contract=off"),
)
_KEPT_PRODUCTS = 4000

# Writes a product to the path that it is given, and returns the project's files that it read.
Maker = Callable[[Path], Iterable[str]]


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    cache: Path  # for this compiler and this version of the headers

    def includes(self, side: str) -> list[str]:
        folders = (
            top / "include" / name for name in (side, "common") for top in (HOME, self.cache)
        )
        return [f"-I{folder}" for folder in folders]

    def run(self, folder: Path, *arguments: str | Path) -> None:
        with subprocess.Popen(
            [*self.command, *_FLAGS, *arguments],
            cwd=folder,
            env=os.environ | {"LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            try:
                _, errors = process.communicate(timeout=limits.COMPILE_SECONDS)
            except subprocess.TimeoutExpired:
                raise KernelError(
                    f"{folder}: the compiler took more than {limits.COMPILE_SECONDS} s; "
                    "look for a template or an include that never ends"
                ) from None
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
        if process.returncode:
            raise build_error(errors.decode(errors="replace"), folder)

    def run_and_list(self, folder: Path, output: Path, *arguments: str) -> list[str]:
        """Runs the compiler, and returns the files of the project that it read."""
        rule = output.with_suffix(".d")
        self.run(folder, *arguments, "-MMD", "-MT", "product", "-MF", rule, "-o", output)
        words = os.fsdecode(rule.read_bytes()).replace("\\\n", " ").replace("\\ ", "\0").split()
        files = (it.replace("\0", " ").replace("\\#", "#").replace("$$", "$") for it in words[1:])
        return [it for it in files if not it.startswith((f"{HOME}/", f"{self.cache}/"))]

    def cached(self, folder: Path, recipe: Sequence[object], make: Maker) -> Path:
        """What `make` writes. It is called only if the recipe or a file that it read is new."""
        key = _digest([repr(recipe).encode()])
        listing = self.cache / "products" / f"{key}.json"
        with suppress(OSError, ValueError):
            for files in json.loads(listing.read_bytes()):
                with suppress(OSError):
                    product = self._product(key, folder, files)
                    os.utime(product)
                    return product
        try:
            with tempfile.TemporaryDirectory(dir=self.cache, prefix="building-") as scratch:
                made = Path(scratch, "product")
                started = Path(scratch).stat().st_mtime_ns
                files = sorted(set(make(made)))
                product = self._product(key, folder, files)
                now = made.stat().st_mtime_ns
                if any(started < (folder / name).stat().st_mtime_ns <= now for name in files):
                    # It may have been built from the text before the edit, so none may reuse it.
                    product = product.with_name(Path(scratch).name)
                os.replace(made, product)
        except OSError as error:
            raise _unwritable(self.cache, error) from None
        _remember(listing, files)
        return product

    def runtime(self, side: str, source: str, optimisation: str) -> Path:
        def make(output: Path) -> list[str]:
            self.run(
                HOME / "runtime", optimisation, *self.includes(side), "-c", source, "-o", output
            )
            return []

        return self.cached(HOME, [source], make)

    def link(self, folder: Path, objects: Sequence[Path]) -> Path:
        def make(output: Path) -> list[str]:
            self.run(folder, "-pie", *objects, "-ldl", "-o", output)
            return []

        return self.cached(folder, [path.name for path in objects], make)

    def _product(self, key: str, folder: Path, files: Iterable[str]) -> Path:
        contents = ((folder / name).read_bytes() for name in files)
        return self.cache / "products" / f"{key}-{_digest(contents)}"


def find_compiler() -> Compiler:
    """The compiler that $CXX names, or else the first usual one on the path."""
    named = shlex.split(os.environ.get("CXX", ""))
    path = next(filter(None, map(shutil.which, named[:1] or ("g++", "c++", "clang++"))), None)
    if path is None:
        missing = f"CXX names '{named[0]}', which was not found" if named else "none was found"
        raise KernelError(
            f"running a kernel needs a C++17 compiler, and {missing}; install g++ "
            "(apt install g++, or dnf install gcc-c++), or set CXX to one"
        )
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    top = Path(os.environ.get("OPSMITH_CACHE") or Path(home, "opsmith")).absolute()
    command = (path, *named[1:])
    status = os.stat(path)
    identity = repr((command, _FLAGS, status.st_size, status.st_mtime_ns))
    folder = top / "kernels" / _digest([identity.encode(), _version().encode()])
    try:
        if not (folder / "products").is_dir():
            _prepare(folder)
        _trim(folder)
    except OSError as error:
        raise _unwritable(folder, error) from None
    return Compiler(command, folder)


@cache
def _version() -> str:
    files = [*HOME.glob("include/**/*.h"), *HOME.glob("runtime/*"), HOME / "build" / "entry.py"]
    return _digest([repr(table_headers()).encode(), *(it.read_bytes() for it in sorted(files))])


def _prepare(folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="building-") as scratch:
        made = Path(scratch, "cache")
        for name, text in table_headers().items():
            (made / "include" / name).parent.mkdir(parents=True, exist_ok=True)
            (made / "include" / name).write_text(text)
        (made / "products").mkdir()
        with suppress(OSError):  # another process was first
            made.rename(folder)


@lru_cache(maxsize=8)
def _trim(folder: Path) -> None:
    """Once in a process, removes the products that have gone unused the longest."""
    products = list(os.scandir(folder / "products"))
    if len(products) > _KEPT_PRODUCTS:
        with suppress(OSError):
            products.sort(key=lambda entry: entry.stat().st_mtime)
            for entry in products[: -_KEPT_PRODUCTS // 2]:
                os.unlink(entry)


def _remember(listing: Path, files: list[str]) -> None:
    """Projects that are laid out alike share a recipe, so it has several lists of files."""
    earlier = []
    with suppress(OSError, ValueError):
        earlier = json.loads(listing.read_bytes())
    write_atomic(listing, json.dumps([files, *(it for it in earlier if it != files)][:16]))


def _unwritable(folder: Path, error: OSError) -> InputError:
    return InputError(
        f"{folder}: cannot build there: {error.strerror or error}; "
        "set OPSMITH_CACHE to a folder that can be written"
    )


def _digest(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()[:24]
