"""The lesson, and answer keys for the exercises."""
