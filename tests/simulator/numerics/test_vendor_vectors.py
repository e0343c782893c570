"""The decode tables and worked examples of the vendor's documentation."""

import numpy as np
import pytest

from opsmith.simulator.numerics import round_to_whole
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor

pytestmark = pytest.mark.conformance


def has_bits(tensor, expected):
    if expected == "nan":
        return np.isnan(np.asarray(convert(tensor, "float64")))
    return tensor.bits == int(expected, 16)


def test_decode_tables(table):
    codes = table("decode-tables.csv")
    assert len(codes) == 1072
    for row in codes:
        value = convert(Tensor.from_bits(int(row["code"], 16), row["dtype"]), "float32")
        assert has_bits(value, "nan" if row["value"] == "nan" else row["float32_bits"]), row


def test_worked_examples(table):
    examples = table("doc-vectors.csv")
    assert len(examples) == 2813
    for row in examples:
        x = Tensor.from_bits([int(row["input_bits"], 16)], row["src"])
        if row["op"] == "round_to_integral":
            x = round_to_whole(np.asarray(convert(x, "float64")), row["rounding"])
        flags = {flag: row[flag] == "true" for flag in ("saturate", "nan_to_zero")}
        y = convert(x, row["dst"], row["rounding"], **flags)
        assert has_bits(y, row["expected_bits"]), row
