"""Rules for sums and products."""

from __future__ import annotations

from evoproof.kernel.algebra import absolute, add, factors, minus, mul, scaled
from evoproof.kernel.calculus import derivative
from evoproof.kernel.definedness import defined, domain
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import at_least, both, equal, in_range, is_whole, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, opened, put
from evoproof.kernel.rules.registry import require_apart, rule
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, ZERO, Term, fresh
from evoproof.language.types import Sort

Limits = tuple[Term, Term]


@rule([("number", "value")], "new index", "number", "end", "value", {Op.GE, Op.EQ})
def termwise(
    goal: Goal,
    weighted: tuple[tuple[Term, Term], ...],
    k: Term,
    low: Term,
    high: Term,
    potential: Term,
    op: Op,
) -> list[Goal]:
    """Add up a comparison of terms: if c1*a1(k) + c2*a2(k) + ... >= G(k) - G(k-1) from `low` to `high`,
    the same combination of the sums is >= G(high) - G(low-1). Likewise with ==, also between vectors or
    matrices. For series, G must be 0."""
    weights, totals = [weight for weight, _ in weighted], [total for _, total in weighted]
    require_apart("termwise", k, low, high, *weights, *totals)
    require(all(s.op is Op.SUM and s.args[2:] == (low, high) for s in totals), "termwise: the limits differ")
    require(not any(term.random for term in (*totals, potential)), "termwise: a sum is random")
    require(high is not INFINITY or potential is ZERO, "termwise: a series has no last term")
    before, last = minus(low, ONE), low if high is INFINITY else high
    related = equal if op is Op.EQ else at_least

    def between(last: Term, first: Term) -> tuple[Term, Term]:
        """That G is defined at both, and its increase."""
        exists = both(*(put(domain(potential), {k: end}) for end in (first, last)))
        return exists, minus(put(potential, {k: last}), put(potential, {k: first}))

    (at_ends, gain), (at_step, step) = between(last, before), between(k, minus(k, ONE))
    counted = at_least(high, before) if k in potential.free else both()
    term = add(*(mul(weight, instance(total, k)) for weight, total in weighted))
    return [
        goal.side(defined(low, high, *weights, *totals), is_whole(low), is_whole(last), counted, at_ends),
        goal.assuming(in_range(k, low, high)).then(both(at_step, related(term, step))),
        goal.assuming(related(add(*map(mul, weights, totals)), gain)),
    ]


def _parts(total: Term, *terms: Term) -> tuple[Term, Term, Term, Term]:
    require(total.op in (Op.SUM, Op.PROD), "not a sum or a product")
    require(not total.random, "the sum or product is random")
    return (*opened(total, frozenset().union(*(term.free for term in terms))), total.args[2], total.args[3])


@rule("value", "number")
def split_range(goal: Goal, total: Term, middle: Term) -> list[Goal]:
    """Split a sum or product into the terms up to `middle` and those after it."""
    body, k, low, high = _parts(total, middle)
    pieces = bind(total.op, body, k, low, middle), bind(total.op, body, k, add(middle, ONE), high)
    needs = goal.side(defined(total, middle), is_whole(middle), in_range(middle, minus(low, ONE), high))
    return [needs, goal.put({total: (add if total.op is Op.SUM else mul)(*pieces)})]


@rule("value", {1, -1}, "number")
def reindex(goal: Goal, total: Term, direction: int, shift: Term) -> list[Goal]:
    """Run through the same terms with a new index j, where the old one is shift + j or shift - j."""
    body, k, low, high = _parts(total, shift)
    require(direction == 1 or high is not INFINITY, "reindex: an infinite sum has no last term")
    ends = [end if end is INFINITY else scaled(direction, minus(end, shift)) for end in (low, high)]
    moved = bind(total.op, put(body, {k: add(shift, scaled(direction, k))}), k, *ends[::direction])
    return [goal.side(defined(total, shift), is_whole(shift)), goal.put({total: moved})]


