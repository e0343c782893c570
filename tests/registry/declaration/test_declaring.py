import json

import pytest

import opsmith
from opsmith.registry.declaration.declare import parse_operators
from support.declarations import SCALE_SHIFT, TWICE


def declare(text):
    (op,) = parse_operators(text)
    return op


def rows(text, chip="ascend950"):
    return declare(text).to_dict()["chips"][chip]["signatures"]


def problems(text):
    with pytest.raises(opsmith.DefinitionError) as caught:
        parse_operators(text, "op.yaml")
    return caught.value.problems


BLOCKS = "op: A\ninputs: [x]\noutputs: [y]\nchips: [ascend950]\n"


def test_the_list_form_pairs_positions_and_a_chip_narrows_it():
    view = opsmith.load(SCALE_SHIFT)["ScaleShift"].to_dict()
    assert view["chips"]["ascend950"]["signatures"] == [
        [it] * 3 for it in ("float16", "float32", "bfloat16")
    ]
    assert view["chips"]["ascend310p"]["signatures"] == [["float16"] * 3, ["float32"] * 3]
    assert view["inputs"][1] == {"name": "bias", "param_type": "optional"}
    assert view["attrs"] == [
        {"name": "alpha", "type": "float", "required": False, "default": 0.001}
    ]


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        (
            "[{x: [fp16, DT_FLOAT], y: [int8, x]}]",
            "float16,int8 float16,float16 float32,int8 float32,float32",
        ),
        ("[{x: y, y: ge::DT_BF16}, {x: double, y: half}]", "bfloat16,bfloat16 float64,float16"),
        ("[{x: small, y: small, where: x != y}]", "int8,uint8 uint8,int8"),
        ("[{x: [small, bool], y: x, where: not x in small}]", "bool,bool"),
        (
            "[{x: float16@FRACTAL_NZ, y: [x, x@ND]}]",
            "float16@FRACTAL_NZ,float16@FRACTAL_NZ float16@FRACTAL_NZ,float16",
        ),
        ("[{x: int8, y: x}, {x: int8, y: x}]", "int8,int8 int8,int8"),
    ],
)
def test_blocks_are_cross_products_joined_in_order(blocks, expected):
    found = rows(f"{BLOCKS}sets: {{small: [int8, uint8]}}\nsignatures: {blocks}")
    assert " ".join(map(",".join, found)) == expected


def test_one_name_can_be_an_input_and_an_output():
    text = "op: A\ninputs: [v]\noutputs: [v]\nchips: [ascend950]\nsignatures: "
    assert rows(text + "[{v: int8}, {v: int8, out.v: int32}]") == [["int8"] * 2, ["int8", "int32"]]


def test_a_chip_changes_ports_rows_and_config():
    text = TWICE.replace("chips: [ascend950]\n", "") + (
        "chips:\n"
        "  ascend910: {signatures: [{x: float16, y: float32}], defaults: false}\n"
        "  ascend910b: {dynamic_format: false, precision_reduce: unset, extend: {a.flag: True}}\n"
        "  ascend950: {inputs: [{name: x, auto_contiguous: true}, {name: z, dtype: int8}]}\n"
    )
    chips = declare(text).to_dict()["chips"]
    assert chips["ascend910"] == {"config": {}, "signatures": [["float16", "float32"]]}
    config = chips["ascend910b"]["config"]
    assert (config["dynamicFormat.flag"], config["a.flag"]) == ("false", "True")
    assert "precision_reduce.flag" not in config
    assert chips["ascend950"]["signatures"] == [[it, "int8", it] for it in ("float16", "float32")]
    assert chips["ascend950"]["inputs"][0]["auto_contiguous"] is True


def test_scalars_follow_and_value_dependence():
    text = """
op: A
inputs:
  - {name: x, dtype: [float16, int8], format: NCHW}
  - {name: axes, dtype: int64, format: NCHW, value_depend: required}
  - {name: s, scalar: true, to: x}
outputs: [{name: y, follow: x}]
chips: [ascend950]
"""
    assert rows(text)[1] == ["int8@NCHW", "int64", "int8", "int8@NCHW"]


def test_ai_cpu_lists_have_free_lengths():
    text = (
        "op: A\ninputs: [{name: x, dtype: [bf16, float, int8]}, {name: i, dtype: [int32, int64]}]\n"
        "aicpu: {opInfo.engine: DNN_VM_AICPU}"
    )
    declared = declare(text).to_dict()["declared"]["inputs"]
    assert [port["DataType"] for port in declared] == [
        ["bf16", "float", "int8"],
        ["int32", "int64"],
    ]


