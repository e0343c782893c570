"""C++ expressions as a graph in which equal expressions are one object."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum


class Unprintable(Exception):
    """C++ inference has no form for something. The message reads on from "because"."""


class Binding(IntEnum):
    """How tightly an expression holds together."""

    CHOICE = 0
    LOGIC = 1
    COMPARISON = 2
    SUM = 3
    PRODUCT = 4
    PREFIX = 5
    CALL = 6


@dataclass(frozen=True, eq=False, slots=True)
class Term:
    form: str  # with {} for each argument; with no arguments, it is the text itself
    args: tuple["Term", ...]
    type: str  # in C++
    binding: Binding
    serial: int  # the order in which terms were made


class Terms:
    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], Term] = {}
        self.true, self.false = self.make("true", "bool"), self.make("false", "bool")

    def make(self, form: str, type: str, *args: Term, binding: Binding = Binding.CALL) -> Term:
        return self._made.setdefault(
            (form, type, args), Term(form, args, type, binding, len(self._made))
        )

    def call(self, function: str, type: str, *args: Term) -> Term:
        return self.make(f"{function}({', '.join(['{}'] * len(args))})", type, *args)

    def listed(self, type: str, members: Sequence[Term]) -> Term:
        if not members:
            return self.make(f"{type}()", type)
        return self.make(f"{type}{{{{{', '.join(['{}'] * len(members))}}}}}", type, *members)

    def negated(self, condition: Term) -> Term:
        if condition.form == "{} != nullptr":
            return self.make("{} == nullptr", "bool", *condition.args, binding=Binding.COMPARISON)
        return self.make("!{}", "bool", condition, binding=Binding.PREFIX)

    def choice(self, condition: Term, a: Term, b: Term) -> Term:
        if a is b:
            return a
        if self.true in (a, b) and a.type == b.type:
            test, other = (condition, b) if a is self.true else (self.negated(condition), a)
            if other is self.false:
                return test
            return self.make("{} || {}", "bool", test, other, binding=Binding.LOGIC)
        if a.type != b.type and not {a.type, b.type} <= {"bool", "int64_t", "double"}:
            raise Unprintable("the branches of a condition are of different kinds")
        type = max(a.type, b.type, key=lambda name: (name == "double", name == "int64_t"))
        return self.make("{} ? {} : {}", type, condition, a, b, binding=Binding.CHOICE)
