"""Classical inequalities between unknown sums: Cauchy-Schwarz, Jensen, and one term against all."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement, islice, permutations, product

from evoproof.kernel.algebra import add, divide, exp, log, minus, mul, negative, primitive, scaled
from evoproof.kernel.calculus import derivative
from evoproof.kernel.definedness import defined
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, at_least, both, compare, conjuncts, in_range, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, put
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, TRUE, ZERO, Term, fresh
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.antiderivatives import constant_ratio
from evoproof.search.forms.factoring import compact, factored
from evoproof.search.forms.shapes import coefficients, formulas_of, is_power, mentions_functions, parts
from evoproof.search.methods.base import Proposals, simplified
from evoproof.search.methods.instances import as_numbers, instantiated
from evoproof.search.methods.ranges import totals
from evoproof.search.methods.sums.rearranging import added_up

_MULTIPLES = [Fraction(text) for text in ("0", "1", "-1", "2", "-2", "1/2", "-1/2")]


def _families(goal: Goal, k: Term) -> Iterator[tuple[tuple[Term, ...], dict[Term, Term]]]:
    """For each range, its sums of unknown terms with their bodies at k."""
    sums = [total for total in totals(*formulas_of(goal)) if total.op is Op.SUM and mentions_functions(total)]
    for limits in dict.fromkeys(total.args[2:] for total in sums if goal.show.op in COMPARISONS):
        yield limits, {total: instance(total, k) for total in sums[:6] if total.args[2:] == limits}


def _finished(oracle: Oracle, plan: Plan, onward: Plan) -> Plan:
    if not oracle.is_evident(onward.goal):
        as_numbers(oracle, instantiated(oracle, simplified(oracle, onward, apart=True), 0))
    return plan


def cauchy_schwarz(oracle: Oracle, goal: Goal) -> Proposals:
    k = fresh("i", Sort.INT, goal.free)
    for limits, bodies in _families(goal, k):
        inner = goal.assuming(in_range(k, *limits))
        # The sum of a square may be missing only because it was multiplied out.
        squares = [mul(b, b) for b in bodies.values() if b.op in (Op.ABS, Op.APPLY)]
        terms = list(dict.fromkeys([ONE, *bodies.values(), *squares]))
        onward = plan = Plan(goal)
        for a, b in combinations_with_replacement(terms, 2):
            for c in (c for c in terms if c is not a and c is not b and a is not b):
                exact = is_zero(minus(mul(a, b), mul(c, c)))
                if exact and oracle.holds(inner, both(at_least(a), at_least(b))):
                    onward = onward.apply("cauchy_schwarz_sums", a, b, c, k, *limits)
        if onward is not plan:
            yield 0, _finished(oracle, plan, onward)


def tangents(oracle: Oracle, goal: Goal) -> Proposals:
    """Jensen's inequality: if a term is w*g(x/w), compare it with g's tangent at sum(x)/sum(w)."""
    k, ratio = fresh("i", Sort.INT, goal.free), fresh("r", Sort.REAL, goal.free)
    for limits, bodies in _families(goal, k):
        ones = bind(Op.SUM, ONE, k, *limits)
        for (curved, body), (plain, x) in permutations(bodies.items(), 2):
            for weights, w in [(ones, ONE), *((t, b) for t, b in bodies.items() if t not in (curved, plain))]:
                with suppress(ProofError):
                    g = _as_function_of(body, x, w, ratio)
                    if g is None or k in g.free or ratio not in derivative(g, ratio).free:
                        continue
                    total = add(limits[1], negative(limits[0]), ONE) if w is ONE else _value(goal, weights)
                    mean = divide(_value(goal, plain), total)
                    slope, height = (put(term, {ratio: mean}) for term in (derivative(g, ratio), g))
                    tangent = {
                        curved: ONE,
                        plain: negative(slope),
                        weights: compact(minus(mul(slope, mean), height)),
                    }
                    bend = derivative(derivative(g, ratio), ratio)
                    for side in oracle.seen_signs(Goal((positive(ratio),), TRUE), bend):
                        yield from _with_tangent(
                            oracle, goal, {t: scaled(side, c) for t, c in tangent.items()}, k
                        )


def _with_tangent(oracle: Oracle, goal: Goal, weighted: dict[Term, Term], k: Term) -> Proposals:
    unsure = [c for c in conjuncts(defined(*weighted.values())) if not oracle.holds(goal, c)]
    if unsure:
        yield 0.3, by(goal, "cases", unsure[0])
    else:
        plan = Plan(goal)
        yield 0, _finished(oracle, plan, added_up(plan, weighted, ZERO, k))


def _value(goal: Goal, total: Term) -> Term:
    """What a hypothesis says the sum equals; or else the sum."""
    for formula in (h for h in goal.given if h.op is Op.EQ):
        linear = coefficients(formula.args[0], [total])
        if linear and total in linear[0] and not mentions_functions(linear[0][total], linear[1]):
            return divide(negative(linear[1]), linear[0][total])
    return total


def _as_function_of(body: Term, x: Term, w: Term, ratio: Term) -> Term | None:
    """g(ratio) with body = w*g(x/w)."""
    for value in parts(x, ops=(Op.APPLY,)):
        if value not in parts(divide(x, value), w):
            return factored(divide(put(body, {value: divide(mul(ratio, w), divide(x, value))}), w))
    return None


def compare_terms(oracle: Oracle, goal: Goal) -> Proposals:
    """Note every comparison between two sums, or a sum and one of its terms, that plainly holds."""
    k = fresh("i", Sort.INT, goal.free)
    onward = plan = Plan(goal)
    for limits, bodies in _families(goal, k):
        inner = goal.assuming(in_range(k, *limits))
        for (larger, a), (smaller, b) in permutations(bodies.items(), 2):
            for factor in (ONE, *(c for c in _constant_bounds(goal) if k not in c.free)):
                if oracle.holds(inner, at_least(mul(factor, a), b)):
                    onward = added_up(onward, {larger: factor, smaller: negative(ONE)}, ZERO, k)
            if is_zero(minus(mul(a, a), b)) and oracle.holds(inner, at_least(a)):
                onward = _squares_below_square(onward, a, k, *limits)
        for total, body in bodies.items():
            for value in parts(*formulas_of(goal), ops=(Op.APPLY,)):
                index = value.args[-1]
                if (
                    index.sort is Sort.INT
                    and value in parts(instance(total, index))
                    and oracle.holds(goal, in_range(index, *limits))
                ):
                    onward = _with_one_term(oracle, onward, inner, total, body, k, index)
    if onward is not plan:
        yield 0, _finished(oracle, plan, onward)


def _squares_below_square(plan: Plan, term: Term, k: Term, low: Term, high: Term) -> Plan:
    """For terms that are not negative, the sum of their squares is at most the square of their sum."""
    j = fresh("j", Sort.INT, plan.goal.free | {k})
    plain, squares = (bind(Op.SUM, body, k, low, j) for body in (term, mul(term, term)))
    motive = both(at_least(plain), at_least(mul(plain, plain), squares))
    return plan.apply("induction", motive, j, minus(low, ONE), high, 1, False)


def proportional(oracle: Oracle, goal: Goal) -> Proposals:
    """Note that one sum is a multiple of another, but for its last term, as in a step of an induction."""
    k = fresh("i", Sort.INT, goal.free)
    sums = [total for total in totals(*formulas_of(goal)) if total.op is Op.SUM and mentions_functions(total)]
    for first, second in permutations(sums[:6] if goal.show.op in COMPARISONS else (), 2):
        (low, high), longer = second.args[2:], minus(first.args[3], second.args[3])
        if first not in parts(goal.show) or first.args[2] is not low or longer not in (ZERO, ONE):
            continue
        a, b = instance(first, k), instance(second, k)
        ratio = constant_ratio(put(a, _as_exponentials(a)), put(b, _as_exponentials(b)), k)
        if ratio is not None and oracle.holds(goal, defined(ratio)):
            plan = Plan(goal)
            onward = plan.apply("split_range", first, high) if longer is ONE else plan
            weighted = {bind(Op.SUM, a, k, low, high): ONE, second: negative(ratio)}
            yield 0, _finished(oracle, plan, added_up(onward, weighted, ZERO, k, Op.EQ))


def _as_exponentials(term: Term) -> dict[Term, Term]:
    return {
        p: exp(mul(p.args[1], log(p.args[0]))) for p in parts(term) if is_power(p) and p.args[0] is not ZERO
    }


def _constant_bounds(goal: Goal) -> Iterator[Term]:
    """Each c for which a hypothesis reads: all(c >= something unknown)."""
    for formula in (h for h in goal.given if h.op is Op.ALL and h.args[0].op in (Op.GE, Op.GT)):
        fixed = add(*(part for part in formula.args[0].args[0].args if formula.args[1] not in part.free))
        if formula.args[0].args[0].op is Op.ADD and fixed is not ZERO:
            yield fixed


def _with_one_term(
    oracle: Oracle, plan: Plan, inner: Goal, total: Term, body: Term, k: Term, index: Term
) -> Plan:
    if not oracle.holds(inner, at_least(body)):
        return plan
    onward = plan.apply("cut", at_least(total, instance(total, index)))
    head = bind(Op.SUM, body, k, total.args[2], index)
    rest = plan.premises[1].apply("split_range", total, index)
    if head.op is Op.SUM:
        rest.apply("split_range", head, minus(index, ONE))
    return onward


def with_constraints(oracle: Oracle, goal: Goal) -> Proposals:
    """Compare term by term after adding small multiples of the sums that the hypotheses constrain."""
    k = fresh("i", Sort.INT, goal.free)
    for limits, bodies in _families(goal, k) if goal.show.op is not Op.NE else ():
        own = [total for total in bodies if total in parts(goal.show)]
        others, linear = (
            [total for total in bodies if total not in own][:3],
            coefficients(goal.show.args[0], own),
        )
        if not others or not linear or not linear[0]:
            continue
        inner, op = goal.assuming(in_range(k, *limits)), Op.EQ if goal.show.op is Op.EQ else Op.GE
        # One goal about numbers carries all the terms, so that they can be sampled together.
        markers = [fresh(f"w{place}", Sort.REAL, inner.free) for place in range(len(others))]
        term = add(*(mul(c, bodies[t]) for t, c in [*linear[0].items(), *zip(others, markers, strict=True)]))
        numbers = as_numbers(oracle, instantiated(oracle, Plan(inner.then(compare(op, term))), 0)).goal
        unit = primitive(next(iter(linear[0].values())))[1]
        for multiples in islice(sorted(product(_MULTIPLES, repeat=len(others)), key=_plainness), 1, 90):
            chosen = [scaled(multiple, unit) for multiple in multiples]
            if not oracle.is_false(numbers.then(put(numbers.show, dict(zip(markers, chosen, strict=True))))):
                plan, weighted = Plan(goal), linear[0] | dict(zip(others, chosen, strict=True))
                if not oracle.is_false(
                    _finished(oracle, plan, added_up(plan, weighted, ZERO, k, op)).last().goal
                ):
                    yield 0, plan
                    break


def _plainness(multiples: tuple[Fraction, ...]) -> int:
    return sum(abs(multiple.numerator) + multiple.denominator for multiple in multiples)


def some_term_counts(oracle: Oracle, goal: Goal) -> Proposals:
    """A sum of non-negative terms is positive if the terms cannot all vanish."""
    k = fresh("i", Sort.INT, goal.free)
    for limits, bodies in _families(goal, k) if goal.show.op is Op.GT else ():
        total = goal.show.args[0]
        for other in (other for other in bodies if total in bodies and other is not total):
            plan = Plan(goal)
            denied = plan.apply("contradict", TRUE)
            vanishing = denied.apply("cut", bind(Op.ALL, at_least(ZERO, bodies[total]), k, *limits))
            each = denied.premises[1].apply("introduce", k)
            j = fresh("j", Sort.INT, each.goal.free)
            _with_one_term(oracle, each, goal.assuming(in_range(j, *limits)), total, instance(total, j), j, k)
            yield 0, _finished(oracle, plan, added_up(vanishing, {other: negative(ONE)}, ZERO, k))
