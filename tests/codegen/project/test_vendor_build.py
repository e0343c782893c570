"""What CANN's own build asks of a generated project."""

import json
import subprocess

import pytest

import opsmith
from opsmith.simulator.kernel.build.compiler import find_compiler
from support.codegen import declare, needs_compiler

OPS_MATH_FLAGS = ["-Wall", "-Wextra", "-Wshadow", "-Wformat=2", "-Wformat-signedness", "-Werror"]
STUBBED = """
op: Stubbed
inputs:
  - {name: sizes, dtype: int64}
  - {name: x, dtype: [float32]}
outputs: [{name: y, dtype: x}]
attrs:
  mode: {type: str, default: a}
  axes: {type: list_int, default: [0]}
  late: {type: float, default: 1, version: 2}
chips:
  ascend950:
    inputs: [{name: sizes, value_depend: optional}]
    extend: {jitCompile.flag: "false"}
  ascend910b: {}
  ascend910_55: {}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    return folder, opsmith.generate(declare(STUBBED), folder).notes


@needs_compiler
def test_host_files_compile_under_the_warning_flags_of_ops_math(tmp_path):
    built_in = [opsmith.load()[it] for it in ("AscendQuantV2", "RmsNorm")]
    opsmith.generate([declare(STUBBED), *built_in], tmp_path, "in-tree")
    headers = [flag.replace("-I", "-isystem", 1) for flag in find_compiler().includes("host")]
    sources = [*tmp_path.glob("*/op_host/*.cpp"), *tmp_path.glob("*/op_graph/*.cpp")]
    assert len(sources) == 3 * 4
    command = ["g++", "-std=c++17", *OPS_MATH_FLAGS, *headers]
    # Precompiling the stand-in headers makes each file ten times as quick.
    prefix = tmp_path / "prefix.h"
    prefix.write_text('#include "register/op_def_registry.h"\n')
    subprocess.run([*command, prefix], check=True)
    done = subprocess.run(
        [*command, "-include", prefix, "-fsyntax-only", *sources], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_the_example_calls_the_newest_version_with_the_operators_own_ports(project):
    example = (project[0] / "examples/test_aclnn_stubbed.cpp").read_text()
    assert '#include "aclnn_stubbed_v2.h"' in example
    assert "aclnnStubbedV2GetWorkspaceSize(sizes, x, mode, axes, late, y" in example
    assert "aclnnStubbedV2(workspace" in example
    assert "aclTensor* sizes" in example


def test_the_preset_names_only_chips_that_cmake_accepts(project):
    folder, notes = project
    (preset,) = json.loads((folder / "CMakePresets.json").read_text())["configurePresets"]
    assert preset["cacheVariables"]["ASCEND_COMPUTE_UNIT"]["value"] == "ascend910b;ascend950"
    assert any("leaves out ascend910_55" in note for note in notes)


@pytest.mark.parametrize(("chip", "has_core_type"), [("ascend950", False), ("ascend910b", True)])
def test_the_jit_flag_takes_the_place_of_the_core_type(project, chip, has_core_type):
    info = (project[0] / f"op_info/stubbed/aic-{chip}-ops-info.ini").read_text()
    assert ("coreType.value=AiCore" in info) is has_core_type
