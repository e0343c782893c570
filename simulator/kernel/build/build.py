"""Building a project's two programs: its host functions, and its kernel for one call."""

import os
import re
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from opsmith.registry.datatypes.formats import FORMATS
from opsmith.registry.dispatch.resolve import Call
from opsmith.simulator.kernel.build.compiler import find_compiler
from opsmith.simulator.kernel.build.device_code import KernelProgram, compile_kernel, scalar_checks
from opsmith.simulator.kernel.build.entry import wrap
from opsmith.simulator.kernel.build.host_program import HostProgram
from opsmith.simulator.kernel.build.project import Project
from opsmith.simulator.kernel.build.runtime import runtime_objects
from opsmith.simulator.kernel.build.settings import host_settings, kernel_settings
from opsmith.simulator.kernel.build.tiling import Tiling

_MAX_RECENT = 128
_recent: dict[Hashable, list[Path]] = {}  # a program, then its objects


class Build:
    """Compiles a project's files side by side. Use it in a `with` statement."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._compiler = find_compiler()
        self._pool = ThreadPoolExecutor(max(2, min(os.cpu_count() or 1, 8)))

    def __enter__(self) -> "Build":
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def host(self, call: Call, with_graph: bool) -> Path:
        """`with_graph` adds the files of op_graph/ that infer dtypes."""
        project, chip = self._project, call.chip

        def build() -> list[Path]:
            sources = project.host_sources(call.op, chip)
            sources += project.graph_sources(chip) if with_graph else []
            return HostProgram(project, chip, self._compiler, self._pool).build(call.op, sources)

        variant = with_graph, host_settings(project.root, project.unit(chip))
        return self._products(call, variant, build)[0]

    def kernel(self, call: Call, tiling: Tiling, zeroed: bool = False) -> KernelProgram:
        """The kernel with this call's dtypes and tiling key, and no other."""
        root = self._project.root
        variant = (
            (call.signature, call.present, tiling.key, tiling.struct, repr(tiling.fields), zeroed),
            kernel_settings(root, call.op.name, self._project.unit(call.chip)),
        )
        program, kernel = self._products(call, variant, lambda: self._kernel(call, tiling, zeroed))
        return KernelProgram(program, root, scalar_checks(kernel))

    def _products(
        self, call: Call, variant: Hashable, build: Callable[[], list[Path]]
    ) -> list[Path]:
        """What `build` gave last time, if that is still current.

        Working out the compiler's flags takes longer than a small launch.
        """
        project, compiler = self._project, self._compiler
        sources = project.root.absolute(), *project.texts.items()
        key = sources, project.options, project.vendor, compiler, call.op, call.chip, variant
        products = _recent.get(key)
        if not (products and all(compiler.cache.is_current(project.root, it) for it in products)):
            if len(_recent) >= _MAX_RECENT:
                _recent.clear()
            products = _recent[key] = build()
        return products

    def _kernel(self, call: Call, tiling: Tiling, zeroed: bool) -> list[Path]:
        root, compiler = self._project.root, self._compiler
        file, entry = self._project.kernel_file(call.op, call.chip)
        ports = [port.name for port in (*call.inputs, *call.outputs)]
        if any(port.output_shape_depend_on_compute for port in call.outputs):
            ports.append("shape_out")
        flags = [
            *_kernel_macros(call, tiling.key),
            *_absent_types(call, self._project.kernel_text(call.op, call.chip)),
            *self._project.kernel_flags(call.op, call.chip, compiler.cache),
        ]

        def wrapped(text: str) -> str:
            return wrap(text, str(root / file), entry, ports, tiling)

        recipe = [entry, ports, tiling.struct, tiling.fields, *self._project.texts]
        kernel = compile_kernel(compiler, call.chip, root, file, flags, wrapped, recipe, zeroed)
        program = compiler.link(root, [kernel, *runtime_objects(compiler, "project", [kernel])])
        return [program, kernel]


def _kernel_macros(call: Call, key: int) -> list[str]:
    macros: dict[str, object] = {
        "OPSMITH_IN_PROJECT": 1,
        "TILING_KEY_VAR": f"{key}UL",
        "HIGH_PERFORMANCE": 1,
        "DETERMINISTIC_MODE": 0,
    }
    inputs = [port.name for port in call.inputs]
    outputs = [f"{it.name}_ref" if it.name in inputs else it.name for it in call.outputs]
    present = [*call.present, *[True] * len(outputs)]
    for name, slot, is_present in zip(inputs + outputs, call.signature, present, strict=True):
        if is_present and name.isascii() and f"_{name}".isidentifier():
            macros[f"ORIG_DTYPE_{name.upper()}"] = slot.dtype.code
            macros[f"FORMAT_{name.upper()}"] = FORMATS[slot.format]
            if slot.dtype.ascend_c:
                macros[f"DTYPE_{name.upper()}"] = slot.dtype.ascend_c
    return [f"-D{name}={value}" for name, value in macros.items()]


def _absent_types(call: Call, kernel_text: str) -> list[str]:
    """The row's type for each absent input that the kernel names without asking whether it has one.

    Such a kernel is written for the vendor's prebuilt binaries, which give every port a type.
    """
    named = set(re.findall(r"\bDTYPE_(\w+)", kernel_text))
    named -= set(re.findall(r"\b(?:ifn?def|defined)\W+(?:ORIG_)?DTYPE_(\w+)", kernel_text))
    return [
        f"-DDTYPE_{port.name.upper()}={slot.dtype.ascend_c}"
        for port, slot, is_present in zip(call.inputs, call.signature, call.present, strict=False)
        if not is_present and port.name.upper() in named and slot.dtype.ascend_c
    ]
