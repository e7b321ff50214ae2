"""Repairs that change a relation: non-strict for strict, one half of an equation, or the other direction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from evoproof.advice.proposals import Family, Proposal, only, with_relations
from evoproof.language.operators import RELATIONS, Op
from evoproof.language.terms import Term
from evoproof.language.types import NUMBERS

# For each relation, what may replace it and at what cost.
_INSTEAD = {
    Op.LT: ((Op.LE, 0.0), (Op.GT, 0.3), (Op.GE, 0.32)),
    Op.GT: ((Op.GE, 0.0), (Op.LT, 0.3), (Op.LE, 0.32)),
    Op.LE: ((Op.GE, 0.3),),
    Op.GE: ((Op.LE, 0.3),),
    Op.EQ: ((Op.LE, 0.3), (Op.GE, 0.3)),
    Op.LITTLE_O: ((Op.BIG_O, 0.1), (Op.OMEGA, 0.4)),
    Op.BIG_O: ((Op.OMEGA, 0.4),),
    Op.OMEGA: ((Op.BIG_O, 0.4),),
    Op.THETA: ((Op.BIG_O, 0.2), (Op.OMEGA, 0.2)),
}


def other_relations(show: Term, failing: Sequence[Term]) -> Iterator[Family]:
    """Each failing comparison changed alone, and all of them changed in the first way at once."""
    open_to_change = [link for link in failing if link.op in _INSTEAD and link.args[0].sort in NUMBERS]
    choices = [{link: option} for link in open_to_change for option in _INSTEAD[link.op]]
    if len(open_to_change) > 1:
        choices.append({link: _INSTEAD[link.op][0] for link in open_to_change})
    for choice in choices:
        changed = with_relations(show, {link: op for link, (op, _) in choice.items()})
        swaps = (
            f"`{RELATIONS.get(op, op)}` for `{RELATIONS.get(link.op, link.op)}`"
            for link, (op, _) in choice.items()
        )
        cost = sum(cost for _, cost in choice.values())
        yield only(Proposal(cost, (), changed, f"write {' and '.join(dict.fromkeys(swaps))}"))
