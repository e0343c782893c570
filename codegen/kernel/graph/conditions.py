"""Under which conditions a call evaluates a tensor."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.graph.host import TilingExprBuilder
from opsmith.codegen.kernel.graph.ir import ordered
from opsmith.codegen.kernel.select.graph import operands_of
from opsmith.registry.compute import Node, Value, is_tensor


class Conditions:
    def __init__(
        self,
        host: TilingExprBuilder,
        roots: Sequence[Node],
        is_leaf: Callable[[Node], bool] = lambda _: False,
        guards: Mapping[Node, HostExpr] | None = None,
    ) -> None:
        """`guards` has the condition of each root that not every call needs."""
        self._host = host
        self._roots = {root: (guards or {}).get(root, host.exprs.true) for root in roots}
        self._operands = {
            node: [] if is_leaf(node) else operands_of(node) for node in ordered(roots, is_leaf)
        }
        self._has_choices = bool(guards) or any(node.op == "choose" for node in self._operands)
        self._found: dict[Node, HostExpr] = {}

    def of(self, wanted: Node) -> HostExpr:
        if not self._has_choices or wanted not in self._operands:
            return self._host.exprs.true
        if wanted not in self._found:
            self._found[wanted] = self._condition(wanted)
        return self._found[wanted]

    def _condition(self, wanted: Node) -> HostExpr:
        host, exprs = self._host, self._host.exprs
        needs: dict[Node, HostExpr] = {}

        def of_side(side: Value) -> HostExpr:
            return needs[side] if is_tensor(side) else exprs.false

        for node, operands in self._operands.items():
            if node is wanted:
                needs[node] = exprs.true
            elif node.op == "choose" and operands:
                a, b = map(of_side, node.args[1:])
                needs[node] = a if a is b else exprs.choice(host.expr(node.args[0]), a, b)
            else:
                needs[node] = reduce(host.either, (needs[it] for it in operands), exprs.false)
        return reduce(host.either, (host.both(on, needs[it]) for it, on in self._roots.items()))
