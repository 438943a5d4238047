"""Which of a grid's top rows hold the column names, and where the data begins."""

import re
import unicodedata
from collections import Counter
from itertools import accumulate, pairwise
from statistics import median_high

from forest_core.data.times import read_duration
from forestlab.tables.column import NO_NUMBER
from forestlab.tables.dates import DATE
from forestlab.tables.grid import CellGrid, Row
from forestlab.tables.numerals import parts_of

# What surveys, Orange and Markdown write in a further header row, in place of a name.
_FILLER = re.compile(r'(Open-Ended )?Response|\{"ImportId.*|class|meta|ignore|:?-+:?')
_COMMENT = re.compile(r"(#|%|//) ?(?!of )\w|[#%]{2}")


def _n_filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_amount(cell: str) -> bool:
    return bool(parts_of(cell) or DATE.fullmatch(cell)) or read_duration(cell) is not None


class TopRows:
    """The first rows of a grid. Each is judged by how its cells fit the columns lower down."""

    def __init__(self, grid: CellGrid) -> None:
        self.grid = grid
        self.rows = [[cell[:200] for cell in row] for row in grid.cells[:120].tolist()]
        middle = len(self.rows) // 2
        self.usual_fill = median_high(map(_n_filled, self.rows[middle:]))
        self.width: int = median_high(grid.lengths[middle:120].tolist())
        lower = zip(*self.rows[middle:], strict=True)
        self.values = [[cell for cell in cells if cell.lower() not in NO_NUMBER] for cells in lower]
        self.is_numeric = [2 * sum(map(_is_amount, cells)) > len(cells) for cells in self.values]
        self.below_top = self.rows[min(3, len(self.rows) // 3) :]
        self.tallies = [Counter(cells) for cells in zip(*self.below_top, strict=True)]

    def find_header(self) -> tuple[int | None, int]:
        """The position of the row of names, if there is one, and of the first row below titles."""
        start = next(filter(self._ends_preamble, range(1, min(len(self.rows) - 2, 60))), 0)
        end = next(filter(self._is_data, range(start, len(self.rows))), None)
        above = range(start, min(start + 3, len(self.rows)) if end is None else end)
        if not (named := [at for at in above if not self._is_title(at)]):
            return None, end or 0
        named = [at for at in named if not _COMMENT.match(self.rows[at][0])] or named[-1:]
        return next((at for at in named if self._names_all(at, named)), named[0]), named[0]

    def first_data_row(self, header: int) -> int:
        """Past any further header rows: units, types, or the wording of questions."""
        first = header + 1
        for at in range(first, min(first + 4, len(self.rows) - 2)):
            alike, words, strangers = self._evidence(at)
            is_filler = not alike and any(map(_FILLER.fullmatch, self.rows[at]))
            is_unlike = words + strangers > 2 * alike and (words or strangers > 1)
            if (is_filler and at <= first + 1) or (is_unlike and at == first):
                first = at + 1
        return first

    def names(self, header: int, first: int) -> Row:
        """A name that stands over several columns is completed by the row below it."""
        row = list(self.rows[header])
        if _COMMENT.match(row[0]):
            row[0] = row[0].lstrip("#/ ")
        if _n_filled(row) == self.grid.lengths[header] == self.width - 1 and self.values[-1]:
            row = ["", *row[:-1]]  # R writes no name over its row names.
        if first > header + 1:
            parts = ["" if _FILLER.fullmatch(cell) else cell for cell in self.rows[header + 1]]
            groups: Row = list(accumulate(row, lambda group, name: name or group))
            sizes = Counter(group for group, part in zip(groups, parts, strict=True) if part)
            for at, (group, part) in enumerate(zip(groups, parts, strict=True)):
                if part and (sizes[group] > 1 or not row[at]):
                    row[at] = f"{group}: {part}" if sizes[group] > 1 and group else part
        return [unicodedata.normalize("NFC", " ".join(name.split())) for name in row]

    def _evidence(self, at: int) -> tuple[int, int, int]:
        """How many cells look like data, are words among numbers, and are new among a few words."""
        alike = words = strangers = 0
        copies = self.below_top.count(self.rows[at])  # Joined files repeat their header.
        is_common = copies > len(self.rows) / 10 + 2 or self.rows[at] in self.rows[at + 1 : at + 2]
        for column, cell in enumerate(self.rows[at]):
            if cell.lower() in NO_NUMBER:
                continue
            if self.is_numeric[column]:
                alike, words = (alike + 1, words) if _is_amount(cell) else (alike, words + 1)
            elif is_common or self.tallies[column][cell] > copies:
                alike += 1
            else:
                strangers += 0 < 3 * len(set(self.values[column])) <= len(self.values[column])
        return alike, words, strangers

    def _is_data(self, at: int) -> bool:
        alike, *unlike = self._evidence(at)
        if alike <= sum(unlike) or 2 * _n_filled(self.rows[at]) <= self.usual_fill:
            return False
        has_names = any(
            not self._is_title(row) and self._names_all(row, [row]) for row in range(at)
        )
        below = self._evidence(at + 1) if at + 1 < len(self.rows) else (1, 0, 0)
        is_over_names = any(unlike) and below[0] == 0 and below[1] > 1
        return has_names or not (is_over_names or _are_numbered_names(self.rows[at], sum(unlike)))

    def _ends_preamble(self, at: int) -> bool:
        """Details such as "Year, 2024" can pass for data, but a gap or a wider row ends them."""
        after_gap = self.grid.row_numbers[at] - self.grid.row_numbers[at - 1] > 1
        widest = max(map(_n_filled, self.rows[:at])) - after_gap
        if (
            widest >= min(_n_filled(self.rows[at]), self.usual_fill)
            or self.rows[at] in self.rows[:at]
        ):
            return False
        alike, *unlike = self._evidence(at)
        return not alike and any(unlike) and (after_gap or any(map(self._is_data, range(at))))

    def _is_title(self, at: int) -> bool:
        row, n_filled = self.rows[at], _n_filled(self.rows[at])
        if _COMMENT.match(row[0]):
            return n_filled != self.width
        is_label = n_filled == 2 and row[0].endswith(":") and not row[1].endswith(":")
        is_short = self.grid.lengths[at] < self.width - 1 and 2 * n_filled <= self.usual_fill
        return is_label or is_short or n_filled == 1 < self.usual_fill - (not row[0])

    def _names_all(self, at: int, header_rows: list[int]) -> bool:
        """Whether a row gives a name of its own to every column that any header row names."""
        if self.grid.lengths[at] == self.width - 1 and at == header_rows[-1]:
            return True
        names = [
            "" if at > header_rows[0] and cell.endswith("Response") else cell
            for column, cell in enumerate(self.rows[at])
            if self.values[column] and any(self.rows[other][column] for other in header_rows)
        ]
        return all(names) and len(set(names)) == len(names)


def _are_numbered_names(row: Row, n_words: int) -> bool:
    """Such as 0, 1, 2 from a data frame, a run of years, or 400.5, 410.5, 420.5, class."""
    numbers = [float(cell) for cell in row if re.fullmatch(r"[0-9]+(\.[0-9]+)?", cell)]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    if n_words >= 2 or len(numbers) < 3 or min(steps) <= 0 <= max(steps):
        return n_words >= 2
    counts_from_zero = numbers[0] == 0 and steps == {1} and len(numbers) >= len(row) - 1
    are_years = len(steps) == 1 and all(1900 <= number <= 2100 for number in numbers)
    return counts_from_zero or are_years or (n_words > 0 and (len(steps) == 1 or len(row) > 6))
