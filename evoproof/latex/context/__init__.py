"""What a paper's sentences declare, define, suppose and assert, each with its scope."""
