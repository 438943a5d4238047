from dataclasses import replace

import numpy as np
import pytest

from forest_core.examples import EXAMPLES

CLASSIFIERS = [name for name, one in EXAMPLES.items() if one.recipe and one.recipe.classes]


@pytest.mark.parametrize("noise", [0, 0.3, 1])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_true_chances_match_how_often_the_class_is_drawn(name, noise):
    recipe = replace(EXAMPLES[name].recipe, noise=noise)
    data = recipe.sample(np.random.default_rng(5), 20_000)
    # The last column is the last class, whether or not the others have one.
    chances = recipe.truth(data.X, noise).reshape(data.n_rows, -1)[:, -1]
    hits = data.y == data.n_classes - 1
    fifths = (chances * 5).astype(int).clip(0, 4)
    for fifth in np.unique(fifths):
        these = fifths == fifth
        independent = these.sum() if data.groups is None else len(set(data.groups[these]))
        assert abs(hits[these].mean() - chances[these].mean()) < 2 / np.sqrt(independent)
