"""How each output's dtype follows from a call. As in the simulator, the first matching row wins."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from opsmith.codegen.target import Attribute, Parameter, Target
from opsmith.registry.datatypes.dtypes import DType

_Row: TypeAlias = dict[int, DType]  # by position in target.parameters


class Table(NamedTuple):
    keys: tuple[Parameter, ...]
    rows: tuple[tuple[DType, ...], ...]  # the keys' dtypes, then the output's


class DTypeRule(NamedTuple):
    output: Parameter
    selector: Attribute | None  # the attribute that is `of` this output
    # What holds where no attribute decides: a fixed dtype, another port's, or a table.
    otherwise: DType | Parameter | Table
    is_ambiguous: bool  # rows differ in this output alone, and nothing says which is meant


def dtype_rules(target: Target) -> list[DTypeRule] | None:
    """Each rule after those that it reads; None if some output is in no row."""
    ports = target.parameters
    rows = _rows(target)
    selectors = {name: a for a in reversed(target.attrs) for name in a.attr.of}
    known = list(range(len(target.inputs)))
    rules = []
    for output in sorted(target.outputs, key=lambda p: p.port.name not in selectors):
        place = len(target.inputs) + output.index
        own = [row for row in rows if place in row]
        if not own:
            return None
        keys = [key for key in known if all(key in row for row in own)]
        first: dict[tuple[DType, ...], _Row] = {}
        for row in own:
            first.setdefault(_key(row, keys), row)
        selector = selectors.get(output.port.name)
        is_ambiguous = selector is None and not _decides(own, keys, place)
        otherwise = _simplest(ports, list(first.values()), keys, place)
        rules.append(DTypeRule(output, selector, otherwise, is_ambiguous))
        if selector:
            known.append(place)
    return rules


def _rows(target: Target) -> list[_Row]:
    rows = []
    for chip in sorted(target.tables, key=lambda chip: -len(chip.rows)):
        columns = [(at, target.column(chip, port)) for at, port in enumerate(target.parameters)]
        rows += [{at: row[c].dtype for at, c in columns if c is not None} for row in chip.rows]
    return rows


def _key(row: _Row, keys: Sequence[int]) -> tuple[DType, ...]:
    return tuple(row[key] for key in keys)


def _decides(rows: list[_Row], keys: Sequence[int], place: int) -> bool:
    return len({_key(row, keys) for row in rows}) == len({_key(r, [*keys, place]) for r in rows})


def _simplest(
    ports: Sequence[Parameter], rows: list[_Row], keys: list[int], place: int
) -> DType | Parameter | Table:
    certain = [key for key in keys if ports[key].is_output or ports[key].port.kind != "optional"]
    copied = [key for key in certain if all(row[key] is row[place] for row in rows)]
    if copied:
        return ports[copied[0]]
    if _decides(rows, [], place):
        return rows[0][place]
    if _decides(rows, certain, place):
        keys = certain
        for key in reversed(certain):
            if _decides(rows, fewer := [other for other in keys if other != key], place):
                keys = fewer
    table = dict.fromkeys(_key(row, [*keys, place]) for row in rows)
    return Table(tuple(ports[key] for key in keys), tuple(table))
