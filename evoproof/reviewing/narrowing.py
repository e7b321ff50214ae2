"""Small choices among a link's premises, which a proof is tried with first."""

from __future__ import annotations

from dataclasses import replace

from evoproof.language import Op, Term
from evoproof.language.terms import subterms
from evoproof.latex.steps.problems import Assumption, Problem

_CLOSEST = 2
_MOST_BRIDGES = 4
_SHORT = 8
_DEEPEST_DEFINITION = 3
_ARITHMETIC = {Op.NUM, Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.POW}


def _is_short(premise: Assumption) -> bool:
    return premise.term.size <= _SHORT


def _parts(term: Term) -> set[Term]:
    return {part for part in subterms(term) if part.size > 2}


def closest(problem: Problem) -> Problem:
    """The short premises, and of the others those that share most of their parts with the link."""
    own = _parts(problem.goal)

    def likeness(premise: Assumption) -> float:
        parts = _parts(premise.term)
        return len(parts & own) / (len(parts | own) + 1)

    long = [one for one in problem.assumptions if not _is_short(one)]
    left_out = sorted(long, key=likeness, reverse=True)[_CLOSEST:]
    return replace(problem, assumptions=[one for one in problem.assumptions if one not in left_out])


def _defined(premise: Term) -> Term | None:
    equation = premise.args[1] if premise.op is Op.IMPLIES else premise
    return equation.args[0] if equation.op is Op.EQ and equation.args[0].op in (Op.VAR, Op.APPLY) else None


def defining(problem: Problem) -> Problem:
    """The equations that give a value to a symbol of the link, or to one in such a value."""
    seen, chosen = set(subterms(problem.goal)), set()
    for _ in range(_DEEPEST_DEFINITION):
        chosen |= {one.term for one in problem.assumptions if _defined(one.term) in seen}
        seen.update(subterms(*chosen))
    return replace(problem, assumptions=[one for one in problem.assumptions if one.term in chosen])


def _quantities(term: Term) -> set[Term]:
    """What arithmetic cannot take apart."""
    return {part for part in subterms(term) if part.op not in _ARITHMETIC and not part.op.record.binds} - {
        term
    }


def bridging(problem: Problem) -> Problem:
    """The premises that best account for what is on one side only, and the short ones on their symbols."""
    sides = [_quantities(side) | {side} for side in problem.goal.args[:2]]
    seen = set[Term]().union(*sides)
    unmatched = (sides[0] ^ sides[-1]) if len(sides) == 2 else set(seen)
    candidates = {one: _quantities(one.term) for one in problem.assumptions}
    chosen: list[Assumption] = []

    def worth(premise: Assumption) -> float:
        own = candidates[premise]
        return len(own & unmatched) / (len(own - seen) + len(own) / 4 + 2)

    while candidates and len(chosen) < _MOST_BRIDGES and worth(best := max(candidates, key=worth)):
        chosen.append(best)
        own = candidates.pop(best)
        unmatched = (unmatched - own) | (own - seen)
        seen |= own
    names = problem.goal.free.union(*(one.term.free for one in chosen))
    kept = [
        one for one in problem.assumptions if one in chosen or (_is_short(one) and one.term.free <= names)
    ]
    return replace(problem, assumptions=kept)
