"""Subtracting multiples of known comparisons from a target, so that one term after another cancels."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from evoproof.kernel.algebra import divide
from evoproof.kernel.rings import Polynomial, Ring
from evoproof.language.operators import Op
from evoproof.language.terms import ZERO, Term
from evoproof.search.forms.effort import Effort
from evoproof.search.forms.shapes import SCALARS, is_scalar, parts
from evoproof.search.methods.lemmas.gathering import distinct_parts
from evoproof.search.methods.reductions import is_opaque

_MOST_STEPS = 6
_MOST_STATES = 50
_MOST_CANCELLATIONS = 120
_MOST_FOR_A_PLAIN_ATOM = 5
_MOST_TERMS = 600
_LONGEST_MULTIPLIER = 16


class Combination(NamedTuple):
    """The target is the sum of `weighted`, each a multiplier and the place of a formula, and `rest`."""

    weighted: tuple[tuple[Term, int], ...]
    rest: Term


class _State(NamedTuple):
    top: Polynomial
    bottom: Polynomial
    weighted: tuple[tuple[Term, int], ...]


def is_hard(atom: Term) -> bool:
    """Whether only a hypothesis or a fact can say anything of it."""
    return is_opaque(atom) and atom.sort in SCALARS


class Combiner:
    """`may_multiply` says whether a multiplier seems never to be negative."""

    def __init__(
        self, effort: Effort, target: Term, formulas: Sequence[Term], may_multiply: Callable[[Term], bool]
    ) -> None:
        self._effort, self._formulas, self._may_multiply = effort, formulas, may_multiply
        self._multipliers: dict[tuple[str, str], tuple[Term, bool]] = {}
        self._cancellations = 0
        self._ring = Ring([target, *(formula.args[0] for formula in formulas)])
        effort.spend(200 + 5 * sum(map(distinct_parts, (target, *formulas))))
        self._start = _State(*self._ring.quotient(target), ())
        self._known = [self._ring.quotient(formula.args[0]) for formula in formulas]
        self._hard = [
            any(map(is_hard, parts(atom))) or (not is_scalar(atom) and atom.op is not Op.DOT)
            for atom in self._ring.atoms
        ]
        self._uses: dict[int, list[int]] = {}
        for place, (top, bottom) in enumerate(self._known):
            for atom in self._linear_atoms(top, bottom):
                self._uses.setdefault(atom, []).append(place)

    def _linear_atoms(self, top: Polynomial, bottom: Polynomial) -> list[int]:
        degrees = zip(top.degrees(), bottom.degrees(), self._ring.atoms, strict=False)
        return [place for place, (above, below, _) in enumerate(degrees) if above == 1 and below <= 0]

    def _term(self, top: Polynomial, bottom: Polynomial) -> Term:
        return ZERO if top.is_zero() else divide(self._ring.term(top), self._ring.term(bottom))

    def _cancelled(self, state: _State, atom: int, place: int) -> _State | None:
        """The state less the multiple of one formula that removes an atom."""
        top, bottom = self._known[place]
        own, theirs = state.top.derivative(atom), top.derivative(atom)
        if len(state.top) * len(theirs) + len(own) * len(top) > 20 * _MOST_TERMS:
            return None
        self._effort.spend(60)
        above, below = _reduced(own * bottom, theirs * state.bottom)
        if len(above) + len(below) > _LONGEST_MULTIPLIER:
            return None
        if (mark := (str(above), str(below))) not in self._multipliers:
            self._effort.spend(500)
            multiplier = self._term(above, below)
            self._multipliers[mark] = multiplier, self._may_multiply(multiplier)
        multiplier, is_positive = self._multipliers[mark]
        if self._formulas[place].op is not Op.EQ and not is_positive:
            return None
        if state.weighted:
            self._cancellations += 1
        self._effort.spend(200 + (len(state.top) * len(theirs) + len(own) * len(top)) // 4)
        rest = _reduced(state.top * theirs - own * top, state.bottom * theirs)
        return _State(*rest, (*state.weighted, (multiplier, place))) if len(rest[0]) <= _MOST_TERMS else None

    def _steps(self, state: _State, atom: int) -> list[_State]:
        used = {place for _, place in state.weighted}
        places = [place for place in self._uses[atom] if place not in used]
        # Inner products and numbers are in most formulas, so only the nearest are tried for them.
        places = places if self._hard[atom] else places[:_MOST_FOR_A_PLAIN_ATOM]
        steps = (self._cancelled(state, atom, place) for place in places)
        return [step for step in steps if step is not None]

    def _hard_atoms(self, state: _State) -> list[int]:
        return [
            place
            for place, degree in enumerate(state.top.degrees()[: len(self._hard)])
            if degree > 0 and self._hard[place]
        ]

    def _next_states(self, state: _State) -> list[_State]:
        atoms = [atom for atom in self._linear_atoms(state.top, state.bottom) if atom in self._uses]
        steps: list[_State] = []
        for atom in sorted(filter(self._hard.__getitem__, atoms), key=lambda atom: len(self._uses[atom])):
            steps += self._steps(state, atom)
            # Every proof has to remove each hard atom, so one of them is enough to branch on.
            if steps and state.weighted:
                return steps
        for atom in (atom for atom in atoms if not self._hard[atom]):
            steps += [step for step in self._steps(state, atom) if len(step.top) < len(state.top)]
        return steps

    def combinations(self) -> Iterator[Combination]:
        """Those that leave nothing, or nothing that a formula could remove; the shortest rests first."""
        ticket = count()
        seen: set[tuple[str, str]] = set()
        queue = [((0.0, 0), next(ticket), self._start)]
        for _ in range(_MOST_STATES):
            if not queue:
                return
            _, _, state = heapq.heappop(queue)
            self._effort.spend(30 * len(state.top))
            yield Combination(state.weighted, self._term(state.top, state.bottom))
            if len(state.weighted) == _MOST_STEPS or self._cancellations > _MOST_CANCELLATIONS:
                continue
            for step in self._next_states(state):
                if (mark := (str(step.top), str(step.bottom))) not in seen:
                    seen.add(mark)
                    hardness = (
                        len(self._hard_atoms(step)) + len(step.weighted) / 2 if not step.top.is_zero() else -1
                    )
                    heapq.heappush(queue, ((hardness, len(step.top)), next(ticket), step))


def _reduced(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    common = top.gcd(bottom)
    common *= (bottom / common).leading_coefficient()
    return top / common, bottom / common
