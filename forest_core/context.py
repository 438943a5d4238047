"""What travels with a model besides its trees: where it is from, and how to show it."""

from dataclasses import dataclass

from forest_core.data.dataset import Dataset


@dataclass(frozen=True)
class Origin:
    """How another library grew the trees."""

    library: str
    estimator: str
    criterion: str  # what the nodes' impurities measure
    loss: str | None = None  # gradient boosting
    weighted: bool = False  # rows had weights besides their draw counts, which are not recorded


@dataclass(frozen=True, eq=False)
class Context:
    title: str = "Saved model"
    description: str = ""
    credit: str | None = None
    notes: tuple[str, ...] = ()
    test: Dataset | None = None
    point: tuple[float, ...] | None = None  # the default query, encoded
    axes: tuple[int, int] = (0, 1)
    ranges: tuple[tuple[float, float], ...] | None = None
