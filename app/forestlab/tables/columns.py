"""A column of cells, read as numbers or as categories."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forest_core.arrays import Floats, Integers
from forest_core.data.dataset import MAX_CATEGORIES
from forest_core.wording import count, listing, quote, quoted
from forestlab.tables.arrow import Cells
from forestlab.tables.choices import ColumnKind, DecimalMark
from forestlab.tables.numerals import MISSING, Numerals, are_words, read_numerals, read_plain

# With no more distinct values than this, numbers may as well be codes for categories.
FEW_VALUES = 10
SAMPLED_CELLS = 1000


@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds numbers or positions among the categories, and NaN where missing.

    `categories` is None for numbers, and for text with too many values to serve as a feature.
    `remarks` are the notes to give if the column is used.
    """

    name: str
    kind: ColumnKind
    cells: Cells
    values: Floats
    categories: tuple[str, ...] | None = None
    remarks: tuple[str, ...] = ()
    decimal: DecimalMark | None = None

    @cached_property
    def n_missing(self) -> int:
        return int(np.isnan(self.values).sum())

    @property
    def n_present(self) -> int:
        return len(self.values) - self.n_missing

    @cached_property
    def n_distinct(self) -> int:
        return len(np.unique(self.values)) - (self.n_missing > 0)

    @cached_property
    def is_whole(self) -> bool:
        return self.kind == "number" and not (self.values > np.floor(self.values)).any()

    def shown(self, row: int) -> float | str | None:
        """The value as it was understood."""
        value = float(self.values[row])
        if np.isnan(value):
            return None
        if self.kind == "number":
            return value
        return self.categories[int(value)] if self.categories else str(self.cells[row].as_py())


@dataclass(frozen=True)
class ColumnReader:
    """What the columns of one table share. `insist` says that the user chose the decimal mark."""

    row_numbers: Integers
    decimal: DecimalMark
    insist: bool

    def read(self, name: str, cells: Cells, kind: ColumnKind | None) -> Column:
        numerals = read_plain(cells, self.decimal)
        if numerals is None and kind is None and _is_plainly_text(cells):
            return read_categories(name, cells)
        numerals = numerals or read_numerals(cells, self.decimal, insist=self.insist)
        numbers = Column(name, "number", cells, numerals.values)
        n_strays = int(numerals.strays.sum())
        if kind == "number" or (kind is None and _is_numeric(numbers, n_strays)):
            remarks = tuple(self._remarks(name, cells, numerals))
            return Column(name, "number", cells, numerals.values, None, remarks, numerals.decimal)
        if not n_strays and not numerals.unit and numbers.n_present:
            return as_categories(numbers)
        if kind is None and numbers.n_present > n_strays:
            example = self._first_stray(cells, numerals)
            remark = f"Read {quote(name)} as categories: not all of it is numbers ({example})."
            return read_categories(name, cells, remark)
        return read_categories(name, cells)

    def _first_stray(self, cells: Cells, numerals: Numerals) -> str:
        row = int(numerals.strays.argmax())
        return f"row {self.row_numbers[row]:,} holds {quote(cells[row].as_py())}"

    def _remarks(self, name: str, cells: Cells, numerals: Numerals) -> list[str]:
        remarks = []
        if numerals.strays.any():
            remarks.append(
                f"{quote(name)} has {count(int(numerals.strays.sum()), 'cell')} with no number, "
                f"read as missing ({self._first_stray(cells, numerals)})."
            )
        if numerals.unit:
            remarks.append(f"Read {quote(name)} as numbers, without {quote(numerals.unit)}.")
        if numerals.ambiguous and not self.insist:
            value = numerals.values[pc.index(cells, numerals.ambiguous).as_py()]
            remarks.append(
                f"In {quote(name)}, read {quote(numerals.ambiguous)} as {numeral(value)}. "
                "If that is wrong, choose the decimal mark."
            )
        return remarks


def _is_plainly_text(cells: Cells) -> bool:
    """Judged on an even sample, to spare a long column of words the search for numbers."""
    sample = cells.take(np.arange(0, len(cells), len(cells) // SAMPLED_CELLS + 1))
    return bool(are_words(sample).mean() > 0.6)


def _is_numeric(numbers: Column, n_strays: int) -> bool:
    """A few slips do not turn amounts into text, but 0, 1, 2, "3+" are categories."""
    if not n_strays:
        return numbers.n_present > 0
    share = n_strays / (n_strays + numbers.n_present)
    if numbers.n_distinct > FEW_VALUES or not numbers.is_whole:
        return share <= 0.2
    return share <= 0.01 or (n_strays == 1 and numbers.n_distinct >= 4)


def numeral(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def as_categories(numbers: Column) -> Column:
    """Numbers as codes, in their own order, so that 1 and 1.0 are one category."""
    distinct, positions = np.unique(numbers.values, return_inverse=True)
    distinct = distinct[~np.isnan(distinct)]
    if len(distinct) and np.abs(distinct).max() >= 2**53:
        return read_categories(numbers.name, numbers.cells)  # Long codes differ past a float's end.
    values = np.where(np.isnan(numbers.values), np.nan, positions)
    categories = tuple(map(numeral, distinct)) if len(distinct) <= MAX_CATEGORIES else None
    return Column(numbers.name, "category", numbers.cells, values, categories)


def read_categories(name: str, cells: Cells, *remarks: str) -> Column:
    """Categories are sorted, so that their positions do not depend on the order of the rows."""
    coded = cells.dictionary_encode()
    codes = np.asarray(coded.indices)
    if len(coded.dictionary) > 2 * MAX_CATEGORIES:
        missing = np.asarray(pc.is_in(coded.dictionary, pa.array(sorted(MISSING))))
        return Column(name, "category", cells, np.where(missing[codes], np.nan, codes))

    texts = [
        unicodedata.normalize("NFC", text.replace("\xa0", " "))
        for text in coded.dictionary.to_pylist()
    ]
    if {text.lower() for text in texts if text not in MISSING} <= {"true", "false"}:
        texts = [text if text in MISSING else text.lower() for text in texts]
    categories = tuple(sorted(set(texts) - MISSING))
    position = {text: at for at, text in enumerate(categories)}
    values = np.array([position.get(text, np.nan) for text in texts], dtype=np.float64)[codes]
    if len(categories) > MAX_CATEGORIES:
        return Column(name, "category", cells, values)
    return Column(name, "category", cells, values, categories, remarks + _alike(name, categories))


def _alike(name: str, categories: tuple[str, ...]) -> tuple[str, ...]:
    """Likely slips of spelling. They are not merged: AA and Aa are different genotypes."""
    spellings = defaultdict(list)
    for text in categories:
        key = " ".join(unicodedata.normalize("NFKC", text).casefold().rstrip(".").split())
        spellings[key].append(text)
    clashes = [quoted(texts) for texts in spellings.values() if len(texts) > 1]
    if not clashes:
        return ()
    return (f"In {quote(name)}, {listing(clashes, 1)} look alike but count as different values.",)
