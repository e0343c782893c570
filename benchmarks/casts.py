"""Cast on ascend950 beside astype, ONNX's reference evaluator, PyTorch and a plain copy.

Each ratio is the peer's time over ours, so above 1 we are faster. Name sections to run only
those: narrow, pairs, small, memory.
"""

import importlib.util
import statistics
import sys
import tracemalloc
import warnings
from functools import partial

import en_dtypes
import ml_dtypes
import numpy as np
from onnx import helper
from onnx.reference import ReferenceEvaluator
from timing import best_times

import opsmith
from opsmith.registry.datatypes.dtypes import DTYPES

SIZE = 2**24
NARROW = ("hifloat8", "float8_e5m2", "float8_e4m3fn", "float4_e2m1", "float4_e1m2")
DEVICE = opsmith.Device("ascend950")


def peer_type(name):
    """The type that `astype` knows a dtype by, or None."""
    for module, spelling in ((np, name), (ml_dtypes, name), (ml_dtypes, f"{name}fn")):
        if hasattr(module, spelling):
            return getattr(module, spelling)
    return getattr(en_dtypes, name, None)


def sample(name, size=SIZE):
    """Normal values, spread over part of the range for an integer."""
    values = np.random.default_rng(0).standard_normal(size, np.float32)
    if not DTYPES[name].is_float:
        values = (values * 40).astype(np.int32)
    return opsmith.convert(values, name).storage.view(peer_type(name))


def cast(x, target):
    return partial(DEVICE.run, "Cast", x, dst_type=target)


def astype(x, target):
    try:
        x[:1].astype(peer_type(target))
    except TypeError:  # ml_dtypes and en_dtypes do not convert to each other
        return lambda: x.astype(np.float32).astype(peer_type(target))
    return partial(x.astype, peer_type(target))


def onnx_reference(x, source, target):
    codes = DTYPES[source].onnx, DTYPES[target].onnx
    if None in codes:
        return None
    node = helper.make_node("Cast", ["x"], ["y"], to=codes[1], saturate=0)
    ends = [[helper.make_tensor_value_info(n, c, None)] for n, c in zip("xy", codes, strict=True)]
    evaluator = ReferenceEvaluator(helper.make_model(helper.make_graph([node], "cast", *ends)))
    return partial(evaluator.run, None, {"x": x})


def pytorch(x, source, target):
    if importlib.util.find_spec("torch") is None:
        return None
    import torch

    if not (hasattr(torch, source) and hasattr(torch, target)):
        return None
    tensor = torch.from_numpy(x.view(np.uint8)).view(getattr(torch, source))
    return partial(tensor.to, getattr(torch, target))


def narrow():
    print(f"{'2^24 elements':32}{'ms':>8}{'astype':>8}{'onnx':>8}{'torch':>8}{'copy':>8}")
    pairs = [(wide, name) for wide in ("float32", "float16") for name in NARROW]
    ratios = []
    for source, target in pairs + [(name, "float32") for name in NARROW]:
        x = sample(source)
        wider = np.ones(SIZE, "float32" if target == "float32" else source)
        peers = astype(x, target), onnx_reference(x, source, target), pytorch(x, source, target)
        peers = *peers, wider.copy
        ours, *times = best_times(cast(x, target), *filter(None, peers), rounds=3)
        ratios.append(times[0] / ours)
        cells = "".join(f"{times.pop(0) / ours:8.2f}" if peer else f"{'-':>8}" for peer in peers)
        print(f"{f'{source} to {target}':32}{ours * 1e3:8.1f}{cells}")
    print(
        f"against astype: geometric mean {statistics.geometric_mean(ratios):.2f} (target 5), "
        f"least {min(ratios):.2f} (target 2)"
    )


def pairs():
    ratios = {}
    for x_slot, y_slot in DEVICE.ops["Cast"].chip("ascend950").signatures:
        source, target = x_slot.dtype.name, y_slot.dtype.name
        if peer_type(source) and peer_type(target):
            x = sample(source)
            ours, theirs = best_times(cast(x, target), astype(x, target), rounds=3)
            ratios[f"{source} to {target}"] = theirs / ours
    mean = statistics.geometric_mean(ratios.values())
    print(f"{len(ratios)} pairs against astype: geometric mean {mean:.2f}; least (target 0.25):")
    for pair in sorted(ratios, key=ratios.get)[:5]:
        print(f"  {pair:30}{ratios[pair]:8.2f}")


def small():
    print("16 elements against a one-node run of ONNX's reference evaluator (target 0.67):")
    x = sample("float32", 16)
    for target in ("float16", "bfloat16", "float8_e4m3fn", "float4_e2m1", "int32", "int8"):
        peer = onnx_reference(x, "float32", target)
        ours, theirs = best_times(cast(x, target), peer, rounds=15, calls=200)
        print(f"  float32 to {target:16}{ours * 1e6:6.1f} us{theirs / ours:8.2f}")


def memory():
    print("2^28 elements, MiB allocated beyond input and output (target 64):")
    for source, target in (
        ("float32", "float4_e2m1"),
        ("hifloat8", "float32"),
        ("float32", "int8"),
    ):
        x = np.tile(sample(source, 2**20), 2**8)
        tracemalloc.start()
        y = cast(x, target)()
        extra = tracemalloc.get_traced_memory()[1] - y.bits.nbytes
        tracemalloc.stop()
        print(f"  {f'{source} to {target}':30}{extra / 2**20:8.1f}")


if __name__ == "__main__":
    sections = {section.__name__: section for section in (narrow, pairs, small, memory)}
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        for name in sys.argv[1:] or sections:
            sections[name]()
