"""A tree rewritten so that a step down it is one comparison and one addition, with no branch.

A node's slot holds its limit: higher keys go right. Two words further on is its link, which says
which column to read and where the left child is. The right child is in the slot after the left.
A leaf has the highest limit and links to itself.

    word    0      1      2      3      4      5      6      7
            root   .      root   .      left   right  left   right
            limits        links         limits        links
"""

from typing import Any, NamedTuple

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.jit import routine, step
from forest_core.kernels.keys import HIGHEST_KEY, LANES, LOWEST_KEY, key_of
from forest_core.kernels.layout import Splits

ONE, TO_LINK, PAIR, HALF_WORD = (np.uint64(number) for number in (1, 2, 4, 32))


class Course(NamedTuple):
    words: Integers
    slot: Integers  # of each node of the tree
    node: Integers  # this and the next are by `entry_of` a slot
    value: Floats


class Track(NamedTuple):
    """One group on one course."""

    course: Course
    left_categories: Integers
    categories: bool  # whether any split can be on categories
    keys: Integers


def new_course(n_nodes: int) -> Course:
    words = np.empty(2 * n_nodes + 6, np.uint64)
    # So that no pair of siblings lies across two cache lines.
    aligned = words[-words.ctypes.data % 32 // 8 :]
    slot, node = np.empty((2, n_nodes + 1), np.uint32)
    return Course(aligned, slot, node, np.empty(n_nodes + 1))


@step
def entry_of(slot: Any) -> Any:
    """Slots 0, 4, 5, 8, 9 have the entries 0, 2, 3, 4, 5."""
    return (slot + ONE) >> ONE


@routine
def lay_course(splits: Splits, root: int, stop: int, column: Integers, course: Course) -> None:
    """A node's children take the next free pair. Leaves go through the same motions, to no effect,
    because a branch on them would be a coin toss for the processor."""
    right, threshold = splits.right[root:stop], splits.threshold[root:stop]
    feature, missing_left = splits.feature[root:stop], splits.missing_left[root:stop]
    free = PAIR
    for node in range(len(right)):
        inner = np.uint64(right[node] != 0)
        course.slot[(np.uint64(node) + ONE) * inner] = free
        course.slot[(np.uint64(node) + right[node]) * inner] = free + ONE
        free += PAIR * inner
    course.slot[0] = 0
    for node in range(len(right)):
        # A split on categories has the threshold NaN, and gets LOWEST_KEY.
        limit = key_of(threshold[node]) * np.uint64(not np.isnan(threshold[node]))
        course.words[course.slot[node]] = limit | (np.uint64(right[node] != 0) - ONE)
    for node in range(len(right)):
        inner = np.uint64(right[node] != 0)
        asked = column[np.uint32(feature[node]) * inner, np.uint8(missing_left[node])]
        left = np.uint64(course.slot[np.uint64(node) + inner])
        course.words[course.slot[node] + TO_LINK] = left << HALF_WORD | np.uint64(LANES * asked)


@routine
def note_nodes(root: int, stop: int, course: Course) -> None:
    for node in range(stop - root):
        course.node[entry_of(course.slot[node])] = root + node


@routine
def note_values(values: Floats, course: Course) -> None:
    for node in range(len(values)):
        course.value[entry_of(course.slot[node])] = values[node]


@step
def next_slot(track: Track, slot: Any, lane: int) -> Any:
    """One step for one lane. It agrees with `layout.goes_left`."""
    course, left_categories, categories, keys = track
    limit, link = course.words[slot], course.words[slot + TO_LINK]
    key = keys[np.uint64(np.uint32(link)) + np.uint64(lane)]
    right = limit < key
    if categories:
        code = np.uint32(key * np.uint64(limit == LOWEST_KEY))
        right &= left_categories[course.node[entry_of(slot)], np.uint32(code >> 8)] & code == 0
    return (link >> HALF_WORD) + np.uint64(right)


@step
def last_shared_slot(course: Course, lowest: Any, highest: Any) -> Any:
    """With one column of numbers: how far all the keys from `lowest` to `highest` go together."""
    slot = np.uint64(0)
    while True:
        limit = course.words[slot]
        if (limit == HIGHEST_KEY) | ((limit < lowest) != (limit < highest)):
            return slot
        slot = (course.words[slot + TO_LINK] >> HALF_WORD) + np.uint64(limit < lowest)
