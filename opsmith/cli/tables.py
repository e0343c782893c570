"""Plain text tables, which read the same in a terminal, a pipe and a log."""

from collections.abc import Sequence


def table(rows: Sequence[Sequence[object]], gap: int = 2) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) + gap for column in zip(*cells, strict=True)]
    return "\n".join("".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
