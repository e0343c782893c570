"""A stage of formulas alone."""

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.emit.anchors.finishes import finish_of
from opsmith.codegen.kernel.emit.anchors.parts import AnchorWriter, TaskParts
from opsmith.codegen.kernel.emit.stages import Coder, Loop, StageCode, numbered


def _code(coder: Coder) -> StageCode:
    stage = coder.stage
    call = coder.call("compute", numbered("Output", stage.stores), numbered("Input", stage.loads))
    return coder.finished("Map map(walk);", "map", Loop("map.Next()", (call,)))


def _task(parts: TaskParts) -> HostExpr:
    host, sizes = parts.graph.host, (parts.size("", 0), parts.size("WorkBits", 0))
    tensors = parts.stage.domain, parts.loads, parts.stores
    if finish := finish_of(parts.stage, parts.cube):
        elements = parts.size("Result", finish.result), parts.size("Bias", finish.bias)
        return host.call("AddFinish", host.plan, *sizes, *tensors, *elements, type="")
    return host.call("AddMap", host.plan, *sizes, *tensors, type="")


WRITER = AnchorWriter(_code, _task, ("map.h",))
