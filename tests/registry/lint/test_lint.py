import json
from pathlib import Path

import pytest

import opsmith
from opsmith.registry.lint.kinds import KINDS
from support.opdefs import ADD_CHIP, PLAIN_PORTS, line_of, mutants, opdef

DEFINITION, PROTOTYPE = "demo/op_host/demo_def.cpp", "demo/op_graph/demo_proto.h"
BINARIES = "demo/op_host/config/ascend910b/demo_binary.json"
BODY = f'{PLAIN_PORTS}this->Attr("eps").AttrType(OPTIONAL).Float(1e-8);\n{ADD_CHIP}\n'
PROTO = """#define FLOATS DT_FLOAT16, DT_FLOAT
namespace ge {
REG_OP(Demo)
    .INPUT(x, TensorType::FloatingDataType()) // .INPUT(old, TensorType({DT_BOOL}))
    .OUTPUT(y, "T")
    .ATTR(eps, Float, 0.00000001f)
    .DATATYPE(T, TensorType({FLOATS}))
    .OP_END_FACTORY_REG(Demo)
}
"""


def binaries(*dtypes, names=("x", "y"), **keys):
    def tensor(name, dtype):
        return {"name": name, "dtype": dtype, **keys}

    entries = [
        {"inputs": [tensor(name, it) for name in names[:-1]], "outputs": [[tensor(names[-1], it)]]}
        for it in dtypes
    ]
    return json.dumps({"op_type": "Demo", "op_list": entries}, indent=1)


CLEAN = {DEFINITION: opdef(BODY), PROTOTYPE: PROTO, BINARIES: binaries("float16", "float32")}


def alone(body):
    return {DEFINITION: opdef(body, "using namespace ge;"), PROTOTYPE: "", BINARIES: "{}"}


def plus(statements):
    return alone(BODY + statements)


def proto(old, new):
    return {PROTOTYPE: PROTO.replace(old, new)}


def configured(body, edits=""):
    return alone(f'{body} OpAICoreConfig c; {edits} AICore().AddConfig("ascend910b", c);')


def inferring(statements):
    return {
        "demo/op_graph/demo_infer.cpp": f"Status Infer(Context* c) {{ {statements} }}\n"
        "IMPL_OP(Demo).InferDataType(ops::Infer);"
    }


BOOL_X = 'c.Input("x").DataType({DT_BOOL});'
FOLLOWER = 'Input("x").DataType({DT_INT8}); Output("y").Follow("x");'
ONE, TWO = "{ScalarType::INT8, 1}", "{DT_INT32, DT_INT64}"
FAULTS = [
    ("unreadable", {DEFINITION: opdef("Unknown();")}),
    ("unreadable", {BINARIES: "{"}),
    ("unreadable", proto(".OUTPUT", "OUTPUT")),
    ("list_length", plus('Input("x").Format({FORMAT_ND});')),
    ("missing_list", plus('Input("z");')),
    ("op_build_rejects", plus('Output("y").InitValue(1);')),
    ("op_build_rejects", plus(f'Output("y").InitValue({{{ONE}, {ONE}, {ONE}}});')),
    ("aclnn_rejects", plus('Input("x").ValueDepend(REQUIRED);')),
    ("aclnn_rejects", plus(f'Input("n").DataType({TWO}).ValueDepend(REQUIRED);')),
    ("aclnn_rejects", plus('Input("x").AutoContiguous().IgnoreContiguous();')),
    ("aclnn_rejects", plus('Input("x").Version(1);')),
    ("aclnn_rejects", plus('Attr("a").ListListInt();')),
    ("aclnn_rejects", plus('MC2().HcclGroup("eps");')),
    ("inferred_dtype_not_in_def", inferring("c->SetOutputDataType(0, ge::DT_FLOAT);")),
    ("ignored_call", plus('Input("x").DataType({});')),
    ("chip_replaced", configured(BODY)),
    ("chip_adds_port", configured(PLAIN_PORTS, 'c.Input("z").DataTypeList({DT_INT8});')),
    ("follow_misses_override", configured(FOLLOWER, BOOL_X)),
    ("override_resets", configured('Input("x").ParamType(OPTIONAL);', BOOL_X)),
    ("unknown_shape_length", plus('Input("x").UnknownShapeFormat({FORMAT_ND});')),
    ("lists_multiply", plus(f'Input("a").DataTypeList({TWO}); Input("b").DataTypeList({TWO});')),
    ("unused_default", plus('Attr("a").Int(1);')),
    ("duplicate_rows", alone('Input("x").DataType({DT_INT8, DT_INT8});' + ADD_CHIP)),
    ("unknown_chip", plus('AICore().AddConfig("ascend910c");')),
    ("proto_port_count", proto('.OUTPUT(y, "T")', "")),
    ("proto_port_name", proto("(y,", "(z,")),
    ("proto_param_type", proto(".INPUT(x", ".OPTIONAL_INPUT(x")),
    ("def_dtype_not_in_proto", proto("{FLOATS}", "{DT_FLOAT16}")),
    ("def_dtype_not_in_proto", proto("{FLOATS}", "{DT_FLOAT16, DT_FLOAT32}")),
    ("def_dtype_not_in_proto", proto("{FLOATS}", "{DT_BF16, FloatingDataType}")),
    ("proto_attr_names", proto("eps", "epsilon")),
    ("proto_attr_type", proto("Float, 0.00000001f", "Int, 0")),
    ("proto_attr_required", proto("ATTR(eps, Float, 0.00000001f)", "REQUIRED_ATTR(eps, Float)")),
    ("proto_attr_default", proto("0.00000001f", "0.1")),
    ("binary_port_count", {BINARIES: binaries("float16", names="abc")}),
    ("binary_port_name", {BINARIES: binaries("float16", "float32", names="xz")}),
    ("def_rows_without_binary", {BINARIES: binaries("float16")}),
    ("binary_rows_not_in_def", {BINARIES: binaries("float16", "float32", "int8")}),
    ("binary_chip_not_in_def", {BINARIES.replace("910b", "950"): binaries("float16")}),
]


