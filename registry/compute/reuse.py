"""What the rows of one operator share, so that a line is evaluated once for the values it reads.

Checking and generating specialise every row for every set of optional inputs, and most lines
read few of the things that differ.
"""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

from opsmith.registry.compute.builder import Builder
from opsmith.registry.compute.interpreter import Failed, Interpreter
from opsmith.registry.compute.ir import Node
from opsmith.registry.compute.syntax import Expr
from opsmith.registry.compute.values import identity

_Result = TypeVar("_Result")
_OF_SLOT = ("dtype", "format", "origin_format")


class Reuse:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.made: dict[Node, Expr] = {}
        # By id, since an expression is slow to hash. Holding it keeps the id from being reused.
        self._reads: dict[int, tuple[Expr, list[tuple[str, str]]]] = {}
        self._results: dict[Hashable, Any] = {}

    def result(self, line: Expr, state: Interpreter, evaluate: Callable[[], _Result]) -> _Result:
        if id(line) not in self._reads:
            self._reads[id(line)] = line, list(dict.fromkeys(_reads(line)))
        key = id(line), *(_current(state, *read) for read in self._reads[id(line)][1])
        if key not in self._results:
            self._results[key] = evaluate()
        found: _Result = self._results[key]
        return found


def _reads(expr: Expr) -> Iterator[tuple[str, str]]:
    """Each name, with "name" for its value or else the property that is read."""
    if expr.op == "name":
        yield expr.value, expr.op
    elif expr.op in _OF_SLOT and expr.args[0].op == "name":
        yield expr.args[0].value, expr.op
    else:
        for arg in expr.args:
            yield from _reads(arg)


def _current(state: Interpreter, name: str, part: str) -> Hashable:
    if part != "name" and name in state.slots:
        return state.slots[name].dtype if part == "dtype" else state.slots[name].format
    value = state.names.get(name, ...)
    found: Hashable = (Failed, id(value)) if isinstance(value, Failed) else identity(value)
    return found
