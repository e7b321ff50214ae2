"""A world together with a claim's premises, and points at which they hold."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import cycle, islice, starmap
from random import Random
from typing import Any, NamedTuple

from evoproof.errors import ProofError
from evoproof.language import Claim
from evoproof.language.operators import Op
from evoproof.language.terms import Term
from evoproof.language.types import INT, REAL
from evoproof.search.forms.effort import Effort
from evoproof.search.models.worlds.definitions import Definitions
from evoproof.search.models.worlds.demands import (
    MET,
    Demand,
    all_of,
    any_of,
    at_least,
    is_met,
    solve_at_sight,
)
from evoproof.search.models.worlds.drawing import drawn_numbers
from evoproof.search.models.worlds.graph import NoValue, Point, Undefined, computed
from evoproof.search.models.worlds.instances import instances, is_general
from evoproof.search.models.worlds.names import OUTCOMES, Names
from evoproof.search.models.worlds.operations import length, product
from evoproof.search.models.worlds.roles import Roles
from evoproof.search.models.worlds.solving import solution
from evoproof.search.models.worlds.world import World

_SHARE_TO_ADMIT = 0.6  # the rest of the effort is for what is asked of the scene
_MOST_INSTANCES = 12
_SIDES = {Op.LE: 1, Op.LT: 1, Op.GE: -1, Op.GT: -1, Op.EQ: 0}
_CLEARLY, _AT_LEAST, _NEARLY = 0.02, 1e-3, 2e-4


def _clearly_open(gap: Any, size: Any) -> Demand:
    return at_least(gap, computed(product, _CLEARLY, size), _AT_LEAST)


class Instance(NamedTuple):
    premise: Term
    formula: Term
    demand: Demand


class Scene:
    """Raises NoValue if `show` has no value in it.

    `kept` are the premises' instances that its points meet. `left_out` are the premises that have no value
    here, or an instance that was not met together with those before it.
    """

    def __init__(self, claim: Claim, dimension: int, seed: int, effort: Effort) -> None:
        self.claim, self.effort, self.random = claim, effort, Random(seed)
        self.definitions = Definitions(claim.assume, Roles([claim.show, *claim.assume]))
        self.left_out: set[Term] = set()
        self._ranks = {premise: rank for rank, premise in enumerate(claim.assume)}
        self._waiting = self._inlined_premises()
        show = self.inlined(claim.show)
        roles = Roles([show, *self._waiting.values()])
        counts = [
            n for n in claim.names if n.type in (INT, REAL) and (n in roles.drawn or n.value in claim.sizes)
        ]
        numbers = drawn_numbers(counts, [*self._waiting.values()], seed, effort)
        self.has_counts = not show.free.isdisjoint(counts)
        self.world = World(Names(roles, numbers, dimension, self.random), effort)
        self.failure(show)
        self.kept: list[Instance] = []
        self.base = self.random_point()

    def take(self, premises: Collection[Term]) -> None:
        """Meet these too from now on. Earlier points are out of date."""
        taken = {one: self._waiting.pop(one) for one in [*self._waiting] if one in premises}
        group = self._instances(taken)
        for row in (row for one in group for row in one.demand or ()):
            solve_at_sight(row)
        self.base = self.base.moved({})
        group, self.kept = sorted([*self.kept, *group], key=lambda one: self._ranks[one.premise]), []
        self._admit(group)

    def _inlined_premises(self) -> dict[Term, Term]:
        inlined = {}
        for premise in self.claim.assume:
            if not self.is_inlined(premise):
                try:
                    inlined[premise] = self.inlined(premise)
                except NoValue:
                    self.left_out.add(premise)
        return inlined

    def is_inlined(self, premise: Term) -> bool:
        return premise in self.definitions.sources.values()

    def inlined(self, term: Term) -> Term:
        try:
            return self.definitions.inlined(term)
        except ProofError:
            raise NoValue from None

    def random_point(self) -> Point:
        return Point({}, self.random, self.effort)

    def _instances(self, premises: dict[Term, Term]) -> list[Instance]:
        """General premises are taken where the others and the goal apply their functions, and no further."""
        general = [premise for premise, formula in premises.items() if is_general(formula)]
        found = self._demanded({formula: one for one, formula in premises.items() if one not in general})
        sources = {
            formula: premise
            for premise in reversed(general)
            for formula in islice(instances(premises[premise], self.world), _MOST_INSTANCES)
        }
        found += self._demanded({f: one for f, one in sources.items() if f not in premises.values()})
        return found

    def _demanded(self, sources: dict[Term, Term]) -> list[Instance]:
        found = []
        for formula, premise in sources.items():
            try:
                demand = self.world.surely(formula)
            except Undefined:
                # At an index where it has no value, an author's "for all t" is not meant.
                demand = MET if is_general(premise) else None
            except NoValue:
                demand = None
            if demand is None:
                self.left_out.add(premise)
            else:
                found.append(Instance(premise, formula, demand))
        return found

    def _admit(self, group: Sequence[Instance]) -> None:
        if self.effort.spent > _SHARE_TO_ADMIT * self.effort.total:
            self.left_out.update(one.premise for one in group)
            return
        demand = all_of(one.demand for one in (*self.kept, *group))
        found = solution(demand, self.base)
        premises = list(dict.fromkeys(one.premise for one in group))
        if found is None and not self.kept:
            found = solution(demand, self.random_point())
        if found is not None:
            self.base = found
            self.kept += group
        elif len(premises) <= 1:
            self.left_out.update(premises)
        else:
            first = premises[: len(premises) // 2]
            self._admit([one for one in group if one.premise in first])
            self._admit([one for one in group if one.premise not in first])

    def value(self, term: Term, outcome: int = 0) -> Any:
        return self.world.value(self.inlined(term), outcome)

    def gaps(self, comparison: Term) -> list[tuple[Any, Any]]:
        """At each outcome, by how much it fails, and the size of its sides."""
        side = _SIDES[comparison.op]
        found = []
        for outcome in OUTCOMES if comparison.random else OUTCOMES[:1]:
            sides = [self.value(arg, outcome) for arg in comparison.args]
            if isinstance(sides[0], frozenset):
                raise NoValue
            gap = computed(
                lambda left, right: side * (left - right) if side else length(left - right), *sides
            )
            found.append((gap, computed(lambda left, right: length(left) + length(right), *sides)))
        return found

    def failure(self, formula: Term) -> Demand:
        """For it to fail, and by a clear margin if it is a comparison."""
        if formula.op not in _SIDES:
            inlined = self.inlined(formula)
            return any_of(self.world.demand(inlined, False, outcome, ()) for outcome in OUTCOMES)
        return any_of(starmap(_clearly_open, self.gaps(formula)))

    def success(self, formula: Term) -> Demand:
        return self.world.surely(self.inlined(formula))

    def tightness(self, comparison: Term) -> Demand:
        """For its sides to meet, or nearly, at an outcome where the claim fails."""
        pairs = zip(self.gaps(self.claim.show), cycle(self.gaps(comparison)))
        return any_of(
            all_of([_clearly_open(*own), at_least(gap, computed(product, -_NEARLY, size))])
            for own, (gap, size) in pairs
        )

    def premises(self) -> Demand:
        return all_of(one.demand for one in self.kept)

    def point(self, demand: Demand = MET, start: Point | None = None) -> Point | None:
        """One that meets the premises and this demand. Without a start it is a new one, if one is found."""
        if demand is None:
            return None
        for begin in [start] if start else [self.random_point(), self.base]:
            if (found := solution(all_of([demand, self.premises()]), begin)) is not None:
                return found
        return None

    def holds(self, formula: Term, point: Point) -> bool:
        """Up to rounding. A formula without a value does not."""
        with suppress(NoValue):
            if formula.op not in _SIDES:
                return is_met(self.success(formula), point, 1e-6)
            gaps = ((point.of(gap), point.of(size)) for gap, size in self.gaps(formula))
            return all(gap <= 1e-7 + 1e-6 * size < math.inf for gap, size in gaps)
        return False
