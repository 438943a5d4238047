"""One column of a table, as it was understood, and the words that mean a missing value."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from forest_core.arrays import Floats
from forestlab.tables.choices import ColumnKind, OpenQuestion

MISSING = {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N"}
MISSING |= {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV"}
# Among categories these can be real answers: "None", or "Na" for sodium.
NO_NUMBER = {"-", "--", "–", "—", ".", "..", "none", "n.a.", "missing", "unknown", "inf", "-inf"}
NO_NUMBER |= {word.lower() for word in MISSING}


@dataclass(eq=False)
class Column:
    """`values` are numbers or positions among the categories, and NaN where missing.

    `numbers` has whatever numbers the cells hold, whichever the kind. The remarks and the question
    matter only if the column is used.
    """

    name: str
    position: int
    numbers: Floats = field(init=False)
    values: Floats = field(init=False)
    categories: tuple[str, ...] | None = None
    has_dates: bool = False
    missing_words: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    question: OpenQuestion | None = None

    @property
    def kind(self) -> ColumnKind:
        return "number" if self.categories is None else "category"

    @cached_property
    def present(self) -> Floats:
        gaps = np.isnan(self.values)
        return self.values[~gaps] if gaps.any() else self.values

    @cached_property
    def n_distinct(self) -> int:
        return len(np.unique(self.present))

    @cached_property
    def is_whole(self) -> bool:
        return self.kind == "number" and bool((np.floor(self.present) == self.present).all())
