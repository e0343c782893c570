"""Generated elementwise kernels give the bits of `Device.run`, with no fault."""

import ast

import numpy as np
import pytest
from click.testing import CliRunner

import opsmith
from opsmith.cli import main
from opsmith.simulator.kernel.launch import launch
from opsmith.simulator.kernel.run.host import Host
from support.lowering import declare, lowered, problems, random_expression, wild

CHIPS = ("ascend950", "ascend910b", "ascend310p")
ATTRS = (
    "{alpha: {type: float, default: 0.3}, n: {type: int, default: 5}, "
    "flag: {type: bool, default: true}}"
)
SHAPES = [
    ((), ()),
    ((1,), (1,)),
    ((15,), (15,)),
    ((16,), ()),
    ((17,), (1,)),
    ((0, 5), (5,)),
    ((7, 33), (33,)),
    ((7, 33), (7, 1)),
    ((300, 3), (3,)),
    ((40, 64), (64,)),
    ((1, 37), (29, 1)),
    ((3, 1, 9), (5, 1)),
    ((2, 3, 5, 7), (2, 1, 5, 7)),
    ((2, 1, 3, 1, 2, 1, 3), (3, 1, 2, 1, 3, 1)),
    ((3, 20011), (20011,)),  # rows that are longer than a tile
    ((700_001,), (700_001,)),  # several tiles on every core
]


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    CliRunner().invoke(main, ["new", "ScaleShift", "-o", str(folder)])
    ops = opsmith.load(folder / "scale_shift.yaml")
    opsmith.generate(ops["ScaleShift"], folder / "project")
    return ops["ScaleShift"], ops, folder / "project"


def test_the_starter_leaves_no_row_to_the_user(starter):
    op, ops, _ = starter
    assert lowered(op, ops).stubbed == ()


@pytest.mark.parametrize(
    ("chip", "dtype"),
    [("ascend950", "bfloat16"), ("ascend910b", "float32"), ("ascend310p", "float16")],
)
def test_edge_shapes_and_broadcasts(starter, chip, dtype):
    op, ops, project = starter
    device, random = opsmith.Device(chip, ops), np.random.default_rng(0)
    for shapes in SHAPES:
        inputs = [wild(dtype, shape, random) for shape in shapes]
        assert problems(device, project, op, inputs, {"alpha": 0.7}) == [], shapes


def test_an_absent_optional_input(starter):
    op, ops, project = starter
    x = wild("float16", (1001,), np.random.default_rng(0))
    assert problems(opsmith.Device("ascend310p", ops), project, op, [x, None]) == []


