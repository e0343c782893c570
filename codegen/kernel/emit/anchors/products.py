"""A product on the cube."""

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.emit.anchors.parts import AnchorWriter, TaskParts
from opsmith.codegen.kernel.emit.listing import element_type
from opsmith.codegen.kernel.emit.stages import Coder, StageCode


def _code(coder: Coder) -> StageCode:
    types = ", ".join(element_type(it.dtype) for it in coder.stage.results[0].args[:2])
    return coder.finished("", "", None)._replace(on_cube=f"Multiply<{types}>(walk);")


def _task(parts: TaskParts) -> HostExpr:
    host, stage = parts.graph.host, parts.stage
    left, right, axes, _ = stage.results[0].args
    factors = (parts.loads.args[stage.loads.index(it)] for it in (left, right))
    args = parts.size("", 0), axes, *factors, *parts.stores.args
    return host.call("AddProduct", host.plan, *args, type="")


WRITER = AnchorWriter(_code, _task, ("cube.h", "product.h"), "ArrangeProducts")
