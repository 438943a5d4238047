"""Reading a model file, whose fields are declared in `forest_core.saving.schema`."""
