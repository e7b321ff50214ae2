"""Steps from a comparison of sums or means to one of their terms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from evoproof.kernel.algebra import add, affine, divide, expand, factors, minus, mul, negative, summands
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import compare, in_range
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, expectation, instance, opened, put
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, ZERO, Term, fresh, make, number, subterms
from evoproof.language.types import INT, NUMBERS
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import is_scalar
from evoproof.search.methods.aggregates.monotone import multiple_of
from evoproof.search.methods.averages.expectations import polynomial
from evoproof.search.methods.averages.knowledge import MEANS
from evoproof.search.methods.lemmas.gathering import bare
from evoproof.search.methods.lemmas.rewriting import has_averages, linearised
from evoproof.search.methods.reductions import dropping
from evoproof.search.methods.stepwise.cancelling import (
    Weights,
    comparisons_about,
    length_of,
    less,
    may_multiply,
    multipliers,
    total_of,
    weights_of,
)
from evoproof.search.methods.stepwise.focusing import others_than

_MOST_RANGES = 2


def _is_linear_operator(term: Term) -> bool:
    is_sum = term.op is Op.SUM and term.args[3] is not INFINITY
    return term.sort in NUMBERS and (is_sum or term.op in MEANS)


def _is_no_operator(term: Term) -> bool:
    return not _is_linear_operator(term)


def _operators(gap: Term) -> tuple[Weights, Term]:
    """The gap as multiples of sums and means, and a rest."""
    weights = weights_of(gap, _is_no_operator)
    own = {term: weight for term, weight in weights.items() if _is_linear_operator(term)}
    return own, total_of({term: weight for term, weight in weights.items() if term not in own})


def _unaveraged(term: Term, given: tuple[Term, ...]) -> Term:
    """A sum or a mean, without its outermost means of this kind."""
    if term.op in MEANS:
        return term.args[0] if term.args[1:] == given else term
    body, index = opened(term, frozenset().union(*(sigma.free for sigma in given)))
    weights, rest = _operators(body)
    bodies = {inner: _unaveraged(inner, given) for inner in weights}
    if all(inner is own for inner, own in bodies.items()):
        return term
    each = add(rest, *(mul(weight, bodies[inner]) for inner, weight in weights.items()))
    return bind(Op.SUM, each, index, *term.args[2:])


def under_means(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """What holds at each outcome holds on average, also where the means stand inside sums."""
    show = bare(goal.show)
    weights, rest = _operators(show.args[0])
    kinds = {part.args[1:] for part in subterms(*weights) if part.op in MEANS and part.random == show.random}
    has_only_sums = not show.random and all(term.op is Op.SUM for term in weights) and not has_averages(rest)
    if (
        len(kinds) != 1
        or has_only_sums
        or not all(sigma.free <= goal.free for kind in kinds for sigma in kind)
    ):
        return
    (given,) = kinds
    bodies = {term: _unaveraged(term, given) for term in weights}
    constant = add(rest, *(mul(weights[term], term) for term, body in bodies.items() if body is term))
    weighted = (*((weights[t], body) for t, body in bodies.items() if body is not t), (constant, ONE))
    if not weighted[1:]:
        return
    onward = plan = Plan(goal)
    for body in (body for _, body in weighted if body.op is Op.SUM):
        onward = onward.apply("cut", make(Op.FINITE, [body]))
    averaged = (
        onward.apply("average_given", *given, weighted, show.op)
        if given
        else onward.apply("average", weighted, show.op)
    )
    news = [h for h in averaged.goal.given if h not in onward.goal.given]
    if goal.show not in news:
        _by_linearity(oracle, averaged, news)
    yield plan


def _by_linearity(oracle: Oracle, plan: Plan, stated: list[Term]) -> None:
    """The conclusion is a multiple of what was stated, perhaps once sums and means have changed places."""
    plan = dropping(plan, others_than(stated, plan.goal))
    for is_linear in (False, True):
        plan = linearised(oracle, plan) if is_linear else plan
        gap = bare(plan.goal.show).args[0]
        for known in (bare(h) for h in plan.goal.given if bare(h).op is bare(plan.goal.show).op):
            for multiplier in multipliers(gap, known.args[0]):
                if not weights_of(minus(gap, mul(multiplier, known.args[0]))):
                    less(plan, [(multiplier, known)], ZERO)
                    return


def at_an_outcome(goal: Goal) -> Iterator[Plan]:
    """A conditional mean is then just a number."""
    if goal.show.op is Op.SURELY:
        yield by(goal, "pointwise")


def _spread(gap: Term) -> Term:
    """With each mean multiplied out. The parts need not be finite, so this only serves to guess."""
    means = [
        factor for part in summands(expand(gap)) for factor in factors(part) if factor.op is Op.EXPECTATION
    ]
    pieces = {mean: polynomial(mean.args[0]).items() for mean in means}
    return put(gap, {mean: add(*(mul(w, expectation(m)) for m, w in own)) for mean, own in pieces.items()})


def _before(term: Term, k: Term) -> Term:
    return put(term, {k: minus(k, ONE)})


def _telescoping(surplus: Term, k: Term) -> Term:
    """G, such that G(k) - G(k - 1) is part of `surplus`."""
    terms, spread = summands(expand(surplus)), weights_of(_spread(surplus), is_scalar)
    paired = (term for term in terms if k in term.free and negative(_before(term, k)) in terms)
    return add(*(term for term in paired if spread.keys() & weights_of(_spread(term), is_scalar)))


def _potential(surplus: Term, k: Term) -> Term:
    """Likewise, with the part of `surplus` that is the same for all k."""
    terms = summands(expand(_spread(surplus)))
    constant = add(*(term for term in terms if k not in term.free and not has_averages(term)))
    return add(_telescoping(surplus, k), mul(k, constant))


def _summed_hypothesis(oracle: Oracle, inner: Goal, term: Term, k: Term, op: Op) -> Term | None:
    """The potential that is left when the hypothesis which accounts for most of a term is added up."""
    options = []
    for each in comparisons_about(oracle, inner, term, op):
        known = each.formula.args[0]
        for multiplier in multipliers(_spread(term), _spread(known)) if k in known.free else ():
            surplus = minus(term, mul(multiplier, known))
            potential = _potential(surplus, k)
            left = length_of(_spread(add(minus(surplus, potential), _before(potential, k))))
            if left < length_of(_spread(term)):
                options.append((left, multiplier, each.formula, potential))
    options.sort(key=lambda option: option[0])
    return next((found for _, m, known, found in options if may_multiply(oracle, inner, m, known)), None)


def _gain(potential: Term, k: Term, low: Term, high: Term) -> Term:
    return minus(put(potential, {k: high}), put(potential, {k: minus(low, ONE)}))


def _potentials(
    oracle: Oracle, goal: Goal, term: Term, rest: Term, k: Term, limits: tuple[Term, ...]
) -> Iterator[Term]:
    """What may carry the rest of the conclusion: a hypothesis added up, telescoping, or equal shares."""
    low, high = limits
    if rest is ZERO:
        yield ZERO
        return
    summed = _summed_hypothesis(oracle, goal.assuming(in_range(k, low, high)), term, k, goal.show.op)
    for potential in dict.fromkeys([*([summed] if summed else []), _telescoping(term, k)]):
        left = total_of(weights_of(add(rest, _gain(potential, k, low, high))))
        if left is ZERO or has_averages(left):
            yield potential
            continue
        shared = add(potential, mul(k, factored(divide(left, minus(minus(low, ONE), high)))))
        yield from (shared, potential) if potential is ZERO else (potential, shared)


def under_sums(oracle: Oracle, goal: Goal) -> Iterator[Plan]:
    """Compare the sums over one range term by term, and go on with what is left beside them."""
    if goal.show.op is Op.SURELY:
        return
    gap, k = goal.show.args[0], fresh("i", INT, goal.free)
    op = Op.EQ if goal.show.op is Op.EQ else Op.GE
    operators = _operators(gap)[0]
    ranges = dict.fromkeys(term.args[2:] for term in operators if term.op is Op.SUM and not is_scalar(term))
    for limits in list(ranges)[:_MOST_RANGES]:
        weighted = tuple(
            (w, term) for term, w in operators.items() if term.op is Op.SUM and term.args[2:] == limits
        )
        totals = add(*(mul(*pair) for pair in weighted))
        rest = total_of(weights_of(minus(gap, totals)))
        if any(part.op is Op.SUM and part.args[2:] == limits for part in subterms(rest)):
            continue
        term = add(*(mul(weight, instance(total, k)) for weight, total in weighted))
        for potential in _potentials(oracle, goal, term, rest, k, limits):
            with suppress(ProofError):
                plan, gain = Plan(goal), _gain(potential, k, *limits)
                onward = plan.apply("termwise", weighted, k, *limits, potential, op)
                if (added := compare(op, totals, gain)) is not goal.show:
                    left = total_of(weights_of(add(rest, gain)))
                    less(onward, [(multiple_of(added, minus(totals, gain)), added)], left)
                yield plan


def along_a_recurrence(goal: Goal) -> Iterator[Plan]:
    """By induction, if a late term of a recurrence is compared with a power or a sum up to there."""
    show, k = goal.show, fresh("j", INT, goal.free)
    recurring = {name for h in goal.given for name in _recurring(h)}
    calls = [part for part in subterms(show) if part.op is Op.APPLY and part.args[0] in recurring]
    places = [affine(arg) for call in calls for arg in call.args[1:] if arg.kind is INT]
    counts = [part.args[-1] for part in subterms(show) if part.op in (Op.POW, Op.EXP, Op.PROD)]
    first = min((offset for _, name, offset in places if not name.free), default=0)
    for slope, name, offset in places:
        if slope == 1 and name in show.free and any(name in count.free for count in counts):
            yield by(goal, "induction", put(show, {name: k}), k, number(first - offset), name, 1, False)
            return


def _recurring(formula: Term) -> set[Term]:
    """The sequences of which a statement about all indices has two terms."""
    if bare(formula).op not in (Op.ALL, Op.EVERY) or bare(formula).args[1].kind is not INT:
        return set()
    body, index = opened(bare(formula))
    calls = [part for part in subterms(body) if part.op is Op.APPLY and index in part.free]
    return {call.args[0] for call in calls if _before(call, index) in calls}
