"""The runtime that kernels are linked with, built once for this compiler and processor.

Each folder of runtime/ is a part. `machine` is always linked. Any other is built only once a
kernel uses a name from the namespace of the same name, such as opsmith::reg.
"""

import os
import platform
import re
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from opsmith.simulator.kernel.build.cache import mark_used
from opsmith.simulator.kernel.build.compiler import HOME, Compiler
from opsmith.simulator.kernel.build.tables import dtypes_header

_FLAGS = (
    *("-O2", "-march=native", "-ftree-vectorize"),
    *("-fno-math-errno", "-fno-trapping-math"),
    # By relative paths, so that the cache follows the headers that each file reads.
    *("-Iruntime", "-Iinclude/device", "-Iinclude/common"),
)
_built: dict[tuple[Compiler, str], dict[Path, int]] = {}  # each part's objects, with their sizes


def runtime_objects(compiler: Compiler, client: str, users: Sequence[Path]) -> list[Path]:
    """The machine, the `client` part that starts it, and the parts that these objects use."""
    objects: list[Path] = []
    linked: set[str] = set()
    wanted = {"machine", client, *(part for path in users for part in _parts_used(path))}
    while new := sorted(wanted - linked):
        linked.update(new)
        objects += _part_objects(compiler, new)
        wanted.update(part for path in objects for part in _parts_used(path))
    return objects


@cache
def _parts() -> tuple[str, ...]:
    return tuple(sorted(it.name for it in (HOME / "runtime").iterdir() if it.is_dir()))


@lru_cache(maxsize=1024)
def _parts_used(product: Path) -> frozenset[str]:
    names = b"|".join(b"%d%s" % (len(part), part.encode()) for part in _parts())
    mangled = re.findall(rb"_ZNK?7opsmith(%s)\d" % names, product.read_bytes())
    return frozenset(name.decode().lstrip("0123456789") for name in mangled)


def _part_objects(compiler: Compiler, parts: Sequence[str]) -> list[Path]:
    if missing := [part for part in parts if not _is_intact(_built.get((compiler, part)))]:
        sources = {part: sorted((HOME / "runtime" / part).glob("*.cpp")) for part in missing}
        objects = _compile_all(compiler, [it for files in sources.values() for it in files])
        for part, files in sources.items():
            _built[compiler, part] = {objects[it]: objects[it].stat().st_size for it in files}
    return [path for part in parts for path in _built[compiler, part]]


def _is_intact(sizes: dict[Path, int] | None) -> bool:
    with suppress(OSError):
        for path in sizes or ():
            mark_used(path)
        return sizes is not None and all(it.stat().st_size == size for it, size in sizes.items())
    return False


def _compile_all(compiler: Compiler, sources: Sequence[Path]) -> dict[Path, Path]:
    found = {source: compiler.cache.find(HOME, _recipe(source)) for source in sources}
    objects = {source: product for source, product in found.items() if product}
    # The largest come first, so that no core is left waiting for one at the end.
    missing = sorted(found.keys() - objects, key=lambda it: -it.stat().st_size)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 16)) as pool:
        builds = {pool.submit(_compile, compiler, source): source for source in missing}
        _show_progress(0, len(builds))
        for done, build in enumerate(as_completed(builds), 1):
            objects[builds[build]] = build.result()
            _show_progress(done, len(builds))
    return objects


def _compile(compiler: Compiler, source: Path) -> Path:
    arguments = [*_FLAGS, *compiler.includes("device"), "-c", str(source.relative_to(HOME))]
    return compiler.cache.product(
        HOME, _recipe(source), lambda output: compiler.run_and_list(HOME, output, *arguments)
    )


def _recipe(source: Path) -> list[object]:
    return [source.relative_to(HOME).as_posix(), _FLAGS, _environment()]


@cache
def _environment() -> tuple[str, ...]:
    """What an object depends on beside its files: the dtypes, and the processor's instructions."""
    features = [platform.machine()]
    with suppress(OSError):
        listed = Path("/proc/cpuinfo").read_text()
        features += re.findall(r"^(?:flags|Features)\s*:(.*)", listed, re.MULTILINE)[:1]
    return dtypes_header(), *features


def _show_progress(done: int, total: int) -> None:
    """A terminal gets a count that is rewritten in place, and a log gets one line."""
    stream, text = sys.__stderr__, "opsmith: building the simulator's runtime, once"
    if stream is None or not total:
        return
    if stream.isatty():
        stream.write(f"\r{text}: {done} of {total} files" if done < total else "\r\x1b[K")
    elif not done:
        stream.write(f"{text}: {total} files\n")
    stream.flush()
