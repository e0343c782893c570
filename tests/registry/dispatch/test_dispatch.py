import re

import numpy as np
import pytest

import opsmith
from support.declarations import SCALE_SHIFT

X = np.ones(8, np.float32)
MIXED = """
op: Mixed
inputs: [x]
outputs: [y]
signatures:
  - {x: float16@FRACTAL_NZ, y: x}
  - {x: float32, y: [float32, float16]}
compute: y = cast(x, y.dtype)
chips: [ascend950]
"""


def refusal(device, *arguments, error=opsmith.UnsupportedError, **attrs):
    with pytest.raises(error) as caught:
        device.run(*arguments, **attrs)
    return str(caught.value)


def test_a_missing_pair_names_the_chip_the_targets_and_the_chips_that_have_it():
    text = refusal(opsmith.Device("ascend310p"), "Cast", X, dst_type="bfloat16")
    assert "Cast on ascend310p: x=float32 -> y=bfloat16" in text
    assert "with x=float32, 'y' can be float16, int32, int16, int8, bool" in text
    assert "chips that have it: " in text
    assert "ascend910b, ascend950" in text


def test_an_input_is_never_narrowed_silently():
    device = opsmith.Device("ascend950", opsmith.load(SCALE_SHIFT))
    assert "convert 'x' to float32" in refusal(device, "ScaleShift", np.ones(4))


def test_a_wrong_format_shows_the_nearest_row_and_the_field(write):
    device = opsmith.Device("ascend950", opsmith.load(write("op.yaml", MIXED)))
    blocked = opsmith.Tensor(np.ones((16, 16), np.float32)).to_format("FRACTAL_NZ")
    text = refusal(device, "Mixed", blocked)
    assert "nearest row: x=float32 -> y=float32" in text
    assert "the format of 'x' is ND there, not FRACTAL_NZ" in text


def test_an_unknown_operator_an_undeclared_chip_and_a_wrong_dtype_read_differently():
    device = opsmith.Device("ascend910", opsmith.load(SCALE_SHIFT))
    assert "unknown operator 'Csat'; did you mean 'Cast'?" in refusal(device, "Csat", X)
    assert "it is declared for ascend310p, ascend910b" in refusal(device, "ScaleShift", X)
    assert "'x' can be" in refusal(device, "Cast", np.ones(1), dst_type="float32")


def test_the_first_matching_row_wins_unless_out_dtypes_chooses(write):
    device = opsmith.Device("ascend950", opsmith.load(write("op.yaml", MIXED)))
    assert device.run("Mixed", X).dtype.name == "float32"
    assert device.run("Mixed", X, out_dtypes=["fp16"]).dtype.name == "float16"
    nhwc = opsmith.Tensor(X.reshape(1, 2, 2, 2), format="NHWC")
    assert device.run("Mixed", nhwc).format == "NHWC"


@pytest.mark.parametrize(
    "spelling", ["float16", "DT_FLOAT16", np.float16, np.dtype("f2"), 1, np.int64(1)]
)
def test_a_dtype_attribute_takes_any_spelling(spelling):
    assert opsmith.Device("ascend950").run("Cast", X, dst_type=spelling).dtype.name == "float16"


def test_reference_takes_dtypes_that_no_row_has():
    device = opsmith.Device("reference")
    assert device.run("Less", np.ones(2, np.uint16), np.ones(2, np.uint16)).dtype.name == "bool"
    assert device.run("BatchMatMulV3", np.eye(2), np.eye(2)).dtype.name == "float64"


@pytest.mark.parametrize(
    ("inputs", "attrs", "words"),
    [
        ((X,), {"alhpa": 1}, "did you mean 'alpha'"),
        ((X,), {"alpha": "big"}, "attribute 'alpha': expected a number"),
        ((X,), {"bias": X}, "give it by position"),
        ((), {}, "needs the input 'x'"),
        ((X, X, X), {}, "takes 2 input(s)"),
        ((X,), {"out_dtypes": ["float32"] * 2}, "has 1 output(s)"),
    ],
)
def test_a_malformed_call_is_an_input_error(inputs, attrs, words):
    device = opsmith.Device("ascend950", opsmith.load(SCALE_SHIFT))
    assert words in refusal(device, "ScaleShift", *inputs, error=opsmith.InputError, **attrs)


def test_a_dtype_that_the_chip_lacks_is_to_be_converted_on_the_host():
    x = opsmith.convert(X, "bfloat16")
    text = refusal(opsmith.Device("ascend310p"), "Cast", x, dst_type="float32")
    assert "ascend310p has no bfloat16" in text
    assert "convert 'x' to float32 on the host" in text


@pytest.mark.parametrize("dtypes", ["bfloat16 float16", "float64 int32", "bfloat16 uint16"])
def test_following_the_advice_on_dtypes_gives_a_call_that_runs(dtypes):
    device = opsmith.Device("ascend310p")
    inputs = {f"x{at}": opsmith.convert(X, it) for at, it in enumerate(dtypes.split(), 1)}
    text = refusal(device, "Add", *inputs.values())
    for port, dtype in re.findall(r"convert '(\w+)' to (\w+)", text):
        inputs[port] = opsmith.convert(inputs[port], dtype)
    assert np.asarray(device.run("Add", *inputs.values())).tolist() == [2] * 8


def test_a_required_input_by_keyword_is_told_that_inputs_go_by_position():
    text = refusal(opsmith.Device("ascend950"), "Add", x1=X, x2=X, error=opsmith.InputError)
    assert "'x1' is an input of Add, and inputs go by position (x1, x2)" in text
