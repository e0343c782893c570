import json
from xml.etree import ElementTree

import numpy as np
import pytest

import opsmith
from support.declarations import ROOT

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
