"""Tactics for sums whose value is known, also where they stand inside other sums."""

from __future__ import annotations

from evoproof.kernel.algebra import add, divide, minus, mul, negative
from evoproof.kernel.formulas import COMPARISONS, compare, in_range, indicator
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, put
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, MINUS_ONE, ONE, ZERO, Term, subterms
from evoproof.language.types import INT, NUMBERS
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import coefficients, parts, stand_in
from evoproof.search.forms.solving import zeros
from evoproof.search.methods.aggregates.comparing import sums_in
from evoproof.search.methods.aggregates.estimating import within
from evoproof.search.methods.aggregates.steps import calls_at, citing, function, in_numbers, known_about
from evoproof.search.methods.lemmas.rewriting import linearised
from evoproof.search.methods.sums.rearranging import added_up


def _special_term(oracle: Oracle, goal: Goal, total: Term) -> tuple[Term, Term, Term] | None:
    """An index that an indicator singles out, what the other terms are, and what that one has more."""
    _, body, k = within(goal, total)
    for switch in parts(body, ops=(Op.INDICATOR,)) if total.args[3] is not INFINITY else ():
        condition = switch.args[0]
        places = zeros(condition.args[0], k) if condition.op in (Op.EQ, Op.NE) else ()
        if (
            len(places) == 1
            and places[0].kind is INT
            and oracle.holds(goal, in_range(places[0], *total.args[2:]))
        ):
            values = (ONE, ZERO) if condition.op is Op.EQ else (ZERO, ONE)
            there, elsewhere = (put(body, {switch: value}) for value in values)
            return places[0], elsewhere, minus(there, elsewhere)
    return None


def _known_value(oracle: Oracle, goal: Goal, total: Term) -> Term | None:
    if (special := _special_term(oracle, goal, total)) is not None:
        k, (place, elsewhere, more) = stand_in(goal, total), special
        return add(bind(Op.SUM, elsewhere, k, *total.args[2:]), put(more, {k: place}))
    for each in known_about(oracle, goal, total) if total.sort in NUMBERS else ():
        linear = coefficients(each.formula.args[0], [total]) if each.formula.op is Op.EQ else None
        if linear and total in linear[0] and linear[0][total].op is Op.NUM and not sums_in(linear[1]):
            return divide(negative(linear[1]), linear[0][total])
    return None


def single_terms(oracle: Oracle, goal: Goal) -> Proposals:
    """Set apart the one term that an indicator singles out."""
    for total in sums_in(goal.show) if goal.show.op in (*COMPARISONS, Op.SAME) else ():
        if (special := _special_term(oracle, goal, total)) is not None:
            plan, k, (place, elsewhere, more) = Plan(goal), stand_in(goal, total), special
            low, high = total.args[2:]
            usual = bind(Op.SUM, elsewhere, k, low, high)
            single = bind(Op.SUM, mul(indicator(compare(Op.EQ, k, place)), more), k, low, high)
            plan.apply("rewrite", total, add(usual, put(more, {k: place})))
            same = citing(
                plan.premises[1], "a sum with one term", a=function(more, k), k=place, m=low, n=high
            )
            if single is not total:
                weighted = {total: ONE, single: MINUS_ONE} | ({} if usual is ZERO else {usual: MINUS_ONE})
                added_up(same, weighted, ZERO, k, Op.EQ)
            yield 0, plan
            return


def _evaluated(oracle: Oracle, goal: Goal, total: Term) -> Term:
    """The body of a sum, with the sums in it replaced by their values."""
    inner, body, _ = within(goal, total)
    for nested in sums_in(body):
        value = _known_value(oracle, inner, nested)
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
