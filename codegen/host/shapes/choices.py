"""A choice between two shapes, moved inward to where they differ.

Otherwise each optional input would double the text of a shape formula.
"""

from functools import cache

from opsmith.codegen.cpp.expressions import HostExpr, HostOp
from opsmith.codegen.host.shapes.plain import DIMS, DIMS_LIST
from opsmith.codegen.host.shapes.translate import HostExprBuilder


def inner_choice(builder: HostExprBuilder, test: HostExpr, a: HostExpr, b: HostExpr) -> HostExpr:
    """`test ? F(p, s) : F(q, s)` becomes `F(test ? p : q, s)`."""
    exprs, names = builder.exprs, builder.names

    @cache
    def parts(expr: HostExpr) -> frozenset[HostExpr]:
        return frozenset([expr]).union(*map(parts, expr.args))

    @cache
    def either(a: HostExpr, b: HostExpr) -> HostExpr:
        if not _differ_in_shapes_only(a, b) or a in parts(b) or b in parts(a):
            return exprs.choice(test, a, b)
        args = map(either, a.args, b.args)
        merged = exprs.make(
            a.form, a.type, *args, op=a.op, precedence=a.precedence, function=a.function
        )
        if a in names and names[a] == names.get(b):
            names.setdefault(merged, names[a])
        return merged

    return either(a, b)


def _differ_in_shapes_only(a: HostExpr, b: HostExpr) -> bool:
    if a.op not in (HostOp.CALL, HostOp.CHOICE) or (a.op, a.form, a.type) != (b.op, b.form, b.type):
        return False
    pairs = zip(a.args, b.args, strict=True)
    return all(p is q or p.type == q.type in (DIMS, DIMS_LIST) for p, q in pairs)
