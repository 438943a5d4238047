"""What sets a model from another library apart, as plain data that the engine acts on."""

from dataclasses import replace

from forest_core.context import Origin
from forest_core.model import Model
from forest_core.trees.ensemble import TieRule

USUAL_CRITERIA = ("gini", "squared_error", "friedman_mse")
USUAL_LOSSES = (None, "squared_error", "log_loss")


def as_imported(model: Model, origin: Origin) -> Model:
    """All of this follows from `origin`, since a model file records nothing else about it."""
    is_usual = origin.criterion in USUAL_CRITERIA and origin.loss in USUAL_LOSSES
    capabilities = replace(
        model.capabilities,
        can_retrain=False,
        can_replay=False,
        can_grow_further=False,
        has_usual_gains=is_usual and not origin.weighted,
    )
    # scikit-learn compares exactly, and gives a boosting score of 0 to the second of two classes.
    last_wins = model.combine == "sum" and model.data.n_classes == 2
    return replace(
        model,
        origin=origin,
        capabilities=capabilities,
        tie_rule=TieRule(tolerance=0.0, last_wins=last_wins),
        leaf_size_unit="distinct rows",
    )
