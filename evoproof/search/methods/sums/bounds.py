"""Tactics that replace a sum by its closed form or by a bound."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from evoproof.kernel.algebra import (
    add,
    divide,
    exp,
    factors,
    log,
    minus,
    mul,
    negative,
    scaled,
)
from evoproof.kernel.definedness import domain
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.formulas import at_least, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, put
from evoproof.kernel.polynomials import Citation
from evoproof.kernel.simplify import Simplifier
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, HALF, INFINITY, ONE, TWO, ZERO, Term, fresh
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.antiderivatives import (
    antiderivative,
    antidifference,
    constant_ratio,
    growth_rate,
    shifted,
    without_weight,
)
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import coefficients, is_scalar, parts, polynomial_in, transcendental
from evoproof.search.forms.solving import solve
from evoproof.search.methods.base import Proposals, inequality, is_open
from evoproof.search.methods.numbers.estimates import Estimate, estimates_of, helpful_sides, replaced
from evoproof.search.methods.numbers.factoring import cancelled
from evoproof.search.methods.ranges import inside, totals
from evoproof.search.methods.sums.rearranging import added_up

# A term is compared with the integral over the unit interval that ends at its index plus one of these.
_ANCHORS = (ZERO, ONE, HALF)


def simplest_form(oracle: Oracle, goal: Goal, term: Term) -> Term:
    return Simplifier(partial(oracle.holds, goal), apart=True, taken=goal.free).visit(term)


def gain(potential: Term, k: Term, total: Term) -> Term:
    return minus(put(potential, {k: total.args[3]}), put(potential, {k: minus(total.args[2], ONE)}))


def closed_forms(oracle: Oracle, goal: Goal) -> Proposals:
    for total in (total for total in totals(goal.show, *goal.given) if total.op is Op.SUM):
        oracle.effort.spend(200 * total.size)
        inner, body, k = inside(goal, total)
        potential = antidifference(body, k, partial(simplest_form, oracle, inner))
        if potential is None:
            yield from _inner_closed_forms(oracle, goal, total)
            for known in by_known_sum(oracle, goal, total, 0) if goal.show.op is Op.EQ else ():
                # The known sums have at least one term.
                if is_open(oracle, goal, has_terms := at_least(total.args[3], total.args[2])):
                    yield 0, by(goal, "cases", has_terms)
                plan = Plan(goal)
                plan.apply("rewrite", total, known.bound)
                known.justify(plan.premises[1])
                yield 0, plan
            continue
        unsure = [c for c in conjuncts(domain(potential)) if k not in c.free and not oracle.holds(goal, c)]
        if unsure:
            if oracle.is_false(goal.then(unsure[0])) or not transcendental(unsure[0]):
                yield 0.5, by(goal, "cases", unsure[0])
            continue
        yield 0, closed(Plan(goal), total, potential, k)


def closed(plan: Plan, total: Term, potential: Term, k: Term) -> Plan:
    plan.apply("rewrite", total, gain(potential, k, total))
    added_up(plan.premises[1], {total: ONE}, potential, k, Op.EQ)
    return plan


def moments(oracle: Oracle, goal: Goal) -> Proposals:
    """A polynomial weight on terms such as binomial ones telescopes down to a constant."""
    for total in (total for total in totals(goal.show) if total.op is Op.SUM and is_scalar(total)):
        inner, body, k = inside(goal, total)
        low, high = total.args[2:]
        if not any(k in atom.free for atom in parts(body, ops=(Op.FACTORIAL,))):
            continue
        oracle.effort.spend(200 * total.size)
        not_last = inner.assuming(at_least(high, add(k, ONE)))
        if (found := without_weight(body, k, partial(simplest_form, oracle, not_last))) is None:
            continue
        constant, plain, potential = found
        if is_open(oracle, goal, has_terms := at_least(high, low)):
            yield 0, by(goal, "cases", has_terms)
            continue
        # The potential is undefined before the first term, so that one is set apart.
        rest, plain_rest = (bind(Op.SUM, terms, k, add(low, ONE), high) for terms in (body, plain))
        first, whole = put(minus(body, mul(constant, plain)), {k: low}), bind(Op.SUM, plain, k, low, high)
        if not rest.op == plain_rest.op is whole.op is Op.SUM:
            continue
        ends = factored(add(first, gain(potential, k, rest)))
        plan = by(goal, "rewrite", total, add(mul(constant, whole), ends))
        apart = plan.premises[1].apply("split_range", total, low)
        apart = apart if constant is ZERO else apart.apply("split_range", whole, low)
        added_up(apart, {rest: ONE, plain_rest: negative(constant)}, potential, k, Op.EQ)
        yield 0, plan


def _inner_closed_forms(oracle: Oracle, goal: Goal, total: Term) -> Proposals:
    inner, body, k = inside(goal, total)
    for nested in (nested for nested in totals(body) if nested.op is Op.SUM and is_scalar(nested)):
        innermost, terms, j = inside(inner, nested)
        if (potential := antidifference(terms, j, partial(simplest_form, oracle, innermost))) is not None:
            flat = bind(Op.SUM, put(body, {nested: gain(potential, j, nested)}), k, *total.args[2:])
            plan = Plan(goal)
            plan.apply("rewrite", total, flat)
            added_up(plan.premises[1], {total: ONE, flat: negative(ONE)}, ZERO, k, Op.EQ)
            closed(plan.premises[1].premises[1].last(), nested, potential, j)
            yield 0, plan


def potentials(oracle: Oracle, inner: Goal, body: Term, k: Term, total: Term) -> Iterator[tuple[float, Term]]:
    """Candidates G for comparing body(k) with G(k) - G(k-1), each with an extra cost."""
    oracle.effort.spend(300 * body.size)
    for rate in (growth_rate(factor, k) for factor in factors(body) if factor.op is Op.EXP):
        # Asking puts a sign that has no short proof on the list of lemmas to try.
        oracle.sign(inner.without(*(h for h in inner.given if k in h.free)), log(rate), strict=True)
    if (exact := antidifference(body, k, partial(simplest_form, oracle, inner))) is not None:
        yield 0, exact
    if (integral := antiderivative(body, k)) is not None:
        yield from ((0.5 if by is HALF else 0, shifted(integral, k, by)) for by in _ANCHORS)
    for end in (end for end in total.args[2:] if end is not INFINITY):
        if total.args[3] is not INFINITY:
            yield 0.3, mul(k, put(body, {k: end}))
    if any(k in atom.free and atom.op in (Op.EXP, Op.FACTORIAL) for atom in transcendental(body)):
        # Terms that shrink or grow by a ratio are bounded by a geometric series.
        ratio = factored(simplest_form(oracle, inner, divide(shifted(body, k, 1), body)))
        at_ends = (put(ratio, {k: end}) for end in total.args[2:] if end is not INFINITY)
        for extra, rate in ((0.6, HALF), (0.6, TWO), *((0.8, rate) for rate in at_ends)):
            yield extra, divide(shifted(body, k, 1), minus(rate, ONE))
            yield extra, divide(mul(rate, body), minus(rate, ONE))


def _assumed_terms(oracle: Oracle, inner: Goal, body: Term, k: Term) -> Iterator[tuple[float, Term]]:
    for atom in parts(body, ops=(Op.APPLY,)):
        name = fresh("u", Sort.REAL, inner.free)
        for formula in (h for h in inner.given if h.op is Op.ALL and atom.args[0] in h.free):
            stated = put(instance(formula, k), {atom: name})
            bound = solve(stated, name, partial(oracle.sign, inner))
            if bound is not None and not any(
                k in call.free for call in parts(bound.place) if atom.args[0] in call.args
            ):
                for place in bound.place.args if bound.place.op in (Op.MIN, Op.MAX) else [bound.place]:
                    yield 0 if place.free else 0.2, put(body, {atom: place})


def other_terms(oracle: Oracle, inner: Goal, body: Term, k: Term, side: int) -> Iterator[tuple[float, Term]]:
    """Terms that seem to lie below `body` (side 1) or above it, from the hypotheses or a textbook bound."""
    for extra, other in _assumed_terms(oracle, inner, body, k):
        yield extra, other
        # A bound may be in terms of a second function, which has a bound of its own.
        if any(name.sort is Sort.FUNCTION for name in other.free - body.free):
            yield from (
                (extra - 0.3, last) for _, last in _assumed_terms(oracle, inner, other, k) if is_scalar(last)
            )
    for atom in [atom for atom in transcendental(body) if k in atom.free and atom.op in (Op.EXP, Op.LOG)][:4]:
        sides = helpful_sides(oracle, inner, scaled(side, body), atom)
        for estimate in estimates_of(oracle, inner.then(at_least(body)), atom, sides):
            if estimate.extra < 0.6:
                yield 0.5 + estimate.extra, put(body, {atom: estimate.bound})
    for atom in (atom for atom in parts(body, ops=(Op.FLOOR, Op.MIN, Op.MAX)) if k in atom.free):
        options = [atom.args[0], minus(atom.args[0], ONE)] if atom.op is Op.FLOOR else atom.args
        yield from ((0, put(body, {atom: option})) for option in options)
    if not is_scalar(body) or body.size > 30:
        return
    # Without a term that hardly matters: 1/(k^2 + 1) is at most 1/k^2.
    for part in parts(body, ops=(Op.ADD,)):
        for piece in part.args if k in part.free else ():
            if k in minus(part, piece).free:
                yield 0.8, put(body, {part: minus(part, piece)})
    for factor in factors(body) if body.op is Op.MUL else ():
        for end in (h for h in inner.given if k in h.free and k in factor.free):
            if (bound := solve(end, k, partial(oracle.sign, inner))) is not None:
                yield 1, mul(divide(body, factor), put(factor, {k: bound.place}))


def rates(body: Term, k: Term) -> tuple[Term, Term]:
    """x and y, if the terms have factors x^k and y^(n-k)."""
    bases = {1: ONE, -1: ONE}
    for factor in factors(body):
        slope = (polynomial_in(factor.args[-1], k) or [])[1:] if factor.op in (Op.EXP, Op.POW) else []
        if len(slope) == 1 and factor.op is Op.EXP:
            bases[1] = mul(bases[1], exp(slope[0]))
        elif len(slope) == 1 and slope[0].value in bases:
            bases[int(slope[0].value)] = mul(bases[int(slope[0].value)], factor.args[0])
    return bases[1], bases[-1]


def _known_sums(body: Term, k: Term, total: Term) -> Iterator[Citation]:
    high, (x, y) = total.args[3], rates(body, k)
    falling = [atom.args[0] for atom in parts(body, ops=(Op.FACTORIAL, Op.BINOMIAL)) if k in atom.free]
    if len(falling) == 1:
        yield "Taylor's theorem for exp, right of 0", (high, x)
    if falling:
        yield from (("the binomial theorem", (last, x, y)) for last in (high, add(high, ONE)))
    tops = [add(argument, k) for argument in falling if k not in add(argument, k).free]
    if len(falling) > 2 or any(
        f.op is Op.POW and f.args[0].op is Op.FACTORIAL and f.args[1].value == -2 for f in factors(body)
    ):
        yield from (
            ("Vandermonde's identity", (high, m, n))
            for n in tops
            for m in (*tops, *(add(minus(a, k), high) for a in falling))
            if k not in m.free
        )
    for exponent in (factor.args[0] for factor in factors(body) if factor.op is Op.EXP):
        if len(weights := polynomial_in(exponent, k) or []) == 3:
            yield "the Gaussian integral bounds its sum", (high, negative(weights[2]))
    if not transcendental(body):
        yield "the tail of Euler's series for pi^2/6", (high,)


def by_known_sum(oracle: Oracle, goal: Goal, total: Term, side: int) -> Iterator[Estimate]:
    """Bounds from a fact about a multiple of this sum; for side 0, its exact value."""
    inner, body, k = inside(goal, total)
    for citation in _known_sums(body, k, total):
        for formula in (f for f in conjuncts(fact_instance(*citation)[1]) if side or f.op is Op.EQ):
            for whole in (other for other in totals(formula) if other.args[2] is total.args[2]):
                # The known sum may have one more term in front.
                low, high = total.args[2:]
                lead = minus(whole.args[3], high)
                if lead not in (ZERO, ONE):
                    continue
                known = bind(Op.SUM, instance(whole, add(k, lead)), k, low, high)
                own, theirs = (simplest_form(oracle, inner, b) for b in (body, instance(known, k)))
                ratio = constant_ratio(own, theirs, k)
                linear = coefficients(formula.args[0], [whole])
                if ratio is not None and linear is not None:
                    value = divide(negative(linear[1]), linear[0][whole])
                    bound = mul(ratio, minus(value, mul(lead, instance(whole, low))))
                    weighted = (
                        {total: minus(ONE, ratio)} if known is total else {total: ONE, known: negative(ratio)}
                    )
                    yield Estimate(side, bound, partial(_cite_sum, citation, whole, weighted, k), 0)


def _cite_sum(citation: Citation, whole: Term, weighted: dict[Term, Term], k: Term, plan: Plan) -> None:
    plan, (low, high) = plan.apply("cite", *citation), whole.args[2:]
    if whole not in weighted:
        rest = bind(Op.SUM, instance(whole, k), k, add(low, ONE), high)
        plan = plan.apply("split_range", whole, low).apply("reindex", rest, 1, ONE)
    added_up(plan, weighted, ZERO, k, Op.EQ)


def _by_integral(oracle: Oracle, plan: Plan, body: Term, k: Term, side: int, potential: Term) -> None:
    """If the potential is an integral of the terms, widen its interval from nothing: their slope decides."""
    integral = antiderivative(body, k)
    anchor = next((by for by in _ANCHORS if integral and shifted(integral, k, by) is potential), None)
    if integral is None or anchor is None or len(body.free) == 1:
        return
    plan = plan.apply("parts") if plan.goal.show.op is Op.AND else plan
    width = fresh("h", Sort.REAL, plan.goal.free)
    ends = (shifted(integral, k, mul(reach, width)) for reach in (anchor, minus(anchor, ONE)))
    named = plan.apply("define", width, ONE)
    named.apply("cut", at_least(scaled(side, minus(mul(width, body), minus(*ends))))).apply(
        "rewrite", width, ONE
    )
    slope = named.premises[1]
    for _ in range(3 if anchor is HALF else 2):
        if slope.goal.show.op is Op.GE:
            slope = slope.apply("monotone", width, (ZERO, True), 1, False)
    cancelled(oracle, slope, allowance=1)


def estimates_of_sum(oracle: Oracle, goal: Goal, total: Term, side: int) -> Iterator[Estimate]:
    """Bounds on a finite sum, from below (side 1) or above, that survive the samples term by term."""
    inner, body, k = inside(goal, total)

    def by_terms(weighted: dict[Term, Term], potential: Term) -> Callable[[Plan], None]:
        def justify(plan: Plan) -> None:
            signed = {key: scaled(side, weight) for key, weight in weighted.items()}
            added_up(plan, signed, scaled(side, potential), k)
            _by_integral(oracle, plan.premises[1].last(), body, k, side, potential)

        return justify

    def plausible(other: Term, exists: Term) -> bool:
        return not any(
            oracle.is_false(inner.then(f)) for f in (exists, at_least(scaled(side, minus(body, other))))
        )

    yield from by_known_sum(oracle, goal, total, side)
    for extra, potential in potentials(oracle, inner, body, k, total) if is_scalar(body) else ():
        exists = domain(potential)
        if plausible(minus(potential, shifted(potential, k, -1)), exists) and not oracle.is_false(
            inner.then(shifted(exists, k, -1))
        ):
            justify, last = by_terms({total: ONE}, potential), put(potential, {k: total.args[3]})
            yield Estimate(side, gain(potential, k, total), justify, extra)
            if last.free and oracle.holds(goal, at_least(scaled(side, last))):
                # Where the terms die away, the upper limit hardly matters.
                yield Estimate(side, minus(gain(potential, k, total), last), justify, extra)
    for extra, other in dict.fromkeys(other_terms(oracle, inner, body, k, side)):
        if other is not body and domain(other) is not FALSE and plausible(other, domain(other)):
            bound = bind(Op.SUM, other, k, *total.args[2:])
            weighted = {total: ONE, bound: negative(ONE)} if bound is not ZERO else {total: ONE}
            yield Estimate(side, bound, by_terms(weighted, ZERO), extra)


def bound_sums(oracle: Oracle, goal: Goal) -> Proposals:
    f = inequality(goal)
    for total in (total for total in totals(f or ZERO) if total.op is Op.SUM):
        assert f is not None
        for side in helpful_sides(oracle, goal, f, total):
            for estimate in estimates_of_sum(oracle, goal, total, side):
                onward = goal.then(put(goal.show, {total: estimate.bound}))
                if domain(onward.show) is not FALSE and not oracle.is_false(onward):
                    plan = Plan(goal)
                    replaced(plan, total, estimate)
                    yield estimate.extra, plan
