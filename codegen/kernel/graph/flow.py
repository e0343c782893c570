"""One row, as far as only a chip's cube can change it: its stages, its checks and its blockers."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr, Unprintable
from opsmith.codegen.host.shapes.translate import may_fail
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.graph.conditions import Conditions
from opsmith.codegen.kernel.graph.fuse import fuse
from opsmith.codegen.kernel.graph.host import TilingExprBuilder
from opsmith.codegen.kernel.graph.index import Indexer
from opsmith.codegen.kernel.graph.ir import Graph
from opsmith.codegen.kernel.graph.known_sizes import is_hidden, read_sizes_from_outputs
from opsmith.codegen.kernel.graph.ports import Ports
from opsmith.codegen.kernel.graph.presence import signature_program
from opsmith.codegen.kernel.graph.products import CubeDtypes
from opsmith.codegen.kernel.result import Blocker
from opsmith.codegen.kernel.select.graph import tensors_of
from opsmith.registry.compute import Node
from opsmith.registry.compute.ir import nodes_in
from opsmith.registry.model.definition import Signature


class Check(NamedTuple):
    condition: HostExpr
    message: str


class Flow:
    def __init__(self, host: TilingExprBuilder, signature: Signature, cube: CubeDtypes) -> None:
        self.host, self.graph, self.cube = host, Graph(host), cube
        self.program, facts = signature_program(host.target.op, signature)
        self.graph.coverage.assume(facts)
        read_sizes_from_outputs(host, self.program)
        self.ports = Ports(self.graph, self.program, signature)
        self._indexer = Indexer(self.graph, self.ports, self.program, cube)
        results = zip(host.target.outputs, self.program.outputs, strict=True)
        self.deliveries = [
            delivery
            for output, result in results
            if result is not None
            for delivery in self._indexer.deliveries(output, result)
        ]
        if not self.deliveries:
            raise Unlowerable("its compute: assigns no output")
        self.depends_on_cube = self._indexer.products.is_used
        views = [delivery.view for delivery in self.deliveries]
        self.conditions = Conditions(host, views)
        self.stages = fuse(self.graph, views, self.conditions)
        self.blockers = [self.blocker(*it) for it in self._indexer.blockers]
        self.checks = () if self.blockers else (*self._requirements(), *self._refusals())
        outputs = {it.port.name for it in host.target.outputs}
        self.names = {node: name for node, name in self.graph.names.items() if name not in outputs}

    def blocker(self, node: Node, reason: str) -> Blocker:
        """Places a reason at the line of `compute:` that a node comes from."""
        compute, places = self.host.target.op.compute, self.program.places
        origin = self._indexer.origins.get(node, node)
        origin = self.host.members.sources.get(origin, origin)
        place = places.get(origin)
        return Blocker(reason, compute.locate(*place) if compute and place else None)

    def blame(self, node: Node, other: Node) -> None:
        """Places what goes wrong with a node where `other` comes from."""
        self._indexer.origins[node] = self._indexer.origins[other]

    def host_value(self, value: Node, user: Node) -> HostExpr:
        """A plain value. One that could fail is worked out only in the calls that need it."""
        host, expr = self.host, self.host.expr(value)
        if value in self.program.names and expr.args:
            host.names.setdefault(expr, self.program.names[value])
        needed = self.conditions.of(user)
        if needed is host.exprs.true or not may_fail(value):
            return expr
        guarded = host.exprs.choice(needed, expr, host.expr(False if expr.type == "bool" else 0))
        if expr in host.names:
            host.names.setdefault(guarded, host.names[expr])
        return guarded

    def name(self, value: Node, name: str) -> None:
        self.host.names.setdefault(self.host.expr(value), name)

    def check(self, condition: Node, user: Node, message: str) -> Check:
        """A demand on the calls that evaluate `user`."""
        return Check(
            self.host.implies(self.conditions.of(user), self.host.expr(condition)), message
        )

    def _requirements(self) -> Iterator[Check]:
        """Those that the tiling function can test. The simulator still checks the rest."""
        for message, condition in self.program.requirements:
            with suppress(Unprintable):
                if not is_hidden(self.host, condition):
                    yield Check(self.host.expr(condition), message)

    def _refusals(self) -> Iterator[Check]:
        roots = list(nodes_in(self.program.outputs))
        conditions = Conditions(self.host, roots)
        for node in tensors_of(roots):
            if node.op == "unsupported":
                yield Check(self.host.exprs.negated(conditions.of(node)), node.args[0])
