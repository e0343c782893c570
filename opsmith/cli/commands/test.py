import dataclasses
import json
import math
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from opsmith.cli import options
from opsmith.cli.build_options import with_kernel_options
from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError, suggestion
from opsmith.registry.common.files import refuse_inputs, write_atomic
from opsmith.simulator.testing import report
from opsmith.simulator.testing.case import Case, Result, Setup
from opsmith.simulator.testing.plan import plan_file, plan_generated, plan_task
from opsmith.simulator.testing.runner import CaseRunner
from opsmith.simulator.testing.workers import DaskWorkers, Finished, LocalWorkers

_SHRUNK_FOR_EACH_OPERATOR = 2
_TOLERANCE = click.FloatRange(0)
_SETTINGS = ("overflow", "timeout", "seed", "strict", "rtol", "atol", "max_elements")
_FILE = click.Path(path_type=Path)


@click.command("test")
@click.argument("op", required=False, shell_complete=options.complete_operator)
@click.option(
    "--chip",
    shell_complete=options.complete_chip,
    help="A chip, or 'all'. Default: all that OP declares; with --cases or --task, the newest.",
)
@click.option("--cases", type=_FILE, help="A TTK csv to run in place of made cases.")
@click.option("--golden", type=_FILE, help="A golden.py to run and compare with.")
@click.option("--task", type=_FILE, help="A cann-bench task: its cases, golden and accuracy rule.")
@options.kernel_option
@with_kernel_options
@click.option("--case", "case_names", multiple=True, help="Only the case of this name. May repeat.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@click.option("--rtol", type=_TOLERANCE, help="The relative tolerance of floats.")
@click.option("--atol", type=_TOLERANCE, help="The absolute tolerance of floats and integers.")
@click.option("--strict", is_flag=True, help="Fail on a chip's documented differences too.")
@click.option(
    "--max-elements",
    type=click.IntRange(1),
    default=limits.CASE_ELEMENTS,
    show_default=True,
    help="Skip a case whose inputs, or outputs, are larger. A task's case is shrunk.",
)
@click.option(
    "-j", "--jobs", type=click.IntRange(1, 256), default=1, help="Local processes to use."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@options.timeout_option
@click.option("--junit", type=_FILE, help="Also write JUnit XML to this file.")
@options.json_option
@options.overflow_option
@options.ops_option
@options.plugin_option
def command(op: str | None, chip: str | None, cases: Path | None, **given: Any) -> None:
    """Test operators against a golden, or else against reference.

    OP is a name, a YAML file or a folder. Without it: the operators of --cases, of --kernel or of
    --ops, or else every built-in.
    """
    kernel, golden, paths = given["kernel"], given["golden"], given["ops_paths"]
    for key in ("rtol", "atol"):
        if given[key] is not None and not math.isfinite(given[key]):
            raise click.UsageError(f"--{key} is {given[key]}; give a finite number")
    task = given["task"]
    if task and (cases or golden):
        raise click.UsageError("--task has its own cases and golden; drop --cases and --golden")
    if golden and not golden.is_file():
        raise InputError(f"{golden}: no such golden file; check the path")
    if op or kernel:
        ops, operators = options.select_for_kernel(
            op, kernel, given["kernel_options"], paths, given["plugins"]
        )
        if op and options.is_folder_of_operators(op, ops):
            paths = (*paths, Path(op))
    else:
        ops = options.load_registry(paths, given["plugins"])
        operators = ops.user_definitions() or ops.definitions()
    sources = options.named_inputs(chip, task, cases, golden, kernel, *paths, *given["plugins"])
    sources += options.named_inputs(*(it.location.file for it in operators if it.location))
    sources += golden.parent.glob("*.py") if golden else ()  # a golden imports its neighbours
    refuse_inputs([given["junit"]], sources)
    setup = Setup(
        tuple(path.absolute() for path in paths),
        tuple(path.absolute() for path in given["plugins"]),
        golden and golden.absolute(),
        kernel and kernel.absolute(),
        task=task and task.absolute(),
        **{key: given[key] for key in _SETTINGS},
        kernel_options=given["kernel_options"],
    )
    runner = CaseRunner(setup, ops)
    if task:
        planned = plan_task(runner, operators if op or kernel else None, chip, task)
    elif cases:
        planned = plan_file(runner, operators if op or kernel else None, chip, cases)
    else:
        planned = plan_generated(runner, operators, chip, given["case_names"])
    chosen = _chosen(planned, given["case_names"])
    results = _run(runner, chosen, given["jobs"], given["scheduler"])
    results = [
        dataclasses.replace(result, command=_repeat(op, cases, given, result))
        if result.status == "failed"
        else result
        for result in results
    ]
    if given["as_json"]:
        click.echo(json.dumps(report.as_json(results, setup.seed), indent=1))
    else:
        click.echo("\n".join(report.as_text(results)))
    if given["junit"]:
        write_atomic(given["junit"], report.as_junit(results))
    if not report.succeeded(results):
        raise click.exceptions.Exit(1)


def _chosen(planned: Iterable[Case], names: Sequence[str]) -> list[Case]:
    cases = list(planned)
    known = {case.name for case in cases}
    for name in names:
        if name not in known:
            raise InputError(f"there is no case '{name}'{suggestion(name, sorted(known))}")
    return [case for case in cases if not names or case.name in names]


def _run(
    runner: CaseRunner, cases: Sequence[Case], jobs: int, scheduler: str | None
) -> list[Result]:
    """Every case, then the first failure of the first causes again, to shrink it."""

    def here(cases: Sequence[Case], *, shrinking: bool) -> Finished:
        return enumerate(runner.run(case, shrinking=shrinking) for case in cases)

    with ExitStack() as stack:
        run: Callable[..., Finished] = here
        # A user's Python can crash or hang, so its cases run in another process.
        setup = runner.setup
        if scheduler or jobs > 1 or setup.golden or setup.task or setup.plugins:
            workers = DaskWorkers(setup, scheduler) if scheduler else LocalWorkers(setup, jobs)
            stack.callback(workers.close)
            run = workers.run
        finished = dict(options.progress(run(cases, shrinking=False), len(cases), "testing"))
        results = [finished[place] for place in range(len(cases))]
        seen: Counter[str] = Counter()
        places = []
        for place, *_ in report.by_cause(results):
            if results[place].compared_with and not setup.task:
                seen[results[place].op] += 1
                if seen[results[place].op] <= _SHRUNK_FOR_EACH_OPERATOR:
                    places.append(place)
        for index, shrunk in run([cases[place] for place in places], shrinking=True):
            if shrunk.smallest:
                results[places[index]] = shrunk
    return results


def _repeat(op: str | None, cases: Path | None, given: dict[str, Any], result: Result) -> str:
    words = ["opsmith", "test", op or result.op, "--chip", result.chip, f"--case={result.name}"]
    values = [
        ("--cases", cases),
        *((f"--{key}", given[key]) for key in ("task", "golden", "kernel", "overflow", "seed")),
    ]
    values += [("--ops", path) for path in given["ops_paths"]]
    values += [("--plugin", path) for path in given["plugins"]]
    if given["max_elements"] != limits.CASE_ELEMENTS:
        values.append(("--max-elements", given["max_elements"]))
    words += [str(word) for pair in values if pair[1] for word in pair]
    words += given["kernel_options"].command_line()
    words += [f"--{key}={given[key]}" for key in ("rtol", "atol") if given[key] is not None]
    if given["strict"]:
        words.append("--strict")
    return shlex.join(words)
