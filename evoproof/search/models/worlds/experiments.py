"""Where a claim fails in small worlds, and how other formulas fare there."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import numpy as np

from evoproof.language import Claim, Term
from evoproof.language.types import NUMBERS
from evoproof.search.forms.effort import Effort
from evoproof.search.models.worlds.demands import all_of
from evoproof.search.models.worlds.graph import NoValue, Point
from evoproof.search.models.worlds.scenes import Scene
from evoproof.search.models.worlds.solving import solution

_DIMENSION = 2
_TRIES_FOR_A_SCENE = 2
_TYPICAL_POINTS = 2


class Sample(NamedTuple):
    scene: Scene
    point: Point

    def fails_where(self, formula: Term) -> bool:
        """Whether the claim also fails at a point nearby at which this holds."""
        demand = all_of([self.scene.failure(self.scene.claim.show), self.scene.success(formula)])
        return self.scene.point(demand, self.point) is not None


class Experiments:
    """`counterexamples` has one for each scene. All `samples` meet the premises that were taken."""

    def __init__(self, claim: Claim, effort: Effort) -> None:
        self.claim, self.effort = claim, effort
        self.scenes: list[Scene] = []
        self.counterexamples: list[Sample] = []
        self.samples: list[Sample] = []
        self._taken: set[Term] = set()
        self._seeds = count()

    def fails_under(self, premises: Collection[Term]) -> bool:
        """With those taken before. If so, there is one counterexample."""
        self._taken.update(premises)
        self.counterexamples, self.samples = [], []
        return self.fails_again()

    def fails_again(self) -> bool:
        """Whether it fails in one more scene, whose counts and indices are drawn anew."""
        for place in range(len(self.counterexamples), len(self.counterexamples) + _TRIES_FOR_A_SCENE):
            with suppress(NoValue):
                if place >= len(self.scenes):
                    self.scenes.append(Scene(self.claim, _DIMENSION, next(self._seeds), self.effort))
                scene = self.scenes[min(place, len(self.scenes) - 1)]
                scene.take(self._taken)
                if point := scene.point(scene.failure(self.claim.show)):
                    self.scenes.remove(scene)
                    self.scenes.insert(len(self.counterexamples), scene)
                    self.counterexamples.append(Sample(scene, point))
                    self.samples.append(Sample(scene, point))
                    return True
                if not scene.has_counts:
                    return False
        return False

    def add_typical_points(self) -> None:
        for scene, _ in self.counterexamples:
            points = (solution(scene.premises(), scene.random_point()) for _ in range(_TYPICAL_POINTS))
            self.samples += [Sample(scene, point) for point in points if point]

    def values(self, term: Term) -> list[float] | None:
        """Of a number, at each sample."""
        return list(self._values(term)) if term.sort in NUMBERS else None

    def _values(self, term: Term) -> Iterator[float]:
        for scene, point in self.samples:
            try:
                yield float(np.ravel(point.of(scene.value(term)))[0])
            except NoValue:
                yield math.nan

    def holds_so_far(self, formula: Term) -> bool:
        for place, (scene, point) in enumerate(self.samples):
            if not scene.holds(formula, point):
                self.samples.insert(0, self.samples.pop(place))  # it may well break the next formula too
                return False
        return True

    def can_fail(self, formula: Term) -> bool:
        for scene, start in self.counterexamples:
            failure = scene.failure(formula)
            if point := scene.point(failure, start) or scene.point(failure, scene.random_point()):
                self.samples.insert(0, Sample(scene, point))
                return True
        return False

    def is_tight(self, comparison: Term) -> bool:
        """Whether its sides meet somewhere that the claim fails, in every scene."""
        for scene, start in self.counterexamples:
            if not (point := scene.point(scene.tightness(comparison), start)):
                return False
            self.samples.append(Sample(scene, point))
        return True
