"""The compiled loops. They check nothing, not even bounds: their callers in `forest_core` do."""
