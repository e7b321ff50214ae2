"""Tactics for any type, which use hypotheses and facts by matching."""
