"""A certificate in one sentence; its terms are too many to read."""

from __future__ import annotations

from collections.abc import Callable

from evoproof.kernel.algebra import factors, summands
from evoproof.kernel.proofs import Proof
from evoproof.language.operators import Op
from evoproof.language.terms import Term

_READABLE = 120


def _leaves(step: Proof) -> list[Term] | None:
    """The sums that end a tree of cases and factorings; None if the proof is anything else."""
    if step.rule == "cases":
        sides = [_leaves(premise) for premise in step.premises[1:]]
        return None if None in sides else [leaf for side in sides for leaf in side or ()]
    if step.rule in ("factor", "estimate"):
        later = _leaves(step.premises[-1])
        return [step.arguments[1]] if later == [] and step.rule == "factor" else later
    return [] if step.rule == "evident" else None


def certificate_sentence(step: Proof, shown: Callable[[], str]) -> str | None:
    leaves = _leaves(step) if step.rule in ("factor", "cases") else None
    if not leaves or sum(leaf.size for leaf in leaves) <= _READABLE:
        return None
    pieces = [piece for leaf in leaves for piece in summands(leaf)]
    squared = any(f.op is Op.POW and f.args[0].op is Op.ADD for piece in pieces for f in factors(piece))
    cases = (
        f"In each of {len(leaves)} cases, by the signs of some differences, clear" if leaves[1:] else "Clear"
    )
    return (
        f"{cases} the denominators of {shown()} and expand: the gap is a sum of products of"
        f" {'squares and ' if squared else ''}terms known not to be negative ({len(pieces)} products in all)."
    )
