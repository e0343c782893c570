"""The statements with which the tiling function turns one row's stages into tasks."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr, HostOp
from opsmith.codegen.host.shapes.plain import DIMS, INT
from opsmith.codegen.host.shapes.printer import Block, Statement
from opsmith.codegen.kernel.emit.anchors.parts import TaskParts
from opsmith.codegen.kernel.emit.anchors.table import WRITERS
from opsmith.codegen.kernel.emit.stages import name_of
from opsmith.codegen.kernel.graph.flow import Flow
from opsmith.codegen.kernel.graph.fuse import Anchor, Stage
from opsmith.codegen.kernel.graph.ir import Delivery, Size
from opsmith.codegen.kernel.graph.moves import COPYING, GATHERS, UNBOUNDED
from opsmith.registry.common.limits import KERNEL_JOBS
from opsmith.registry.compute import Node, Value, is_tensor

_VIEW, _VIEWS = "View", "Views"
_MOVE_ACCESSES = 2


class Demands(NamedTuple):
    """The most that a call can ask of the tiling data and the kernel."""

    jobs: int
    accesses: int
    loads: int  # of one job
    moves: bool  # whether stage 0 may run
    is_flat: bool  # every tensor has one shape
    joins: bool
    cuts_axes: bool  # a job may have more axes than a tensor
    looks_up: bool  # some view has indices, or is a list in the tiling data
    listed: int  # the numbers in such lists
    copies_back: bool  # an output in place is made in the workspace first


def stage_labels(number: int) -> tuple[str, str, str]:
    """The sizes that selection settles for a stage: its number, work bits and nativeness."""
    return f"stage{number}", f"stage{number}WorkBits", f"stage{number}IsNative"


class PlanWriter:
    """A size that is not in `inlined` is read from the row, so rows can share the statements."""

    def __init__(self, flow: Flow, inlined: Mapping[str, int]) -> None:
        self.sizes: dict[str, int] = {}
        self.read: set[str] = set()  # the sizes that the statements take from the row
        self.variables: list[str] = []
        self._flow, self._host, self._inlined = flow, flow.host, inlined
        self._scope = flow.host.scope.copy()
        self._homes: dict[Node, HostExpr] = {}  # of each stage's results
        self._views: dict[Node, HostExpr] = {}
        self._direct = self._direct_deliveries()
        steps = [step for it in enumerate(flow.stages, 1) for step in self._stage(*it)]
        # An input that an output replaces is overwritten last.
        rest = [it for it in flow.deliveries if it not in self._direct.values()]
        steps += [self._delivery(it) for it in sorted(rest, key=self._is_in_place)]
        self.demands = self._demands(steps, rest)
        self.statements = (*self._layout_check(), *steps, *self._shortcuts())

    def _is_in_place(self, delivery: Delivery) -> bool:
        return any(it.port.name == delivery.parameter.port.name for it in self._host.target.inputs)

    def _direct_deliveries(self) -> dict[Node, Delivery]:
        """The values that a stage stores straight into their output."""
        flow, direct = self._flow, dict[Node, Delivery]()
        is_pointwise = _is_flat(flow) and all(it.view.op == "stored" for it in flow.deliveries)
        for delivery in flow.deliveries:
            view, is_safe = delivery.view, is_pointwise or not self._is_in_place(delivery)
            if view.op == "stored" and is_safe and delivery.parameter.port.kind != "optional":
                loop = delivery.member if _is_variable(delivery.member) else None
                if (
                    flow.graph.loop(view) is loop
                    and flow.graph.shape(view.args[0]) is delivery.shape
                ):
                    direct.setdefault(view.args[0], delivery)
        return direct

    def _stage(self, number: int, stage: Stage) -> Iterable[Statement | Block]:
        host = self._host
        is_nested = stage.loop is not None or stage.condition is not host.exprs.true
        body: list[Statement | Block] = []
        for result in stage.results:
            if result in self._direct:
                self._homes[result] = self._output(self._direct[result])
                continue
            name = self._scope.numbered(f"{name_of(self._flow, result)}Stored")
            self.variables.append(name)
            bits = self._size(Size(f"{name}Bits", result.dtype.bits))
            # Not a CALL: the printer would give equal calls one variable, and so one memory.
            shape = self._flow.graph.shape(result)
            made = host.exprs.make("Temporary({}, {}, {})", _VIEW, host.plan, shape, bits)
            is_guarded = result in stage.guards
            if stage.loop is None:
                self._homes[result] = host.exprs.make(name, _VIEW)
                declared = "" if is_nested or is_guarded else "const View "
                step = Statement(f"{declared}{name} = ", made, ";")
                body.append(
                    Block("if (", stage.guards[result], ")", (step,)) if is_guarded else step
                )
            else:
                self._homes[result] = host.exprs.make(f"{name}[{{}}]", _VIEW, stage.loop)
                body.append(Statement(f"{name}.push_back(", made, ");"))
            if is_nested or is_guarded:
                declaration = f"Views {name}" if stage.loop else f"View {name} = Absent()"
                yield Statement("", host.exprs.make(declaration, ""), ";")
        body.append(Statement("", self._task(number, stage), ";"))
        if stage.loop is not None:
            body = [_for_each(stage.loop, body)]
        if stage.condition is not host.exprs.true:
            body = [Block("if (", stage.condition, ")", tuple(body))]
        yield from body

    def _task(self, number: int, stage: Stage) -> HostExpr:
        conditions = stage.needs(self._host)
        loads = self._list(self._load(stage, it, conditions.of(it)) for it in stage.loads)
        stores = self._list(self._homes[it] for it in stage.stores)
        rows = self._list(self._homes[it] for it in stage.row_stores)

        def size(label: str, value: int) -> HostExpr:
            return self._size(Size(f"stage{number}{label}", value))

        parts = TaskParts(
            self._flow.graph, stage, loads, stores, rows, self._view, size, self._flow.cube
        )
        return WRITERS[stage.anchor].task(parts)

    def _load(self, stage: Stage, load: Node, condition: HostExpr) -> HostExpr:
        host = self._host
        view = self._homes[load] if load in stage.cuts else self._view(load.args[0])
        if condition is not host.exprs.true:
            view = host.exprs.choice(condition, view, host.call("Absent", type=_VIEW))
        if view.op in (HostOp.CALL, HostOp.CHOICE):
            host.names.setdefault(view, f"{name_of(self._flow, load)}View")
        return view

    def _delivery(self, delivery: Delivery) -> Statement | Block:
        host, view = self._host, self._view(delivery.view)
        deliver = Statement(
            "", host.call("Deliver", host.plan, view, self._output(delivery), type=""), ";"
        )
        if delivery.member is not None and _is_variable(delivery.member):
            return _for_each(delivery.member, [deliver])
        return deliver

    def _output(self, delivery: Delivery) -> HostExpr:
        host, parameter = self._host, delivery.parameter
        given = host.ask(parameter, "Shape", delivery.member)
        bits = self._size(
            Size(f"{parameter.name}Bits", self._flow.ports.slots[parameter].dtype.bits)
        )
        place = len(host.target.inputs) + parameter.index
        view = host.call("Output", place, given, delivery.shape, bits, type=_VIEW)
        for other in host.target.inputs:
            if other.port.name == parameter.port.name:
                view = host.call("InPlaceOf", view, other.index, type=_VIEW)
        if delivery.member is not None:
            view = host.call("Member", view, delivery.member, type=_VIEW)
        host.names.setdefault(view, f"{parameter.name}View")
        return view

    def _view(self, node: Node) -> HostExpr:
        if node not in self._views:
            self._views[node] = self._new_view(node)
        return self._views[node]

    def _new_view(self, node: Node) -> HostExpr:
        host, args = self._host, node.args
        match node.op:
            case "stored":
                return self._homes[args[0]]
            case "choose":
                return host.exprs.choice(host.expr(args[0]), *map(self._view, args[1:]))
            case "views":
                return self._list(map(self._view, args))
            case "each":
                return host.exprs.each(_VIEWS, args[0], self._view(args[1]))
        view = host.call(args[0], *map(self._argument, args[1:]), type=_VIEW)
        if args[0] == "Input":
            host.names.setdefault(view, f"{host.target.inputs[args[1]].name}View")
        return view

    def _argument(self, value: Value) -> HostExpr:
        if is_tensor(value):
            return self._view(value)
        if isinstance(value, Size):
            return self._size(value)
        if isinstance(value, tuple) and any(isinstance(it, Size) for it in value):
            return self._host.exprs.listed(DIMS, [self._argument(it) for it in value])
        return self._host.expr(value)

    def _size(self, size: Size) -> HostExpr:
        label, number = size.label, 1
        while self.sizes.setdefault(label, size.value) != size.value:
            number += 1
            label = f"{size.label}{number}"
        if label in self._inlined:
            return self._host.expr(self._inlined[label])
        self.read.add(label)
        return self._host.exprs.make(f"{self._host.row}.{label}", INT)

    def _list(self, views: Iterable[HostExpr]) -> HostExpr:
        return self._host.exprs.listed(_VIEWS, list(views))

    def _layout_check(self) -> Iterable[Statement]:
        host = self._host
        if shapes := [host.ask(it, "Shape") for it in self._flow.ports.compared]:
            yield Statement("CheckLayouts(", host.exprs.listed("", shapes), ");")

    def _shortcuts(self) -> Iterable[Statement]:
        scatters = any(stage.anchor is Anchor.SCATTER for stage in self._flow.stages)
        if scatters and any(map(self._is_in_place, self._flow.deliveries)):
            yield Statement("", self._host.call("ScatterInPlace", self._host.plan, type=""), ";")
        if self.demands.joins and self._flow.stages:
            yield Statement("", self._host.call("SkipMoves", self._host.plan, type=""), ";")
        anchors = {stage.anchor for stage in self._flow.stages}
        for function in (WRITERS[it].last_step for it in Anchor if it in anchors):
            if function:
                yield Statement("", self._host.call(function, self._host.plan, type=""), ";")

    def _demands(
        self, steps: Sequence[Statement | Block], delivered: Sequence[Delivery]
    ) -> Demands:
        flow = self._flow
        functions = {view.function for view in self._views.values()}
        moves = min(sum(map(_most_moves, steps)), KERNEL_JOBS)
        repeats = [KERNEL_JOBS if stage.loop else 1 for stage in flow.stages]
        sizes = [len(it.loads + it.totals + 2 * it.cores) + len(it.results) for it in flow.stages]
        scatters = any(stage.anchor is Anchor.SCATTER for stage in flow.stages)
        gathers = not functions.isdisjoint(GATHERS)
        lists = [view.args[-1] for view in self._views if view.args[:1] == ("Listed",)]
        jobs = min(moves + sum(repeats), KERNEL_JOBS)
        accesses = moves * _MOVE_ACCESSES + sum(map(int.__mul__, repeats, sizes))
        return Demands(
            jobs,
            min(accesses, jobs * max([_MOVE_ACCESSES, *sizes])) * (2 if gathers else 1),
            max([1, *(len(stage.loads) for stage in flow.stages)]),
            moves > 0,
            _is_flat(flow, every_tensor=True) and not delivered,
            scatters or not functions.isdisjoint(("Joined", "Piled", "PaddedWith", "Windowed")),
            not functions.isdisjoint(("TiledTo", "RepeatedBy", "Blocked", "Unblocked", "Windowed")),
            scatters or gathers or bool(lists),
            sum(lists),
            bool(flow.stages) and any(map(self._is_in_place, delivered)),
        )


def _is_flat(flow: Flow, every_tensor: bool = False) -> bool:
    """Whether one map makes every result from whole inputs, with a shape that they all share."""
    if len(flow.stages) != 1 or flow.stages[0].anchor is not Anchor.MAP:
        return False
    stage = flow.stages[0]
    tensors = [*stage.results, *(stage.loads if every_tensor else ())]
    are_whole = all(load.args[0].args[0] == "Input" for load in stage.loads)
    return are_whole and all(flow.graph.shape(it) is stage.domain for it in tensors)


def _is_variable(member: HostExpr | None) -> bool:
    return member is not None and member.op is HostOp.MEMBER


def _for_each(member: HostExpr, body: Sequence[Statement | Block]) -> Block:
    name = member.form
    return Block(f"for (int64_t {name} = 0; {name} < ", member.args[0], f"; ++{name})", (*body,))


def _most_moves(step: Statement | Block) -> int:
    @cache
    def within(expr: HostExpr) -> int:
        inner = sum(map(within, expr.args))
        if expr.function in ("Joined", "Piled") and expr.args[1].op is HostOp.OPAQUE:
            return inner + len(expr.args[1].args)
        if expr.function == "AddRanking":  # each store may be transposed
            return inner + len(expr.args[-2].args)
        if expr.function in UNBOUNDED or (inner and expr.op is HostOp.EACH):
            return KERNEL_JOBS
        return inner + {**COPYING, "Deliver": 1}.get(expr.function, 0)

    if isinstance(step, Statement):
        return within(step.expr)
    inner = sum(map(_most_moves, step.body))
    return KERNEL_JOBS if inner and step.before.startswith("for") else inner
