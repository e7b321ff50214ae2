"""Tactics for sums, products and series."""
