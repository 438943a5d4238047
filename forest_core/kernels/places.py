"""Putting a node's rows in order of a feature, without sorting them.

Each row gets a place: equal values share one, and a larger value has a later one. Places may be
empty, but there are never many more places than rows.

    levels in the node   40  7  40  93
    places                1  0   1   2
"""

import numpy as np

from forest_core.arrays import Integers
from forest_core.kernels.jit import routine, step
from forest_core.kernels.workspace import FEW_ROWS, Summary, Workspace

ONE = np.uint64(1)


@step
def gather_levels(rows: Integers, column: Integers, work: Workspace) -> tuple[int, int]:
    """Copy the node's levels of one feature to `work.level`; give the lowest and the highest."""
    if len(rows) <= FEW_ROWS:
        lowest = highest = int(np.int64(column[rows[0]]))
        for index in range(len(rows)):
            work.level[index] = level = column[rows[index]]
            lowest, highest = lesser(lowest, level), greater(highest, level)
        return lowest, highest
    for index in range(len(rows)):
        work.level[index] = column[rows[index]]
    # On its own, this loop takes eight levels at a time.
    low = high = work.level[0]
    for index in range(len(rows)):
        low, high = min(low, work.level[index]), max(high, work.level[index])
    return int(np.int64(low)), int(np.int64(high))


@step
def lesser(one: int, other: int) -> int:
    """`min` by arithmetic. In a loop the compiler turns the built-in into a branch."""
    return one + ((other - one) & ((other - one) >> 63))


@step
def greater(one: int, other: int) -> int:
    return one + other - lesser(one, other)


@step
def assign_places(n_rows: int, lowest: int, highest: int, work: Workspace) -> int:
    """Fill `work.place` from `work.level` in the cheapest way; give the number of places."""
    span = highest - lowest + 1
    if span <= n_rows + n_rows // 2:
        for index in range(n_rows):
            work.place[index] = work.level[index] - lowest
        return span
    if n_rows <= FEW_ROWS:
        _count_lower_rows(n_rows, work)
        return n_rows
    if span <= 256 * n_rows:
        return _count_lower_levels(work.level, n_rows, lowest, highest, 0, work)
    # Nearly every word of bits would be empty, so first close the gaps between words.
    n_words = _count_lower_levels(work.level, n_rows, lowest, highest, 6, work)
    for index in range(n_rows):
        work.place[index] = (work.place[index] << 6) | (work.level[index] & 63)
    return _count_lower_levels(work.place, n_rows, 0, 64 * n_words - 1, 0, work)


@step
def _count_lower_rows(n_rows: int, work: Workspace) -> None:
    """All pairs: for a few rows this beats any sort, because it never branches."""
    level = work.level
    for index in range(n_rows, n_rows + FEW_ROWS):
        level[np.uint64(index)] = 2**31 - 1
    if n_rows <= 4:
        for index in range(4):
            work.place[index] = _count_lower(level, 4, level[index])
    else:
        for index in range(n_rows):
            work.place[index] = _count_lower(level, FEW_ROWS, level[index])


@step
def _count_lower(levels: Integers, count: int, level: int) -> int:
    lower = 0
    for other in range(count):
        lower += levels[other] < level
    return lower


@step
def _count_lower_levels(
    levels: Integers, n_rows: int, lowest: int, highest: int, shift: int, work: Workspace
) -> int:
    """Set a bit for each `level >> shift`. A row's place is the number of bits below its own."""
    occupied, occupied_before, place = work.occupied, work.occupied_before, work.place
    for index in range(n_rows):
        level = np.uint32(levels[index] >> shift)
        occupied[level >> 6] |= ONE << np.uint64(level & 63)
    words = occupied[lowest >> (shift + 6) : (highest >> (shift + 6)) + 1]
    before = occupied_before[lowest >> (shift + 6) :]
    n_places = 0
    for word in range(len(words)):
        before[word] = n_places
        n_places += _count_bits(words[word])
    for index in range(n_rows):
        level = np.uint32(levels[index] >> shift)
        below = occupied[level >> 6] & ((ONE << np.uint64(level & 63)) - ONE)
        place[index] = occupied_before[level >> 6] + _count_bits(below)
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
