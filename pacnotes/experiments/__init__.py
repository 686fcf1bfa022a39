"""Simulations, their results and their records."""
