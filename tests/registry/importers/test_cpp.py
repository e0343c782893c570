import pytest

import opsmith
from support.cpp_constructs import BOTH, LISTS, VALUES, V
from support.opdefs import ADD_CHIP, PLAIN_PORTS, line_of, opdef, rows

USE_TYPES = f'\nthis->Input("x").DataType(types);{ADD_CHIP}'
PLAIN = PLAIN_PORTS + ADD_CHIP
PLAIN_ROWS = ["float16 float16", "float32 float32"]
TILING_CODE = """
#include "absent_tiling.h"
BEGIN_TILING_DATA_DEF(Data)
TILING_DATA_FIELD_DEF(uint32_t, size);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Demo, Data)
namespace optiling {
static ge::graphStatus Tiling(gert::TilingContext *context) {
#ifdef SOME_BUILD_FLAG
    CHECK(context != nullptr, LOG("}"), return ge::GRAPH_FAILED);
#endif
    return ge::GRAPH_SUCCESS;
}
}
"""


@pytest.mark.parametrize("parts", LISTS.values(), ids=LISTS)
def test_each_construct_gives_its_list(imported, parts):
    op = imported(opdef(**parts | {"body": parts["body"] + USE_TYPES}))
    assert rows(op) == ["float16", "float32"]


@pytest.mark.parametrize(("call", "default"), VALUES.items())
def test_values_follow_cpp_rules(imported, call, default):
    (attr,) = imported(opdef(f'this->Attr("a").AttrType(OPTIONAL).{call};')).attrs
    assert (attr.default, type(attr.default)) == (default, type(default))


def test_tiling_code_beside_the_definition_is_passed_over(imported):
    body = PLAIN + "this->SetInferShape(ge::Infer).AICore().SetTiling(optiling::Tiling);"
    op = imported(opdef(body, before=TILING_CODE))
    assert rows(op) == PLAIN_ROWS
    assert op.hooks == ("infer_shape", "tiling")


def test_a_builder_copied_by_value_edits_nothing(imported):
    body = PLAIN + 'auto x = Input("x"); x.Version(2); auto &y = Output("y"); y.Version(3);'
    op = imported(opdef(body))
    assert (op.inputs[0].version, op.outputs[0].version) == (0, 3)


def test_base_classes_aliases_and_several_operators(write):
    text = f"""
    namespace ops {{
    struct Base : OpDef {{ Base(const char *n, int v); void Chip() {{ {ADD_CHIP} }} }};
    Base::Base(const char *n, int v) : ops::OpDef(n) {{ Attr("v").AttrType(OPTIONAL).Int(v); }}
    class First final : public Base {{ public: First(const char *n) : Base(n, 1) {{ Chip(); }} }};
    using Second = First;
    OP_ADD(First);
    OP_ADD(Second, optiling::CompileInfo);
    }}"""
    ops = opsmith.import_file(write("two.cpp", text))
    assert [(op.name, op.attrs[0].default, len(op.chips)) for op in ops] == [
        ("First", 1, 1),
        ("Second", 1, 1),
    ]


@pytest.mark.parametrize("header", ["demo/op_host/lists.h", "lists.h", "common/inc/lists.h"])
def test_headers_are_found_beside_the_file_or_above_it(imported, write, header):
    write(header, f"#pragma once\nconst {V} types = {BOTH};")
    op = imported(opdef(USE_TYPES, before='#include "lists.h"\n#include "lists.h"'))
    assert rows(op) == ["float16", "float32"]


def test_a_missing_header_is_named_and_can_be_given(imported, write):
    header = write("elsewhere/lists.h", f"#ifndef G\n#define G\nconst {V} types = {BOTH};\n#endif")
    text = opdef(USE_TYPES, before='#include "lists.h"')
    with pytest.raises(opsmith.DefinitionError, match=r"'types'.*lists\.h.*-I"):
        imported(text)
    assert len(imported(text, include_dirs=[header.parent]).signatures) == 2


@pytest.mark.parametrize(("defines", "chips"), [({"NEW": "1"}, 2), ({"NEW": None}, 1)])
def test_defines_decide_a_condition(imported, defines, chips):
    text = opdef(PLAIN + '\n#ifdef NEW\nAICore().AddConfig("ascend950");\n#endif')
    assert len(imported(text, defines=defines).chips) == chips


