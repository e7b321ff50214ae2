"""Tactics for sequences: instances, recurrences and induction."""
