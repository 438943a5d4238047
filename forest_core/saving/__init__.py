"""The format of a model file, and writing one. `Model` needs this; `io` reads files back."""
