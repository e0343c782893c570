"""A task's golden.py: the function of its schema, and the optional ones around it."""

import inspect
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from opsmith.registry.importers.task.proto import Task
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.torch_tensors import import_torch, to_torch
from opsmith.simulator.testing.case import Case, CaseTensor, each_tensor, map_tensors
from opsmith.simulator.testing.golden import Function, GoldenFailure, golden_names, users_code


class TaskGolden:
    def __init__(self, task: Task) -> None:
        self._task, self._path = task, task.folder / "golden.py"
        self._torch = import_torch()
        self._names = golden_names(self._path)
        if not callable(self._names.get(task.function)):
            raise GoldenFailure(f"{self._path}: has no function '{task.function}'; add it")
        self._function: Function = self._names[task.function]

    def repaired(self, case: Case, inputs: Sequence[Any]) -> Sequence[Any]:
        """The inputs as `get_input` remakes them."""
        if "get_input" not in self._names:
            return inputs
        with users_code(self._path):
            self._torch.manual_seed(0)
            values = self._call(self._names["get_input"], case, map_tensors(to_torch, inputs))
            remade = map_tensors(Tensor, values)
        while remade and remade[-1] is None:
            remade.pop()
        return remade

    def truth(self, case: Case, inputs: Sequence[Any]) -> list[Any]:
        """The outputs, from inputs in float64."""

        def widened(tensor: Tensor) -> Any:
            return to_torch(tensor).double() if tensor.dtype.is_float else to_torch(tensor)

        return self._outputs("oracle", case, map_tensors(widened, inputs))

    def native(self, case: Case, inputs: Sequence[Any]) -> list[Any]:
        """The outputs in the case's own dtypes, or none if torch cannot compute in those."""
        with suppress(GoldenFailure):
            return self._outputs("bench", case, map_tensors(to_torch, inputs))
        return []

    def normalised(self, case: Case, outputs: Sequence[Any]) -> list[Any]:
        """The outputs as `get_output` remakes them for comparing."""
        if "get_output" not in self._names:
            return list(outputs)
        names = [output.port.name for output in self._task.outputs]
        with users_code(self._path):
            given = _by_name(names, map_tensors(to_torch, outputs))
            values = _call_with(self._names["get_output"], {**case.extra_attrs, **given})
            return map_tensors(Tensor, values)

    def dry_run(self, case: Case) -> tuple[list[int], int]:
        """With no data: the lines at which the functions fail, and the size of the outputs.

        A golden that reads values always fails here, but at the same line for any valid shapes.
        """

        def empty(spec: CaseTensor) -> Any:
            dtype = to_torch(Tensor.from_bytes(b"", spec.dtype, (0,))).dtype
            return self._torch.empty(spec.shape, dtype=dtype, device="meta")

        inputs, lines, size = map_tensors(empty, case.inputs), [], 0
        for function in filter(None, (self._names.get("get_input"), self._function)):
            with users_code(self._path), self._torch.device("meta"):
                try:
                    size = sum(it.numel() for it in each_tensor(self._call(function, case, inputs)))
                except Exception as error:
                    frames = traceback.extract_tb(error.__traceback__)
                    lines += [it.lineno or 0 for it in frames if it.filename == str(self._path)]
                    size = 0
        return lines, size

    def _outputs(self, variant: str, case: Case, inputs: Sequence[Any]) -> list[Any]:
        function = self._names.get(f"{self._task.function}_{variant}", self._function)
        with users_code(self._path), self._torch.no_grad():
            values = self._call(function, case, inputs)
            is_one_list = [it.port.kind for it in self._task.outputs] == ["dynamic"]
            outputs = map_tensors(Tensor, [values] if is_one_list else values)
        return self.normalised(case, outputs)

    def _call(self, function: Function, case: Case, inputs: Sequence[Any]) -> list[Any]:
        given = _by_name([port.name for port in self._task.inputs], inputs)
        return _call_with(function, {**case.extra_attrs, **given})


def _by_name(names: Sequence[str], values: Sequence[Any]) -> dict[str, Any]:
    listed = [list(value) if isinstance(value, tuple) else value for value in values]
    return dict.fromkeys(names) | dict(zip(names, listed, strict=False))


def _call_with(function: Function, arguments: Mapping[str, Any]) -> list[Any]:
    parameters = inspect.signature(function).parameters
    takes_any = any(it.kind is it.VAR_KEYWORD for it in parameters.values())
    result = function(
        **{key: it for key, it in arguments.items() if takes_any or key in parameters}
    )
    return list(result) if isinstance(result, list | tuple) else [result]
