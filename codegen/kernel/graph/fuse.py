"""Groups the values that must be stored into stages, each of which walks one shape once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from functools import cached_property

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.graph.conditions import Conditions
from opsmith.codegen.kernel.graph.host import TilingExprBuilder
from opsmith.codegen.kernel.graph.ir import CORES, Graph, formula_of, is_anchor, ordered
from opsmith.codegen.kernel.select.graph import operands_of, tensors_of
from opsmith.registry.compute import Node

MOST_LOADS = 64  # of one stage, which marks them in a 64-bit mask
_MOST_MERGED_TENSORS = 16  # past that, a stage's tiles get small
_MOST_REPEATED = 32  # nodes of a formula that each stage computes for itself


class Extent(IntEnum):
    """How many elements a value has in a stage."""

    SCALAR = 0
    ROW = 1  # one for each row, or the ranks that are kept of it
    TILE = 2


class Anchor(Enum):
    """What a stage does besides its formulas. Each has a skeleton, and tasks in planner/."""

    MAP = auto()
    REDUCTION = auto()
    SCAN = auto()  # these four are each named after their core
    RANK = auto()
    WINDOW = auto()
    SCATTER = auto()
    PRODUCT = auto()
    ATTENTION = auto()

    @property
    def is_on_cube(self) -> bool:
        return self in (Anchor.PRODUCT, Anchor.ATTENTION)


@dataclass(frozen=True, eq=False)
class Stage:
    """A map, or with `axes` a reduction: passes that fold rows, and formulas before and after.

    It may have one core. A scan or a rank runs along `axes`, after those passes.
    """

    results: tuple[Node, ...]
    cuts: frozenset[Node]  # values that an earlier stage stores, and that this one loads
    domain: HostExpr
    axes: HostExpr | None
    condition: HostExpr
    loop: HostExpr | None
    guards: Mapping[Node, HostExpr] = field(default_factory=dict)  # of results that are rarer

    @property
    def anchor(self) -> Anchor:
        if self.results[0].op in ("product", "attention"):
            return Anchor[self.results[0].op.upper()]
        if self.cores:
            return Anchor[self.cores[-1].op.upper()]
        return Anchor.REDUCTION if self.totals else Anchor.MAP

    def is_load(self, node: Node) -> bool:
        return node.op == "load" or node in self.cuts

    def needs(self, host: TilingExprBuilder) -> Conditions:
        """Which of the calls that run the stage need each of its values."""
        return Conditions(host, self.results, self.is_load, self.guards)

    @cached_property
    def nodes(self) -> list[Node]:
        return ordered(self.results, self.is_load)

    @cached_property
    def loads(self) -> list[Node]:
        """Those that come as tiles. A scatter's base and indices do not."""
        roots = self.cores[-1].args[1:2] if self.anchor is Anchor.SCATTER else self.results
        return list(filter(self.is_load, ordered(roots, self.is_load)))

    @cached_property
    def cores(self) -> list[Node]:
        return [node for node in self.nodes if node.op in CORES and node not in self.cuts]

    @cached_property
    def totals(self) -> list[Node]:
        return [node for node in self.nodes if node.op == "reduce" and node not in self.cuts]

    @cached_property
    def extents(self) -> dict[Node, Extent]:
        extents: dict[Node, Extent] = {}
        for node in self.nodes:
            if self.is_load(node) or node.op in ("full_like", "scan"):
                extents[node] = Extent.TILE
            elif node.op in ("reduce", "rank"):
                extents[node] = Extent.ROW
            else:
                extents[node] = max(
                    (extents[it] for it in operands_of(node)), default=Extent.SCALAR
                )
        return extents

    @cached_property
    def passes(self) -> dict[Node, int]:
        """How many passes must end before each value is known."""
        passes: dict[Node, int] = {}
        for node in self.nodes:
            operands = () if self.is_load(node) else operands_of(node)
            before = max((passes[it] for it in operands), default=0)
            passes[node] = before + 1 if node in self.totals else before
        return passes

    @property
    def stores(self) -> list[Node]:
        return [node for node in self.results if self.extents[node] is not Extent.ROW]

    @property
    def row_stores(self) -> list[Node]:
        return [node for node in self.results if self.extents[node] is Extent.ROW]

    @cached_property
    def inputs(self) -> set[Node]:
        """The results of other stages that it reads."""
        views = [it.args[0] for it in self.nodes if it.op == "load" and it not in self.cuts]
        found = ordered(views, lambda it: it.op == "stored")
        cut = (load for load in self.loads if load in self.cuts)
        return {*cut, *(node.args[0] for node in found if node.op == "stored")}


def fuse(graph: Graph, views: Sequence[Node], conditions: Conditions) -> list[Stage]:
    """The stages that the views need, each after those that it reads."""
    stages = _staged(graph, views, _Cutter(graph, conditions, frozenset()))
    shared = _worth_sharing(stages)
    return _staged(graph, views, _Cutter(graph, conditions, shared)) if shared else stages


