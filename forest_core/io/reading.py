from forest_core.io.model_file.read import load as load  # OLD
from forest_core.io.model_file.read import read_model as read_model
