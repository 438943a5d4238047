"""Replies about which features a model leans on."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from forest_core.analysis.metrics import Metric
from forestlab.api.base.fields import Counts, Echo, Matrix, Numbers, about

ScoredOn = Literal["test", "oob", "train"]
Names = Annotated[list[str], about("The features' names.", ["x1", "x2"])]


@dataclass
class ImportanceReply:
    settings: Echo
    features: Names
    impurity: Annotated[
        Numbers,
        about(
            "Each feature's share of the fall in impurity. All 0 if no tree splits.", [0.62, 0.38]
        ),
    ]
    n_splits: Annotated[Counts, about("How many splits ask about each feature.", [6, 4])]
    permutation: Annotated[
        Numbers | None,
        about("The mean fall in `score` when each column is shuffled.", [0.31, 0.08]),
    ]
    permutation_spread: Annotated[
        Numbers | None, about("The standard deviation of that fall over repeats.", [0.02, 0.01])
    ]
    reason: Annotated[str | None, about("Why `permutation` is null, if it is.")]
    metric: Metric
    score: Annotated[float | None, about("The score with nothing shuffled.", 0.81)]
    repeats: Annotated[int, about("How often each column was shuffled.", 5)]
    scored_on: Annotated[ScoredOn, about("The rows that were scored.")]
    can_score_on: Annotated[list[ScoredOn], about("The choices here, best first.", ["oob"])]
    n_rows: Annotated[int, about("How many rows there are of that kind.", 300)]
    n_scored: Annotated[
        int, about("How many were scored: those within `max_rows` that have a tree to ask.", 300)
    ]
    captions: Annotated[
        dict[str, str],
        about("In words: `impurity`, `permutation`, and the latest `added` column (or empty)."),
    ] = field(default_factory=dict)


@dataclass
class RootsReply:
    settings: Echo
    features: Names
    max_features: Annotated[list[int], about("The numbers of candidates compared.", [1, 2])]
    shares: Annotated[
        Matrix,
        about(
            "shares[i][f] is the share of trees whose root asks about feature f, with "
            "max_features[i] candidates. One-leaf trees make up the rest.",
            [[0.5, 0.5], [0.9, 0.1]],
        ),
    ]
    note: Annotated[str | None, about("Why only the model's own number is listed, if it is.")]
    caption: Annotated[str, about("The leading feature, in words.")] = ""
