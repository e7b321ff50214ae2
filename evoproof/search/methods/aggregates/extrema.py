"""Tactics for suprema and infima."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from evoproof.kernel.algebra import scaled
from evoproof.kernel.calculus import derivative
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, conjuncts, negate, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import instance, put
from evoproof.kernel.rules.extrema import at_value, has_finite_range, set_of
from evoproof.language.operators import Op
from evoproof.language.signatures import fits
from evoproof.language.terms import ONE, TRUE, ZERO, Term, fresh, subterms
from evoproof.language.types import NUMBERS, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import coefficients, formulas_of, is_scalar, parts, stand_in
from evoproof.search.forms.solving import solve, zeros
from evoproof.search.methods.aggregates.estimating import bounds_by_hypotheses, constant_bounds, within
from evoproof.search.methods.aggregates.monotone import direction, replacing
from evoproof.search.methods.aggregates.plausible import if_plausible
from evoproof.search.methods.aggregates.steps import in_numbers
from evoproof.search.methods.base import is_open
from evoproof.search.methods.reductions import as_names, dropping

_MOST_VALUES, _MOST_TRIED = 3, 8


def _extrema(*terms: Term) -> list[Term]:
    return [extremum for extremum in parts(*terms, ops=(Op.SUP, Op.INF)) if not extremum.random]


def _outwards(extremum: Term) -> int:
    return 1 if extremum.op is Op.SUP else -1


def extrema(oracle: Oracle, goal: Goal) -> Proposals:
    """An extremum that works against the conclusion needs all its values; one that helps, only one."""
    found = _extrema(goal.show)
    if len(found) == 1 and goal.show.op is Op.NE:
        yield from _with_sign(oracle, goal, found[0])
    if found and goal.show.op is Op.EQ:
        yield 0.1, by(goal, "parts")
    if not found or goal.show.op not in INEQUALITIES:
        return
    sides = {extremum: direction(oracle, goal, goal.show.args[0], extremum) for extremum in found}
    for extremum in (extremum for extremum in found if sides[extremum] is None):
        yield from _with_sign(oracle, goal, extremum)
    for extremum in (extremum for extremum in found if sides[extremum] == -_outwards(extremum)):
        yield from _at_every_value(oracle, goal, extremum)
        return
    # One over the range of a sum is likely wanted for each term, so it waits.
    summed = {part.args[2:] for part in subterms(goal.show) if part.op is Op.SUM}
    for extremum in sorted(filter(sides.get, found), key=lambda extremum: extremum.args[2:] in summed):
        has_sums = extremum.args[2:] in summed
        for place, (is_shared, value) in enumerate(_values(oracle, goal, extremum)):
            plan = Plan(goal)
            there = at_value(extremum, value)[1]
            bound, onward = replacing(oracle, plan, extremum, there, _outwards(extremum))
            bound.apply("extremum_at", extremum, value)
            extra = 0.5 if has_sums and not is_shared else 0
            # The test writes a set out, and then no longer sees that an item from elsewhere is a member.
            tested = [] if value.sort is Sort.ITEM and any(map(set_of, _extrema(there))) else [onward]
            yield from if_plausible(oracle, extra + 0.1 * place, plan, *tested)
        yield from _range_cases(oracle, goal, extremum)
        return


def _with_sign(oracle: Oracle, goal: Goal, extremum: Term) -> Proposals:
    """Which way the conclusion moves may depend on the sign of the extremum, which is that of its body."""
    inner, body, _ = within(goal, extremum)
    for strict in (True, False) if has_finite_range(extremum) else (False,):
        if side := oracle.sign(inner, body, strict=strict):
            sign = at_least(scaled(side, extremum), strict=strict)
            if sign is not goal.show and not oracle.is_evident(goal.then(sign)):
                yield 0, by(goal, "cut", sign)
            return


def _at_every_value(oracle: Oracle, goal: Goal, extremum: Term) -> Proposals:
    index, side, plan = stand_in(goal, extremum), -_outwards(extremum), Plan(goal)
    if has_finite_range(extremum):
        named = plan.apply("attained", extremum, index)
        _, onward = replacing(oracle, named, extremum, instance(extremum, index), side)
        dropping(onward, [h for h in onward.goal.given if h not in goal.given and extremum in parts(h)])
        yield 0, plan
        return
    linear = coefficients(goal.show.args[0], [extremum])
    counts = positive(scaled(side, linear[0][extremum])) if linear else TRUE
    if is_open(oracle, goal, counts) and not oracle.holds(goal, counts):
        yield 0, by(goal, "cases", counts)
        return
    name = fresh("u", Sort.REAL, goal.free)
    solved = solve(put(goal.show, {extremum: name}), name, partial(oracle.sign, goal, strict=True))
    bounds = [solved.place] if solved and not solved.strict else constant_bounds(oracle, goal, extremum, side)
    for bound in bounds:
        plan = Plan(goal)
        in_numbers(oracle, plan.apply("extremum_within", extremum, index, bound))
        yield 0, plan


def _candidates(goal: Goal, extremum: Term) -> Iterator[Term]:
    """Arguments that the goal has, those of the conclusion first, and then special places."""
    body, index, *limits = extremum.args
    for formula in (goal.show, *(h for h in goal.given if not h.free.isdisjoint(goal.show.free))):
        for part in subterms(formula):
            if part.op in (Op.APPLY, Op.ELEMENT, Op.ENTRY, Op.MEMBER):
                yield from (arg for arg in part.args[part.op is not Op.MEMBER :] if arg.free <= formula.free)
    if is_scalar(body) and index.sort is Sort.REAL:
        with suppress(ProofError):
            yield from zeros(derivative(body, index), index)
    yield from (name for name in subterms(goal.show) if name in goal.show.free - extremum.free)
    yield from (end for end in limits if end.sort in NUMBERS and (end is ONE or set_of(extremum) is None))
    yield from [] if limits else [ZERO]


def _options(goal: Goal, extremum: Term) -> list[tuple[bool, Term, Term]]:
    """Whether the body has a term of the conclusion at a value, the value, and that it is in range."""
    shown = {part for part in subterms(goal.show) if part.op in (Op.APPLY, Op.ENTRY)}
    shown -= {*subterms(extremum)}
    options: dict[Term, tuple[bool, Term, Term]] = {}
    for value in dict.fromkeys(_candidates(goal, extremum)):
        is_member = value.sort is Sort.ITEM and set_of(extremum) is not None
        if not value.random and (is_member or fits(extremum.args[1].kind, value.kind) or value is ZERO):
            with suppress(ProofError):
                inside, there = at_value(extremum, value)
                options.setdefault(there, (not shown.isdisjoint(subterms(there)), value, inside))
    return sorted(options.values(), key=lambda option: not option[0])[:_MOST_TRIED]


def _values(oracle: Oracle, goal: Goal, extremum: Term) -> list[tuple[bool, Term]]:
    """Values in the range: those at which the body has a term of the conclusion, if there are any."""
    options = _options(goal, extremum)
    usable = ((is_shared, value) for is_shared, value, inside in options if oracle.holds(goal, inside))
    found = list(islice(usable, _MOST_VALUES))
    return [pair for pair in found if pair[0]] or found


def _range_cases(oracle: Oracle, goal: Goal, extremum: Term) -> Proposals:
    """Split on whether a value that would help is in the range."""
    for is_shared, _, inside in _options(goal, extremum):
        for condition in conjuncts(inside) if is_shared else ():
            if not any(oracle.holds(goal, formula) for formula in (condition, negate(condition))):
                yield 0.3, by(goal, "cases", condition)
                return


def all_values(oracle: Oracle, goal: Goal) -> Proposals:
    """Compare each extremum, of the hypotheses too, with its body wherever the conclusion mentions that."""
    onward = plan = Plan(goal)
    for extremum in _extrema(*formulas_of(goal))[:_MOST_TRIED] if goal.show.op in COMPARISONS else ():
        if any(name.sort is Sort.FUNCTION for name in extremum.free & goal.show.free):
            for value in (value for is_shared, value in _values(oracle, goal, extremum) if is_shared):
                onward = onward.apply("extremum_at", extremum, value)
    if news := [h for h in onward.goal.given if h not in goal.given]:
        numbers = in_numbers(oracle, onward, *news)
        if not oracle.is_false(numbers.goal):
            yield 0, plan


def finite_extrema(oracle: Oracle, goal: Goal) -> Proposals:
    """An extremum exists if its body has a bound."""
    if goal.show.op is not Op.CONVERGES or (extremum := goal.show.args[0]) not in _extrema(extremum):
        return
    bounds = [*constant_bounds(oracle, goal, extremum, -_outwards(extremum))]
    index = stand_in(goal, extremum)
    if is_scalar(body := instance(extremum, index)) and index.sort is Sort.REAL:
        places = [
            *zeros(derivative(body, index), index),
            *(e for e in extremum.args[2:] if e.sort in NUMBERS),
        ]
        bounds += [instance(extremum, place) for place in places]
    bounds += [oracle.ceilings[extremum]] if extremum in oracle.ceilings else []
    for place, bound in enumerate(dict.fromkeys(bounds)):
        yield 0.1 * place, by(goal, "extremum_within", extremum, index, bound)


def nearly_attained(oracle: Oracle, goal: Goal) -> Proposals:
    """If no value came near an extremum, a better bound than the extremum would hold."""
    if goal.show.op not in (Op.EXISTS, Op.SOME):
        return
    own = _extrema(goal.show.args[0])
    for extremum in own or _extrema(*(h for h in goal.given if h.op in COMPARISONS)):
        plan = Plan(goal)
        denied = plan.apply("contradict", TRUE)
        bounds = bounds_by_hypotheses(oracle, denied.goal, extremum, -_outwards(extremum))
        for bound in [bound for bound in bounds if (extremum in parts(bound)) == bool(own)][:1]:
            onward = denied.apply("extremum_within", extremum, stand_in(goal, extremum), bound)
            as_names(onward)
            yield 0, plan
