import json
import os
import subprocess
import sys

import jsonschema
import ml_dtypes
import numpy as np
import pytest
import yaml

from support.declarations import ROOT, SCALE_SHIFT

CAST = ("run", "Cast", "--chip", "ascend950")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_starter_passes_check_gen_and_test_and_is_never_overwritten(cli, tmp_path):
    assert cli("new", "AddCustom").stdout == "wrote add_custom.yaml\n"
    assert cli("check", "add_custom.yaml").output == "ok: 1 operator\n"
    assert cli("gen", "add_custom.yaml", "-o", "out").exit_code == 0
    assert cli("test", "add_custom.yaml").exit_code == 0
    (tmp_path / "add_custom.yaml").write_text("mine")
    assert cli("new", "add_custom").exit_code == 1
    assert (tmp_path / "add_custom.yaml").read_text() == "mine"
    assert cli("new", "../Out").exit_code == 1


def test_scale_shift_goes_through_check_gen_and_run(cli):
    assert cli("check", SCALE_SHIFT).exit_code == 0
    assert cli("gen", SCALE_SHIFT, "-o", "project").exit_code == 0
    np.save("x.npy", np.array([[1, 2], [3, 4]], np.float16).T)
    arguments = ("x=x.npy", "bias=10,20:float16", "alpha=0.5", "-o", "out")
    assert cli("run", SCALE_SHIFT, "--chip", "Ascend310P3", *arguments).exit_code == 0
    y = np.load("out/y.npy")
    assert (y.dtype, y.tolist()) == (np.float16, [[10.5, 21.5], [11, 22]])


def test_a_dtype_that_npy_lacks_is_saved_as_values_and_as_bytes_and_read_back(cli, tmp_path):
    assert cli(*CAST, "x=0.5,-6,1", "dst_type=float4_e2m1", "-o", "out").exit_code == 0
    assert np.load("out/y.npy").tolist() == [0.5, -6, 1]
    assert (tmp_path / "out/y.bin").read_bytes() == b"\xf1\x02"
    np.save("codes.npy", np.array([1, 15, 2], np.uint8))
    for source in ("out/y.npy:e2m1", "out/y.bin:e2m1:3", "codes.npy:e2m1"):
        assert (
            cli(*CAST, f"x={source}", "dst_type=0").stdout == "y: float32[3] = [0.5, -6.0, 1.0]\n"
        )


def test_bfloat16_saved_by_numpy_is_recognised(cli):
    np.save("x.npy", np.array([1.5], ml_dtypes.bfloat16))
    assert cli(*CAST, "x=x.npy", "dst_type=float32").stdout == "y: float32[1] = [1.5]\n"


def test_lists_of_tensors_and_of_attributes(cli):
    joined = cli("run", "ConcatD", "--chip", "ascend950", "x=[1,2]", "x=[3]", "concat_dim=0")
    assert joined.stdout == "y: float32[3] = [1.0, 2.0, 3.0]\n"
    soft = cli("run", "SoftmaxV2", "--chip", "ascend950", "x=[[0,0]]", "axes=[1]")
    assert soft.stdout == "y: float32[1, 2] = [[0.5, 0.5]]\n"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("missing.npy", "cannot read it"),
        ("pickled.npy", "never loaded"),
        ("short.npy", "cut short"),
        ("text.npy", "not a valid .npy"),
        ("raw.bin", "needs its dtype and shape"),
        ("raw.bin:float32:2x3", "takes 24 bytes"),
        ("third.npy:float16", "not all exact in float16"),
        ("1.5:int8", "cannot hold"),
        ("[[1],[2,3]]", "different lengths"),
    ],
)
def test_a_bad_input_is_named(cli, tmp_path, source, words):
    np.save("pickled.npy", np.array([{}]), allow_pickle=True)
    np.save("third.npy", np.full(9, 1 / 3, np.float32))
    (tmp_path / "short.npy").write_bytes((tmp_path / "third.npy").read_bytes()[:-4])
    (tmp_path / "text.npy").write_text("1,2,3")
    (tmp_path / "raw.bin").write_bytes(bytes(8))
    result = cli(*CAST, f"x={source}", "dst_type=int32")
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr


