"""Whether one of the tiling function's conditions follows from another, by their truth tables."""

from collections.abc import Hashable
from functools import cache

from opsmith.codegen.cpp.expressions import HostExpr, HostOp

_MOST_TESTS = 14  # a table has a bit for each of their outcomes
_CONNECTIVES = (HostOp.NOT, HostOp.AND, HostOp.OR, HostOp.CHOICE)


def entails(a: HostExpr, b: HostExpr) -> bool:
    """Whether `b` surely holds wherever `a` does."""
    tests = _tests(a, b)
    if len(tests) > _MOST_TESTS:
        return False
    every = (1 << (1 << len(tests))) - 1

    @cache
    def table(expr: HostExpr) -> int:
        if expr.op is HostOp.CONSTANT:
            return every if expr.value else 0
        if not _is_connective(expr):
            holds = every // ((1 << (1 << tests[_test(expr)])) + 1)  # in every other run of bits
            return every ^ holds if expr.op is HostOp.ABSENT else holds
        first, *rest = map(table, expr.args)
        match expr.op:
            case HostOp.NOT:
                return every ^ first
            case HostOp.AND:
                return first & rest[0]
            case HostOp.OR:
                return first | rest[0]
        return first & rest[0] | ~first & rest[1]

    return table(a) & ~table(b) == 0


def _tests(*roots: HostExpr) -> dict[Hashable, int]:
    """Numbers the simple conditions that the roots are made of."""
    found: dict[Hashable, int] = {}
    seen, pending = set[HostExpr](), list(roots)
    while pending:
        if (expr := pending.pop()) in seen or expr.op is HostOp.CONSTANT:
            continue
        seen.add(expr)
        if _is_connective(expr):
            pending += expr.args
        else:
            found.setdefault(_test(expr), len(found))
    return found


def _is_connective(expr: HostExpr) -> bool:
    return expr.op in _CONNECTIVES and expr.type == "bool"


def _test(expr: HostExpr) -> Hashable:
    return expr.args if expr.op in (HostOp.PRESENT, HostOp.ABSENT) else expr
