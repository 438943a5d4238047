"""Models going in and out: the file format, its checks, and conversion from scikit-learn."""
