"""On a chip with registers, a formula is one loop that loads and stores each tile once."""

import re

import numpy as np
import pytest

import opsmith
from support.lowering import declare, lowered, problems, wild

ATTRS = "{alpha: {type: float, default: 0.3}, flag: {type: bool, default: true}}"
CALLS = ({}, {"flag": False, "alpha": -2.0})


def kernel_text(folder, ports, formulas, chip="ascend950"):
    return lowered(*declare(folder, ports, formulas, [chip], ATTRS)).kernel.kernel.code


def check(folder, ports, formulas, absent=()):
    """Gives the number of vector calls for one tile."""
    op, ops = declare(folder, ports, formulas, ["ascend950"], ATTRS)
    opsmith.generate(op, folder / "project")
    device, random = opsmith.Device("ascend950", ops, auto_sync=False), np.random.default_rng(0)
    inputs = [wild(dtype, (5003,), random) for dtype in ports.values()]
    for attrs in CALLS:
        assert problems(device, folder / "project", op, inputs, attrs) == []
    if absent:
        given = [None if name in absent else it for name, it in zip(ports, inputs, strict=True)]
        assert problems(device, folder / "project", op, given) == []
    small = [wild(dtype, (100,), random) for dtype in ports.values()]
    return device.profile(folder / "project", *small).vector_calls


def test_every_width_branch_and_mask_shares_one_loop(tmp_path):
    ports = {
        "b": "int8",
        "h": "float16",
        "f": "float32",
        "n": "int64",
        "m": "bool",
        "w?": "float16",
    }
    chosen = "where(m & (h > 1) | (n < 0), b, cast(h, int8))"
    long = f"(n * 3 + cast({chosen}, int64) if flag else cast({chosen}, int64) >> 2)"
    real = f"(float32({long}) + fma(f, f, floor(f) * alpha if flag else floor(f)))"
    total = f"({real} + sigmoid(widen(w)) if present(w) else {real})"
    formulas = [(it, f"cast({total}, {it})") for it in ("float16", "int16", "int64", "float8_e5m2")]
    formulas += [("bool", f"{total} > 0"), ("int8", f"where({total} == 1, 5, {chosen})")]
    text = kernel_text(tmp_path, ports, formulas)
    assert text.count("__simd_vf__") == 1
    assert sorted(re.findall(r"Load\w+(?:<\d>)?\((\w+),", text)) == sorted("bhfnmw")
    assert len(re.findall(r"Store\w+(?:<\d>)?\(", text)) == len(formulas)
    assert "work." not in text
    assert check(tmp_path, ports, formulas, absent=["w?"]) == 1


def test_a_call_without_a_register_form_splits_the_loop(tmp_path):
    ports = {"x": "float16", "k": "int32", "d": "float64"}
    formulas = [
        ("float16", "cast(erf(widen(x) * alpha + 1) * widen(x), float16)"),
        ("float32", "arcsin(widen(x)) + 1 if flag else exp(widen(x)) * 2"),  # a mask spans a call
        ("int4", "cast(k * 2 + 1, int4)"),
        ("int32", "gcd(k, k * 6 + 4)"),  # a loop inside the loop
        ("float64", "d * d + d"),  # more values than registers
    ]
    text = kernel_text(tmp_path, ports, formulas[:1])
    assert re.findall(r"^    (asc_vf_call|Erf)", text, re.M) == [
        "asc_vf_call",
        "Erf",
        "asc_vf_call",
    ]
    op, ops = declare(tmp_path, ports, formulas, ["ascend950"], ATTRS)
    opsmith.generate(op, tmp_path / "project")
    device, random = opsmith.Device("ascend950", ops, auto_sync=False), np.random.default_rng(0)
    inputs = [wild(dtype, (1500,), random) for dtype in ports.values()]
    for attrs in CALLS:
        assert problems(device, tmp_path / "project", op, inputs, attrs) == []


def test_a_loop_is_cut_before_its_values_outnumber_the_registers(tmp_path):
    terms = [f"exp(x + {at})" for at in range(40)]
    formulas = [("float32", " + ".join(terms)), ("float32", " * ".join(terms))]
    text = kernel_text(tmp_path, {"x": "float32"}, formulas)
    assert text.count("__simd_vf__") > 1
    assert max(map(int, re.findall(r"floatTemp(\d+), .*active", text))) < 32


@pytest.mark.parametrize(("chip", "formula"), [("ascend950", "x + x"), ("ascend910b", "x * x + 1")])
def test_one_call_and_chips_without_registers_keep_calls_on_tensors(tmp_path, chip, formula):
    assert "Reg::" not in kernel_text(tmp_path, {"x": "float32"}, [("float32", formula)], chip)
