"""A stage on one chip: its formulas, and the lines that run them on a skeleton."""

import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.emit.fields import Field, capitalised
from opsmith.codegen.kernel.emit.formula import Formula, FormulaWriter
from opsmith.codegen.kernel.errors import Blocked
from opsmith.codegen.kernel.graph.flow import Flow
from opsmith.codegen.kernel.graph.fuse import Stage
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
    body: tuple["Step", ...]


class Choice(NamedTuple):
    condition: str
    chosen: Call
    otherwise: Call


class Branch(NamedTuple):
    """Steps that only some calls need."""

    flag: Field
    body: tuple["Step", ...]


Step: TypeAlias = Loop | Choice | Branch | Call | str


class Combiner(NamedTuple):
    name: str
    identity: int  # its bits
    formula: Formula | None  # None for one of skeletons/combiners.h


class StageCode(NamedTuple):
    skeleton: str  # the declaration of the variable that walks the job
    variable: str
    body: Loop | None  # None if the vector cores have no part
    calls: tuple[Call, ...]
    combiners: tuple[Combiner, ...]
    is_native: bool
    on_cube: str = ""  # the statement that the cube cores run
    flags: tuple[Field, ...] = ()  # that its branches test

    @property
    def formulas(self) -> list[Formula]:
        combines = (combiner.formula for combiner in self.combiners if combiner.formula)
        return [*(call.formula for call in self.calls), *combines]

    @property
    def work_bits(self) -> int:
        return max((formula.work_bits for formula in self.formulas), default=0)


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


class Coder:
    """Writes the functions of one stage for one chip, and gathers what the chip cannot compute."""

    def __init__(self, flow: Flow, writer: FormulaWriter, stage: Stage, chip: Chip) -> None:
        self.flow, self.stage, self.chip = flow, stage, chip
        self.blockers: list[Blocker] = []
        self._writer = writer
        self._calls: list[Call] = []
        self._combiners: dict[tuple[str, DType], Combiner] = {}
        self._functions = spelling.NameScope()
        self._needs = stage.needs(flow.host)
        self._flags: list[Field] = []

    @property
    def is_native(self) -> bool:
        """Whether the chip has its own calls for every combiner so far."""
        return all(combiner.formula is None for combiner in self._combiners.values())

    def finished(self, skeleton: str, variable: str, body: Loop | None) -> StageCode:
        if self.blockers:
            raise Blocked(self.blockers)
        combiners = tuple(self._combiners.values())
        code = StageCode(skeleton, variable, body, tuple(self._calls), combiners, self.is_native)
        return code._replace(flags=tuple(self._flags))

    def need(self, value: Node) -> HostExpr:
        """Which of the calls that run the stage need a value."""
        return self._needs.of(value)

    def only_if(self, condition: HostExpr, value: Node, *steps: Step) -> Sequence[Step]:
        """Steps for the calls that meet a condition, which is named after the value they make."""
        host = self.flow.host
        if condition is host.exprs.true:
            return steps
        name = f"needs{_title(name_of(self.flow, value))}"
        self._flags.append(self._writer.condition(host.both(self.stage.condition, condition), name))
        return [Branch(self._flags[-1], steps)]

    def call(
        self,
        verb: str,
        outputs: Sequence[tuple[Node, Buffer]],
        inputs: Sequence[tuple[Node, Buffer]],
        count: str = "Count",
        names: Sequence[str] = (),
    ) -> Call:
        nodes = [node for node, _ in outputs]
        names = names or [name_of(self.flow, node) for node in nodes]
        given = {node: name_of(self.flow, node) for node, _ in inputs}
        function = capitalised(self._functions.declare(verb + _title(names[0])))
        named = list(zip(nodes, names, strict=True))
        formula = self._written(lambda: self._writer.write(self.chip, named, given, function))
        buffers = tuple(buffer for _, buffer in (*outputs, *inputs))
        self._calls.append(Call(function, formula, buffers, count))
        return self._calls[-1]

    def combiner(self, name: str, total: Node) -> str:
        """The C++ type that joins values of `total`'s dtype by an elementwise primitive."""
        dtype, graph = total.dtype, self.flow.graph
        if (name, dtype) not in self._combiners:
            call = _NATIVE.get(name, "")
            if dtype is FLOAT and FLOAT in self.chip.instructions.get(f"WholeReduce{call}", ()):
                combiner = Combiner(f"Float{call}", 0, None)
            else:
                given = {graph.node("input", dtype, side): side for side in "ab"}
                result = graph.node(name, dtype, *given)
                self.flow.blame(result, total)
                title = f"{dtype.name.title()}{_TOTALS[name].title()}"
                formula = self._written(
                    lambda: self._writer.write(self.chip, [(result, "total")], given, title)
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


def numbered(method: str, nodes: Sequence[Node], first: int = 0) -> list[tuple[Node, Buffer]]:
    return [(node, Buffer(method, node.dtype, at)) for at, node in enumerate(nodes, first)]


def _title(name: str) -> str:
    return "".join(map(capitalised, spelling.identifier(name, "value").split("_")))


def _bits(value: int | float, dtype: DType) -> int:
    """Of a complex number, the real part is the low word."""
    if dtype.is_integer:
        return int(value) % (1 << dtype.bits)
    is_double = dtype.is_float and dtype.bits == 64
    return int.from_bytes(struct.pack("<d" if is_double else "<f", value), "little")