def _staged(graph: Graph, views: Sequence[Node], cutter: "_Cutter") -> list[Stage]:
    for node in tensors_of(views):
        if node.op == "stored":
            cutter.place(node.args[0])
    stages = cutter.stages
    while merge := next(_merges(graph, stages), None):
        first, second, merged = merge
        stages[first] = merged
        del stages[second]
    return stages


def _worth_sharing(stages: Sequence[Stage]) -> frozenset[Node]:
    """The last values of long formulas that several stages would each compute again."""
    computing = [stage for stage in stages if not stage.anchor.is_on_cube]
    users = Counter(node for it in computing for node in it.nodes if not it.is_load(node))
    shared: set[Node] = set()
    for stage in computing:
        formulas = {it: ordered([it], stage.is_load) for it in stage.nodes if users[it] > 1}
        long = {
            value
            for value, nodes in formulas.items()
            if len(nodes) > _MOST_REPEATED and not any(map(is_anchor, nodes))
        }
        shared |= _last_storable(stage, long)
    return frozenset(shared)


class _Cutter:
    """Gives each value a stage of its own, with as many of its reductions as share its rows."""

    def __init__(self, graph: Graph, conditions: Conditions, shared: frozenset[Node]) -> None:
        """`shared` are values that are stored in any case."""
        self.stages: list[Stage] = []
        self._graph, self._conditions, self._shared = graph, conditions, shared
        self._placed: set[Node] = set()

    def place(self, value: Node) -> None:
        if value in self._placed:
            return
        self._placed.add(value)
        stage = self._stage(value, self._shared.intersection(formula_of(value)) - {value})
        while cuts := self._strays(stage) or self._misfits(stage) or self._surplus(stage):
            stage = self._stage(value, stage.cuts | cuts)
        for load in stage.loads:
            if load in stage.cuts:
                self.place(load)
        self.stages.append(stage)

    def _stage(self, value: Node, cuts: frozenset[Node]) -> Stage:
        graph, condition = self._graph, self._conditions.of(value)
        stage = Stage((value,), cuts, graph.shape(value), None, condition, graph.loop(value))
        if stage.anchor in (Anchor.SCAN, Anchor.RANK):
            _, terms, axes, *_ = stage.cores[-1].args
            domain = graph.shape(terms) if stage.anchor is Anchor.RANK else stage.domain
            return Stage((value,), cuts, domain, axes, condition, stage.loop)
        if stage.anchor is not Anchor.REDUCTION:
            return stage
        _, terms, axes = stage.totals[-1].args
        domain = graph.shape(terms) if stage.row_stores else stage.domain
        return Stage((value,), cuts, domain, axes, condition, stage.loop)

    def _joins(self, stage: Stage, core: Node) -> bool:
        """Whether the stage can run a core, and the formulas that follow it."""
        graph, (value,) = self._graph, stage.results
        after = ordered([value], lambda it: it is core or stage.is_load(it))
        is_alone = value.dtype.bits >= 8 and all(
            stage.extents[it] is not Extent.TILE and it.op != "reduce" for it in after
        )
        return (
            core is stage.cores[-1]
            and core not in ordered(stage.totals, stage.is_load)
            and Conditions(graph.host, [value], stage.is_load).of(core) is graph.host.exprs.true
            and graph.loop(core) is stage.loop
            and (core.op != "rank" or is_alone)
        )

    def _strays(self, stage: Stage) -> set[Node]:
        """The values to store first: the last that are made only of cores that do not join."""
        strays = {core for core in stage.cores if not self._joins(stage, core)}
        for node in stage.nodes if strays else ():
            if not (stage.is_load(node) or is_anchor(node) or node.op == "full_like"):
                tensors = [it for it in operands_of(node) if stage.extents[it] > Extent.SCALAR]
                strays |= {node} if tensors and strays.issuperset(tensors) else set()
        return _last_storable(stage, strays)

    def _fitting(self, stage: Stage) -> set[Node]:
        """The totals that the stage can fold. It skips one in the calls that do not need it."""
        graph = self._graph
        alike = [
            total
            for total in stage.totals
            if total.args[2] is stage.axes and graph.loop(total) is stage.loop
        ]
        may_skip = _may_skip_totals(graph.host, stage) and (
            not stage.row_stores  # or else the last total gives the domain
            or stage.needs(graph.host).of(stage.totals[-1]) is graph.host.exprs.true
        )
        return {
            total
            for total in alike
            if (may_skip or self._conditions.of(total) is stage.condition)
            and (
                graph.coverage.covers(stage.domain, graph.shape(total.args[1]))
                or (may_skip and not stage.row_stores and self._is_spread_back(stage, total))
            )
        }

    def _is_spread_back(self, stage: Stage, total: Node) -> bool:
        """Whether each way from the result to a total passes a value as large as its terms."""
        graph, terms = self._graph, self._graph.shape(total.args[1])

        def ends(node: Node) -> bool:
            return stage.is_load(node) or graph.coverage.covers(graph.shape(node), terms)

        return total not in ordered(stage.results, ends)

    def _misfits(self, stage: Stage) -> set[Node]:
        """The values to store first: the last that are made only of totals that do not fit."""
        is_misfit: dict[Node, bool] = {}
        fitting = self._fitting(stage)
        for node in stage.nodes:
            if node in stage.totals:
                is_misfit[node] = node not in fitting
            elif node in stage.cores:
                is_misfit[node] = False
            elif stage.extents[node] is Extent.ROW:
                is_misfit[node] = all(is_misfit.get(it, True) for it in operands_of(node))
        return _last_storable(stage, {node for node in is_misfit if is_misfit[node]})

    def _surplus(self, stage: Stage) -> set[Node]:
        """With too many loads for one stage, the first value that has half of them."""
        if len(stage.loads) <= MOST_LOADS:
            return set()
        below: dict[Node, set[Node]] = {}
        for node in stage.nodes:
            is_load = stage.is_load(node)
            below[node] = (
                {node} if is_load else set().union(*(below[it] for it in operands_of(node)))
            )
            if len(below[node]) >= MOST_LOADS // 3:
                break
        return {node}


