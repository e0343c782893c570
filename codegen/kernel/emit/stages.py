"""A stage on one chip: its formulas, and the lines that run them on a skeleton."""

import struct
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.kernel.emit.fields import capitalised
from opsmith.codegen.kernel.emit.formula import Formula, FormulaWriter
from opsmith.codegen.kernel.emit.passes import Pass, Passes
from opsmith.codegen.kernel.errors import Blocked
from opsmith.codegen.kernel.graph.flow import Flow
from opsmith.codegen.kernel.graph.fuse import Anchor, Stage
from opsmith.codegen.kernel.graph.ir import ordered
from opsmith.codegen.kernel.graph.reductions import identity
from opsmith.codegen.kernel.result import Blocker
from opsmith.codegen.kernel.select.vectors import FLOAT
from opsmith.registry.chips.model import Chip
from opsmith.registry.compute import Node
from opsmith.registry.datatypes.dtypes import DType

_NATIVE = {"add": "Sum", "maximum": "Max", "minimum": "Min"}
_TOTALS = {"add": "sum", "multiply": "product", "maximum": "largest", "minimum": "smallest"}
_UNLOWERED = Formula((), (), (), 0, (), ())


class Buffer(NamedTuple):
    """How a stage asks its skeleton for a tile: `rows.Input<half>(0)`."""

    method: str
    dtype: DType
    number: int


class Call(NamedTuple):
    function: str
    formula: Formula
    buffers: tuple[Buffer, ...]
    counter: str  # the skeleton's method that gives the count


class Loop(NamedTuple):
    condition: str
    body: tuple["Loop | Call | str", ...]


class Combiner(NamedTuple):
    name: str
    identity: int  # its bits
    formula: Formula | None  # None for one of skeletons/combiners.h


class StageCode(NamedTuple):
    skeleton: str  # the declaration of the variable that walks the job
    variable: str
    body: Loop
    calls: tuple[Call, ...]
    combiners: tuple[Combiner, ...] = ()

    @property
    def formulas(self) -> list[Formula]:
        combines = (combiner.formula for combiner in self.combiners if combiner.formula)
        return [*(call.formula for call in self.calls), *combines]

    @property
    def work_bits(self) -> int:
        return max(formula.work_bits for formula in self.formulas)

    @property
    def is_native(self) -> bool:
        return all(combiner.formula is None for combiner in self.combiners)


def stage_code(flow: Flow, writer: FormulaWriter, stage: Stage, chip: Chip) -> StageCode:
    """Raises Blocked with all that the chip cannot compute."""
    coder = _Coder(flow, writer, stage, chip)
    code = {Anchor.MAP: coder.map, Anchor.REDUCTION: coder.reduction}[stage.anchor]()
    if coder.blockers:
        raise Blocked(coder.blockers)
    return code


def name_of(flow: Flow, node: Node) -> str:
    """The YAML's name for a value, or else that of the port that it goes to or comes from."""
    for delivery in flow.deliveries:
        if delivery.view.op == "stored" and delivery.view.args[0] is node:
            return delivery.parameter.name
    if node in flow.graph.names:
        return flow.graph.names[node]
    if node.op == "reduce":
        return _TOTALS[node.args[0]]
    if node.op != "load":
        return "value"
    source = ordered([node], lambda it: it.op == "stored")[0]
    if source.op == "stored":
        return name_of(flow, source.args[0])
    return flow.host.target.inputs[source.args[1]].name if source.args[0] == "Input" else "value"


