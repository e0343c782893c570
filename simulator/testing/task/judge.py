"""One task as the source of a case's inputs and of its verdict."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import Error
from opsmith.registry.importers.task.proto import IndexRule, TaskOutput, read_task
from opsmith.registry.operator import Operator
from opsmith.simulator.evaluate.call import prepare
from opsmith.simulator.evaluate.inputs import TensorSpec
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import plain_values
from opsmith.simulator.testing.case import Case, Setup, Skip, each_tensor, map_tensors
from opsmith.simulator.testing.compare import Mismatch, chosen_tolerance, compare, usual_tolerance
from opsmith.simulator.testing.task.accuracy import inaccuracy, misplaced_indices
from opsmith.simulator.testing.task.cases import task_inputs
from opsmith.simulator.testing.task.fit import fitted
from opsmith.simulator.testing.task.golden import TaskGolden

_WORKING_ROOM = 8  # a value inside the formula may be this many times the cap


class TaskJudge:
    def __init__(self, folder: Path, setup: Setup) -> None:
        self._task, self._setup = read_task(folder), setup
        self._golden = TaskGolden(self._task)

    def fit(self, case: Case, meaning: Operator | None, chip: Chip) -> Case:
        """The case within --max-elements. Both the golden and the formula must accept a cut."""
        cap = self._setup.max_elements
        op = meaning if meaning and meaning.compute else None
        outputs, working = _formula_sizes(op, chip, case)
        if op and max(_input_size(case), outputs, working) <= cap:
            return case
        failing_lines, _ = self._golden.dry_run(case)

        def measure(smaller: Case, *, with_working: bool = True) -> int | None:
            try:
                outputs, working = _formula_sizes(op, chip, smaller)
            except Error:
                return None
            lines, results = self._golden.dry_run(smaller)
            if lines not in ([], failing_lines) or (op and not outputs):
                return None
            return max(_input_size(smaller), outputs or results, working if with_working else 0)

        case = fitted(case, cap, measure)
        if (size := measure(case, with_working=False) or _input_size(case)) > cap:
            raise Skip(f"it shrinks no further than {size:,} elements; raise --max-elements")
        return case

    def inputs(self, case: Case) -> Sequence[Any]:
        return self._golden.repaired(case, task_inputs(case, self._setup.seed))

    def mismatch(self, case: Case, inputs: Sequence[Any], actual: Sequence[Any]) -> Mismatch | None:
        outputs = self._task.outputs
        if len(actual) != len(outputs):
            return Mismatch(f"{len(actual)} outputs, but the task has {len(outputs)}")
        truths = self._golden.truth(case, inputs)
        natives = cache(lambda: self._golden.native(case, inputs))
        results = self._golden.normalised(case, actual)
        for place, (output, result) in enumerate(zip(outputs, results, strict=False)):
            gots, wants = (list(each_tensor(it)) for it in ([result], truths[place : place + 1]))
            found = None
            if len(gots) != len(wants) and (wants or output.port.kind != "optional"):
                found = Mismatch(f"{len(gots)} tensors, expected {len(wants)}")
            for member, (got, want) in enumerate(zip(gots, wants, strict=False)):
                found = found or self._value_mismatch(output, got, want, natives, (place, member))
            if output.index_rule and not found:
                found = self._index_mismatch(output.index_rule, case, inputs, actual, place)
            if found:
                return found.of_output(output.port.name)
        return None

    def _value_mismatch(
        self,
        output: TaskOutput,
        got: Tensor,
        want: Tensor,
        natives: Callable[[], list[Any]],
        at: tuple[int, int],
    ) -> Mismatch | None:
        if got.shape != want.shape:
            return Mismatch(f"shape {list(got.shape)}, expected {list(want.shape)}")
        if output.dtypes and got.dtype not in output.dtypes:
            return Mismatch(f"{got.dtype}, but the task lists {', '.join(map(str, output.dtypes))}")
        if not output.is_compared:
            return None
        truth = convert(want, got.dtype)
        rtol, atol = self._setup.rtol, self._setup.atol
        if rtol is not None or atol is not None:
            return compare(
                got, truth, chosen_tolerance(usual_tolerance(got.dtype), got.dtype, rtol, atol)
            )

        def native() -> Tensor | None:
            members: list[Tensor] = list(each_tensor(natives()[at[0] : at[0] + 1]))
            return members[at[1]] if at[1] < len(members) else None

        return inaccuracy(got, truth, self._task.thresholds.get(got.dtype), native)

    def _index_mismatch(
        self, rule: IndexRule, case: Case, inputs: Sequence[Any], actual: Sequence[Any], place: int
    ) -> Mismatch | None:
        task = self._task
        sources = dict(zip((port.name for port in task.inputs), inputs, strict=False))
        results = dict(zip((it.port.name for it in task.outputs), actual, strict=True))
        attrs = {attr.name: attr.default for attr in task.attrs} | dict(case.extra_attrs)
        source, axis = sources.get(rule.input), attrs.get(rule.dim_attr)
        if source is None or not isinstance(axis, int):
            raise Skip(f"{task.location.file}: index_gather names no input or no attribute")
        if rule.value_output in results:
            values = plain_values(results[rule.value_output])
        else:
            reduce = np.min if rule.value_reduce == "amin" else np.max
            values = reduce(plain_values(source), axis, keepdims=True)
        return misplaced_indices(actual[place], source, values, axis)


def _input_size(case: Case) -> int:
    return sum(math.prod(spec.shape) for spec in each_tensor(case.inputs))


def _formula_sizes(op: Operator | None, chip: Chip, case: Case) -> tuple[int, int]:
    """The elements of the outputs, and what the largest value on the way counts as."""
    if op is None:
        return 0, 0
    inputs = map_tensors(lambda spec: TensorSpec(spec.dtype, spec.shape), case.inputs)
    program = prepare(op, chip, inputs, case.attrs).program
    sizes = {node: abs(math.prod(node.shape or ())) for node in program.nodes}
    outputs = sum(sizes[node] for node in each_tensor(program.outputs))
    return outputs, max(sizes.values(), default=0) // _WORKING_ROOM
