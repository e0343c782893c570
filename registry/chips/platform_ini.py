"""CANN's own platform .ini files: read as chips, and answered from them."""

import dataclasses
import re
from collections.abc import Callable
from typing import Any

from opsmith.registry.chips.model import Chip
from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.text import StrPath, lookalike_hint, read_text
from opsmith.registry.datatypes.dtypes import DTYPES

# What every AI Core has, for a file of an architecture with no profile here.
_BASIC_DTYPES = ("float32", "float16", "int64", "int32", "int16", "int8", "uint8", "bool")
_NAME = ("[a-z0-9_-]{1,64}", "a name such as Ascend910B")
_COMBINE = "(split|fuse)(, ?(split|fuse))?"
_WANTED_SECTIONS = ("version", "socinfo", "aicorespec")
_NEW_CUBE_ARCH = 3510
_MAX_BYTES = {"AICoreSpec": 1 << 28, "SoCInfo": 1 << 44}
# Sizes that a file may leave out, by their names in Chip.
_SIZE_KEYS = {
    "l1_size": ("AICoreSpec", "l1_size"),
    "l0a_size": ("AICoreSpec", "l0_a_size"),
    "l0b_size": ("AICoreSpec", "l0_b_size"),
    "l0c_size": ("AICoreSpec", "l0_c_size"),
    "bias_size": ("AICoreSpec", "bt_size"),
    "fixpipe_size": ("AICoreSpec", "fb0_size"),
    "l2_size": ("SoCInfo", "l2_size"),
    "memory_size": ("SoCInfo", "memory_size"),
}


def load_platform(
    path: StrPath, similar: Callable[[str, int], Chip | None], of_arch: Callable[[int], Chip | None]
) -> Chip:
    """The file's cores and buffers, on the profile of its family or else of its architecture."""
    ini = _Ini(path)
    soc = ini.word("version", "SoC_version", *_NAME)
    family = ini.word("version", "Short_SoC_version", *_NAME, soc).lower()
    arch = ini.number("version", "NpuArch", 0, 99999, default=0)
    base = similar(family, arch) or _bare_chip(ini)
    if arch and arch != base.npu_arch:
        base = base.with_arch(arch, of_arch(arch))
    usual = "split" if base.split_cores else "fuse"
    combine = ini.word("SoCInfo", "cube_vector_combine", _COMBINE, "split or fuse", usual)
    vector_cores = ini.number("SoCInfo", "vector_core_cnt", 0, 1024, default=0)
    sizes: dict[str, Any] = {
        name: ini.number(section, key, 0, _MAX_BYTES[section], default=getattr(base, name))
        for name, (section, key) in _SIZE_KEYS.items()
    }
    return dataclasses.replace(
        base,
        **sizes,
        family=family,
        soc=soc,
        ai_cores=ini.number("SoCInfo", "ai_core_cnt", 1, 1024),
        vector_cores=vector_cores,
        split_cores=combine.lower() == "split" and vector_cores > 0,
        ub_size=ini.number("AICoreSpec", "ub_size", 32, 1 << 28),
        clock_mhz=ini.number("AICoreSpec", "cube_freq", 0, 100_000, default=0) or base.clock_mhz,
    )


def platform_entries(chip: Chip) -> list[tuple[str, str, object]]:
    """The sections, keys and values of a chip's file, for tiling functions to ask for."""
    entries: list[tuple[str, str, object]] = [
        ("version", "SoC_version", chip.soc),
        ("version", "Short_SoC_version", chip.family.upper().replace("ASCEND", "Ascend")),
        ("version", "NpuArch", chip.npu_arch),
        ("SoCInfo", "ai_core_cnt", chip.ai_cores),
        ("SoCInfo", "cube_core_cnt", chip.ai_cores),
        ("SoCInfo", "vector_core_cnt", chip.vector_cores),
        ("SoCInfo", "cube_vector_combine", "split" if chip.split_cores else "fuse"),
        ("AICoreSpec", "ub_size", chip.ub_size),
        ("AICoreSpec", "ubblock_size", 32),
        *((section, key, getattr(chip, name)) for name, (section, key) in _SIZE_KEYS.items()),
        ("opsmith", "kernel_cores", chip.kernel_cores),
        ("opsmith", "system_workspace", chip.system_workspace),
    ]
    moves = _cube_moves(chip).items()
    return entries + [("AICoreintrinsicDtypeMap", f"Intrinsic_{name}", it) for name, it in moves]


def _cube_moves(chip: Chip) -> dict[str, str]:
    """Tiling functions tell the cube's generations apart by these copies and their dtypes."""
    is_new = chip.npu_arch >= _NEW_CUBE_ARCH
    sums, operands = "f32,s32,f16", "s8,f16,bf16,f32,s32"
    moves: dict[str, str] = {}
    if chip.fixpipe_size:
        moves |= {"fix_pipe_l0c2out": sums, "data_move_out2l1_nd2nz": operands}
    if chip.bias_size:
        moves["data_move_l12bt"] = "f16,bf16,f32,s32" if is_new else "f16,f32,s32"
    if is_new:
        moves |= {"fix_pipe_l0c2ub": sums, "data_move_l12ub": operands}
        moves["data_move_out2l1_dn2nz"] = operands
    return moves


def _bare_chip(ini: "_Ini") -> Chip:
    names = [*_BASIC_DTYPES, *["bfloat16"] * ini.number("SoCInfo", "support_bf16", 0, 1, default=0)]
    chip = Chip("", "", frozenset(DTYPES[name] for name in names))
    if ini.number("SoCInfo", "support_inf_nan", 0, 1, default=0):
        return chip
    return dataclasses.replace(chip, overflow="saturate", overflow_modes=("saturate",))


class _Ini:
    """Values with their lines, which configparser forgets."""

    def __init__(self, path: StrPath) -> None:
        self._path = path
        self._values: dict[tuple[str, str], tuple[str, int]] = {}
        section = ""
        for number, raw in enumerate(read_text(path, limits.SOURCE_BYTES).split("\n"), 1):
            line = re.split(r"(?:^|\s)[#;]", raw, maxsplit=1)[0].strip()
            if line.startswith("[") and line.endswith("]"):
                section = line[1:-1].strip().lower()
            elif entry := re.match(r"([^=:]*)[=:](.*)", line):
                key = section, entry[1].strip().lower()
                self._values[key] = entry[2].strip().strip("\"'"), number
            elif line and section in _WANTED_SECTIONS:
                raise InputError(
                    f"{path}:{number}: expected key=value or [section]{lookalike_hint(line)}"
                )

    def word(
        self, section: str, key: str, pattern: str, wanted: str, default: str | None = None
    ) -> str:
        value, line = self._values.get((section.lower(), key.lower()), ("", 0))
        if not value and default is not None:
            return default
        if not value:
            raise InputError(
                f"{self._path}: [{section}] has no {key}; give one of CANN's platform files"
            )
        if not re.fullmatch(pattern, value, re.IGNORECASE | re.ASCII):
            raise InputError(f"{self._path}:{line}: {key} is '{value[:40]}'; give {wanted}")
        return value

    def number(
        self, section: str, key: str, low: int, high: int, default: int | None = None
    ) -> int:
        wanted = f"a whole number from {low} to {high}"
        text = self.word(
            section, key, "[0-9]{1,14}", wanted, None if default is None else str(default)
        )
        if not low <= int(text) <= high:
            line = self._values[section.lower(), key.lower()][1]
            raise InputError(f"{self._path}:{line}: {key} is {text}; give {wanted}")
        return int(text)
