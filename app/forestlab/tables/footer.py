"""Rows that are about the data and not part of it: totals, averages and remarks."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from forest_core.arrays import Floats, Integers
from forestlab.tables.column import Column
from forestlab.tables.grid import CellGrid

Statistics = list[Callable[[Floats], Any]]

MOST_FOOTER_ROWS = 15
_TOTAL = r"(sub)?totals?|totaa?le?|sum|summe|gesamt|合计|合計|итого"
_SAYS_TOTAL = re.compile(rf"(?i)\b({_TOTAL})\b").search
_LABELS: dict[str, Statistics] = {
    _TOTAL: [np.sum, np.mean, len],
    "average|avg|mean|median|mittelwert|moyenne|media|promedio|overall": [np.mean, np.median],
    r"s\.?d|std?\.? ?(dev)?|standard deviation": [np.std, partial(np.std, ddof=1)],
    "min(imum)?|lowest": [np.min],
    "max(imum)?|highest": [np.max],
    "count|n|range|var(iance)?|sem?|mode|source|notes?": [len, np.ptp, partial(np.var, ddof=1)],
}


class Body:
    """The rows below the header, read as if all were data. Rows here count from the first."""

    def __init__(self, grid: CellGrid, rows: Integers, columns: list[Column]) -> None:
        self.grid, self.rows, self.columns = grid, rows, columns
        filled = grid.cells[rows[: max(2, len(rows) - 3)][-200:]] != ""
        self.usual_fill = np.median(filled.sum(axis=1))
        self.word_columns = {
            column.position
            for column in columns
            if np.isnan(column.numbers).mean() > 0.7 and filled[:, column.position].mean() > 0.8
        }

    def subtotals(self) -> list[int]:
        """Rows called a total that add up the rows since the one before, or all the rows below."""
        found: list[int] = []
        for column in self.columns[:3]:
            are_totals = [bool(_SAYS_TOTAL(text)) for text in column.categories or ()]
            for row in np.flatnonzero(np.isin(column.values, np.flatnonzero(are_totals)))[:1000]:
                if self._matches(row, slice(found[-1] + 1 if found else 0, row), [np.sum]):
                    found.append(int(row))
        label = " ".join(self.grid.cells[self.rows[0], :3].tolist())
        on_top = _SAYS_TOTAL(label) and self._matches(0, slice(1, None), [np.sum])
        return [0] if on_top else found if len(found) > 1 else []

    def footer_start(self) -> int:
        end = len(self.rows)
        for start in range(max(2, end - MOST_FOOTER_ROWS), end):
            if all(self._is_footer(row, start) for row in range(start, end)):
                return start
        return end

    def _is_footer(self, row: int, start: int) -> bool:
        """A label alone decides nothing: a pupil may be called Max, and a grade "average"."""
        cells, above = self.grid.cells[self.rows[row]].tolist(), slice(0, start)
        *earlier, step = np.diff(self.grid.row_numbers[self.rows[max(0, start - 3) : start + 1]])
        stands_apart = row > start or step > max(earlier)
        at, *later = [at for at, cell in enumerate(cells) if cell]
        is_word = not re.fullmatch(r"[\d\s.,+-]+", cells[at])
        worded = self.word_columns.intersection(later) | ({at} if is_word else set())
        recent = self.rows[above][-5000:]
        known = [each for each in worded if cells[each] in self.grid.cells[recent, each]]
        label = cells[at][:200] if is_word and at not in known else ""
        other_words = [cells[other] for other in self.word_columns - {at}]
        has_numbers = any(not np.isnan(column.numbers[row]) for column in self.columns)
        is_alone = not later and (self.usual_fill > 2 or self.grid.lengths[self.rows[row]] == 1)
        is_sparse = label and len(later) + 1 < self.usual_fill and not known
        if is_sparse and (row > start or (not has_numbers and (is_alone or stands_apart))):
            return True  # a remark
        for names, statistics in _LABELS.items():
            if re.match(rf"(?i)(\w+ )?({names})\b(?!-)", label):
                is_odd = at not in self.word_columns or (bool(other_words) and not any(other_words))
                return stands_apart or is_odd or self._matches(row, above, statistics)
        if row > start:
            return self._matches(row, above, [each for kind in _LABELS.values() for each in kind])
        if stands_apart or not all(other_words):
            return start > 3 and self._matches(row, above, [np.sum, np.mean])
        exceeds = any(
            each.numbers[row] > np.fmax.reduce(each.numbers[above]) for each in self.columns
        )
        return start > 3 and exceeds and self._matches(row, above, [np.sum])

    def _matches(self, row: int, above: slice, statistics: Statistics) -> bool:
        """Whether each of a row's numbers is such a statistic, to as many digits as it shows."""

        def matches(column: Column) -> bool:
            numbers = column.numbers[above][~np.isnan(column.numbers[above])]
            decimals = re.search(r"[.,](\d+)\D*$", self.grid.cells[self.rows[row], column.position])
            slack = 0.51 * 10.0 ** -min(len(decimals[1]) if decimals else 0, 9)
            with np.errstate(all="ignore"):
                figures = [statistic(numbers) for statistic in statistics if len(numbers) > 1]
                return bool(np.isclose(figures, column.numbers[row], 1e-9, slack).any())

        filled = [column for column in self.columns if not np.isnan(column.numbers[row])]
        return bool(filled) and all(map(matches, filled))
