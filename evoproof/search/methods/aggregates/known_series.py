"""Tactics for series that a textbook sums, and for those that a textbook test shows to converge."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from evoproof.kernel.algebra import (
    absolute,
    add,
    base_and_exponent,
    divide,
    expand,
    factors,
    minus,
    mul,
    negative,
    power,
    summands,
)
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, compare, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, normal, put
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, MINUS_ONE, ONE, TRUE, TWO, ZERO, Term, fresh, make, number
from evoproof.language.types import INT, NUMBERS, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.antiderivatives import constant_ratio, growth_rate, shifted, telescoping
from evoproof.search.forms.factoring import factored
from evoproof.search.forms.shapes import (
    coefficients,
    complexity,
    formulas_of,
    is_power,
    is_scalar,
    parts,
    stand_in,
)
from evoproof.search.methods.aggregates.estimating import likely_converges, other_terms, within
from evoproof.search.methods.aggregates.monotone import direction
from evoproof.search.methods.aggregates.plausible import if_plausible
from evoproof.search.methods.aggregates.steps import citing, function, values_for, without_endless
from evoproof.search.methods.base import simplified
from evoproof.search.methods.ranges import totals
from evoproof.search.methods.sums.bounds import simplest_form
from evoproof.search.methods.sums.rearranging import added_up
from evoproof.search.methods.sums.series import at_every_length, growing_sums
from evoproof.search.sampling.landscape import constant_value

_SHIFTS = (0, 1, -1, 2)
_MOST_SKIPPED = 8
_HEADS = (12, 60, 300)
_FAR = 10_000
_LARGEST_RATIO = 0.95


class Known(NamedTuple):
    """The terms of a series are `multiple` times those of a fact's series, `shift` places further on."""

    name: str
    values: dict[str, Term]
    shift: Term
    multiple: Term


def _weights(k: Term) -> Iterator[tuple[str, int, Term]]:
    """Each power series, with its first index and what multiplies its k-th power."""
    yield "the exponential series", 0, power(normal(make(Op.FACTORIAL, [k])), MINUS_ONE)
    yield "the derivative of the geometric series", 0, add(k, ONE)
    yield "the series of cosh", 0, power(normal(make(Op.FACTORIAL, [mul(TWO, k)])), MINUS_ONE)
    yield "the logarithmic series", 1, power(k, MINUS_ONE)
    yield "Euler's series for pi^2/6", 1, power(k, negative(TWO))


def _alike(oracle: Oracle, goal: Goal, series: Term) -> Iterator[Known]:
    inner, body, k = within(goal, series)
    low = series.args[2]
    if not is_scalar(mul(*(factor for factor in factors(body) if k in factor.free))):
        return
    growing = mul(*(factor for factor in factors(body) if growth_rate(factor, k) is not ONE))
    x, plain = mul(*(growth_rate(factor, k) for factor in factors(growing))), divide(body, growing)
    if k not in plain.free:
        yield Known("the geometric series", {"x": x, "m": low}, ZERO, instance(series, low))
        return
    for name, first, weight in _weights(k) if low.op is Op.NUM else ():
        for shift in (shift for shift in _SHIFTS if 0 <= low.value + shift - first <= _MOST_SKIPPED):
            pair = (simplest_form(oracle, inner, term) for term in (plain, shifted(weight, k, shift)))
            if (ratio := constant_ratio(next(pair), next(pair), k)) is not None:
                multiple = factored(mul(ratio, put(growing, {k: number(-shift)})))
                yield Known(name, {"x": x}, number(shift), multiple)


def _recognised(oracle: Oracle, goal: Goal, series: Term) -> Known | None:
    """The first of the known series whose conditions are met."""
    for known in _alike(oracle, goal, series):
        takes_x = len(values := values_for(known.name, known.values)) > 0
        if (takes_x or known.values["x"] is ONE) and oracle.holds(goal, fact_instance(known.name, values)[0]):
            return known
    return None


def _series(*terms: Term) -> list[Term]:
    found = (total for total in parts(*terms, ops=(Op.SUM,)) if total.args[3] is INFINITY)
    return [total for total in found if total.sort in NUMBERS and not total.random]


def _stated(known: Known, series: Term, k: Term) -> tuple[Term, Term, Term]:
    """The fact's series, its terms that match those of `series` as a series, and the value of that."""
    equation = fact_instance(known.name, values_for(known.name, known.values))[1]
    (whole,) = _series(equation)
    slope, rest = coefficients(equation.args[0], [whole]) or ({}, ZERO)
    start = add(series.args[2], known.shift)
    head = bind(Op.SUM, instance(whole, k), k, whole.args[2], minus(start, ONE))
    tail = bind(Op.SUM, instance(whole, add(k, known.shift)), k, *series.args[2:])
    return whole, tail, minus(divide(negative(rest), slope[whole]), head)


