"""Tactics that cite Hölder and Minkowski, and plainer facts about sums."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from evoproof.kernel.algebra import add, divide, minus, mul, power
from evoproof.kernel.formulas import INEQUALITIES, at_least, both, in_range, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, MINUS_ONE, ONE, ZERO, Term, fresh, number
from evoproof.language.types import INT, NUMBERS
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import formulas_of, is_scalar, parts
from evoproof.search.methods.aggregates.comparing import sums_in
from evoproof.search.methods.aggregates.estimating import within
from evoproof.search.methods.aggregates.monotone import direction, replacing
from evoproof.search.methods.aggregates.plausible import doubt, if_plausible
from evoproof.search.methods.aggregates.steps import citing, function, in_numbers
from evoproof.search.methods.base import simplified
from evoproof.search.methods.sums.rearranging import added_up

_MOST_TRIED = 4
# A fact by its name, the bodies for its functions, its exponent, and the terms of the sum that it is about.
Use = tuple[str, dict[str, Term], Term, Term]


def unknown_sums(*terms: Term) -> list[Term]:
    found = (total for total in sums_in(*terms) if total.sort in NUMBERS and total.args[3] is not INFINITY)
    return [total for total in found if not is_scalar(total)]


def _uses(roots: list[Term], k: Term) -> Iterator[Use]:
    """The facts that bound something by these powers of sums."""
    for first, second in combinations(roots, 2):
        (a, t), (b, s) = ((instance(root.args[0], k), root.args[1]) for root in (first, second))
        if is_zero(add(t, s, MINUS_ONE)):
            yield (
                "Hölder's inequality for sums",
                {"a": a, "b": b},
                t,
                mul(power(a, t), power(b, minus(ONE, t))),
            )
        if t is s:
            terms = power(add(power(a, t), power(b, t)), divide(ONE, t))
            yield "Minkowski's inequality for sums", {"a": a, "b": b}, t, terms
    for root in roots:
        a, t = instance(root.args[0], k), root.args[1]
        yield "Hölder's inequality for sums", {"a": a, "b": ONE}, t, power(a, t)


def roots_of_sums(oracle: Oracle, goal: Goal) -> Proposals:
    """Bound a sum by roots of others, or a root of a sum by a sum of roots."""
    f, k = goal.show.args[0] if goal.show.op in INEQUALITIES else ZERO, fresh("i", INT, goal.free)
    sums = unknown_sums(f)
    roots = [p for p in parts(f, ops=(Op.POW,)) if p.args[0] in sums and p.args[1].kind is not INT]
    roots = [
        p for p in roots if oracle.holds(goal, both(positive(p.args[1]), positive(minus(ONE, p.args[1]))))
    ]
    sides = {total: direction(oracle, goal, f, total) for total in sums if roots}
    for total, side in sides.items():
        low, high = limits = total.args[2:]
        near = [
            root for root in roots if root.args[0].args[2:] == limits and sides[root.args[0]] == -(side or 0)
        ]
        uses = list(_uses(near, k)) if side == -1 else []
        for root in near if side == 1 else ():
            a, t = instance(root.args[0], k), root.args[1]
            uses.append(("a root of a sum is at most the sum of the roots", {"a": a}, t, power(a, t)))
        for name, bodies, t, terms in uses[:_MOST_TRIED]:
            assert side is not None
            each = at_least(mul(number(side), minus(instance(total, k), terms)))
            if doubt(oracle, goal.assuming(in_range(k, *limits)).then(each)) is None:
                continue
            plan, functions = Plan(goal), {own: function(body, k) for own, body in bodies.items()}
            onward = citing(plan, name, **functions, m=low, n=high, t=t)
            if (cited := bind(Op.SUM, terms, k, *limits)) is not total:
                onward = added_up(onward, {total: number(side), cited: number(-side)}, ZERO, k)
            onward = simplified(oracle, onward, apart=False)
            news = [h for h in onward.goal.given if h not in goal.given]
            yield from if_plausible(oracle, 0, plan, in_numbers(oracle, onward, *news))


def one_term(oracle: Oracle, goal: Goal) -> Proposals:
    """A sum of terms that are not negative is at least the one that the conclusion mentions."""
    f = goal.show.args[0] if goal.show.op in INEQUALITIES else ZERO
    calls = parts(f, ops=(Op.APPLY, Op.ENTRY))
    places = dict.fromkeys(part for call in calls for part in parts(*call.args[1:]) if part.kind is INT)
    for total in unknown_sums(f) if places else ():
        inner, body, k = within(goal, total)
        low, high = total.args[2:]
        for place in places:
            single = instance(total, place)
            if (
                not {*calls}.isdisjoint({*parts(single)} - {*parts(body)})
                and oracle.holds(goal, in_range(place, low, high))
                and direction(oracle, goal, f, total) == 1
                and oracle.holds(inner, at_least(body))
            ):
                plan = Plan(goal)
                compared, onward = replacing(oracle, plan, total, single, 1)
                name = "further terms that are not negative enlarge a sum"
                citing(compared, name, a=function(body, k), k=place, l=place, m=low, n=high)
                yield from if_plausible(oracle, 0, plan, onward)


def positive_mean(oracle: Oracle, goal: Goal) -> Proposals:
    """A sum of positive numbers is positive if their weights add up to something positive."""
    total = goal.show.args[0] if goal.show.op in (Op.GT, Op.NE) else ZERO
    if total not in unknown_sums(total):
        return
    inner, body, k = within(goal, total)
    low, high = total.args[2:]
    known = (instance(other, k) for other in unknown_sums(*goal.given) if other.args[2:] == (low, high))
    for w in (ONE, *(weight for weight in known if weight is not body)):
        if oracle.holds(inner, positive(a := divide(body, w))) and (
            w is not ONE or oracle.holds(goal, at_least(high, low))
        ):
            plan, name = Plan(goal), "a mean of positive numbers is positive"
            citing(plan, name, a=function(a, k), w=function(w, k), m=low, n=high)
            yield 0, plan


def as_values(oracle: Oracle, goal: Goal) -> Proposals:
    """A goal about values at some members of a set is one about numbers."""
    show = goal.show
    if show.op in (*INEQUALITIES, Op.EQ, Op.NE) and not any(part.op.record.binds for part in parts(show)):
        plan = Plan(goal)
        onward = in_numbers(oracle, plan)
        if onward is not plan and all(map(is_scalar, formulas_of(onward.goal))):
            yield 0, plan
