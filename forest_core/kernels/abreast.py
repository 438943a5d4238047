"""Sending many rows down a tree, ten abreast.

The ten steps do not wait for one another, so the processor works on them all at once. This beats
`walker.walk_together` once there are enough rows to repay laying out each tree as a course.
"""

from typing import Any, NamedTuple

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.course import (
    Course,
    Track,
    entry_of,
    last_shared_slot,
    lay_course,
    new_course,
    next_slot,
    note_nodes,
    note_values,
)
from forest_core.kernels.jit import kernel, routine, step
from forest_core.kernels.keys import LANES, Groups, Keyed, fill_groups, new_groups
from forest_core.kernels.layout import Splits
from forest_core.kernels.reached import Line, Reached, line_of

# Few enough to be still in the nearest cache when they are sent.
REGROUPED_AT_ONCE = 8 * LANES
GROUPS_PER_START = 4


class Batch(NamedTuple):
    """Some rows, of which the first have a known answer `y` from any tree that drew them.

    For each tree, those of them that it left out are grouped afresh. The rest are grouped once.
    """

    y: Floats
    votes: Integers  # `y` as bytes, where it holds classes
    known: Keyed
    rest: Groups
    rising: bool  # whether there is just one column, of numbers, and both kinds are in its order


class Room(NamedTuple):
    """What one thread writes in."""

    course: Course
    places: Integers
    groups: Groups


def new_batch(keyed: Keyed, y: Floats, rising: bool = False) -> Batch:
    n_rows, n_columns = keyed.keys.shape
    rest = new_groups(n_rows - len(y), n_columns)
    fill_groups(keyed, np.arange(len(y), n_rows, dtype=np.uint32), rest)
    # Even an empty view would keep every row's keys alive.
    keys = keyed.keys[: len(y)] if len(y) else np.empty((0, n_columns), np.uint64)
    known = Keyed(keyed.row[: len(y)], keys, keyed.column)
    return Batch(y, y.clip(0, 255).astype(np.uint8), known, rest, rising)


def new_room(batch: Batch, n_nodes: int) -> Room:
    places = np.empty(len(batch.y), np.uint32)
    groups = new_groups(REGROUPED_AT_ONCE, batch.known.keys.shape[1])
    return Room(new_course(n_nodes), places, groups)


@kernel
def walk_abreast(
    splits: Splits,
    value: Floats,
    first_node: Integers,
    batch: Batch,
    room: Room,
    reached: Reached,
) -> None:
    """Fill a line of `reached` for each tree that `first_node` bounds."""
    for tree in range(len(first_node) - 1):
        root, stop = first_node[tree], first_node[tree + 1]
        line = line_of(reached, tree)
        lay_course(splits, root, stop, batch.known.column, room.course)
        if len(line.leaves) or splits.left_categories.shape[1]:
            note_nodes(root, stop, room.course)
        if len(line.values) or len(line.votes):
            note_values(value[root:stop], room.course)
        n_unknown = _answer_known(batch, line, room.places)
        for first in range(0, n_unknown, room.groups.row.size):
            places = room.places[first : min(first + room.groups.row.size, n_unknown)]
            n_groups = fill_groups(batch.known, places, room.groups)
            groups = Groups(room.groups.row[:n_groups], room.groups.keys[:n_groups])
            _send(splits.left_categories, room.course, groups, batch.rising, line)
        _send(splits.left_categories, room.course, batch.rest, batch.rising, line)


@step
def _answer_known(batch: Batch, line: Line, places: Integers) -> int:
    """Answer `y` for all of those rows, and list the places of the ones to ask about after all."""
    for row in range(min(len(batch.y), len(line.values))):
        line.values[row] = batch.y[row]
    for row in range(min(len(batch.y), len(line.votes))):
        line.votes[row] = batch.votes[row]
    n_listed = 0
    for place in range(len(batch.y)):
        places[np.uint64(n_listed)] = place
        n_listed += line.left_out[batch.known.row[place]]
    return n_listed


@step
def _send(
    left_categories: Integers, course: Course, groups: Groups, rising: bool, line: Line
) -> None:
    if not rising:
        _run(left_categories, course, np.uint64(0), groups, line)
        return
    for first in range(0, len(groups.keys), GROUPS_PER_START):
        stop = first + GROUPS_PER_START
        few = Groups(groups.row[first:stop], groups.keys[first:stop])
        start = last_shared_slot(course, few.keys[0, 0], few.keys[-1, -1])
        _run(left_categories, course, start, few, line)


@routine
def _run(left_categories: Integers, course: Course, start: Any, groups: Groups, line: Line) -> None:
    # Each call is compiled apart, so trees without categories pay nothing for them.
    if left_categories.shape[1]:
        _run_groups(left_categories, course, start, groups, True, line)
    else:
        _run_groups(left_categories, course, start, groups, False, line)


@step
def _run_groups(
    left_categories: Integers,
    course: Course,
    start: Any,
    groups: Groups,
    categories: bool,
    line: Line,
) -> None:
    for group in range(len(groups.keys)):
        track = Track(course, left_categories, categories, groups.keys[group])
        at = (start, start, start, start, start, start, start, start, start, start)
        before, total = np.uint64(1), np.uint64(0)
        # Every step but a leaf's is to a later slot, so the total stands still only at the end.
        while total != before:
            at = (
                next_slot(track, at[0], 0), next_slot(track, at[1], 1),
                next_slot(track, at[2], 2), next_slot(track, at[3], 3),
                next_slot(track, at[4], 4), next_slot(track, at[5], 5),
                next_slot(track, at[6], 6), next_slot(track, at[7], 7),
                next_slot(track, at[8], 8), next_slot(track, at[9], 9),
            )  # fmt: skip
            before, total = total, at[0] + at[1] + at[2] + at[3] + at[4]
            total += at[5] + at[6] + at[7] + at[8] + at[9]
        if len(line.leaves):
            for lane in range(LANES):
                line.leaves[groups.row[group, lane]] = course.node[entry_of(at[lane])]
        if len(line.values):
            for lane in range(LANES):
                line.values[groups.row[group, lane]] = course.value[entry_of(at[lane])]
        if len(line.votes):
            for lane in range(LANES):
                line.votes[groups.row[group, lane]] = np.int32(course.value[entry_of(at[lane])])
