"""The library's declarations: against CANN's own, and against what the manual says of them."""

import json
import os
import re
from pathlib import Path

import pytest

import opsmith
from opsmith.registry.compute import check_operator
from opsmith.registry.model.definition import snake_case
from support.library import FAMILIES, OPS, family

LIBRARY = [name for each in FAMILIES for name in family(each)]
MANUAL = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")


# The reference data has ops-math and ops-nn, and these are in ops-transformer.
OF_TRANSFORMER = [name for name in LIBRARY if re.search("Moe|Rotary|Rope", name)]


@pytest.fixture(scope="module")
def vendor(shared):
    definitions = (
        json.loads(line)
        for repository in ("ops-math", "ops-nn")
        for line in (shared / "data" / "opdefs" / f"{repository}.jsonl").read_bytes().splitlines()
    )
    return {
        each["op"]: each
        for each in definitions
        if each.get("chips") and "/experimental/" not in each["source"]
    }


@pytest.mark.conformance
@pytest.mark.parametrize("name", [name for name in LIBRARY if name not in OF_TRANSFORMER])
def test_is_what_cann_declares(name, vendor):
    assert_declares(name, vendor[name])


@pytest.mark.conformance
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", OF_TRANSFORMER)
def test_is_what_ops_transformer_declares(name):
    clone = Path(os.environ.get("OPSMITH_CANN_REPOS", "no clones"), "ops-transformer")
    if not clone.is_dir():
        pytest.skip("$OPSMITH_CANN_REPOS has no clone of ops-transformer")
    (definition,) = clone.glob(f"*/{snake_case(name)}/op_host/*_def.cpp")
    assert_declares(name, opsmith.import_file(definition)[0].to_dict())


def assert_declares(name, theirs):
    ours = OPS[name].to_dict()
    assert ours["attrs"] == theirs["attrs"]
    for chip, expected in theirs["chips"].items():
        actual = ours["chips"][chip]
        rows = expected["signatures"]
        assert actual["signatures"] == (rows[: len(rows) // 2] if name == "ConcatD" else rows)
        assert actual["config"] == expected["config"]
        assert actual.get("unknown_shape_unset") == expected.get("unknown_shape_unset")
        for side in ("inputs", "outputs"):
            assert actual.get(side, ours[side]) == expected.get(side, theirs[side])


@pytest.mark.parametrize("name", LIBRARY)
def test_is_described_and_type_checks_on_every_row(name):
    op = OPS[name]
    assert op.origin == "cann"
    assert op.description.endswith(".")
    assert op.compute is not None
    assert check_operator(op) == []


def test_each_file_is_named_for_its_operator():
    files = Path(opsmith.opdefs.__file__).parent.glob("ops/*/*.yaml")
    assert sorted(path.stem for path in files) == sorted(map(snake_case, OPS))


def test_no_chip_without_bfloat16_declares_it():
    chips = filter(None, (OPS[name].chip("ascend310p") for name in LIBRARY))
    assert "bfloat16" not in {
        slot.dtype.name for it in chips for row in it.signatures for slot in row
    }


def test_the_910b_family_shares_its_rows():
    for name in LIBRARY:
        one, other = OPS[name].chip("ascend910b"), OPS[name].chip("ascend910_93")
        assert (one and one.signatures) == (other and other.signatures), name


def test_the_manual_names_every_operator_that_can_refuse_a_meaning():
    section = MANUAL.split("## What is not established")[1].split("\n## ")[0]
    refusing = {name for name in LIBRARY if "unsupported(" in OPS[name].compute.text}
    row = next(line for line in section.splitlines() if "UnsupportedError" in line)
    assert set(row.split("|")[1].replace(",", " ").split()) == refusing
