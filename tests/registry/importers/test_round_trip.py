"""YAML and generated C++ both give an operator back."""

import random
import warnings
from dataclasses import replace

import pytest

import opsmith
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.registry.declaration.declare import parse_operators
from opsmith.registry.model.definition import (
    DEFAULT_CONFIG,
    Attr,
    ChipConfig,
    InitValue,
    Port,
    Slot,
)
from opsmith.registry.operator import Operator

SOME_DTYPES = [
    DTYPES[name] for name in ("float16", "float32", "bfloat16", "int32", "int64", "bool")
]
NAMES = ["x", "y", "where", "on", "null", "from", "bool", "float", "x_types", "Y_2"]
TEXTS = [
    "",
    "plain",
    "two words",
    "a: b # c",
    'say "\\n"',
    "1e3",
    "No",
    "中文",
    "a\nb\n",
    " ??/ ",
    "*/",
]
DEFAULTS = {
    "bool": [False, True],
    "int": [0, -1, 2**63 - 1, -(2**63)],
    "float": [0.0, 1e-08, -2.5, 3.4028235e38, float("inf")],
    "str": TEXTS,
    "list_bool": [(), (True, False)],
    "list_int": [(), (0,), tuple(range(-20, 20))],
    "list_float": [(), (0.1, 1e20)],
    "list_list_int": [(), ((),), ((1, 2),), ((1,), (), (2, 3))],
}
TRAITS = {
    "kind": ["optional", "dynamic"],
    "auto_contiguous": [True],
    "version": [2],
    "description": TEXTS,
    "unknown_shape_format": [(), ("HWCN",)],
    "init_value": [0, (InitValue(DTYPES["float32"], 0.5),)],
}


def random_port(rng, name):
    traits = {key: rng.choice(values) for key, values in TRAITS.items() if rng.random() < 0.15}
    return Port(name, **traits)


def random_rows(rng, ports):
    """Mostly regular, as real rows are, so that every way of writing them gets chosen."""

    def slot(port):
        forced = port.value_depend or port.scalar
        form = "ND" if forced or rng.random() < 0.8 else rng.choice(["NCHW", "FRACTAL_NZ"])
        return Slot(port.to or rng.choice(SOME_DTYPES), form)

    rows = [tuple(map(slot, ports))]
    for _ in range(rng.choice([0, 1, 4, 12, 40])):
        place, row = rng.randrange(len(ports)), list(rows[-1])
        row[place] = slot(ports[place])
        if rng.random() < 0.5:
            row[-1] = row[0]
        rows.append(tuple(row))
    return tuple(rows)


def random_chip(rng, name, inputs, outputs, rows):
    how = rng.choice(["same", "same", "fewer", "other", "traits", "extra port"])
    if how == "fewer":
        rows = tuple(row for row in rows if row[0].dtype is rows[0][0].dtype)
    if how == "traits":
        outputs = tuple(random_port(rng, port.name) for port in outputs)
    if how == "extra port":
        inputs += (random_port(rng, "extra"),)
    if how in ("other", "extra port"):
        rows = random_rows(rng, inputs + outputs)
    config = [
        (key, rng.choice(["true", "false"])) for key, _ in DEFAULT_CONFIG if rng.random() < 0.7
    ]
    config += [("note.value", rng.choice(TEXTS))] * rng.randint(0, 1)
    return ChipConfig(name, inputs, outputs, rows, rng.choice([DEFAULT_CONFIG, tuple(config)]))


def random_operator(seed):
    rng = random.Random(seed)
    special = [{}, {}, {}, {"value_depend": "optional"}, {"scalar": True, "to": DTYPES["int64"]}]
    inputs = tuple(
        replace(random_port(rng, name), **rng.choice(special))
        for name in rng.sample(NAMES, rng.randint(1, 4))
    )
    outputs = tuple(random_port(rng, name) for name in rng.sample(NAMES, rng.randint(1, 2)))
    attrs = []
    for name in rng.sample(["axis", "off", "type", "N"], rng.randint(0, 4)):
        kind = rng.choice(list(DEFAULTS))
        default = rng.choice([None, *DEFAULTS[kind]])
        attrs.append(Attr(name, kind, default is None, default, description=rng.choice(TEXTS)))
    rows = random_rows(rng, inputs + outputs)
    names = sorted(rng.sample(["ascend950", "ascend910b", "ascend310p", "kirinx90"], 3))
    chips = tuple(random_chip(rng, name, inputs, outputs, rows) for name in names)
    return Operator(
        "Demo", inputs, outputs, tuple(attrs), rows, chips, description=rng.choice(TEXTS)
    )


def through_cpp(op, folder):
    opsmith.generate(op, folder, layout="in-tree")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        (back,) = opsmith.import_file(next(folder.glob("op_host/*_def.cpp")))
    return back


def test_random_operators_survive_yaml():
    for seed in range(200):
        op = random_operator(seed)
        assert parse_operators(op.to_yaml()) == [op], seed


def test_random_operators_survive_generated_cpp(tmp_path):
    for seed in range(60):
        op = random_operator(seed)
        assert through_cpp(op, tmp_path / str(seed)) == op, seed


def test_every_built_in_survives_yaml():
    for op in opsmith.load().values():
        assert parse_operators(op.to_yaml()) == [op], op.name


@pytest.mark.parametrize(
    "text",
    [
        """op: Lists
inputs:
  - {name: x, dtype: [float16, float32, int8]}
  - {name: scale, dtype: [float32, float16, bool], kind: optional}
outputs:
  - {name: y, dtype: x}
attrs:
  eps: {type: float, default: 1.0e-08}
chips:
  ascend310p: {only: {x: [float16, int8]}}
  ascend950: {dynamic_format: false}
""",
        """op: Blocks
inputs: [x]
outputs: [y]
signatures:
  - {x: [float16, float32, int8], y: [bool, int32, int64]}
require: ["x.ndim > 0"]
compute: |
  t = x + x
  y = cast(t, y.dtype)
chips: [ascend910b, ascend950]
onnx: {op: Blocks, opsets: [9, 11-13]}
""",
    ],
)
def test_the_shorter_form_is_chosen_and_reads_as_written_by_hand(text):
    (op,) = parse_operators(text)
    assert op.to_yaml() == text
