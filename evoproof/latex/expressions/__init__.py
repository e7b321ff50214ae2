"""From a formula's tree to an expression: what is applied to what, and what binds what. It has no types."""
