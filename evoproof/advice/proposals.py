"""What a candidate repair is, and the edits to a formula that candidates are made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from evoproof.language.operators import Op
from evoproof.language.terms import Term, links, make

Path = tuple[int, ...]
_OPPOSITE = {Op.LT: Op.GE, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT, Op.EQ: Op.NE, Op.NE: Op.EQ}


class Proposal(NamedTuple):
    """The claim with `conditions` added and `show` in place of its own.

    `cost` says how much is given up: 0 is nothing, and 1 about everything. `change` words a new `show`.
    """

    cost: float
    conditions: tuple[Term, ...]
    show: Term
    change: str = ""


class Family(NamedTuple):
    """Proposals of one shape, from the sharpest to the easiest to prove; they are worked out only if wanted.

    `least_cost` is a lower estimate. The proposals follow from the points known when they are asked for.
    Long shots are many and mostly wrong, so each gets one quick try, out of a share that is kept small.
    """

    least_cost: float
    proposals: Callable[[], Iterator[Proposal]]
    is_long_shot: bool = False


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


def places(term: Term, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    """Every occurrence of a subterm, outer ones first."""
    yield path, term
    for place, arg in enumerate(term.args if term.op is not Op.ROOT else ()):
        yield from places(arg, (*path, place))


def replaced(term: Term, path: Sequence[int], new: Term) -> Term:
    if not path:
        return new
    args = list(term.args)
    args[path[0]] = replaced(args[path[0]], path[1:], new)
    return make(term.op, args, term.value)


def with_relations(formula: Term, relations: dict[Term, Op]) -> Term:
    """`formula` with another relation in each of the given comparisons."""
    if formula.op is Op.AND:
        return make(Op.AND, (with_relations(part, relations) for part in formula.args))
    if formula.op is Op.CHAIN:
        return make(Op.CHAIN, formula.args, tuple(relations.get(link, link.op) for link in links(formula)))
    return make(relations[formula], formula.args) if formula in relations else formula