def _with_known(plan: Plan, known: Known, series: Term) -> tuple[Plan, Term, Term]:
    """Go on knowing the value of the fact's series over the range of this one: both are returned."""
    k = stand_in(plan.goal, series)
    whole, tail, value = _stated(known, series, k)
    onward = citing(plan, known.name, **known.values)
    if (start := add(series.args[2], known.shift)) is not whole.args[2]:
        onward = onward.apply("split_range", whole, minus(start, ONE))
    if known.shift is not ZERO:
        onward = onward.apply("reindex", bind(Op.SUM, instance(whole, k), k, start, INFINITY), 1, known.shift)
    return onward, tail, value


def _converging(oracle: Oracle, plan: Plan, known: Known, series: Term) -> None:
    onward, tail, _ = _with_known(plan, known, series)
    k = stand_in(onward.goal, series)
    _same_terms(oracle, onward.apply("linear_series", ((known.multiple, tail),), k), known, k)


def _value(goal: Goal, known: Known, series: Term) -> Term:
    return mul(known.multiple, _stated(known, series, stand_in(goal, series))[2])


def _same_terms(oracle: Oracle, plan: Plan, known: Known, k: Term) -> None:
    """Show that the terms agree. Normal forms do not multiply out a power whose base may be negative."""
    x, n = known.values["x"], minus(add(k, known.shift), known.values.get("m", ZERO))

    def rewritten(onward: Plan, old: Term, new: Term, name: str, **values: Term) -> Plan:
        rest = onward.apply("rewrite", old, new)
        citing(onward.premises[1], name, n=n, **values)
        return rest

    plan = plan.apply("parts") if plan.goal.show.op is Op.AND else plan
    for factor in factors(x) if power(x, n) in parts(plan.goal.show) and is_power(power(x, n)) else ():
        if (rest := divide(x, factor)) is not ONE:
            apart = mul(power(factor, n), power(rest, n))
            plan, x = rewritten(plan, power(x, n), apart, "a power of a product", x=factor, y=rest), rest
        base, count = base_and_exponent(factor)
        if count.op is Op.NUM and count.kind is INT and count.value > 1:
            whole = power(base, mul(count, n))
            plan = rewritten(plan, power(factor, n), whole, "a power of a power", x=base, m=count)
    simplified(oracle, plan, apart=True)


def _evaluating(oracle: Oracle, plan: Plan, known: Known, series: Term) -> None:
    """Prove that the series has its value."""
    onward, tail, _ = _with_known(plan, known, series)
    if tail is not series:
        weighted = {series: ONE, tail: negative(known.multiple)}
        compared, onward = onward, added_up(onward, weighted, ZERO, stand_in(onward.goal, series), Op.EQ)
        _same_terms(oracle, compared.premises[1].last(), known, stand_in(compared.goal, series))
    for total in _series(*formulas_of(onward.goal)):
        onward = onward.apply("generalise", fresh("S", Sort.REAL, onward.goal.free), total)


def summed(oracle: Oracle, goal: Goal) -> Proposals:
    """Put its value for a series, or show by that value that it converges."""
    is_limit = goal.show.op is Op.CONVERGES
    for series in _series(*goal.show.args[:1]) if is_limit or goal.show.op in COMPARISONS else ():
        if (known := _recognised(oracle, goal, series)) is not None:
            plan = Plan(goal)
            if is_limit:
                _converging(oracle, plan, known, series)
            else:
                without_endless(plan.apply("rewrite", series, _value(goal, known, series)))
                _evaluating(oracle, plan.premises[1], known, series)
            # Beside another series, it is likelier compared term by term.
            others = (other for other in _series(goal.show) if other is not series)
            is_alone = all(goal.show.op is Op.EQ and _recognised(oracle, goal, other) for other in others)
            yield 0 if is_alone else 0.5, plan
            return


def constant(oracle: Oracle, goal: Goal) -> Plan | None:
    """A known series without names leaves nothing else to try."""
    series = _series(goal.show)
    is_constant = series and not any(each.free for each in series)
    return next((plan for _, plan in summed(oracle, goal)), None) if is_constant else None


