"""Tactics for random variables."""
