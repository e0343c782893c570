"""`opsmith onnx check`."""

import json
import re
import tracemalloc

import numpy as np
import pytest

import opsmith
from opsmith.simulator.onnx.model_file import read_model
from support.onnx_models import parse

TWICE = """
op: Twice
inputs: [{name: x, dtype: [float32]}]
outputs: [{name: y, dtype: [float32]}]
compute: y = x * 2
chips: [ascend950]
onnx: {op: Twice, opsets: 11}
"""


@pytest.fixture
def check(cli, write):
    def run(model, *options, chip="ascend950"):
        arguments = ["onnx", "check", write("m.onnx", model.SerializeToString()), "--chip", chip]
        result, text = cli(*arguments, *options, "--json"), cli(*arguments, *options).stdout
        report = json.loads(result.stdout)
        assert result.exit_code == (0 if report["ok"] else 1)
        assert all(gap["message"] in text and gap["remedy"] in text for gap in report["gaps"])
        return report

    return run


def gaps(report):
    return [(gap["op_type"], gap["kind"], gap["status"], gap["nodes"]) for gap in report["gaps"]]


def test_a_mapping_for_another_opset_names_both_origins(check, write):
    model = parse("(float[2] x) => (float[2] y) { y = Twice (x) }", opset=13)
    path = write("twice.yaml", TWICE)
    (gap,) = check(model, "--ops", path)["gaps"]
    assert "ai.onnx::13::Twice" in gap["message"]
    assert "ai.onnx::11::Twice" in gap["message"]
    with pytest.raises(opsmith.UnsupportedError, match=r"ai.onnx::13::Twice.*ai.onnx::11::Twice"):
        opsmith.onnx.run(model, {"x": [1, 2]}, "ascend950", opsmith.load(path))
    assert check(model, "--ops", path, chip="reference")["ok"]


def test_custom_nodes_are_grouped_and_each_type_gets_a_starter(check, cli, tmp_path):
    model = parse(
        """(float[2] x, int64[2] i) => (float[2] y, int32[2] count) {
            a = my.Warp <alpha = 0.5, x1 = [1, 2], mode = "a: b"> (x, i)
            b = my.Warp <alpha = 1.5, table = float[1] {1}> (a)
            c = my.Gelu (b)
            y, count = my.two_outputs (c)
        }"""
    )
    folder = tmp_path / "starters"
    assert gaps(check(model, "--starters", folder)) == [
        ("Gelu", "no_mapping", "not in this registry", ["c"]),
        ("Warp", "no_mapping", "not in this registry", ["a", "b"]),
        ("two_outputs", "no_mapping", "not in this registry", ["y"]),
    ]
    names = sorted(path.name for path in folder.iterdir())
    assert names == ["onnx_gelu.yaml", "two_outputs.yaml", "warp.yaml"]
    assert cli("check", folder).exit_code == 0
    report = check(model, "--ops", folder)
    assert report["ok"]
    assert report["without_compute"] == ["OnnxGelu", "TwoOutputs", "Warp"]
    (folder / "warp.yaml").write_text("mine")
    check(model, "--starters", folder)
    assert (folder / "warp.yaml").read_text() == "mine"


def test_one_report_has_every_kind_of_gap(check):
    model = parse(
        """(float[2, 2] x) => (float8e4m3fn[2, 2] y, double d) {
            y = Cast <to = 17> (x)
            wide = Cast <to = 11, saturate = 0> (x)
            d = Det (wide)
        }""",
        opset=19,
    )
    assert gaps(check(model)) == [
        ("Cast", "opset", "not supported", ["y", "wide"]),
        ("Cast", "meaning", "not supported", ["y"]),
        ("Cast", "no_row", "not supported", ["wide"]),
        ("Det", "no_mapping", "not in this registry", ["d"]),
    ]


def test_it_sees_past_a_custom_node_and_into_subgraphs_and_functions(check):
    model = parse(
        """(double[2] x, bool c) => (double[2] y) {
            a = my.Opaque (x)
            b = Sqrt (a)
            y = If (c) <then_branch = yes () => (double[2] t) { t = Erf (b) },
                        else_branch = no () => (double[2] e) { e = Softsign (b) }>
        }"""
    )
    report = check(model)
    assert {(it[0], it[1], *it[3]) for it in gaps(report)} == {
        ("Erf", "no_row", "y > t"),
        ("Opaque", "no_mapping", "a"),
        ("Softsign", "no_row", "y > e"),
        ("Sqrt", "no_row", "b"),
    }
    assert report["assumed"] == ["a"]


