"""Audits: numbered results, their steps, and the machinery that checks them."""

# What the workers need. They start to import it before the caller does, on another core.
PROVER, REVIEWER = "evoproof.audit.claim_steps", "evoproof.reviewing.running"


def is_audit_file(name: str) -> bool:
    """Whether `check` and pytest take up a file of this name when they search a folder."""
    is_python_audit = name.startswith("audit_") and name.endswith(".py")
    return is_python_audit or (name.endswith(".claims.toml") and not name.startswith("."))
