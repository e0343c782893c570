"""CMake files, presets and the build script."""

import json
from collections.abc import Iterable

from opsmith.codegen.cpp.render import render
from opsmith.codegen.output.files import BANNER, File, text_file
from opsmith.codegen.target import Target
from opsmith.registry.lint.definition_checks import aclnn_accepts

_STANDALONE = {
    "CMakeLists.txt": "project.cmake.j2",
    "op_host/CMakeLists.txt": "host.cmake.j2",
    "op_kernel/CMakeLists.txt": "kernel.cmake.j2",
    "framework/CMakeLists.txt": "framework.cmake.j2",
    "build.sh": "build.sh.j2",
}
# CANN's CMake stops at any other name in ASCEND_COMPUTE_UNIT.
BUILDABLE_CHIPS = frozenset(
    {"ascend310b", "ascend310p", "ascend350", "ascend610", "ascend610lite", "ascend910"}
    | {"ascend910_93", "ascend910_96", "ascend910b", "ascend950", "bs9sx1a", "bs9sx2a"}
    | {"kirin9030", "kirinx90", "mc32dm11a", "mc61am21a", "mc62"}
)


def standalone_build(chips: Iterable[str]) -> list[File]:
    """They find sources by pattern, so they serve every operator of the project."""
    files = [text_file(path, render(template)) for path, template in _STANDALONE.items()]
    units = json.dumps(";".join(sorted(BUILDABLE_CHIPS.intersection(chips))))
    presets = render("presets.json.j2", banner=json.dumps(BANNER), units=units)
    return [*files, File("CMakePresets.json", presets + "\n")]


def in_tree_build(target: Target) -> File:
    kind = "aclnn" if aclnn_accepts(target.op) else "aclnn_exclude"
    call = f"add_all_modules_sources(OPTYPE {target.stem} ACLNNTYPE {kind})"
    return text_file("CMakeLists.txt", call)
