"""A stage that sorts rows, after any passes that their keys need."""

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.emit.anchors import reductions
from opsmith.codegen.kernel.emit.anchors.parts import AnchorWriter, TaskParts
from opsmith.codegen.kernel.emit.stages import Coder, Loop, StageCode, numbered
from opsmith.codegen.kernel.select.vectors import FLOAT, INT32


def _code(coder: Coder) -> StageCode:
    stage, rows, calls = coder.stage, reductions.RowCoder(coder), coder.chip.instructions
    (rank,), totals = stage.cores, rows.totals()
    if not all(FLOAT in calls.get(it, ()) for it in ("Sort", "MrgSort")):
        coder.blockers.append(coder.flow.blocker(rank, "the chip has no Sort for float32"))
    payloads, keys = rank.args[:2]
    make = rows.of_tiles("make", numbered("Whole", [keys, payloads]), ["keys", "payloads"])
    records = numbered("Whole", [rank, coder.flow.graph.node("payload", INT32, rank)])
    read = [(node, buffer) for node, buffer in records if node in stage.nodes]
    results = coder.call("compute", numbered("Output", stage.results), read)
    ranks = Loop("rows.NextRanks()", ("rows.Open();", results, "rows.Store();"))
    return rows.finished("Ranking", [*totals, rows.sweep(make, "rows.SortPiece();"), ranks])


def _task(parts: TaskParts) -> HostExpr:
    host, stage = parts.graph.host, parts.stage
    first, terms = stage.cores[0].args[-1], reductions.term_shapes(parts, stage.totals)
    args = stage.domain, stage.axes, first, parts.loads, parts.row_stores, terms
    return host.call("AddRanking", host.plan, reductions.needs(parts), *args, type="")


WRITER = AnchorWriter(_code, _task, (*reductions.WRITER.skeletons, "ranking.h"))
