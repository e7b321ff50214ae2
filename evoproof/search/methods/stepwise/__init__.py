"""Proofs as a reader finds them: cancel, go inside sums and means, and use only the few premises that fit."""
