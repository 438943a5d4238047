"""Rules in words. A number is rounded only as far as leaves every comparison shown true."""

import math
from collections.abc import Callable, Sequence

from forest_core.arrays import Floats

FEWEST_DIGITS = 3
MOST_NAMES = 6


def rounded(number: float, still_true: Callable[[float], bool]) -> str:
    """The shortest form, of three digits or more, for which `still_true` holds."""
    whole_digits = len(f"{abs(number):.0f}") if abs(number) < 1e9 else 0
    for digits in range(max(FEWEST_DIGITS, whole_digits), 18):
        text = f"{number:.{digits}g}"
        if still_true(float(text)):
            break
    return text


def threshold_text(threshold: float, values: Floats, query: float | None = None) -> str:
    """A rounding that sends each of the sorted training `values`, and `query`, the same way."""
    above = int(values.searchsorted(threshold, "right"))
    low = float(values[above - 1]) if above else -math.inf
    high = float(values[above]) if above < len(values) else math.inf
    if query is not None:
        low, high = (max(low, query), high) if query <= threshold else (low, min(high, query))
    return rounded(threshold, lambda shown: low <= shown < high)


def comparison_text(name: str, value: float, threshold: float, values: Floats) -> str:
    limit, left = threshold_text(threshold, values, value), value <= threshold

    def is_faithful(shown: float) -> bool:
        return (shown <= float(limit)) == left and abs(shown - value) <= 5e-5 * abs(value)

    return f"{name} = {rounded(value, is_faithful)} {'≤' if left else '>'} {limit}"


def list_text(names: Sequence[str]) -> str:
    """'a', 'a or b', 'a, b or c'; a long list ends in a count."""
    if len(names) > MOST_NAMES:
        names = [*names[: MOST_NAMES - 1], f"one of {len(names) - MOST_NAMES + 1} more"]
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
