"""A folder that stands in for a CANN install: its compiler, its CMake package and its libraries."""

import os
import pickle
import platform
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import InputError
from opsmith.simulator.kernel.build.compiler import find_compiler
from opsmith.simulator.kernel.build.device_code import STAND_IN_FOLDER
from opsmith.simulator.kernel.options import KernelOptions

# A shared library is a list of what went into it, since a program has only one simulated chip.
LIBRARY_MARK = b"opsmith: the inputs of a shared library\n"

_SETTINGS = "toolkit.pickle"
_LIBRARIES = """
    acl_rt acl_mdl acl_prof ascendcl ascendc_runtime runtime runtime_camodel npu_drv_camodel
    ascend_hal tiling_api register platform graph graph_base exe_graph metadef ge_common_base
    unified_dlog ascendalog alog slog c_sec error_manager profapi msprofiler mmpa ascend_dump
    nnopbase opp_registry pem_davinci
"""
_SYSTEM = f"{platform.machine()}-linux"
# Where projects look for CANN's CMake files.
_PACKAGE_FILES = (
    "lib64/cmake/ASCConfig.cmake",
    "tools/tikicpulib/lib/cmake/tikicpulib-config.cmake",
    *(
        f"{top}/tikcpp/ascendc_kernel_cmake/{name}.cmake"
        for top in ("compiler", "tools", _SYSTEM)
        for name in ("ASCConfig", "FindASC", "ascendc")
    ),
)
_COMPILERS = tuple(
    f"{top}bin/{name}"
    for top in ("", "compiler/ccec_compiler/", f"{_SYSTEM}/ccec_compiler/")
    for name in ("bisheng", "ccec")
)


@dataclass(frozen=True)
class Toolkit:
    folder: Path
    chip: Chip
    options: KernelOptions
    root: Path  # the compiler runs here
    flags: tuple[str, ...]  # the user's -I, -D and -U, for every source
    timeout: float | None = None
    debugs: bool = False  # a debugger sees variables, and launches have no time limit
    is_scratch: bool = False  # for one build of a copy, whose files are named from `root`

    @staticmethod
    def load(folder: Path) -> "Toolkit":
        toolkit: Toolkit = pickle.loads((folder / _SETTINGS).read_bytes())
        return toolkit

    @property
    def failures(self) -> Path:
        """Where the compiler of a scratch build leaves its errors."""
        return self.folder / "failures"

    def command(self, module: str) -> list[str]:
        """Runs a module of this package, which is told of the toolkit."""
        return [sys.executable, "-P", "-m", f"{__package__}.{module}", str(self.folder)]

    def environment(self) -> dict[str, str]:
        homes = ("ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME", "ASCEND_INSTALL_PATH", "ASC_ROOT")
        path = os.pathsep.join([str(self.folder / "bin"), os.environ.get("PATH", os.defpath)])
        return {**dict.fromkeys(homes, str(self.folder)), "PATH": path}

    def write(self) -> None:
        is_used = self.folder.exists() and (not self.folder.is_dir() or any(self.folder.iterdir()))
        if is_used and not (self.folder / _SETTINGS).is_file():
            raise InputError(f"{self.folder} is in use; name a new or empty folder for the toolkit")
        for name, content in self._files().items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(os.fsencode(content))
        for name in _COMPILERS:
            (self.folder / name).chmod(0o755)

    def _files(self) -> dict[str, str | bytes]:
        package = Path(__file__).parent / "cmake"
        exports = [
            f"export {name}={shlex.quote(value)}"
            for name, value in self.environment().items()
            if name != "PATH"
        ]
        exports.append('export PATH="$ASCEND_HOME_PATH/bin:$PATH"')
        # A build may set $CXX to the driver, which would then call itself.
        host = shlex.quote(shlex.join(_host_compiler()))
        driver = f'#!/bin/sh\nCXX={host} exec {shlex.join(self.command("driver"))} "$@"\n'
        return {
            _SETTINGS: pickle.dumps(self),
            **dict.fromkeys(_COMPILERS, driver),
            **dict.fromkeys(("set_env.sh", "bin/setenv.bash"), "\n".join(exports) + "\n"),
            **{f"cmake/{it.name}": it.read_bytes() for it in package.glob("*.cmake")},
            "cmake/chip.cmake": f"set(OPSMITH_ARCHITECTURE dav-{self.chip.npu_arch})\n"
            f"set(OPSMITH_SOC [==[{self.chip.soc}]==])\n",
            **{name: _forwarder(name) for name in _PACKAGE_FILES},
            **{
                f"lib64/lib{name}{suffix}": LIBRARY_MARK + b"[]"
                for name in _LIBRARIES.split()
                for suffix in (".so", ".a")
            },
            "include/acl/acl.h": f'#include "{STAND_IN_FOLDER}/acl/acl.h"\n',
        }


def _host_compiler() -> tuple[str, ...]:
    command = find_compiler().command
    if Path(command[0]).name in ("bisheng", "ccec"):
        raise InputError(
            f"CXX names {command[0]}, but the simulator needs the host's compiler; unset it"
        )
    return command


def _forwarder(name: str) -> str:
    top = "../" * name.count("/")
    return f'include("${{CMAKE_CURRENT_LIST_DIR}}/{top}cmake/ASCConfig.cmake")\n'
