"""Following a file's includes, to find the headers that the vendor's build would have supplied.

That build has a copy of all kernels in one tree, and one include path for all host files. Here
files are compiled where they are. Each header that is then not found gets a one-line header that
leads to it, so messages name the real file.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from opsmith.registry.common.errors import InputError
from opsmith.registry.common.limits import SOURCE_BYTES
from opsmith.registry.common.text import read_text
from opsmith.simulator.kernel.build.cache import Cache, digest
from opsmith.simulator.kernel.build.compiler import HOME
from opsmith.simulator.kernel.build.headers import is_stand_in
from opsmith.simulator.kernel.build.repository import Repository

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+\.\w+)[">]', re.MULTILINE)
_KERNEL_HEADER = HOME / "include/device/kernel_operator.h"
_CLIMB = re.compile(r"(?:\.\./)*")


@dataclass
class Includes:
    """What a source file leads to. Every branch of an #if is followed."""

    files: list[Path] = field(default_factory=list)
    elsewhere: dict[str, Path] = field(default_factory=dict)  # by the name, without its "../"
    climbs: set[int] = field(default_factory=set)  # how many "../" those names began with

    def flags(self, cache: Cache) -> list[str]:
        """Writes the headers that lead elsewhere, and returns the -I that finds them."""
        if not self.elsewhere:
            return []
        texts = {name: f'#include "{target}"\n' for name, target in sorted(self.elsewhere.items())}
        # From each of these folders, one number of "../" leads to the top.
        folders = ["_/" * climb for climb in sorted(self.climbs)]
        texts[f"{folders[-1]}.keep"] = ""
        top = cache.headers(texts, digest([repr(texts).encode()]))
        return [f"-I{top / folder}" for folder in folders]


def follow_includes(
    source: Path, folders: Sequence[Path], side: str, repository: Repository | None
) -> Includes:
    """`folders` is the include path, without the stand-ins of `side`: host or device."""
    includes = Includes([Path(os.path.normpath(source))])
    seen = set(includes.files)
    for file in includes.files:
        for name in _INCLUDE.findall(source_text(file)):
            places = (os.path.normpath(os.path.join(it, name)) for it in (file.parent, *folders))
            found = next(map(Path, filter(os.path.isfile, places)), None)
            if found is None and repository and not _is_supplied(name, side):
                found = _find_elsewhere(includes, name, file, repository)
            if found and found not in seen and found != _KERNEL_HEADER:
                seen.add(found)
                includes.files.append(found)
    return includes


def source_text(file: Path) -> str:
    """Empty for a file that cannot be read, which is for the compiler to report."""
    with suppress(OSError, InputError):
        return _read(file, file.stat().st_mtime_ns)
    return ""


@lru_cache(maxsize=1024)
def _read(file: Path, modified: int) -> str:
    return read_text(file, SOURCE_BYTES)


def _is_supplied(name: str, side: str) -> bool:
    return is_stand_in(name, side) or os.path.exists(f"/usr/include/{name}")


def _find_elsewhere(
    includes: Includes, name: str, user: Path, repository: Repository
) -> Path | None:
    name = os.path.normpath(name)
    tail = _CLIMB.sub("", name, count=1)
    found = includes.elsewhere.get(tail) or repository.find_header(tail, user.parent)
    if found is None and tail == _KERNEL_HEADER.name:  # "../" from a folder on CANN's include path
        found = _KERNEL_HEADER
    if found is None or not str(found).isprintable() or '"' in str(found):
        return None
    includes.elsewhere[tail] = found
    includes.climbs.add(name.count("../"))
    return found
