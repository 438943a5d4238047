"""Finding the table within a grid: its names and data, apart from all that surrounds them."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from forest_core.arrays import Integers
from forest_core.errors import ForestError
from forest_core.wording import count, quote, quoted
from forestlab.limits import Limits
from forestlab.tables import limits
from forestlab.tables.arrow import Cells, flags, is_filled
from forestlab.tables.delimited import Records
from forestlab.tables.header import Row, TopRows

TOP_ROWS = 120
FOOTER_ROWS = 10
LONGEST_NAME = 200
TOTALS = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|totaal|totale|average|mean|合计|合計|итого):?", re.I
)


@dataclass(frozen=True)
class Layout:
    """Data cells by column. `unnamed` holds the names that were made up."""

    names: list[str]
    unnamed: frozenset[str]
    columns: list[Cells]
    row_numbers: Integers
    header_row: int


def rows_at(records: Records, positions: Integers) -> list[Row]:
    by_column = (column.take(positions).to_pylist() for column in records.columns)
    return [list(row) for row in zip(*by_column, strict=True)]


def find_table(
    records: Records, header_row: int | None, config: Limits, notes: list[str]
) -> Layout:
    n_filled = np.zeros(len(records.lengths), dtype=np.int32)
    for column in records.columns:
        n_filled += is_filled(column)
    rows: Integers = np.flatnonzero(n_filled)
    if not len(rows):
        raise ForestError("The file is empty.", "file")
    limits.check_shape(len(rows), len(records.columns), config, rough=True)
    first, last = records.row_numbers[rows[[0, -1]]]
    if n_blank := last - first + 1 - len(rows):
        notes.append(f"Skipped {count(n_blank, 'empty row')}.")

    header, rows = _split_header(records, rows, header_row, notes)
    headings = [""] * len(records.columns)
    if header is not None:
        headings = rows_at(records, np.array([header]))[0]
        rows = _drop_repeated_headers(records, rows, headings, notes)
    rows = _drop_footer(records, rows, n_filled, notes)
    if not len(rows):
        raise ForestError("The file has column names but no rows of data.", "file")
    headings = _align(records, rows, header, headings, notes)

    kept = [
        (heading, cells)
        for heading, column in zip(headings, records.columns, strict=True)
        if is_filled(cells := _take(column, rows)).any() or heading
    ]
    limits.check_shape(len(rows), len(kept), config)
    names = _name_columns([heading for heading, _ in kept], notes)
    return Layout(
        names=names,
        unnamed=frozenset(name for name, item in zip(names, kept, strict=True) if not item[0]),
        columns=[cells for _, cells in kept],
        row_numbers=records.row_numbers[rows],
        header_row=0 if header is None else int(records.row_numbers[header]),
    )


def _take(column: Cells, rows: Integers) -> Cells:
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    return column.slice(rows[0], len(rows)) if unbroken else column.take(rows)


def _split_header(
    records: Records, rows: Integers, chosen: int | None, notes: list[str]
) -> tuple[int | None, Integers]:
    """The header's position in the grid, and the rows below it."""
    if chosen == 0:
        return None, rows
    if chosen is None:
        top = TopRows(rows_at(records, rows[:TOP_ROWS]))
        found = top.find_header(records.row_numbers[rows[:TOP_ROWS]].tolist())
        n_above = top.count_titles() if found is None else found
    else:
        if chosen not in records.row_numbers[rows].tolist():
            raise ForestError(f"Row {chosen:,} is empty, so it holds no names.", "header_row")
        found = n_above = int(np.searchsorted(records.row_numbers[rows], chosen))
    if n_above:
        title = next(filter(None, rows_at(records, rows[:1])[0]))
        notes.append(f"Skipped {count(n_above, 'row')} above the table, from {quote(title)} on.")
    if found is None:
        notes.append("Found no row of names, so the columns are numbered.")
        return None, rows[n_above:]
    header, below = int(rows[found]), rows[found + 1 :]
    if len(below) > 2 and TopRows(rows_at(records, below[:TOP_ROWS])).starts_with_units():
        units = list(filter(None, rows_at(records, below[:1])[0]))
        number = records.row_numbers[below[0]]
        notes.append(f"Skipped row {number:,}, which holds units or dashes: {quoted(units, 3)}.")
        below = below[1:]
    return header, below


def _drop_repeated_headers(
    records: Records, rows: Integers, headings: Row, notes: list[str]
) -> Integers:
    repeats = rows
    for heading, column in zip(headings, records.columns, strict=True):
        repeats = repeats[flags(pc.equal(column.take(repeats), heading))]
    # A header of numbers can equal a row of data by chance.
    if not len(repeats) or not re.search(r"[^\W\d]", "".join(headings)):
        return rows
    notes.append(f"Skipped {count(len(repeats), 'repeat')} of the row of names.")
    return np.setdiff1d(rows, repeats)


def _drop_footer(
    records: Records, rows: Integers, n_filled: Integers, notes: list[str]
) -> Integers:
    """Totals, and remarks that fill one cell, at the very bottom."""
    usual_fill = np.median(n_filled[rows]) if len(rows) else 0
    for position in rows[:0:-1][:FOOTER_ROWS]:
        row = rows_at(records, np.array([position]))[0]
        at, label = next((at, cell) for at, cell in enumerate(row) if cell)
        alone = n_filled[position] == 1 and usual_fill > (
            1 if records.lengths[position] == 1 else 2
        )
        is_remark = alone and not re.fullmatch(r"[-+\d.,]+", label)
        above = records.columns[at].slice(rows[0], position - rows[0])
        if not (is_remark or TOTALS.fullmatch(label)) or pc.index(above, label).as_py() >= 0:
            break
        number = records.row_numbers[position]
        notes.append(f"Skipped row {number:,} below the table: {quote(label)}.")
        rows = rows[:-1]
    return rows


def _align(
    records: Records, rows: Integers, header: int | None, headings: Row, notes: list[str]
) -> Row:
    """Headings that line up with the data. Cells past the last would shift values, so refuse."""
    lengths = records.lengths[rows]
    width = int(np.bincount(lengths).argmax() if header is None else records.lengths[header])
    if (lengths == width + 1).all() and is_filled(records.columns[width])[rows].any():
        # R writes no heading over its row names.
        headings, width = ["", *headings[:-1]], width + 1
    spills = [rows[is_filled(column)[rows]] for column in records.columns[width:]]
    if spilling := [spill[0] for spill in spills if len(spill)]:
        raise ForestError(
            f"Row {records.row_numbers[min(spilling)]:,} has {records.lengths[min(spilling)]} "
            f"cells, but the table has {count(width, 'column')}. Put quotation marks around any "
            "value that holds the separator, or choose another header row or separator.",
            "file",
        )
    n_named = max((at + 1 for at, heading in enumerate(headings) if heading), default=width)
    if len(short := rows[lengths < n_named]):
        notes.append(
            f"{count(len(short), 'row')} ended early (first: row "
            f"{records.row_numbers[short[0]]:,}), so the last cells count as missing."
        )
    return headings


def _name_columns(headings: Row, notes: list[str]) -> list[str]:
    plain = [
        unicodedata.normalize("NFC", " ".join(heading[:LONGEST_NAME].split())) or f"column {number}"
        for number, heading in enumerate(headings, 1)
    ]
    taken, seen = set(plain), Counter[str]()
    names = []
    for name in plain:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    if renamed := [new for new, old in zip(names, plain, strict=True) if new != old]:
        notes.append(f"Numbered {count(len(renamed), 'repeated name')}: {quoted(renamed)}.")
    return names
