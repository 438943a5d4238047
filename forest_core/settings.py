"""The settings of a model, each declared once: checks, API docs and controls derive from here."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from forest_core.data.dataset import Dataset
from forest_core.errors import ForestError

Method = Literal["forest", "tree", "gradient_boosting", "adaboost"]
METHODS: dict[str, str] = {
    "forest": "Random forest",
    "tree": "One tree",
    "gradient_boosting": "Gradient boosting",
    "adaboost": "AdaBoost",
}
BOOSTING = ("gradient_boosting", "adaboost")
LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Setting:
    name: str
    kind: Literal["integer", "number", "choice", "boolean", "text", "list"]
    label: str
    help: str
    minimum: float | None = None
    maximum: float | None = None
    choices: Mapping[str, str] = field(default_factory=dict)  # value: label
    methods: tuple[str, ...] = tuple(METHODS)
    unlimited: bool = False  # None is allowed, and means no limit
    # Hints for a control.
    slider_maximum: float | None = None
    step: float | None = None
    scale: Literal["linear", "log"] = "linear"
    advanced: bool = False
    labels: Mapping[str, str] = field(default_factory=dict)  # method: label
    control: bool = True

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if self.kind in ("boolean", "text"):
            return "true or false" if self.kind == "boolean" else "text"
        noun = "a whole number" if self.kind == "integer" else "a number"
        return f"{noun} from {self.minimum:,} to {self.maximum:,}" + ", or none" * self.unlimited

    def check(self, value: Any) -> Any:
        """The value as a plain Python one, if it is allowed."""
        if value is None and self.unlimited:
            return None
        is_flag = isinstance(value, bool | np.bool_)
        if self.kind == "boolean" and is_flag:
            return bool(value)
        if isinstance(value, str) and (self.kind == "text" or value in self.choices):
            return value
        if self.minimum is not None and self.maximum is not None and not is_flag:
            whole = self.kind == "integer"
            if isinstance(value, Integral if whole else Real):
                number: Any = value
                if self.minimum <= number <= self.maximum:
                    return int(number) if whole else float(number)
        raise self.refusal(value)

    def refusal(self, value: Any) -> ForestError:
        return ForestError(f"{self.name} must be {self.allowed}, not {value!r:.60}.", self.name)


MODEL_SETTINGS = {
    setting.name: setting
    for setting in (
        Setting("method", "choice", "Method", "How trees are grown and combined.", choices=METHODS),
        Setting(
            "n_trees", "integer", "Trees",
            "How many trees, or rounds of boosting. More never change the earlier ones.",
            1, 100_000, scale="log", methods=("forest", *BOOSTING),
            labels=dict.fromkeys(BOOSTING, "Rounds"),
        ),
        Setting(
            "max_features", "integer", "Candidate features",
            "How many features each node draws at random and may split on.", 1, 100_000,
        ),
        Setting(
            "seed", "integer", "Seed",
            "Fixes every random draw: the same seed always gives the same trees.", 0, LARGEST_SEED,
        ),
        Setting(
            "learning_rate", "number", "Learning rate",
            "The share of each tree's correction that is applied.",
            0.001, 1, step=0.001, scale="log", methods=BOOSTING,
        ),
        Setting(
            "max_depth", "integer", "Depth", "The most questions between the root and a leaf.",
            1, 100_000, unlimited=True, slider_maximum=20,
        ),
        Setting(
            "min_samples_leaf", "integer", "Leaf size",
            "The fewest draws that a leaf may hold, counting repeats.",
            1, 1_000_000, slider_maximum=50,
        ),
        Setting(
            "bootstrap", "boolean", "Bootstrap",
            "Give each tree its own sample, drawn with replacement, instead of every row.",
            methods=("forest",), advanced=True,
        ),
        Setting(
            "voting", "choice", "Combine trees by",
            "Count one vote per tree, or average the class shares of the leaves reached.",
            choices={"hard": "Votes", "soft": "Leaf shares"}, methods=("forest",), advanced=True,
        ),
        Setting(
            "subsample", "number", "Rows per round",
            "The share of rows, drawn without replacement, that each round is fitted to.",
            0.05, 1, step=0.05, methods=("gradient_boosting",), advanced=True,
        ),
        Setting(
            "when_stuck", "choice", "If no candidate helps",
            "Draw further features until one lowers impurity, or make a leaf at once.",
            choices={"redraw": "Draw another", "stop": "Stop"}, advanced=True,
        ),
    )
}  # fmt: skip


@dataclass(frozen=True)
class Settings:
    """Checked settings, from `resolve_settings`. One that does not apply has its neutral value."""

    method: Method = "forest"
    n_trees: int = 1
    max_features: int = 1
    seed: int = 0
    learning_rate: float = 1.0
    max_depth: int | None = None
    min_samples_leaf: int = 1
    bootstrap: bool = False
    voting: Literal["hard", "soft"] = "hard"
    subsample: float = 1.0
    when_stuck: Literal["redraw", "stop"] = "redraw"

    def in_force(self, data: Dataset) -> dict[str, Any]:
        """Only the settings that apply, by name."""
        return {name: getattr(self, name) for name in setting_names(self.method, data)}


def setting_names(method: str, data: Dataset) -> list[str]:
    """The settings that apply to a method on these rows."""
    names = [name for name, setting in MODEL_SETTINGS.items() if method in setting.methods]
    return [name for name in names if name != "voting" or data.n_classes]


def methods_for(data: Dataset) -> list[str]:
    if data.n_classes == 1:
        return [method for method in METHODS if method not in BOOSTING]
    return [method for method in METHODS if method != "adaboost" or data.n_classes]


def resolve_settings(data: Dataset, given: Mapping[str, Any]) -> Settings:
    """Check the given settings, and fill in the method's defaults for the rest."""
    method = MODEL_SETTINGS["method"].check(given.get("method", "forest"))
    if method not in methods_for(data):
        raise ForestError(f"method={method} needs a target with two or more classes.", "method")
    names = setting_names(method, data)
    values = _defaults(method, data)
    for name, value in given.items():
        if name not in names:
            problem = f"does not apply to method={method} on {data.task} data"
            problem = problem if name in MODEL_SETTINGS else "is not a setting"
            raise ForestError(f"{name} {problem}. Allowed: {', '.join(names)}.", name)
        values[name] = MODEL_SETTINGS[name].check(value)
    if values["max_features"] > data.n_features:
        raise ForestError(
            f"max_features must be from 1 to {data.n_features}, the number of features, "
            f"not {values['max_features']}.",
            "max_features",
        )
    return Settings(**values)


def _defaults(method: str, data: Dataset) -> dict[str, Any]:
    n_features = data.n_features
    candidates = math.isqrt(n_features) if data.n_classes else math.ceil(n_features / 3)
    by_method: dict[str, dict[str, Any]] = {
        "forest": {"max_features": candidates, "bootstrap": True},
        "tree": {"n_trees": 1},
        "gradient_boosting": {"learning_rate": 0.1, "max_depth": 3},
        "adaboost": {"max_depth": 1},
    }
    return {"method": method, "n_trees": 100, "max_features": n_features} | by_method[method]
