"""Recognises the maps that the cube can do as it sums and stores: a bias and a narrowing cast."""

from typing import NamedTuple

from opsmith.codegen.kernel.graph.fuse import Stage
from opsmith.codegen.kernel.graph.ir import ordered
from opsmith.codegen.kernel.graph.products import CubeDtypes
from opsmith.codegen.kernel.select.vectors import FLOAT
from opsmith.registry.compute import Node
from opsmith.registry.datatypes.dtypes import DType

_ELEMENTS = {"float32": 1, "int32": 1, "float16": 2, "bfloat16": 3}  # as in skeletons/cube_jobs.h


class Finish(NamedTuple):
    """The Elements of a map that the cube can do on its own. 0 is for a bias that it cannot add."""

    result: int
    bias: int


def finish_of(stage: Stage, cube: CubeDtypes) -> Finish | None:
    """If a map is `cast(sums + bias)`. The bias may be optional, and either step may be absent."""
    sums = [it for it in stage.loads if _reads_sums(it)]
    if len(stage.results) != 1 or len(sums) != 1:
        return None
    result = value = stage.results[0]
    if value.op == "cast" and value.dtype.name in ("float16", "bfloat16"):
        value = value.args[0]
    if value.op == "choose" and sums[0] in value.args:
        value = value.args[2 if value.args[1] is sums[0] else 1]
    if value is sums[0] and (value.dtype is FLOAT or value is result):
        return Finish(_ELEMENTS[result.dtype.name], 0)
    if value.op != "add" or sums[0] not in value.args or value.dtype is not FLOAT:
        return None
    bias = value.args[1 if value.args[0] is sums[0] else 0]
    bias = bias.args[0] if bias.op == "cast" else bias
    if bias.op != "load" or bias is sums[0]:
        return None
    return Finish(_ELEMENTS[result.dtype.name], _bias_element(bias.dtype, cube))


def _bias_element(dtype: DType, cube: CubeDtypes) -> int:
    return _ELEMENTS[dtype.name] if dtype is FLOAT or dtype in cube.biases else 0


def _reads_sums(load: Node) -> bool:
    source = ordered([load], lambda it: it.op == "stored")[0]
    return (
        source.op == "stored"
        and source.args[0].op in ("product", "attention")
        and source.dtype is load.dtype
    )
