"""A stage of running totals, after any passes that their terms need."""

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.emit.anchors import reductions
from opsmith.codegen.kernel.emit.anchors.parts import AnchorWriter, TaskParts
from opsmith.codegen.kernel.emit.stages import Coder, StageCode, name_of, numbered


def _code(coder: Coder) -> StageCode:
    stage, rows = coder.stage, reductions.RowCoder(coder)
    (scan,), totals = stage.cores, rows.totals()
    op, carry = coder.combiner(scan.args[0], scan), rows.passes.values.index(scan)
    name = f"{name_of(coder.flow, scan)}Terms"
    terms = rows.of_tiles("make", numbered("Whole", [scan.args[1]]), [name])
    results = rows.of_tiles("compute", numbered("Output", stage.stores))
    steps = terms, f"rows.Accumulate<{op}>({carry});", "rows.Open();", results, "rows.Store();"
    body = [*totals, f"rows.Start<{op}>({carry});", rows.sweep(*steps)]
    return rows.finished("Scan", body, turns_tiles=True)


def _task(parts: TaskParts) -> HostExpr:
    host, stage = parts.graph.host, parts.stage
    terms = reductions.term_shapes(parts, [*stage.totals, *stage.cores])
    args = reductions.needs(parts), stage.domain, stage.axes, parts.loads, parts.stores, terms
    return host.call("AddScan", host.plan, *args, type="")


WRITER = AnchorWriter(_code, _task, (*reductions.WRITER.skeletons, "scan.h"))
