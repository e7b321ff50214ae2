"""Points at which a claim holds and fails. They suggest and screen repairs, and prove nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from flint import arb, ctx, fmpq

from evoproof.advice.proposals import comparisons
from evoproof.kernel import ProofError, numeric
from evoproof.kernel.meaning import vacuity_goal
from evoproof.kernel.numeric import PRECISIONS, SIGNS, NoValue, Point, Undecided, Undefined
from evoproof.language import Claim, Sort, Term, links, parse_term
from evoproof.language.operators import RELATIONS, Op
from evoproof.language.terms import INFINITY, subterms
from evoproof.search.forms.effort import Effort
from evoproof.search.sampling.points import SIMPLE, simple_points
from evoproof.search.sampling.space import Space, gene_table

FARTHEST = 1e80
_TERMS_IN_A_SUM = 60
_TERMS_AT_A_WITNESS = 600


def exactly(x: float) -> Any:
    return fmpq(*x.as_integer_ratio())


def _truth(formula: Term, point: Point) -> bool:
    """As the kernel's, except that sides which agree to hundreds of bits count as equal."""
    if formula.op in (Op.CHAIN, Op.AND):
        return all(_truth(part, point) for part in (formula.args if formula.op is Op.AND else links(formula)))
    if formula.op not in RELATIONS:
        return numeric.truth(formula, point)
    left, right = (numeric.value(side, point) for side in formula.args)
    try:
        return numeric.sign(left - right) in SIGNS[formula.op]
    except Undecided:
        if (
            ctx.prec > PRECISIONS[0]
            and arb(left - right).rad() < abs(arb(left)).upper() * arb(2) ** -70 + 1e-140
        ):
            return 0 in SIGNS[formula.op]
        raise