def completed(oracle: Oracle, goal: Goal) -> Proposals:
    """A sum of positive terms stays below their series."""
    f = goal.show.args[0] if goal.show.op in INEQUALITIES else ZERO
    for total in (total for total in totals(f) if total.op is Op.SUM and is_scalar(total)):
        inner, body, k = within(goal, total)
        low, high = total.args[2:]
        series = bind(Op.SUM, body, k, low, INFINITY)
        known = None if high.free & series.free else _recognised(oracle, goal, series)
        if known and direction(oracle, goal, f, total) == -1 and oracle.holds(inner, at_least(body)):
            value, plan = _value(goal, known, series), Plan(goal)
            onward = plan.apply("cut", compare(Op.EQ, series, value))
            _evaluating(oracle, plan.premises[1], known, series)
            onward = onward.apply("split_range", series, high)
            tail = bind(Op.SUM, body, k, add(high, ONE), INFINITY)
            onward = onward.apply("cut", at_least(tail, strict=oracle.holds(inner, positive(body))))
            for part in (tail, total):
                onward = onward.apply("generalise", fresh("S", Sort.REAL, onward.goal.free), part)
            if not oracle.is_false(onward.goal):
                yield 0, plan


def dominated(oracle: Oracle, goal: Goal) -> Proposals:
    """A series of unknown terms converges if the hypotheses bound their size by those of one that does."""
    series = goal.show.args[0] if goal.show.op is Op.CONVERGES else ZERO
    if series not in _series(series) or is_scalar(series.args[0]):
        return
    inner, body, k = within(goal, series)
    low = series.args[2]
    stated = [part for h in goal.given for part in _series(*h.args[:1]) if part.args[2] is low]
    pieces = {}
    for piece, other in product(summands(expand(body)), stated):
        if (ratio := constant_ratio(piece, instance(other, k), k)) is not None:
            pieces[piece] = ratio, other
    if len(pieces) == len(summands(expand(body))):
        yield 0, by(goal, "linear_series", tuple(pieces.values()), k)
    size = simplest_form(oracle, inner, absolute(body))
    for place, larger in enumerate(
        [*other_terms(oracle, inner, size, k, -1), *(instance(s, k) for s in stated)]
    ):
        plan = Plan(goal)
        if larger is not body and likely_converges(goal.then(TRUE), bind(Op.SUM, larger, k, low, INFINITY)):
            citing(plan, "the comparison test", a=function(body, k), b=function(larger, k), c=ONE, m=low)
            yield from if_plausible(oracle, 0.2 * place, plan, Plan(inner.then(at_least(larger, size))))


def by_ratio(oracle: Oracle, goal: Goal) -> Proposals:
    """Enclose a series without names: add up its first terms, and bound the rest by the ratio test."""
    found = [series for series in _series(goal.show) if not series.free and series.args[2].op is Op.NUM]
    for series in found[:1] if goal.show.op in (*INEQUALITIES, Op.NE) else ():
        _, body, k = within(goal, series)
        ratio = absolute(divide(shifted(body, k, 1), body))
        for count in _HEADS:
            start = add(series.args[2], number(count))
            seen = [constant_value(put(ratio, {k: add(start, number(far))})) for far in (0, 1, _FAR)]
            if None in seen or (largest := max(filter(None, seen), default=0)) > _LARGEST_RATIO:
                continue
            x = number(Fraction(int(32 * (1 + largest)) + 1, 64))
            plan, tail = Plan(goal), bind(Op.SUM, body, k, start, INFINITY)
            onward = plan.apply("split_range", series, minus(start, ONE))
            onward = citing(onward, "the ratio test", a=function(body, k), m=start, x=x)
            onward = onward.apply("generalise", fresh("S", Sort.REAL, onward.goal.free), tail)
            if _series(onward.goal.show) or oracle.proves(onward.goal):
                yield 0, plan
                return


def partial_sums_telescope(oracle: Oracle, goal: Goal) -> Proposals:
    """If a hypothesis bounds the terms by differences, it is the partial sums that can be bounded."""
    show = goal.show
    body, partial = growing_sums(goal) if show.op is Op.EVENTUALLY else (show, [])
    for total in [*partial, *(_series(show) if show.op is Op.GE else ())][:1]:
        inner, term, k = within(goal.then(TRUE), total)
        bounds = [] if is_scalar(term) else other_terms(oracle, inner, term, k, -1)
        if any(telescoping(bound, k)[0] is not ZERO for bound in bounds):
            plan = at_every_length(goal, body, partial) if partial else by(goal, "partial_sums", (total,))
            yield min(0, complexity(goal) - complexity(plan.last().goal)), plan
