"""Made cases for operators whose inputs must fit each other in ways that no guess would meet."""

import numpy as np
import pytest

import opsmith
from opsmith.registry.dispatch.samples import samples
from opsmith.simulator.testing.case import Setup
from opsmith.simulator.testing.data import make_inputs
from opsmith.simulator.testing.plan import plan_generated
from opsmith.simulator.testing.runner import CaseRunner
from support.library import OPS, family

BLOCKED = """
op: Blocked
inputs:
  - {name: x, dtype: [float16, float32]}
  - {name: scale, dtype: x}
  - {name: shift, dtype: x, kind: optional}
outputs: [{name: y, dtype: x}]
attrs:
  block: {type: int, default: 1}
  by_row: {type: bool, default: false}
require:
  - block == 3
  - scale.shape == [ceil(x.shape[0 if by_row else -1] / block), 7]
  - x.dtype == float32 or not present(shift)
  - shift.size == 2 * scale.size
compute: y = x * sum(scale) + sum(shift) if present(shift) else x * sum(scale)
chips: [ascend950]
"""


def made(op, ops=OPS, only=()):
    chip = ops.simulated_chips(op)[0]
    return {it.name: it for it in plan_generated(CaseRunner(Setup(), ops), [op], chip, only)}


def test_require_gives_shapes_and_attributes_and_leaves_inputs_out(write):
    ops = opsmith.load(write("blocked.yaml", BLOCKED))
    cases = made(ops["Blocked"], ops)

    def shapes(dtype, kind):
        return [it and it.shape for it in cases[f"{','.join([dtype] * 4)}/{kind}"].inputs]

    assert shapes("float16", "typical") == [(4, 64), (22, 7), None]
    assert shapes("float32", "typical") == [(4, 64), (22, 7), (308,)]
    assert shapes("float32", "rows") == [(7, 18), (6, 7), (84,)]
    assert shapes("float32", "by_row=True") == [(4, 64), (2, 7), (28,)]
    assert {case.attrs["block"] for case in cases.values()} == {3}
    assert [it.shapes[1:3] for it in samples(ops["Blocked"], ())] == [
        ((44, 7), None),
        ((44, 7), (616,)),
    ]


def typical_inputs(name, chip="ascend950"):
    """Of the operator's first row."""
    case = next(plan_generated(CaseRunner(Setup(), OPS), [OPS[name]], chip))
    return [it if it is None else np.asarray(it) for it in make_inputs(case, 0)]


def test_counts_share_out_the_rows():
    x, counts = typical_inputs("ClippedSwiglu")
    assert counts.min() >= 0
    assert counts.sum() == len(x)


def test_a_scatter_s_indices_in_another_shape_are_a_permutation():
    _, rows, _ = typical_inputs("MoeInitRouting")
    assert sorted(rows.flat) == list(range(rows.size)) != list(rows.flat)


def test_a_packed_scale_holds_a_moderate_float():
    scale = typical_inputs("QuantBatchMatmulV3", "ascend310p")[2]
    values = scale.astype(np.uint32).view(np.float32)
    assert 1e-3 < values.min() < values.max() < 0.1


@pytest.mark.parametrize("name", family("llm"))
def test_every_row_of_an_llm_operator_has_a_case(name):
    assert [case.skip for case in made(OPS[name], only=["none"]).values() if case.skip] == []
