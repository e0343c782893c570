"""Saying which rows are not lowered, and why."""

from collections import Counter
from collections.abc import Iterator, Sequence

from opsmith.codegen.kernel.result import Blocker, StubbedSignature

_REASONS_AT_ONE_PLACE = 5  # a Cast can lack a hundred conversions


def blocker_lines(stubbed: Sequence[StubbedSignature]) -> Iterator[str]:
    """A line for each blocker, in the order of `compute:`, with its rows unless it has them all."""
    rows: dict[Blocker, list[StubbedSignature]] = {}
    for row in stubbed:
        for blocker in row.blockers:
            rows.setdefault(blocker, []).append(row)
    ordered = sorted(rows, key=lambda it: (_position(it), -len(rows[it])))
    reasons, shown = Counter(map(_position, ordered)), Counter[tuple[int, int]]()
    for blocker in ordered:
        position, place = _position(blocker), f"{blocker.location}: " if blocker.location else ""
        shown[position] += 1
        if shown[position] <= _REASONS_AT_ONE_PLACE:
            has_all = len(rows[blocker]) == len(stubbed) > 1
            yield f"{place}{blocker.reason}{'' if has_all else _examples(rows[blocker])}"
        elif shown[position] == reasons[position]:
            yield f"{place}and {reasons[position] - _REASONS_AT_ONE_PLACE} other reasons"


def _position(blocker: Blocker) -> tuple[int, int]:
    return (blocker.location.line, blocker.location.column) if blocker.location else (0, 0)


def _examples(rows: Sequence[StubbedSignature]) -> str:
    more = f" and {len(rows) - 1} more" if len(rows) > 1 else ""
    return f", for ({', '.join(map(str, rows[0].signature))}) on {rows[0].chip}{more}"
