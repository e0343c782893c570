"""No false pass and no false alarm, and inputs that an operator is defined for."""

import dataclasses
import json

import numpy as np
import pytest

import opsmith
from opsmith.simulator.testing.case import Setup
from opsmith.simulator.testing.plan import plan_generated
from opsmith.simulator.testing.runner import CaseRunner
from support.codegen import declare


def operator(compute, inputs="x: float32", output="float32", attrs="{}"):
    ports = ", ".join(f"{{name: {it.replace(':', ', dtype:')}}}" for it in inputs.split(", "))
    meaning = f"compute: {json.dumps(compute)}" if compute else ""
    return (
        f"op: T\ninputs: [{ports}]\noutputs: [{{name: y, dtype: {output}}}]\nattrs: {attrs}\n"
        f"{meaning}\nchips: [ascend910b]\n"
    )


def outcomes(text, golden, **options):
    """The message of each failed case, by kind, and how many passed."""
    failed, passed = {}, 0
    for case in opsmith.testing.cases(declare(text), golden=golden, **options):
        result = case._runner.run(case._case)
        assert result.status != "skipped", result.message
        passed += result.status == "passed"
        if result.status == "failed":
            failed[result.name.partition("/")[2]] = result.message
    return failed, passed


def softmax(x):
    powers = np.exp(x.astype("f4") - x.max(-1, keepdims=True, initial=-np.inf))
    return powers / powers.sum(-1, keepdims=True)


@pytest.mark.parametrize(
    ("long_rows", "fails"),
    [
        ("softmax(x)", False),
        ("x * 0", True),
        ("softmax(x) * 1.05", True),
        ("where(arange(x.shape[-1]) < x.shape[-1] - 8, softmax(x), 0)", True),
    ],
)
def test_the_absolute_tolerance_follows_a_small_output(long_rows, fails):
    compute = f"y = softmax(x) if x.shape[-1] < 1500 else {long_rows}"
    failed, _ = outcomes(operator(compute, "x: float16", "float16"), softmax)
    assert ("cores_plus_1" in failed or "tile_plus_1" in failed) if fails else not failed


def test_a_vendors_case_keeps_the_vendors_rule(write):
    cases = write("cases.csv", 'input_shapes,input_dtypes\n"((64,),)","(\'float32\',)"')
    zeros = operator("y = x * 0")
    assert outcomes(zeros, lambda x: x * 1e-6, file=cases) == ({}, 1)
    assert "typical" in outcomes(zeros, lambda x: x * 1e-6)[0]


@pytest.mark.parametrize(
    ("compute", "warns"), [("log(1 + exp(x))", True), ("log1p(exp(x))", False)]
)
def test_lost_relative_accuracy_is_a_warning(compute, warns):
    op = declare(operator(f"y = {compute}"))
    cases = opsmith.testing.cases(op, golden=lambda x: np.log1p(np.exp(x)))
    results = [case._runner.run(case._case) for case in cases]
    assert {result.status for result in results} == {"passed"}
    assert any("relative accuracy" in text for it in results for text in it.warnings) is warns


QUANTISE = operator("y = cast(rint(x / 0.0157), int8)", output="int8")
ONE_MILLION = 'input_shapes,input_dtypes,input_data_ranges\n"((1000000,),)",float32,"(-1.9, 1.9)"'


def test_an_integer_may_differ_at_a_tie_and_nowhere_else(write):
    cases = write("cases.csv", ONE_MILLION)
    seen = []

    def by_reciprocal(x):
        seen.append(np.rint(x * np.float32(1 / 0.0157)) != np.rint(x / np.float32(0.0157)))
        return np.rint(x * np.float32(1 / 0.0157))

    def one_is_off(x):
        y = np.rint(x / np.float32(0.0157))
        y[np.argmin(np.abs(x))] += 1
        return y

    assert outcomes(QUANTISE, by_reciprocal, file=cases) == ({}, 1)
    assert seen[0].any()
    assert outcomes(QUANTISE, one_is_off, file=cases)[1] == 0
    assert outcomes(QUANTISE, one_is_off, file=cases, atol=1)[1] == 1


@pytest.mark.parametrize(("limit", "passes"), [(0.5 - 2**-22, True), (0.46, False)])
def test_a_computed_float_may_fall_on_either_side_of_a_limit_that_it_nearly_equals(limit, passes):
    above = operator("y = cumsum(ones_like(x) / 64, -1)[:1] > 0.5", output="bool")
    failed, _ = outcomes(above, lambda x: np.cumsum(np.ones_like(x) / 64, -1)[:1] > limit)
    assert ("typical" not in failed) is passes


