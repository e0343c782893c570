"""The calls that are guessed from a declaration."""

import opsmith
from opsmith.registry.dispatch.samples import CaseSearch, recipes, signature_attrs


def test_a_converting_flag_is_on_only_in_a_row_that_converts():
    op = opsmith.load()["SoftmaxV2"]
    config = op.chip("ascend950")
    flagged = {
        tuple(slot.dtype.name for slot in row)
        for row in config.signatures
        if signature_attrs(op, config, row).get("half_to_float")
    }
    assert flagged == {("float16", "float32")}


def test_a_count_attribute_starts_as_the_length_of_the_list():
    op = opsmith.load()["ConcatD"]
    config = op.chip("ascend950")
    first = next(recipes(op, config, config.signatures[0], CaseSearch(optionals=False)))
    assert first.attrs["N"] == 2
