"""Device.run on ascend950 against the equivalent numpy expression, and against ONNX's evaluator.

Run: python benchmarks/operators.py
"""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from scipy.special import erf
from timing import best_times

import opsmith

SIDE = 1 << 12  # of a square with 2^24 elements
CHAIN = """
op: Chain
inputs: [a, b]
outputs: [y]
signatures: [{a: float32, b: float32, y: float32}]
compute: y = tanh((a * b + 1) * (a - b) + abs(a) * 0.5) * (b + 2) - maximum(a, b) * (a + 3)
chips: [ascend950]
"""


def chain(a, b):
    return np.tanh((a * b + 1) * (a - b) + np.abs(a) * 0.5) * (b + 2) - np.maximum(a, b) * (a + 3)


def softmax(x):
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def large_cases(a, b):
    """Each case: a label, the operator's name, its inputs, its attributes and numpy's version."""
    positive, sparse, mask, row = np.abs(a), np.maximum(a, 0), a > 0, b[0]
    first, last, both = (np.array(axes, np.int32) for axes in ([0], [1], [0, 1]))
    return [
        ("", "Abs", [a], {}, lambda: np.abs(a)),
        ("", "Floor", [a], {}, lambda: np.floor(a)),
        ("", "Sign", [a], {}, lambda: np.sign(a)),
        ("", "Relu", [a], {}, lambda: np.maximum(a, 0)),
        ("", "Exp", [a], {}, lambda: np.exp(a)),
        ("", "Log", [positive], {}, lambda: np.log(positive)),
        ("", "Sqrt", [positive], {}, lambda: np.sqrt(positive)),
        ("half zeros", "Sqrt", [sparse], {}, lambda: np.sqrt(sparse)),
        ("", "Rsqrt", [positive], {}, lambda: 1 / np.sqrt(positive)),
        ("", "Reciprocal", [a], {}, lambda: 1 / a),
        ("", "Tanh", [a], {}, lambda: np.tanh(a)),
        ("", "Erf", [a], {}, lambda: erf(a)),
        ("", "Sigmoid", [a], {}, lambda: 1 / (1 + np.exp(-a))),
        ("", "IsNan", [a], {}, lambda: np.isnan(a)),
        ("", "Add", [a, b], {}, lambda: a + b),
        ("broadcast", "Add", [a, row], {}, lambda: a + row),
        ("transposed", "Add", [a.T, b.T], {}, lambda: a.T + b.T),
        ("", "Muls", [a], {"value": 3.0}, lambda: a * 3),
        ("by 0.1", "Axpy", [a, b], {"alpha": 0.1}, lambda: a + 0.1 * b),
        ("by 2", "Axpy", [a, b], {"alpha": 2.0}, lambda: a + 2 * b),
        ("by 3", "Axpy", [a, b], {"alpha": 3.0}, lambda: a + 3 * b),
        ("", "ClipByValue", [a, -1.0, 1.0], {}, lambda: np.clip(a, -1, 1)),
        ("", "Div", [a, b], {}, lambda: a / b),
        ("half zeros", "Div", [sparse, b], {}, lambda: sparse / b),
        ("", "Less", [a, b], {}, lambda: a < b),
        ("", "SelectV2", [mask, a, b], {}, lambda: np.where(mask, a, b)),
        ("", "Chain", [a, b], {}, lambda: chain(a, b)),
        ("last axis", "ReduceSum", [a, last], {}, lambda: a.sum(1)),
        ("first axis", "ReduceSum", [a, first], {}, lambda: a.sum(0)),
        ("all", "ReduceSum", [a, both], {}, a.sum),
        ("", "ReduceMean", [a, last], {}, lambda: a.mean(1)),
        ("", "ReduceMax", [a, last], {}, lambda: a.max(1)),
        ("", "ArgMaxV2", [a, last], {}, lambda: a.argmax(1)),
        ("", "SoftmaxV2", [a], {}, lambda: softmax(a)),
        ("1024 rows", "MatMulV3", [a[:1024], b], {}, lambda: a[:1024] @ b),
    ]


def small_cast(device):
    from onnx import TensorProto, helper
    from onnx.reference import ReferenceEvaluator

    x = np.arange(16, dtype=np.float32)
    node = ReferenceEvaluator(helper.make_node("Cast", ["x"], ["y"], to=TensorProto.FLOAT16))
    ours, theirs = best_times(
        lambda: device.run("Cast", x, dst_type="float16"),
        lambda: node.run(None, {"x": x}),
        rounds=30,
        calls=200,
    )
    print(f"Cast of 16 elements: {ours * 1e6:.1f} us, {ours / theirs:.2f} x ONNX's evaluator")


def main():
    np.seterr(all="ignore")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chain.yaml")
        path.write_text(CHAIN)
        device = opsmith.Device("ascend950", opsmith.load(path))
    a, b = np.random.default_rng(0).standard_normal((2, SIDE, SIDE), np.float32)

    print(f"{'2^24 float32 elements':<24}{'ms':>8}{'numpy ms':>10}{'ratio':>8}")
    for label, op, inputs, attrs, peer in large_cases(a, b):
        ours, theirs = best_times(lambda: device.run(op, *inputs, **attrs), peer)  # noqa: B023
        print(f"{f'{op} {label}':<24}{ours * 1e3:>8.1f}{theirs * 1e3:>10.1f}{ours / theirs:>8.2f}")

    tracemalloc.start()
    device.run("Chain", a, b)
    extra = tracemalloc.get_traced_memory()[1] - a.nbytes
    tracemalloc.stop()
    print(f"Chain holds {extra / 2**20:.1f} MiB beside its {a.nbytes >> 20} MiB output")
    small_cast(device)


if __name__ == "__main__":
    main()