def test_tiling_counts_past_32_bits(starter, monkeypatch):
    """Only the tiling function runs here; `lowering_coverage.py --huge` runs such a kernel."""
    op, ops, project = starter
    tile = Host.tile

    def stop_after_tiling(host, outputs):
        raise StopIteration(tile(host, outputs))

    monkeypatch.setattr(Host, "tile", stop_after_tiling)
    column, row = np.ones((65_537, 1), np.float16), np.ones(32_771, np.float16)
    with pytest.raises(StopIteration) as stopped:
        launch(
            opsmith.Device("ascend310p", ops).chip,
            opsmith.Device("ascend310p", ops).ops,
            project,
            [column, row],
            {},
            op=op,
        )
    tiling = stopped.value.value
    tiles = np.frombuffer(tiling.data, np.int64, 1)[0]
    height, width = np.frombuffer(tiling.data, np.uint32, 2, offset=16).tolist()
    assert tiles == -(-65_537 // height) * -(-32_771 // width)
    assert tiling.block_dim == 8


@pytest.mark.parametrize(("chip", "seed"), list(zip(CHIPS, (1, 2, 3), strict=True)))
def test_random_formulas(tmp_path, chip, seed):
    random = np.random.default_rng(seed)
    ports = {
        "x": "float16",
        "y": "float16",
        "z": "float32",
        "i": "int32",
        "m": "bool",
        "w?": "float32",
    }
    dtypes = random.choice(["float16", "float32", "int32", "bool"], 24)
    formulas = [(it, random_expression(random, it, random.integers(2, 5))) for it in dtypes]
    op, ops = declare(tmp_path, ports, formulas, [chip], ATTRS)
    assert lowered(op, ops).stubbed == ()
    opsmith.generate(op, tmp_path / "project")
    inputs = [wild(dtype, (1500,), random) for dtype in ports.values()]
    for attrs in ({}, {"flag": False, "n": 1, "alpha": -2.2}):
        assert problems(opsmith.Device(chip, ops), tmp_path / "project", op, inputs, attrs) == []


def check(folder, chip, ports, formulas, shape_sets=None, attrs=ATTRS, calls=({},)):
    op, ops = declare(folder, ports, formulas, [chip], attrs)
    assert lowered(op, ops).stubbed == ()
    opsmith.generate(op, folder / "project")
    device, random = opsmith.Device(chip, ops), np.random.default_rng(0)
    for shapes in shape_sets or [[(2001,)] * len(ports)]:
        inputs = [wild(*it, random) for it in zip(ports.values(), shapes, strict=True)]
        for call in calls:
            assert problems(device, folder / "project", op, inputs, call) == [], (shapes, call)


@pytest.mark.parametrize(
    ("chip", "dtype"),
    [("ascend950", "float32"), ("ascend910b", "bfloat16"), ("ascend310p", "float16")],
)
def test_float_functions_that_take_several_calls(tmp_path, chip, dtype):
    numbers = "a // b, a % b, trunc_divide(a, b), copysign(a, b), fmax(a, b), fmin(a, 1), sign(a), "
    numbers += "rsqrt(a), 1 / a, a ** 2, abs(a) ** b, rint(a), a * 0.1 + alpha / 7, 2 - a, "
    numbers += "sin(fmin(abs(a), 9)), " if dtype == "bfloat16" else "sin(a), cos(a), "  # its range
    numbers += "where(a < b, inf, b), a, full_like(a, 0.3), a * fma(a, b, a)"
    tests = "isnan(a), isinf(a), isfinite(a), signbit(a), logical_xor(a, b), (a < b) | flag"
    formulas = [(dtype, it) for it in split(numbers)] + [("bool", it) for it in split(tests)]
    check(tmp_path, chip, {"a": dtype, "b": dtype}, formulas)


@pytest.mark.parametrize(
    ("chip", "dtype"), [("ascend950", "int64"), ("ascend910b", "int8"), ("ascend310p", "uint8")]
)
def test_integers_wrap_and_divide_as_the_language_says(tmp_path, chip, dtype):
    numbers = "a + b, a - 3, 3 - a, a * b, -a, abs(a), sign(a), a // b, a % b, fmod(a, b), a // 7, "
    numbers += "a ** 3, a ^ b, ~a, a & 15, maximum(a, b), where(a < b, a, n), a + alpha * 100"
    formulas = [(dtype, it) for it in split(numbers)] + [("bool", "a >= b"), ("bool", "a != 1")]
    shapes = [[(2001,), (2001,)], [(9, 35), (9, 1)]]
    check(tmp_path, chip, {"a": dtype, "b": dtype}, formulas, shapes)


@pytest.mark.parametrize(
    ("chip", "source", "targets"),
    [
        (
            "ascend950",
            "float32",
            "hifloat8 float8_e5m2 float4_e2m1 uint8 int16 int64 complex64 bool",
        ),
        ("ascend950", "int64", "float64 bfloat16 int8 uint16 int32 uint32 int4 bool"),
        ("ascend910b", "uint16", "float16 bfloat16 int8 int32 uint32 int64 bool"),
        ("ascend910", "float32", "float16 int8 uint8 int32 bool"),
    ],
)
def test_casts_follow_the_chip_s_routes(tmp_path, chip, source, targets):
    check(tmp_path, chip, {"a": source}, [(it, f"cast(a, {it})") for it in targets.split()])


def test_convert_honours_its_options(tmp_path):
    formulas = [
        ("int8", "convert(a, int8, mode, saturate=True)"),
        ("int8", "convert(a, int8, 'rint')"),
        ("int16", "convert(a, int16, 'ceil', flag)"),
        ("float16", "convert(a, float16, 'odd', saturate=True)"),
        ("bfloat16", "convert(a, bfloat16, 'floor', nan_to_zero=True)"),
    ]
    attrs = "{mode: {type: str, default: rint}, flag: {type: bool, default: true}}"
    calls = ({}, {"mode": "floor", "flag": False}, {"mode": "odd"})
    check(tmp_path, "ascend910b", {"a": "float32"}, formulas, attrs=attrs, calls=calls)


@pytest.mark.parametrize("chip", ["ascend910b", "ascend310p"])
def test_outputs_of_different_shapes_and_inputs_that_are_reshaped(tmp_path, chip):
    ports = {"a": "float32", "b": "float16", "c": "float32"}
    formulas = [
        ("float32", "a * 2"),
        ("float16", "b + 1"),
        ("float32", "a + widen(b) * c[:, None] if flag else a + widen(b)"),
    ]
    shapes = [[(37, 1), (21,), (37,)], [(5, 37, 21), (), (37,)], [(21,), (60, 21), (1,)]]
    shapes.append([(0, 3), (3,), (1,)])  # only some outputs are empty
    check(tmp_path, chip, ports, formulas, shapes, calls=({}, {"flag": False}))


def split(expressions):
    """At the commas that are outside parentheses."""
    return [ast.unparse(it) for it in ast.parse(expressions, mode="eval").body.elts]
