"""A kernel stays whole once one of its files is ejected."""

import json
import re

import numpy as np
import pytest
from click.testing import CliRunner

import opsmith
from opsmith.cli.commands.gen import command
from opsmith.codegen.cpp import helpers
from opsmith.codegen.output.eject import eject
from support.codegen import declare, edit, needs_compiler, snapshot

TIMES = """
op: T
inputs: [{name: x, dtype: [float32, float16]}]
outputs: [{name: y, dtype: x}]
attrs: {a: {type: float, default: 2}}
compute: y = x * a
chips: [ascend950]
"""
PLUS = TIMES.replace("x * a", "x + a")
SUMMED = TIMES.replace("x * a", "sum(x, -1)").replace("default: 2", "default: 3")
MANIFEST = ".opsmith-manifest.json"
HOST = {"standalone": "op_host/t.cpp", "in-tree": "op_host/t_tiling.cpp"}


def generate(text, out, layout="standalone", **options):
    return opsmith.generate(declare(text), out, layout, **options)


def kernel_paths(out, layout="standalone"):
    return [*(f"op_kernel/{it.name}" for it in out.glob("op_kernel/t*")), HOST[layout]]


def tiling_function(out, layout="standalone"):
    text = (out / HOST[layout]).read_text()
    return re.search(r"(?s)namespace optiling \{\n(.*)// namespace optiling", text)[1]


@pytest.fixture
def out(tmp_path):
    generate(TIMES, tmp_path / "p")
    eject(tmp_path / "p/op_kernel/t.h")
    return tmp_path / "p"


@pytest.mark.parametrize("layout", HOST)
def test_any_ejected_file_holds_the_others_until_it_is_deleted(tmp_path, layout):
    generate(TIMES, tmp_path / "times", layout)
    generate(SUMMED, tmp_path / "summed", layout)
    for number, path in enumerate(kernel_paths(tmp_path / "times", layout)):
        out = tmp_path / str(number)
        generate(TIMES, out, layout)
        eject(out / path)
        assert generate(TIMES, out, layout, check=True).written == ()
        kernel, tiling = snapshot(out / "op_kernel"), tiling_function(out, layout)

        (note,) = generate(SUMMED, out, layout).notes
        assert f"{out / path} is ejected, so the kernel no longer follows the formula" in note
        assert snapshot(out / "op_kernel") == kernel
        assert tiling in tiling_function(out, layout)
        host = b"".join(snapshot(out / "op_host").values())
        assert (b"Float(3.0f)" in host) == (b"Reduce(" in host) == (path != "op_host/t.cpp")
        assert generate(SUMMED, out, layout).written == ()

        (out / path).unlink()
        assert generate(SUMMED, out, layout).notes == ()
        assert snapshot(out) == snapshot(tmp_path / "summed")


@needs_compiler
def test_the_command_says_that_an_ejected_kernel_is_stale(out, write):
    new = write("new.yaml", PLUS)
    for flags in ([], ["--check"]):
        result = CliRunner().invoke(command, [str(new), "-o", str(out), *flags])
        assert result.exit_code == 0
        assert "op_kernel/t.h is ejected, so the kernel no longer follows" in result.output
    device, x = opsmith.Device("ascend950", opsmith.load(new)), np.float32([1, 5])
    assert np.asarray(device.run("T", x)).tolist() == [3, 7]
    assert np.asarray(device.launch(out, x, op="T")).tolist() == [2, 10]


def test_the_tiling_function_keeps_its_helpers_when_the_library_changes(out, monkeypatch):
    read = helpers._read

    def changed(library):
        return [it._replace(code=f"// new\n{it.code}") for it in read(library)]

    monkeypatch.setattr(helpers, "_read", changed)
    generate(TIMES, out)
    assert "// new\n" in (out / "op_host/t.cpp").read_text()
    assert "// new\n" not in tiling_function(out)
    assert "ge::graphStatus Fail(" in tiling_function(out)


