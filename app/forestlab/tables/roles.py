"""What each column is for: the user's choices, completed by guesses that the notes tell."""

import re
from dataclasses import dataclass

import numpy as np

from forest_core.data.dataset import MAX_CATEGORIES, Task
from forest_core.data.targets import FEW_VALUES, guess_task
from forest_core.wording import count, quote, quoted
from forestlab.limits import Limits
from forestlab.tables.choices import Answer, Choices, Question
from forestlab.tables.column import Column
from forestlab.tables.table import Table

CLASS_NAMES = ("class", "label", "species", "diagnosis", "survived", "churn")
# In order of how surely each marks the target.
TARGET_NAMES = ("target", *CLASS_NAMES, "outcome", "response", "y", "quality", "price")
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
NOT_CHOSEN = "was not chosen"
USUAL_TEST_SHARE = 0.2
# A test score on fewer rows than this table could spare would mean nothing.
FEWEST_ROWS_TO_SPLIT = 30


@dataclass(frozen=True)
class Roles:
    """Not yet checked: the target may turn out unusable. `left_out` gives reasons by name."""

    target: Column
    task: Task
    features: list[Column]
    group: Column | None
    test_share: float
    left_out: dict[str, str]
    notes: list[str]
    question: Question | None


def choose_roles(table: Table, choices: Choices, limits: Limits) -> Roles:
    notes = []
    group = table.column(choices.group, "group") if choices.group else None
    chosen = [table.column(name, "columns") for name in choices.columns]
    ignored = [table.column(name, "ignore_columns") for name in choices.ignore_columns]
    measured = [table.column(name, "number_columns") for name in choices.number_columns]
    others = [column for column in table.columns if column is not group]
    reasons = {column: _why_leave_out(table, column, column in measured) for column in others}

    if choices.target:
        target = table.column(choices.target, "target")
    else:
        usable = [
            column for column in others if column.kind == "number" or choices.task != "regression"
        ]
        target = _guess_target(table, usable, reasons, limits)
        if target in chosen + ignored:
            rest = [column for column in usable if column not in chosen + ignored]
            target = _guess_target(table, rest, reasons, limits) if rest else target
        notes.append(f"Took {quote(target.name)} as the target.")
    task = choices.task or _guess_task(target, limits)
    if choices.task is None and target.kind == "number":
        values = count(target.n_distinct, "different number")
        notes.append(f"Chose {task}, as {quote(target.name)} holds {values}.")

    others = [column for column in others if column is not target]
    unwanted = [
        column for column in others if column in ignored or (chosen and column not in chosen)
    ]
    left_out = {
        column.name: reason
        for column in others
        if (reason := NOT_CHOSEN if column in unwanted else not chosen and reasons[column])
    }
    features = [column for column in others if column.name not in left_out]
    for reason in dict.fromkeys(left_out.values()):
        names = [name for name in left_out if left_out[name] == reason]
        notes.append(f"Left out {quoted(names)}: {'it' if len(names) == 1 else 'each'} {reason}.")
    # With nothing else to predict from, a count is the feature.
    unsure = (
        []
        if chosen or len(features) == 1
        else [column for column in features if column not in measured]
    )
    questions = [table.grid.question, *(column.question for column in (target, *features))]
    questions += [_ask_if_id(table, column) for column in unsure]

    test_share = choices.test_share
    if test_share is None:
        test_share = USUAL_TEST_SHARE if len(target.present) >= FEWEST_ROWS_TO_SPLIT else 0
        if not test_share:
            notes.append(f"With fewer than {FEWEST_ROWS_TO_SPLIT} rows, all are used for training.")
    question = next(filter(None, questions), None)
    return Roles(target, task, features, group, test_share, left_out, notes, question)


def _words(name: str) -> str:
    """Both PassengerId and passenger_id give: passenger id."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _why_leave_out(table: Table, column: Column, is_measured: bool) -> str | None:
    """Why this column would make a poor feature, to follow "it"."""
    n_values, n_distinct, words = len(column.present), column.n_distinct, _words(column.name)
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
        if is_index or (_counts_rows(column) and not is_named):
            return "looks like a row number"
    if column.kind == "number":
        return None
    if (all_differ and n_distinct >= 5) or n_distinct > max(MANY_ROWS, n_values / 2):
        return f"looks like names or free text ({n_distinct:,} different values)"
    if n_distinct > MAX_CATEGORIES:
        return f"has {n_distinct:,} different values, and the limit is {MAX_CATEGORIES:,}"
    return None


def _counts_rows(column: Column) -> bool:
    values = column.present
    return len(values) >= MANY_ROWS and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _ask_if_id(table: Table, column: Column) -> Question | None:
    """An ID gives a sorted target away, and a measurement is a loss, so neither is guessed."""
    values, name = column.present, column.name
    all_differ = column.is_whole and MANY_ROWS <= column.n_distinct == len(values)
    if not all_differ or column.has_dates or MEASUREMENT_NAMES.search(_words(name)):
        return None
    low, high, rises = int(values.min()), int(values.max()), (np.diff(values) > 0).all()
    is_regular = high - low < 2 * len(values) or len(set(np.diff(np.sort(values)))) == 1
    is_long = low >= 1000 and len(str(low)) == len(str(high))
    stands_first = column is table.columns[0] and (rises or is_long or table.header is None)
    if low < 0 or not (is_regular or stands_first or (is_long and rises)):
        return None
    return Question(
        f"Is {quote(name)} an ID or a measurement? Its {len(values):,} values are all different "
        f"whole numbers, from {low} to {high}.",
        [Answer("an ID", "ignore_columns", name), Answer("a measurement", "number_columns", name)],
    )


def _guess_target(
    table: Table, columns: list[Column], reasons: dict[Column, str | None], limits: Limits
) -> Column:
    """By its name; failing that, from the end of the table where a target would be put."""
    usable = [column for column in columns if not (reasons[column] or column.has_dates)]
    usable = [column for column in usable if not _counts_rows(column)] or usable
    by_name = {
        _words(column.name): column
        for column in columns
        if column in usable or _words(column.name) == "target"
    }
    if {"x", "y"} <= by_name.keys() and usable and by_name["y"] is not usable[-1]:
        del by_name["y"]  # a coordinate
    roles_row = table.grid.cells[max(table.rows[0] - 1, 0)]  # where Orange marks its target
    marked = [
        column
        for column in usable
        if roles_row[column.position] == "class" and table.rows[0] - 1 != table.header
    ]
    if named := marked + [by_name[name] for name in TARGET_NAMES if name in by_name]:
        return named[0]
    fitting = [
        column
        for column in usable
        if column.kind == "number" or column.n_distinct <= limits.max_classes
    ]
    if not fitting:
        return table.columns[-1]
    first, last = fitting[0], fitting[-1]
    if last.kind == "category":
        return last
    after_last = table.columns[table.columns.index(last) + 1 :]
    names_come_last = any(reasons.get(column) and column.n_distinct > 1 for column in after_last)
    only_first_is_text = [column for column in fitting if column.kind == "category"] == [first]
    is_wide = len(fitting) > FEW_VALUES  # one label, then the pixels or the spectrum
    if only_first_is_text and is_wide and _guess_task(last, limits) == "regression":
        return first
    return first if names_come_last and last.n_distinct > 2 else last


def _guess_task(target: Column, limits: Limits) -> Task:
    if target.kind == "category" or target.n_distinct <= 2:
        return "classification"
    is_class = _words(target.name) in CLASS_NAMES
    return guess_task(
        target.present, limits.max_classes if is_class else min(FEW_VALUES, limits.max_classes)
    )
