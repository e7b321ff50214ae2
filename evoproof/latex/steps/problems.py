"""A link and its premises as typed terms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from evoproof.errors import InputError
from evoproof.language import Claim, Op, Term
from evoproof.language.terms import ONE, make
from evoproof.language.types import REAL
from evoproof.latex.context.cues import Cue
from evoproof.latex.context.sentences import Role
from evoproof.latex.context.subjects import subjects
from evoproof.latex.document.model import Link
from evoproof.latex.expressions.model import (
    Expr,
    Head,
    Unreadable,
    conjuncts,
    for_all,
    holds,
    implies,
    joined,
    number,
    parts_of,
    relation,
    stretch_of,
)
from evoproof.latex.expressions.writing import written
from evoproof.latex.meaning.algebra import LOG_BASE
from evoproof.latex.meaning.base import HIDDEN
from evoproof.latex.meaning.conventions import (
    fixed_starts,
    given_the_past,
    known_values,
    unwritten_step,
)
from evoproof.latex.meaning.elaborator import Elaborator
from evoproof.latex.meaning.entropy import laws_of_entropy
from evoproof.latex.meaning.formulas import ALWAYS, where_defined
from evoproof.latex.meaning.norms import laws_of_norms
from evoproof.latex.meaning.rates import (
    as_rate,
    bounds_in,
    growing_name,
    hides_a_constant,
    large_quantities,
    sizes_of_constants,
    with_a_constant,
)
from evoproof.latex.steps.averaging import on_average, with_implicit_conditions
from evoproof.latex.steps.derivatives import laws_of_derivatives
from evoproof.latex.steps.implied import coordinates, distributions, projections
from evoproof.latex.steps.matrices import laws_of_matrices
from evoproof.latex.steps.means import laws_of_means
from evoproof.latex.steps.optima import bounds_of_extremes, consequences, first_order, is_whole_space
from evoproof.latex.steps.sets import additivity
from evoproof.latex.steps.settings import Setting, related
from evoproof.latex.steps.signs import ordered_limits, usual_signs
from evoproof.latex.steps.surroundings import Premise
from evoproof.latex.steps.unfolding import at_points, at_the_iterates, matched, unfolded
from evoproof.latex.tex.places import Span

MOST_PREMISES = 80


class Assumption(NamedTuple):
    term: Term
    expr: Expr
    span: Span


@dataclass
class Problem:
    """`granted` holds whatever the premises are: that the sides are defined, and that a base exceeds 1."""

    link: Expr
    goal: Term
    granted: list[Term]
    assumptions: list[Assumption]
    work: Elaborator
    setting: Setting
    limit: str | None = None
    readings: list[str] = field(default_factory=list)

    def claim(self, assumed: Iterable[Term]) -> Claim:
        return Claim((), (*self.granted, *assumed), self.goal, self.limit)


def problem_of(
    setting: Setting, link: Link, expr: Expr, premises: Sequence[Premise], hinted: Sequence[tuple[Expr, Span]]
) -> Problem:
    """It does not depend on which links were read before. Raises Unreadable."""
    work = Elaborator(setting.types)
    for text in setting.symbols:
        work.symbols.reserve(text)
    if not setting.has_point_limit and (growth := _about_growth(setting, expr)):
        return growth
    known, readings = setting.known, []
    chain = setting.around.context.links[link].mention.expr or expr
    if (step := unwritten_step(chain, setting.types)) is not None:
        readings.append(f"a bare mean is taken given all before step {step.text}")
        expr, premises = given_the_past(expr, step), [_given_the_past(one, step) for one in premises]
        known = known_values([given_the_past(chain, step)], setting.rules, setting.types)
    if holds(expr, Head.MOMENT):
        premises, known = _beside_means(setting, expr, premises, known)
    bound, on_constants = _with_hidden_constants(setting, work, expr, premises)
    if bound:
        readings.append(f"it is enough that {written(bound)}")
    goal = work.statement(bound or expr, is_assumed=False)
    unknown = list(work.unknown)
    readings += work.readings
    found = [_assumed(work, hint, span) for hint, span in hinted]
    found += [_assumed(work, fact, link.span) for fact in on_constants]
    found += _laws(setting, work, expr, premises, link.span)
    found += _premises(setting, work, expr, premises, known)
    found += [_assumed(work, fact, link.span) for fact in _conventions(setting, expr, known)]
    found += [Assumption(term, said, link.span) for term, said in work.implied.items()]
    work.unknown = unknown
    distinct: dict[Term, Assumption] = {}
    for assumption in filter(None, found):
        distinct.setdefault(assumption.term, assumption)
    assumptions = _without_idle(list(distinct.values()), goal)[:MOST_PREMISES]
    granted = [make(Op.DEFINED, [goal])]
    base = work.symbols.variable(LOG_BASE, REAL)
    if base in goal.free.union(*(one.term.free for one in assumptions)):
        granted.append(make(Op.GT, [base, ONE]))
    for start in fixed_starts(expr, setting.exprs, setting.rules, setting.types):
        term = work.value(start)
        granted.append(make(Op.EQ, [term, work.symbols.variable(f"{start.letter} start", work.kind(start))]))
        readings.append(f"{written(start)} is not random")
    return Problem(expr, goal, granted, assumptions, work, setting, readings=readings)


def _beside_means(
    setting: Setting, link: Expr, premises: Sequence[Premise], known: Sequence[Expr]
) -> tuple[list[Premise], list[Expr]]:
    """The premises, each with its total mean, and what their conditional means leave fixed."""
    rules, types, found = setting.rules, setting.types, list[Premise]()
    for premise in premises:
        if not _is_pathwise(premise, setting):
            premise = with_implicit_conditions(premise, link, rules, types)
            found += filter(None, [on_average(premise, link, types)])
        found.append(premise)
    supposed = [one.fact.expr for one in found if one.fact.role is Role.SUPPOSITION and setting.admits(one)]
    return found, list(dict.fromkeys([*known, *known_values([link, *supposed], rules, types)]))


def _with_hidden_constants(
    setting: Setting, work: Elaborator, link: Expr, premises: Sequence[Premise]
) -> tuple[Expr | None, list[Expr]]:
    """What suffices for a link that hides a constant, and what may be assumed of constants for that."""
    if with_a_constant(link, setting.types, None) is None:
        return None, []
    left = link.args[-1 if link.text == r"\gtrsim" else 0]
    tracked = {text for bound in bounds_in(link) for text in bound.symbols}
    used = [left, *(one.fact.expr for one in premises if one.fact.expr.symbols & left.symbols)]
    names = dict.fromkeys(part for expr in used for part in parts_of(expr) if part.head is Head.NAME)
    constants = [n for n in names if setting.typing.is_absolute(n) and n.text not in tracked]
    facts = [] if setting.has_point_limit else large_quantities(link, setting.types)
    work.bounds_rates = bool(constants) or any(map(hides_a_constant, used))
    if work.bounds_rates:
        facts += [
            relation(size, r"\le", HIDDEN) for size in (number(1), *sizes_of_constants(link, constants))
        ]
    return with_a_constant(link, setting.types, HIDDEN if work.bounds_rates else None), facts


def _laws(
    setting: Setting, work: Elaborator, link: Expr, premises: Sequence[Premise], span: Span
) -> Iterator[Assumption | None]:
    """Those of the notation in the link. They say nothing where their own terms have no value."""
    types, stated = setting.types, [one.fact.expr for one in premises if not (one.guards or one.general)]
    for law in (
        *laws_of_norms(link, stated, work),
        *laws_of_matrices(link, types, setting.around.context.habits.words),
        *laws_of_entropy(link, types),
        *laws_of_means(link, types),
        *laws_of_derivatives(link, premises, types),
        *additivity(link, stated, types),
    ):
        one = _assumed(work, law, span)
        yield one and one._replace(term=where_defined(one.term, one.term.free))


def _conventions(setting: Setting, link: Expr, known: Sequence[Expr]) -> Iterator[Expr]:
    """What goes without saying."""
    types = setting.types
    yield from bounds_of_extremes(link)
    yield from ordered_limits(link)
    yield from coordinates(link, types, setting.typing.sizes)
    yield from distributions(link, types)
    if holds(link, Head.MOMENT):
        yield from (for_all([name for name in fact.free if name.text in types.whole], fact) for fact in known)


def _premises(
    setting: Setting, work: Elaborator, link: Expr, premises: Sequence[Premise], known: Sequence[Expr]
) -> Iterator[Assumption | None]:
    """Those that bear on the link, each after what it says of the link's own terms."""
    usable = [one for one in related(premises, link.symbols, setting.around) if setting.admits(one)]
    usable = [premise for one in usable for premise in (*_consequences(one, setting), one)]
    usable = [premise for one in usable for premise in at_points(one, link, setting.types)]
    definitions = {
        one: setting.general(one) for one in usable if one.fact.defined and not _is_pathwise(one, setting)
    }
    supposed = [one.fact.expr for one in usable if one.fact.role is Role.SUPPOSITION and one.fact.link]
    slopes = [part for expr in supposed for part in parts_of(expr) if part.head is Head.GRADIENT]
    instances = unfolded(joined(Head.AND, [link, *slopes]), definitions, setting.types)
    used = [link, *instances, *(one.fact.expr for one, general in definitions.items() if not general)]
    later: list[Assumption | None] = []
    for premise in usable:
        own = [instance for instance, source in instances.items() if source is premise]
        if {"projections", "convexity"} <= setting.around.context.habits.words and premise in definitions:
            own += [fact for stated in own for fact in projections(stated, link, setting.types)]
        if premise.fact.role is Role.SUPPOSITION and holds(link, Head.MOMENT):
            own += at_the_iterates(premise, setting.general(premise), used, known, setting.types.random)
        yield from (_assumed(work, instance, premise.fact.span) for instance in own)
        first, *rest = _forms(setting, work, link, premise)
        if first and premise not in definitions and not _is_a_step(premise, setting):
            for instance in matched(premise, setting.general(premise), link, setting.types):
                one = _assumed(work, instance, premise.fact.span)
                yield one and one._replace(term=where_defined(one.term, one.term.free))
        yield first
        later += rest
    if {"projections", "convexity"} <= setting.around.context.habits.words:
        later += [
            _assumed(work, fact, setting.around.passage.scope.span)
            for fact in projections(link, link, setting.types)
        ]
    yield from later
    yield from (_assumed(work, sign, span) for sign, span in usual_signs(setting, link, usable))
    yield from (_assumed(work, guard, one.fact.span) for guard, one in _usual_ranges(setting, link, usable))


