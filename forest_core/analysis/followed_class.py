"""The one class whose fraction or score a chart follows."""

from forest_core.arrays import Floats
from forest_core.errors import ForestError
from forest_core.model import Model


def followed_class(model: Model, row: Floats, for_class: int | None = None) -> int | None:
    """By default class 1 of two, or of more the one predicted for `row`. None for numbers."""
    n_classes = model.data.n_classes
    if for_class is None and n_classes:
        return 1 if n_classes == 2 else int(model.decide(model.evaluate(row[None]))[0])
    if for_class is not None and not 0 <= for_class < n_classes:
        allowed = f"be from 0 to {n_classes - 1}" if n_classes else "be left out for numbers"
        raise ForestError(f"for_class must {allowed}, not {for_class}.", "for_class")
    return for_class
