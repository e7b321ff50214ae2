"""Models of a claim's assumptions, and the room that a comparison has in one. They prove nothing."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress

from flint import arb, fmpq

from evoproof.advice.counterexamples import Counterexamples
from evoproof.advice.edits.writing import summands
from evoproof.advice.proposals import comparisons, literals
from evoproof.errors import ProofError
from evoproof.kernel import numeric
from evoproof.kernel.normal import normal
from evoproof.kernel.numeric import NoValue, Point, Undecided, Undefined, Value
from evoproof.kernel.witnesses import Witness
from evoproof.language.operators import RELATIONS, Op
from evoproof.language.terms import ZERO, Term, make
from evoproof.language.types import ARRAYS, NUMBERS, Sort
from evoproof.search.forms.effort import Effort
from evoproof.search.sampling.estimates import estimated

BROKEN = -1.0
_JUST_BROKEN = -1e-12
_UNMEASURED = 0.55  # the room of a formula that holds, but is no comparison of numbers
_OF_A_SIGN = 0.2  # the room of a single term against 0, which has no scale
_VAGUE = 0.02
_SIDE = {Op.LT: -1, Op.LE: -1, Op.GT: 1, Op.GE: 1}


class Model(ABC):
    @abstractmethod
    def value(self, term: Term) -> Value:
        """Of a number. Raises Undefined or Undecided."""

    @abstractmethod
    def truth(self, formula: Term) -> bool:
        """Raises Undefined or Undecided."""

    def rough(self, term: Term) -> float:
        """The value as a float, or NaN."""
        with suppress(NoValue):
            ball = arb(self.value(term))
            if ball.rad() <= 1e-9 * abs(ball.mid()) + 1e-20:
                return float(ball)
        return math.nan

    def room(self, formula: Term) -> float | None:
        """By what share of its terms' size it holds: 0 if only just, and down to BROKEN if it does not.

        None if evaluation cannot tell, or all its terms are 0.
        """
        if formula.op is Op.NOT and len(turned := literals(formula)) == 1 and turned[0].op in RELATIONS:
            return self.room(turned[0])
        try:
            if formula.op is Op.NE or formula.op not in RELATIONS or formula.random:
                return _UNMEASURED if self.truth(formula) else BROKEN
            return self._room_between(formula.op, *formula.args)
        except Undefined:
            return BROKEN
        except Undecided:
            return None

    def breaks(self, conditions: Sequence[Term], show: Term) -> bool:
        with suppress(NoValue):
            rooms = (self.room(link) or 0 for link in comparisons(show))
            return all(map(self.truth, conditions)) and any(room < 0 for room in rooms)
        return False

    def _room_between(self, op: Op, left: Term, right: Term) -> float | None:
        if left.sort in NUMBERS:
            gap = self.value(left) - self.value(right)
            parts = summands(left), summands(right)
            unshared = (part for own, other in (parts, parts[::-1]) for part in own if part not in other)
            size = sum(abs(self.value(part)) for part in unshared) or abs(self.value(left))
        elif left.sort in ARRAYS:
            length = Op.NORM if left.sort is Sort.VECTOR else Op.FROBENIUS
            gap = self.value(make(length, [make(Op.ADD, [left, make(Op.NEG, [right])])]))
            size = gap + self.value(make(length, [left]))
        else:
            return 0 if self.truth(make(op, [left, right])) else BROKEN
        if gap == 0 and op in (Op.LT, Op.GT):
            return _JUST_BROKEN
        if not size > 0:
            return None
        share = float(abs(arb(gap / size).mid()))
        if op is not Op.EQ and ZERO in (left, right) and Op.ADD not in (left.op, right.op):
            share = min(share, _OF_A_SIGN)
        if gap > 0 or gap < 0:
            return share if _SIDE.get(op) == (1 if gap > 0 else -1) else min(-share, _JUST_BROKEN)
        return 0 if arb(gap).rad() < _VAGUE * arb(size) else None


class AtNumbers(Model):
    def __init__(self, point: Point, effort: Effort) -> None:
        self.point, self.effort = dict(point), effort

    def value(self, term: Term) -> Value:
        return estimated(term, self.point, self.effort)

    def truth(self, formula: Term) -> bool:
        self.effort.spend(10 * formula.size)
        return numeric.truth(formula, self.point)

    def oddness(self) -> float:
        """Low where the names have different values of middling size, none of them 0 or 1."""
        values = [value for name, value in self.point.items() if name.op is Op.VAR]
        sizes = [abs(float(arb(value))) for value in values]
        far = sum(abs(abs(math.log(size)) - 0.8) if 0 < size < math.inf else 9 for size in sizes)
        return far + 3 * (len(sizes) - len({*sizes} - {1})) + sum(type(x) is not fmpq for x in values)


class AtWitness(Model):
    def __init__(self, witness: Witness, known: Counterexamples) -> None:
        self.witness, self.known = witness, known
        self._point: Point = {}

    def value(self, term: Term) -> Value:
        self.known.effort.spend(40 + 4 * term.size)
        try:
            return estimated(self.witness.at(normal(term)), self._point, self.known.effort)
        except (ProofError, RecursionError):
            raise Undecided from None

    def truth(self, formula: Term) -> bool:
        if (holds := self.known.holds(formula, self.witness)) is None:
            raise Undecided
        return holds