class Survey:
    """`failing` and `holding` are points that satisfy the claim's assumptions."""

    def __init__(self, claim: Claim, effort: Effort, known: Iterable[Point], size: int) -> None:
        self.claim, self.effort = claim, effort
        self.failing: list[Point] = []
        self.holding: list[Point] = []
        self._prices: dict[Term, tuple[int, int]] = {}
        self._seen: set[tuple[str, ...]] = set()
        for point in known:
            self.add(point)
        for point in self._sampled(size):
            self.add(point)

    def _sampled(self, size: int) -> Iterator[Point]:
        names = list(self.claim.names)
        options = {
            name: [x for x in SIMPLE[:10] if name.sort is Sort.REAL or x.sort is Sort.INT] for name in names
        }
        for values in simple_points(names, size // 2, options):
            yield {name: numeric.value(value, {}) for name, value in values.items()} | {
                INFINITY: _TERMS_IN_A_SUM
            }
        with suppress(ProofError):
            space = Space(vacuity_goal(self.claim).given, names)
            for genes in gene_table(len(names), size):
                self.effort.spend(20 * len(names))
                if (point := space.point(genes, terms=_TERMS_IN_A_SUM)) is not None:
                    yield {name: point[name] for name in (*names, INFINITY)}

    def add(self, point: Point) -> None:
        key = tuple(str(arb(point[name])) for name in self.claim.names)
        if key not in self._seen and self.admits(point):
            self._seen.add(key)
            if (holds := self.holds(self.claim.show, point)) is not None:
                (self.holding if holds else self.failing).append(point)

    def admits(self, point: Point) -> bool:
        return all(self.holds(formula, point) for formula in self.claim.assume)

    def _spend(self, term: Term, point: Point) -> None:
        if term not in self._prices:
            bodies = sum(part.args[0].size for part in subterms(term) if part.op in (Op.SUM, Op.PROD))
            self._prices[term] = 4 + term.size, bodies
        once, each = self._prices[term]
        longest = max((abs(x) for x in point.values() if type(x) is fmpq), default=0) if each else 0
        self.effort.spend(once + each * int(min(longest, point[INFINITY])))

    def holds(self, formula: Term, point: Point) -> bool | None:
        """Whether it is defined and true there; None if evaluation cannot tell."""
        for precision in PRECISIONS[:2]:
            self._spend(formula, point)
            try:
                with ctx.workprec(precision):
                    return _truth(formula, dict(point))
            except Undefined:
                return False
            except Undecided:
                continue
        return None

    def size_of(self, term: Term, point: Point) -> float:
        """The term's value, or NaN."""
        self._spend(term, point)
        try:
            return float(arb(numeric.value(term, dict(point))))
        except NoValue:
            return math.nan

    def is_defined(self, formula: Term, point: Point) -> bool:
        sides = (side for link in comparisons(formula) if link.op in RELATIONS for side in link.args)
        return not any(math.isnan(self.size_of(side, point)) for side in sides)

    def breaks(self, conditions: Sequence[Term], show: Term, point: Point) -> bool:
        return all(self.holds(formula, point) for formula in conditions) and self.holds(show, point) is False

    def allows(self, conditions: Sequence[Term], show: Term) -> bool:
        """Whether no known point breaks the changed claim."""
        points = self.failing if show is self.claim.show else [*self.failing, *self.holding]
        return not any(self.breaks(conditions, show, point) for point in points)

    def share_lost(self, conditions: Sequence[Term]) -> float:
        """The share of the points that these conditions exclude. Those where the claim held count most."""
        lost = sum(not all(self.holds(formula, point) for formula in conditions) for point in self.holding)
        return self.loss(lost)

    def loss(self, lost: int) -> float:
        if lost >= len(self.holding):
            return math.inf
        return 0.7 * lost / len(self.holding) + 0.3 * len(self.failing) / (
            len(self.failing) + len(self.holding)
        )

    def climb(self, start: Point, height: float, higher: Callable[[Point, float], float | None]) -> float:
        """The greatest height found near `start`. `higher` gives a point's height if it beats another."""
        draw, step, point = Random(0), 1.0, start
        for _ in range(60):
            before = point
            for trial in self._neighbours(point, step, draw):
                if self.admits(trial) and (found := higher(trial, height)) is not None:
                    point, height = trial, found
            step = min(4.0, step * (0.25 if point is before else 1.6))
            if step < 1e-7 or abs(height) > FARTHEST:
                break
        self.add(point)
        return height

    def _neighbours(self, point: Point, step: float, draw: Random) -> Iterator[Point]:
        equations = [formula.args for formula in self.claim.assume if formula.op is Op.EQ]
        defined = {left: right for left, right in equations if left.op is Op.VAR and left not in right.free}
        names = [name for name in self.claim.names if name not in defined]
        moves = [{name: side * step} for name in names for side in (1, -1)]
        if names[1:]:
            moves += [dict.fromkeys(names, side * step) for side in (1, -1)]
            moves += [{name: draw.gauss(0, step) for name in names} for _ in names]
        for move in moves:
            with suppress(NoValue, OverflowError, ValueError):
                trial = point | {name: _moved(name, point[name], by) for name, by in move.items()}
                for name, definition in defined.items():
                    trial[name] = numeric.value(definition, dict(trial))
                yield trial


def _moved(name: Term, value: Any, by: float) -> Any:
    size = float(arb(value))
    moved = size * math.exp(by) if size else by
    if name.sort is Sort.INT:
        return fmpq(round(moved)) if round(moved) != value else value + (1 if by > 0 else -1)
    return exactly(moved)


def point_of(claim: Claim, witness: Mapping[str, Any]) -> list[Point]:
    """The witness as a point, if it can be evaluated."""
    try:
        with ctx.workprec(PRECISIONS[1]):
            values = {name: numeric.value(parse_term(witness[name.value]), {}) for name in claim.names}
    except NoValue:
        return []
    return [values | {INFINITY: _TERMS_AT_A_WITNESS}]
