"""Runs generated kernels on the simulator and compares them with `Device.run`."""

import copy
import dataclasses

import numpy as np

import opsmith
from opsmith.codegen.kernel.lower import lower
from opsmith.codegen.target import make_target
from opsmith.registry.datatypes.dtypes import parse_dtype

_EDGES = [0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 2, 3, 127.5, 128, -129, 255.5, 256, 300.7]
_EXTREMES = [32767.5, -32769, 65504, 65520, 2.0**31, -(2.0**31), 2.0**32 + 512, 2.0**63, 3e38]
_SPECIALS = [np.inf, -np.inf, np.nan, 1e-39, -1e-39, 3e-6, -3e-6]


def lowered(op, ops):
    """What `gen` makes of an operator's rows."""
    profiles = {it.name: chip for it in op.chips if (chip := ops.chips.find(it.name))}
    return lower(make_target(op, "standalone", profiles))


def reasons(op, ops, chip):
    """Why each stubbed row of a chip is stubbed."""
    return {it.signature: it.reason for it in lowered(op, ops).stubbed if it.chip == chip}


def mild(dtype, shape, random):
    """Values of which no sum overflows."""
    return opsmith.convert(random.uniform(-3, 3, shape), dtype)


def whole(dtype, shape, random):
    """Small whole numbers, whose sums are exact in any order."""
    return opsmith.convert(random.integers(-3, 4, shape), dtype)


def wild(dtype, shape, random):
    """A third each of ordinary values, edge values and random bit patterns."""
    dtype, count = parse_dtype(dtype), int(np.prod(shape))
    if dtype.kind == "bool":
        return opsmith.Tensor.from_bits(random.integers(0, 2, shape, np.uint8), dtype)
    ordinary = random.uniform(-9, 9, count)
    edges = random.choice(_EDGES + _EXTREMES + _SPECIALS, count)
    kinds = random.integers(0, 3, count)
    codes = opsmith.convert(np.where(kinds == 0, ordinary, edges), dtype).bits
    noise = random.integers(0, 1 << dtype.bits, count, codes.dtype)
    return opsmith.Tensor.from_bits(np.where(kinds == 2, noise, codes).reshape(shape), dtype)


def differences(actual, expected, exact=True):
    """Where two tensors differ. NaNs are one class, since no source gives their bits."""
    got, want = (np.asarray(it) for it in (actual, expected))
    if expected.dtype.kind not in ("float", "complex"):
        return actual.bits != expected.bits
    if expected.dtype.kind == "complex":
        got, want = (np.asarray(opsmith.convert(it, "complex128")) for it in (actual, expected))
        both_nan = np.isnan(got) & np.isnan(want)
        return (actual.bits != expected.bits) & ~both_nan
    with np.errstate(all="ignore"):
        got, want = got.astype(np.float64), want.astype(np.float64)
        if exact:
            return (actual.bits != expected.bits) & ~(np.isnan(got) & np.isnan(want))
        step = {"float32": 2**-16, "float16": 2**-10}.get(expected.dtype.name, 2**-7)
        scale = np.abs(want[np.isfinite(want)]).max(initial=0)
        return ~np.isclose(got, want, rtol=step, atol=2**-16 * max(scale, 1), equal_nan=True)


def problems(device, project, op, inputs, attrs=None, *, exact=True, out_dtypes=None):
    """The findings of a launch without auto-sync, and each output that differs from `run`'s."""
    attrs, device = attrs or {}, copy.copy(device)
    device.kernel_options = dataclasses.replace(device.kernel_options, auto_sync=False)
    expected = device.run(op, *inputs, out_dtypes=out_dtypes, **attrs)
    run = device.profile(project, *inputs, op=op, out_dtypes=out_dtypes, timeout=300, **attrs)
    found = [str(fault) for fault in (*run.faults, *run.warnings)]
    wanted = expected if isinstance(expected, tuple | list) else (expected,)
    wanted = (wanted,) if len(op.outputs) == 1 and op.outputs[0].kind == "dynamic" else wanted
    pairs = [
        (port, *members)
        for port, *both in zip(op.outputs, run.outputs, wanted, strict=True)
        for members in (zip(*both, strict=True) if port.kind == "dynamic" else [both])
    ]
    for port, got, want in pairs:
        if (got.dtype, got.shape) != (want.dtype, want.shape):
            found.append(f"{port.name} is {got.dtype}{got.shape}, not {want.dtype}{want.shape}")
        elif (wrong := np.flatnonzero(differences(got, want, exact))).size:
            at = wrong[0]
            given = [_at(it, at, want.shape) for it in inputs if it is not None]
            found.append(
                f"{port.name} differs in {wrong.size} of {want.bits.size} elements; at {at}, "
                f"{given} gives {_at(got, at, want.shape)}, not {_at(want, at, want.shape)}"
            )
    return found


