"""A file as named, typed columns. Nothing here depends on a target."""

import operator
from dataclasses import dataclass

import numpy as np

from forest_core.arrays import Integers
from forest_core.errors import ForestError
from forest_core.threads import report_progress
from forest_core.wording import count, quote, quoted
from forestlab.limits import Limits
from forestlab.tables.choices import Choices, ColumnKind
from forestlab.tables.column import Column
from forestlab.tables.column_reader import ColumnReader
from forestlab.tables.footer import Body
from forestlab.tables.formats import Isolate, read_grid
from forestlab.tables.grid import CellGrid, Row, check_shape
from forestlab.tables.layout import check_lengths, name_columns, split_header


@dataclass(frozen=True)
class Table:
    """`header` and `rows` are positions in the grid. `headings` has "" where the file has none."""

    grid: CellGrid
    header: int | None
    rows: Integers
    headings: Row
    columns: list[Column]
    reader: ColumnReader
    notes: list[str]

    def column(self, name: str, field: str) -> Column:
        return self.columns[_locate([column.name for column in self.columns], name, field)]


def read_table(
    data: bytes,
    choices: Choices,
    limits: Limits,
    isolate: Isolate = operator.call,
) -> Table:
    notes: list[str] = []
    grid = read_grid(data, choices, limits, isolate, notes)
    header, headings, rows = split_header(grid, choices, notes)
    names = name_columns(grid, rows, headings, notes)
    check_shape(len(rows), len(names), limits, rough=True)

    def read_columns(reader: ColumnReader) -> list[Column]:
        columns = []
        for position, name in names.items():
            report_progress(position / len(headings))
            declared: ColumnKind | None = "category" if position in grid.categories else None
            columns.append(reader.read(name, position, declared))
        return columns

    reader = ColumnReader(grid, rows, choices)
    columns = read_columns(reader)
    if len(summaries := _find_summaries(Body(grid, rows, columns), choices)):
        label = next(filter(None, grid.cells[summaries[0]].tolist()))
        where = f"from row {grid.row_numbers[summaries[0]]:,} on ({quote(label)})"
        notes.append(f"Skipped {count(len(summaries), 'row')} of totals or remarks, {where}.")
        rows = np.setdiff1d(rows, summaries)
        names, reader = name_columns(grid, rows, headings, []), ColumnReader(grid, rows, choices)
        columns = read_columns(reader)
    check_lengths(grid, header, rows, notes)
    check_shape(len(rows), len(columns), limits)
    for at, kind in _chosen_kinds(list(names.values()), choices).items():
        columns[at] = reader.read(columns[at].name, columns[at].position, kind)
    if reader.decimal == "comma" and not choices.decimal:
        notes.append("Read commas in numbers as decimal marks.")
    return Table(grid, header, rows, headings, columns, reader, notes)


def _find_summaries(body: Body, choices: Choices) -> Integers:
    subtotals = body.subtotals()
    end = len(body.rows) if choices.last_row else body.footer_start()
    return body.rows[sorted({*subtotals, *range(end, len(body.rows))})]


def _locate(names: list[str], wanted: str, field: str) -> int:
    """By exact name, by name in any case, or by number from 1."""
    numbers = [str(number) for number in range(1, len(names) + 1)]
    folded = wanted.strip().casefold()
    for keys, key in ((names, wanted), ([*map(str.casefold, names)], folded), (numbers, folded)):
        if keys.count(key) == 1:
            return keys.index(key)
    message = f"There is no column {quote(wanted)}. The columns are {quoted(names, 20)}."
    raise ForestError(message, field)


def _chosen_kinds(names: list[str], choices: Choices) -> dict[int, ColumnKind]:
    numbers = {_locate(names, name, "number_columns") for name in choices.number_columns}
    categories = {_locate(names, name, "category_columns") for name in choices.category_columns}
    if both := numbers & categories:
        message = f"{quote(names[min(both)])} cannot be both numbers and categories."
        raise ForestError(message, "category_columns")
    return {at: "number" if at in numbers else "category" for at in numbers | categories}
