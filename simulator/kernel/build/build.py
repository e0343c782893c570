"""Building a project's two programs: its host functions, and its kernel for one call."""

import os
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from opsmith.registry.common.errors import KernelError
from opsmith.registry.datatypes.formats import FORMATS
from opsmith.registry.dispatch.resolve import Call
from opsmith.simulator.kernel.build.compiler import find_compiler
from opsmith.simulator.kernel.build.device_code import compile_kernel
from opsmith.simulator.kernel.build.entry import wrap
from opsmith.simulator.kernel.build.project import Project
from opsmith.simulator.kernel.build.runtime import runtime_objects
from opsmith.simulator.kernel.build.tiling import Tiling

# Projects lean on what CANN's headers happen to include. Including all of that would triple the
# time of a build, so a standard header comes in only where one of these words appears.
_STANDARD_WORDS = {
    "algorithm": "find_if sort stable_sort reverse transform any_of all_of none_of clamp "
    "count_if min_element max_element lower_bound remove_if",
    "array": "array",
    "cfloat": "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_EPSILON",
    "cmath": "ceil floor sqrt sqrtf pow powf log log2 logf exp fabs fabsf round isnan isinf "
    "isfinite INFINITY NAN",
    "functional": "function multiplies",
    "iostream": "cout cerr",
    "limits": "numeric_limits",
    "map": "map",
    "memory": "unique_ptr shared_ptr make_unique make_shared",
    "numeric": "accumulate gcd lcm iota",
    "set": "set",
    "sstream": "stringstream ostringstream",
    "tuple": "tuple tie make_tuple",
    "unordered_map": "unordered_map",
    "unordered_set": "unordered_set",
    "vector": "vector",
}
_NOT_CODE = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"')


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

    def host(self, sources: Iterable[str]) -> Path:
        compiler = self._compiler
        objects = [self._pool.submit(self._host_object, name) for name in sources]
        objects.append(self._pool.submit(compiler.host_runtime))
        return compiler.link(self._project.root, [it.result() for it in objects])

    def kernel(self, call: Call, tiling: Tiling) -> Path:
        """The kernel with this call's dtypes and tiling key, and no other."""
        root, compiler = self._project.root, self._compiler
        file, entry = self._project.kernel_file(call.op, call.chip)
        ports = [port.name for port in (*call.inputs, *call.outputs)]
        flags = [*_kernel_macros(call, tiling.key), *self._include_flags("op_kernel")]

        def wrapped(text: str) -> str:
            return wrap(text, str(root / file), entry, ports, tiling)

        recipe = [entry, ports, tiling.struct, tiling.fields, *self._project.texts]
        kernel = compile_kernel(compiler, call.chip, root, file, flags, wrapped, recipe)
        return compiler.link(root, [kernel, *runtime_objects(compiler, "project", [kernel])])

    def _host_object(self, name: str) -> Path:
        project, compiler = self._project, self._compiler
        headers = (text for it, text in project.under("op_host").items() if it.endswith(".h"))
        words = set(
            re.findall(r"\w+", _NOT_CODE.sub("", "\n".join([project.texts[name], *headers])))
        )
        flags = self._include_flags("op_host") + [
            f"-include{header}"
            for header, signs in _STANDARD_WORDS.items()
            if not words.isdisjoint(signs.split())
        ]

        def make(output: Path) -> list[str]:
            arguments = [*compiler.includes("host"), *self._line_tables(), "-c", "-xc++", name]
            try:
                return compiler.run_and_list(project.root, output, *arguments, *flags)
            except KernelError as error:
                if "std" not in str(error):
                    raise
            # A header from outside the project leans on one too.
            every = [f"-include{header}" for header in _STANDARD_WORDS]
            return compiler.run_and_list(project.root, output, *arguments, *flags, *every)

        return compiler.cached(project.root, [name, flags, *project.texts], make)

    def _include_flags(self, own: str) -> list[str]:
        """They follow the stand-ins, which take the place of a repository's shared headers."""
        folders = [own, ".", "op_kernel", "..", *self._project.repository_includes()]
        return [*(f"-I{folder}" for folder in folders), *self._project.options.compiler_flags()]

    def _line_tables(self) -> list[str]:
        return ["-gdwarf-4", "-g1", f"-fdebug-prefix-map={self._project.root.resolve()}=."]


def _kernel_macros(call: Call, key: int) -> list[str]:
    macros: dict[str, object] = {"OPSMITH_IN_PROJECT": 1, "TILING_KEY_VAR": f"{key}UL"}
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
