"""The vendor's libraries that projects build on, from the user's own checkouts or CANN install."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from opsmith.registry.common.errors import InputError
from opsmith.registry.importers.sources import CPP_SUFFIXES, files_under

CLONE_OPBASE = (
    "run `git clone https://gitcode.com/cann/opbase.git` beside the repository, "
    "or name a checkout with --vendor"
)
# Where a library may be, under a folder that the user names or that holds the repository.
_PLACES = (".", "opbase", "ops-base", "asc-devkit")
_INSTALLED = ("latest", "cann", "*-linux", "latest/*-linux", "cann/*-linux")
_OPBASE_HEADERS = ("pkg_inc", "pkg_inc/op_common", "include", "include/op_common")
_SIGNS = ("pkg_inc/op_common", "include/op_common", "include/kernel_operator.h", "asc/include")


@dataclass(frozen=True)
class Vendor:
    opbase: Path | None  # a checkout, or an install, which has the headers and no sources

    @property
    def include_dirs(self) -> list[Path]:
        folders = (self.opbase / name for name in _OPBASE_HEADERS) if self.opbase else ()
        return list(filter(os.path.isdir, folders))

    def host_sources(self) -> list[Path]:
        """ATVOSS's tiling. opbase's other host functions are small, and have stand-ins."""
        folder = self.opbase and self.opbase / "src/op_common/atvoss"
        return files_under(folder, CPP_SUFFIXES) if folder else []


def find_vendor(named: Iterable[Path], top: Path) -> Vendor:
    """From the folders that are named, then $OPSMITH_VENDOR, then beside and inside `top`."""
    listed = filter(None, os.environ.get("OPSMITH_VENDOR", "").split(os.pathsep))
    found = []
    for folder in (*named, *(Path(it).expanduser().absolute() for it in listed)):
        libraries = _libraries(folder, _PLACES + _INSTALLED)
        if not libraries:
            raise InputError(
                f"{folder} is named as the vendor's code, but is no checkout of opbase or "
                "asc-devkit, no folder that holds one, and no CANN install"
            )
        found += libraries
    # The vendor's own build clones opbase into third_party.
    found += _libraries(top.parent, _PLACES[1:]) + _libraries(top / "third_party", _PLACES[1:])
    bases = [it for it in found if (it / "pkg_inc/op_common/atvoss").is_dir()]
    return Vendor(min(bases, key=lambda base: not (base / "src").is_dir(), default=None))


def _libraries(folder: Path, places: Iterable[str]) -> list[Path]:
    inside = (
        it for place in places for it in (folder.glob(place) if "*" in place else [folder / place])
    )
    return [it.resolve() for it in inside if any(os.path.exists(it / sign) for sign in _SIGNS)]
