"""Cast's declared pairs and routes, against the tables read from the vendor's source."""

import re

import numpy as np
import pytest

import opsmith
from opsmith.registry.catalog.registry import load
from opsmith.registry.chips.cast_routes import cast_route
from opsmith.registry.datatypes.dtypes import DTYPES

OPS = load()
COUNTS = {
    "ascend950": 159,
    "ascend910b": 90,
    "ascend910_93": 90,
    "ascend310p": 36,
    "ascend910": 33,
    "ascend310b": 22,
}


def pairs(op, family):
    return [(row[0].dtype.name, row[1].dtype.name) for row in OPS[op].chip(family).signatures]


@pytest.mark.parametrize("family", COUNTS)
def test_each_chip_has_its_pairs_and_cast_like_has_the_same(family):
    assert len(set(pairs("Cast", family))) == len(pairs("Cast", family)) == COUNTS[family]
    assert pairs("CastLike", family) == pairs("Cast", family)
    assert bool(OPS["Cast"].chip(family).inferred) == (family != "ascend950")


def test_ascend310b_has_the_pairs_of_its_instruction():
    native = {(x.name, y.name) for x, y in OPS.chip("ascend310b").conversions if x is not y}
    assert set(pairs("Cast", "ascend310b")) == native


@pytest.mark.conformance
@pytest.mark.parametrize(
    ("family", "mark"),
    [("ascend950", "950"), ("ascend910b", "910B"), ("ascend310p", "310P"), ("ascend910", "910")],
)
def test_pairs_are_the_vendors(table, family, mark):
    rows = [row for row in table("cast-routes.csv") if mark in row["aclnn_aicore_on"].split("|")]
    assert set(pairs("Cast", family)) == {(row["src"], row["dst"]) for row in rows}


@pytest.mark.conformance
def test_routes_are_the_vendors(table):
    for row in table("cast-routes.csv"):
        route = cast_route(OPS.chip("ascend950"), DTYPES[row["src"]], DTYPES[row["dst"]])
        theirs = [step.split() for step in row["steps"].split(" > ")]
        assert [step.target.name for step in route] == [words[1] for words in theirs], row
        for step, (kind, _, *modes) in zip(route, theirs, strict=True):
            assert step.method == {"softcvt": "emulated", "reinterpret": kind}.get(kind, "convert")
            assert not modes or modes[0].lower() in ("none", step.rounding)


@pytest.mark.conformance
def test_results_are_those_of_the_table(table):
    device, rows = opsmith.Device("ascend950"), table("cast-routes.csv")
    assert sum(row["differs_from_astype"] != "no" for row in rows) == 33
    for row in rows:
        for given, expected in re.findall(r"(0x\w+) \S+ -> (0x\w+)", row["astype_example"]):
            x = opsmith.Tensor.from_bits(int(given, 16), row["src"])
            assert device.run("Cast", x, dst_type=row["dst"]).bits == int(expected, 16), row
        for column in ("nan", "pos_inf", "neg_inf", "src_max", "src_min", "neg_zero"):
            if row[column] != "n/a":
                given, expected = (real_part(text) for text in row[column].split(" -> "))
                y = device.run("Cast", opsmith.convert(given, row["src"]), dst_type=row["dst"])
                wide = "int64" if isinstance(expected, int) else "float64"
                assert repr(np.asarray(opsmith.convert(y, wide)).item()) == repr(expected), row


def real_part(text):
    number = text.strip("(").partition(";")[0]
    return int(number) if number.lstrip("-").isdigit() else float(number)
