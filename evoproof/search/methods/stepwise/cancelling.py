"""Steps that make a comparison shorter: cancel what its sides share, or subtract a hypothesis."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from evoproof.kernel.algebra import add, divide, expand, factors, minus, mul, remembered, summands
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import INEQUALITIES, at_least, tighten
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put, surely
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, make, subterms
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import is_scalar, parts
from evoproof.search.methods.lemmas.gathering import (
    Gathering,
    Instance,
    bare,
    distinct_parts,
    squared,
    taking,
)
from evoproof.search.methods.lemmas.rewriting import has_averages, is_equation, rewritten, solutions
from evoproof.search.methods.reductions import dropping
from evoproof.search.methods.stepwise.focusing import comparisons

Weights = dict[Term, Term]
_MOST_PIVOTS, _MOST_SUBTRACTED, _MOST_COMPARED = 2, 2, 8


@remembered
def _is_parameter(factor: Term) -> bool:
    """A number, or a formula in terms of sequences of numbers, such as step sizes."""
    if factor.op is Op.APPLY:
        return not factor.random and all(map(is_scalar, factor.args[1:]))
    is_arithmetic = factor.op in (Op.ADD, Op.MUL, Op.POW)
    return is_scalar(factor) or (is_arithmetic and all(map(_is_parameter, factor.args)))


@lru_cache(maxsize=1024)
def weights_of(gap: Term, is_weight: Callable[[Term], bool] = _is_parameter) -> Weights:
    """What multiplies each product of the other factors. ONE has the terms that are all weight."""
    found: dict[Term, list[Term]] = {}
    for part in summands(expand(gap)):
        quantity = mul(*(factor for factor in factors(part) if not is_weight(factor)))
        found.setdefault(quantity, []).append(mul(*filter(is_weight, factors(part))))
    totals = {quantity: add(*pieces) for quantity, pieces in found.items()}
    return {
        quantity: total
        for quantity, total in totals.items()
        if total is not ZERO and (total.op is not Op.ADD or not is_zero(total))
    }


def total_of(weights: Weights) -> Term:
    return add(*(mul(quantity, _tidy(weight)) for quantity, weight in weights.items()))


def _tidy(weight: Term) -> Term:
    return min(weight, factored(weight), key=lambda term: term.size) if weight.op is Op.ADD else weight


def length_of(gap: Term) -> int:
    """How many quantities it has, where a sum or a mean counts for more."""
    return sum(
        3 if has_averages(quantity) else 1 for quantity in weights_of(gap, is_scalar) if quantity is not ONE
    )


def cancelled(goal: Goal) -> Plan | None:
    """Without the quantities that both sides have under different brackets."""
    gap = bare(goal.show).args[0]
    rest = total_of(weights_of(gap))
    lost = [part for part in {*subterms(gap)} - {*subterms(rest)} if part.op not in (Op.ADD, Op.MUL)]
    return None if all(map(is_scalar, lost)) else by(goal, "combine", (), rest)


def with_fixed_values(goal: Goal) -> Plan | None:
    """With a fixed value for a random term that equals it, as the start of an iteration does."""
    for formula in (h.args[0] for h in goal.given if h.op is Op.SURELY and is_equation(h.args[0])):
        for solved, _ in solutions(formula):
            is_fixed = solved.old.op is Op.APPLY and solved.old.random and not solved.new.random
            if is_fixed and solved.old in subterms(goal.show):
                # The equation itself is kept for the terms that later steps bring in.
                plan = Plan(goal)
                rewritten(plan.apply("cut", put(goal.show, {solved.old: solved.new})), solved)
                return plan
    return None


def as_sums(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """Beside other sums, write out the names that stand for one."""
    gap = bare(goal.show).args[0]
    onward = plan = Plan(goal)
    for each in comparisons_about(oracle, goal, gap, Op.EQ) if parts(gap, ops=(Op.SUM,)) else ():
        for solved, weight in solutions(each.formula) if parts(each.formula, ops=(Op.SUM,)) else ():
            is_name = solved.old.op in (Op.APPLY, Op.VAR) and weight.op is Op.NUM
            is_defined = all(has_averages(term) for term in summands(solved.new))
            if is_name and is_defined and solved.old in parts(bare(onward.goal.show)):
                with suppress(ProofError):
                    onward = rewritten(taking(onward, [each]), solved)
    if onward is not plan:
        yield plan


def multipliers(gap: Term, known: Term) -> list[Term]:
    """The multiples of `known` that cancel one of the largest quantities which it shares with `gap`."""
    for is_weight in (_is_parameter, is_scalar):
        ours, theirs = weights_of(gap, is_weight), weights_of(known, is_weight)
        shared = sorted((ours.keys() & theirs.keys()) - {ONE}, key=lambda term: (-term.size, term.order))
        if shared:
            ratios = (factored(divide(ours[pivot], theirs[pivot])) for pivot in shared)
            return list(dict.fromkeys(ratios))[:_MOST_PIVOTS]
    return []


def comparisons_about(oracle: Oracle, goal: Goal, gap: Term, op: Op) -> list[Instance]:
    """The hypotheses, at the places that `gap` mentions, that may be subtracted from such a comparison."""
    usable = Goal(tuple(h for h in goal.given if gap.random or h.op is not Op.SURELY), make(op, [gap, ZERO]))
    gathering = Gathering(oracle, Goal(tuple(comparisons(usable, _MOST_COMPARED)), usable.show), about=[gap])
    gathering.widen(seeing=False)
    allowed = (Op.EQ,) if op is Op.EQ else (*INEQUALITIES, Op.EQ)
    found = [each for each in gathering.found.values() if each.formula.op in allowed]
    found += [square for each in found if op is not Op.EQ for square in squared(each)]
    oracle.effort.spend(sum(200 + 20 * distinct_parts(each.formula) for each in found))
    return found


def may_multiply(oracle: Oracle, goal: Goal, multiplier: Term, known: Term) -> bool:
    return known.op is Op.EQ or oracle.holds(goal, surely(at_least(multiplier)))


class _Difference(NamedTuple):
    """What is left after the multiples of some hypotheses."""

    length: int
    rest: Term
    subtracted: tuple[tuple[Term, Instance], ...] = ()


def _differences(before: _Difference, known: Sequence[Instance]) -> list[_Difference]:
    found = []
    for each in (each for each in known if all(each is not used for _, used in before.subtracted)):
        for multiplier in multipliers(before.rest, each.formula.args[0]):
            rest = minus(before.rest, mul(multiplier, each.formula.args[0]))
            found.append(_Difference(length_of(rest), rest, (*before.subtracted, (multiplier, each))))
    return sorted(found, key=lambda difference: difference.length)


def subtractions(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """From `x <= b` to `a <= b`, if `x <= a` is known and that is shorter, at once or after one more."""
    show = bare(goal.show)
    whole = _Difference(length_of(show.args[0]), show.args[0])
    known = comparisons_about(oracle, goal, whole.rest, show.op)

    def is_allowed(found: _Difference) -> bool:
        return all(may_multiply(oracle, goal, weight, each.formula) for weight, each in found.subtracted)

    options = _differences(whole, known)
    for first in list(islice(filter(is_allowed, options), _MOST_SUBTRACTED)):
        if first.length >= whole.length:
            oracle.effort.spend(600 * len(known))
            options += _differences(first, known)
    shorter = sorted(
        (found for found in options if found.length < whole.length), key=lambda found: found.length
    )
    for found in islice(filter(is_allowed, shorter), _MOST_SUBTRACTED):
        with suppress(ProofError):
            plan = Plan(goal)
            onward = taking(plan, (each for _, each in found.subtracted))
            weighted = [(weight, each.formula) for weight, each in found.subtracted]
            less(onward, weighted, total_of(weights_of(found.rest)))
            yield plan


def less(plan: Plan, weighted: Sequence[tuple[Term, Term]], rest: Term) -> Plan:
    """Go on with what is left after the multiples of some hypotheses, and without those."""
    onward = plan.apply("combine", tuple(weighted), rest)
    spent = {tighten(surely(formula)) for _, formula in weighted}
    return dropping(onward, [h for h in onward.goal.given if h in spent])
