"""A stage that makes updates, and puts them where their indices say."""

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.emit.anchors import reductions
from opsmith.codegen.kernel.emit.anchors.parts import AnchorWriter, TaskParts
from opsmith.codegen.kernel.emit.stages import Coder, StageCode, numbered
from opsmith.codegen.kernel.select.vectors import FLOAT
from opsmith.registry.compute import Node, Value
from opsmith.registry.compute.nn import REDUCTIONS
from opsmith.registry.datatypes.dtypes import DType

_COMBINERS = {"add": "add", "mul": "multiply", "max": "maximum", "min": "minimum"}


def _code(coder: Coder) -> StageCode:
    (scatter,), rows = coder.stage.cores, reductions.RowCoder(coder)
    reduction, updates = scatter.args[:2]
    word = f"uint{scatter.dtype.bits}_t"
    lines = []
    for name in (it for it in REDUCTIONS if it in _possible(reduction)):
        if name == "none":
            types = f"Replacing<{word}>, {word}"
        else:
            types = f"{coder.combiner(_COMBINERS[name], scatter)}, {_in_threads(scatter.dtype)}"
        lines.append(f"rows.Apply<Put::{name.upper()}, {types}>();")
    make = rows.of_tiles("make", numbered("Whole", [updates]), ["updates"])
    return rows.finished("Scatter", [rows.sweep(make, *lines)])


def _possible(reduction: Value) -> set[str]:
    if not isinstance(reduction, Node):
        return {reduction}
    if reduction.op == "choose":
        return _possible(reduction.args[1]) | _possible(reduction.args[2])
    return set(REDUCTIONS)


def _in_threads(dtype: DType) -> str:
    """The C++ type in which a thread adds and multiplies."""
    return f"uint{dtype.bits}_t" if dtype.is_integer else "float" if dtype is FLOAT else "void"


def _task(parts: TaskParts) -> HostExpr:
    host, (scatter,) = parts.graph.host, parts.stage.cores
    reduction, _, axis, _, *operands = scatter.args
    suits = parts.size("SuitsThreads", int(_in_threads(scatter.dtype) != "void"))
    base, indices = (parts.view(it.args[0]) for it in operands)
    args = reduction, suits, base, indices, axis, parts.loads, *parts.stores.args
    return host.call("AddScatter", host.plan, reductions.needs(parts), *args, type="")


WRITER = AnchorWriter(_code, _task, (*reductions.WRITER.skeletons, "scatter.h"))
