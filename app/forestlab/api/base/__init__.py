"""What the features' routes share: the host, a request's data and model, replies and errors."""
