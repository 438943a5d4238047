from forest_core.added_columns import ADDED_COLUMNS as ADDED_COLUMNS  # OLD
from forest_core.added_columns import add_columns as add_columns
