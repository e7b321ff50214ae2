"""Tactics for inner products of vectors."""
