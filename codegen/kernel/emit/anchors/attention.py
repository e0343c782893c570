"""Attention: two products on the cube, and between them two formulas and an online softmax."""

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.emit.anchors.parts import AnchorWriter, TaskParts
from opsmith.codegen.kernel.emit.listing import element_type
from opsmith.codegen.kernel.emit.stages import Buffer, Call, Coder, Loop, StageCode, numbered
from opsmith.codegen.kernel.graph.attention import powers_of
from opsmith.codegen.kernel.graph.fuse import Stage
from opsmith.codegen.kernel.graph.ir import ordered
from opsmith.codegen.kernel.select.vectors import FLOAT
from opsmith.registry.compute import Node


def _formula_loads(stage: Stage) -> list[Node]:
    """The cube's sums come first."""
    return list(filter(stage.is_load, ordered(stage.results[0].args[:3], stage.is_load)))


def _code(coder: Coder) -> StageCode:
    stage = coder.stage
    _, scores, weights, _, keys, values = stage.results[0].args[:6]
    buffers = dict(numbered("Input", _formula_loads(stage)))
    buffers[powers_of(coder.flow.graph)] = Buffer("Scores", FLOAT, 0)

    def call(result: Node, name: str) -> Call:
        inputs = [(it, buffers[it]) for it in ordered([result], stage.is_load) if it in buffers]
        return coder.call("compute", numbered(name.title(), [result]), inputs, names=[name])

    body = call(scores, "scores"), "attention.Raise();", call(weights, "weights")
    key, value = element_type(keys.dtype), element_type(values.dtype)
    skeleton = f"Attention<{value}> attention(walk);"
    code = coder.finished(skeleton, "attention", Loop("attention.Next()", body))
    return code._replace(on_cube=f"Scorer<{key}, {value}>(walk).Run();")


def _task(parts: TaskParts) -> HostExpr:
    host, stage = parts.graph.host, parts.stage
    views = dict(zip(stage.loads, parts.loads.args, strict=True))
    *factors, domain, scores, _ = stage.results[0].args[3:]
    loads, last = (
        host.exprs.listed(parts.loads.type, [views[it] for it in nodes])
        for nodes in (_formula_loads(stage), factors)
    )
    sizes = parts.size("", 0), parts.size("WorkBits", 0)
    args = *sizes, domain, scores, loads, *parts.stores.args, last
    return host.call("AddAttention", host.plan, *args, type="")


_SKELETONS = "cube.h", "attention_steps.h", "online_softmax.h", "attention.h"
WRITER = AnchorWriter(_code, _task, _SKELETONS, "ArrangeAttention")
