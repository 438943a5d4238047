"""Which rows and columns of a grid make the table, by the user's choices or else by guesses."""

import re
from collections import Counter

import numpy as np

from forest_core.arrays import Integers
from forest_core.errors import ForestError
from forest_core.wording import count, quote, quoted
from forestlab.tables.choices import Choices
from forestlab.tables.grid import CellGrid, Row
from forestlab.tables.header import TopRows


def split_header(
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


def name_columns(grid: CellGrid, rows: Integers, headings: Row, notes: list[str]) -> dict[int, str]:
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


def check_lengths(grid: CellGrid, header: int | None, rows: Integers, notes: list[str]) -> None:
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
