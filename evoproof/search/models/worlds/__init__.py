"""Small models of many premises at once, found in floating point. What they show is a guess."""
