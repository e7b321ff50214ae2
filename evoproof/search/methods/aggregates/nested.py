"""Tactics for sums whose value is known, also where they stand inside other sums."""

from __future__ import annotations

from typing import NamedTuple

from evoproof.kernel.algebra import add, divide, minus, negative
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.formulas import COMPARISONS, negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, normal, put
from evoproof.kernel.rules.extrema import at_value, set_of
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, MINUS_ONE, ONE, ZERO, Term, fresh, make, subterms
from evoproof.language.types import INT, NUMBERS
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import coefficients, parts, stand_in
from evoproof.search.forms.solving import zeros
from evoproof.search.methods.aggregates.comparing import sums_in
from evoproof.search.methods.aggregates.estimating import within
from evoproof.search.methods.aggregates.steps import (
    calls_at,
    citing,
    function,
    in_numbers,
    known_about,
    values_for,
)
from evoproof.search.methods.lemmas.rewriting import linearised
from evoproof.search.methods.sums.rearranging import added_up, exchanges


class _Special(NamedTuple):
    """One term of a sum that an indicator singles out, by its index or by its member of the set."""

    place: Term
    usual: Term  # the sum as if that term were like the others
    more: Term  # a function that gives what it has beyond them

    def value(self) -> Term:
        return add(self.usual, normal(make(Op.APPLY, [self.more, self.place])))


def _special_term(oracle: Oracle, goal: Goal, total: Term) -> _Special | None:
    _, body, k = within(goal, total)
    for switch in parts(body, ops=(Op.INDICATOR,)) if total.args[3] is not INFINITY else ():
        is_denied = switch.args[0].op in (Op.NE, Op.NOT)
        place = _solution(negate(switch.args[0]) if is_denied else switch.args[0], k)
        if place is None or (place.kind is not INT and set_of(total) is None):
            continue
        if oracle.holds(goal, at_value(total, place)[0]):
            there, elsewhere = (
                put(body, {switch: value}) for value in ((ZERO, ONE) if is_denied else (ONE, ZERO))
            )
            more, name = (
                bind(Op.SUM, minus(there, elsewhere), k, *total.args[2:]),
                fresh("s", place.kind, goal.free),
            )
            if more.op is Op.SUM:
                usual = bind(Op.SUM, elsewhere, k, *total.args[2:])
                return _Special(place, usual, function(at_value(more, name)[1], name))
    return None


def _solution(equation: Term, k: Term) -> Term | None:
    """The one index, or the one member at that index, for which an equation holds."""
    if equation.op is Op.SAME and any(side.op is Op.ELEMENT and side.args[1] is k for side in equation.args):
        return next((side for side in equation.args if k not in side.free), None)
    places = zeros(equation.args[0], k) if equation.op is Op.EQ else ()
    return places[0] if len(places) == 1 and places[0].kind is INT else None


def known_value(oracle: Oracle, goal: Goal, total: Term) -> Term | None:
    if (special := _special_term(oracle, goal, total)) is not None:
        return special.value()
    for each in known_about(oracle, goal, total) if total.sort in NUMBERS else ():
        linear = coefficients(each.formula.args[0], [total]) if each.formula.op is Op.EQ else None
        if linear and total in linear[0] and linear[0][total].op is Op.NUM and not sums_in(linear[1]):
            return divide(negative(linear[1]), linear[0][total])
    return None


def single_terms(oracle: Oracle, goal: Goal) -> Proposals:
    """Set apart the one term that an indicator singles out."""
    for total in sums_in(goal.show) if goal.show.op in (*COMPARISONS, Op.SAME) else ():
        if (special := _special_term(oracle, goal, total)) is not None:
            plan, (low, high) = Plan(goal), total.args[2:]
            plan.apply("rewrite", total, special.value())
            name, values = "a sum with one term", {"k": special.place, "m": low, "n": high}
            if special.place.kind is not INT:
                name, values = "a sum over a set with one term", {"b": special.place, "A": high.args[0]}
            values["a"] = special.more
            same = citing(plan.premises[1], name, **values)
            single = sums_in(fact_instance(name, values_for(name, values))[1])[-1]
            if single is not total:
                weighted = {total: ONE, single: MINUS_ONE, special.usual: MINUS_ONE}
                weighted.pop(ZERO, None)
                added_up(same, weighted, ZERO, stand_in(goal, total), Op.EQ)
            yield 0, plan
            return