@pytest.mark.parametrize("is_recorded", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("float16]}]", "float16]}, {name: b, dtype: x}]", "ports changed .* required input b"),
        ("attrs: {", "attrs: {b: int, ", r"from \(float a\) to \(int b, float a\)"),
        ("type: float", "type: int", r"attributes changed .* \(int a\)"),
        ("float16]", "float16, bfloat16]", r"new rows: \(bfloat16, bfloat16\)"),
        ("[ascend950]", "[ascend950, ascend910b]", "ascend910b is a new chip"),
        ("[ascend950]", "{ascend950: {extend: {opFile.value: u}}}", "entry changed"),
        ("chips: [ascend950]", "", "no chip"),
    ],
)
def test_a_kernel_that_no_longer_fits_is_refused(out, old, new, message, is_recorded):
    if not is_recorded:
        manifest = json.loads((out / MANIFEST).read_text())
        del manifest["kernels"]
        (out / MANIFEST).write_text(json.dumps(manifest))
    before = snapshot(out)
    with pytest.raises(opsmith.InputError, match=rf"(?s)t\.h is ejected.*{message}.*To go on"):
        generate(TIMES.replace(old, new), out)
    assert snapshot(out) == before


def test_a_held_kernel_cannot_change_layout(out):
    with pytest.raises(opsmith.InputError, match="layout changed"):
        generate(TIMES, out, "in-tree")


def test_a_row_can_be_dropped_and_taken_back(out):
    before = snapshot(out)
    generate(TIMES.replace(", float16", ""), out)
    assert "float16" not in (out / "op_info/t/aic-ascend950-ops-info.ini").read_text()
    generate(TIMES, out)
    assert snapshot(out) == before


def test_a_wholly_ejected_kernel_takes_any_declaration(out):
    for path in kernel_paths(out):
        eject(out / path)
    report = generate(TIMES.replace("type: float", "type: int"), out)
    assert out / "op_graph/t_proto.h" in report.written


def test_a_deleted_part_comes_back_only_if_it_would_be_the_same(out):
    before = snapshot(out)
    (out / "op_host/t.cpp").unlink()
    with pytest.raises(opsmith.InputError, match=r"t\.cpp is missing; restore it"):
        generate(SUMMED, out)
    generate(TIMES, out)
    assert snapshot(out) == before


def test_an_edit_to_a_held_part_is_still_a_conflict(out):
    edit(out / "op_host/t.cpp", "namespace optiling {\n", "namespace optiling {\n// mine\n")
    with pytest.raises(opsmith.InputError, match=r"t\.cpp: edited since"):
        generate(SUMMED, out)


def test_crlf_from_a_checkout_is_held_too(out):
    for path, content in snapshot(out).items():
        (out / path).write_bytes(content.replace(b"\n", b"\r\n"))
    before = snapshot(out / "op_kernel")
    generate(SUMMED, out)
    assert snapshot(out / "op_kernel") == before


def test_other_operators_of_the_project_follow_their_formulas(out, tmp_path):
    generate(TIMES.replace("op: T", "op: U"), out)
    summed = [declare(SUMMED), declare(SUMMED.replace("op: T", "op: U"))]
    held = snapshot(out / "op_kernel")
    assert len(opsmith.generate(summed, out).notes) == 1
    opsmith.generate(summed[1], tmp_path / "u")
    assert snapshot(out / "op_kernel") == held | snapshot(tmp_path / "u/op_kernel")


@pytest.mark.parametrize("dtypes", ["float32, complex64", "complex64"])
def test_rows_stay_on_the_stub_when_they_could_be_lowered(tmp_path, dtypes):
    stubbed = TIMES.replace("float32, float16", dtypes).replace("x * a", "tan(x)")
    generate(stubbed, tmp_path)
    eject(tmp_path / "op_kernel/t.cpp")
    before = snapshot(tmp_path / "op_kernel")
    report = generate(stubbed.replace("tan(x)", "x"), tmp_path)
    assert snapshot(tmp_path / "op_kernel") == before
    assert "TUserTiling(" in tiling_function(tmp_path)
    assert "no longer follows the formula" in report.notes[-1]
