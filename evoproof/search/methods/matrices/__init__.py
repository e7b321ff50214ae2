"""Tactics for matrices, and for norms other than that of a plain vector."""
