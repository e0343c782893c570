"""Results that must not depend on a tensor's size, its strides or the number of threads."""

import itertools

import numpy as np
import pytest

import opsmith
from opsmith.simulator.numerics import chunks
from support.language import evaluate

COUNT = 1 << 18
ONES = "[1, 1], [0] * 4"


@pytest.mark.parametrize(
    "total",
    [
        f"avg_pool(reshape(x, [1, 1, 512, 512]), [512, 512], {ONES}) * x.size",
        f"conv(reshape(x, [1, 1, 512, 512]), ones([1, 1, 512, 512], float32), {ONES}, [1, 1])",
        "sum(reshape(x, [64, 64, 32, 2]), [0, 1, 2]) * 2",
        "sum(reshape(x, [-1, 2]).T, -1) * 2",
        "sum(x[::-2]) * 2",
        "cumsum(x, 0)[-1]",
        "x[None] @ ones([x.size, 4], float32)",
        "put_along_axis(zeros([1], float32), zeros(x.shape, int32), x, 0, 'add')",
    ],
)
def test_long_sums_do_not_drift(total):
    y = evaluate(total, "float32", x=np.full(COUNT, 0.1, np.float32))
    np.testing.assert_allclose(np.asarray(y), 0.1 * COUNT, rtol=1e-5)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_special_powers_do_not_depend_on_shapes(dtype):
    shapes = [(), (1,), (3, 1), (3, 40)]
    for base, expected in ((-np.inf, np.inf), (-0.0, 0.0)):
        for left, right in itertools.product(shapes, shapes):
            y = evaluate(
                "a ** b", dtype, a=np.full(left, base, dtype), b=np.full(right, 0.5, dtype)
            )
            assert y.tobytes() == np.full(y.shape, expected, dtype).tobytes(), (left, right)


@pytest.mark.parametrize("shape", [(3 << 20) + 5, (1, 3, 1025, 1027)])
def test_threads_give_the_same_bits(monkeypatch, shape):
    x = np.random.default_rng(0).standard_normal(shape, np.float32) * 100

    def results(cores):
        monkeypatch.setattr(chunks, "_usable_cores", lambda: cores)
        assert chunks.thread_count(x.size) == cores
        device = opsmith.Device("ascend950")
        casts = [device.run("Cast", x.T, dst_type=it) for it in ("bfloat16", "float16")]
        outputs = [*casts, device.run("Add", x, x[..., :1]), device.run("Sigmoid", x)]
        return [it.tobytes() for it in outputs]

    assert results(1) == results(3)
