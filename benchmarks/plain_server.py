"""The peer of the load benchmark: the least FastAPI and scikit-learn that serve a vote map."""

import base64
import os
import sys

import numpy as np
import uvicorn
from fastapi import FastAPI
from sklearn.ensemble import RandomForestClassifier

from forest_core.examples import EXAMPLES

app = FastAPI()
TRAIN, _ = EXAMPLES["xor"].load()
AXIS = np.linspace(-4, 4, 200)
CELLS = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)


@app.get("/healthz")
def health() -> str:
    return "ok"


@app.get("/map")
def vote_map(seed: int) -> str:
    forest = RandomForestClassifier(100, max_features=1, max_depth=8, random_state=seed)
    fractions = forest.fit(TRAIN.X, TRAIN.y).predict_proba(CELLS)[:, 1]
    return base64.b64encode((255 * fractions).astype(np.uint8)).decode()


if __name__ == "__main__":
    workers = int(os.environ["FORESTLAB_WORKERS"])
    uvicorn.run("benchmarks.plain_server:app", port=int(sys.argv[-1]), workers=workers)
