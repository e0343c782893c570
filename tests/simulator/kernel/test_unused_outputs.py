"""An output with no store is a fault, unless the call shows that it was not asked for."""

import numpy as np
import pytest

import opsmith
from opsmith.registry.declaration.declare import parse_operators
from opsmith.registry.dispatch.resolve import resolve
from opsmith.simulator.evaluate.inputs import read_inputs, slots_of
from opsmith.simulator.kernel.run.unused_outputs import unasked_outputs
from support.kernel import write_project

X = np.ones(8, np.float32)
SIZES = (
    "blocks: {type: int, default: 1}, size: {type: int, default: -1}, work: {type: int, default: 0}"
)


def declared(output, attrs="", other="bias", more=""):
    return parse_operators(
        f"{{op: Probe, inputs: [x, {{name: {other}, kind: optional}}], outputs: [y, {output}], "
        f"signatures: [{{x: float32, {other}: x, y: x, {output}: x}}], chips: [ascend910b], "
        f"attrs: {{{SIZES}, {attrs}}}, {more}}}",
        "probe.yaml",
    )[0]


def unasked(op, *inputs, **attrs):
    chip = opsmith.Device("ascend910b").chip
    return list(unasked_outputs(resolve(op, chip, slots_of(read_inputs(op, chip, inputs)), attrs)))


@pytest.mark.parametrize(
    ("output", "name", "kind", "off", "on"),
    [
        ("dgamma", "dgammaIsRequire", "bool", False, True),
        ("out", "out_flag", "bool", False, True),
        ("total", "additional_output", "bool", False, True),
        ("mean", "output_mask", "list_bool", (True, False), (True, True)),
        ("out_scales", "quant_mode", "str", "static", "dynamic"),
    ],
)
def test_an_attribute_switches_an_output_off(output, name, kind, off, on):
    op = declared(output, f"{name}: {{type: {kind}}}", "scale")
    assert unasked(op, X, X, **{name: off}) == [output]
    assert unasked(op, X, X, **{name: on}) == []


def test_an_absent_input_switches_off_only_its_own_output():
    assert unasked(declared("y2", other="scales2"), X) == ["y2"]
    assert unasked(declared("y2", other="scales2"), X, X) == []
    assert unasked(declared("grad_bias"), X) == ["grad_bias"]
    assert unasked(declared("mean", "keep_dims: {type: bool, default: false}"), X) == []


def test_an_operator_with_compute_needs_every_output():
    switch = "additional_output: {type: bool, default: false}"
    assert unasked(declared("total", switch, more='compute: "y = x\\ntotal = x"'), X) == []


@pytest.mark.parametrize(("name", "rule"), [("kvCache", "store_to_state"), ("x", "store_to_input")])
def test_only_a_state_may_be_written_through_an_input(tmp_path, name, rule):
    project = write_project(tmp_path, "xGm.SetValue(0, 1); yGm.SetValue(0, 1);")
    (op,) = parse_operators(
        f"{{op: Probe, inputs: [{name}], outputs: [y], chips: [ascend910b], attrs: {{{SIZES}}}, "
        f"signatures: [{{{name}: float32, y: float32}}]}}",
        "probe.yaml",
    )
    report = opsmith.Device("ascend910b", defines={"DTYPE_X": "float"}).profile(
        project, X[:1], op=op
    )
    assert [it.rule for it in (*report.faults, *report.warnings)] == [rule]


def test_a_launch_warns_only_if_another_output_was_stored(tmp_path):
    project = write_project(tmp_path, "for (int i = 0; i < 8 && n == 8; ++i) yGm.SetValue(i, 1);")
    kernel = project / "op_kernel/probe.cpp"
    kernel.write_text(kernel.read_text().replace("GM_ADDR yAt", "GM_ADDR, GM_ADDR yAt, GM_ADDR"))
    op = declared("total", "additional_output: {type: bool, default: false}")

    def rules(x, **attrs):
        shapes = [x.shape, x.shape]
        report = opsmith.Device("ascend910b").profile(project, x, op=op, out_shapes=shapes, **attrs)
        return [it.rule for it in report.faults], [it.rule for it in report.warnings]

    assert rules(X) == ([], ["unused_output"])
    assert rules(X, additional_output=True) == (["unwritten_output"], [])
    assert rules(X[:4]) == (["unwritten_output"] * 2, [])
