"""Hypothesis classes. Each is a `size` and a `predict(index, X)`."""
