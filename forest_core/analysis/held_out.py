"""A model's answers on rows that it did not learn from, and the ways in which they go wrong."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from forest_core.analysis.out_of_bag import out_of_bag, why_no_bags
from forest_core.arrays import Floats, Integers
from forest_core.data.dataset import Dataset
from forest_core.errors import ForestError
from forest_core.model import Model

# The normal deviate of a 95% interval.
Z = 1.959963984540054


@dataclass(frozen=True)
class HeldOut:
    on: Literal["test", "oob"]
    y: Floats
    predictions: Floats
    outputs: Floats  # (n_rows, n_classes) fractions, or (n_rows, 1) numbers
    n_unscored: int  # training rows that every tree drew, which are left out

    def fractions(self, positive: int) -> Floats:
        """One class's fraction in each row, free of the rounding that summing leaves."""
        if not 0 <= positive < (n_classes := self.outputs.shape[1]):
            raise ForestError(
                f"positive must be a class position from 0 to {n_classes - 1}, not {positive}.",
                "positive",
            )
        return self.outputs[:, positive].round(12)


@dataclass
class Detection:
    """One class against the rest, by threshold. A row is flagged when its fraction is above it,
    and with two classes a tie at 0.5 goes to the one that the model predicts."""

    thresholds: Floats
    hits: Integers
    misses: Integers
    false_alarms: Integers
    correct_rejections: Integers
    precision: Floats  # NaN where nothing is flagged
    recall: Floats  # NaN if no row has the class


@dataclass
class Reliability:
    """An entry for each bin that has rows."""

    n_rows: Integers
    predicted: Floats  # the mean fraction, or the mean prediction
    observed: Floats  # the class's frequency, or the mean target
    low: Floats  # a 95% interval for `observed`; NaN for a mean of one number
    high: Floats


def held_out(model: Model, test: Dataset | None = None) -> HeldOut:
    """The test rows or, without any, each training row as judged by the trees that left it out."""
    if test is not None and test.n_rows:
        outputs = model.evaluate(test.X)
        return HeldOut("test", test.y, model.decide(outputs).astype(np.float64), outputs, 0)
    if reason := why_no_bags(model):
        raise ForestError(f"This needs test rows or out-of-bag rows. {reason}", "dataset")
    predictions, outputs = out_of_bag(model)
    scored = ~np.isnan(predictions)
    y = model.data.y[scored]
    return HeldOut("oob", y, predictions[scored], outputs[scored], int((~scored).sum()))


def confusion_matrix(rows: HeldOut) -> Integers:
    """(n_classes, n_classes): the number of rows by true class, then by predicted class."""
    n_classes = rows.outputs.shape[1]
    cells = (rows.y * n_classes + rows.predictions).astype(np.int64)
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def detect(rows: HeldOut, positive: int, thresholds: Floats) -> Detection:
    fractions, is_positive = rows.fractions(positive), rows.y == positive
    ours, others = np.sort(fractions[is_positive]), np.sort(fractions[~is_positive])
    misses, rejections = (one.searchsorted(thresholds.round(12), "right") for one in (ours, others))
    won_ties = (fractions == 0.5) & (rows.predictions == positive) & (rows.outputs.shape[1] == 2)
    at_half = thresholds == 0.5
    misses -= at_half * (won_ties & is_positive).sum()
    rejections -= at_half * (won_ties & ~is_positive).sum()
    hits, alarms = len(ours) - misses, len(others) - rejections
    precision, recall = ratio(hits, hits + alarms), ratio(hits, hits + misses)
    return Detection(thresholds, hits, misses, alarms, rejections, precision, recall)


def reliability(rows: HeldOut, positive: int | None, n_bins: int = 10) -> Reliability:
    """Equal bins of a class's fraction, closed on the right; with no class, of the prediction's
    quantiles. Intervals are Wilson's for a frequency and normal for a mean."""
    edges = np.arange(1, n_bins) / n_bins
    if positive is None:
        predicted, actual = rows.predictions, rows.y
        edges = np.quantile(predicted, edges) if len(predicted) else edges
    else:
        predicted, actual = rows.fractions(positive), (rows.y == positive).astype(np.float64)
    _, bins = np.unique(edges.searchsorted(predicted), return_inverse=True)
    counts = np.bincount(bins)
    observed = np.bincount(bins, actual) / counts
    if positive is None:
        squares = np.bincount(bins, (actual - observed[bins]) ** 2)
        middle, reach = observed, Z * np.sqrt(ratio(squares, counts * (counts - 1)))
    else:
        middle = (counts * observed + Z**2 / 2) / (counts + Z**2)
        reach = Z * np.sqrt(counts * observed * (1 - observed) + Z**2 / 4) / (counts + Z**2)
    means = np.bincount(bins, predicted) / counts
    return Reliability(counts, means, observed, middle - reach, middle + reach)


def ratio(part: Floats | Integers, whole: Floats | Integers) -> Floats:
    """NaN where `whole` is 0."""
    shares: Floats = part / np.where(whole, whole, np.nan)
    return shares
