"""The toolkit's compiler, which CMake or a user runs in place of bisheng."""

import json
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from opsmith.registry.common.errors import Error, InputError, KernelError
from opsmith.simulator.kernel.build.compiler import find_compiler
from opsmith.simulator.kernel.program.arguments import Arguments, read_arguments
from opsmith.simulator.kernel.program.objects import compile_source, link_program, notes_in
from opsmith.simulator.kernel.program.toolkit import LIBRARY_MARK, Toolkit

_DEVICE_SUFFIXES = (".asc", ".cce")
_SIGNS_OF_CANN = ("acl/acl.h", "kernel_operator.h", "kernel_operator_intf.h")
_LAUNCHER_HEADER = """#pragma once
#include "acl/acl.h"
#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#endif
{};
"""


class Driver:
    def __init__(self, toolkit: Toolkit, given: Arguments) -> None:
        self._toolkit, self._given, self._compiler = toolkit, given, find_compiler()

    def run(self) -> None:
        given = self._given
        if not given.sources and not given.inputs:
            raise InputError("there is no file to compile or link")
        if given.compiles_only:
            for source in given.sources:
                self._compile(source, given.output or Path(f"{source.stem}.o").absolute())
            return
        output = given.output or Path("a.out").absolute()
        with tempfile.TemporaryDirectory(prefix="opsmith-") as scratch:
            # A library's objects must last until the program is linked.
            start = f"{output}." if given.is_shared else f"{scratch}/"
            objects = [Path(f"{start}{index}.o") for index in range(len(given.sources))]
            for source, product in zip(given.sources, objects, strict=True):
                self._compile(source, product)
            self._link([*objects, *given.inputs], output)

    def _compile(self, source: Path, output: Path) -> None:
        given, toolkit = self._given, self._toolkit
        name, flags = self._named(source), self._flags()
        is_device = given.is_device_language or source.suffix in _DEVICE_SUFFIXES
        if not is_device or (given.dependency_file and not toolkit.is_scratch):
            is_device |= "/kernel_operator.h" in self._dependencies(name, flags, output)
        if not is_device:
            standard = [f"-std=gnu++{given.standard}"] if given.standard else []
            debug = ["-gdwarf-4", "-g2" if toolkit.debugs else "-g1"]
            debug.append(f"-fdebug-prefix-map={toolkit.root}=.")
            own = [*standard, *given.host_flags, *debug, *flags, *toolkit.flags]
            self._run_preprocessor(*own, "-c", name, "-o", output)
            return
        product = compile_source(
            self._compiler,
            toolkit,
            name,
            flags,
            standard=given.standard,
            auto_sync=given.auto_sync,
            adds_launchers=given.launcher_dir is not None,
        )
        shutil.copyfile(product, output)
        if given.launcher_dir:
            for kernel, declaration in notes_in(product.read_bytes())[0]["launchers"].items():
                header = given.launcher_dir / f"aclrtlaunch_{kernel}.h"
                header.write_text(_LAUNCHER_HEADER.format(declaration))

    def _run_preprocessor(self, *arguments: str | Path) -> None:
        includes = self._compiler.includes("program")
        self._compiler.run(self._toolkit.root, *includes, "-xc++", *arguments)

    def _dependencies(self, name: str, flags: list[str], output: Path) -> str:
        """A rule for make, with the headers that a source reads."""
        given = self._given
        rule = given.dependency_file or output.with_name(f"{output.name}.d")
        target = given.dependency_target or str(output)
        macro = f"-D__NPU_ARCH__={self._toolkit.chip.npu_arch}"
        self._run_preprocessor(
            macro, *flags, *self._toolkit.flags, "-MM", "-MT", target, "-MF", rule, name
        )
        text = os.fsdecode(rule.read_bytes())
        if self._toolkit.is_scratch or not given.dependency_file:
            rule.unlink()
        return text

    def _named(self, path: Path) -> str:
        """A scratch copy's files have relative names, so that the next copy finds them cached."""
        toolkit = self._toolkit
        is_copy = toolkit.is_scratch and path.is_relative_to(toolkit.folder.parent)
        return os.path.join(".", os.path.relpath(path, toolkit.root)) if is_copy else str(path)

    def _flags(self) -> list[str]:
        given = self._given
        # CANN's own headers do not go with the stand-ins.
        folders = [
            self._named(folder)
            for folder in given.include_dirs
            if not any((folder / sign).exists() for sign in _SIGNS_OF_CANN)
        ]
        return [
            *(f"{flag}{folder}" for flag in ("-iquote", "-I") for folder in folders),
            *given.macros,
            *(f"-include{self._named(it)}" for it in given.forced_includes),
        ]

    def _link(self, inputs: list[Path], output: Path) -> None:
        given = self._given
        named = [self._library(name) for name in given.libraries]
        listed = [*inputs, *(it for it in named if isinstance(it, Path))]
        items = list(dict.fromkeys(_flattened([*map(str, inputs), *map(str, named)])))
        files = [Path(it) for it in items if not it.startswith("-")]
        flags = [*(it for it in items if it.startswith("-")), *given.host_flags]
        flags += [f"-Wl,-rpath,{it.parent}" for it in files if ".so" in it.suffixes]
        if not given.is_shared:
            if not set(files) <= set(listed):  # each library may have its own copy of a function
                flags.append("-Wl,--allow-multiple-definition")
            link_program(self._compiler, self._toolkit, files, flags, output)
        elif any(map(_needs_runtime, files)):
            output.write_bytes(LIBRARY_MARK + json.dumps(items).encode())
        else:
            self._compiler.run(self._toolkit.root, "-shared", *files, *flags, "-o", output)

    def _library(self, name: str) -> Path | str:
        """Its file, or the flag for the linker to find it by."""
        folders = [self._toolkit.folder / "lib64", *self._given.library_dirs]
        paths = (folder / f"lib{name}{suffix}" for folder in folders for suffix in (".so", ".a"))
        return next(filter(Path.is_file, paths), f"-l{name}")


def _flattened(items: Iterable[str]) -> Iterator[str]:
    """Files and -l flags, with what went into each of our shared libraries in its place."""
    for item in items:
        if not item.startswith("-"):
            with open(item, "rb") as file:
                if file.read(len(LIBRARY_MARK)) == LIBRARY_MARK:
                    yield from json.load(file)
                    continue
        yield item


def _needs_runtime(file: Path) -> bool:
    product = file.read_bytes()
    return any(name in product for name in (b"opsmith", b"\0acl", b"platform_ascendc"))


def main(folder: str, *words: str) -> int:
    toolkit = Toolkit.load(Path(folder))
    try:
        Driver(toolkit, read_arguments(words)).run()
    except (Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        if toolkit.is_scratch and isinstance(error, KernelError):
            toolkit.failures.mkdir(exist_ok=True)
            failure = pickle.dumps((error.args[0], error.faults))
            (toolkit.failures / str(os.getpid())).write_bytes(failure)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