def test_a_chain_of_products_gets_weights_that_fit():
    ports = "x: float32, up: float32, bias: float32, down: float32, gate: float32"
    mlp = operator("y = (relu(x @ up + bias) * (x @ gate)) @ down", ports)
    failed, passed = outcomes(mlp, None)
    assert not failed and passed > 5


def test_another_rounding_mode_is_no_tie():
    halves = operator("y = cast(rint(clip(x * 2, -100, 100)), int8)", output="int8")
    assert "ties" in outcomes(halves, lambda x: np.floor(np.clip(x * 2, -100, 100) + 0.5))[0]


@pytest.mark.parametrize(
    ("factor", "options", "passes"),
    [(1.01, {}, False), (1.01, {"rtol": 0.02}, True), (1.0001, {"rtol": 1e-6, "atol": 0}, False)],
)
def test_a_users_tolerance_takes_the_place_of_the_usual_one(factor, options, passes):
    failed, _ = outcomes(operator("y = x"), lambda x: x * factor, **options)
    assert ("typical" not in failed) is passes


def in_range(indices, size):
    assert indices.size == 0 or 0 <= indices.min() <= indices.max() < size
    return indices


def divided(x, i):
    assert i.all()
    return x // i


def scattered(x, i):
    assert (np.diff(np.sort(in_range(i, x.shape[-1]))) > 0).all()
    y = x.copy()
    np.put_along_axis(y, i, x, -1)
    return y


@pytest.mark.parametrize(
    ("compute", "golden"),
    [
        ("y = take(x, i, axis=0)", lambda x, i: x[in_range(i, len(x))]),
        ("y = take(x, int64(i) + 1, axis=-1)", lambda x, i: x[..., in_range(i + 1, x.shape[-1])]),
        ("y = take_along_axis(x, i, -1)", lambda x, i: np.take_along_axis(x, i, -1)),
        ("y = put_along_axis(x, i, x, -1)", scattered),
        ("y = x // i", divided),
        ("y = x << i", lambda x, i: x << in_range(i, 32)),
    ],
)
def test_integer_inputs_are_valid_and_varied(compute, golden):
    distinct = []

    def watched(x, i):
        distinct.append(len(np.unique(i)))
        return golden(x, i)

    failed, passed = outcomes(operator(compute, "x: int32, i: int32", "int32"), watched, seed=3)
    assert not failed
    assert passed >= 10
    assert distinct[0] >= 4


def test_with_no_formula_names_say_what_is_an_index_and_a_rare_step_of_one_is_a_tie(write):
    ops = opsmith.load(write("t.yaml", operator("", "x: float32, ids: int32", "int8")))
    ops.implement("T")(
        lambda x, ids: np.int8(np.take(x > 0, in_range(ids, min([*x.shape, x.size]))))
    )

    def off_by_one(every):
        def golden(x, ids):
            y = np.int8(np.take(x > 0, ids))
            y.ravel()[::every] += 1
            return y

        cases = opsmith.testing.cases("T", ops, golden=golden)
        (case,) = (it for it in cases if str(it).endswith("tile_plus_1"))
        return case._runner.run(case._case).status

    assert (off_by_one(20_000), off_by_one(100)) == ("passed", "failed")


@pytest.mark.parametrize("chip", ["ascend950", "ascend910b"])
@pytest.mark.parametrize("op", ["Conv3DV2", "Conv3DTransposeV2"])
def test_three_dimensional_convolutions_get_inputs(op, chip):
    ops = opsmith.load()
    config = ops[op].chip(chip)
    layouts = {tuple(slot.format for slot in row): row for row in reversed(config.signatures)}
    rows = tuple(row for row in layouts.values() if row[0].dtype.name != "int8")
    few = dataclasses.replace(ops[op], chips=(dataclasses.replace(config, signatures=rows),))
    runner = CaseRunner(Setup(), ops)
    typical = list(plan_generated(runner, [few], chip, ["only the first of each row"]))
    assert [runner.run(case).status for case in typical] == ["passed"] * len(rows)


def test_failures_with_one_cause_are_reported_once(cli, write):
    golden = write("golden.py", "def golden(x):\n    return x + 1")
    op = write("t.yaml", operator("y = x"))
    result = cli("test", op, "--golden", golden, "--atol", 0.5)
    assert result.stdout.count("FAILED") == 1
    assert "more failed in the same way: float32,float32/one; " in result.stdout
    assert "--atol=0.5" in result.stdout


@pytest.mark.parametrize("name", ["kind", "shape", "self", "recipe", "signature", "op"])
def test_an_attribute_may_have_any_name(name):
    text = operator(f"y = x * {name}", attrs=f"{{{name}: {{type: float, default: 2}}}}")
    failed, passed = outcomes(text, lambda x, **attrs: x * attrs[name])
    assert not failed
    assert passed >= 20
