"""The rows of a TTK case file, by header, however a spreadsheet saved it."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opsmith.registry.common import limits
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.text import lookalike_hint, read_text
from opsmith.simulator.testing.cells import read_cell

_OLD_COLUMNS = {
    "stc_inputs": "input_shapes",
    "stc_input_dtypes": "input_dtypes",
    "stc_input_formats": "input_formats",
    "stc_ori_inputs": "input_ori_shapes",
    "stc_input_ori_formats": "input_ori_formats",
    "stc_outputs": "output_shapes",
    "stc_ori_outputs": "output_ori_shapes",
    "other_runtime_params": "attributes",
    "other_compilation_params": "compile_attributes",
}
_NEEDED = ("input_shapes", "input_dtypes")
_LINES_ABOVE_HEADER = 20


@dataclass(frozen=True)
class TtkRow:
    source: str  # file:line
    cells: dict[str, str]
    defect: str = ""

    def text(self, column: str) -> str:
        return self.cells.get(column, "").strip()

    def value(self, column: str) -> Any:
        try:
            return read_cell(self.text(column))
        except InputError as error:
            raise InputError(f"{column}: {error}") from None


def read_rows(path: Path) -> list[TtkRow]:
    lines = read_text(path, limits.CASE_FILE_BYTES).split("\n")
    start, delimiter, header = _header(path, lines)
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    return list(_rows(path, lines, start, delimiter, header))


def _column(cell: str) -> str:
    name = "_".join(cell.strip().strip('"').lower().replace("-", " ").split())
    return _OLD_COLUMNS.get(name, name)


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    top = lines[:_LINES_ABOVE_HEADER]
    for number, line in enumerate(top, 1):
        for delimiter in ",;\t|":
            header = [_column(cell) for cell in line.split(delimiter)]
            if all(column in header for column in _NEEDED):
                twice = next((it for it in header if it and header.count(it) > 1), None)
                if twice:
                    raise InputError(
                        f"{path}:{number}: the column {twice} is there twice; keep one"
                    )
                return number, delimiter, header
    if any("api_name" in line for line in top):
        raise InputError(f"{path}:1: this file tests the aclnn layer; give a TTK kernel file")
    hint = lookalike_hint(top[0]) or "; give a TTK kernel case file"
    raise InputError(f"{path}:1: no header names {' and '.join(_NEEDED)}{hint}")


def _rows(
    path: Path, lines: list[str], start: int, delimiter: str, header: list[str]
) -> Iterator[TtkRow]:
    body = io.StringIO("\n".join(lines[start:]))
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True)
    while True:
        source = f"{path}:{start + reader.line_num + 1}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise InputError(f"{source}: not valid csv ({error}); check the quotes") from None
        is_blank = not any(cell.strip() for cell in cells)
        if is_blank or cells[0].lstrip().startswith("#") or [*map(_column, cells)] == header:
            continue
        defect = ""
        # A last column of remarks often holds commas that nobody quoted.
        if header[-1] != "remark" and any(cell.strip() for cell in cells[len(header) :]):
            defect = f"{len(cells)} cells under {len(header)} columns; quote cells that hold commas"
        yield TtkRow(source, dict(zip(header, cells, strict=False)), defect)
