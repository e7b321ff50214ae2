"""A link and its premises as typed terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from evoproof.language import Claim, Op, Term
from evoproof.language.terms import ONE, make
from evoproof.language.types import REAL
from evoproof.latex.document.model import Link
from evoproof.latex.expressions.model import (
    FORMULAS,
    INFINITY,
    Expr,
    Head,
    Unreadable,
    for_all,
    holds,
    implies,
    parts_of,
)
from evoproof.latex.meaning.algebra import LOG_BASE
from evoproof.latex.meaning.conventions import known_iterates
from evoproof.latex.meaning.elaborator import Elaborator
from evoproof.latex.meaning.formulas import ALWAYS, where_defined
from evoproof.latex.meaning.rates import as_rate, growing_name
from evoproof.latex.meaning.shapes import Shape
from evoproof.latex.meaning.types import Types, Typing
from evoproof.latex.steps.premises import Premise, Surroundings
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


def related(premises: Sequence[Premise], symbols: frozenset[str], around: Surroundings) -> list[Premise]:
    """Without the definitions from elsewhere of symbols that never come up."""
    reached = set(symbols).union(*(p.fact.expr.symbols for p in premises if p.home in around.own))
    waiting = [premise for premise in premises if premise.home not in around.own]
    while found := [premise for premise in waiting if _is_about(premise, reached)]:
        reached.update(*(premise.fact.expr.symbols for premise in found))
        waiting = [premise for premise in waiting if premise not in found]
    return [premise for premise in premises if premise not in waiting]


def _is_about(premise: Premise, symbols: set[str]) -> bool:
    expr, name = premise.fact.expr, premise.fact.defined
    if name is not None:
        return name.text in symbols
    if expr.head is Head.PROPERTY:
        return any(text.startswith(expr.args[0].text.partition("(")[0]) for text in symbols)
    own = expr.symbols - {name.text for name in premise.general}
    return not own or not own.isdisjoint(symbols)


class Setting:
    """The types in one stretch of a passage, and the premises as terms of those types."""

    def __init__(
        self, around: Surroundings, typing: Typing, link: Link, extra: Sequence[str], hinted: Sequence[Expr]
    ) -> None:
        self.around, self.typing = around, typing
        labels = dict.fromkeys([*extra, *(label for passage in around.own for label in passage.references)])
        cited = [
            premise for label in labels for premise in around.cited(label, link, is_asked_for=True) if premise
        ]
        own = [expr for passage in around.own for expr in passage.exprs]
        symbols = frozenset[str]().union(*(expr.symbols for expr in own))
        borrowed = related([*cited, *around.inherited], symbols, around)
        borrowed = [
            premise for premise in borrowed if self._agrees(premise, typing.firm_shapes(around.passage))
        ]
        self.definitions = [
            (name, fact.expr)
            for fact in (
                *(fact for passage in around.own for fact in passage.facts),
                *(p.fact for p in borrowed),
            )
            if (name := fact.defined)
        ]
        exprs = [*hinted, *(expr for premise in borrowed for expr in (premise.fact.expr, *premise.guards))]
        self.types: Types = typing.types(around.passage, link.display.index, exprs, self.definitions)
        self.work = Elaborator(self.types)
        stated = [part for expr in own if expr.head in FORMULAS for part in parts_of(expr)]
        for text, _ in Counter(part.text for part in stated if part.head is Head.NAME).most_common():
            self.work.symbols.reserve(text)
        self._own = own
        self._assumptions: dict[Premise, Assumption | None] = {}

    def _agrees(self, premise: Premise, shapes: Mapping[str, Shape]) -> bool:
        """Whether its symbols mean here what they mean where it stands."""
        if premise.home in self.around.own:
            return True
        home = self.typing.firm_shapes(premise.home)
        return all(
            shapes.get(text, home[text]) is home[text] for text in premise.fact.expr.symbols if text in home
        )

    def _general(self, premise: Premise) -> set[Expr]:
        """Without the names on which another symbol of the premise may depend."""
        general, expr = set(premise.general), implies(premise.guards, premise.fact.expr)
        for text in expr.symbols - {name.text for name in general}:
            general -= self.types.hidden.get(text, frozenset())
        for part in parts_of(expr):
            owner = next((name for name in general if part.letter == name.text and part != name), None)
            if owner is not None and part.head is Head.NAME and "'" not in part.text and "*" not in part.text:
                is_sibling = not part.calls and part.text.startswith(f"{owner.text}_")
                if not (is_sibling and self.types.shape(part) is self.types.shape(owner)):
                    general.remove(owner)
        return general

    def assumption(self, premise: Premise) -> Assumption | None:
        if premise not in self._assumptions:
            self._assumptions[premise] = None
            expr = for_all(self._general(premise), implies(premise.guards, premise.fact.expr))
            is_typed = expr.symbols <= self.types.shapes.keys() and self._agrees(premise, self.types.shapes)
            is_averaged = holds(expr, Head.MOMENT) and not self.types.random
            if is_typed and not is_averaged and not any(_compares_infinity(part) for part in parts_of(expr)):
                self._assumptions[premise] = self.assumed(expr, premise.fact.span)
        return self._assumptions[premise]

    def assumed(self, expr: Expr, span: Span) -> Assumption | None:
        with suppress(Unreadable):
            term = self.work.statement(expr, is_assumed=True)
            if term is not ALWAYS:
                term = where_defined(term) if term.op is Op.IMPLIES else term
                return Assumption(term, expr, span)
        return None

    @cached_property
    def _has_point_limit(self) -> bool:
        """Whether something tends to a number, so that an O-term need not be about large values."""
        arrows = [part for expr in self._own for part in parts_of(expr) if part.text == r"\to"]
        return any(arrow.args[0].is_plain and arrow.args[1].head is Head.NUMBER for arrow in arrows)

    @cached_property
    def _conventions(self) -> list[Expr]:
        return list(known_iterates(self._own, self.types))

    def problem(
        self, link: Link, expr: Expr, premises: Sequence[Premise], hinted: Sequence[tuple[Expr, Span]]
    ) -> Problem:
        """Raises Unreadable."""
        work = self.work
        work.unknown = []
        rate = None if self._has_point_limit else as_rate(work, expr)
        if rate and len(rate.free) == 1 and (limit := growing_name(rate)):
            return Problem(expr, rate, [], [], work, limit)
        goal = work.statement(expr, is_assumed=False)
        unknown = work.unknown
        work.unknown = []
        found = [self.assumed(hint, span) for hint, span in hinted]
        found += self._usable(expr, related(premises, expr.symbols, self.around))
        if holds(expr, Head.MOMENT):
            found += [self.assumed(convention, link.span) for convention in self._conventions]
        work.unknown = unknown
        assumptions = list({one.term: one for one in reversed(found) if one}.values())[::-1][:MOST_PREMISES]
        granted = [make(Op.DEFINED, [goal])]
        base = work.symbols.variable(LOG_BASE, REAL)
        if base in goal.free.union(*(one.term.free for one in assumptions)):
            granted.append(make(Op.GT, [base, ONE]))
        return Problem(expr, goal, granted, assumptions, work)

    def _usable(self, link: Expr, premises: Sequence[Premise]) -> Iterator[Assumption | None]:
        has_mean = holds(link, Head.MOMENT)
        for premise in premises:
            assumption = self.assumption(premise)
            if assumption and not (has_mean and premise.fact.is_pathwise and assumption.term.random):
                yield assumption


def _compares_infinity(part: Expr) -> bool:
    return part.head is Head.RELATION and any(
        side == INFINITY or INFINITY in side.args[:1] for side in part.args if side.head is not Head.INTERVAL
    )
