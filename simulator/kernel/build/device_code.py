"""Compiling a user's kernel source, unchanged, against the stand-in headers."""

import json
import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from opsmith.registry.chips.model import Chip
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.simulator.kernel.build.compiler import HOME, STAND_INS, Compiler
from opsmith.simulator.kernel.build.cube_code import (
    cube_flags,
    cube_macros,
    join_objects,
    may_use_cube,
    without_core_markers,
)
from opsmith.simulator.kernel.build.for_gcc import respelt_for_gcc
from opsmith.simulator.kernel.build.scalar_checks import (
    DUMP_FLAG,
    ScalarChecks,
    SourceFinding,
    check_dump,
)
from opsmith.simulator.kernel.build.threads import (
    GCC_THREAD_FLAG,
    uses_threads,
    with_thread_declarations,
)
from opsmith.simulator.kernel.build.vector_functions import (
    with_function_scopes,
    with_register_namespace,
)

CHECKS_MARK = b"\nopsmith-checks:"
STAND_IN_FOLDER = HOME / "include" / "device" / "opsmith"
# The sanitizers' hooks show the runtime each load, store and overflow.
# Their libraries are never linked.
_FLAGS = (
    *("-O0", "-fsanitize=thread,signed-integer-overflow", "-fno-wrapv", "-fno-builtin-memcpy"),
    *("-gdwarf-4", "-g1"),
)
_GCC_FLAGS = ("--param=tsan-instrument-func-entry-exit=0",)
# What the device compiler defines for a core that runs vector code, by architecture.
_CORE_MACROS = {
    1001: ("__DAV_C100__",),
    2002: ("__DAV_M200__",),
    2201: ("__DAV_C220__", "__DAV_C220_VEC__", "__DAV_VEC__"),
    3002: ("__DAV_M300__",),
    3510: ("__DAV_C310__", "__DAV_C310_VEC__", "__DAV_VEC__"),
}


class KernelProgram(NamedTuple):
    path: Path
    root: Path  # which its source files are named from
    checks: ScalarChecks


class Dialect(NamedTuple):
    """What sets a program's sources apart from a project's kernel, which has the defaults."""

    side: str = "device"  # whose headers it sees
    prelude: Path = STAND_IN_FOLDER / "ascendc.h"
    flags: tuple[str, ...] = ()  # that the precompiled prelude depends on
    notes: Callable[[ScalarChecks], object] = tuple  # the JSON to keep after CHECKS_MARK


