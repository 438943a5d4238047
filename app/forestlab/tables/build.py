"""Carrying out a plan: training and test rows, in the file's order."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from forest_core.arrays import Floats, Integers
from forest_core.data.dataset import MAX_CATEGORIES, Dataset, Feature, Label
from forest_core.errors import ForestError
from forest_core.wording import count, listing, quote, quoted
from forestlab.limits import Limits
from forestlab.tables.columns import Column
from forestlab.tables.plan import Plan
from forestlab.tables.reading import Table
from forestlab.tables.split import hold_out_groups, hold_out_rows
from forestlab.tables.target import read_target

LONGEST_CATEGORY = 500


class Selection(NamedTuple):
    """A checked plan: `y` and `groups` cover the whole table, and the rest are positions in it."""

    y: Floats
    classes: tuple[Label, ...] | None
    groups: Integers | None
    train: Integers
    test: Integers
    notes: tuple[str, ...]


def select_rows(table: Table, plan: Plan, config: Limits) -> Selection:
    notes = [*table.notes, *plan.notes]
    _check_columns(table, plan)
    y, classes = read_target(table, plan.target, plan.task, config, notes)
    rows = np.flatnonzero(~np.isnan(y))
    if len(rows) < 2:
        raise ForestError("A model needs at least 2 rows that have a target.", "file")
    if n_dropped := len(y) - len(rows):
        notes.append(f"Dropped {count(n_dropped, 'row')} with no {quote(plan.target.name)}.")
    notes += [remark for column in plan.features for remark in column.remarks]
    _note_missing(plan.features, rows, notes)
    _note_repeats(plan.features, y, rows, notes)

    if classes:
        _note_giveaways(plan.features, y, len(classes), rows, notes)

    groups = None
    if plan.group is None:
        strata = y[rows].astype(int) if classes else np.zeros(len(rows), dtype=int)
        held = hold_out_rows(strata, plan.test_share)
        manner = "the same share of each class" if classes else "picked at random"
    else:
        groups = _number_groups(plan.group, rows, notes)
        held = hold_out_groups(groups[rows], plan.test_share)
        manner = f"in whole groups of {quote(plan.group.name)}"
    train, test = rows[~held], rows[held]
    if len(test):
        notes.append(f"Held out {len(test):,} of {len(rows):,} rows for testing, {manner}.")
    elif plan.test_share:
        notes.append("No row could be spared for testing.")
    if classes and len(unseen := np.setdiff1d(y[test], y[train])):
        names = [str(classes[int(position)]) for position in unseen]
        notes.append(f"No training row is of class {quoted(names)}, so it is never predicted.")
    return Selection(y, classes, groups, train, test, tuple(notes))


def build_dataset(plan: Plan, selection: Selection, rows: Integers) -> Dataset:
    X = np.empty((len(rows), len(plan.features)))
    # In bands of rows, so that the part of X being written stays in the processor's cache.
    band = max(2**17 // len(plan.features), 1024)
    for start in range(0, len(rows), band):
        part = slice(start, start + band)
        for position, column in enumerate(plan.features):
            X[part, position] = column.values[rows[part]]
    groups = selection.groups
    return Dataset(
        X=X,
        y=selection.y[rows],
        features=tuple(Feature(column.name, column.categories) for column in plan.features),
        classes=selection.classes,
        target=plan.target.name,
        groups=None if groups is None else np.unique(groups[rows], return_inverse=True)[1],
    )


def _check_columns(table: Table, plan: Plan) -> None:
    if len(table.columns) < 2:
        raise ForestError(
            "Found only one column, and a model needs a target and a feature. "
            "If there are more, choose the separator.",
            "file",
        )
    if plan.group is plan.target:
        raise ForestError("The target cannot also be the group column.", "group")
    if not plan.features:
        reasons = [f"{quote(name)} {reason}" for name, reason in plan.left_out.items()]
        why = f": {listing(reasons)}" if reasons else ""
        raise ForestError(f"No column is left to predict from{why}. Choose some.", "columns")
    for column in plan.features:
        if not column.n_present:
            wanted = "numbers" if column.kind == "number" else "values"
            raise ForestError(f"{quote(column.name)} holds no {wanted}. Leave it out.", "columns")
        if column.kind == "category" and column.categories is None:
            raise ForestError(
                f"{quote(column.name)} has {column.n_distinct:,} different values, and the limit "
                f"is {MAX_CATEGORIES:,} categories. Leave it out, or read it as numbers.",
                "columns",
            )
    for column in (*plan.features, plan.target):
        if any(len(text) > LONGEST_CATEGORY for text in column.categories or ()):
            raise ForestError(
                f"{quote(column.name)} holds a category longer than the limit of "
                f"{LONGEST_CATEGORY} characters. Shorten it, or leave the column out.",
                "target" if column is plan.target else "columns",
            )


def _note_missing(features: list[Column], rows: Integers, notes: list[str]) -> None:
    counts: dict[str, int] = {}
    marks: set[str] = set()
    for column in features:
        if column.n_missing and len(missing := rows[np.isnan(column.values[rows])]):
            counts[column.name] = len(missing)
            marks.update(pc.unique(column.cells.take(missing))[:5].to_pylist())
    if counts:
        written = listing([quote(mark) if mark else "blank" for mark in sorted(marks)], 4)
        where = listing([f"{n:,} in {quote(name)}" for name, n in counts.items()])
        notes.append(f"Read {count(sum(counts.values()), 'cell')} as missing ({written}): {where}.")


def _note_repeats(features: list[Column], y: Floats, rows: Integers, notes: list[str]) -> None:
    """Repeats are kept, since they may be real, but one on each side flatters the test score."""
    kinds = np.zeros(len(rows), dtype=np.int64)
    for values in (*(column.values for column in features), y):
        # Rows that are already unlike every other need no further look.
        codes = np.unique(values[rows], return_inverse=True)[1]
        _, kinds, sizes = np.unique(kinds * len(y) + codes, return_inverse=True, return_counts=True)
        shared = sizes[kinds] > 1
        rows, kinds = rows[shared], kinds[shared]
        if not len(rows):
            return
    notes.append(
        f"Kept {count(len(rows) - len(np.unique(kinds)), 'repeated row')}, equal to an earlier one "
        "in every column used. If they are copies of one record, they flatter the scores."
    )


def _note_giveaways(
    features: list[Column], y: Floats, n_classes: int, rows: Integers, notes: list[str]
) -> None:
    """A table often holds its classes twice, as names and as codes."""
    if len(rows) < 10 * n_classes:
        return
    one_of_each = rows[np.unique(y[rows], return_index=True)[1]]
    positions = y[rows].astype(int)
    for column in features:
        codes = column.values[one_of_each]
        if len(set(codes)) == n_classes and np.array_equal(codes[positions], column.values[rows]):
            notes.append(f"{quote(column.name)} gives the target away: it has one value per class.")


def _number_groups(column: Column, rows: Integers, notes: list[str]) -> Integers:
    """Each of the rows' groups, from 0 with no gaps. A row with none is a group by itself."""
    groups = np.zeros(len(column.values), dtype=np.int64)
    groups[rows] = np.unique(column.values[rows], return_inverse=True, equal_nan=False)[1]
    if n_alone := int(np.isnan(column.values[rows]).sum()):
        notes.append(
            f"Made a group of each of {count(n_alone, 'row')} with no {quote(column.name)}."
        )
    return groups
