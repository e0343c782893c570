"""What the generated files say, and that they build and run on the simulator."""

import configparser
import csv
import dataclasses
import json
import re
import shutil
import subprocess

import numpy as np
import pytest

import opsmith
from support.codegen import BARE, SCALE_SHIFT, declare, edit, needs_compiler

BUILT_IN = opsmith.load()
LAYOUTS = ["standalone", "in-tree"]
AWKWARD = 'say "hi" */ 中文 ??/ %s | <b>\n#error \\'

EVERYTHING = """
op: Everything
description: One of each.
comments: {category: test, constraints: none}
inputs:
  - {name: x, dtype: [float16, float32], format: [FRACTAL_NZ, ND], auto_contiguous: true}
  - {name: axes, dtype: int64, value_depend: optional, depend_scope: tiling, description: Axes.}
  - {name: gain, dtype: float32, kind: optional, scalar: true, to: float32, version: 1}
  - {name: rest, dtype: x, kind: dynamic, unknown_shape_format: unset}
outputs:
  - {name: x, dtype: [float16, float32], init_value: 0}
  - {name: y, dtype: [int8, int32], output_shape_depend_on_compute: true}
attrs:
  pads: {type: list_int, default: [1, 2]}
  none: {type: list_float, default: []}
  pairs: {type: list_list_int, default: [[]]}
  flags: {type: list_bool, default: [true]}
  lowest: {type: int, default: -9223372036854775808}
  limit: {type: float, default: -inf}
  group: str
enable_fallback: true
hccl_groups: [group]
chips:
  ascend950: {extend: {opFile.value: everything_apt}, precision_reduce: unset}
  ascend910b: {only: {x: float32}, inputs: [{name: axes, kind: optional}]}
  kirinx90: {defaults: false}
"""

RESERVED = """
op: Not
inputs: [{name: class, dtype: float32}, {name: tiling, dtype: float32}]
outputs: [{name: workspace, dtype: float32}]
attrs:
  context: {type: float, default: 2}
  N: {type: list_int, default: [1, 2]}
  half: {type: str, default: ""}
compute: workspace = (class - tiling) * context
chips: [ascend910b]
"""


def definition_in(folder, layout):
    (source,) = folder.glob("op_host/*_def.cpp" if layout == "in-tree" else "op_host/*.cpp")
    (op,) = opsmith.import_file(source)
    return op


def view(op):
    return op.to_dict() | dict.fromkeys(["compute", "hooks", "source"])


def read_ini(path):
    parser = configparser.ConfigParser(interpolation=None, delimiters="=")
    parser.optionxform = str
    parser.read(path, "utf-8")
    return parser


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("text", [EVERYTHING, SCALE_SHIFT], ids=["Everything", "ScaleShift"])
def test_the_definition_reads_back_as_the_operator(tmp_path, text, layout):
    op = declare(text)
    opsmith.generate(op, tmp_path, layout)
    found = definition_in(tmp_path, layout)
    assert (found.chips, found.attrs, found.comments) == (op.chips, op.attrs, op.comments)
    assert view(found) == view(op)


def test_an_output_keeps_its_own_dtypes_though_it_follows_an_input(tmp_path):
    op = declare(BARE.replace("dtype: x}", "dtype: [int8, bool], follow: x}"))
    opsmith.generate(op, tmp_path)
    assert definition_in(tmp_path, "standalone").chips == op.chips


def test_chips_with_other_ports_need_their_own_entry(tmp_path):
    more = "inputs: [{name: extra, dtype: int8}]"
    shared = BARE.replace("[ascend910b, ascend950]", f"{{ascend910b: , ascend950: {{{more}}}}}")
    assert "ascend910b lacks some ports" in opsmith.generate(declare(shared), tmp_path).notes[-1]
    opsmith.generate(
        declare(shared.replace(more, f"{more}, extend: {{opFile.value: b}}")), tmp_path
    )
    assert "bare(GM_ADDR x, GM_ADDR y," in (tmp_path / "op_kernel/bare.cpp").read_text()
    assert "bare(GM_ADDR x, GM_ADDR extra," in (tmp_path / "op_kernel/b.cpp").read_text()


@pytest.mark.conformance
def test_cast_holds_the_vendors_159_rows(tmp_path, shared):
    opsmith.generate(BUILT_IN["Cast"], tmp_path, "in-tree", chips="ascend950")
    source = (tmp_path / "op_host/cast_def.cpp").read_text()
    x, y = (re.findall(r"DT_(\w+)", it) for it in re.findall(r"DataType\(\{(.*?)\}", source, re.S))
    spelled = {"FLOAT": "float32", "BF16": "bfloat16", "DOUBLE": "float64"}
    rows = [[spelled.get(it, it.lower()) for it in row] for row in zip(x, y, strict=True)]
    vendor = json.loads((shared / "data/opdefs/cast.jsonl").read_text())["chips"]["ascend950"]
    assert len(rows) == 159 and sorted(rows) == sorted(vendor["signatures"])


