from forest_core.context import Context as Context  # OLD
from forest_core.context import Origin as Origin