@pytest.mark.parametrize(
    ("attr", "default"),
    [
        ("{type: float, default: 1e-3}", 0.001),
        ("{type: float, default: 0.16666666666}", 0.16666667),
        ("{type: str, default: on}", "on"),
        ("{type: string, default: 007}", "007"),
        ("{type: str, default: ''}", ""),
        ("{type: int, default: 010}", 10),
        ("{type: bool, default: FALSE}", False),
        ("{type: ListInt, default: [1, 2]}", [1, 2]),
        ("{type: list_list_int, default: [[1], []]}", [[1], []]),
        ("{type: dtype, default: bf16}", 27),
    ],
)
def test_the_declared_type_decides_what_a_default_means(attr, default):
    (found,) = declare(f"op: A\nattrs: {{no: {attr}}}").to_dict()["attrs"]
    assert (found["name"], found["default"], type(found["default"])) == (
        "no",
        default,
        type(default),
    )


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("attrs:", "attr:", 6, "unknown key 'attr'; did you mean 'attrs'?"),
        ("name: x,", "name: x, kind: optinal,", 3, "did you mean 'optional'?"),
        ("outputs:", "  - {name: x, dtype: float16}\noutputs:", 4, "'x' is among the inputs twice"),
        ("compute", "  factor: int\ncompute", 8, "'factor' is given twice, first on line 7"),
        ("[ascend950]", "[ascendbanana]", 9, "unknown chip 'ascendbanana'; did you mean 'ascend"),
        ("Twice", "Add-Custom", 1, "'Add-Custom' is not an identifier"),
        ("float, default: 2", "int, required: false", 7, "has no default"),
        ("float, default: 2", "int, default: abc", 7, "expected a whole number, found 'abc'"),
        ("float, default: 2", "float, default: 1e40", 7, "does not fit in a float32"),
        ("float16,", "flaot16,", 3, "did you mean 'float16'?"),
        ("dtype: x", "dtype: [int8, int8, int8]", 5, "'y' lists 3 dtypes but 'x' lists 2"),
        (", dtype: x", "", 5, "'y' has no dtype"),
        ("dtype: x", "dtype: y", 3, "copy each other"),
        ("dtype: x", "dtype: x, format: NCWH", 5, "did you mean 'NCHW'?"),
        ("[ascend950]", "{ascend950: {only: {x: int8}}}", 9, "leaves no row"),
        ("[ascend950]", "{ascend950: {only: {z: float16}}}", 9, "unknown port 'z'"),
        ("[ascend950]", "{ascend950: {dynamic_format: maybe}}", 9, "expected true or false"),
        ("op:", "version: 2\nop:", 1, "reads format version 1, not '2'"),
        ("op: Twice\n", "", 1, "'op' is missing"),
        ("  factor", "\tfactor", 7, "indented with a tab"),
        ("float16, float32", "float16，float32", 3, "a full-width comma"),
        ("op: Twice", "op：Twice", 1, "a full-width colon"),
        ("Twice", "!!python/object/apply:os.getcwd []", 1, "is not supported"),
    ],
)
def test_a_mistake_is_reported_once_at_its_line(old, new, line, words):
    (problem,) = problems(TWICE.replace(old, new))
    assert words in problem.message
    assert (problem.location.file, problem.location.line) == ("op.yaml", line)


@pytest.mark.parametrize(
    ("block", "words"),
    [
        ("{x: int8}", "no dtype for 'y'"),
        ("{x: int8, y: x, where: x != y}", "no row meets"),
        ("{x: int8, y: x, where: x < y}", "no order"),
        ("{x: int8, y: x, where: 'open(1)'}", "not a condition"),
        ("{x: int8, y: x, where: x == itn8}", "did you mean 'int8'"),
    ],
)
def test_mistakes_in_blocks(block, words):
    (problem,) = problems(f"{BLOCKS}signatures:\n  - {block}")
    assert words in problem.message
    assert problem.location.line == 6


def test_check_reports_every_problem_at_once(cli, write):
    text = TWICE.replace("attrs", "attr").replace("float16", "flaot16").replace("950", "banana")
    text = text.replace("name: x,", "name: x, kind: requird,").replace("* factor", "* facter")
    path = write("op.yaml", text)
    result = cli("check", path)
    assert result.exit_code == 1
    places = [line.split(": error")[0] for line in result.stderr.splitlines() if ": error" in line]
    assert places == [f"{path}:{it}" for it in ("3:21", "3:38", "6:1", "8:18", "9:9")]
    assert "    attr:\n    ^\n" in result.stderr


def test_a_dtype_that_the_chip_lacks_is_only_a_warning(cli, write, tmp_path):
    path = write("op.yaml", TWICE.replace("float32", "bfloat16").replace("950", "310p"))
    result = cli("check", path)
    assert result.exit_code == 0
    assert f"{path}:9:9: warning: ascend310p has no bfloat16" in result.stderr
    assert cli("gen", path, "-o", tmp_path / "out").exit_code == 0


@pytest.mark.conformance
def test_cast_is_the_vendors_on_ascend950(cli, shared):
    vendor = json.loads((shared / "data/opdefs/cast.jsonl").read_text())
    ours = json.loads(cli("show", "Cast", "--json").stdout)
    assert all(ours[key] == vendor[key] for key in ("op", "inputs", "outputs", "attrs"))
    ours, vendor = ours["chips"]["ascend950"], vendor["chips"]["ascend950"]
    assert sorted(ours["signatures"]) == sorted(vendor["signatures"])
    assert ours["config"] == vendor["config"]
