"""What a project's build files say about compiling one operator's kernel for one chip."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opsmith.registry.common.errors import InputError
from opsmith.registry.common.limits import SOURCE_BYTES
from opsmith.registry.common.text import read_text
from opsmith.simulator.kernel.build.cmake import Command, read_commands

_CONFIG = "scripts/kernel/binary_config/ascendc_config.json"  # of an operator repository
_OFF = ("false", "off", "0", "no")


@dataclass(frozen=True)
class KernelSettings:
    source: str | None  # the entry's file under op_kernel, where CMake names one
    options: tuple[str, ...]  # for the device compiler, in its own spelling

    @property
    def auto_sync(self) -> bool:
        given = [it.partition("=")[2] for it in self.options if it.startswith("--cce-auto-sync")]
        return not given or given[-1].lower() not in _OFF


def kernel_settings(root: Path, op: str, chip: str) -> KernelSettings:
    """CMake's word comes after that of the repository's ascendc_config.json, and so wins."""
    commands = read_commands(root, chip)
    options = _configured_options(root, op, chip)
    source = None
    if block := _kernel_block(commands, chip):
        source = next(iter(block.values("KERNEL_SRC")), None)
        options += [f"--cce-auto-sync={it}" for it in block.values("AUTO_SYNC")]
        options += block.values("OPTIONS")
    for command in commands:
        match command.name, command.arguments:
            case ("add_ops_compile_options", [name, *_]) | ("npu_op_kernel_options", [_, name, *_]):
                is_for_op = name in ("ALL", op) or command.values("OP_NAME") == [op]
                if is_for_op and _is_for(chip, command.values("COMPUTE_UNIT")):
                    options += command.values("OPTIONS")
    return KernelSettings(source, tuple(word for it in options for word in it.split()))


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
    file = next((it / _CONFIG for it in root.resolve().parents if (it / _CONFIG).is_file()), None)
    if file is None:
        return []
    try:
        entries = json.loads(read_text(file, SOURCE_BYTES))
        own = [it for it in entries if it.get("name") == op]
        entry: Any = next((it for it in own if _is_for(chip, it.get("compute_units", ()))), {})
        options = list(map(str, _for_chip(entry.get("compile_options"), chip) or ()))
    except json.JSONDecodeError as error:
        raise InputError(f"{file}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (AttributeError, TypeError):
        raise InputError(f"{file}: expected a list with an object for each operator") from None
    is_off = _for_chip(entry.get("auto_sync"), chip) is False
    return ["--cce-auto-sync=off", *options] if is_off else options


def _for_chip(value: Any, chip: str) -> Any:
    return value.get(chip) if isinstance(value, dict) else value