def _at(tensor, place, shape):
    try:
        return str(np.broadcast_to(np.asarray(tensor), shape).flat[place])
    except ValueError:
        return "?"


def declare(folder, inputs, formulas, chips, attrs="{}", name="Probe", require=()):
    """An operator of one row, with an output for each (dtype, expression).

    `inputs` maps names to dtypes; a name that ends in `?` is optional.
    """
    ports = [
        f"{{name: {port.rstrip('?')}, dtype: {dtype}, "
        f"kind: {'optional' if '?' in port else 'required'}}}"
        for port, dtype in inputs.items()
    ]
    outputs = [f"{{name: y{at}, dtype: {dtype}}}" for at, (dtype, _) in enumerate(formulas)]
    lines = [f"  y{at} = {expression}" for at, (_, expression) in enumerate(formulas)]
    path = folder / f"{name}.yaml"
    path.write_text(
        f"op: {name}\ninputs: [{', '.join(ports)}]\noutputs: [{', '.join(outputs)}]\n"
        f"attrs: {attrs}\nrequire: {list(require)}\nchips: [{', '.join(chips)}]\ncompute: |\n"
        + "\n".join(lines)
    )
    ops = opsmith.load(path)
    return ops[name], ops


def lowerable(folder, inputs, formulas, chip, attrs="{}"):
    """The formulas that are well typed and that lower on a chip, each on its own."""
    kept = []
    for formula in formulas:
        try:
            if not lowered(*declare(folder, inputs, [formula], [chip], attrs)).stubbed:
                kept.append(formula)
        except opsmith.DefinitionError:
            continue
    return kept


def random_expression(random, dtype, depth):
    """A well-typed formula over x, y (float16), z (float32), i (int32), m (bool), attributes."""

    def sub(of=dtype):
        return random_expression(random, of, depth - 1)

    def plain():
        floats = ["2", "0.1", "-1.5", "1e-3", "alpha", "(alpha * 3 - 1)", "n"]
        return random.choice(["3", "-7", "n", "(n + 1)"] if dtype == "int32" else floats)

    def either():
        return sub() if random.random() < 0.6 else plain()

    if depth == 0:
        leaves = {
            "float16": ["x", "y"],
            "float32": ["z", "widen(x)"],
            "int32": ["i"],
            "bool": ["m"],
        }
        return random.choice(leaves[dtype])
    other = random.choice([it for it in ("float16", "float32", "int32", "bool") if it != dtype])
    forms = [
        lambda: f"cast({sub(other)}, {dtype})",
        lambda: f"({sub()} if {random.choice(['flag', 'n > 2', 'present(w)'])} else {sub()})",
    ]
    if dtype == "bool":
        number = random.choice(["float16", "float32", "int32"])
        order = random.choice(["<", "<=", "==", "!=", ">", ">="])
        forms += [
            lambda: f"({sub(number)} {order} {sub(number)})",
            lambda: f"({sub(number)} {order} 1)",
            lambda: f"({sub()} {random.choice(['&', '|', '^'])} {sub()})",
            lambda: f"(~{sub()})",
        ]
    else:
        forms += 2 * [
            lambda: f"({sub()} {random.choice(['+', '-', '*'])} {either()})",
            lambda: f"({plain()} {random.choice(['+', '-', '*'])} {sub()})",
        ]
        forms += [
            lambda: f"where({sub('bool')}, {sub()}, {either()})",
            lambda: f"where({sub('bool')}, {plain()}, {sub()})",
            lambda: f"{random.choice(['maximum', 'minimum'])}({sub()}, {either()})",
            lambda: f"clip({sub()}, -2, 3)",
            lambda: f"{random.choice(['abs', 'negative', 'square', 'sign'])}({sub()})",
            lambda: f"({sub()} + cast(w, {dtype}) if present(w) else {sub()})",
        ]
    if dtype.startswith("float"):
        functions = ["exp", "tanh", "sqrt", "log", "sigmoid", "floor", "rsqrt", "erf", "relu"]
        forms += 2 * [lambda: f"{random.choice(functions)}({sub()})"]
        forms += [lambda: f"({sub()} / {either()})", lambda: f"({plain()} / {sub()})"]
    return forms[random.integers(len(forms))]()


def launched(folder, chip, inputs, formulas):
    """For each formula over named tensors, what its kernel gives and what `Device.run` gives."""
    op, ops = declare(folder, {name: it.dtype for name, it in inputs.items()}, formulas, [chip])
    assert lowered(op, ops).stubbed == ()
    opsmith.generate(op, folder / "project")
    device = opsmith.Device(chip, ops, auto_sync=False)
    results = device.launch(folder / "project", *inputs.values()), device.run(op, *inputs.values())
    return {text: pair for (_, text), *pair in zip(formulas, *results, strict=True)}


def inexact(results):
    """The formulas of `launched` that differ."""
    return [text for text, (got, want) in results.items() if differences(got, want).any()]
