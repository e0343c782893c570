"""What a project's build files say about compiling it for one chip."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from opsmith.registry.common.errors import InputError
from opsmith.registry.common.limits import SOURCE_BYTES
from opsmith.registry.common.text import read_text
from opsmith.simulator.kernel.build.cmake import Command, included_commands, read_commands

_CONFIG = "scripts/kernel/binary_config/ascendc_config.json"  # of an operator repository
_SCOPES = ("PRIVATE", "PUBLIC", "INTERFACE")
_OFF = ("false", "off", "0", "no")


@dataclass(frozen=True)
class KernelSettings:
    source: str | None  # the entry's file under op_kernel, where CMake names one
    options: tuple[str, ...]  # for the device compiler, in its own spelling

    @property
    def macros(self) -> list[str]:
        return _macros(self.options)

    @property
    def auto_sync(self) -> bool:
        given = [it.partition("=")[2] for it in self.options if it.startswith("--cce-auto-sync")]
        return not given or given[-1].lower() not in _OFF


@dataclass(frozen=True)
class HostSettings:
    standard: str | None  # as a flag, where the build holds host files to an older C++
    include_dirs: tuple[Path, ...]
    macros: tuple[str, ...]


def host_settings(root: Path, chip: str) -> HostSettings:
    standard = None
    folders: list[Path] = []
    options: list[str] = []
    for command in read_commands(root, chip):
        known = [it for it in command.arguments if "$" not in it]
        match command.name:
            case "npu_op_code_gen":
                given = re.findall(r"-std=(?:c|gnu)\+\+(\d\w)", " ".join(command.arguments))
                version = given[-1] if given else "11"
                standard = f"-std=c++{version}" if version in ("11", "14") else None
                options += known
            case "include_directories" | "target_include_directories":
                folders += (Path(os.path.normpath(command.folder / it)) for it in known)
            case "add_definitions" | "add_compile_options" | "target_compile_options":
                options += known
            case "add_compile_definitions":
                options += (f"-D{it.removeprefix('-D')}" for it in known)
            case "target_compile_definitions":
                names = [it for it in command.arguments[1:] if it in known and it not in _SCOPES]
                options += (f"-D{it.removeprefix('-D')}" for it in names)
    # Another folder would be CANN's own, whose headers do not go with the stand-ins.
    own = [it for it in folders if it.is_dir() and not (it / "register").is_dir()]
    return HostSettings(standard, tuple(own), tuple(_macros(options)))


def dependencies(root: Path, chip: str) -> list[str]:
    """The names of the projects whose host files are linked with this one's."""
    names = []
    for command in read_commands(root, chip):
        names += command.values("DEPENDENCIES")
        match command.name, command.arguments:
            case "set", [variable, *values] if variable == f"{root.name}_depends":
                names += [Path(it).name for it in values[: values.index("CACHE")]]
    return names


def tiling_folders(root: Path, chip: str) -> set[str]:
    """The folders under op_host that CMake gives the chip, whatever their names."""
    return {
        folder
        for command in read_commands(root, chip)
        for unit, folder in zip(
            command.values("COMPUTE_UNIT"), command.values("TILING_DIR"), strict=False
        )
        if unit.lower() == chip
    }


def kernel_settings(root: Path, op: str, chip: str) -> KernelSettings:
    """CMake's word comes after that of the repository's ascendc_config.json, and so wins."""
    commands = read_commands(root, chip)
    options = _configured_options(root, op, chip)
    source = None
    if block := _kernel_block(commands, chip):
        source = next(iter(block.values("KERNEL_SRC")), None)
        options += [f"--cce-auto-sync={it}" for it in block.values("AUTO_SYNC")]
        options += block.values("OPTIONS")
    for command in (*included_commands(commands, chip), *commands):
        match command.name, command.arguments:
            case ("add_ops_compile_options", [name, *_]) | ("npu_op_kernel_options", [_, name, *_]):
                is_for_op = name in ("ALL", op) or command.values("OP_NAME") == [op]
                if is_for_op and _is_for(chip, command.values("COMPUTE_UNIT")):
                    options += command.values("OPTIONS")
            case (
                "add_compile_options" | "target_compile_options" | "ascendc_compile_options",
                words,
            ):
                # Their other flags may be for the host's compiler.
                options += re.findall(r"--cce-auto-sync(?:=\w+)?", " ".join(words))
    return KernelSettings(source, tuple(word for it in options for word in it.split()))


def _macros(options: Iterable[str]) -> list[str]:
    return [it for it in options if re.fullmatch(r"-D\w+(=[^$]*)?|-U\w+", it)]


def _is_for(chip: str, units: Iterable[str]) -> bool:
    """Units are families or SoCs, such as Ascend910B1. No units stand for all."""
    names = [it.lower() for it in units]
    return not names or any(chip in (it, it.rstrip("0123456789")) for it in names)


def _kernel_block(commands: Iterable[Command], chip: str) -> Command | None:
    """A block that names the chip comes before one for all chips."""
    blocks = [
        it
        for it in commands
        if it.name == "add_kernel_sources" and _is_for(chip, it.values("COMPUTE_UNITS"))
    ]
    return min(blocks, key=lambda block: not block.values("COMPUTE_UNITS"), default=None)


def _configured_options(root: Path, op: str, chip: str) -> list[str]:
    candidates = (f"{folder}/{_CONFIG}" for folder in root.resolve().parents)
    file = next(map(Path, filter(os.path.isfile, candidates)), None)
    if file is None:
        return []
    try:
        own = [it for it in _parsed(file, file.stat().st_mtime_ns) if it.get("name") == op]
        entry: Any = next((it for it in own if _is_for(chip, it.get("compute_units", ()))), {})
        options = list(map(str, _for_chip(entry.get("compile_options"), chip) or ()))
    except json.JSONDecodeError as error:
        raise InputError(f"{file}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (AttributeError, TypeError):
        raise InputError(f"{file}: expected a list with an object for each operator") from None
    is_off = _for_chip(entry.get("auto_sync"), chip) is False
    return ["--cce-auto-sync=off", *options] if is_off else options


@lru_cache(maxsize=4)
def _parsed(file: Path, modified: int) -> Any:
    return json.loads(read_text(file, SOURCE_BYTES))


def _for_chip(value: Any, chip: str) -> Any:
    return value.get(chip) if isinstance(value, dict) else value
