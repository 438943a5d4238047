"""Practice exercises. Each is a pure function of its kind and seed, worked by the real engine."""

from collections.abc import Callable

from forest_core.errors import ForestError
from forest_core.exercises import ensembles, single_trees, theory
from forest_core.exercises.dice import Dice
from forest_core.exercises.sheet import Exercise
from forest_core.settings import MODEL_SETTINGS

__all__ = ["KINDS", "Exercise", "make_exercise"]

# A maker returns None when its draws give a case that teaches nothing, and is then called again.
KINDS: dict[str, Callable[[Dice], Exercise | None]] = {
    "gini": single_trees.gini,
    "omitted": single_trees.omitted,
    "path": single_trees.path,
    "tie": ensembles.tie,
    "out-of-bag": ensembles.out_of_bag,
    "variance": theory.variance_floor,
    "residual": theory.residual,
}


def make_exercise(kind: str, seed: int) -> Exercise:
    if kind not in KINDS:
        raise ForestError(f"kind must be one of {', '.join(KINDS)}, not {kind!r:.40}.", "kind")
    dice = Dice(f"{kind} {MODEL_SETTINGS['seed'].check(seed)}")
    while (exercise := KINDS[kind](dice)) is None:
        pass
    return exercise
