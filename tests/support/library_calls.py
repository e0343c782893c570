"""Many high-level calls in one kernel, each on a line of its own."""

import numpy as np

import opsmith
from tests.support.kernel import run_tile

RESULTS = "r", "s", "u", "v", "z"
_MARK = "// case "


def _views(tile, arrays, first=0):
    """Declarations that cut a tile into tensors like these arrays, and where each starts."""
    lines, starts = [], []
    for name, array in arrays:
        kind = opsmith.Tensor(array).dtype.ascend_c
        lines.append(f"auto {name} = {tile}[{first}].ReinterpretCast<{kind}>();")
        lines.append(f"{name}.SetSize({array.size});")
        starts.append(first)
        first += -(-array.nbytes // 32) * 32
    return " ".join(lines), starts, first


def _run(folder, inputs, lines, size, chip):
    declared, starts, end = _views("x", inputs.items())
    data = np.zeros(end, np.uint8)
    for start, array in zip(starts, inputs.values(), strict=True):
        data[start : start + array.nbytes] = np.frombuffer(array.tobytes(), np.uint8)
    cleared = f"Duplicate(y.ReinterpretCast<uint16_t>(), uint16_t(0), {size // 2});"
    body = [declared, "auto w = spare.Get<uint8_t>();", cleared, *lines]
    return run_tile(folder, "\n".join(body), data, chip, size=size)


def check_calls(folder, chip, inputs, cases, warnings=(), error=3e-6):
    """Each case is some C++ and the arrays that it should leave in r, s and so on. `w` is spare."""
    lines, places, end = [], [], 0
    for code, expected in cases.items():
        arrays = [
            np.asarray(it) for it in (expected if isinstance(expected, tuple) else [expected])
        ]
        declared, starts, end = _views("y", zip(RESULTS, arrays, strict=False), end)
        lines.append(f"{{ {declared} {code}; }}")
        places += [(code, start, array) for start, array in zip(starts, arrays, strict=True)]
    report = _run(folder, inputs, lines, end, chip)
    assert report.faults == [], "\n".join(map(str, report.faults))
    assert {warning.rule for warning in report.warnings} == set(warnings)
    output = report.outputs[0].tobytes()
    for code, start, expected in places:
        got = np.frombuffer(output, expected.dtype, expected.size, start).reshape(expected.shape)
        if expected.dtype.kind in "iub":
            np.testing.assert_array_equal(got, expected, code)
        else:
            bound = {2: 2e-3, 4: error}[expected.itemsize]
            wide = got.astype(np.float64), expected.astype(np.float64)
            np.testing.assert_allclose(*wide, rtol=bound, atol=bound, err_msg=code)


def check_rules(folder, chip, inputs, cases):
    """Each case is some C++ and the one rule that it breaks, or None. `r` is a float32 result."""
    result = "auto r = y.ReinterpretCast<float>(); r.SetSize(1024);"
    lines = [f"{{ {result} {code}; }} {_MARK}{number}" for number, code in enumerate(cases)]
    report = _run(folder, inputs, lines, 4096, chip)
    source = (folder / "op_kernel/probe.cpp").read_text().split("\n")
    found = {code: [] for code in cases}
    for fault in [*report.faults, *report.warnings]:
        assert _MARK in source[fault.line - 1], str(fault)
        found[list(cases)[int(source[fault.line - 1].rpartition(_MARK)[2])]].append(fault.rule)
    assert found == {code: [rule] if rule else [] for code, rule in cases.items()}
    return report
