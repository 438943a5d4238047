"""The lab as static files: the same app and kernels, run by the visitor's browser."""
