"""How the kernel says no."""

from evoproof.errors import ProofError as ProofError


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ProofError(problem)
