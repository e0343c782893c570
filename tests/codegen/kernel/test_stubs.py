"""What is left to the user's kernel, and why."""

import numpy as np
import pytest

import opsmith
from support.lowering import declare, problems, reasons

OPS = opsmith.load()


@pytest.mark.parametrize(
    ("chip", "dtype", "formula", "reason"),
    [
        ("ascend950", "complex64", "tan(a)", "no Tan for complex64"),
        ("ascend950", "float32", "a @ a", "matmul is neither elementwise"),
        ("ascend950", "float32", "sum(a, -2)", "an axis that is not the last"),
        ("ascend950", "float32", "a - sum(a, -1)", "needs keepdims=True"),
        ("ascend950", "float32", "a + a[:, None]", "read in one shape"),
        ("ascend950", "int32", "a * int(a)", "lacks value_depend"),
        ("ascend310p", "float16", "convert(widen(a), float16)", "saturates float16"),
        ("ascend910b", "complex64", "a", "no type for complex64"),
        ("kirin9030", "float32", "a + a", "no profile of kirin9030"),
    ],
)
def test_each_stubbed_row_has_its_reason(tmp_path, chip, dtype, formula, reason):
    op, ops = declare(tmp_path, {"a": dtype}, [(dtype, formula)], [chip])
    (found,) = reasons(op, ops, chip).values()
    assert reason in found


def test_one_project_runs_its_lowered_rows_and_fails_on_the_others(tmp_path):
    dtypes = "[float32, complex64]"
    op, ops = declare(tmp_path, {"a": dtypes}, [(dtypes, "tan(a)")], ["ascend950"])
    device, project = opsmith.Device("ascend950", ops), tmp_path / "project"
    opsmith.generate(op, project)
    assert problems(device, project, op, [np.arange(40, dtype=np.float32)]) == []
    with pytest.raises(opsmith.KernelError, match="no kernel yet"):
        device.launch(project, np.arange(40, dtype=np.complex64))


def test_every_pair_of_cast_is_lowered_on_ascend950():
    assert len(OPS["Cast"].chip("ascend950").signatures) == 159
    assert reasons(OPS["Cast"], OPS, "ascend950") == {}
