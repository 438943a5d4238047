"""Deciding whether a column holds numbers or categories."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, filterfalse

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.data.categories import factorize
from forest_core.data.dataset import MAX_CATEGORIES
from forest_core.data.targets import FEW_VALUES
from forest_core.wording import count, quote
from forestlab.tables.categories import read_categories
from forestlab.tables.choices import Choices, ColumnKind, DecimalMark
from forestlab.tables.column import MISSING, NO_NUMBER, Column
from forestlab.tables.dates import read_times
from forestlab.tables.grid import CellGrid
from forestlab.tables.numerals import evident_decimal, guess_decimal, parts_of, read_numbers

_REGIONS = re.compile(r"(?=.*\b((?!NO|OK|HI|LO|UP|ON)[A-Z]{2}|APAC|EMEA)\b)([A-Z]{2,5} )+")


@dataclass(frozen=True)
class ColumnReader:
    """It works on a column's distinct texts, and then spreads the result over the rows."""

    grid: CellGrid
    rows: Integers
    choices: Choices

    @cached_property
    def decimal(self) -> DecimalMark | None:
        """What the table as a whole says of its decimal mark."""
        top = self.grid.cells[self.rows[: 5000 // self.grid.cells.shape[1] + 1]].T.tolist()
        typed = [cells for at, cells in enumerate(top) if at not in self.grid.true_numbers]
        return evident_decimal(chain(*filterfalse(_could_be_lists, typed)))

    def read(
        self, name: str, position: int, kind: ColumnKind | None, *, only_numbers: bool = False
    ) -> Column:
        """`only_numbers` is for class codes, among which a word is a slip and not a class."""
        texts, codes = _distinct(self.grid.cells[:, position].take(self.rows).tolist())
        counts, missing = np.bincount(codes), self._missing_words(texts, codes)
        kept = ~np.fromiter(map(missing.__contains__, texts), np.bool_)
        column, numbers = Column(name, position), np.full(len(texts), np.nan)
        numbers[kept] = self._read_numbers(
            column, list(compress(texts, kept.tolist())), counts[kept], kind
        )
        has_number = ~np.isnan(numbers)
        strays = [
            at for at in np.flatnonzero(kept & ~has_number) if texts[at].lower() not in NO_NUMBER
        ]
        n_strays, n_numbers = int(counts[strays].sum()), int(counts[has_number].sum())

        is_numeric = kind == "number" or only_numbers
        if kind is None and _are_amounts(numbers[has_number], n_numbers, n_strays):
            is_numeric = not _are_codes(texts, numbers, counts)
        if not is_numeric:
            column = Column(name, position)  # without what was said about its numbers
        if strays and (is_numeric or (kind is None and n_numbers > n_strays)):
            row = self.grid.row_numbers[self.rows[(codes == strays[0]).argmax()]]
            column.remarks.append(
                f"{quote(name)} has {count(n_strays, 'cell')} with no number in its unit (row "
                f"{row:,} holds {quote(texts[strays[0]])}), "
                + ("read as missing." if is_numeric else "so it is read as categories.")
            )
        kept &= has_number | (not is_numeric)
        column.numbers = column.values = numbers[codes]
        if only_numbers or not is_numeric:
            names = list(compress(texts, kept.tolist()))
            numbers[kept] = read_categories(column, names, counts[kept], numbers[kept])
            column.values = numbers[codes]
        blanks = np.setdiff1d(np.flatnonzero(~kept), strays).tolist()
        for at in blanks:
            column.missing_words[texts[at]] += int(counts[at])
        return column

    def _missing_words(self, texts: list[str], codes: Integers) -> set[str]:
        words = MISSING - set(self.choices.not_missing)
        others = "".join(f"{text} " for text in texts[:300] if text not in MISSING)
        if _REGIONS.fullmatch(others) and "NA" in texts:
            rows = self.grid.cells[self.rows[codes == texts.index("NA")][:100]]
            if np.median((rows == "NA").sum(axis=1)) == 1:
                words.discard("NA")  # North America, or Namibia
        return words | set(self.choices.missing)

    def _read_numbers(
        self, column: Column, texts: list[str], counts: Integers, kind: ColumnKind | None
    ) -> Floats:
        sample = [text for text in texts[:: len(texts) // 200 + 1] if text.lower() not in NO_NUMBER]
        if (times := read_times(column, texts, sample, self.choices.date_order)) is not None:
            return times
        is_true = column.position in self.grid.true_numbers
        decimal = "point" if is_true else self.choices.decimal
        uses_points = self.decimal == "point" or (
            not self.decimal and self.grid.separator == "comma"
        )
        are_lists = (
            _could_be_lists(texts)
            and decimal != "comma"
            and (uses_points or any(text.count(",") > 1 for text in texts))
        )
        if kind != "number" and (are_lists or not any(map(parts_of, sample))):
            return np.full(len(texts), np.nan)
        decimal = decimal or guess_decimal(column, texts, self.decimal, self.grid.separator)
        return read_numbers(column, texts, counts, decimal)


def _distinct(cells: list[str]) -> tuple[list[str], Integers]:
    """Where nearly all cells differ, finding the few that repeat would cost more than it saves."""
    if len(set(cells[: 2 * MAX_CATEGORIES + 200])) > 2 * MAX_CATEGORIES:
        return cells, np.arange(len(cells))
    return factorize(cells)


def _could_be_lists(texts: list[str]) -> bool:
    """Answers to "tick all that apply", such as 1,2 and 1,3,4, which rise. Halves are not."""
    answers = [text.replace(" ", "").split(",") for text in texts[:500] if text not in MISSING]
    if not {tick for answer in answers for tick in answer} <= {str(tick) for tick in range(1, 20)}:
        return False
    rise = all(answer == sorted(set(answer), key=int) for answer in answers)
    return rise and any(answer[1:] not in ([], ["5"]) for answer in answers)


def _are_amounts(numbers: Floats, n_numbers: int, n_strays: int) -> bool:
    """A few slips do not turn amounts into text, but 0, 1, 2, "3+" are categories."""
    if not (n_strays and n_numbers):
        return n_numbers > 0
    distinct, share = np.unique(numbers), n_strays / (n_strays + n_numbers)
    if len(distinct) > FEW_VALUES or (distinct % 1).any():
        return share <= 0.2
    return share <= 0.01 or (n_strays == 1 and len(distinct) >= 4)


def _are_codes(texts: list[str], numbers: Floats, counts: Integers) -> bool:
    """Such as the postcode 02134, or a number often typed in two ways, as are 3.1 and 3.10."""
    if len(texts) > MAX_CATEGORIES:
        return False
    often = {
        text.removesuffix(".0"): number
        for text, number, n in zip(texts, numbers, counts, strict=True)
        if n > 2 and number == number and re.fullmatch(r"[\d.]+", text)
    }
    in_two_ways = len(texts) <= 2 * FEW_VALUES and len(set(often.values())) < len(often)
    padded = r"0\d{2,}" if len(texts) <= 2 * FEW_VALUES else r"0\d{4,}"
    return in_two_ways or any(re.fullmatch(padded, text) for text in texts)
