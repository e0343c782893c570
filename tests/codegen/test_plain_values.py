"""`run`, the generated kernel, shape inference and golden agree on random plain values.

Each seed is one operator of many formulas. $OPSMITH_FORMULAS sets how many there are in all.
"""

import os
import random
import runpy
from functools import cache
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np
import pytest
import yaml

import opsmith
from opsmith.registry.catalog.registry import Registry
from opsmith.registry.compute import check_operator
from support import codegen
from support.codegen import inference, needs_compiler
from support.lowering import declare, differences, lowered, wild
from support.plain_formulas import ATTRS, DTYPES, SHAPE, Formula, random_attrs, random_formula

CHIP = "ascend950"
DEVICE = opsmith.Device(CHIP)
BATCH, CALLS = 40, 3
SEEDS = range(int(os.environ.get("OPSMITH_FORMULAS", BATCH)) // BATCH)
PORTS = {f"x_{dtype}": dtype for dtype in DTYPES}
INPUTS = [wild(dtype, (96,), np.random.default_rng(0)) for dtype in DTYPES]


class Trial(NamedTuple):
    formula: Formula
    accepted: list  # attribute values that `run` takes
    refused: list


def operator(outputs, defaults):
    """An output y# for each (dtype, lines), with attributes of its own."""
    document = {
        "op": "Probe",
        "inputs": [{"name": name, "dtype": dtype} for name, dtype in PORTS.items()],
        "outputs": [{"name": f"y{at}", "dtype": it[0]} for at, it in enumerate(outputs)],
        "attrs": {
            name: {"type": ATTRS[name[0]], "default": value}
            for name, value in merged(defaults).items()
        },
        "compute": "\n".join(it[1].replace("#", str(at)) for at, it in enumerate(outputs)),
        "chips": [CHIP],
    }
    return codegen.declare(yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False))


def merged(attrs):
    return {f"{name}{at}": it[name] for at, it in enumerate(attrs) for name in it}


@cache
def has_instructions(form, dtype):
    op = operator([(dtype, f"y# = {form.format('a#')}")], [random_attrs(random.Random(0))])
    return not lowered(op, DEVICE.ops).stubbed


def random_trial(rng):
    """None for a formula that is ill-typed, or whose tensors the chip has no instruction for."""
    formula = random_formula(rng)
    op = operator([(formula.dtype, f"y# = {formula.tensor}")], [random_attrs(rng)])
    if check_operator(op) or not has_instructions(formula.form, formula.dtype):
        return None
    trial = Trial(formula, [], [])
    for attrs in (random_attrs(rng) for _ in range(5 * CALLS)):
        try:
            DEVICE.infer(op, *INPUTS, **merged([attrs]))
            trial.accepted.append(attrs)
        except (opsmith.InputError, opsmith.DefinitionError):
            trial.refused.append(attrs)
        if len(trial.accepted) == CALLS:
            return trial
    return None


@pytest.fixture(scope="module", params=SEEDS)
def trials(request):
    rng = random.Random(request.param)
    return list(islice(filter(None, map(random_trial, repeat(rng))), BATCH))


def first_values(trials):
    return [trial.accepted[0] for trial in trials]


def accepted_calls(trials):
    return [merged([trial.accepted[call] for trial in trials]) for call in range(CALLS)]


def refused_calls(trials):
    """Calls in which one formula has values that `run` refuses."""
    firsts = first_values(trials)
    return [
        (trial, merged([*firsts[:at], trial.refused[0], *firsts[at + 1 :]]))
        for at, trial in enumerate(trials)
        if trial.refused
    ]


def golden_of(project):
    return runpy.run_path(project / "tests/probe/golden.py")["probe_golden"]


def agree(got, want):
    """To the bit, except that numpy's `maximum` may take either zero."""
    are_zeros = (np.asarray(got) == 0) & (np.asarray(want) == 0)
    return got.dtype is want.dtype and not (differences(got, want) & ~are_zeros).any()


