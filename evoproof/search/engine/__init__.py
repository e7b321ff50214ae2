"""Plans, the best-first search, the oracle, the matcher and the index of lemmas."""
