"""A call gives the true function, and warns where a chip would not."""

import numpy as np

from tests.support.kernel import marked_line, run_tile
from tests.support.library_calls import check_calls, check_rules


def filled(value):
    return np.full(64, value, np.float32)


INPUTS = {
    "usual": np.linspace(0.1, 0.9, 64, dtype=np.float32),
    "tiny": filled(1e-6),
    "large": filled(1e6),
    "huge": filled(1e10),
    "tenth": filled(0.1),
    "endless": filled(np.inf),
    "mixed": np.float32([1e-8, *np.linspace(0.1, 3, 63)]),
}


def test_warnings_of_ascend910b(tmp_path):
    cases = {
        "Tanh(r, tiny, 64)": "inexact_algorithm",
        "Tanh(r, mixed, 64)": None,
        "Sinh(r, tiny, 64)": "inexact_algorithm",
        "Asinh(r, tiny, 64)": "inexact_algorithm",
        "Fmod(r, large, tenth, 64)": "inexact_algorithm",
        "Fmod(r, usual, endless, 64)": "inexact_algorithm",
        "Fmod(r, mixed, usual, 64)": None,
        "Sin(r, large, 64)": "outside_range",
        "Atanh(r, tiny, 64)": "outside_range",
        "Acosh(r, usual, 64)": "outside_range",
        "Asin(r, mixed, 64)": "outside_range",
        "Sin(r, usual, 64); Atanh(r, usual, 64); Asin(r, usual, 64); Floor(r, huge, 64)": None,
        # The lanes past the first eight are junk.
        "auto f = w.ReinterpretCast<float>(); Adds(f, usual, 0.0f, 8); Atanh(f[64], f, 64)": None,
    }
    report = check_rules(tmp_path, "ascend910b", INPUTS, cases)
    assert report.faults == []
    assert "gives 0 for 1e+06 and 0.1, not the true 0.0850988" in str(report)


def test_ascend310p_rounds_through_int32(tmp_path):
    lines = "Floor(y, x, 32);\nFloor(y[32], x[32], 32); // <-"
    report = run_tile(tmp_path, lines, np.float32([1e6] * 32 + [1e10] * 32), "ascend310p")
    assert [(it.rule, it.line) for it in report.warnings] == [
        ("outside_range", marked_line(tmp_path))
    ]


def test_the_precise_algorithms_of_ascend950_give_no_warning(tmp_path):
    def configured(name, algorithm, operands):
        config = f"static constexpr {name}Config config = {{{name}Algo::{algorithm}}};"
        return f"{config} {name}<float, false, config>(r, {operands}, 64)"

    cases = {
        configured("Tanh", "SUBSECTION_COMPENSATION", "tiny"): np.tanh(INPUTS["tiny"]),
        configured("Cos", "RADIAN_REDUCTION", "huge"): np.cos(INPUTS["huge"]),
        configured("Fmod", "ITERATION_COMPENSATION", "huge, tenth"): np.fmod(
            INPUTS["huge"], INPUTS["tenth"]
        ),
        "Fmod(r, usual, endless, 64)": INPUTS["usual"],
    }
    check_calls(tmp_path, "ascend950", INPUTS, cases)
