"""The host's C++ compiler, with the stand-in headers."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from opsmith.registry.common import limits
from opsmith.registry.common.errors import KernelError
from opsmith.simulator.kernel.build.cache import Cache, Maker, digest
from opsmith.simulator.kernel.build.diagnostics import build_error
from opsmith.simulator.kernel.build.headers import table_headers
from opsmith.simulator.kernel.build.tools import run_tool

HOME = Path(__file__).parents[1]
STAND_INS = ("/usr/", f"{HOME}/")  # where the code that is not the user's comes from
# The folders of headers that each kind of code sees, in the order of search.
_SIDES = {
    "host": ("host", "common"),
    "device": ("device", "common"),
    "program": ("program", "host", "device", "common"),
}
_FLAGS = (
    *("-std=gnu++17", "-w", "-fpermissive", "-Wno-narrowing", "-fPIE", "-pipe"),
    *("-fwrapv", "-fsigned-char", "-fno-strict-aliasing", "-ffp-contract=off"),
)


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    cache: Cache

    @property
    def is_clang(self) -> bool:
        return "clang" in Path(self.command[0]).resolve().name

    @property
    def gcc_version(self) -> int:
        return 0 if self.is_clang else _major_version(self.command)

    def includes(self, side: str) -> list[str]:
        """For "host" or "device" code, or for a "program", which has both."""
        tops = HOME / "include", _written_tables(self.cache, side, _folder_identity(self.cache))
        return [f"-I{top / name}" for name in _SIDES[side] for top in tops]

    def run(self, folder: Path, *arguments: str | Path) -> None:
        command = [*self.command, *_FLAGS, *arguments]
        try:
            code, errors = run_tool(command, folder, {"LC_ALL": "C"}, limits.COMPILE_SECONDS)
        except subprocess.TimeoutExpired:
            raise KernelError(
                f"{folder}: the compiler took more than {limits.COMPILE_SECONDS} s; "
                "look for a template or an include that never ends"
            ) from None
        if code:
            raise build_error(errors, folder)

    def run_and_list(self, folder: Path, output: Path, *arguments: str) -> list[str]:
        """Runs the compiler, and returns the files that it read, other than the stand-ins."""
        rule = output.with_suffix(".d")
        self.run(folder, *arguments, "-MMD", "-MT", "product", "-MF", rule, "-o", output)
        words = os.fsdecode(rule.read_bytes()).replace("\\\n", " ").replace("\\ ", "\0").split()
        files = (it.replace("\0", " ").replace("\\#", "#").replace("$$", "$") for it in words[1:])
        return [it for it in files if not it.startswith((f"{HOME}/", f"{self.cache.folder}/"))]

    def cached(
        self,
        folder: Path,
        recipe: Sequence[object],
        make: Maker,
        side: str = "host",
        suffix: str = "",
    ) -> Path:
        """What `make` writes, kept until the recipe, a file that it read or a stand-in changes."""
        return self.cache.product(folder, [headers_version(side), *recipe], make, suffix)

    def find(self, folder: Path, recipe: Sequence[object], side: str) -> Path | None:
        """The same, only if it has been made already."""
        return self.cache.find(folder, [headers_version(side), *recipe])

    def host_runtime(self, name: str) -> Path:
        """The object of runtime/host_<name>.cpp."""

        def make(output: Path) -> list[str]:
            source = f"runtime/host_{name}.cpp"
            return self.run_and_list(HOME, output, *self.includes("host"), "-c", source)

        return self.cached(HOME, ["host runtime", name], make)

    def link(self, folder: Path, objects: Sequence[Path], *flags: str) -> Path:
        def make(output: Path) -> list[str]:
            linker = ["-fuse-ld=gold"] if shutil.which("ld.gold") else []  # four times as fast
            self.run(folder, "-pie", *linker, *objects, *flags, "-ldl", "-o", output)
            return []

        return self.cache.product(folder, [path.name for path in objects], make)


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
    return Compiler(command, Cache(top / "kernels" / digest([identity.encode()])))


@cache
def _major_version(command: tuple[str, ...]) -> int:
    printed = subprocess.run([*command, "-dumpversion"], capture_output=True, check=False).stdout
    major = printed.partition(b".")[0].strip()
    return int(major) if major.isdigit() else 0


@cache
def headers_version(side: str) -> str:
    folders = (HOME / "include" / name for name in _SIDES[side])
    rewriters = ("cube_code", "entry", "for_gcc", "scalar_checks", "threads", "vector_functions")
    files = [HOME / "build" / f"{it}.py" for it in rewriters]
    files += sorted(it for top in folders for it in top.rglob("*.h"))
    # With the path, which a product keeps, and by which a report tells our lines from the user's.
    return digest([repr((HOME, _tables(side))).encode(), *(it.read_bytes() for it in files)])


def _tables(side: str) -> dict[str, str]:
    tables = table_headers().items()
    return {name: text for name, text in tables if name.partition("/")[0] in _SIDES[side]}


@lru_cache(maxsize=16)
def _written_tables(cache: Cache, side: str, identity: int) -> Path:
    """`identity` changes when the cache is cleared, so that they are written again."""
    tables = _tables(side)
    return cache.headers(tables, digest([repr(tables).encode()]))


def _folder_identity(cache: Cache) -> int:
    folder = cache.folder / "include"
    return folder.stat().st_mtime_ns if folder.is_dir() else 0