def compile_kernel(
    compiler: Compiler,
    chip: Chip,
    root: Path,
    file: str,
    flags: Sequence[str],
    rewrite: Callable[[str], str],
    recipe: Sequence[object],
    zeroed: bool = False,
    dialect: Dialect = Dialect(),  # noqa: B008
) -> Path:
    """The object of a file under `root`. `recipe` is what `rewrite` depends on, which is given
    the preprocessed text. `flags` are -I, -D and -U. Locals start as a pattern that the runtime
    knows, or as zeros if `zeroed`.
    """
    common = [*_FLAGS, *(() if compiler.is_clang else _GCC_FLAGS), *_chip_macros(chip)]
    common += dialect.flags
    recipe = [file, [*common], flags, zeroed, chip.limited_scalars, *recipe]
    if found := compiler.find(root, recipe, dialect.side):
        return found
    common += compiler.includes(dialect.side)
    if compiler.gcc_version >= 12:
        # The precompiled header needs it too: after an `optimize` attribute, its flags hold.
        common.append(f"-ftrivial-auto-var-init={'zero' if zeroed else 'pattern'}")
    prelude = _prelude(compiler, common, dialect)

    def compile_for_core(
        output: Path, flags: Sequence[str], options: list[str]
    ) -> tuple[list[str], str, str]:
        """Returns the files that were read, their preprocessed text, and the compiler's dump."""
        # A macro on the command line would spoil the precompiled header, so they follow it.
        macros, expanded = output.with_suffix(".h"), output.with_suffix(".ii")
        macros.write_text("".join(map(_macro_lines, flags)) + '#include "kernel_operator.h"\n')
        folders = [flag for flag in flags if not _macro_lines(flag)]
        arguments = [*common, *prelude, f"-include{macros}", *folders, "-E", "-xc++", file]
        files = compiler.run_and_list(root, expanded, *arguments)
        source = with_function_scopes(os.fsdecode(expanded.read_bytes()))
        source = with_thread_declarations(with_register_namespace(source))
        source = respelt_for_gcc(source)
        expanded.write_bytes(os.fsencode(without_core_markers(rewrite(source))))
        relative = f"-fdebug-prefix-map={root.resolve()}=."
        dump = output.with_suffix(".ssa")
        options += [] if compiler.is_clang else [f"{DUMP_FLAG}{dump}"]
        if uses_threads(source) and not compiler.is_clang:
            options.append(GCC_THREAD_FLAG)
        compiler.run(root, *common, relative, *options, "-c", expanded, "-o", output)
        return files, source, os.fsdecode(dump.read_bytes()) if dump.exists() else ""

    def make(output: Path) -> list[str]:
        files, source, text = compile_for_core(output, flags, [])
        if may_use_cube(chip, (root / it for it in files)):
            vector, cube = output.rename(output.with_name("vector.o")), output.with_name("cube.o")
            more, _, dump = compile_for_core(
                cube, [*cube_macros(chip), *flags], cube_flags(compiler)
            )
            join_objects(compiler, vector, cube, output)
            files, text = list(dict.fromkeys(files + more)), text + dump
        notes = dialect.notes(check_dump(text, source, chip, STAND_INS))
        # The linker ignores what follows an object, so the two are cached as one.
        with open(output, "ab") as object_file:
            object_file.write(CHECKS_MARK + json.dumps(notes).encode())
        return files

    return compiler.cached(root, recipe, make, dialect.side)


@lru_cache(maxsize=256)
def scalar_checks(kernel: Path) -> ScalarChecks:
    """What was found while an object from `compile_kernel` was compiled."""
    lists = json.loads(kernel.read_bytes().rpartition(CHECKS_MARK)[2])
    return ScalarChecks(*([SourceFinding(*it) for it in found] for found in lists))


def _prelude(compiler: Compiler, flags: Sequence[str], dialect: Dialect) -> list[str]:
    """The flags that include the stand-in, which GCC can take precompiled."""
    if compiler.is_clang:
        return [f"-include{dialect.prelude}"]

    def make(output: Path) -> list[str]:
        compiler.run(HOME, *flags, "-xc++-header", dialect.prelude, "-o", output)
        return []

    precompiled = compiler.cached(HOME, flags, make, dialect.side, ".gch")
    return ["-fpch-preprocess", f"-include{precompiled.with_suffix('')}"]


def _chip_macros(chip: Chip) -> list[str]:
    macros = {
        "__NPU_ARCH__": chip.npu_arch,
        "__CCE_AICORE__": chip.cce_aicore,
        "OPSMITH_HAS_COMPLEX": int(DTYPES["complex64"] in chip.instructions.get("Add", ())),
        "OPSMITH_UB_SIZE": chip.ub_size,
        "OPSMITH_SELECT_SCRATCH": chip.select_scratch,
    }
    macros |= dict.fromkeys(_CORE_MACROS.get(chip.npu_arch, ()), 1)
    return [f"-D{name}={value}" for name, value in macros.items()]


def _macro_lines(flag: str) -> str:
    """What a -D or -U does; nothing for any other flag."""
    name, has_value, value = flag[2:].partition("=")
    undefine = f"#undef {name.partition('(')[0]}\n"
    if flag.startswith("-D"):
        return f"{undefine}#define {name} {value if has_value else 1}\n\n"
    return undefine if flag.startswith("-U") else ""