def _usual_ranges(
    setting: Setting, link: Expr, premises: Sequence[Premise]
) -> Iterator[tuple[Expr, Premise]]:
    """An index of which nothing is said lies where the paper's statements about all its values put it."""
    stated = [one.fact.expr for one in premises if not one.general and one.home in setting.around.own]
    spoken_of = setting.around.fixed.union(*map(subjects, stated))
    for name in sorted(link.free - spoken_of, key=written):
        ranges = [
            (guard, one)
            for one in premises
            for guard in one.guards
            if name in one.general and name.text in setting.types.whole
            if (ends := stretch_of(name, [guard])) and ends[0] in (number(0), number(1))
        ]
        if len({guard for guard, _ in ranges}) == 1:
            yield ranges[0]


def _about_growth(setting: Setting, expr: Expr) -> Problem | None:
    """Only with one name is it clear what the constant of an O-term may depend on."""
    work = Elaborator(setting.types)
    with suppress(InputError):
        rate = as_rate(work, expr)
        if rate and len(rate.free) == 1 and (limit := growing_name(rate)):
            problem = Problem(expr, rate, [], [], work, setting, limit)
            problem.claim([])  # it refuses an O-term in a place where it has no meaning
            return problem
    return None


def _given_the_past(premise: Premise, step: Expr) -> Premise:
    return replace(premise, fact=replace(premise.fact, expr=given_the_past(premise.fact.expr, step)))


