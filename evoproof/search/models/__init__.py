"""Counterexamples and examples, built by type."""
