"""Tactics for integrals, derivatives, limits and Gamma."""