def _consequences(premise: Premise, setting: Setting) -> Iterator[Premise]:
    stated, words = premise.fact.expr, setting.around.context.habits.words - {"constraints"}
    words = words.union(*(part.habits.words for part in (premise.home, *setting.around.own)))
    guards = tuple(guard for guard in premise.guards if not is_whole_space(guard))
    for said in (
        *consequences(stated, setting.general(premise)),
        *first_order(stated, setting.differentiated, words, is_euclidean=setting.types.is_euclidean),
    ):
        yield replace(premise, fact=replace(premise.fact, expr=said, role=Role.SUPPOSITION), guards=guards)


def _assumed(work: Elaborator, expr: Expr, span: Span) -> Assumption | None:
    with suppress(Unreadable):
        term = work.statement(expr, is_assumed=True)
        if term is not ALWAYS:
            return Assumption(where_defined(term) if term.op is Op.IMPLIES else term, expr, span)
    return None


def _forms(setting: Setting, work: Elaborator, link: Expr, premise: Premise) -> list[Assumption | None]:
    """A general premise comes at the link's own indices first, which spares the search from matching it."""
    stated, general = implies(premise.guards, premise.fact.expr), setting.general(premise)
    is_at_hand = general <= link.free and all(name.text in setting.types.whole for name in general)
    first = _assumed(work, stated if is_at_hand else for_all(general, stated), premise.fact.span)
    if first is None or (holds(link, Head.MOMENT) and first.term.random and _is_pathwise(premise, setting)):
        return [None]
    if general and is_at_hand and (not _is_a_step(premise, setting) or _spans_many_steps(link, general)):
        return [first, _assumed(work, for_all(general, stated), premise.fact.span)]
    return [first]


