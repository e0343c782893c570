"""Operators from the files that people already have: C++ OpDefs and msopgen's JSON."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

from opsmith.registry.common.text import StrPath
from opsmith.registry.operator import Operator


def import_file(
    path: StrPath,
    include_dirs: Iterable[StrPath] = (),
    defines: Mapping[str, str | None] | None = None,
) -> list[Operator]:
    """The operators in a C++ or msopgen JSON file, with the mappings of their plugins.

    `defines` gives macros, as -D does; None says that one is undefined. What cannot be evaluated
    is a DefinitionError. What CANN accepts but probably misreads is a Python warning.
    """
    from opsmith.registry.importers.cpp.preprocess import BuildOptions
    from opsmith.registry.importers.importer import Importer

    options = BuildOptions(tuple(map(Path, include_dirs)), defines or {})
    definitions = Importer(options).definitions(Path(path))
    for definition in definitions:
        for trap in definition.traps:
            warnings.warn(str(trap.problem("warning")), stacklevel=2)
    return [definition.operator for definition in definitions]
