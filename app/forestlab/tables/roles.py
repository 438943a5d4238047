"""Guesses at what a column is for. Each is said in the notes, and the user can overrule it."""

import re

import numpy as np
import pyarrow.compute as pc

from forest_core.data.dataset import Task
from forestlab.tables.columns import FEW_VALUES, Column

# In order of how surely each marks the target.
CLASS_NAMES = ("class", "label", "species", "diagnosis", "survived", "churn")
TARGET_NAMES = ("target", *CLASS_NAMES, "outcome", "response", "y", "quality", "price")
ID_NAMES = re.compile(
    r"(.* )?(id|uuid|guid)|id .*|index|idx|#|no|nr|key|unnamed \d+|rownames"
    r"|(row|record|case|serial|sl|s)( ?(no|nr|num|number))?"
)
DATE = (
    r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|\pL{3,9})[-/. ]\d{2,4}"
    r"|\pL{3,9} \d\d?, \d{4})\b"
)
# Below this many rows, values can all differ by chance.
MANY_ROWS = 20


def _words(name: str) -> str:
    """Both PassengerId and passenger_id give: passenger id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


def reason_to_leave_out(column: Column, *, unnamed: bool) -> str | None:
    """Why this column would make a poor feature, to follow "because it"."""
    if column.n_present == 0:
        return "is empty"
    if (column.values == column.values[0]).all():
        return "holds only one value"
    if ID_NAMES.fullmatch(_words(column.name)) and _could_identify(column):
        return "looks like an ID"
    if column.kind == "number":
        return "looks like a row number" if _counts_rows(column, unnamed) else None
    if column.n_distinct > FEW_VALUES and _holds_dates(column):
        return "holds dates"
    all_differ = column.n_distinct == column.n_present >= 5
    mostly_differ = column.n_distinct > max(MANY_ROWS, column.n_present / 2)
    if column.categories is None or all_differ or mostly_differ:
        return f"looks like names or free text ({column.n_distinct:,} different values)"
    return None


def _could_identify(column: Column) -> bool:
    varied = column.n_distinct == column.n_present or column.n_distinct > FEW_VALUES
    return varied and (column.kind == "category" or column.is_whole)


def _counts_rows(column: Column, unnamed: bool) -> bool:
    """Whole numbers that all differ and leave few gaps, in any order."""
    if not column.is_whole or column.n_missing > column.n_present:
        return False
    values = column.values[~np.isnan(column.values)]
    if len(values) < MANY_ROWS:
        return unnamed and values[0] in (0, 1) and bool((values[1:] == values[:-1] + 1).all())
    dense = values.max() / 2 - values.min() / 2 < len(values)
    rising_index = unnamed and (values[1:] > values[:-1]).all()
    return bool(dense or rising_index) and column.n_distinct == len(values)


def _holds_dates(column: Column) -> bool:
    sample = column.cells.take(np.flatnonzero(~np.isnan(column.values))[:100])
    dated = pc.match_substring_regex(pc.replace_substring(sample, "T", " "), DATE)
    return bool(np.asarray(dated).mean() > 0.8)


def guess_target(columns: list[Column], usable: list[Column], most_classes: int) -> Column:
    """By its name; failing that, from the end of the table where a target would be put."""
    fitting = [
        column for column in usable if column.kind == "number" or column.n_distinct <= most_classes
    ]
    by_name = {_words(column.name): column for column in fitting}
    if {"x", "y"} <= by_name.keys() and by_name["y"] is not fitting[-1]:
        del by_name["y"]  # a coordinate
    for name in TARGET_NAMES:
        if name in by_name:
            return by_name[name]
    if not fitting:
        return columns[-1]
    first, last = fitting[0], fitting[-1]
    if last.kind == "category":
        return last
    after_last = columns[columns.index(last) + 1 :]
    names_come_last = any(column not in usable and column.n_distinct > 1 for column in after_last)
    only_first_is_text = [column for column in fitting if column.kind == "category"] == [first]
    is_wide = len(fitting) > FEW_VALUES  # one label, then the pixels or the spectrum
    if names_come_last and last.n_distinct > 2:
        return first
    if only_first_is_text and is_wide and guess_task(last, most_classes) == "regression":
        return first
    return last


def guess_task(target: Column, most_classes: int) -> Task:
    if target.kind == "category" or target.n_distinct <= 2:
        return "classification"
    few = most_classes if _words(target.name) in CLASS_NAMES else min(FEW_VALUES, most_classes)
    repeated = 2 * target.n_distinct <= target.n_present
    is_codes = target.is_whole and target.n_distinct <= few and repeated
    return "classification" if is_codes else "regression"