def _evaluated(oracle: Oracle, goal: Goal, total: Term) -> Term:
    """The body of a sum, with the sums in it replaced by their values."""
    inner, body, _ = within(goal, total)
    for nested in sums_in(body):
        value = known_value(oracle, inner, nested)
        if value is None:
            value = bind(Op.SUM, _evaluated(oracle, inner, nested), stand_in(inner, nested), *nested.args[2:])
        body = put(body, {nested: value})
    return body


def _with_inner_values(oracle: Oracle, plan: Plan, formula: Term) -> Plan:
    for total in sums_in(formula):
        k, body = stand_in(plan.goal, total), _evaluated(oracle, plan.goal, total)
        if body is not instance(total, k):
            plan = plan.apply("congruence", total, k, body)
    return plan


def inner_values(oracle: Oracle, goal: Goal) -> Proposals:
    """Put their values for inner sums, if need be once the sums are linear and in another order."""
    if not any(part.op is Op.SUM for total in sums_in(goal.show) for part in subterms(total.args[0])):
        return
    plan = Plan(goal)
    linear = linearised(oracle, plan)
    if (onward := _with_inner_values(oracle, linear, linear.goal.show)) is not linear:
        linearised(oracle, onward)
        yield 0, plan
        return
    for total in (total for total in sums_in(linear.goal.show) if total.args[3] is not INFINITY):
        for arguments in exchanges(linear.goal, total) if _has_indicator(total) else ():
            plan = Plan(goal)
            exchanged = linearised(oracle, plan).apply("exchange", total, *arguments)
            if _with_inner_values(oracle, exchanged, exchanged.goal.show) is not exchanged:
                yield 0, plan
                return
    plan = Plan(goal)
    if linearised(oracle, plan) is not plan:
        yield 0.25, plan


def _has_indicator(term: Term) -> bool:
    return any(part.op is Op.INDICATOR for part in subterms(term))


def balances(oracle: Oracle, goal: Goal) -> Proposals:
    """Add up equations that give each value of a function by a sum of its values, as for a Markov chain."""
    for total in sums_in(goal.show) if goal.show.op in COMPARISONS else ():
        inner, body, k = within(goal, total)
        for each in known_about(oracle, inner, body) if body in calls_at(k, body) else ():
            gap = each.formula.args[0]
            if each.formula.op is Op.EQ and any(body.args[0] in nested.free for nested in sums_in(gap)):
                plan = Plan(goal)
                whole = bind(Op.SUM, gap, k, *total.args[2:])
                onward = linearised(oracle, added_up(plan, {whole: ONE}, ZERO, k, Op.EQ))
                for formula in (h for h in onward.goal.given if h.op is Op.EQ and h not in goal.given):
                    onward = linearised(oracle, _with_inner_values(oracle, onward, formula))
                in_numbers(oracle, onward, *(h for h in onward.goal.given if h not in goal.given))
                yield 0, plan


def in_the_stated_order(oracle: Oracle, goal: Goal) -> Proposals:
    """Exchange a double sum, if a hypothesis speaks of the sums that then stand inside."""
    stated = {
        (h.args[2:], total.args[2:])
        for h in goal.given
        if h.op is Op.ALL
        for total in sums_in(h.args[0])
        if h.args[1] in total.free
    }
    for total in sums_in(goal.show) if stated and goal.show.op in COMPARISONS else ():
        for *arguments, outside, inside in exchanges(goal, total) if total.args[3] is not INFINITY else ():
            if (outside, inside) in stated:
                yield 0, by(goal, "exchange", total, *arguments, outside, inside)