@pytest.fixture
def lint(cli, write, tmp_path):
    """Lints a clean project in which some files are replaced."""

    def run(changes, *options):
        for name, text in (CLEAN | changes).items():
            write(name, text)
        return cli("lint", tmp_path, *options)

    return run


@pytest.mark.parametrize(
    "changes",
    [
        {},
        inferring("auto dtype = c->GetInputDataType(0); c->SetOutputDataType(0, dtype);"),
        inferring("if (wide) c->SetOutputDataType(0, ge::DT_FLOAT);"),
        {BINARIES: binaries("int16", "int32", dtype_match_mode="DtypeByte")},
        plus('Attr("a").ListListInt();')
        | {"demo/CMakeLists.txt": "add_all_modules_sources(OPTYPE demo ACLNNTYPE aclnn_exclude)"},
    ],
)
def test_files_that_agree_have_no_finding(lint, changes):
    result = lint(changes, "--json")
    assert (result.exit_code, json.loads(result.stdout)) == (0, [])


@pytest.mark.parametrize(("kind", "changes"), FAULTS, ids=[kind for kind, _ in FAULTS])
def test_each_fault_gives_exactly_its_finding(lint, kind, changes):
    result = lint(changes, "--json")
    assert result.exit_code == 1
    assert [finding["kind"] for finding in json.loads(result.stdout)] == [kind]


def test_every_kind_is_tested():
    assert {kind for kind, _ in FAULTS} == set(KINDS)


def test_every_form_of_output_shows_both_places(lint, tmp_path):
    changes = proto("0.00000001f", "0.1")
    here = tmp_path / DEFINITION, line_of(CLEAN[DEFINITION], '"eps"')
    there = tmp_path / PROTOTYPE, line_of(PROTO, "eps")
    text = lint(changes).stdout
    assert f"{here[0]}:{here[1]}: high: Demo: 'eps' defaults to 1.0e-08 here but to 0.1" in text
    assert f"{there[0]}:{there[1]}" in text
    (finding,) = json.loads(lint(changes, "--json").stdout)
    assert (finding["op"], finding["file"], finding["line"]) == ("Demo", str(here[0]), here[1])
    assert finding["other"] == {"file": str(there[0]), "line": there[1]}
    (result,) = json.loads(lint(changes, "--sarif").stdout)["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("proto_attr_default", "error")
    assert [
        (it["physicalLocation"]["artifactLocation"]["uri"], it["physicalLocation"]["region"])
        for it in result["locations"] + result["relatedLocations"]
    ] == [(path.as_uri(), {"startLine": line}) for path, line in (here, there)]


def test_findings_can_be_switched_off(lint):
    changes = proto("(y,", "(z,")
    assert lint(changes, "--ignore", "proto_port_name").exit_code == 0
    assert lint(changes, "--min-severity", "medium").exit_code == 0
    assert lint(changes, "--ignore", "duplicate_rows").exit_code == 1
    assert lint(changes, "--ignore", "no_such_kind").exit_code == 2


@pytest.mark.parametrize("name", [PROTOTYPE, BINARIES])
def test_damaged_files_end_in_findings(lint, name):
    assert {lint({name: text}).exit_code for text in mutants(CLEAN[name], 150, seed=3)} == {0, 1}


@pytest.mark.parametrize("layout", ["in-tree", "standalone"])
def test_generated_projects_have_no_finding(cli, tmp_path, layout):
    ops = opsmith.load()
    for name in ("Cast", "Add", "MatMulV3", "ReduceSum"):
        opsmith.generate(ops[name], tmp_path / name, layout=layout)
    result = cli("lint", tmp_path)
    assert (result.stdout, result.stderr) == ("", "0 findings in 4 files\n")


def test_the_manual_lists_every_kind():
    page = (Path(__file__).parents[3] / "docs/import-and-lint.md").read_text(encoding="utf-8")
    for name, kind in KINDS.items():
        assert f"| `{name}` | {kind.severity} | {kind.summary} |" in page
