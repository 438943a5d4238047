"""Times as numbers that read well in a rule: dates in years, and durations in seconds."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forest_core.arrays import Floats

_DURATION = re.compile(
    r"(?:(\d{1,6}) days?,? )?(\d{1,6}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?([ap]m)?", re.I
)


def time_numbers(times: NDArray[Any]) -> Floats:
    """From datetime64 or timedelta64. The middle of 2021 is 2021.5."""
    if times.dtype.kind == "m":
        return np.asarray(times / np.timedelta64(1, "s"))
    moments, year = times.astype("datetime64[us]"), times.astype("datetime64[Y]")
    start, end = year.astype(moments.dtype), (year + np.timedelta64(1, "Y")).astype(moments.dtype)
    return np.asarray(1970 + year.astype(np.int64) + (moments - start) / (end - start))


def time_number(value: object) -> float | None:
    """From a Python date, time or duration, or from its ISO text. None for anything else."""
    if isinstance(value, str | time):
        if (seconds := read_duration(str(value))) is not None:
            return seconds
        try:
            value = datetime.fromisoformat(str(value))
        except ValueError:
            return None
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, date):
        value = np.datetime64(value)
    is_time = isinstance(value, np.datetime64 | np.timedelta64)
    return float(time_numbers(np.array(value))) if is_time else None


def read_duration(text: str) -> float | None:
    """Seconds. 21:01 is read as minutes and seconds, and a time of day counts from midnight."""
    if not (parts := _DURATION.fullmatch(text)):
        return None
    days, first, second, third, fraction, half = parts.groups("")
    hours, minutes, seconds = (first, second, third) if third or half else ("0", first, second)
    whole_hours = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
    whole_minutes = 60 * (24 * int(days or 0) + whole_hours) + int(minutes)
    return 60 * whole_minutes + float(f"0{seconds}.{fraction[1:]}")
