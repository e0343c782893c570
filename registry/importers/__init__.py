"""Operators from the files that people already have: C++ OpDefs and msopgen's JSON."""

import warnings
from collections.abc import Iterable
from pathlib import Path

from opsmith.registry.model import Operator
from opsmith.registry.text import StrPath


def import_file(path: StrPath, include_dirs: Iterable[StrPath] = ()) -> list[Operator]:
    """The operators in a C++ or msopgen JSON file."""
    from opsmith.registry.importers.cpp.preprocess import BuildOptions
    from opsmith.registry.importers.host_source import read_definitions

    definitions = read_definitions(Path(path), BuildOptions(tuple(map(Path, include_dirs))))
    for definition in definitions:
        for problem in definition.warnings():
            warnings.warn(str(problem), stacklevel=2)
    return [definition.operator for definition in definitions]
