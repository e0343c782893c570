"""Launching a project's kernel for each case, without repeating what cannot work."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from opsmith.registry.common.errors import InputError, KernelError, UnsupportedError
from opsmith.simulator.device import Device
from opsmith.simulator.kernel.build.project import Project, read_project
from opsmith.simulator.kernel.launch import check_call, launch
from opsmith.simulator.kernel.options import KernelOptions
from opsmith.simulator.kernel.report.report import LaunchReport
from opsmith.simulator.kernel.run.host import HostRefusal
from opsmith.simulator.testing.case import Case, Skip, each_tensor, map_tensors


class KernelRuns:
    def __init__(self, project: Path, seconds: float | None, options: KernelOptions) -> None:
        self._project, self._seconds, self._options = project, seconds, options
        self._last_error: dict[Hashable, str] = {}
        self._given_up: dict[Hashable, str] = {}

    @cached_property
    def _files(self) -> Project:
        return read_project(self._project, self._options)

    def refusal(self, device: Device, case: Case, inputs: Sequence[Any]) -> str:
        """Why the host code refuses a case, or else empty. The launch reports any other error."""
        call = case.op, inputs, case.attrs, case.out_dtypes
        with suppress(InputError, UnsupportedError):
            try:
                check_call(device.chip, device.ops, self._files, *call, self._seconds)
            except HostRefusal as refusal:
                return refusal.reason
            except KernelError as error:
                # Host code may also crash on a call that makes no sense.
                return next((str(it) for it in error.faults if it.kind == "crash"), "")
        return ""

    def launch(self, device: Device, case: Case, inputs: Sequence[Any]) -> LaunchReport:
        """After a timeout, or the same error twice, a signature's other cases are skipped."""
        signature = (
            case.op.name,
            case.chip,
            case.out_dtypes,
            *(it.dtype for it in each_tensor(inputs)),
        )
        if signature in self._given_up:
            raise Skip(f"an earlier case of its row {self._given_up[signature]}")
        try:
            run = launch(
                device.chip,
                device.ops,
                self._project,
                inputs,
                case.attrs,
                op=case.op,
                out_dtypes=case.out_dtypes,
                out_shapes=_stated_shapes(case),
                timeout=self._seconds,
                options=self._options,
            )
        except HostRefusal:
            raise
        except KernelError as error:
            if self._last_error.get(signature) == str(error):
                self._given_up[signature] = "could not start"
            self._last_error[signature] = str(error)
            raise
        self._last_error.pop(signature, None)
        if any(fault.kind == "timeout" for fault in run.faults):
            self._given_up[signature] = "timed out"
        return run


def _stated_shapes(case: Case) -> list[Any] | None:
    """A case file's output shapes, which TTK uses in place of the project's InferShape."""
    is_whole = bool(case.outputs) and None not in case.outputs
    if not is_whole or any(min(it.shape, default=0) < 0 for it in each_tensor(case.outputs)):
        return None
    return map_tensors(lambda spec: spec.shape, case.outputs)
