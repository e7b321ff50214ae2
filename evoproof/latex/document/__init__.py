"""A paper as prose and formulas in reading order, within sections, theorems and proofs."""
