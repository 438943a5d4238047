"""Scoring a forest's plain votes after each tree. Small whole numbers make it faster than `scorer`.

A class's mark is 256 for each vote, plus 255 less the class. So a row's highest mark is that of the
winner, ties go to the lowest class, and the mark's last byte says which class it is.
"""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.jit import kernel, step
from forest_core.kernels.reached import Line, Reached, line_of

VOTE, LAST_CLASS = 256, 255
# Up to here it is quicker to visit every class, many rows at once, than only the one voted for.
FEW_CLASSES = 8


class Count(NamedTuple):
    y: Integers
    marks: Integers  # (n_classes, n_rows)
    highest: Integers
    ones: Integers


def new_count(y: Floats, n_classes: int) -> Count:
    marks = (LAST_CLASS - np.arange(n_classes, dtype=np.int32))[:, None].repeat(len(y), axis=1)
    return Count(y.astype(np.uint8), marks, np.zeros(len(y), np.int32), np.ones(len(y), np.uint8))


@kernel
def count_votes(
    reached: Reached, out_of_bag: bool, alone: bool, count: Count, sums: Floats
) -> None:
    """After each tree, put in `sums` the number of rows with a vote, and how many are wrong."""
    for tree in range(len(sums)):
        line = line_of(reached, tree)
        _add_votes(line, line.left_out if out_of_bag else count.ones, alone, count)
        n_rows = n_right = np.int32(0)
        for row in range(len(count.y)):
            has_vote = count.highest[row] >= VOTE
            is_right = np.uint8(~count.highest[row]) == count.y[row]
            n_rows, n_right = np.int32(n_rows + has_vote), np.int32(n_right + (has_vote & is_right))
        sums[tree, 0], sums[tree, 1] = n_rows, n_rows - n_right


@step
def _add_votes(line: Line, counted: Integers, alone: bool, count: Count) -> None:
    marks, highest = count.marks, count.highest
    if alone:
        for row in range(len(highest)):
            highest[row] = VOTE * counted[row] + LAST_CLASS - line.votes[row]
    elif len(marks) <= FEW_CLASSES:
        for label in range(len(marks)):
            for row in range(len(highest)):
                is_for = counted[row] & (line.votes[row] == np.uint8(label))
                mark = np.int32(marks[label, row] + VOTE * is_for)
                marks[label, row], highest[row] = mark, max(highest[row], mark)
    else:
        for row in range(len(highest)):
            mark = np.int32(marks[line.votes[row], row] + VOTE * counted[row])
            marks[line.votes[row], row], highest[row] = mark, max(highest[row], mark)
