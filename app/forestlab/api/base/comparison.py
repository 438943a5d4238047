"""Which settings each method gets when it is set beside another."""

from dataclasses import replace
from typing import Any, Literal

from forest_core import cost
from forest_core.settings import BOOSTING, methods_for, setting_names
from forestlab.api.base.link_settings import SettingsQuery, given_settings
from forestlab.api.base.model_request import Lab

Name = Literal["tree", "bagging", "forest", "boosting"]

SHARED_BY_ALL = ("seed", "n_trees")
# A depth that suits averaged trees does not suit boosted ones, nor the other way round.
SHARED_BY_KIND = ("max_depth", "min_samples_leaf", "when_stuck", "voting")
# Unless `n_trees` is given, the two forests are cut to what trains in these estimated seconds.
USUAL_SECONDS = 8.0
FEWEST_TREES = 10


def comparable(lab: Lab, query: SettingsQuery, **changes: Any) -> dict[Name, Lab]:
    """The lab's own model, and the others with the settings in `query` that they can share.

    Beside an imported model, all are trained afresh on its rows.
    """
    own, given = lab.settings.method, given_settings(query) | changes
    fresh = replace(lab, source=replace(lab.source, imported=None))

    def variant(method: str, **fixed: Any) -> Lab:
        names = setting_names(method, lab.data)
        same_kind = (method in BOOSTING) == (own in BOOSTING)
        shared = names if method == own else SHARED_BY_ALL + SHARED_BY_KIND * same_kind
        chosen = {name: given[name] for name in shared if name in given and name in names}
        return fresh.variant(**chosen | fixed | {"method": method})

    labs: dict[Name, Lab] = {
        "tree": variant("tree"),
        "bagging": variant("forest", max_features=lab.data.n_features, bootstrap=True),
        "forest": variant("forest"),
    }
    if "gradient_boosting" in methods_for(lab.data):
        labs["boosting"] = variant(own if own in BOOSTING else "gradient_boosting")
    return labs


def cut_short(labs: dict[Name, Lab]) -> dict[Name, Lab]:
    """Bagging and the forest with fewer trees, in tens, if all of them would be slow to train.

    A forest's first trees say nearly what all do. Boosting's first rounds do not, so it is kept.
    """
    forests = {name: lab for name, lab in labs.items() if lab.settings.method == "forest"}
    seconds = sum(cost.training_seconds(lab.data, lab.settings) for lab in forests.values())
    usual = labs["forest"].settings.n_trees
    n_trees = max(FEWEST_TREES, int(usual * USUAL_SECONDS / seconds) // 10 * 10)
    if seconds <= USUAL_SECONDS or n_trees >= usual:
        return labs
    return labs | {
        name: replace(lab, settings=replace(lab.settings, n_trees=n_trees))
        for name, lab in forests.items()
    }
