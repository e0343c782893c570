"""With no `compute:`, a list's name says which values it can hold."""

import pytest

from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.simulator.testing.case import Case, CaseTensor
from opsmith.simulator.testing.valid_inputs import valid_variants
from support.kernel import probe_operator


def values_of(name):
    inputs = CaseTensor(DTYPES["float32"], (12, 2, 64)), CaseTensor(DTYPES["int32"], (4,))
    (case,) = valid_variants(Case("one", probe_operator(), "ascend910b", inputs), ["x", name], None)
    return case.inputs[1].values


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("sorted_indices", (0, 3, 7, 11)),
        ("groupIndex", (6, 12, 18, 24)),
        ("cu_seqlens_q", (0, 4, 8, 12)),
        ("indices", None),
    ],
)
def test_a_rising_list_stays_within_the_rows(name, values):
    assert values_of(name) == values


def test_a_permutation_names_each_place_once():
    assert sorted(values_of("perm")) == [0, 1, 2, 3]
