"""What a paper's sentences say: declarations, definitions, suppositions and assertions, each with its scope."""
