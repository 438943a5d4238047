"""Rows as the engine holds them, and how a caller's values become such rows."""
