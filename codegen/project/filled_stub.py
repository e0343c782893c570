"""The rows that a user's kernel has, which stay with it even when they could be lowered."""

import re
from collections.abc import Mapping
from pathlib import Path

from opsmith.codegen.kernel import stub
from opsmith.codegen.kernel.result import BuildKey, build_key
from opsmith.codegen.output import writer
from opsmith.codegen.output.manifest import KernelContract
from opsmith.codegen.target import Target
from opsmith.registry.common.files import path_inside

# Every release has left Process like this, and has begun each of LOWERED_ROWS like that.
_UNWRITTEN = re.compile(r"\{\s*// TODO: .*\s*ascendc_assert\(false, .*\s*AscendC::Trap\(\);\s*\}")
_LOWERED_ROW = re.compile(r"\{(\d+), \{((?:ge::DT_\w+(?:, )?)*)\}")


def is_filled(target: Target, folder: Path) -> bool:
    path = path_inside(folder, f"op_kernel/{stub.header(target, 'kernel')}")
    return path.is_file() and not _UNWRITTEN.search(writer.read_exactly(path))


def users_builds(
    target: Target,
    tiling_source: str,
    stored: Mapping[str, KernelContract],
    declared: Mapping[str, KernelContract],
) -> set[BuildKey]:
    """The rows that the project already had, and that its tiling function does not list."""
    lowered = {
        BuildKey(int(arch), tuple(re.findall(r"DT_\w+", dtypes)))
        for arch, dtypes in _LOWERED_ROW.findall(tiling_source)
    }
    earlier = {
        build_key(target, chip, signature)
        for chip in target.op.chips
        for signature, row in zip(
            dict.fromkeys(chip.signatures), declared[chip.name].rows, strict=False
        )
        if chip.name in stored and row in stored[chip.name].rows
    }
    return earlier - lowered
