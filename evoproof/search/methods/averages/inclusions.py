"""From a comparison of means to one that holds outcome by outcome."""

from __future__ import annotations

from evoproof.kernel.algebra import factors, mul, negative, summands
from evoproof.kernel.formulas import COMPARISONS, indicator, negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, opened
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, MINUS_ONE, ONE, Term
from evoproof.language.types import NUMBERS
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import coefficients, formulas_of, parts
from evoproof.search.methods.averages.finiteness import on_its_event
from evoproof.search.methods.averages.knowledge import has_means, mean_atoms
from evoproof.search.methods.averages.laws import has_head, terms_of
from evoproof.search.methods.averages.library import citation
from evoproof.search.methods.averages.proving import in_names, settle
from evoproof.search.methods.lemmas.gathering import bare
from evoproof.search.methods.reductions import dropping

_MOST_RESTRICTED = 8
_QUICK_Z3 = 20_000


def _restricted(goal: Goal) -> list[Term]:
    """What the means given an event average, the least first."""
    stated = (h for h in formulas_of(goal) if has_head(h, Op.CASES))
    bodies = {atom.args[0] for h in stated for atom in mean_atoms(h) if on_its_event(atom.args[0])}
    return sorted(bodies, key=lambda body: body.order)


def as_products(oracle: Oracle, goal: Goal) -> Proposals:
    """Write the means given an event with the event's indicator, which the tactics for moments know."""
    onward = plan = Plan(goal)
    for _ in range(_MOST_RESTRICTED if has_head(goal.show, Op.CASES) else 0):
        for body in _restricted(onward.goal)[:1]:
            trial = by(onward.goal, "rewrite", body, on_its_event(body))
            if not all(settle(oracle, side.goal) for side in trial.premises[:2]):
                return
            onward = onward.apply("rewrite", body, on_its_event(body))
    if onward is not plan:
        yield 0, plan


def between_events(oracle: Oracle, goal: Goal) -> Proposals:
    """Several probabilities, or means on events, often compare because their events do."""
    means = mean_atoms(goal.show) if goal.show.op in (Op.GE, Op.EQ) else ()
    on_events = [mean for mean in means if any(f.op is Op.INDICATOR for f in factors(mean.args[0]))]
    are_numbers = all(mean.op is Op.EXPECTATION and mean.sort in NUMBERS for mean in means)
    is_suited = are_numbers and len(on_events) > 1
    linear = coefficients(goal.show.args[0], means) if is_suited else None
    if linear is None or has_head(goal.show, Op.CASES):
        return
    weighted = (*((weight, mean.args[0]) for mean, weight in linear[0].items()), (linear[1], ONE))
    plan = by(goal, "average", weighted, goal.show.op)
    there = plan.premises[1]
    in_names(dropping(there, [h for h in goal.given if has_means(h) and h.op in COMPARISONS]))
    if oracle.z3(there.last().goal, (), _QUICK_Z3):
        yield -1, plan


def under_conditional_means(oracle: Oracle, goal: Goal) -> Proposals:
    """What is linear in conditional means, with known weights, holds if it does without the conditioning."""
    show = bare(goal.show)
    means = parts(show, ops=(Op.CONDITIONAL,)) if show.op in (Op.GE, Op.EQ) else []
    if len({mean.args[1] for mean in means}) != 1:
        return
    products = [part for part in parts(show, ops=(Op.DOT,)) if sum(arg in means for arg in part.args) == 1]
    linear = coefficients(show.args[0], [*products, *(mean for mean in means if mean.sort in NUMBERS)])
    if linear is None:
        return
    weighted = [(linear[1], ONE)]
    for atom, weight in linear[0].items():
        mean, *others = sorted(atom.args, key=lambda arg: arg not in means) if atom in products else [atom]
        weighted.append((mul(weight, *others), mean.args[0]))
    plan = by(goal, "average_given", means[0].args[1], tuple(weighted), show.op)
    if settle(oracle, plan.premises[0].goal):
        yield 0, plan


def _is_a_chance(term: Term) -> bool:
    return term.op is Op.EXPECTATION and term.args[0].op is Op.INDICATOR


def by_a_union(oracle: Oracle, goal: Goal) -> Proposals:
    """A sum of probabilities bounds that of an event which cannot happen unless one of theirs does."""
    sides = summands(goal.show.args[0]) if goal.show.op is Op.GE else ()
    totals = [side for side in sides if side.op is Op.SUM and _is_a_chance(side.args[0])]
    chances = [negative(side) for side in sides if _is_a_chance(negative(side))]
    if len(totals) != 1 or len(chances) != 1 or totals[0].args[3] is INFINITY:
        return
    (each, index), event = opened(totals[0], goal.free), chances[0].args[0].args[0]
    union = bind(Op.EXISTS, each.args[0].args[0], index, *totals[0].args[2:])
    plan = Plan(goal)
    onward = plan.apply("cite", *citation("the union bound", **terms_of(union), p=bind(Op.FUN, each, index)))
    onward.apply("average", ((ONE, indicator(union)), (MINUS_ONE, indicator(event))), Op.GE)
    there = onward.premises[1].apply("pointwise")
    by_sign = {
        factors(side)[-1] is side: factors(side)[-1].args[0] for side in summands(there.goal.show.args[0])
    }
    if len(by_sign) == 2:
        none = there.apply("cases", by_sign[True])
        none.apply("cut", negate(by_sign[False]))
        for hole in (there.premises[1], none.premises[2]):
            oracle.z3(hole.goal, (), 10_000)
        yield 0, plan
