"""Trees as flat arrays, and what is read from them: nodes, paths and predictions."""

from forest_core.kernels.layout import (
    LEAF,
    MAX_DEPTH,
    NO_GAIN,
    NOT_STOPPED,
    PURE,
    TOO_SMALL,
    UNKNOWN,
    Nodes,
    Shares,
    Splits,
)
from forest_core.trees.arrays import Trees

__all__ = [
    "LEAF",
    "MAX_DEPTH",
    "NOT_STOPPED",
    "NO_GAIN",
    "PURE",
    "TOO_SMALL",
    "UNKNOWN",
    "Nodes",
    "Shares",
    "Splits",
    "Trees",
]
