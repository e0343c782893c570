"""CANN's merge rules. Each expected result is what CANN's own OpDef library gives."""

import pytest

import opsmith
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.registry.model.definition import DEFAULT_CONFIG, Follow, InitValue
from support.opdefs import ADD_CHIP, PLAIN_PORTS, opdef, rows

ADD_CONFIG = 'AICore().AddConfig("ascend910b", c);'
CONFIG = f"{PLAIN_PORTS} OpAICoreConfig c;"
INT_PORTS = 'c.Input("x").DataType({DT_INT8}); c.Output("y").DataType({DT_INT8});'


def source(body, **parts):
    return opdef(body, before="using namespace ge;", **parts)


ROWS = {
    "lists cross, the last fastest": (
        'Input("x").DataType({DT_INT8, DT_BOOL}).FormatList({FORMAT_ND, FORMAT_NCHW});'
        'Output("y").DataTypeList({DT_FLOAT, DT_INT32});' + ADD_CHIP,
        [
            f"{x}{form} {y}"
            for x in ("int8", "bool")
            for form in ("", "@NCHW")
            for y in ("float32", "int32")
        ],
    ),
    "a second call edits the port": (
        PLAIN_PORTS + 'Input("x").Format({FORMAT_NHWC, FORMAT_ND});' + ADD_CHIP,
        ["float16@NHWC float16", "float32 float32"],
    ),
    "scalars and value-dependent ports are ND": (
        'Input("x").DataType({DT_INT8, DT_BOOL}).Format({FORMAT_NCHW}).ValueDepend(REQUIRED);'
        'Input("s").Scalar().To("x"); Input("t").ScalarList().To(DT_INT64);' + ADD_CHIP,
        ["int8 int8 int64", "bool bool int64"],
    ),
    "a follower tracks a list through an override": (
        'Input("x").DataTypeList({DT_FLOAT}); Output("y").Follow("x"); OpAICoreConfig c;'
        'c.Input("x").DataTypeList({DT_INT8, DT_BOOL});' + ADD_CONFIG,
        ["int8 int8", "bool bool"],
    ),
    "an override replaces the lists": (CONFIG + INT_PORTS + ADD_CONFIG, ["int8 int8"]),
    "placeholders that every chip overrides": (
        'Input("x").DataType({DT_MAX}).Format({FORMAT_END}); OpAICoreConfig c;'
        'c.Input("x").DataType({DT_INT8}).Format({FORMAT_ND});' + ADD_CONFIG,
        ["int8"],
    ),
}

PLAIN_ROWS = ["float16 float16", "float32 float32"]
TRAPS = {
    "lists 1 formats but": (PLAIN_PORTS + 'Input("x").Format({FORMAT_ND});' + ADD_CHIP, []),
    "'x' has no dtypes": (CONFIG + 'c.Input("x").AutoContiguous();' + ADD_CONFIG, []),
    "the first way wins": (
        PLAIN_PORTS + 'Input("x").DataTypeList({DT_INT8});' + ADD_CHIP,
        PLAIN_ROWS,
    ),
    "the list is empty": (PLAIN_PORTS + 'Input("x").DataType({});' + ADD_CHIP, PLAIN_ROWS),
    "is repeated": (
        PLAIN_PORTS + 'Input("x").FormatList({FORMAT_NCHW, FORMAT_NCHW});' + ADD_CHIP,
        PLAIN_ROWS,
    ),
    "needs Scalar": (PLAIN_PORTS + 'Input("x").To(DT_INT8);' + ADD_CHIP, PLAIN_ROWS),
    "must be another input": (PLAIN_PORTS + 'Input("x").Follow("y");' + ADD_CHIP, PLAIN_ROWS),
    "once optional": (
        PLAIN_PORTS + 'Attr("a").AttrType(OPTIONAL).AttrType(REQUIRED);' + ADD_CHIP,
        PLAIN_ROWS,
    ),
    "never uses its default": (PLAIN_PORTS + 'Attr("a").Int(3);' + ADD_CHIP, PLAIN_ROWS),
    "reaches no chip": (CONFIG + ADD_CONFIG + INT_PORTS, PLAIN_ROWS),
    "replaces the whole": (CONFIG + INT_PORTS + ADD_CONFIG + ADD_CHIP, PLAIN_ROWS),
    "loses kind=optional, auto_contiguous": (
        CONFIG + 'Input("x").ParamType(OPTIONAL).AutoContiguous();' + INT_PORTS + ADD_CONFIG,
        ["int8 int8"],
    ),
    "adds one at the end": (
        CONFIG + 'c.Input("X").DataType({DT_INT8, DT_BOOL});' + ADD_CONFIG,
        ["float16 int8 float16", "float32 bool float32"],
    ),
    "follows the operator's port": (
        'Input("x").DataType({DT_FLOAT}); Output("y").Follow("x"); OpAICoreConfig c;'
        'c.Input("x").DataType({DT_INT8});' + ADD_CONFIG,
        ["int8 float32"],
    ),
    "multiply": (
        'for (auto n : {"a", "b"}) Input(n).DataTypeList({DT_INT8, DT_BOOL});' + ADD_CHIP,
        ["int8 int8", "int8 bool", "bool int8", "bool bool"],
    ),
}


