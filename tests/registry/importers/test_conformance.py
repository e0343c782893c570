"""Against what CANN's own library makes of real definitions.

The tests of whole repositories need OPSMITH_CANN_REPOS: a folder with ops-math and ops-nn in it.
"""

import json
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest

import opsmith
from opsmith.registry.declaration.declare import parse_operators
from support.opdefs import rows

pytestmark = [pytest.mark.conformance, pytest.mark.filterwarnings("ignore::UserWarning")]


@pytest.fixture
def repositories():
    if "OPSMITH_CANN_REPOS" not in os.environ:
        pytest.skip("set OPSMITH_CANN_REPOS to a folder with clones of ops-math and ops-nn")
    return Path(os.environ["OPSMITH_CANN_REPOS"])


def records(shared, name):
    return [json.loads(line) for line in (shared / f"data/opdefs/{name}.jsonl").open()]


def check_exact_and_round_trip(path, expected, folder):
    (op,) = opsmith.import_file(path)
    view = op.to_dict()
    for key in (expected.keys() | view.keys()) - {
        "source",
        "anomalies",
        "onnx",
        "tensorflow",
        "hooks",
    }:
        assert view.get(key) == expected.get(key), (path, key)
    assert set(expected.get("hooks", ())) <= set(op.hooks)
    (loaded,) = parse_operators(op.to_yaml())
    opsmith.generate(loaded, folder, layout="in-tree")
    (back,) = opsmith.import_file(next(folder.glob("op_host/*_def.cpp")))
    if any(port.kind == "dynamic" for port in op.inputs + op.outputs):
        # gen says so when it cannot write the plugin of an operator with tensor lists.
        back = replace(back, onnx=back.onnx or op.onnx, tensorflow=back.tensorflow or op.tensorflow)
    assert back == op, path


def test_cast(shared, tmp_path):
    (expected,) = records(shared, "cast")
    check_exact_and_round_trip(shared / "seeds/cast_def.cpp.txt", expected, tmp_path)


def test_msopgen_samples(shared):
    folder = shared / "data/vendor/msopgen"
    ops = {path.stem: opsmith.import_file(path)[0] for path in folder.glob("*.json")}
    assert rows(ops["MatmulLeakyReluCustom"]) == ["float16 float16 float32 float32"]
    assert rows(ops["IR_json_test"])[1] == " ".join(["float32@NCHW"] * 3)
    assert [attr.default for attr in ops["IR_json"].attrs] == [None, None, (1, 1, 1, 1)]


@pytest.mark.parametrize("name", ["ops-math", "ops-nn"])
def test_every_definition_of_a_repository(shared, repositories, tmp_path, name):
    for number, expected in enumerate(records(shared, name)):
        check_exact_and_round_trip(
            repositories / expected["source"], expected, tmp_path / str(number)
        )


def test_lint_finds_the_known_drift(shared, repositories, cli):
    findings = json.loads(cli("lint", repositories / "ops-math", "--json").stdout)

    def is_found(known):
        subject = re.match(r"(?!(?:in|out)puts)(\w+): ", known["detail"])
        return any(
            (it["kind"], it["file"]) == (known["kind"], str(repositories / known["source"]))
            and known.get("chip", "") in it["message"]
            and (not subject or f"'{subject[1]}'" in it["message"])
            for it in findings
        )

    assert [known for known in records(shared, "drift-ops-math") if not is_found(known)] == []