def _may_skip_totals(host: TilingExprBuilder, stage: Stage) -> bool:
    """Axes that come from a shape may have no meaning in a call that needs no total over them."""
    if stage.anchor is not Anchor.REDUCTION or stage.loop is not None or stage.axes is None:
        return False
    needs = stage.needs(host)
    return not stage.axes.calls("FromEnd") or any(
        total.args[2] is stage.axes and needs.of(total) is host.exprs.true for total in stage.totals
    )


def _last_storable(stage: Stage, nodes: set[Node]) -> set[Node]:
    """Those of the nodes that the results reach first, and that could be stored on their own."""
    storable = {it for it in nodes if it not in stage.results and it.dtype.bits >= 8}
    return storable & set(ordered(stage.results, lambda it: stage.is_load(it) or it in storable))


def _merges(graph: Graph, stages: Sequence[Stage]) -> Iterator[tuple[int, int, Stage]]:
    """Pairs of stages that read or fold the same tensors, and can be walked together."""
    for second, later in enumerate(stages):
        for first in reversed(range(second)):
            earlier = stages[first]
            if not later.inputs.isdisjoint(earlier.results):
                break
            is_alike = (
                not (earlier.anchor.is_on_cube or later.anchor.is_on_cube)
                and earlier.loop is later.loop
                and earlier.cores == later.cores
                and (not earlier.cores or earlier.domain is later.domain)
                and (earlier.axes is later.axes or None in (earlier.axes, later.axes))
            )
            is_shared = bool(earlier.cores) or _read_alike(earlier, later)
            size = len({*earlier.loads, *later.loads, *earlier.results, *later.results})
            is_worth = is_alike and is_shared and size <= _MOST_MERGED_TENSORS
            if is_worth and (merged := _merged(graph, earlier, later)):
                yield first, second, merged


def _read_alike(a: Stage, b: Stage) -> bool:
    """Whether two stages share a load, or may in some calls, as two halves of an input may."""
    if not set(a.loads).isdisjoint(b.loads):
        return True
    are_maps = a.anchor is b.anchor is Anchor.MAP and a.domain is b.domain
    return are_maps and not _parted(a).isdisjoint(_parted(b))


def _parted(stage: Stage) -> set[Node]:
    """The views of which a stage loads a part."""
    views = (it.args[0] for it in stage.loads if it not in stage.cuts)
    return {it.args[1] for it in views if it.op == "call" and it.args[0] == "PartOf"}


def _merged(graph: Graph, earlier: Stage, later: Stage) -> Stage | None:
    host, orders = graph.host, ((earlier, later), (later, earlier))
    if not (holding := [pair for pair in orders if _holds(graph, *pair)]):
        return None
    wider, other = holding[0]
    results, cuts = earlier.results + later.results, earlier.cuts | later.cuts
    axes, condition = earlier.axes or later.axes, host.either(earlier.condition, later.condition)
    guards = {
        result: own
        for stage in (earlier, later)
        for result in stage.results
        if (own := stage.guards.get(result, stage.condition)) is not condition
    }
    merged = Stage(results, cuts, wider.domain, axes, condition, wider.loop, guards)
    if wider.condition is not condition:
        merged = replace(
            merged, domain=host.exprs.choice(wider.condition, wider.domain, other.domain)
        )
    is_walked = merged.totals or merged.cores or axes is None
    is_sound = cuts.isdisjoint(results) and merged.cores == earlier.cores
    is_allowed = not guards or _may_skip_totals(host, merged)
    return merged if is_walked and is_sound and is_allowed else None


def _holds(graph: Graph, stage: Stage, other: Stage) -> bool:
    """Whether a stage's domain has room for the other's, in the calls that run both."""
    if graph.coverage.covers(stage.domain, other.domain):
        return True
    if other.stores or other.cores or not other.totals:
        return False
    host, needs = graph.host, stage.needs(graph.host)
    return all(
        total in stage.totals and host.both(stage.condition, needs.of(total)) is other.condition
        for total in other.totals
    )
