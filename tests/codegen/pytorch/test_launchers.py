"""The torch layout's launchers and tiling, on the simulator."""

import ml_dtypes
import numpy as np

import opsmith
from opsmith.testing import assert_close
from support.torch_layout import run_calls

DECLARATIONS = """
op: Mixture
inputs:
  - {name: xs, kind: dynamic}
  - total
  - {name: bias, kind: optional}
  - {name: axes, value_depend: required}
outputs: [{name: parts, kind: dynamic}, total, narrow]
attrs:
  sizes: list_int
  to: {type: dtype, of: narrow, default: float16}
signatures:
  - {xs: float32, total: xs, bias: xs, axes: int64, parts: xs, narrow: [float16, bfloat16]}
compute: |
  joined = concat(xs) + bias if present(bias) else concat(xs)
  parts = split(joined, sizes=sizes)
  total = total + sum(joined, axes)
  narrow = cast(joined, to)
chips: [ascend950]
---
op: Linear
inputs: [x, weight]
outputs: [y]
signatures: [{x: bfloat16, weight: x, y: x}]
compute: y = cast(maximum(widen(x) @ widen(weight), 0), y.dtype)
chips: [ascend950]
"""


def test_the_launchers_give_what_the_formulas_do(write, tmp_path):
    ops = opsmith.load(write("ops.yaml", DECLARATIONS))
    mixture, linear = ops["Mixture"], ops["Linear"]
    opsmith.generate([mixture, linear], tmp_path / "project", "torch", stubs=False)
    random = np.random.default_rng(0)

    def numbers(*shape, dtype=np.float32):
        return random.integers(-4, 5, shape).astype(dtype)

    xs = [numbers(70, 45), numbers(30, 45)]
    calls = [
        (mixture, [xs, numbers(45), numbers(45), np.int64([0])], {"sizes": [1, 99]}),
        (mixture, [xs, numbers(100), None, np.int64([1])], {"sizes": [100], "to": "bfloat16"}),
        (linear, [numbers(*it, dtype=ml_dtypes.bfloat16) for it in [(70, 33), (33, 50)]], {}),
        (linear, [numbers(*it, dtype=ml_dtypes.bfloat16) for it in [(0, 33), (33, 50)]], {}),
    ]
    results, launches = run_calls(tmp_path / "project", opsmith.Device("ascend950", ops), calls)
    for actual, expected in results:
        assert_close(actual, expected, rtol=0, atol=0)
    kernels = ["mixture_kernel0", "mixture_kernel1", "linear_kernel0"]
    assert [launch["kernel"] for launch in launches] == kernels
    assert launches[2]["cube_calls"] > 0
