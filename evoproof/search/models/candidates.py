"""Candidate counterexamples and examples for a whole claim, as JSON values."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from flint import arb

from evoproof.kernel import numeric
from evoproof.kernel.algebra import minus
from evoproof.kernel.errors import ProofError
from evoproof.kernel.goal import Goal
from evoproof.kernel.meaning import proof_goal, vacuity_goal
from evoproof.kernel.normal import normal
from evoproof.kernel.numeric import NoValue, Point
from evoproof.kernel.rules import apply_rule
from evoproof.language import Claim
from evoproof.language.claim import stated_parts
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, INFINITY, Term, links, subterms
from evoproof.language.types import INT, REAL
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.display import written
from evoproof.search.forms.shapes import formulas_of
from evoproof.search.forms.words import has_explicit_arrays
from evoproof.search.models import coins, named_laws
from evoproof.search.models.calculus import ClosedForms, is_about_calculus
from evoproof.search.models.instances import Instances
from evoproof.search.models.limits import Sequences
from evoproof.search.models.numbers import Hunt
from evoproof.search.models.sketches import Sizes
from evoproof.search.sampling.points import Values
from evoproof.search.sampling.unrolling import truncated

Candidate = dict[str, Any]

_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE)
_LEAST_BITS = 16


class Candidates:
    """Points that satisfy the assumptions and, if `failing`, seem to break the claim."""

    def __init__(self, oracle: Oracle, claim: Claim, *, failing: bool, within: Sizes | None = None) -> None:
        self.oracle, self.claim = oracle, claim
        self.goal: Goal = proof_goal(claim) if failing else vacuity_goal(claim)
        about_numbers = claim.limit is None and all(name.type in (REAL, INT) for name in claim.names)
        if about_numbers and has_explicit_arrays(self.goal):
            with suppress(ProofError):
                (self.goal,) = apply_rule("in_entries", self.goal, ())
        is_plain = about_numbers and all(
            term.op not in (Op.EVERY, Op.SOME) for term in subterms(*formulas_of(self.goal))
        )
        self.hunt = Hunt(self.goal, list(claim.names), oracle.effort) if is_plain else None
        self.sequences = Sequences(oracle, claim, failing=failing) if claim.limit else None
        is_calculus = claim.limit is None and within is None and is_about_calculus(claim, self.goal)
        self._closed_forms = ClosedForms(oracle, claim, self.goal) if is_calculus else None
        self._within = within
        self._instances: Instances | None = None

    def at_depth(self, depth: int) -> Iterator[Candidate]:
        """Depth 0 is quick, and depths 1 and 2 look harder."""
        if self._closed_forms is not None:
            yield from self._closed_forms.found(depth)
            if depth < 2:
                return
        if self.hunt is not None:
            late = 1 if self.claim.names else 0
            for values in chain(self.hunt.found(depth), self._with_series_cut() if depth == late else ()):
                yield {name.value: written(value) for name, value in values.items()}
        elif self.sequences is not None:
            yield from self.sequences.at_depth(depth)
        else:
            if self._within is None:
                yield from coins.points(self.claim, self.goal, self.oracle.effort, depth)
                yield from named_laws.points(self.oracle, self.claim, self.goal, depth)
            self._instances = self._instances or Instances(
                self.claim, self.goal, self.oracle.effort, self._within
            )
            yield from self._instances.found(depth)

    def _with_series_cut(self) -> Iterator[Values]:
        """A series has no value at a point. Cutting it short misleads near a tie, so it comes late."""
        if self.goal.show is not FALSE and INFINITY in subterms(self.goal.show):
            goal = Goal.of(map(truncated, self.goal.given), truncated(self.goal.show))
            yield from islice(Hunt(goal, list(self.claim.names), self.oracle.effort).found(0), 2)

    def slack(self) -> str | None:
        """The smallest margin that the numeric search saw, and where."""
        if self.hunt is None or self.hunt.slack is None:
            return None
        point = self.hunt.slack[1]
        # The goal has its denominators cleared, so its own gap is on another scale.
        bounds = (
            link for part in stated_parts(self.claim.show) for link in links(part) if link.op in _ORDERS
        )
        try:
            gap = min((_gap(bound, point) for bound in bounds), default=None)
        except NoValue:
            return None
        place = ", ".join(f"{name.value} = {_rough(point[name])}" for name in self.claim.names)
        return None if gap is None else f"{gap:.4g} near {place}"


def _gap(bound: Term, point: Point) -> float:
    """Between the sides, whose first digits may cancel at the usual precision."""
    difference = minus(*map(normal, bound.args))

    def with_digits() -> Any:
        value = numeric.value(
            difference, {key: point[key] for key in (*bound.free, INFINITY) if key in point}
        )
        if arb(value).rel_accuracy_bits() < _LEAST_BITS:
            raise numeric.Undecided
        return value

    return abs(float(arb(numeric.precisely(with_digits))))


def _rough(x: Any) -> str:
    return f"{float(arb(x)):.4g}"
