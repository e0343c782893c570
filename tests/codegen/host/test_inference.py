"""Generated shape and dtype inference is compiled, run, and compared with the simulator's."""

import itertools
import json
import random

import numpy as np
import pytest

import opsmith
from support.codegen import BARE, declare, inference, needs_compiler

TEMPLATE = """
op: {name}
inputs:
  - {{name: x, dtype: int32}}
  - {{name: w, dtype: int32, kind: optional}}
  - {{name: v, dtype: int64, value_depend: required}}
  - {{name: xs, dtype: int32, kind: dynamic}}
outputs: [{{name: y, dtype: int32, kind: {kind}}}]
attrs: {{n: int, m: int, flag: bool, ns: list_int}}
require: {require}
compute: {compute}
chips: [ascend950]
"""
FORMULAS = [
    "x + w if present(w) else -x",
    "sum(x, axis=v, keepdims=flag)",
    "x - max(x, axis=n if flag else None, keepdims=True) + min(x, ns, True)",
    "cast(argmax(x, n, flag), int32)",
    "(x.mT if flag else x) @ xs[0]",
    "reshape(x, ns)",
    "reshape(x, x.shape[:n] + [-1] + [1] * abs(m))",
    "squeeze(expand_dims(x, ns), n)",
    "squeeze(x).T",
    "transpose(x, v)",
    "moveaxis(x, n, m)",
    "broadcast_to(x, v)",
    "tile(x, ns)",
    "repeat(x, ns, n)",
    "concat(xs, n)",
    "stack([x, xs[-1]], n)",
    "split(x, sizes=v, axis=n)",
    "split(x, m, n)",
    "split(x, ns, n)",
    "x[n:, ..., None, ::-2, 0]",
    "slice(x, ns, v)",
    "slice(x, ns, size=v)",
    "strided_slice(x, ns, v, [m] * len(ns), n % 4, m % 4, 1 if flag else 0, n % 3, m % 3)",
    "take(x, xs[0], n, m, 'clip')",
    "take_along_axis(x, xs[0], n)",
    "cummax(topk(x, abs(m), n, flag)[0], 0)",
    "pad(x, [(1, abs(m))], axis=ns)",
    "zeros([x.size // max(n, 1), x.ndim % 3, len(xs)], int32)",
    "max_pool(x[None, None], [abs(n)] * x.ndim, [2] * x.ndim, ns * 2, [1] * x.ndim, flag)",
    "conv(x[None], xs[0][None], ns, same_pads(x.shape[1:], xs[0].shape[1:], ns, ns, flag), ns)",
    "arange(n, x.shape[0] * 2, m, int32)",
]
REQUIRE = ['n != 2 or x.ndim in (1, 2), "two takes a vector or a matrix"', "w.shape != [3]"]

SELECTING = """
op: Selecting
inputs: [x, {name: scale, kind: optional}]
outputs: [y, z]
attrs:
  narrow: {type: bool, default: false, of: y, selects: {true: int8}}
signatures:
  - {x: float16, scale: float16, y: [float32, int8], z: float16}
  - {x: float16, scale: float32, y: int32, z: int64}
  - {x: float32, scale: float32, y: float16, z: int32}
  - {x: float32, scale: float32, y: int8, z: float32}
compute: |
  y = cast(x, y.dtype)
  z = cast(x if x.dtype == float16 else x[None], z.dtype)
chips: [ascend950]
"""

# No single port says what shape y has.
BY_ROW = """
op: ByRow
inputs: [x, w, {name: b, kind: optional}]
outputs: [y]
attrs:
  wide: {type: bool, default: false, of: y, selects: {true: float32}}
sets:
  two: [int8, int32]
signatures:
  - {x: two, w: two, b: two, y: [float16, float32]}
compute: |
  bias = b.dtype.bits if present(b) else 1
  y = zeros([len(x) * x.dtype.bits, w.dtype.bits, bias, y.dtype.bits], y.dtype)
chips: [ascend950]
"""


def formula_op(number, compute, require=()):
    kind = "dynamic" if compute.startswith("split") else "required"
    values = {"compute": json.dumps(f"y = {compute}"), "require": json.dumps(list(require))}
    return declare(TEMPLATE.format(name=f"Op{number}", kind=kind, **values))


OPS = [formula_op(*it) for it in enumerate(FORMULAS)] + [formula_op(99, "x", REQUIRE)]
DEVICE = opsmith.Device("ascend950")


@pytest.fixture(scope="module")
def infer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inference")
    opsmith.generate([*OPS, declare(SELECTING), declare(BY_ROW)], folder, layout="in-tree")
    return inference(folder)


def random_call(rng):
    def shape():
        return [rng.choice([1, 2, 2, 3, 4]) for _ in range(rng.choice([0, 1, 2, 2, 2, 3, 3]))]

    def numbers(count):
        return [rng.choice([-1, 0, 0, 1, 1, 2, 2, 3]) for _ in range(count)]

    x = shape()
    others = [rng.choice([x, x, shape()]) for _ in range(3)]
    count = rng.choice([len(x), len(x), 1, 2])
    attrs = {"n": rng.randint(-2, 2), "m": rng.randint(-1, 2), "flag": rng.random() < 0.5}
    w = rng.choice([None, others[2]])
    return x, w, numbers(count), others[:2], attrs | {"ns": numbers(count)}


def simulated(op, x, w, v, xs, attrs):
    tensors = (("int32", x), None if w is None else ("int32", w), np.array(v, np.int64))
    try:
        specs = DEVICE.infer(op, *tensors, [("int32", it) for it in xs], **attrs)
    except opsmith.InputError:
        return None
    return [list(it.shape) for it in (specs if isinstance(specs, list | tuple) else [specs])]


