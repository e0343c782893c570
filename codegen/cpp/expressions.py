"""C++ expressions as a graph in which equal expressions are one object."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto


class Unprintable(Exception):
    """C++ inference has no form for something. The message completes "... because"."""


class Precedence(IntEnum):
    """How tightly an expression holds together."""

    CHOICE = 0
    LOGIC = 1
    COMPARISON = 2
    SUM = 3
    PRODUCT = 4
    PREFIX = 5
    CALL = 6


class HostOp(Enum):
    """What an expression does. Code matches on this, and only the printer reads the C++."""

    OPAQUE = auto()  # C++ that nothing needs to recognise
    CONSTANT = auto()  # of `HostExpr.value`
    CALL = auto()  # of `HostExpr.function`
    MEMBER = auto()  # a loop's variable, from 0 up to its argument
    EACH = auto()  # a list: how many members, the MEMBER that counts them, and each of them
    PRESENT = auto()  # whether an optional input is given
    ABSENT = auto()
    CHOICE = auto()
    NOT = auto()
    AND = auto()
    OR = auto()
    NEGATIVE = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    EQUAL = auto()
    NOT_EQUAL = auto()
    LESS = auto()
    LESS_EQUAL = auto()
    GREATER = auto()
    GREATER_EQUAL = auto()


_OPERATORS = {
    HostOp.PRESENT: ("{} != nullptr", Precedence.COMPARISON),
    HostOp.ABSENT: ("{} == nullptr", Precedence.COMPARISON),
    HostOp.CHOICE: ("{} ? {} : {}", Precedence.CHOICE),
    HostOp.NOT: ("!{}", Precedence.PREFIX),
    HostOp.AND: ("{} && {}", Precedence.LOGIC),
    HostOp.OR: ("{} || {}", Precedence.LOGIC),
    HostOp.NEGATIVE: ("-{}", Precedence.PREFIX),
    HostOp.ADD: ("{} + {}", Precedence.SUM),
    HostOp.SUBTRACT: ("{} - {}", Precedence.SUM),
    HostOp.MULTIPLY: ("{} * {}", Precedence.PRODUCT),
    HostOp.DIVIDE: ("static_cast<double>({}) / {}", Precedence.PRODUCT),
    HostOp.EQUAL: ("{} == {}", Precedence.COMPARISON),
    HostOp.NOT_EQUAL: ("{} != {}", Precedence.COMPARISON),
    HostOp.LESS: ("{} < {}", Precedence.COMPARISON),
    HostOp.LESS_EQUAL: ("{} <= {}", Precedence.COMPARISON),
    HostOp.GREATER: ("{} > {}", Precedence.COMPARISON),
    HostOp.GREATER_EQUAL: ("{} >= {}", Precedence.COMPARISON),
}
# What a comparison of a value with itself gives. Printed, it would fail a build with -Werror.
_OF_EQUALS = {
    **dict.fromkeys((HostOp.EQUAL, HostOp.LESS_EQUAL, HostOp.GREATER_EQUAL), True),
    **dict.fromkeys((HostOp.NOT_EQUAL, HostOp.LESS, HostOp.GREATER), False),
}


@dataclass(frozen=True, eq=False, slots=True)
class HostExpr:
    op: HostOp
    form: str  # the C++, with {} for each argument; with no arguments, it is the text itself
    args: tuple["HostExpr", ...]
    type: str  # in C++
    precedence: Precedence
    serial: int  # the order in which expressions were made
    function: str = ""  # of a CALL
    value: object = None  # of a CONSTANT

    def calls(self, function: str) -> bool:
        return self.op is HostOp.CALL and self.function == function


class HostExprs:
    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], HostExpr] = {}
        self.true = self.make("true", "bool", op=HostOp.CONSTANT, value=True)
        self.false = self.make("false", "bool", op=HostOp.CONSTANT, value=False)

    def make(
        self,
        form: str,
        type: str,
        *args: HostExpr,
        op: HostOp = HostOp.OPAQUE,
        precedence: Precedence = Precedence.CALL,
        function: str = "",
        value: object = None,
    ) -> HostExpr:
        expr = HostExpr(op, form, args, type, precedence, len(self._made), function, value)
        return self._made.setdefault((op, form, type, args), expr)

    def operator(self, op: HostOp, type: str, *args: HostExpr) -> HostExpr:
        if op in _OF_EQUALS and args[0] is args[1] and args[0].type in ("bool", "int64_t"):
            return self.true if _OF_EQUALS[op] else self.false
        form, precedence = _OPERATORS[op]
        return self.make(form, type, *args, op=op, precedence=precedence)

    def call(self, function: str, type: str, *args: HostExpr) -> HostExpr:
        form = f"{function}({', '.join(['{}'] * len(args))})"
        return self.make(form, type, *args, op=HostOp.CALL, function=function)

    def listed(self, type: str, members: Sequence[HostExpr]) -> HostExpr:
        if not members:
            return self.make(f"{type}()", type)
        return self.make(f"{type}{{{{{', '.join(['{}'] * len(members))}}}}}", type, *members)

    def each(self, type: str, variable: HostExpr, member: HostExpr) -> HostExpr:
        form = f"Each<{member.type}>({{}}, [&](int64_t {{}}) {{{{ return {{}}; }}}})"
        return self.make(form, type, variable.args[0], variable, member, op=HostOp.EACH)

    def negated(self, condition: HostExpr) -> HostExpr:
        if condition.op is HostOp.PRESENT:
            return self.operator(HostOp.ABSENT, "bool", *condition.args)
        return self.operator(HostOp.NOT, "bool", condition)

    def choice(self, condition: HostExpr, a: HostExpr, b: HostExpr) -> HostExpr:
        if a is b:
            return a
        if self.true in (a, b) and a.type == b.type:
            test, other = (condition, b) if a is self.true else (self.negated(condition), a)
            if other is self.false:
                return test
            return self.operator(HostOp.OR, "bool", test, other)
        if a.type != b.type and not {a.type, b.type} <= {"bool", "int64_t", "double"}:
            raise Unprintable("the branches of a condition are of different kinds")
        type = max(a.type, b.type, key=lambda name: (name == "double", name == "int64_t"))
        return self.operator(HostOp.CHOICE, type, condition, a, b)