def test_shape_arithmetic_is_on_the_host(check):
    model = parse(
        """(float[n, 4] x) => (float[n, 4] y) {
            s = Shape (x)
            t = Abs (s)
            r = Reshape (x, t)
            y = Abs (r)
        }"""
    )
    found = {it["op_type"]: (it["nodes"], it["on_host"]) for it in check(model)["op_types"]}
    assert found == {"Abs": (2, 1), "Reshape": (1, 1), "Shape": (1, 1)}


def test_precision_and_the_chip_decide_the_rows(check):
    model = parse("(float[2] x) => (float[2] y) { y = Sqrt (x) }")
    assert check(model, "--precision", "float16", chip="ascend310p")["ok"]
    report = check(model, "--precision", "bfloat16", chip="ascend310p")
    assert gaps(report) == [("Sqrt", "no_row", "not supported", ["y"])]
    assert gaps(check(model, chip="ascend310b")) == [
        ("Sqrt", "no_row", "not in this registry", ["y"])
    ]


def test_imported_operators_give_their_rows_with_no_onnx_section(check, write):
    imported = """
        op: {}
        inputs: [{{name: x, dtype: [float64]}}]
        outputs: [{{name: y, dtype: [float64]}}]
        chips: [ascend950]
    """
    folder = write("ops/sqrt.yaml", imported.format("Sqrt")).parent
    write("ops/det.yaml", imported.format("Det"))
    model = parse("(double[2, 2] x) => (double y) { a = Sqrt (x) y = Det (a) }")
    assert len(check(model)["gaps"]) == 2
    assert check(model, "--ops", folder)["ok"]


def test_an_imported_mapping_gives_its_opsets_and_the_built_in_gives_the_rest(check, write):
    for name in ("ReduceMean", "LeakyRelu"):
        text = re.sub(r"(?m)^(compute|onnx):.*\n(  .*\n)*", "", opsmith.load()[name].to_yaml())
        path = write(f"ops/{name}.yaml", f"{text}onnx: {{op: {name}, opsets: 21}}\n")
    nodes = "a = LeakyRelu <alpha = 0.5> (x) y = ReduceMean <keepdims = 0> (a)"
    model = parse(f"(float[2] x) => (float y) {{ {nodes} }}", opset=21)
    assert len(check(model)["gaps"]) == 2
    assert check(model, "--ops", path.parent)["ok"]


def test_the_weights_are_not_read(write):
    model = parse("(float[n] x) => (float[n] y) { y = Add (x, w) }", w=np.ones(1 << 20, np.float32))
    path = write("m.onnx", model.SerializeToString())
    tracemalloc.start()
    skimmed = read_model(path, weights=False).proto
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000
    model.graph.initializer[0].ClearField("raw_data")
    assert skimmed == model


def test_a_gap_that_many_op_types_share_is_printed_once(cli, write):
    nodes = "a = Abs(x) b = Exp(a) c = Softmax(b) y = Add(c, x)"
    model = parse(f"(float[2] x) => (float[2] y) {{ {nodes} }}", opset=20)
    arguments = ["onnx", "check", write("m.onnx", model.SerializeToString()), "--chip", "ascend950"]
    text = cli(*arguments).stdout
    assert "Abs, Add, Exp, Softmax\n  opset (not supported): the model needs opset 20" in text
    assert (text.count("remedy:"), text.count("4 nodes: ")) == (1, 1)
    assert len(json.loads(cli(*arguments, "--json").stdout)["gaps"]) == 4


def test_random_numbers_are_no_gap_and_no_constant(check):
    nodes = "a = RandomNormal<shape = [2]>() b = Exp(a) c = RandomNormalLike(x) y = Add(b, c)"
    report = check(parse(f"(float[2] x) => (float[2] y) {{ {nodes} }}"), chip="ascend910b")
    assert report["ok"]
    assert [it["on_host"] for it in report["op_types"]] == [0] * 4


@pytest.mark.parametrize(
    ("node", "imported", "note"),
    [
        ("Relu", 1, None),
        ("Relu", 2, "imports 2 domains, with my unused. ATC has refused"),
        ("my.Relu", 2, 'imports 2 domains ("", my). ATC has refused'),
    ],
)
def test_a_second_domain_is_noted(cli, write, node, imported, note):
    model = parse(f"(float[4] x) => (float[4] y) {{ y = {node}(x) }}")
    del model.opset_import[imported:]
    result = cli(
        "onnx", "check", write("m.onnx", model.SerializeToString()), "--chip", "ascend310p"
    )
    assert note in result.stdout if note else "note:" not in result.stdout
    assert (result.exit_code == 0) == (node == "Relu")
