"""Putting a node's rows in order of a feature, without sorting them.

Each row gets a place: equal values share one, and a larger value has a later one. Places may be
empty, but there are never many more places than rows.

    levels in the node   40  7  40  93
    places                1  0   1   2
"""

import numpy as np

from forest_core.arrays import Integers
from forest_core.kernels.compiling import routine, step
from forest_core.kernels.workspace import Summary, Workspace

ONE = np.uint64(1)


@step
def gather_levels(rows: Integers, column: Integers, work: Workspace) -> tuple[int, int]:
    """Copy the node's levels of one feature to `work.level`; give the lowest and the highest."""
    lowest = highest = column[rows[0]]
    for index in range(len(rows)):
        level = column[rows[index]]
        work.level[index] = level
        lowest, highest = min(lowest, level), max(highest, level)
    return int(lowest), int(highest)


@step
def assign_places(n_rows: int, lowest: int, highest: int, work: Workspace) -> int:
    """Fill `work.place` from `work.level` in the cheapest way; give the number of places."""
    span = highest - lowest + 1
    if span <= n_rows + n_rows // 2:
        for index in range(n_rows):
            work.place[index] = work.level[index] - lowest
        return span
    if n_rows * n_rows < 24 * n_rows + span // 6:
        _count_lower_rows(n_rows, work)
        return n_rows
    return _count_lower_levels(n_rows, lowest, highest, work)


@step
def _count_lower_rows(n_rows: int, work: Workspace) -> None:
    """All pairs: for a few rows this beats any sort, because it never branches."""
    for index in range(n_rows):
        level, lower = work.level[index], np.uint32(0)
        for other in range(n_rows):
            lower = np.uint32(lower + (work.level[other] < level))
        work.place[index] = lower


@step
def _count_lower_levels(n_rows: int, lowest: int, highest: int, work: Workspace) -> int:
    """Set a bit for each level present. A row's place is the number of bits below its own."""
    for index in range(n_rows):
        level = work.level[index]
        work.occupied[level >> 6] |= ONE << np.uint64(level & 63)
    words = work.occupied[lowest >> 6 : (highest >> 6) + 1]
    before = work.occupied_before[lowest >> 6 :]
    n_places = 0
    for word in range(len(words)):
        before[word] = n_places
        n_places += _count_bits(words[word])
    for index in range(n_rows):
        level = work.level[index]
        below = work.occupied[level >> 6] & ((ONE << np.uint64(level & 63)) - ONE)
        work.place[index] = work.occupied_before[level >> 6] + _count_bits(below)
    for word in range(len(words)):
        words[word] = 0
    return n_places


@step
def _count_bits(word: np.uint64) -> int:
    """The compiler recognises this sum of ever wider fields, and emits a single instruction."""
    pairs, nibbles = np.uint64(0x5555555555555555), np.uint64(0x3333333333333333)
    word -= (word >> ONE) & pairs
    word = (word & nibbles) + ((word >> np.uint64(2)) & nibbles)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56)))


@step
def put_missing_first(n_rows: int, missing: int, work: Workspace) -> None:
    """Move the rows at level `missing` from the last place to a new first one."""
    for index in range(n_rows):
        work.place[index] = 0 if work.level[index] == missing else work.place[index] + 1


@routine
def order_by_target(node: Summary, n_places: int, label: int, work: Workspace) -> None:
    """Reorder places, one per category, by mean target (with over two classes, `label`'s share).

    For a number or two classes, the best of all subsets is a cut in this order (Breiman, 1984).
    """
    tally, mean = work.tally, work.gain
    for index in range(node.n_rows):
        weight, place = work.weight[index], work.place[index]
        tally[2 * place] += weight
        if node.n_classes > 2:
            tally[2 * place + 1] += weight * (work.label[index] == label)
        else:
            tally[2 * place + 1] += work.amount[index]
    for place in range(n_places):
        mean[place] = tally[2 * place + 1] / tally[2 * place] if tally[2 * place] else np.inf
        tally[2 * place] = tally[2 * place + 1] = 0.0
    for place in range(n_places):
        earlier = 0
        for other in range(n_places):
            earlier += mean[other] < mean[place]
        work.new_place[place] = earlier
    for index in range(node.n_rows):
        work.place[index] = work.new_place[work.place[index]]
