"""The models in which the edits of a claim are tried."""

from __future__ import annotations

import math
from contextlib import suppress
from itertools import islice

from evoproof.advice.counterexamples import Counterexamples
from evoproof.advice.models import AtNumbers, AtWitness, Model
from evoproof.advice.proposals import comparisons
from evoproof.advice.rates import Growing
from evoproof.advice.survey import Survey
from evoproof.kernel.numeric import NoValue, Point
from evoproof.language import Claim
from evoproof.language.operators import GROWTH
from evoproof.language.terms import TRUE
from evoproof.language.types import INT, NUMBERS, REAL
from evoproof.search.forms.effort import Effort

_SAMPLES, _MOST_TRIED = 30, 10


def _typical_first(points: list[Point], effort: Effort) -> list[AtNumbers]:
    return sorted((AtNumbers(point, effort) for point in points), key=AtNumbers.oddness)


def surveyed(survey: Survey) -> list[Model]:
    """Typical points, and the first few, which are simple and so hold most cases of equality."""
    first, later = [*survey.failing[:12], *survey.holding[:12]], [*survey.failing[12:], *survey.holding[12:]]
    typical = [model.point for model in _typical_first(later, survey.effort)[:10]]
    return [*_typical_first([*first, *typical], survey.effort)]


def unsurveyed(known: Counterexamples) -> list[Model]:
    """For a claim with a limit, a series, an integral, or names that are not numbers."""
    claim, effort = known.claim, known.effort
    found: list[Model] = []
    if all(name.type in (REAL, INT) for name in claim.names):
        lasting = (f for f in claim.assume if all(name.value != claim.limit for name in f.free))
        points = Survey(Claim(claim.names, tuple(lasting), TRUE), effort, [], _SAMPLES).holding
        if claim.limit is None:
            # A series may converge too slowly at some.
            models = _typical_first(points, effort)
            sides = [side for link in comparisons(claim.show) for side in link.args if side.sort in NUMBERS]
            precise = (
                m for m in models[:_MOST_TRIED] if not any(math.isnan(m.rough(side)) for side in sides)
            )
            found += dict.fromkeys([*islice(precise, 5), *models[:2]])
        for model in _typical_first(points, effort)[: min(len(claim.names), 3)] if claim.limit else ():
            with suppress(NoValue):
                found.append(Growing(claim, model.point, effort))
        has_room = claim.limit and all((model.room(claim.show) or -1) > 0 for model in found)
        if has_room and claim.show.op not in GROWTH:
            return []  # the claim is false, so they stop too early to show its trend
    return [*found, *(AtWitness(witness, known) for witness in known.points)]
