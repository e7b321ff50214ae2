"""Rules for suprema and infima, and for the members of a set."""

from __future__ import annotations

from evoproof.kernel.algebra import minus, scaled
from evoproof.kernel.definedness import conditions, defined, domain
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import at_least, both, equal
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import instance, normal
from evoproof.kernel.rules.logic import range_of
from evoproof.kernel.rules.registry import require_apart, rule
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, Term, make, substitute
from evoproof.language.types import INT, Sort


def set_of(binder: Term) -> Term | None:
    """The set through the places of whose members a normal binder runs."""
    index, *limits = binder.args[1:]
    is_over_set = index.kind is INT and limits[:1] == [ONE] and limits[1].op is Op.SIZE
    return limits[1].args[0] if is_over_set else None


def at_value(binder: Term, value: Term) -> tuple[Term, Term]:
    """That a binder runs through a value, which may be a member of its set, and its body there."""
    require(not value.random, "the value is random")
    within = set_of(binder)
    if within is None or value.sort is not Sort.ITEM:
        return range_of(binder, value), instance(binder, value)
    body, index = binder.args[:2]
    require_apart("a member", index, value, within)
    there = substitute(body, {make(Op.ELEMENT, [within, index]): value})
    require(index not in there.free, "the body depends on the order of the members")
    return both(defined(value, within), normal(make(Op.MEMBER, [value, within]))), normal(there)


def _beyond(extremum: Term, far: Term, near: Term) -> Term:
    """far >= near for a supremum, and the reverse for an infimum."""
    require(extremum.op in (Op.SUP, Op.INF), "not a supremum or an infimum")
    return at_least(scaled(1 if extremum.op is Op.SUP else -1, minus(far, near)))


@rule("formula", "value")
def at_member(goal: Goal, hypothesis: Term, item: Term) -> list[Goal]:
    """What holds for all members of a set holds for this one."""
    require(hypothesis in goal.given and hypothesis.op is Op.ALL, "at_member: no such hypothesis")
    inside, there = at_value(hypothesis, item)
    return [goal.side(inside), goal.assuming(there)]


@rule("number", "value")
def extremum_at(goal: Goal, extremum: Term, value: Term) -> list[Goal]:
    """A supremum is at least its body at any value in its range, and an infimum at most."""
    require(extremum.op in (Op.SUP, Op.INF), "extremum_at: not a supremum or an infimum")
    inside, there = at_value(extremum, value)
    return [goal.side(domain(extremum), inside), goal.assuming(_beyond(extremum, extremum, there))]


@rule("number", "new variable", "number")
def extremum_within(goal: Goal, extremum: Term, index: Term, bound: Term) -> list[Goal]:
    """If the body never passes a bound on a range that is not empty, the extremum exists and does not."""
    within = _beyond(extremum, bound, extremum)
    require(index.type is extremum.args[1].type, "extremum_within: the name has another type")
    require_apart("extremum_within", index, extremum, bound)
    is_finite = make(Op.CONVERGES, [extremum])
    each = _beyond(extremum, bound, instance(extremum, index))
    return [
        goal.side(*(part for part in conditions(extremum) if part is not is_finite), domain(bound)),
        goal.assuming(range_of(extremum, index)).then(each),
        goal.assuming(is_finite, within),
    ]


@rule("number", "new index")
def attained(goal: Goal, extremum: Term, index: Term) -> list[Goal]:
    """The largest or least of finitely many numbers is one of them."""
    require(extremum.op in (Op.SUP, Op.INF), "attained: not a supremum or an infimum")
    require(has_finite_range(extremum), "attained: the range is not finite")
    require_apart("attained", index, extremum)
    there = both(range_of(extremum, index), equal(extremum, instance(extremum, index)))
    return [goal.side(domain(extremum)), goal.assuming(there)]


def has_finite_range(binder: Term) -> bool:
    index, *limits = binder.args[1:]
    return index.kind is INT and bool(limits) and all(end.sort is not Sort.INFINITE for end in limits)
