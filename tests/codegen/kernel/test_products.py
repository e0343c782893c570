"""Matrix products. Their elements are small whole numbers, so every order of summing is exact."""

import numpy as np
import pytest

import opsmith
from support.lowering import declare, lowered, problems, whole

CUBE_CHIPS = ("ascend950", "ascend910b")
_INPUTS = {
    **dict.fromkeys(("a", "b", "bias"), "float16"),
    **dict.fromkeys(("f", "g"), "float32"),
    **dict.fromkeys(("i", "j"), "int8"),
}
_FORMULAS = [
    ("float16", "cast(widen(L(a)) @ widen(R(b)) + widen(bias), float16)"),
    ("float32", "L(f) @ R(g)"),
    ("int32", "int32(L(i)) @ int32(R(j)) * 3 + 1"),
    ("int16", "int16(L(i) * 2) @ int16(R(j) + 1)"),
]
# The factors' shapes before they are transposed, and the bias's.
_SHAPES = [
    ((33, 70), (70, 50), (50,)),
    ((1, 300), (300, 17), (1, 17)),
    ((2, 1, 19, 1), (3, 1, 130), (19, 1)),
    ((5, 9, 1100), (1100, 3), (5, 1, 3)),
    ((4, 0), (0, 5), (5,)),
]


def transposable(text):
    for side, flag in (("L", "turns_left"), ("R", "turns_right")):
        for name in "abfgij":
            text = text.replace(f"{side}({name})", f"({name}.mT if {flag} else {name})")
    return text


@pytest.fixture(scope="module", params=CUBE_CHIPS)
def check(request, tmp_path_factory):
    """Gives what is wrong with the products of factors of two shapes."""
    folder, random = tmp_path_factory.mktemp("products"), np.random.default_rng(0)
    flags = "{turns_left: {type: bool, default: false}, turns_right: {type: bool, default: false}}"
    formulas = [(dtype, transposable(text)) for dtype, text in _FORMULAS]
    op, ops = declare(folder, _INPUTS, formulas, [request.param], flags)
    opsmith.generate(op, folder / "project")
    device = opsmith.Device(request.param, ops, auto_sync=False)

    def run(left, right, bias=(1,), **attrs):
        shapes = left, right, bias, left, right, left, right
        pairs = zip(_INPUTS.values(), shapes, strict=True)
        inputs = [whole(dtype, it, random) for dtype, it in pairs]
        return problems(device, folder / "project", op, inputs, attrs, exact=False)

    return run


@pytest.mark.parametrize(("left", "right", "bias"), _SHAPES)
def test_ragged_and_broadcast_factors_are_multiplied(check, left, right, bias):
    assert check(left, right, bias) == []


@pytest.mark.parametrize(("left", "right"), [(True, False), (False, True), (True, True)])
def test_either_factor_may_be_transposed(check, left, right):
    shapes = (2, 150, 37) if left else (2, 37, 150), (81, 150) if right else (150, 81)
    assert check(*shapes, turns_left=left, turns_right=right) == []


@pytest.mark.parametrize(
    ("left", "right"), [((40,), (40,)), ((40,), (2, 40, 7)), ((3, 7, 40), (40,))]
)
def test_either_factor_may_be_a_vector(check, left, right):
    assert check(left, right) == []


@pytest.mark.parametrize("chip", [*CUBE_CHIPS, "ascend310p"])
def test_a_dtype_that_the_cube_lacks_goes_through_the_vector_unit(tmp_path, chip):
    inputs = {"a": "int32", "b": "int32", "c": "float16"}
    op, ops = declare(tmp_path, inputs, [("int32", "a @ b"), ("float16", "c @ c.mT")], [chip])
    rows = lowered(op, ops)
    assert rows.stubbed == ()
    assert rows.kernel.kernel.code.count("Multiply<") == (1 if chip in CUBE_CHIPS else 0)
