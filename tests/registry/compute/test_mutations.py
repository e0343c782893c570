"""Whatever the text, checking and running end in a result or an opsmith.Error."""

import dataclasses
import os
import random
from contextlib import suppress

import numpy as np
import pytest

from opsmith.registry.common.errors import Error
from opsmith.registry.compute import check_operator
from opsmith.registry.compute.primitive import REQUIRED
from opsmith.registry.compute.table import FUNCTIONS
from opsmith.registry.model.definition import Snippet
from opsmith.simulator.device import Device
from support.language import declare

ROUNDS = int(os.environ.get("OPSMITH_MUTATIONS", "4000"))
OP = declare(
    "y = x",
    {"x": "float32", "h": "float16", "i": "int32", "bias?": "float32", "xs*": "float32"},
    attrs={
        "alpha": {"type": "float", "default": 0.5},
        "n": {"type": "int", "default": 1},
        "mode": {"type": "str", "default": "wrap"},
        "axes": {"type": "list_int", "default": [0]},
    },
)
X = np.arange(6, dtype=np.float32).reshape(2, 3)
CALLS = [
    (X, X.astype(np.float16), np.int32([1, 0]), None, [X, X]),
    (X[0, 0], np.zeros((0, 3), np.float16), np.int32(0), X, [X[0]]),
]
_ATOMS = """x x x x h h i i bias xs alpha n n mode axes axes 0 0 1 1 -1 2 0.5 1e300 2**63 inf nan
    None True ... 'a' [] [0] [1,0] [-1,2] [[0,1],[1,1]] [x,x] [0.5] [x,1] [n,n] [None] float32 int4
    bool string complex32 x.shape x.dtype x.ndim x[0] x>0 where(x>0,1,0) unsupported('no') y"""
ATOMS = _ATOMS.split()
FORMS = [
    *(
        f"({{}} {op} {{}})"
        for op in ("+", "-", "*", "/", "//", "%", "**", "@", "&", "<<", "<", "==")
    ),
    *(f"({{}} {op} {{}})" for op in ("and", "or", "in", "is")),
    *(f"({{}}).{name}" for name in ("shape", "size", "dtype", "T", "max", "kind", "format")),
    *("(not {})", "[{}, {}]", "({})[{}]", "({})[{}:{}]", "({})[{}, {}]", "({})[::{}]"),
    *["({} if {} else {})"] * 6,
]


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(ATOMS)
    if rng.random() < 0.4:
        form = rng.choice(FORMS)
        return form.format(*(expression(rng, depth - 1) for _ in range(form.count("{}"))))
    primitive = rng.choice(list(FUNCTIONS.values()))
    params = [p for p in primitive.params if p.default is REQUIRED or rng.random() < 0.3]
    args = []
    for param in params:
        likely = param.kind == "tensor" and rng.random() < 0.5
        args.append(f"{param.name}={'x' if likely else expression(rng, depth - 1)}")
    return f"{primitive.name}({', '.join(args)})"


def mutated(rng, text):
    at = rng.randrange(len(text))
    return (
        text[:at]
        + rng.choice(["", *"()[]:,.=*'\"\\#\n\r\t\0\f é，"])
        + text[at + rng.randrange(3) :]
    )


def texts(seed):
    rng = random.Random(seed)
    for _ in range(ROUNDS):
        text = expression(rng, rng.choice((1, 1, 2, 3)))
        yield mutated(rng, text) if rng.random() < 0.15 else text


def try_out(device, op):
    """Whether the operator ran. Where it did, inference must have foretold its shape."""
    if check_operator(op):
        return False
    ran = False
    with suppress(Error):
        device.infer(op, ("float32", (-1, 3)), ("float16", (-2,)), ("int32", (2,)), None, [X])
    for inputs in CALLS:
        with suppress(Error):
            assert device.run(op, *inputs).shape == device.infer(op, *inputs).shape
            ran = True
    return ran


def variants(text):
    yield dataclasses.replace(OP, compute=Snippet(f"y = cast({text}, float32)"))
    yield dataclasses.replace(OP, require=(Snippet(text),))


@pytest.mark.filterwarnings("error")
def test_any_text_ends_in_a_result_or_an_error():
    device = Device("ascend950")
    ran = sum(try_out(device, op) for text in texts(seed=0) for op in variants(text))
    assert ran > ROUNDS // 10
