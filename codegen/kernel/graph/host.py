"""Host expressions for the tiling function."""

from functools import cache

from opsmith.codegen.cpp.expressions import HostExpr, HostOp
from opsmith.codegen.host.context import get_input
from opsmith.codegen.host.shapes.translate import HostExprBuilder
from opsmith.codegen.kernel.graph.logic import entails
from opsmith.codegen.target import Parameter, Target
from opsmith.registry.compute import Node


class TilingExprBuilder(HostExprBuilder):
    def __init__(self, target: Target) -> None:
        super().__init__(target, in_tiling=True)
        self.plan = self.exprs.make(self.scope.declare("plan"), "Plan")
        self.row = self.scope.declare("row")
        self._entails = cache(entails)

    def define(self, value: Node, expr: HostExpr) -> None:
        """Says how to get a plain value, unless that is settled."""
        self._done.setdefault(value, expr)

    def either(self, a: HostExpr, b: HostExpr) -> HostExpr:
        """Each must have a meaning wherever the other has."""
        if b is not self.exprs.true and self._entails(b, a):
            return a
        return b if self._entails(a, b) else self.exprs.choice(a, self.exprs.true, b)

    def both(self, a: HostExpr, b: HostExpr) -> HostExpr:
        """`b` is only worked out where `a` holds."""
        if a is self.exprs.true or b is self.exprs.false:
            return b
        return a if self._entails(a, b) else self.exprs.operator(HostOp.AND, "bool", a, b)

    def equals(self, a: HostExpr, b: int) -> HostExpr:
        return self.exprs.operator(HostOp.EQUAL, "bool", a, self.expr(b))

    def implies(self, condition: HostExpr, consequence: HostExpr) -> HostExpr:
        if condition is self.exprs.true:
            return consequence
        return self.exprs.choice(condition, consequence, self.exprs.true)

    def ask(self, parameter: Parameter, what: str, member: HostExpr | None = None) -> HostExpr:
        """A port's Shape or Desc, from the context. Of a list, it is one member's."""
        if not parameter.is_output:
            return self.exprs.make(get_input(parameter, what), "auto")
        if all(it.port.kind != "dynamic" for it in self.target.outputs):
            return self.exprs.make(f"context->GetOutput{what}({parameter.index})", "auto")
        form = f"context->GetOutput{what}(OutputIndex(context, {parameter.index}, {{}}))"
        return (
            self.exprs.make(form, "auto", member)
            if member
            else self.exprs.make(form.format(0), "auto")
        )