@pytest.mark.parametrize(
    ("parts", "at", "says"),
    [
        ({"body": "Configure(*this);"}, "Configure", "'Configure'"),
        ({"body": 'this->Input("x")\n.Datatype({});'}, ".Datatype", "Datatype()"),
        ({"body": 'Input("x").DataType({ge::DT_FLOAT32});'}, "DT_FLOAT32", "ge::DT_FLOAT32"),
        ({"body": 'Input("x").DataType({ge::FORMAT_ND});'}, "FORMAT_ND", "Format to DataType"),
        ({"body": 'Input("x").ParamType(IGNORE);'}, "IGNORE", "ParamType()"),
        ({"body": 'Input("x") = Input("y");'}, '= Input("y', "assignment"),
        ({"body": "goto end;\nend: ;"}, "goto", "goto statement"),
        ({"body": "try { } catch (...) { }"}, "try {", "try statement"),
        ({"body": "throw 1;"}, "throw", "throws"),
        ({"body": "int a[2]; a[2] = 1;"}, "a[2] =", "element 2 of 2"),
        ({"body": "int n = 1 / 0;"}, "1 / 0", "'1 / 0'"),
        ({"body": "int n = 2147483647 + 1;"}, "2147483647", "overflows"),
        ({"body": "std::unordered_set<int> s{1};\nfor (int n : s) {}"}, "for (", "unordered"),
        ({"body": f"{V} a, b = std::move(a);\na.size();"}, "a.size", "std::move"),
        ({"body": 'Input("x")\nInput("y");'}, 'Input("x")', "cannot parse"),
        ({"body": 'Attr("a").ListInt({1，2});'}, "1，2", "full-width comma"),
        ({"body": "#ifdef NEW\nEnableFallBack();\n#endif"}, "#ifdef", "-D or -U"),
        ({"body": "#if 0\n#elif V > 2\n#else\nEnableFallBack();\n#endif"}, "#elif", "-D or -U"),
        ({"body": '#include "ports.inc"'}, '#include "ports', "-I"),
        ({"body": "MORE;", "before": "#if A\n#define MORE\n#endif"}, "#if A", "-D or -U"),
        ({"body": "F();", "before": "#ifdef A\nvoid F() {}\n#endif"}, "#ifdef", "-D or -U"),
        (
            {"body": "int n = N;", "before": '#include "n.h"\n#ifndef N\n#define N 1\n#endif'},
            "#ifndef",
            "-D or -U",
        ),
        ({"body": "", "after": "ADD_MORE_CHIPS(Demo);"}, "ADD_MORE", "ADD_MORE_CHIPS"),
        ({"body": "", "before": "#error stop"}, "#error", "#error"),
        ({"body": "", "before": "/* note"}, "/* note", "never closes"),
        ({"body": "", "before": "#if 1"}, "#if 1", "no #endif"),
        ({"body": "F();", "members": "virtual void F() {}"}, "F();", "virtual"),
        ({"body": "S s;", "before": "struct S { ~S() { Undo(); } };"}, "~S", "~S"),
        ({"body": "F(1.5);", "before": "void F(int) {} void F(long) {}"}, "F(1.5", "overload"),
        ({"body": "n++;", "before": "int n;\nint m = Touch(&n);"}, "Touch", "'Touch'"),
        ({"body": "while (true) EnableFallBack();"}, "while", "steps"),
        ({"body": f"{V} huge(1000000000);"}, "huge", "steps"),
        ({"body": 'std::string s = "x"; for (;;) s += s;'}, "s += s", "steps"),
    ],
)
def test_what_cannot_be_evaluated_is_refused_at_its_line(refusal, parts, at, says):
    text = opdef(**parts)
    problem = refusal(text)
    assert says in problem.message
    assert problem.location.file.endswith("demo_def.cpp")
    assert problem.location.line == line_of(text, at)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (opdef("").replace("OP_ADD(Demo);", ""), "add OP_ADD(Demo);"),
        (opdef("").replace("OP_ADD(Demo);", "#ifdef A\nOP_ADD(Demo);\n#endif"), "-D or -U"),
        (opdef("").replace("OP_ADD(Demo);", "void F() { OP_ADD(Demo); }"), "inside braces"),
        (opdef("{"), "no partner"),
        (opdef("F();", before="void F() { F(); }"), "recursion"),
        (opdef("int n = " + "(" * 5000 + "1" + ")" * 5000 + ";"), "nested"),
        (opdef("", before='#include "demo_def.cpp"'), "include guard"),
        (opdef("D(" * 40 + "1" + ")" * 40, before="#define D(x) x x"), "steps"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_whole_files_are_refused(refusal, text, says):
    assert says in refusal(text).message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_files_are_read_however_they_were_saved(imported, encoding):
    text = opdef(PLAIN, before="// 算子定义").replace("\n", "\r\n")
    assert rows(imported(text.encode(encoding))) == PLAIN_ROWS
