"""What changes in a model's totals when one value of a row is swapped for another.

A swap matters to a tree only if it changes an answer on the row's own path, and then only from
that node down. So each row is walked once, and just those detours are followed:

        x1 <= 3          x1 swapped for 2: the same answer, so nothing to do
        /     \\
    x2 <= 5    .         x2 swapped for 7 or for 9: one detour, from the right child
     /    \\
   leaf    .             x3 swapped for anything: never asked, so nothing to do

Each value has `LANES` stand-ins, one per shuffle, and a set of lanes is a bit mask. Lanes that
leave the path at the same node travel together until a question about their feature parts them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from forest_core.arrays import Flags, Floats, Integers
from forest_core.kernels.jit import kernel, step
from forest_core.kernels.layout import LEAF, Splits, Terms, goes_left
from forest_core.kernels.walker import add_leaf, child_on_side

LANES = 8
_IS_SET = (np.arange(2**LANES)[:, None] >> np.arange(LANES) & 1).astype(np.float64)
_DETOUR = np.dtype([(name, np.uint32) for name in ("node", "row", "feature", "lanes")])

# What a detour does next: nothing at a leaf, walk on, or face a question about its own feature.
DONE, WALK, FORK = range(3)


class Swaps(NamedTuple):
    """A block of rows, and the values that stand in for theirs."""

    X: Floats  # (n_rows, n_features)
    values: Floats  # (n_rows, n_features, LANES)
    missing: Integers  # (n_rows, n_features) the lanes whose value is NaN
    in_use: int  # the lanes that hold a shuffle


class Room(NamedTuple):
    """For the walks down one tree."""

    at: Integers  # (n_rows,) the node on each row's own path
    on_path: Integers  # (n_rows * n_features,) the lanes that have not left it
    detours: NDArray[Any]
    walking: Integers  # the rows, and later the detours, that are on their way
    task: Integers  # for each detour in `walking`
    forking: Integers


def new_room(n_rows: int, n_features: int) -> Room:
    # One to spare, because a detour is written before it is known to be needed.
    most = n_rows * n_features * LANES + 1
    return Room(
        at=np.empty(n_rows, np.uint32),
        on_path=np.empty(n_rows * n_features, np.uint8),
        detours=np.empty(most, _DETOUR),
        walking=np.empty(most, np.uint32),
        task=np.empty(most, np.uint8),
        forking=np.empty(most, np.uint32),
    )


@step
def lanes_going_left(splits: Splits, node: Any, swaps: Swaps, row: Any, feature: Any) -> int:
    threshold, lanes = splits.threshold[node], 0
    if np.isnan(threshold) | (swaps.missing[row, feature] != 0):
        for lane in range(LANES):
            lanes |= int(goes_left(splits, node, swaps.values[row, feature, lane])) << lane
    else:
        for lane in range(LANES):
            lanes |= int(swaps.values[row, feature, lane] <= threshold) << lane
    return lanes


@step
def write_detour(room: Room, place: int, node: Any, row: Any, feature: Any, lanes: int) -> None:
    detour = room.detours[np.uint64(place)]
    detour["node"], detour["row"], detour["feature"], detour["lanes"] = node, row, feature, lanes


@step
def walk_own_paths(splits: Splits, swaps: Swaps, room: Room, n_walking: int) -> int:
    """Take the walking rows to their leaves, in step. Gives the number of detours that start."""
    count = 0
    while n_walking:
        n_left = 0
        for index in range(n_walking):
            row = room.walking[index]
            node = room.at[row]
            feature = np.uint32(splits.feature[node])
            left = goes_left(splits, node, swaps.X[row, feature])
            cell = np.uint64(row * swaps.X.shape[1] + feature)
            disagreeing = lanes_going_left(splits, node, swaps, row, feature) ^ -int(left)
            parting = disagreeing & int(room.on_path[cell])
            room.on_path[cell] ^= parting
            write_detour(room, count, child_on_side(splits, node, not left), row, feature, parting)
            count += parting != 0
            room.at[row] = child_on_side(splits, node, left)
            room.walking[np.uint64(n_left)] = row
            n_left += splits.feature[room.at[row]] != LEAF
        n_walking = n_left
    return count


@step
def move_detour(splits: Splits, room: Room, place: Any, node: Any, index: int) -> None:
    """Put a detour at `node`, and list it at `index` of `walking` with its next task."""
    detour, asked = room.detours[np.uint64(place)], splits.feature[np.uint64(node)]
    room.task[np.uint64(index)] = int(asked != LEAF) + int(asked == detour["feature"])
    room.walking[np.uint64(index)], detour["node"] = place, node


@step
def sort_by_task(room: Room, n_listed: int) -> tuple[int, int]:
    """Split `walking` into itself and `forking`, without a branch. Gives their lengths."""
    n_walking, n_forking = 0, 0
    for index in range(n_listed):
        place, task = room.walking[index], room.task[index]
        room.walking[np.uint64(n_walking)] = room.forking[np.uint64(n_forking)] = place
        n_walking += int(task) & WALK
        n_forking += int(task) >> 1
    return n_walking, n_forking


@step
def follow_detours(splits: Splits, swaps: Swaps, room: Room, count: int) -> int:
    """Take the detours to their leaves, in step. Gives their number, which grows as they fork."""
    n_started, n_listed = 0, 0
    while n_listed or n_started < count:
        for new in range(n_started, count):
            move_detour(splits, room, new, room.detours[new]["node"], n_listed + new - n_started)
        n_walking, n_forking = sort_by_task(room, n_listed + count - n_started)
        n_started, n_listed = count, n_walking + n_forking
        for index in range(n_walking):
            place = room.walking[index]
            node, row = room.detours[place]["node"], room.detours[place]["row"]
            left = goes_left(splits, node, swaps.X[row, np.uint32(splits.feature[node])])
            move_detour(splits, room, place, child_on_side(splits, node, left), index)
        for index in range(n_forking):
            place = room.forking[index]
            detour = room.detours[place]
            node, row, feature = detour["node"], detour["row"], detour["feature"]
            lanes = int(detour["lanes"])
            to_left = lanes & lanes_going_left(splits, node, swaps, row, feature)
            # If the lanes part, those that go right become a new detour.
            write_detour(room, count, node + splits.right[node], row, feature, lanes ^ to_left)
            count += (to_left != 0) & (to_left != lanes)
            detour["lanes"] = to_left + (lanes >> (LANES * (to_left != 0)))
            child = child_on_side(splits, node, to_left != 0)
            move_detour(splits, room, place, child, n_walking + index)
    return count


@step
def add_to_lanes(terms: Terms, term: Any, amount: float, lanes: Any, change: Floats) -> None:
    column = np.uint32(terms.column[term])
    for lane in range(LANES):
        change[column, lane] += amount * _IS_SET[lanes, lane]


@step
def trade_leaves(terms: Terms, old: Any, new: Any, lanes: Any, change: Floats) -> None:
    """In the given lanes, take away the terms of leaf `old` and add those of leaf `new`."""
    lost, won = terms.first[old], terms.first[new]
    if (terms.first[old + 1] - lost == 1) & (terms.first[new + 1] - won == 1):
        if terms.column[lost] != terms.column[won]:
            add_to_lanes(terms, lost, -terms.amount[lost], lanes, change)
            add_to_lanes(terms, won, terms.amount[won], lanes, change)
        elif terms.amount[lost] != terms.amount[won]:
            add_to_lanes(terms, won, terms.amount[won] - terms.amount[lost], lanes, change)
        return
    for term in range(lost, terms.first[old + 1]):
        add_to_lanes(terms, term, -terms.amount[term], lanes, change)
    for term in range(won, terms.first[new + 1]):
        add_to_lanes(terms, term, terms.amount[term], lanes, change)


@kernel
def add_up_swaps(
    splits: Splits,
    terms: Terms,
    roots: Integers,
    swaps: Swaps,
    counted: Flags,
    room: Room,
    totals: Floats,
    changes: Floats,
) -> None:
    """Add to `totals` (n_rows, n_columns), and to `changes` (n_rows, n_features, n_columns, LANES)
    what each swap does to them. A row meets only its trees in `counted` (n_trees, n_rows).
    """
    for tree in range(len(roots)):
        n_walking = 0
        for row in range(len(totals)):
            room.at[row], room.walking[n_walking] = roots[tree], row
            n_walking += counted[tree, row] & (splits.feature[roots[tree]] != LEAF)
        for cell in range(len(room.on_path)):
            room.on_path[cell] = swaps.in_use
        count = follow_detours(splits, swaps, room, walk_own_paths(splits, swaps, room, n_walking))
        for row in range(len(totals)):
            if counted[tree, row]:
                add_leaf(terms, room.at[row], totals[row])
        for place in range(count):
            detour = room.detours[place]
            change = changes[detour["row"], detour["feature"]]
            trade_leaves(terms, room.at[detour["row"]], detour["node"], detour["lanes"], change)