@pytest.mark.parametrize(("body", "expected"), ROWS.values(), ids=ROWS)
def test_rows(imported, body, expected):
    assert rows(imported(source(body))) == expected


@pytest.mark.parametrize("says", TRAPS)
def test_a_trap_is_reproduced_with_a_warning(write, says):
    body, expected = TRAPS[says]
    with pytest.warns(UserWarning, match=says) as caught:
        (op,) = opsmith.import_file(write("demo_def.cpp", source(body)))
    assert len(caught) == 1
    assert rows(op) == expected


def test_configs(imported):
    body = (
        f'{CONFIG} AICore().AddConfig("ascend950", c); c.ExtendCfgInfo("opFile.value", "a")'
        '.DynamicFormatFlag(false).ExtendCfgInfo("opFile.value", "b");'
        'AICore().AddConfig("ascend910", c).AddConfig("ascend310p");'
    )
    assert [(chip.name, chip.config) for chip in imported(source(body)).chips] == [
        ("ascend310p", DEFAULT_CONFIG),
        ("ascend910", (("dynamicFormat.flag", "false"), ("opFile.value", "b"))),
        ("ascend950", ()),
    ]


def test_registered_configs_come_from_this_file_and_its_neighbours(imported, write):
    make = f"[]() {{ ops::OpAICoreConfig c; {INT_PORTS} return c; }}"
    write("demo/op_host/ascend950/more.cpp", f"REGISTER_OP_AICORE_CONFIG(Demo, ascend950, {make});")
    op = imported(
        source(PLAIN_PORTS, after=f"REGISTER_OP_AICORE_CONFIG(Demo, ascend910b, {make});")
    )
    assert rows(op) == rows(op, "ascend950") == ["int8 int8"]


def test_the_rest_of_the_api(imported):
    body = """
    Comment(CommentSection::BRIEF, "Adds.").Comment(CommentSection::SEE, "Sub");
    Input("x").DataTypeList({DT_INT4, DT_INT8}).DataTypeForBinQuery({DT_INT32, DT_INT8})
        .ValueDepend(OPTIONAL, DependScope::TILING).Comment("left");
    Output("y").Follow("x", FollowType::DTYPE).InitValue({ScalarType::FLOAT32, 1});
    Attr("group").String();
    MC2().HcclGroup({"group"}).HcclServerType(HcclServerType::CCU, "ascend950");
    FormatMatchMode(FormatCheckOption::STRICT).EnableFallBack();
    AICore().LaunchWithZeroEleOutputTensors(true).AddConfig("ascend950");
    """
    op = imported(source(body))
    (x,), (y,) = op.inputs, op.outputs
    assert (op.description, op.comments) == ("Adds.", (("see", "Sub"),))
    assert (x.value_depend, x.depend_scope, x.description) == ("optional", "tiling", "left")
    assert x.bin_query_dtype == (DTYPES["int32"], DTYPES["int8"])
    assert (y.follow, y.init_value) == (Follow("x", "dtype"), (InitValue(DTYPES["float32"], 1),))
    assert (op.hccl_groups, op.hccl_servers) == (("group",), (("ascend950", "ccu"),))
    assert op.format_match_mode == "strict"
    assert op.enable_fallback and op.launch_with_empty_outputs


def test_ai_cpu_lists_stay_as_written(imported):
    body = (
        'Input("x").DataType({DT_INT8, DT_BOOL, DT_DOUBLE});'
        'Output("y").DataType({DT_INT8, DT_BOOL});'
        'AICPU().KernelSo("libdemo.so").UserDefined(true);'
    )
    view = imported(source(body)).to_dict()
    assert view["chips"] == {}
    assert view["declared"]["inputs"] == [{"name": "x", "DataType": ["int8", "bool", "double"]}]
    assert view["aicpu"]["opInfo.kernelSo"] == "libdemo.so"
    assert view["aicpu"]["opInfo.userDefined"] == "True"


def test_a_product_past_the_limit_is_refused(refusal):
    body = """for (int i = 0; i < 30; i++)
        Input(std::to_string(i).c_str()).DataTypeList({DT_INT8, DT_BOOL});"""
    assert "limit of 10,000 rows" in refusal(source(body)).message
