"""What is left to the user's kernel, and why."""

import dataclasses

import numpy as np
import pytest
from click.testing import CliRunner

import opsmith
from opsmith.cli import main
from support.codegen import edit
from support.lowering import declare, lowered, problems, reasons

OPS = opsmith.load()
TWO_BLOCKERS = """\
op: Blocked
inputs: [{name: x, dtype: [complex64, float16]}]
outputs: [{name: y, dtype: x}]
compute: |
  product = tan(x)
  shifted = product + 1
  y = tan(shifted) if x.dtype == complex64 else shifted
chips: [ascend950]
"""
DOUBLED = """\
op: Doubled
inputs: [{name: x, dtype: [float32, int32]}]
outputs: [{name: y, dtype: x}]
compute: y = int32(abs(tan(complex64(x)))) if x.dtype == int32 else x + x
chips: [ascend910b, ascend310p]
"""
USERS_KERNEL = """
        AscendC::TBuf<> buffer;
        pipe_.InitBuffer(buffer, 4096);
        const auto tile = buffer.Get<DTYPE_X>();
        const uint32_t count = tiling_->xShape.dims[tiling_->xShape.rank - 1];
        DoubledTiles::LoadTile(tile, xGm_, 0, count);
        AscendC::PipeBarrier<PIPE_ALL>();
        DoubledTiles::StoreTile(yGm_, 0, tile, count, buffer.Get<uint8_t>()[2048]);
        return; //"""


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize(
    ("chip", "dtype", "formula", "reason"),
    [
        ("ascend950", "complex64", "tan(a)", "no Tan for complex64"),
        ("ascend950", "int32", "a * int(a)", "lacks value_depend"),
        ("ascend310p", "float16", "convert(widen(a), float16)", "saturates float16"),
        ("ascend310p", "float32", "sort(a)", "no Sort for float32"),
        ("kirin9030", "float32", "a + a", "no profile of kirin9030"),
    ],
)
def test_each_stubbed_row_has_its_reason(tmp_path, chip, dtype, formula, reason):
    op, ops = declare(tmp_path, {"a": dtype}, [(dtype, formula)], [chip])
    (found,) = reasons(op, ops, chip).values()
    assert reason in found


def test_one_project_runs_its_lowered_rows_and_fails_on_the_others(tmp_path):
    dtypes = "[float32, complex64]"
    op, ops = declare(tmp_path, {"a": dtypes}, [(dtypes, "tan(a)")], ["ascend950"])
    device, project = opsmith.Device("ascend950", ops), tmp_path / "project"
    opsmith.generate(op, project)
    assert problems(device, project, op, [np.arange(40, dtype=np.float32)]) == []
    with pytest.raises(opsmith.KernelError, match="no kernel yet"):
        device.launch(project, np.arange(40, dtype=np.complex64))


def test_a_stub_names_no_type_that_its_chip_lacks(tmp_path):
    for chip, element in (("ascend950", "DTYPE_A"), ("ascend910b", "uint8_t")):
        op, _ = declare(tmp_path, {"a": "complex64"}, [("complex64", "tan(a)")], [chip])
        opsmith.generate(op, tmp_path / chip)
        stub = (tmp_path / chip / "op_kernel/probe_user_kernel.h").read_text()
        assert f"GlobalTensor<{element}> aGm_" in stub


def test_every_pair_of_cast_is_lowered_on_ascend950():
    assert len(OPS["Cast"].chip("ascend950").signatures) == 159
    assert reasons(OPS["Cast"], OPS, "ascend950") == {}


def test_three_quarters_of_the_library_s_rows_are_lowered_on_ascend950():
    ops = [OPS[name] for name in OPS if OPS[name].chip("ascend950")]
    alone = [dataclasses.replace(op, chips=(op.chip("ascend950"),)) for op in ops]
    stubbed = sum(len(lowered(op, OPS).stubbed) for op in alone)
    assert stubbed <= 0.25 * sum(len(op.chips[0].signatures) for op in alone)


def test_gen_and_show_give_every_blocker_at_its_line(write, tmp_path):
    path = write("blocked.yaml", TWO_BLOCKERS)
    for result in (invoke("gen", path, "-o", tmp_path / "project"), invoke("show", path)):
        assert result.exit_code == 0
        lines = [line.strip() for line in result.output.splitlines() if "blocked.yaml:" in line]
        assert lines[0].startswith(f"{path}:5:13: ")
        assert lines[1].startswith(f"{path}:7:7: ")
        assert lines[1].endswith("Tan for complex64, for (complex64, complex64) on ascend950")


def test_show_says_which_rows_get_a_kernel(write):
    lines = invoke("show", write("doubled.yaml", DOUBLED)).output.splitlines()
    rows = [line.split() for line in lines if line.startswith(("  float32", "  int32"))]
    assert rows == [["float32", "float32", "generated"], ["int32", "int32", "stub"]]
    assert "kernel: generated for every row" in invoke("show", "Gelu").output


def test_no_stubs_makes_a_stub_an_error(write, tmp_path):
    result = invoke("gen", write("doubled.yaml", DOUBLED), "-o", tmp_path / "a", "--no-stubs")
    assert result.exit_code == 1
    assert "doubled.yaml:4:" in result.stderr
    assert not (tmp_path / "a").exists()
    assert invoke("gen", "Gelu", "-o", tmp_path / "b", "--no-stubs").exit_code == 0


def test_a_filled_stub_keeps_its_rows_until_it_is_moved_away(write, tmp_path):
    path, project = write("doubled.yaml", DOUBLED), tmp_path / "project"
    stub, x = project / "op_kernel/doubled_user_kernel.h", np.arange(11, dtype=np.int32)
    invoke("gen", path, "-o", project)
    edit(stub, "// TODO", USERS_KERNEL)
    edit(path, "int32(abs(tan(complex64(x)))) if x.dtype == int32 else ", "")
    edit(path, "[float32, int32]", "[float32, int32, float16]")
    for _ in range(2):
        assert "2 of 6 rows stay with your kernel" in invoke("gen", path, "-o", project).stderr
    device = opsmith.Device("ascend310p", opsmith.load(path))
    assert np.array_equal(device.launch(project, x), x)
    stub.unlink()
    assert "stay with" not in invoke("gen", path, "-o", project).stderr
    assert "user_kernel" not in (project / "op_kernel/doubled.cpp").read_text()


def test_a_stub_that_was_never_filled_gives_up_its_rows(write, tmp_path):
    path, project = write("doubled.yaml", DOUBLED), tmp_path / "project"
    invoke("gen", path, "-o", project)
    edit(path, "int32(abs(tan(complex64(x)))) if x.dtype == int32 else ", "")
    assert "stay with" not in invoke("gen", path, "-o", project).stderr
    assert "user_kernel" not in (project / "op_kernel/doubled.cpp").read_text()
