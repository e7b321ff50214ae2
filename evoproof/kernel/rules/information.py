"""Rules about what a sigma knows, conditional means, independence and sequences of means."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from evoproof.kernel.algebra import add, minus
from evoproof.kernel.definedness import domain, holds
from evoproof.kernel.errors import require
from evoproof.kernel.formulas import both, compare, equal, negate
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, normal, opened, surely
from evoproof.kernel.rules.registry import rule
from evoproof.language.operators import AVERAGING, BINDERS, Op
from evoproof.language.terms import TRUE, ZERO, Term, make, subterms
from evoproof.language.types import INT, REAL, Sort, function_type

# What to ask of one source of a term, given the names that are taken there.
Judge = Callable[[Term, frozenset[Term]], Term]


def for_each_source(
    term: Term, judge: Judge, taken: frozenset[Term], whole: Callable[[Term], bool] = lambda _: False
) -> Term:
    """That `judge` holds of each of countably many random values and sigmas of which `term` is a function.

    The parts for which `whole` is true are not taken apart.
    """
    is_sigma = (term.kind.result or term.kind).sort is Sort.SIGMA
    if not term.random and not is_sigma:
        return TRUE
    if whole(term) or term.op is Op.VAR or (term.op is Op.APPLY and (is_sigma or term.args[0].random)):
        return judge(term, taken)
    if term.op in BINDERS:
        limits = term.args[2:]
        if term.args[1].kind is not INT or len(limits) != 2 or any(limit.random for limit in limits):
            return judge(term, taken)
        body, index = opened(term, taken)
        return bind(Op.ALL, for_each_source(body, judge, taken | {index}, whole), index, *limits)
    # A conditional expectation is known to its sigma, whatever it averages.
    args = term.args[1:] if term.op in AVERAGING and term.random else term.args
    return both(*(for_each_source(arg, judge, taken, whole) for arg in args))


def _known(value: Term, sigma: Term) -> Term:
    return holds(make(Op.KNOWN, [value, sigma]))


@rule()
def measurable(goal: Goal) -> list[Goal]:
    """A value is known if those are of which it is a function. A sigma knows what generates it."""
    require(goal.show.op is Op.KNOWN, "measurable: the conclusion is not known(...)")
    value, sigma = goal.show.args
    generators = {sigma, *(sigma.args if sigma.op is Op.SIGMA else ())}

    def is_settled(part: Term) -> bool:
        is_term = part.op is Op.APPLY and not any(arg.random for arg in part.args[1:])
        is_generated = part in generators or (is_term and part.args[0] in generators)
        return is_generated or make(Op.KNOWN, [part, sigma]) in goal.given

    def judge(part: Term, _: frozenset[Term]) -> Term:
        return TRUE if is_settled(part) else _known(part, sigma)

    return [goal.then(for_each_source(value, judge, goal.free, is_settled))]


@rule("term")
def coarser(goal: Goal, sigma: Term) -> list[Goal]:
    """What is known to a sigma is known to any that holds it."""
    require(goal.show.op is Op.KNOWN and sigma.sort is Sort.SIGMA, "coarser: it takes known(...) and a sigma")
    value, larger = goal.show.args
    return [goal.then(_known(value, sigma)), goal.then(_known(sigma, larger))]


@rule("term", [("value", "value")], {Op.GE, Op.EQ})
def average_given(goal: Goal, sigma: Term, weighted: tuple[tuple[Term, Term], ...], op: Op) -> list[Goal]:
    """If Y1*X1 + Y2*X2 + ... >= 0 almost surely, with each Y known and each X integrable, then
    Y1*E[X1 | sigma] + ... >= 0. Likewise ==. A product of vectors is their inner product."""
    require(sigma.sort is Sort.SIGMA, "average_given: that is no sigma")
    means = [(weight, make(Op.EXPECTATION, [body, sigma])) for weight, body in weighted]

    def total(pairs: Iterable[tuple[Term, Term]]) -> Term:
        return surely(compare(op, add(*(normal(make(Op.DOT, pair)) for pair in pairs))))

    needs = [both(_known(weight, sigma), domain(mean)) for weight, mean in means]
    return [goal.side(*needs), goal.then(total(weighted)), goal.assuming(total(means))]


def _require_independence(rule_name: str, goal: Goal, hypothesis: Term) -> None:
    require(hypothesis in goal.given and hypothesis.op is Op.INDEPENDENT, f"{rule_name}: no such hypothesis")
    is_listed = goal.show.op is Op.INDEPENDENT and len(goal.show.args) > 1
    require(is_listed, f"{rule_name}: the conclusion is not independent(X, Y, ...)")


@rule("formula", [[int]])
def regroup(goal: Goal, hypothesis: Term, groups: tuple[tuple[int, ...], ...]) -> list[Goal]:
    """Functions of separate groups of independent values are independent. A group lists places, from 0."""
    _require_independence("regroup", goal, hypothesis)
    places = [place for group in groups for place in group]
    is_separate = len({*places}) == len(places) and {*places} <= {*range(len(hypothesis.args))}
    require(is_separate and len(groups) == len(goal.show.args), "regroup: the groups are not separate")
    sigmas = (make(Op.SIGMA, [hypothesis.args[place] for place in group]) for group in groups)
    return [goal.then(_known(value, sigma)) for value, sigma in zip(goal.show.args, sigmas, strict=True)]


@rule("formula")
def distinct_terms(goal: Goal, hypothesis: Term) -> list[Goal]:
    """Two functions of an independent sequence are independent if they use none of the same terms."""
    _require_independence("distinct_terms", goal, hypothesis)
    require(len(hypothesis.args) == 1 and len(goal.show.args) == 2, "distinct_terms: it takes a sequence")
    first, second = goal.show.args

    def place(source: Term) -> Term:
        is_term = source.op is Op.APPLY and source.args[0] is hypothesis.args[0]
        require(is_term and not source.args[1].random, "distinct_terms: something else is random")
        return source.args[1]

    def is_unused(one: Term, taken: frozenset[Term]) -> Term:
        return for_each_source(second, lambda other, _: negate(equal(place(one), place(other))), taken)

    return [goal.then(for_each_source(first, is_unused, goal.free))]


def _place_among(means: Term, mean: Term) -> Term | None:
    """The index at which a sequence of means is this one."""
    body, index = means.args
    offsets = (
        minus(arg, index)
        for call in subterms(body)
        if call.op is Op.APPLY
        for arg in call.args[1:]
        if arg.kind is INT
    )
    shift = next((offset for offset in offsets if offset.op is Op.NUM), ZERO)
    used = (arg for call in subterms(mean) if call.op is Op.APPLY for arg in call.args[1:])
    places = (minus(arg, shift) for arg in used if arg.type is INT and arg.free <= mean.free)
    places = (place for place in places if domain(place) is TRUE)
    return next((place for place in places if instance(means, place) is mean), None)


@rule("new unknown", "function")
def name_means(goal: Goal, name: Term, means: Term) -> list[Goal]:
    """Replace a sequence of means by an unknown one. Where a mean is not finite, that may have any value."""
    is_sequence = means.op is Op.FUN and means.args[0].op is Op.EXPECTATION
    require(
        is_sequence and name.type is means.type is function_type((INT,), REAL), "name_means: no such sequence"
    )
    exists = domain(means.args[0].args[0])
    require(means.args[1] not in exists.free, "name_means: what is averaged has holes")

    def renamed(term: Term) -> Term:
        if term.op is Op.EXPECTATION and (place := _place_among(means, term)) is not None:
            return make(Op.APPLY, [name, place])
        is_closed = term.op in (AVERAGING | BINDERS | {Op.CONVERGES}) - {Op.SUM, Op.ALL, Op.EVERY}
        return term if is_closed or not term.args else make(term.op, map(renamed, term.args), term.value)

    *given, show = (normal(renamed(formula)) for formula in (*goal.given, goal.show))
    return [goal.side(surely(exists)), Goal.of(given, show)]