def request(op, x, w, v, xs, attrs, count, known=True):
    def tensors(*shapes):
        return [(shape, 3, []) for shape in shapes if shape is not None]

    return op, [tensors(x), tensors(w), [([len(v)], 9, v * known)], tensors(*xs)], attrs, [count]


def shapes_of(outputs):
    return outputs and [output[1:] for output in outputs]


@needs_compiler
@pytest.mark.parametrize("op", OPS, ids=lambda op: op.compute.text)
def test_shapes_agree_with_the_simulator(infer, op):
    rng = random.Random(1)
    calls = [random_call(rng) for _ in range(200)]
    expected = [simulated(op, *call) for call in calls]
    accepted = [(call, it) for call, it in zip(calls, expected, strict=True) if it]
    assert len(accepted) >= 5

    found = infer([request(op, *call, len(shapes)) for call, shapes in accepted])
    assert list(map(shapes_of, found)) == [shapes for _, shapes in accepted]

    # With sizes or values hidden, nothing is refused, and whatever is said is still true.
    def hide(shape):
        return shape and [rng.choice([size, -1]) for size in shape]

    hidden = [
        request(op, hide(x), hide(w), v, list(map(hide, xs)), attrs, len(it), rng.random() < 0.8)
        for (x, w, v, xs, attrs), it in accepted
    ]
    for outputs, (_, shapes) in zip(infer(hidden), accepted, strict=True):
        for partial, shape in zip(shapes_of(outputs), shapes, strict=True):
            assert partial == [-2] or all(a in (b, -1) for a, b in zip(partial, shape, strict=True))


@needs_compiler
@pytest.mark.parametrize(
    ("op", "x", "w", "expected"),
    [
        (OPS[0], [-1, 1, -1], [5, 1], [-1, 5, -1]),
        (OPS[0], [-1, 3], [4, -1], [4, 3]),
        (OPS[0], [-2], [4], [-2]),
        (OPS[0], [2, 3], [4], None),
        (OPS[1], [-1, 7, -1], None, [-1, -1]),
        (OPS[1], [7], None, None),
        (OPS[4], [-1, 8, -1], None, [-1, 8, 5]),
        (OPS[4], [8, 3], None, None),
        (OPS[-1], [1, 1, 1], None, None),
        (OPS[-1], [2], [3], None),
        (OPS[-1], [2], [-1], [2]),
    ],
)
def test_unknown_sizes_and_refusals(infer, op, x, w, expected):
    attrs = {"n": 2, "m": 0, "flag": False, "ns": []}
    (found,) = infer([request(op, x, w, [1], [[4, 5]], attrs, 1)])
    assert shapes_of(found) == (expected and [expected])


@needs_compiler
def test_dtypes_follow_the_first_row_that_matches(infer):
    op = declare(SELECTING)
    codes = {"float32": 0, "float16": 1, "int8": 2, "int32": 3, "int64": 9}
    cases = [
        ("float16", "float16", False),
        ("float16", "float16", True),
        ("float16", "float32", False),
        ("float16", None, False),
        ("float32", "float32", False),
        ("float32", None, True),
    ]
    for x, scale, narrow in cases:
        inputs = [[([2], codes[it], [])] if it else [] for it in (x, scale)]
        (found,) = infer([(op, inputs, {"narrow": narrow}, [1, 1])])
        expected = DEVICE.infer(op, (x, [2]), scale and (scale, [2]), narrow=narrow)
        assert found == [[codes[it.dtype.name], *it.shape] for it in expected]
    assert infer([(op, [[([2], 3, [])], []], {"narrow": False}, [1, 1])]) == [None]


@needs_compiler
def test_shapes_follow_several_dtypes_and_an_attribute_that_selects_one(infer):
    op, codes = declare(BY_ROW), {8: 2, 32: 3}
    calls = list(itertools.product(codes, codes, [*codes, 1], [False, True]))
    requests = [
        (op, [[([3], codes[it], [])] if it in codes else [] for it in bits], {"wide": wide}, [1])
        for *bits, wide in calls
    ]
    expected = [[[3 * x, w, b, 32 if wide else 16]] for x, w, b, wide in calls]
    assert list(map(shapes_of, infer(requests))) == expected


def test_shapes_are_left_to_the_user_with_the_reason(tmp_path):
    op = formula_op(0, "zeros([int(x.shape[::n][0])], int32)")
    notes = "\n".join(opsmith.generate([op, declare(BARE)], tmp_path).notes)
    assert "op0_user_infershape.h, because a shape depends on a slice of a list" in notes
    assert "bare_user_infershape.h, because it has no compute:" in notes
    host = (tmp_path / "op_host/op0.cpp").read_text()
    assert "Op0UserInferShape(context, n, m, flag, ns)" in host


def test_an_output_that_follows_an_input_needs_no_compute(tmp_path):
    opsmith.generate(declare(BARE.replace("dtype: x}", "dtype: x, follow: x}")), tmp_path)
    assert not (tmp_path / "op_host/bare_user_infershape.h").exists()
    host = (tmp_path / "op_host/bare.cpp").read_text()
    assert "CopyShape(context->GetRequiredInputShape(0)" in host


def test_only_the_inputs_whose_values_decide_a_shape_are_asked_for(tmp_path):
    opsmith.generate(OPS[:2], tmp_path, layout="in-tree")
    assert "DataDependency" not in (tmp_path / "op0/op_host/op0_infershape.cpp").read_text()
    assert "InputsDataDependency({2})" in (tmp_path / "op1/op_host/op1_infershape.cpp").read_text()
