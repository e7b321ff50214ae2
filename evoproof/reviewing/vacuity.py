"""Ways in which a link may be proved and yet say nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evoproof.language import Claim, Op, Sort, Term
from evoproof.language.operators import AVERAGING
from evoproof.language.terms import ONE, ZERO, free_names, make, substitute, subterms, variable
from evoproof.language.types import NUMBERS
from evoproof.search import decide

_PRODUCTS = (Op.MUL, Op.DIV, Op.NEG)
_WEAK = {Op.LT: Op.LE, Op.LE: Op.LE, Op.GT: Op.GE, Op.GE: Op.GE}
_SHARE_FOR_SIGNS = 0.25


def at_one_outcome(premises: Sequence[Term]) -> tuple[Term, ...]:
    """The premises that speak of values alone, with each random name as a fixed one."""
    kept = [term for term in premises if all(map(_is_of_values, subterms(term)))]
    fixed = {
        name: variable(name.value, name.kind.with_randomness(False))
        for name in free_names(kept)
        if name.random
    }
    return tuple(substitute(term, fixed) for term in kept)


def _is_of_values(part: Term) -> bool:
    """Not so a mean or a law, which is fixed although its argument is random."""
    is_of_the_law = not part.random and any(arg.random for arg in part.args)
    return not is_of_the_law and part.op not in AVERAGING and part.sort is not Sort.SIGMA


def _varying_factors(term: Term, index: Term) -> Iterator[Term]:
    if term.op in _PRODUCTS:
        for arg in term.args:
            yield from _varying_factors(arg, index)
    elif index in term.free:
        yield term


def has_divergent_series(goal: Term) -> bool:
    """Whether a series is finite only if all its terms vanish, as when the index was mistyped in them."""
    series = [
        part.args for part in subterms(goal) if part.op is Op.SUM and part.args[-1].sort is Sort.INFINITE
    ]
    return any(list(_varying_factors(body, index)) in ([], [index]) for body, index, *_ in series)


def spreads_a_constant(formula: Term) -> bool:
    """Such a variance or covariance is 0. More likely, a random symbol was taken for a fixed one."""
    spreads = (part for part in subterms(formula) if part.op in (Op.VARIANCE, Op.COVARIANCE))
    return any(
        arg.free and not arg.random for part in spreads for arg in part.args[: 1 + (part.op is Op.COVARIANCE)]
    )


def centres_a_constant(premise: Term) -> bool:
    """`E[x] = 0` would say that x is 0, if x was taken for a fixed symbol."""
    is_centred = premise.op is Op.EQ and premise.args[0].op is Op.EXPECTATION and premise.args[1] is ZERO
    return is_centred and not premise.args[0].args[0].random


def is_emptied(claim: Claim, conditions: Sequence[Term], seconds: float) -> bool:
    """Whether conditions that the paper never stated make the claim hold for a reason it cannot mean."""
    premises = [term for term in claim.assume if term.op is not Op.DEFINED and term not in conditions]
    if _bounds_any_probability(claim.show, premises):
        return True
    return ONE in subterms(*conditions) and _has_zero_between_its_sides(claim, seconds)


def _bounds_any_probability(goal: Term, premises: Sequence[Term]) -> bool:
    """Whether it bounds a probability by numbers, from premises that say nothing of chance."""
    others = [side for side in goal.args if side.op is not Op.PROBABILITY]
    return 0 < len(others) < len(goal.args) and not any(n.random for n in free_names([*others, *premises]))


def _has_zero_between_its_sides(claim: Claim, seconds: float) -> bool:
    goal = claim.show
    if goal.op not in _WEAK or not all(side.free and side.sort in NUMBERS for side in goal.args):
        return False
    left, right = goal.args
    signs = [make(_WEAK[goal.op], pair) for pair in ((left, ZERO), (ZERO, right))]
    trial = replace(claim, show=make(Op.AND, signs))
    decision = decide(trial, seconds=seconds, share=_SHARE_FOR_SIGNS, refuting=False)
    return decision.verdict == "proved" or decision.stopped_by_clock
