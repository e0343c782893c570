"""Declare an Ascend operator once, generate its CANN project, and run it on a simulated chip.

The names in `__all__` are the public interface; docs/python-api.md describes them.
"""

import importlib
from typing import TYPE_CHECKING, Any

from opsmith.registry.common.errors import (
    DefinitionError,
    Error,
    InputError,
    KernelError,
    UnsupportedError,
)

if TYPE_CHECKING:
    from opsmith.codegen.generate import generate
    from opsmith.registry.catalog.registry import Registry, load
    from opsmith.registry.importers import import_file
    from opsmith.registry.operator import Operator
    from opsmith.simulator.device import Device
    from opsmith.simulator.evaluate.inputs import TensorSpec
    from opsmith.simulator.kernel.report.report import LaunchReport
    from opsmith.simulator.tensors.convert import convert
    from opsmith.simulator.tensors.tensor import Tensor

__all__ = [
    "DefinitionError",
    "Device",
    "Error",
    "InputError",
    "KernelError",
    "LaunchReport",
    "Operator",
    "Registry",
    "Tensor",
    "TensorSpec",
    "UnsupportedError",
    "convert",
    "generate",
    "import_file",
    "load",
]

# Imported on first use, so that `check` and `gen` never load numpy.
_HOMES = {
    "Device": "simulator.device",
    "LaunchReport": "simulator.kernel.report.report",
    "Operator": "registry.operator",
    "Registry": "registry.catalog.registry",
    "Tensor": "simulator.tensors.tensor",
    "TensorSpec": "simulator.evaluate.inputs",
    "convert": "simulator.tensors.convert",
    "generate": "codegen.generate",
    "import_file": "registry.importers",
    "load": "registry.catalog.registry",
}
_SUBMODULES = ("onnx", "testing", "torch")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _SUBMODULES:
            return importlib.import_module(f"opsmith.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'opsmith' has no attribute '{name}'")
        value = globals()[name] = getattr(importlib.import_module(f"opsmith.{_HOMES[name]}"), name)
        return value


def __dir__() -> list[str]:
    return [*__all__, *_SUBMODULES]
