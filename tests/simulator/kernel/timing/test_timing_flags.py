import json
from xml.etree import ElementTree

import numpy as np
import pytest

import opsmith
from opsmith.simulator.kernel.launch import launch
from support.declarations import ROOT
from support.kernel import probe_operator, write_project

SIGMOID = ROOT / "examples/programs/sigmoid.asc"
SCALE_ADD = ROOT / "examples/scale_add"
RUN = ("run", SCALE_ADD / "scale_add.yaml", "x=1,2", "bias=3,4", "--chip")


@pytest.mark.parametrize(("buffers", "name"), [(1, "one-buffer.svg"), (2, "two-buffers.svg")])
def test_the_manuals_plots_are_current(cli, tmp_path, buffers, name):
    defines = ["-D", f"BUFFERS={buffers}"] if buffers > 1 else []
    files = "--plot", tmp_path / name, "--trace", tmp_path / "trace.json"
    result = cli("exec", SIGMOID, "--chip", "ascend910b", "--json", *defines, *files)
    assert (tmp_path / name).read_text() == (ROOT / "docs/images" / name).read_text()
    assert ElementTree.parse(tmp_path / name).getroot().tag.endswith("svg")
    (launch,) = json.loads(result.stdout)["launches"]
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert sum(it["ph"] == "X" for it in events) == launch["copies"] + launch["vector_calls"]


def test_a_matmul_object_is_timed_alike_with_and_without_its_arithmetic(cli, tmp_path):
    np.save(tmp_path / "a.npy", np.ones((1024, 1024), np.float16))
    given = f"a={tmp_path}/a.npy", f"b={tmp_path}/a.npy"
    command = "run", *given, "--chip", "ascend910b", "--kernel", ROOT / "examples/product", "--json"
    full, quick = (json.loads(cli(*command, *flag).stdout) for flag in ([], ["--time-only"]))
    assert quick == {**full, "outputs": {}}
    chip, launch = opsmith.Device("ascend910b").chip, full["launch"]
    at_peak = (1024 // 16) ** 3 / launch["cores"] / chip.clock_mhz
    assert at_peak <= launch["pipes"]["M"] < 2 * at_peak
    # Loads and products overlap.
    assert launch["pipes"]["M"] < launch["time_us"] < sum(launch["pipes"].values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*RUN, "ascend910b", "--time-only"), "give its project with --kernel"),
        ((*RUN, "ascend910b", "--kernel", SCALE_ADD, "--time-only", "-o", "out"), "no outputs"),
        ((*RUN, "all", "--kernel", SCALE_ADD, "--trace", "t.json"), "name a chip"),
        (("exec", SIGMOID, "--chip", "ascend310p", "--plot", "p.svg"), "has no costs"),
        (("exec", SIGMOID, "--chip", "ascend950", "--trace", SIGMOID), "would be overwritten"),
        (("exec", SIGMOID, "--chip", "ascend950", "--trace", "t", "--plot", "t"), "the same file"),
        (("exec", SIGMOID, "--chip", "ascend950", "--time-only", "--gdb"), "drop one"),
    ],
)
def test_flags_that_cannot_work_are_refused(cli, arguments, message):
    result = cli(*arguments)
    assert result.exit_code
    assert message in result.output


def test_a_profile_changes_drops_or_gives_costs(write):
    write("lab/a.yaml", "chip: quick\nlike: ascend910b\ncosts: {load_rate: 90, calls: {Exp: 1}}")
    path = write("lab/b.yaml", "chip: untimed\nlike: ascend910b\ncosts: null")
    ops = opsmith.load(path.parent)
    base, quick = ops.chip("ascend910b"), ops.chip("quick")
    assert quick.costs == {**base.costs, "load_rate": 90}
    assert quick.call_costs == {**base.call_costs, "Exp": 1}
    assert not ops.chip("untimed").costs
    with pytest.raises(opsmith.DefinitionError, match=r"c\.yaml:3.*store_rate"):
        opsmith.load(write("c.yaml", "chip: part\nlike: ascend310p\ncosts: {load_rate: 90}"))


CONSTANT_TILING = """
using T = MatmulType<TPosition::GM, CubeFormat::ND, half>;
constexpr auto MDL = MatmulConfigMode::CONFIG_MDL;
constexpr MatmulShapeParams SMALL = {512, 512, 4096, 128, 256, 64};
constexpr MatmulShapeParams WIDE = {512, 512, 4096, 128, 256, 128};
constexpr auto small = GetMatmulApiTiling<T, T, T, T>(GetMMConfig<MDL>(SMALL));
constexpr auto wide = GetMatmulApiTiling<T, T, T, T>(GetMMConfig<MDL>(WIDE));
for (auto it : {small, wide}) printf("%d %d %d %d\\n", it.dbL0A, it.dbL0B, it.stepKa, it.depthA1);
"""


def test_a_constant_tiling_has_two_buffers_where_they_fit(tmp_path):
    project = write_project(tmp_path, CONSTANT_TILING)
    kernel = project / "op_kernel/probe.cpp"
    kernel.write_text('#include "lib/matmul_intf.h"\n' + kernel.read_text())
    chip, x = opsmith.Device("ascend910b").chip, np.ones(8, np.float16)
    report = launch(chip, opsmith.load(), project, [x], {}, op=probe_operator())
    assert {"2 2 4 8", "2 1 2 4"} <= set(report.printed.splitlines())
