import pytest

from opsmith.registry.catalog.registry import load
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.simulator.tensors.explain import explain, read_value


def words(result):
    return [line.split() for line in result.stdout.splitlines()]


def test_a_double_rounding_is_shown_step_by_step(cli):
    result = cli("explain", "float32", "float4_e2m1", "0.25000003", "--chip", "ascend950")
    assert words(result)[:3] == [
        ["float32", "0.2500000298023224", "0x3E800001"],
        ["bfloat16", "0.25", "0x3E80", "rint"],
        ["float4_e2m1", "0.0", "0x0", "rint,", "saturating"],
    ]
    assert "astype would differ: it gives 0.5 (0x1)" in result.stdout


def test_negative_values_bits_and_agreement(cli):
    result = cli("explain", "fp32", "fp16", "-1.5", "0x3F800000", "-inf", "nan")
    assert [row[1:3] for row in words(result) if row[:1] == ["float16"]][:3] == [
        ["-1.5", "0xBE00"],
        ["1.0", "0x3C00"],
        ["-inf", "0xFC00"],
    ]
    assert result.stdout.count("astype gives the same") == 4


def test_overflow_modes_and_inferred_routes(cli):
    result = cli("explain", "float32", "float16", "7e4", "--chip=ascend910b", "--overflow=saturate")
    assert ["float16", "65504.0", "0x7BFF", "rint,", "saturating"] in words(result)
    assert "inferred" in result.stdout


def test_a_decimal_is_rounded_once():
    just_past_a_tie = "1.00048828125000000000000001"
    assert read_value(just_past_a_tie, DTYPES["float16"]).bits == 0x3C01


@pytest.mark.filterwarnings("error")
def test_every_pair_can_be_explained():
    ops = load()
    for x, y in ops["Cast"].chip("ascend950").signatures:
        *steps, verdict = explain(read_value("1", x.dtype), y.dtype, ops.chip("ascend950"))
        assert complex(steps[-1].split()[1]) == 1
        assert verdict.endswith("gives the same.")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("float32", "bfloat16", "1", "--chip", "ascend310p"), 1, "ascend310p"),
        (("float32", "float16", "one"), 1, "not a value of float32"),
        (("int8", "float16", "300"), 1, "-128 to 127"),
        (("float16", "float32", "0x12345"), 1, "16 bits"),
        (("float32", "float16", "1", "--chpi", "ascend950"), 2, "--chpi"),
    ],
)
def test_refusals(cli, arguments, status, message):
    result = cli("explain", *arguments)
    assert result.exit_code == status
    assert message in result.stderr
