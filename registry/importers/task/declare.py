"""A task as an operator. A task has no rows, so they are read from its cases."""

from collections.abc import Sequence
from dataclasses import replace

from opsmith.registry.datatypes.dtypes import DTYPES, DType, find_dtype
from opsmith.registry.importers.task.cases import TaskCase, TaskInput
from opsmith.registry.importers.task.proto import Task, TaskOutput
from opsmith.registry.model.definition import Attr, ChipConfig, Slot
from opsmith.registry.operator import Operator

TASK_CHIPS = ("ascend910b", "ascend950")  # those that cann-bench has timings for

_Partial = tuple[DType | None, ...]  # None for an absent input


def task_operator(task: Task, chips: Sequence[str]) -> Operator:
    seen = [_case_dtypes(task, case) for case in task.cases]
    rows: list[_Partial] = []
    for dtypes in sorted(dict.fromkeys(seen), key=lambda row: row.count(None)):
        if not any(_covers(row, dtypes) for row in rows):
            rows.append(dtypes)
    signatures = tuple(
        tuple(
            Slot(dtype or _absent_dtype(task, place, row, seen)) for place, dtype in enumerate(row)
        )
        for row in rows
    )
    outputs = tuple(output.port for output in task.outputs)
    return Operator(
        task.name,
        task.inputs,
        outputs,
        tuple(_selecting(task, attr) for attr in task.attrs),
        signatures,
        tuple(ChipConfig(chip, task.inputs, outputs, signatures) for chip in sorted(set(chips))),
        location=task.location,
    )


def _dtype(given: TaskInput) -> DType | None:
    first = next(iter(given), None) if isinstance(given, list) else given
    return first.dtype if first else None


def _case_dtypes(task: Task, case: TaskCase) -> _Partial:
    """An output has the dtype that an attribute names, or else the first input's that it lists."""
    inputs = [_dtype(given) for given in case.inputs]
    named = [find_dtype(value) for value in case.attrs.values() if isinstance(value, str)]

    def output_dtype(output: TaskOutput) -> DType:
        offered = output.dtypes or tuple(filter(None, inputs)) or (DTYPES["float32"],)
        return next((it for it in (*named, *inputs) if it and it in offered), offered[0])

    return *inputs, *map(output_dtype, task.outputs)


def _covers(row: _Partial, other: _Partial) -> bool:
    return all(theirs in (None, ours) for ours, theirs in zip(row, other, strict=True))


def _absent_dtype(task: Task, place: int, row: _Partial, seen: Sequence[_Partial]) -> DType:
    """What other cases give that port, those with the same first input before the rest."""
    alike = sorted(seen, key=lambda other: other[0] is not row[0])
    candidates = [*(other[place] for other in alike), *task.input_dtypes[place], *row]
    return next(filter(None, candidates))


def _selecting(task: Task, attr: Attr) -> Attr:
    """A text attribute whose values are an output's dtypes selects among the rows."""
    values = dict.fromkeys(str(it) for case in task.cases if (it := case.attrs.get(attr.name)))
    selects = tuple((value, dtype) for value in values if (dtype := find_dtype(value)))
    if attr.type != "str" or not selects:
        return attr
    outputs = [it for it in task.outputs if all(dtype in it.dtypes for _, dtype in selects)]
    if not outputs or len(outputs[0].dtypes) < 2:
        return attr
    return replace(attr, of=(outputs[0].port.name,), selects=selects)
