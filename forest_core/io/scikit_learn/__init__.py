"""Fitted scikit-learn trees, forests and gradient boosting as models of this engine."""

from forest_core.io.scikit_learn.convert import from_sklearn

__all__ = ["from_sklearn"]
