"""Device: a simulated chip that runs operators."""

import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from opsmith.registry.catalog.registry import Registry, load
from opsmith.registry.common.errors import InputError, KernelError
from opsmith.registry.common.text import StrPath
from opsmith.registry.operator import Operator
from opsmith.simulator.evaluate.call import Prepared, prepare
from opsmith.simulator.evaluate.implementation import run_implementation
from opsmith.simulator.evaluate.inputs import Input, TensorSpec, members, read_inputs
from opsmith.simulator.kernel.options import kernel_options
from opsmith.simulator.tensors.tensor import Tensor

if TYPE_CHECKING:
    from opsmith.simulator.kernel.report.report import LaunchReport

_MAX_PREPARED_CALLS = 4096


class Device:
    """A chip, named by its family, its SoC or a platform .ini, or "reference".

    `overflow` is "inf_nan" or "saturate", where the chip has both. Threads can share a Device.
    The other options are for `launch`. `auto_sync` overrides the project's build files, `allow`
    names the faults that are only warnings, `vendor` names checkouts of the vendor's libraries,
    and `include_dirs` and `defines` are a compiler's -I and -D (None: -U).
    """

    def __init__(
        self,
        chip: StrPath,
        ops: Registry | None = None,
        *,
        overflow: str | None = None,
        auto_sync: bool | None = None,
        allow: Iterable[str] = (),
        vendor: Iterable[StrPath] = (),
        include_dirs: Iterable[StrPath] = (),
        defines: Mapping[str, object] | None = None,
    ) -> None:
        if not isinstance(ops, Registry | None):
            raise InputError(f"ops is a {type(ops).__name__}; give a registry: opsmith.load(path)")
        self.ops = load() if ops is None else ops
        self.chip = self.ops.chip(chip).with_overflow(overflow)
        self.kernel_options = kernel_options(auto_sync, allow, vendor, include_dirs, defines)
        self._prepared_calls: dict[Hashable, Prepared] = {}

    def __repr__(self) -> str:
        return f"<Device {self.chip.soc}>"

    def run(self, op: str | Operator, /, *inputs: Any, out_dtypes: Any = None, **attrs: Any) -> Any:
        """Runs an operator. Inputs go by position (None: absent), and attributes by name.

        Returns a Tensor, or a tuple with an entry for each output. A dynamic port is a tuple of
        Tensors. `out_dtypes` chooses among signatures that differ only in their outputs.
        """
        op = self._operator(op)
        tensors: list[Any] = list(inputs)
        for place, item in enumerate(inputs):
            if type(item) is np.ndarray:
                tensors[place] = Tensor(item)
            elif type(item) is not Tensor and item is not None:
                tensors = self._with_data(op, inputs)
                break
        function = self.ops.implementation(op.name)
        key = (
            op,
            function,
            *map(_signature, tensors),
            *attrs,
            *map(_frozen, (*attrs.values(), out_dtypes)),
        )
        prepared = self._prepared_calls.get(key)
        if prepared is None or not prepared.fits(tensors):
            prepared = prepare(op, self.chip, tensors, attrs, out_dtypes, compute=function is None)
            if len(self._prepared_calls) >= _MAX_PREPARED_CALLS:
                self._prepared_calls.clear()
            self._prepared_calls[key] = prepared
        try:
            if function:
                return run_implementation(function, prepared.call, prepared.completed(tensors))
            return prepared.run(tensors)
        except MemoryError:
            raise InputError(f"{op.name} ran out of memory; use smaller tensors") from None

    def infer(
        self, op: str | Operator, /, *inputs: Any, out_dtypes: Any = None, **attrs: Any
    ) -> Any:
        """The TensorSpecs of what `run` would return, without computing it.

        An input may be a tensor or just `(dtype, shape)`, with -1 for an unknown size and (-2,)
        for an unknown rank. Without `compute:`, the outputs' rank is unknown.
        """
        op = self._operator(op)
        described = read_inputs(op, self.chip, inputs)
        prepared = prepare(
            op, self.chip, described, attrs, out_dtypes, compute=op.compute is not None
        )
        return prepared.specs(described)

    def launch(self, project: StrPath, /, *inputs: Any, **attrs: Any) -> Any:
        """The same call as `run`, through a project's own tiling function and kernel.

        `op=` names the operator in a project that has several, and `timeout=` is in seconds.
        """
        report = self.profile(project, *inputs, **attrs)
        for warning in report.warnings:
            warnings.warn(str(warning), stacklevel=2)
        if report.faults:
            raise KernelError(f"the kernel in {project} faulted", report.faults)
        return report.outputs[0] if len(report.outputs) == 1 else report.outputs

    def profile(self, project: StrPath, /, *inputs: Any, **attrs: Any) -> "LaunchReport":
        """`launch`, with what the kernel did as well as its outputs. Faults raise nothing."""
        from opsmith.simulator.kernel.launch import launch_with_keywords

        options = self.kernel_options
        return launch_with_keywords(self.chip, self.ops, project, inputs, attrs, options)

    def _operator(self, op: str | Operator) -> Operator:
        if isinstance(op, str):
            return self.ops[op]
        if not isinstance(op, Operator):
            raise InputError(f"the first argument names the operator, but is a {type(op).__name__}")
        return op

    def _with_data(self, op: Operator, given: Sequence[Any]) -> list[Input]:
        inputs = read_inputs(op, self.chip, given)
        if any(isinstance(it, TensorSpec) for item in inputs for it in members(item)):
            raise InputError(f"{op.name} needs data to run; for shapes alone, use Device.infer")
        return inputs


def _signature(item: Any) -> Hashable:
    if type(item) is Tensor:
        return item.dtype, item.format, item.storage.shape, item.origin_shape, item.origin_format
    return item and tuple(map(_signature, item))


def _frozen(value: Any) -> Any:
    """An attribute as part of a key, which tells 1 from True and 0.0 from -0.0."""
    if value is None or type(value) is str:
        return value
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, int | float):
        return type(value), value, value == 0 and repr(value)
    try:
        hash(value)
    except TypeError:
        return object()  # equal to nothing, so the call is resolved afresh
    return type(value), value
