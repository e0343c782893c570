"""The torch layout's wheel, built against torch's real headers and mocks of CANN and torch_npu."""

import ctypes
import importlib
import inspect
import os
import subprocess
import sys
import zipfile

import pytest
import torch

import opsmith
from support.declarations import ROOT

MOCKS = ROOT / "tests/support/mock_npu"
DECLARATION = """
op: Mixture
description: Says "hello" \\ goodbye.
inputs:
  - {name: xs, kind: dynamic}
  - total
  - {name: bias, kind: optional}
outputs: [{name: parts, kind: dynamic}, total, narrow]
attrs:
  sizes: list_int
  to: {type: dtype, of: narrow, default: float16}
  mode: {type: str, default: plain, choices: [plain, twice]}
signatures: [{xs: float32, total: xs, bias: xs, parts: xs, narrow: [float16, bfloat16]}]
require:
  - total.ndim == 1, "total is a vector"
compute: |
  joined = concat(xs) + bias if present(bias) else concat(xs)
  parts = split(joined, sizes=sizes)
  total = total + sum(joined, 0) * (2 if mode == "twice" else 1)
  narrow = cast(joined, to)
chips: [ascend950]
"""
HOOK = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p, ctypes.POINTER(ctypes.c_void_p))


def meta(*shape, dtype=torch.float32):
    return torch.empty(shape, dtype=dtype, device="meta")


def floats(address, count):
    return (ctypes.c_float * count).from_address(address)


def build(folder):
    """As cann-bench does. Returns the folder that the wheel is unpacked in."""
    (folder / "op.yaml").write_text(DECLARATION)
    mixture = opsmith.load(folder / "op.yaml")["Mixture"]
    opsmith.generate(mixture, folder / "project", "torch", package="cann_bench")
    environment = os.environ | {
        "ASCEND_HOME_PATH": str(MOCKS / "cann"),
        "PYTHONPATH": str(MOCKS),
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
        "CXXFLAGS": "-O0 -Wall -Werror",
        "MAX_JOBS": "1",
    }
    command = ["bash", folder / "project/build.sh", "--soc=Ascend950PR_9579"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    (wheel,) = folder.glob("project/dist/cann_bench*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "site")
    return folder / "site"


def check_the_wrapper(package):
    assert str(inspect.signature(package.mixture)).replace("'", "") == (
        "(xs: Sequence[torch.Tensor], total: torch.Tensor, bias: torch.Tensor | None = None, *, "
        "sizes: Sequence[int], to: torch.dtype | None = None, mode: str = plain) "
        "-> tuple[list[torch.Tensor], torch.Tensor]"
    )
    assert package.mixture.__doc__ == 'Says "hello" \\ goodbye.'


def check_meta(mixture):
    xs = [meta(2, 5), meta(4, 5)]
    parts, narrow = mixture(xs, meta(5), sizes=[1, -1])
    assert [it.shape for it in (*parts, narrow)] == [(1, 5), (5, 5), (6, 5)]
    assert (parts[0].dtype, narrow.dtype, narrow.is_meta) == (torch.float32, torch.float16, True)
    assert mixture(xs, meta(5), meta(5), sizes=[6], to=torch.bfloat16)[1].dtype == torch.bfloat16
    refusals = {
        r"no row takes \(xs=float32, total=float32, narrow=int8\); there are .*narrow=bfloat16": {
            "to": torch.int8
        },
        "total is a vector": {"total": meta(1, 5)},
        "'total' is written in place": {"total": meta(1)},
        "'mode' cannot be 'thrice'; choose from 'plain', 'twice'": {"mode": "thrice"},
        "the tensors of 'xs' differ in dtype": {"xs": [xs[0], meta(4, 5, dtype=torch.half)]},
        "'bias' is on cpu": {"bias": torch.ones(5)},
    }
    for message, change in refusals.items():
        with pytest.raises(RuntimeError, match=f"Mixture: {message}"):
            mixture(**{"xs": xs, "total": meta(5), "sizes": [6]} | change)


def check_the_launch(library):
    """The NPU's implementation is called on tensors in host memory."""
    seen = {}

    @HOOK
    def kernel(name, stream, pointers):
        xs, total, bias, _, total_again, narrow = pointers[:6]
        table = ctypes.cast(xs, ctypes.POINTER(ctypes.c_uint64))
        second = table[table[0] // 8 + 1]
        seen.update(name=name, stream=stream, bias=bias, narrow=narrow, x=floats(second, 4)[:])
        floats(total_again, 2)[:] = [it + 10 for it in floats(total, 2)]

    hook = ctypes.c_void_p.in_dll(ctypes.CDLL(str(library)), "mockKernel")
    hook.value = ctypes.cast(kernel, ctypes.c_void_p).value
    xs, totals = [torch.ones(1, 2), torch.arange(4.0).reshape(2, 2).T], torch.arange(4.0)
    on_npu = torch.DispatchKeySet(torch.DispatchKey.PrivateUse1)
    call = torch.ops.cann_bench.mixture.default.redispatch
    _, narrow = call(on_npu, xs, totals[::2], sizes=[3], to=torch.bfloat16)
    launch = {"name": b"mixture_kernel1", "stream": 77}
    assert seen == launch | {"bias": None, "narrow": narrow.data_ptr(), "x": [0, 2, 1, 3]}
    assert totals.tolist() == [10, 1, 12, 3]


def test_the_wheel_builds_and_its_binding_works(tmp_path, monkeypatch):
    """One test, so that parallel workers do not each compile torch's headers."""
    site = build(tmp_path)
    monkeypatch.syspath_prepend(site)
    monkeypatch.setitem(sys.modules, "torch_npu", sys)
    package = importlib.import_module("cann_bench")
    check_the_wrapper(package)
    check_meta(package.mixture)
    check_the_launch(site / "cann_bench/libops.so")
