"""The ONNX and TensorFlow plugins."""

import json
import re
import subprocess

import pytest

import opsmith
from support.codegen import BARE, build, declare, needs_compiler, output_of

MAPPED = """
op: Mapped
inputs: [{name: x, dtype: float32}]
outputs: [{name: y, dtype: [float16]}]
attrs:
  dst_type: {type: dtype, of: y}
  slope: {type: float, default: 0}
  axes: {type: list_int, default: [0]}
  mode: {type: str, default: a}
  exact: {type: bool, default: true}
onnx:
  {op: Node, domain: my, opsets: "9-11, 13", attrs: {to: dst_type, alpha: slope, axis: axes},
   defaults: {alpha: 0.25}}
tensorflow: {op: TfNode, attrs: {DstT: dst_type}}
chips: [ascend950]
"""


@pytest.fixture(scope="module")
def plugins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    opsmith.generate(declare(MAPPED), folder)
    return folder / "framework"


def test_every_opset_is_registered(plugins):
    source = (plugins / "onnx_plugin/mapped_plugin.cc").read_text()
    assert re.findall(r'"my::(\d+)::Node"', source) == ["9", "10", "11", "13"]


def test_tensorflow_attributes_are_renamed(plugins):
    source = (plugins / "tf_plugin/tensorflow_mapped_plugin.cc").read_text()
    assert 'OriginOpType("TfNode")' in source
    assert re.search(r'GetAttr\("DstT", dst_type\).*\n.*SetAttr\("dst_type"', source)


@pytest.fixture(scope="module")
def json_library():
    probe = ["g++", "-E", "-xc++", "-"]
    if subprocess.run(probe, input=b"#include <nlohmann/json.hpp>", capture_output=True).returncode:
        pytest.skip("nlohmann/json is not installed")


@needs_compiler
def test_floats_keep_their_digits_in_tree_and_a_standalone_plugin_says_that_they_do_not(
    tmp_path, json_library
):
    notes = opsmith.generate(declare(MAPPED), tmp_path / "alone").notes
    assert any("six digits of slope" in note for note in notes)
    opsmith.generate(declare(MAPPED), tmp_path / "op", "in-tree")
    program = build(tmp_path / "op/framework/mapped_onnx_plugin.cpp", tmp_path / "parse")
    assert output_of(program).split() == ["dst_type=int:1", "slope=float:1.6732632"]


@needs_compiler
def test_the_onnx_parser_maps_attributes_and_refuses_bad_nodes(plugins, json_library):
    to = {"name": "to", "type": 2, "i": 10}
    nodes = {
        "dst_type=int:1 slope=float:0.25 ok": [to],
        "mode=str:b exact=bool:0 dst_type=int:27 slope=float:1.5 axes=int:-1 ok": [
            to | {"i": 16},
            {"name": "alpha", "type": 1, "f": "1.5"},
            {"name": "axis", "type": 2, "i": -1},
            {"name": "mode", "type": 3, "s": "b"},
            {"name": "exact", "type": 2},
        ],
    }
    bad = [[], [to | {"i": 99}], [to | {"i": 18}], [to | {"type": 3}]]
    lines = [json.dumps({"attribute": it}) if it else "" for it in (*nodes.values(), *bad)]
    program = build(plugins / "onnx_plugin/mapped_plugin.cc", plugins / "parse")
    assert output_of(program, "\n".join(lines)).splitlines() == [*nodes, *["failed"] * len(bad)]


def test_a_mapping_that_needs_a_subgraph_gets_a_note_and_no_plugin(tmp_path):
    report = opsmith.generate(declare(BARE + "onnx: {op: N, opsets: 1, attrs: {a: x}}"), tmp_path)
    assert any("an attribute of the node feeds an input" in note for note in report.notes)
    assert not list(tmp_path.rglob("*plugin*"))