def described(trials, at, call):
    return f"{trials[at].formula.tensor} with {trials[at].accepted[call]}"


@needs_compiler
def test_the_kernel_and_the_golden_give_what_run_gives(tmp_path, trials):
    outputs = [(it.formula.dtype, f"y# = {it.formula.tensor}") for it in trials]
    op, project = operator(outputs, first_values(trials)), tmp_path / "project"
    device = opsmith.Device(CHIP, Registry([op]), auto_sync=False)
    opsmith.generate(op, project)
    golden = golden_of(project)
    wrong = []
    for call, attrs in enumerate(accepted_calls(trials)):
        expected = device.run(op, *INPUTS, **attrs)
        results = {
            "kernel": device.launch(project, *INPUTS, **attrs),
            "golden": map(opsmith.Tensor, golden(*map(np.asarray, INPUTS), **attrs)),
        }
        wrong += [
            f"the {source} differs for {described(trials, at, call)}"
            for source, outputs in results.items()
            for at, (got, want) in enumerate(zip(outputs, expected, strict=True))
            if not agree(got, want)
        ]
    assert not wrong, "\n".join(wrong)
    for trial, attrs in refused_calls(trials)[:CALLS]:
        with pytest.raises(opsmith.KernelError, match="tiling"):
            device.launch(project, *INPUTS, **attrs)
            pytest.fail(f"the kernel runs {trial.formula.tensor} with {trial.refused[0]}")


@needs_compiler
def test_the_kernel_and_the_golden_keep_large_and_fractional_numbers(tmp_path):
    cases = [
        ("float32", "x * floor(a)", np.float32(1e30)),
        ("float32", "x * 2 ** k", 8),
        ("float32", "x * 2 ** -k", 0.125),
        ("float32", "x * ((a - k) - (a - k))", 0),
        ("float32", "x * floor(b * 10)", 6),  # as a float32, 0.7 is a little less
        ("int64", "i * k ** 39", 3**39),
        ("int64", "i * -(k ** 40)", 2**64 - 3**40),
        ("int32", "round(int32(i) * 15, -1)", 20),
    ]
    attrs = {"a": 1e30, "b": 0.7, "k": 3}
    ports, outputs = {"x": "float32", "i": "int64"}, [case[:2] for case in cases]
    op, ops = declare(tmp_path, ports, outputs, [CHIP], "{a: float, b: float, k: int}")
    device, project = opsmith.Device(CHIP, ops), tmp_path / "project"
    opsmith.generate(op, project)
    inputs = np.float32([1]), np.int64([1])
    for results in (
        device.run(op, *inputs, **attrs),
        device.launch(project, *inputs, **attrs),
        golden_of(project)(*inputs, **attrs),
    ):
        assert [np.asarray(it).item() for it in results] == [case[2] for case in cases]


@needs_compiler
def test_shape_inference_gives_what_run_gives(tmp_path, trials):
    outputs = [("int8", f"v# = {it.formula.plain}\ny# = {SHAPE}") for it in trials]
    op = operator(outputs, first_values(trials))
    opsmith.generate(op, tmp_path / "project", layout="in-tree")
    infer = inference(tmp_path / "project")
    ports = [[(it.shape, it.dtype.code, [])] for it in INPUTS]
    calls = accepted_calls(trials)
    results = infer([(op, ports, attrs, [1] * BATCH) for attrs in calls])
    for call, (attrs, outputs) in enumerate(zip(calls, results, strict=True)):
        for at, spec in enumerate(DEVICE.infer(op, *INPUTS, **attrs)):
            assert tuple(outputs[at][1:]) == spec.shape, described(trials, at, call)
    for trial, attrs in refused_calls(trials):
        assert infer([(op, ports, attrs, [1] * BATCH)]) == [None], (trial.formula, trial.refused[0])
