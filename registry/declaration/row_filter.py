"""The `where:` condition of a signature block."""

import ast
from collections.abc import Callable, Mapping, Sequence

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.text import lookalike_hint
from opsmith.registry.datatypes.dtypes import DTYPES, find_dtype
from opsmith.registry.datatypes.formats import FORMATS, find_format
from opsmith.registry.declaration.validation import unknown_word
from opsmith.registry.model.definition import Signature

Predicate = Callable[[Signature], bool]
# Every operand is a set of dtypes or of formats, so one rule covers ==, !=, in and not in.
_Operand = Callable[[Signature], frozenset[object]]

_GRAMMAR = "compare ports, dtypes, sets or x.format with ==, != and in; join with and, or, not"


def row_filter(
    text: str, ports: Mapping[str, int], sets: Mapping[str, Sequence[object]]
) -> Predicate:
    """Compile a condition, given each port's place in a signature. Python never evaluates it."""
    if len(text) > limits.WHERE_CHARACTERS:
        raise InputError(
            f"longer than the limit of {limits.WHERE_CHARACTERS} characters; split the block"
        )
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise InputError(
            f"cannot read this condition{lookalike_hint(text) or '; ' + _GRAMMAR}"
        ) from None

    def condition(node: ast.expr) -> Predicate:
        match node:
            case ast.BoolOp(op, values):
                parts, join = [*map(condition, values)], all if isinstance(op, ast.And) else any
                return lambda signature: join(part(signature) for part in parts)
            case ast.UnaryOp(ast.Not(), value):
                inner = condition(value)
                return lambda signature: not inner(signature)
            case ast.Compare(first, ops, rest):
                links = [*map(comparison, [first, *rest], ops, rest)]
                return lambda signature: all(link(signature) for link in links)
        raise InputError(f"this is not a condition; {_GRAMMAR}")

    def comparison(left: ast.expr, op: ast.cmpop, right: ast.expr) -> Predicate:
        if not isinstance(op, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            raise InputError(f"dtypes have no order; {_GRAMMAR}")
        one, other, wanted = operand(left), operand(right), isinstance(op, ast.Eq | ast.In)
        return lambda signature: (one(signature) <= other(signature)) == wanted

    def operand(node: ast.expr) -> _Operand:
        match node:
            case ast.Name(name) | ast.Attribute(ast.Name(name), "dtype") if name in ports:
                return lambda signature: frozenset({signature[ports[name]].dtype})
            case ast.Attribute(ast.Name(name), "format") if name in ports:
                return lambda signature: frozenset({signature[ports[name]].format})
            case ast.Name(word) | ast.Constant(str(word)):
                value = find_dtype(word) or find_format(word)
                if value is None and word not in sets:
                    choices = [*ports, *sets, *DTYPES, *FORMATS]
                    raise InputError(unknown_word("name", word, choices))
                values = frozenset(sets.get(word, [value]))
                return lambda signature: values
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                members = [*map(operand, items)]
                return lambda signature: frozenset().union(
                    *(member(signature) for member in members)
                )
        raise InputError(f"cannot compare this; {_GRAMMAR}")

    return condition(tree.body)
