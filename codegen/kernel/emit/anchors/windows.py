"""A stage that folds the taps of a window, with formulas on the terms and on the totals."""

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.emit.anchors.parts import AnchorWriter, TaskParts
from opsmith.codegen.kernel.emit.stages import Buffer, Coder, Loop, StageCode, numbered
from opsmith.codegen.kernel.graph.fuse import Stage
from opsmith.codegen.kernel.graph.ir import formula_of


def _code(coder: Coder) -> StageCode:
    stage, tapped = coder.stage, _term_loads(coder.stage)
    (window,), loads = stage.cores, numbered("Input", stage.loads)
    before, after = ([it for it in loads if tapped >> it[1].number & 1 == bit] for bit in (1, 0))
    terms = coder.call("make", numbered("Whole", [window.args[1]]), before, names=["terms"])
    totals = window, Buffer("Whole", window.dtype, 1)
    results = coder.call("compute", numbered("Output", stage.stores), [totals, *after])
    others = (1 << len(loads)) - 1 - tapped
    taps = Loop(f"window.NextTap({tapped:#b})", (terms, "window.Fold();"))
    body = taps, f"window.Open({others:#b});", results, "window.Store();"
    skeleton = f"Stencil<{coder.combiner(window.args[0], window)}> window(walk);"
    return coder.finished(skeleton, "window", Loop("window.NextTile()", body))


def _term_loads(stage: Stage) -> int:
    """A bit for each load that the terms read."""
    terms = formula_of(stage.cores[0].args[1])
    return sum(1 << at for at, load in enumerate(stage.loads) if load in terms)


def _task(parts: TaskParts) -> HostExpr:
    graph, stage = parts.graph, parts.stage
    (window,) = stage.cores
    sizes = parts.size("", 0), parts.size("WorkBits", 0), parts.size("TotalBits", window.dtype.bits)
    shapes = stage.domain, graph.shape(window.args[1])
    args = *sizes, *shapes, _term_loads(stage), parts.loads, parts.stores
    return graph.host.call("AddWindow", graph.host.plan, *args, type="")


WRITER = AnchorWriter(_code, _task, ("folds.h", "stencil.h"))
