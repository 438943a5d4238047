"""A column's cells as categories, which keep their text."""

import re
import unicodedata
from collections import Counter

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.data.categories import merge_spellings
from forest_core.data.dataset import MAX_CATEGORIES
from forest_core.wording import listing, quote, quoted
from forestlab.tables.column import Column


def read_categories(column: Column, texts: list[str], counts: Integers, numbers: Floats) -> Floats:
    """Each text's position. They are sorted, so that the order of the rows does not matter."""
    names = texts
    if len(texts) <= 2 * MAX_CATEGORIES:
        names, tally = _names(texts, numbers), Counter[str]()
        for name, n_rows in zip(names, counts.tolist(), strict=True):
            tally[name] += n_rows
        usual = merge_spellings(list(tally), list(tally.values()))
        names = [usual.get(name, name) for name in names]
        if slips := [f"{quote(slip)} as {quote(name)}" for slip, name in usual.items()]:
            column.remarks.append(f"In {quote(column.name)}, read {listing(slips, 3)}.")
        cases = Counter(map(str.casefold, set(names)))
        if alike := quoted(sorted({name for name in names if cases[name.casefold()] > 1})):
            column.remarks.append(f"In {quote(column.name)}, {alike} look alike but stay apart.")
    order = np.zeros(len(texts)) if np.isnan(numbers).any() else numbers
    pairs = sorted(zip(order.tolist(), names, strict=True))
    column.categories = tuple(dict.fromkeys(name for _, name in pairs))
    positions = {name: at for at, name in enumerate(column.categories)}
    return np.array([positions[name] for name in names], np.float64)


def _names(texts: list[str], numbers: Floats) -> list[str]:
    """As typed, except that programs write the codes 2 and true in several ways."""
    if {text.lower() for text in texts} <= {"true", "false"}:
        return [text.lower() for text in texts]
    are_plain = all(re.fullmatch(r"[-+]?(0|[1-9]\d*)([.,]\d*)?([eE].*)?", text) for text in texts)
    if are_plain and ((numbers % 1 == 0) & (np.abs(numbers) < 2**53)).all():
        return [f"{number:.0f}" for number in numbers]
    return [unicodedata.normalize("NFC", text.replace("\xa0", " ")) for text in texts]