class _Coder:
    def __init__(self, flow: Flow, writer: FormulaWriter, stage: Stage, chip: Chip) -> None:
        self.blockers: list[Blocker] = []
        self._flow, self._writer, self._stage, self._chip = flow, writer, stage, chip
        self._calls: list[Call] = []
        self._combiners: dict[tuple[str, DType], Combiner] = {}
        self._functions = spelling.NameScope()

    def map(self) -> StageCode:
        stage = self._stage
        outputs = _numbered("Output", stage.stores)
        call = self._call("compute", outputs, _numbered("Input", stage.loads), "Count")
        return StageCode("Map map(walk);", "map", Loop("map.Next()", (call,)), (call,))

    def reduction(self) -> StageCode:
        stage, passes = self._stage, Passes(self._stage)
        outputs = _numbered("Output", [*stage.stores, *stage.row_stores])
        body = [step for each in passes.passes for step in self._pass(passes, each)]
        if stage.stores:
            call = self._of_tiles(passes, "compute", outputs[: len(stage.stores)])
            body.append(self._sweep(call, ("rows.Open();", call, "rows.Store();")))
        if stage.row_stores:
            call = self._of_rows(passes, outputs[len(stage.stores) :])
            body += ["rows.Open();", call, "rows.StoreRows();"]
        combiners = tuple(self._combiners.values())
        is_native = spelling.literal(all(it.formula is None for it in combiners))
        sizes = (
            f"/* tiles */ {passes.tiles}, /* values */ {len(passes.values)}, "
            f"/* elementBytes */ {passes.element_bytes}, /* isNative */ {is_native}"
        )
        loop = Loop("rows.NextRows()", tuple(body))
        return StageCode(
            f"Reduction rows(walk, {sizes});", "rows", loop, (*self._calls,), combiners
        )

    def _pass(self, passes: Passes, current: Pass) -> Iterable[Loop | Call | str]:
        folds = [(self._combiner(it), passes.values.index(it)) for it in current.totals]
        terms = _numbered("Whole", [total.args[1] for total in current.totals])
        names = [f"{name_of(self._flow, total)}Terms" for total in current.totals]
        call = self._of_tiles(passes, "make", terms, names)
        yield from (f"rows.Start<{op}>({value});" for op, value in folds)
        lines = (f"rows.Fold<{op}>({value}, {tile});" for tile, (op, value) in enumerate(folds))
        yield self._sweep(call, (call, *lines))
        to_all = spelling.literal(bool(passes.spreads))
        yield from (f"rows.Merge<{op}>({value}, {to_all});" for op, value in folds)
        made = [it for it in current.spreads if it not in self._stage.totals]
        if made:
            yield self._of_rows(passes, [(it, self._value(passes, it)) for it in made])
        for spread in current.spreads:
            tile = passes.first_spread + passes.spreads.index(spread)
            word = f"uint{spread.dtype.bits}_t"
            yield f"rows.Spread<{word}>({tile}, {passes.values.index(spread)});"

    def _sweep(self, call: Call, body: tuple[Call | str, ...]) -> Loop:
        loads = sum(1 << it.number for it in call.buffers if it.method == "Input")
        return Loop(f"rows.Next({loads:#b})", body)

    def _of_tiles(
        self,
        passes: Passes,
        verb: str,
        outputs: Sequence[tuple[Node, Buffer]],
        names: Sequence[str] = (),
    ) -> Call:
        buffers = dict(_numbered("Input", self._stage.loads))
        buffers |= _numbered("Whole", passes.spreads, passes.first_spread)
        inputs = [(it, buffers[it]) for it in passes.inputs([node for node, _ in outputs])]
        return self._call(verb, outputs, inputs, "Count", names)

    def _of_rows(self, passes: Passes, outputs: Sequence[tuple[Node, Buffer]]) -> Call:
        totals = passes.totals_under([node for node, _ in outputs])
        inputs = [(it, self._value(passes, it)) for it in totals]
        return self._call("compute", outputs, inputs, "RowCount")

    def _value(self, passes: Passes, node: Node) -> Buffer:
        return Buffer("Value", node.dtype, passes.values.index(node))

    def _call(
        self,
        verb: str,
        outputs: Sequence[tuple[Node, Buffer]],
        inputs: Sequence[tuple[Node, Buffer]],
        count: str,
        names: Sequence[str] = (),
    ) -> Call:
        nodes = [node for node, _ in outputs]
        names = names or [name_of(self._flow, node) for node in nodes]
        given = {node: name_of(self._flow, node) for node, _ in inputs}
        title = "".join(map(capitalised, spelling.identifier(names[0], "value").split("_")))
        function = capitalised(self._functions.declare(verb + title))
        named = list(zip(nodes, names, strict=True))
        formula = self._written(lambda: self._writer.write(self._chip, named, given, function))
        buffers = tuple(buffer for _, buffer in (*outputs, *inputs))
        self._calls.append(Call(function, formula, buffers, count))
        return self._calls[-1]

    def _combiner(self, total: Node) -> str:
        name, dtype, graph = total.args[0], total.dtype, self._flow.graph
        if (name, dtype) not in self._combiners:
            call = _NATIVE.get(name, "")
            if dtype is FLOAT and FLOAT in self._chip.instructions.get(f"WholeReduce{call}", ()):
                combiner = Combiner(f"Float{call}", 0, None)
            else:
                given = {graph.node("input", dtype, side): side for side in "ab"}
                result = graph.apply(name, *given)
                self._flow.blame(result, total)
                title = f"{dtype.name.title()}{_TOTALS[name].title()}"
                formula = self._written(
                    lambda: self._writer.write(self._chip, [(result, "total")], given, title)
                )
                combiner = Combiner(title, _bits(identity(name, dtype), dtype), formula)
            self._combiners[name, dtype] = combiner
        return self._combiners[name, dtype].name

    def _written(self, write: Callable[[], Formula]) -> Formula:
        try:
            return write()
        except Blocked as blocked:
            self.blockers += blocked.blockers
            return _UNLOWERED


def _numbered(method: str, nodes: Sequence[Node], first: int = 0) -> list[tuple[Node, Buffer]]:
    return [(node, Buffer(method, node.dtype, at)) for at, node in enumerate(nodes, first)]


def _bits(value: int | float, dtype: DType) -> int:
    """Of a complex number, the real part is the low word."""
    if dtype.is_integer:
        return int(value) % (1 << dtype.bits)
    is_double = dtype.is_float and dtype.bits == 64
    return int.from_bytes(struct.pack("<d" if is_double else "<f", value), "little")