def _spans_many_steps(link: Expr, indices: set[Expr]) -> bool:
    """As a sum does, or a power that comes of unrolling a recurrence."""
    return any(
        part.bound or (part.head is Head.POWER and part.args[1].free & indices) for part in parts_of(link)
    )


def _is_a_step(premise: Premise, setting: Setting) -> bool:
    return premise.fact.role is Role.ASSERTION and premise.home is setting.around.passage


def _is_pathwise(premise: Premise, setting: Setting) -> bool:
    """Also what is said under a random condition that the link shares."""
    shared = [
        part
        for governor in premise.fact.mention.governors
        if governor.role is Role.CONDITION and governor.expr
        for part in conjuncts(governor.expr)
        if part not in premise.guards
    ]
    is_a_case = premise.fact.role is Role.QUANTIFIER and premise.fact.mention.cue is Cue.FOR
    return (
        is_a_case or premise.fact.is_pathwise or any(part.symbols & setting.types.random for part in shared)
    )


def _without_idle(assumptions: list[Assumption], goal: Term) -> list[Assumption]:
    """An unknown relation that nothing else speaks of cannot help."""
    is_bare = {one.term: _is_unknown_relation(one) for one in assumptions}
    spoken_of = goal.free.union(*(term.free for term, bare in is_bare.items() if not bare))
    return [one for one in assumptions if not is_bare[one.term] or one.term.args[0].args[0] in spoken_of]


def _is_unknown_relation(assumption: Assumption) -> bool:
    term = assumption.term
    is_flag = term.op is Op.EQ and term.args[0].op is Op.APPLY and term.args[1] is ONE
    return is_flag and assumption.expr.head is Head.RELATION and assumption.expr.args[1] != number(1)
