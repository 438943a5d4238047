import subprocess
import sys

# In a process of its own, where no other test has compiled anything.
SCRIPT = """
import gc, sys
import numpy as np
from numba.core.dispatcher import Dispatcher
from forest_core import load, train
from forest_core.analysis.mistakes import mistakes
from forest_core.analysis.out_of_bag import bags, out_of_bag
from forest_core.analysis.scores import scores
from forest_core.warm_up import warm_up

def compiled():
    found = (one for one in gc.get_objects() if type(one).__mro__.count(Dispatcher))
    return {(one.__name__, signature) for one in found for signature in one.signatures}

warm_up()
before, random = compiled(), np.random.default_rng(0)
X = random.normal(size=(5000, 2)).astype(object)
X[:, 0], X[::9, 1] = random.choice(list("abc"), len(X)), None
for y, settings in [
    (random.normal(size=len(X)), {}),
    (random.integers(3, size=len(X)), {}),
    (random.integers(3, size=len(X)), {"voting": "soft", "max_depth": 3}),
]:
    grown = train(X, y, n_trees=32, **settings)
    grown.save(sys.argv[1])
    for model in (grown, load(sys.argv[1])):
        model.predict(X), scores(model, model.data), out_of_bag(model)
        bags(model, np.arange(50)), mistakes(model, model.data)
print(len(before) > 10, sorted(name for name, _ in compiled() - before))
"""


def test_nothing_is_left_to_compile_after_warming_up(tmp_path):
    command = [sys.executable, "-c", SCRIPT, tmp_path / "model.json"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed == "True []\n"
