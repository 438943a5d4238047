"""Which of a table's top rows holds the column names, and where its data begins."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from forest_core.wording import shorten
from forestlab.tables.numerals import MISSING, MISSING_AMONG_NUMBERS

Row = list[str]

_NUMBER = re.compile(r"[-+−(]?[$€£¥]? ?[.,]?\d[\d.,' \xa0\u202f]*([eE][-+]?\d+)? ?[-%$€£)]?")
_NO_VALUE = MISSING | frozenset(MISSING_AMONG_NUMBERS)


def _n_filled(row: Row) -> int:
    return sum(map(bool, row))


class TopRows:
    """The first rows that hold anything. A row is judged by how it fits the lower ones."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows = [[shorten(cell) for cell in row] for row in rows]
        lower = rows[len(rows) // 2 :]
        self.usual_fill = sorted(map(_n_filled, lower))[len(lower) // 2]
        self.numeric = [self._is_numeric(cells) for cells in zip(*lower, strict=True)]
        self.tallies = [Counter(cells) for cells in zip(*rows, strict=True)]

    @staticmethod
    def _is_numeric(cells: tuple[str, ...]) -> bool:
        values = [cell for cell in cells if cell not in _NO_VALUE]
        return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in values) > len(values)

    def _evidence(self, row: Row) -> tuple[int, int]:
        """How many cells look like the data in their column, and how many do not."""
        alike = unlike = 0
        copies = self.rows.count(row)  # Joined files repeat their header.
        for cell, numeric, tally in zip(row, self.numeric, self.tallies, strict=True):
            if cell in _NO_VALUE:
                continue
            if _NUMBER.fullmatch(cell) if numeric else tally[cell] > copies:
                alike += 1
            elif numeric or 4 * len(tally) <= len(self.rows):
                unlike += 1
        return alike, unlike

    def _is_numbered_header(self, row: Row) -> bool:
        """Such as 0, 1, 2 from a data frame, a run of years, or 400.5, 410.5, 420.5, class."""
        cells = [cell for cell in row if _NUMBER.fullmatch(cell)]
        alike, unlike = self._evidence(row)
        if unlike >= 2 and alike <= len(cells):
            return True
        if not all(re.fullmatch(r"[0-9]+(\.[0-9]+)?", cell) for cell in cells):
            return False
        numbers = [float(cell) for cell in cells]
        steps = {later - earlier for earlier, later in pairwise(numbers)}
        if len(numbers) < 3 or min(steps) <= 0 <= max(steps):
            return False
        counts_from_zero = numbers[0] == 0 and steps == {1} and len(numbers) >= len(row) - 1
        are_years = len(steps) == 1 and all(1900 <= number <= 2100 for number in numbers)
        return counts_from_zero or are_years or (unlike > 0 and (len(steps) == 1 or len(row) > 6))

    def _is_data(self, row: Row) -> bool:
        alike, unlike = self._evidence(row)
        return alike > unlike and self._is_full(row)

    def _is_full(self, row: Row) -> bool:
        return 2 * _n_filled(row) > self.usual_fill

    def _is_names(self, row: Row) -> bool:
        return self._is_full(row) and (not self._is_data(row) or self._is_numbered_header(row))

    def find_header(self, row_numbers: list[int]) -> int | None:
        """Its position among the rows, or None if the data has no names."""
        first = next((at for at, row in enumerate(self.rows) if self._is_names(row)), None)
        if first is None:
            return None
        # Rows like "Year, 2024" in a preamble pass for data, but are narrower than the header.
        data_above = [row for row in self.rows[:first] if self._is_data(row)]
        if data_above and (
            max(map(_n_filled, data_above)) >= _n_filled(self.rows[first])
            or self._evidence(self.rows[first])[0] > 0
        ):
            return None
        if not any(self.numeric):
            candidates = range(first, min(first + 10, len(self.rows)))
        else:
            below = range(first + 1, len(self.rows))
            end = next((at for at in below if self._is_data(self.rows[at])), first + 1)
            candidates = range(first, end)
        # Titles, group names and units have fewer different cells than the names do. Between
        # equals, an empty row marks the end of a preamble.
        gaps = [False] + [later - earlier > 1 for earlier, later in pairwise(row_numbers)]
        return max(candidates, key=lambda at: (self._rank_as_names(self.rows[at]), gaps[at]))

    def _rank_as_names(self, row: Row) -> tuple[bool, int]:
        if row[0].endswith(":") and not row[-1].endswith(":"):
            return False, 0  # as in "Exported:, today"
        if not any(self.numeric):
            return not self._is_data(row), _n_filled(row)
        return self._evidence(row)[0] == 0 or self._is_numbered_header(row), len(set(row) - {""})

    def count_titles(self) -> int:
        """The rows of one cell of words that stand above a table with no header."""
        titles = takewhile(
            lambda row: _n_filled(row) == 1 and not self._evidence(row)[0], self.rows
        )
        return len(list(titles)) if self.usual_fill > 1 else 0

    def starts_with_units(self) -> bool:
        """Whether the first row, given just under the header, is units or a rule, not data."""
        row = self.rows[0]
        if all(re.fullmatch(":?-+:?|", cell) for cell in row):
            return True
        worded = [
            cell
            for cell, numeric in zip(row, self.numeric, strict=True)
            if numeric and cell not in _NO_VALUE
        ]
        has_digits = any(re.search(r"(?<![\w^])\d", cell) for cell in worded)
        return bool(worded) and not has_digits and self._evidence(row)[0] == 0
