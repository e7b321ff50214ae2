"""Types by inference, and expressions as typed terms."""
