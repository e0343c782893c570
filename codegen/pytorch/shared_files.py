"""The files that a package's operators share: the binding, the build and the package itself."""

import keyword
import re
import sys
from collections.abc import Mapping

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.render import render, source
from opsmith.codegen.output.files import File, cpp_file, text_file
from opsmith.codegen.output.manifest import Manifest
from opsmith.codegen.project import readme
from opsmith.registry.catalog.registry import Registry
from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import BY_CODE
from opsmith.registry.datatypes.formats import FORMATS
from opsmith.registry.printing.torch_schema import TORCH_DTYPES, torch_name

DEFAULT_PACKAGE = "ascend_ops"
# The project's own folders, what it imports, and namespaces of torch.ops.
_TAKEN = frozenset(
    {"build", "csrc", "dist", "setup", "tests", "ml_dtypes", "numpy", "pytest", "setuptools"}
    | {"aten", "npu", "opsmith", "prim", "prims", "quantized", "torch", "torch_npu"}
)
_COPIED = ("call.cpp", "call.h", "chip.h", "context.h")


def check_package(name: object) -> str:
    if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z]\w{0,63}(?<!_)", name, re.ASCII)):
        raise InputError(
            f"{name!r} cannot name a package; use up to 64 letters, digits and '_', as in my_ops"
        )
    if keyword.iskeyword(name) or name in _TAKEN | sys.stdlib_module_names:
        raise InputError(f"the name '{name}' is taken; choose another package, such as {name}_ops")
    return name


def shared_files(manifest: Manifest, sections: Mapping[str, str], ops: Registry) -> list[File]:
    package, names = manifest.package, sorted(manifest.operators)
    families = sorted({chip for chips in manifest.operators.values() for chip in chips})
    architectures = {it: f"dav-{chip.npu_arch}" for it in families if (chip := ops.chips.find(it))}
    listing = render("operators.h.j2", names=names, addresses=[f"&Describe{it}()" for it in names])
    binding = render("registration.cpp.j2", binding=source("binding.cpp").strip(), package=package)
    functions = list(map(torch_name, names))
    # CANN's conv2_d is conv_2d to people, and to cann-bench.
    spellings = {re.sub(r"(?<=[a-z])(\d)_d(?=_|$)", r"_\1d", it): it for it in functions}
    aliases = {alias: it for alias, it in spellings.items() if alias not in functions}
    module = render("package.py.j2", package=package, functions=functions, aliases=aliases)
    values = {"package": package, "architectures": architectures}
    return [
        text_file(
            readme.PATH, render("torch_readme.md.j2", sections=sorted(sections.items()), **values)
        ),
        *(text_file(f"csrc/{name}", source(name).strip()) for name in _COPIED),
        text_file("csrc/chip.asc", source("chip.cpp").strip()),
        cpp_file("csrc/codes.h", spelling.Section(_codes())),
        cpp_file("csrc/operators.h", spelling.Section(listing, ('"call.h"',))),
        text_file("csrc/binding.cpp", binding),
        text_file("setup.py", render("setup.py.j2", **values)),
        text_file("pyproject.toml", render("pyproject.toml.j2")),
        text_file("build.sh", render("wheel.sh.j2", package=package)),
        text_file(f"{package}/__init__.py", module),
        text_file(f"{package}/py.typed", ""),
        text_file("tests/conftest.py", render("conftest.py.j2")),
    ]


def _codes() -> str:
    return render(
        "codes.h.j2",
        dtypes=[BY_CODE[code] for code in sorted(BY_CODE)],
        scalar_types=TORCH_DTYPES,
        formats=FORMATS,
        enumerators=[f"FORMAT_{name}" for name in FORMATS],
    )
