"""A stage that folds rows, in as many passes as its totals need."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.host.shapes.plain import DIMS_LIST
from opsmith.codegen.kernel.emit.anchors.parts import AnchorWriter, TaskParts
from opsmith.codegen.kernel.emit.passes import Pass, Passes
from opsmith.codegen.kernel.emit.stages import (
    Branch,
    Buffer,
    Call,
    Choice,
    Coder,
    Loop,
    StageCode,
    Step,
    name_of,
    numbered,
)
from opsmith.registry.compute import Node

_BARRIER = "PipeBarrier<PIPE_V>();"


class RowCoder:
    """The lines that drive Reduction, or a skeleton that is built on it."""

    def __init__(self, coder: Coder) -> None:
        self.passes = Passes(coder.stage)
        self._coder, self._stage = coder, coder.stage

    def totals(self) -> list[Step]:
        return [step for each in self.passes.passes for step in self._pass(each)]

    def sweep(self, *body: Step) -> Loop:
        steps = (it for step in body for it in (step.body if isinstance(step, Branch) else [step]))
        calls = (it.otherwise if isinstance(it, Choice) else it for it in steps)
        buffers = {it for call in calls if isinstance(call, Call) for it in call.buffers}
        loads = sum(1 << it.number for it in buffers if it.method == "Input")
        return Loop(f"rows.Next({loads:#b})", body)

    def of_tiles(
        self,
        verb: str,
        outputs: Sequence[tuple[Node, Buffer]],
        names: Sequence[str] = (),
        kept: Mapping[Node, int] = {},
    ) -> Call:
        """`kept` has terms that are still in their tiles."""
        buffers = dict(numbered("Input", self._stage.loads))
        buffers |= numbered("Whole", self._stage.cores)
        buffers |= numbered("Whole", self.passes.spreads, self.passes.first_spread)
        buffers |= {node: Buffer("Whole", node.dtype, tile) for node, tile in kept.items()}
        roots = [node for node, _ in outputs]
        inputs = [(it, buffers[it]) for it in self.passes.inputs(roots, kept)]
        return self._coder.call(verb, outputs, inputs, "Count", names)

    def of_rows(self, outputs: Sequence[tuple[Node, Buffer]]) -> Call:
        totals = self.passes.totals_under([node for node, _ in outputs])
        inputs = [(it, self._value(it)) for it in totals]
        return self._coder.call("compute", outputs, inputs, "RowCount")

    def finished(self, skeleton: str, body: Sequence[Step], turns_tiles: bool = False) -> StageCode:
        """Only a stage that is not native gets a buffer to transpose in."""
        passes, is_native = self.passes, self._coder.is_native and not turns_tiles
        sizes = (
            f"/* tiles */ {passes.tiles}, /* values */ {len(passes.values)}, "
            f"/* elementBytes */ {passes.element_bytes}, "
            f"/* isNative */ {spelling.literal(is_native)}"
        )
        loop = Loop("rows.NextRows()", tuple(body))
        code = self._coder.finished(f"{skeleton} rows(walk, {sizes});", "rows", loop)
        return code._replace(is_native=is_native)

    def _pass(self, current: Pass) -> Iterable[Step]:
        coder, passes = self._coder, self.passes
        folds = {
            it: f"<{coder.combiner(it.args[0], it)}>({passes.values.index(it)}"
            for it in current.totals
        }
        to_all = spelling.literal(bool(passes.spreads))
        yield from (f"rows.Start{fold});" for fold in folds.values())
        groups = _grouped(current.totals, coder.need)
        if coder.flow.host.exprs.true not in groups:  # a sweep would wait, but there may be none
            yield _BARRIER
        for need, totals in groups.items():
            terms = numbered("Whole", [total.args[1] for total in totals])
            call = self.of_tiles(
                "make", terms, [f"{name_of(coder.flow, it)}Terms" for it in totals]
            )
            lines = (f"rows.Fold{folds[it]}, {tile});" for tile, it in enumerate(totals))
            merges = (f"rows.Merge{folds[it]}, {to_all});" for it in totals)
            yield from coder.only_if(need, totals[0], self.sweep(call, *lines), *merges)
        made = [it for it in current.spreads if it not in self._stage.totals]
        if made:
            yield self.of_rows([(it, self._value(it)) for it in made])
        for spread in current.spreads:
            tile = passes.first_spread + passes.spreads.index(spread)
            word = f"uint{spread.dtype.bits}_t"
            line = f"rows.Spread<{word}>({tile}, {passes.values.index(spread)});"
            yield from coder.only_if(coder.need(spread), spread, line)

    def _value(self, node: Node) -> Buffer:
        return Buffer("Value", node.dtype, self.passes.values.index(node))


def _grouped(
    nodes: Sequence[Node], condition: Callable[[Node], HostExpr]
) -> dict[HostExpr, list[Node]]:
    groups: dict[HostExpr, list[Node]] = {}
    for node in nodes:
        groups.setdefault(condition(node), []).append(node)
    return groups


def needs(parts: TaskParts) -> HostExpr:
    """The planner's Stage, which says what Reduction takes of the unified buffer."""
    host, passes = parts.graph.host, Passes(parts.stage)
    fields = {
        "number": parts.size("", 0),
        "workBits": parts.size("WorkBits", 0),
        "tiles": host.expr(passes.tiles),
        "values": host.expr(len(passes.values)),
        "elementBytes": parts.size("ElementBytes", passes.element_bytes),
        "isNative": parts.size("IsNative", 0),
        "passes": host.expr(
            len(passes.passes) + (1 if parts.stage.stores or parts.stage.cores else 0)
        ),
    }
    form = ", ".join(f"/* {name} */ {{}}" for name in fields)
    return host.exprs.make("Stage{{" + form + "}}", "Stage", *fields.values())


