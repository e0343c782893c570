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


def standalone_build(chips: Iterable[str]) -> list[File]:
    """They find sources by pattern, so they serve every operator of the project."""
    files = [text_file(path, render(template)) for path, template in _STANDALONE.items()]
    units = json.dumps(";".join(sorted(set(chips))))
    presets = render("presets.json.j2", banner=json.dumps(BANNER), units=units)
    return [*files, File("CMakePresets.json", presets + "\n")]


def in_tree_build(target: Target) -> File:
    kind = "aclnn" if aclnn_accepts(target.op) else "aclnn_exclude"
    call = f"add_all_modules_sources(OPTYPE {target.stem} ACLNNTYPE {kind})"
    return text_file("CMakeLists.txt", call)
