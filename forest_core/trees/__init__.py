"""Trees as flat arrays, and what is read from them: nodes, paths and predictions."""
