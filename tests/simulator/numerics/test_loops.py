"""Every fast loop gives what the plain definition gives, at any size and in any memory layout."""

import itertools
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from opsmith.registry.chips.cast_routes import CastStep
from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.registry.datatypes.float_formats import part_dtype
from opsmith.simulator.numerics import conversion, convert_array, storage_dtype
from opsmith.simulator.numerics.exact import apply_step
from opsmith.simulator.tensors.tensor import Tensor
from support.boundaries import codes_to_try
from support.exact_numbers import assert_same, values_of

SIMULATED = [dtype for dtype in DTYPES.values() if dtype.kind != "opaque"]
FLOAT32, FLOAT16, E4M3 = DTYPES["float32"], DTYPES["float16"], DTYPES["float8_e4m3fn"]


def assert_loop_is_exact(storage, *step):
    step = CastStep(*step)
    part = part_dtype(step.target)
    fast = conversion(step.source, step.target, step.rounding, step.saturate, step.nan_to_zero)
    actual, expected = (
        Tensor(result.view(storage_dtype(part)), part).bits
        for result in (fast(storage), apply_step(step, storage))
    )
    if not np.array_equal(actual, expected):
        inputs = storage.repeat(actual.size // storage.size)
        assert_same(part.name, actual, values_of(part.name, expected), inputs)


@pytest.mark.parametrize("source", SIMULATED, ids=str)
def test_every_pair_on_any_bits_and_on_ordinary_values(source):
    random = np.random.default_rng(0)
    noise = Tensor.from_bytes(random.bytes(2056 * source.bits // 8), source).storage
    ordinary = convert_array(random.uniform(0.5, 100, 2056), DTYPES["float64"], source)
    options = [("rint", False, False), ("trunc", True, True), ("rint", True, True)]
    options += [("floor", False, False), ("round", False, True), ("rint", True, False)]
    for index, target in enumerate(SIMULATED):
        # Only wide real sources have a loop for each option; the others take turns.
        is_wide = source.bits > 16 and source.kind != "complex"
        for option in options if is_wide else [options[index % len(options)]]:
            if is_wide or source.kind == "bool":
                assert_loop_is_exact(ordinary, source, target, *option)
            if source.kind != "bool":
                assert_loop_is_exact(noise, source, target, *option)


@pytest.mark.parametrize("source", ["float32", "float64"])
@pytest.mark.parametrize("target", ["float16", "bfloat16"])
def test_shortcuts_to_16_bits_at_every_boundary(source, target):
    storage = codes_to_try(source, target).view(source)
    finite = storage[(storage > -65520) & (storage < 65520)]  # takes a branch of its own
    assert_loop_is_exact(finite, DTYPES[source], DTYPES[target], "rint")
    for option in [("rint", False, False), ("rint", True, True), ("round", False, False)]:
        assert_loop_is_exact(storage, DTYPES[source], DTYPES[target], *option)


@pytest.mark.parametrize("size", [2**16 + 1, 2**21 + 3])
def test_chunks_and_threads_cover_every_element(size):
    codes = np.random.default_rng(1).integers(0, 127, size, np.uint8)
    values = convert_array(codes, E4M3, FLOAT32)
    np.testing.assert_array_equal(values, values_of("float8_e4m3fn", codes))
    np.testing.assert_array_equal(convert_array(values, FLOAT32, E4M3), codes)


@pytest.mark.parametrize(
    "view",
    [
        lambda x: x.T,
        lambda x: x[::-1, :, ::2],
        lambda x: x.reshape(2, -1)[:, 1:],
        lambda x: np.broadcast_to(x[:1], x.shape),
        lambda x: x[0, 0, ::3],
    ],
)
def test_strided_inputs(view):
    x = view(np.random.default_rng(2).standard_normal((6, 150, 200), np.float32))
    np.testing.assert_array_equal(convert_array(x, FLOAT32, FLOAT16), x.astype(np.float16))
    np.testing.assert_array_equal(convert_array(x, FLOAT32, DTYPES["float64"]), x)


def test_out_may_be_strided_or_overlap_the_input():
    x = np.arange(5000, dtype=np.float32)
    expected = x.astype(np.float16)
    strided = np.zeros(10000, np.float16)[::2]
    assert convert_array(x, FLOAT32, FLOAT16, out=strided) is strided
    np.testing.assert_array_equal(strided, expected)
    overlapping = x.view(np.float16)[1000:6000]
    np.testing.assert_array_equal(convert_array(x, FLOAT32, FLOAT16, out=overlapping), expected)


def test_a_large_strided_input_is_not_copied_whole():
    x = np.ones((2**11, 2**13), np.float32)[:, ::2]
    tracemalloc.start()
    try:
        y = convert_array(x, FLOAT32, E4M3)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak - y.nbytes < x.nbytes / 2


def test_a_result_past_the_limit_is_refused_before_it_is_allocated():
    with pytest.raises(InputError, match="past the limit"):
        convert_array(np.broadcast_to(np.float32(1), (2**20, 2**20)), FLOAT32, FLOAT16)


def test_one_plan_serves_many_threads():
    plan = conversion(FLOAT32, FLOAT16)
    inputs = [np.full(9000, 10_000.0 * k, np.float32) for k in range(8)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(plan, itertools.chain(*[inputs] * 8)))
    expected = [0, 10000, 20000, 30000, 40000, 49984, 60000, np.inf] * 8
    assert [set(result.tolist()) for result in results] == [{value} for value in expected]
