"""Repairs that change a constant, or put a factor or a summand on one side, as little as possible."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from evoproof.advice.edits.edit import Path, part_at
from evoproof.advice.edits.places import places
from evoproof.advice.edits.writing import numeral_value, rewritten, scaled, shifted, summands, times, total
from evoproof.advice.proposals import Family, Proposal
from evoproof.advice.rounding import beyond
from evoproof.advice.survey import Survey, exactly
from evoproof.kernel import numeric
from evoproof.kernel.numeric import Point
from evoproof.language import Claim, Term
from evoproof.language.operators import BINDERS, RELATIONS, Op
from evoproof.language.terms import INFINITY, ZERO, variable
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
        moved = abs(math.log(value / self.start)) if self.start else math.log1p(abs(value))
        return self.cost + 0.2 * moved

    def proposal(self, claim: Claim, cost: float, value: Term) -> Proposal:
        changed = rewritten(self.formula, self.path, self.edit(value, part_at(self.formula, self.path)))
        return (
            Proposal(cost, (), changed)
            if self.formula is claim.show
            else Proposal(cost, (changed,), claim.show)
        )


def _is_numeral(term: Term) -> bool:
    return numeral_value(term) is not None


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
    found = {place.path: place.term for place in places(formula)}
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
        # A summand such as the 1 of `b - 1` is part of the formula's shape, unless it ends a whole side.
        is_shape = outer[-1].op is Op.ADD and (part.size <= 2 and outer[-2].sort is not Sort.FORMULA)
        if is_shape or _is_what_is_estimated(outer[-1], path[-1]):
            continue
        depth = sum(
            term.op not in (Op.ADD, Op.MUL, Op.DIV, Op.NEG, Op.EXP, Op.CHAIN, *RELATIONS) for term in outer
        )
        is_structural = outer[-1].op is Op.ADD and numeral_value(part) in (1, -1)
        cost = 0.04 + 0.08 * depth
        if is_structural:
            cost += 0.7
        if part.op in (Op.E, Op.PI):
            cost += 0.3
        yield cost + 0.01 * len(path), path, part


def _times(factor: Term, side: Term) -> Term:
    ratio = numeral_value(factor)
    return times(factor, side) if ratio is None else scaled(ratio, side)


def _plus(summand: Term, side: Term) -> Term:
    step = numeral_value(summand)
    return total([*summands(side), *summands(summand)]) if step is None else shifted(side, step)


def _over(factor: Term, quotient: Term) -> Term:
    """`3*x/4`, and not `x/(4/3)`."""
    return _times(factor, quotient.args[0])


def _instead(value: Term, _: Term) -> Term:
    return value


def _knobs(formula: Term) -> Iterator[Knob]:
    for cost, path, part in sorted(_literals(formula), key=lambda literal: literal[:2])[:_MOST_PLACES]:
        with suppress(ArithmeticError):
            if 1e-100 < abs(start := float(numeric.value(part, {}))) < 1e100 or part is ZERO:
                if part.op is Op.NUM and path[-1] and part_at(formula, path[:-1]).op is Op.DIV:
                    yield Knob(cost, 1 / start, formula, path[:-1], _over)
                else:
                    yield Knob(cost, start, formula, path, _instead)
    for place in islice(places(formula), 10 * _MOST_PLACES):
        path, part = place.path, place.term
        if (part.op in RELATIONS or part.op is Op.CHAIN) and part.args[0].sort in SCALARS:
            # Changing either side of one comparison comes to the same, and authors put the bound last.
            sides = [1] if part.args[0].free else []
            if part.op is Op.CHAIN:
                sides = list(range(len(part.args)))
            for side in (side for side in sides if part.args[side].free):
                yield Knob(0.13, 1, formula, (*path, side), _times)
                yield Knob(0.28, 0, formula, (*path, side), _plus)
        elif part.op in (Op.POW, Op.EXP, Op.LOG) and part.args[0].free and part.args[-1].free:
            yield Knob(0.45 if part.args[0].op is Op.ADD else 0.25, 1, formula, (*path, 0), _times)


def best_constants(survey: Survey, cost_of_room: Callable[[Term], float]) -> Iterator[Family]:
    """For inequalities; the constant of an equation is solved for."""
    claim = survey.claim
    knobs = list(_knobs(claim.show)) if claim.show.op is not Op.EQ else []
    for formula in claim.assume:
        if len(formula.free) > 1 and formula.op in (Op.LT, Op.LE, Op.GT, Op.GE):
            knobs += _knobs(formula)
    for knob in knobs:
        for side in (1, -1):
            turning = _Turning(survey, knob, side, cost_of_room)
            if (step := turning.least_step()) is not None:
                yield Family(knob.cost_at(knob.at(step, side)), turning.proposals)


class _Turning:
    """Turns a knob one way until the failing points hold."""

    def __init__(self, survey: Survey, knob: Knob, side: int, cost_of_room: Callable[[Term], float]) -> None:
        self.survey, self.knob, self.side, self.cost_of_room = survey, knob, side, cost_of_room
        self.conditions, self.show = knob.proposal(survey.claim, 0, _KNOB)[1:3]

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
                room = 0 if proposal.conditions else self.cost_of_room(proposal.show)
                yield proposal._replace(cost=proposal.cost + room)
