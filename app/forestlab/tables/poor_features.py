"""Columns that should not be features: IDs, row numbers, free text and constants."""

import re

import numpy as np

from forest_core.data.dataset import MAX_CATEGORIES
from forest_core.data.targets import FEW_VALUES
from forest_core.wording import quote
from forestlab.tables.choices import Answer, OpenQuestion
from forestlab.tables.column import Column
from forestlab.tables.table import Table

_THING = (
    "row|record|case|serial|obs|observation|sample|subject|participant|respondent|student|pupil"
    "|patient|person|user|customer|client|employee|member|passenger|account|order|item|roll"
)
ID_NAMES = re.compile(
    r"(.* )?(id|uuid|guid)|id .*|index|idx|key|unnamed \d+|row ?names?"
    rf"|(.* )?({_THING}|s[lr]?) ?(id|no|nr|num|number|code)"
)
# These mark an ID only if no value repeats: a "subject" may be maths, and "acid" ends in id.
MAYBE_ID_NAMES = re.compile(rf"{_THING}|(\w+ )?(no|nr|#|index)|(?!acid|lipid|liquid|paid)\w+id")
MEASUREMENT_NAMES = re.compile(
    r"\b(x\d*|t|age|years?|months?|weeks?|days?|hours?|minutes?|seconds?|time|temp(erature)?|height"
    r"|weight|mass|length|width|depth|distance|size|area|volume|speed|pressure|dose|score|marks?"
    r"|points|price|cost|salary|income|sales|amount|count|total|pop(ulation)?|cm|mm|km|kg|of)\b"
)
# Below this many rows, values can all differ by chance.
MANY_ROWS = 20


def words_of(name: str) -> str:
    """Both PassengerId and passenger_id give: passenger id."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def why_leave_out(table: Table, column: Column, is_measured: bool) -> str | None:
    """Why this column would make a poor feature, to follow "it"."""
    n_values, n_distinct, words = len(column.present), column.n_distinct, words_of(column.name)
    all_differ = n_distinct == n_values
    if n_distinct == 0:
        return "is empty"
    if n_distinct == 1 and n_values == len(column.values):
        return "holds only one value"
    if is_measured:
        return None
    has_id_name = ID_NAMES.fullmatch(words) and (all_differ or n_distinct > FEW_VALUES)
    is_id = has_id_name or (all_differ and MAYBE_ID_NAMES.fullmatch(words))
    if is_id and (column.categories or column.is_whole):
        return "looks like an ID"
    if column.has_dates and words == "timestamp":
        return "only says when each row was entered"
    if column.is_whole and all_differ and column is table.columns[0] and len(table.columns) > 2:
        is_index = table.header is not None and not table.headings[column.position]
        is_named = MEASUREMENT_NAMES.search(words) and column.name != "X"  # R's name for an index
        if is_index or (counts_rows(column) and not is_named):
            return "looks like a row number"
    if column.kind == "number":
        return None
    if (all_differ and n_distinct >= 5) or n_distinct > max(MANY_ROWS, n_values / 2):
        return f"looks like names or free text ({n_distinct:,} different values)"
    if n_distinct > MAX_CATEGORIES:
        return f"has {n_distinct:,} different values, and the limit is {MAX_CATEGORIES:,}"
    return None


def counts_rows(column: Column) -> bool:
    values = column.present
    return len(values) >= MANY_ROWS and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def ask_if_id(table: Table, column: Column) -> OpenQuestion | None:
    """An ID gives a sorted target away, and a measurement is a loss, so neither is guessed."""
    values, name = column.present, column.name
    all_differ = column.is_whole and MANY_ROWS <= column.n_distinct == len(values)
    if not all_differ or column.has_dates or MEASUREMENT_NAMES.search(words_of(name)):
        return None
    low, high, rises = int(values.min()), int(values.max()), (np.diff(values) > 0).all()
    is_regular = high - low < 2 * len(values) or len(set(np.diff(np.sort(values)))) == 1
    is_long = low >= 1000 and len(str(low)) == len(str(high))
    stands_first = column is table.columns[0] and (rises or is_long or table.header is None)
    if low < 0 or not (is_regular or stands_first or (is_long and rises)):
        return None
    return OpenQuestion(
        f"Is {quote(name)} an ID or a measurement? Its {len(values):,} values are all different "
        f"whole numbers, from {low} to {high}.",
        [Answer("an ID", "ignore_columns", name), Answer("a measurement", "number_columns", name)],
    )
