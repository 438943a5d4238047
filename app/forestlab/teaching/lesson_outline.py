"""The lesson's chapters and widgets. A widget's settings give both its link and the numbers."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from forest_core.model import Model
from forest_core.training import fit
from forestlab.api.base.link_settings import DATA_SETTINGS
from forestlab.api.base.source import Source, altered, builtin_source


@dataclass(frozen=True)
class Widget:
    """`heights` are what it needs in the four frames of learn.css, from the widest."""

    title: str
    settings: dict[str, Any]
    show: str
    controls: str
    heights: tuple[int, int, int, int]
    picks: dict[str, Any] = field(default_factory=dict)

    def embed_link(self, theme: str = "auto") -> str:
        return "embed?" + self._query(theme, show=self.show, controls=self.controls)

    def lab_link(self, theme: str = "auto") -> str:
        view = self.show.split(",")[-1]
        return "./?" + self._query(theme, **({} if view in ("map", "gallery") else {"view": view}))

    def train(self, **changes: Any) -> tuple[Model, Source]:
        """What the widget shows once a reader has made these changes."""
        given = self.settings | changes
        source = altered(builtin_source(given), given)
        chosen = {name: value for name, value in given.items() if name not in DATA_SETTINGS}
        return fit(source.train, source.example.settings(source.train, chosen)), source

    def _query(self, theme: str, **more: str) -> str:
        settings = {name: _link_value(value) for name, value in self.settings.items()}
        themed = {} if theme == "auto" else {"theme": theme}
        return urlencode(settings | self.picks | more | themed, doseq=True, safe=",")


def _link_value(value: Any) -> Any:
    return str(value).lower() if value is None or isinstance(value, bool) else value


@dataclass(frozen=True)
class Chapter:
    """`anchor` also names its template. `lab` is the widget that its link to the lab opens."""

    anchor: str
    title: str
    lab: str
    exercises: tuple[str, ...] = ()


_ROBOT = {"dataset": "robot"}
_XOR = {"dataset": "xor", "max_depth": None}

WIDGETS = {
    "split": Widget(
        "The gain of every possible first question",
        _ROBOT | {"method": "tree"}, "splits", "none", (706, 846, 934, 1115),
    ),
    "tree": Widget(
        "One tree and its map",
        _ROBOT | {"method": "tree"}, "map,tree", "max_depth", (789, 1091, 1065, 1082),
    ),
    "unstable": Widget(
        "One tree on noisy rows",
        _XOR | {"method": "tree"}, "map", "data_seed", (431, 431, 427, 520),
    ),
    "bagging": Widget(
        "Trees with and without the bootstrap",
        _XOR | {"max_features": 2},
        "map,verdict,gallery", "bootstrap,n_trees", (553, 514, 546, 893),
    ),
    "candidates": Widget(
        "A split among random candidates",
        _ROBOT, "splits", "max_features", (810, 988, 1124, 1257),
    ),
    "vote": Widget(
        "A small forest votes",
        _ROBOT, "map,verdict,gallery", "n_trees,point,play", (553, 451, 524, 909),
    ),
    "variance": Widget(
        "The variance of an average of trees",
        _XOR, "variance", "none", (910, 1681, 1647, 1962),
    ),
    "bags": Widget(
        "The rows that each tree drew",
        _ROBOT, "sample", "n_trees", (828, 999, 1028, 1121), {"row": 3},
    ),
    "scores": Widget(
        "Training, out-of-bag and test accuracy",
        _XOR, "accuracy", "none", (491, 861, 918, 974),
    ),
    "leak": Widget(
        "Four estimates of one score",
        {"dataset": "robot-runs"}, "accuracy", "none", (451, 451, 516, 544), {"check": "leak"},
    ),
    "importance": Widget(
        "Two measures of importance",
        {"dataset": "signal-noise"}, "importance", "none", (791, 1192, 1192, 1372),
    ),
    "boosting": Widget(
        "Boosting, round by round",
        {"dataset": "sine", "method": "gradient_boosting", "n_trees": 300},
        "rounds", "learning_rate,play", (940, 1627, 1602, 1587),
    ),
    "cost": Widget(
        "Four methods, their sizes and their scores",
        _XOR, "compare", "n_trees,min_samples_leaf", (677, 1146, 1078, 1065),
    ),
}  # fmt: skip

CHAPTERS = (
    Chapter("crowd", "A crowd’s guesses", "variance"),
    Chapter("tree", "One tree, one split", "split", ("gini", "path")),
    Chapter("unstable", "Why one tree is unstable", "unstable"),
    Chapter("bootstrap", "The bootstrap", "bagging", ("omitted",)),
    Chapter("candidates", "Random candidates", "candidates"),
    Chapter("vote", "The vote", "vote", ("tie",)),
    Chapter("averaging", "Why averaging works, and where it stops", "variance", ("variance",)),
    Chapter("out-of-bag", "Out-of-bag rows", "bags", ("out-of-bag",)),
    Chapter("validation", "Honest validation", "leak"),
    Chapter("importance", "Which features matter", "importance"),
    Chapter("boosting", "Boosting", "boosting", ("residual",)),
    Chapter("cost", "What a forest costs", "cost"),
)
