"""The links of a paper as claims, each with the premises that a reader may use there."""
