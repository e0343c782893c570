"""A task's cases for one operator, and their inputs."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.registry.importers.task.cases import TaskCase, TaskInput, TaskTensor
from opsmith.registry.importers.task.proto import Task
from opsmith.registry.model.attr_values import as_stored, typed_value
from opsmith.registry.operator import Operator
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.testing.case import Case, CaseTensor, InputSpec, map_tensors
from opsmith.simulator.testing.data import case_seed, make_tensor

_INFINITE_SHARE = 20  # one element in this many, at each end


def task_case(task: Task, given: TaskCase, op: Operator, chip: str) -> Case:
    """Inputs go by position, and attributes by name. One that cannot run says why in `error`."""
    inputs = list(map(_spec, given.inputs))
    while inputs and inputs[-1] is None:
        inputs.pop()
    source = f"{given.location.file}:{given.location.line}"
    case = Case(given.name, op, chip, tuple(inputs), source=source)
    known = {attr.name for attr in op.attrs}
    try:
        for attr in (it for it in task.attrs if it.name not in known):
            value = given.attrs.get(attr.name)
            if value is not None and as_stored(_typed(attr.type, value)) != attr.default:
                raise InputError(f"{op.name} has no attribute '{attr.name}'; add it under attrs:")
        return with_attrs(case, given.attrs)
    except InputError as error:
        return replace(case, error=f"{source}: {error}")


def with_attrs(case: Case, values: Mapping[str, Any]) -> Case:
    """The golden gets them as the task wrote them, and the operator in its own types."""
    attrs = {
        attr.name: _typed(attr.type, values[attr.name])
        for attr in case.op.attrs
        if values.get(attr.name) is not None
    }
    return replace(case, attrs=attrs, extra_attrs=values)


def _typed(type_name: str, value: Any) -> Any:
    return typed_value(type_name, str(value) if type_name == "str" else value, from_text=True)


def _spec(given: TaskInput) -> InputSpec:
    def one(tensor: TaskTensor) -> CaseTensor:
        return CaseTensor(tensor.dtype, tensor.shape, low=tensor.low, high=tensor.high)

    return tuple(map(one, given)) if isinstance(given, list) else given and one(given)


def task_inputs(case: Case, seed: int) -> list[Any]:
    random = np.random.default_rng(case_seed(case, seed))
    return map_tensors(lambda spec: _values(spec, random), case.inputs)


def _values(spec: CaseTensor, random: np.random.Generator) -> Tensor:
    """A range of NaN makes half of the elements NaN. An infinite one makes both ends infinite."""
    if not spec.dtype.is_float or (math.isfinite(spec.low) and math.isfinite(spec.high)):
        return make_tensor(spec, random)
    values = random.uniform(-1, 1, math.prod(spec.shape))
    if math.isnan(spec.low) and math.isnan(spec.high):
        values[random.random(values.size) < 0.5] = math.nan
    elif spec.low == -math.inf or spec.high == math.inf:
        count = max(values.size // _INFINITE_SHARE, 1)
        values[:count], values[-count:] = -math.inf, math.inf
    return convert(values.reshape(spec.shape), spec.dtype)
