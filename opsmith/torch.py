"""Operators in `torch.ops`. This needs the `torch` extra; docs/torch.md describes it."""

from pathlib import Path
from typing import Any

from opsmith.registry.common.errors import InputError
from opsmith.registry.common.text import StrPath
from opsmith.registry.operator import Operator
from opsmith.simulator.device import Device
from opsmith.simulator.pytorch.projects import project_operator

__all__ = ["register"]


def register(op: str | Operator, device: Device, project: StrPath | None = None) -> Any:
    """Makes `torch.ops.opsmith.<snake_case>`, which runs on `device`, and returns it.

    With `project`, each call goes through that project's C++. Registering an operator again
    replaces it.
    """
    from opsmith.simulator.pytorch.library import define
    from opsmith.simulator.pytorch.simulated import SimulatedOperator

    if not isinstance(op, str | Operator):
        raise InputError(f"the first argument names the operator, but is a {type(op).__name__}")
    if not isinstance(device, Device):
        raise InputError(f"device is a {type(device).__name__}; give an opsmith.Device(chip, ops)")
    if project is None:
        return define(
            SimulatedOperator(device.ops[op] if isinstance(op, str) else op, device, None)
        )
    op = project_operator(device, project, op)
    return define(SimulatedOperator(op, device, Path(project).absolute()))