def term_shapes(parts: TaskParts, folds: Sequence[Node]) -> HostExpr:
    graph, host, stage_needs = parts.graph, parts.graph.host, parts.stage.needs(parts.graph.host)
    shapes = [
        shape if need is host.exprs.true else host.exprs.choice(need, shape, host.expr(()))
        for shape, need in ((graph.shape(it.args[1]), stage_needs.of(it)) for it in folds)
    ]
    return host.exprs.listed(DIMS_LIST, shapes)


def _code(coder: Coder) -> StageCode:
    stage, rows, always = coder.stage, RowCoder(coder), coder.flow.host.exprs.true
    outputs, body = dict(numbered("Output", [*stage.stores, *stage.row_stores])), rows.totals()

    def computed(
        results: Sequence[Node], call: Callable[[list[tuple[Node, Buffer]]], Call]
    ) -> Iterable[Step]:
        groups = _grouped(results, lambda it: stage.guards.get(it, always))
        for place, (guard, own) in enumerate(groups.items()):
            waits = [_BARRIER] if place else []  # the formulas share their work buffers
            yield from coder.only_if(guard, own[0], *waits, call([(it, outputs[it]) for it in own]))

    if stage.stores:
        steps = list(computed(stage.stores, partial(rows.of_tiles, "compute")))
        # Softmax's weights need not be computed again, if the rows fit in one tile.
        is_certain = all(coder.need(it) is always for it in stage.totals)
        kept = rows.passes.terms_worth_keeping() if coder.is_native and is_certain else {}
        if kept and len(steps) == 1 and isinstance(steps[0], Call):
            finish = rows.of_tiles("finish", [(it, outputs[it]) for it in stage.stores], kept=kept)
            steps = [Choice("rows.KeepsTerms()", finish, steps[0])]
        body.append(rows.sweep("rows.Open();", *steps, "rows.Store();"))
    if stage.row_stores:
        body += ["rows.Open();", *computed(stage.row_stores, rows.of_rows), "rows.StoreRows();"]
    return rows.finished("Reduction", body)


def _task(parts: TaskParts) -> HostExpr:
    host, stage = parts.graph.host, parts.stage
    tensors = parts.loads, parts.stores, parts.row_stores, term_shapes(parts, stage.totals)
    args = needs(parts), stage.domain, stage.axes, *tensors
    return host.call("AddReduction", host.plan, *args, type="")


WRITER = AnchorWriter(_code, _task, ("folds.h", "reduce.h"))
