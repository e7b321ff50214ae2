"""A proof in words."""
