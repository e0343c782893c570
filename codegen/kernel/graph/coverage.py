"""Which shapes broadcast to which others, in every call that a row takes."""

from collections.abc import Iterable, Iterator

from opsmith.codegen.cpp.expressions import HostExpr, HostOp
from opsmith.codegen.kernel.graph.host import TilingExprBuilder
from opsmith.registry.compute import Node, Value


class Coverage:
    def __init__(self, host: TilingExprBuilder) -> None:
        self._host = host
        self._wider: dict[HostExpr, set[HostExpr]] = {}
        self._found: dict[tuple[HostExpr, HostExpr], bool] = {}

    def assume(self, conditions: Iterable[Value]) -> None:
        """Learns from lines of `require:` such as `gamma.shape == x.shape[-1:]`."""
        host = self._host
        kinds = {it.port.name: it.port.kind for it in host.target.inputs}
        for narrow, wide in (pair for it in conditions for pair in _required(it)):
            if kinds[wide] == "required" and kinds[narrow] != "dynamic":
                self._wider.setdefault(host.input_shape(narrow), set()).add(host.input_shape(wide))
        for between, beyond in self._wider.items():
            for wider in self._wider.values():
                wider.update(beyond if between in wider else ())

    def covers(self, shape: HostExpr, other: HostExpr) -> bool:
        """Whether `other` broadcasts to `shape`."""
        if (shape, other) not in self._found:
            self._found[shape, other] = self._covers(shape, other)
        return self._found[shape, other]

    def _covers(self, shape: HostExpr, other: HostExpr) -> bool:
        if other is shape or other is self._host.expr(()) or shape in self._wider.get(other, ()):
            return True
        if other.calls("Broadcast"):
            return all(self.covers(shape, part) for part in other.args)
        if shape.calls("Broadcast") and any(self.covers(part, other) for part in shape.args):
            return True
        if other.calls("Reduce") and other.args[2] is self._host.exprs.true:
            return self.covers(shape, other.args[0])
        if shape.op is other.op is HostOp.CHOICE and shape.args[0] is other.args[0]:
            return all(map(self.covers, shape.args[1:], other.args[1:]))
        if shape.op is HostOp.CHOICE:
            return all(self.covers(side, other) for side in shape.args[1:])
        return other.op is HostOp.CHOICE and all(self.covers(shape, it) for it in other.args[1:])


def _required(condition: Value) -> Iterator[tuple[str, str]]:
    """Pairs of inputs, of which the first must have the last axes of the second."""
    if _is(condition, "logical_and"):
        for side in condition.args:
            yield from _required(side)
    elif _is(condition, "equal"):
        for a, b in (condition.args, condition.args[::-1]):
            if (narrow := _shaped_input(a)) and (wide := _shaped_input(_whole_of_tail(b))):
                yield narrow, wide


def _is(value: Value, op: str) -> bool:
    return isinstance(value, Node) and value.op == op


def _shaped_input(value: Value) -> str:
    return value.args[0].args[0] if _is(value, "shape") and _is(value.args[0], "input") else ""


def _whole_of_tail(value: Value) -> Value:
    """`x.shape`, for `x.shape[-2:]`."""
    if _is(value, "span") and value.args[2:] == (None, None):
        return value.args[0]
    return value
