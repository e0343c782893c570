"""The generated golden and TTK cases, against the simulator's `reference`."""

import ast
import csv
import json
import runpy

import numpy as np
import pytest

import opsmith
import opsmith.testing
from support.codegen import BARE, declare

BUILT_IN = opsmith.load()
NAMES = """
    ConcatD DynamicMxQuant DynamicQuant Erf FloorMod GatherNd GatherV2 IsClose LayerNormV3
    MatMulV3 MaxPoolV3 Muls Pow ReduceSum Round ScatterElementsV2 Slice SplitV StridedSlice
"""


def golden_of(op, folder):
    opsmith.generate(op, folder, "in-tree")
    module = runpy.run_path(folder / "tests/assets/golden.py")
    (name,) = module["__golden__"]["kernel"].values()
    return module[name]


def formula(compute, y="float32"):
    return declare(f"""
        op: Formula
        inputs: [{{name: x, dtype: float32}}, {{name: len, dtype: float32, kind: optional}}]
        outputs: [{{name: y, dtype: {y}}}]
        attrs: {{from: {{type: float, default: 2}}, ns: {{type: list_int, default: [1, 0]}}}}
        compute: {json.dumps(compute)}
        chips: [ascend950]
    """)


@pytest.mark.parametrize("name", NAMES.split())
def test_the_cases_pass_against_the_golden(tmp_path, name):
    golden = golden_of(BUILT_IN[name], tmp_path)
    (file,) = tmp_path.glob("tests/st/*.csv")
    cases = opsmith.testing.cases(name, chip="reference", golden=golden, file=file)
    assert cases and "placeholders" not in file.read_text()
    for case in cases[:: len(cases) // 4 + 1]:
        case.check()
    source = ast.parse((tmp_path / "tests/assets/golden.py").read_text())
    modules = {it.names[0].name for it in ast.walk(source) if isinstance(it, ast.Import)}
    assert modules <= {"importlib", "math", "numpy"}


@pytest.mark.parametrize(
    "compute",
    [
        "moved = x + len\ny = moved if present(len) else -(x - from) ** 2 / (1 - x * 3)",
        "y = softmax(clip(x, -1, None)) + sigmoid(x) + var(x, 0) + round(x, 1) + relu(x)",
        "y = sort(transpose(x, ns))[1:, None, ::2] * sqrt(from)",
        "y = pad(reshape(x, [1] + x.shape), 1, 'edge', axis=ns) + ones([floor(from / 2)], float32)",
        "y = where(x > 0, 1, cumsum(x, 1)) if not (from in ns or x.ndim > 2) else x",
        "top, at = topk(rint(x), 3, -1, from > 0)\ny = cummax(top, 0) + cummin(float32(at), 1)",
        "y = concat([tril(x), flip(x, 0)]) @ full([x.shape[1], 2], from, float32)",
        "y = x * x.dtype.eps + bfloat16.tiny * sum(tuple(ns))",
        "i = x[None, None]\ny = avg_pool(i, [2, 3], [2, 2], [1, 0, 1, 1], True) + max(x)",
        "y = avg_pool(x[None], [3], [2], [1, 1], True, True)",
        "y = max_pool(x[None], [2], [2], [1, 0], [2], True)",
        "y = conv(x[None], x[:, None, :2], [2], same_pads([4], [2], [2], [2], True), [2], 3)",
        "y = conv_transpose(x[None], reshape(x, [3, 2, 2]), [8], [2], [1, 1], [2], 3)",
        "y = put_along_axis(x, argsort(x)[:, :3] // 2, x[:, 1:], 1, 'add')",
    ],
)
def test_the_golden_means_what_compute_means(tmp_path, compute):
    x = np.random.default_rng(0).normal(size=(3, 4)).astype(np.float32)
    expected = opsmith.Device("reference").run(formula(compute), x)
    found = golden_of(formula(compute), tmp_path)(x)
    np.testing.assert_allclose(found, np.asarray(expected), rtol=1e-5, strict=True)


@pytest.mark.parametrize("dtype", ["int8", "uint64", "float16", "bfloat16", "float8_e4m3fn"])
def test_the_golden_rounds_as_convert_does(tmp_path, dtype):
    op = declare(f"""
        op: Rounded
        inputs: [{{name: x, dtype: float32}}]
        outputs: [{{name: y, dtype: {dtype}}}]
        attrs: {{mode: str, clamp: bool}}
        compute: y = convert(x, y.dtype, mode, clamp)
    """)
    golden = golden_of(op, tmp_path)
    spread = np.random.default_rng(0).normal(size=200) * 50
    x = np.float32([*spread, *np.arange(-9, 9) / 2, 2049, 17, 1e-9, 0.49999997, np.nan])
    for mode in ("rint", "floor", "ceil", "round", "trunc"):
        for clamp in (False, True):
            given = np.float32([*x, np.inf, -1e30]) if clamp else x
            expected = np.asarray(opsmith.convert(given, dtype, rounding=mode, saturate=clamp))
            found = golden(given, mode=mode, clamp=clamp)
            assert found.dtype == expected.dtype
            np.testing.assert_array_equal(found.astype(float), expected.astype(float))


def test_without_compute_the_golden_refuses_and_the_cases_are_marked(tmp_path):
    with pytest.raises(NotImplementedError, match="no compute"):
        golden_of(declare(BARE), tmp_path)(np.zeros(1))
    with (tmp_path / "tests/st/ttk_kernel_bare_st.csv").open() as file:
        assert ["placeholders" in row["remark"] for row in csv.DictReader(file)] == [True, True]