def test_run_does_not_overwrite_its_input(cli):
    np.save("y.npy", np.ones(2, np.float32))
    assert cli(*CAST, "x=y.npy", "dst_type=int8", "-o", ".").exit_code == 1
    assert np.load("y.npy").dtype == np.float32


def test_a_plugin_implements_an_operator(cli, write):
    write("op.yaml", "op: Flip\ninputs: [{name: x, dtype: int32}]\noutputs: [{name: y, dtype: x}]")
    write("flip.py", "@ops.implement('Flip')\ndef flip(x):\n    return x[::-1]")
    write("broken.py", "\n1 / 0")
    run = ("run", "op.yaml", "--chip", "reference", "x=1,2", "--plugin")
    assert cli(*run, "flip.py").stdout == "y: int32[2] = [2, 1]\n"
    assert "broken.py:2: ZeroDivisionError" in cli(*run, "broken.py").stderr


def test_a_project_with_no_yaml_takes_a_dtype_by_name(cli):
    assert cli("gen", "Cast", "-o", "cast", "--chip", "ascend950").exit_code == 0
    ran = cli(*CAST, "--kernel", "cast", "x=1.5,300,inf", "dst_type=int8")
    assert ran.stdout == "y: int8[3] = [1, 44, -1]\n"
    tested = cli("test", "--kernel", "cast", "--case", "float32,int8/typical")
    assert "1 passed, 0 failed" in tested.stdout


def test_bad_usage_exits_with_2(cli):
    assert [cli(*it).exit_code for it in (["rnu"], ["run", "Cast"], [*CAST, "x"])] == [2, 2, 2]


def test_show_draws_cast_as_a_matrix(cli):
    lines = cli("show", "Cast", "--chip", "Ascend950PR_9599").stdout.splitlines()
    header = next(index for index, line in enumerate(lines) if "x \\ y" in line)
    marks = {line.split()[0]: line.split()[1:] for line in lines[header + 1 :]}
    assert sum(row.count("x") for row in marks.values()) == 159
    assert marks["uint1"].index("x") == lines[header].split()[3:].index("f16")


def test_list_filters_by_chip_and_dtype_together(cli):
    def names(*filters):
        return {it["op"] for it in json.loads(cli("list", "--json", *filters).stdout)}

    assert "Cast" in names("--chip", "ascend950", "--dtype", "hifloat8") < names()
    assert not names("--chip", "ascend910", "--dtype", "hifloat8")


def test_the_schema_accepts_the_library_and_refuses_a_typo(cli):
    for flags, folder in (([], "ops"), (["--profile"], "chips")):
        validator = jsonschema.Draft202012Validator(json.loads(cli("schema", *flags).stdout))
        for path in (ROOT / "opdefs" / folder).rglob("*.yaml"):
            # As in an editor, whose keys are always text.
            data = json.loads(json.dumps(yaml.load(path.read_bytes(), yaml.CSafeLoader)))
            validator.validate(data)
            assert not validator.is_valid(data | {"attr": {}})


def test_the_shell_completes_operators_and_chips():
    def complete(*words):
        line = {"COMP_WORDS": " ".join(["opsmith", *words]), "COMP_CWORD": str(len(words))}
        environment = os.environ | line | {"_OPSMITH_COMPLETE": "bash_complete"}
        command = [sys.executable, "-m", "opsmith"]
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    assert complete("show", "CastL").split() == ["plain,CastLike"]
    assert complete("show", "--chip", "ascend95").split() == ["plain,ascend950"]


def test_check_and_gen_do_not_load_numpy():
    program = (
        "import sys; from opsmith.cli import main\n"
        "for words in (['check', sys.argv[1]], ['gen', sys.argv[1], '-o', 'out']):\n"
        "    main(words, standalone_mode=False)\n"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program, SCALE_SHIFT], check=False).returncode == 0
