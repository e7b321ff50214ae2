"""Points of numbers that prune the search and suggest signs."""
