"""The built-in datasets."""

from forest_core.examples.catalogue import EXAMPLES
from forest_core.examples.example import Example, Recipe

__all__ = ["EXAMPLES", "Example", "Recipe"]
