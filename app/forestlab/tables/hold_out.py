"""Which rows are held out for testing. The same table gives the same rows on every machine."""

import numpy as np

from forest_core.arrays import Flags, Integers

# One that nobody makes data with: values drawn from this same stream would be held out by size.
SEED = 0x5EED_7E57_0F_F0E57


def _shuffled(n: int) -> Integers:
    # NumPy keeps a bit generator's raw stream fixed, but not its shuffles.
    return np.argsort(np.random.PCG64(SEED).random_raw(n), kind="stable")


def hold_out_rows(strata: Integers, share: float) -> Flags:
    """The same share of each stratum, to the nearest row, but never all of one."""
    sizes = np.bincount(strata)
    room = np.maximum(sizes - 1, 0)
    quotas = np.minimum((sizes * share).astype(int), room)
    # The rows lost to rounding down go to the strata that lost the most.
    neediest = np.argsort(quotas - sizes * share, kind="stable")
    shortfall = max(round(len(strata) * share), int(share > 0)) - quotas.sum()
    quotas[neediest[(quotas < room)[neediest]][:shortfall]] += 1

    order = _shuffled(len(strata))
    held = np.zeros(len(strata), dtype=np.bool_)
    for stratum, quota in enumerate(quotas):
        held[order[strata[order] == stratum][:quota]] = True
    return held


def hold_out_groups(groups: Integers, share: float) -> Flags:
    """Whole groups, as near to the share as a shuffled run of them comes, but never all."""
    sizes = np.bincount(groups)
    if share == 0 or len(sizes) < 2:
        return np.zeros(len(groups), dtype=np.bool_)
    order = _shuffled(len(sizes))
    misses = np.abs(np.cumsum(sizes[order])[:-1] - share * len(groups))
    return np.isin(groups, order[: misses.argmin() + 1])
