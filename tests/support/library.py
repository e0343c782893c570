"""Inputs and comparisons for the library's tests. Values are held in plain, wide numpy arrays."""

import itertools
from typing import NamedTuple

import en_dtypes
import ml_dtypes
import numpy as np

import opsmith

OPS = opsmith.load()
CHIPS = ("ascend950", "ascend910b", "ascend310p")  # ascend910_93 has the rows of ascend910b
DEVICES = {chip: opsmith.Device(chip, OPS) for chip in (*CHIPS, "reference")}
FAMILIES = (
    "unary",
    "binary",
    "activation",
    "norm",
    "reduce",
    "quantise",
    "matrix",
    "movement",
    "llm",
)
FLOATS = ("float16", "bfloat16", "float32", "float64")
INTEGERS = tuple(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))


class Case(NamedTuple):
    op: str
    chip: str
    dtypes: tuple[str, ...]  # inputs, then outputs

    def __str__(self):
        return "-".join((self.op, self.chip, *self.dtypes))

    def run(self, *values, **attrs):
        """The operator's outputs as wide arrays, once their dtypes are checked."""
        inputs = map(tensor, values, self.dtypes)
        wanted = self.dtypes[len(OPS[self.op].inputs) :]
        if self.chip != "reference":
            attrs["out_dtypes"] = wanted
        result = DEVICES[self.chip].run(self.op, *inputs, **attrs)
        outputs = result if isinstance(result, tuple) else (result,)
        assert tuple(output.dtype.name for output in outputs) == wanted
        return [*map(wide, outputs)] if len(outputs) > 1 else wide(result)

    def saturates(self, port=-1):
        return self.chip == "ascend310p" and self.dtypes[port] == "float16"

    def stored(self, values, port=-1):
        """Values as a port of this row would hold them."""
        if self.saturates(port):
            values = np.clip(np.nan_to_num(np.asarray(values, float)), -65504, 65504)
        return rounded(values, self.dtypes[port])


def cases(op, reference=()):
    """Each declared row on each chip, then rows of dtype names for `reference`."""
    rows = [
        Case(op, chip.name, tuple(slot.dtype.name for slot in row))
        for chip in OPS[op].chips
        if chip.name in CHIPS
        for row in chip.signatures
        if all(slot.format == "ND" for slot in row)
    ]
    return [*dict.fromkeys(rows), *(Case(op, "reference", tuple(row)) for row in reference)]


def family(name):
    return [op for op in OPS if f"/{name}/" in str(OPS[op].location.file).replace("\\", "/")]


def numpy_type(dtype):
    if dtype in ("hifloat8", "float4_e1m2", "float4_e2m1", "float8_e8m0"):
        return getattr(en_dtypes, dtype)
    return getattr(ml_dtypes, dtype, dtype)


def is_integer(dtype):
    return "int" in dtype


def finite_values(dtype):
    codes = np.arange(16 if "float4" in dtype else 256, dtype=np.uint8)
    values = codes.view(numpy_type(dtype)).astype(np.float32)
    return np.unique(values[np.isfinite(values)]).astype(float)


def largest(dtype):
    return ml_dtypes.iinfo(numpy_type(dtype)).max if is_integer(dtype) else finite_values(dtype)[-1]


def rounded(values, dtype):
    """The values that a dtype keeps, in a type wide enough for exact arithmetic on them."""
    values = np.asarray(values)
    with np.errstate(all="ignore"):
        if dtype == "bool":
            return values.astype(bool)
        if is_integer(dtype):
            limits = ml_dtypes.iinfo(numpy_type(dtype))
            wrap = np.frompyfunc(
                lambda v: (int(v) - limits.min) % 2**limits.bits + limits.min, 1, 1
            )
            return np.asarray(wrap(values), object)
        if "complex" in dtype:
            part = "float16" if dtype == "complex32" else "float32"
            result = values.astype(complex)
            result.real, result.imag = rounded(result.real, part), rounded(result.imag, part)
            return result
        narrow = values.astype(float) if dtype == "float64" else values.astype(float).astype("f4")
        kept = narrow.astype(numpy_type(dtype))
        return kept if dtype == "float64" else kept.astype("f4").astype(float)


def tensor(values, dtype):
    if values is None or isinstance(values, opsmith.Tensor):
        return values
    values = rounded(values, dtype)
    if dtype == "complex32":
        parts = np.stack([values.real, values.imag], -1).astype(np.float16)
        return opsmith.Tensor.from_bits(parts.view(np.uint32)[..., 0], dtype)
    if dtype == "int4":
        values = values.astype(np.int8)
    elif values.dtype == float and dtype != "float64":
        values = values.astype(np.float32)
    return values.astype(numpy_type(dtype))


