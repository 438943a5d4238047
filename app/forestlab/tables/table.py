"""A file as named, typed columns. Nothing here depends on a target."""

import operator
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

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
from forestlab.tables.grid import CellGrid, Row, check_shape
from forestlab.tables.header import TopRows
from forestlab.tables.text import read_text
from forestlab.tables.workbook import is_workbook, read_workbook

OTHER_FORMATS = {
    "JSON": rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[',
    "a web page or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)",
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a compressed archive": rb"\x1f\x8b",
    "Parquet": rb"PAR1\x15",
}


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
    isolate: Callable[[Callable[[], CellGrid]], CellGrid] = operator.call,
) -> Table:
    """The contents decide the format, never the file's name."""
    notes: list[str] = []
    grid = _read_grid(data, choices, limits, isolate, notes)
    header, headings, rows = _split_header(grid, choices, notes)
    names = _name_columns(grid, rows, headings, notes)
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
        names, reader = _name_columns(grid, rows, headings, []), ColumnReader(grid, rows, choices)
        columns = read_columns(reader)
    _check_lengths(grid, header, rows, notes)
    check_shape(len(rows), len(columns), limits)
    for at, kind in _chosen_kinds(list(names.values()), choices).items():
        columns[at] = reader.read(columns[at].name, columns[at].position, kind)
    if reader.decimal == "comma" and not choices.decimal:
        notes.append("Read commas in numbers as decimal marks.")
    return Table(grid, header, rows, headings, columns, reader, notes)


def _read_grid(
    data: bytes,
    choices: Choices,
    limits: Limits,
    isolate: Callable[[Callable[[], CellGrid]], CellGrid],
    notes: list[str],
) -> CellGrid:
    for description, pattern in OTHER_FORMATS.items():
        if re.match(pattern, data[:200]):
            message = f"This looks like {description}. Upload CSV, TSV, xlsx or ARFF."
            raise ForestError(message, "file")
    for field in ("separator", "encoding") if is_workbook(data) else ("sheet",):
        if getattr(choices, field):
            raise ForestError(f"A file of this kind has no {field} to choose.", field)
    if is_workbook(data):
        grid = isolate(partial(read_workbook, data, choices.sheet, limits))
        if others := [name for name in grid.sheets if name != grid.sheet]:
            notes.append(f"Read the sheet {quote(grid.sheet or '')}, and not {quoted(others)}.")
        return grid
    grid = read_text(data, choices, limits)
    if not choices.encoding and grid.encoding != "utf_8":
        name = "UTF-16" if grid.encoding == "utf_16" else "Windows-1252"
        notes.append(f"Read the text as {name}. If letters look wrong, choose the encoding.")
    if grid.separator not in ("comma", None):
        notes.append(f"Cells are separated by {grid.separator}s.")
    return grid


def _split_header(
    grid: CellGrid, choices: Choices, notes: list[str]
) -> tuple[int | None, Row, Integers]:
    """The position of the row of names, the names, and the positions of the rows below them."""
    top, numbers = TopRows(grid), grid.row_numbers
    header, first = top.find_header() if choices.header_row is None else (None, 0)
    if choices.header_row:
        if choices.header_row not in numbers.tolist():
            raise ForestError(
                f"Row {choices.header_row:,} is empty, so it holds no names.", "header_row"
            )
        header = int((numbers < choices.header_row).sum())
    if header is not None:
        first = top.first_data_row(header)
    if choices.first_row:
        first = int((numbers < min(choices.first_row, 2**30)).sum())
        if header is not None and header >= first:
            if choices.header_row:
                raise ForestError("The first row of data must be below the names.", "first_row")
            header = None
    rows = np.arange(first, (numbers <= min(choices.last_row or 2**30, 2**30)).sum())
    if n_above := first if header is None else header:
        title = next(filter(None, top.rows[0]))
        notes.append(f"Skipped {count(n_above, 'row')} above the table, from {quote(title)} on.")
    if header is None:
        notes.append("Found no row of names, so the columns are numbered.")
    else:
        if first > header + 1:
            below = quoted(list(filter(None, grid.cells[header + 1].tolist())), 3)
            notes.append(
                f"Took {count(first - header - 1, 'more row')} as header, such as units: {below}."
            )
        repeats = [
            row
            for row in rows[grid.cells[rows, 0] == grid.cells[header, 0]]
            if (grid.cells[row] == grid.cells[header]).all()
        ]
        # A header of numbers can equal a row of data by chance.
        if repeats and re.search(r"[^\W\d]", "".join(grid.cells[header].tolist())):
            notes.append(f"Skipped {count(len(repeats), 'repeat')} of the row of names.")
            rows = np.setdiff1d(rows, repeats)
    if not len(rows):
        raise ForestError("The file has no rows of data below its column names.", "file")
    return header, [""] * grid.cells.shape[1] if header is None else top.names(header, first), rows


def _find_summaries(body: Body, choices: Choices) -> Integers:
    subtotals = body.subtotals()
    end = len(body.rows) if choices.last_row else body.footer_start()
    return body.rows[sorted({*subtotals, *range(end, len(body.rows))})]


def _name_columns(
    grid: CellGrid, rows: Integers, headings: Row, notes: list[str]
) -> dict[int, str]:
    """By position, for the columns that hold anything."""
    kept = [
        at for at, heading in enumerate(headings) if heading or (grid.cells[rows, at] != "").any()
    ]
    plain = [headings[at] or f"column {number}" for number, at in enumerate(kept, 1)]
    names, taken, seen = {}, set(plain), Counter[str]()
    for at, name in zip(kept, plain, strict=True):
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        names[at] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    if renamed := [name for name in names.values() if name not in taken]:
        notes.append(f"Numbered {count(len(renamed), 'repeated name')}: {quoted(renamed)}.")
    return names


def _check_lengths(grid: CellGrid, header: int | None, rows: Integers, notes: list[str]) -> None:
    """A cell past the last column means that values have shifted, so it is refused."""
    lengths = grid.lengths[rows]
    width = int(np.bincount(lengths).argmax())
    is_one_off = header is not None and grid.lengths[header] == width - 1 == lengths.min() - 1
    if header is not None and not is_one_off:  # as is R's header, which has no name for the index
        width = int(grid.lengths[header])
    if len(spilling := rows[(grid.cells[:, width:][rows] != "").any(axis=1)]):
        raise ForestError(
            f"Row {grid.row_numbers[spilling[0]]:,} has {grid.lengths[spilling[0]]} cells, but the "
            f"table has {count(width, 'column')}. Put quotation marks around any value that holds "
            "the separator, or choose another header row or separator.",
            "file",
        )
    if len(short := rows[lengths < min(width, lengths.max())]):
        notes.append(
            f"{count(len(short), 'row')} ended early (first: row "
            f"{grid.row_numbers[short[0]]:,}), so the last cells count as missing."
        )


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
