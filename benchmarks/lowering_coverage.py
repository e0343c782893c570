"""Runs the generated kernel of every lowered library row, and compares it with `Device.run`.

Each row costs a g++ build, so a full run takes a while. It keeps its results in a log and goes on
from there: a row is run again only if it failed or its generated code has changed.
"""

import argparse
import hashlib
import itertools
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

import opsmith
from opsmith.registry.model.definition import snake_case
from opsmith.simulator.kernel.launch import launch
from opsmith.simulator.testing.case import Setup
from opsmith.simulator.testing.data import make_inputs
from opsmith.simulator.testing.generated_cases import generated_cases
from opsmith.simulator.testing.runner import CaseRunner

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.lowering import problems, reasons, wild

KINDS = ("typical", "one", "rows", "cores_plus_1", "tile_plus_1", "broadcast", "no_optionals")
BOUNDED = ("Acosh", "Asinh", "Atanh", "Expm1", "Log1p")  # docs/instruction-selection.md
SUMMING = ("Reduction rows", "Stencil<", "Multiply<", "Attention<")  # in another order than run
REFUSALS = ("this chip rounds to",)


def row_cases(device, op):
    """The cases of `opsmith test` for each row: some sizes, broadcasts and attribute values."""

    runner = CaseRunner(Setup(), device.ops)

    def probe(case):
        return runner.probe(case) if is_wanted(case) else case

    def is_wanted(case):
        kind = case.name.partition("/")[2]
        return not case.skip and (kind.startswith(KINDS) or "=" in kind)

    cases = filter(is_wanted, generated_cases(op, device.chip, device.chip.family, probe))
    by_row = itertools.groupby(cases, key=lambda case: case.name.partition("/")[0])
    return {row: list(group) for row, group in by_row}


def run_row(device, project, op, cases, reduces):
    """What went wrong, and how many launches ran. Elementwise rows get edge values too."""
    random, found, ran = np.random.default_rng(0), [], 0
    for case in cases:
        inputs = make_inputs(case, 0)
        if not reduces and not case.name.endswith("typical"):
            inputs = [it if it is None else wild(it.dtype, it.shape, random) for it in inputs]
        options = {"exact": not (reduces or op.name in BOUNDED), "out_dtypes": case.out_dtypes}
        try:
            wrong = problems(device, project, op, inputs, case.attrs, **options)
        except opsmith.Error as error:
            if any(refusal in str(error) for refusal in REFUSALS):
                continue
            wrong = [str(error)]
        ran += 1
        found += [f"{case.name}: {problem}" for problem in wrong]
    return found if ran else ["no case ran"], ran


def digest(project):
    files = sorted(
        path for part in ("op_host", "op_kernel") for path in (project / part).glob("*.*")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]


def run_operator(device, op, project, passed, log, choose_rows):
    """A count of the operator's rows by outcome."""
    chip = device.chip.family
    stubbed = reasons(op, device.ops, chip)
    rows = [row for row in dict.fromkeys(op.chip(chip).signatures) if row not in stubbed]
    counts = Counter(stubbed=len(stubbed))
    if not rows:
        return counts
    opsmith.generate(op, project)
    stages = (project / "op_kernel" / f"{project.name}.h").read_text()
    reduces = any(skeleton in stages for skeleton in SUMMING)
    version, cases = digest(project), None
    for name in choose_rows([",".join(map(str, row)) for row in rows]):
        key = [op.name, chip, name, version]
        if key not in passed:
            cases = cases or row_cases(device, op)
            found, ran = run_row(device, project, op, cases.get(name, ()), reduces)
            print(
                json.dumps({"key": key, "launches": ran, "problems": found}), file=log, flush=True
            )
            if found:
                print(f"  {op.name} on {chip}, {found[0]}", flush=True)
                counts["failed"] += 1
                continue
        counts["passed"] += 1
    return counts


def run_huge(project):
    """A kernel over more than 2^31 elements, so that any 32-bit offset would show."""
    ops, random = opsmith.load(), np.random.default_rng(0)
    opsmith.generate(ops["Maximum"], project)
    shape = (33_001, 65_603)
    x1 = np.resize(random.integers(-128, 128, 1_000_003, np.int8), shape)
    x2 = random.integers(-128, 128, shape[1], np.int8)
    run = launch(
        opsmith.Device("ascend950").chip,
        opsmith.Device("ascend950").ops,
        project,
        [x1, x2],
        {},
        timeout=3600,
    )
    is_right = not run.faults and np.array_equal(run.outputs[0], np.maximum(x1, x2, out=x1))
    print(f"Maximum of {x1.size:,} int8 elements: {'right' if is_right else run.faults or 'wrong'}")
    return 0 if is_right else 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operators", nargs="*", help="default: the whole library")
    parser.add_argument("--chip", action="append", help="default: ascend950 and ascend910b")
    parser.add_argument("--rows", default="", help="only rows whose dtypes contain this text")
    parser.add_argument("--most-rows", type=int, help="of each operator")
    parser.add_argument(
        "--work", type=Path, default=Path(tempfile.gettempdir(), "opsmith-lowering")
    )
    parser.add_argument("--huge", action="store_true", help="run one kernel past 2^31 elements")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    if options.huge:
        return run_huge(options.work / "maximum")
    ops, failed = opsmith.load(), 0

    def choose_rows(names):
        return [name for name in names if options.rows in name][: options.most_rows]

    with (options.work / "log.jsonl").open("a+") as log:
        log.seek(0)
        passed = [it["key"] for it in map(json.loads, log) if not it["problems"]]
        for chip in options.chip or ("ascend950", "ascend910b"):
            device, total, clean = opsmith.Device(chip, ops, auto_sync=False), Counter(), 0
            for op in (ops[name] for name in options.operators or ops if ops[name].chip(chip)):
                project = options.work / snake_case(op.name)
                counts = run_operator(device, op, project, passed, log, choose_rows)
                print(f"{op.name} on {chip}: {dict(+counts)}", flush=True)
                total += counts
                clean += bool(counts["passed"] and not counts["failed"])
            print(f"{chip}: {clean} operators pass every lowered row; rows: {dict(total)}")
            failed += total["failed"]
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