def wide(output):
    if output.dtype.name == "complex32":
        parts = output.bits.reshape(-1).view(np.float16).astype(float)
        return parts.view(complex).reshape(output.shape)
    array = np.asarray(output)
    if output.dtype.name == "int4":
        array = array.astype(np.int8)
    kinds = {"bool": bool, "float": float, "complex": complex}
    return array.astype(kinds.get(output.dtype.kind, object))


def sample(dtype, shape, seed=0, spread=3):
    """Seeded values of moderate size."""
    random = np.random.default_rng(seed)
    values = random.uniform(-spread, spread, shape)
    if "complex" in dtype:
        values = values + 1j * random.uniform(-spread, spread, shape)
    if dtype == "bool":
        values = np.asarray(values) > 0
    return rounded(np.abs(values) if dtype.startswith("uint") else values, dtype)


def given(case, *shapes):
    """A sample for each input, in its dtype; None for one that is left out."""
    pairs = enumerate(zip(case.dtypes, shapes, strict=False))
    return [None if shape is None else sample(dtype, shape, seed) for seed, (dtype, shape) in pairs]


def edges(dtype):
    """The values at which implementations go wrong."""
    if dtype == "bool":
        return np.array([False, True])
    if is_integer(dtype):
        limits = np.iinfo(dtype)
        values = [0, 1, 2, 3, 7, 15, 25, -1, -2, -7, -25, limits.min, limits.max, limits.max - 1]
        return rounded(np.array(values, object), dtype)
    if "complex" in dtype:
        return rounded([1, -1j, 3 + 4j, -0.5 + 2.25j, 100 - 7j], dtype)
    sizes = [0, 2**-6, 0.3, 0.5, 1, 1.5, 2.5, 3, 7.75, 20, 60000, np.inf]
    return rounded([np.nan, *sizes, *np.negative(sizes)], dtype)


def combinations(*dtypes):
    """One array for each dtype; together they run through every combination of edge values."""
    columns = zip(*itertools.product(*map(edges, dtypes)), strict=True)
    return [np.array(it, edges(dtype).dtype) for it, dtype in zip(columns, dtypes, strict=True)]


def assert_same(actual, expected):
    """Equal in shape and value, with NaN equal to NaN and the two zeros told apart."""
    expected = np.asarray(expected, actual.dtype)
    assert actual.shape == expected.shape
    np.testing.assert_array_equal(actual, expected)
    if actual.dtype == float:
        zeros = expected == 0
        np.testing.assert_array_equal(np.signbit(actual[zeros]), np.signbit(expected[zeros]))


def assert_close(actual, expected, dtype, steps=2, atol=0.0):
    """Within one rounding of a narrow float, plus some steps of the arithmetic behind it."""
    assert actual.shape == np.shape(expected)
    if actual.dtype in (bool, object):
        np.testing.assert_array_equal(actual, expected)
        return
    rounding = {"float16": 2**-10, "complex32": 2**-10, "bfloat16": 2**-7}.get(dtype, 0)
    step, tiny = (2**-52, 0) if dtype == "float64" else (2**-23, 2**-126)
    tiny = 2**-24 if dtype == "float16" else tiny
    np.testing.assert_allclose(actual, expected, rtol=rounding + steps * step, atol=atol + tiny)


def assert_outputs(case, outputs, expected, atol=4e-6):
    """Each output against its value in float64."""
    outputs = outputs if isinstance(outputs, list) else [outputs]
    for actual, wanted, dtype in zip(outputs, expected, case.dtypes[-len(outputs) :], strict=True):
        assert_close(actual, wanted, dtype, steps=16, atol=atol)


def assert_quantised(actual, exact, dtype, mode="rint"):
    """Each element is a saturated rounding of a number within float32's error of `exact`."""
    table = np.arange(-largest(dtype) - 1, largest(dtype) + 1.0) if is_integer(dtype) else None
    table = finite_values(dtype) if table is None else table

    def level(values):
        values = np.clip(values, table[0], table[-1])
        below = table[np.searchsorted(table, values, "right") - 1]
        above = table[np.searchsorted(table, values, "left")]
        goes_up = {"floor": False, "ceil": True, "trunc": values < 0}
        return np.where(goes_up.get(mode, above - values < values - below), above, below)

    assert actual.shape == exact.shape
    slack = 2e-5 * np.abs(exact) + 1e-6 * np.abs(exact).max(initial=1)
    np.testing.assert_array_less(level(exact - slack), actual.astype(float) + 1e-9)
    np.testing.assert_array_less(actual.astype(float) - 1e-9, level(exact + slack))


def derivative(function, x):
    """The gradient of a function with one real result, by a complex step in each element."""
    steps = np.eye(x.size).reshape(x.size, *x.shape) * 1e-30j
    return np.reshape([function(x + step).imag * 1e30 for step in steps], x.shape)
