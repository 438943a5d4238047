"""Every random choice: one mulberry32 stream per tree. A stream is its 32-bit state."""

from forest_core.arrays import Integers
from forest_core.kernels.jit import kernel, step

LOW_32_BITS = 0xFFFFFFFF
STRIDE = 0x6D2B79F5


@step
def open_stream(seed: int, tree: int) -> int:
    """The stream of a tree, numbered from 1."""
    return seed ^ ((tree * 0x9E3779B9) & LOW_32_BITS)


@step
def draw_below(state: int, limit: int) -> tuple[int, int]:
    """The next state, and floor(u * limit) for the next draw u."""
    state = (state + STRIDE) & LOW_32_BITS
    mixed = ((state ^ (state >> 15)) * (state | 1)) & LOW_32_BITS
    mixed ^= (mixed + (mixed ^ (mixed >> 7)) * (mixed | 61)) & LOW_32_BITS
    return state, ((mixed ^ (mixed >> 14)) * limit) >> 32


@step
def count_up(items: Integers) -> None:
    for place in range(len(items)):
        items[place] = place


@step
def shuffle_place(state: int, items: Integers, place: int) -> int:
    """One move of a Fisher-Yates shuffle: fill `place` from the items at or after it."""
    state, offset = draw_below(state, len(items) - place)
    items[place], items[place + offset] = items[place + offset], items[place]
    return state


@step
def draw_sample(state: int, size: int, replace: bool, drawn: Integers, draws: Integers) -> int:
    """Put `size` rows in `drawn`, in draw order, and how often each row came up in `draws`.

    Taking every row without replacement leaves nothing to chance, so it uses no draw.
    """
    n_rows = len(draws)
    drawn = drawn[:n_rows]
    if replace:
        # A state is only a counter, so no draw has to wait for the one before.
        for place in range(size):
            drawn[place] = draw_below(state + place * STRIDE, n_rows & LOW_32_BITS)[1]
        state = (state + size * STRIDE) & LOW_32_BITS
    else:
        count_up(drawn)
        for place in range(size if size < n_rows else 0):
            state = shuffle_place(state, drawn, place)
    for row in range(n_rows):
        draws[row] = 0
    for place in range(size):
        draws[drawn[place]] += 1
    return state


@kernel
def replay_samples(
    seed: int, streams: Integers, size: int, replace: bool, drawn: Integers, draws: Integers
) -> None:
    """Fill a row of `draws` for each numbered stream. `drawn` is left with the last one's rows."""
    for index in range(len(streams)):
        draw_sample(open_stream(seed, int(streams[index])), size, replace, drawn, draws[index])


@kernel
def replay_candidates(states: Integers, counts: Integers, features: Integers) -> None:
    """Row i of `features` starts with the `counts[i]` candidates drawn from `states[i]`."""
    for index in range(len(states)):
        state = int(states[index])
        count_up(features[index])
        for place in range(counts[index]):
            state = shuffle_place(state, features[index], place)
