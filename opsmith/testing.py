"""The cases and comparisons of `opsmith test`, for your own pytest suite."""

import unittest
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from opsmith.registry.catalog.registry import Registry, load
from opsmith.registry.common.text import StrPath
from opsmith.registry.operator import Operator
from opsmith.simulator.kernel.options import kernel_options
from opsmith.simulator.tensors.tensor import as_tensor
from opsmith.simulator.testing.case import Case, Setup
from opsmith.simulator.testing.compare import chosen_tolerance, compare, usual_tolerance
from opsmith.simulator.testing.golden import from_golden
from opsmith.simulator.testing.plan import plan_file, plan_generated, plan_task
from opsmith.simulator.testing.report import failure_text
from opsmith.simulator.testing.runner import CaseRunner

__all__ = ["assert_close", "cases"]


class _Check:
    """One case. `str` gives its name."""

    def __init__(self, runner: CaseRunner, case: Case) -> None:
        self._runner, self._case = runner, case

    def __repr__(self) -> str:
        return str(self._case)

    def check(self) -> None:
        """Raise AssertionError with a shrunk case if it fails, or SkipTest if it cannot run."""
        __tracebackhide__ = True
        result = self._runner.run(self._case, shrinking=True)
        if result.status == "skipped":
            raise unittest.SkipTest(result.message)
        if result.status == "failed":
            raise AssertionError(failure_text(result))


def cases(
    op: str | Operator,
    ops: Registry | None = None,
    *,
    chip: str | None = None,
    golden: StrPath | Callable[..., Any] | None = None,
    kernel: StrPath | None = None,
    file: StrPath | None = None,
    task: StrPath | None = None,
    seed: int = 0,
    rtol: float | None = None,
    atol: float | None = None,
    auto_sync: bool | None = None,
    allow: Iterable[str] = (),
    vendor: Iterable[StrPath] = (),
    include_dirs: Iterable[StrPath] = (),
    defines: Mapping[str, object] | None = None,
) -> list[_Check]:
    """An operator's made cases, or those of a TTK `file` or a `task`. Each has `check()`.

    `golden` is a golden.py or a function of the same kind; without it the peer is `reference`.
    The options from `auto_sync` on are those of `Device`, and apply to `kernel`.
    """
    ops = load() if ops is None else ops
    setup = Setup(
        golden=golden if golden is None or callable(golden) else Path(golden).absolute(),
        kernel=None if kernel is None else Path(kernel).absolute(),
        task=None if task is None else Path(task).absolute(),
        seed=seed,
        rtol=rtol,
        atol=atol,
        kernel_options=kernel_options(auto_sync, allow, vendor, include_dirs, defines),
    )
    runner = CaseRunner(setup, ops)
    operators = [ops[op] if isinstance(op, str) else op]
    if setup.task:
        planned = plan_task(runner, operators, chip, setup.task)
    elif file:
        planned = plan_file(runner, operators, chip, Path(file))
    else:
        planned = plan_generated(runner, operators, chip)
    return [_Check(runner, case) for case in planned]


def assert_close(
    actual: Any, expected: Any, *, rtol: float | None = None, atol: float | None = None
) -> None:
    """Raise AssertionError unless the two agree within the tolerance of `actual`'s dtype."""
    __tracebackhide__ = True
    got = as_tensor(actual)
    want = from_golden(expected, got.dtype)
    if got.shape != want.shape:
        raise AssertionError(f"shape {list(got.shape)}, expected {list(want.shape)}")
    tolerance = chosen_tolerance(usual_tolerance(got.dtype), got.dtype, rtol, atol)
    if mismatch := compare(got, want, tolerance):
        raise AssertionError(mismatch.text)