def test_chip_files_list_each_row(tmp_path):
    opsmith.generate(declare(EVERYTHING), tmp_path, "in-tree")
    config = tmp_path / "op_host/config/ascend950"
    first, second = json.loads((config / "everything_binary.json").read_text())["op_list"]
    assert first["bin_filename"] != second["bin_filename"]
    assert [it["format"] for it in first["inputs"]] == ["FRACTAL_NZ", "ND", "ND", "FRACTAL_NZ"]
    assert [it["dtype"] for it in second["outputs"]] == ["float32", "int32"]
    assert read_ini(config / "everything_simplified_key.ini")["Everything"]["default"] == "0"
    info = read_ini(tmp_path / "op_info/aic-ascend950-ops-info.ini")["Everything"]
    expected = {
        "input0.dtype": "float16,float32",
        "input1.valueDepend": "optional",
        "input3.paramType": "dynamic",
        "attr_pads.type": "listInt",
        "attr_pads.defaultValue": "[1,2]",
        "opFile.value": "everything_apt",
        "opInterface.value": "everything",
    }
    assert {key: info[key] for key in expected} == expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_lint_finds_nothing(cli, tmp_path, layout):
    names = ["Cast", "Add", "ReduceSum", "AscendQuantV2", "SplitV"]
    opsmith.generate([*(BUILT_IN[it] for it in names), declare(SCALE_SHIFT)], tmp_path, layout)
    assert json.loads(cli("lint", tmp_path, "--json").stdout) == []


def test_a_dtype_that_the_chip_lacks_does_not_stop_generation(tmp_path):
    opsmith.generate(
        declare(SCALE_SHIFT.replace("{only: {x: [float16, float32]}}", "{}")), tmp_path
    )
    assert "bfloat16" in (tmp_path / "op_info/scale_shift/aic-ascend310p-ops-info.ini").read_text()


@pytest.mark.skipif(shutil.which("cmake") is None, reason="cmake is not installed")
def test_cmake_accepts_the_presets(tmp_path):
    opsmith.generate(declare(BARE), tmp_path)
    done = subprocess.run(["cmake", "--list-presets"], cwd=tmp_path, capture_output=True, text=True)
    assert '"default"' in done.stdout, done.stderr


@needs_compiler
@pytest.mark.parametrize("layout", LAYOUTS)
def test_dst_type_selects_the_output_through_the_generated_inference(tmp_path, layout):
    opsmith.generate(BUILT_IN["Cast"], tmp_path, layout, chips="ascend950")
    x = np.array([[1.5, -2.5, 70000]], np.float32)
    y = opsmith.Device("ascend950").launch(tmp_path, x, dst_type="float16")
    assert y.dtype.name == "float16" and np.asarray(y).tolist() == [[1.5, -2.5, np.inf]]


@needs_compiler
def test_the_stubs_fail_loudly_until_they_are_filled_in(tmp_path):
    opsmith.generate(declare(BARE), tmp_path)
    device, x = opsmith.Device("ascend910b"), np.arange(600, dtype=np.int32)
    with pytest.raises(opsmith.Error, match=r"write them in bare_user_infershape.h"):
        device.launch(tmp_path, x)
    edit(tmp_path / "op_host/bare_user_infershape.h", "//     ", "")
    with pytest.raises(opsmith.KernelError, match=r"write it in bare_user_kernel.h"):
        device.launch(tmp_path, x)

    loop = (
        "for (auto i = begin_; i < end_; ++i) yGm_.SetValue(i, xGm_.GetValue(i) + tiling_->step);"
    )
    edit(tmp_path / "op_kernel/bare_user_kernel.h", "// TODO", f"{loop} return; //")
    assert np.array_equal(device.launch(tmp_path, x, step=5), x + 5)

    opsmith.generate(declare(BARE.replace("attrs:", "attrs:\n  on: bool")), tmp_path)
    with pytest.raises(opsmith.KernelError, match="too many arguments"):
        device.launch(tmp_path, x, on=True)


@needs_compiler
def test_reserved_words_are_renamed(tmp_path):
    opsmith.generate(declare(RESERVED), tmp_path)
    a, b = np.float32([5, 7]), np.float32([1, 2])
    assert np.asarray(opsmith.Device("ascend910b").launch(tmp_path, a, b)).tolist() == [8, 10]


@needs_compiler
def test_awkward_text_gives_valid_files(cli, tmp_path):
    text = json.dumps(AWKWARD, ensure_ascii=False)
    op = declare(f"""
        op: Awkward
        description: {text}
        inputs: [{{name: x, dtype: float32}}, {{name: {text}, dtype: float32, description: {text}}}]
        outputs: [{{name: 输出, dtype: float32, follow: x}}]
        attrs: {{{text}: {{type: str, default: {text}, description: {text}}}}}
        onnx: {{op: Awkward, opsets: 1}}
        chips: [ascend910b]
    """)
    assert any("no REG_OP prototype" in note for note in opsmith.generate(op, tmp_path).notes)
    assert json.loads(cli("lint", tmp_path, "--json").stdout) == []

    found = definition_in(tmp_path, "standalone")
    assert dataclasses.replace(found, onnx=op.onnx, origin=op.origin) == op
    for path in tmp_path.rglob("*.json"):
        assert json.loads(path.read_text("utf-8"))
    info = read_ini(tmp_path / "op_info/awkward/aic-ascend910b-ops-info.ini")["Awkward"]
    assert info["input1.name"] == AWKWARD.replace("\n", "\\n")
    compile((tmp_path / "tests/awkward/golden.py").read_text("utf-8"), "golden.py", "exec")
    with next(tmp_path.rglob("*.csv")).open(encoding="utf-8", newline="") as file:
        assert [repr(AWKWARD) in row["attributes"] for row in csv.DictReader(file)] == [True]
    assert not re.search(r"(?<!\\)<b>", (tmp_path / "README.md").read_text("utf-8"))
    for path in (*tmp_path.rglob("*.c[pc]*"), *tmp_path.rglob("*.h")):
        assert not re.search(r"^#error|\\$", path.read_text("utf-8"), re.M)
    with pytest.raises(opsmith.KernelError, match="Awkward has no kernel yet"):
        opsmith.Device("ascend910b").launch(tmp_path, np.float32([1]), np.float32([1]))
