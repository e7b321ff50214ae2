"""Tactics for finite sets: their members, and sums over several of them."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from itertools import product

from evoproof.kernel.algebra import add, minus, mul
from evoproof.kernel.errors import ProofError
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.formulas import (
    COMPARISONS,
    INEQUALITIES,
    at_least,
    compare,
    conjuncts,
    in_range,
    indicator,
)
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, normal, put
from evoproof.kernel.rules.extrema import at_value, set_of
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, ONE, ZERO, Term, fresh, make, ordered, subterms
from evoproof.language.types import INT, ITEM, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import coefficients, parts
from evoproof.search.methods.aggregates.comparing import sums_in
from evoproof.search.methods.aggregates.monotone import direction, multiple_of, replacing
from evoproof.search.methods.aggregates.steps import citing, function, values_for
from evoproof.search.methods.base import is_open, simplified
from evoproof.search.methods.lemmas.gathering import Gathering, taking

_MEMBERS = {
    Op.UNION: "the members of a union",
    Op.INTERSECTION: "the members of an intersection",
    Op.DIFFERENCE: "the members of a difference",
}
_OVER_A_SUBSET = "a sum over a subset"
_MOST_ITEMS = 6


def _size(within: Term) -> Term:
    return make(Op.SIZE, [within])


def _with_place(plan: Plan, membership: Term, k: Term) -> Plan:
    """Go on with k as the place of an item that is known to be a member."""
    unfolded = plan.apply("unfold", membership)
    promise = next(h for h in unfolded.goal.given if h not in plan.goal.given and h.op is Op.EXISTS)
    return unfolded.apply("obtain", promise, k)


def placed(oracle: Oracle, goal: Goal) -> Plan | None:
    """Give a name that is a member of a set a place in it, at which all that is known of the set applies."""
    for formula in (h for h in goal.given if h.op is Op.MEMBER):
        item, within = formula.args
        if item.op is Op.VAR and item in goal.show.free and item not in within.free:
            plan, k = Plan(goal), fresh(f"i_{item.value}", INT, goal.free)
            _with_place(plan, formula, k).apply("rewrite", item, make(Op.ELEMENT, [within, k]))
            return plan
    return None


def _shows_a_member(oracle: Oracle, goal: Goal, formula: Term, within: Term) -> bool:
    if formula.op is Op.ALL and formula.args[0].op is Op.MEMBER and set_of(formula):
        has_terms = at_least(formula.args[3], ONE)
        return formula.args[0].args[1] is within and oracle.is_evident(goal.then(has_terms))
    if formula.op in COMPARISONS:
        sums = [total for total in sums_in(formula) if set_of(total) is within]
        return bool(sums) and put(formula, dict.fromkeys(sums, ZERO)) is FALSE
    return formula.op is Op.MEMBER and formula.args[1] is within


def inhabited(oracle: Oracle, goal: Goal) -> Plan | None:
    """Note that a set is not empty: it has a member, or a hypothesis would fail for an empty sum over it."""
    for size in (part for part in subterms(goal.show) if part.op is Op.SIZE and part.free <= goal.show.free):
        reasons = (h for h in goal.given if _shows_a_member(oracle, goal, h, size.args[0]))
        if not oracle.is_evident(goal.then(lemma := at_least(size, ONE))) and (
            formula := next(reasons, None)
        ):
            plan = by(goal, "cut", lemma)
            proof, k = plan.premises[1], fresh("i", INT, goal.free)
            if formula.op is Op.ALL:
                _with_place(proof.apply("instantiate", formula, ONE), instance(formula, ONE), k)
            elif formula.op is Op.MEMBER:
                _with_place(proof, formula, k)
            else:
                proof.apply("contradict", formula).apply(
                    "simplify", (at_least(ONE, size, strict=True),), False
                )
            return plan
    return None


def _items(goal: Goal) -> list[Term]:
    found = (part for part in subterms(goal.show) if part.sort is Sort.ITEM and part.free <= goal.show.free)
    return [item for item in found if not item.random][:_MOST_ITEMS]


def _with_memberships(oracle: Oracle, plan: Plan, items: list[Term]) -> Plan:
    """Go on knowing in which sets the items lie by how they are made."""
    for item in (item for item in items if item.op is Op.ELEMENT and item.args[0].op in _MEMBERS):
        within, place = item.args
        if oracle.holds(plan.goal, in_range(place, ONE, _size(within))):
            onward = citing(plan, _MEMBERS[within.op], A=within.args[0], B=within.args[1])
            news = [h for h in onward.goal.given if h not in plan.goal.given]
            for formula in news:
                onward = onward.apply("instantiate", formula, place)
            plan = onward.apply("drop", tuple(news))
    gathering = Gathering(oracle, plan.goal)
    gathering.widen(seeing=False)
    found = (each for each in gathering.found.values() if parts(each.formula, ops=(Op.MEMBER,)))
    return taking(plan, [each for each in found if each.steps and gathering.is_usable(each)])


def at_members(oracle: Oracle, goal: Goal) -> Proposals:
    """Use what holds throughout a set at the items that lie in it, though they come from elsewhere."""
    if not (items := _items(goal)):
        return
    plan = Plan(goal)
    onward = _with_memberships(oracle, plan, items)
    for formula in [h for h in goal.given if h.op is Op.ALL and set_of(h)] * 2:
        for item in (i for i in items if not (i.op is Op.ELEMENT and i.args[0] is set_of(formula))):
            with suppress(ProofError):
                inside, there = at_value(formula, item)
                is_new = onward.goal.assuming(there) != onward.goal
                if is_new and oracle.is_evident(onward.goal.then(inside)):
                    onward = onward.apply("at_member", formula, item)
    if onward.goal != goal and not all(oracle.is_evident(goal.then(h)) for h in onward.goal.given):
        yield 0, plan


def by_membership(oracle: Oracle, goal: Goal) -> Proposals:
    """Split on a condition that switches a term on or off."""
    for switch in parts(goal.show, ops=(Op.INDICATOR, Op.CASES)):
        members = parts(switch.args[0], ops=(Op.MEMBER,))
        for condition in [] if switch.random else members or conjuncts(switch.args[0]):
            if is_open(oracle, goal, condition):
                plan = by(goal, "cases", condition)
                for case in plan.premises[1:]:
                    simplified(oracle, case, apart=False)
                yield 0, plan
                return


def _pieces(within: Term) -> list[Term]:
    """Sets that together cover it."""
    if within.op is Op.UNION:
        return [piece for part in within.args for piece in _pieces(part)]
    return _pieces(within.args[0]) if within.op in _MEMBERS else [within]


def _universe(goal: Goal, sets: list[Term]) -> Term:
    """One of the sets if it plainly holds the others, or else their union."""

    def holds(large: Term, small: Term) -> bool:
        own = _pieces(large) if large.op is Op.UNION else [large]
        inclusions = (
            [normal(make(Op.SUBSET, [piece, part])) for part in own]
            for piece in _pieces(small)
            if piece not in own
        )
        return large is small or all(any(f in goal.given for f in options) for options in inclusions)

    pieces = ordered({piece for within in sets for piece in _pieces(within)})
    options = (large for large in (*sets, *pieces) if all(holds(large, small) for small in sets))
    return next(options, reduce(lambda a, b: make(Op.UNION, [a, b]), pieces))


def one_set(oracle: Oracle, goal: Goal) -> Proposals:
    """Write the sums over related sets, and their sizes, as sums over one set that holds them all."""
    if goal.show.op not in (*COMPARISONS, Op.SAME):
        return
    k, item = fresh("i", INT, goal.free), fresh("s", ITEM, goal.free)
    sums = {total: within for total in sums_in(goal.show) if (within := set_of(total))}
    sizes = parts(goal.show, ops=(Op.SIZE,))
    sets = list(dict.fromkeys([*sums.values(), *(size.args[0] for size in sizes)]))
    if len(sets) < 2:
        return
    universe = _universe(goal, sets)
    pieces = [piece for within in sets for piece in _pieces(within)]
    if universe not in (*sets, *pieces) and len({*pieces}) == len(pieces):
        return
    onward = plan = Plan(goal)
    for total in (total for total in sums if sums[total] is not universe):
        terms = function(at_value(total, item)[1], item)
        values = {"a": terms, "A": sums[total], "B": universe}
        stated = fact_instance(_OVER_A_SUBSET, values_for(_OVER_A_SUBSET, values))[1]
        rest = onward.apply("rewrite", total, next(other for other in sums_in(stated) if other is not total))
        citing(onward.premises[1], _OVER_A_SUBSET, **values)
        onward = rest
    for size in (size for size in sizes if size.args[0] is not universe):
        # The size also stands in the limits of sums, where it must stay.
        inside = normal(make(Op.MEMBER, [make(Op.ELEMENT, [universe, k]), size.args[0]]))
        count = bind(Op.SUM, indicator(inside), k, ONE, _size(universe))
        linear = (
            coefficients(onward.goal.show.args[0], [size]) if goal.show.op in (*INEQUALITIES, Op.EQ) else None
        )
        if linear and size in linear[0]:
            same, slope = compare(Op.EQ, size, count), linear[0][size]
            weight = mul(slope, multiple_of(same, minus(size, count)))
            rest = onward.apply("combine", ((weight, same),), add(linear[1], mul(slope, count)))
            counted = citing(
                onward.premises[1], _OVER_A_SUBSET, a=function(ONE, item), A=size.args[0], B=universe
            )
            simplified(oracle, counted, apart=False)
            onward = rest
    if onward is not plan:
        yield 0, plan


def across_an_inclusion(oracle: Oracle, goal: Goal) -> Proposals:
    """Bound a sum by that over a smaller or a larger set, which only the hypotheses mention."""
    f, item = goal.show.args[0] if goal.show.op in INEQUALITIES else ZERO, fresh("s", ITEM, goal.free)
    inclusions = [
        (within, h.args[0].args[1])
        for h in goal.given
        if h.op is Op.ALL and h.args[0].op is Op.MEMBER and (within := set_of(h))
    ]
    for total, (small, large) in product(sums_in(f), inclusions):
        side, other = {large: (1, small), small: (-1, large)}.get(set_of(total) or ZERO, (0, ZERO))
        if side and other not in subterms(f) and direction(oracle, goal, f, total) == side:
            plan = Plan(goal)
            bound = normal(make(Op.SUM, [at_value(total, item)[1], item, other]))
            replacing(oracle, plan, total, bound, side)
            yield 0, plan
