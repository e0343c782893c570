"""Small operators, declared on the spot from a line or two of `compute:`."""

import numpy as np
import yaml

from opsmith.registry.catalog.registry import Registry
from opsmith.registry.compute import check_operator
from opsmith.registry.declaration.declare import parse_operators
from opsmith.simulator.device import Device
from opsmith.simulator.tensors.tensor import as_tensor

CHIPS = ["ascend950", "ascend910b", "ascend310p"]
_KINDS = {"?": "optional", "*": "dynamic"}


def _ports(dtypes):
    """`bias?` is optional and `xs*` dynamic; `float16@FRACTAL_NZ` has a format."""
    ports = []
    for name, listed in dtypes.items():
        slots = [slot.partition("@") for slot in listed.split()]
        ports.append(
            {
                "name": name.rstrip("?*"),
                "kind": _KINDS.get(name[-1], "required"),
                "dtype": [dtype for dtype, _, _ in slots],
                "format": [format or "ND" for _, _, format in slots],
            }
        )
    return ports


def declare(compute, inputs=None, outputs=None, **more):
    """The operator Op; by default from float32 x to float32 y."""
    document = {
        "op": "Op",
        "inputs": _ports({"x": "float32"} if inputs is None else inputs),
        "outputs": _ports(outputs or {"y": "float32"}),
        "chips": CHIPS,
        **({"compute": compute} if compute else {}),
        **more,
    }
    return parse_operators(yaml.safe_dump(document), "op.yaml")[0]


def device_for(op, chip="ascend910b", **options):
    """A device that has the operator, which must pass its checks."""
    assert check_operator(op) == []
    return Device(chip, Registry([op]), **options)


def evaluate(expression, dtype, chip="ascend910b", overflow=None, **inputs):
    """The Tensor that one expression gives."""
    dtypes = {name: as_tensor(array).dtype.name for name, array in inputs.items()}
    op = declare(f"y = {expression}", dtypes, {"y": dtype})
    return device_for(op, chip, overflow=overflow).run("Op", *inputs.values())


def values(result):
    return np.asarray(result).tolist()
