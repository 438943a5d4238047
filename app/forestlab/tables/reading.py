"""A file as typed columns. Nothing here depends on a target."""

import re
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from forest_core.errors import ForestError
from forest_core.threads import report_progress
from forest_core.wording import count, quote, quoted
from forestlab.limits import Limits
from forestlab.tables.arrow import release_memory
from forestlab.tables.choices import Choices, ColumnKind, DecimalMark
from forestlab.tables.columns import Column, ColumnReader
from forestlab.tables.grid import Grid, read_grid
from forestlab.tables.layout import Layout, find_table
from forestlab.tables.numerals import evident_decimal

SAMPLED_CELLS = 5000


@dataclass(frozen=True)
class Table:
    grid: Grid
    layout: Layout
    reader: ColumnReader
    columns: list[Column]
    notes: tuple[str, ...]

    @property
    def n_rows(self) -> int:
        return len(self.layout.row_numbers)

    def column(self, name: str, field: str) -> Column:
        return self.columns[locate(self.layout.names, name, field)]


def locate(names: list[str], wanted: str, field: str) -> int:
    """A column's position: by exact name, by name in any case, or by its number from 1."""
    numbers = [str(number) for number in range(1, len(names) + 1)]
    folded = wanted.strip().casefold()
    for keys, key in ((names, wanted), ([*map(str.casefold, names)], folded), (numbers, folded)):
        if keys.count(key) == 1:
            return keys.index(key)
    message = f"There is no column {quote(wanted)}. The columns are {quoted(names, 20)}."
    raise ForestError(message, field)


def read_table(data: bytes, choices: Choices, config: Limits) -> Table:
    notes: list[str] = []
    grid = read_grid(data, choices, config, notes)
    layout = find_table(grid.records, choices.header_row, config, notes)
    decimal = choices.decimal or _usual_decimal(grid, layout, notes)
    reader = ColumnReader(layout.row_numbers, decimal, insist=choices.decimal is not None)
    kinds = _chosen_kinds(layout.names, choices)
    columns = []
    for position, (name, cells) in enumerate(zip(layout.names, layout.columns, strict=True)):
        # This is also where the reading stops if its client has gone.
        report_progress(0.5 + 0.5 * position / len(layout.names))
        columns.append(reader.read(name, cells, kinds.get(position)))
    release_memory()
    if commas := [column.name for column in columns if column.decimal == "comma"]:
        notes.append(f"Read decimal commas in {count(len(commas), 'column')}: {quoted(commas, 3)}.")
    return Table(grid, layout, reader, columns, tuple(notes))


def _usual_decimal(grid: Grid, layout: Layout, notes: list[str]) -> DecimalMark:
    """The mark for columns that, like one of only 1,234 and 5,678, fit either."""
    depth = SAMPLED_CELLS // len(layout.columns) + 1
    sample = pa.concat_arrays([cells[:depth] for cells in layout.columns])
    if grid.sheet is not None:
        # A workbook's true numbers are never in doubt, and say nothing of those typed as text.
        sample = sample.filter(pc.match_substring_regex(sample, r",|\.\d{3}$"))
    if evident := evident_decimal(sample):
        return evident
    if grid.separator == "comma":
        return "point"
    doubtful = [cell for cell in sample.to_pylist() if re.fullmatch(r"-?\d+[.,]\d{3}", cell)]
    if doubtful and all("." in cell for cell in doubtful):
        notes.append(
            f"Read the point in numbers like {quote(doubtful[0])} as a decimal mark. "
            "If it marks thousands, choose the decimal comma."
        )
        return "point"
    return "comma" if doubtful and grid.separator == "semicolon" else "point"


def _chosen_kinds(names: list[str], choices: Choices) -> dict[int, ColumnKind]:
    numbers = {locate(names, name, "number_columns") for name in choices.number_columns}
    categories = {locate(names, name, "category_columns") for name in choices.category_columns}
    if both := numbers & categories:
        message = f"{quote(names[min(both)])} cannot be both numbers and categories."
        raise ForestError(message, "category_columns")
    return {at: "number" if at in numbers else "category" for at in numbers | categories}
