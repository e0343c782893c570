"""Damaged input ends in a result or an opsmith.Error, and in nothing else."""

import json

import pytest

import opsmith
from support.cpp_constructs import LISTS, VALUES
from support.opdefs import ADD_CHIP, PLAIN_PORTS, mutants, opdef

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MSOPGEN = {
    "op": "Demo",
    "input_desc": [{"name": "x", "param_type": "dynamic", "type": ["fp16"], "format": ["ND"]}],
    "attr": [{"name": "a", "param_type": "optional", "type": "list_int", "default_value": [1]}],
}
PLUGIN = """namespace domi { REGISTER_CUSTOM_OP("Demo").FrameworkType(ONNX)
    .OriginOpType({ge::AscendString("ai.onnx::11::Demo")}).ParseParamsFn(Parse); }"""


def outcomes(write, name, texts, imported=None):
    seen = set()
    for text in texts:
        path = write(name, text)
        try:
            seen.add(tuple(op.to_yaml() for op in opsmith.import_file(imported or path)))
        except opsmith.Error:
            seen.add("refused")
    return seen


def test_cpp(write):
    use = f'\nInput("x").DataType(types);{ADD_CHIP}'
    sources = [opdef(**parts | {"body": parts["body"] + use}) for parts in LISTS.values()]
    sources += [opdef(f'Attr("a").AttrType(OPTIONAL).{call};') for call in VALUES]
    texts = (text for seed, source in enumerate(sources) for text in mutants(source, 25, seed))
    assert {"refused"} < outcomes(write, "demo_def.cpp", texts)


def test_msopgen_json(write):
    assert {"refused"} < outcomes(write, "demo.json", mutants(json.dumps(MSOPGEN), 600, seed=1))


def test_a_damaged_plugin_never_stops_the_import(write):
    definition = write("demo/op_host/demo_def.cpp", opdef(PLAIN_PORTS))
    seen = outcomes(write, "demo/framework/plugin.cc", mutants(PLUGIN, 200, seed=2), definition)
    assert len(seen) > 1
    assert "refused" not in seen
