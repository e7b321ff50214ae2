"""Whether a link fails in a small model of its premises."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

import numpy as np

from evoproof.language import Claim, Op, Term
from evoproof.language.elaboration import has_o_term
from evoproof.language.terms import ONE, TWO, make, number
from evoproof.latex.steps.problems import Problem
from evoproof.reviewing.conditions import Condition
from evoproof.reviewing.evidence import is_bound
from evoproof.reviewing.narrowing import bridging, closest, defining
from evoproof.search.forms.effort import Effort, Exhausted
from evoproof.search.models.worlds.experiments import Experiments, Sample

_SHARE = 0.8
_WELL_INSIDE = {Op.GE: TWO, Op.LE: number(Fraction(1, 2))}


def _typical(condition: Term) -> Term:
    """Authors take for granted that a count is large and a fraction small, so 1 is no fair value."""
    if condition.op in _WELL_INSIDE and condition.args[1] is ONE:
        return make(condition.op, [condition.args[0], _WELL_INSIDE[condition.op]])
    return condition


class Doubt:
    """Models meet the `stated` premises, and those of the `usual` conditions that the paper allows."""

    def __init__(self, problem: Problem, offered: Sequence[list[Condition]], seconds: float) -> None:
        self.problem, self.offered, self.seconds = problem, offered, seconds
        self.stated = list(dict.fromkeys([*problem.granted[1:], *(one.term for one in problem.assumptions)]))
        conditions = [condition.term for some in offered for condition in some]
        usual = dict.fromkeys([*conditions, *map(_typical, conditions)])
        self.usual = [one for one in usual if one not in self.stated]
        self.signs = [one.term for some in offered[:1] for one in some if one.term in self.usual]
        self.bounds = [one for one in self.stated if is_bound(one) and one.free <= problem.goal.free]
        self.near = [
            one.term for narrow in (closest, bridging, defining) for one in narrow(problem).assumptions
        ]
        self.failure: Sample | None = None
        if problem.limit is None and not has_o_term(problem.goal):
            with np.errstate(all="ignore"), suppress(Exhausted, RecursionError):
                self.failure = self._failure()

    @cached_property
    def claim(self) -> Claim:
        return Claim((), (*self.stated, *self.usual), self.problem.goal)

    def _failure(self) -> Sample | None:
        """The nearest premises come first, since they mostly settle it."""
        experiments = Experiments(self.claim, Effort(self.seconds, _SHARE))
        stages = ([*self.usual, *self.bounds, *self.near], self.stated)
        return experiments.counterexamples[0] if all(map(experiments.fails_under, stages)) else None

    @property
    def is_hopeless(self) -> bool:
        """Whether it fails in a model of every premise, so that no proof need be sought."""
        scene = self.failure and self.failure.scene
        return scene is not None and not scene.world.is_rough and scene.left_out.isdisjoint(self.stated)
