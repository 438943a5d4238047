from forest_core.saving.write import write_model as write_model  # OLD
