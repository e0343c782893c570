"""ONNX's own node tests, through the Backend on `reference`."""

import warnings
from collections import Counter

import pytest
from onnx.backend.test.case.node import collect_testcases

import opsmith
from opsmith.simulator.onnx.check import check_model
from opsmith.simulator.onnx.model_file import read_model
from support.onnx_models import node_case_outcome

REFERENCE = opsmith.Device("reference")


@pytest.fixture(scope="module")
def cases():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        every = collect_testcases(None)
    # An expanded case repeats a function body, which we expand ourselves. The benchmark runs them.
    return [case for case in every if "_expanded" not in case.name or "cast" in case.name]


@pytest.fixture(scope="module")
def outcomes(cases):
    return {case.name: node_case_outcome(case) for case in cases}


def test_no_case_gets_a_wrong_answer(outcomes):
    assert [name for name, it in outcomes.items() if it == "wrong"] == []


def test_a_thousand_cases_pass(outcomes):
    assert Counter(outcomes.values())["passed"] >= 1000


def test_every_cast_of_numbers_passes(outcomes):
    casts = [name for name in outcomes if name.startswith("test_cast") and "STRING" not in name]
    assert len(casts) > 100
    assert [name for name in casts if outcomes[name] != "passed"] == []


def test_check_finds_no_gap_where_run_passes(cases, outcomes):
    sample = [case for case in cases if outcomes[case.name] == "passed"][::6]
    reports = {case.name: check_model(read_model(case.model), REFERENCE) for case in sample}
    assert [name for name, report in reports.items() if report.assumed or not report.ok] == []
