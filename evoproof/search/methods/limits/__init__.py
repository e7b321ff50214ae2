"""Tactics for large values: expansions, thresholds and growth rates."""
