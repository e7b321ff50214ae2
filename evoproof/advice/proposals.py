"""What a candidate repair is, and the comparisons that a formula is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from evoproof.language.operators import Op
from evoproof.language.terms import Term, links, make

_OPPOSITE = {Op.LT: Op.GE, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT, Op.EQ: Op.NE, Op.NE: Op.EQ}


class Proposal(NamedTuple):
    """The claim with `conditions` added and `show` in place of its own.

    `cost` says how much is given up: 0 is nothing, and 1 about everything.
    """

    cost: float
    conditions: tuple[Term, ...]
    show: Term


class Family(NamedTuple):
    """Proposals of one shape, from the sharpest to the easiest to prove; they are worked out only if wanted.

    `least_cost` is a lower estimate. The proposals follow from the points known when they are asked for.
    Long shots are many and mostly wrong, so each gets one quick try, out of a share that is kept small.
    Rivals are different repairs, so the next is wanted even if one is proved.
    """

    least_cost: float
    proposals: Callable[[], Iterator[Proposal]]
    is_long_shot: bool = False
    has_rivals: bool = False


def only(proposal: Proposal) -> Family:
    return Family(proposal.cost, lambda: iter([proposal]))


def comparisons(formula: Term) -> list[Term]:
    """The parts of a formula that must all hold."""
    if formula.op is Op.AND:
        return [link for part in formula.args for link in comparisons(part)]
    return links(formula)


def literals(formula: Term, *, negated: bool = False) -> list[Term]:
    """The comparisons under `and`, `or` and `not`, each the way round in which it helps the formula hold."""
    if formula.op in (Op.AND, Op.OR, Op.NOT):
        negated ^= formula.op is Op.NOT
        return [link for part in formula.args for link in literals(part, negated=negated)]
    if not negated:
        return links(formula)
    return [
        make(_OPPOSITE[link.op], link.args) if link.op in _OPPOSITE else make(Op.NOT, [link])
        for link in links(formula)
    ]
