"""Small forests on the twelve robot rows, on which most exercises are set."""

from typing import Any

from forest_core.data.edits import apply_edits
from forest_core.examples import EXAMPLES
from forest_core.examples.generated import ROBOT_CLASSES
from forest_core.exercises.exercise import listed
from forest_core.exercises.rng import Rng
from forest_core.model import Model
from forest_core.training import fit
from forest_core.trees.tree import Node

ROBOT = EXAMPLES["robot"].load()[0]
ROWS = range(1, ROBOT.n_rows + 1)
ABSENT, OBSTACLE = ROBOT_CLASSES
TIE_RULE = f"The classes, in order, are {ABSENT} and {OBSTACLE}, and any tie goes to the first."


def robot_forest(rng: Rng, n_deleted: int = 0, **given: Any) -> tuple[Model, dict[str, Any]]:
    """A forest with a new seed, after deleting some rows at random, and its link in the lab."""
    given["seed"] = rng.seed()
    data, link = ROBOT, {"dataset": "robot", **given}
    if n_deleted:
        link["edits"] = "_".join(f"d{rng.pick(ROWS[:-n_deleted])}" for _ in range(n_deleted))
        data = apply_edits(data, link["edits"])
    return fit(data, EXAMPLES["robot"].settings(data, given)), link


def class_counts(node: Node) -> list[int]:
    assert node.class_counts is not None
    return [int(count) for count in node.class_counts]


def counts_text(node: Node) -> str:
    pairs = zip(class_counts(node), ROBOT_CLASSES, strict=True)
    return listed(f"{count} {name}" for count, name in pairs)