@rule("value", "value", "new index", "new index", ("number", "number"), ("number", "number"))
def exchange(
    goal: Goal, total: Term, inner: Term, i: Term, j: Term, outside: Limits, inside: Limits
) -> list[Goal]:
    """Add up the terms of a finite double sum in the other order, over the same pairs of indices.

    The term of `total` at i is a multiple of `inner`, whose index becomes j. Afterwards j runs `outside`.
    """
    require_apart("exchange", i, total, *outside, *inside)
    require_apart("exchange", j, total, inner, *outside)
    require(total.op is inner.op is Op.SUM, "exchange: not two sums")
    require(not total.random, "exchange: the sum is random")
    require(INFINITY not in (*total.args, *inner.args), "exchange: a sum is infinite")
    row = factors(instance(total, i))
    require(inner in row, "exchange: the inner sum is no factor of the terms")
    term = mul(instance(inner, j), *(factor for factor in row if factor is not inner))
    exchanged = bind(Op.SUM, bind(Op.SUM, term, i, *inside), j, *outside)
    before = both(in_range(i, *total.args[2:]), in_range(j, *inner.args[2:]))
    after = both(in_range(j, *outside), in_range(i, *inside))
    whole = both(defined(*inside), *map(is_whole, inside))
    return [
        goal.side(defined(total, *outside), *map(is_whole, outside)),
        goal.assuming(in_range(j, *outside)).then(whole),
        goal.assuming(before).then(after),
        goal.assuming(after).then(before),
        goal.put({total: exchanged}),
    ]


def partial_sum(series: Term, body: Term, k: Term, last: Term) -> Term:
    require(series.op is Op.SUM and series.args[3] is INFINITY, "not an infinite sum")
    return bind(Op.SUM, body, k, series.args[2], last)


@rule("number")
def bounded_series(goal: Goal, bound: Term) -> list[Goal]:
    """A series converges if the partial sums of its absolute values are bounded."""
    require(goal.show.op is Op.CONVERGES, "bounded_series: the conclusion is not converges(...)")
    series = goal.show.args[0]
    body, k = opened(series, goal.free | bound.free)
    last = fresh("m", Sort.INT, goal.free | bound.free | {k})
    partial = partial_sum(series, absolute(body), k, last)
    return [goal.side(domain(bound)), goal.then(bind(Op.EVENTUALLY, at_least(bound, partial), last))]


@rule([("number", "number")], "new index")
def linear_series(goal: Goal, weighted: tuple[tuple[Term, Term], ...], k: Term) -> list[Goal]:
    """A series converges if its terms are a linear combination of those of convergent ones."""
    require(goal.show.op is Op.CONVERGES, "linear_series: the conclusion is not converges(...)")
    series, given = goal.show.args[0], [term for pair in weighted for term in pair]
    is_alike = all(s.op is Op.SUM and s.args[2:] == series.args[2:] for _, s in weighted)
    require(series.op is Op.SUM and weighted and is_alike, "linear_series: not sums with the same limits")
    require_apart("linear_series", k, *given)
    own, term = instance(series, k), add(*(mul(weight, instance(total, k)) for weight, total in weighted))
    each = both(domain(own), equal(own, term))
    return [goal.side(defined(*given)), goal.assuming(in_range(k, *series.args[2:])).then(each)]


@rule(["number"])
def partial_sums(goal: Goal, totals: tuple[Term, ...]) -> list[Goal]:
    """A continuous f of some convergent series is >= 0 if, at their partial sums, its lower limit is."""
    require(goal.show.op is Op.GE, "partial_sums: the conclusion is not f >= 0")
    f, taken = goal.show.args[0], goal.free.union(*(total.free for total in totals))
    last, margin = fresh("m", Sort.INT, taken), fresh("margin", Sort.REAL, taken)
    names: dict[Term, Term] = {}
    for total in totals:
        names[total] = fresh("s", Sort.REAL, {*taken, *names.values()})
    shape = put(f, names)
    for name in names.values():
        derivative(shape, name)
    partials = {
        name: partial_sum(total, *opened(total, taken | {last}), last) for total, name in names.items()
    }
    near = put(both(domain(shape), positive(add(shape, margin))), partials)
    return [
        goal.side(defined(*totals)),
        goal.assuming(positive(margin)).then(bind(Op.EVENTUALLY, near, last)),
    ]


@rule("number", "number", "number", "new index", "number", "number")
def cauchy_schwarz_sums(goal: Goal, a: Term, b: Term, c: Term, k: Term, low: Term, high: Term) -> list[Goal]:
    """If a(k) >= 0, b(k) >= 0 and c(k)^2 <= a(k)*b(k) from `low` to `high`, then so it is for their sums."""
    require_apart("cauchy_schwarz_sums", k, low, high)
    each = both(defined(a, b, c), at_least(a), at_least(b), at_least(mul(a, b), mul(c, c)))
    first, second, mixed = (bind(Op.SUM, body, k, low, high) for body in (a, b, c))
    return [
        goal.side(defined(low, high), is_whole(low), is_whole(high)),
        goal.assuming(in_range(k, low, high)).then(each),
        goal.assuming(at_least(mul(first, second), mul(mixed, mixed))),
    ]
