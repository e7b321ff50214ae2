"""Binomial identities by creative telescoping: the sum obeys the same recurrence as its supposed value."""

from __future__ import annotations

from evoproof.kernel.algebra import add, divide, minus, mul, negative, power
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.formulas import at_least, compare
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, put
from evoproof.kernel.rings import factorise, is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, fresh, number
from evoproof.language.types import INT
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.antiderivatives import shifted
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import coefficients, is_scalar, parts, polynomial_in, scalar_names
from evoproof.search.methods.aggregates.monotone import multiple_of
from evoproof.search.methods.base import simplified
from evoproof.search.methods.ranges import inside, totals
from evoproof.search.methods.reductions import dropping
from evoproof.search.methods.sums.bounds import gain, simplest_form
from evoproof.search.methods.sums.rearranging import added_up

_HIGHEST_DEGREE = 3


def _fraction(term: Term) -> tuple[Term, Term]:
    pairs = factorise(factored(term))
    top, bottom = (mul(*(power(f, number(side * n)) for f, n in pairs if side * n > 0)) for side in (1, -1))
    return top, bottom


def _solved(rows: list[list[Term]]) -> list[Term] | None:
    """A solution of linear equations, each given by its coefficients and then its right side."""
    pivots: dict[int, list[Term]] = {}
    for column in range(len(rows[0]) - 1):
        if (pivot := next((row for row in rows if not is_zero(row[column])), None)) is None:
            continue
        unit = [factored(divide(entry, pivot[column])) for entry in pivot]
        rows = [_without(row, unit, column) for row in rows if row is not pivot] or [[ZERO] * len(unit)]
        pivots = {place: _without(row, unit, column) for place, row in pivots.items()} | {column: unit}
    if not all(is_zero(row[-1]) for row in rows):
        return None
    return [pivots[column][-1] if column in pivots else ZERO for column in range(len(rows[0]) - 1)]


def _without(row: list[Term], unit: list[Term], column: int) -> list[Term]:
    return [factored(minus(own, mul(row[column], other))) for own, other in zip(row, unit, strict=True)]


def _gosper(above: Term, below: Term, wanted: Term, k: Term) -> Term | None:
    """A polynomial x with above(k)*x(k) - below(k-1)*x(k-1) = wanted."""
    trials = [power(k, number(degree)) for degree in range(_HIGHEST_DEGREE + 1)]
    steps = [minus(mul(above, trial), shifted(mul(below, trial), k, -1)) for trial in trials]
    columns = [polynomial_in(term, k) or [] for term in (*steps, wanted)]
    if not all(columns):
        return None
    rows = [[own[i] if i < len(own) else ZERO for own in columns] for i in range(max(map(len, columns)))]
    weights = _solved(rows)
    return None if weights is None else factored(add(*map(mul, weights, trials)))


def _certificate(oracle: Oracle, goal: Goal, total: Term, n: Term, rate: Term) -> tuple[Term, Term] | None:
    """G and its index k, with F(n + 1, k) - rate*F(n, k) = G(k) - G(k-1) for the terms F."""
    inner, body, k = inside(goal, total)
    top, bottom = _fraction(simplest_form(oracle, inner, divide(shifted(body, n, 1), body)))
    plain = divide(body, bottom)
    not_last = inner.assuming(at_least(total.args[3], add(k, ONE)))
    above, below = _fraction(simplest_form(oracle, not_last, divide(shifted(plain, k, 1), plain)))
    oracle.effort.spend(400 * body.size)
    weight = _gosper(above, below, minus(top, mul(rate, bottom)), k)
    return None if weight is None else (mul(factored(divide(mul(above, weight), bottom)), body), k)


def _recurrence(
    oracle: Oracle, plan: Plan, total: Term, n: Term, rate: Term, potential: Term, k: Term
) -> None:
    """Prove that the next sum is `rate` times this one. The potential is undefined before the first term."""
    (low, high), longer = total.args[2:], shifted(total, n, 1)
    common, rest = (bind(Op.SUM, instance(each, k), k, low, high) for each in (longer, total))
    onward = plan if common is longer else plan.apply("split_range", longer, high)
    onward = onward.apply("split_range", common, low).apply("split_range", total, low)
    common, rest = (bind(Op.SUM, instance(each, k), k, add(low, ONE), high) for each in (longer, total))
    added = added_up(onward, {common: ONE, rest: negative(rate)}, potential, k, Op.EQ)
    simplified(oracle, onward.premises[1].last(), apart=True)
    gap = minus(minus(common, mul(rate, rest)), gain(potential, k, rest))
    stated, f = compare(Op.EQ, gap), added.goal.show.args[0]
    slope = (coefficients(f, [common]) or ({}, ZERO))[0].get(common, ZERO)
    left = put(minus(f, mul(slope, gap)), {common: ZERO, rest: ZERO})
    ends = added.apply("combine", ((mul(slope, multiple_of(stated, gap)), stated),), left)
    simplified(oracle, dropping(ends, [h for h in ends.goal.given if totals(h)]), apart=True)


def creative_telescoping(oracle: Oracle, goal: Goal) -> Proposals:
    sums = totals(goal.show) if goal.show.op is Op.EQ and is_scalar(goal.show) else []
    linear = coefficients(goal.show.args[0], sums) if len(sums) == 1 and sums[0].op is Op.SUM else None
    if not linear or not parts(sums[0].args[0], ops=(Op.FACTORIAL,)):
        return
    value, (low, high) = divide(negative(linear[1]), linear[0][sums[0]]), sums[0].args[2:]
    for name in (name for name in scalar_names(high) if name.kind is INT and name in sums[0].args[0].free):
        least = bounds_of(goal.given).range(name).low
        if name in low.free or not least.is_finite() or value is ZERO:
            continue
        n, plan = fresh("n", INT, goal.free), Plan(goal)
        total, closed = (put(term, {name: n}) for term in (sums[0], value))
        start = number(round(float(least)))
        known = plan.apply("induction", compare(Op.EQ, total, closed), n, start, name, 1, False)
        step = plan.premises[2]
        step = step.apply("parts") if step.goal.show.op is Op.AND else step
        rate = factored(simplest_form(oracle, step.goal, divide(shifted(closed, n, 1), closed)))
        if (found := _certificate(oracle, step.goal, total, n, rate)) is not None:
            known.apply("rewrite", sums[0], value)
            onward = step.apply("rewrite", shifted(total, n, 1), mul(rate, total))
            _recurrence(oracle, step.premises[1], total, n, rate, *found)
            simplified(oracle, onward.apply("rewrite", total, closed), apart=True)
            yield 0, plan
