"""Which cases a run has."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.importers.task.proto import read_task
from opsmith.registry.operator import Operator
from opsmith.simulator.testing.case import Case, folded_name
from opsmith.simulator.testing.generated_cases import generated_cases
from opsmith.simulator.testing.runner import NO_MEANING, CaseRunner
from opsmith.simulator.testing.task.cases import task_case
from opsmith.simulator.testing.ttk_cases import names_operator, ttk_case
from opsmith.simulator.testing.ttk_file import read_rows

ALL_CHIPS = "all"


def plan_generated(
    runner: CaseRunner, operators: Sequence[Operator], chip: str | None, names: Collection[str] = ()
) -> Iterator[Case]:
    """Cases for every row, on the chip or on all that each operator has."""
    for op in operators:
        for name in runner.ops.simulated_chips(op) if chip in (None, ALL_CHIPS) else [str(chip)]:
            target = runner.device(name).chip
            if len(operators) > 1 and not (target.is_reference or op.chip(target.family)):
                continue
            if (meaning := runner.meaning(op)) or runner.setup.kernel:
                yield from generated_cases(
                    op, target, name, runner.probe, names, meaning, runner.refusal
                )
            else:
                yield Case("all", op, name, skip=NO_MEANING)


def plan_file(
    runner: CaseRunner, operators: Sequence[Operator] | None, chip: str | None, path: Path
) -> Iterator[Case]:
    """A case for each row of a TTK file. Without operators, each row names its own."""
    rows = read_rows(path)
    is_for_one = len({row.text("op_name").lower() for row in rows}) == 1
    seen: Counter[str] = Counter()
    for row in rows:
        if operators is None:
            if not row.text("op_name"):
                raise InputError(f"{row.source}: this row has no op_name; fill it in, or remove it")
            names = [name for name in runner.ops if names_operator(row, name)]
            if not names:
                raise UnsupportedError(
                    f"{row.source}: the operator '{row.text('op_name')}' is not in this registry; "
                    "add its YAML with --ops"
                )
            chosen = [runner.ops[names[0]]]
        elif is_for_one and len(operators) == 1:  # another operator's cases may serve this one
            chosen = list(operators)
        else:
            chosen = [op for op in operators if names_operator(row, op.name)]
        for op in chosen:
            chips = runner.ops.simulated_chips(op)
            for name in chips if chip == ALL_CHIPS else [chip or chips[0]]:
                case = ttk_case(row, op, runner.device(name).chip, name)
                seen[str(case)] += 1
                repeat = seen[str(case)]
                yield case if repeat == 1 else replace(case, name=f"{case.name}#{repeat}")
    if not seen:
        raise InputError(f"{path}: has no case{' for this operator' if rows else ''}; add a row")


def plan_task(
    runner: CaseRunner, operators: Sequence[Operator] | None, chip: str | None, folder: Path
) -> Iterator[Case]:
    """A task's cases. Among several operators, or with none, the task's name chooses."""
    task = read_task(folder)
    if not (folder / "golden.py").is_file():
        raise InputError(f"{folder}: has no golden.py; give the whole folder of a task")
    if find_spec("torch") is None:
        raise UnsupportedError("a task's golden needs PyTorch; install opsmith's 'torch' extra")
    if operators is None or len(operators) > 1:
        known = operators or runner.ops.user_definitions()
        operators = [op for op in known if folded_name(op.name) == folded_name(task.name)]
    if not operators:
        raise InputError(
            f"no operator here is named {task.name}; give its YAML, which `opsmith import` starts"
        )
    chips = runner.ops.simulated_chips(operators[0])
    for name in chips if chip == ALL_CHIPS else [chip or chips[0]]:
        yield from (task_case(task, given, operators[0], name) for given in task.cases)
