"""A link and its premises as typed terms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from evoproof.language import Claim, Op, Term
from evoproof.language.terms import ONE, make
from evoproof.language.types import REAL
from evoproof.latex.context.sentences import Role
from evoproof.latex.document.model import Link
from evoproof.latex.expressions.model import (
    Expr,
    Head,
    Unreadable,
    for_all,
    holds,
    implies,
    number,
    parts_of,
)
from evoproof.latex.meaning.algebra import LOG_BASE
from evoproof.latex.meaning.elaborator import Elaborator
from evoproof.latex.meaning.formulas import ALWAYS, where_defined
from evoproof.latex.meaning.rates import as_rate, growing_name
from evoproof.latex.steps.settings import Setting, related
from evoproof.latex.steps.surroundings import Premise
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
    limit: str | None = None

    def claim(self, assumed: Iterable[Term]) -> Claim:
        return Claim((), (*self.granted, *assumed), self.goal, self.limit)


def problem_of(
    setting: Setting, link: Link, expr: Expr, premises: Sequence[Premise], hinted: Sequence[tuple[Expr, Span]]
) -> Problem:
    """It does not depend on which links were read before. Raises Unreadable."""
    work = Elaborator(setting.types)
    for text in setting.symbols:
        work.symbols.reserve(text)
    rate = None if setting.has_point_limit else as_rate(work, expr)
    if rate and len(rate.free) == 1 and (limit := growing_name(rate)):
        return Problem(expr, rate, [], [], work, limit)
    goal = work.statement(expr, is_assumed=False)
    unknown = list(work.unknown)
    found = [_assumed(work, hint, span) for hint, span in hinted]
    usable = [
        premise for premise in related(premises, expr.symbols, setting.around) if setting.admits(premise)
    ]
    found += _instances(setting, work, expr, usable)
    if holds(expr, Head.MOMENT):
        found += [_assumed(work, convention, link.span) for convention in setting.conventions]
    work.unknown = unknown
    distinct: dict[Term, Assumption] = {}
    for assumption in filter(None, found):
        distinct.setdefault(assumption.term, assumption)
    assumptions = _without_idle(list(distinct.values()), goal)[:MOST_PREMISES]
    granted = [make(Op.DEFINED, [goal])]
    base = work.symbols.variable(LOG_BASE, REAL)
    if base in goal.free.union(*(one.term.free for one in assumptions)):
        granted.append(make(Op.GT, [base, ONE]))
    return Problem(expr, goal, granted, assumptions, work)


def _assumed(work: Elaborator, expr: Expr, span: Span) -> Assumption | None:
    with suppress(Unreadable):
        term = work.statement(expr, is_assumed=True)
        if term is not ALWAYS:
            return Assumption(where_defined(term) if term.op is Op.IMPLIES else term, expr, span)
    return None


def _instances(
    setting: Setting, work: Elaborator, link: Expr, premises: Sequence[Premise]
) -> Iterator[Assumption]:
    """A general premise is given at the link's own indices too, which spares the search from matching it."""
    has_mean, has_binder = holds(link, Head.MOMENT), any(part.bound for part in parts_of(link))
    later = []
    for premise in premises:
        stated, general = implies(premise.guards, premise.fact.expr), setting.general(premise)
        is_at_hand = general <= link.free and all(name.text in setting.types.whole for name in general)
        first = _assumed(work, stated if is_at_hand else for_all(general, stated), premise.fact.span)
        if first is None or (has_mean and premise.fact.is_pathwise and first.term.random):
            continue
        yield first
        is_step = premise.fact.role is Role.ASSERTION and premise.home is setting.around.passage
        if general and is_at_hand and (has_binder or not is_step):
            later.append(_assumed(work, for_all(general, stated), premise.fact.span))
    yield from filter(None, later)


def _without_idle(assumptions: list[Assumption], goal: Term) -> list[Assumption]:
    """An unknown relation that nothing else speaks of cannot help."""
    is_bare = {one.term: _is_unknown_relation(one) for one in assumptions}
    spoken_of = goal.free.union(*(term.free for term, bare in is_bare.items() if not bare))
    return [one for one in assumptions if not is_bare[one.term] or one.term.args[0].args[0] in spoken_of]


def _is_unknown_relation(assumption: Assumption) -> bool:
    term = assumption.term
    is_flag = term.op is Op.EQ and term.args[0].op is Op.APPLY and term.args[1] is ONE
    return is_flag and assumption.expr.head is Head.RELATION and assumption.expr.args[1] != number(1)
