"""Sums, products and extrema of unknown terms, finite sets, and series that a textbook sums."""
