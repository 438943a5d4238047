import numpy as np
import pytest

from forest_core import train
from forest_core.trees.concatenate import Concatenator, concatenate


def runs_of_any_size(random):
    X = random.choice(list("abcdefghijk"), (300, 3))
    y = random.integers(3, size=len(X))
    depths = random.choice([1, 2, 20], 6).tolist()
    return [train(X, y, n_trees=int(random.integers(1, 4)), max_depth=d).trees for d in depths]


def arrays(trees):
    return [*trees.splits, *trees.nodes, *trees.shares]


@pytest.mark.parametrize("seed", range(20))
def test_runs_come_out_end_to_end_in_whatever_order_they_arrive(seed):
    random = np.random.default_rng(seed)
    runs = runs_of_any_size(random)
    starts = np.cumsum([0, *map(len, runs)]).tolist()
    # Boosting can end before it has grown as many trees as were asked for.
    concatenator = Concatenator(starts[-1] + 50 * (seed % 2))
    for index in random.permutation(len(runs)):
        concatenator.add(starts[index], runs[index])
    trees = concatenator.trees()
    for whole, *pieces in zip(arrays(trees), *map(arrays, runs), strict=True):
        assert whole.tobytes() == np.concatenate(pieces).tobytes()
        assert whole.flags.aligned
    sizes = np.concatenate([np.diff(run.first_node) for run in runs])
    assert trees.first_node.tolist() == [0, *sizes.cumsum()]


@pytest.mark.parametrize("seed", range(10))
def test_trees_hold_little_more_memory_than_they_report(seed):
    trees = concatenate(runs_of_any_size(np.random.default_rng(seed)))
    assert trees.nodes.value.base.nbytes < 1.3 * trees.nbytes + 1000
