"""Repairs that change a constant, or put a factor or a summand on one side, as little as possible."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from evoproof.advice.proposals import (
    Family,
    Path,
    Proposal,
    only,
    places,
    replaced,
    with_relations,
)
from evoproof.advice.rounding import beyond, constant
from evoproof.advice.survey import Survey, exactly
from evoproof.kernel import numeric
from evoproof.kernel.numeric import Point
from evoproof.language import Claim, Term, parse_term, text
from evoproof.language.operators import BINDERS, RELATIONS, Op
from evoproof.language.terms import INFINITY, ONE, ZERO, make, variable
from evoproof.language.types import Sort
from evoproof.search.forms.shapes import SCALARS

_KNOB = variable("#constant")
_STEPS = (1 / 64, 1 / 8, 1 / 2, 1.0, 3.0, 15.0, 200.0)
_MOST_PLACES = 24


@dataclass(frozen=True)
class Knob:
    """A number to turn in `show`, or in a copy of an assumption. `edit` puts it into the part at `path`.

    It starts at `start`; a start of 0 is moved by adding, and any other by scaling.
    """

    cost: float
    start: float
    formula: Term
    path: Path
    edit: Callable[[Term, Term], Term]

    def at(self, step: float, side: int) -> float:
        return self.start * (1 + step) ** side if self.start else side * step

    def cost_at(self, value: float) -> float:
        if self.start and value / self.start <= 0:
            return math.inf
        return self.cost + 0.25 * (
            abs(math.log(value / self.start)) if self.start else math.log1p(abs(value))
        )

    def proposal(self, claim: Claim, cost: float, value: Term) -> Proposal:
        # A number alone may occur twice, so the change is shown with what stands around it.
        path, parts = self.path, dict(places(self.formula))
        is_inner = not parts[path].free and parts[path[:-1]].sort is not Sort.FORMULA
        around = path[:-1] if is_inner else path
        new = _without_ones(replaced(parts[around], path[len(around) :], self.edit(value, parts[path])))
        changed = replaced(self.formula, around, new)
        if self.formula is not claim.show:
            return Proposal(cost, (changed,), claim.show)
        return Proposal(cost, (), changed, f"write `{claim.text(new)}` for `{claim.text(parts[around])}`")


def _without_ones(term: Term) -> Term:
    if term.op is Op.MUL and ONE in term.args:
        rest = [factor for factor in term.args if factor is not ONE] or [ONE]
        return make(Op.MUL, rest) if rest[1:] else rest[0]
    return term.args[0] if term.op is Op.DIV and term.args[1] is ONE else term


def _is_numeral(term: Term) -> bool:
    return term.op is Op.NUM or (term.op in (Op.NEG, Op.DIV) and all(map(_is_numeral, term.args)))


def _is_what_is_estimated(comparison: Term, place: int) -> bool:
    """Of two constants that are compared, only the plainer is a bound, and of two numerals neither is."""
    if comparison.op not in (*RELATIONS, Op.CHAIN):
        return False
    sides = comparison.args

    def plainness(at: int) -> tuple[bool, int, int]:
        return _is_numeral(sides[at]), -sides[at].size, at

    beside = (at for at in (place - 1, place + 1) if 0 <= at < len(sides) and not sides[at].free)
    return any(_is_numeral(sides[at]) or plainness(at) > plainness(place) for at in beside)


def _literals(formula: Term) -> Iterator[tuple[float, Path, Term]]:
    """The constant subterms that may be wrong, each with how unlikely that is. Exponents and limits stay."""
    found = dict(places(formula))
    for path, part in found.items():
        outer = [found[path[:length]] for length in range(len(path))]
        if part.free or part.sort not in SCALARS or part is INFINITY or not outer:
            continue
        is_fixed = any(
            (term.op in BINDERS and place > 0)
            or term.op in (Op.FACTORIAL, Op.BINOMIAL, Op.HARMONIC, Op.APPLY)
            for term, place in zip(outer, path, strict=True)
        )
        is_inner = not outer[-1].free and outer[-1].sort is not Sort.FORMULA
        if is_fixed or is_inner or outer[-1].op is Op.POW or (outer[-1].op is Op.LOG and path[-1]):
            continue
        if _is_what_is_estimated(outer[-1], path[-1]):
            continue
        depth = sum(
            term.op not in (Op.ADD, Op.MUL, Op.DIV, Op.NEG, Op.EXP, Op.CHAIN, *RELATIONS) for term in outer
        )
        is_structural = part is ONE and outer[-1].op is Op.ADD
        cost = 0.08 + 0.08 * depth
        if is_structural:
            cost += 0.7
        if part.op in (Op.E, Op.PI):
            cost += 0.3
        yield cost + 0.01 * len(path), path, part


def _times(factor: Term, side: Term) -> Term:
    if side.op is Op.DIV:
        return make(Op.DIV, [factor if side.args[0] is ONE else _times(factor, side.args[0]), side.args[1]])
    return make(Op.MUL, [factor, *(side.args if side.op is Op.MUL else [side])])


def _plus(summand: Term, side: Term) -> Term:
    if text(summand).startswith("-") and summand.op is not Op.ADD:
        summand = make(Op.NEG, [parse_term(text(summand)[1:])])
    return make(Op.ADD, [*(side.args if side.op is Op.ADD else [side]), summand])


def _instead(value: Term, _: Term) -> Term:
    return value


def _knobs(formula: Term) -> Iterator[Knob]:
    for cost, path, part in sorted(_literals(formula), key=lambda literal: literal[:2])[:_MOST_PLACES]:
        with suppress(numeric.NoValue, OverflowError):
            if 1e-100 < abs(start := float(numeric.value(part, {}))) < 1e100 or part is ZERO:
                yield Knob(cost, start, formula, path, _instead)
    for path, part in islice(places(formula), 10 * _MOST_PLACES):
        if (part.op in RELATIONS or part.op is Op.CHAIN) and part.args[0].sort in SCALARS:
            # Changing either side of one comparison comes to the same, and authors put the bound last.
            sides = [1] if part.args[0].free else []
            if part.op is Op.CHAIN:
                sides = list(range(len(part.args)))
            for place in (place for place in sides if part.args[place].free):
                yield Knob(0.13, 1, formula, (*path, place), _times)
                yield Knob(0.28, 0, formula, (*path, place), _plus)
        elif part.op in (Op.POW, Op.EXP, Op.LOG) and part.args[0].free and part.args[-1].free:
            yield Knob(0.45 if part.args[0].op is Op.ADD else 0.25, 1, formula, (*path, 0), _times)


def round_constants(claim: Claim) -> Iterator[Family]:
    """Guesses, for a claim that cannot be sampled: a factor of 2 or 4, or the next whole number."""
    for knob in (knob for knob in _knobs(claim.show) if knob.start):
        scaled = (knob.at(step, side) for step in (1, 3) for side in (1, -1))
        for value in (*scaled, math.floor(knob.start) + 1, math.ceil(knob.start) - 1):
            term = constant(Fraction(value).limit_denominator(1000))
            yield only(knob.proposal(claim, knob.cost_at(value), term))


def best_constants(survey: Survey) -> Iterator[Family]:
    claim = survey.claim
    knobs = list(_knobs(claim.show))
    for formula in claim.assume:
        if len(formula.free) > 1 and formula.op in (Op.LT, Op.LE, Op.GT, Op.GE):
            knobs += _knobs(formula)
    for knob in knobs:
        for side in (1, -1):
            turning = _Turning(survey, knob, side)
            if (step := turning.least_step()) is not None:
                yield Family(knob.cost_at(knob.at(step, side)), turning.proposals)


class _Turning:
    """Turns a knob one way until the failing points hold."""

    def __init__(self, survey: Survey, knob: Knob, side: int) -> None:
        self.survey, self.knob, self.side = survey, knob, side
        self.conditions, self.show = knob.proposal(survey.claim, 0, _KNOB)[1:3]
        if self.show.op is Op.EQ:  # the constant that makes it equal is the best one for the inequality
            at_start = survey.failing[0] | {_KNOB: exactly(float(knob.start))}
            is_below = survey.holds(make(Op.LE, self.show.args), at_start)
            self.show = with_relations(self.show, {self.show: Op.GE if is_below else Op.LE})

    def breaks(self, point: Point, step: float) -> bool:
        value = exactly(float(self.knob.at(step, self.side)))
        return self.survey.breaks(self.conditions, self.show, point | {_KNOB: value})

    def least_step(self) -> float | None:
        """A lower estimate of how far to turn, or None if turning does not help."""
        place = 0
        for point in self.survey.failing:
            while self.breaks(point, _STEPS[place]):
                if (place := place + 1) == len(_STEPS):
                    return None
        return _STEPS[place - 1] if place else 0

    def higher(self, point: Point, low: float) -> float | None:
        if low > _STEPS[-1] or not self.breaks(point, low * (1 + 1e-7)):
            return None
        high = next((step for step in _STEPS if step > low and not self.breaks(point, step)), math.inf)
        while high < math.inf and high - low > 1e-8 * high + 1e-14:
            middle = (low + high) / 2
            low, high = (middle, high) if self.breaks(point, middle) else (low, middle)
        return high

    def proposals(self) -> Iterator[Proposal]:
        survey, knob = self.survey, self.knob
        worst, step = survey.failing[0], 0.0
        for point in list(survey.failing):
            if (further := self.higher(point, step)) is not None:
                worst, step = point, further
        step = survey.climb(worst, step, self.higher)
        side = self.side * (-1 if knob.start < 0 else 1)
        for slack, value in beyond(knob.at(step, self.side), side, printed=knob.start or math.inf):
            size = float(numeric.value(value, {}))
            proposal = knob.proposal(survey.claim, knob.cost_at(size) + slack, value)
            if survey.allows(proposal.conditions, proposal.show):
                yield proposal
