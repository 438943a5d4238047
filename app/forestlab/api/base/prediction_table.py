"""A model's predictions for its own rows, as CSV that is safe to open in a spreadsheet."""

import codecs
import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from forest_core.analysis.out_of_bag import out_of_bag, why_no_bags
from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset, Label
from forest_core.model import Model

# Where a spreadsheet splits at semicolons or tabs, a cell can also begin in the middle of a text.
FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[-=+@－＝＋＠])")
NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+")


def as_text(text: str) -> str:
    """Text that no spreadsheet takes for a formula. A label such as -1 stays a number."""
    return text if NUMBER.fullmatch(text) else FORMULA_START.sub("'", text)


def write_predictions(model: Model, test: Dataset | None) -> bytes:
    oob = None if why_no_bags(model) else out_of_bag(model).predictions
    tables = [_table(model, model.data, "train", oob)]
    if test is not None:
        undefined = None if oob is None else np.full(test.n_rows, np.nan)
        tables.append(_table(model, test, "test", undefined))
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)  # without it, Excel reads the file in the local code page
    csv.write_csv(pa.concat_tables(tables), file)
    return file.getvalue()


def _table(model: Model, data: Dataset, part: str, oob: Floats | None) -> Any:
    outputs = model.evaluate(data.X)
    given = [
        (feature.name, _column(values, feature.categories))
        for feature, values in zip(data.features, data.X.T, strict=True)
    ]
    given.append((data.target, _column(data.y, data.classes)))
    before = [("set", pa.repeat(part, data.n_rows)), ("row", np.arange(1, data.n_rows + 1))]
    after = [("prediction", _column(model.decide(outputs), data.classes))]
    if oob is not None:
        after.append(("oob_prediction", _column(oob, data.classes)))
    after += [(f"fraction {label}", outputs[:, at]) for at, label in enumerate(data.classes or ())]
    # The user's columns keep their names, and the added ones give way.
    taken = {name for name, _ in given}
    before, after = (
        [(_free(name, taken), cells) for name, cells in own] for own in (before, after)
    )
    names, columns = zip(*before, *given, *after, strict=True)
    return pa.table(list(columns), names=[as_text(name) for name in names])


def _free(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _column(values: Floats, labels: Sequence[Label] | None) -> Any:
    """Numbers, or the labels at these positions. NaN becomes an empty cell."""
    cells = pa.array(values, from_pandas=True)
    if labels is None:
        return cells
    shown = [as_text(label) if isinstance(label, str) else label for label in labels]
    return pa.array(np.array(shown)).take(cells.cast(pa.int32()))
