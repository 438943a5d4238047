"""Rows as keys: whole numbers that rise as their values do, and are quicker to compare.

A feature with missing values gets a second column. Missing is above every value in the first, and
below every value in the second, so a split has only to read the right one.
"""

from typing import Any, NamedTuple

import numpy as np

from forest_core.arrays import Flags, Floats, Integers
from forest_core.kernels.jit import kernel, prefetch, step

# As many as fit in the processor's registers.
LANES = 10
# Rows that take up over two cache lines are worth asking for a group ahead.
KEYS_PER_LINE, WIDE = 8, 16
LOWEST_KEY, HIGHEST_KEY = np.uint64(0), np.uint64(2**64 - 1)
# A category's key is this, plus 256 times its word in `left_categories`, plus its bit in that word.
CATEGORY = np.uint64(2**32)


class Keyed(NamedTuple):
    """Rows in the order in which they will be sent. A row's position here is its place."""

    row: Integers  # (n_rows,)
    keys: Integers  # (n_rows, n_columns)
    column: Integers  # (n_features, 2) the column to read if missing values go right, or left


class Groups(NamedTuple):
    """Rows in tens. A group holds its ten keys of one column, then those of the next."""

    row: Integers  # (n_groups, LANES)
    keys: Integers  # (n_groups, n_columns * LANES)


def new_keyed(rows: Floats, order: Integers, is_category: Flags) -> Keyed:
    missing, column = np.isnan(rows), np.arange(rows.shape[1]).repeat(2).reshape(-1, 2)
    if missing.any():
        gappy = np.flatnonzero(missing.any(axis=0))
        column[gappy, 1] = rows.shape[1] + np.arange(len(gappy))
    keyed = Keyed(order, np.empty((len(rows), column.max() + 1), np.uint64), column)
    fill_keys(rows, is_category, keyed)
    return keyed


def new_groups(n_rows: int, n_columns: int) -> Groups:
    n_groups = -(-n_rows // LANES)
    keys = np.empty((n_groups, n_columns * LANES), np.uint64)
    return Groups(np.empty((n_groups, LANES), np.uint32), keys)


@step
def key_of(value: float) -> Any:
    """The float's bits, all turned over if it is negative. Adding 0 makes -0 into 0."""
    bits = np.float64(value + 0.0).view(np.int64)
    return np.uint64(bits ^ ((bits >> 63) | -(2**63)))


@kernel
def fill_keys(rows: Floats, is_category: Flags, keyed: Keyed) -> None:
    plain = keyed.keys.shape[1] == rows.shape[1] and not is_category.any()
    for place in range(len(rows)):
        values, keys = rows[keyed.row[place]], keyed.keys[place]
        for feature in range(len(values)):
            keys[feature] = key_of(values[feature])
        for feature in range(0 if plain else len(values)):
            value, other = values[feature], keyed.column[feature, 1]
            if np.isnan(value):
                keys[feature] = CATEGORY if is_category[feature] else HIGHEST_KEY
                keys[other] = LOWEST_KEY
                continue
            if is_category[feature]:
                keys[feature] = CATEGORY | np.uint64((int(value) >> 3) << 8 | 1 << (int(value) & 7))
            keys[other] = keys[feature]


@kernel
def fill_groups(keyed: Keyed, places: Integers, groups: Groups) -> int:
    """Give the number of groups. The last of `places` also takes any lanes that are left over."""
    n_groups = (len(places) + LANES - 1) // LANES
    for group in range(n_groups):
        keys = groups.keys[group]
        for lane in range(LANES):
            place = places[np.uint64(min(LANES * group + lane, len(places) - 1))]
            groups.row[group, lane] = keyed.row[place]
            if keyed.keys.shape[1] > WIDE:
                _fetch_row(
                    keyed, places[np.uint64(min(LANES * (group + 1) + lane, len(places) - 1))]
                )
            for column in range(keyed.keys.shape[1]):
                keys[np.uint64(LANES * column + lane)] = keyed.keys[place, column]
    return n_groups


@step
def _fetch_row(keyed: Keyed, place: int) -> None:
    keys = keyed.keys[place]
    for column in range(0, len(keys) + KEYS_PER_LINE - 1, KEYS_PER_LINE):
        prefetch(keys, min(column, len(keys) - 1))
