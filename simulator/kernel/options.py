"""What a user may say about how kernels are built and judged."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opsmith.registry.common.errors import InputError
from opsmith.registry.common.text import StrPath
from opsmith.simulator.kernel.rules import check_allowed


@dataclass(frozen=True)
class KernelOptions:
    """Paths are absolute, so that a worker process or a compiler may be in another folder."""

    auto_sync: bool | None = None  # None: as the project's build files say
    allow: tuple[str, ...] = ()  # the rules and kinds of fault that are only warnings
    vendor: tuple[Path, ...] = ()  # checkouts of the vendor's libraries, or a CANN install
    include_dirs: tuple[Path, ...] = ()
    defines: tuple[tuple[str, str | None], ...] = ()  # a value of None undefines the macro
    time_only: bool = False  # launches are timed, and compute nothing
    traces: bool = False  # an estimate keeps when each call starts and ends

    def setup_lines(self) -> list[tuple[str, bool]]:
        """What the runtime is told of these."""
        return [
            ("time_only", self.time_only),
            ("traces", self.traces),
            ("allows_division_by_zero", "division_by_zero" in self.allow),
        ]

    def compiler_flags(self) -> list[str]:
        return [
            *(f"-I{folder}" for folder in self.include_dirs),
            *(
                f"-U{name}" if value is None else f"-D{name}={value}"
                for name, value in self.defines
            ),
        ]

    def command_line(self) -> list[str]:
        """The flags of `opsmith run` and `opsmith test` that give these options."""
        sync = {None: [], True: ["--auto-sync"], False: ["--no-auto-sync"]}[self.auto_sync]
        return [
            *sync,
            *(f"--allow={rule}" for rule in self.allow),
            *(f"--vendor={folder}" for folder in self.vendor),
            *self.compiler_flags(),
        ]


def kernel_options(
    auto_sync: bool | None = None,
    allow: str | Iterable[str] = (),
    vendor: StrPath | Iterable[StrPath] = (),
    include_dirs: StrPath | Iterable[StrPath] = (),
    defines: Mapping[str, object] | None = None,
) -> KernelOptions:
    """The options that `Device` was given, checked. One name or path stands for a list of one."""
    if not isinstance(auto_sync, bool | None):
        raise InputError(f"auto_sync is True, False or None, not {auto_sync!r}")
    return KernelOptions(
        auto_sync,
        check_allowed(map(str, _listed("allow", allow))),
        _folders("vendor", vendor),
        _folders("include_dirs", include_dirs),
        _macros({} if defines is None else defines),
    )


def _listed(option: str, given: Any) -> list[StrPath]:
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for item in items:
        if not isinstance(item, str | os.PathLike):
            raise InputError(f"{option} is a list of strings, but holds {item!r}")
    return items


def _folders(option: str, given: object) -> tuple[Path, ...]:
    folders = [Path(os.path.expanduser(it)) for it in _listed(option, given)]
    for folder in folders:
        if not os.path.isdir(folder):
            raise InputError(f"{option}: {folder} is not a folder; check the path")
    return tuple(folder.absolute() for folder in folders)


def _macros(defines: Mapping[str, object]) -> tuple[tuple[str, str | None], ...]:
    if not isinstance(defines, Mapping):
        raise InputError(f"defines is a dict such as {{'NAME': '1'}}, not {defines!r}")
    macros = []
    for name, value in defines.items():
        if not (isinstance(name, str) and name.isidentifier()):
            raise InputError(f"defines: {name!r} is not a macro's name")
        text = None if value is None else str(int(value) if isinstance(value, bool) else value)
        if text and not text.isprintable():
            raise InputError(f"defines: the value of {name} must be one line of text")
        macros.append((name, text))
    return tuple(macros)
