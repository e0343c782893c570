import json

import pytest

import opsmith
from support.opdefs import line_of, rows


def description(x=None, y=None, attrs=()):
    return [
        {
            "op": "Demo",
            "language": "cpp",
            "input_desc": [{"name": "x", "type": ["fp16"], "format": ["ND"]} | (x or {})],
            "output_desc": [{"name": "y", "type": ["fp16"], "format": ["ND"]} | (y or {})],
            "attr": list(attrs),
        }
    ]


@pytest.fixture
def from_json(write):
    def read(data):
        text = data if isinstance(data, str) else json.dumps(data, indent=2)
        (op,) = opsmith.import_file(write("demo.json", text))
        return op

    return read


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (
            {"type": ["half", "fp32"]},
            {"type": ["bf16", "double"]},
            ["float16 bfloat16", "float32 float64"],
        ),
        ({"format": ["ND", "NCHW"]}, {"type": "int8, bool"}, ["float16 int8", "float16@NCHW bool"]),
        (
            {"type": ["IndexNumberType", "float"], "format": ["NCHW", "ND"]},
            {"type": ["bool"] * 3},
            ["int32@NCHW bool", "int64@NCHW bool", "float32 bool"],
        ),
    ],
)
def test_spellings_groups_and_repeats(from_json, x, y, expected):
    assert rows(from_json(description(x, y))) == expected


@pytest.mark.parametrize(
    ("kind", "written", "default"),
    [
        ("float", "1e-3", 0.001),
        ("bool", "false", False),
        ("int", "", 0),
        ("string", "SAME", "SAME"),
        ("list_int", [1, 2], (1, 2)),
        ("listInt", "{1, 2}", (1, 2)),
        ("list_list_int", "[[1], []]", ((1,), ())),
    ],
)
def test_defaults(from_json, kind, written, default):
    attr = {"name": "a", "param_type": "optional", "type": kind, "default_value": written}
    assert from_json(description(attrs=[attr])).attrs[0].default == default


@pytest.mark.parametrize(
    ("y", "says"),
    [
        ({"type": ["fp17"]}, "unknown dtype 'fp17'"),
        ({"type": ["fp16", "fp32"]}, "'y' has 2 dtypes but 'x' has 1"),
        ({"type": ["fp16", "fp32"], "format": ["ND"] * 3}, "2 types but 3 formats"),
        ({"param_type": "optinal"}, "did you mean 'optional'"),
        ({"param_typ": "optional"}, "did you mean 'param_type'"),
        ({"name": "../y"}, "identifier"),
    ],
)
def test_a_mistake_is_refused_at_its_port(from_json, y, says):
    text = json.dumps(description(y=y), indent=2)
    with pytest.raises(opsmith.DefinitionError, match=says) as caught:
        from_json(text)
    assert caught.value.problems[0].location.line == line_of(text, "output_desc") + 1


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('{"op": "A"，\n"attr": []}', "demo.json:1:11.*full-width comma"),
        ('{"op": "A", "op": "B"}', "given twice"),
        ("[" * 100_000, "nested"),
    ],
    ids=["comma", "twice", "deep"],
)
def test_bad_json_is_refused(from_json, text, says):
    with pytest.raises(opsmith.DefinitionError, match=says):
        from_json(text)


def test_a_key_that_msopgen_ignores_is_a_warning(from_json):
    with pytest.warns(UserWarning, match="no key 'remarks'"):
        assert rows(from_json(description({"remarks": "left"}))) == ["float16 float16"]


@pytest.mark.parametrize("written", [{}, "{}", "{ }", []])
def test_empty_braces_are_an_empty_list(from_json, written):
    attr = {"name": "a", "param_type": "optional", "type": "listInt", "default_value": written}
    assert from_json(description(attrs=[attr])).attrs[0].default == ()


def test_a_null_default_is_a_warning(from_json):
    attr = {"name": "a", "param_type": "optional", "type": "float", "default_value": None}
    with pytest.warns(UserWarning, match="the default of 'a' is null, .* so it became 0.0"):
        assert from_json(description(attrs=[attr])).attrs[0].default == 0
