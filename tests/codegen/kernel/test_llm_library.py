"""The generated kernels of the library's operators with the most optional inputs."""

import dataclasses

import numpy as np

import opsmith
from support.codegen import needs_compiler
from support.lowering import declare, lowered, problems

OPS = opsmith.load()


def test_an_input_that_only_require_reads_may_have_to_be_absent(tmp_path):
    inputs, require = {"x": "float32", "unread?": "float32"}, ["not present(unread)"]
    op, ops = declare(tmp_path, inputs, [("float32", "x + x")], ["ascend950"], require=require)
    assert lowered(op, ops).stubbed == ()


@needs_compiler
def test_six_optional_inputs_get_shapes_and_a_kernel(tmp_path):
    op = OPS["DequantSwigluQuant"]
    chip = op.chip("ascend910b")
    chip = dataclasses.replace(chip, signatures=chip.signatures[-1:])
    op = dataclasses.replace(op, chips=(chip,))
    assert not opsmith.generate(op, tmp_path).notes

    random, device = np.random.default_rng(0), opsmith.Device("ascend910b", auto_sync=False)
    x, bias = (random.integers(-99, 99, (rows, 66), np.int32) for rows in (7, 2))
    weights, tokens, scales = (random.random(it, np.float32) for it in ((2, 66), 7, (2, 33)))
    grouped = [x, weights, tokens, bias, scales, scales, np.int64([4, 2])]
    assert problems(device, tmp_path, op, grouped, {"swiglu_mode": 1}) == []
    assert problems(device, tmp_path, op, [x, weights[0]], {"quant_mode": "dynamic"}) == []
