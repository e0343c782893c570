"""C++ expressions as a graph in which equal expressions are one object."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum


class Unprintable(Exception):
    """C++ inference has no form for something. The message reads on from "because"."""


class Precedence(IntEnum):
    """How tightly an expression holds together."""

    CHOICE = 0
    LOGIC = 1
    COMPARISON = 2
    SUM = 3
    PRODUCT = 4
    PREFIX = 5
    CALL = 6


@dataclass(frozen=True, eq=False, slots=True)
class HostExpr:
    form: str  # with {} for each argument; with no arguments, it is the text itself
    args: tuple["HostExpr", ...]
    type: str  # in C++
    precedence: Precedence
    serial: int  # the order in which terms were made


class HostExprs:
    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], HostExpr] = {}
        self.true, self.false = self.make("true", "bool"), self.make("false", "bool")

    def make(
        self, form: str, type: str, *args: HostExpr, precedence: Precedence = Precedence.CALL
    ) -> HostExpr:
        return self._made.setdefault(
            (form, type, args), HostExpr(form, args, type, precedence, len(self._made))
        )

    def call(self, function: str, type: str, *args: HostExpr) -> HostExpr:
        return self.make(f"{function}({', '.join(['{}'] * len(args))})", type, *args)

    def listed(self, type: str, members: Sequence[HostExpr]) -> HostExpr:
        if not members:
            return self.make(f"{type}()", type)
        return self.make(f"{type}{{{{{', '.join(['{}'] * len(members))}}}}}", type, *members)

    def negated(self, condition: HostExpr) -> HostExpr:
        if condition.form == "{} != nullptr":
            return self.make(
                "{} == nullptr", "bool", *condition.args, precedence=Precedence.COMPARISON
            )
        return self.make("!{}", "bool", condition, precedence=Precedence.PREFIX)

    def choice(self, condition: HostExpr, a: HostExpr, b: HostExpr) -> HostExpr:
        if a is b:
            return a
        if self.true in (a, b) and a.type == b.type:
            test, other = (condition, b) if a is self.true else (self.negated(condition), a)
            if other is self.false:
                return test
            return self.make("{} || {}", "bool", test, other, precedence=Precedence.LOGIC)
        if a.type != b.type and not {a.type, b.type} <= {"bool", "int64_t", "double"}:
            raise Unprintable("the branches of a condition are of different kinds")
        type = max(a.type, b.type, key=lambda name: (name == "double", name == "int64_t"))
        return self.make("{} ? {} : {}", type, condition, a, b, precedence=Precedence.CHOICE)
