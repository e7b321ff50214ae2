"""Repairs that add an assumption: where the claim is defined, or a bound on a name or a simple term."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from evoproof.advice.edits.writing import numeral_value
from evoproof.advice.proposals import Family, Proposal, comparisons
from evoproof.advice.rounding import beyond
from evoproof.advice.survey import Survey
from evoproof.kernel.numeric import Point
from evoproof.kernel.records import stated
from evoproof.language import Claim, Sort, Term
from evoproof.language.claim import stated_parts
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, make, ordered, subterms
from evoproof.language.types import INT, REAL
from evoproof.search.forms.shapes import SCALARS

_MOST_SUBTERMS = 12
# Between two names, and for anything else. A larger bound only marks where the search for points ended.
_MOST_OFFSET, _MOST_BOUND = 10, 10**6


class Feature(NamedTuple):
    """A term to bound. With `other`, a bound on `term/other` or `term - other` is written as a comparison."""

    cost: float
    term: Term
    other: Term | None = None
    op: Op = Op.DIV

    @property
    def measured(self) -> Term:
        if self.other is None:
            return self.term
        return make(self.op, [self.term, self.other if self.op is Op.DIV else make(Op.NEG, [self.other])])

    def compared(self, relation: Op, bound: Term) -> Term:
        if self.other is not None and bound is not ZERO and self.op is Op.DIV:
            bound = self.other if bound is ONE else make(Op.MUL, [bound, self.other])
        elif self.other is not None and self.op is Op.ADD:
            bound = self.other if bound is ZERO else make(Op.ADD, [self.other, bound])
        return make(relation, [self.term, bound])


def _nonzero(term: Term) -> list[Term]:
    if term.op is Op.SQRT:
        return [make(Op.GT, [term.args[0], ZERO])]
    if term.op in (Op.MUL, Op.DIV, Op.POW, Op.NEG, Op.ABS, Op.NORM) and term.args[0].sort is not Sort.VECTOR:
        return [f for factor in term.args[: None if term.op is Op.MUL else 1] for f in _nonzero(factor)]
    return [make(Op.NE, [term.args[0], ONE] if term.op in (Op.LOG, Op.LOG2) else [term, ZERO])]


def domain_conditions(names: Collection[Term], formula: Term) -> list[Term]:
    """What the partial functions in `formula` ask of their arguments, inner ones first."""
    found = []
    for term in subterms(formula):
        first, last = (term.args[0], term.args[-1]) if term.args else (term, term)
        if term.op in (Op.LOG, Op.LOG2) or (
            term.op is Op.POW and last.sort is not Sort.INT and last.op is not Op.NUM
        ):
            found.append(make(Op.GT, [first, ZERO]))
        elif term.op is Op.SQRT or (term.op is Op.POW and last.sort is not Sort.INT):
            found.append(make(Op.GE, [first, ZERO]))
        elif term.op is Op.DIV or (term.op is Op.POW and last.op is not Op.NUM):
            found += _nonzero(last if term.op is Op.DIV else first)
        elif term.op in (Op.FACTORIAL, Op.BINOMIAL, Op.HARMONIC):
            found += [make(Op.GE, [arg, ZERO]) for arg in term.args]
        elif term.op.record.defined_if and term.sort in SCALARS and first.sort in SCALARS:
            found += stated_parts(stated(term.op, term.op.record.defined_if, term.args))
    usable = (f for f in found if f.free and f.free <= set(names))
    return list(dict.fromkeys(map(_rearranged, usable)))


def _rearranged(condition: Term) -> Term:
    """`a > b` for `a - b > 0`, with a name on the left."""
    if condition.op not in (Op.GT, Op.GE, Op.NE):
        return condition
    left, right = condition.args
    if right is not ZERO or left.op is not Op.ADD or len(left.args) > 2 or left.args[1].op is not Op.NEG:
        return condition
    first, second = left.args[0], left.args[1].args[0]
    if first.free:
        return make(condition.op, [first, second])
    return make({Op.GT: Op.LT, Op.GE: Op.LE, Op.NE: Op.NE}[condition.op], [second, first])


def usual_conditions(claim: Claim) -> list[Term]:
    """What authors leave unsaid: names are positive, and a `p` that is taken from 1 is below it."""
    names = [
        name for name in ordered(claim.show.free) if name.type in (REAL, INT) and name.value != claim.limit
    ]
    sums = [term.args for term in subterms(claim.show) if term.op is Op.ADD and term.args[0] is ONE]
    small = [name for name in names if (ONE, make(Op.NEG, [name])) in sums]
    positive = [
        make(Op.GE, [name, ONE]) if name.sort is Sort.INT else make(Op.GT, [name, ZERO]) for name in names
    ]
    return [*positive, *(make(Op.LT, [name, ONE]) for name in small)]


def _features(survey: Survey) -> Iterator[Feature]:
    claim, points = survey.claim, [*survey.failing, *survey.holding]
    names = list(claim.names)
    positive = [name for name in names if all(point[name] > 0 for point in points)]
    for name in names:
        yield Feature(0.02, name)
        if any(point[name] < 0 for point in points):
            yield Feature(0.08, make(Op.ABS, [name]))
    for x, y in combinations(names[:6], 2):
        yield Feature(0.07, x, y, Op.ADD)
        yield Feature(0.09, make(Op.MUL, [x, y]))
        yield Feature(0.25, make(Op.ADD, [x, y]))
        if x in positive or y in positive:
            yield Feature(0.09, x, y) if y in positive else Feature(0.09, y, x)
    sides = {side for link in comparisons(claim.show) for side in link.args}
    parts = [
        part
        for part in ordered(subterms(claim.show))
        if len(part.free) > 1 and part.free <= set(names) and part not in sides and part.size <= 12
        if part.sort in SCALARS and not (part.op in (Op.ADD, Op.MUL) and part.size == 3)
    ]
    yield from (Feature(0.12 + part.size / 100, part) for part in parts[:_MOST_SUBTERMS])


def bounds(survey: Survey) -> Iterator[Family]:
    """One family for each term and direction that sets the failing points apart from some holding ones."""
    show = survey.claim.show
    is_closed = all(link.op in (Op.LE, Op.GE, Op.EQ) for link in comparisons(show))
    can_fail_at_a_point = not is_closed or not survey.is_defined(show, survey.failing[0])
    for feature in _features(survey):
        failing, holding = (
            [size for point in points if not math.isnan(size := survey.size_of(feature.measured, point))]
            for points in (survey.failing, survey.holding)
        )
        if not failing:
            continue
        for side in (1, -1):
            edge = max(side * size for size in failing)
            lost = len(survey.holding) - sum(side * size > edge for size in holding)
            # Samples favour small integers, but a cap leaves only finitely many.
            is_cap = side < 0 and feature.measured.sort is Sort.INT and feature.other is None
            priced = feature._replace(cost=feature.cost + 0.3) if is_cap else feature
            yield Family(priced.cost + survey.loss(lost), partial(_bounded, survey, priced, side))
        if len(set(failing)) == 1 and (feature.measured.sort is Sort.INT or can_fail_at_a_point):
            yield Family(feature.cost + 0.03, partial(_excluded, survey, feature, failing[0]))


def _bounded(survey: Survey, feature: Feature, side: int) -> Iterator[Proposal]:
    show, measured = survey.claim.show, feature.measured

    def higher(point: Point, height: float) -> float | None:
        size = side * survey.size_of(measured, point)
        return size if size > height and survey.holds(show, point) is False else None

    heights = [(side * survey.size_of(measured, point), place) for place, point in enumerate(survey.failing)]
    height, place = max(pair for pair in heights if not math.isnan(pair[0]))
    height = survey.climb(survey.failing[place], height, higher)
    is_whole = measured.sort is Sort.INT
    for slack, bound in beyond(side * (height + 1 if is_whole else height), side, whole=is_whole):
        if abs(survey.size_of(bound, survey.failing[0])) > _largest_bound(feature, side):
            return
        options = (feature.compared(op, bound) for op in ((Op.GE, Op.GT) if side > 0 else (Op.LE, Op.LT)))
        if condition := next((option for option in options if survey.allows([option], show)), None):
            cost = feature.cost + slack + _awkwardness(bound) + survey.share_lost([condition])
            yield Proposal(cost, (condition,), show)


def _largest_bound(feature: Feature, side: int) -> float:
    """A name may have to be very large."""
    if feature.other is not None and feature.op is Op.ADD:
        return _MOST_OFFSET
    return math.inf if side > 0 and feature.measured.op is Op.VAR else _MOST_BOUND


def _awkwardness(bound: Term) -> float:
    """An author who needs `x >= 7/2000` has more likely got a constant wrong."""
    value = numeral_value(bound)
    if value is None or value.denominator == 1:
        return 0
    return 0.015 * max(0, math.log2(abs(value.numerator) * value.denominator) - 5)


def _excluded(survey: Survey, feature: Feature, size: float) -> Iterator[Proposal]:
    for _, value in beyond(size, 1):
        condition = feature.compared(Op.NE, value)
        if survey.allows([condition], survey.claim.show):
            yield Proposal(
                feature.cost + 0.03 + survey.share_lost([condition]), (condition,), survey.claim.show
            )
        return


def pins(before: Survey, after: Survey, conditions: Sequence[Term]) -> bool:
    """Whether the conditions leave a name, or the gap between two terms, hardly any values."""

    def variety(survey: Survey, term: Term) -> int:
        return len(
            {f"{survey.size_of(term, point):.9g}" for point in [*survey.holding, *survey.failing][:90]}
        )

    gaps = [make(Op.ADD, [formula.args[0], make(Op.NEG, [formula.args[1]])]) for formula in conditions]
    return any(variety(after, term) < min(3, variety(before, term)) for term in [*before.claim.names, *gaps])
