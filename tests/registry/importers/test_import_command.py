import json

import opsmith
from opsmith.registry.model.mappings import OnnxMapping, TensorFlowMapping
from support.opdefs import ADD_CHIP, PLAIN_PORTS, opdef

GOOD = opdef(PLAIN_PORTS + ADD_CHIP)
ONNX_PLUGIN = """
#include "onnx_common.h"
namespace domi {
REGISTER_CUSTOM_OP("Demo").FrameworkType(ONNX)
    .OriginOpType({ge::AscendString("ai.onnx::11::Node"), "ai.onnx::12::Node", "npu::1::Other"})
    .ParseParamsFn(ParseDemo).ImplyType(ImplyType::TVM);
REGISTER_CUSTOM_OP("DemoV2").FrameworkType(ONNX).OriginOpType("ai.onnx::13::Node");
}
"""
TENSORFLOW_PLUGIN = """
#define MAP(op) REGISTER_CUSTOM_OP(#op).FrameworkType(TENSORFLOW).OriginOpType("Tf" #op)
namespace domi { MAP(Demo).ParseParamsByOperatorFn(AutoMappingByOpFn); }
"""


def test_a_repository_is_mirrored_and_one_bad_file_does_not_stop_it(cli, write, tmp_path):
    write("我的 repo/math/demo/op_host/demo_def.cpp", GOOD)
    write("我的 repo/math/bad/op_host/bad_def.cpp", opdef("Unknown();"))
    write("我的 repo/math/demo/op_host/demo_tiling.cpp", "int Tiling();")
    write("我的 repo/math/demo/tests/mock_def.cpp", GOOD)
    result = cli("import", tmp_path / "我的 repo", "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert "bad_def.cpp:8: error: cannot evaluate 'Unknown'" in result.stderr
    assert "1 operator imported" in result.stdout and "1 file refused" in result.stdout
    assert list((tmp_path / "out").rglob("*.yaml")) == [
        tmp_path / "out/math/demo/op_host/demo_def.yaml"
    ]
    assert len(opsmith.load(tmp_path / "out")["Demo"].signatures) == 2


def test_edited_yaml_is_kept_unless_forced(cli, write, tmp_path):
    arguments = "import", write("demo_def.cpp", GOOD), "-o", tmp_path / "out"
    assert cli(*arguments).exit_code == cli(*arguments).exit_code == 0
    edited = write("out/demo_def.yaml", "op: Mine\n")
    result = cli(*arguments)
    assert (result.exit_code, edited.read_text()) == (1, "op: Mine\n")
    assert "--force" in result.stderr
    assert cli(*arguments, "--force").exit_code == 0
    assert "op: Demo" in edited.read_text()


def test_a_link_in_the_output_folder_is_not_followed(cli, write, tmp_path):
    write("repo/demo/op_host/demo_def.cpp", GOOD)
    kept = write("elsewhere/op_host/demo_def.yaml", "kept")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/demo").symlink_to(tmp_path / "elsewhere")
    assert cli("import", tmp_path / "repo", "-o", tmp_path / "out", "--force").exit_code == 1
    assert kept.read_text() == "kept"


def test_plugins_give_mappings_and_callbacks_are_named(cli, write, tmp_path):
    source = write("repo/demo/op_host/demo_def.cpp", opdef(PLAIN_PORTS + "AICore().SetTiling(F);"))
    write("repo/common/src/framework/demo_onnx_plugin.cpp", ONNX_PLUGIN)
    write("repo/demo/framework/tf_plugin/demo_plugin.cc", TENSORFLOW_PLUGIN)
    result = cli("import", source, "-o", tmp_path / "out")
    assert "callbacks of Demo: tiling, onnx plugin's ParseDemo" in result.stderr
    op = opsmith.load(tmp_path / "out")["Demo"]
    assert op.onnx == (OnnxMapping("Node", (11, 12)), OnnxMapping("Other", (1,), "npu"))
    assert op.tensorflow == (TensorFlowMapping("TfDemo"),)


def test_a_plugin_that_cannot_be_read_is_a_warning(cli, write, tmp_path):
    write("demo/framework/demo_plugin.cc", 'REGISTER_CUSTOM_OP("Demo").OriginOpType(Names());')
    result = cli("import", write("demo/op_host/demo_def.cpp", GOOD), "-o", tmp_path / "out")
    assert result.exit_code == 0
    assert "demo_plugin.cc:1: warning: this plugin's mappings are left out" in result.stderr


def test_a_chip_with_no_rows_is_refused(cli, write, tmp_path):
    text = opdef(PLAIN_PORTS + 'Input("z").DataType({ge::DT_BOOL});' + ADD_CHIP)
    result = cli("import", write("demo_def.cpp", text), "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert "error: on ascend910b, 'z' lists 1 dtypes" in result.stderr


def test_build_options_reach_the_preprocessor(cli, write, tmp_path):
    header = write("include/chips.h", '#if LEVEL > 1 && !defined(OLD)\n#define CHIP "mc62"\n#endif')
    source = write(
        "a/demo.cpp", opdef(PLAIN_PORTS + "AICore().AddConfig(CHIP);", "#include <chips.h>")
    )
    cli("import", source, "-o", tmp_path / "out", "-I", header.parent, "-DLEVEL=2", "-U", "OLD")
    assert "chips: [mc62]" in (tmp_path / "out/demo.yaml").read_text()


def test_json_takes_its_chips_from_the_command_line(cli, write, tmp_path):
    write("in/demo.json", json.dumps({"op": "Json", "input_desc": [{"name": "x", "type": "fp16"}]}))
    write("in/demo.cpp", GOOD)
    cli("import", tmp_path / "in", "-o", tmp_path / "out", "--chip", "ascend310p")
    assert "chips: [ascend310p]" in (tmp_path / "out/demo.json.yaml").read_text()
    assert "chips: [ascend910b]" in (tmp_path / "out/demo.cpp.yaml").read_text()


def test_a_large_repository_keeps_each_result_with_its_file(cli, write, tmp_path):
    for number in range(260):
        write(f"repo/op{number}_def.cpp", opdef("", name=f"Op{number}"))
    assert cli("import", tmp_path / "repo", "-o", tmp_path / "out").exit_code == 0
    for number in range(260):
        assert f"op: Op{number}\n" in (tmp_path / f"out/op{number}_def.yaml").read_text()


def test_nothing_to_import_is_an_error(cli, write, tmp_path):
    for path in (tmp_path, tmp_path / "absent.cpp", write("plain.cpp", "int main() {}")):
        result = cli("import", path, "-o", tmp_path / "out")
        assert result.exit_code == 1
        assert str(path) in result.stderr


def test_an_operator_with_its_json_beside_its_cpp_is_written_once(cli, write, tmp_path):
    ports = {side: [{"name": side[0], "type": ["fp16"]}] for side in ("input_desc", "output_desc")}
    write("repo/demo/op_host/demo.cpp", GOOD)
    write("repo/demo.json", json.dumps([{"op": "Demo"} | ports]))
    write("repo/both.json", json.dumps([{"op": "Demo"} | ports, {"op": "Other"} | ports]))
    result = cli("import", tmp_path / "repo", "-o", tmp_path / "out")
    assert result.stdout.startswith("2 operators imported")
    assert (result.exit_code, result.stderr.count("Demo is imported from")) == (0, 2)
    ops = opsmith.load(tmp_path / "out")
    assert ops["Demo"].location.file.endswith("op_host/demo.yaml")
    assert "Other" in ops
