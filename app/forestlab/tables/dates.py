"""Dates and durations as people write them."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache

import numpy as np

from forest_core.arrays import Floats
from forest_core.data.times import read_duration, time_numbers
from forest_core.wording import quote
from forestlab.tables.choices import Answer, OpenQuestion
from forestlab.tables.column import Column

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAYS = [
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}-\d\d",
    r"\d\d?[-/]\d\d?[-/]\d\d(?:\d\d)?|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d",
    rf"(?:\d\d?[- ])?{_MONTH}[- ]\d{{4}}|\d\d?-{_MONTH}-\d\d|{_MONTH} \d\d?, \d{{4}}",
]
_CLOCK = r"[T, ]+(\d\d?:\d\d)(:[\d.]+)? ?([ap]m)? ?(?:Z|[-+]\d\d:?\d\d|[A-Z]{3}\S*)?"
DATE = re.compile(f"({'|'.join(_DAYS)})(?:{_CLOCK})?", re.I)
_EITHER_ORDER = ["%Y %m %d", "%Y %m", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y"]
_FORMATS = {"day_first": ["%d %m %Y", "%d %m %y"], "month_first": ["%m %d %Y", "%m %d %y"]}


def read_times(
    column: Column, texts: list[str], sample: list[str], order: str | None
) -> Floats | None:
    """Dates in years, or durations in seconds. None unless most of the sample is either."""
    name, timed = quote(column.name), [text for text in sample if read_duration(text) is not None]
    if 2 * len(timed) > len(sample):
        example = f"{quote(timed[0])} is {read_duration(timed[0]):g}"
        column.remarks.append(f"Read {name} as lengths of time, in which {example}.")
        return np.array([read_duration(text) for text in texts], np.float64)
    if 2 * sum(bool(DATE.fullmatch(text)) for text in sample) <= len(sample):
        return None
    column.has_dates = True
    column.remarks.append(f"Read the dates in {name} as years: the middle of 2021 is 2021.5.")
    if order or not any(re.match(r"\d\d?[-/]\d", text) for text in sample):
        return _read_dates(texts, order or "day_first")
    by_day, by_month = (_read_dates(texts, order) for order in _FORMATS)
    lead = np.isnan(by_month).sum() - np.isnan(by_day).sum()
    if not lead and (differ := np.abs(by_day - by_month) > 0).any():
        column.question = OpenQuestion(
            f"Which comes first in the dates of {name}, such as {quote(texts[differ.argmax()])}?",
            [Answer(f"the {part}", "date_order", f"{part}_first") for part in ("day", "month")],
        )
    return by_month if lead < 0 else by_day


def _read_dates(texts: list[str], order: str) -> Floats:
    @cache
    def read_day(text: str) -> datetime | None:
        words = " ".join(re.findall(r"\d+|\b[A-Za-z]{3}", text))
        for form in _FORMATS[order] + _EITHER_ORDER:
            with suppress(ValueError):
                return datetime.strptime(words, form)
        return None

    def read_moment(text: str) -> datetime | None:
        if not (parts := DATE.fullmatch(text)) or not (day := read_day(parts[1])):
            return None
        clock = parts[2] and read_duration(parts[2] + (parts[3] or ":00") + (parts[4] or ""))
        return day + timedelta(seconds=min(clock or 0, 86_399.999))

    return time_numbers(np.array([read_moment(text) for text in texts], "datetime64[us]"))
