"""What `check` says about `compute:` and `require:`, and where it points."""

import pytest

from opsmith.registry.compute import check_operator, specialise
from opsmith.registry.declaration.declare import parse_operators
from support.language import declare

PORTS = {"x": "float32", "h": "float16", "i": "int8", "bias?": "float32", "xs*": "float32"}
ATTRS = {"alpha": {"type": "float"}, "flag": {"type": "bool"}, "mode": {"type": "str"}}


def messages(compute, **more):
    return [
        problem.message for problem in check_operator(declare(compute, PORTS, attrs=ATTRS, **more))
    ]


@pytest.mark.parametrize(
    ("compute", "expected"),
    [
        ("y = x +", "cannot read this"),
        ("y = maximum(x，x)", "invalid character '，'"),
        ("y = x * alhpa", "did you mean 'alpha'"),
        ("y = cast(x, flaot32)", "did you mean 'float32'"),
        ("y = cast(x, 'flaot32')", "did you mean 'float32'"),
        ("y = epx(x)", "did you mean 'exp'"),
        ("y = sum(x, keep_dims=True)", "did you mean 'keepdims'"),
        ("y = x * x.shpae[0]", "did you mean 'shape'"),
        ("y = convert(x, float32, rounding='flor')", "did you mean 'floor'"),
        ("y = maximum(x)", "needs its argument 'x2'"),
        ("y = exp(x, x)", "too many arguments"),
        ("y = x\ny = x", "assigned twice"),
        ("x = x + 1\ny = x", "is an input or attribute"),
        ("z = x", "never assigns the output 'y'"),
        ("y = y + x", "no value yet"),
        ("y = x\nif flag: pass", "no `if` statements"),
        ("import os\ny = x", "must be one assignment"),
        ("y = [v for v in xs]", "no such form"),
        ("y = __import__('os')", "unknown function"),
        ("y = x.__class__", "unknown property"),
        ("y = x + h", "mixes float32 and float16"),
        ("y = h", "write cast(..., y.dtype)"),
        ("y = cast(i * 0.5, float32)", "int8 cannot hold 0.5"),
        ("y = cast(i + 300, float32)", "int8 cannot hold 300"),
        ("y = cast(i / i, float32)", "trunc_divide"),
        ("y = x & x", "not float32"),
        ("y = x + bias", "present(bias)"),
        ("y = clip(bias, 0, 1)", "present(bias)"),
        ("y = x if x > 0 else -x", "use where"),
        ("y = where(x, x, x)", "must be bool"),
        ("y = cast(x if flag else h, float32)", "only the call settles"),
        ("y = max(x, x)", "use maximum"),
        ("y = sum(x, axis=alpha)", "takes an int or a list"),
        ("y = reshape(x, i + 1)", "computed tensor"),
        ("y = x * mode", "not a plain str"),
        ("y = x * (alpha + mode)", "add does not take"),
        ("y = view(h, float32)", "another width"),
        ("y = xs", "declare it dynamic"),
        ("y = exp(to_format(x, mode))", "whole of an output"),
        ("y = x * (1 // 0)", "division by zero"),
        ("y = x * 9 ** 9 ** 9 ** 9 * (1 << 999)", "too large"),
        ("y = reshape(x, [1] * 10 ** 9)", "past the limit"),
        ("a = split(x, 4000)\ny = concat(a" + " + a" * 50 + ")", "limit of 20000 operations"),
        ("y = " + "-" * 70 + "x", "limit of 64 levels"),
        ("y = " + "(" * 5000 + "x" + ")" * 5000, "limit of 64 levels"),
        ("y = stack([" + "x, " * 6000 + "])", "past the limit"),
    ],
    ids=lambda text: text[:30],
)
def test_one_mistake_gives_one_message(compute, expected):
    (message,) = messages(compute)
    assert expected in message


@pytest.mark.parametrize(
    "compute",
    [
        "y = x + bias if present(bias) else x",
        "b = bias * 2\ny = x if bias is None else x + b",
        "y = clip(x, bias, None)",
        "y = x + h if x.dtype == float16 else x",
        "y = x if x.dtype in (float32, 'fp16') and not flag else -x",
        "y = x if mode.lower() == 'a' else unsupported('only a is documented')",
        "y = x if flag else 0",
        "e = exp(x)\nsum = sum(e)\ny = e / sum",
        "a, b = split(x, 2)\ny = a * b",
        "y = concat(xs * 2, 0) + xs[0] * len(xs)",
        "y = cast(cast(x, float16 if flag else bfloat16), float32)",
        "\n".join(["v0 = x", *(f"v{n + 1} = v{n} + v{n}" for n in range(1500)), "y = v1500"]),
    ],
    ids=lambda text: text[:30],
)
def test_accepted(compute):
    assert messages(compute) == []


def test_require_is_checked_too():
    assert "did you mean 'alpha'" in messages("y = x", require=["alhpa > 0"])[0]
    assert "plain condition" in messages("y = x", require=["x > 0"])[0]
    assert "expected a condition" in messages("y = x", require=["flag = 1"])[0]
    assert messages("y = x + bias", require=["present(bias)"]) == []


def test_problems_are_located_and_reported_once_with_their_rows():
    text = """\
op: Op
inputs: [{name: x, dtype: [float32, int32, int8]}]
outputs: [{name: y, dtype: [float32, int32, int8]}]
compute: |
  half = x * 0.5   # 一半
  y = half + (x if "é" == "é" and x.dtype != float32 else x & x)
chips: [ascend950, ascend910b]
"""
    bits, half = check_operator(parse_operators(text, "op.yaml")[0])
    assert (str(half.location), str(bits.location)) == ("op.yaml:5:10", "op.yaml:6:59")
    assert half.message.endswith("(in the row {x: int32, y: int32} and 1 more)")


def test_independent_mistakes_are_all_reported():
    assert len(messages("a = epx(x)\nb = alhpa\ny = a + b")) == 2
    assert len(messages("a = x + h\nb = x & x\ny = a + b")) == 2


def test_a_program_keeps_names_and_leaves_attributes_symbolic():
    op = declare("scaled = widen(x) * (alpha + 1)\nunused = -x\ny = scaled", attrs=ATTRS)
    row = op, op.inputs, op.outputs, op.signatures[0], [True]
    program = specialise(*row)
    assert [node.op for node in program.nodes] == ["input", "attr", "add", "scalar", "multiply"]
    assert list(program.names.values()) == ["x", "alpha", "scaled"]
    assert specialise(*row, {"alpha": 2.0}).nodes[1].args == (3.0,)


def test_rows_without_a_meaning_can_be_counted():
    both = "float32 int32"
    op = declare("y = x if x.dtype == int32 else unsupported('why')", {"x": both}, {"y": both})
    programs = [specialise(op, op.inputs, op.outputs, row, [True]) for row in op.signatures]
    assert [program.unsupported for program in programs] == ["why", ""]
